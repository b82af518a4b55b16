"""Generates the input files, which have the same jets and differ in their lumis."""

import os
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy
import pyarrow
import pyarrow.parquet

from FWCore.Benchmark.script import generated_input
from HeterogeneousTest.RealData.reference import Array, Reference, bins_of

ONE_LUMI, LUMIS_OF_20, LUMIS_OF_3, INTERLEAVED, LUMIS_OF_1 = "one-lumi", "of-20", "of-3", "interleaved", "of-1"
_EVENTS_IN_LUMI = {ONE_LUMI: 2**62, LUMIS_OF_20: 20, LUMIS_OF_3: 3, LUMIS_OF_1: 1}
_SEED = 1725
_MEAN_JETS = 4.5


class _RowGroup(NamedTuple):
    first: int
    offsets: Array
    jets: dict[str, Array]


def rounded(values: Array, bits: int) -> Array:
    """NanoAOD keeps only so many bits of a mantissa, which decides how well a file compresses."""
    dropped = 23 - bits
    words = values.astype(numpy.float32).view(numpy.uint32)
    return ((words + (1 << (dropped - 1))) >> dropped << dropped).view(numpy.float32)


def _generate(first: int, events: int) -> _RowGroup:
    random = numpy.random.default_rng([_SEED, first])
    offsets = numpy.concatenate([[0], random.poisson(_MEAN_JETS, events).cumsum()]).astype(numpy.int32)
    count = offsets[-1]
    pt = 15 + random.exponential(35, count)
    jets = {
        "pt": rounded(pt, 10),
        "eta": rounded(random.normal(0, 1.6, count).clip(-4.7, 4.7), 12),
        "phi": rounded(random.uniform(-numpy.pi, numpy.pi, count), 12),
        "mass": rounded(pt * random.uniform(0.05, 0.25, count), 10),
    }
    return _RowGroup(first, offsets, jets)


def _table(group: _RowGroup, lumis: str) -> pyarrow.Table:
    entries = group.first + numpy.arange(len(group.offsets) - 1)
    if lumis == INTERLEAVED:
        lumi = numpy.random.default_rng([_SEED + 1, group.first]).integers(4, size=len(entries))
    else:
        lumi = entries // _EVENTS_IN_LUMI[lumis]
    ids = {
        "run": numpy.ones(len(entries), numpy.uint32),
        "luminosityBlock": (lumi + 1).astype(numpy.uint32),
        "event": (entries + 1).astype(numpy.uint64),
    }
    jets = {f"Jet_{name}": pyarrow.ListArray.from_arrays(group.offsets, values) for name, values in group.jets.items()}
    return pyarrow.table(ids | jets)


class Inputs:
    def __init__(self, folder: Path, events: int, row_group: int) -> None:
        self._folder = folder / f"{events}-events-in-groups-of-{row_group}"
        self._events, self._row_group = events, row_group
        self._reference = self._folder / "reference.npy"

    def file(self, lumis: str) -> Path:
        return self._folder / f"{lumis}.parquet"

    def events(self, lumis: str) -> int:
        """Lumis of one event are read on two cores only."""
        return self._events // 10 if lumis == LUMIS_OF_1 else self._events

    def provide(self, wanted: Iterable[str]) -> Reference:
        """Writes what the folder lacks."""
        missing = [lumis for lumis in wanted if not self.file(lumis).exists()]
        if missing or not self._reference.exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            self._write_all(missing)
        return Reference(numpy.load(self._reference))

    def _write_all(self, missing: list[str]) -> None:
        # A file is written by one thread, which takes longest: the writers start with the first row group.
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool, ThreadPoolExecutor(len(missing) + 1) as writers:
            firsts = range(0, self._events, self._row_group)
            groups = [pool.submit(_generate, first, min(self._row_group, self._events - first)) for first in firsts]
            files = [writers.submit(self._write, lumis, groups) for lumis in missing]
            if not self._reference.exists():
                bins = pool.map(lambda group: bins_of(group.result().offsets, **group.result().jets), groups)
                with generated_input(self._reference) as draft:
                    numpy.save(draft, numpy.concatenate(list(bins)))
            for file in files:
                file.result()

    def _write(self, lumis: str, groups: list[Future[_RowGroup]]) -> None:
        schema = _table(_generate(0, 1), lumis).schema
        with (
            generated_input(self.file(lumis)) as draft,
            pyarrow.parquet.ParquetWriter(draft, schema, compression="zstd") as writer,
        ):
            for group in map(Future.result, groups):
                if group.first >= self.events(lumis):
                    break
                writer.write_table(_table(group, lumis)[: self.events(lumis) - group.first], self._row_group)
