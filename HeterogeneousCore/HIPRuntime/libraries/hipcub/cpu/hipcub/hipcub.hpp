#pragma once

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Iterators.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Operators.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/BlockMovement.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/DeviceHistogram.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/DeviceReduce.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/DeviceScan.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/DeviceSelect.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/DeviceSort.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/GroupReduce.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/GroupScan.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/GroupSort.h"
