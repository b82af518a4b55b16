#pragma once

#include_next <thrust/system/cuda/execution_policy.h>

namespace thrust {
  namespace hip = thrust::cuda;
}
