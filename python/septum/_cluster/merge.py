"""Joins the outputs of a job's shards, having checked that they are all of them and nothing else."""

import filecmp
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from septum._cluster.joining import NO_CHOICES, Choices, join_all
from septum._shards import seal as seals
from septum._shards.seal import Seal
from septum._shards.shard import is_named_as_shard
from septum.errors import SeptumError
from septum.files import is_json_object

_MOST_LISTED = 20
_ROOT_HEADER_BYTES = 100  # with the UUID, which tells any two files apart that were written separately


def merge_files(
    output: str,
    inputs: Sequence[str],
    environment: Mapping[str, str],
    choices: Choices = NO_CHOICES,
    *,
    mixes_builds: bool = False,
) -> None:
    """Shards may be given in any order. Files that are no shards are joined in the order given."""
    check_output(output, inputs)
    found = [(path, seals.read(path)) for path in inputs]
    sealed = [(path, seal) for path, seal in found if seal]
    if sealed or any(map(is_named_as_shard, inputs)):
        for path, seal in found:
            if not seal:
                raise SeptumError(f"'{path}' has no shard's seal: it is damaged, or was not written with --shard")
        ordered = _in_order(sealed)
        if not mixes_builds:
            _require_one_build(sealed)
        join_all([(output, ordered, sealed[0][1].kind)], environment, choices)
    else:
        _refuse_repeats(inputs)
        if os.path.exists(output):  # with no seals to tell, it may be the first input of `merge *.root`
            raise SeptumError(f"the output '{output}' exists, and would be lost: name a new file first, or remove it")
        join_all([(output, inputs, None)], environment, choices)


def check_output(output: str, inputs: Sequence[str]) -> None:
    target = Path(output).resolve()
    if target.exists():
        if not target.is_file():
            raise SeptumError(f"cannot write '{output}': it is not a regular file")
        if any(os.path.exists(path) and target.samefile(path) for path in inputs):
            raise SeptumError(f"'{output}' is both an input and the output: give the output another name")
        if is_named_as_shard(output):
            raise SeptumError(f"the output '{output}' is a shard, and would be lost: name the merged file first")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise SeptumError(f"cannot write '{output}': its folder is missing, or the permission")


def _in_order(sealed: Sequence[tuple[str, Seal]]) -> list[str]:
    first_path, first = sealed[0]
    by_number: dict[int, tuple[str, Seal]] = {}
    for path, seal in sealed:
        if difference := _difference(seal, first):
            raise SeptumError(f"'{path}' is foreign: it {difference} than '{first_path}'")
        if not seal.is_complete:
            raise SeptumError(f"'{path}' is incomplete: its job was cut short. Run shard {seal.number} again")
        if seal.number in by_number:
            raise SeptumError(f"shard {seal.number} is repeated: as '{by_number[seal.number][0]}' and as '{path}'")
        by_number[seal.number] = path, seal
    if missing := [str(number) for number in range(first.shards) if number not in by_number]:
        listed = ", ".join(missing[:_MOST_LISTED]) + (", ..." if len(missing) > _MOST_LISTED else "")
        subject = (
            f"shard {listed} of {first.shards} is" if len(missing) == 1 else f"shards {listed} of {first.shards} are"
        )
        raise SeptumError(f"{subject} missing")
    ordered = [by_number[number] for number in range(first.shards)]
    for (earlier_path, earlier), (path, seal) in zip(ordered, ordered[1:], strict=False):
        if seal.begin != earlier.end:
            raise SeptumError(f"'{path}' is foreign: it does not begin where '{earlier_path}' ends")
    return [path for path, _ in ordered]


def _require_one_build(sealed: Sequence[tuple[str, Seal]]) -> None:
    known: dict[str, tuple[str, str]] = {}
    for path, seal in sealed:
        for library, _, state in (line.rpartition(" ") for line in seal.build.splitlines()):
            first_path, first_state = known.setdefault(library, (path, state))
            if state != first_state:
                raise SeptumError(
                    f"'{path}' was made by another build than '{first_path}': {library} differs. Run "
                    "the older shards again; or, if the change has no bearing on their results, give --mixed-builds"
                )


def _difference(seal: Seal, other: Seal) -> str:
    differences = {
        "configuration": "comes from another configuration",
        "input": "comes from other input, or another version of a file that a parameter names,",
        "output": f"is another output ({seal.output})",
        "shards": f"is of another number of shards ({seal.shards})",
    }
    return next((text for name, text in differences.items() if getattr(seal, name) != getattr(other, name)), "")


def _refuse_repeats(inputs: Sequence[str]) -> None:
    alike: dict[tuple[int, bytes], list[str]] = {}
    for path in inputs:
        with open(path, "rb") as file:
            start = file.read(_ROOT_HEADER_BYTES)
        earlier = alike.setdefault((os.path.getsize(path), start), [])
        for other in earlier:
            if os.path.samefile(other, path):
                raise SeptumError(f"'{other}' is repeated, as '{path}'")
            # Parquet files without events can be equal by chance, so PoolSource judges those.
            if (start.startswith(b"root") or is_json_object(path)) and filecmp.cmp(other, path, shallow=False):
                raise SeptumError(f"'{path}' is a copy of '{other}', so all that it holds would be counted twice")
        earlier.append(path)
