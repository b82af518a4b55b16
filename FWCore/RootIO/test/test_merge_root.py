"""Merging ROOT files of histograms, trees and other objects. The files are made here, by ROOT itself."""

import array
import itertools
import math
import os
import shutil

import pytest

from septum._cluster.joining import Choices
from septum._cluster.merge import merge_files
from septum.errors import SeptumError

if not shutil.which("septumMergeRoot"):
    pytest.skip("needs ROOT", allow_module_level=True)
ROOT, np, uproot = map(pytest.importorskip, ("ROOT", "numpy", "uproot"))
ROOT.TH1.AddDirectory(False)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*makers):
    """A file for each function, with the objects that it returns by name."""
    paths = [f"part{number}.root" for number in range(len(makers))]
    for path, make in zip(paths, makers, strict=True):
        with ROOT.TFile(path, "RECREATE") as file:
            for name, value in make().items():
                file.WriteObject(value, name)
    return paths


def merged(paths, add=(), same=()):
    merge_files("out.root", paths, os.environ, Choices(add, same))
    return ROOT.TFile(os.path.abspath("out.root"))


def refusal(paths, **choices):
    with pytest.raises(SeptumError) as error:
        merged(paths, **choices)
    assert sorted(os.listdir()) == paths
    return str(error.value)


def state_of(histogram):
    moments = array.array("d", [0] * 13)
    histogram.GetStats(moments)
    axes = [histogram.GetXaxis(), histogram.GetYaxis(), histogram.GetZaxis()]
    labels = [[axis.GetBinLabel(at) for at in range(1, axis.GetNbins() + 1)] for axis in axes]
    cells = range(histogram.GetNcells())
    numbers = [*map(histogram.GetBinContent, cells), *map(histogram.GetBinError, cells), *moments]
    ranges = [edge for axis in axes for edge in (axis.GetXmin(), axis.GetXmax())]
    return labels, [*numbers, *ranges, histogram.GetEntries()]


def filled(book, fills):
    histogram = book()
    for values in fills:
        histogram.Fill(*values)
    return histogram


def changed(histogram, *calls):
    for call in calls:
        call(histogram)
    return histogram


def extendable(histogram):
    return changed(histogram, lambda each: each.SetCanExtend(ROOT.TH1.kAllAxes))


def labelled(histogram, labels, axis="X"):
    for at, label in enumerate(labels, 1):
        getattr(histogram, f"Get{axis}axis")().SetBinLabel(at, label)
    return histogram


def line(bins=4, kind="TH1D"):
    return getattr(ROOT, kind)("h", "", bins, 0, bins)


def plane(kind="TH2D"):
    return getattr(ROOT, kind)("h", "", 2, 0, 2, 4, 0, 4)


NUMBERS = [[(0.5,), (-1.0,)], [], [(2.5, 3.0), (9.0,), (0.5,)]]
WORDS = [[], [("b", 1.0), ("a", 2.0)], [("c", 1.0), ("a", 1.0)], [("d", 1.0), ("e", 0.5), ("b", 1.0)]]
# How each is booked, and the fills of its four parts.
HISTOGRAMS = {
    "weights in one part": (line, [*NUMBERS, []]),
    "uneven": (lambda: ROOT.TH1F("h", "", 2, array.array("d", [0, 1, 5])), [*NUMBERS, []]),
    "repeated labels": (lambda: labelled(line(), "abab"), [[(0.5,), (2.5,)], [(3.5,)], [], [(2.5,)]]),
    "repeated in 2D": (lambda: labelled(plane(), "abab", "Y"), [[(0.5, 2.5)], [(1.5, 3.5)], [], [(0.5, 0.5)]]),
    "3D": (lambda: ROOT.TH3I("h", "", *(2, 0, 2) * 3), [[(0.5, 1.5, 9.0)], [(1.5, -1.0, 0.5)], [], []]),
    "labels as they come": (lambda: extendable(line(2)), WORDS),
    "labels by numbers": (
        lambda: changed(plane(), lambda each: each.SetCanExtend(ROOT.TH1.kXaxis)),
        [[(word, 3.5, weight) for word, weight in part] for part in WORDS],
    ),
    "labels by labels": (lambda: extendable(plane()), [[(word, word * 2, w) for word, w in part] for part in WORDS]),
    "labelled profile": (lambda: extendable(line(2, "TProfile")), WORDS),
    "extended": (lambda: extendable(line()), [[(0.5,)], [(13.0, 2.0)], [], [(5.5,), (1.5,)]]),
    "extended downwards": (lambda: extendable(line()), [[(-3.0,)], [(1.5,)], [(-20.0,)], []]),
    "extended in 2D": (lambda: extendable(plane()), [[(0.5, 9.0)], [(7.0, 0.5)], [], [(1.5, 1.5)]]),
    "profile": (lambda: line(4, "TProfile"), [[(0.5, 2.0)], [(0.5, 5.0, 2.0)], [], [(0.5, -2.0), (7.0, 1.0)]]),
    "extended profile": (lambda: extendable(line(4, "TProfile")), [[(0.5, 2.0)], [(1.5, 5.0), (6.0, 1.0)], [], []]),
    "2D profile": (lambda: plane("TProfile2D"), [[(0.5, 0.5, 2.0)], [(0.5, 0.5, 5.0)], [], []]),
    "no range": (lambda: ROOT.TH1D("h", "", 10, 0, 0), [[], [(1.0,), (2.0,)], [(70.0,)], [(-5.0,)]]),
}


@pytest.fixture(scope="module")
def histograms(tmp_path_factory):
    def part(number):
        return lambda: {name: filled(book, fills[number]) for name, (book, fills) in HISTOGRAMS.items()}

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("histograms"))
        return merged(write(*map(part, range(4))))


@pytest.mark.parametrize("name", HISTOGRAMS)
def test_a_merged_histogram_is_the_one_that_all_fills_give(histograms, name):
    book, fills = HISTOGRAMS[name]
    labels, numbers = state_of(filled(book, itertools.chain(*fills)))
    assert state_of(histograms[name]) == (labels, pytest.approx(numbers))


def test_labels_that_were_set_by_hand_are_joined_by_label_and_a_zoom_loses_nothing():
    def part(labels):
        zoomed = changed(filled(line, [(0.5,), (3.5,)]), lambda each: each.GetXaxis().SetRange(1, 2))
        return lambda: {"h": filled(lambda: labelled(line(2), labels), [(0.5,), (1.5, 2.0), (5.0,)]), "zoomed": zoomed}

    file = merged(write(part("ab"), part("ca")))
    assert (state_of(file["h"])[0][0], state_of(file["h"])[1][:5]) == (["a", "b", "c"], [0, 3, 2, 1, 2])
    assert changed(file["zoomed"], lambda each: each.GetXaxis().SetRange()).GetMean() == 2


def sparse(high):
    each = ROOT.THnSparseD(
        "s", "", 4, array.array("i", [2] * 4), array.array("d", [0] * 4), array.array("d", [high] * 4)
    )
    each.Fill(array.array("d", [0.5] * 4))
    return each


def vector(*values):
    return ROOT.TVectorD(len(values), array.array("d", values))


def listed(*members):
    return changed(ROOT.TList(), *(lambda each, member=member: each.Add(member.Clone()) for member in members))


def test_classes_with_their_own_merge_use_it_and_numbers_that_differ_are_added():
    def part(number):
        counts = ROOT.std.map["std::string", "int"]()
        counts["all"], counts[f"only{number}"] = 5, 1
        return lambda: {
            "sparse": sparse(2),
            "efficiency": filled(lambda: ROOT.TEfficiency("e", "", 1, 0, 1), [(number == 1, 0.5)]),
            "parameter": ROOT.TParameter["double"]("p", 2.0),
            "graph": ROOT.TGraph(number),
            "list": listed(filled(line, [(0.5,)]), vector(number)),
            "vector": vector(7, number),
            "zeros": vector(0, 0),
            "matrix": ROOT.TMatrixD(1, 2, array.array("d", [number, 1])),
            "standard": ROOT.std.vector["int"]([number, 1] if number == 2 else []),
            "counts": counts,
            "note": ROOT.TNamed("note", "equal"),
            f"lone{number}": vector(4),
        }

    file = merged(write(part(1), part(2)))
    assert (file["sparse"].GetEntries(), file["parameter"].GetVal(), file["graph"].GetN()) == (2, 4, 3)
    assert (file["efficiency"].GetEfficiency(1), file["efficiency"].GetWeight()) == (0.5, 1)
    assert (file["list"].At(0).GetBinContent(1), file["list"].At(1)[0]) == (2, 3)
    assert [list(file[name]) for name in ("vector", "zeros", "standard", "lone2")] == [[14, 3], [0, 0], [2, 1], [4]]
    assert (file["matrix"](0, 0), file["matrix"](0, 1), file["note"].GetTitle()) == (3, 2, "equal")
    assert {str(key): value for key, value in file["counts"]} == {"all": 10, "only1": 1, "only2": 1}


def test_equal_numbers_are_refused_until_they_are_called_a_sum_or_a_constant():
    paths = write(*[lambda: {"sumw": vector(50), "cuts": vector(20), "xsec": ROOT.TParameter["double"]("x", 2.0)}] * 3)
    message = refusal(paths)
    assert "--add 'sumw' or --same 'sumw'" in message and "--add 'cuts'" in message
    assert "Did you mean 'xsec'" in refusal(paths, add=["sumw"], same=["cuts", "xsex"])
    file = merged(paths, add=["sum*"], same=["cuts", "xsec"])
    assert (file["sumw"][0], file["cuts"][0], file["xsec"].GetVal()) == (150, 20, 2)


def test_equal_numbers_in_a_container_that_cannot_be_added_are_not_taken_for_a_constant():
    paths = write(*[lambda: {"pair": ROOT.std.pair["int", "int"](1, 2), "names": ROOT.std.vector["string"](["a"])}] * 2)
    assert "--same 'pair'" in refusal(paths)
    assert list(merged(paths, same=["pair"])["names"]) == ["a"]


def mapped(text):
    made, pair = ROOT.TMap(), [ROOT.TObjString("key"), ROOT.TObjString(text)]
    for each in pair:
        ROOT.SetOwnership(each, False)
    made.Add(*pair)
    return made


def fit(level):
    function = ROOT.TF1("fit", "pol0").Clone()
    function.SetParameter(0, level)
    ROOT.SetOwnership(function, False)
    return function


def test_whatever_else_differs_is_refused_by_name():
    def part(number):
        return lambda: {
            "text": ROOT.TObjString(str(number)),
            "range": ROOT.TH1D("h", "", 4, 0, 4 * number),
            "class": line(4, ["TH1F", "TH1D"][number - 1]),
            "labels": labelled(line(3), ["aab", "aba"][number - 1]),
            "grids": filled(lambda: extendable(line(3)), [([-2.5, 3.5][number - 1],), (0.5,), (2.5,)]),
            "sparse": sparse(number),
            "size": vector(*range(number)),
            "constant": vector(number),
            "list": listed(ROOT.TNamed("note", str(number))),
            "map": mapped(str(number)),
            "entries": ROOT.TEntryList(),
            "fitted": changed(line(), lambda each: each.GetListOfFunctions().Add(fit(number))),
            "fine": line(),
        }

    message = refusal(write(part(1), part(2)), same=["constant"])
    assert {line.split("'")[1] for line in message.splitlines()[1:]} == set(part(1)()) - {"fine"}
    assert "'text' in 'part1.root'" in message


def test_a_result_that_has_not_the_parts_sum_is_refused():
    assert "its sum would be 127, where the parts have 200" in refusal(
        write(*[lambda: {"h": filled(lambda: line(1, "TH1C"), [(0.5,)] * 100)}] * 2)
    )


def test_a_file_that_is_cut_off_is_refused():
    paths = write(*[lambda: {"h": line()}] * 2)
    os.truncate(paths[1], os.path.getsize(paths[1]) - 200)
    assert "'part1.root' is damaged" in refusal(paths)


def test_the_output_of_a_job_that_was_cut_short_is_refused():
    paths = write(lambda: {"h": line()}, lambda: {"h": line(), "SeptumIncomplete": ROOT.TNamed()})
    assert "'part1.root' is incomplete" in refusal(paths)


def tree(entries, *names, first=0, title="t"):
    """Has those of these branches, with values that tell the entry."""
    made = ROOT.TTree(title, "")
    numbers = {name: np.zeros(6, kind) for name, kind in zip("nifdb", ("i4", "i8", "f4", "f8", "?"), strict=True)}
    text = bytearray(8)
    objects = {"floats": ROOT.std.vector["float"](), "p4": ROOT.TLorentzVector(), "word": ROOT.std.string()}
    leaves = {"n": "n/I", "i": "i/L", "f": "f[n]/F", "d": "d[2]/D", "b": "b[n]/O"}
    for name in names:
        if name in leaves:
            made.Branch(name, numbers[name], leaves[name], 200)
        elif name == "text":
            made.Branch(name, text, "text/C")
        else:
            made.Branch(name, objects[name])
    for entry in range(first, first + entries):
        for values in numbers.values():
            values[:] = entry + 1
        numbers["n"][0], text[0] = entry % 6, ord("x")
        objects["floats"].assign(1, entry)
        objects["p4"].SetE(entry)
        objects["word"].assign("w")
        made.Fill()
    made.ResetBranchAddresses()
    return {title: made}


def test_trees_have_the_union_of_their_branches_with_fillers(capfd):
    everything = ["n", "i", "f", "d", "b", "text", "floats", "p4", "word"]
    parts = [(0, []), (2, []), (70, ["n"]), (3, everything), (0, ["i"]), (80, ["i", "n"]), (2, everything[::-1][:4])]
    firsts = list(itertools.accumulate((entries for entries, _ in parts), initial=0))
    makers = [lambda p=part, f=first: tree(p[0], *p[1], first=f) for part, first in zip(parts, firsts, strict=False)]
    file = merged(write(*makers))
    assert "of 't' have fillers where a part lacks them: b, d, f, floats, i, n, p4, text" in capfd.readouterr().err
    has = [names for entries, names in parts for _ in range(entries)]
    assert file["t"].GetEntries() == len(has)
    for entry, (row, names) in enumerate(zip(file["t"], has, strict=True)):
        rows = entry % 6 if "n" in names else 0
        wanted = {
            "n": [rows],
            "i": [entry + 1 if "i" in names else 0],
            "f": [entry + 1 if "f" in names else math.nan] * rows,
            "d": [entry + 1 if "d" in names else math.nan] * 2,
            "b": ["b" in names] * rows,
            "floats": [entry] * ("floats" in names),
            "p4": [entry if "p4" in names else math.nan],
        }
        found = {"n": [row.n], "i": [row.i], "p4": [row.p4.E()]} | {
            n: list(getattr(row, n)) for n in [*"fdb", "floats"]
        }
        assert found == {name: pytest.approx(values, nan_ok=True) for name, values in wanted.items()}
    texts = uproot.open("out.root")["t"].arrays(["text", "word"], library="np")
    assert list(texts["text"] + texts["word"]) == ["xw" * ("text" in names) for names in has]


def test_a_missing_number_in_runs_is_zero():
    merged(write(lambda: tree(1, "i", title="Runs"), lambda: tree(1, "i", "d", title="Runs")))
    assert uproot.open("out.root")["Runs"]["d"].array(library="np").tolist() == [[0, 0], [1, 1]]


def test_a_tree_keeps_its_index_aliases_and_user_info():
    def part(first):
        made = tree(3, "i", first=first)["t"]
        made.BuildIndex("i")
        made.SetAlias(f"alias{first}", "i")
        made.GetUserInfo().Add(vector(first + 1).Clone())
        return {"t": made}

    file = merged(write(lambda: part(0), lambda: part(3)))
    joined = file["t"]
    assert (joined.GetEntryNumberWithIndex(5), joined.GetAlias("alias3"), joined.GetUserInfo().At(0)[0]) == (4, "i", 5)


def test_trees_that_cannot_be_joined_are_refused():
    def part(number):
        trees = {name: tree(2, "i", title=name)[name] for name in ("typed", "late", "weighted")}
        value = np.zeros(1, "f8")
        trees["late"].Branch("late", value, "late/D")
        trees["late"].Fill()
        trees["typed"].Branch("x", value, ["x/F", "x/D"][number])
        trees["weighted"].SetWeight(number + 1)
        return trees

    message = refusal(write(lambda: part(0), lambda: part(1)))
    for reason in ("'x' is Double_t, and before that Float_t", "'late' has 1 entries and the tree 3", "weight differs"):
        assert reason in message


def test_ntuples_with_the_same_fields_are_joined_in_any_directory():
    for number, field in enumerate("xxy"):
        with uproot.recreate(f"part{number}.root") as file:
            file.mkrntuple("inner/n", {field: "int32"}).extend({field: np.array([number], "int32")})
    paths = sorted(os.listdir())
    assert "'inner/n'" in refusal(paths)
    merged(paths[:2])
    assert uproot.open("out.root")["inner/n"].arrays()["x"].tolist() == [0, 1]
