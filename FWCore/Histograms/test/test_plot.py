"""septum plot: its numbers, its refusals and its pictures."""

import dataclasses
import json

import pytest

np = pytest.importorskip("numpy")
matplotlib = pytest.importorskip("matplotlib")

import histogram_jobs as jobs  # noqa: E402

from septum._plot import comparison, drawing, pictures  # noqa: E402
from septum.errors import SeptumError  # noqa: E402
from septum.histograms import Axis, Contents, DataSet, Histogram  # noqa: E402


def line(*values, is_weighted=True, text=""):
    cells = np.array([7, *values, 7.0])
    return Histogram((Axis((0, 1, 2), text),), cells, 2 * cells, text, 1, is_weighted)


def analysis(**changes):
    """dy is scaled by 3 * 100 / 600, and tt by 1 * 100 / 50."""
    sets = {
        "data": DataSet("data", "Muons", True, 0, 100, 2, 2, 10, 0, 0),
        "dy": DataSet("dy", "Z", False, 3, 0, 2, 2, 10, 150, 600),
        "tt": DataSet("tt", "top", False, 1, 0, 2, 2, 10, 50, 50),
    }
    for name, change in changes.items():
        sets[name] = dataclasses.replace(sets[name], **change)
    found = {
        "data/z/m": line(30, 40),
        "dy/z/m": line(40, 60),
        "dy/z/m__puUp": line(46, 60),
        "dy/z/m__puDown": line(42, 52),
        "dy/z/m__jesUp__puUp": line(999, 999),
        "tt/z/m": line(4, 6),
        "tt/z/m__jesUp": line(6, 6),
    }
    return Contents(found, sets)


def compared(contents, luminosity=None):
    comparison.refuse_repeats(contents)
    luminosity = comparison.choose_luminosity(contents, luminosity)
    return comparison.compare("z/m", comparison.gather(contents)["z/m"], contents, luminosity)


def test_simulation_is_scaled_to_the_datas_luminosity_with_the_smallest_lowest():
    result = compared(analysis())
    assert [(label, list(each.values)) for label, each in result.stack.items()] == [("top", [8, 12]), ("Z", [20, 30])]
    assert list(result.data.values) == [30, 40] and not result.warnings
    assert list(compared(analysis(), 200).total.values) == [56, 84]
    assert list(compared(analysis(tt={"label": "Z"})).stack) == ["Z"]


def test_a_layer_that_is_negative_is_not_drawn_as_if_it_were_positive():
    contents = analysis()
    contents.histograms["dy/z/m"] = line(-4, -60)
    heights = compared(contents).heights()
    assert (list(heights["top"]), list(heights["Z"])) == ([8 - 2, 0], [0, 12 - 30])


def test_the_band_adds_each_sources_largest_shift_in_quadrature():
    statistical = np.array([80 / 4 + 8 * 4, 120 / 4 + 12 * 4])
    below, above = compared(analysis()).band()
    assert below**2 == pytest.approx(statistical + [0, 4**2])
    assert above**2 == pytest.approx(statistical + [3**2 + 4**2, 0])


def test_a_histogram_without_weights_is_normalised_by_the_number_of_events():
    contents = analysis()
    contents.histograms = {path: line(10, 20, is_weighted=False) for path in contents.histograms}
    result = compared(contents)
    assert list(result.stack["Z"].values) == [20, 40] and result.warnings == ["Filled without the weights of dy"]


def test_a_part_of_a_data_set_is_marked():
    assert compared(analysis(dy={"files_read": 1.999999})).warnings == ["PARTIAL: only 99.9% of dy was read"]
    assert compared(analysis(data={"files_read": 1}), 50).warnings == ["PARTIAL: only 50% of data was read"]
    assert compared(dataclasses.replace(analysis(), is_incomplete=True), 50).warnings[0].startswith("INCOMPLETE")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (analysis(data={"files_read": 1}), "only a part was read"),
        (dataclasses.replace(analysis(), is_incomplete=True), "only a part was read"),
        (analysis(data={"luminosity": 0}), "Give --lumi"),
        (analysis(dy={"files_read": 4}), "has 2 files, but 4 were read"),
        (analysis(dy={"files_read": 0, "sum_of_weights": 0}), "none of it was read"),
        (analysis(dy={"sum_of_weights": float("nan")}), "its sum of weights is nan"),
    ],
)
def test_what_cannot_be_normalised_is_refused(contents, message):
    with pytest.raises(SeptumError, match=message):
        compared(contents)


def test_labels_stay_text_and_the_mark_is_in_the_picture(tmp_path):
    contents = analysis(dy={"label": r"_$\frac{$", "files_read": 1})
    contents.histograms["data/z/m"] = line(30, 40, text="<b>$x^$ \\$")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        drawing.draw(compared(contents), is_logarithmic=True).savefig(tmp_path / "m.svg")
    picture = (tmp_path / "m.svg").read_text()
    for text in (r"_$\frac{$", "&lt;b&gt;$x^$ \\$", "PARTIAL: only 50% of dy was read", "Data / sim.", "Muons"):
        assert f">{text}<" in picture


def test_a_name_in_the_file_cannot_lead_out_of_the_folder(tmp_path, cmsrun):
    cmsrun(jobs.job({"declarer": ("Declarer", {"when": 'string("never")'})}, events=1))
    (empty,) = json.loads((tmp_path / "out.json").read_text()).values()
    (tmp_path / "out.json").write_text(json.dumps({"/../../h": empty}), "utf-8-sig")
    pictures.draw_file(str(tmp_path / "out.json"), [], str(tmp_path / "a/b/c"), "svg", None, is_logarithmic=True)
    assert [path.is_relative_to(tmp_path / "a/b/c") for path in tmp_path.rglob("*.svg")] == [True]


@pytest.mark.parametrize("name", ["out.json", "out.root"])
def test_a_jobs_file_is_drawn(cmsrun, launcher, tmp_path, name):
    cmsrun(jobs.job({"filler": ("Global", {})}, jobs.usable(name), 300, extra=jobs.data_sets(["data", "signal"])))
    result = launcher("plot", name, "varied", "c*e", "cutflow/path")
    assert result.stdout.split() == [
        f"out-plots/{path}.png" for path in ("filler/varied", "filler/cube", "cutflow/path")
    ]
    assert all((tmp_path / path).read_bytes().startswith(b"\x89PNG") for path in result.stdout.split())
    assert result.stderr == "septum: warning: PARTIAL: only 50% of signal was read\n"

    assert "did you mean 'varied'" in launcher("plot", name, "vareid", expect=1).stderr
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:700])
    assert "is damaged" in launcher("plot", name, expect=1).stderr
