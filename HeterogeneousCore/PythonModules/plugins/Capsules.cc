#include "HeterogeneousCore/PythonModules/plugins/Capsules.h"

#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"

namespace septum::internal::dlpack {

  namespace {
    NumberKind kindOfNumber(Number type) {
      return visit(type, []<class T>(T) {
        return std::is_same_v<T, bool>       ? NumberKind::boolean
               : std::is_floating_point_v<T> ? NumberKind::floating
               : std::is_signed_v<T>         ? NumberKind::signedInteger
                                             : NumberKind::unsignedInteger;
      });
    }

    template <class Managed>
    struct Exported {
      std::shared_ptr<ArrayBlock> block;
      std::vector<std::int64_t> shape, strides;
      Managed managed{};
    };

    /// A reader renames the capsule when it takes the array over.
    template <class Managed>
    void releaseIfUnused(PyObject* capsule) {
      if (PyCapsule_IsValid(capsule, Managed::capsuleName) != 0) {
        auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::capsuleName));
        managed->release(managed);
      }
    }

    template <class Managed>
    pybind11::object exportAs(std::shared_ptr<ArrayBlock> block, Number type, std::vector<std::int64_t> shape) {
      auto exported = std::make_unique<Exported<Managed>>(std::move(block), std::move(shape));
      exported->strides.assign(exported->shape.begin() + 1, exported->shape.end());
      exported->strides.push_back(1);
      Managed& managed = exported->managed;
      managed.tensor = {.data = exported->block->data(),
                        .deviceKind = deviceKindOfBackend(),
                        .deviceIndex = exported->block->device(),
                        .dimensions = static_cast<std::int32_t>(exported->shape.size()),
                        .numberKind = kindOfNumber(type),
                        .bits = static_cast<std::uint8_t>(8 * sizeOf(type)),
                        .lanes = 1,
                        .shape = exported->shape.data(),
                        .strides = exported->strides.data(),
                        .byteOffset = 0};
      // It touches nothing of Python's, since a reader may call it without the interpreter's lock.
      managed.release = [](Managed* self) { delete static_cast<Exported<Managed>*>(self->owner); };
      PyObject* const capsule = PyCapsule_New(&managed, Managed::capsuleName, &releaseIfUnused<Managed>);
      if (!capsule)
        throw pybind11::error_already_set();
      managed.owner = exported.release();
      return pybind11::reinterpret_steal<pybind11::object>(capsule);
    }

    template <class Managed>
    Managed const* contentOf(pybind11::handle capsule) {
      if (PyCapsule_IsValid(capsule.ptr(), Managed::capsuleName) == 0)
        return nullptr;
      return static_cast<Managed const*>(PyCapsule_GetPointer(capsule.ptr(), Managed::capsuleName));
    }

    Number numberTypeOf(Tensor const& tensor) {
      for (int index = 0; index <= static_cast<int>(Number::Double); ++index)
        if (auto const type = static_cast<Number>(index);
            kindOfNumber(type) == tensor.numberKind && 8 * sizeOf(type) == tensor.bits && tensor.lanes == 1)
          return type;
      throw pybind11::buffer_error("Septum has no such type of number");
    }
  }  // namespace

  DeviceKind deviceKindOfBackend() {
    return backendName() == "cpu" ? DeviceKind::cpu : backendName() == "cuda" ? DeviceKind::cuda : DeviceKind::rocm;
  }

  pybind11::object capsuleOf(std::shared_ptr<ArrayBlock> block,
                             Number type,
                             std::vector<std::int64_t> shape,
                             bool isVersioned) {
    return (isVersioned ? exportAs<Versioned> : exportAs<Unversioned>)(std::move(block), type, std::move(shape));
  }

  Tensor const& tensorIn(pybind11::handle capsule) {
    if (auto const* const managed = contentOf<Versioned>(capsule); managed && managed->majorVersion == 1)
      return managed->tensor;
    if (auto const* const managed = contentOf<Unversioned>(capsule))
      return managed->tensor;
    throw pybind11::buffer_error("its __dlpack__ has returned no unused capsule of DLPack 0 or 1");
  }

  StridedArray arrayIn(pybind11::handle capsule) {
    Tensor const& tensor = tensorIn(capsule);
    if (tensor.dimensions < 1 || tensor.dimensions > 2)
      throw pybind11::buffer_error("an array of one or two dimensions is expected");
    bool const isFlat = tensor.dimensions == 1;
    auto array = StridedArray::packed(static_cast<char const*>(tensor.data) + tensor.byteOffset, numberTypeOf(tensor),
                                      tensor.shape[0], isFlat ? 1 : tensor.shape[1]);
    if (tensor.strides) {
      array.rowStep = tensor.strides[0] * array.numberStep;
      array.numberStep *= isFlat ? 1 : tensor.strides[1];
    }
    return array;
  }

}  // namespace septum::internal::dlpack
