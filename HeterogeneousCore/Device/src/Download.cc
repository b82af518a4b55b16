#include "HeterogeneousCore/Device/src/Download.h"

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    /// What one block of threads writes to the host in about the time of another call of the driver.
    constexpr std::size_t littleData = 64 << 10;
  }  // namespace

  std::vector<void*> Download::add(DeviceTable& table) {
    Shape& shape = table.shape;
    if (shape.isExact)
      return table.columnsAt(const_cast<void*>(add(table.columns.front(), table.bytes())));
    work_.lane.count(downloads);
    std::size_t const offsetBytes = (shape.events + 1) * sizeof(unsigned);
    auto* const host =
        static_cast<char*>(work_.allocate(padded(offsetBytes) + table.bytes(), Life::Events, Memory::pinnedHost));
    addDelivery({host, shape.offsets, offsetBytes}, offsetBytes);
    auto columns = table.columnsAt(host + padded(offsetBytes));
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      std::size_t const elementSize = table.layout->columns[column].elementSize;
      addDelivery({columns[column], table.columns[column], elementSize, shape.offsets + shape.events},
                  elementSize * shape.capacity);
    }
    shape.limits = reinterpret_cast<unsigned const*>(host);
    shape.isExact = true;
    return columns;
  }

  void const* Download::add(void const* from, std::size_t bytes) {
    if (work_.devices.isHost())
      return from;
    work_.lane.count(downloads);
    void* const host = work_.allocate(bytes, Life::Events, Memory::pinnedHost);
    if (bytes > littleData)
      hipCheck(hipMemcpyAsync(host, from, bytes, hipMemcpyDeviceToHost, work_.lane.stream));
    else
      addDelivery({host, from, bytes}, bytes);
    return host;
  }

  void Download::addDelivery(Delivery const& delivery, std::size_t mostBytes) {
    if (deliveries_.size == listLength) {
      deliver(work_.lane.stream, deliveries_);
      mostBytes_ = deliveries_.size = 0;
    }
    deliveries_.items[deliveries_.size++] = delivery;
    mostBytes_ += mostBytes;
  }

  Ticket Download::finish() {
    if (mostBytes_ > littleData)
      deliver(work_.lane.stream, std::exchange(deliveries_, {}));
    return work_.devices.isHost() ? 0 : work_.lane.mark(deliveries_);
  }

}  // namespace septum::internal::offload
