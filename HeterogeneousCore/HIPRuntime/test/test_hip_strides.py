"""The second form of grid-stride loops, against the kernels as they were written."""

import random

import pytest
from cpu_programs import Builder, needs_compiler

from septum.hiprewrite import rewrite

HELPERS = """
struct Few { unsigned slots[2]; };
struct View { unsigned const* data; unsigned size; };
struct Own { unsigned rank = threadIdx.x; };
__device__ unsigned mix(unsigned x) { return x * 2654435761u + 1; }
__device__ unsigned advance(unsigned& state) { return state += 3; }
__device__ unsigned lane() { return threadIdx.x; }
__device__ unsigned throughLane() { return mix(lane()); }
struct Indirect { unsigned rank = throughLane(); };
using Alias = Indirect;
typedef unsigned long Index;
using Narrow = unsigned short;
using Seed = unsigned&;
__device__ unsigned draw(Seed state) { return state = state * 5 + 1; }
template <class T> __device__ void bump(T number) { number += 1; }
struct Sum { unsigned total; __device__ void operator+=(unsigned& term) { total += term++; } };
struct Taker { __device__ Taker(unsigned& from) : got(from += 2) {} unsigned got; };
struct Counter { mutable unsigned count; __device__ unsigned next() const { return ++count; } };
struct Nested { Counter inner[1]; __device__ unsigned next() const { return inner[0].next(); } };
struct Ticket { __device__ Ticket(unsigned* next) : number(atomicAdd(next, 1)) {} unsigned number; };
struct Skip { unsigned by; template <class T> __device__ void operator<<(T& index) const { index += by; } };
"""
PARAMETERS = (
    "unsigned* __restrict__ out, unsigned const* in, int n, unsigned seed, unsigned threads, Few few, View view"
)
RANKS = [
    "blockIdx.x * blockDim.x + threadIdx.x",
    "threadIdx.x + blockDim.x * blockIdx.x",
    "static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x",
    "(int)(blockDim.x * blockIdx.x) + threadIdx.x",
]
STRIDES = ["gridDim.x * blockDim.x", "(blockDim.x * gridDim.x)", "std::size_t{gridDim.x} * blockDim.x"]
LOOPS = [
    "for (TYPE i = RANK; i < LIMIT; i += STRIDE) { BODY }",
    "TYPE const tid = RANK, stride = STRIDE; for (TYPE i = tid; i < LIMIT; i += stride) { BODY }",
    "TYPE i = RANK; const auto stride = STRIDE; for (; i < LIMIT; i = i + stride) { BODY }",
    "for (TYPE i = RANK, stride = STRIDE; i < LIMIT; i += stride) { BODY }",
    "TYPE const tid{TYPED}; for (auto i = tid; i < LIMIT; i += STRIDE) { BODY }",
    "TYPE i = RANK; while (i < LIMIT) { BODY i += STRIDE; }",
]
FREE = [
    "out[i] = in[i] + seed;",
    "out[i] += mix(in[i]) + scale;",
    "if (in[i] % 3 == 0) out[i] = min(in[i], 99u); else out[i] ^= 5;",
    "out[i] += i >= threads ? out[i - threads] : 1;",
    "out[i % threads] = out[i % threads] * 3 + in[i];",
    "unsigned sum = 0; for (int k = 0; k < 3; ++k) sum += in[i] >> k; out[i] -= sum;",
    "out[i] = view.data[i] + view.size;",
]
BOUND_TO_THREAD = [
    "out[i] = seed += in[i];",
    "out[i] = ++scale;",
    "out[i] = *in++;",
    "out[i] = advance(seed);",
    "unsigned& state = scale; out[i] = state *= 3;",
    "unsigned* state = &seed; out[i] = ++*state;",
    "(in[i] % 2 ? seed : scale) += 1; out[i] = seed * scale;",
    "out[i] = few.slots[1] += in[i];",
    "out[i] = view.size += in[i];",
    "out[i] = *view.data++;",
    "out[i] = advance(view.size);",
    "Alias alias; out[i] = alias.rank;",
    "out[i] = [&] { return ++seed; }();",
    "out[i] = threadIdx.x;",
    "out[i] = throughLane();",
    "Own own; out[i] = own.rank;",
    "if (in[i] % 5 == 0) break; out[i] = 1;",
    "if (in[i] % 5 == 0) return; out[i] = 2;",
    "out[i] = 3; if (in[i] % 4 == 0) i += threads;",
    "out[i] = 4; if (in[i] % 7 == 0) n = 0;",
]
# No token shows the change. Each has what it needs before the loop.
HIDDEN_STATE = [
    ("", "out[i] = draw(seed);"),
    ("", "if (in[i] % 50 == 0) draw(scale); out[i] += scale;"),
    ("", "if (in[i] % 50 == 0) draw(view.size); out[i] += view.size;"),
    ("", "Seed state = scale; state++; out[i] = scale;"),
    ("", "bump<Seed>(scale); out[i] = scale;"),
    ("", "Sum sum{0}; sum += scale; out[i] = scale;"),
    ("", "Taker taker = seed; out[i] = taker.got;"),
    ("", "out[i] += 1; Skip skip{threads}; if (in[i] % 9 == 0) skip << i;"),
    ("", "out[i] += 1; Skip skip{-1u}; if (in[i] % 9 == 0) skip << n;"),
    ("Counter const counter{0};", "out[i] = counter.next();"),
    ("Counter const counter{0};", "out[i] = draw(counter.count);"),
    ("Nested const nested{};", "out[i] = nested.next();"),
    ("Ticket const ticket{out};", "if (i > 0) out[i] = ticket.number < threads + in[0];"),
    ("Seed state = seed;", "out[i] = draw(state) + seed;"),
]
OTHER_SHAPES = [
    ("RANK", "RANK + 1"),
    ("RANK", "2 * (RANK)"),
    ("STRIDE", "2 * STRIDE"),
    ("LIMIT", "n / (1 + threadIdx.x)"),
    ("LIMIT", "n * 0.5"),
    ("unsigned scale", "out[RANK] = 7; unsigned scale"),
    ("/*end*/", "out[RANK] += 9;"),
    ("seed + 2", "threadIdx.x"),
    ("TYPE", "Narrow"),
]
MAIN = """
int main() {
  unsigned const size = 3000;
  std::vector<unsigned> in(size);
  for (unsigned i = 0; i < size; ++i) in[i] = mix(i) >> 8;
  for (size_t k = 0; k < std::size(kernels); k += 2)
    for (dim3 shape : {dim3(1, 1), dim3(1, 5), dim3(7, 3), dim3(40, 32)})
      for (int n : {0, 1, 21, 1280, 2999}) {
        std::vector<unsigned> outs[2] = {in, in};
        for (int form : {0, 1})
          kernels[k + form]<<<shape.x, shape.y>>>(outs[form].data(), in.data(), n, 11, shape.x * shape.y, Few{},
                                                  View{in.data(), 5});
        hipDeviceSynchronize();
        if (outs[0] != outs[1]) printf("kernel %zu, %u x %u, n = %d\\n", k / 2, shape.x, shape.y, n);
      }
  puts("compared");
}
"""


def kernel_body(rng, statement, change=("", "")):
    text = f"unsigned scale = seed + 2; {rng.choice(LOOPS)} /*end*/".replace(*change).replace("BODY", statement)
    text = text.replace("{TYPED}", "{static_cast<unsigned>(RANK)}")
    choices = {"TYPE": ["int", "unsigned", "size_t", "long long", "Index"], "RANK": RANKS, "STRIDE": STRIDES}
    for name, values in (choices | {"LIMIT": ["n", "n - n / 3"]}).items():
        text = text.replace(name, rng.choice(values))
    return text.replace("/*end*/", "")


def is_swept(body):
    return "Sweep" in rewrite(
        f"{HELPERS.replace('__device__', '')} __septum_global__ void k({PARAMETERS}) {{ {body} }}"
    )


@pytest.mark.parametrize("statement", FREE)
def test_a_loop_that_is_free_of_its_thread_is_swept_in_each_spelling(statement):
    rng = random.Random(statement)
    assert [body for _ in range(40) if not is_swept(body := kernel_body(rng, statement))] == []


def test_an_operator_that_asks_for_its_thread_keeps_loops_as_they_are():
    kernel = f"__septum_global__ void k({PARAMETERS}) {{ {kernel_body(random.Random(0), FREE[0])} }}"
    program = HELPERS.replace("__device__", "") + "unsigned operator+(Few, int) { return CALL; }" + kernel
    assert ["Sweep" in rewrite(program.replace("CALL", call)) for call in ("mix(1)", "throughLane()")] == [True, False]


@needs_compiler
def test_indices_are_visited_in_order_beside_the_frameworks_headers(tmp_path):
    program = """
#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousCore/Teams/interface/Teams.h"
struct Order { int* data; int size; };
class Scale { int by_ = 1; public: __device__ int scaled(int i) const { return by_ * i; } };
template <class T> __global__ void note(Order order, T* __restrict__ count, Scale const scale) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < order.size; i += gridDim.x * blockDim.x)
    order.data[count[0]++] = scale.scaled(i);
}
int main() {
  int order[5], count = 0;
  note<<<1, 2>>>(Order{order, 5}, &count, Scale());
  hipDeviceSynchronize();
  for (int each : order) printf("%d", each);
}"""
    assert Builder(tmp_path).output(program) == "01234"


@needs_compiler
def test_generated_kernels_give_the_results_that_they_give_thread_by_thread(tmp_path):
    rng = random.Random(0)
    bodies = [kernel_body(rng, statement) for statement in FREE * 3 + BOUND_TO_THREAD]
    bodies += [kernel_body(rng, FREE[1], change) for change in OTHER_SHAPES]
    bodies.append(kernel_body(rng, "out[i] = ++p[0];", ("unsigned scale", "char* p = (char*)&seed; unsigned scale")))
    bodies += [f"{before} {kernel_body(rng, statement)}" for before, statement in HIDDEN_STATE]
    bodies += [kernel_body(rng, "{ " + " } { ".join(rng.sample(FREE, 3)) + " }") for _ in range(8)]
    as_written = [f"if (false) {{}} {body}" for body in bodies]
    assert not any(map(is_swept, as_written))
    forms = [form for pair in zip(bodies, as_written, strict=True) for form in pair]
    program = f"#include <vector>\n{HELPERS}"
    program += "".join(f"__global__ void k{at}({PARAMETERS}) {{ {form} }}\n" for at, form in enumerate(forms))
    program += f"decltype(&k0) kernels[] = {{{', '.join(f'k{at}' for at in range(len(forms)))}}};{MAIN}"
    assert Builder(tmp_path, "-w").output(program) == "compared\n"
