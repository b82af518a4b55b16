#include "FWCore/Input/src/EventNumbering.h"

#include <numeric>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    struct Part {
      char const* column;
      std::uint64_t maximum;
    };
    constexpr std::array parts{Part{"run", edm::EventID::maxRunNumber()},
                               Part{"luminosityBlock", edm::EventID::maxLuminosityBlockNumber()},
                               Part{"event", edm::EventID::maxEventNumber()}};
  }  // namespace

  EventNumbering::EventNumbering(InputFile& file, edm::EventNumber_t firstEvent, Columns& seen)
      : path_(file.path()), firstEvent_(firstEvent) {
    for (std::size_t part = 0; part != parts.size(); ++part) {
      auto const* const column = parts[part].column;
      auto const found = file.find(column);
      if (found && found->type && !found->type->isList && isInteger(found->type->element)) {
        cursors_[part] = file.open(column, *found->type);
        seen[part] = true;
      } else if (seen[part]) {
        throw edm::Exception(edm::errors::FileReadError) << "The file '" << path_ << "' has no integer column '"
                                                         << column << "', which gave the event ids of an earlier file.";
      } else if (found) {
        edm::LogWarning("PoolSource") << "The column '" << column << "' of '" << path_ << "' holds "
                                      << found->storedType << ", not integers, so it is not used for event ids.";
      }
    }
  }

  std::vector<edm::EventID> EventNumbering::read(std::uint64_t first, std::size_t count) {
    std::vector<std::uint64_t> runs(count, 1), lumis(count, 1), events(count);
    std::iota(events.begin(), events.end(), firstEvent_ + first);
    readPart(0, first, runs);
    readPart(1, first, lumis);
    readPart(2, first, events);
    std::vector<edm::EventID> ids;
    ids.reserve(count);
    for (std::size_t i = 0; i != count; ++i) {
      ids.emplace_back(runs[i], lumis[i], events[i]);
    }
    return ids;
  }

  void EventNumbering::readPart(std::size_t part, std::uint64_t first, std::vector<std::uint64_t>& numbers) {
    auto& cursor = cursors_[part];
    if (!cursor) {
      return;
    }
    bool const isSigned = !widens(cursor->type().element, Number::UInt64);
    Column column{{.element = isSigned ? Number::Int64 : Number::UInt64}};
    cursor->read(first, numbers.size(), column);
    for (std::size_t i = 0; i != numbers.size(); ++i) {
      numbers[i] = column.value<std::uint64_t>(i);
      bool const isNegative = isSigned && column.value<std::int64_t>(i) < 0;
      if (isNegative || numbers[i] > parts[part].maximum) {
        throw edm::Exception(edm::errors::FileReadError)
            << "Entry " << first + i << " of '" << path_ << "' has no valid id: its column '" << parts[part].column
            << "' is outside 0 to " << parts[part].maximum << '.';
      }
    }
  }

}  // namespace septum::internal
