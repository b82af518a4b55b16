#pragma once

#include <span>
#include <vector>

#include "HeterogeneousCore/Device/src/QueuedWork.h"

namespace septum::internal::offload {

  /// Rows of one or more events, in memory that the host can read.
  struct HostRows {
    void* const* columns;
    std::size_t first, count;
  };

  struct Upload {
    TableLayout const* layout;
    std::vector<HostRows> parts;
    /// Of each event.
    std::vector<std::size_t> sizes;
    /// In place of those, if all events lie in a file's columns.
    std::vector<TableStretch> stretches = {};
    /// The result.
    DeviceTable* table = nullptr;
  };

  /// Joins each table's events, and takes all the tables to the device in one copy. If the device is the host, a
  /// column whose events are adjacent is used where it lies.
  void upload(QueuedWork& work, std::span<Upload> tables);

  /// `fill` is handed room on the host for the bytes, and their address on the device, which is also the result.
  void* uploadFilled(QueuedWork& work,
                     std::size_t bytes,
                     Lifetime lifetime,
                     std::function<void(char* host, char* device)> const& fill);
  void* uploadBytes(QueuedWork& work, void const* data, std::size_t bytes, Lifetime lifetime);

}  // namespace septum::internal::offload
