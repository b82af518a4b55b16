"""What the CPU's hipCUB refuses."""

import signal

from cpu_programs import Builder, needs_compiler

from septum.testing.fixtures import run_checked

pytestmark = needs_compiler

HIPCUB = '#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/hipcub/hipcub.hpp"\n'


def test_keys_without_known_limits_or_bits_do_not_compile(tmp_path):
    builder = Builder(tmp_path)
    text = """
struct Id { short value; auto operator<=>(Id const&) const = default; };
void use(size_t bytes, Id* ids) {
  hipcub::DeviceReduce::Min(nullptr, bytes, ids, ids, 1);
  hipcub::DeviceRadixSort::SortKeys(nullptr, bytes, ids, ids, 1);
}"""
    assert builder.compile("a.hip.cc", HIPCUB + text) is None
    assert "has no known limits" in builder.messages and "keys are numbers" in builder.messages


def test_a_logical_warp_of_64_needs_warps_of_64(tmp_path):
    text = """
__global__ void count() {
  __shared__ hipcub::WarpReduce<int, 64>::TempStorage storage;
  int const sum = hipcub::WarpReduce<int, 64>(storage).Sum(1);
  if (threadIdx.x == 0) printf("%d", sum);
}
int main() { count<<<1, 64>>>(); return hipDeviceSynchronize(); }"""
    program = Builder(tmp_path).link("program", {"a.hip.cc": HIPCUB + text})
    assert run_checked([program], tmp_path, {"SEPTUM_CPU_WARP_SIZE": "64"}, 0).stdout == "64"
    refused = run_checked([program], tmp_path, {"SEPTUM_CPU_WARP_SIZE": "32"}, -signal.SIGABRT)
    assert "SEPTUM_CPU_WARP_SIZE=64" in refused.stderr
