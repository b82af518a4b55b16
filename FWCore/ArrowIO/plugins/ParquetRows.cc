#include "FWCore/ArrowIO/plugins/ParquetRows.h"

#include <fstream>
#include <stdexcept>
#include <utility>

namespace septum::internal {

  namespace {
    /// Passes over values in Thrift's compact encoding: those kinds that a Parquet footer is made of.
    class ThriftReader {
    public:
      enum Kind { End = 0, True, False, Byte, Int16, Int32, Int64, Double, Text, List, Struct = 12 };

      explicit ThriftReader(std::streambuf& bytes) : bytes_(bytes) {}

      /// `id` goes from the last field's to this one's.
      Kind nextField(std::int64_t& id) {
        unsigned const head = byte();
        if (head != End)
          id = head >> 4 != 0 ? id + (head >> 4) : integer();
        return Kind(head & 15);
      }

      std::int64_t integer() {
        auto const folded = number();
        return static_cast<std::int64_t>(folded >> 1) ^ -static_cast<std::int64_t>(folded & 1);
      }

      /// The kind of its items, and their number.
      std::pair<Kind, std::uint64_t> listHead() {
        unsigned const head = byte();
        return {Kind(head & 15), head >> 4 != 15 ? head >> 4 : number()};
      }

      void skip(Kind kind, unsigned depth = 0) {
        constexpr unsigned deepest = 16;
        require(depth < deepest);
        if (kind == Byte || kind == Double || kind == Text) {
          for (auto size = kind == Byte ? 1 : kind == Double ? sizeof(double) : number(); size != 0; --size)
            byte();
        } else if (kind == Int16 || kind == Int32 || kind == Int64) {
          number();
        } else if (kind == List) {
          auto [itemKind, size] = listHead();
          while (size-- != 0)
            skip(itemKind == True || itemKind == False ? Byte : itemKind, depth + 1);
        } else if (kind == Struct) {
          std::int64_t id = 0;
          for (Kind member = nextField(id); member != End; member = nextField(id))
            skip(member, depth + 1);
        } else {
          require(kind == True || kind == False);
        }
      }

      unsigned byte() {
        int const next = bytes_.sbumpc();
        require(next != std::streambuf::traits_type::eof());
        return static_cast<unsigned>(next);
      }

    private:
      static void require(bool isAsExpected) {
        if (!isAsExpected)
          throw std::runtime_error("its footer is not as expected");
      }

      std::uint64_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0, more = 1; more != 0; shift += 7) {
          require(shift < 64);
          unsigned const next = byte();
          value |= std::uint64_t{next & 127} << shift;
          more = next & 128;
        }
        return value;
      }

      std::streambuf& bytes_;
    };

    // The footer and each of its row groups have their rows in this field.
    constexpr std::int64_t rowsField = 3, groupsField = 4;

    std::uint64_t rowsOfGroups(ThriftReader& footer) {
      std::uint64_t rows = 0;
      for (auto groups = footer.listHead().second; groups != 0; --groups) {
        std::int64_t id = 0;
        for (auto kind = footer.nextField(id); kind != 0; kind = footer.nextField(id))
          if (id == rowsField && kind == ThriftReader::Int64)
            rows += footer.integer();
          else
            footer.skip(kind);
      }
      return rows;
    }
  }  // namespace

  std::optional<std::uint64_t> countParquetRows(std::string const& path) {
    struct {
      std::uint32_t footerSize;
      char magic[4];
    } ending{};
    constexpr std::streamoff endingSize = sizeof(ending);
    std::ifstream file(path, std::ios::binary);
    file.seekg(-endingSize, std::ios::end).read(reinterpret_cast<char*>(&ending), endingSize);
    if (std::string_view(ending.magic, 4) != "PAR1" || !file.seekg(-endingSize - ending.footerSize, std::ios::end))
      return std::nullopt;
    ThriftReader footer(*file.rdbuf());
    std::optional<std::uint64_t> total;
    for (std::int64_t id = 0; auto const kind = footer.nextField(id);)
      if (id == rowsField && kind == ThriftReader::Int64)
        total = footer.integer();
      else if (id == groupsField && kind == ThriftReader::List)
        return rowsOfGroups(footer) == total ? total : std::nullopt;
      else
        footer.skip(kind);
    return std::nullopt;
  }

}  // namespace septum::internal
