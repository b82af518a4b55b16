from collections.abc import Callable, Sequence

from septum.hiprewrite._device_code import DeviceCode
from septum.hiprewrite._headers import tool_headers
from septum.hiprewrite._kernels import BOUNDS, rewrite_kernel
from septum.hiprewrite._launches import launches, rewrite_launch
from septum.hiprewrite._lockstep import keep_lanes_in_step
from septum.hiprewrite._portability import warn_of_warp_size
from septum.hiprewrite._purity import Purity
from septum.hiprewrite._shared import SharedVariables
from septum.hiprewrite._source import Source


def rewrite(text: str, warn: Callable[[str], object] = print, preprocessor: Sequence[str] = ()) -> str:
    """Rewrites the launches, and the markers that hip_runtime.h makes of __global__ and __shared__."""
    is_of_tool = tool_headers(preprocessor)
    source = Source(text, is_of_tool)
    keep_lanes_in_step(source, DeviceCode(preprocessor))
    if source.is_edited:  # The edits below may cover the same tokens.
        source = Source(source.edited(), is_of_tool)
    warn_of_warp_size(source)
    for warning in dict.fromkeys(source.warnings):
        warn(warning)
    purity = Purity(source)
    for marker in source.find(r"__septum_global__(?<!\w__septum_global__)\b"):
        rewrite_kernel(source, purity, marker)
    for marker in source.find(BOUNDS):
        source.erase(marker, source.closer(source.after(marker)))
    shared = SharedVariables(source)
    for marker in source.find(r"__septum_shared__(?<!\w__septum_shared__)\b"):
        shared.rewrite(marker)
    for chevrons in launches(source):
        rewrite_launch(source, chevrons)
    return source.edited()
