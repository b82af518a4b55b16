#pragma once

#include <cstddef>
#include <iterator>
#include <vector>

#include "FWCore/Framework/interface/detail/TypeStructure.h"

namespace septum::internal {

  [[noreturn]] void throwInvalidReference(char const* reason);
  [[noreturn]] void throwUnavailable();
  [[noreturn]] void throwKeyOutOfRange(std::size_t key, std::size_t size);

  template <class Collection>
  auto const& elementAt(Collection const& collection, std::size_t key) {
    if (key >= collection.size())
      throwKeyOutOfRange(key, collection.size());
    return *std::next(collection.begin(), static_cast<std::ptrdiff_t>(key));
  }

  /// What Ptr, Ref and RefToBase share: a product's id and a key. `Derived::get()` finds the element.
  template <class Derived, class T>
  class ElementReference {
  public:
    using value_type = T;
    using element_type = T;
    using key_type = std::size_t;

    edm::ProductID id() const { return id_; }
    key_type key() const { return key_; }
    key_type index() const { return key_; }
    bool isNonnull() const { return key_ != noKey; }
    bool isNull() const { return key_ == noKey; }
    bool operator!() const { return isNull(); }
    bool isTransient() const { return isNonnull() && !id_.isValid(); }

    T const* operator->() const {
      if (isNull())
        throwInvalidReference("a null reference is dereferenced");
      return static_cast<Derived const&>(*this).get();
    }
    T const& operator*() const { return *operator->(); }

    friend bool operator==(Derived const& left, Derived const& right) {
      return left.id_ == right.id_ && left.key_ == right.key_ && (left.id_.isValid() || left.get() == right.get());
    }
    friend bool operator<(Derived const& left, Derived const& right) {
      return left.id_ != right.id_ ? left.id_ < right.id_ : left.key_ < right.key_;
    }

  protected:
    static constexpr key_type noKey = ~key_type{0};

    ElementReference() = default;
    ElementReference(edm::ProductID id, key_type key) : id_(id), key_(key) {}

  private:
    edm::ProductID id_;
    key_type key_ = noKey;
  };

  /// What StoredAsReference has for every reference to an element.
  struct StoredAsElement {
    static StoredReference load(auto const& reference) {
      return {reference.id(), static_cast<long long>(reference.key())};
    }
  };

  /// References into one product.
  template <class Reference>
  class ReferenceVector {
  public:
    using value_type = Reference;
    using size_type = std::size_t;
    using const_iterator = typename std::vector<Reference>::const_iterator;
    using iterator = const_iterator;

    ReferenceVector() = default;
    explicit ReferenceVector(edm::ProductID id) : id_(id) {}

    void push_back(Reference const& reference) {
      if (!id_.isValid())
        id_ = reference.id();
      else if (reference.isNonnull() && reference.id() != id_)
        throwInvalidReference("this vector holds references into one product, and is given one into another");
      references_.push_back(reference);
    }
    Reference const& operator[](size_type index) const { return references_[index]; }
    Reference const& at(size_type index) const { return elementAt(references_, index); }
    Reference const& front() const { return at(0); }
    Reference const& back() const { return at(size() - 1); }
    const_iterator begin() const { return references_.begin(); }
    const_iterator end() const { return references_.end(); }
    size_type size() const { return references_.size(); }
    bool empty() const { return references_.empty(); }
    void reserve(size_type size) { references_.reserve(size); }
    void clear() { *this = {}; }
    const_iterator erase(const_iterator position) { return references_.erase(position); }
    edm::ProductID id() const { return id_; }
    bool isNull() const { return !id_.isValid(); }
    bool isNonnull() const { return id_.isValid(); }
    bool isAvailable() const { return true; }

  protected:
    edm::ProductID id_;
    std::vector<Reference> references_;
  };

}  // namespace septum::internal
