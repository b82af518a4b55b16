#include "FWCore/Framework/interface/EDConsumerBase.h"

namespace septum::internal {

  namespace {
    thread_local Construction const* nextConstruction = nullptr;
    ModuleCaches noCaches;
  }  // namespace

  Construction::Construction(edm::ParameterSet const& given, Declarations& declared, ModuleCaches& shared, bool isFirst)
      : parameters(given), declarations(declared), caches(shared), isFirstCopy(isFirst) {
    declarations.setRepeating(!isFirstCopy);
    nextConstruction = this;
  }

  Construction::~Construction() {
    nextConstruction = nullptr;
    declarations.setRepeating(false);
  }

}  // namespace septum::internal

namespace edm {

  using namespace septum::internal;

  EDConsumerBase::EDConsumerBase()
      : EDConsumerBase(nextConstruction ? nullptr : std::make_unique<Declarations>(ModuleDescription())) {}

  EDConsumerBase::EDConsumerBase(std::unique_ptr<Declarations> own)
      : ConsumesCollector(own ? *own : nextConstruction->declarations),
        moduleCaches_(own ? &noCaches : &nextConstruction->caches),
        ownDeclarations_(std::move(own)) {
    nextConstruction = nullptr;
  }

  EDConsumerBase::~EDConsumerBase() noexcept(false) = default;

  void EDConsumerBase::labelsForToken(EDGetToken token, Labels& labels) const {
    auto const inputs = declarationsOf(*this).inputs();
    if (token.index() >= inputs.size())
      throw cms::Exception("BadToken") << "The token is not one of this module's: give it the result of consumes().";
    labels = inputs[token.index()].labels();
  }

}  // namespace edm
