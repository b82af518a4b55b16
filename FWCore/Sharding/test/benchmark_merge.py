"""The measurements of `septum bench -f merge`. Its arguments are the number of parts and of rounds."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile

import numpy
import ROOT

from septum.workspace import ROOT as CHECKOUT


def histograms(draw):
    for number in range(2000):
        histogram = ROOT.TH1D(f"h{number}", "", 200, -4, 4)
        histogram.FillN(500, draw.normal(size=500), draw.random(500))
        histogram.Write()


def tree(draw, branches, entries):
    made, row = ROOT.TTree("Events", ""), numpy.zeros(branches, "float32")
    for number in range(branches):
        made.Branch(f"b{number}", row[number:], f"b{number}/F")
    for _ in range(entries):
        row[:] = draw.random(branches)
        made.Fill()
    made.Write()


KINDS = {
    "histograms": histograms,
    "wide trees": lambda draw: tree(draw, 1500, 2000),
    "long trees": lambda draw: tree(draw, 50, 200_000),
}


def processor_seconds_of(*command):
    before = os.times()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def entries_in(path):
    with ROOT.TFile(path) as file:
        return {key.GetName(): file[key.GetName()].GetEntries() for key in file.GetListOfKeys()}


def measure(kind, parts, rounds):
    with ROOT.TFile("0.root", "RECREATE"):
        KINDS[kind](numpy.random.default_rng(1))
    inputs = ["0.root", *(shutil.copy("0.root", f"{number}.root") for number in range(1, parts))]
    for name in inputs[1:]:
        with open(name, "ab") as file:
            file.write(name.encode())  # merge refuses a mere copy
    commands = {"merge": [CHECKOUT / "septum", "--no-build", "merge"], "hadd": ["hadd", "-fk", "-v", "0"]}
    seconds = {name: [] for name in commands}
    for number in range(rounds):
        for name in list(commands)[:: -1 if number % 2 else 1]:
            seconds[name].append(processor_seconds_of(*commands[name], "out.root", *inputs))
            assert entries_in("out.root") == {key: parts * entries for key, entries in entries_in("0.root").items()}
            os.remove("out.root")
    for name, times in seconds.items():
        print(f"{kind} {name}:", statistics.median(times))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="septum-bench-") as folder:
        os.chdir(folder)
        for each in KINDS:
            measure(each, int(sys.argv[1]), int(sys.argv[2]))
