#include "FWCore/Columns/src/ColumnAdapters.h"

#include <algorithm>

namespace septum::internal {

  namespace {
    class NullReader final : public ColumnReader {
    public:
      void read(std::uint64_t, std::size_t count, Column& target) override { target.addNulls(count); }
    };

    class OnesReader final : public ColumnReader {
    public:
      void read(std::uint64_t, std::size_t count, Column& target) override {
        std::fill_n(reinterpret_cast<float*>(target.addNumbers(count)), count, 1.F);
      }
    };

    class PresenceReader final : public ColumnReader {
    public:
      PresenceReader(std::unique_ptr<ColumnReader> values, std::unique_ptr<ColumnReader> presence)
          : values_(std::move(values)), presence_(std::move(presence)) {}

      void read(std::uint64_t first, std::size_t count, Column& target) override {
        std::size_t const before = target.entries();
        values_->read(first, count, target);
        flags_.clear();
        presence_->read(first, count, flags_);
        for (std::size_t entry = 0; entry != count; ++entry)
          if (!flags_.value<bool>(entry))
            target.markNull(before + entry);
      }

    private:
      std::unique_ptr<ColumnReader> values_, presence_;
      Column flags_{{Number::Bool}};
    };

    class ListsOfOneReader final : public ColumnReader {
    public:
      ListsOfOneReader(std::unique_ptr<ColumnReader> values, ColumnType stored, unsigned level)
          : values_(std::move(values)), stored_(stored), level_(level) {}

      void read(std::uint64_t first, std::size_t count, Column& target) override {
        stored_.clear();
        values_->read(first, count, stored_);
        for (std::size_t entry = 0; stored_.hasNulls() && entry != count; ++entry)
          if (stored_.isNull(entry))
            target.markNull(target.entries() + entry);
        unsigned const depth = stored_.type().depth;
        for (unsigned level = 0; level != depth; ++level)
          target.addBounds(level + (level >= level_), stored_.offsets(level), stored_.items(level));
        target.addLists(level_, stored_.items(level_), 1);
        std::size_t const numbers = stored_.items(depth);
        std::copy_n(stored_.numbers<std::byte>(), numbers * sizeOf(stored_.type().element), target.addNumbers(numbers));
      }

    private:
      std::unique_ptr<ColumnReader> values_;
      Column stored_;
      unsigned level_;
    };
  }  // namespace

  std::unique_ptr<ColumnReader> readerOfNulls() { return std::make_unique<NullReader>(); }

  std::unique_ptr<ColumnReader> readerOfOnes() { return std::make_unique<OnesReader>(); }

  std::unique_ptr<ColumnReader> withPresence(std::unique_ptr<ColumnReader> values,
                                             std::unique_ptr<ColumnReader> presence) {
    return std::make_unique<PresenceReader>(std::move(values), std::move(presence));
  }

  std::unique_ptr<ColumnReader> withListsOfOne(std::unique_ptr<ColumnReader> values,
                                               ColumnType stored,
                                               unsigned level) {
    return std::make_unique<ListsOfOneReader>(std::move(values), stored, level);
  }

}  // namespace septum::internal
