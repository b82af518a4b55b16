"""The folder in which a submitted job keeps its plan and finished shards, so that it can be resumed.

record.json        what the job was when last submitted and, once merged, its outputs
KEY/plan.json      KEY is a digest of the configuration, input, build and cuts: shards of another are never used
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
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from septum._shards import seal
from septum._shards.job import UNKNOWN, Output, build_digest, digest
from septum._shards.plan import Plan
from septum._cluster.task import LOG
from septum.build.stamp import file_state, write_if_changed
from septum.errors import SeptumError, say
from septum.workspace import Workspace

_KEY = re.compile("[0-9a-f]{16}")


def _states(paths: Sequence[object]) -> str:
    return digest([f"{path}{file_state(os.path.realpath(str(path)))}" for path in paths])


class JobFolder:
    def __init__(self, parent: str, arguments: Sequence[str], workspace: Workspace) -> None:
        """`arguments` are the configuration file and its own."""
        name = (
            f"{Path(arguments[0]).stem[:100]}-{digest([os.getcwd(), os.path.abspath(arguments[0]), arguments[1:]])[:8]}"
        )
        self.path = Path(parent, name).absolute()
        self._workspace = workspace

    def _record(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.path / "record.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _write_record(self, **more: str) -> None:
        write_if_changed(self.path / "record.json", json.dumps({"job": self._job, "shards": self.plan.shards, **more}))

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
        return self._record().get("job") == self._describe(plan)

    def _describe(self, plan: Plan) -> dict[str, object]:
        return {
            "configuration": plan.configuration,
            "input": digest([plan.input, _states(plan.source_files), _states(plan.other_files)]),
            "build": build_digest(self._workspace.build_path),
            "number of shards": plan.shards,
        }

    def adopt(self, plan: Plan) -> None:
        self.plan = plan
        self._fixed = self._what_must_not_change()
        self._job = self._describe(plan)
        self._shards = self.path / digest([self._job, plan.cuts])
        self.plan_file = self._shards / "plan.json"
        write_if_changed(self.plan_file, plan.to_json())
        earlier = self._record().get("job", self._job)
        if changed := [name for name, state in self._job.items() if earlier.get(name) != state]:
            say(f"since the last time, these have changed, so its shards are not used: {', '.join(changed)}")
        if not self.is_merged():
            self._write_record()

    def _what_must_not_change(self) -> dict[str, str]:
        return {"input": _states(self.plan.source_files), "build": build_digest(self._workspace.build_path)}

    def require_unchanged(self) -> None:
        for name, state in self._what_must_not_change().items():
            if state != self._fixed[name]:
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

    def _outputs_state(self) -> str:
        return _states([output.path for output in self.mergeable])

    def is_merged(self) -> bool:
        record = self._record()
        return record.get("job") == self._job and record.get("outputs") == self._outputs_state()

    def note_merged(self) -> None:
        """Keeps the logs, and whatever could not be merged."""
        self._write_record(outputs=self._outputs_state())
        for output in self.mergeable:
            for part in self.parts(output):
                os.unlink(part)
        for other in self.path.iterdir():
            if other != self._shards and _KEY.fullmatch(other.name):
                shutil.rmtree(other, ignore_errors=True)
