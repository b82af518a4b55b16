"""Runs the function of config/python_cfg.py over uproot.iterate. Takes a file, and how many of its events to read."""

import runpy
import sys
from pathlib import Path

import awkward as ak
import uproot

NAMES = ("pt", "eta", "phi", "mass", "charge")
# Larger and smaller steps are slower, as is uproot's default.
STEP = 250_000

path, most = sys.argv[1], int(sys.argv[2])
sys.argv[1:] = [f"inputFiles={path}"]
job = runpy.run_path(str(Path(__file__).parents[3] / "config/python_cfg.py"))

events, found, mass_sum = 0, 0, 0.0
with uproot.open(path) as file:
    for columns in file["Events"].iterate([f"Muon_{name}" for name in NAMES], step_size=STEP, entry_stop=most):
        masses = job["pair_masses"](ak.zip({name: columns[f"Muon_{name}"] for name in NAMES}))
        events += len(masses)
        masses = masses[masses != job["NO_PAIR"]]
        found += len(masses)
        mass_sum += masses.sum()
print(f"dimuon: {events} events, {found} pairs" + (f", mean mass {mass_sum / found:.2f} GeV" if found else ""))
