#include "HeterogeneousCore/Device/src/Download.h"

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    /// What one block of threads writes to the host in about the time of another call of the driver.
    constexpr std::size_t littleData = 64 << 10;
  }  // namespace

  std::vector<void*> Download::add(DeviceTable& table) {
    Shape& shape = table.shape;
    std::size_t const offsetBytes = shape.isExact ? 0 : (shape.events + 1) * sizeof(unsigned);
    char* const host = allocate(padded(offsetBytes) + table.bytes());
    auto columns = table.columnsAt(host + padded(offsetBytes));
    // Columns with no padding between them go as one.
    for (std::size_t first = 0, column = 0, bytes = 0; column < columns.size(); ++column) {
      std::size_t const elementSize = table.layout->columns[column].elementSize;
      bytes += elementSize * shape.capacity;
      if (!shape.isExact) {
        addDelivery({columns[column], table.columns[column], elementSize, shape.offsets + shape.events},
                    std::exchange(bytes, 0));
      } else if (bytes != padded(bytes) || column + 1 == columns.size()) {
        copy(columns[first], table.columns[first], std::exchange(bytes, 0));
        first = column + 1;
      }
    }
    if (!shape.isExact) {
      copy(host, shape.offsets, offsetBytes);
      shape.limits = reinterpret_cast<unsigned const*>(host);
      shape.isExact = true;
    }
    return columns;
  }

  void const* Download::add(void const* from, std::size_t bytes) {
    if (work_.devices.isHost())
      return from;
    char* const host = allocate(bytes);
    copy(host, from, bytes);
    return host;
  }

  char* Download::allocate(std::size_t bytes) {
    work_.lane.count(downloads);
    return static_cast<char*>(work_.allocate(bytes, Life::Events, Memory::pinnedHost));
  }

  void Download::copy(void* to, void const* from, std::size_t bytes) {
    if (bytes >= worthACopy)
      hipCheck(hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, work_.lane.stream));
    else if (bytes != 0)
      addDelivery({to, from, bytes}, bytes);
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
