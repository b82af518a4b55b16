#include "HeterogeneousCore/Device/src/Inputs.h"

#include <numeric>

#include "HeterogeneousCore/Device/src/Regroup.h"

namespace septum::internal::offload {

  namespace {
    /// An event keeps the upload of a product among its extras, under the address of the product's cell.
    Slice const* sharedUpload(ProductStore& store, unsigned cell) {
      return static_cast<Slice const*>(store.findExtra(&store.cells[cell]));
    }

    /// If the device is the host, slices are joined as host tables are.
    Upload joiningOf(std::vector<Slice> const& slices) {
      Upload upload{slices.front().table->layout, {}, {}};
      upload.parts.reserve(slices.size());
      upload.sizes.reserve(slices.size());
      for (auto const& [table, event] : slices) {
        upload.sizes.push_back(table->shape.mostRowsOf(event));
        upload.parts.push_back({table->columns.data(), table->shape.limit(event), upload.sizes.back()});
      }
      return upload;
    }
  }  // namespace

  Inputs::Inputs(Wiring const& wiring, Batch const& batch) : wiring_(wiring), batch_(batch) {
    inputs_.reserve(wiring.inputs.size());
    for (auto const& port : wiring.inputs) {
      Found& found = inputs_.emplace_back(Found{slicesOf(port)});
      if (!found.slices.empty() && (!wiring.devices->isHost() || isWholeTable(found.slices)))
        continue;
      found.upload = uploads_.size();
      uploads_.push_back(found.slices.empty() ? uploadOf(port) : joiningOf(found.slices));
      found.slices.clear();
    }
  }

  inline void const* Inputs::productOf(Wiring::InputPort const& port, std::size_t event) const {
    void const* const product = batch_.event(event).septumStore().cells[port.cell];
    return product ? product : earlierProductOf(port, event);
  }

  void const* Inputs::earlierProductOf(Wiring::InputPort const& port, std::size_t event) const {
    // Told in terms of the host table, which is the one that users know.
    Input wanted = wiring_.state.inputs[port.declaration + 1];
    if (port.isOnDevice)
      wanted.product = wiring_.state.inputs[port.declaration].product;
    else
      for (Input const* earlier = wanted.earlier.get(); earlier; earlier = earlier->earlier.get())
        if (void const* const product = batch_.event(event).septumStore().cells[earlier->product->septumRecord.cell])
          return product;
    auto const error = whyNotFound(&wanted);
    if (batch_.size() > 1)
      *error << "\nThe batch's first event without it is " << batch_.event(event).id() << '.';
    error->raise();
    __builtin_unreachable();
  }

  std::vector<Slice> Inputs::slicesOf(Wiring::InputPort const& port) const {
    if (!port.isOnDevice && !port.sharesUpload)
      return {};
    std::vector<Slice> slices(batch_.size());
    for (std::size_t event = 0; event < slices.size(); ++event) {
      auto const* const slice = port.isOnDevice ? static_cast<Slice const*>(productOf(port, event))
                                                : sharedUpload(storeOf(batch_.event(event)), port.cell);
      if (!slice)
        return {};
      slices[event] = *slice;
    }
    return slices;
  }

  Upload Inputs::uploadOf(Wiring::InputPort const& port) const {
    std::size_t const events = batch_.size();
    std::vector<void const*> tables(events);
    for (std::size_t event = 0; event < events; ++event)
      tables[event] = productOf(port, event);
    Upload upload{port.layout, {}, std::vector<std::size_t>(events)};
    for (std::size_t first = 0, end = 0; first < events; first = end) {
      end = first + port.countAdjacent(&tables[first], events - first, &upload.sizes[first]);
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

  bool Inputs::bring(Work& work) {
    upload(work, uploads_);
    for (Found& found : inputs_)
      found.table = found.slices.empty() ? uploads_[found.upload].table : &gather(work, found.slices);
    return !uploads_.empty();
  }

  void Inputs::shareUploads() {
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      auto const& port = wiring_.inputs[index];
      if (!port.sharesUpload || !inputs_[index].slices.empty())
        continue;
      DeviceTable& table = *uploads_[inputs_[index].upload].table;
      table.shares.resize(batch_.size());
      for (unsigned event = 0; event < batch_.size(); ++event) {
        ProductStore& store = storeOf(batch_.event(event));
        table.shares[event] = {&table, event};
        // The pointer owns nothing: the work lives as long as the event.
        store.keepExtra(&store.cells[port.cell], {std::shared_ptr<void>(), &table.shares[event]});
      }
    }
  }

}  // namespace septum::internal::offload
