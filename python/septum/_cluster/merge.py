"""Joins the outputs of a job's shards, having checked that they are all of them and nothing else."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from septum._shards import seal as seals
from septum._shards.job import EVENTS, HISTOGRAMS
from septum._shards.seal import Seal
from septum._shards.shard import is_named_as_shard
from septum.errors import SeptumError, say

_MOST_LISTED = 20
_JOIN_EVENTS = "septumJoinEvents"


def merge_files(output: str, inputs: Sequence[str], environment: Mapping[str, str]) -> None:
    """Shards may be given in any order. Files that are no shards are joined in the order given."""
    check_output(output, inputs)
    found = [(path, seals.read(path)) for path in inputs]
    sealed = [(path, seal) for path, seal in found if seal]
    if sealed or any(map(is_named_as_shard, inputs)):
        for path, seal in found:
            if not seal:
                raise SeptumError(f"'{path}' has no shard's seal: it is damaged, or was not written with --shard")
        join(output, _in_order(sealed), sealed[0][1].kind, environment)
    else:
        _refuse_repeats(inputs)
        if os.path.exists(output):  # with no seals to tell, it may be the first input of `merge *.root`
            raise SeptumError(f"the output '{output}' exists, and would be lost: name a new file first, or remove it")
        join(output, inputs, _common_kind(inputs, environment), environment)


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
    # No refusal, since mending a crash and running only that shard again is in order.
    if rebuilt := [path for path, seal in ordered if seal.build != first.build]:
        say(f"warning: '{rebuilt[0]}' was made by another build than '{first_path}', so one of them may be stale")
    return [path for path, _ in ordered]


def _difference(seal: Seal, other: Seal) -> str:
    differences = {
        "configuration": "comes from another configuration",
        "input": "comes from other input",
        "output": f"is another output ({seal.output})",
        "shards": f"is of another number of shards ({seal.shards})",
    }
    return next((text for name, text in differences.items() if getattr(seal, name) != getattr(other, name)), "")


def _refuse_repeats(inputs: Sequence[str]) -> None:
    seen = set()
    for path in inputs:
        status = os.stat(path)
        if (status.st_dev, status.st_ino) in seen:
            raise SeptumError(f"'{path}' is repeated")
        seen.add((status.st_dev, status.st_ino))


def _common_kind(inputs: Sequence[str], environment: Mapping[str, str]) -> str:
    """Joining events refuses a file that has none, but hadd would take an event file and garble it."""
    question = [_program(_JOIN_EVENTS, environment), "--is-event-file"]
    answers = (
        subprocess.run([*question, os.path.abspath(path)], env=environment, capture_output=True) for path in inputs
    )
    return EVENTS if any(answer.returncode == 0 for answer in answers) else HISTOGRAMS


def _program(name: str, environment: Mapping[str, str]) -> str:
    if not (program := shutil.which(name, path=environment["PATH"])):
        raise SeptumError(f"merging these files needs the program {name}, which is not on PATH")
    return program


def join(output: str, inputs: Sequence[str], kind: str, environment: Mapping[str, str]) -> None:
    (_join_events if kind == EVENTS else _add_histograms)(output, inputs, environment)


def _join_events(output: str, inputs: Sequence[str], environment: Mapping[str, str]) -> None:
    with tempfile.NamedTemporaryFile(prefix="septum-merge-") as names:
        names.write(b"".join(os.fsencode(os.path.abspath(path)) + b"\0" for path in inputs))
        names.flush()
        command = [_program(_JOIN_EVENTS, environment), os.path.abspath(output), names.name]
        if subprocess.run(command, env=environment).returncode != 0:
            raise SeptumError(f"cannot merge into '{output}'")


def _add_histograms(output: str, inputs: Sequence[str], environment: Mapping[str, str]) -> None:
    hadd = _program("hadd", environment)
    target = Path(output).resolve()
    with (
        tempfile.TemporaryDirectory(prefix="septum-merge-") as links,
        tempfile.TemporaryDirectory(prefix="merge.", suffix=".part", dir=target.parent) as staging,
    ):
        # ROOT would interpret characters such as $, ? and # in names.
        os.symlink(staging, f"{links}/out")
        names = {f"input-{number}.root": path for number, path in enumerate(inputs)}
        for name, path in names.items():
            os.symlink(os.path.abspath(path), f"{links}/{name}")
        Path(links, "list").write_text("".join(f"{name}\n" for name in names))
        command = [hadd, "-ff", "-v", "0", "out/merged.root", "@list"]
        result = subprocess.run(command, cwd=links, env=environment, capture_output=True, text=True, errors="replace")
        # It exits with 0 after some failures, such as histograms whose bins differ.
        if result.returncode != 0 or any(sign in result.stderr for sign in ("Error in <", "TFile::Recover")):
            report = result.stderr.strip() or f"hadd ended with status {result.returncode}"
            for name, path in names.items():
                report = report.replace(name, path)
            raise SeptumError(f"cannot merge into '{output}':\n{report}")
        with open(f"{staging}/merged.root", "rb") as merged:
            os.fsync(merged.fileno())
        os.replace(merged.name, target)
