#pragma once

#include <optional>
#include <vector>

#include "HeterogeneousCore/Device/src/LaunchedCall.h"

namespace septum::internal::offload {

  /// Takes a module's inputs from wherever its events have them to the device of its call.
  class Inputs {
  public:
    /// Throws if an event lacks one.
    Inputs(Wiring const& wiring, Batch const& batch);

    /// A table of these events that is on a device already, and whose stream the call is to take; or null.
    DeviceTable const* firstOnDevice() const;

    /// False if there was nothing to upload.
    bool bring(QueuedWork& work);
    DeviceTable const& operator[](unsigned port) const { return *inputs_[port].table; }

    /// Lets other modules use what was uploaded. All kernels must have been queued.
    void shareUploads(LaunchedCall& call);
    /// Tells one event of such an upload.
    static void share(DeviceTable const& table, unsigned cell, ProductStore& store, unsigned position);

  private:
    struct Found {
      /// Empty if it is on the host.
      std::vector<EventSlice> slices;
      /// Otherwise its place in `uploads_`.
      std::size_t upload = 0;
      DeviceTable const* table = nullptr;
    };

    void const* productOf(Wiring::InputPort const& port, ProductStore const& store) const;
    /// An earlier process's host table, or the port's stand-in, or else it throws.
    void const* earlierProductOf(Wiring::InputPort const& port, ProductStore const& store) const;
    std::vector<EventSlice> slicesOf(Wiring::InputPort const& port) const;
    /// `first` is the part's position in the batch.
    ProductStore& storeAt(BatchPart const& part, std::size_t first, unsigned position) const;
    /// None unless all events lie in a file's columns.
    std::optional<HostTables> tablesInFile(Wiring::InputPort const& port) const;
    HostTables tablesInEvents(Wiring::InputPort const& port) const;

    Wiring const& wiring_;
    Batch const& batch_;
    /// Those of earlier calls that had just these events. They are all on one stream.
    std::vector<HostTables const*> fileUploads_;
    std::vector<Found> inputs_;
    std::vector<HostTables> uploads_;
  };

}  // namespace septum::internal::offload
