"""Code that says `volatile`: a kernel's keeps in lockstep or is refused, and the host's keeps its meaning."""

import pytest
from cpu_programs import Builder, needs_compiler

PROGRAM = """
#include <vector>
volatile int stop = 0;
struct Cell {
  Cell(volatile int* p) : n(0), p(p) {}
  int get() const volatile& noexcept(true) { return n; }
  Cell volatile& operator=(Cell const&) volatile { return *this; }
  Cell* operator->() { return this; }
  int volatile& value() { return n; }
  volatile int n;
  volatile int* p;
};
struct Result { Result() noexcept(true) : value(4) {} int value; };
template <class T> struct Plain { using type = T; };
template <class T> struct Plain<volatile T> { using type = T; };
template <class T> void keep(T const volatile& x) { asm volatile("" : : [x] "m"(x) : "memory"); }
template <class T> constexpr int first(volatile T* p, int n) { return n ? p[0] : 0; }
static_assert(first<int>(nullptr, 0) == 0);
void declared(volatile int*), (*pointer)(volatile int*) = nullptr;
int main() {
  volatile int a[3] = {1, 2, 3}, b = 2;
  volatile int* q = new volatile int[3];
  q[0] = sizeof(a) / sizeof(a[0]);
  volatile int& alias = b;
  auto const sum = [alias, q] { return alias + *q; };
  auto const hides = [](Result* alias, std::vector<int> const* q = nullptr) { return alias->value + (q != nullptr); };
  std::vector<volatile int*> all{q};
  Cell cell(q);
  Result result;
  keep(b);
  while (stop) {}
  printf("%d %d %d %d", sum(), *all[0], cell->get() + cell.value() + *cell.p, hides(&result));
  delete[] q;
}
"""


@needs_compiler
def test_host_code_that_says_volatile_keeps_its_meaning(tmp_path):
    assert Builder(tmp_path).output(PROGRAM) == "5 3 3 4"


def summing(helpers, *steps):
    """A program that prints what each of these steps makes of 32 ones in `s`. The helpers are on line 1."""
    start = "__shared__ int s[64]; int t = threadIdx.x; s[t] = 1; s[t + 32] = 0; __syncthreads();"
    end = '__syncthreads(); if (t == 0) printf("%d ", max(s[0], s[31]));'
    kernels = "".join(f"__global__ void k{at}() {{ {start} {step} {end} }}\n" for at, step in enumerate(steps))
    launches = "".join(f"k{at}<<<1, 32>>>();" for at in range(len(steps)))
    program = f"{helpers}\n{kernels}int main() {{ {launches} hipDeviceSynchronize(); }}\n"
    return program.replace("STEPS", "for (int d = 16; d > 0; d /= 2)")


FOLLOWED = """
#include <tool.h>
struct Late { __device__ void sum(int t) { STEPS late_[t] += late_[t + d]; } volatile int* late_; };
struct Apart { volatile int* apart_; __device__ void sum(int t); };
__device__ void Apart::sum(int t) { STEPS apart_[t] += apart_[t + d]; }
struct Traits { typedef volatile int* Ptr; };
__device__ void inRows(volatile int (*rows)[64], int t) { STEPS rows[0][t] += rows[0][t + d]; }
__device__ void inArray(volatile int (&array)[64], int t) { STEPS array[t] += array[t + d]; }
namespace far { __device__ volatile int term; }
struct Total { volatile int value; __device__ int read() const { return value; } };
template <class T> void onHost(T* p) { p[0] = p[0] + 1; }
void host(int* p) { onHost<volatile int>(p); }
"""


@needs_compiler
def test_a_warp_sums_through_members_aliases_arrays_and_the_headers_of_tools(tmp_path):
    (tmp_path / "tool").mkdir()
    (tmp_path / "tool/tool.h").write_text(
        "__device__ inline void ofTool(volatile int* p, int t) { for (int d = 16; d > 0; d /= 2) p[t] += p[t + d]; }"
    )
    steps = [
        "ofTool(s, t);",
        "Late{s}.sum(t);",
        "Apart{s}.sum(t);",
        "Traits::Ptr p = s; STEPS p[t] += p[t + d];",
        "inRows(&s, t);",
        "inArray(s, t);",
        "volatile int* v = s; for (volatile int d = 16; d > 0; d = d / 2) v[t] += v[t + d];",
        "if (t == 31) far::term = 32; s[t] = far::term;",
        "__shared__ Total total; if (t == 31) total.value = 16; s[t] = total.read() + total.value;",
        "volatile int own = 31; [&] { own = own + 1; }(); s[t] = own;",
        "volatile int* v = s;" + " v[t] = v[t];" * 40 + " STEPS v[t] += v[t + d];",
        "for (int d = 1; d < 32; d *= 2) { if (t >= d) s[t] += s[t - d]; __threadfence_block(); }",
    ]
    assert Builder(tmp_path, "-isystem", "tool").output(summing(FOLLOWED, *steps)) == "32 " * len(steps)


UNFOLLOWED = {
    "template argument": (
        "template <class T> __device__ void sum(T* p, int t) { STEPS p[t] += p[t + d]; }",
        "sum<volatile int>(s, t);",
    ),
    "member of a deduced type": (
        "template <class P> struct Box { P p; __device__ Box(P q, int t) : p(q) { STEPS p[t] += p[t + d]; } };",
        "volatile int* v = s; Box box(v, t);",
    ),
    "beside an access that is followed": (
        "template <class T> __device__ void sum(T* p, volatile int* q, int t) { STEPS p[t] += q[t + d]; }",
        "sum<volatile int>(s, s, t);",
    ),
    "function for another file's kernels": (
        "__device__ void sum(std::add_volatile_t<int>* p, int t) { STEPS p[t] += p[t + d]; }",
        "",
    ),
    "volatile member function": (
        "struct Sum { int n; __device__ void add(Sum const volatile& other) volatile { n = n + other.n; } };",
        "auto* sums = (Sum volatile*)s; STEPS sums[t].add(sums[t + d]);",
    ),
    "standard library": (
        "__device__ void turn(volatile int* p, int t) { std::swap(p[t], p[t + 1]); }",
        "turn(s, t);",
    ),
}


@needs_compiler
@pytest.mark.parametrize("kind", UNFOLLOWED)
def test_an_access_that_is_not_followed_is_refused_with_its_line(tmp_path, kind):
    builder = Builder(tmp_path)
    assert builder.compile("sum.hip", summing(*UNFOLLOWED[kind])) is None
    assert builder.messages.startswith("sum.hip:1: error: ")
    assert "lockstep" in builder.messages
