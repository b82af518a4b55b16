import argparse
import contextlib
import difflib
import functools
import gc
import importlib.util
import multiprocessing.forkserver
import os
import re
import shutil
import sys
from collections.abc import Iterator
from typing import Any

from septum import allowance
from septum._cluster import joining, merge, notices
from septum._cluster.folder import JobFolder
from septum._commands.common import positive, prepare
from septum._commands.merge import add_choices
from septum._shards.job import Output
from septum._shards.plan import TASK_VARIABLE, JobFailure, Plan, make_plan, refuse_divided_products
from septum._shards.shard import MOST_SHARDS, Shard
from septum.build import goals
from septum.errors import SeptumError, say
from septum.workspace import Workspace

# Several, so that a lost worker costs little and a slow one holds up little; few, since each takes a second to start.
# Local workers are equally fast, and nothing pre-empts them.
_SHARDS_PER_WORKER, _SHARDS_PER_LOCAL_WORKER = 3, 2
_BATCH_OPTIONS = ("memory", "gpu", "queue", "account", "walltime", "directive", "host")
_AFTER_DASHES = "If it is the configuration's, put it after --"
# Every process must get the same job from the configuration, also from one that goes through a set.
_SAME_ORDER = {"PYTHONHASHSEED": "1"}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Any other word is an argument of the configuration, and so is everything after --."
    add = parser.add_argument
    add("config", metavar="CONFIG", help="the configuration file")
    shards = f"default: {_SHARDS_PER_WORKER} a worker, or {_SHARDS_PER_LOCAL_WORKER} a local one; to resume, as before"
    add("--shards", metavar="N", type=positive, help=shards)
    add("-n", "--numThreads", metavar="N", type=positive, dest="threads", help="for each shard, as for cmsRun")
    add("--attempts", metavar="N", type=positive, default=3, help="a shard's failures that stop the job (default: 3)")
    add("--work-dir", metavar="DIR", default="septum-work", help="for shards and logs (default: septum-work)")
    add = parser.add_argument_group("where to run").add_mutually_exclusive_group(required=True).add_argument
    add("--local", metavar="N", type=positive, help="on N workers on this machine")
    add("--scheduler", metavar="ADDRESS", help="on the workers of a running Dask scheduler")
    add("--slurm", metavar="N", type=positive, help="on N workers, each a Slurm job")
    add("--htcondor", metavar="N", type=positive, help="on N workers, each an HTCondor job")
    add = parser.add_argument_group("for each batch job").add_argument
    add("--memory", metavar="SIZE", help="such as 8GB (default: 2 GiB a thread)")
    add("--gpu", action="store_true", help="ask for a GPU")
    add("--queue", metavar="NAME", help="the Slurm partition")
    add("--account", metavar="NAME", help="the Slurm account")
    add("--walltime", metavar="TIME", help="Slurm's time limit, as in 8:00:00")
    add("--directive", metavar="LINE", action="append", default=[], help="one more line for the batch system")
    add("--host", metavar="NAME", help="this machine, as workers reach it (default: its host name)")
    add_choices(parser)


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    folder = JobFolder(options.work_dir, [options.config, *options.rest], workspace)
    _check(options, folder)
    prepare(workspace, options, {goals.JOBS})
    try:
        plan = _plan(workspace, options, folder)
        with folder.locked():
            folder.adopt(plan)
            _run_missing_shards(workspace, options, folder)
            for notice in notices.summarise(map(folder.log, range(plan.shards))):
                say(notice)
            _merge(workspace, folder, joining.Choices(options.add, options.same))
    except JobFailure as failure:
        print(failure.output, end="", file=sys.stderr)
        return failure.status
    return 0


def _check(options: argparse.Namespace, folder: JobFolder) -> None:
    is_batch = options.slurm or options.htcondor
    for module, package in [("distributed", "distributed"), ("cryptography", "cryptography")] + (
        [("dask_jobqueue", "dask-jobqueue")] if is_batch else []
    ):
        if not importlib.util.find_spec(module):
            raise SeptumError(f"submit needs the Python package {package}, which {sys.executable} lacks")
    if options.scheduler is not None and not re.fullmatch(r"(tcp://|tls://)?[^/\s]+:\d+", options.scheduler):
        raise SeptumError(f"--scheduler takes an address such as tls://HOST:8786, not '{options.scheduler}'")
    if (options.shards or 0) > MOST_SHARDS:
        raise SeptumError(f"a job can have at most {MOST_SHARDS} shards")
    own = (*_BATCH_OPTIONS, "shards", "attempts", "work-dir", "numThreads")
    for name in (word[2:].partition("=")[0] for word in options.unknown if word.startswith("--")):
        # Only what is very near, since any other option is the configuration's.
        for near in difflib.get_close_matches(name, own, n=1, cutoff=0.9):
            raise SeptumError(f"there is no option --{name}; did you mean '--{near}'? {_AFTER_DASHES}")
    if is_batch:
        from septum._cluster import batch

        batch.check_options(options, folder.path)
    elif given := [name for name in _BATCH_OPTIONS if getattr(options, name)]:
        raise SeptumError(f"--{given[0]} is only for --slurm and --htcondor. {_AFTER_DASHES}")


def _cmsrun(workspace: Workspace) -> str:
    if not (program := shutil.which("cmsRun", path=workspace.variables()["PATH"])):
        raise SeptumError("cmsRun is not built")
    return program


def _arguments(options: argparse.Namespace) -> list[str]:
    return ["--", options.config, *options.rest]


def _planning_environment(workspace: Workspace, options: argparse.Namespace) -> dict[str, str]:
    environment = workspace.environment() | _SAME_ORDER
    if not options.local:  # this host may lack the GPU that the job demands, and planning needs none
        environment["SEPTUM_ACCELERATOR"] = "cpu"
    return environment


def _plan(workspace: Workspace, options: argparse.Namespace, folder: JobFolder) -> Plan:
    environment = _planning_environment(workspace, options)

    @functools.cache
    def cut_into(shards: int) -> Plan:
        return make_plan(_cmsrun(workspace), _arguments(options), Shard(0, shards), environment, whole=True)

    shards = options.shards or folder.earlier_shards()
    # The earlier number serves only to resume: a trial on one worker must not limit the real job to a few.
    if not shards or not (options.shards or folder.is_as_earlier(cut_into(shards))):
        each = _SHARDS_PER_LOCAL_WORKER if options.local else _SHARDS_PER_WORKER
        shards = min(each * _workers(options), MOST_SHARDS)
    plan = cut_into(shards)
    targets = set()
    for output in plan.outputs:
        merge.check_output(output.path, [options.config, *plan.source_files])
        if (target := os.path.realpath(output.path)) in targets:
            raise SeptumError(f"two outputs are named '{output.path}'")
        targets.add(target)
    return plan


def _workers(options: argparse.Namespace) -> int:
    if not options.scheduler:
        return int(options.local or options.slurm or options.htcondor)
    from septum._cluster.engines import connect

    with connect(options.scheduler) as client:
        return int(sum(client.nthreads().values())) or 16


@contextlib.contextmanager
def _never_collected() -> Iterator[None]:
    """Searching Dask's modules for garbage, while they load and again at exit, would take 0.4 s."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _instead_of_all_cores(options: argparse.Namespace) -> int:
    """The threads of each shard, if the configuration has numberOfThreads = 0."""
    if options.scheduler:
        return 0  # only a worker knows what it has
    if options.local:
        return max(1, allowance.cores() // int(options.local))
    say("numberOfThreads is 0, so each batch job gets one core and one thread; -n asks for more")
    return 1


def _run_missing_shards(workspace: Workspace, options: argparse.Namespace, folder: JobFolder) -> None:
    plan = folder.plan
    missing = [number for number in range(plan.shards) if not folder.keep_if_whole(number)]
    kept = f", of which {plan.shards - len(missing)} are done" if len(missing) < plan.shards else ""
    say(f"{plan.events:,} events in {plan.shards} shards{kept}; logs are in {folder.plan_file.parent}")
    if not missing:
        return

    if options.local:  # the workers' import of Dask then happens once, and at the same time as ours
        multiprocessing.forkserver.set_forkserver_preload(["distributed"])
        multiprocessing.forkserver.ensure_running()
    environment = _planning_environment(workspace, options)
    refuse_divided_products(_cmsrun(workspace), _arguments(options), folder.plan_file, environment)
    folder.named_files.require_unchanged()  # a constructor may have written one
    with _never_collected():
        from septum._cluster import engines
        from septum._cluster.dispatch import Dispatcher

    program, variables = _cmsrun(workspace), workspace.variables() | _SAME_ORDER
    threads = options.threads or plan.threads or _instead_of_all_cores(options)
    arguments = ["-n", str(threads), *_arguments(options)]
    with engines.start(options, len(missing), threads, folder.path) as engine, folder.attempts() as attempts:

        def order(number: int) -> dict[str, Any]:
            return {
                "command": [program, "--shard", f"{number}/{plan.shards}", *arguments],
                "directory": os.getcwd(),
                "variables": variables,
                "task_variable": TASK_VARIABLE,
                "task": {"plan": str(folder.plan_file), "slots": os.path.join(attempts, "slots")},
                "attempts": attempts,
                "done": str(folder.shard(number)),
            }

        Dispatcher(engine, folder, order, options.attempts).run(missing)


def _merge(workspace: Workspace, folder: JobFolder, choices: joining.Choices) -> None:
    folder.require_unchanged()
    merges = [(output.path, folder.parts(output), output.kind) for output in folder.mergeable]
    try:
        joining.join_all(merges, workspace.environment(), choices)
    except SeptumError as error:
        raise SeptumError(f"{error}\nThe shards are kept: submitting the same job again only merges them") from None
    for output in folder.plan.outputs:
        if output in folder.mergeable:
            say(f"wrote {output.path}")
        else:
            _deliver(output, folder)
    folder.note_merged()


def _deliver(output: Output, folder: JobFolder) -> None:
    """Takes the files of a user's own output module out of the work folder, which the next submit empties."""
    shards = folder.plan.shards
    names = [output.path] if shards == 1 else [Shard(number, shards).rename(output.path) for number in range(shards)]
    written = [
        shutil.move(part, name) for part, name in zip(folder.parts(output), names, strict=True) if os.path.exists(part)
    ]
    if written:
        more = f" and {len(written) - 1} more, since the files of '{output.label}' cannot be merged"
        say(f"wrote {written[0]}{more if len(written) > 1 else ''}")
