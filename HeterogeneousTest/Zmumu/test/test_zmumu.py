"""config/zmumu_cfg.py, against the same analysis in Awkward."""

import importlib.util
import json
import os
import shutil
from pathlib import Path

import pytest

from septum.workspace import IS_BUNDLE

np, ak, uproot = (pytest.importorskip(name) for name in ("numpy", "awkward", "uproot"))

from HeterogeneousTest.Zmumu.toy_samples import write_samples  # noqa: E402
from septum import histograms  # noqa: E402

pytestmark = [
    pytest.mark.skipif(IS_BUNDLE or not shutil.which("septumMergeRoot"), reason="needs ROOT"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning:awkward"),
]

CONFIG = Path(__file__).parents[3] / "config" / "zmumu_cfg.py"
CROSS_SECTIONS = {"dy": 3500, "ttbar": 225}
SCALES = {"": 1, "__scaleUp": 1.005, "__scaleDown": 0.995}
LAST_GOOD_LUMI = 60


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    write_samples(folder := tmp_path_factory.mktemp("zmumu"))
    return {name: folder / f"{name}.root" for name in ("data", "dy", "ttbar")}


def analyse(events, scale):
    """Which events pass each step, and the mass and pT of those that pass all."""
    muons = ak.zip({name: events[f"Muon_{name}"] for name in ("pt", "eta", "phi", "mass", "charge")})
    muons["pt"] = muons.pt * np.float32(scale)
    muons = ak.values_astype(muons[(muons.pt > 20) & (abs(muons.eta) < np.float32(2.4))], float)
    pairs = ak.combinations(muons, 2)
    one, other = ak.unzip(pairs[pairs["0"].charge != pairs["1"].charge])

    def summed(component):
        return component(one) + component(other)

    x, y = summed(lambda m: m.pt * np.cos(m.phi)), summed(lambda m: m.pt * np.sin(m.phi))
    z, energy = summed(lambda m: m.pt * np.sinh(m.eta)), summed(lambda m: np.hypot(m.pt * np.cosh(m.eta), m.mass))
    mass = np.sqrt(energy**2 - x**2 - y**2 - z**2)
    best = ak.argmin(abs(mass - 91.2), axis=1, keepdims=True)
    mass, pt = (ak.to_numpy(ak.fill_none(each[best][:, 0], 0)) for each in (mass, np.hypot(x, y)))
    has_boson = abs(mass - 91.2) < 20
    return [np.ones(len(events), bool), ak.to_numpy(ak.num(muons) >= 2), has_boson], mass[has_boson], pt[has_boson]


def check(contents, name, path, last_lumi=None):
    """Returns the yield for each 1/pb of simulation, or that of data."""
    with uproot.open(open(path, "rb")) as file:
        events = file["Events"].arrays(filter_name=["Muon_*", "genWeight", "luminosityBlock"])
        generated = file["Runs"].arrays() if "Runs" in file else None
    if last_lumi:
        events = events[events.luminosityBlock <= last_lumi]
    weights = np.ones(len(events)) if name == "data" else ak.to_numpy(events.genWeight).astype(float)
    for suffix, scale in SCALES.items():
        steps, mass, pt = analyse(events, 1 if name == "data" else scale)
        for variable, values in ("mass", mass), ("pt", pt):
            found = contents.histograms[f"{name}/z/{variable}{suffix}"]
            wanted = np.histogram(values, [-np.inf, *found.axes[0].edges, np.inf], weights=weights[steps[-1]])[0]
            assert found.values.sum() == pytest.approx(wanted.sum(), rel=1e-12)
            # Sines of floats may move an event across an edge.
            assert abs(found.values - wanted).sum() <= 4 * abs(weights).max()
    steps = analyse(events, 1)[0]
    flow = contents.histograms[f"{name}/cutflow/selection"]
    assert flow.axes[0].bin_labels == ("all", "twoMuons", "oneBoson")
    assert list(flow.values[1:-1]) == pytest.approx([weights[passes].sum() for passes in steps], rel=1e-12)
    data_set = contents.data_sets[name]
    assert data_set.is_whole
    if name == "data":
        return flow.values[-2]
    total = weights.sum() if generated is None else ak.sum(generated.genEventSumw)
    found = data_set.cross_section * contents.histograms[f"{name}/z/mass"].values.sum() / data_set.sum_of_weights
    assert found == pytest.approx(CROSS_SECTIONS[name] * weights[steps[-1]].sum() / total, rel=1e-12)
    return found


def test_the_yields_are_awkwards_and_simulation_describes_the_data(cmsrun, launcher, toys, tmp_path):
    cmsrun(CONFIG, *(f"{name}={path}" for name, path in toys.items()), "luminosity=10", "threads=3")
    contents = histograms.read(tmp_path / "zmumu.root")
    observed, *expected = (check(contents, name, path) for name, path in toys.items())
    assert observed > 3000 and observed == pytest.approx(10 * sum(expected), rel=0.05)
    if importlib.util.find_spec("matplotlib"):
        assert "PARTIAL" not in launcher("--no-build", "plot", "zmumu.root", "mass").stderr
        assert len(list((tmp_path / "zmumu-plots").rglob("*.png"))) == 1


def test_the_mask_leaves_simulation_alone(cmsrun, toys, tmp_path):
    (tmp_path / "golden.json").write_text(json.dumps({"194050": [[1, LAST_GOOD_LUMI]]}))
    cmsrun(CONFIG, f"data={toys['data']}", f"ttbar={toys['ttbar']}", "mask=golden.json", "outputFile=out.json")
    contents = histograms.read(tmp_path / "out.json")
    assert check(contents, "data", toys["data"], LAST_GOOD_LUMI) > 0 and check(contents, "ttbar", toys["ttbar"]) > 0


def test_the_yields_of_real_files_are_awkwards(cmsrun, tmp_path):
    folder = Path(os.environ.get("SEPTUM_TEST_DATA", "none"))
    files = {"data": folder / "doublemu_2012.root", "ttbar": folder / "ttbar_nanoaod_2015.root"}
    if not all(path.exists() for path in files.values()):
        pytest.skip("SEPTUM_TEST_DATA does not lead to the real files")
    cmsrun(CONFIG, *(f"{name}={path}" for name, path in files.items()), "isUnskimmed=True")
    contents = histograms.read(tmp_path / "zmumu.root")
    assert check(contents, "data", files["data"]) > 50 and check(contents, "ttbar", files["ttbar"]) == 0
