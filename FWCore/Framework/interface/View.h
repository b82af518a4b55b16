#pragma once

#include <compare>
#include <cstddef>
#include <iterator>
#include <vector>

#include "FWCore/Framework/interface/Ref.h"

namespace edm {

  /// Reads any collection that holds `T`, a type derived from it, or references to those.
  template <class T>
  class View {
    using Element = septum::internal::Element;

  public:
    class const_iterator {
    public:
      using iterator_category = std::random_access_iterator_tag;
      using value_type = T;
      using difference_type = std::ptrdiff_t;
      using pointer = T const*;
      using reference = T const&;

      const_iterator() = default;
      explicit const_iterator(Element const* element) : element_(element) {}

      pointer operator->() const { return static_cast<pointer>(element_->address); }
      reference operator*() const { return *operator->(); }
      reference operator[](difference_type steps) const { return *(*this + steps); }
      const_iterator operator+(difference_type steps) const { return const_iterator(element_ + steps); }
      const_iterator operator-(difference_type steps) const { return const_iterator(element_ - steps); }
      friend const_iterator operator+(difference_type steps, const_iterator start) { return start + steps; }
      difference_type operator-(const_iterator other) const { return element_ - other.element_; }
      const_iterator& operator+=(difference_type steps) { return *this = *this + steps; }
      const_iterator& operator-=(difference_type steps) { return *this = *this - steps; }
      const_iterator& operator++() { return *this += 1; }
      const_iterator& operator--() { return *this -= 1; }
      const_iterator operator++(int) { return const_iterator(element_++); }
      const_iterator operator--(int) { return const_iterator(element_--); }
      auto operator<=>(const_iterator const&) const = default;

    private:
      Element const* element_ = nullptr;
    };

    using value_type = T;
    /// Not `size_t`: code passes it to `std::min` together with an unsigned parameter.
    using size_type = unsigned int;
    using const_reference = T const&;
    using const_pointer = T const*;
    using const_reverse_iterator = std::reverse_iterator<const_iterator>;

    View() = default;
    View(septum::internal::Input const& input, void const* collection) : elements_(input.elementsOf(collection)) {}
    explicit View(std::vector<Element> elements) : elements_(std::move(elements)) {}

    size_type size() const { return static_cast<size_type>(elements_.size()); }
    bool empty() const { return elements_.empty(); }
    const_iterator begin() const { return const_iterator(elements_.data()); }
    const_iterator end() const { return const_iterator(elements_.data() + size()); }
    const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
    const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
    T const& operator[](size_type index) const { return *static_cast<T const*>(elements_[index].address); }
    T const& at(size_type index) const { return *ptrAt(index); }
    T const& front() const { return (*this)[0]; }
    T const& back() const { return (*this)[size() - 1]; }

    Ptr<T> ptrAt(size_type index) const {
      Element const& element = septum::internal::elementAt(elements_, index);
      return {element.id, static_cast<T const*>(element.address), element.key};
    }
    RefToBase<T> refAt(size_type index) const { return RefToBase<T>(ptrAt(index)); }
    std::vector<Ptr<T>> ptrs() const {
      std::vector<Ptr<T>> all;
      for (size_type index = 0; index < size(); ++index)
        all.push_back(ptrAt(index));
      return all;
    }

  private:
    std::vector<Element> elements_;
  };

}  // namespace edm
