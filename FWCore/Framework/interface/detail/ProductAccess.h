#pragma once

#include <memory>
#include <new>
#include <string>
#include <utility>

#include "FWCore/Framework/interface/Handle.h"
#include "FWCore/Framework/interface/detail/Declarations.h"
#include "FWCore/Framework/interface/detail/ProductStore.h"
#include "FWCore/Utilities/interface/Tokens.h"

namespace edm {
  template <class Collection>
  class RefProd;
}

namespace septum::internal {

  /// The get and put calls that Event, LuminosityBlock and Run share: one module's view of a store.
  class ProductAccess {
  public:
    /// Only products that were declared for `transition` can be put.
    ProductAccess(ProductStore& store, Ports const& ports, edm::Transition transition)
        : store_(&store), ports_(&ports), transition_(transition) {}

    template <class T>
    T const& get(edm::EDGetTokenT<T> token) const {
      if constexpr (!isView<T>)
        if (token.index() < ports_->inputCount) [[likely]]
          if (void const* const product = store_->cells[ports_->inputCells[token.index()]]) [[likely]]
            return *static_cast<T const*>(product);
      return *getHandle(token);
    }

    template <class T>
    edm::Handle<T> getHandle(edm::EDGetTokenT<T> token) const {
      return handleTo<T>(inputOf(token));
    }

    template <class T>
    bool getByToken(edm::EDGetTokenT<T> token, edm::Handle<T>& handle) const {
      return (handle = getHandle(token)).isValid();
    }

    template <class T>
    bool getByToken(edm::EDGetToken token, edm::Handle<T>& handle) const {
      return (handle = handleTo<T>(inputOf(token, typeid(T)))).isValid();
    }

    template <class T>
    bool getByLabel(edm::InputTag const& tag, edm::Handle<T>& handle) const {
      return (handle = handleTo<T>(inputOf(wantedType<T>, tag))).isValid();
    }

    template <class T>
    bool getByLabel(std::string const& label, edm::Handle<T>& handle) const {
      return getByLabel(edm::InputTag(label), handle);
    }

    template <class T>
    bool getByLabel(std::string const& label, std::string const& instance, edm::Handle<T>& handle) const {
      return getByLabel(edm::InputTag(label, instance), handle);
    }

    template <class Handles>
    void getManyByType(Handles&) const {
      static_assert(sizeof(Handles) == 0, "getManyByType is not supported: use edm::GetterOfProducts.");
    }

    void labelsForToken(edm::EDGetToken token, edm::ProductLabels& labels) const { labels = inputOf(token).labels(); }

    /// Whether the token's product is there, whatever its type.
    bool contains(edm::EDGetToken token) const { return latestOf(inputOf(token)).productIn(*store_) != nullptr; }

    template <class T>
    edm::OrphanHandle<T> put(std::unique_ptr<T> product, std::string const& instance = {}) {
      return adopt(vacantOutput(outputNamed(typeid(T), instance)), std::move(product));
    }

    template <class T, class Given>
    edm::OrphanHandle<T> put(edm::EDPutTokenT<T> token, std::unique_ptr<Given> product) {
      return adopt<T>(vacantOutput(token.index()), std::move(product));
    }

    template <class T>
    edm::OrphanHandle<T> put(edm::EDPutToken token, std::unique_ptr<T> product) {
      return adopt(vacantOutput(outputOf(token, typeid(T))), std::move(product));
    }

#if defined(__GLIBCXX__) && _GLIBCXX_USE_DEPRECATED
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    /// Open-data code is older than `unique_ptr`.
    template <class T>
    edm::OrphanHandle<T> put(std::auto_ptr<T> product, std::string const& instance = {}) {
      return put(std::unique_ptr<T>(product.release()), instance);
    }
#pragma GCC diagnostic pop
#endif

    template <class T, class... Arguments>
    edm::OrphanHandle<T> emplace(edm::EDPutTokenT<T> token, Arguments&&... arguments) {
      ProductPlace const& output = vacantOutput(token.index());
      if constexpr (fitsInStore<T>)
        return publish(output, ::new (store_->addressOf(output)) T(std::forward<Arguments>(arguments)...));
      else
        return publish(output, new T(std::forward<Arguments>(arguments)...));
    }

    template <class T, class... Arguments>
    edm::OrphanHandle<T> emplace(edm::EDPutToken token, Arguments&&... arguments) {
      return emplace(edm::EDPutTokenT<T>(TokenIndex(outputOf(token, typeid(T)))),
                     std::forward<Arguments>(arguments)...);
    }

    /// Lets a product refer to another that the module has yet to put.
    template <class T>
    edm::RefProd<T> getRefBeforePut(std::string const& instance = {}) const {
      return getRefBeforePut(edm::EDPutTokenT<T>(TokenIndex(outputNamed(typeid(T), instance))));
    }

    template <class T>
    edm::RefProd<T> getRefBeforePut(edm::EDPutTokenT<T> token) const {
      auto const& output = ports_->module->outputAt(outputOf(token, typeid(T)));
      return edm::RefProd<T>(output.productID(), store_->cells[output.record().cell]);
    }

  protected:
    Input const& inputOf(Token token) const {
      if (token.index() >= ports_->inputCount || ports_->module->inputAt(token.index()).branch != store_->branch)
          [[unlikely]]
        refuseInput(token);
      return ports_->module->inputAt(token.index());
    }

    /// The request as the latest process that has the product answers it.
    Input const& latestOf(Input const& input) const {
      for (Input const* answer = &input; answer; answer = answer->earlier.get())
        if (answer->productIn(*store_))
          return *answer;
      return input;
    }

    ProductPlace const& vacantOutput(unsigned index) const {
      if (index < ports_->outputCount) [[likely]] {
        ProductPlace const& output = ports_->outputs[index];
        if (output.transition == transition_ && !store_->cells[output.cell]) [[likely]]
          return output;
      }
      refuseOutput(index);
    }

    ProductStore* store_;
    Ports const* ports_;

  private:
    friend ProductStore& storeOf(ProductAccess const& scope) { return *scope.store_; }

    Input const& inputOf(Token token, std::type_info const& type) const;
    Input const& inputOf(WantedType type, edm::InputTag const& tag) const;
    [[noreturn]] void refuseInput(Token token) const;

    template <class T>
    edm::Handle<T> handleTo(Input const& request) const {
      Input const& input = latestOf(request);
      void const* product = input.productIn(*store_);
      if constexpr (isView<T>) {
        if (product) {
          void const* const view = store_->findExtra(&input);
          product = view ? view : store_->keepExtra(&input, std::make_shared<T>(input, product));
        }
      }
      return {static_cast<T const*>(product), input};
    }

    unsigned outputNamed(std::type_info const& type, std::string const& instance) const;
    unsigned outputOf(Token token, std::type_info const& type) const;
    [[noreturn]] void refuseOutput(unsigned index) const;
    [[noreturn]] void refuseNull(ProductPlace const& output) const;

    template <class T>
    edm::OrphanHandle<T> adopt(ProductPlace const& output, std::unique_ptr<T> product) {
      if (!product) [[unlikely]]
        refuseNull(output);
      return publish(output, product.release());
    }

    template <class T>
    edm::OrphanHandle<T> publish(ProductPlace const& output, T* product) {
      store_->cells[output.cell] = product;
      if constexpr (requires { product->post_insert(); })
        product->post_insert();
      return {product, output.id};
    }

    edm::Transition transition_;
  };

}  // namespace septum::internal
