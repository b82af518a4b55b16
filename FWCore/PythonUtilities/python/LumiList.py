"""Sets of luminosity blocks, as in a golden JSON: `{"run": [[first, last], ...]}`."""

from __future__ import annotations

import json
import operator
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet._emptymask import NO_LUMI

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Existing JSON files end a whole run with this lumi.
_END_OF_RUN = 0xFFFFFFF

_Ranges = list[list[int]]


def _number(value: object, what: str) -> int:
    text = str(value).strip().removesuffix(".0")  # Tables of floats write 19 as 19.0.
    if not (text.isascii() and text.isdigit() and int(text) < 2**32):
        raise ValueError(f"{value!r:.80} is not a {what} number")
    return int(text)


def _range(pair: object) -> list[int]:
    if not isinstance(pair, (list, tuple)) or len(pair) != 2:
        raise ValueError(f"{pair!r:.80} is not a range [first, last]")
    first, last = _number(pair[0], "lumi"), _number(pair[1], "lumi") or _END_OF_RUN
    if last < first:
        raise ValueError(f"the range {pair!r} ends before it starts")
    return [first, last]


def _merged(ranges: Iterable[list[int]]) -> _Ranges:
    merged: _Ranges = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1][1] = max(merged[-1][1], last)
        else:
            merged.append([first, last])
    return merged


def _covers(ranges: _Ranges, lumi: int) -> bool:
    position = bisect_right(ranges, lumi, key=operator.itemgetter(0))
    return position > 0 and lumi <= ranges[position - 1][1]


class _Members(tuple[tuple[str, object], ...]):
    """A JSON object with all its members: a dict would keep only the last of a run that is given twice."""


def _parsed(content: bytes, origin: object) -> list[tuple[int, list[int]]]:
    text = content.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise ValueError(f"{origin}, line 1: this is not plain text; save it as UTF-8")
    try:
        document = json.loads(text, object_pairs_hook=_Members)
    except json.JSONDecodeError as error:
        raise ValueError(f"{origin}, line {error.lineno}, column {error.colno}: not JSON: {error.msg}") from None
    except RecursionError:
        document = None
    if not isinstance(document, _Members):
        raise ValueError(f'{origin}, line 1: expected {{"run": [[first, last], ...], ...}}')
    entries, position = [], 0
    for run, ranges in document:
        position = max(position, text.find(f'"{run}"', position) + 1)
        done = 0
        try:
            number = _number(run, "run")
            if not isinstance(ranges, list):
                raise ValueError("expected a list of ranges, [[first, last], ...]")
            for pair in ranges:
                entries.append((number, _range(pair)))
                done += 1
        except ValueError as error:
            # Each range that was in order closed one bracket; the bad one is the next thing after them.
            skipped = re.compile(rf"(?:[^\]]*\]){{{done}}}[\s,]*" if done else "").match(text, position)
            line = text.count("\n", 0, skipped.end() if skipped else position) + 1
            raise ValueError(f"{origin}, line {line}: run {run:.80}: {error}") from None
    return entries


class LumiList:
    """`compactList` maps each run, as a string, to its sorted and disjoint ranges."""

    def __init__(
        self,
        filename: str | os.PathLike[str] | None = None,
        lumis: Iterable[tuple[Any, Any]] | None = None,
        runsAndLumis: Mapping[Any, Iterable[Any]] | list[Mapping[Any, Iterable[Any]]] | None = None,
        runs: Iterable[Any] | None = None,
        compactList: Mapping[Any, Iterable[Any]] | None = None,
        url: str | None = None,
    ) -> None:
        entries = []
        if filename:
            with open(filename, "rb") as file:
                entries += _parsed(file.read(), filename)
        if url:
            from urllib.request import urlopen

            with urlopen(url, timeout=60) as response:
                entries += _parsed(response.read(), url)
        singles = list(lumis or ())
        for mapping in runsAndLumis if isinstance(runsAndLumis, list) else [runsAndLumis or {}]:
            singles += [(run, lumi) for run, numbers in mapping.items() for lumi in numbers]
        entries += [(_number(run, "run"), [_number(lumi, "lumi")] * 2) for run, lumi in singles]
        entries += [(_number(run, "run"), [1, _END_OF_RUN]) for run in runs or ()]
        entries += [(_number(run, "run"), _range(pair)) for run, pairs in (compactList or {}).items() for pair in pairs]

        byRun: dict[int, _Ranges] = {}
        for run, pair in entries:
            byRun.setdefault(run, []).append(pair)
        self.compactList = {str(run): _merged(byRun[run]) for run in sorted(byRun)}

    def _combined(self, other: LumiList, keep: Callable[[bool, bool], bool]) -> LumiList:
        result = {}
        for run in self.compactList.keys() | other.compactList.keys():
            mine, theirs = self.compactList.get(run, []), other.compactList.get(run, [])
            edges = sorted({edge for first, last in mine + theirs for edge in (first, last + 1)})
            result[run] = [
                [start, stop - 1]
                for start, stop in pairwise(edges)
                if stop > 1 and keep(_covers(mine, start), _covers(theirs, start))
            ]
        return LumiList(compactList=result)

    def __or__(self, other: LumiList) -> LumiList:
        return self._combined(other, operator.or_)

    __add__ = __or__

    def __and__(self, other: LumiList) -> LumiList:
        return self._combined(other, operator.and_)

    def __sub__(self, other: LumiList) -> LumiList:
        return self._combined(other, lambda mine, theirs: mine and not theirs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LumiList) and self.compactList == other.compactList

    def __len__(self) -> int:
        return len(self.compactList)

    def __str__(self) -> str:
        return "{" + ",\n ".join(f'"{run}": {ranges}' for run, ranges in self.compactList.items()) + "}"

    def contains(self, run: Any, lumiSection: int | None = None) -> bool:
        """Takes a run, a run and a lumi, or the two as a pair."""
        if isinstance(run, (tuple, list)):
            run, lumiSection = run
        ranges = self.compactList.get(str(run), [])
        return bool(ranges) if lumiSection is None else _covers(ranges, int(lumiSection))

    __contains__ = contains

    def filterLumis(self, lumiList: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        return [(run, lumi) for run, lumi in lumiList if self.contains(run, lumi)]

    def removeRuns(self, runList: Iterable[Any]) -> None:
        for run in list(runList):
            self.compactList.pop(str(run), None)

    def selectRuns(self, runList: Iterable[Any]) -> None:
        self.removeRuns(self.compactList.keys() - map(str, runList))

    def getCompactList(self) -> dict[str, _Ranges]:
        return self.compactList

    def getRuns(self) -> list[str]:
        return list(self.compactList)

    def _ranges(self) -> list[tuple[int, int, int]]:
        return [(int(run), first, last) for run, ranges in self.compactList.items() for first, last in ranges]

    def getLumis(self) -> list[tuple[int, int]]:
        for run, _, last in self._ranges():
            if last >= _END_OF_RUN:
                raise ValueError(f"the lumis of run {run} cannot be listed, since it is selected to its end")
        return [(run, lumi) for run, first, last in self._ranges() for lumi in range(first, last + 1)]

    def _texts(self) -> list[str]:
        return [f"{run}:{first}" + (f"-{run}:{last}" if last != first else "") for run, first, last in self._ranges()]

    def getCMSSWString(self) -> str:
        return ",".join(self._texts())

    def getVLuminosityBlockRange(self, tracked: bool = False) -> cms.VLuminosityBlockRange:
        ranges = cms.VLuminosityBlockRange(self._texts() or [NO_LUMI])
        ranges.setIsTracked(tracked)
        return ranges

    def writeJSON(self, fileName: str | os.PathLike[str]) -> None:
        with open(fileName, "w", encoding="utf-8") as file:
            file.write(f"{self}\n")
