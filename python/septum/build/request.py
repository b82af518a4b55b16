"""Decides, quickly and without writing, whether anything must be built."""

import copy
from collections.abc import Iterator, Mapping

from septum.backends import has_driver
from septum.build import goals, inference
from septum.build.settings import Settings, has_compiler
from septum.build.stamp import Stamp, describe_sources, file_state
from septum.errors import SeptumError, say
from septum.workspace import IS_BUNDLE, IS_WHEEL, Workspace


class Request:
    def __init__(
        self,
        wanted: set[str],
        jobs: int | None = None,
        keep_going: bool = False,
        changes: Mapping[str, list[str]] | None = None,
        cpu_suffices: bool = False,
    ) -> None:
        self.wanted = wanted
        self.jobs = jobs
        self.keep_going = keep_going
        self.changes = changes or {}  # to the remembered settings
        self.cpu_suffices = cpu_suffices  # after an edit in an area, nobody need wait for a GPU's compiler


def ensure_built(workspace: Workspace, request: Request) -> None:
    for layer, settings, sources, wanted in _outdated(workspace, request):
        from septum.build.driver import build, uses_alpaka  # slow to import, and most runs build nothing

        if layer.installation and goals.PORTABLE not in request.wanted and uses_alpaka(layer, settings):
            wider = copy.copy(request)
            wider.wanted = request.wanted | {goals.PORTABLE}
            ensure_built(workspace, wider)
            return
        build(layer, settings, sources, wanted, request.jobs, request.keep_going)


def is_built(workspace: Workspace, wanted: set[str]) -> bool:
    """For the cpu back end at least."""
    return not any(_outdated(workspace, Request(wanted, cpu_suffices=True)))


def _outdated(workspace: Workspace, request: Request) -> Iterator[tuple[Workspace, Settings, str, set[str]]]:
    """The installation first. An area is judged only once the caller has dealt with that."""
    if IS_BUNDLE:
        if request.changes or workspace.installation:
            raise SeptumError("a bundle cannot build: use a checkout, and make the bundle again")
        return
    installation = workspace.layers[-1]
    settings = Settings.load(installation).changed(request.changes)
    if IS_WHEEL:
        if request.changes:
            raise SeptumError(
                "the build settings of a wheel are fixed: install it again with others, as in "
                "pip install -C backends=cpu,cuda -C arch=sm_90 CHECKOUT (see docs/installing.md)"
            )
        settings = _with_compilers_here(settings) if workspace.installation else settings
    sources = settings.text()
    for layer in reversed(workspace.layers[:-1] if IS_WHEEL else workspace.layers):
        wanted = request.wanted if layer is workspace else _wanted_of_installation(workspace, request.wanted)
        if layer.installation and request.cpu_suffices:
            wanted = goals.on_cpu(wanted)
        if layer.installation:  # the area's index depends on the installed test plugins
            sources += "".join(map(file_state, sorted(map(str, installation.build.glob("*/lib/plugins.index")))))
        sources = describe_sources(layer, sources)
        if not Stamp.load(layer).is_current(sources, wanted):
            yield layer, settings, sources, wanted


def _wanted_of_installation(area: Workspace, wanted: set[str]) -> set[str]:
    result = {goals.FOR_AREAS} | wanted & {goals.BENCHMARK_CLIENT, goals.BENCHMARKS, goals.PORTABLE, *inference.GOALS}
    if inference.is_linked_by(area):
        result.add(goals.INFERENCE)
    return result - {goals.INFERENCE} if inference.is_built_by(area) else result


def _with_compilers_here(installed: Settings) -> Settings:
    """A wheel may come from a machine with more compilers."""
    usable = [backend for backend in installed.backends() if backend == "cpu" or has_compiler(backend)]
    for backend in installed.backends():
        if backend not in usable and has_driver(backend):
            say(f"warning: there is no compiler for {backend}, so the area's device code needs --accelerator cpu")
    return installed.changed({"backends": usable})
