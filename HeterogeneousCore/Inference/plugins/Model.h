#pragma once

#include <memory>
#include <string>
#include <vector>

#include "HeterogeneousCore/Inference/plugins/InputFit.h"

namespace septum::internal::inference {

  /// How one of the model's outputs becomes columns.
  struct OutputFit {
    Number type;
    /// How many numbers it has for each object, or else for each sample.
    std::size_t width = 1;
    bool isForObjects = false, hasColumnsFirst = false;

    std::size_t numbersInSample(std::size_t length) const { return isForObjects ? width * length : width; }
    std::size_t position(std::size_t slot, std::size_t length, std::size_t object, std::size_t index) const {
      return slot * numbersInSample(length) + (hasColumnsFirst ? index * length + object : object * width + index);
    }
  };

  struct OutputColumn {
    std::string name;
    std::size_t output, index;
  };

  /// A model that has been shown to fit its columns. Files often leave shapes open, and never say what a mask means or
  /// whether samples are mixed, so it is run on made-up values.
  class Model {
  public:
    /// Loads it for the CPU. Throws a Configuration error if it does not fit.
    Model(std::string const& file, ModelSettings given);

    /// Stays on the CPU if it throws.
    void moveToGpu(std::string const& backend);
    /// Throws unless they have the sizes that the trials have shown.
    void checkSizes(Session::Results const& results, std::size_t samples, std::size_t length) const;

    ModelSettings const settings;
    std::unique_ptr<Session const> session;
    bool isOnGpu = false;
    InputFit input;
    std::vector<OutputFit> outputs;
    /// Those that have a name.
    std::vector<OutputColumn> columns;

  private:
    struct Trial;

    Trial usualTrial() const;
    Session::Results run(Trial const& trial, Session const& where) const;
    void fitOutputs();
    void nameColumns();
    bool areAlike(Trial const& first, Trial const& second, std::size_t slotStep, double tolerance) const;
    void requireRepeatability() const;
    MaskMeaning learnMask();
    void requireIndependence() const;
  };

}  // namespace septum::internal::inference
