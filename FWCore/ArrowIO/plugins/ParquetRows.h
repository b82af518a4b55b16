#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace septum::internal {

  /// The number of rows that a Parquet file's footer states, for planning shards. pyarrow would decode all of the
  /// footer: for 10,000 files of a thousand columns, 48 s of processor time against 2.6 s.
  std::optional<std::uint64_t> countParquetRows(std::string const& path);

}  // namespace septum::internal
