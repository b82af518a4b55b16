"""The logger that every process has. Loading this file keeps what was set on it before."""

from FWCore.ParameterSet import Config as cms
from FWCore.ParameterSet._defaults import sharedLogger as _sharedLogger

MessageLogger: cms.Service

__all__ = ["MessageLogger", "cms"]


def __getattr__(name: str) -> cms.Service:
    if name != "MessageLogger":
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return _sharedLogger.current()


def __dir__() -> list[str]:
    return __all__
