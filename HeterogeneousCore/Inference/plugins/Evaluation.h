#pragma once

#include <cstdint>
#include <span>

#include "HeterogeneousCore/Inference/plugins/Model.h"

namespace septum::internal::inference {

  struct InputColumn {
    Number type;
    void const* values;
  };

  /// Runs the model on a batch, a few hundred rows at a time. `offsets` are those of its events' rows. Each of
  /// `results` goes with one of the model's columns, and has room for every row or, if that is for events, every event.
  /// No event may have more objects than the model takes, unless it truncates them.
  void evaluate(Model const& model,
                std::span<std::int64_t const> offsets,
                std::span<InputColumn const> inputs,
                std::span<std::byte* const> results);

}  // namespace septum::internal::inference
