"""Adds files of histograms in UHI's JSON format. It needs neither ROOT nor NumPy."""

import fnmatch
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from septum._origins import Origin
from septum.errors import SeptumError, did_you_mean
from septum.files import read_json


def add_files(output: Path, inputs: Sequence[str], constants: Sequence[str]) -> list[tuple[Origin, str, str]]:
    """The result has every histogram that any input has. One copy is kept of those that `constants` name.

    Returns the inputs' origins, each with its data set and its input."""
    sums: dict[str, Any] = {}
    origins = []
    for name in inputs:
        try:
            for path, histogram in read_json(name).items():
                for line in histogram["writer_info"]["septum"].get("origins", ()):
                    origins.append((Origin.parse(line), path.partition("/")[0], name))
                if cause := _take(sums, path, histogram, any(_names(each, path) for each in constants)):
                    raise SeptumError(f"'{path}' of '{name}' cannot be merged: {cause}")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise SeptumError(f"'{name}' is damaged, or is no JSON file of Septum's histograms") from None
    for each in constants:
        if not any(_names(each, path) for path in sums):
            raise SeptumError(f"--same names '{each}', and there is no such histogram{did_you_mean(each, sums)}")
    lines = (f"\n{json.dumps(path)}:{json.dumps(histogram, separators=(',', ':'))}" for path, histogram in sums.items())
    output.write_text("{" + ",".join(lines) + "\n}\n")
    return origins


def _names(pattern: str, path: str) -> bool:
    return fnmatch.fnmatchcase(f"/{path}", f"*/{pattern}")


def _take(sums: dict[str, Any], path: str, part: Any, is_constant: bool) -> str:
    """Returns why it cannot, if so."""
    own = part["writer_info"]["septum"]
    if own.get("incomplete"):
        return "the file is incomplete, since a signal has cut its job short"
    if (total := sums.setdefault(path, part)) is part:
        return ""
    if part["axes"] != total["axes"]:
        return "its axes differ from those in an earlier file"
    for key, value in part["metadata"].items():
        if key != "title" and value != (earlier := total["metadata"][key]):
            return f"its {key} is {value!r}, but {earlier!r} in an earlier file"
    if is_constant:
        return "" if part["storage"] == total["storage"] else "--same names it, but it differs"
    for key in ("values", "variances"):
        total["storage"][key] = _added(total["storage"][key], part["storage"][key])
    total["writer_info"]["septum"]["entries"] += own["entries"]
    total["writer_info"]["septum"]["weighted"] |= own["weighted"]
    if "origins" in own:
        total["writer_info"]["septum"].setdefault("origins", []).extend(own["origins"])
    return ""


def _added(left: Any, right: Any) -> Any:
    if isinstance(left, list):
        return [_added(*pair) for pair in zip(left, right, strict=True)]
    return float(left) + float(right)
