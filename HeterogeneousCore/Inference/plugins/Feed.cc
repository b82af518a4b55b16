#include "HeterogeneousCore/Inference/plugins/Feed.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

namespace septum::internal::inference {

  Feed::Feed(InputFit const& fit, std::size_t slots, std::size_t length)
      : fit_(&fit),
        length_(length),
        rowBytes_(fit.columns * sizeOf(fit.type)),
        maskBytes_(fit.mask ? length * sizeOf(fit.maskType) : 0),
        values_(allocate(slots * length * rowBytes_)),
        mask_(allocate(slots * maskBytes_)) {}

  void Feed::set(std::size_t slot, std::byte const* rows, std::size_t count, std::size_t objects) {
    std::byte* const sample = values_.get() + slot * length_ * rowBytes_;
    if (count < length_)
      std::memset(sample, 0, length_ * rowBytes_);
    if (fit_->hasColumnsFirst) {
      visit(fit_->type, [&]<class T>(T) {
        for (std::size_t row = 0; row != count; ++row)
          for (std::size_t column = 0; column != fit_->columns; ++column)
            std::memcpy(sample + (column * length_ + row) * sizeof(T), rows + row * rowBytes_ + column * sizeof(T),
                        sizeof(T));
      });
    } else {
      std::copy_n(rows, count * rowBytes_, sample);
    }
    if (fit_->mask) {
      visit(fit_->maskType, [&]<class T>(T) {
        T* const marks = reinterpret_cast<T*>(mask_.get() + slot * maskBytes_);
        T padding = fit_->maskMeaning == MaskMeaning::Padding;
        if constexpr (std::is_floating_point_v<T>) {
          if (fit_->maskMeaning == MaskMeaning::Additive)
            padding = -std::numeric_limits<T>::infinity();
        }
        std::fill(marks, marks + objects, fit_->maskMeaning == MaskMeaning::Objects);
        std::fill(marks + objects, marks + length_, padding);
      });
    }
  }

  void Feed::copy(std::size_t fromSlot, std::size_t toSlot) {
    std::size_t const bytes = length_ * rowBytes_;
    std::copy_n(values_.get() + fromSlot * bytes, bytes, values_.get() + toSlot * bytes);
    std::copy_n(mask_.get() + fromSlot * maskBytes_, maskBytes_, mask_.get() + toSlot * maskBytes_);
  }

  Session::Results Feed::run(Session const& session, std::size_t slots) const {
    std::vector<Tensor> inputs{{fit_->type, fit_->shapeOfValues(slots, length_), values_.get()}};
    if (fit_->mask)
      inputs.insert(inputs.begin() + *fit_->mask, {fit_->maskType, fit_->shapeOfMask(slots, length_), mask_.get()});
    std::vector<std::size_t> outputs(session.outputs().size());
    std::iota(outputs.begin(), outputs.end(), 0);
    return session.run(inputs, outputs);
  }

}  // namespace septum::internal::inference
