"""septumJoinEvents, which `septum merge` uses: joins event files by a job that copies all they hold."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

_CONFIGURATION = "import sys\nfrom FWCore.Output._join import joining\nprocess = joining(*sys.argv[1:])"


def joining(output: str, list_file: str) -> Any:
    import FWCore.ParameterSet.Config as cms

    inputs = [os.fsdecode(name) for name in Path(list_file).read_bytes().split(b"\0") if name]
    process = cms.Process("SeptumJoin")
    process.MessageLogger.cerr.threshold = "WARNING"
    process.options.numberOfThreads = 0
    process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(*(f"file:{name}" for name in inputs)))
    process.joined = cms.OutputModule(
        "PoolOutputModule", fileName=cms.untracked.string(f"file:{output}"), joinsFiles=cms.untracked.bool(True)
    )
    process.end = cms.EndPath(process.joined)
    return process


def main() -> int:
    parser = argparse.ArgumentParser(prog="septumJoinEvents", description="Joins event files, in order.")
    parser.add_argument("output")
    parser.add_argument("list", help="a file with the inputs' paths, each ended by a NUL byte")
    options = parser.parse_args()
    sys.stdout.flush()
    os.execvp("cmsRun", ["cmsRun", "-c", _CONFIGURATION, "--", os.path.abspath(options.output), options.list])
