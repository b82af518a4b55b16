"""The analysis again, in NumPy and double precision, by which every result is checked."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy

Array = Any  # NumPy's stubs are not read

# As in TrijetPt.h.
TOP_MASS, MOST_JETS, BINS, BIN_WIDTH = 172.5, 16, 128, 4

# In single precision, an event at the edge of a bin, or with two trijets that nearly tie, may land in another bin.
_MOVED_SHARE, _MOVED_EVENTS = 1e-4, 2


def bins_of(offsets: Array, pt: Array, eta: Array, phi: Array, mass: Array) -> Array:
    """The bin of each event."""
    pt, eta, phi, mass = (column.astype(float) for column in (pt, eta, phi, mass))
    z = pt * numpy.sinh(eta)
    momenta = pt * numpy.cos(phi), pt * numpy.sin(phi), z, numpy.sqrt(pt**2 + z**2 + mass**2)
    counts = numpy.minimum(numpy.diff(offsets), MOST_JETS)
    bins = numpy.zeros(len(counts), numpy.uint8)
    for count in range(3, MOST_JETS + 1):
        triples = numpy.array(list(itertools.combinations(range(count), 3))).T
        alike = numpy.flatnonzero(counts == count)
        step = 100_000 // triples.shape[1]  # what stays in the processor's cache
        for start in range(0, len(alike), step):
            events = alike[start : start + step]
            jets = offsets[events] + numpy.arange(count)[:, None]
            bins[events] = _bins_of_best([part[jets] for part in momenta], triples)
    return bins


def _bins_of_best(momenta: list[Array], triples: Array) -> Array:
    """Each part of `momenta` has a row for each jet and a column for each event."""
    x, y, z, energy = (part[triples[0]] + part[triples[1]] + part[triples[2]] for part in momenta)
    pt_squared = x**2 + y**2
    distance = abs(numpy.sqrt(numpy.maximum(energy**2 - z**2 - pt_squared, 0)) - TOP_MASS)
    pt = numpy.sqrt(numpy.take_along_axis(pt_squared, distance.argmin(axis=0)[None], axis=0)[0])
    return numpy.minimum(1 + pt // BIN_WIDTH, BINS - 1)


class Reference:
    def __init__(self, bins: Array) -> None:
        self._bins = bins
        self._histograms: dict[int, Array] = {}
        self._first_results: dict[tuple[str, int], Sequence[int]] = {}

    def histogram(self, events: int) -> Array:
        if events not in self._histograms:
            self._histograms[events] = numpy.bincount(self._bins[:events], minlength=BINS)
        return self._histograms[events]

    def first_bin_of_tail(self, share: float) -> int:
        """The bin from which on the histogram holds most nearly this share of the events."""
        tails = self.histogram(len(self._bins))[::-1].cumsum()[::-1]
        return int(abs(tails - share * len(self._bins)).argmin())

    def fault_in(self, histogram: Sequence[int], events: int, arithmetic: str) -> str | None:
        """Results of the same `arithmetic` must agree with each other exactly."""
        expected = self.histogram(events)
        if sum(histogram) != events:
            return f"the histogram has {sum(histogram)} events, not {events}"
        moved = abs(expected - histogram).sum() // 2
        if histogram[0] != expected[0] or moved > _MOVED_EVENTS + _MOVED_SHARE * events:
            return f"the histogram differs from the reference by {moved} events"
        if histogram != self._first_results.setdefault((arithmetic, events), histogram):
            return "the histogram differs from that of an earlier job over the same events"
        return None
