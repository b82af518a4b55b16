#include "FWCore/Input/src/ShardSeal.h"

#include <cstdint>
#include <cstring>
#include <fstream>
#include <string_view>

namespace septum::internal {

  bool hasShardSeal(std::string const& path) {
    constexpr std::string_view signature = "Septum shard 1", parquet = "PAR1";
    constexpr std::size_t numberSize = sizeof(std::uint32_t);
    std::ifstream file(path, std::ios::binary);
    auto const bytesBeforeEnd = [&](std::size_t distance, std::size_t size) {
      std::string bytes(size, '\0');
      file.seekg(-static_cast<std::streamoff>(distance), std::ios::end).read(bytes.data(), std::ssize(bytes));
      return bytes;
    };
    // A checksum follows the signature, and then any Parquet footer, with its length.
    std::size_t after = numberSize;
    if (auto const end = bytesBeforeEnd(numberSize + parquet.size(), numberSize + parquet.size());
        end.ends_with(parquet)) {
      std::uint32_t footer = 0;
      std::memcpy(&footer, end.data(), numberSize);
      after += footer + end.size();
    }
    return bytesBeforeEnd(after + signature.size(), signature.size()) == signature;
  }

}  // namespace septum::internal
