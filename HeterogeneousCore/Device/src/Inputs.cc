#include "HeterogeneousCore/Device/src/Inputs.h"

#include <algorithm>
#include <numeric>

namespace septum::internal::offload {

  namespace {
    /// An event keeps the upload of a product among its extras, under the address of the product's cell.
    EventSlice const* sharedUpload(ProductStore& store, unsigned cell) {
      return static_cast<EventSlice const*>(store.findExtra(&store.cells[cell]));
    }

    /// That of the part's first event, if a batch that the part has just left has the table. Otherwise its table is
    /// null.
    EventSlice sliceInEarlierBatch(Wiring::InputPort const& port, BatchPart const& part) {
      for (BatchPlace const& first : part.earlier) {
        auto const* const call = dynamic_cast<LaunchedCall const*>(first.state);
        if (!call)
          continue;
        for (auto const& [table, place] : call->deviceOutputs)
          if (place.cell == port.cell)
            return {table, first.position};
        for (auto const& [table, cell] : call->sharedUploads)
          if (cell == port.cell)
            return {table, first.position};
      }
      return {};
    }
  }  // namespace

  Inputs::Inputs(Wiring const& wiring, Batch const& batch) : wiring_(wiring), batch_(batch) {
    inputs_.reserve(wiring.inputs.size());
    for (auto const& port : wiring.inputs) {
      Found& found = inputs_.emplace_back(Found{slicesOf(port)});
      if (found.slices.empty()) {
        found.upload = uploads_.size();
        uploads_.push_back(hostTablesOf(port));
      }
    }
  }

  inline ProductStore& Inputs::storeAt(BatchPart const& part, std::size_t first, unsigned position) const {
    return part.stores ? *part.stores[position] : storeOf(batch_.event(first + position));
  }

  inline void const* Inputs::productOf(Wiring::InputPort const& port, ProductStore const& store) const {
    void const* const product = store.cells[port.cell];
    return product ? product : earlierProductOf(port, store);
  }

  void const* Inputs::earlierProductOf(Wiring::InputPort const& port, ProductStore const& store) const {
    // Told in terms of the host table, which is the one that users know.
    Input wanted = wiring_.declared.inputs()[port.declaration + 1];
    if (port.isOnDevice)
      wanted.product = wiring_.declared.inputs()[port.declaration].product;
    else
      for (Input const* earlier = wanted.earlier.get(); earlier; earlier = earlier->earlier.get())
        if (void const* const product = store.cells[earlier->product->record().cell])
          return product;
    auto const error = whyNotFound(&wanted);
    if (batch_.size() > 1)
      *error << "\nThe batch's first event without it is " << store.identity.whole().id() << '.';
    error->raise();
    __builtin_unreachable();
  }

  std::vector<EventSlice> Inputs::slicesOf(Wiring::InputPort const& port) const {
    if (!port.isOnDevice && !port.sharesUpload)
      return {};
    std::vector<EventSlice> slices;
    slices.reserve(batch_.size());
    for (BatchPart const& part : batch_.parts()) {
      std::size_t const first = slices.size();
      if (EventSlice const start = sliceInEarlierBatch(port, part); start.table) {
        slices.resize(first + part.size);
        for (unsigned position = 0; position < part.size; ++position)
          slices[first + position] = {start.table, start.event + position};
        continue;
      }
      if (!port.isOnDevice && !part.stores)
        return {};
      for (unsigned position = 0; position < part.size; ++position) {
        ProductStore& store = storeAt(part, first, position);
        auto const* const slice =
            port.isOnDevice ? static_cast<EventSlice const*>(productOf(port, store)) : sharedUpload(store, port.cell);
        if (!slice)
          return {};
        slices.push_back(*slice);
      }
    }
    return slices;
  }

  HostTables Inputs::hostTablesOf(Wiring::InputPort const& port) const {
    HostTables upload{port.layout, {}, {}};
    if (std::ranges::all_of(batch_.parts(), [&](BatchPart const& part) {
          return part.block && part.block->findTable(port.cell, part.firstInBlock, part.size, upload.stretches);
        })) {
      for (auto const& [columns, offsets, events] : upload.stretches)
        upload.parts.push_back({columns, offsets[0], offsets[events] - offsets[0]});
      return upload;
    }

    std::vector<void const*> tables;
    tables.reserve(batch_.size());
    for (BatchPart const& part : batch_.parts()) {
      std::size_t const first = tables.size();
      for (unsigned position = 0; position < part.size; ++position)
        tables.push_back(productOf(port, storeAt(part, first, position)));
    }
    std::size_t const events = tables.size();
    upload.stretches.clear();
    upload.sizes.resize(events);
    for (std::size_t first = 0, end = 0; first < events; first = end) {
      if (port.countAdjacent)
        end = first + port.countAdjacent(&tables[first], events - first, &upload.sizes[first]);
      else
        upload.sizes[end++] = port.layout->rows(tables[first]).size;
      upload.parts.push_back({port.layout->rows(tables[first]).columns, 0,
                              std::accumulate(upload.sizes.data() + first, upload.sizes.data() + end, std::size_t{0})});
    }
    return upload;
  }

  DeviceTable const* Inputs::firstOnDevice() const {
    for (Found const& found : inputs_)
      if (!found.slices.empty())
        return found.slices.front().table;
    return nullptr;
  }

  bool Inputs::bring(QueuedWork& work) {
    Transfer& transfer = *wiring_.transfer;
    transfer.upload(work, uploads_);
    for (Found& found : inputs_)
      found.table = found.slices.empty() ? uploads_[found.upload].joined : &transfer.gather(work, found.slices);
    return !uploads_.empty();
  }

  void Inputs::shareUploads(LaunchedCall& call) {
    auto const parts = batch_.parts();
    // Events that have no stores yet cannot be told, and other modules cannot follow work that has no ticket yet.
    call.sharesLate =
        call.awaitsCounts() || std::ranges::any_of(parts, [](BatchPart const& part) { return !part.stores; });
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      auto const& port = wiring_.inputs[index];
      if (!port.sharesUpload || !inputs_[index].slices.empty())
        continue;
      DeviceTable& table = *uploads_[inputs_[index].upload].joined;
      table.shares.resize(batch_.size());
      for (unsigned event = 0; event < batch_.size(); ++event)
        table.shares[event] = {&table, event};
      call.sharedUploads.emplace_back(&table, port.cell);
      for (unsigned event = 0; !call.sharesLate && event < batch_.size(); ++event)
        share(table, port.cell, storeOf(batch_.event(event)), event);
    }
  }

  void Inputs::share(DeviceTable const& table, unsigned cell, ProductStore& store, unsigned position) {
    // The pointer owns nothing: the work lives as long as the event.
    store.keepExtra(&store.cells[cell], {std::shared_ptr<void>(), &table.shares[position]});
  }

}  // namespace septum::internal::offload
