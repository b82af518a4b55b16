"""Chooses the histograms of a file, and writes a picture of each."""

import fnmatch
import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from urllib.parse import quote

import matplotlib.style

from septum import files, histograms
from septum._plot import comparison
from septum._plot.drawing import draw
from septum.errors import SeptumError, did_you_mean, say


def draw_file(
    file: str, names: Sequence[str], folder: str | None, kind: str, luminosity: float | None, *, is_logarithmic: bool
) -> None:
    contents = histograms.read(file)
    found = comparison.gather(contents)
    if not found:
        raise SeptumError(f"'{file}' holds no histogram")
    comparison.refuse_repeats(contents)
    luminosity = comparison.choose_luminosity(contents, luminosity)
    # All first, so that a refusal leaves no mix of old and new pictures.
    chosen = {path: comparison.compare(path, found[path], contents, luminosity) for path in _choose(found, names)}
    for warning in comparison.file_warnings(contents):
        say(f"warning: {warning}")
    # The user's own settings might send the labels through LaTeX.
    with matplotlib.style.context("default"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        for path, each in chosen.items():
            picture = Path(folder or f"{Path(file).stem}-plots", *map(_harmless, f"{path}.{kind}".split("/")))
            picture.parent.mkdir(parents=True, exist_ok=True)
            with files.staged(picture) as draft:
                draw(each, is_logarithmic=is_logarithmic).savefig(draft, format=kind, dpi=120)
            print(picture, flush=True)


def _choose(paths: Collection[str], names: Sequence[str]) -> list[str]:
    if not names:
        return [path for path in paths if not _is_count_of_cut_flow(path, paths)]
    chosen = []
    for name in names:
        matches = [path for path in paths if path == name or fnmatch.fnmatchcase(f"/{path}", f"*/{name}")]
        if not matches:
            advice = did_you_mean(name, [*paths, *(path.rpartition("/")[2] for path in paths)])
            raise SeptumError(f"the file has no histogram '{name}'{advice}")
        chosen += matches
    return chosen


def _is_count_of_cut_flow(path: str, paths: Collection[str]) -> bool:
    return path.startswith("cutflow/") and path.endswith("_events") and path.removesuffix("_events") in paths


def _harmless(part: str) -> str:
    """A name in a file must not lead out of the folder."""
    return quote(part, safe=" +=,()") if part.strip(".") else "%2E" * len(part) or "%"
