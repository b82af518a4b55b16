"""NanoAODOutputModule writes trees that other tools take for NanoAOD. Its new tables come from JetTables.cc."""

import json
import os
import signal
from math import isnan
from pathlib import Path

import pytest
from output_jobs import job, lines, read, require

from septum._cluster.merge import merge_files
from septum.testing.fixtures import run_checked

require("root")
ak, np, uproot = map(pytest.importorskip, ("awkward", "numpy", "uproot"))
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:awkward")

CONFIGURATION, DICTIONARY_NOT_FOUND, WRITE_ERROR, OTHER = 8009, 8007, 8033, 8001
IDS = ["run", "luminosityBlock", "event"]
EVEN = 'run(even=cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(2), offset=cms.uint32(0)))\nselect("evenPath")\n'
NONE = (
    'run(even=cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(1), offset=cms.uint32(0)))\nselect("!evenPath")\n'
)
TABLES = 'run(jets=cms.EDProducer("JetTables"))\n'


def nano_job(*texts, output="out.root", **options):
    return job(*texts, output=output, **options).replace('"PoolOutputModule"', '"NanoAODOutputModule"')


def rename(**names):
    return f"process.out.branchNames = u.PSet({', '.join(f'{own}=u.string({new!r})' for own, new in names.items())})\n"


def make_events(count, first=1):
    """In lumis of ten."""
    random = np.random.default_rng(first)
    numbers, sizes = np.arange(first, first + count, dtype="uint64"), random.integers(0, 5, count)
    jets = {
        "pt": random.uniform(20, 80, sizes.sum()).astype("float32"),
        "id": random.integers(0, 200, sizes.sum(), "uint8"),
    }
    return {
        "run": np.ones(count, "uint32"),
        "luminosityBlock": ((numbers + 9) // 10).astype("uint32"),
        "event": numbers,
        "Jet": ak.unflatten(ak.zip(jets), sizes),
        "MET_pt": random.uniform(0, 99, count),
        "HLT_Mu17_Mu8_DZ": numbers % 3 == 0,
        "genWeight": np.full(count, 0.5, "float32"),
    }


def write_nano(path, count, first=1, **more):
    events = make_events(count, first) | more
    lumis = np.unique(events["luminosityBlock"])
    trees = {
        "Events": events,
        "LuminosityBlocks": {"run": np.ones(len(lumis), "uint32"), "luminosityBlock": lumis},
        "Runs": {
            "run": np.ones(1, "uint32"),
            "genEventCount": [count],
            "genEventSumw": [count / 2],
            "LHEScaleSumw": [[0.5, 2.0]],
        },
    }
    with uproot.recreate(path) as file:
        for name, tree in trees.items():
            arrays = {key: ak.Array(values) for key, values in tree.items()}
            file.mktree(name, {key: array.type.content for key, array in arrays.items()}).extend(arrays)
    return path


def layout(path, tree="Events"):
    """For each branch, in order: its name, type and counter."""
    with uproot.open(path) as file:
        assert file.classname_of(tree) == "TTree"
        return [(each.name, each.typename, each.member("fLeaves")[0].member("fTitle")) for each in file[tree].branches]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nano")
    return [write_nano(folder / "first.root", 40), write_nano(folder / "second.root", 20, first=41)]


@pytest.fixture(scope="module")
def skim(inputs):
    """With a new collection, new columns of Jet, and new plain numbers."""
    file = inputs[0].with_name("skim.root")
    settings = """
        keep("drop *", "keep Jet_*", "keep nHard", "keep Hard_*", "keep MET_*", "keep HLT_Mu17_Mu8_*", "keep HT_*",
             "keep jets_count", "drop HT_jets")
        process.out.oneRowTables = u.vstring("HT")
        process.out.titles = u.PSet(Hard_pt=u.string("pT [GeV/c]"), nHard=u.string("jets above 50"))
    """
    names = rename(jets_hard="Hard", jets_extra="Jet", jets_ranks="Jet_rank", jets_total="HT")
    text = "import FWCore.ParameterSet.Config as cms" + nano_job(
        TABLES, EVEN, settings, names, inputs=inputs, output=file
    )
    assert "%MSG" not in run_checked(["cmsRun", "-n", 3, "-c", text], file.parent, None, 0).stderr
    return file


def joined(paths, tree="Events"):
    parts = [read(path, tree) for path in paths]
    return {name: [value for part in parts for value in part[name]] for name in parts[0]}


def test_a_skim_has_the_inputs_branches_and_new_ones_in_nanoaods_form(skim, inputs):
    assert layout(skim)[:8] == layout(inputs[0])[:8]
    assert sorted(layout(skim)[8:]) == [
        ("HT_pt", "double", "HT_pt"),
        ("Hard_index", "int16_t[]", "Hard_index[nHard]"),
        ("Hard_pt", "float[]", "Hard_pt[nHard]"),
        ("Hard_range", "float[][2]", "Hard_range[nHard][2]"),
        ("Jet_half", "double[]", "Jet_half[nJet]"),
        ("Jet_isHard", "bool[]", "Jet_isHard[nJet]"),
        ("Jet_rank", "int32_t[]", "Jet_rank[nJet]"),
        ("jets_count", "int32_t", "jets_count"),
        ("nHard", "int32_t", "nHard"),
    ]
    wanted = {name: values[1::2] for name, values in joined(inputs).items() if name != "genWeight"}
    pt = ak.Array(wanted["Jet_pt"])
    hard = pt[pt > 50]
    new = {
        "HT_pt": ak.sum(pt, axis=1),
        "Hard_index": ak.local_index(pt)[pt > 50],
        "Hard_pt": hard,
        "Hard_range": ak.values_astype(ak.concatenate([hard[..., None] - 1, hard[..., None] + 1], axis=2), "float32"),
        "Jet_half": pt / 2,
        "Jet_isHard": pt > 50,
        "Jet_rank": ak.local_index(pt),
        "jets_count": ak.num(hard),
        "nHard": ak.num(hard),
    }
    assert read(skim) == wanted | {name: values.tolist() for name, values in new.items()}
    for tree in ("Runs", "LuminosityBlocks"):
        whole = joined(inputs, tree)
        assert read(skim, tree) == whole | {"isPartial": [False] * len(whole["run"])}


def test_poolsource_reads_it_and_a_further_skim_keeps_titles_and_runs(cmsrun, tmp_path, skim):
    assert "'Hard_range': NanoAOD has no lists of lists" in cmsrun(nano_job(inputs=[skim])).stderr
    assert read(tmp_path / "out.root") == {name: values for name, values in read(skim).items() if name != "Hard_range"}
    assert read(tmp_path / "out.root", "Runs") == read(skim, "Runs")
    with uproot.open(tmp_path / "out.root") as file:
        assert [file["Events"][name].title for name in ("Hard_pt", "nHard")] == ["pT [GeV/c]", "jets above 50"]


def test_hadd_tchain_and_rdataframe_read_it(cmsrun, tmp_path, skim, inputs):
    for name, selection in (("none.root", NONE), ("all.root", "")):
        cmsrun(nano_job(selection, inputs=inputs, output=name))
    run_checked(["hadd", "-fk", "sum.root", "none.root", "all.root", "none.root"], tmp_path, None, 0)
    assert read(tmp_path / "sum.root") == joined(inputs)
    assert read(tmp_path / "sum.root", "Runs")["genEventSumw"] == [20, 10] * 3
    code = f"""
        TChain chain("Events"); chain.Add("{skim}"); chain.Add("{skim}");
        ROOT::RDataFrame frame(chain);
        auto all = frame.Take<ROOT::RVecF>("Hard_pt");
        double sum = 0;
        for (auto const& each : *all) for (float value : each) sum += value;
        printf("%lld %lld %.17g\\n", chain.GetEntries(), chain.Draw("Jet_half", "Jet_isHard", "goff"), sum);
        gSystem->Exit(0);
    """
    result = run_checked(["root", "-l", "-b", "-q", "-e", " ".join(code.split())], tmp_path, None, 0)
    hard = [pt for event in read(skim)["Hard_pt"] for pt in event]
    assert result.stderr == "" and list(map(float, result.stdout.split()[:3])) == [60, 2 * len(hard), 2 * sum(hard)]


@pytest.mark.parametrize("form", ["rntuple", "parquet", "event file"])
def test_lists_without_counters_form_collections_by_their_names(cmsrun, tmp_path, inputs, form):
    events = make_events(40)
    jets = events.pop("Jet")
    columns = ak.Array(events | {"Jet_pt": jets.pt, "Jet_id": jets.id})
    source = tmp_path / ("in.parquet" if form == "parquet" else "in.root")
    if form == "parquet":
        require("parquet")
        ak.to_parquet(columns, source, extensionarray=False)
    elif form == "rntuple":
        with uproot.recreate(source) as file:
            file.mkrntuple("Events", {name: columns[name].type.content for name in sorted(columns.fields)})
            file["Events"].extend({name: columns[name] for name in sorted(columns.fields)})
    else:
        cmsrun(
            job(TABLES, "keep('keep *', 'drop *_jets_*_*', 'keep *_jets_extra_*')\n", inputs=inputs[:1], output=source)
        )
    more = rename(jets_extra="Jet") if form == "event file" else ""
    assert "%MSG" not in cmsrun(nano_job(more, process="NANO", inputs=[source])).stderr
    assert set(layout(tmp_path / "out.root")) - set(layout(inputs[0])) == (
        {("Jet_half", "double[]", "Jet_half[nJet]"), ("Jet_isHard", "bool[]", "Jet_isHard[nJet]")} if more else set()
    )
    assert read(tmp_path / "out.root", fields=list(read(inputs[0]))) == read(inputs[0])
    assert read(tmp_path / "out.root", "LuminosityBlocks")["luminosityBlock"] == [1, 2, 3, 4]
    runs = read(inputs[0], "Runs") if more else {"run": [1]}
    assert read(tmp_path / "out.root", "Runs") == runs | {"isPartial": [False]}


def test_a_table_can_replace_a_collection_and_join_plain_numbers(cmsrun, tmp_path, inputs):
    commands = "keep('keep *', 'drop *_jets_*_*', 'drop *_source_Jet_*_*', 'keep *_jets_hard_*', 'keep MET_jets')\n"
    cmsrun(nano_job(TABLES, commands, rename(jets_hard="Jet", jets_total="MET"), inputs=inputs))
    events, before = read(tmp_path / "out.root"), joined(inputs)
    assert events["Jet_pt"] == [[pt for pt in each if pt > 50] for each in before["Jet_pt"]]
    assert events["nJet"] == list(map(len, events["Jet_pt"]))
    assert (events["MET_jets"], events["MET_pt"]) == (before["nJet"], before["MET_pt"])


ONLY_HARD = "keep('keep *', 'drop *_jets_*_*', 'keep *_jets_hard_*')\n"
BEHIND_A_FILTER = """
process.even = cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(2), offset=cms.uint32(0))
process.jetsPath.insert(0, process.even)
"""


@pytest.mark.parametrize(
    ("settings", "status", "words"),
    [
        ("keep('drop *', 'keep jets_word')\n", DICTIONARY_NOT_FOUND, ["'jets:word'", "no strings", "PoolOutputModule"]),
        (ONLY_HARD + rename(jets_hard="Jet"), CONFIGURATION, ["'Jet_pt'", "'jets:hard'", "'drop *_source_Jet_pt_*'"]),
        (ONLY_HARD + rename(jets_hart="Jet"), CONFIGURATION, ["branchNames", "Did you mean 'jets_hard'?"]),
        (ONLY_HARD + rename(jets_hard="a b"), CONFIGURATION, ["branchNames", "'a b'"]),
        ("process.out.fileName = 'out.parquet'\n", CONFIGURATION, ["PoolOutputModule"]),
        (
            "keep('drop *', 'keep Jet_id', 'keep Jet_index')\n" + rename(jets_hard="Jet"),
            OTHER,
            ["'nJet'", "column 'Jet_id'", "'jets:hard'", "Event"],
        ),
        (ONLY_HARD + "process.out.oneRowTables = u.vstring('jets_hard')\n", OTHER, ["'jets:hard'", "must have one"]),
        (ONLY_HARD + BEHIND_A_FILTER, OTHER, ["lacks", "'jets:hard'", "SelectEvents"]),
    ],
    ids=["no form", "one name", "misspelt", "bad name", "parquet", "lengths", "rows", "missing"],
)
def test_what_does_not_fit_is_an_error_and_leaves_no_file(cmsrun, tmp_path, inputs, settings, status, words):
    stderr = cmsrun(nano_job(TABLES, settings, inputs=inputs), expect=status).stderr
    assert [word for word in words if word not in stderr] == []
    assert not list(tmp_path.glob("out*"))


def test_a_wildcard_leaves_out_what_has_no_form_and_a_misspelt_pattern_is_reported(cmsrun, tmp_path, inputs):
    commands = "keep('drop *', 'keep jets_w*', 'keep Jte_*', 'drop LHEScaleSumw', 'drop nLHEScaleSumw')\n"
    stderr = cmsrun(nano_job(TABLES, commands, inputs=inputs)).stderr
    assert "'jets:word': NanoAOD has no strings" in stderr and "'keep Jte_*'. Did you mean 'keep Jet_*'?" in stderr
    assert list(read(tmp_path / "out.root")) == IDS
    assert list(read(tmp_path / "out.root", "Runs")) == ["run", "isPartial", "genEventCount", "genEventSumw"]


def test_a_column_that_a_file_lacks_has_fillers_and_a_flag(cmsrun, tmp_path, inputs):
    events = make_events(10, 41)
    later = write_nano(tmp_path / "later.root", 10, 41, Jet=ak.with_field(events["Jet"], events["Jet"].pt, "new"))
    cmsrun(nano_job(inputs=[inputs[0], later]))
    found = read(tmp_path / "out.root")
    assert found["has_Jet_new"] == [False] * 40 + [True] * 10 and found["Jet_new"][40:] == found["Jet_pt"][40:]
    assert [sum(map(isnan, each)) for each in found["Jet_new"][:40]] == found["nJet"][:40]

    last = write_nano(tmp_path / "last.root", 10, 51, Jet=ak.with_field(events["Jet"], events["Jet"].pt, "new"))
    cmsrun(nano_job("keep('drop *', 'keep Jet_*')\n", inputs=["out.root", last, inputs[1]], output="again.root"))
    again = read(tmp_path / "again.root")
    assert again["has_Jet_new"] == [False] * 40 + [True] * 20 + [False] * 20 and "has_has_Jet_new" not in again
    merge_files(str(tmp_path / "merged.root"), list(map(str, [last, tmp_path / "out.root", inputs[1]])), os.environ)
    assert read(tmp_path / "merged.root")["has_Jet_new"] == [True] * 10 + [False] * 40 + [True] * 10 + [False] * 20


@pytest.mark.parametrize("selection", [EVEN, NONE], ids=["some pass", "none passes"])
def test_shards_that_cut_a_file_merge_into_the_single_jobs_trees(cmsrun, tmp_path, inputs, selection):
    for options in ([], *(["--shard", f"{shard}/2"] for shard in range(2))):
        assert "%MSG" not in cmsrun(nano_job(selection, inputs=inputs), options=options).stderr
    merge_files(str(tmp_path / "merged.root"), list(map(str, tmp_path.glob("out.shard-*.root"))), os.environ)
    assert read(tmp_path / "merged.root", "Runs")["genEventSumw"] == [20, 10]
    for tree in ("Events", "LuminosityBlocks", "Runs"):
        assert read(tmp_path / "merged.root", tree) == read(tmp_path / "out.root", tree)
        assert layout(tmp_path / "merged.root", tree) == layout(tmp_path / "out.root", tree)


def test_a_part_of_the_input_never_passes_for_the_whole(cmsrun, tmp_path, inputs):
    assert "PartlyProcessed" in cmsrun(nano_job(inputs=inputs, events=45)).stderr
    cmsrun(job(inputs=["out.root"], output="later.root"))
    for name in ("out.root", "later.root"):
        runs = read(tmp_path / name, "Runs", ["isPartial", "genEventCount", "genEventSumw"])
        assert runs["isPartial"] == [False, True] and runs["genEventCount"] == [40, 0]
        assert runs["genEventSumw"][0] == 20 and isnan(runs["genEventSumw"][1])
        assert read(tmp_path / name, "LuminosityBlocks")["isPartial"] == [False] * 4 + [True]
    as_data = """
        from FWCore.ParameterSet.DataSets import data
        process.source = cms.Source("PoolSource", dataSets=u.VPSet(data("muons", "out.root", luminosity=1)))
    """
    assert "only a part of its input" in cmsrun(job(as_data), expect=CONFIGURATION).stderr


def write_flat(path, **columns):
    with uproot.recreate(path) as file:
        file.mktree("Events", {name: np.array(values).dtype for name, values in columns.items()}).extend(columns)
    return path


def test_an_input_without_runs_and_lumis_gets_them_with_their_marks(cmsrun, tmp_path):
    source = write_flat(tmp_path / "in.root", run=[5, 5, 6, 6, 6, 6], luminosityBlock=[1, 1, 1, 2, 2, 3])
    cmsrun(nano_job(inputs=[source], events=4))
    assert read(tmp_path / "out.root", "Runs") == {"run": [5, 6], "isPartial": [False, True]}
    assert read(tmp_path / "out.root", "LuminosityBlocks")["isPartial"] == [False, False, True]


def test_a_skim_keeps_which_events_are_real_also_through_hadd(cmsrun, tmp_path):
    def real(*texts, **options):
        printer = 'run(printer=cms.EDAnalyzer("AbsencePrinter"))\n'
        return [json.loads(line)["real"] for line in lines(cmsrun(nano_job(printer, *texts, **options)), "{")]

    data = write_flat(tmp_path / "data.root", run=[7, 7, 1])
    simulation = write_flat(tmp_path / "simulation.root", run=[7, 7], genWeight=[1.0, 2.0])
    assert real("keep('drop *')\n", inputs=[data, simulation], output="mixed.root") == [True, True] + [False] * 3
    assert real("keep('drop *')\n", inputs=[simulation], output="alike.root") == [False] * 2
    run_checked(["hadd", "added.root", "alike.root", "mixed.root"], tmp_path, None, 0)
    assert real(inputs=["alike.root", "added.root"]) == [False] * 4 + [True] * 2 + [False] * 3


def test_a_file_that_a_signal_cut_short_says_so(cmsrun, tmp_path):
    source = write_nano(tmp_path / "in.root", 30_000)
    stop = f"""
        settings = dict(size=cms.uint32(1), killAt=u.int32(100), signal=u.int32({signal.SIGTERM.value}))
        run(noise=cms.EDProducer("NoiseMaker", **settings))
    """
    cmsrun(nano_job(stop, inputs=[source]), expect=9000)
    cut = (tmp_path / "out.root.incomplete").rename(tmp_path / "cut.root")
    assert isnan(read(cut, "Runs")["genEventSumw"][0])
    with uproot.open(cut) as file:
        assert "SeptumIncomplete" in file


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write_nano(tmp_path_factory.mktemp("large") / "large.root", 200_000)


@pytest.mark.parametrize(("algorithm", "level"), [("ZSTD", 1), ("LZ4", 1), ("ZLIB", 0)])
def test_many_clusters_and_threads_keep_the_order(cmsrun, tmp_path, large, algorithm, level):
    settings = f"process.out.compressionAlgorithm = u.string({algorithm!r})\n"
    cmsrun(nano_job(settings, f"process.out.compressionLevel = u.int32({level})\n", inputs=[large]), options=["-n", 4])
    with uproot.open(tmp_path / "out.root") as file, uproot.open(large) as original:
        assert ak.array_equal(file["Events"].arrays(), original["Events"].arrays())
        event = file["Events"]["event"]
        assert event.num_baskets > 1 and (event.compression_ratio > 1.1) == (level > 0)
        assert set(file["Events"].member("fClusterRangeEnd") + 1) <= set(file["Events"].common_entry_offsets())


@pytest.mark.parametrize("moment", ["while writing", "on closing"])
def test_a_full_disk_leaves_no_file(cmsrun, tmp_path, inputs, large, moment):
    source, limit = large, 100_000
    if moment == "on closing":
        cmsrun(nano_job(inputs=[source := inputs[0]], output="all.root"))
        limit = (tmp_path / "all.root").stat().st_size - 500
    setup = f"import resource, signal; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))\n"
    setup += "signal.signal(signal.SIGXFSZ, signal.SIG_IGN)\n"
    assert "Cannot write the output file" in cmsrun(setup + nano_job(inputs=[source]), expect=WRITE_ERROR).stderr
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize(("name", "tree"), [("ttbar_nanoaod_2015.root", "Events"), ("hzz.root", "events")])
def test_a_copy_of_a_real_file_has_its_branches_counters_and_titles(cmsrun, tmp_path, name, tree):
    source = Path(os.environ.get("SEPTUM_TEST_DATA", "/nonexistent"), name).resolve()
    if not source.exists():
        pytest.skip("SEPTUM_TEST_DATA does not name the folder of real files")
    cmsrun(nano_job(inputs=[source]))
    # A leaf takes the name of its branch.
    before = [(branch, kind, branch + "".join(leaf.partition("[")[1:])) for branch, kind, leaf in layout(source, tree)]
    assert layout(tmp_path / "out.root")[-len(before) :] == before
    with uproot.open(tmp_path / "out.root") as copy, uproot.open(source) as original:
        for branch in original[tree].branches[::5]:
            copied = copy["Events"][branch.name]
            assert copied.title == branch.title or name == "hzz.root" or not branch.title
            assert repr(copied.array().tolist()) == repr(branch.array().tolist())
