"""The source rewrite of the CPU back end, on hand-picked and on seeded random programs."""

import random
import re
import shutil
import sys

import pytest

from septum.hiprewrite import RewriteError, rewrite
from septum.testing.fixtures import run_checked

GLOBAL, SHARED = "__septum_global__", "__septum_shared__"

# Stands in for Kernel.h: a launch notes its grid, and then runs the function that the kernel named as itself.
PRELUDE = """
extern "C" int printf(char const*, ...);
inline int launchedGrid;
namespace septum::internal {
  struct PendingLaunch;
  inline PendingLaunch* pendingLaunch;
  struct PendingLaunch {
    PendingLaunch(int grid, int, int = 0, void* = nullptr) : grid(grid) { pendingLaunch = this; }
    int grid;
  };
  template <class T> struct Unrestricted { using type = T; };
  template <class T> struct Unrestricted<T* __restrict__> { using type = T*; };
  template <class... P> using KernelSignature = void(typename Unrestricted<P>::type...);
  template <class Signature, Signature* function, int bound, bool sweeps> struct Kernel;
  template <class... P, void (*function)(P...)> struct Kernel<void(P...), function, 0, false> {
    static void launch(P... p) { launchedGrid = pendingLaunch->grid; pendingLaunch = nullptr; function(p...); }
  };
  alignas(16) inline char buffer[256];
  struct DynamicShared { template <class A> operator A&() const { return *reinterpret_cast<A*>(buffer); } };
}
using septum::internal::buffer;
void ran(int id, bool ok) { printf("%d %d %d\\n", id, launchedGrid, ok); launchedGrid = 0; }
template <class T, class U = T> struct Box { using type = T; T value; static constexpr int one = 1; };
template <class T> int same(int x) { return x; }
template <class T> concept Anything = true;
struct Plain { int member; };
using Size = unsigned long;
int matrix[2][3];
constexpr int low = 1, high = 2;
"""

# A parameter, with @ for its name, and an argument for it.
PARAMETERS = [
    ("int @", "1"),
    ("unsigned long long @", "1"),
    ("const Size @", "1"),
    (":: Size const @", "1"),
    ("float const * __restrict__ @", "0"),
    ("struct Plain @", "{ 1 }"),
    ("Plain const & @", "Plain { }"),
    ("Box < int , Box < char > > @", "{ }"),
    ("typename Box < int > :: type @", "1 < 2"),
    ("int @ [ ] [ 3 ]", "matrix"),
    ("int ( * @ ) [ 3 ]", "matrix"),
    ("int ( * const @ ) ( int )", "same < Box < int , int > >"),
    ("int Plain :: * @", "& Plain :: member"),
    ("decltype ( low + 1 ) @", "'>'"),
    ("[[maybe_unused]] char const * @", '"k<<<1, 1>>>(); \\" ("'),
    ("char const * @ __attribute__ ( ( unused ) )", f'R"x({GLOBAL} )"\n<<< )x"'),
    ("auto @", "1'000"),
]
DEFAULTS = [
    "int @ = Box < int , char > :: one",
    "bool @ = low < high",
    "bool @ = high > low",
    "Plain @ = { 1 }",
    'char const * @ = ",){"',
]
TEMPLATE_PARAMETERS = [
    ("class @", "int"),
    ("typename @", "Box < int , char >"),
    ("int @", "( 2 > 1 )"),
    ("Size @", "3"),
    ("auto @", "'<'"),
    ("Anything @", "Plain"),
    ("typename Box < bool > :: type @", "true"),
    ("int ( * @ ) ( int )", "same < int >"),
    ("template < class , class > class @", "Box"),
]
TEMPLATE_ENDINGS = ["", ", class ... @", ", class @ = Box < Box < int >>", ", int @ = ( 1 > 0 )", ", int @ = int { 1 }"]
CONSTRAINTS = ["", "requires Anything < int >", "requires ( low < high )", "requires requires ( int x ) { x + 1 ; }"]
SPECIFIERS = [
    f"{GLOBAL} void",
    f"void {GLOBAL}",
    f"static {GLOBAL} void",
    f"{GLOBAL} inline void",
    f"[[gnu::noinline]] {GLOBAL} void",
    f"{GLOBAL} __attribute__ ( ( used ) ) void",
    f"{GLOBAL} decltype ( void ( ) )",
]
CONFIGURATIONS = [
    "@ , 1",
    "@ , 8 >> 1 , 0 , nullptr",
    "same < Box < Box < int >>> ( @ ) , 1",
    "@ , Box < Box < int >> :: one",
    "low < high ? @ : 0 , 1",
]
STATEMENTS = [
    "@ ;",
    "if ( low ) @ ; else return 1 ;",
    "if ( ! low ) return 1 ; else @ ;",
    "for ( int i = 0 ; i < 1 ; ++ i ) @ ;",
    "do @ ; while ( false ) ;",
    "( void ) @ ;",
    "low ? @ : void ( ) ;",
    "[ ] { return @ ; } ( ) ;",
    "switch ( low ) { case 1 : @ ; }",
    "if ( low ) [[likely]] @ ;",
]
BODIES = [
    f"static {SHARED} alignas ( 64 ) char a [ 3 ] ; ran ( ID , LINE && __alignof__ ( a ) == 64 ) ;",
    f"extern {SHARED} alignas ( 16 ) char a [ ] ; ran ( ID , LINE && a == buffer ) ;",
    "ran ( ID , LINE ) ;",
    f"{SHARED} int a [ 2 ] , b ; a [ 0 ] = b = 1 ; ran ( ID , LINE ) ;",
    f"extern {SHARED} Box < int , char > a [ ] , b [ ] [ 2 ] ; ran ( ID , LINE && a == b [ 0 ] ) ;",
    f"alignas ( 8 ) {SHARED} extern volatile int * a [ ] ; ran ( ID , LINE && ( void * ) & a == buffer ) ;",
]


def random_kernel(rng, number):
    """A kernel's definition, and a statement that launches it on a grid of `number` blocks."""
    name = f"kernel{number}"
    names = iter(rng.sample([name, "", "", "", "p1", "p2", "p3", "p4"], 8))
    chosen = rng.choices(PARAMETERS, k=rng.randrange(4))
    declared = [text for text, _ in chosen] + rng.choices(DEFAULTS, k=rng.randrange(4))
    header = explicit = trailer = ""
    if rng.random() < 0.6:
        template = rng.choices(TEMPLATE_PARAMETERS, k=rng.randrange(1, 3))
        parts = " , ".join(text for text, _ in template) + " " + rng.choice(TEMPLATE_ENDINGS)
        parts = re.sub("@", lambda match: rng.choice(["", f"T{match.start()}"]), parts)
        header, trailer = f"template < {parts} > {rng.choice(CONSTRAINTS)}", rng.choice(CONSTRAINTS)
        explicit = f"< {' , '.join(argument for _, argument in template)} >"
    specifiers = rng.choice(SPECIFIERS)
    if "requires" in header and specifiers.startswith(("[[", f"{GLOBAL} __")):
        specifiers = SPECIFIERS[0]  # An attribute there would be read as part of the constraint.
    parameters = " , ".join(text.replace("@", next(names)) for text in declared) or rng.choice(["", "void"])
    body = rng.choice(BODIES).replace("ID", str(number))
    definition = f"{header} {specifiers} {name} ( {parameters} ) {rng.choice(['', 'noexcept'])} {trailer} {{ {body} }}"

    scope = rng.choice(["", f":: space{number} ::", f"space{number} :: template" if explicit else ""])
    if scope:
        definition = f"namespace space{number} {{ {definition} }}"
    kernel = rng.choice(["@", "( @ )"]).replace("@", f"{scope} {name} {explicit}")
    configuration = rng.choice(CONFIGURATIONS).replace("@", str(number))
    launch = f"{kernel} <<< {configuration} >>> ( {' , '.join(argument for _, argument in chosen)} )"
    return definition, rng.choice(STATEMENTS).replace("@", launch)


def scatter(rng, text):
    """Puts line breaks and line markers between tokens, and turns LINE into a check of the line's number."""
    pieces, line = ['# 1 "fuzz.hip.cc"\n'], 1
    for token in re.findall(r'R"x\(.*?\)x"|"(?:[^"\\]|\\.)*"|\S+', text, re.DOTALL):
        pieces.append(f"__builtin_LINE() == {line}" if token == "LINE" else token)
        line += token.count("\n")
        gap = rng.choices([" ", "\t", "\n", "\r\n", None], [20, 1, 2, 1, 1])[0]
        line = rng.randrange(1, 9999) if gap is None else line + gap.count("\n")
        pieces.append(gap or f'\n# {line} "it\'s <<<{{.h"\n')
    return "".join(pieces)


def compile_text(text, folder, expect=0):
    if not shutil.which("g++"):
        pytest.skip("needs a compiler")
    (folder / "program.ii").write_bytes(rewrite(text).encode())
    return run_checked(["g++", "-std=c++20", "-Werror=attributes", "program.ii", "-o", "program"], folder, None, expect)


def output_of(text, folder):
    compile_text(PRELUDE + text, folder)
    return run_checked([folder / "program"], folder, None, 0).stdout.splitlines()


@pytest.mark.parametrize("seed", range(2))
def test_random_kernels_are_launched_once_and_keep_their_lines(seed, tmp_path):
    rng = random.Random(seed)
    numbers = range(1, 201)
    definitions, launches = zip(*(random_kernel(rng, number) for number in numbers), strict=True)
    program = scatter(rng, " ".join([*definitions, "int main ( ) {", *launches, "}"]))
    assert output_of(program, tmp_path) == [f"{number} {number} 1" for number in numbers]


def test_kernels_are_found_through_classes_pointers_and_specializations(tmp_path):
    program = f"""
    template <class T> struct Holder {{ static {GLOBAL} void kernel(T); void (*pointer)(T) = kernel; }};
    template <class T> {GLOBAL} void Holder<T>::kernel(T id) {{ ran(id, true); }}
    template <class T> {GLOBAL} void special(T) {{ ran(0, false); }}
    template <> {GLOBAL} void special<int>(int id) {{ ran(id, true); }}
    template <> {GLOBAL} void special(char id) {{ ran(id, true); }}
    template {GLOBAL} void special<long>(long);
    extern "C" {GLOBAL} auto trailing(int id) -> void {{ ran(id, true); }}
    template <class T> struct Out;
    template <class T> int operator<<(Out<T>, T);
    template <class T> struct Out {{ friend int operator<<<T>(Out, T); friend int operator<< <>(Out, T); }};
    extern {SHARED} int outer[];
    extern {SHARED} int outer[];
    namespace other {{ extern {SHARED} float outer[]; }}
    {GLOBAL} void twice(int id) {{
      extern {SHARED} int outer[];
      extern {SHARED} int outer[];
      ran(id, outer == ::outer && (void*)outer == other::outer);
    }}
    int main() {{
      Holder<int> holders[1], *holder = holders;
      Holder<int>::kernel<<<1, 1>>>(1);
      holders[0].pointer<<<2, 1>>>(2), (*holder->pointer)<<<3, 1>>>(3);
      special<int><<<4, Box<Box<int>>::one>>>(4);
      special << <5, 1>> > (char(5));
      if (holder) ::trailing<<<6, 1>>>(6);
      twice<<<7, 1>>>(7);
    }}"""
    assert output_of(program, tmp_path) == [f"{number} {number} 1" for number in range(1, 8)]


def test_the_compilers_errors_name_the_users_line(tmp_path):
    text = f'{PRELUDE}# 40 "user.hip.cc"\n{GLOBAL} void k(\nint) {{\nwrong;\n}}\nvoid f() {{ k<<<1,\n1>>>(\nworse); }}'
    assert re.findall(r"user.hip.cc:(\d+):\d+: error", compile_text(text, tmp_path, 1).stderr) == ["42", "46"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("void f() { k<<<1, 1>>(); }", "expected '>>>'"),
        ("void f() { <<<1, 1>>>(); }", "expected a kernel"),
        (f"{GLOBAL} void outer() {{ inner<<<1, 1>>>(); }}", "from a kernel is not supported"),
        (f"template <int n, If<n < 4> = 0> {GLOBAL} void k() {{}}", "in parentheses"),
        pytest.param(f"{GLOBAL} void k(int {'(*' * 2000}x{')' * 2000}) {{}}", "nested more than 100 deep", id="deep"),
        (f"{GLOBAL} int x;", "part of a function's declaration"),
        (f"{GLOBAL} void k() {{", "never closed"),
        (f"extern {SHARED} float x;", "array without a size"),
    ],
)
def test_what_cannot_be_rewritten_is_refused_with_its_place(text, message, tmp_path):
    (tmp_path / "in.ii").write_text(f'# 6 "my dossier/é.hip.cc"\n\n{text}\n', "utf-8")
    result = run_checked([sys.executable, "-m", "septum.hiprewrite", "in.ii", "out.ii"], tmp_path, None, 1)
    assert result.stderr.startswith("my dossier/é.hip.cc:7: error: ")
    assert message in result.stderr
    assert not (tmp_path / "out.ii").exists()


def test_other_text_is_left_alone():
    text = f'''#pragma k<<<1>>>()\nauto a = "{GLOBAL}", b = u8R"(\n"<<<)"; int c = 1'0 + '"' + L'\\'', my{SHARED};'''
    assert rewrite(text) == text


def test_damaged_programs_are_refused_or_keep_their_lines():
    rng = random.Random(0)
    noise = [GLOBAL, SHARED, "extern", "template", "<<<", ">>>", "::", "...", "\n", *"()[]{}<>,;='\"#"]
    outcomes = set()
    for _ in range(800):
        tokens = " ".join(random_kernel(rng, 1)).split(" ")
        for _ in range(rng.randrange(1, 6)):
            place = rng.randrange(len(tokens))
            tokens[place : place + rng.randrange(3)] = rng.choices(noise, k=rng.randrange(3))
        text = " ".join(tokens)
        try:
            assert rewrite(text).count("\n") == text.count("\n"), text
            outcomes.add("rewritten")
        except RewriteError:
            outcomes.add("refused")
    assert outcomes == {"rewritten", "refused"}
