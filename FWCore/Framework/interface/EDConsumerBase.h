#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "FWCore/Framework/interface/ConsumesCollector.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/detail/ModuleCaches.h"

namespace septum::internal {

  /// While it lasts, the next module that this thread constructs gets these declarations and caches.
  struct Construction {
    Construction(edm::ParameterSet const& given, Declarations& declared, ModuleCaches& shared, bool isFirst);
    Construction(Construction const&) = delete;
    Construction& operator=(Construction const&) = delete;
    ~Construction();

    edm::ParameterSet const& parameters;
    Declarations& declarations;
    ModuleCaches& caches;
    bool isFirstCopy;
  };

}  // namespace septum::internal

namespace edm {

  /// The base of every module.
  class EDConsumerBase : public ConsumesCollector {
  public:
    EDConsumerBase();
    /// Some modules declare their destructors like this, which only a base that does so too allows.
    virtual ~EDConsumerBase() noexcept(false);

    ConsumesCollector consumesCollector() { return *this; }
    ModuleDescription const& moduleDescription() const { return declarationsOf(*this).description(); }

    using Labels = ProductLabels;
    void labelsForToken(EDGetToken token, Labels& labels) const;

    /// Calls `watcher` with each product of the job, before the first event. It may call `consumes`.
    void callWhenNewProductsRegistered(std::function<void(ProductDescription const&)> watcher) {
      declarationsOf(*this).watchProducts(std::move(watcher));
    }

  private:
    friend septum::internal::ModuleCaches& cachesOf(EDConsumerBase const& module) { return *module.moduleCaches_; }

    explicit EDConsumerBase(std::unique_ptr<septum::internal::Declarations> own);

    septum::internal::ModuleCaches* moduleCaches_;
    /// Only for a module that is made by hand.
    std::unique_ptr<septum::internal::Declarations> ownDeclarations_;
  };

  /// The base of every module that can put products.
  class ProducerBase : public EDConsumerBase, public ProducesCollector {
  public:
    ProducerBase() : ProducesCollector(declarationsOf(*this)) {}

    ProducesCollector producesCollector() { return *this; }
  };

}  // namespace edm
