#!/usr/bin/env python3
"""Plots the mass spectrum that config/dimuon_cfg.py writes to its outputFile."""

import argparse
import io
import os
import sys

import numpy
import uproot
from matplotlib.figure import Figure

from septum.errors import SeptumError
from septum.files import write_whole

RESONANCES = {"J/ψ": 3.097, "Z": 91.19}  # GeV
LIGHTEST = 0.25  # GeV; a little above the mass of two muons


def draw(counts: numpy.ndarray, edges: numpy.ndarray, title: str) -> Figure:
    # The histogram's bins are joined into ones that look equally wide on a logarithmic axis.
    bins = int(numpy.clip(4 * numpy.sqrt(counts.sum()), 40, 300))
    kept = numpy.unique(numpy.searchsorted(edges[:-1], numpy.geomspace(LIGHTEST, edges[-1], bins)))
    density = numpy.add.reduceat(counts, kept[:-1]) / numpy.diff(edges[kept])

    figure = Figure(figsize=(8, 5), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.stairs(density, edges[kept], fill=True, facecolor="#c9dcf2", edgecolor="#1d5fb4", linewidth=1)
    axes.set(xscale="log", yscale="log", xlabel="Mass of the muon pair (GeV)", ylabel="Pairs per GeV")
    axes.set(xlim=edges[kept[[0, -1]]], ylim=(density[density > 0].min() / 2, density.max() * 5))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_title(f"{title}: {counts.sum():,.0f} pairs below {edges[-1]:g} GeV", parse_math=False)
    for name, mass in RESONANCES.items():
        axes.axvline(mass, ymax=0.92, color="#b45309", linestyle=":")
        axes.text(mass, 0.93, name, transform=axes.get_xaxis_transform(), color="#b45309", ha="center", size=13)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="a ROOT file with the histogram dimuon/mass")
    parser.add_argument("-o", "--output", default="dimuon.png", help="a .png, .svg or .pdf file (default: dimuon.png)")
    parser.add_argument("--title", help="default: the file's name")
    options = parser.parse_args()
    try:
        with open(options.file, "rb") as stream:  # uproot would give a meaning to a colon in the name
            counts, edges = uproot.open(stream)["dimuon/mass"].to_numpy()
    except (OSError, ValueError, KeyError, uproot.DeserializationError) as error:
        sys.exit(f"cannot read the histogram dimuon/mass from {options.file}: {error}")
    if not counts[edges[:-1] >= LIGHTEST].any():
        sys.exit(f"there is no pair to plot in {options.file}")
    picture = io.BytesIO()
    try:
        figure = draw(counts, edges, options.title or os.path.basename(options.file))
        figure.savefig(picture, format=os.path.splitext(options.output)[1][1:] or "png")
        write_whole(options.output, picture.getvalue())
    except (ValueError, SeptumError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
