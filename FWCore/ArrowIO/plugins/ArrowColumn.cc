#include "FWCore/ArrowIO/plugins/ArrowColumn.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string_view>

namespace septum::internal::arrow {

  namespace {
    bool bit(void const* bits, std::int64_t index) {
      return ((static_cast<std::uint8_t const*>(bits)[index / 8] >> (index % 8)) & 1) != 0;
    }

    /// Walks from the rows down to their numbers. At each step `begin_` and `end_` are positions in the buffers.
    class Decoder {
    public:
      Decoder(std::uint64_t firstEntry, Column& column) : firstEntry_(firstEntry), column_(column) {}

      void descend(Schema const& schema, Array const& array, std::int64_t begin, std::int64_t end) {
        if (begin == end)
          return;
        begin_ = array.offset + begin;
        end_ = array.offset + end;
        firstItem_ = column_.items(level_);
        std::string_view const format = schema.format;
        if (level_ == 0)
          forNulls(array, [&](std::size_t row) { nullRows_.push_back(firstItem_ + row); });
        if (format == "+l" || format == "u" || format == "z")
          addBounds<std::int32_t>(array, format);
        else if (format == "+L" || format == "U" || format == "Z")
          addBounds<std::int64_t>(array, format);
        else if (format.starts_with("+w:"))
          addFixedLists(std::stoll(std::string(format.substr(3))));
        else if (format != "+s")
          return addNumbers(array);
        passOnNulls(array, format);
        if (format.starts_with('+'))
          descend(*schema.children[0], *array.children[0], begin_, end_);
        else
          copy(array.buffers[2]);
      }

      void finish() {
        std::ranges::sort(nullRows_);
        for (auto const row : nullRows_)
          column_.markNull(row);
        for (auto const& [level, item] : badNulls_)
          if (auto const row = rowOf(level, item); !column_.isNull(row))
            throw std::runtime_error(
                "entry " + std::to_string(firstEntry_ + row) +
                " holds a null in a list, which no integer, bool or string can stand for. Fill the nulls "
                "when you write the file, or drop the column with inputCommands");
      }

    private:
      template <class Action>
      void forNulls(Array const& array, Action action) const {
        std::ranges::for_each(nullRecords_, action);
        if (array.nullCount != 0 && array.buffers[0] != nullptr)
          for (auto i = begin_; i != end_; ++i)
            if (!bit(array.buffers[0], i))
              action(static_cast<std::size_t>(i - begin_));
      }

      /// The members of a null record are null too, though those that cannot be do not say so.
      void passOnNulls(Array const& array, std::string_view format) {
        std::vector<std::size_t> items;
        if (format == "+s" && level_ != 0)
          forNulls(array, [&](std::size_t item) { items.push_back(item); });
        nullRecords_ = std::move(items);
      }

      void refuseNulls(Array const& array) {
        if (level_ != 0)
          forNulls(array, [&](std::size_t item) { badNulls_.emplace_back(level_, firstItem_ + item); });
      }

      template <class Bound>
      void addBounds(Array const& array, std::string_view format) {
        if (!format.starts_with('+'))
          refuseNulls(array);
        auto const* const bounds = static_cast<Bound const*>(array.buffers[1]);
        column_.addBounds(level_++, bounds + begin_, end_ - begin_);
        begin_ = bounds[begin_];
        end_ = bounds[end_];
      }

      void addFixedLists(std::int64_t size) {
        column_.addLists(level_++, end_ - begin_, size);
        begin_ *= size;
        end_ *= size;
      }

      std::byte* copy(void const* numbers) {
        auto const size = sizeOf(column_.type().element);
        auto* const target = column_.addNumbers(end_ - begin_);
        if (column_.type().element == Number::Bool)
          for (auto i = begin_; i != end_; ++i)
            target[i - begin_] = std::byte{bit(numbers, i)};
        else
          std::copy_n(static_cast<std::byte const*>(numbers) + begin_ * size, (end_ - begin_) * size, target);
        return target;
      }

      void addNumbers(Array const& array) {
        auto* const target = copy(array.buffers[1]);
        visit(column_.type().element, [&]<class T>(T) {
          if constexpr (std::is_floating_point_v<T>)
            forNulls(array,
                     [&](std::size_t i) { reinterpret_cast<T*>(target)[i] = std::numeric_limits<T>::quiet_NaN(); });
          else
            refuseNulls(array);
        });
      }

      std::size_t rowOf(unsigned level, std::size_t item) const {
        while (level-- != 0) {
          auto const* const bounds = column_.offsets(level);
          item = std::upper_bound(bounds, bounds + column_.items(level), item) - bounds - 1;
        }
        return item;
      }

      std::uint64_t firstEntry_;
      Column& column_;
      unsigned level_ = 0;
      std::int64_t begin_ = 0, end_ = 0;
      std::size_t firstItem_ = 0;  // where `begin_` goes in the column's level
      std::vector<std::size_t> nullRows_, nullRecords_;
      std::vector<std::pair<unsigned, std::size_t>> badNulls_;
    };
  }  // namespace

  void appendRows(Schema const& schema,
                  Array const& array,
                  std::size_t first,
                  std::size_t count,
                  std::uint64_t entry,
                  Column& column) {
    Decoder decoder{entry - column.entries(), column};
    decoder.descend(schema, array, static_cast<std::int64_t>(first), static_cast<std::int64_t>(first + count));
    decoder.finish();
  }

}  // namespace septum::internal::arrow
