"""Translates the MessageLogger of older configurations, with its lists of names, into today's form."""

from __future__ import annotations

from ._defaults import OLD_LOGGER_LISTS
from ._errors import CONFIGURATION, JobError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._parameter import EncodedPSet

_STREAMS = ("cerr", "cout")
_LIMITS = {"limit", "reportEvery", "timespan"}
# These steered only the old logger's own checks and its XML job reports.
_WITHOUT_EFFECT = ("optionalPSet", "placeholder", "generate_preconfiguration_message")


def _section(parent: EncodedPSet, name: str) -> EncodedPSet:
    kind, _, members = parent.setdefault(name, ("PSet", False, {}))
    if kind != "PSet":
        raise JobError(CONFIGURATION, f"'{name}' in MessageLogger must be a cms.untracked.PSet, not a {kind}")
    return members  # type: ignore[no-any-return]


def _flag(section: EncodedPSet, name: str, default: bool) -> bool:
    return bool(section[name][2]) if name in section else default


def _takeList(logger: EncodedPSet, name: str) -> list[str]:
    kind, _, names = logger.pop(name, ("vstring", False, []))
    if kind != "vstring":
        raise JobError(CONFIGURATION, f"MessageLogger.{name} must be a cms.untracked.vstring, not a {kind}")
    return list(dict.fromkeys(names))


def _dropWithoutEffect(section: EncodedPSet) -> None:
    for name in _WITHOUT_EFFECT:
        section.pop(name, None)
    for kind, _, members in section.values():
        if kind == "PSet":
            _dropWithoutEffect(members)


def _addStatistics(logger: EncodedPSet, name: str) -> None:
    """A statistics entry is a destination, or a PSet that names the `output` and the `threshold` of the summary."""
    files = _section(logger, "files")
    own = {} if name in _STREAMS or name in files else _section(logger, name)
    if name not in _STREAMS:
        logger.pop(name, None)
    output = own["output"][2] if "output" in own else name
    if _flag(own, "placeholder", False):
        return
    destination = _section(logger if output in _STREAMS else files, output)
    if (not destination and output not in _STREAMS) or not _flag(destination, "enable", True):
        # Nothing but the summary is to go there.
        destination.update({key: own[key] for key in ("filename", "extension") if key in own})
        destination.update(enable=("bool", False, True), threshold=("string", False, "SYSTEM"))
    destination["enableStatistics"] = ("bool", False, True)
    if "threshold" in own:
        destination["statisticsThreshold"] = own["threshold"]


def _translateLists(logger: EncodedPSet) -> None:
    if "destinations" not in logger:
        streams = [name for name in _STREAMS if name == "cerr" or name in logger]
        logger["destinations"] = ("vstring", False, [s for s in streams if _flag(_section(logger, s), "enable", True)])
    destinations, categories, statistics, _ = (_takeList(logger, name) for name in OLD_LOGGER_LISTS)
    files = _section(logger, "files")
    for name in dict.fromkeys([*_STREAMS, *destinations]):
        section = _section(logger, name)
        isListed = name in destinations or (name == "cout" and _flag(section, "enable", False))
        section["enable"] = ("bool", False, isListed and not _flag(section, "placeholder", False))
        if name not in _STREAMS:
            del logger[name]
            if _flag(section, "enable", True):
                _section(files, name).update(section)
    for name in statistics:
        _addStatistics(logger, name)
    # The old logger passed over the settings of a destination that was not listed.
    for name, (kind, _, members) in list(logger.items()):
        if kind == "PSet" and name not in (*_STREAMS, "files", "default", *categories) and set(members) - _LIMITS:
            del logger[name]
    for name in categories:
        if name not in (*_STREAMS, "files", "default"):
            _section(logger, name)


def modernLogger(logger: EncodedPSet) -> EncodedPSet:
    """Changes the encoded service in place, and returns it."""
    if any(name in logger for name in OLD_LOGGER_LISTS):
        _translateLists(logger)
    for name in _STREAMS:
        stream = _section(logger, name)
        if "placeholder" in stream:
            stream.setdefault("enable", ("bool", False, not _flag(stream, "placeholder", True)))
    _dropWithoutEffect(logger)
    return logger
