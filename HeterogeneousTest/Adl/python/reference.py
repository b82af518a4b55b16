"""The queries again, in NumPy and double precision, by which results are checked where there is no Awkward."""

import itertools
from collections.abc import Iterator, Mapping

import numpy

from HeterogeneousTest.Adl.events import Collection, Events
from HeterogeneousTest.RealData.reference import Array

RANGES = {
    "q1": (0, 200),
    "q2": (15, 60),
    "q3": (15, 60),
    "q4": (0, 200),
    "q5": (0, 200),
    "q6_pt": (15, 40),
    "q6_btag": (0, 1),
    "q7": (15, 200),
    "q8": (0, 200),
}
# Septum takes the sines of floats in single precision. So an event that is within rounding of a cut, of the edge of a
# bin or of a tie may go the other way. The other histograms must be exact.
_FROM_FOUR_VECTORS, _DIFFERING_SHARE = ("q5", "q6_pt", "q6_btag", "q8"), 2e-5

Histograms = Mapping[str, Array]  # each with its underflow and overflow


def binned(name: str, values: Array) -> Array:
    return numpy.bincount(numpy.searchsorted(numpy.linspace(*RANGES[name], 101), values, "right"), minlength=102)


def fault_in(found: Histograms, expected: Histograms) -> str | None:
    if set(found) != set(expected):
        return f"the histograms are {sorted(found)}, not {sorted(expected)}"
    for name, counts in expected.items():
        allowed = 2 + _DIFFERING_SHARE * counts.sum() if name in _FROM_FOUR_VECTORS else 0
        if (differing := abs(found[name] - counts).sum()) > allowed:
            return f"{name} differs from the reference by {differing:.0f} of {counts.sum()} entries"
    return None


def histograms_of(events: Events) -> Histograms:
    met, met_phi = events.numbers["MET_pt"].astype(float), events.numbers["MET_phi"].astype(float)
    jets, electrons, muons = (_Objects(events.collections[prefix]) for prefix in ("Jet", "Electron", "Muon"))
    trijet_pt, trijet_btag = _trijets(jets)
    values = {
        "q1": met,
        "q2": jets.pt,
        "q3": jets.pt[abs(jets.eta) < 1],
        "q4": met[jets.sum_by_event(jets.pt > 40) >= 2],
        "q5": met[_has_z(muons)],
        "q6_pt": trijet_pt,
        "q6_btag": trijet_btag,
        "q7": _clean_sums(jets, electrons, muons),
        "q8": _transverse_masses(met, met_phi, electrons, muons),
    }
    return {name: binned(name, each) for name, each in values.items()}


class _Objects:
    def __init__(self, collection: Collection) -> None:
        self.offsets, self.columns = collection
        self.counts = numpy.diff(self.offsets)
        self.event = numpy.repeat(numpy.arange(len(self.counts)), self.counts)
        self.pt, self.eta, self.phi, mass = (self.columns[name].astype(float) for name in ("pt", "eta", "phi", "mass"))
        z = self.pt * numpy.sinh(self.eta)
        energy = numpy.sqrt(self.pt**2 + z**2 + mass**2)
        self.momenta = self.pt * numpy.cos(self.phi), self.pt * numpy.sin(self.phi), z, energy

    def sum_by_event(self, values: Array) -> Array:
        return numpy.bincount(self.event, values, len(self.counts))

    def combinations(self, size: int) -> Iterator[tuple[Array, Array]]:
        """Events that have equally many objects, with their objects' indices by member, event and combination."""
        for count in numpy.unique(self.counts[self.counts >= size]):
            members = numpy.array(list(itertools.combinations(range(count), size))).T
            alike = numpy.flatnonzero(self.counts == count)
            step = 1 + 30_000 // members.shape[1]  # what stays in the processor's cache
            for start in range(0, len(alike), step):
                events = alike[start : start + step]
                yield events, self.offsets[events, None] + members[:, None]

    def mass(self, members: Array) -> Array:
        x, y, z, energy = (part[members].sum(axis=0) for part in self.momenta)
        return numpy.sqrt(numpy.maximum(energy**2 - x**2 - y**2 - z**2, 0))

    def neutral_mass(self, pairs: Array) -> Array:
        """Infinite for a pair of equal charges."""
        return numpy.where(numpy.not_equal(*self.columns["charge"][pairs]), self.mass(pairs), numpy.inf)


def _has_z(muons: _Objects) -> Array:
    found = numpy.zeros(len(muons.counts), bool)
    for events, pairs in muons.combinations(2):
        found[events] = (abs(muons.neutral_mass(pairs) - 90) <= 30).any(axis=1)
    return found


def _trijets(jets: _Objects) -> tuple[Array, Array]:
    best = numpy.zeros((3, len(jets.counts)), int)
    for events, triples in jets.combinations(3):
        best[:, events] = triples[:, numpy.arange(len(events)), abs(jets.mass(triples) - 172.5).argmin(axis=1)]
    best = best[:, jets.counts >= 3]
    return numpy.hypot(*(part[best].sum(axis=0) for part in jets.momenta[:2])), jets.columns["btag"][best].max(axis=0)


def _clean_sums(jets: _Objects, *flavours: _Objects) -> Array:
    is_clean = jets.pt > 30
    for leptons in flavours:
        near = numpy.flatnonzero(is_clean)
        for rank in range(leptons.counts.max()):
            near = near[leptons.counts[jets.event[near]] > rank]
            lepton = leptons.offsets[jets.event[near]] + rank
            phi = (jets.phi[near] - leptons.phi[lepton] + numpy.pi) % (2 * numpy.pi) - numpy.pi
            is_close = numpy.hypot(jets.eta[near] - leptons.eta[lepton], phi) < 0.4
            is_clean[near[is_close & (leptons.pt[lepton] > 10)]] = False
    return jets.sum_by_event(jets.pt * is_clean)[jets.sum_by_event(is_clean) > 0]


def _transverse_masses(met: Array, met_phi: Array, *flavours: _Objects) -> Array:
    """Leptons are numbered through all flavours."""
    distance, z = numpy.full(len(met), numpy.inf), numpy.zeros((2, len(met)), int)
    first = 0
    for leptons in flavours:
        for events, pairs in leptons.combinations(2):
            distances = abs(leptons.neutral_mass(pairs) - 91.2)
            rows = numpy.flatnonzero(distances.min(axis=1) < distance[events])
            best = distances[rows].argmin(axis=1)
            distance[events[rows]], z[:, events[rows]] = distances[rows, best], first + pairs[:, rows, best]
        first += len(leptons.pt)
    event, pt, phi = (numpy.concatenate([getattr(each, name) for each in flavours]) for name in ("event", "pt", "phi"))
    others = numpy.flatnonzero(numpy.isfinite(distance[event]) & (z[:, event] != numpy.arange(len(event))).all(axis=0))
    others = others[numpy.lexsort((-pt[others], event[others]))]
    events, firsts = numpy.unique(event[others], return_index=True)
    hardest = others[firsts]
    return numpy.sqrt(2 * met[events] * pt[hardest] * (1 - numpy.cos(met_phi[events] - phi[hardest])))
