#pragma once

#include <cstddef>
#include <iterator>
#include <utility>

#include "FWCore/Table/interface/HostDevice.h"

namespace septum::internal {

  /// Holds a copy of the view, so it is valid for as long as the columns are.
  template <class View>
  class RowIterator {
  public:
    using value_type = typename View::value_type;
    using reference = decltype(std::declval<View>()[0]);
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;
    struct pointer {
      reference row;
      SEPTUM_HOST_DEVICE reference* operator->() const { return &row; }
    };

    RowIterator() = default;
    SEPTUM_HOST_DEVICE RowIterator(View const& view, std::size_t row)
        : view_(view), row_(static_cast<difference_type>(row)) {}

    SEPTUM_HOST_DEVICE reference operator*() const { return view_[row_]; }
    SEPTUM_HOST_DEVICE pointer operator->() const { return {view_[row_]}; }
    SEPTUM_HOST_DEVICE reference operator[](difference_type rows) const { return view_[row_ + rows]; }
    SEPTUM_HOST_DEVICE friend value_type iter_move(RowIterator const& at) { return *at; }

    SEPTUM_HOST_DEVICE RowIterator& operator+=(difference_type rows) {
      row_ += rows;
      return *this;
    }
    SEPTUM_HOST_DEVICE RowIterator& operator-=(difference_type rows) { return *this += -rows; }
    SEPTUM_HOST_DEVICE RowIterator& operator++() { return *this += 1; }
    SEPTUM_HOST_DEVICE RowIterator& operator--() { return *this -= 1; }
    SEPTUM_HOST_DEVICE RowIterator operator++(int) { return ++*this - 1; }
    SEPTUM_HOST_DEVICE RowIterator operator--(int) { return --*this + 1; }

    SEPTUM_HOST_DEVICE friend RowIterator operator+(RowIterator at, difference_type rows) { return at += rows; }
    SEPTUM_HOST_DEVICE friend RowIterator operator+(difference_type rows, RowIterator at) { return at += rows; }
    SEPTUM_HOST_DEVICE friend RowIterator operator-(RowIterator at, difference_type rows) { return at -= rows; }
    SEPTUM_HOST_DEVICE difference_type operator-(RowIterator const& other) const { return row_ - other.row_; }

    // Not <=>, whose result is made of functions that kernels cannot call.
    SEPTUM_HOST_DEVICE bool operator==(RowIterator const& other) const { return row_ == other.row_; }
    SEPTUM_HOST_DEVICE bool operator<(RowIterator const& other) const { return row_ < other.row_; }
    SEPTUM_HOST_DEVICE bool operator>(RowIterator const& other) const { return row_ > other.row_; }
    SEPTUM_HOST_DEVICE bool operator<=(RowIterator const& other) const { return row_ <= other.row_; }
    SEPTUM_HOST_DEVICE bool operator>=(RowIterator const& other) const { return row_ >= other.row_; }

  private:
    View view_;
    difference_type row_ = 0;
  };

}  // namespace septum::internal
