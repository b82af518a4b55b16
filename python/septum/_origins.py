"""What the events behind a data set's histograms stem from, as FWCore/EventFormat/src/Origins.cc writes it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

_Label = TypeVar("_Label")


class Origin(NamedTuple):
    """A stretch, within 0 to 1, of an original file or of a list of files."""

    id: str
    begin: float
    end: float
    is_compared: bool
    skims: tuple[str, ...]

    @staticmethod
    def parse(line: str) -> "Origin":
        name, begin, end, is_compared, *skims = line.split()
        return Origin(name, float(begin), float(end), is_compared == "1", tuple(skims))


def are_whole(origins: Iterable[Origin]) -> bool:
    """Whether each stretch is continued by another, of whichever skim, down to 0 and up to 1."""
    loose_ends: dict[str, Counter[float]] = defaultdict(Counter)
    for origin in origins:
        loose_ends[origin.id][origin.begin] -= 1
        loose_ends[origin.id][origin.end] += 1
    return all({place for place, count in ends.items() if count} == {0, 1} for ends in loose_ends.values())


def find_overlap(labelled: Iterable[tuple[Origin, _Label]]) -> tuple[_Label, _Label] | None:
    """The labels of two of which one holds events of the other, or of a skim of the other."""
    unfinished: list[tuple[Origin, _Label]] = []
    for origin, label in sorted((each for each in labelled if each[0].is_compared), key=lambda each: each[0][:2]):
        unfinished = [each for each in unfinished if each[0].id == origin.id and each[0].end > origin.begin]
        for earlier, its_label in unfinished:
            if all(own == its for own, its in zip(origin.skims, earlier.skims, strict=False)):
                return its_label, label
        unfinished.append((origin, label))
    return None
