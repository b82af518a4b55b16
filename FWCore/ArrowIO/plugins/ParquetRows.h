#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace septum::internal {

  /// The number of rows that a Parquet file's footer states. pyarrow would decode all of the footer first, which takes
  /// 7 ms for a thousand columns.
  std::optional<std::uint64_t> countParquetRows(std::string const& path);

}  // namespace septum::internal
