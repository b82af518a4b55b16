#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Roles.h"

#include "FWCore/ServiceRegistry/interface/Service.h"
#include "HeterogeneousCore/AlpakaServices/interface/alpaka/AlpakaService.h"

namespace SEPTUM_PORTABLE_NAMESPACE {

  void requireEnabledBackend() {
    if (edm::Service<own::AlpakaService> const service; service && !service->enabled())
      throw cms::Exception("AlpakaError") << "This module needs " ALPAKA_TYPE_ALIAS_NAME(AlpakaService)
                                          << ", which is disabled. Enable it, or choose another back end.";
  }

  PortableRole::PortableRole()
      : septumWiring_(declarationsOf(*this)), septumBackend_(ProducerBase::produces<unsigned short>("backend")) {}

}  // namespace SEPTUM_PORTABLE_NAMESPACE
