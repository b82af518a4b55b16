from septum.hiprewrite._kernels import rewrite_kernel
from septum.hiprewrite._launches import launches, rewrite_launch
from septum.hiprewrite._shared import SharedVariables
from septum.hiprewrite._source import Source


def rewrite(text: str) -> str:
    """Rewrites the launches, and the markers that hip_runtime.h makes of __global__ and __shared__."""
    source = Source(text)
    for marker in source.find(r"__septum_global__(?<!\w__septum_global__)\b"):
        rewrite_kernel(source, marker)
    shared = SharedVariables(source)
    for marker in source.find(r"__septum_shared__(?<!\w__septum_shared__)\b"):
        shared.rewrite(marker)
    for chevrons in launches(source):
        rewrite_launch(source, chevrons)
    return source.edited()
