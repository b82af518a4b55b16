#include "FWCore/Input/src/EventNumbering.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    constexpr std::array<std::uint64_t, 3> idMaxima{
        edm::EventID::maxRunNumber(), edm::EventID::maxLuminosityBlockNumber(), edm::EventID::maxEventNumber()};

    Number narrowestWordFor(Number stored) {
      using enum Number;
      // Int32 is left to what is stored so, since only that may have wrapped.
      return widens(stored, UInt32) ? UInt32 : stored != Int32 && widens(stored, Int64) ? Int64 : stored;
    }

    /// As where a TNtuple or pandas has turned integers into floating-point numbers, and has rounded none of them.
    bool holdsExactIds(InputFile& file, std::size_t part, Number stored) {
      constexpr std::uint64_t step = 1 << 16;
      int const digits =
          stored == Number::Float ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits;
      auto const maximum = static_cast<double>(std::min(idMaxima[part], (std::uint64_t{1} << digits) - 1));
      auto const isId = [maximum](double value) {
        return value >= 0 && value <= maximum && value == std::floor(value);
      };
      Column values{{Number::Double}};
      auto cursor = file.open({idColumnNames[part], values.type()});
      for (std::uint64_t first = 0; first < file.entries(); first += step) {
        cursor.read(first, std::min(step, file.entries() - first), values);
        if (values.hasNulls() || !std::ranges::all_of(std::span(values.numbers<double>(), values.entries()), isId))
          return false;
      }
      return true;
    }

    /// Returns the bits in which any number differs from the first.
    template <class Word, class Id>
    SEPTUM_WIDE_VECTORS Word copyWords(Word const* __restrict from, std::size_t count, Id* __restrict to) {
      Word differences = 0;
      for (std::size_t row = 0; row != count; ++row) {
        to[row] = static_cast<Id>(from[row]);
        differences |= from[row] ^ from[0];
      }
      return differences;
    }

    template <class Stored, class Id>
    bool copyIdsAs(std::size_t part, Column const& stored, Chunk const& chunk, Id* ids) {
      // Without its sign, a negative number is above the maximum too.
      auto const* const words = stored.numbers<std::make_unsigned_t<Stored>>();
      // But event numbers pass 2^31, and many ntuples keep them in an `int` all the same.
      bool const mayHaveWrapped = part == EventPart && std::is_same_v<Stored, std::int32_t>;
      auto const maximum = mayHaveWrapped ? std::uint64_t{std::numeric_limits<std::uint32_t>::max()}
                                          : std::min<std::uint64_t>(idMaxima[part], std::numeric_limits<Stored>::max());
      auto const differences = copyWords(words, chunk.size, ids);
      if ((differences | words[0]) > maximum || stored.hasNulls())
        for (std::size_t row = 0; row != chunk.size; ++row)
          if (words[row] > maximum || stored.isNull(row))
            throw edm::Exception(edm::errors::FileReadError)
                << "Entry " << chunk.firstEntry + row << " of '" << chunk.file->path()
                << "' has no valid id: its column '" << idColumnNames[part] << "' is null, or outside 0 to " << maximum
                << '.';
      return differences == 0;
    }

    /// Checks one part of the chunk's ids, which is 1 if nothing is stored. True if all rows have the same.
    template <class Id>
    bool copyIds(std::size_t part, Column const* stored, Chunk const& chunk, Buffer<Id>& target) {
      auto* const ids = target.renew(chunk.size);
      if (!stored || chunk.size == 0) {
        std::fill_n(ids, chunk.size, 1);
        return true;
      }
      switch (stored->type().element) {
        case Number::UInt32:
          return copyIdsAs<std::uint32_t>(part, *stored, chunk, ids);
        case Number::Int32:
          return copyIdsAs<std::int32_t>(part, *stored, chunk, ids);
        case Number::Double:  // `holdsExactIds` has checked them
          std::transform(stored->numbers<double>(), stored->numbers<double>() + chunk.size, ids,
                         [](double value) { return static_cast<Id>(value); });
          return std::all_of(ids, ids + chunk.size, [ids](Id id) { return id == *ids; });
        case Number::UInt64:
          return copyIdsAs<std::uint64_t>(part, *stored, chunk, ids);
        default:
          return copyIdsAs<std::int64_t>(part, *stored, chunk, ids);
      }
    }
  }  // namespace

  EventNumbering::EventNumbering(InputFile& file,
                                 edm::EventNumber_t firstEvent,
                                 Columns& seen,
                                 std::shared_ptr<EventNumberDemand> demand)
      : firstEvent_(firstEvent), demand_(std::move(demand)) {
    for (std::size_t part = 0; part != idColumnNames.size(); ++part) {
      auto const* const column = idColumnNames[part];
      auto const found = file.find(column);
      auto const stored = found && found->type && found->type->depth == 0 ? found->type->element : Number::Bool;
      if (isInteger(stored)) {
        requests_[part] = {column, {narrowestWordFor(stored)}};
        seen[part] = true;
      } else if (stored != Number::Bool && holdsExactIds(file, part, stored)) {
        requests_[part] = {column, {Number::Double}};
      } else if (seen[part]) {
        throw edm::Exception(edm::errors::FileReadError) << "The file '" << file.path() << "' has no integer column '"
                                                         << column << "', which gave the event ids of an earlier file.";
      } else if (found) {
        edm::LogWarning("PoolSource") << "The column '" << column << "' of '" << file.path() << "' holds "
                                      << found->storedType
                                      << ", and not exact integers, so it is not used for event ids.";
      }
    }
  }

  void EventNumbering::readRunsAndLumis(Chunk& chunk, Cursors& cursors) const {
    chunk.isOneRun = copyIds(RunPart, readPart(RunPart, chunk, cursors), chunk, chunk.runs);
    chunk.isOneLumi = copyIds(LumiPart, readPart(LumiPart, chunk, cursors), chunk, chunk.lumis) && chunk.isOneRun;
  }

  void EventNumbering::readEvents(Chunk& chunk, Cursors& cursors) const {
    publishEvents(readPart(EventPart, chunk, cursors), chunk);
  }

  void EventNumbering::readEventsAhead(Chunk& chunk, Cursors& cursors) const try {
    if (demand_->exists())
      readEvents(chunk, cursors);
  } catch (edm::Exception const&) {
    cursors[EventPart].reset();
  }

  void EventNumbering::readEventsOnDemand(Chunk const& chunk) const {
    demand_->noteChunk(chunk);
    auto const& request = requests_[EventPart];
    if (!request)
      return publishEvents(nullptr, chunk);
    Column stored{request->type};
    chunk.file->readOnDemand(*request, chunk.firstEntry, chunk.size, stored);
    chunk.file->closeAgain();
    publishEvents(&stored, chunk);
  }

  Column const* EventNumbering::readPart(std::size_t part, Chunk const& chunk, Cursors& cursors) const {
    auto const& request = requests_[part];
    if (!request)
      return nullptr;
    auto& open = cursors[part];
    if (!open)
      open = {chunk.file->open(*request), Column{request->type}};
    open->cursor.read(chunk.firstEntry, chunk.size, open->numbers);
    return &open->numbers;
  }

  void EventNumbering::publishEvents(Column const* stored, Chunk const& chunk) const {
    auto& numbers = chunk.eventNumberBuffer_;
    if (stored) {
      copyIds(EventPart, stored, chunk, numbers);
    } else {
      auto* const first = numbers.renew(chunk.size);
      std::iota(first, first + chunk.size, firstEvent_ + chunk.firstEntry);
    }
    chunk.eventNumbers_.store(numbers.data(), std::memory_order_release);
  }

}  // namespace septum::internal
