"""Tells device code from the host's. `__device__` expands to nothing, so the preprocessor runs again with a marker."""

import subprocess
from collections.abc import Iterator, Sequence
from functools import cached_property

from septum.hiprewrite._headers import tool_headers
from septum.hiprewrite._passes import DEVICE_PASS
from septum.hiprewrite._source import Place, Source, Token


class DeviceCode:
    """The lines of the user's __global__ and __device__ functions; all lines if there is no preprocessor."""

    def __init__(self, preprocessor: Sequence[str]) -> None:
        self._preprocessor = tuple(preprocessor)

    def __contains__(self, place: Place) -> bool:
        return not self._preprocessor or (place.file, place.line) in self._lines

    @cached_property
    def _lines(self) -> set[tuple[str, int]]:
        command = [*self._preprocessor, *DEVICE_PASS, "-w", "-DSEPTUM_MARK_DEVICE_CODE"]
        text = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode("latin-1")
        source = Source(text, tool_headers(self._preprocessor))
        lines = set()
        for marker in source.find_in_own_files(r"__septum_(?:device|global)__"):
            for end in _ends_of_bodies(source, marker):
                first, last = source.place(marker.start), source.place(end.start)
                lines |= {(first.file, line) for line in range(first.line, last.line + 1)}
        return lines


def _ends_of_bodies(source: Source, token: Token) -> Iterator[Token]:
    """Of the function that is declared here, and of the braces among a constructor's initializers."""
    while token.text not in ("", ";", ")", "}"):
        following = source.over(token)
        if token.text == "{":
            yield source.closer(token)
            if following.text not in (",", "{"):
                return
        token = following
