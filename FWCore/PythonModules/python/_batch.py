"""What a module can know of its batch apart from its inputs."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy


class DataSet(NamedTuple):
    name: str
    label: str
    is_data: bool
    cross_section: float
    luminosity: float


class Batch:
    """Events of one run and one data set. A method gets it if it has an argument called `batch`."""

    def __init__(self, events: Any) -> None:
        self._events = events

    def __len__(self) -> int:
        return int(self._events.size)

    @property
    def run(self) -> Any:
        return self._ids[0]

    @property
    def luminosityBlock(self) -> Any:
        return self._ids[1]

    @property
    def event(self) -> Any:
        return self._ids[2]

    @cached_property
    def data_set(self) -> DataSet | None:
        """None in a job without data sets."""
        fields = self._events.data_set()
        return None if fields is None else DataSet(*fields)

    @cached_property
    def _ids(self) -> list[Any]:
        return list(map(numpy.frombuffer, self._events.ids(), ("uint32", "uint32", "uint64")))
