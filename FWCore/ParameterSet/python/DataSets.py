"""The entries of PoolSource's `dataSets`. See docs/datasets.md."""

from __future__ import annotations

import os

from ._placeholders import untracked
from ._psets import PSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Files = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

__all__ = ["data", "simulation"]


def data(name: str, files: Files, *, luminosity: float = 0, label: str = "") -> PSet:
    """Recorded events. `luminosity` is in 1/pb, and counts only the lumis that the mask accepts."""
    return _dataSet(name, files, label, isData=untracked.bool(True), luminosity=untracked.double(luminosity))


def simulation(
    name: str,
    files: Files,
    *,
    crossSection: float,
    label: str = "",
    weight: str | None = "genWeight",
    isUnskimmed: bool = False,
    sumOfWeights: float | None = None,
) -> PSet:
    """Generated events. `crossSection` is in pb, and `weight` names a column, or is None if every event counts 1.

    The sum of weights comes from each file's `Runs`. For files that lack it, say that they are unskimmed, or give it.
    """
    dataSet = _dataSet(
        name,
        files,
        label,
        isData=untracked.bool(False),
        crossSection=untracked.double(crossSection),
        weight=untracked.string(weight or ""),
        isUnskimmed=untracked.bool(isUnskimmed),
    )
    if sumOfWeights is not None:
        dataSet.sumOfWeights = untracked.double(sumOfWeights)
    return dataSet


def _dataSet(name: str, files: Files, label: str, **parameters: object) -> PSet:
    names = [files] if isinstance(files, (str, os.PathLike)) else files
    fileNames = untracked.vstring([os.fspath(each) for each in names])
    return PSet(name=untracked.string(name), label=untracked.string(label), fileNames=fileNames, **parameters)
