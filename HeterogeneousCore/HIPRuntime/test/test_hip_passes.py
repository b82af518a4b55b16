"""__HIP_DEVICE_COMPILE__ on the cpu back end, which makes one program of two passes."""

import pytest
from cpu_programs import Builder, needs_compiler

from septum.hiprewrite import RewriteError, may_differ, merge_passes
from septum.workspace import ROOT

BOTH_SIDES = """
__global__ void kernel() { report(); }
int main() { kernel<<<1, 1>>>(); hipDeviceSynchronize(); report(); }
"""
SIDE = """
inline int side() {
#ifdef __HIP_DEVICE_COMPILE__
  return 2;
#else
  return 1;
#endif
}
"""


@needs_compiler
def test_a_file_that_never_asks_gets_the_right_branch_of_another_library(tmp_path):
    builder = Builder(tmp_path)
    # Loaded first, with a copy of the inline function that knows only the host.
    first = builder.link("libfirst.so", {"first.cc": SIDE + "int onHost() { return side(); }"})
    second = builder.link("libsecond.so", {"second.hip.cc": SIDE + "int exported() { return side(); }"})
    program = 'int exported(); void report() { printf("%d ", exported()); }' + BOTH_SIDES
    assert builder.output(program, first, second) == "2 1 "


@needs_compiler
def test_declarations_may_differ_wherever_a_gpu_allows_and_lines_are_kept(tmp_path):
    program = """
#ifdef __HIP_DEVICE_COMPILE__
#include <numeric>
#define SIDE 2
inline int onlyOnDevice() { return 2; }
#else
#define SIDE 1
#endif
#include <numeric>
#include <vector>
namespace a::b {
  template <class T> struct Box {
    static constexpr int side = SIDE;
#ifndef __HIP_DEVICE_COMPILE__
    explicit Box(std::vector<T> const&) : first{}, second{} {}
#endif
    Box() : first{1}, second(2) { second = SIDE; }
    constexpr int member() const { return SIDE; }
    int operator()() const noexcept {
      goto end;
    end:
      return SIDE;
    }
    T first, second;
  };
  template <class T> int chosen(T) { return 1; }
#ifdef __HIP_DEVICE_COMPILE__
  template <> inline int chosen<int>(int) { return 2; }
#endif
  auto const lambda = [](int) { return SIDE; };
}
extern "C" { int plain() { return std::gcd(SIDE, 0); } }
static_assert(a::b::Box<int>::side > 0);
void report() {
  a::b::Box<int> box;
#ifdef __HIP_DEVICE_COMPILE__
  printf("%d ", onlyOnDevice() * __builtin_LINE());
#endif
  int sides[] = {a::b::Box<int>::side, box.second, box.member(), box(), a::b::chosen(0), a::b::lambda(0), plain()};
  for (int each : sides) printf("%d", each);
  printf(" %d\\n", __builtin_LINE());
}"""
    builder = Builder(tmp_path)
    assert builder.output(program + BOTH_SIDES) == "74 2222222 41\n1111111 41\n"
    assert builder.messages == ""


@pytest.mark.parametrize(
    ("host", "device", "name"),
    [
        ("struct S { int x; };", "struct S { long x; };", "x"),
        ("struct S { };", "struct S { int extra; };", "extra"),
        ("int state = 1;", "int state = 2;", "state"),
        ("int f(int a) { return 1; }", "int f(int b) { return 2; }", "f"),
        ("template <class T> struct S; template <> struct S<int> {};", "template <class T> struct S;", "S"),
    ],
)
def test_a_difference_that_one_program_cannot_hold_is_refused_with_its_line(host, device, name):
    with pytest.raises(RewriteError, match=f"^a.hip.cc:8: error: '{name}' is declared differently"):
        merge_passes(*(f'# 7 "a.hip.cc"\n\n{text}\n' for text in (host, device)))


def test_a_second_pass_is_made_only_if_a_file_names_the_macro(tmp_path):
    header = tmp_path / "header.h"
    text = f'# 1 "<built-in>"\n# 1 "{header}" 1\n'
    header.write_text("#define A 1\n")
    assert not may_differ(text)
    header.write_text("#if __HIP_DEVICE_COMPILE__\n#endif\n")
    assert may_differ(text)


@needs_compiler
def test_the_frameworks_headers_cause_no_second_pass():
    folders = [*ROOT.glob("FWCore/*/[is]*"), *ROOT.glob("HeterogeneousCore/*/[is]*")]
    headers = [
        header for folder in folders for header in folder.rglob("*.h") if not {"cuda", "rocm"} & {*header.parts[-3:]}
    ]
    assert len(headers) > 100
    assert [each for each in headers if may_differ(f'# 1 "{each}"\n')] == []
