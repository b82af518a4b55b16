#pragma once

#include <string>
#include <string_view>

namespace septum::internal {

  /// A type's name as it stands in `type_label_instance_process`: `ints` for `std::vector<int>`.
  std::string friendlyName(std::string_view typeName);

}  // namespace septum::internal
