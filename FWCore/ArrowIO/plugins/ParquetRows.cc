#include "FWCore/ArrowIO/plugins/ParquetRows.h"

#include <fstream>
#include <stdexcept>

namespace septum::internal {

  namespace {
    /// Passes over values in Thrift's compact encoding: those kinds that a Parquet schema is made of.
    class ThriftReader {
    public:
      enum Kind { End = 0, True, False, Byte, Int16, Int32, Int64, Text = 8, List, Struct = 12 };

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

      void skip(Kind kind, unsigned depth = 0) {
        constexpr unsigned deepest = 16;
        require(depth < deepest);
        if (kind == Byte || kind == Text) {
          for (auto size = kind == Byte ? 1 : number(); size != 0; --size)
            byte();
        } else if (kind == Int16 || kind == Int32 || kind == Int64) {
          number();
        } else if (kind == List) {
          unsigned const head = byte();
          require((head & 15) == Struct);
          for (auto size = head >> 4 != 15 ? head >> 4 : number(); size != 0; --size)
            skip(Struct, depth + 1);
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
  }  // namespace

  std::optional<std::uint64_t> countParquetRows(std::string const& path) {
    constexpr std::int64_t rowsField = 3;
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
    for (std::int64_t id = 0; auto const kind = footer.nextField(id); footer.skip(kind))
      if (id == rowsField && kind == ThriftReader::Int64)
        return footer.integer();
    return std::nullopt;
  }

}  // namespace septum::internal
