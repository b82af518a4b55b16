"""What every process has from the start."""

from __future__ import annotations

from ._components import Service
from ._placeholders import obsolete, optional, required, untracked
from ._psets import PSet
from ._scalars import int32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _options() -> Any:
    return untracked.PSet(
        numberOfThreads=untracked.uint32(1),
        numberOfStreams=untracked.uint32(0),
        numberOfConcurrentRuns=untracked.uint32(1),
        numberOfConcurrentLuminosityBlocks=untracked.uint32(0),
        numberOfEventsInFlight=untracked.uint32(0),
        sizeOfStackForThreadsInKB=optional.untracked.uint32,
        accelerators=untracked.vstring("*"),
        wantSummary=untracked.bool(False),
        watchdogSeconds=untracked.uint32(600),
        dumpOptions=untracked.bool(False),
        printDependencies=untracked.bool(False),
        throwIfIllegalParameter=untracked.bool(True),
        deleteNonConsumedUnscheduledModules=untracked.bool(True),
        fileMode=untracked.string("FULLMERGE"),
        Rethrow=untracked.vstring(),
        TryToContinue=untracked.vstring(),
        SkipEvent=untracked.vstring(),
        FailPath=untracked.vstring(),
        IgnoreCompletely=untracked.vstring(),
        modulesToCallForTryToContinue=untracked.vstring(),
        canDeleteEarly=untracked.vstring(),
        holdsReferencesToDeleteEarly=untracked.VPSet(),
        modulesToIgnoreForDeleteEarly=untracked.vstring(),
        forceEventSetupCacheClearOnNewRun=untracked.bool(False),
        eventSetup=untracked.PSet(
            numberOfConcurrentIOVs=untracked.uint32(0),
            forceNumberOfConcurrentIOVs=untracked.PSet(allowAnyLabel_=required.untracked.uint32),
        ),
        allowUnscheduled=obsolete.untracked.bool,
        emptyRunLumiMode=obsolete.untracked.string,
        makeTriggerResults=obsolete.untracked.bool,
    )


# The process's own PSets, by label.
SETTINGS: dict[str, Callable[[], Any]] = {
    "options": _options,
    "maxEvents": lambda: untracked.PSet(input=optional.untracked.int32, output=optional.untracked.allowed(int32, PSet)),
    "maxLuminosityBlocks": lambda: untracked.PSet(input=untracked.int32(-1)),
}

OLD_LOGGER_LISTS = ("destinations", "categories", "statistics", "fwkJobReports")


class _Logger(Service):
    """The default MessageLogger. The lists of older configurations appear when they are first used."""

    def _addOldList(self, name: str) -> None:
        if name in OLD_LOGGER_LISTS and name not in self.__dict__:
            self.__dict__[name] = untracked.vstring(["cerr"] if name == "destinations" else [])

    def __getattr__(self, name: str) -> Any:
        self._addOldList(name)
        if name == "cerr_stats":
            self.__dict__[name] = untracked.PSet(output=untracked.string("cerr"), threshold=untracked.string("WARNING"))
            self.statistics.append(name)
        return self.__dict__[name] if name in self.__dict__ else super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._addOldList(name)
        super().__setattr__(name, value)
        # The old default listed these files already, so that a configuration had only to describe one.
        if name in ("debugs", "infos", "warnings", "errors"):
            self.destinations.append(name)


def _newLogger() -> Service:
    limits = PSet(
        limit=optional.untracked.int32, reportEvery=optional.untracked.int32, timespan=optional.untracked.int32
    )
    category = optional.untracked.PSetTemplate(limits)
    layout = PSet(
        threshold=optional.untracked.string,
        statisticsThreshold=optional.untracked.string,
        noTimeStamps=optional.untracked.bool,
        noLineBreaks=optional.untracked.bool,
        lineLength=optional.untracked.int32,
        allowAnyLabel_=category,
    )
    destination = PSet(layout, enableStatistics=untracked.bool(False), resetStatistics=untracked.bool(False))
    file = optional.untracked.PSetTemplate(
        destination,
        filename=optional.untracked.string,
        extension=optional.untracked.string,
        output=optional.untracked.string,
    )
    logger = _Logger(
        "MessageLogger",
        cerr=untracked.PSet(destination, enable=untracked.bool(True)),
        cout=untracked.PSet(destination, enable=untracked.bool(False)),
        files=untracked.PSet(allowAnyLabel_=file),
        default=untracked.PSet(layout, limits),
        debugModules=untracked.vstring(),
        suppressDebug=untracked.vstring(),
        suppressInfo=untracked.vstring(),
        suppressFwkInfo=untracked.vstring(),
        suppressWarning=untracked.vstring(),
        suppressError=untracked.vstring(),
        allowAnyLabel_=category,
    )
    logger.cerr = {
        "threshold": "INFO",
        "noTimeStamps": False,
        "INFO": {"limit": 0},
        "default": {"limit": -1},
        "FwkReport": {"limit": -1, "reportEvery": 1},
        "FwkSummary": {"limit": -1, "reportEvery": 1},
        "FwkJob": {"limit": 0},
        "Root_NoDictionary": {"limit": 0},
    }
    return logger


class _SharedLogger:
    """MessageLogger_cfi gives the very logger of the newest process, so that loading it undoes no setting."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._logger: Service | None = None
        self._hasProcess = False

    def current(self) -> Service:
        if self._logger is None:
            self._logger = _newLogger()
        return self._logger

    def forNewProcess(self) -> Service:
        if self._hasProcess:
            self.forget()
        self._hasProcess = True
        return self.current()


sharedLogger = _SharedLogger()
