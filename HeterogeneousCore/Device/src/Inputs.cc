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

    bool hadSameEvents(LaunchedCall const& call, Batch const& batch) {
      unsigned next = 0;
      return call.events() == batch.size() && std::ranges::all_of(batch.parts(), [&](BatchPart const& part) {
               unsigned const first = std::exchange(next, next + part.size);
               return std::ranges::any_of(part.earlier, [&](BatchPlace const& place) {
                 return place.state == &call && place.position == first;
               });
             });
    }

    /// That puts the calls on one stream. A module that keeps to its own cannot move, nor may it draw all others there.
    bool sharesFileColumns(Wiring const& wiring) { return wiring.transfer->sharesUploads() && !wiring.onlyStream; }

    std::vector<HostTables const*> earlierFileUploads(Batch const& batch) {
      std::vector<HostTables const*> uploads;
      for (BatchPlace const& place : batch.parts().front().earlier)
        if (auto const* const call = dynamic_cast<LaunchedCall const*>(place.state);
            call && hadSameEvents(*call, batch))
          for (HostTables const& upload : call->fileUploads)
            if (uploads.empty() || &uploads.front()->joined->work->stream == &call->work.stream)
              uploads.push_back(&upload);
      return uploads;
    }
  }  // namespace

  Inputs::Inputs(Wiring const& wiring, Batch const& batch) : wiring_(wiring), batch_(batch) {
    if (sharesFileColumns(wiring))
      fileUploads_ = earlierFileUploads(batch);
    inputs_.reserve(wiring.inputs.size());
    for (auto const& port : wiring.inputs) {
      std::optional<HostTables> inFile = port.isOnDevice ? std::nullopt : tablesInFile(port);
      Found& found = inputs_.emplace_back();
      if (!inFile || !inFile->isUploaded())
        found.slices = slicesOf(port);
      if (found.slices.empty()) {
        found.upload = uploads_.size();
        uploads_.push_back(inFile ? std::move(*inFile) : tablesInEvents(port));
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
    if (port.standIn)
      return port.standIn;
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

  std::optional<HostTables> Inputs::tablesInFile(Wiring::InputPort const& port) const {
    HostTables upload{port.layout, {}, {}};
    for (BatchPart const& part : batch_.parts())
      if (!part.block || !part.block->findTable(port.cell, part.firstInBlock, part.size, upload.stretches))
        return std::nullopt;
    for (auto const& [columns, offsets, events] : upload.stretches)
      upload.parts.push_back({columns, offsets[0], offsets[events] - offsets[0]});
    for (HostTables const* earlier : fileUploads_)
      upload.findColumnsIn(*earlier);
    return upload;
  }

  HostTables Inputs::tablesInEvents(Wiring::InputPort const& port) const {
    HostTables upload{port.layout, {}, {}};
    std::vector<void const*> tables;
    tables.reserve(batch_.size());
    for (BatchPart const& part : batch_.parts()) {
      std::size_t const first = tables.size();
      for (unsigned position = 0; position < part.size; ++position)
        tables.push_back(productOf(port, storeAt(part, first, position)));
    }
    std::size_t const events = tables.size();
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
    if (!fileUploads_.empty())
      return fileUploads_.front()->joined;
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
    return !std::ranges::all_of(uploads_, [](HostTables const& upload) { return upload.isUploaded(); });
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
      // Left untouched, since the events of a range are seldom told.
      call.shareRooms.push_back(std::make_unique_for_overwrite<std::byte[]>(batch_.size() * sizeof(EventSlice)));
      table.shares = reinterpret_cast<EventSlice*>(call.shareRooms.back().get());
      call.sharedUploads.emplace_back(&table, port.cell);
      for (unsigned event = 0; !call.sharesLate && event < batch_.size(); ++event)
        share(table, port.cell, storeOf(batch_.event(event)), event);
    }
    for (HostTables& upload : uploads_)
      if (!upload.stretches.empty() && sharesFileColumns(wiring_))
        call.fileUploads.push_back(std::move(upload));
  }

  void Inputs::share(DeviceTable const& table, unsigned cell, ProductStore& store, unsigned position) {
    // The pointer owns nothing: the work lives as long as the event.
    store.keepExtra(&store.cells[cell],
                    {std::shared_ptr<void>(), new (table.shares + position) EventSlice{&table, position}});
  }

}  // namespace septum::internal::offload
