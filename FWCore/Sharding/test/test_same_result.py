"""Sharding and merging give the single job's result, or are refused."""

import itertools
import os
import random

import pytest
from sharded_jobs import CONFIG, events_in, needs_root

from septum._cluster.joining import Choices
from septum._cluster.merge import merge_files
from septum._shards.plan import make_plan, refuse_divided_products
from septum._shards.shard import Shard
from septum.errors import SeptumError

pytestmark = needs_root
np, pa, pq = map(pytest.importorskip, ("numpy", "pyarrow", "pyarrow.parquet"))

CONFIGURATION, FILE_WRITE_ERROR = 8009, 8033
# More seeds, for a longer search: SEPTUM_MERGE_SEEDS=100.
SEEDS = int(os.environ.get("SEPTUM_MERGE_SEEDS", "2"))


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def configure(more):
    with open("job_cfg.py", "w") as file:
        file.write(f"{CONFIG.read_text()}{more}\n")
    return "job_cfg.py"


def write_input(path, ids, more=()):
    """`ids` are of a run, a lumi and an event. `more` names further columns."""
    import uproot

    names = ("run", "luminosityBlock", "event")
    columns = {name: np.array([each[place] for each in ids], "uint32") for place, name in enumerate(names)}
    columns |= dict.fromkeys(["value", *more], columns["event"])
    if path.endswith(".parquet"):
        pq.write_table(pa.table(columns), path, row_group_size=17)
    else:
        with uproot.recreate(path) as file:
            file.mktree("Events", dict.fromkeys(columns, "uint32")).extend(columns)
            runs, counts = np.unique(columns["run"], return_counts=True)
            file.mktree("Runs", {"run": "uint32", "genEventSumw": "float64"}).extend(
                {"run": runs, "genEventSumw": 0.5 * counts}
            )
    return path


def plain_values(item):
    if item.classname == "TTree":
        return {name: repr(values) for name, branch in item.items() for values in [branch.array().tolist()]}
    if item.classname.startswith("TVectorT"):
        return list(item.member("fElements"))
    axis, cells = item.member("fXaxis"), [item.values(flow=True), item.variances(flow=True)]
    moments = [item.member(name) for name in ("fEntries", "fTsumw", "fTsumw2", "fTsumwx", "fTsumwx2")]
    labels = list(map(str, axis.member("fLabels") or []))
    if labels and labels[0].startswith("label"):  # how many empty bins follow the labelled ones may differ
        return labels, [repr(each[: len(labels) + 1].tolist()) for each in cells], moments
    return labels, [repr(each.tolist()) for each in cells], moments, axis.member("fXmin"), axis.member("fXmax")


def objects_in(path):
    import uproot

    with uproot.open(path) as file:
        items = file.items(cycle=False, filter_classname=lambda name: name != "TDirectory")
        return {name: plain_values(item) for name, item in items}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_trees_histograms_and_file_lists_merge_into_the_single_jobs_result(cmsrun, seed):
    choose = random.Random(seed)
    lumis = [(run, lumi) for run in (2, 3) for lumi in range(1, 5) for _ in range(choose.choice([1, 7, 60]))]
    ids = [(*lumi, event) for event, lumi in enumerate(lumis, 1)]
    ends = [0, *sorted(2 * choose.choices(range(len(ids)), k=1) + choose.choices(range(len(ids)), k=3)), len(ids)]
    files = [
        write_input(f"in{number}.{choose.choice(['root', 'parquet'])}", ids[begin:end], choose.sample("abc", 2))
        for number, (begin, end) in enumerate(itertools.pairwise(ends))
    ]
    config = configure(f"""process.TFileService = cms.Service("TFileService", fileName=cms.string("h.root"))
process.random = cms.EDAnalyzer("ShardRandomBooker", seed=cms.uint32({seed}), lastEvent=cms.uint32({len(ids)}))
process.path += process.random""")
    limits = ["--skip", choose.choice([0, 3]), "--events", choose.choice([-1, -1, len(ids) // 2])]
    job, shards = [config, "--files", *files, *limits, "--output", "e.root"], choose.randrange(2, 5)

    cmsrun(*job)
    for number in range(shards):
        cmsrun(*job, options=["--shard", f"{number}/{shards}"])
    for name, contents, sums in [("h", objects_in, ["random/events"]), ("e", events_in, [])]:
        parts = [Shard(number, shards).rename(f"{name}.root") for number in choose.sample(range(shards), shards)]
        merge_files("merged.root", parts, os.environ, Choices(sums, []))
        # As text, since NaN differs from itself.
        merged, single = (
            {key: repr(value) for key, value in contents(path).items()} for path in ("merged.root", f"{name}.root")
        )
        assert merged == single != {}


def test_a_histogram_that_shards_have_rescaled_is_added_only_if_that_is_meant(cmsrun):
    config = configure("process.end = cms.EDAnalyzer('ShardFinisher'); process.path += process.end")
    for number in range(2):
        cmsrun(config, "--events", 6, "--histograms", "h.root", options=["--shard", f"{number}/2"])
    parts = [Shard(number, 2).rename("h.root") for number in range(2)]
    with pytest.raises(SeptumError, match="in endJob") as error:
        merge_files("h.root", parts, os.environ)
    refused = [line.split("'")[1] for line in str(error.value).splitlines()[1:]]
    assert refused == [f"end/{name}" for name in ("normalised", "divided", "doubled", "ratio", "shape")]
    merge_files("h.root", parts, os.environ, Choices(refused, []))
    with pytest.importorskip("uproot").open("h.root") as file:
        assert [file["end"][name].values()[0] for name in ("doubled", "rebinned", "filled", "set")] == [12, 6, 14, 3]
        assert "SeptumRescaled" not in file


COUNTING = "process.count = cms.EDProducer('ShardPlainCounter'); process.path += process.count\n"


@pytest.mark.parametrize(
    ("source", "shards", "divided"),
    [
        ("--events 120", 2, []),
        ("--events 40", 2, ["run"]),
        ("--events 10", 2, ["lumi", "run"]),
        ("--files in.parquet", 2, []),
        ("--files in.parquet", 4, ["run"]),
        ("--files in.parquet", 8, ["lumi", "run"]),
    ],
)
def test_a_stored_product_that_a_cut_would_divide_needs_merge_product(tmp_path, source, shards, divided):
    write_input("in.parquet", [(2 + event // 4, 1 + event // 2, 1 + event) for event in range(8)])
    job = [configure(COUNTING), *source.split(), "--output", "e.parquet"]
    refusal = ""
    (tmp_path / "plan").write_text(make_plan("cmsRun", job, Shard(0, shards), os.environ, whole=True).to_json())
    try:
        refuse_divided_products("cmsRun", job, tmp_path / "plan", os.environ)
    except SeptumError as error:
        refusal = str(error)
    assert [name for name in ("constant", "lumi", "run") if f"int_count_{name}_DRAW" in refusal] == divided
    assert ("mergeProduct" in refusal) == bool(divided) and "drawer" not in refusal
    assert sorted(os.listdir()) == ["in.parquet", "job_cfg.py", "plan"]


def test_a_lone_shard_refuses_it_before_its_first_event_unless_it_is_dropped(cmsrun):
    job, shard = ["--events", 40, "--output", "e.parquet"], ["--shard", "1/2"]
    refused = cmsrun(configure(COUNTING), *job, options=shard, expect=CONFIGURATION)
    assert "int_count_run_DRAW" in refused.stderr and not refused.stdout and os.listdir() == ["job_cfg.py"]
    dropping = "process.out.outputCommands = untracked.vstring('keep *', 'drop *_count_run_*')"
    cmsrun(configure(COUNTING + dropping), *job, options=shard)


def test_whole_jobs_are_not_merged_if_their_values_for_one_run_cannot_be(cmsrun):
    for events in (1, 2):
        cmsrun(configure(COUNTING), "--events", events, "--output", f"{events}.root")
    with pytest.raises(SeptumError, match="count.* differs between the parts of run 1"):
        merge_files("merged.root", ["1.root", "2.root"], os.environ)
    assert sorted(os.listdir()) == ["1.root", "2.root", "job_cfg.py"]


def test_a_shard_fails_if_a_module_writes_a_file_that_all_shards_share(cmsrun):
    config = configure(COUNTING + "process.count.summary = untracked.string('summary.txt')")
    for shard in ("0/2", "1/2"):  # the second writes the same text again
        report = cmsrun(config, "--events", 4, options=["--shard", shard], expect=FILE_WRITE_ERROR).stderr
        assert "summary.txt' has changed while the job ran" in report


def test_shards_that_have_read_different_versions_of_a_modules_file_are_not_merged(cmsrun, tmp_path):
    config = configure("process.drawer.table = cms.string('table.txt')")
    for number in range(2):
        (tmp_path / "table.txt").write_text(str(number).center(5000))
        cmsrun(config, "--events", 4, "--output", "e.parquet", options=["--shard", f"{number}/2"])
    with pytest.raises(SeptumError, match="another version of a file"):
        merge_files("e.parquet", [f"e.shard-{number}-of-2.parquet" for number in range(2)], os.environ)
