"""Turns a configuration into the one PSet from which cmsRun builds its job.

A PSet is encoded as `{name: (typeName, tracked, value)}`, with nothing in it but Python's own types.
"""

from __future__ import annotations

import os
import sys

from septum import first_use
from septum.errors import SeptumError, did_you_mean

from ._accelerators import applyAccelerators, resolvedModule
from ._components import _Module
from ._emptymask import refuseEmptyMask
from ._errors import CONFIGURATION, JobError
from ._logger import modernLogger
from ._namespace import MODULE_GROUPS
from ._process import Process
from ._run import withProcess
from ._selection import Selection
from ._sequences import EndPath, pathEntries
from ._settings import checkedMaxEvents, checkedOptions, checkedSettings, refuseMisspeltLabels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._parameter import EncodedPSet

__all__ = ["JobError", "encode", "load"]


def load(argv: list[str], text: str | None = None) -> EncodedPSet:
    """Runs the file `argv[0]`, or else `text`. Raises JobError, or the configuration's own SystemExit."""
    if first_use.PortableFiles not in sys.meta_path:
        sys.meta_path.append(first_use.PortableFiles)
    # NumPy's libraries read these when it is imported, and would otherwise take all cores, whatever the job has.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    return withProcess(argv, text, encode)


def _tracked(typeName: str, **values: Any) -> EncodedPSet:
    return {name: (typeName, True, value) for name, value in values.items()}


class _Encoder:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._psets = process._groups["psets"]

    def value(self, label: str, value: Any) -> Any:
        try:
            return value._encodeValue(self._psets, 0)
        except (ValueError, RecursionError) as error:
            raise JobError(CONFIGURATION, f"process.{label}: {error}") from None

    def component(self, label: str, component: Any, **injected: str) -> EncodedPSet:
        strings = _tracked("string", **{f"@{name}": text for name, text in injected.items()})
        return {**self.value(label, component), **strings}

    def module(self, label: str, module: Any) -> EncodedPSet:
        encoded = self.component(
            label, module, module_label=label, module_type=module._type, module_edm_type=module._cmsName
        )
        if not isinstance(module, _Module) or module._definition is None:
            return encoded
        try:
            return module._definition.encode(label, encoded)
        except ValueError as error:
            raise JobError(CONFIGURATION, f"process.{label}: {error}") from None

    def modules(self, modules: dict[str, Any]) -> list[EncodedPSet]:
        return [self.module(label, resolvedModule(self._process, label, module)) for label, module in modules.items()]


def _provideOnFirstUse(components: dict[str, Any]) -> None:
    try:
        for component in components.values():
            if component._type == first_use.PLUGIN:
                first_use.provide_plugin()
            first_use.provide_portable(component._type)
    except SeptumError as error:
        raise JobError(CONFIGURATION, str(error)) from None


def _encodePath(name: str, path: Any, selection: Selection) -> EncodedPSet:
    entries = list(pathEntries(path))
    return {
        **_tracked("string", name=name),
        **_tracked("bool", isEndPath=isinstance(path, EndPath)),
        **_tracked("vstring", modules=[selection.labels.of(entry._operand) for entry in entries]),
        **_tracked("vstring", actions=[entry._action for entry in entries]),
        **_tracked("vuint32", waits=[position for position, entry in enumerate(entries) if entry._waits]),
    }


def _preferredLabel(process: Process, prefer: Any) -> str:
    esModules = process._inGroups("es_producers", "es_sources")
    candidates = [name for name, module in esModules.items() if module._type == prefer._type]
    target = prefer._targetLabel or (candidates[0] if len(candidates) == 1 else prefer._type)
    if target not in candidates:
        raise JobError(
            CONFIGURATION,
            f"process.{prefer._label} prefers '{target}', which is no ES module of type '{prefer._type}'"
            + did_you_mean(target, esModules),
        )
    return str(target)


def encode(process: Process) -> EncodedPSet:
    refuseMisspeltLabels(process)
    options = checkedOptions(process)
    backend = applyAccelerators(process, list(options.accelerators))
    Process.resolve(process)
    if "source" not in process._components:
        raise JobError(CONFIGURATION, "the process has no source; give it one: process.source = cms.Source(...)")
    refuseEmptyMask(process._components["source"])
    if process._components["source"]._type == "PoolSource" and getattr(process._components["source"], "dataSets", ()):
        from ._accounting import addAccounting  # no other job needs it

        addAccounting(process)

    encoder, selection = _Encoder(process), Selection(process)
    services = selection.inGroups("services")
    logger = services.pop("MessageLogger", None)
    esModules = selection.inGroups("es_producers", "es_sources")
    for components in (selection.inGroups(*MODULE_GROUPS), esModules, services):
        _provideOnFirstUse(components)
    preferences = [(_preferredLabel(process, prefer), prefer) for prefer in process._groups["es_prefers"].values()]
    settings = {
        "options": options,
        "maxEvents": checkedMaxEvents(process),
        "maxLuminosityBlocks": checkedSettings(process, "maxLuminosityBlocks"),
    }
    psets = {label: pset for label, pset in process._inGroups("psets", "vpsets").items() if label not in settings}
    return {
        **_tracked("string", processName=process._name),
        **_tracked(
            "PSet",
            source=encoder.module("source", process._components["source"]),
            messageLogger=modernLogger({} if logger is None else encoder.value("MessageLogger", logger)),
            psets={label: (pset._cmsName, pset._tracked, encoder.value(label, pset)) for label, pset in psets.items()},
            backend={
                **_tracked("string", name=backend.name, label=backend.label),
                **_tracked("vstring", devices=list(backend.devices), warnings=list(backend.warnings)),
            },
            **{label: encoder.value(label, pset) for label, pset in settings.items()},
        ),
        **_tracked(
            "VPSet",
            modules=encoder.modules(selection.inGroups(*MODULE_GROUPS)),
            paths=[_encodePath(name, path, selection) for name, path in selection.paths.items()],
            aliases=[encoder.component(name, x, module_label=name) for name, x in process._groups["aliases"].items()],
            services=[encoder.component(name, service, service_type=name) for name, service in services.items()],
            esModules=encoder.modules(esModules),
            esPrefers=[encoder.module(target, prefer) for target, prefer in preferences if target in esModules],
        ),
    }
