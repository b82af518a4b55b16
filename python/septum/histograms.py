"""Reads a job's file of histograms, ROOT or JSON, into NumPy arrays."""

import json
import os
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from septum._origins import Origin, are_whole, find_overlap
from septum.errors import SeptumError
from septum.files import is_json_object, read_json

VARIATION_MARK = "__"
_SUMS, _ABOUT, _ORIGINS = "/_sums", "/_about", "/_origins"


@dataclass(frozen=True)
class Axis:
    edges: tuple[float, ...]
    label: str = ""
    bin_labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Histogram:
    """In `values` and `variances`, the first and last index of each axis are for what lies outside its range."""

    axes: tuple[Axis, ...]
    values: Any
    variances: Any
    title: str = ""
    entries: float = 0
    is_weighted: bool = False


@dataclass(frozen=True)
class DataSet:
    name: str
    label: str
    is_data: bool
    cross_section: float  # pb
    luminosity: float  # 1/pb; 0 if unknown
    files: int
    files_read: float
    events_read: float
    generated_events: float
    sum_of_weights: float
    has_gaps: bool = False  # this job, or one that has skimmed its files, has left out some input
    has_repeats: bool = False  # it is a sum of jobs that have read the same events

    @property
    def is_whole(self) -> bool:
        return self.has_read_all_files and not self.has_gaps and not self.has_repeats

    @property
    def has_read_all_files(self) -> bool:
        # Shards have added shares of files, so there is rounding.
        return abs(self.files_read - self.files) <= 1e-10 + 1e-13 * self.files


@dataclass
class Contents:
    histograms: dict[str, Histogram] = field(default_factory=dict)  # by path
    data_sets: dict[str, DataSet] = field(default_factory=dict)
    is_incomplete: bool = False  # a signal has cut the job short


def read(path: str | os.PathLike[str]) -> Contents:
    """The file's content tells its format, not its name."""
    with open(path, "rb") as file:
        is_root = file.read(4) == b"root"
        file.seek(0)
        try:
            contents, constants = _read_root(file) if is_root else _read_json(path)
            for name, about in constants.items():
                contents.data_sets[name] = _data_set(name, about, contents.histograms.pop(name + _SUMS))
        except SeptumError:
            raise
        except Exception as error:  # uproot has no one class for a damaged file
            cause = str(error).strip().partition("\n")[0]
            raise SeptumError(
                f"'{path}' is damaged, or is no file of histograms ({type(error).__name__}: {cause})"
            ) from None
    return contents


def _data_set(name: str, about: dict[str, Any], sums: Histogram) -> DataSet:
    sum_of = dict(zip(sums.axes[0].bin_labels, map(float, sums.values[1:-1]), strict=True))
    constants = (about[key] for key in ("label", "isData", "crossSection", "luminosity", "files"))
    added = (sum_of[key] for key in ("filesRead", "eventsRead", "generatedEvents", "sumOfWeights"))
    origins = list(map(Origin.parse, about["origins"]))
    has_repeats = find_overlap((origin, name) for origin in origins) is not None
    return replace(DataSet(name, *constants, *added), has_gaps=not are_whole(origins), has_repeats=has_repeats)


def _read_json(name: str | os.PathLike[str]) -> tuple[Contents, dict[str, Any]]:
    if not is_json_object(name):
        raise ValueError("it is neither a ROOT file nor a JSON object")
    contents, constants = Contents(), {}
    for path, stored in read_json(name).items():
        axes, missing = zip(*map(_json_axis, stored["axes"]), strict=True)
        storage, metadata = stored["storage"], stored.get("metadata", {})
        if storage["type"] not in ("int", "double", "weighted") or "index" in storage:
            raise SeptumError(f"the histogram '{path}' is a profile or is sparse, and Septum writes neither")
        values, variances = (
            np.pad(np.array(storage.get(key, storage["values"]), float), missing) for key in ("values", "variances")
        )
        if not values.shape == variances.shape == tuple(len(axis.edges) + 1 for axis in axes):
            raise ValueError(f"the bins of '{path}' are not those of its axes")
        own = stored.get("writer_info", {}).get("septum", {})
        is_weighted = own.get("weighted", "variances" in storage)
        title = str(metadata.get("title", ""))
        contents.histograms[path] = Histogram(axes, values, variances, title, own.get("entries", 0), is_weighted)
        contents.is_incomplete |= own.get("incomplete", False)
        if path.endswith(_SUMS):
            constants[path.removesuffix(_SUMS)] = metadata | {"origins": own.get("origins", ())}
    return contents, constants


def _json_axis(axis: dict[str, Any]) -> tuple[Axis, tuple[int, int]]:
    """With the number of bins that it lacks below and above its range."""
    label = str(axis.get("metadata", {}).get("label", ""))
    if "categories" in axis:
        names = tuple(map(str, axis["categories"]))
        return Axis(tuple(map(float, range(len(names) + 1))), label, names), (1, int(not axis["flow"]))
    edges = np.linspace(axis["lower"], axis["upper"], axis["bins"] + 1) if "bins" in axis else axis["edges"]
    return Axis(tuple(map(float, edges)), label), (int(not axis["underflow"]), int(not axis["overflow"]))


def _read_root(file: Any) -> tuple[Contents, dict[str, Any]]:
    try:
        import uproot
    except ImportError:
        raise SeptumError("reading a ROOT file needs the Python package uproot, which is not installed") from None

    contents, constants = Contents(), {}
    with uproot.open(file) as top:
        for path, kind in top.classnames(cycle=False).items():
            if path == "SeptumIncomplete":
                contents.is_incomplete = True
            elif path.endswith(_ABOUT):
                name = path.removesuffix(_ABOUT)
                origins = top[name + _ORIGINS]["origin"].array(library="np") if name + _ORIGINS in top else ()
                constants[name] = json.loads(top[path].member("fTitle")) | {"origins": origins}
            elif kind[:3] in ("TH1", "TH2", "TH3") and len(kind) == 4:
                stored = top[path]
                contents.histograms[path] = Histogram(
                    tuple(map(_root_axis, stored.axes)),
                    np.array(stored.values(flow=True), float),
                    np.array(stored.variances(flow=True), float),
                    stored.member("fTitle"),
                    stored.member("fEntries"),
                    len(stored.member("fSumw2")) != 0,
                )
    return contents, constants


def _root_axis(axis: Any) -> Axis:
    labels = tuple(map(str, axis.labels() or ()))
    return Axis(tuple(map(float, axis.edges())), axis.member("fTitle"), labels)
