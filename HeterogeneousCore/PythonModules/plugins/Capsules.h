#pragma once

#include <pybind11/pybind11.h>

#include <memory>
#include <vector>

#include "HeterogeneousCore/PythonModules/plugins/ArrayMemory.h"
#include "HeterogeneousCore/PythonModules/plugins/CopyArray.h"
#include "HeterogeneousCore/PythonModules/plugins/DLPack.h"

// What `__dlpack__` returns: Septum's arrays going out, and other libraries' coming in.
namespace septum::internal::dlpack {

  DeviceKind deviceKindOfBackend();

  /// The block holds numbers of this shape, row after row. It lives until the reader releases it.
  pybind11::object capsuleOf(std::shared_ptr<ArrayBlock> block,
                             Number type,
                             std::vector<std::int64_t> shape,
                             bool isVersioned);

  /// This leaves the capsule unused, so the array lives as long as that does.
  Tensor const& tensorIn(pybind11::handle capsule);
  /// Of one or two dimensions, and of a type that Septum has.
  StridedArray arrayIn(pybind11::handle capsule);

}  // namespace septum::internal::dlpack
