"""For Python modules with `arrays = "device"`. See docs/python-devices.md."""

from ._arrays import DeviceArray, native

__all__ = ["DeviceArray", "backend"]


def backend() -> str:
    """The job's back end: "cpu", "cuda" or "rocm". A module may ask from its `__init__` on."""
    return str(native().backend)
