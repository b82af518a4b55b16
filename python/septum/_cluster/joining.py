"""Runs the programs that merge files, and gives a result its name only once it has been checked."""

import contextlib
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from septum._cluster import json_histograms
from septum._origins import Origin, find_overlap
from septum._shards.job import EVENTS, HISTOGRAMS
from septum.errors import SeptumError, say
from septum.files import is_json_object

_HOLDS_EVENTS = 3  # an exit status of septumMergeRoot
_MOST_REFUSALS = 50


class Choices(NamedTuple):
    """The names of objects that are sums, and of those that are constants."""

    add: Sequence[str]
    same: Sequence[str]

    def words(self) -> list[str]:
        return [word for option, names in self._asdict().items() for name in names for word in (f"--{option}", name)]


NO_CHOICES = Choices((), ())


def join_all(
    merges: Sequence[tuple[str, Sequence[str], str | None]], environment: Mapping[str, str], choices: Choices
) -> None:
    """Each merge is an output, its inputs, and their kind if that is known. If one is refused, no output changes."""
    with contextlib.ExitStack() as stack:
        done = []
        # Histograms first: they are quick, and the likeliest to be refused.
        for output, inputs, kind in sorted(merges, key=lambda merge: merge[2] != HISTOGRAMS):
            target = Path(output).resolve()
            folder = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="merge.", suffix=".part", dir=target.parent)
            )
            # The extension chooses the format of an event file.
            is_parquet = kind != HISTOGRAMS and output.endswith(".parquet")
            staged = Path(folder, "merged.parquet" if is_parquet else "merged.root")
            try:
                found = _join(staged, inputs, kind, environment, choices)
            except SeptumError as error:
                raise SeptumError(f"cannot merge into '{output}': {error}") from None
            if output.endswith(".json") and not is_json_object(staged):
                raise SeptumError(f"cannot merge into '{output}': the inputs are not JSON, and merge does not convert")
            done.append((staged, target, found))
        if choices.words() and all(kind == EVENTS for _, _, kind in done):
            raise SeptumError("--add and --same are for the objects in a file of TFileService, and there is none")
        for staged, target, _ in done:
            _commit(staged, target)


def _join(
    staged: Path, inputs: Sequence[str], kind: str | None, environment: Mapping[str, str], choices: Choices
) -> str:
    """Returns the kind that the inputs have turned out to be."""
    if as_json := list(filter(is_json_object, inputs)):
        if others := [path for path in inputs if path not in as_json]:
            raise SeptumError(f"'{as_json[0]}' is JSON, and '{others[0]}' is not")
        _refuse_overlap(json_histograms.add_files(staged, inputs, choices.same), are_shards=kind is not None)
        return HISTOGRAMS
    may_be_objects = kind != EVENTS and not all(map(_is_parquet, inputs))
    if may_be_objects and (origins := _merge_objects(staged, inputs, environment, choices)) is not None:
        _refuse_overlap(origins, are_shards=kind is not None)
        return HISTOGRAMS
    staged.unlink(missing_ok=True)
    _join_events(staged, inputs, environment)
    _check_events(staged, inputs, environment)
    return EVENTS


def _refuse_overlap(origins: Sequence[tuple[Origin, str, str]], *, are_shards: bool) -> None:
    """Separate jobs may use one file for different data sets. One job may not, and no shard sees all its files."""
    labelled = (
        (origin if are_shards else origin._replace(id=f"{data_set}/{origin.id}"), (data_set, path))
        for origin, data_set, path in origins
    )
    if not (found := find_overlap(labelled)):
        return
    (one, first), (other, second) = found
    if are_shards:
        named = f"the data set '{one}' lists" if one == other else f"the data sets '{one}' and '{other}' list"
        raise SeptumError(
            f"{named} files that stem from the same file, as a file and its skim do, so events or sums of weights "
            "would be counted twice. Leave one out, and run the job again"
        )
    subject = f"'{first}' is a sum of jobs that" if first == second else f"'{first}' and '{second}'"
    raise SeptumError(f"{subject} have read the same part of the data set '{one}', which would be counted twice")


def _commit(staged: Path, target: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        shutil.copymode(target, staged)
    with open(staged, "rb") as merged:
        os.fsync(merged.fileno())
    os.replace(staged, target)


def _is_parquet(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(4) == b"PAR1"


@contextlib.contextmanager
def _listed(paths: Sequence[str]) -> Iterator[str]:
    """A file that names them, since they may be too many for a command line."""
    with tempfile.NamedTemporaryFile(prefix="septum-merge-") as names:
        names.write(b"".join(os.fsencode(path) + b"\0" for path in paths))
        names.flush()
        yield names.name


def _run(name: str, arguments: Sequence[str], environment: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    if not (program := shutil.which(name, path=environment["PATH"])):
        raise SeptumError(f"these files need the program {name}, which is not on PATH")
    return subprocess.run([program, *arguments], env=environment, capture_output=True, text=True, errors="replace")


def _failure(result: subprocess.CompletedProcess[str]) -> SeptumError:
    lines = result.stderr.strip().splitlines() or [f"{Path(result.args[0]).name} has ended with {result.returncode}"]
    if len(lines) > _MOST_REFUSALS:
        lines[_MOST_REFUSALS:] = [f"and {len(lines) - _MOST_REFUSALS} more lines"]
    return SeptumError("\n  ".join(["the inputs are as they were.", *lines]))


def _merge_objects(
    staged: Path, inputs: Sequence[str], environment: Mapping[str, str], choices: Choices
) -> list[tuple[Origin, str, str]] | None:
    """Returns what `json_histograms.add_files` does. None if they are to be joined as events, with no loss."""
    with _listed(inputs) as names:
        result = _run("septumMergeRoot", [*choices.words(), "--", str(staged), names], environment)
    if result.returncode not in (0, _HOLDS_EVENTS):
        raise _failure(result)
    origins = []
    for note in result.stdout.splitlines():
        if note.startswith("\t"):
            _, position, data_set, line = note.split("\t")
            origins.append((Origin.parse(line), data_set, inputs[int(position)]))
        else:
            say(note)
    return origins if result.returncode == 0 else None


def _join_events(staged: Path, inputs: Sequence[str], environment: Mapping[str, str]) -> None:
    with _listed(list(map(os.path.abspath, inputs))) as names:
        result = _run("septumJoinEvents", [str(staged), names], environment)
    if result.returncode != 0:
        raise _failure(result)
    print(result.stderr, end="", file=sys.stderr)


def _check_events(staged: Path, inputs: Sequence[str], environment: Mapping[str, str]) -> None:
    with _listed([*map(os.path.abspath, inputs), str(staged)]) as names:
        result = _run("septumTallyEvents", [names], environment)
    if result.returncode != 0:
        raise _failure(result)
    *parts, (events, weights) = [(int(line.split()[0]), float(line.split()[1])) for line in result.stdout.splitlines()]
    if events != (wanted := sum(count for count, _ in parts)):
        raise SeptumError(f"it would have {events} events, where the parts have {wanted}")
    sums = [each for _, each in parts]
    # A partly processed run has no sum to compare.
    if all(map(math.isfinite, sums)) and not abs(weights - sum(sums)) <= 1e-9 * sum(map(abs, sums)):
        raise SeptumError(f"its genEventSumw would be {weights}, where the parts have {sum(sums)}")
