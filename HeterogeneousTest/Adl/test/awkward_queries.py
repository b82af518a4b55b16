"""The queries as an Awkward user would write them. They share no code with Septum or with the NumPy reference."""

import awkward as ak
import numpy as np


def objects(arrays, prefix, *more):
    """With the components of their four-vectors, in double precision."""
    rows = {name: ak.values_astype(arrays[f"{prefix}_{name}"], float) for name in ("pt", "eta", "phi", "mass", *more)}
    pt, eta, phi = rows["pt"], rows["eta"], rows["phi"]
    energy = np.hypot(pt * np.cosh(eta), rows["mass"])
    return ak.zip(rows | {"x": pt * np.cos(phi), "y": pt * np.sin(phi), "z": pt * np.sinh(eta), "t": energy})


def mass(*parts):
    x, y, z, t = (sum(part[name] for part in parts) for name in "xyzt")
    return np.sqrt(np.maximum(t**2 - x**2 - y**2 - z**2, 0))


def delta_r(a, b):
    return np.hypot(a.eta - b.eta, np.arccos(np.cos(a.phi - b.phi)))


def trijets(jets):
    triples = ak.combinations(jets[ak.num(jets) >= 3], 3)
    a, b, c = ak.unzip(ak.flatten(triples[ak.argmin(abs(mass(*ak.unzip(triples)) - 172.5), axis=1, keepdims=True)]))
    return np.hypot(a.x + b.x + c.x, a.y + b.y + c.y), np.maximum(a.btag, np.maximum(b.btag, c.btag))


def clean_sums(jets, leptons):
    jet, lepton = ak.unzip(ak.cartesian([jets, leptons[leptons.pt > 10]], nested=True))
    clean = jets.pt[(jets.pt > 30) & ~ak.any(delta_r(jet, lepton) < 0.4, axis=2)]
    return ak.sum(clean, axis=1)[ak.num(clean) > 0]


def transverse_masses(met, leptons):
    leptons = ak.with_field(leptons, ak.local_index(leptons), "index")
    a, b = ak.unzip(pairs := ak.combinations(leptons, 2))
    pairs = pairs[(a.flavour == b.flavour) & (a.charge != b.charge)]
    kept = (ak.num(leptons) >= 3) & (ak.num(pairs) > 0)
    met, leptons, pairs = met[kept], leptons[kept], pairs[kept]
    a, b = ak.unzip(ak.flatten(pairs[ak.argmin(abs(mass(*ak.unzip(pairs)) - 91.2), axis=1, keepdims=True)]))
    others = leptons[(leptons.index != a.index) & (leptons.index != b.index)]
    hardest = ak.flatten(others[ak.argmax(others.pt, axis=1, keepdims=True)])
    return np.sqrt(2 * met.pt * hardest.pt * (1 - np.cos(met.phi - hardest.phi)))


def histograms(arrays):
    met = ak.zip({name: ak.values_astype(arrays[f"MET_{name}"], float) for name in ("pt", "phi")})
    jets, electrons, muons = (
        objects(arrays, "Jet", "btag"),
        *(objects(arrays, p, "charge") for p in ("Electron", "Muon")),
    )
    leptons = ak.concatenate([ak.with_field(electrons, 11, "flavour"), ak.with_field(muons, 13, "flavour")], axis=1)
    a, b = ak.unzip(ak.combinations(muons, 2))
    trijet_pt, trijet_btag = trijets(jets)
    queries = {
        "q1": (0, 200, met.pt),
        "q2": (15, 60, jets.pt),
        "q3": (15, 60, jets.pt[abs(jets.eta) < 1]),
        "q4": (0, 200, met.pt[ak.sum(jets.pt > 40, axis=1) >= 2]),
        "q5": (0, 200, met.pt[ak.any((a.charge != b.charge) & (mass(a, b) >= 60) & (mass(a, b) <= 120), axis=1)]),
        "q6_pt": (15, 40, trijet_pt),
        "q6_btag": (0, 1, trijet_btag),
        "q7": (15, 200, clean_sums(jets, leptons)),
        "q8": (0, 200, transverse_masses(met, leptons)),
    }
    return {
        name: np.histogram(ak.to_numpy(ak.ravel(values)), [-np.inf, *np.linspace(low, high, 101), np.inf])[0]
        for name, (low, high, values) in queries.items()
    }
