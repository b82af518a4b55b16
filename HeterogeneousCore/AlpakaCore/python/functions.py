"""Helpers for configurations with portable modules."""

from typing import Any


def makeSerialClone(module: Any, **changes: Any) -> Any:
    """A clone of a portable module that always runs on the serial back end."""
    namespace, separator, name = module.type_().partition("::")
    if module.type_().endswith("@alpaka"):
        name = module.type_().removesuffix("@alpaka")
    elif not (separator and namespace.startswith("alpaka_")):
        raise TypeError(f"makeSerialClone needs a portable module, with a type such as X@alpaka, not {module.type_()}")
    clone = module.clone(**changes).withType_(f"alpaka_serial_sync::{name}")
    if hasattr(clone, "alpaka"):
        del clone.alpaka
    return clone
