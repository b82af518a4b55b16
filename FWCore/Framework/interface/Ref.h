#pragma once

#include <concepts>
#include <cstddef>

#include "FWCore/Framework/interface/Handle.h"
#include "FWCore/Framework/interface/detail/Reference.h"

namespace edm {

  /// Refers to a whole product of the same event.
  template <class Collection>
  class RefProd {
  public:
    using product_type = Collection;

    RefProd() = default;
    explicit RefProd(Handle<Collection> const& handle) : id_(handle.id()), product_(handle.product()) {}
    explicit RefProd(OrphanHandle<Collection> const& handle) : id_(handle.id()), product_(handle.product()) {}
    /// To a collection that is no product.
    explicit RefProd(Collection const* collection) : product_(collection) {}
    /// To a product that will be put into `cell`.
    RefProd(ProductID id, void const* const& cell) : id_(id), cell_(&cell) {}

    Collection const* get() const {
      if (cell_ && !*cell_)
        septum::internal::throwUnavailable();
      return cell_ ? static_cast<Collection const*>(*cell_) : product_;
    }
    Collection const* product() const { return get(); }
    Collection const* operator->() const {
      if (isNull())
        septum::internal::throwInvalidReference("a null reference is dereferenced");
      return get();
    }
    Collection const& operator*() const { return *operator->(); }
    ProductID id() const { return id_; }
    bool isNull() const { return !product_ && !cell_; }
    bool isNonnull() const { return !isNull(); }
    bool isAvailable() const { return cell_ ? *cell_ != nullptr : product_ != nullptr; }
    bool operator!() const { return isNull(); }
    bool operator==(RefProd const& other) const { return id_ == other.id_; }

  private:
    ProductID id_;
    Collection const* product_ = nullptr;
    void const* const* cell_ = nullptr;
  };

  /// Refers to an element of a collection whose type is known.
  template <class Collection, class T = typename Collection::value_type>
  class Ref : public septum::internal::ElementReference<Ref<Collection, T>, T> {
  public:
    using product_type = Collection;

    Ref() = default;
    Ref(RefProd<Collection> const& product, std::size_t key)
        : Ref::ElementReference(product.id(), key), product_(product) {}
    Ref(Handle<Collection> const& handle, std::size_t key) : Ref(RefProd<Collection>(handle), key) {}
    Ref(OrphanHandle<Collection> const& handle, std::size_t key) : Ref(RefProd<Collection>(handle), key) {}
    Ref(Collection const* collection, std::size_t key) : Ref(RefProd<Collection>(collection), key) {}

    T const* get() const { return this->isNull() ? nullptr : &septum::internal::elementAt(*product_, this->key()); }
    Collection const* product() const { return product_.get(); }
    bool isAvailable() const { return product_.isAvailable(); }

  private:
    RefProd<Collection> product_;
  };

  /// Refers to an element of any collection that holds `T` or a type derived from it.
  template <class T>
  class Ptr : public septum::internal::ElementReference<Ptr<T>, T> {
  public:
    Ptr() = default;
    Ptr(ProductID id, T const* element, std::size_t key) : Ptr::ElementReference(id, key), element_(element) {}
    /// To an object that is in no product.
    Ptr(T const* element, std::size_t key) : Ptr({}, element, element ? key : Ptr::noKey) {}
    template <class Collection>
    Ptr(Handle<Collection> const& handle, std::size_t key) : Ptr(into(handle.id(), *handle, key)) {}
    template <class Collection>
    Ptr(OrphanHandle<Collection> const& handle, std::size_t key) : Ptr(into(handle.id(), *handle, key)) {}
    template <class Collection>
      requires requires(Collection const& collection) { collection.begin(); }
    Ptr(Collection const* collection, std::size_t key) : Ptr(into({}, *collection, key)) {}

    /// Implicit towards a base; explicit, and checked, towards a derived type.
    template <class Other, class U>
      requires std::derived_from<U, T> || std::derived_from<T, U> || std::same_as<T, U>
    explicit(!std::is_convertible_v<U const*, T const*>) Ptr(septum::internal::ElementReference<Other, U> const& other)
        : Ptr(other.id(), elementOf(static_cast<Other const&>(other)), other.key()) {}

    T const* get() const {
      if (!element_ && this->isNonnull())
        septum::internal::throwUnavailable();
      return element_;
    }
    bool isAvailable() const { return element_ != nullptr; }

  private:
    template <class Other>
    static T const* elementOf(Other const& other) {
      // A Ref to a product that is still to be put must not turn into a Ptr that never leads anywhere.
      if constexpr (requires { typename Other::product_type; })
        return converted(other.get());
      else
        return other.isAvailable() ? converted(other.get()) : nullptr;
    }

    template <class Collection>
    static Ptr into(ProductID id, Collection const& collection, std::size_t key) {
      if constexpr (septum::internal::isView<Collection>)
        return Ptr(collection.ptrAt(key));
      else
        return Ptr(id, &septum::internal::elementAt(collection, key), key);
    }

    template <class U>
    static T const* converted(U const* element) {
      if constexpr (std::is_convertible_v<U const*, T const*>) {
        return element;
      } else {
        auto const* const derived = dynamic_cast<T const*>(element);
        if (element && !derived)
          septum::internal::throwInvalidReference("the element is not of the type that the Ptr is converted to");
        return derived;
      }
    }

    T const* element_ = nullptr;
  };

  template <class T>
  class RefToBaseProd;

  /// A Ptr under another name, so that code can overload on both.
  template <class T>
  class RefToBase : public Ptr<T> {
  public:
    using Ptr<T>::Ptr;
    explicit RefToBase(Ptr<T> const& pointer) : Ptr<T>(pointer) {}
    RefToBase(RefToBaseProd<T> const& product, std::size_t key) : Ptr<T>(product->ptrAt(key)) {}

    template <class Target>
    Target castTo() const {
      static_assert(std::derived_from<Target, Ptr<typename Target::value_type>>,
                    "castTo is not supported for a Ref: cast to a Ptr.");
      return Target(*this);
    }
  };

  template <class T>
  class PtrVector : public septum::internal::ReferenceVector<Ptr<T>> {
  public:
    using septum::internal::ReferenceVector<Ptr<T>>::ReferenceVector;

  private:
    SEPTUM_DETAIL_MEMBERS("product, ", this->id_, this->references_);
  };

  template <class T>
  class RefToBaseVector : public septum::internal::ReferenceVector<RefToBase<T>> {
    SEPTUM_DETAIL_MEMBERS("product, ", this->id_, this->references_);
  };

  template <class Collection, class T = typename Collection::value_type>
  class RefVector : public septum::internal::ReferenceVector<Ref<Collection, T>> {
  public:
    using septum::internal::ReferenceVector<Ref<Collection, T>>::ReferenceVector;

  private:
    SEPTUM_DETAIL_MEMBERS("product, ", this->id_, this->references_);
  };

  template <class Collection, class T>
  Ptr<T> refToPtr(Ref<Collection, T> const& ref) {
    return ref;
  }

}  // namespace edm

namespace septum::internal {

  template <class Collection>
  struct StoredAsReference<edm::RefProd<Collection>> {
    using Target = Collection;
    static constexpr bool isWhole = true;
    static StoredReference load(edm::RefProd<Collection> const& ref) { return {ref.id(), ref.isNull() ? -1 : 0}; }
    static edm::RefProd<Collection> point(StoredReference to, void const* const* cell, void const*) {
      return {to.id, *cell};
    }
  };

  template <class Collection, class T>
  struct StoredAsReference<edm::Ref<Collection, T>> : StoredAsElement {
    using Target = Collection;
    static constexpr bool isWhole = true;
    static edm::Ref<Collection, T> point(StoredReference to, void const* const* cell, void const*) {
      return {edm::RefProd<Collection>(to.id, *cell), static_cast<std::size_t>(to.key)};
    }
  };

  template <class T, class Pointer>
  struct StoredAsPointer : StoredAsElement {
    using Target = T;
    static constexpr bool isWhole = false;
    static Pointer point(StoredReference to, void const* const*, void const* element) {
      return {to.id, static_cast<T const*>(element), static_cast<std::size_t>(to.key)};
    }
  };
  template <class T>
  struct StoredAsReference<edm::Ptr<T>> : StoredAsPointer<T, edm::Ptr<T>> {};
  template <class T>
  struct StoredAsReference<edm::RefToBase<T>> : StoredAsPointer<T, edm::RefToBase<T>> {};

}  // namespace septum::internal
