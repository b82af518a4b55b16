"""What sharding needs to know of a job, and to change in it. The job is encoded as FWCore.ParameterSet._job says."""

import hashlib
import json
import os
import re
import stat
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from septum import allowance
from septum.errors import SeptumError

PSet = dict[str, tuple[str, bool, Any]]

HISTOGRAMS, EVENTS, TREES, UNKNOWN = "histograms", "events", "trees", "unknown"
_KINDS = {"TFileService": HISTOGRAMS, "PoolOutputModule": EVENTS, "NanoAODOutputModule": TREES}

# The rest of a job, and of its options, says how it runs and may differ between shards.
_DECISIVE_PARTS = "processName source modules paths aliases services esModules esPrefers psets".split()
_DECISIVE_OPTIONS = "Rethrow TryToContinue IgnoreCompletely modulesToCallForTryToContinue".split()
_LIMITS = ("maxEvents", "maxLuminosityBlocks")
_PORTABLE_TYPE = re.compile(r"alpaka_\w+_a?sync::(.+)")
_MOST_THREADS = 16
_GLOB_NOSORT, _GLOB_BRACE = 1 << 2, 1 << 10


class Output(NamedTuple):
    label: str
    kind: str
    path: str

    @property
    def name_in_folder(self) -> str:
        """For a folder that holds all the outputs of one shard."""
        return self.label + os.path.splitext(self.path)[1]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def take_outputs(job: PSet) -> list[Output]:
    """Leaves only their extensions in the job: where an output goes has no bearing on what it holds."""
    outputs = []
    for label, plugin, parameters in _writers(job):
        path = parameters["fileName"][2].removeprefix("file:")
        outputs.append(Output(label, _KINDS.get(plugin, UNKNOWN), path))
        _set(parameters, "fileName", os.path.splitext(path)[1])
    return outputs


def name_outputs(job: PSet, paths: dict[str, str]) -> None:
    """Those not in `paths` stay discarded."""
    for label, _, parameters in _writers(job):
        _set(parameters, "fileName", paths.get(label, os.devnull))


def mark_as_shard(job: PSet) -> None:
    for _, plugin, parameters in _writers(job):
        if plugin == "TFileService":
            parameters["isShard"] = ("bool", False, True)


def rename_logs(job: PSet, rename: Callable[[str], str]) -> None:
    for label, (kind, _, settings) in _value(job["messageLogger"][2], "files", {}).items():
        if kind == "PSet":
            name = _value(settings, "output", _value(settings, "filename", label))
            if isinstance(name, str) and name not in ("cerr", "cout", os.devnull):
                stem, extension = os.path.splitext(name)
                settings.pop("output", None)
                # Without one, the logger would take the shard's name for the extension.
                own = extension or ("" if _value(settings, "extension", "") else ".log")
                settings["filename"] = ("string", False, rename(stem + own))


def keep_only_source(job: PSet) -> None:
    for part in ("modules", "paths", "aliases", "esModules", "esPrefers"):
        _set(job, part, [])
    name_outputs(job, {})
    if source_type(job) in ("EmptySource", "PoolSource"):  # another may use any service
        _set(job, "services", [each for each in job["services"][2] if each["@service_type"][2] == "DataSetService"])
    job["messageLogger"][2].pop("files", None)
    job["options"][2]["numberOfStreams"] = ("uint32", False, 1)
    if source_type(job) == "PoolSource":  # which counts several files at a time
        job["options"][2]["numberOfThreads"] = ("uint32", False, min(allowance.cores(), _MOST_THREADS))


def refuse_unsplittable(job: PSet) -> None:
    limit = _value(job["maxEvents"][2], "output", -1)
    if any(each >= 0 for each in ([entry[2] for entry in limit.values()] if isinstance(limit, dict) else [limit])):
        raise SeptumError("maxEvents.output is not supported in shards, which cannot know what others have written")


def source_type(job: PSet) -> str:
    return str(job["source"][2]["@module_type"][2])


def has_limit(job: PSet) -> bool:
    return any(_value(job[limit][2], "input", -1) >= 0 for limit in _LIMITS)


def refuse_prescalers(job: PSet) -> None:
    for module in job["modules"][2]:
        if module["@module_type"][2] == "Prescaler" and _value(module, "prescaleFactor", 1) != 1:
            raise SeptumError(
                f"the Prescaler '{module['@module_label'][2]}' would count anew in each shard, and pass other events "
                "than in a single job: use ModuloEventIDFilter, which goes by the event's number"
            )


def configuration_digest(job: PSet) -> str:
    options = job["options"][2]
    job = job | {
        part: (*job[part][:2], _on_any_hardware(job[part][2])) for part in ("modules", "esModules", "services")
    }
    return digest([[job[part] for part in (*_DECISIVE_PARTS, *_LIMITS)], list(map(options.get, _DECISIVE_OPTIONS))])


def _on_any_hardware(components: list[PSet]) -> list[PSet]:
    """Without the back end that each host has chosen for the portable modules."""
    result = []
    for component in components:
        if name := _PORTABLE_TYPE.fullmatch(_value(component, "@module_type", "")):
            component = {key: value for key, value in component.items() if key != "alpaka"}
            component["@module_type"] = ("string", True, name[1])
        if not _value(component, "@service_type", "").startswith("AlpakaService"):
            result.append(component)
    return result


def source_files(job: PSet) -> list[str]:
    names = dict.fromkeys(_strings(job["source"][2]))
    matches = ([name] if _is_file(name) or set(name).isdisjoint("*?[{") else _matches(name) for name in names)
    return [path for paths in matches for path in paths if _is_file(path)]


def _matches(pattern: str) -> list[str]:
    """By the C library, as PoolSource finds them: Python's glob knows neither {a,b} nor [^a]."""
    import ctypes

    class Found(ctypes.Structure):  # glob_t
        _fields_ = (("count", ctypes.c_size_t), ("paths", ctypes.POINTER(ctypes.c_char_p)), ("_", ctypes.c_void_p * 8))

    libc, found = ctypes.CDLL(None), Found()
    libc.glob(os.fsencode(pattern), _GLOB_NOSORT | _GLOB_BRACE, None, ctypes.byref(found))
    paths = sorted(found.paths[position] for position in range(found.count))
    libc.globfree(ctypes.byref(found))
    return list(map(os.fsdecode, paths))


def named_paths(job: PSet) -> list[str]:
    """Any text in a parameter may name a file or folder that its module uses, unless it is a URL or a separator."""
    parts = {part: job[part] for part in ("modules", "services", "esModules")}
    names = [*_strings(parts), *filter(os.path.isdir, _strings(job["source"][2]))]
    return [name for name in dict.fromkeys(names) if name.strip("/") and "://" not in name and "\0" not in name]


def _strings(parameters: PSet) -> Iterator[str]:
    for name, (kind, _, value) in parameters.items():
        if kind in ("PSet", "VPSet"):
            for inner in [value] if kind == "PSet" else value:
                yield from _strings(inner)
        elif kind in ("string", "vstring") and not name.startswith("@"):
            yield from (text.removeprefix("file:") for text in ([value] if kind == "string" else value))
        elif kind == "FileInPath":
            folders = os.environ.get("CMSSW_SEARCH_PATH", "").split(":")
            yield from (os.path.join(folder, value) for folder in folders if folder)


def _is_file(path: str) -> bool:
    try:
        return stat.S_ISREG(os.stat(path).st_mode)
    except (OSError, ValueError):
        return False


def _writers(job: PSet) -> Iterator[tuple[str, str, PSet]]:
    """The label, plugin and parameters of each that writes a file."""
    found = [
        (module["@module_label"][2], module["@module_type"][2], module)
        for module in job["modules"][2]
        if module["@module_edm_type"][2] == "OutputModule"
    ]
    found += [
        ("TFileService", "TFileService", s) for s in job["services"][2] if s["@service_type"][2] == "TFileService"
    ]
    for label, plugin, parameters in found:
        name = _value(parameters, "fileName", None)
        if isinstance(name, str) and name.removeprefix("file:") != os.devnull:
            yield label, plugin, parameters


def _value(parameters: PSet, name: str, default: Any) -> Any:
    return parameters[name][2] if name in parameters else default


def _set(parameters: PSet, name: str, value: object) -> None:
    parameters[name] = (*parameters[name][:2], value)
