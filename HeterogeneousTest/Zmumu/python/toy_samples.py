"""Writes toy samples in NanoAOD's layout for config/zmumu_cfg.py: data.root, dy.root and ttbar.root.

The data are drawn from the same two models as the simulation, for a luminosity of 10/pb.
"""

import warnings
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import uproot

LUMINOSITY = 10
DY_PB, TTBAR_PB = 3500, 225
_MUON_MASS = 0.10566


def drell_yan(random: np.random.Generator, events: int) -> Any:
    """A third of the bosons decay into muons, alike in all directions."""
    count = np.count_nonzero(has_muons := random.random(events) < 1 / 3)
    mass = np.clip(91.19 + 1.25 * random.standard_cauchy(count), 50, 500)
    pt, rapidity, phi = random.gamma(1.3, 11, count), random.normal(0, 2.1, count), random.uniform(0, 2 * np.pi, count)
    boson = np.array([pt * np.cos(phi), pt * np.sin(phi), np.hypot(mass, pt) * np.sinh(rapidity)])
    energy = np.hypot(mass, pt) * np.cosh(rapidity)
    direction = random.normal(size=(3, count))
    at_rest = direction / np.linalg.norm(direction, axis=0) * mass / 2
    first = at_rest + boson * (np.sum(boson * at_rest, axis=0) / (mass * (energy + mass)) + 1 / 2)
    x, y, z = np.stack([first, boson - first], axis=-1).reshape(3, -1)
    measured = np.hypot(x, y) * random.normal(1, 0.02, 2 * count)
    return _muons(2 * has_muons, measured, np.arcsinh(z / np.hypot(x, y)), np.arctan2(y, x))


def top_pairs(random: np.random.Generator, events: int) -> Any:
    """Up to three muons that know nothing of each other."""
    sizes = random.choice(4, events, p=[0.5, 0.25, 0.2, 0.05])
    count = sizes.sum()
    return _muons(sizes, random.gamma(3, 17, count), random.normal(0, 1.2, count), random.uniform(-np.pi, np.pi, count))


def _muons(sizes: Any, pt: Any, eta: Any, phi: Any) -> Any:
    columns = {"pt": pt, "eta": eta, "phi": phi, "mass": np.full(len(pt), _MUON_MASS)}
    charge = (np.arange(len(pt)) % 2 * 2 - 1).astype("int32")
    return ak.unflatten(ak.zip({k: v.astype("float32") for k, v in columns.items()} | {"charge": charge}), sizes)


def write(path: Path, muons: Any, weights: Any = None) -> None:
    """With weights it is simulation, which is skimmed: events without muons are left out, and only Runs knows them."""
    number = np.arange(len(muons), dtype="uint64")
    run = np.full(len(muons), 194050 if weights is None else 1, "uint32")
    events = {"run": run, "luminosityBlock": (number // 500 + 1).astype("uint32"), "event": number + 1, "Muon": muons}
    runs = {"run": run[:1]}
    if weights is not None:
        events["genWeight"] = weights
        sums = {"genEventSumw": weights.sum(dtype=float), "genEventSumw2": np.square(weights).sum(dtype=float)}
        runs |= {name: np.array([value]) for name, value in (sums | {"genEventCount": len(weights)}).items()}
    kept = ak.to_numpy(ak.num(muons) > 0)
    with uproot.recreate(path) as file:
        for name, columns in ("Events", {k: v[kept] for k, v in events.items()}), ("Runs", runs):
            types = {k: v.type.content if isinstance(v, ak.Array) else v.dtype for k, v in columns.items()}
            file.mktree(name, types).extend(columns)


def write_samples(folder: Path) -> None:
    random = np.random.default_rng(2012)
    recorded = [
        model(random, random.poisson(pb * LUMINOSITY)) for model, pb in ((drell_yan, DY_PB), (top_pairs, TTBAR_PB))
    ]
    data = ak.concatenate(recorded)
    write(folder / "data.root", data[random.permutation(len(data))])
    for name, model, events in ("dy", drell_yan, 150_000), ("ttbar", top_pairs, 20_000):
        weights = random.choice(np.array([2.5e4, -2.5e4], "float32"), events, p=[0.9, 0.1])
        write(folder / f"{name}.root", model(random, events), weights)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="awkward")
    write_samples(Path.cwd())
