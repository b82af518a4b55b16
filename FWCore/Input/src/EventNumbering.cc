#include "FWCore/Input/src/EventNumbering.h"

#include <algorithm>
#include <limits>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    constexpr std::array idColumns{"run", "luminosityBlock", "event"};
    constexpr std::array<std::uint64_t, 3> idMaxima{
        edm::EventID::maxRunNumber(), edm::EventID::maxLuminosityBlockNumber(), edm::EventID::maxEventNumber()};
  }  // namespace

  EventNumbering::EventNumbering(InputFile& file, edm::EventNumber_t firstEvent, Columns& seen)
      : firstEvent_(firstEvent) {
    for (std::size_t part = 0; part != idColumns.size(); ++part) {
      auto const* const column = idColumns[part];
      auto const found = file.find(column);
      if (found && found->type && found->type->depth == 0 && isInteger(found->type->element)) {
        ColumnType const type{widens(found->type->element, Number::UInt64) ? Number::UInt64 : Number::Int64};
        parts_[part] = {file.open({column, type}), Column{type}};
        seen[part] = true;
      } else if (seen[part]) {
        throw edm::Exception(edm::errors::FileReadError) << "The file '" << file.path() << "' has no integer column '"
                                                         << column << "', which gave the event ids of an earlier file.";
      } else if (found) {
        edm::LogWarning("PoolSource") << "The column '" << column << "' of '" << file.path() << "' holds "
                                      << found->storedType << ", not integers, so it is not used for event ids.";
      }
    }
  }

  void EventNumbering::read(Chunk& chunk) {
    auto const *const runs = readPart(0, chunk), *const lumis = readPart(1, chunk), *const events = readPart(2, chunk);
    auto* const ids = chunk.ids.renew(chunk.size);
    auto const first = firstEvent_ + chunk.firstEntry;
    for (std::size_t row = 0, size = chunk.size; row != size; ++row)
      ids[row] = edm::EventID(runs ? runs[row] : 1, lumis ? lumis[row] : 1, events ? events[row] : first + row);
  }

  std::uint64_t const* EventNumbering::readPart(std::size_t part, Chunk const& chunk) {
    auto& present = parts_[part];
    if (!present)
      return nullptr;
    auto& [cursor, column] = *present;
    cursor.read(chunk.firstEntry, chunk.size, column);
    auto const* const numbers = column.numbers<std::uint64_t>();
    // A negative number is larger than this too.
    auto const maximum = column.type().element == Number::UInt64
                             ? idMaxima[part]
                             : std::min<std::uint64_t>(idMaxima[part], std::numeric_limits<std::int64_t>::max());
    std::uint64_t bits = 0;
    for (std::size_t row = 0; row != chunk.size; ++row)
      bits |= numbers[row];
    if (bits > maximum || column.hasNulls())
      for (std::size_t row = 0; row != chunk.size; ++row)
        if (numbers[row] > maximum || column.isNull(row))
          throw edm::Exception(edm::errors::FileReadError)
              << "Entry " << chunk.firstEntry + row << " of '" << chunk.file->path()
              << "' has no valid id: its column '" << idColumns[part] << "' is null, or outside 0 to " << maximum
              << '.';
    return numbers;
  }

}  // namespace septum::internal
