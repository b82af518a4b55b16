#pragma once

#include <cstddef>
#include <memory>
#include <new>

#include "HeterogeneousCore/Inference/plugins/InputFit.h"

namespace septum::internal::inference {

  /// The input of one run: a slot for each of some samples, which are all padded to one length.
  class Feed {
  public:
    Feed(InputFit const& fit, std::size_t slots, std::size_t length);

    /// `rows` are `count` rows of all columns, in the model's type. The mask marks the first `objects` of them.
    void set(std::size_t slot, std::byte const* rows, std::size_t count, std::size_t objects);
    void copy(std::size_t fromSlot, std::size_t toSlot);

    /// Gives all outputs, for the first slots.
    Session::Results run(Session const& session, std::size_t slots) const;

  private:
    /// So that vectorised sums are cut at the same places in every run.
    static constexpr std::align_val_t alignment{64};
    struct Free {
      void operator()(std::byte* bytes) const { operator delete(bytes, alignment); }
    };
    using Bytes = std::unique_ptr<std::byte, Free>;
    static Bytes allocate(std::size_t size) { return Bytes(static_cast<std::byte*>(operator new(size, alignment))); }

    InputFit const* fit_;
    std::size_t length_, rowBytes_, maskBytes_;
    Bytes values_, mask_;
  };

}  // namespace septum::internal::inference
