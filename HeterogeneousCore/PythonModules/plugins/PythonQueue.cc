#include "HeterogeneousCore/PythonModules/plugins/PythonQueue.h"

#include <pybind11/stl.h>

#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/PythonModules/plugins/Capsules.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace py = pybind11;

namespace septum::internal {

  namespace {
    void requireOneRowEach(offload::RowPartition const& partition, edm::InputTag const& tag, device::Queue& queue) {
      for (unsigned event = 0; event != partition.events; ++event)
        if (partition.mostRowsOf(event) != 1)
          throw edm::Exception(edm::errors::ProductNotFound)
              << "The product '" << tag.encode() << "' is read as one row for each event, but has "
              << partition.mostRowsOf(event) << " in " << queue.event(event).id() << '.';
    }

    py::object exportBlock(std::shared_ptr<ArrayBlock> const& block,
                           int type,
                           std::vector<std::int64_t> shape,
                           std::intptr_t stream,
                           bool isVersioned) {
      {
        std::optional<py::gil_scoped_release> unlocked;
        if (backendName() == "cpu")
          unlocked.emplace();
        block->lendTo(stream);
      }
      return dlpack::capsuleOf(block, static_cast<Number>(type), std::move(shape), isVersioned);
    }

    py::tuple describeCapsule(py::handle capsule) {
      dlpack::Tensor const& tensor = dlpack::tensorIn(capsule);
      return py::make_tuple(static_cast<int>(tensor.numberKind), tensor.bits, tensor.lanes,
                            std::vector<std::int64_t>(tensor.shape, tensor.shape + tensor.dimensions));
    }

    void waitWithoutInterpreter(hipStream_t stream) {
      py::gil_scoped_release const unlocked;
      hipCheck(hipStreamSynchronize(stream));
    }

    void translateError(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): as pybind11 has it
      try {
        std::rethrow_exception(thrown);
      } catch (cms::Exception const& error) {
        PyErr_SetString(PyExc_RuntimeError, (error.category() + ": " + error.message()).c_str());
      }
    }
  }  // namespace

  void PythonQueue::bind() {
    py::gil_scoped_acquire const lock;
    auto native = py::reinterpret_borrow<py::module_>(PyImport_AddModule("HeterogeneousCore.PythonModules._native"));
    if (py::hasattr(native, "backend"))
      return;
    native.attr("backend") = backendName();
    native.attr("device_kind") = static_cast<int>(dlpack::deviceKindOfBackend());
    native.def("describe", &describeCapsule);
    native.def("wait_for_device", [] { hipCheck(hipDeviceSynchronize()); }, py::call_guard<py::gil_scoped_release>());
    py::class_<ArrayBlock, std::shared_ptr<ArrayBlock>>(native, "ArrayBlock")
        .def("duplicate", &ArrayBlock::duplicate)
        .def("export", &exportBlock);
    using Self = PythonQueue const&;
    py::class_<PythonQueue, std::shared_ptr<PythonQueue>>(native, "Queue")
        .def("device", [](Self self) { return self.untyped().stream().device; })
        .def("stream", [](Self self) { return reinterpret_cast<std::intptr_t>(self.untyped().stream().handle.get()); })
        .def("next_ticket", [](Self self) { return self.untyped().stream().nextTicket(); })
        .def("has_finished",
             [](Self self, offload::Ticket ticket) { return self.untyped().stream().hasFinished(ticket); })
        .def("wait", [](Self self) { waitWithoutInterpreter(self.untyped().stream().handle); })
        .def("inputs", &PythonQueue::describeInputs)
        .def("column", &PythonQueue::column)
        .def("upload", &PythonQueue::upload)
        .def("download", &PythonQueue::download)
        .def("put", &PythonQueue::put)
        .def("accept", &PythonQueue::accept)
        .def("close", &PythonQueue::close);
    py::register_local_exception_translator(&translateError);
  }

  PythonQueue::PythonQueue(Subject const& subject, device::Queue& queue, bool* accepted)
      : subject_(subject), queue_(&queue), accepted_(accepted) {
    for (RuntimeInput const& input : subject.inputs) {
      offload::UntypedView& table = tables_.emplace_back(untyped().read(input.port()));
      table.partition = untyped().exact(table.partition);
      if (input.match().schema.hasOneRow)
        requireOneRowEach(table.partition, input.tag(), queue);
    }
  }

  device::Queue& PythonQueue::queue() const {
    if (!queue_)
      throw py::buffer_error("the call that this array belongs to has failed");
    return *queue_;
  }

  py::list PythonQueue::describeInputs() const {
    py::list inputs;
    for (std::size_t input = 0; input != tables_.size(); ++input) {
      offload::RowPartition const& partition = tables_[input].partition;
      py::object const limits = partition.limits ? py::object(py::bytes(reinterpret_cast<char const*>(partition.limits),
                                                                        (partition.events + 1) * sizeof(unsigned)))
                                                 : py::none();
      inputs.append(
          py::make_tuple(limits, partition.events, partition.stride, subject_.inputs[input].match().origins.size()));
    }
    return inputs;
  }

  // A copy, since CuPy and PyTorch have no read-only arrays, and since the module may keep it.
  std::shared_ptr<ArrayBlock> PythonQueue::column(unsigned input, std::size_t index) {
    offload::DeviceStream& stream = untyped().stream();
    ColumnMatch const& match = subject_.inputs.at(input).match();
    RuntimeColumn const& column = match.schema.columns.at(index);
    auto const& [columns, partition] = tables_[input];
    auto block = std::make_shared<ArrayBlock>(subject_.memory, stream, partition.capacity * column.elementSize());
    if (auto const& origin = match.origins[index]) {
      copyArray(stream.handle, block->data(), column.type,
                StridedArray::packed(columns[origin->column], origin->type, partition.capacity, column.numbersInRow()));
    } else {
      std::vector<std::byte> value(column.elementSize());
      column.fillWithDefault(value.data(), 1);
      fillWithDefault(block->data(), column, value.data(), partition.capacity);
    }
    return block;
  }

  void PythonQueue::fillWithDefault(void* to, RuntimeColumn const& column, void const* value, std::size_t rows) {
    auto const* const onDevice = queue().upload(static_cast<std::byte const*>(value), column.elementSize());
    auto repeated = StridedArray::packed(onDevice, column.type, rows, column.numbersInRow());
    repeated.rowStep = 0;
    copyArray(untyped().stream().handle, to, column.type, repeated);
  }

  std::shared_ptr<ArrayBlock> PythonQueue::upload(py::buffer const& values) {
    py::buffer_info const memory = values.request();
    auto const bytes = static_cast<std::size_t>(memory.size * memory.itemsize);
    offload::DeviceStream& stream = untyped().stream();
    auto block = std::make_shared<ArrayBlock>(subject_.memory, stream, bytes);
    auto const* const onDevice = queue().upload(static_cast<std::byte const*>(memory.ptr), bytes);
    copyArray(stream.handle, block->data(), Number::UInt8, StridedArray::packed(onDevice, Number::UInt8, bytes, 1));
    return block;
  }

  py::bytes PythonQueue::download(py::handle array) {
    StridedArray const from = dlpack::arrayIn(array);
    std::size_t const bytes = from.rows * from.numbersInRow * sizeOf(from.type);
    offload::DeviceStream& stream = untyped().stream();
    auto* const packed = queue().scratch<std::byte>(bytes);
    copyArray(stream.handle, packed, from.type, from);
    void const* const onHost = untyped().download(packed, bytes);
    waitWithoutInterpreter(stream.handle);
    return {static_cast<char const*>(onHost), bytes};
  }

  void PythonQueue::put(unsigned output, py::handle counts, py::list const& columns, py::handle keep) {
    offload::UntypedQueue queue = untyped();
    auto const& products = subject_.outputs.at(output).products();
    if (std::ranges::none_of(products, &RuntimeOutput::Product::isRead))
      return;
    offload::RowPartition const partition =
        counts.is_none() ? queue.oneRowEach()
                         : queue.partitionBy(static_cast<unsigned const*>(counts.cast<py::buffer>().request().ptr));
    bool* kept = nullptr;
    if (!keep.is_none() && partition.capacity != 0) {
      kept = queue_->scratch<bool>(partition.capacity);
      copyArray(queue.stream().handle, kept, Number::Bool, dlpack::arrayIn(keep));
    }
    for (RuntimeOutput::Product const& product : products) {
      if (!product.isRead())
        continue;
      auto const to = kept ? queue.scratch(product.layout, partition) : queue.put(product.port, partition);
      fill(to, product, columns, partition.capacity);
      if (kept)
        queue.putSelected(product.port, {to.data(), partition}, kept);
    }
  }

  void PythonQueue::fill(std::vector<void*> const& to,
                         RuntimeOutput::Product const& product,
                         py::list const& from,
                         std::size_t rows) {
    // An array with no rows may have any type and shape.
    for (std::size_t index = 0; rows != 0 && index != to.size(); ++index) {
      RuntimeColumn const& column = product.match.schema.columns[index];
      if (auto const& origin = product.match.origins[index]) {
        copyArray(untyped().stream().handle, to[index], column.type, dlpack::arrayIn(from[origin->column]));
      } else {
        std::vector<std::byte> value(column.elementSize());
        product.layout.fillWithDefault(index, value.data(), 1);
        fillWithDefault(to[index], column, value.data(), rows);
      }
    }
  }

  void PythonQueue::accept(py::handle verdicts) {
    copyArray(untyped().stream().handle, accepted_, Number::Bool, dlpack::arrayIn(verdicts));
  }

}  // namespace septum::internal
