#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE {

  /// Says whether modules may use this back end.
  class AlpakaService {
  public:
    explicit AlpakaService(bool isEnabled) : isEnabled_(isEnabled) {}
    virtual ~AlpakaService() = default;

    bool enabled() const { return isEnabled_; }

  private:
    bool isEnabled_;
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE

DECLARE_ALPAKA_TYPE_ALIAS(AlpakaService);
