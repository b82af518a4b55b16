"""The measurements of `septum bench -f cluster`. Its arguments are the job's seconds and the number of files."""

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

from septum._cluster.plan import make_plan
from septum._cluster.shard import Shard
from septum.workspace import ROOT

EVENTS, ENTRIES, SHARDS = 2400, 1000, 100


def seconds_of(*command):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure_workers(seconds):
    trial_steps, trial_events = 200_000, 40
    idle, busy = (seconds_of("cmsRun", CONFIG, "--events", trial_events, "--steps", n) for n in (0, trial_steps))
    steps = round(trial_steps * trial_events / (busy - idle) * seconds / EVENTS)
    for workers in (1, 2):
        job = [CONFIG, "--events", EVENTS, "--steps", steps, "--histograms", f"{workers}.root"]
        print(f"workers {workers}:", seconds_of(ROOT / "septum", "--no-build", "submit", *job, "--local", workers))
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
    write("original", form, {"event": entries + 1, "luminosityBlock": entries // 300 + 1, "value": entries})
    Path(form).mkdir()
    names = [shutil.copy("original", f"{form}/{number}") for number in range(files)]
    start = time.perf_counter()
    plan = make_plan("cmsRun", [str(CONFIG), "--files", *names], Shard(0, SHARDS), os.environ, whole=True)
    print(f"planning {form}:", time.perf_counter() - start)
    assert plan.events == files * ENTRIES
    shutil.rmtree(form)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="septum-bench-") as folder:
        os.chdir(folder)
        measure_workers(float(sys.argv[1]))
        for each in ("TTree", "RNTuple", "Parquet"):
            measure_planning(each, int(sys.argv[2]))
