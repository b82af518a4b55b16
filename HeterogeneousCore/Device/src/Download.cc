#include "HeterogeneousCore/Device/src/Download.h"

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    /// What one block of threads writes to the host in about the time of another call of the driver.
    constexpr std::size_t littleData = 64 << 10;
  }  // namespace

  std::vector<void const*> Download::add(DeviceTable& table) {
    RowPartition& partition = table.partition;
    std::size_t const offsetBytes = partition.isExact ? 0 : (partition.events + 1) * sizeof(unsigned);
    char* const host = allocate(padded(offsetBytes) + table.bytes());
    auto columns = table.columnsAt(host + padded(offsetBytes));
    auto const target = [&](std::size_t column) { return host + (static_cast<char const*>(columns[column]) - host); };
    // Columns with no padding between them go as one.
    for (std::size_t first = 0, column = 0, bytes = 0; column < columns.size(); ++column) {
      std::size_t const elementSize = table.layout->columns[column].elementSize;
      bytes += elementSize * partition.capacity;
      if (!partition.isExact) {
        addKernelCopy({target(column), table.columns[column], elementSize, partition.offsets + partition.events},
                      std::exchange(bytes, 0));
      } else if (bytes != padded(bytes) || column + 1 == columns.size()) {
        copy(target(first), table.columns[first], std::exchange(bytes, 0));
        first = column + 1;
      }
    }
    if (!partition.isExact) {
      copy(host, partition.offsets, offsetBytes);
      partition.limits = reinterpret_cast<unsigned const*>(host);
      partition.isExact = true;
    }
    return columns;
  }

  void const* Download::add(void const* from, std::size_t bytes) {
    char* const host = allocate(bytes);
    copy(host, from, bytes);
    return host;
  }

  char* Download::allocate(std::size_t bytes) {
    work_.stream.count(downloads);
    return static_cast<char*>(work_.allocate(bytes, Lifetime::Events, Memory::pinnedHost));
  }

  void Download::copy(void* to, void const* from, std::size_t bytes) {
    if (bytes >= worthACopy)
      hipCheck(hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, work_.stream.handle));
    else if (bytes != 0)
      addKernelCopy({to, from, bytes}, bytes);
  }

  void Download::addKernelCopy(CopyToHost const& copy, std::size_t mostBytes) {
    if (copies_.size == listLength) {
      copyToHost(work_.stream.handle, copies_);
      mostBytes_ = copies_.size = 0;
    }
    copies_.items[copies_.size++] = copy;
    mostBytes_ += mostBytes;
  }

  Ticket Download::finish() {
    if (mostBytes_ > littleData)
      copyToHost(work_.stream.handle, std::exchange(copies_, {}));
    return work_.stream.mark(copies_);
  }

}  // namespace septum::internal::offload
