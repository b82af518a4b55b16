"""The benchmark's files, which hold the same events in each format, and the histograms that they must give."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pyarrow.parquet

from FWCore.Benchmark.script import generated_input, run_timed
from HeterogeneousTest.Adl.events import Events, generate
from HeterogeneousTest.Adl.reference import RANGES, Histograms, histograms_of

PARQUET, TTREE, RNTUPLE = "Parquet", "TTree", "RNTuple"
_PIECE = 1 << 18  # events that are generated at once
_ROW_GROUP = 1 << 20  # pyarrow's default


class Inputs:
    """Makes what the folder lacks, when it is first asked for."""

    def __init__(self, folder: Path, events: int) -> None:
        self.events = events
        self._folder = folder / f"{events}-events"
        self._folder.mkdir(parents=True, exist_ok=True)

    def file(self, form: str) -> Path:
        path = self._folder / f"{form}.{'parquet' if form == PARQUET else 'root'}"
        if not path.exists():
            with generated_input(path) as draft:
                {PARQUET: self._write_parquet, TTREE: self._write_tree, RNTUPLE: self._write_ntuple}[form](draft)
        return path

    def reference(self) -> Histograms:
        path = self._folder / "reference.npy"
        if not path.exists():
            with _pool() as pool:
                parts = list(pool.map(lambda first: histograms_of(self._piece(first)), self._firsts()))
            with generated_input(path) as draft:
                numpy.save(draft, [sum(part[name] for part in parts) for name in RANGES])
        return dict(zip(RANGES, numpy.load(path), strict=True))

    def _firsts(self) -> range:
        return range(0, self.events, _PIECE)

    def _piece(self, first: int) -> Events:
        return generate(first, min(_PIECE, self.events - first))

    def _groups(self) -> Iterator[Iterable[Events]]:
        """The pieces of each row group."""
        with _pool() as pool:
            for start in range(0, len(self._firsts()), _ROW_GROUP // _PIECE):
                yield pool.map(self._piece, self._firsts()[start : start + _ROW_GROUP // _PIECE])

    def _write_parquet(self, path: Path) -> None:
        with pyarrow.parquet.ParquetWriter(path, generate(0, 1).to_arrow().schema, compression="zstd") as writer:
            for pieces in self._groups():
                writer.write_table(pyarrow.concat_tables([piece.to_arrow() for piece in pieces]), _ROW_GROUP)

    def _write_tree(self, path: Path) -> None:
        """ROOT copies uproot's tree, so that the baskets, clusters and compression are ROOT's own."""
        import awkward
        import uproot

        def branches(piece: Events) -> dict[str, object]:
            collections = {
                prefix: awkward.unflatten(awkward.zip(columns), numpy.diff(offsets))
                for prefix, (offsets, columns) in piece.collections.items()
            }
            return {**piece.numbers, **collections}

        plain = path.with_name("uncompressed.root")
        with uproot.recreate(plain, compression=None) as file:
            types = {name: awkward.type(values).content for name, values in branches(generate(0, 1)).items()}
            tree = file.mktree("Events", types)
            for pieces in self._groups():
                for piece in pieces:
                    tree.extend(branches(piece))
        run_timed(["septumAdlPeer", TTREE, plain, path])

    def _write_ntuple(self, path: Path) -> None:
        run_timed(["septumAdlPeer", RNTUPLE, self.file(TTREE), path])


def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(len(os.sched_getaffinity(0)))
