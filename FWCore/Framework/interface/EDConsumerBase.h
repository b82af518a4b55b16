#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "FWCore/Framework/interface/ConsumesCollector.h"
#include "FWCore/Framework/interface/detail/Hook.h"

namespace edm {

  /// The base of every module. Members whose names start with `septum` are the framework's own.
  class EDConsumerBase : public ConsumesCollector {
  public:
    EDConsumerBase() : ConsumesCollector(septumDeclarer) {}
    /// Some modules declare their destructors like this, which only a base that does so too allows.
    virtual ~EDConsumerBase() noexcept(false);

    ConsumesCollector consumesCollector() { return *this; }
    ModuleDescription const& moduleDescription() const { return septumState().description; }

    using Labels = ProductLabels;
    void labelsForToken(EDGetToken token, Labels& labels) const {
      labels = septumState().inputs.at(token.index()).labels();
    }

    /// Calls `watcher` with each product of the job, before the first event. It may call `consumes`.
    void callWhenNewProductsRegistered(std::function<void(ProductDescription const&)> watcher) {
      septumDeclarer.watchProducts(std::move(watcher));
    }

    static constexpr unsigned septumInterests = 0;
    /// Those that follow from which optional methods `T` overrides.
    template <class T>
    static constexpr unsigned septumInterestsFromMethods() {
      return 0;
    }
    static constexpr bool septumPerStream = false;
    template <class T>
    static std::unique_ptr<EDConsumerBase> septumMake(ParameterSet const& parameters, septum::internal::ModuleState&) {
      return std::make_unique<T>(parameters);
    }
    template <class T>
    static void septumHook(T&, septum::internal::HookCall const&) {}

    septum::internal::ModuleState& septumState() const { return septumDeclarer.state(); }
    template <class Scope>
    septum::internal::ScopeCaches& septumCaches(unsigned index) const {
      return septumState().scopeCaches[septum::internal::branchOfScope<Scope>].at(index);
    }

    septum::internal::Declarer septumDeclarer;
  };

  /// The base of every module that can put products.
  class ProducerBase : public EDConsumerBase, public ProducesCollector {
  public:
    ProducerBase() : ProducesCollector(septumDeclarer) {}

    ProducesCollector producesCollector() { return *this; }
  };

}  // namespace edm
