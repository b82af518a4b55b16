"""The folder in which a submitted job keeps its plan and finished shards, so that it can be resumed.

record.json        how often the job has been finished, and what it was if its last submit has not
KEY/plan.json      KEY is a digest of that count and the configuration, input and cuts: shards of another are never used
KEY/build.json     the state of each library when the shards were begun
KEY/shard-I/       a finished shard's outputs and log
attempts.*/        the shards that are running
"""

import contextlib
import fcntl
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from septum._cluster.task import LOG
from septum._shards import libraries, seal
from septum._shards.job import UNKNOWN, Output, digest
from septum._shards.named_files import NamedFiles
from septum._shards.plan import Plan
from septum.build.stamp import file_state, write_if_changed
from septum.errors import SeptumError, say
from septum.workspace import Workspace

_KEY = re.compile("[0-9a-f]{16}")


def _states(paths: Sequence[object]) -> str:
    return digest([f"{path}{file_state(os.path.realpath(str(path)))}" for path in paths])


def _describe(plan: Plan, named: NamedFiles) -> dict[str, object]:
    return {
        "configuration": plan.configuration,
        "input": digest([plan.input, _states(plan.source_files), named.states]),
        "number of shards": plan.shards,
    }


def _read(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


class JobFolder:
    def __init__(self, parent: str, arguments: Sequence[str], workspace: Workspace) -> None:
        """`arguments` are the configuration file and its own."""
        name = (
            f"{Path(arguments[0]).stem[:100]}-{digest([os.getcwd(), os.path.abspath(arguments[0]), arguments[1:]])[:8]}"
        )
        self.path = Path(parent, name).absolute()
        self._workspace = workspace
        self._opened = time.time()

    def _record(self) -> dict[str, Any]:
        return _read(self.path / "record.json")

    def _write_record(self, **entries: object) -> None:
        write_if_changed(self.path / "record.json", json.dumps(entries))

    def earlier_shards(self) -> int | None:
        return self._record().get("shards")

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        with open(self.path / "lock", "w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise SeptumError(f"this job is being run already, by another submit: see {self.path}") from None
            except OSError:  # the file system has no locks
                pass
            yield

    def is_as_earlier(self, plan: Plan) -> bool:
        return self._record().get("job") == _describe(plan, self._named_files(plan))

    def _named_files(self, plan: Plan) -> NamedFiles:
        jobs = [self.path, *(record.parent for record in self.path.parent.glob("*/record.json"))]
        own = [*jobs, *(output.path for output in plan.outputs), *self._workspace.build_path]
        return NamedFiles(plan, own, self._opened)

    def adopt(self, plan: Plan) -> None:
        self.plan = plan
        self._sources = _states(plan.source_files)
        self.named_files = self._named_files(plan)
        job, record = _describe(plan, self.named_files), self._record()
        self._finished = record.get("finished", 0)
        self._shards = self.path / digest([self._finished, job, plan.cuts])
        self.plan_file = self._shards / "plan.json"
        write_if_changed(self.plan_file, plan.to_json())
        changed = [name for name, state in job.items() if record.get("job", job).get(name) != state]
        build = libraries.states(self._workspace.build_path)
        if self._uses_other_than(build):
            changed.append("build")
            for folder in self._finished_shards():
                shutil.rmtree(folder)
        if changed:
            say(f"since the last time, these have changed, so its shards are not used: {', '.join(changed)}")
        write_if_changed(self._shards / "build.json", json.dumps(build))
        self._write_record(finished=self._finished, job=job, shards=plan.shards)

    def _finished_shards(self) -> list[Path]:
        return [folder for folder in self._shards.glob("shard-*") if folder.is_dir()]

    def _uses_other_than(self, build: dict[str, str]) -> bool:
        """Whether a finished shard has loaded a library that is now different."""
        earlier = _read(self._shards / "build.json")
        try:
            loaded = {name for folder in self._finished_shards() for name in libraries.loaded_by(folder)}
        except FileNotFoundError:
            return True
        return any(build.get(name) != earlier.get(name) for name in loaded)

    def require_unchanged(self) -> None:
        self.named_files.require_unchanged()
        changes = {
            "input": _states(self.plan.source_files) != self._sources,
            "build": self._uses_other_than(libraries.states(self._workspace.build_path)),
        }
        for name, has_changed in changes.items():
            if has_changed:
                raise SeptumError(f"the {name} has changed while the job ran, so nothing is merged: submit it again")

    def shard(self, number: int) -> Path:
        return self._shards / f"shard-{number}"

    def log(self, number: int) -> Path:
        return self.shard(number) / LOG

    def parts(self, output: Output) -> list[str]:
        return [str(self.shard(number) / output.name_in_folder) for number in range(self.plan.shards)]

    @property
    def mergeable(self) -> list[Output]:
        return [output for output in self.plan.outputs if output.kind != UNKNOWN]

    def keep_if_whole(self, number: int) -> bool:
        """Removes a shard whose outputs are damaged or gone, so that it can run again."""
        folder = self.shard(number)
        if not folder.is_dir():
            return False
        with contextlib.suppress(SeptumError, OSError):
            seals = (seal.read(str(folder / output.name_in_folder)) for output in self.mergeable)
            wanted = (self.plan.configuration, self.plan.input, number, True)
            if all(s and (s.configuration, s.input, s.number, s.is_complete) == wanted for s in seals):
                return True
        shutil.rmtree(folder)
        return False

    @contextlib.contextmanager
    def attempts(self) -> Iterator[str]:
        """A shard ends when its folder in here goes; also one that a killed submit has left running."""
        self._end_attempts()
        try:
            yield tempfile.mkdtemp(prefix="attempts.", dir=self.path)
        finally:
            self._end_attempts()

    def _end_attempts(self) -> None:
        for folder in list(self.path.glob("attempts.*")):
            # Renamed first, so that no attempt can be finished while its files are going.
            shutil.rmtree(folder.rename(f"{folder}.ended"), ignore_errors=True)

    def note_merged(self) -> None:
        """Keeps the logs. The next submit starts afresh, since a module may read what no parameter names."""
        self._write_record(finished=self._finished + 1)
        for output in self.mergeable:
            for part in self.parts(output):
                os.unlink(part)
        for other in self.path.iterdir():
            if other != self._shards and _KEY.fullmatch(other.name):
                shutil.rmtree(other, ignore_errors=True)
