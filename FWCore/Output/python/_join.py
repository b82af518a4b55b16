"""septumJoinEvents, which `septum merge` uses: joins event files by a job that copies all they hold."""

import argparse
import os
import subprocess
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
    parser.add_argument("--is-event-file", metavar="FILE", help="only exit with 0 if PoolOutputModule wrote it, else 1")
    parser.add_argument("output", nargs="?")
    parser.add_argument("list", nargs="?", help="a file with the inputs' paths, each ended by a NUL byte")
    options = parser.parse_args()
    if options.is_event_file is not None:
        dump = ["edmProvDump", "--brief", f"file:{os.path.abspath(options.is_event_file)}"]
        return subprocess.run(dump, capture_output=True).returncode
    if options.list is None:
        parser.error("name the output and the list")
    sys.stdout.flush()
    os.execvp("cmsRun", ["cmsRun", "-c", _CONFIGURATION, "--", os.path.abspath(options.output), options.list])
