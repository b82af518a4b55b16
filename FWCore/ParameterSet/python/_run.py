"""Runs a configuration file, and reports its errors without this package's lines."""

from __future__ import annotations

import gc
import os
import sys

from septum.errors import did_you_mean

from ._defaults import sharedLogger
from ._errors import CONFIG_FILE_READ_ERROR, JobError, describe
from ._modifiers import Modifier
from ._namespace import ProcessFragment
from ._parameter import _Dumpable
from ._process import Process
from ._reads import reads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, ModuleType, TracebackType
    from typing import TypeVar

    Result = TypeVar("Result")

_OWN_PACKAGES = (
    "FWCore.ParameterSet", "FWCore.PythonModules._", "FWCore.PythonUtilities", "FWCore.Utilities",
    "HeterogeneousCore.PythonModules._", "importlib", "_frozen_importlib",
)  # fmt: skip


class Running:
    """A configuration, while `withProcess` runs it."""

    def __init__(self, main: ModuleType, fileName: str, source: str | bytes) -> None:
        self.main, self.fileName, self.source = main, fileName, source
        # Modules that are written in Python use its variables during the job.
        self.isNeededLater = False


running: Running | None = None


def withProcess(argv: list[str], text: str | None, use: Callable[[Process], Result]) -> Result:
    """Runs the file `argv[0]`, or else `text`, as the main module, and hands its `process` to `use`.

    Afterwards the interpreter is as it was, so that another configuration can follow.
    """
    global running
    fileName = argv[0] if text is None else "<command>"
    main = type(sys)("__main__")
    saved = sys.argv, sys.path[:], dict(sys.modules), Process._firstProcess
    sys.argv = list(argv) or ["-c"]
    sys.modules["__main__"] = main
    # At the end, so that a user's `random.py` hides nothing.
    sys.path += ["", os.path.dirname(os.path.abspath(fileName))]
    _startAfresh()
    running = own = Running(main, fileName, text or "")
    reads.start()
    try:
        if text is None:
            main.__file__ = fileName
            own.source = _read(fileName)
        exec(_compiled(own.source, fileName), vars(main))
        return use(_processOf(vars(main), fileName))
    except JobError:
        raise
    except (Exception, KeyboardInterrupt) as error:
        raise JobError(CONFIG_FILE_READ_ERROR, _report(error, fileName, text)) from None
    finally:
        reads.stop()
        running = None
        if not own.isNeededLater:
            vars(main).clear()
        sys.argv, sys.path[:], modules, firstProcess = saved
        _forgetConfigurationModules(modules)
        _startAfresh()
        Process._firstProcess = firstProcess
        gc.collect()  # Closes, and so completes, the files that the configuration left open.
        for stream in (sys.stdout, sys.stderr):
            if stream is not None and not stream.closed:
                stream.flush()


def _startAfresh() -> None:
    Process._firstProcess = True
    sharedLogger.forget()


def _forgetConfigurationModules(before: dict[str, ModuleType]) -> None:
    """Imported `_cfi` files hold labelled and changed objects. Other modules stay: not all can be imported twice."""
    for name, module in list(sys.modules.items()):
        isCandidate = name not in before and not name.startswith(f"{__package__}.")
        values = getattr(module, "__dict__", {}).values() if isCandidate else ()
        if any(issubclass(type(value), (_Dumpable, Modifier, Process, ProcessFragment)) for value in values):
            del sys.modules[name]
            package, _, child = name.rpartition(".")
            getattr(sys.modules.get(package), "__dict__", {}).pop(child, None)
    sys.modules["__main__"] = before["__main__"]


def _read(fileName: str) -> bytes:
    try:
        with open(fileName, "rb") as file:
            source = file.read()
    except OSError as error:
        folder, name = os.path.split(fileName)
        missing = isinstance(error, FileNotFoundError) and os.access(folder or ".", os.R_OK)
        suggestion = did_you_mean(name, os.listdir(folder or ".")) if missing else ""
        message = f"cannot read the configuration file '{fileName}': {error.strerror}{suggestion}"
        raise JobError(CONFIG_FILE_READ_ERROR, message) from None
    if b"\0" in source:
        raise JobError(CONFIG_FILE_READ_ERROR, f"'{fileName}' is not a Python file in UTF-8: it is binary or UTF-16")
    return source


def _compiled(source: str | bytes, fileName: str) -> CodeType:
    try:
        return compile(source, fileName, "exec", dont_inherit=True)
    except RecursionError:
        from ._longsums import compileWithShortSums

        return compileWithShortSums(source, fileName)


def _processOf(namespace: dict[str, object], fileName: str) -> Process:
    process = namespace.get("process")
    if isinstance(process, Process):
        return process
    others = [name for name, value in namespace.items() if isinstance(value, Process)]
    found = f", not {describe(process)}" if "process" in namespace else f", not `{others[0]}`" if others else ""
    raise JobError(CONFIG_FILE_READ_ERROR, f"'{fileName}' must leave a cms.Process in the variable `process`{found}")


def _report(error: BaseException, fileName: str, text: str | None) -> str:
    import linecache

    if text is not None:
        linecache.cache[fileName] = (len(text), None, text.splitlines(keepends=True), fileName)
    return f"error in the configuration '{fileName}':\n{usersTraceback(error)}"


def usersTraceback(error: BaseException) -> str:
    import traceback

    seen, link = set(), error
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        link.__traceback__ = _usersFrames(link.__traceback__)
        link = link.__cause__ or link.__context__  # type: ignore[assignment]
    report = "".join(traceback.format_exception(error)).rstrip()
    if isinstance(error, ModuleNotFoundError) and error.name:
        report += _nearestModule(error.name)
    return report


def _usersFrames(first: TracebackType | None) -> TracebackType | None:
    entries = []
    while first is not None:
        if not str(first.tb_frame.f_globals.get("__name__")).startswith(_OWN_PACKAGES):
            entries.append(first)
        first = first.tb_next
    for entry in reversed(entries):
        entry.tb_next, first = first, entry
    return first


def _nearestModule(name: str) -> str:
    import pkgutil

    package, _, child = name.rpartition(".")
    folders = getattr(sys.modules.get(package), "__path__", []) if package else None
    return did_you_mean(child, (module.name for module in pkgutil.iter_modules(folders)))
