"""Reads a file of HeterogeneousCore/Compare's ColumnDump.

It begins with lines of text, up to `end`: each `product` is followed by its `column`s, or by a `problem`. The rest is
64-bit words and blocks; a block is its length in bytes, as a word, and then those bytes. An event has four words: its
place in the input, run, lumi and number. Then each product without a problem has a word that says if it is there, and
if so a block for each level of offsets of each column, and one for the column's numbers.
"""

import mmap
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Product(NamedTuple):
    label: str
    instance: str
    type: str

    def __str__(self) -> str:
        return f"{self.label}{':' if self.instance else ''}{self.instance} ({self.type})"


class Column(NamedTuple):
    name: str
    code: str  # of the struct module
    depth: int


@dataclass
class Event:
    id: tuple[int, ...]
    # Where each product's blocks begin.
    starts: dict[Product, int] = field(default_factory=dict)


class Dump:
    def __init__(self, file: Path) -> None:
        with file.open("rb") as stream:
            self._data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        self.columns: dict[Product, list[Column]] = {}
        self.problems: dict[Product, str] = {}
        self.events: dict[int, Event] = {}
        self._read_events(self._read_products())

    def blocks(self, event: Event, product: Product) -> list[list[bytes]]:
        """For each column, its offsets and then its numbers."""
        position, result = event.starts[product], []
        for column in self.columns[product]:
            blocks = []
            for _ in range(column.depth + 1):
                end = self._end_of_block(position)
                blocks.append(self._data[position + 8 : end])
                position = end
            result.append(blocks)
        return result

    def _read_products(self) -> int:
        while (line := self._data.readline()) not in (b"end\n", b""):
            kind, *words = line.decode(errors="replace").rstrip("\n").split("\t")
            if kind == "product":
                product = Product(*words)
                self.columns[product] = []
            elif kind == "column":
                self.columns[product].append(Column(words[0], words[1], int(words[2])))
            elif kind == "problem":
                del self.columns[product]
                self.problems[product] = words[0]
        return self._data.tell()

    def _read_events(self, position: int) -> None:
        counts = {product: sum(each.depth + 1 for each in columns) for product, columns in self.columns.items()}
        while position < len(self._data):
            place, *identity = struct.unpack_from("4Q", self._data, position)
            event = self.events[place] = Event(tuple(identity))
            position += 32
            for product, count in counts.items():
                is_there = self._word(position)
                position += 8
                if is_there:
                    event.starts[product] = position
                    for _ in range(count):
                        position = self._end_of_block(position)

    def _word(self, position: int) -> int:
        return int(struct.unpack_from("Q", self._data, position)[0])

    def _end_of_block(self, position: int) -> int:
        return position + 8 + self._word(position)
