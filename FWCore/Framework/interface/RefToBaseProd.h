#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/View.h"

namespace edm {

  /// Refers to a whole collection of the same event, as a View of `T`.
  template <class T>
  class RefToBaseProd {
  public:
    using product_type = View<T>;

    RefToBaseProd() = default;
    template <class Collection>
    explicit RefToBaseProd(RefProd<Collection> const& product)
        : id_(product.id()),
          target_(product.isNull() ? nullptr : std::make_shared<Target>([product] { return viewOf(product); })) {}
    template <class Collection>
    explicit RefToBaseProd(Handle<Collection> const& handle) : RefToBaseProd(RefProd<Collection>(handle)) {}
    template <class Collection>
    explicit RefToBaseProd(OrphanHandle<Collection> const& handle) : RefToBaseProd(RefProd<Collection>(handle)) {}

    View<T> const* get() const {
      if (!target_)
        return nullptr;
      // Not before it is asked for, since the product may be one that is still to be put.
      std::lock_guard const lock(target_->mutex);
      if (target_->make) {
        target_->view = target_->make();
        target_->make = nullptr;
      }
      return &target_->view;
    }
    View<T> const* product() const { return get(); }
    View<T> const* operator->() const {
      if (isNull())
        septum::internal::throwInvalidReference("a null reference is dereferenced");
      return get();
    }
    View<T> const& operator*() const { return *operator->(); }

    ProductID id() const { return id_; }
    bool isNull() const { return !target_; }
    bool isNonnull() const { return !isNull(); }
    bool operator!() const { return isNull(); }
    bool operator==(RefToBaseProd const& other) const { return id_ == other.id_; }
    bool operator<(RefToBaseProd const& other) const { return id_ < other.id_; }
    void swap(RefToBaseProd& other) noexcept { std::swap(*this, other); }

  private:
    struct Target {
      explicit Target(std::function<View<T>()> maker) : make(std::move(maker)) {}

      std::mutex mutex;
      std::function<View<T>()> make;
      View<T> view;
    };

    template <class Collection>
    static View<T> viewOf(RefProd<Collection> const& product) {
      std::vector<septum::internal::Element> elements;
      auto const add = [&](Ptr<T> const& element) { elements.push_back({element.get(), element.id(), element.key()}); };
      for (auto const& element : *product) {
        if constexpr (septum::internal::isView<Collection>)
          add(product->ptrAt(elements.size()));
        else if constexpr (septum::internal::ReferenceCollection<Collection>)
          add(element);
        else
          add({product.id(), &element, elements.size()});
      }
      return View<T>(std::move(elements));
    }

    ProductID id_;
    std::shared_ptr<Target> target_;
  };

}  // namespace edm
