"""Stands for the generated file of this name, which would not exist before the plugin's first use."""

import importlib
from typing import Any

from septum import first_use


def ONNXProducer(*psets: Any, **parameters: Any) -> Any:
    first_use.provide_plugin()
    importlib.invalidate_caches()
    return importlib.import_module(".ONNXProducer", __package__).ONNXProducer(*psets, **parameters)
