"""The numbers of one picture: simulation normalised, data added up, and the band of the variations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from septum.errors import SeptumError
from septum.histograms import VARIATION_MARK, Axis, Contents, DataSet, Histogram

NOMINAL = ""
# By variation.
Variants = dict[str, Histogram]
_SOURCE = re.compile(r"(.+?)[_.-]?(?:[Uu]p|[Dd]own|UP|DOWN|\d+)")


class Sums(NamedTuple):
    """For the bins within the range. A third axis is summed over."""

    values: Any
    variances: Any

    def plus(self, other: "Sums | None") -> "Sums":
        return self if other is None else Sums(self.values + other.values, self.variances + other.variances)


@dataclass
class Comparison:
    title: str
    axes: tuple[Axis, ...]
    # By label. In a file without data sets, the one histogram is here, under no label.
    stack: dict[str, Sums] = field(default_factory=dict)
    data: Sums | None = None
    data_label: str = "Data"
    # How far each variation moves the top of the stack.
    shifts: dict[str, Any] = field(default_factory=dict)
    luminosity: float | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def total(self) -> Sums | None:
        total = None
        for layer in self.stack.values():
            total = layer.plus(total)
        return total

    def heights(self) -> dict[str, Any]:
        """Of the layers as they are drawn. One whose sign is not the total's shrinks the others in that bin."""
        assert (total := self.total) is not None
        alike = {label: np.where(each.values * total.values > 0, each.values, 0) for label, each in self.stack.items()}
        share = np.divide(total.values, sum(alike.values()), out=np.zeros_like(total.values), where=total.values != 0)
        return {label: values * share for label, values in alike.items()}

    def band(self) -> tuple[Any, Any]:
        """Below and above the total: its statistical error and each source's largest shift, in quadrature."""
        assert (total := self.total) is not None
        sources = defaultdict(list)
        for variation, shift in self.shifts.items():
            sources[match[1] if (match := _SOURCE.fullmatch(variation)) else variation].append(shift)
        below = sum(np.min(shifts, axis=0, initial=0) ** 2 for shifts in sources.values())
        above = sum(np.max(shifts, axis=0, initial=0) ** 2 for shifts in sources.values())
        return np.sqrt(total.variances + below), np.sqrt(total.variances + above)


def gather(contents: Contents) -> dict[str, dict[str, Variants]]:
    """The histograms by their path within a data set, and then by data set, which is "" outside any."""
    found: dict[str, dict[str, Variants]] = {}
    for path, histogram in contents.histograms.items():
        folder, slash, name = path.rpartition("/")
        base, _, variation = name.partition(VARIATION_MARK)
        if (nominal := folder + slash + base) not in contents.histograms or not variation:
            nominal, variation = path, NOMINAL
        top, _, inner = nominal.partition("/")
        data_set, key = (top, inner) if top in contents.data_sets and inner else ("", nominal)
        # A varied weight on top of a varied input would count both sources twice.
        if VARIATION_MARK not in variation:
            found.setdefault(key, {}).setdefault(data_set, {})[variation] = histogram
    return found


def choose_luminosity(contents: Contents, given: float | None) -> float | None:
    """None if there is no simulation to scale. Without data, the default is 1/pb."""
    data = [each for each in contents.data_sets.values() if each.is_data]
    if given or len(data) == len(contents.data_sets):
        return given
    for each in data:
        if not each.luminosity > 0:
            cause = "is not in the file"
        elif contents.is_incomplete or not each.is_whole:
            cause = "is that of all its events, and only a part was read"
        else:
            continue
        raise SeptumError(
            f"simulation cannot be scaled to the data set '{each.name}': its luminosity {cause}. Give --lumi, in 1/pb"
        )
    return sum(each.luminosity for each in data) or 1


def refuse_repeats(contents: Contents) -> None:
    for each in contents.data_sets.values():
        if each.files_read > each.files and not each.has_read_all_files:
            raise SeptumError(
                f"the data set '{each.name}' has {each.files} files, but {each.files_read:.6g} were read: the file is "
                "a sum of jobs that each had this data set. Read each data set in one job, or use submit"
            )
        if each.has_repeats:
            raise SeptumError(f"the file is a sum of jobs that have read the same part of the data set '{each.name}'")


def file_warnings(contents: Contents) -> list[str]:
    warnings = ["INCOMPLETE: a signal has cut the job short"] if contents.is_incomplete else []
    for each in contents.data_sets.values():
        if not each.has_read_all_files:
            # Rounded down, so that it never reads as 100%.
            share = min(int(1000 * each.files_read / each.files + 1e-6), 999) / 10
            warnings.append(f"PARTIAL: only {share:g}% of {each.name} was read")
        elif not each.is_whole:
            warnings.append(f"PARTIAL: a job has left out some of the input of {each.name}")
    return warnings


def compare(path: str, by_data_set: Mapping[str, Variants], contents: Contents, luminosity: float | None) -> Comparison:
    first = next(iter(by_data_set.values()))[NOMINAL]
    for name, variants in by_data_set.items():
        if any(_bins(histogram) != _bins(first) for histogram in variants.values()):
            raise SeptumError(f"'{path}' has other bins in a variation or in the data set '{name}' than elsewhere")
    result = Comparison(first.title or path, first.axes, warnings=file_warnings(contents))
    if "" in by_data_set:
        if len(by_data_set) > 1:
            raise SeptumError(f"'{path}' is both in data sets and outside them, as after merging unlike jobs")
        _add_layer(result, "", by_data_set[""], 1)
        if contents.data_sets:
            result.warnings.append("All data sets together, not normalised")
        return result

    result.luminosity = luminosity
    data_labels = set()
    for name, data_set in contents.data_sets.items():
        if name not in by_data_set:
            result.warnings.append(f"PARTIAL: {name} lacks this histogram")
        elif data_set.is_data:
            result.data = _sums(by_data_set[name][NOMINAL]).plus(result.data)
            data_labels.add(data_set.label)
        else:
            assert luminosity is not None
            norm = _norm(path, data_set, by_data_set[name].values(), result.warnings)
            _add_layer(result, data_set.label, by_data_set[name], data_set.cross_section * luminosity / norm)
    if len(data_labels) == 1:
        result.data_label = data_labels.pop()
    result.stack = dict(sorted(result.stack.items(), key=lambda item: float(item[1].values.sum())))
    return result


def _norm(path: str, data_set: DataSet, variants: Iterable[Histogram], warnings: list[str]) -> float:
    if not 0 < data_set.sum_of_weights < np.inf:
        cause = f"its sum of weights is {data_set.sum_of_weights:g}" if data_set.files_read else "none of it was read"
        raise SeptumError(f"the data set '{data_set.name}' cannot be normalised: {cause}")
    filled = [histogram for histogram in variants if histogram.values.any()]
    if not filled or any(histogram.is_weighted for histogram in filled):
        return data_set.sum_of_weights
    if not data_set.generated_events > 0:
        raise SeptumError(
            f"'{path}' was filled without weights, and the files of '{data_set.name}' do not say how many events were "
            "generated. Fill it with the event's weight, or name the other histograms"
        )
    if data_set.generated_events != data_set.sum_of_weights:
        warnings.append(f"Filled without the weights of {data_set.name}")
    return data_set.generated_events


def _add_layer(comparison: Comparison, label: str, variants: Variants, scale: float) -> None:
    nominal = _sums(variants[NOMINAL], scale)
    comparison.stack[label] = nominal.plus(comparison.stack.get(label))
    for variation, histogram in variants.items():
        if variation != NOMINAL:
            shift = _sums(histogram, scale).values - nominal.values
            comparison.shifts[variation] = comparison.shifts.get(variation, 0) + shift


def _sums(histogram: Histogram, scale: float = 1) -> Sums:
    def shown(cells: Any) -> Any:
        inner = cells[(slice(1, -1),) * cells.ndim]
        return inner.sum(axis=2) if inner.ndim == 3 else inner

    return Sums(shown(histogram.values) * scale, shown(histogram.variances) * scale**2)


def _bins(histogram: Histogram) -> list[object]:
    return [(axis.edges, axis.bin_labels) for axis in histogram.axes]
