#pragma once

#include <string>

#include "FWCore/Framework/interface/detail/ProductType.h"
#include "FWCore/Utilities/interface/Transition.h"

namespace septum::internal {

  constexpr edm::BranchType branchOf(edm::Transition transition) {
    using enum edm::Transition;
    if (transition == Event)
      return edm::InEvent;
    return transition == BeginRun || transition == EndRun ? edm::InRun : edm::InLumi;
  }

  constexpr char const* nameOf(edm::Transition transition) {
    constexpr char const* names[] = {"Event", "BeginLuminosityBlock", "EndLuminosityBlock", "BeginRun", "EndRun"};
    return names[static_cast<unsigned>(transition)];
  }

  /// Where a product goes. The cell, offset and id are filled in when the job is planned.
  struct ProductPlace {
    ProductType const* type = nullptr;
    edm::Transition transition = edm::Transition::Event;
    /// Its index in a store. Cell 0 is always empty.
    unsigned cell = 0;
    /// Where it is constructed in a store, if it fits there.
    unsigned offset = 0;
    /// Made from its names, so that it means the same in every job and file.
    edm::ProductID id = {};
  };

  struct StoredProduct;

  /// A declared product.
  struct ProductRecord : ProductPlace {
    /// The id of the module that puts it.
    unsigned producer = 0;
    std::string label = {}, instance = {}, process = {}, moduleType = {};
    /// How many inputs of the job's modules resolve to it, and how many of those are fallbacks, or optional.
    unsigned readers = 0, fallbackReaders = 0, optionalReaders = 0;
    /// Whether it is made from the columns of an input file, whose name or prefix is then its instance.
    bool isColumn = false;
    /// 0 if this process makes it, 1 if the one before did, and so on.
    unsigned age = 0;
    /// How the input files hold it, if an earlier process made it.
    StoredProduct const* stored = nullptr;
  };

}  // namespace septum::internal
