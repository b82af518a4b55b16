#include "FWCore/Utilities/interface/Identifiers.h"

#include <ostream>

namespace edm {

  namespace {
    template <class Number>
    Number orMaximum(Number last) {
      return last == 0 ? ~Number{0} : last;
    }
  }  // namespace

  LuminosityBlockRange::LuminosityBlockRange(LuminosityBlockID const& first, LuminosityBlockID const& last)
      : first_(first), last_(last.run(), orMaximum(last.luminosityBlock())) {}

  EventRange::EventRange(EventID const& first, EventID const& last)
      : first_(first),
        last_(last.run(),
              first.luminosityBlock() == 0 ? last.luminosityBlock() : orMaximum(last.luminosityBlock()),
              orMaximum(last.event())) {}

  bool contains(LuminosityBlockRange const& range, LuminosityBlockID const& id) {
    return range.startLumiID() <= id && id <= range.endLumiID();
  }

  bool contains(EventRange const& range, EventID const& id) {
    bool const ignoresLumis = range.startLumi() == 0 && range.endLumi() == 0;
    EventID const compared(id.run(), ignoresLumis ? 0 : id.luminosityBlock(), id.event());
    return range.startEventID() <= compared && compared <= range.endEventID();
  }

  std::ostream& operator<<(std::ostream& out, RunID const& id) { return out << "run: " << id.run(); }

  std::ostream& operator<<(std::ostream& out, LuminosityBlockID const& id) {
    return out << "run: " << id.run() << " luminosityBlock: " << id.luminosityBlock();
  }

  std::ostream& operator<<(std::ostream& out, EventID const& id) {
    return out << "run: " << id.run() << " lumi: " << id.luminosityBlock() << " event: " << id.event();
  }

  std::ostream& operator<<(std::ostream& out, LuminosityBlockRange const& range) {
    return out << range.startRun() << ':' << range.startLumi() << '-' << range.endRun() << ':' << range.endLumi();
  }

  std::ostream& operator<<(std::ostream& out, EventRange const& range) {
    return out << range.startRun() << ':' << range.startLumi() << ':' << range.startEvent() << '-' << range.endRun()
               << ':' << range.endLumi() << ':' << range.endEvent();
  }

}  // namespace edm
