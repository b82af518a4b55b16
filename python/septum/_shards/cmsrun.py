"""What `cmsRun --shard` calls in its embedded Python, before and after the job.

Its task, if another process has given it one, may hold:
  survey, cuts   the file in which to leave a plan, and the first and last cut wanted; no module runs
  plan, folder   the plan to follow, and where the outputs go
  plan, trial    the plan, and a file in which to say why its shards would refuse the job; modules are only constructed
  slots          a folder of locks, by which the shards on a host take a GPU each
  parent         the process that this one must not outlive
"""

import contextlib
import json
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from FWCore.ParameterSet import _job
from FWCore.ParameterSet._errors import CONFIGURATION, JobError
from septum._shards import job as jobs
from septum._shards import libraries, seal
from septum._shards.gpus import take_own_gpu
from septum._shards.job import Output, PSet
from septum._shards.named_files import NamedFiles
from septum._shards.plan import TASK_VARIABLE, JobFailure, Plan, content_digest, make_plan, sample_digest
from septum._shards.shard import Shard, parse
from septum.backends import inherited_build_path
from septum.errors import SeptumError

_COMMAND_LINE, _FILE_WRITE_ERROR = 7000, 8033
_PR_SET_PDEATHSIG = 1

_when_finished: list[Callable[[bool, list[str]], None]] = []


def load(shard_text: str, argv: list[str], text: str | None) -> PSet:
    task = json.loads(os.environ.pop(TASK_VARIABLE, "{}"))
    with _failing_with(_COMMAND_LINE):
        shard = parse(shard_text, os.environ)
    if "parent" in task:
        _end_with(task["parent"])
    if "slots" in task:
        take_own_gpu(Path(task["slots"]))
    start, start_time = os.getcwd(), time.time()
    job = _job.load(argv, text)
    with _failing_with(CONFIGURATION):
        jobs.refuse_unsplittable(job)
        if shard.total > 1:
            jobs.refuse_prescalers(job)
        outputs = jobs.take_outputs(job)
        if "survey" in task:
            _make_survey(job, shard, outputs, Path(task["survey"]), *task["cuts"])
        elif "trial" in task:
            _make_trial(job, outputs, Plan.load(Path(task["plan"])), task["trial"])
        elif "plan" in task:
            _make_shard(job, shard, outputs, Plan.load(Path(task["plan"])), task["folder"])
        else:
            with contextlib.chdir(start):  # the configuration may have left it
                plan = _own_plan(shard, ["--", *argv] if text is None else ["-c", text, "--", *argv[1:]])
            watched = NamedFiles(plan, [output.path for output in plan.outputs], start_time, in_folders=False)
            _make_shard(job, shard, outputs, plan, None, watched)
    return job


def rename(shard_text: str, file_name: str) -> PSet:
    with _failing_with(_COMMAND_LINE):
        shard = parse(shard_text, os.environ)
    return _job._tracked("string", name=file_name if file_name == os.devnull else shard.rename(file_name))


def finish(is_complete: bool, written: list[str]) -> None:
    with _failing_with(_FILE_WRITE_ERROR):
        _when_finished.pop()(is_complete, written)


@contextlib.contextmanager
def _failing_with(code: int) -> Iterator[None]:
    try:
        yield
    except (SeptumError, OSError) as error:
        raise JobError(code, str(error)) from None


def _end_with(parent: int) -> None:
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent:  # it has died before the request
        os.kill(os.getpid(), signal.SIGKILL)


def _own_plan(shard: Shard, arguments: list[str]) -> Plan:
    try:
        return make_plan(os.readlink("/proc/self/exe"), arguments, shard, os.environ, whole=False)
    except JobFailure as failure:
        print(failure.output, end="", file=sys.stderr, flush=True)
        sys.exit(failure.status or 1)


def _make_survey(job: PSet, shard: Shard, outputs: list[Output], file: Path, first_cut: int, last_cut: int) -> None:
    if jobs.source_type(job) == "EmptySource" and not jobs.has_limit(job):
        raise SeptumError("a job without an end cannot be split: set process.maxEvents.input")
    source_files, named_paths = jobs.source_files(job), jobs.named_paths(job)
    plan = partial(
        Plan,
        shards=shard.total,
        first_cut=first_cut,
        configuration=jobs.configuration_digest(job),
        source_files=[os.path.abspath(path) for path in source_files],
        named_paths=named_paths,
        directory=os.getcwd(),
        outputs=[output._replace(path=os.path.abspath(output.path)) for output in outputs],
        threads=job["options"][2]["numberOfThreads"][2],
    )

    def complete_plan(is_complete: bool, _written: list[str]) -> None:
        if is_complete:
            found = json.loads(file.read_bytes())
            contents = jobs.digest(
                [found["events"], found["source_index"], sample_digest(source_files), content_digest(named_paths)]
            )
            file.write_text(plan(**found, input=contents).to_json())

    jobs.keep_only_source(job)
    numbers = {"shards": shard.total, "firstCut": first_cut, "lastCut": last_cut}
    survey = _job._tracked("string", file=str(file)) | _job._tracked("uint32", **numbers)
    job |= _job._tracked("PSet", shard=_job._tracked("PSet", survey=survey))
    _when_finished.append(complete_plan)


def _divisions(outputs: list[Output], plan: Plan) -> PSet:
    joined = _job._tracked("vstring", joinedOutputs=[output.label for output in outputs if output.kind == jobs.EVENTS])
    return joined | _job._tracked("bool", dividesRun=plan.divides_run, dividesLumi=plan.divides_lumi)


def _make_trial(job: PSet, outputs: list[Output], plan: Plan, refusal: str) -> None:
    """What the outputs begin to write goes beside `refusal`, in a folder that is thrown away."""
    folder = os.path.dirname(refusal)
    jobs.name_outputs(job, {output.label: os.path.join(folder, output.name_in_folder) for output in outputs})
    job["messageLogger"][2].pop("files", None)
    job |= _job._tracked("PSet", shard=_divisions(outputs, plan) | _job._tracked("string", trial=refusal))


def _make_shard(
    job: PSet, shard: Shard, outputs: list[Output], plan: Plan, folder: str | None, watched: NamedFiles | None = None
) -> None:
    """With a `folder`, it is submit that watches the files."""
    if jobs.configuration_digest(job) != plan.configuration:
        raise SeptumError(
            "the configuration gives another job now than when its shards were planned. It must not change meanwhile, "
            "nor depend on the time, on chance, on the order of a set, or on variables that differ between hosts"
        )
    if shard.number == 0:  # they may be of files that no shard opens
        print(plan.warnings, end="", file=sys.stderr, flush=True)
    if folder:
        paths = {output.label: os.path.join(folder, output.name_in_folder) for output in outputs}
        jobs.rename_logs(job, lambda name: os.path.join(folder, os.path.basename(name)))
    else:
        paths = {output.label: os.path.abspath(shard.rename(output.path)) for output in outputs}
        jobs.rename_logs(job, shard.rename)
    jobs.name_outputs(job, paths)
    jobs.mark_as_shard(job)

    span = plan.span(shard.number)
    part = _job._tracked("vuint64", begin=plan.cut(shard.number), index=plan.source_index)
    part |= _job._tracked("int64", events=len(span)) | _job._tracked("bool", isLast=shard.number == shard.total - 1)
    part |= _job._tracked("uint64", eventsInJob=plan.events)
    job |= _job._tracked("PSet", shard=part | _divisions(outputs, plan))
    build_path = inherited_build_path()
    states = libraries.states(build_path)

    def seal_outputs(is_complete: bool, written: list[str]) -> None:
        if watched:
            watched.require_unchanged()
        loaded = libraries.loaded(build_path)
        if folder:
            libraries.note_loaded(folder, loaded)
        build = "\n".join(f"{name} {jobs.digest(states.get(name))}" for name in loaded)
        for label, kind, _ in outputs:
            if kind != jobs.UNKNOWN:
                place = (shard.total, shard.number, span.start, span.stop, is_complete)
                path = paths[label]
                if not is_complete:  # its file has another name, and this one may be that of an earlier attempt
                    path = next(name for name in written if name.startswith(os.path.realpath(path) + ".incomplete"))
                seal.append(path, seal.Seal(plan.configuration, plan.input, label, kind, *place, build))

    _when_finished.append(seal_outputs)
