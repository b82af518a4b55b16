"""Jobs that write and read event files, with the modules of StoredThings.cc."""

import textwrap

import pytest

from septum.build import tools
from septum.workspace import IS_BUNDLE

_PREAMBLE = """
u = cms.untracked
process = cms.Process({process!r})
process.MessageLogger.cerr.FwkReport.limit = 0
process.maxEvents.input = {events}
inputs = {inputs!r}
process.source = cms.Source("PoolSource", fileNames=u.vstring(*inputs)) if inputs else cms.Source("EmptySource")
if {output!r}:
    process.out = cms.OutputModule("PoolOutputModule", fileName=u.string({output!r}))
    process.end = cms.EndPath(process.out)

def run(**modules):
    for label, module in modules.items():
        setattr(process, label, module)
        setattr(process, label + "Path", cms.Path(module))

def select(*paths):
    process.out.SelectEvents = u.PSet(SelectEvents=cms.vstring(*paths))

def keep(*commands):
    process.out.outputCommands = u.vstring(*commands)
"""

# Two runs of two lumis of three events.
MAKE_THINGS = """
process.source.numberEventsInLuminosityBlock = u.uint32(3)
process.source.numberEventsInRun = u.uint32(6)
run(things=cms.EDProducer("ThingMaker"))
process.isEven = cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(2), offset=cms.uint32(0))
process.even = cms.Path(process.isEven)
"""
CHECK_THINGS = 'run(check=cms.EDAnalyzer("ThingChecker"), scopes=cms.EDAnalyzer("ScopePrinter"))\n'


def job(*texts: str, process: str = "FIRST", inputs: tuple = (), output: object = "", events: int = -1) -> str:
    names = {"process": process, "inputs": list(map(str, inputs)), "output": str(output), "events": events}
    return _PREAMBLE.format(**names) + "".join(map(textwrap.dedent, texts))


def require(suffix: str) -> str:
    """Skips the test unless files with this ending can be written and read back."""
    if suffix == "root" and (IS_BUNDLE or not tools.find("root")):
        pytest.skip("ROOT is not installed")
    pytest.importorskip("uproot" if suffix == "root" else "pyarrow")
    return suffix


def read(path, table: str = "Events", fields: list[str] | None = None) -> dict[str, list]:
    """As a user would, with no library of ours."""
    if path.suffix == ".root":
        import uproot

        with uproot.open({path: None}) as file:
            arrays = file[table].arrays(fields)
            return {name: arrays[name].tolist() for name in arrays.fields}
    import base64

    import pyarrow.parquet

    if table != "Events":
        path = pyarrow.BufferReader(
            base64.b64decode(pyarrow.parquet.read_metadata(path).metadata[f"septum.{table}".encode()])
        )
    return pyarrow.parquet.ParquetFile(path).read(fields).to_pydict()


def lines(result, *starts: str) -> list[str]:
    return [line for line in result.stdout.splitlines() if line.startswith(starts)]
