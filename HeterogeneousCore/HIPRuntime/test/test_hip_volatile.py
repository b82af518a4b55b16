"""Host code that says `volatile`, which the rewrite for lockstep cannot tell from a kernel's."""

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
