"""What the GPU back ends' link does to host code. It needs their compilers, but no GPU."""

import os
import sys

import pytest

from septum.build import device, tools
from septum.build.device import check
from septum.build.device._elf import Elf
from septum.build.toolchain import Compilation, Link
from septum.errors import SeptumError
from septum.testing.fixtures import run_checked
from septum.workspace import IS_BUNDLE, ROOT

RUNTIME = str(ROOT / "HeterogeneousCore/HIPRuntime")
HEADER = """
extern int constructed;
int countCall();
template <class T> int countInTemplate();
extern __device__ int offset;
__device__ int shifted(int value);
__global__ void libraryKernel(int* value);
template <class T> __global__ void inBoth(T* value) { *value = FROM_ROCM_FLAGS; }
"""
LIBRARY = """
int constructed = 0;
static int const construction = ++constructed;
static int templateCalls = 0;
int countCall() { static int calls = 0; return ++calls; }
template <class T> int countInTemplate() { return ++templateCalls; }
template int countInTemplate<float>();
__device__ int offset = 1;
__device__ int shifted(int value) { return value + offset; }
__global__ void libraryKernel(int* value) { *value = shifted(*value); }
extern "C" int privateDependency();
void launchInLibrary(int* value) { inBoth<<<1, 1>>>(value + privateDependency()); }
"""
PLUGIN = """
static __global__ void ownKernel(int* value) { *value = shifted(offset); }
void launch(int* value) { ownKernel<<<1, 1>>>(value); libraryKernel<<<1, 1>>>(value); inBoth<<<1, 1>>>(value); }
extern "C" int hostState() { return 100 * constructed + 10 * countCall() + countInTemplate<float>(); }
"""


@pytest.fixture(scope="module", params=["cuda", "rocm"])
def built(request, tmp_path_factory):
    """A folder, named after the back end, with liblibrary.so and two plugins that use it."""
    backend = request.param
    if IS_BUNDLE or not device.has_compiler(backend):
        pytest.skip(f"no compiler for {backend}")
    folder = tmp_path_factory.mktemp("linking é") / backend
    folder.mkdir()
    toolchain = device.toolchain(backend, tools.host_toolchain(), RUNTIME, [])

    def run(commands):
        for command in commands:
            run_checked(command, folder, None, 0)

    def link(target, source, archives, *options):
        options = ["-Wl,-z,defs,-z,noexecstack,-rpath,$ORIGIN", "-L.", *options, *toolchain.libraries()]
        run(toolchain.link(Link(target, f"{target} scratch", True, [], [f"{source}.o"], archives, options)))

    for name, text in (("library", LIBRARY), ("plugin", PLUGIN)):
        (folder / f"{name}.hip.cc").write_text(HEADER + text)
        preprocessor = [f"-I{ROOT}", *toolchain.preprocessor()]
        rocm_flags = ["-DFROM_ROCM_FLAGS=7", "-munsafe-fp-atomics"]
        options = ["-std=c++20", "-O2", "-fPIC"]
        run(toolchain.compile(Compilation(f"{name}.hip.cc", f"{name}.o", preprocessor, options, rocm_flags)))
    link("liblibrary.so", "library", [], "-Wl,--defsym=privateDependency=_Z9countCallv")
    run(toolchain.archive(["library.o"], "library.a"))
    for name in ("first.so", "second.so"):
        link(name, "plugin", ["library.a"], "-llibrary")
    return folder


@pytest.mark.parametrize("scope", [os.RTLD_GLOBAL, os.RTLD_LOCAL], ids=["global", "local"])
def test_a_librarys_host_state_exists_once(built, scope):
    script = f"import ctypes; print(*(ctypes.CDLL(f'./{{n}}.so', {scope}).hostState() for n in ('first', 'second')))"
    assert run_checked([sys.executable, "-c", script], built, None, 0).stdout.split() == ["111", "122"]


def test_kernels_and_device_variables_are_kept_local(built):
    for name in ("liblibrary.so", "first.so"):
        elf = Elf((built / name).read_bytes())
        assert list(check.faults(elf, built.name)) == []
        bindings = {symbol.name: symbol.binding for symbol in elf.symbols()}
        assert [bindings[symbol] for symbol in ("_Z13libraryKernelPi", "_Z6inBothIiEvPT_", "offset")] == [0, 0, 0]


@pytest.mark.parametrize("built", ["rocm"], indirect=True)
def test_the_check_notices_a_kernel_missing_from_an_amd_code_object(built):
    content = (built / "first.so").read_bytes()
    assert all("_Z13libraryKernelPi" in names for names in check.amd_kernels(Elf(content)).values())
    without = Elf(content.replace(b"libraryKernelPi.kd", b"libraryKernelPi.xx"))
    faults = list(check.faults(without, "rocm"))
    assert faults
    assert all(fault.endswith("code for _Z28__device_stub__libraryKernelPi") for fault in faults)


def test_the_check_notices_an_executable_stack(built):
    stack_segment = (0x6474E551).to_bytes(4, "little")
    content = (built / "first.so").read_bytes().replace(stack_segment + b"\6", stack_segment + b"\7", 1)
    assert list(check.faults(Elf(content), built.name)) == ["asks for an executable stack"]


def test_a_misspelt_architecture_is_refused(built):
    with pytest.raises(SeptumError, match="'sm90' is not an .* architecture, such as"):
        device.toolchain(built.name, tools.host_toolchain(), RUNTIME, ["sm90"])
