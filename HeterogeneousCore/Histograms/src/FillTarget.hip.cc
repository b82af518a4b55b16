#include <deque>

#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#include "HeterogeneousCore/Histograms/interface/HistogramView.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {

  namespace {
    __global__ void addHeldBack(double* totals, double const* held, std::size_t numbers) {
      for (auto const number : elements(numbers))
        if (held[number] != 0)
          atomicAdd(totals + number, held[number]);
    }

    int countDevices() {
      int devices = 0;
      hipCheck(hipGetDeviceCount(&devices));
      return devices;
    }

    /// The checking mode and several CPU devices are there to test what a GPU does.
    bool fillsLikeTheHost() {
      static bool const answer = backendName() == "cpu" && countDevices() == 1 && !isChecking();
      return answer;
    }

    class OnDevice {
    public:
      explicit OnDevice(int device) {
        hipCheck(hipGetDevice(&outer_));
        hipCheck(hipSetDevice(device));
      }
      OnDevice(OnDevice const&) = delete;
      OnDevice& operator=(OnDevice const&) = delete;
      ~OnDevice() { static_cast<void>(hipSetDevice(outer_)); }

    private:
      int outer_ = 0;
    };

    /// They stay on their devices until the data set or the job ends.
    class DeviceCopies final : public BookedHistogram::RemoteCopies {
    public:
      explicit DeviceCopies(BookedHistogram const& histogram)
          : histogram_(histogram), stride_(histogram.layout().numbers()), parts_(countDevices()) {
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
          double* const memory = parts_[device].memory;
          if (!memory)
            continue;
          OnDevice const scope(static_cast<int>(device));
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
        Part() = default;
        Part(Part const&) = delete;
        Part& operator=(Part const&) = delete;
        ~Part() {
          if (memory)
            static_cast<void>(hipFree(memory));
        }

        /// The copies, and then the edges.
        double* memory = nullptr;
        std::atomic<bool> isReady = false;
        std::mutex mutex;
      };

      std::size_t numbers() const { return copies_ * stride_; }
      std::size_t bytes() const { return numbers() * sizeof(double); }

      double* memoryOn(int device, hipStream_t stream) {
        Part& part = parts_[device];
        if (part.isReady.load(std::memory_order_acquire))
          return part.memory;
        std::scoped_lock const lock(part.mutex);
        if (!part.isReady) {
          auto const& edges = histogram_.lowerEdges();
          std::size_t const edgeBytes = edges.size() * sizeof(double);
          if (!part.memory)
            hipCheck(hipMalloc(&part.memory, bytes() + edgeBytes), histogram_.definition().subject() + " needs it");
          hipCheck(hipMemsetAsync(part.memory, 0, bytes(), stream));
          hipCheck(hipMemcpyAsync(part.memory + numbers(), edges.data(), edgeBytes, hipMemcpyHostToDevice, stream));
          // Other streams will use it too.
          hipCheck(hipStreamSynchronize(stream));
          part.isReady.store(true, std::memory_order_release);
        }
        return part.memory;
      }

      double* holdBack(double* totals, int device, hipStream_t stream) const {
        void* held = nullptr;
        hipCheck(hipMallocAsync(&held, bytes(), stream));
        currentBatchAttempt->holdBack(nullptr, held, [=, numbers = numbers()](bool counts) {
          OnDevice const scope(device);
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
    if (!fillsLikeTheHost()) {
      static_cast<DeviceCopies&>(histogram.remoteCopies(makeDeviceCopies)).aim(*this, stream);
      return;
    }
    threadCopies = &histogram.copiesOfCall();
    // The kernels must have ended when what they have filled is settled.
    if (currentBatchAttempt)
      currentBatchAttempt->holdBack(nullptr, nullptr, [stream](bool) { hipCheck(hipStreamSynchronize(stream)); });
  }

}  // namespace septum::internal
