#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "HeterogeneousCore/Inference/src/Session.h"

namespace septum::internal::inference {

  /// 1 for an object and 0 for padding; the opposite; or 0 and minus infinity, which attention adds to its scores.
  enum class MaskMeaning { Objects, Padding, Additive };

  /// What the configuration says of the model.
  struct ModelSettings {
    std::vector<std::string> inputs, outputs;
    /// Whether a list is [events, columns, objects]. Needed only where the model's shape does not tell.
    std::optional<bool> hasColumnsFirst;
    /// Needed only where the trials do not tell.
    std::optional<MaskMeaning> mask;
    std::size_t length = 0;
    bool truncates = false;
    std::vector<double> example;

    bool areForLists() const { return hasColumnsFirst.has_value() || length != 0 || truncates; }
  };

  /// How columns go into a model. Its first dimension counts *samples*: rows, or for a model of lists, events. A row
  /// is treated as a list of one object.
  struct InputFit {
    /// Throws a Configuration error with both shapes if they do not fit.
    InputFit(Session const& session, ModelSettings const& settings);

    Shape shapeOfValues(std::size_t samples, std::size_t objects) const;
    Shape shapeOfMask(std::size_t samples, std::size_t objects) const;

    std::size_t columns;
    Number type{};
    bool takesLists = false, hasColumnsFirst = false;
    /// 0 if the model takes any number.
    std::size_t fixedSamples = 0;
    /// What lists are padded to. 0 if each keeps its own.
    std::size_t length = 1;
    bool modelFixesLength = true;

    /// The position among the model's inputs.
    std::optional<std::size_t> mask;
    Number maskType{};
    MaskMeaning maskMeaning = MaskMeaning::Objects;

  private:
    void fitRows(Port const& values, ModelSettings const& settings);
    void fitLists(Port const& values, ModelSettings const& settings);
    void fitMask(Port const& values, Port const& maskPort);

    /// With markers for the dimensions that count samples and objects.
    Shape valuePattern_, maskPattern_;
  };

  bool isCalledMask(Port const& port);

  /// The ports, as in `'x' (float [?, 3]) and 'mask' (bool [?])`.
  std::string textOf(std::vector<Port> const& ports);

}  // namespace septum::internal::inference
