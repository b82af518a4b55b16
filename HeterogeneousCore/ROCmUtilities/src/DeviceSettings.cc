#include "HeterogeneousCore/ROCmUtilities/src/DeviceSettings.h"

septum::internal::DeviceSettings& septum::internal::deviceSettings() {
  static DeviceSettings settings;
  return settings;
}
