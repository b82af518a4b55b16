#pragma once

#include <vector>

#include "HeterogeneousCore/Device/src/QueuedWork.h"

namespace septum::internal::offload {

  /// Takes a call's results to pinned memory. Kernels write it, unless there is much of a known size: so lengths that
  /// only the device knows need no wait of their own, and a small result shares one launch with its mark.
  class Download {
  public:
    explicit Download(QueuedWork& work) : work_(work) {}

    /// Returns the table's columns on the host, and makes its partition exact. Neither may be read until the work has
    /// ended.
    std::vector<void const*> add(DeviceTable& table);
    void const* add(void const* from, std::size_t bytes);

    /// Queues what is left, and a mark, whose ticket it returns.
    Ticket finish();

  private:
    char* allocate(std::size_t bytes);
    void copy(void* to, void const* from, std::size_t bytes);
    void addKernelCopy(CopyToHost const& copy, std::size_t mostBytes);

    QueuedWork& work_;
    CopiesToHost copies_{};
    std::size_t mostBytes_ = 0;
  };

}  // namespace septum::internal::offload
