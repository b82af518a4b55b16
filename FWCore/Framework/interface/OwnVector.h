#pragma once

#include <algorithm>
#include <compare>
#include <concepts>
#include <functional>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

namespace edm {

  template <class T>
  struct ClonePolicy {
    static T* clone(T const& object) { return object.clone(); }
  };

  /// Owns objects of any types that are derived from `T`, and copies them by cloning.
  template <class T, class Policy = ClonePolicy<T>>
  class OwnVector {
    using Owner = std::unique_ptr<T>;

    template <class Element>
    class Iterator {
    public:
      using iterator_category = std::random_access_iterator_tag;
      using value_type = T;
      using difference_type = std::ptrdiff_t;
      using pointer = Element*;
      using reference = Element&;

      Iterator() = default;
      template <class Mutable>
        requires(std::same_as<Mutable const, Element> && !std::same_as<Mutable, Element>)
      Iterator(Iterator<Mutable> other) : owner_(other.owner_) {}

      pointer operator->() const { return owner_->get(); }
      reference operator*() const { return **owner_; }
      reference operator[](difference_type steps) const { return *owner_[steps]; }
      Iterator operator+(difference_type steps) const { return Iterator(owner_ + steps); }
      Iterator operator-(difference_type steps) const { return Iterator(owner_ - steps); }
      friend Iterator operator+(difference_type steps, Iterator start) { return start + steps; }
      friend difference_type operator-(Iterator left, Iterator right) { return left.owner_ - right.owner_; }
      Iterator& operator+=(difference_type steps) { return *this = *this + steps; }
      Iterator& operator-=(difference_type steps) { return *this = *this - steps; }
      Iterator& operator++() { return *this += 1; }
      Iterator& operator--() { return *this -= 1; }
      Iterator operator++(int) { return Iterator(owner_++); }
      Iterator operator--(int) { return Iterator(owner_--); }
      auto operator<=>(Iterator const&) const = default;

    private:
      friend class OwnVector;
      template <class>
      friend class Iterator;
      explicit Iterator(Owner const* owner) : owner_(owner) {}

      Owner const* owner_ = nullptr;
    };

  public:
    using value_type = T;
    using policy_type = Policy;
    using size_type = std::size_t;
    using pointer = T*;
    using reference = T&;
    using const_reference = T const&;
    using iterator = Iterator<T>;
    using const_iterator = Iterator<T const>;

    OwnVector() = default;
    /// With empty places, for `set` to fill.
    explicit OwnVector(size_type size) : owners_(size) {}
    OwnVector(OwnVector const& other) {
      reserve(other.size());
      for (Owner const& owner : other.owners_)
        owners_.push_back(owner ? own(*owner) : nullptr);
    }
    OwnVector(OwnVector&&) noexcept = default;
    OwnVector& operator=(OwnVector other) noexcept {
      swap(other);
      return *this;
    }
    ~OwnVector() = default;

    size_type size() const { return owners_.size(); }
    size_type capacity() const { return owners_.capacity(); }
    bool empty() const { return owners_.empty(); }
    void reserve(size_type size) { owners_.reserve(size); }
    void shrink_to_fit() { owners_.shrink_to_fit(); }

    T& operator[](size_type index) { return *owners_[index]; }
    T const& operator[](size_type index) const { return *owners_[index]; }
    T& front() { return *owners_.front(); }
    T const& front() const { return *owners_.front(); }
    T& back() { return *owners_.back(); }
    T const& back() const { return *owners_.back(); }
    bool is_back_safe() const { return !empty() && owners_.back(); }
    iterator begin() { return iterator(owners_.data()); }
    const_iterator begin() const { return const_iterator(owners_.data()); }
    iterator end() { return iterator(owners_.data() + size()); }
    const_iterator end() const { return const_iterator(owners_.data() + size()); }

    // These take over a pointer, which is then set to null if it can be, or a `unique_ptr`; and clone an object.
    template <class Given>
    void push_back(Given&& given) {
      owners_.push_back(own(std::forward<Given>(given)));
    }
    template <class Given>
    void set(size_type index, Given&& given) {
      owners_.at(index) = own(std::forward<Given>(given));
    }
    template <class Given>
    void insert(const_iterator position, Given&& given) {
      owners_.insert(ownerAt(position), own(std::forward<Given>(given)));
    }

    iterator erase(const_iterator position) { return erase(position, position + 1); }
    iterator erase(const_iterator first, const_iterator last) {
      return iterator(std::to_address(owners_.erase(ownerAt(first), ownerAt(last))));
    }
    void pop_back() { owners_.pop_back(); }
    void clear() { owners_.clear(); }
    void reverse() { std::reverse(owners_.begin(), owners_.end()); }
    void swap(OwnVector& other) noexcept { owners_.swap(other.owners_); }
    template <class Order = std::less<>>
    void sort(Order order = {}) {
      std::stable_sort(owners_.begin(), owners_.end(),
                       [&](Owner const& left, Owner const& right) { return order(*left, *right); });
    }

  private:
    template <class Given>
    static Owner own(Given&& given) {
      if constexpr (!std::is_pointer_v<std::remove_cvref_t<Given>> && std::is_convertible_v<Given, T const&>)
        return Owner(Policy::clone(given));
      else if constexpr (std::is_pointer_v<std::remove_cvref_t<Given>> && std::is_assignable_v<Given, std::nullptr_t>)
        return Owner(std::exchange(given, nullptr));
      else
        return Owner(std::forward<Given>(given));
    }

    auto ownerAt(const_iterator position) const { return owners_.begin() + (position - begin()); }

    std::vector<Owner> owners_;
  };

}  // namespace edm
