#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/EDConsumerBase.h"

namespace edm {

  /// Matches the products of one process, or of all with "*".
  struct ProcessMatch {
    explicit ProcessMatch(std::string name) : process(std::move(name)) {}
    bool operator()(ProductDescription const& product) const {
      return process == "*" || product.processName() == process;
    }
    std::string process;
  };

  struct ModuleLabelMatch {
    explicit ModuleLabelMatch(std::string name) : label(std::move(name)) {}
    bool operator()(ProductDescription const& product) const { return product.moduleLabel() == label; }
    std::string label;
  };

  struct TypeMatch {
    bool operator()(ProductDescription const&) const { return true; }
  };

  /// Consumes every product of type `T` that matches. Pass it to `callWhenNewProductsRegistered`.
  template <class T>
  class GetterOfProducts {
  public:
    GetterOfProducts() = default;
    GetterOfProducts(std::function<bool(ProductDescription const&)> matches,
                     EDConsumerBase* module,
                     BranchType branch = InEvent)
        : matches_(std::move(matches)), module_(module), branch_(branch) {}

    void operator()(ProductDescription const& product) const {
      if (product.branchType() != branch_ || product.unwrappedTypeID() != TypeID(typeid(T)) || !matches_(product))
        return;
      InputTag const tag(product.moduleLabel(), product.productInstanceName(), product.processName());
      tokens_->emplace_back(declarationsOf(*module_).input(septum::internal::wantedType<T>, tag, branch_));
    }

    /// Gives the handles of those that are there, in an event, a lumi or a run.
    void fillHandles(septum::internal::ProductAccess const& from, std::vector<Handle<T>>& handles) const {
      handles.clear();
      for (auto const& token : *tokens_)
        if (auto const handle = from.getHandle(token))
          handles.push_back(handle);
    }
    std::vector<EDGetTokenT<T>> const& tokens() const { return *tokens_; }

  private:
    std::function<bool(ProductDescription const&)> matches_;
    EDConsumerBase* module_ = nullptr;
    BranchType branch_ = InEvent;
    // Shared, because the framework calls a copy.
    std::shared_ptr<std::vector<EDGetTokenT<T>>> tokens_ = std::make_shared<std::vector<EDGetTokenT<T>>>();
  };

}  // namespace edm
