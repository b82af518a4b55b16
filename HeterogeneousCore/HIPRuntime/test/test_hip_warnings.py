"""What the cpu back end accepts and HIP 7 does not."""

import re

from cpu_programs import Builder, needs_compiler

REFUSED = [
    "__shfl_sync(0xffffffff, 1, 0)",
    "__ballot_sync(-1, 1)",
    "__syncwarp(1U)",
    "atomicAdd(at<long long>(), 1)",
    "atomicExch(at<long long>(), 1)",
    "atomicInc(at<int>(), 1)",
    "unsafeAtomicAdd(at<int>(), 1)",
    "__shfl(make_float2(1, 2), 0)",
    "__match_any(short(1))",
    "at<hipPointerAttribute_t>()->memoryType = hipMemoryTypeHost",
    "std::min(warpSize, 3)",
    "hipHostGetDevicePointer(at<int*>(), nullptr, 0)",
    "cooperative_groups::labeled_partition(cooperative_groups::coalesced_threads(), 1)",
]
ACCEPTED = [
    "__shfl_sync(~0ULL, 1, 0)",
    "__ballot_sync(__activemask(), 1)",
    "__syncwarp()",
    "atomicAdd(at<unsigned long long>(), 1)",
    "atomicMax(at<long long>(), 1)",
    "atomicInc(at<unsigned>(), 1)",
    "unsafeAtomicAdd(at<float>(), 1)",
    "__match_any(1.0)",
    "std::min<int>(warpSize, 3) + std::min(warpSize / 2, 3) + min(warpSize, 3)",
    "cooperative_groups::binary_partition(cooperative_groups::coalesced_threads(), true).sync()",
]


@needs_compiler
def test_each_use_that_hip_7_refuses_gets_a_warning_with_its_line(tmp_path):
    statements = "".join(f"static_cast<void>({each});\n" for each in REFUSED + ACCEPTED)
    head = "#include <hip/hip_cooperative_groups.h>\ntemplate <class T> T* at(); __global__ void kernel() {\n"
    builder = Builder(tmp_path)
    assert builder.compile("a.hip.cc", f"{head}{statements}}}"), builder.messages
    lines = {int(line) for line in re.findall(r"^a.hip.cc:(\d+):.* warning: .*HIP 7", builder.messages, re.MULTILINE)}
    assert lines == set(range(3, 3 + len(REFUSED))), builder.messages
