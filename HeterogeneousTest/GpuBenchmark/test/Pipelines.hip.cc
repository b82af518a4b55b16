#include "HeterogeneousTest/GpuBenchmark/test/Pipelines.h"

#include <algorithm>
#include <cstring>

#include "FWCore/Table/interface/detail/TableLayout.h"
#include "HeterogeneousCore/Device/interface/detail/CopyPastCache.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousTest/Clusters/interface/DeviceChain.h"
#include "HeterogeneousTest/Clusters/interface/HostChain.h"

namespace septum::gpubench {

  using internal::TableAccess;
  using internal::tableLayoutOf;
  using namespace pixels;

  __global__ void addKernel(TableView<Terms const> terms, TableView<Sum> sums) { addAll(terms, sums); }
  __global__ void spinKernel(long long ticks) { spinFor(ticks); }

  __global__ void calibrateKernel(TableView<RawHit const> raw, TableView<ChipGain const> gains, TableView<Hit> hits) {
    for (auto i : elements(raw.size()))
      hits[i] = calibrate(raw[i], gains);
  }

  /// An event's clusters begin where its hits do.
  __global__ void clusterKernel(
      unsigned const* offsets, TableView<Hit const> hits, TableView<Cluster> clusters, Node* spare, int* counts) {
    unsigned const first = offsets[blockIdx.x], size = offsets[blockIdx.x + 1] - first;
    int const count = findClusters(hits.slice(first, size), clusters.slice(first, size), spare + first);
    if (threadIdx.x == 0)
      counts[blockIdx.x] = count;
  }

  /// Writes to the host itself, since only it knows how much there is to copy.
  __global__ void selectKernel(unsigned const* offsets,
                               TableView<Cluster const> all,
                               int const* counts,
                               ClusterCuts cuts,
                               int* kept,
                               TableView<Cluster> toHost,
                               int* countsToHost) {
    unsigned const first = offsets[blockIdx.x];
    int const count = keepInOrder(
        counts[blockIdx.x], [&](int i) { return cuts.accepts(all[first + i].charge, all[first + i].size); },
        [&](int i, int place) { kept[first + place] = i; });
    __syncthreads();
    for (int i = static_cast<int>(threadIdx.x); i < count; i += blockSize)
      toHost[first + i] = all[first + kept[first + i]];
    if (threadIdx.x == 0)
      countsToHost[blockIdx.x] = count;
  }

  namespace {
    std::size_t padded(std::size_t bytes) { return (bytes + 127) / 128 * 128; }
    unsigned blocksFor(std::size_t rows) { return static_cast<unsigned>(std::min<std::size_t>(rows / 1024 + 1, 2048)); }

    template <class Row>
    std::size_t bytesFor(std::size_t rows) {
      std::size_t bytes = 0;
      for (auto const& column : tableLayoutOf<Row>)
        bytes += padded(rows * column.elementSize);
      return bytes;
    }

    /// The columns one after another, in `bytesFor(rows)`.
    template <class Row>
    TableView<Row> layOut(char* memory, std::size_t rows) {
      void* columns[tableLayoutOf<Row>.columnCount];
      void** next = columns;
      for (auto const& column : tableLayoutOf<Row>)
        *next++ = std::exchange(memory, memory + padded(rows * column.elementSize));
      return TableAccess::view<Row>(columns, 0, rows);
    }

    template <class Row>
    void copyRows(TableView<Row> to, TableView<Row const> from, bool pastCache = false) {
      auto const target = TableAccess::rowsOfView(to), source = TableAccess::rowsOfView(from);
      for (std::size_t column = 0; column != tableLayoutOf<Row>.columnCount; ++column) {
        std::size_t const bytes = from.size() * tableLayoutOf<Row>.columns[column].elementSize;
        if (pastCache)
          internal::offload::copyPastCache(target.columns[column], source.columns[column], bytes);
        else
          std::memcpy(target.columns[column], source.columns[column], bytes);
      }
    }

    /// Gathers events and their offsets in pinned memory, and sends them in one copy.
    template <class Row>
    class GatheringPipeline : public Pipeline {
    protected:
      GatheringPipeline(Sample<Row> const& sample, Pattern pattern)
          : sample_(sample),
            events_(pattern.events),
            pastCache_(pattern.pastCache),
            header_(padded((events_ + 1) * sizeof(unsigned))) {
        for (auto const& event : sample.events)
          mostRows_ = std::max(mostRows_, events_ * event.rows.size());
        staged_ = PinnedBuffer<char>(header_ + bytesFor<Row>(mostRows_));
        input_ = DeviceBuffer<char>(staged_.size());
      }

      unsigned* offsets() { return reinterpret_cast<unsigned*>(staged_.data()); }

      TableView<Row> gather(std::size_t first) {
        first_ = first;
        offsets()[0] = 0;
        for (unsigned event = 0; event != events_; ++event)
          offsets()[event + 1] = offsets()[event] + sample_[first + event].rows.size();
        auto const all = layOut<Row>(staged_.data() + header_, offsets()[events_]);
        for (unsigned event = 0; event != events_; ++event)
          copyRows<Row>(all.slice(offsets()[event], 0), sample_[first + event].rows, pastCache_);
        if (pastCache_)
          internal::offload::finishCopiesPastCache();
        return all;
      }

      TableView<Row> send(std::size_t first) {
        std::size_t const rows = gather(first).size();
        hipCheck(hipMemcpyAsync(input_.data(), staged_.data(), header_ + bytesFor<Row>(rows), hipMemcpyHostToDevice,
                                stream_));
        return layOut<Row>(input_.data() + header_, rows);
      }

      Sample<Row> const& sample_;
      unsigned events_;
      bool pastCache_;
      std::size_t header_, mostRows_ = 0, first_ = 0;
      PinnedBuffer<char> staged_;
      DeviceBuffer<char> input_;
      Stream stream_;
    };

    class AdditionPipeline : public GatheringPipeline<Terms> {
    public:
      AdditionPipeline(Sample<Terms> const& sample, Pattern pattern, bool isMapped)
          : GatheringPipeline(sample, pattern), isMapped_(isMapped) {}

      void submit(std::size_t first) override {
        auto const terms = isMapped_ ? gather(first) : sample_.pinned.size() == 0 ? send(first) : sendInPlace(first);
        TableView<Sum> const sums({isMapped_ ? onHost_.data() : onDevice_.data()}, mostRows_);
        addKernel<<<blocksFor(mostRows_), 256, 0, stream_>>>(terms, sums);
        hipCheck(hipGetLastError());
        if (!isMapped_)
          hipCheck(hipMemcpyAsync(onHost_.data(), onDevice_.data(), onHost_.bytes(), hipMemcpyDeviceToHost, stream_));
      }

      void finish() override {
        hipCheck(hipStreamSynchronize(stream_));
        std::size_t const rows = mostRows_ / events_;
        for (unsigned event = 0; event != events_; ++event)
          check(TableView<Sum const>({onHost_.data() + event * rows}, rows), sample_[first_ + event].checksum);
      }

    private:
      /// One event, whose columns are adjacent.
      TableView<Terms> sendInPlace(std::size_t event) {
        first_ = event;
        hipCheck(hipMemcpyAsync(input_.data(), sample_[event].rows.columns().a, mostRows_ * sizeof(Terms),
                                hipMemcpyHostToDevice, stream_));
        return layOut<Terms>(input_.data(), mostRows_);
      }

      bool isMapped_;
      DeviceBuffer<float> onDevice_{mostRows_};
      PinnedBuffer<float> onHost_{mostRows_};
    };

    class ClusterPipeline : public GatheringPipeline<RawHit> {
    public:
      ClusterPipeline(Sample<RawHit> const& sample, Pattern pattern) : GatheringPipeline(sample, pattern) {
        auto const gains = makeGains();
        std::vector<char> packed(bytesFor<ChipGain>(gains.size()));
        copyRows<ChipGain>(layOut<ChipGain>(packed.data(), gains.size()), gains);
        gainMemory_ = DeviceBuffer<char>(packed.size());
        hipCheck(hipMemcpyAsync(gainMemory_.data(), packed.data(), packed.size(), hipMemcpyHostToDevice, stream_));
        hipCheck(hipStreamSynchronize(stream_));
        gains_ = layOut<ChipGain>(gainMemory_.data(), gains.size());
      }

      void submit(std::size_t first) override {
        auto const raw = send(first);
        auto const* const offsets = reinterpret_cast<unsigned const*>(input_.data());
        auto const hits = layOut<Hit>(hits_.data(), mostRows_);
        auto const clusters = layOut<Cluster>(clusters_.data(), mostRows_);
        calibrateKernel<<<blocksFor(raw.size()), 256, 0, stream_>>>(raw, gains_, hits);
        clusterKernel<<<events_, blockSize, 0, stream_>>>(offsets, hits, clusters, spare_.data(), counts_.data());
        selectKernel<<<events_, blockSize, 0, stream_>>>(offsets, clusters, counts_.data(), cuts, kept_.data(),
                                                         selected(), selectedCounts_.data());
        hipCheck(hipGetLastError());
      }

      void finish() override {
        hipCheck(hipStreamSynchronize(stream_));
        for (unsigned event = 0; event != events_; ++event)
          check(selected().slice(offsets()[event], selectedCounts_.data()[event]), sample_[first_ + event].checksum);
      }

    private:
      TableView<Cluster> selected() { return layOut<Cluster>(selected_.data(), mostRows_); }

      DeviceBuffer<char> gainMemory_, hits_{bytesFor<Hit>(mostRows_)}, clusters_{bytesFor<Cluster>(mostRows_)};
      DeviceBuffer<Node> spare_{mostRows_};
      DeviceBuffer<int> counts_{events_}, kept_{mostRows_};
      PinnedBuffer<char> selected_{bytesFor<Cluster>(mostRows_)};
      PinnedBuffer<int> selectedCounts_{events_};
      TableView<ChipGain const> gains_;
    };

    class HostClusterPipeline : public Pipeline {
    public:
      explicit HostClusterPipeline(Sample<RawHit> const& sample) : sample_(sample) {}
      void submit(std::size_t first) override { event_ = first; }
      void finish() override { check(chain_.run(sample_[event_].rows, gains_, cuts), sample_[event_].checksum); }

    private:
      Sample<RawHit> const& sample_;
      std::size_t event_ = 0;
      Table<ChipGain> gains_ = makeGains();
      HostChain chain_;
    };

    class CopyPipeline : public Pipeline {
    public:
      explicit CopyPipeline(Sample<Terms> const& sample) : sample_(sample) {}

      void submit(std::size_t first) override {
        hipCheck(
            hipMemcpyAsync(terms_.data(), sample_[first].rows.columns().a, terms_.bytes(), hipMemcpyHostToDevice, in_));
        hipCheck(hipMemcpyAsync(onHost_.data(), sums_.data(), sums_.bytes(), hipMemcpyDeviceToHost, out_));
      }

      void finish() override {
        hipCheck(hipStreamSynchronize(in_));
        hipCheck(hipStreamSynchronize(out_));
      }

    private:
      Sample<Terms> const& sample_;
      std::size_t rows_ = sample_[0].rows.size();
      DeviceBuffer<float> terms_{2 * rows_}, sums_{rows_};
      PinnedBuffer<float> onHost_{rows_};
      Stream in_, out_;
    };

    class WaitingPipeline : public Pipeline {
    public:
      explicit WaitingPipeline(double seconds) : ticks_(ticksIn(seconds)) {
        hipCheck(hipEventCreateWithFlags(&done_, hipEventBlockingSync | hipEventDisableTiming));
      }
      ~WaitingPipeline() override { static_cast<void>(hipEventDestroy(done_)); }

      void submit(std::size_t /*first*/) override {
        spinKernel<<<1, 1, 0, stream_>>>(ticks_);
        hipCheck(hipEventRecord(done_, stream_));
      }
      void finish() override { hipCheck(hipEventSynchronize(done_)); }

    private:
      long long ticks_;
      Stream stream_;
      hipEvent_t done_ = nullptr;
    };
  }  // namespace

  std::unique_ptr<Pipeline> additionPipeline(Sample<Terms> const& sample, Pattern pattern, bool isMapped) {
    return std::make_unique<AdditionPipeline>(sample, pattern, isMapped);
  }

  std::unique_ptr<Pipeline> clusterPipeline(Sample<RawHit> const& sample, Pattern pattern) {
    return std::make_unique<ClusterPipeline>(sample, pattern);
  }

  std::unique_ptr<Pipeline> hostClusterPipeline(Sample<RawHit> const& sample) {
    return std::make_unique<HostClusterPipeline>(sample);
  }
  std::unique_ptr<Pipeline> copyPipeline(Sample<Terms> const& sample) { return std::make_unique<CopyPipeline>(sample); }
  std::unique_ptr<Pipeline> waitingPipeline(double seconds) { return std::make_unique<WaitingPipeline>(seconds); }

}  // namespace septum::gpubench
