#include <deque>
#include <stdexcept>

#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"
#include "HeterogeneousCore/Histograms/interface/HistogramView.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/DeviceAccess.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {

  namespace {
    __global__ void addHeldBack(double* totals, double const* held, std::size_t numbers) {
      for (auto const number : elements(numbers))
        if (held[number] != 0)
          atomicAdd(totals + number, held[number]);
    }

    /// They stay on their devices until the data set or the job ends, so the allocator's cache would gain nothing.
    class DeviceCopies final : public BookedHistogram::RemoteCopies {
    public:
      explicit DeviceCopies(BookedHistogram const& histogram)
          : histogram_(histogram), stride_(histogram.layout().numbers()), parts_(deviceCount()) {
        constexpr std::size_t mostCopies = 128, mostNumbers = std::size_t{1} << 16;
        while (copies_ < mostCopies && 2 * copies_ * stride_ <= mostNumbers)
          copies_ *= 2;
      }

      void aim(FillTarget& target, hipStream_t stream) {
        int device = 0;
        hipCheck(hipGetDevice(&device));
        double* const memory = memoryOn(device, stream);
        for (std::size_t axis = 0; axis < histogram_.definition().axes.size(); ++axis) {
          auto& edges = target.layout.axes[axis].lowerEdges;
          edges = memory + numbers() + (edges - histogram_.lowerEdges().data());
        }
        target.copies = currentBatchAttempt ? holdBack(memory, device, stream) : memory;
        target.lastCopy = static_cast<unsigned>(copies_ - 1);
        target.stride = static_cast<unsigned>(stride_);
      }

      void moveTo(double* total) override {
        for (std::size_t device = 0; device < parts_.size(); ++device) {
          double* const memory = parts_[device].memory.data();
          if (!memory)
            continue;
          DeviceScope const scope(static_cast<int>(device));
          std::vector<double> all(numbers());
          hipCheck(hipDeviceSynchronize());
          hipCheck(hipMemcpy(all.data(), memory, bytes(), hipMemcpyDeviceToHost));
          hipCheck(hipMemset(memory, 0, bytes()));
          hipCheck(hipDeviceSynchronize());
          for (std::size_t first = 0; first < all.size(); first += stride_)
            for (std::size_t number = 0; number < stride_; ++number)
              total[number] += all[first + number];
        }
      }

    private:
      struct Part {
        /// The copies, and then the edges.
        DeviceBuffer<double> memory;
        std::atomic<bool> isReady = false;
        std::mutex mutex;
      };

      std::size_t numbers() const { return copies_ * stride_; }
      std::size_t bytes() const { return numbers() * sizeof(double); }

      DeviceBuffer<double> allocate(std::size_t size) const {
        try {
          return DeviceBuffer<double>(size);
        } catch (std::runtime_error const& error) {
          throw std::runtime_error(error.what() + ("\n" + histogram_.definition().subject()) + " needs it");
        }
      }

      double* memoryOn(int device, hipStream_t stream) {
        Part& part = parts_[device];
        if (part.isReady.load(std::memory_order_acquire))
          return part.memory.data();
        std::scoped_lock const lock(part.mutex);
        if (!part.isReady) {
          auto const& edges = histogram_.lowerEdges();
          std::size_t const edgeBytes = edges.size() * sizeof(double);
          if (!part.memory.data())
            part.memory = allocate(numbers() + edges.size());
          double* const memory = part.memory.data();
          hipCheck(hipMemsetAsync(memory, 0, bytes(), stream));
          hipCheck(hipMemcpyAsync(memory + numbers(), edges.data(), edgeBytes, hipMemcpyHostToDevice, stream));
          // Other streams will use it too.
          hipCheck(hipStreamSynchronize(stream));
          part.isReady.store(true, std::memory_order_release);
        }
        return part.memory.data();
      }

      double* holdBack(double* totals, int device, hipStream_t stream) const {
        void* held = nullptr;
        hipCheck(hipMallocAsync(&held, bytes(), stream));
        currentBatchAttempt->holdBack(nullptr, held, [=, numbers = numbers()](bool counts) {
          DeviceScope const scope(device);
          if (counts) {
            static_cast<void>(hipGetLastError());
            addHeldBack<<<64, 256, 0, stream>>>(totals, static_cast<double const*>(held), numbers);
            hipCheck(hipGetLastError());
          }
          hipCheck(hipFreeAsync(held, stream));
        });
        hipCheck(hipMemsetAsync(held, 0, bytes(), stream));
        return static_cast<double*>(held);
      }

      BookedHistogram const& histogram_;
      std::size_t stride_, copies_ = 1;
      std::deque<Part> parts_;
    };

    std::unique_ptr<BookedHistogram::RemoteCopies> makeDeviceCopies(BookedHistogram const& histogram) {
      return std::make_unique<DeviceCopies>(histogram);
    }
  }  // namespace

  FillTarget::FillTarget(hipStream_t stream, BookedHistogram& histogram) : layout(histogram.layout()) {
    if (!kernelsUseHostMemory()) {
      static_cast<DeviceCopies&>(histogram.remoteCopies(makeDeviceCopies)).aim(*this, stream);
      return;
    }
    threadCopies = &histogram.copiesOfCall();
    // The kernels must have ended when what they have filled is settled.
    if (currentBatchAttempt)
      currentBatchAttempt->holdBack(nullptr, nullptr, [stream](bool) { hipCheck(hipStreamSynchronize(stream)); });
  }

}  // namespace septum::internal
