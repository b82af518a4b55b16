"""The configuration language: `import FWCore.ParameterSet.Config as cms`. See docs/configuration.md."""

# ruff: noqa: F401
# The names with a leading underscore are bases that existing configurations pass to `isinstance`.
from ._components import (
    ConditionalTask,
    EDAlias,
    EDAnalyzer,
    EDFilter,
    EDProducer,
    ESPrefer,
    ESProducer,
    ESSource,
    Looper,
    OutputModule,
    ProcessAccelerator,
    SecSource,
    Service,
    Source,
    SubProcess,
    SwitchProducer,
    _Module,
    _TypedParameterizable,
)
from ._errors import missingAttribute as _missingAttribute
from ._graph import _Labelable
from ._identifiers import ESInputTag, EventID, EventRange, InputTag, LuminosityBlockID, LuminosityBlockRange
from ._lists import (
    VESInputTag,
    VEventID,
    VEventRange,
    VInputTag,
    VLuminosityBlockID,
    VLuminosityBlockRange,
    _ValidatingParameterListBase,
    vbool,
    vdouble,
    vint32,
    vint64,
    vstring,
    vuint32,
    vuint64,
)
from ._modifiers import Modifier, ModifierChain, ProcessModifier
from ._namespace import ProcessFragment
from ._parameter import PrintOptions, _ParameterTypeBase
from ._placeholders import obsolete, optional, required, untracked
from ._process import Process
from ._psets import PSet, PSetTemplate, VPSet, _Parameterizable
from ._scalars import FileInPath, _SimpleParameterTypeBase, bool, double, int32, int64, string, uint32, uint64
from ._sequences import (
    EndPath,
    ModuleNodeVisitor,
    Path,
    Schedule,
    Sequence,
    SequencePlaceholder,
    Task,
    TaskPlaceholder,
    _ModuleSequenceType,
    _Sequenceable,
    ignore,
    wait,
)

# Releases that had FinalPath put their output modules on it.
FinalPath = EndPath

__all__ = [
    "ConditionalTask", "EDAlias", "EDAnalyzer", "EDFilter", "EDProducer", "ESInputTag", "ESPrefer", "ESProducer",
    "ESSource", "EndPath", "EventID", "EventRange", "FileInPath", "FinalPath", "InputTag", "Looper",
    "LuminosityBlockID", "LuminosityBlockRange", "Modifier", "ModifierChain", "ModuleNodeVisitor", "OutputModule",
    "PSet", "PSetTemplate", "Path", "PrintOptions", "Process", "ProcessAccelerator", "ProcessFragment",
    "ProcessModifier", "Schedule", "SecSource", "Sequence", "SequencePlaceholder", "Service", "Source", "SubProcess",
    "SwitchProducer", "Task", "TaskPlaceholder", "VESInputTag", "VEventID", "VEventRange", "VInputTag",
    "VLuminosityBlockID", "VLuminosityBlockRange", "VPSet", "bool", "double", "ignore", "int32", "int64", "obsolete",
    "optional", "required", "string", "uint32", "uint64", "untracked", "vbool", "vdouble", "vint32", "vint64",
    "vstring", "vuint32", "vuint64", "wait",
]  # fmt: skip


def __getattr__(name: str) -> object:
    raise _missingAttribute("cms", name, __all__)
