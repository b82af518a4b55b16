#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <mutex>
#include <vector>

#include "FWCore/Engine/interface/Batch.h"

// What the Python half of this package sees of C++.
namespace septum::internal {

  namespace py = pybind11;

  /// To Python, a read-only buffer. Arrays that are made from it keep it alive.
  struct SharedMemory {
    std::shared_ptr<void const> data;
    std::size_t bytes;
  };

  /// The events of a call, which Python may hold for longer than that.
  class CalledEvents {
  public:
    explicit CalledEvents(Batch const& batch) : size(batch.size()), batch_(&batch) {}

    /// Runs, lumis and events. Like `end`, it must be called without the interpreter's lock, which reading may need.
    std::vector<SharedMemory> ids();
    void requireCall();
    void end();

    std::size_t const size;

  private:
    std::recursive_mutex mutex_;
    Batch const* batch_;
  };

  edm::EventID idInPart(BatchPart const& part, unsigned position);

  /// Makes those classes known to Python, once. Returns the function that books a histogram.
  py::object bindClasses();

}  // namespace septum::internal
