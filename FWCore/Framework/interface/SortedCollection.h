#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/detail/TypeStructure.h"

namespace edm {

  /// Orders elements by their `id()`, among themselves and against a key.
  template <class T>
  struct StrictWeakOrdering {
    using key_type = typename T::key_type;

    bool operator()(T const& left, T const& right) const { return left.id() < right.id(); }
    bool operator()(T const& element, key_type key) const { return element.id() < key; }
    bool operator()(key_type key, T const& element) const { return key < element.id(); }
    bool operator()(key_type left, key_type right) const { return left < right; }
  };

  /// A vector that is sorted when it is put, so that readers can find elements by key.
  template <class T, class Order = StrictWeakOrdering<T>>
  class SortedCollection {
    using Elements = std::vector<T>;

  public:
    using value_type = T;
    using key_compare = Order;
    using key_type = typename Order::key_type;
    using size_type = typename Elements::size_type;
    using reference = T&;
    using const_reference = T const&;
    using iterator = typename Elements::iterator;
    using const_iterator = typename Elements::const_iterator;

    SortedCollection() = default;
    explicit SortedCollection(size_type size) : elements_(size) {}
    explicit SortedCollection(Elements elements) : elements_(std::move(elements)) {}

    size_type size() const { return elements_.size(); }
    size_type capacity() const { return elements_.capacity(); }
    bool empty() const { return elements_.empty(); }
    void reserve(size_type size) { elements_.reserve(size); }
    void push_back(T element) { elements_.push_back(std::move(element)); }
    template <class... Arguments>
    T& emplace_back(Arguments&&... arguments) {
      return elements_.emplace_back(std::forward<Arguments>(arguments)...);
    }
    void pop_back() { elements_.pop_back(); }
    void swap(SortedCollection& other) noexcept { elements_.swap(other.elements_); }
    void swap_contents(Elements& other) noexcept { elements_.swap(other); }

    T& operator[](size_type index) { return elements_[index]; }
    T const& operator[](size_type index) const { return elements_[index]; }
    T& front() { return elements_.front(); }
    T const& front() const { return elements_.front(); }
    T& back() { return elements_.back(); }
    T const& back() const { return elements_.back(); }
    iterator begin() { return elements_.begin(); }
    const_iterator begin() const { return elements_.begin(); }
    iterator end() { return elements_.end(); }
    const_iterator end() const { return elements_.end(); }

    /// Only once it is sorted. `end()` if no element has the key.
    const_iterator find(key_type key) const {
      auto const found = std::lower_bound(begin(), end(), key, Order());
      return found == end() || Order()(key, *found) ? end() : found;
    }
    iterator find(key_type key) { return begin() + (std::as_const(*this).find(key) - elements_.cbegin()); }

    void sort() {
      if (!std::is_sorted(begin(), end(), Order()))
        std::stable_sort(begin(), end(), Order());
    }
    void post_insert() { sort(); }

    friend bool operator==(SortedCollection const& left, SortedCollection const& right) {
      return left.elements_ == right.elements_;
    }

  private:
    Elements elements_;
    SEPTUM_DETAIL_MEMBERS("", elements_);
  };

}  // namespace edm

namespace septum::internal {
  template <class T, class Order>
  inline constexpr bool holdsSelfDescribing<edm::SortedCollection<T, Order>> = isSelfDescribing<T>();
}
