#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "HeterogeneousCore/Device/interface/detail/DeviceModule.h"
#include "HeterogeneousCore/Device/src/Transfer.h"

namespace septum::internal::offload {

  /// What a device module has declared, and what the plan makes of it. Each port is two declarations in a row: the
  /// product on the device, and then the table on the host.
  struct Wiring {
    struct InputPort {
      TableLayout const* layout;
      CountAdjacent countAdjacent;
      unsigned declaration;

      /// Of the declaration that has resolved.
      unsigned cell = 0;
      bool isOnDevice = false;
      /// Whether other device modules read the same host table.
      bool sharesUpload = false;
      /// The host table for events that lack one; null if that is an error.
      void const* standIn = nullptr;
    };

    struct OutputPort {
      TableLayout const* layout;
      unsigned declaration;

      bool isPutOnDevice = false, isPutOnHost = false;
    };

    DeviceModule::Role role;
    Declarations const& declared;
    std::vector<InputPort> inputs = {};
    std::vector<OutputPort> outputs = {};
    std::shared_ptr<Transfer> transfer = {};
    LastTickets* lastTickets = nullptr;
    edm::ActivityRegistry* registry = nullptr;
    /// Null if it takes its events one by one.
    BatchedModule const* batches = nullptr;
    /// The ordinal of the one stream that all its calls use, if they do.
    std::optional<unsigned> onlyStream = {};
    /// Whether its work may outlast its event method.
    bool leavesWork = false;
    /// Counts the batches, which take turns on the devices and streams.
    alignas(64) std::atomic<std::uint64_t> launches = 0;
  };

}  // namespace septum::internal::offload
