#pragma once

#include <memory>
#include <typeinfo>
#include <vector>

#include "FWCore/Framework/interface/Provenance.h"
#include "FWCore/Framework/interface/detail/ProductStore.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/InputTag.h"

namespace edm {
  template <class T>
  class View;

  /// The parts of the tag that a token stands for.
  struct ProductLabels {
    char const* module = "";
    char const* productInstance = "";
    char const* process = "";
  };
}  // namespace edm

namespace septum::internal {

  /// The type that a module asks for.
  struct WantedType {
    std::type_info const* info;
    /// For `View<T>`, the type of `T const*`; otherwise null.
    std::type_info const* viewOf = nullptr;
    /// Null unless the type describes itself.
    ProductType const* described = nullptr;

    bool accepts(ProductType const& type) const;
  };

  template <class T>
  inline constexpr WantedType wantedType{&typeid(T), nullptr, announceType<T>()};
  template <class T>
  inline constexpr WantedType wantedType<edm::View<T>>{&typeid(edm::View<T>), &typeid(T const*)};

  template <class T>
  inline constexpr bool isView = false;
  template <class T>
  inline constexpr bool isView<edm::View<T>> = true;

  /// A product that a module reads. What it resolves to is filled in when the job is planned.
  struct Input {
    WantedType type;
    edm::InputTag tag;
    edm::BranchType branch;
    /// Null if nothing in the job matches.
    edm::ProductDescription const* product = nullptr;
    /// All that the job has, for the error message.
    std::vector<edm::ProductDescription const*> const* catalog = nullptr;
    /// It resolves only if the module's input before it did not.
    bool isFallback = false;
    /// Whether an input file may lack it, as after `mayConsume`.
    bool isOptional = false;
    /// The product, if it is a column that was read for this request alone.
    void const* fetched = nullptr;
    /// Why the source has no such column, if it was asked.
    std::string whyMissing = {};
    /// The same request, answered by an earlier process, for the events that lack `product`.
    std::shared_ptr<Input> earlier = nullptr;
    /// The id of the module that reads it, whose own outputs the error message does not offer.
    unsigned consumer = ~0U;

    void const* productIn(ProductStore const& store) const {
      void const* const found = product ? store.cells[product->record().cell] : nullptr;
      return found ? found : fetched;
    }
    edm::ProductLabels labels() const { return {tag.label().c_str(), tag.instance().c_str(), tag.process().c_str()}; }
    bool matches(edm::ProductDescription const& candidate, std::string const& currentProcess) const;
    /// The product's elements, as the type that the view holds.
    std::vector<Element> elementsOf(void const* collection) const;
  };

  /// Converts between pointer types that are known only at run time, as a `catch` clause would.
  bool convertPointer(std::type_info const& from, std::type_info const& to, void const*& pointer);

  /// Why a handle is empty; `input` is null if it was never filled.
  std::shared_ptr<cms::Exception> whyNotFound(Input const* input);
  [[noreturn]] void throwNotFound(Input const* input);

}  // namespace septum::internal
