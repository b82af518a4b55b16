"""How a comparison looks."""

import textwrap
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from septum._plot.comparison import Comparison, Sums
from septum.histograms import Axis

_MOST_WARNINGS = 5
_BAND: dict[str, Any] = {"fill": True, "facecolor": "none", "edgecolor": "0.3", "hatch": "/////", "linewidth": 0}
_POINTS: dict[str, Any] = {"fmt": "o", "color": "black", "markersize": 3.5, "elinewidth": 1}


def draw(comparison: Comparison, *, is_logarithmic: bool) -> Figure:
    figure = Figure(layout="constrained")
    (_draw_line if len(comparison.axes) == 1 else _draw_maps)(figure, comparison, is_logarithmic)
    figure.suptitle(_plain(comparison.title, 70))
    if warnings := comparison.warnings:
        more = [f"and {len(warnings) - _MOST_WARNINGS} more warnings"] if len(warnings) > _MOST_WARNINGS else []
        lines = (_plain(each, 80) for each in [*warnings[:_MOST_WARNINGS], *more])
        figure.supxlabel("\n".join(lines), color="firebrick", fontsize="medium", fontweight="bold")
    return figure


def _plain(text: str, width: int = 60) -> str:
    """Between dollar signs, matplotlib would read a formula."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.fill(printable, width, max_lines=3, placeholder=" …").replace("$", r"\$")


def _luminosity(comparison: Comparison) -> str:
    if (value := comparison.luminosity) is None:
        return ""
    return f"{value / 1000:.4g} fb⁻¹" if value >= 1000 else f"{value:.4g} pb⁻¹"


def _draw_line(figure: Figure, comparison: Comparison, is_logarithmic: bool) -> None:
    axis, total, data = comparison.axes[0], comparison.total, comparison.data
    edges = np.array(axis.edges)
    figure.set_size_inches(7, 6.5 if total and data else 5)
    if total and data:
        top, bottom = figure.subplots(2, sharex=True, height_ratios=(3, 1))
        _draw_ratio(bottom, edges, data, total, comparison.band())
    else:
        top = bottom = figure.subplots()

    legend = _draw_stack(top, edges, comparison)
    if data:
        legend.insert(0, (_draw_points(top, edges, data.values, data.variances), comparison.data_label))
    legend = [(handle, label) for handle, label in legend if label]
    if legend:
        # With the labels set afterwards, since it would leave out any that begins with an underscore.
        handles, labels = zip(*legend, strict=True)
        box = top.legend(handles, ["-"] * len(labels), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        for text, label in zip(box.get_texts(), labels, strict=True):
            text.set_text(_plain(label, 20))
        figure.set_figwidth(8.5)

    shown = np.concatenate([each.values for each in (total, data) if each] or [[0]])
    positive = shown[shown > 0]
    if is_logarithmic and positive.size:
        top.set_yscale("log")
        top.set_ylim(positive.min() / 5, positive.max() * 4)
    elif (shown >= 0).all():
        top.set_ylim(0, max(top.get_ylim()[1], 0) if positive.size else 1)
    top.set_xlim(edges[0], edges[-1])
    top.set_ylabel("Entries / bin" if comparison.luminosity is None else "Events / bin")
    top.set_title(_luminosity(comparison), loc="right", fontsize="medium")
    _label(bottom.xaxis, axis, rotation=30, ha="right")


def _draw_stack(panel: Any, edges: Any, comparison: Comparison) -> list[tuple[Any, str]]:
    """Returns the legend's entries."""
    if (total := comparison.total) is None:
        return []
    legend: list[tuple[Any, str]] = []
    floor = np.zeros_like(total.values)
    # By name, so that a sample has one colour in all pictures.
    ranks = {label: rank for rank, label in enumerate(sorted(comparison.stack))}
    for label, height in comparison.heights().items():
        # The dark colours first, and then their light twins.
        colour = colormaps["tab20"]((2 * ranks[label] + ranks[label] // 10) % 20 if label else 1)
        legend.insert(0, (panel.stairs(floor + height, edges, baseline=floor, fill=True, color=colour), label))
        floor = floor + height
    panel.stairs(total.values, edges, color="black", linewidth=0.6)
    below, above = comparison.band()
    band = panel.stairs(total.values + above, edges, baseline=total.values - below, **_BAND)
    if comparison.shifts or any(comparison.stack):
        legend.append((band, "Stat. and variations" if comparison.shifts else "Stat. uncertainty"))
    return legend


def _draw_points(panel: Any, edges: Any, values: Any, variances: Any) -> Any:
    is_shown = np.isfinite(values) & (variances > 0)
    centres = (edges[:-1] + edges[1:]) / 2
    return panel.errorbar(centres[is_shown], values[is_shown], np.sqrt(variances[is_shown]), **_POINTS)


def _over(numerator: Any, denominator: Any) -> Any:
    """NaN where nothing is expected."""
    return np.divide(numerator, denominator, out=np.full_like(denominator, np.nan), where=denominator > 0)


def _draw_ratio(panel: Any, edges: Any, data: Sums, total: Sums, band: tuple[Any, Any]) -> None:
    below, above = (np.nan_to_num(_over(side, total.values)) for side in band)
    panel.stairs(1 + above, edges, baseline=1 - below, **_BAND)
    panel.axhline(1, color="0.3", linewidth=0.8)
    ratio = _over(data.values, total.values)
    _draw_points(panel, edges, ratio, _over(data.variances, total.values**2))
    low, high = 0.45, 1.55
    panel.set_ylim(low, high)
    panel.set_ylabel("Data / sim.")
    centres = (edges[:-1] + edges[1:]) / 2
    is_above = (ratio > high) | (np.isnan(ratio) & (data.values > 0))
    for is_outside, place, marker in ((is_above, high - 0.04, "^"), (ratio < low, low + 0.04, "v")):
        panel.plot(centres[is_outside], np.full(is_outside.sum(), place), marker, color="firebrick", markersize=4)


def _draw_maps(figure: Figure, comparison: Comparison, is_logarithmic: bool) -> None:
    total, data = comparison.total, comparison.data
    simulation = f"Simulation, {_luminosity(comparison)}" if comparison.luminosity else ""
    maps = [(name, each.values) for name, each in ((comparison.data_label, data), (simulation, total)) if each]
    x, y, *summed = comparison.axes
    maps = maps or [("", np.zeros((len(x.edges) - 1, len(y.edges) - 1)))]
    shown = np.array([values for _, values in maps])
    scale = Normalize(min(shown.min(), 0), shown.max() if shown.max() > 0 else 1)
    if is_logarithmic and (shown > 0).any():
        scale = LogNorm(shown[shown > 0].min(), shown.max())
    panels = [(name, np.where(values == 0, np.nan, values), scale, "viridis") for name, values in maps]
    if total and data:
        panels.append(("Data / simulation", _over(data.values, total.values), Normalize(0, 2), "coolwarm"))

    figure.set_size_inches(1.5 + 4.5 * len(panels), 4.8)
    for place, (name, values, norm, colours) in enumerate(panels, 1):
        panel = figure.add_subplot(1, len(panels), place)
        mesh = panel.pcolormesh(x.edges, y.edges, values.T, norm=norm, cmap=colours, rasterized=True)
        figure.colorbar(mesh, ax=panel, extend="neither" if norm is scale else "max")
        note = f"summed over {summed[0].label or 'the third axis'}" if summed else ""
        panel.set_title(_plain(", ".join(filter(None, [name, note])), 45), fontsize="medium")
        _label(panel.xaxis, x, rotation=30, ha="right")
        _label(panel.yaxis, y)


def _label(side: Any, axis: Axis, **style: object) -> None:
    side.set_label_text(_plain(axis.label))
    if axis.bin_labels:
        edges = np.array(axis.edges)
        centres = ((edges[:-1] + edges[1:]) / 2)[: len(axis.bin_labels)]
        side.set_ticks(centres, [_plain(label, 30) for label in axis.bin_labels], **style)
