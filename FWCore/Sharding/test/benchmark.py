"""The measurements of `septum bench -f cluster`. Its arguments are the job's seconds, the rounds and the files."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy
import pyarrow.parquet
import uproot
from sharded_jobs import CONFIG, histograms_in

from septum._shards.plan import make_plan
from septum._shards.shard import Shard
from septum.workspace import ROOT

EVENTS, ENTRIES, COLUMNS, SHARDS = 2400, 1000, 1000, 100


def seconds_of(*command):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def steps_for(seconds):
    trial_steps, trial_events = 200_000, 200
    idle, busy = (seconds_of("cmsRun", CONFIG, "--events", trial_events, "--steps", n) for n in (0, trial_steps))
    return round(trial_steps * trial_events / (busy - idle) * seconds / EVENTS)


def measure_workers(seconds, rounds):
    """The order alternates, so that a machine that drifts favours neither."""
    job = [CONFIG, "--steps", steps_for(seconds), "--events", EVENTS]
    for number in range(rounds):
        for workers in (1, 2)[:: -1 if number % 2 else 1]:
            shutil.rmtree("septum-work", ignore_errors=True)
            submit = [ROOT / "septum", "--no-build", "submit", "--local", workers]
            taken = seconds_of(*submit, *job, "--histograms", f"{workers}.root")
            print(f"round {number} workers {workers}:", taken)
        merged = histograms_in("2.root")
        assert merged == histograms_in("1.root") and len(merged["tree"]) == EVENTS


def write(path, form, columns):
    if form == "Parquet":
        return pyarrow.parquet.write_table(pyarrow.table(columns), path)
    with uproot.recreate(path) as file:
        (file.mktree if form == "TTree" else file.mkrntuple)("Events", dict.fromkeys(columns, "uint32"))
        file["Events"].extend(columns)


def measure_planning(form, files):
    entries = numpy.arange(ENTRIES, dtype="uint32")
    columns = {"event": entries + 1, "luminosityBlock": entries // 300 + 1, "value": entries}
    columns |= {f"value{number:04}": entries for number in range(COLUMNS - len(columns))}
    write(f"{form}.original", form, columns)
    Path(form).mkdir()
    names = [f"{form}/{number}" for number in range(files)]
    for name in names:
        os.link(f"{form}.original", name)
    start = time.perf_counter()
    plan = make_plan("cmsRun", [str(CONFIG), "--repeats", "--files", *names], Shard(0, SHARDS), os.environ, whole=True)
    print(f"planning {form}:", time.perf_counter() - start)
    assert plan.events == files * ENTRIES
    shutil.rmtree(form)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="septum-bench-") as folder:
        os.chdir(folder)
        measure_workers(float(sys.argv[1]), int(sys.argv[2]))
        for each in ("TTree", "RNTuple", "Parquet"):
            measure_planning(each, int(sys.argv[3]))
