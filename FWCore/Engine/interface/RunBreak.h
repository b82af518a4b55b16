#pragma once

#include "FWCore/Framework/interface/InputSource.h"

// A source's item that ends the current run, so that the next item begins another, even with the same number. It is a
// run with a lumi's number, which no real run has.
namespace septum::internal {

  inline edm::EventAuxiliary runBreak() {
    return edm::EventAuxiliary({0, edm::EventID::maxLuminosityBlockNumber(), 0});
  }

  inline bool isRunBreak(edm::InputSource::ItemType item, edm::EventAuxiliary const& identity) {
    return item == edm::InputSource::ItemType::IsRun && identity.id() == runBreak().id();
  }

}  // namespace septum::internal
