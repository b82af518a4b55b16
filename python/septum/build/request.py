"""Decides, quickly and without writing, whether anything must be built."""

from collections.abc import Mapping

from septum.build import goals
from septum.build.settings import Settings
from septum.build.stamp import Stamp, describe_sources, file_state
from septum.errors import SeptumError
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
    if IS_BUNDLE:
        if request.changes or workspace.installation:
            raise SeptumError("a bundle cannot build: use a checkout, and make the bundle again")
        return
    installation = workspace.layers[-1]
    settings = Settings.load(installation).changed(request.changes)
    if IS_WHEEL:
        from septum.wheel.installed import area_settings, refuse_changes

        refuse_changes(request.changes)
        settings = area_settings(settings) if workspace.installation else settings
    sources = settings.text()
    for layer in reversed(workspace.layers[:-1] if IS_WHEEL else workspace.layers):
        for_benchmarks = request.wanted & {goals.BENCHMARK_CLIENT, goals.BENCHMARKS}
        wanted = request.wanted if layer is workspace else {goals.JOBS} | for_benchmarks
        if layer.installation and request.cpu_suffices:
            wanted = goals.on_cpu(wanted)
        if layer.installation:  # the area's index depends on the installed test plugins
            sources += "".join(map(file_state, sorted(map(str, installation.build.glob("*/lib/plugins.index")))))
        sources = describe_sources(layer, sources)
        if not Stamp.load(layer).is_current(sources, wanted):
            from septum.build.driver import build

            build(layer, settings, sources, Request(wanted, request.jobs, request.keep_going))
