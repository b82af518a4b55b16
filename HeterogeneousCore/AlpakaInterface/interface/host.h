#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/devices.h"

namespace cms::alpakatools {

  inline PlatformHost const& host_platform() { return platform<PlatformHost>(); }
  inline DevHost const& host() { return devices<PlatformHost>().front(); }

}  // namespace cms::alpakatools
