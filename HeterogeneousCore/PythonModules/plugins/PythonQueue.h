#pragma once

#include <pybind11/pybind11.h>

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "HeterogeneousCore/Device/interface/detail/UntypedQueue.h"
#include "HeterogeneousCore/PythonModules/plugins/ArrayMemory.h"
#include "HeterogeneousCore/PythonModules/plugins/CopyArray.h"
#include "HeterogeneousCore/PythonModules/plugins/RuntimePorts.h"

namespace septum::internal {

  /// One call's queue, as the Python half of this package sees it. That has checked the arrays, which are capsules.
  class [[gnu::visibility("hidden")]] PythonQueue {
  public:
    struct Subject {
      std::deque<RuntimeInput> inputs;
      std::deque<RuntimeOutput> outputs;
      std::shared_ptr<ArrayMemory> memory;
    };

    /// Makes the classes known to Python, once. It takes the interpreter's lock.
    static void bind();

    /// Waits for the offsets of inputs that only the device knows, so the caller must not have the interpreter.
    PythonQueue(Subject const& subject, device::Queue& queue, bool* accepted);
    /// Python may hold it for longer than the call.
    void close() { queue_ = nullptr; }

  private:
    device::Queue& queue() const;
    offload::UntypedQueue untyped() const { return offload::UntypedQueue(queue()); }

    /// Of each: its offsets as 32-bit numbers, or None for multiples of a stride; its events; that stride; its columns.
    pybind11::list describeInputs() const;
    std::shared_ptr<ArrayBlock> column(unsigned input, std::size_t index);
    std::shared_ptr<ArrayBlock> upload(pybind11::buffer const& values);
    /// Waits.
    pybind11::bytes download(pybind11::handle array);
    /// `counts` are 32-bit numbers on the host, or None for one row each. `keep` is None for all rows.
    void put(unsigned output, pybind11::handle counts, pybind11::list const& columns, pybind11::handle keep);
    void accept(pybind11::handle verdicts);

    void fillWithDefault(void* to, RuntimeColumn const& column, void const* value, std::size_t rows);
    void fill(std::vector<void*> const& to,
              RuntimeOutput::Product const&,
              pybind11::list const& from,
              std::size_t rows);

    Subject const& subject_;
    device::Queue* queue_;
    bool* const accepted_;
    std::vector<offload::UntypedView> tables_;
  };

}  // namespace septum::internal
