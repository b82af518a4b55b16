#include "FWCore/PythonModules/src/Bindings.h"

#include <optional>
#include <tuple>

#include "FWCore/DataSets/interface/DataSet.h"
#include "FWCore/Histograms/interface/Histogram.h"
#include "FWCore/RuntimeTables/interface/BatchTable.h"

namespace septum::internal {

  namespace {
    /// The number of bins if they have equal widths, the edges or else the two ends, and the label.
    using GivenAxis = std::tuple<long long, std::vector<double>, std::string>;

    AnyHistogram bookHistogram(std::string name,
                               std::string title,
                               std::vector<GivenAxis> const& given,
                               std::vector<std::string> variations) {
      std::vector<Axis> axes;
      axes.reserve(given.size());
      for (auto const& [bins, edges, label] : given)
        axes.push_back(bins == 0 ? Axis(edges, label) : Axis(bins, edges.at(0), edges.at(1), label));
      return {std::move(name), std::move(axes), {std::move(title), std::move(variations)}};
    }

    /// Takes flat arrays of doubles.
    void fillHistogram(AnyHistogram const& histogram,
                       std::vector<py::buffer> const& coordinates,
                       std::vector<py::buffer> const& weights) {
      std::vector<py::buffer_info> held;
      auto const spansOf = [&](std::vector<py::buffer> const& arrays) {
        std::vector<std::span<double const>> spans;
        for (py::buffer const& array : arrays) {
          py::buffer_info const& memory = held.emplace_back(array.request());
          spans.emplace_back(static_cast<double const*>(memory.ptr), memory.size);
        }
        return spans;
      };
      auto const values = spansOf(coordinates), factors = spansOf(weights);
      py::gil_scoped_release const unlocked;
      histogram.fillArrays(values, factors);
    }

    std::optional<std::tuple<std::string, std::string, bool, double, double>> dataSetOf(CalledEvents& events) {
      events.requireCall();
      if (dataSets().empty())
        return std::nullopt;
      DataSet const& set = currentDataSet();
      return {{set.name, set.label, set.isData, set.crossSection, set.luminosity}};
    }

    void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature
      try {
        std::rethrow_exception(thrown);
      } catch (cms::Exception const& error) {
        PyErr_SetString(PyExc_RuntimeError, error.message().c_str());
      }
    }
  }  // namespace

  edm::EventID idInPart(BatchPart const& part, unsigned position) {
    if (part.stores)
      return part.stores[position]->identity.whole().id();
    EventIdentity identity;
    part.block->identify(identity, part.firstInBlock + position);
    return {identity.run(), identity.luminosityBlock(), part.block->eventNumberAt(part.firstInBlock + position)};
  }

  void CalledEvents::requireCall() {
    std::scoped_lock const lock(mutex_);
    if (!batch_)
      throw std::runtime_error("a batch can be asked about its events only during its call: keep the answer instead");
  }

  std::vector<SharedMemory> CalledEvents::ids() {
    std::scoped_lock const lock(mutex_);
    requireCall();
    auto const runs = allocateArray<std::uint32_t>(size), lumis = allocateArray<std::uint32_t>(size);
    auto const numbers = allocateArray<std::uint64_t>(size);
    for (std::size_t event = 0; BatchPart const& part : batch_->parts())
      for (unsigned position = 0; position != part.size; ++position, ++event) {
        edm::EventID const id = idInPart(part, position);
        runs.get()[event] = id.run();
        lumis.get()[event] = id.luminosityBlock();
        numbers.get()[event] = id.event();
      }
    return {{runs, size * sizeof(*runs)}, {lumis, size * sizeof(*lumis)}, {numbers, size * sizeof(*numbers)}};
  }

  void CalledEvents::end() {
    std::scoped_lock const lock(mutex_);
    batch_ = nullptr;
  }

  py::object bindClasses() {
    auto native = py::reinterpret_borrow<py::module_>(PyImport_AddModule("FWCore.PythonModules._native"));
    if (py::hasattr(native, "book"))
      return native.attr("book");
    using Unlocked = py::call_guard<py::gil_scoped_release>;
    py::class_<SharedMemory>(native, "SharedMemory", py::buffer_protocol()).def_buffer([](SharedMemory const& memory) {
      return py::buffer_info(static_cast<unsigned char const*>(memory.data.get()), py::ssize_t(memory.bytes));
    });
    py::class_<CalledEvents, std::shared_ptr<CalledEvents>>(native, "CalledEvents")
        .def_readonly("size", &CalledEvents::size)
        .def("ids", &CalledEvents::ids, Unlocked())
        .def("data_set", &dataSetOf, Unlocked());
    py::class_<AnyHistogram>(native, "BookedHistogram").def("fill", &fillHistogram);
    py::register_local_exception_translator(&translate);
    native.def("book", &bookHistogram);
    return native.attr("book");
  }

}  // namespace septum::internal
