// A sample's result must be the same to the last bit whatever else is in its batch. But ONNX Runtime's kernels work on
// vectors of four floats, and round differently at an array's unaligned beginning and at its end. So:
// - a run has a multiple of four samples, or always one;
// - a sample's slot modulo four, its *lane*, follows from its own values;
// - the length that a list is padded to follows from its own length.
// Equal samples all want the same lane, and would leave the others idle. So they share a slot.

#include "HeterogeneousCore/Inference/plugins/Evaluation.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <string>
#include <string_view>

#include "HeterogeneousCore/Inference/plugins/Feed.h"

namespace septum::internal::inference {
  namespace {

    constexpr std::size_t mostLanes = 4;
    /// In one run. On the CPU, a small network's layers then stay in the cache.
    constexpr std::size_t mostRowsOnCpu = 512, mostRowsOnGpu = 8192, mostNumbersInRow = 256;
    constexpr std::size_t rowsStackedAtOnce = 128, mostSamplesWaiting = 16384;

    struct Sample {
      /// Where its results go: the row or event, and the rows of its objects.
      std::size_t place, firstRow, objects;
      std::size_t slot = 0;
    };

    /// Samples of one length that wait for their run.
    struct Chunk {
      Chunk(InputFit const& fit, std::size_t slotCount, std::size_t padded)
          : feed(fit, slotCount, padded),
            slots(slotCount),
            length(padded),
            lanes(slotCount < mostLanes ? 1 : mostLanes),
            depth(lanes == 1 ? 1 : slotCount / lanes) {}

      bool holds(std::size_t slot) const { return slot / lanes < filled[slot % lanes]; }

      Feed feed;
      std::size_t slots, length, lanes, depth;
      std::vector<Sample> samples;
      std::array<std::size_t, mostLanes> filled{};
      /// The values in each lane's latest slot.
      std::array<std::string, mostLanes> latest;
    };

    class Evaluation {
    public:
      Evaluation(Model const& model, std::span<InputColumn const> inputs, std::span<std::byte* const> results)
          : model_(model),
            fit_(model.input),
            inputs_(inputs),
            results_(results),
            rowBytes_(fit_.columns * sizeOf(fit_.type)) {}

      void addRows(std::size_t rows) {
        for (std::size_t first = 0; first < rows; first += rowsStackedAtOnce) {
          std::size_t const count = std::min(rowsStackedAtOnce, rows - first);
          stack(first, count);
          Chunk& chunk = chunkFor(1);
          for (std::size_t row = 0; row != count; ++row)
            add(chunk, {first + row, first + row, 1}, stacked_.data() + row * rowBytes_);
        }
      }

      void addList(std::size_t event, std::size_t first, std::size_t count) {
        auto const isForObjects = [&](auto const& column) { return model_.outputs[column.output].isForObjects; };
        if (count == 0 && std::ranges::all_of(model_.columns, isForObjects))
          return;
        std::size_t const objects = fit_.length != 0 ? std::min(count, fit_.length) : count;
        markCutOff(first + objects, count - objects);
        stack(first, objects);
        // Few models can take a length of 0, and with a mask none need to.
        std::size_t const length = fit_.length != 0 ? fit_.length : fit_.mask && count == 0 ? 1 : count;
        Chunk& chunk = chunkFor(length);
        add(chunk, {event, first, objects}, stacked_.data());
        if (chunk.depth == 1 && chunk.lanes == 1 && fit_.length == 0)  // there may be thousands of such lengths
          chunks_.erase(length);
      }

      void finish() {
        for (auto& [length, chunk] : chunks_)
          run(chunk);
      }

    private:
      template <class Action>
      void forEachColumn(bool isForObjects, Action action) const {
        for (std::size_t at = 0; at != results_.size(); ++at) {
          auto const& column = model_.columns[at];
          if (auto const& output = model_.outputs[column.output]; output.isForObjects == isForObjects)
            visit(output.type, [&]<class T>(T) { action(reinterpret_cast<T*>(results_[at]), column); });
        }
      }

      void markCutOff(std::size_t first, std::size_t count) const {
        if (count != 0)
          forEachColumn(true, [&]<class T>(T* column, OutputColumn const&) {
            std::fill_n(column + first, count, std::numeric_limits<T>::quiet_NaN());
          });
      }

      /// Lays these rows one after another, in the model's type.
      void stack(std::size_t first, std::size_t count) {
        stacked_.resize(std::max({stacked_.size(), count * rowBytes_, rowBytes_}));
        for (std::size_t at = 0; at != inputs_.size() && count != 0; ++at) {
          auto const [type, values] = inputs_[at];
          convert(type, static_cast<std::byte const*>(values) + first * sizeOf(type), count, fit_.type,
                  stacked_.data() + at * sizeOf(fit_.type), fit_.columns, model_.settings.inputs[at]);
        }
      }

      Chunk& chunkFor(std::size_t length) {
        std::size_t const rows = model_.isOnGpu ? mostRowsOnGpu : mostRowsOnCpu;
        std::size_t const weight = std::max<std::size_t>(length, 1) * (1 + fit_.columns / mostNumbersInRow);
        std::size_t const slots = std::max<std::size_t>(rows / weight / mostLanes * mostLanes, 1);
        return chunks_.try_emplace(length, fit_, fit_.fixedSamples != 0 ? fit_.fixedSamples : slots, length)
            .first->second;
      }

      void add(Chunk& chunk, Sample sample, std::byte const* rows) {
        std::string_view const bytes(reinterpret_cast<char const*>(rows), sample.objects * rowBytes_);
        std::size_t const lane = chunk.lanes == 1 ? 0 : std::hash<std::string_view>{}(bytes) % mostLanes;
        std::size_t& filled = chunk.filled[lane];
        if (filled == 0 || bytes != chunk.latest[lane]) {
          chunk.feed.set(filled++ * chunk.lanes + lane, rows, sample.objects, sample.objects);
          chunk.latest[lane] = bytes;
        }
        sample.slot = (filled - 1) * chunk.lanes + lane;
        chunk.samples.push_back(sample);
        if (filled == chunk.depth || chunk.samples.size() == mostSamplesWaiting)
          run(chunk);
      }

      void run(Chunk& chunk) {
        auto const fullest = std::ranges::max_element(chunk.filled);
        if (*fullest == 0)
          return;
        // A GPU's libraries choose their algorithms by the shape.
        bool const isWhole = fit_.fixedSamples != 0 || model_.isOnGpu;
        std::size_t const slots = isWhole ? chunk.slots : *fullest * chunk.lanes;
        for (std::size_t slot = 0; slot != slots; ++slot) {
          if (!chunk.holds(slot))  // filled with values that the model surely takes
            chunk.feed.copy(fullest - chunk.filled.begin(), slot);
        }
        auto const given = chunk.feed.run(*model_.session, slots);
        model_.checkSizes(given, slots, chunk.length);
        for (bool const isForObjects : {false, true}) {
          forEachColumn(isForObjects, [&]<class T>(T* column, OutputColumn const& source) {
            auto const& output = model_.outputs[source.output];
            auto const* const values = static_cast<T const*>(given.tensors[source.output].values);
            for (auto const [place, firstRow, objects, slot] : chunk.samples) {
              for (std::size_t object = 0; object != (isForObjects ? objects : 1); ++object)
                column[isForObjects ? firstRow + object : place] =
                    values[output.position(slot, chunk.length, object, source.index)];
            }
          });
        }
        chunk.filled = {};
        chunk.samples.clear();
      }

      Model const& model_;
      InputFit const& fit_;
      std::span<InputColumn const> inputs_;
      std::span<std::byte* const> results_;
      std::size_t rowBytes_;
      std::vector<std::byte> stacked_;
      std::map<std::size_t, Chunk> chunks_;
    };

  }  // namespace

  void evaluate(Model const& model,
                std::span<std::int64_t const> offsets,
                std::span<InputColumn const> inputs,
                std::span<std::byte* const> results) {
    Evaluation evaluation(model, inputs, results);
    if (model.input.takesLists) {
      for (std::size_t event = 0; event + 1 != offsets.size(); ++event)
        evaluation.addList(event, offsets[event], offsets[event + 1] - offsets[event]);
    } else {
      evaluation.addRows(offsets.back());
    }
    evaluation.finish();
  }

}  // namespace septum::internal::inference
