"""Eigen, hipCUB and Thrust on each back end: the vendor's library where there is one, and what fits it to HIP."""

from dataclasses import replace

from septum.build import tools, usual_tools
from septum.build.tools import Tool
from septum.workspace import BUILD

HEADERS = f"{BUILD}/include"
# name: (ROCm's header, Debian's package)
VENDORS = {
    "hipcub": ("hipcub/hipcub.hpp", "libhipcub-dev"),
    "rocthrust": ("thrust/system/hip/execution_policy.h", "librocthrust-dev"),
}
# One version, since a device system is fitted to Thrust's inner headers.
_CCCL = usual_tools.Library(("cccl 3.2.*",), "thrust/version.h", includes=("include/cccl",))

_EIGEN_MODULES = """Cholesky Core Dense Eigen Eigenvalues Geometry Householder IterativeLinearSolvers Jacobi LU
    OrderingMethods QR SVD Sparse SparseCholesky SparseCore SparseLU SparseQR StdDeque StdList StdVector"""
_EIGEN_UNSUPPORTED = "AutoDiff CXX11/Tensor EulerAngles MatrixFunctions Polynomials SpecialFunctions Splines"
_HIPCUB_PARTS = {
    "": "config util_allocator util_ptx util_type",
    "block/block_": "adjacent_difference discontinuity exchange histogram load merge_sort radix_sort reduce scan store",
    "device/device_": """histogram merge_sort partition radix_sort reduce run_length_encode scan segmented_radix_sort
        segmented_reduce segmented_sort select""",
    "iterator/": """arg_index_input_iterator constant_input_iterator counting_input_iterator discard_output_iterator
        transform_input_iterator""",
    "thread/thread_": "load operators store",
    "warp/warp_": "merge_sort reduce scan",
}


def on_backend(name: str, tool: Tool, backend: str, runtime: str) -> Tool:
    """`runtime` is the folder of HeterogeneousCore/HIPRuntime."""
    if backend == "rocm":
        return _from_rocm(name, tool) if name in VENDORS else tool
    if name == "eigen" and not tool.missing:
        return replace(tool, preprocessor=("-isystem", f"{HEADERS}/eigen-for-hip", *tool.preprocessor))
    if name not in VENDORS:
        return tool
    if name == "hipcub":
        tool = replace(tool, preprocessor=("-isystem", f"{HEADERS}/hipcub-parts"))
    elif backend == "cpu" and (tool := usual_tools.find(name, _CCCL, [])).missing:
        return tool
    own = ("-isystem", f"{runtime}/libraries/{name}/{backend}")
    return replace(tool, preprocessor=(*own, *tool.preprocessor), input_folder=f"{runtime}/libraries")


def generated_headers() -> dict[str, str]:
    """By their paths under `HEADERS`."""
    eigen = [f"Eigen/{name}" for name in _EIGEN_MODULES.split()]
    eigen += [f"unsupported/Eigen/{name}" for name in _EIGEN_UNSUPPORTED.split()]
    # Eigen takes __HIPCC__ for AMD's compiler. Without it, it is plain C++ for g++, and CUDA for nvcc.
    hidden = '#pragma push_macro("__HIPCC__")\n#undef __HIPCC__\n#include_next <{}>\n#pragma pop_macro("__HIPCC__")\n'
    parts = (f"{start}{name}" for start, names in _HIPCUB_PARTS.items() for name in names.split())
    return {f"eigen-for-hip/{top}{name}": hidden.format(top + name) for name in eigen for top in ("", "eigen3/")} | {
        f"hipcub-parts/hipcub/{part}.hpp": "#include <hipcub/hipcub.hpp>\n" for part in parts
    }


def _from_rocm(name: str, tool: Tool) -> Tool:
    from septum.build import device

    header, package = VENDORS[name]
    if (hipcc := device.find_compiler(tools.ROCM)) and (hipcc.parent.parent / "include" / header).exists():
        return tool
    return Tool(missing=f"this ROCm lacks {header}: install AMD's {name}-dev, or {package} of Debian 13 or later")
