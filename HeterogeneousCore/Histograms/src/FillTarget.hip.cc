#include <deque>

#include "FWCore/Utilities/interface/Exception.h"
#include "HeterogeneousCore/Device/interface/detail/Devices.h"
#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"
#include "HeterogeneousCore/Histograms/interface/HistogramView.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/DeviceAccess.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {

  namespace {
    using offload::DeviceStream;
    using Block = offload::Allocator::Block;

    __global__ void addHeldBack(double* totals, double const* held, std::size_t numbers) {
      for (auto const number : elements(numbers))
        if (held[number] != 0)
          atomicAdd(totals + number, held[number]);
    }

    /// Orders what `later` is given from now on after what `earlier` has been given.
    void follow(hipStream_t later, hipStream_t earlier) {
      if (later == earlier)
        return;
      hipEvent_t made = nullptr;
      hipCheck(hipEventCreateWithFlags(&made, hipEventDisableTiming));
      auto const destroy = [](hipEvent_t done) { static_cast<void>(hipEventDestroy(done)); };
      std::unique_ptr<std::remove_pointer_t<hipEvent_t>, decltype(destroy)> const event(made, destroy);
      hipCheck(hipEventRecord(made, earlier));
      hipCheck(hipStreamWaitEvent(later, made, 0));
    }

    /// Returns a block at the end of a scope, also after a failure, or the cap would count it for ever.
    struct GivenBack {
      ~GivenBack() { allocator.giveBack(block, stream, ticket); }

      offload::Allocator& allocator;
      Block block;
      DeviceStream& stream;
      /// With one that never comes, only the same stream can reuse it.
      offload::Ticket ticket = ~offload::Ticket{0};
    };

    /// They stay on their devices until the job ends.
    class DeviceCopies final : public BookedHistogram::RemoteCopies {
    public:
      explicit DeviceCopies(BookedHistogram const& histogram)
          : histogram_(histogram), stride_(histogram.layout().numbers()), parts_(deviceCount()) {
        constexpr std::size_t mostCopies = 128, mostNumbers = std::size_t{1} << 16;
        while (copies_ < mostCopies && 2 * copies_ * stride_ <= mostNumbers)
          copies_ *= 2;
      }

      ~DeviceCopies() override {
        for (unsigned device = 0; device < parts_.size(); ++device)
          if (parts_[device].memory())
            devices_->memoryOf(static_cast<int>(device)).giveBack(parts_[device].block, devices_->stream(device, 0), 0);
      }

      void aim(FillTarget& target, hipStream_t stream) {
        int device = 0;
        hipCheck(hipGetDevice(&device));
        DeviceStream& own = ownStream(device, stream);
        double* const memory = memoryOn(own);
        for (std::size_t axis = 0; axis < histogram_.definition().axes.size(); ++axis) {
          auto& edges = target.layout.axes[axis].lowerEdges;
          edges = memory + numbers() + (edges - histogram_.lowerEdges().data());
        }
        target.copies = currentBatchAttempt ? holdBack(memory, own, stream) : memory;
        target.lastCopy = static_cast<unsigned>(copies_ - 1);
        target.stride = static_cast<unsigned>(stride_);
      }

      void moveTo(double* total) override {
        for (std::size_t device = 0; device < parts_.size(); ++device) {
          double* const memory = parts_[device].memory();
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
        double* memory() const { return static_cast<double*>(block.data); }

        Block block{};
        std::atomic<bool> isReady = false;
        std::mutex mutex;
      };

      std::size_t numbers() const { return copies_ * stride_; }
      std::size_t bytes() const { return numbers() * sizeof(double); }

      /// The allocator knows only the devices' own streams. The first of them stands in for any other.
      DeviceStream& ownStream(int device, hipStream_t stream) const {
        for (unsigned index = 1; index < offload::streamsOfDevice; ++index)
          if (DeviceStream& own = devices_->stream(device, index); own.handle == stream)
            return own;
        return devices_->stream(device, 0);
      }

      Block allocate(std::size_t size, DeviceStream& stream) const {
        try {
          return devices_->memoryOf(stream.device).take(size, stream);
        } catch (cms::Exception& error) {
          error << '\n' << histogram_.definition().subject() << " needs it.";
          throw;
        }
      }

      double* memoryOn(DeviceStream& stream) {
        Part& part = parts_[stream.device];
        if (part.isReady.load(std::memory_order_acquire))
          return part.memory();
        std::scoped_lock const lock(part.mutex);
        if (!part.isReady) {
          auto const& edges = histogram_.lowerEdges();
          std::size_t const edgeBytes = edges.size() * sizeof(double);
          if (!part.memory())
            part.block = allocate(bytes() + edgeBytes, stream);
          double* const memory = part.memory();
          hipCheck(hipMemsetAsync(memory, 0, bytes(), stream.handle));
          hipCheck(hipMemcpyAsync(memory + numbers(), edges.data(), edgeBytes, hipMemcpyHostToDevice, stream.handle));
          // Other streams will use it too.
          hipCheck(hipStreamSynchronize(stream.handle));
          part.isReady.store(true, std::memory_order_release);
        }
        return part.memory();
      }

      double* holdBack(double* totals, DeviceStream& own, hipStream_t stream) const {
        Block const block = allocate(bytes(), own);
        auto* const held = static_cast<double*>(block.data);
        currentBatchAttempt->holdBack(nullptr, held, [this, totals, &own, stream, block, held](bool counts) {
          DeviceScope const scope(own.device);
          GivenBack atEnd{devices_->memoryOf(own.device), block, own};
          follow(own.handle, stream);
          if (counts) {
            static_cast<void>(hipGetLastError());
            addHeldBack<<<64, 256, 0, own.handle>>>(totals, held, numbers());
            hipCheck(hipGetLastError());
          }
          atEnd.ticket = own.mark();
        });
        hipCheck(hipMemsetAsync(held, 0, bytes(), own.handle));
        follow(stream, own.handle);
        return held;
      }

      std::shared_ptr<offload::Devices> const devices_ = offload::sharedDevices();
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
