"""Writes the models of the tests and the benchmark, from graphs in ONNX's textual syntax."""

import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_HEADER = '<ir_version: 8, opset_import: ["": 17, "ai.onnx.ml": 1]>\n'
# In a process of its own: onnx may be installed apart, with another protobuf than pyarrow has.
_WRITER = """
import json, sys, onnx, onnx.parser
for path, text in json.load(sys.stdin).items():
    onnx.save(onnx.parser.parse_model(text), path)
"""


def weights(**arrays: Any) -> str:
    """What stands between a graph's outputs and its body, for these NumPy arrays."""
    texts = (
        f"{'int64' if array.dtype.kind == 'i' else 'float'}[{','.join(map(str, array.shape))}] {name} = "
        f"{{{','.join(map(repr, array.ravel().tolist()))}}}"
        for name, array in arrays.items()
    )
    return f"<{', '.join(texts)}>"


def write_models(python: str, folder: Path, graphs: Mapping[str, str]) -> None:
    """Each as NAME.onnx. `python` must have the package onnx. Raises OSError."""
    texts = {str(folder / f"{name}.onnx"): f"{_HEADER}{name} {graph}" for name, graph in graphs.items()}
    result = subprocess.run([python, "-I", "-c", _WRITER], input=json.dumps(texts), capture_output=True, text=True)
    if result.returncode != 0:
        raise OSError(f"{python} could not write the models:\n{result.stderr}")
