"""One build of one workspace."""

import contextlib
import dataclasses
import fcntl
import importlib.util
import json
import os
import subprocess
import sys
from collections.abc import Iterator

from septum import allowance
from septum.backends import has_driver
from septum.build import ctest_file, editor, extras, generated, includes
from septum.build.plan import Plan
from septum.build.project import Project
from septum.build.settings import Settings, has_compiler
from septum.build.stamp import Stamp, file_state, files_under, write_if_changed
from septum.errors import SeptumError, say
from septum.known_backends import BACKENDS
from septum.workspace import BUILD, PREFIX, ROOT, SETTINGS, TOOL_VARIABLES, Workspace

_BYTES_PER_STEP = 3 << 29  # what g++ may take for one of the larger packages
_COMPILED_INTO_USERS = (".h", ".hh", ".hpp", ".icc", ".inc", ".hip.cc", ".dev.cc")


def build(
    workspace: Workspace, settings: Settings, sources: str, wanted: set[str], jobs: int | None, keep_going: bool
) -> None:
    """`sources` was taken beforehand, so that an edit during the build leaves the tree out of date."""
    with _locked(workspace) as lock:
        stamp = Stamp.load(workspace)
        if stamp.is_current(sources, wanted):
            return
        plan = Plan(Project(workspace, settings), settings)
        missing = _missing_tools(plan, wanted)
        unmet = {each.name: why for each in plan.project.own if (why := plan.project.why_left_out(each))}
        left_out = [*_left_out(plan, wanted), *(why for name, why in unmet.items() if name in wanted)]
        for warning in (*plan.project.toolbox.warnings, *plan.project.warnings, *left_out, *missing):
            say(f"warning: {warning}")
        _refuse_outdated_dependants(plan.project)
        if not workspace.installation:
            includes.refuse_private_includes(plan.project)
            _remember(plan)
        outside = _provide_tools(plan, wanted)
        is_unchanged = stamp.holds_for(sources)
        Stamp.discard(workspace)
        for product in stamp.damaged_products():  # SCons looks only at whether a target exists
            (workspace.top / product).unlink(missing_ok=True)
        products = generated.write_headers(plan.project)
        editor.write_compilation_database(plan)
        products.append(workspace.build / ctest_file.FILE)
        write_if_changed(products[-1], ctest_file.text_for(workspace))
        if workspace.installation:
            products.append(workspace.build / TOOL_VARIABLES)
            write_if_changed(products[-1], json.dumps(plan.project.toolbox.runtime_variables()))
        for name, text in plan.unity_files.items():
            write_if_changed(workspace.top / name, text)
        try:
            succeeded = _run_scons(plan, wanted, jobs, keep_going, lock)
        finally:
            installed = generated.write_scripts(plan.project) + generated.write_indexes(plan)
            generated.remove_obsolete(plan, keep=installed)
            products += installed + generated.write_python(plan)
        if not succeeded:
            raise SeptumError("\n  ".join(["the build failed" + (", perhaps because" if missing else ""), *missing]))
        still_built, outside = (stamp.built, stamp.outside | outside) if is_unchanged else (set(), outside)
        made = [target for target in plan.steps if not target.endswith(".o")]
        names = [*made, *(os.path.relpath(file, workspace.top) for file in products)]
        Stamp.write(workspace, sources, (wanted - unmet.keys()) | still_built, names, outside)


def uses_alpaka(area: Workspace, settings: Settings) -> bool:
    with _locked(area):  # reading an area's project writes its links
        project = Project(area, settings)
    return any(map(project.uses_alpaka, project.products))


@contextlib.contextmanager
def _locked(workspace: Workspace) -> Iterator[int]:
    try:
        workspace.build.mkdir(parents=True, exist_ok=True)
        lock = (workspace.build / ".lock").open("w")
    except OSError as error:
        raise SeptumError(
            f"{workspace.top} is out of date, and {workspace.build} cannot be written ({error.strerror}); "
            "--no-build uses it as it is"
        ) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"waiting for another build in {workspace.build}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock.fileno()


def _left_out(plan: Plan, wanted: set[str]) -> list[str]:
    return [
        f"leaving out {product.name} for {backend}, for want of the tool '{name}': "
        + plan.project.tool(name, backend).missing
        for product in plan.project.products
        for backend, name in plan.project.needs(product).lacking.items()
        if backend in plan.backends and plan.is_wanted(product, backend, wanted)
    ]


def _missing_tools(plan: Plan, wanted: set[str]) -> list[str]:
    builds = plan.wanted_builds(wanted)
    missing = {name: tool.missing for each in builds for name, tool in plan.tools_of(*each).items() if tool.missing}
    return [f"the tool '{name}' is not installed: {advice}" for name, advice in missing.items()]


def _provide_tools(plan: Plan, wanted: set[str]) -> dict[str, str]:
    """Installs those that the goals need. Returns the states of the tools' files, which the stamp must watch."""
    files = []
    for tool in {tool: None for each in plan.wanted_builds(wanted) for tool in plan.tools_of(*each).values()}:
        if tool.packages:
            extras.provide(tool.packages)
            files.append(str(extras.marker_of(tool.packages)))
        files += [*tool.library_files, *(file for folder in tool.header_folders for file in files_under(folder))]
    # A folder of headers may hold the area, as `$LOCALTOP` does.
    return {file: file_state(file) for file in files if not file.startswith(f"{plan.project.workspace.build}/")}


def _refuse_outdated_dependants(project: Project) -> None:
    """Installed code would go on with the old layouts, inline functions and device functions."""
    for name in project.hidden:
        own, installed = (layer.source / name for layer in project.workspace.layers)
        files = (os.path.relpath(file, own) for part in ("interface", "src") for file in files_under(own / part))
        shared = [file for file in files if file.endswith(_COMPILED_INTO_USERS) and (installed / file).is_file()]
        changed = [file for file in shared if (own / file).read_bytes() != (installed / file).read_bytes()]
        if changed and (dependants := project.installed_dependants(name)):
            raise SeptumError(
                f"the area has changed {name}/{changed[0]}, and these installed packages were built with the old one. "
                f"Copy them into the area too: {', '.join(dependants)}"
            )


def _remember(plan: Plan) -> None:
    file = plan.project.workspace.build / SETTINGS
    if not file.exists() and "backends" not in plan.settings.chosen:
        for backend in BACKENDS:
            if obstacle := plan.settings.obstacle(backend):
                say(f"warning: not building for {backend}, so jobs will not use its GPUs: {obstacle}")
            elif backend not in plan.backends and has_compiler(backend):
                backends = ",".join([*plan.backends, backend])
                say(f"to build for {backend}, whose compiler is here but no GPU: ./septum build --backends {backends}")
            elif backend not in plan.backends and has_driver(backend):
                say(f"warning: not building for {backend}: there is a GPU, but no compiler (see docs/backends.md)")
    write_if_changed(file, plan.settings.to_json())


def _run_scons(plan: Plan, wanted: set[str], jobs: int | None, keep_going: bool, lock: int) -> bool:
    workspace = plan.project.workspace
    targets = plan.targets(wanted)
    if not targets:
        return True
    if importlib.util.find_spec("SCons") is None:
        raise SeptumError(f"SCons is not installed in {PREFIX}")
    steps = [dataclasses.asdict(step) for step in plan.steps.values()]
    write_if_changed(workspace.build / "steps.json", json.dumps({"steps": steps, "targets": targets}))
    command = [sys.executable, "-P", "-m", "SCons", "--silent", "--no-site-dir", "-f", str(ROOT / "SConstruct")]
    jobs = jobs or allowance.tasks_at_once(_BYTES_PER_STEP, allowance.cores())
    command += [f"-j{jobs}", f"steps={BUILD}/steps.json"]
    command += ["--keep-going"] if keep_going else []
    # ccache's quick modes miss a new header that hides one read before, as an area's copy of a package does.
    ccache_mode = "CCACHE_NODIRECT" if workspace.installation else "CCACHE_DEPEND"
    environment = workspace.environment() | {"PYTHONPATH": str(ROOT / "python"), ccache_mode: "1"}
    # SCons shares the lock, in case this process is killed.
    with subprocess.Popen(command, cwd=workspace.top, env=environment, stdout=sys.stderr, pass_fds=[lock]) as scons:
        try:
            return scons.wait() == 0
        except KeyboardInterrupt:
            scons.terminate()
            scons.wait()
            raise
