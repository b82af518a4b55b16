#pragma once

#include <memory>

#include "FWCore/Framework/interface/Provenance.h"
#include "FWCore/Framework/interface/detail/Input.h"

namespace edm {

  /// The answer to a request for a product. An empty one throws when it is dereferenced.
  template <class T>
  class Handle {
  public:
    using element_type = T;

    Handle() = default;
    Handle(T const* product, septum::internal::Input const& input) : product_(product), input_(&input) {}

    bool isValid() const { return product_ != nullptr; }
    bool failedToGet() const { return !product_ && input_; }
    explicit operator bool() const { return isValid(); }

    T const* product() const {
      if (!product_)
        septum::internal::throwNotFound(input_);
      return product_;
    }
    T const* operator->() const { return product(); }
    T const& operator*() const { return *product(); }

    Provenance const* provenance() const { return product_ ? input_->product : nullptr; }
    ProductID id() const {
      if (failedToGet())
        septum::internal::throwNotFound(input_);
      return product_ ? input_->product->productID() : ProductID();
    }
    std::shared_ptr<cms::Exception> whyFailed() const {
      return failedToGet() ? septum::internal::whyNotFound(input_) : nullptr;
    }
    void clear() { *this = {}; }

  private:
    T const* product_ = nullptr;
    septum::internal::Input const* input_ = nullptr;
  };

  /// Returns the handle, or throws if it is empty.
  template <class T>
  Handle<T> makeValid(Handle<T> const& handle) {
    handle.product();
    return handle;
  }

  template <class T>
  using ValidHandle = Handle<T>;

  /// A product that has just been put.
  template <class T>
  class OrphanHandle {
  public:
    using element_type = T;

    OrphanHandle() = default;
    OrphanHandle(T const* product, ProductID id) : product_(product), id_(id) {}

    bool isValid() const { return product_ != nullptr; }
    T const* product() const { return product_; }
    T const* operator->() const { return product_; }
    T const& operator*() const { return *product_; }
    ProductID id() const { return id_; }

  private:
    T const* product_ = nullptr;
    ProductID id_;
  };

  /// Only ever named, in a package's `classes.h`: products are stored as they are.
  template <class T>
  class Wrapper {};

}  // namespace edm
