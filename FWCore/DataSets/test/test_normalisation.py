"""The sum of weights is that of the events that were read, or the job is refused; a part never passes for the whole."""

import importlib.util

import data_set_jobs
import pytest
from data_set_jobs import (
    CONFIGURATION,
    FILE_OPEN_ERROR,
    MAY_REPEAT,
    analysis,
    check_whole,
    filled,
    histograms,
    result,
    run_shards,
    sim,
    skim,
    source_of,
    with_root_files,
    write,
)

pytestmark = with_root_files


@pytest.fixture
def mixed(tmp_path):
    """Three data sets, with files that hold no event, or no selected one, at the start, between and at the end."""

    def simulated(name, sizes):
        files = [
            write(tmp_path / f"{name}{index}.root", abs(size), 10 * ord(name) + index, above=2 if size > 0 else 99)
            for index, size in enumerate(sizes)
        ]
        return sum(files[1:], files[0])

    samples = {"a": simulated("a", [-20, 200, -15, -16, 30, -17]), "b": simulated("b", [-9, 40, -8])}
    for index, run in enumerate([8, 7, 8]):
        recorded = write(tmp_path / f"d{index}.root", 60, index, weight=None, run=run)
        samples |= {"d": recorded[10:40]} if run == 7 else {}
    mask = 'process.source.lumisToProcess = U.VLuminosityBlockRange("7:2-7:4")\n'
    return samples, analysis(sim("a?.root"), 'data("d", "d?.root")', sim("b?.root", "b"), more=mask)


def test_files_that_others_have_skimmed_count_with_all_their_generated_events(cmsrun, tmp_path, mixed):
    cmsrun(mixed[1])
    for name, sample in mixed[0].items():
        check_whole(result(tmp_path), name, sample)
    assert result(tmp_path).data_sets["a"].generated_events == len(mixed[0]["a"].x)


@pytest.mark.parametrize(("shards", "more"), [(5, ""), (3, "process.maxLuminosityBlocks.input = 1000")])
def test_shards_count_each_file_once_and_none_passes_for_the_whole(cmsrun, launcher, tmp_path, mixed, shards, more):
    run_shards(cmsrun, mixed[1] + more, shards)
    parts = sorted(tmp_path.glob("out.shard-*"))
    assert "missing" in launcher("--no-build", "merge", "out.json", *parts[1:], expect=None).stderr
    launcher("--no-build", "merge", "out.json", *parts)
    for name, sample in mixed[0].items():
        check_whole(result(tmp_path), name, sample)
    assert not any(each.is_whole for each in histograms.read(parts[0]).data_sets.values())


@pytest.mark.skipif(not importlib.util.find_spec("distributed"), reason="needs Dask")
def test_submit_gives_the_single_jobs_sums_in_a_root_file(launcher, tmp_path, mixed):
    text = "import FWCore.ParameterSet.Config as cms\n" + mixed[1].replace("out.json", "out.root")
    (tmp_path / "job_cfg.py").write_text(text)
    launcher("--no-build", "submit", "job_cfg.py", "--local", 1, "--shards", 3)
    for name, sample in mixed[0].items():
        check_whole(histograms.read(tmp_path / "out.root"), name, sample)


@pytest.mark.parametrize(
    ("limit", "shares"),
    [
        ("process.maxEvents.input = 150", (1, 0.5, 0)),
        ("process.maxEvents.input = 100", (1, 0, 0)),
        ("process.source.skipEvents = U.uint32(125)", (0, 0.75, 1)),
        ("process.maxLuminosityBlocks.input = 4", (0.4, 0, 0)),
    ],
)
def test_a_job_that_reads_a_part_says_so_and_has_that_parts_sum(cmsrun, tmp_path, limit, shares):
    sums = [write(tmp_path / f"{name}.root", 100, seed).weights.sum() for seed, name in enumerate(["a1", "a2", "b"])]
    job = cmsrun(analysis(sim("a?.root"), sim("b.root", "b"), more=limit))
    a, b = result(tmp_path).data_sets.values()
    assert (a.files_read, b.files_read) == (shares[0] + shares[1], shares[2]) and not a.is_whole
    assert a.sum_of_weights == pytest.approx(shares[0] * sums[0] + shares[1] * sums[1])
    assert "Data set a: " in next(line for line in job.stderr.splitlines() if "ONLY A PART" in line)


def test_a_skipped_file_adds_neither_events_nor_weights(cmsrun, tmp_path):
    sample = write(tmp_path / "a1.root", 50, 1) + write(tmp_path / "a3.root", 50, 3, above=2)
    for name in ("a0", "a2", "a4"):
        (tmp_path / f"{name}.root").write_bytes((tmp_path / "a1.root").read_bytes()[: 300 + int(name[1])])
    skips = "process.source.skipBadFiles = U.bool(True)"
    cmsrun(analysis(sim("a?.root"), more=skips))
    contents = result(tmp_path)
    found = contents.data_sets["a"]
    assert (found.files_read, found.files, found.sum_of_weights) == (2, 5, sample.weights.sum())
    assert filled(contents, "a/fill/x") == sample.binned()
    refused = cmsrun(analysis(sim("a?.root", sumOfWeights=9), more=skips), expect=FILE_OPEN_ERROR)
    assert "none can be skipped" in refused.stderr


@pytest.mark.parametrize(
    ("layout", "definition", "output"),
    [
        ({"weight": None, "runs": {"genEventCount": 70}}, {"weight": None}, "skim.root"),
        ({"runs": False, "run": [3] * 30 + [4] * 40}, {"isUnskimmed": True}, "skim.parquet"),
        ({"runs": False, "weight": "w", "has_ids": False}, {"isUnskimmed": True, "weight": "w"}, "skim.root"),
    ],
)
def test_our_skims_carry_the_sum_on(cmsrun, launcher, tmp_path, layout, definition, output):
    sample = write(tmp_path / "a1.root", 70, 1, **layout) + write(tmp_path / "a2.root", 70, 2, **layout)
    run_shards(cmsrun, skim(source_of(sim("a?.root", **definition)), output), 3)
    parts = sorted(tmp_path.glob("skim.shard-*"))
    assert "one shard" in cmsrun(analysis(sim(parts[0].name, **definition)), expect=CONFIGURATION).stderr
    launcher("--no-build", "merge", output, *parts)
    cmsrun(skim(f"fileNames=U.vstring({output!r})", "again.root", name="AGAIN"))
    cmsrun(analysis(sim("a?.root", **definition), sim("again.root", "b", **definition), more=MAY_REPEAT))
    for name in "ab":
        check_whole(result(tmp_path), name, sample)


def test_the_sum_may_be_stated_or_have_an_older_name_or_be_shown_whole_by_the_count(cmsrun, launcher, tmp_path):
    stated = write(tmp_path / "a1.root", 70, 1, runs=False, above=2) + write(tmp_path / "a2.root", 9, 2, runs=False)
    older = write(tmp_path / "b.root", 40, 3)
    write(tmp_path / "b.root", 40, 3, above=2, runs={"genEventSumw": None, "genEventSumw_": older.weights.sum()})
    counted = write(tmp_path / "c.root", 40, 4, weight="w", runs={"genEventSumw": 1e9})
    sets = sim("a?.root", sumOfWeights=float(stated.weights.sum())), sim("b.root", "b"), sim("c.root", "c", weight="w")
    run_shards(cmsrun, analysis(*sets), 3)
    launcher("--no-build", "merge", "out.json", *tmp_path.glob("out.shard-*"))
    for name, sample in zip("abc", (stated, older, counted), strict=True):
        check_whole(result(tmp_path), name, sample)


def test_a_nanoaod_skim_of_files_with_both_names_of_the_sum_has_it_all(cmsrun, tmp_path):
    older = write(tmp_path / "a2.root", 40, 2)
    write(tmp_path / "a2.root", 40, 2, runs={"genEventSumw": None, "genEventSumw_": older.weights.sum()})
    sample = write(tmp_path / "a1.root", 70, 1) + older
    cmsrun(skim(source_of(sim("a?.root")), "skim.root").replace("PoolOutputModule", "NanoAODOutputModule"))
    cmsrun(analysis(sim("skim.root")))
    check_whole(result(tmp_path), "a", sample)


@pytest.mark.parametrize(
    ("layout", "definition", "message"),
    [
        ({"runs": False}, {}, "has no Runs with genEventSumw"),
        ({"weight": None}, {}, "has no column 'genWeight'"),
        ({"weight": "w", "above": 2}, {"weight": "w", "isUnskimmed": True}, "may be a skim"),
        ({"runs": {"genEventSumw": float("nan")}}, {}, "no finite genEventSumw"),
        ({"runs": {"genEventCount": 5}}, {}, "more events than its Runs say"),
    ],
)
def test_a_file_whose_sum_cannot_be_known_is_refused_and_never_skipped(cmsrun, tmp_path, layout, definition, message):
    write(tmp_path / "a.root", 40, 1, **layout)
    config = analysis(sim("a.root", **definition), more="process.source.skipBadFiles = U.bool(True)")
    assert message in cmsrun(config, expect=CONFIGURATION).stderr


def test_a_count_of_generated_events_that_only_some_files_have_is_refused(cmsrun, tmp_path):
    write(tmp_path / "a1.root", 40, 1)
    write(tmp_path / "a2.root", 40, 2, runs={"genEventCount": None})
    assert "a2.root' has no genEventCount" in cmsrun(analysis(sim("a?.root")), expect=CONFIGURATION).stderr


@pytest.mark.parametrize("plugin", ["PoolOutputModule", "NanoAODOutputModule"])
def test_a_skim_is_taken_only_if_it_has_kept_the_sum_and_is_whole(cmsrun, tmp_path, plugin):
    def skim(*arguments):
        return data_set_jobs.skim(*arguments).replace("PoolOutputModule", plugin)

    def refusal(data_set):
        return cmsrun(analysis(data_set), expect=CONFIGURATION).stderr

    sample = write(tmp_path / "plain.root", 40, 1, runs=False)
    cmsrun(skim(source_of(sim("plain.root", isUnskimmed=True)), "skim.root"))
    cmsrun(analysis(sim("skim.root", isUnskimmed=True)))
    check_whole(result(tmp_path), "a", sample)
    cmsrun(skim('fileNames=U.vstring("plain.root")', "skim.root"))
    assert "may be a skim" in refusal(sim("skim.root", isUnskimmed=True))

    limit = "process.maxEvents.input = 15"
    cmsrun(skim(source_of(sim("plain.root", isUnskimmed=True)), "skim.root", limit))
    assert "only a part of its input" in refusal(sim("skim.root", isUnskimmed=True))
    for stated in sim("plain.root", sumOfWeights=5), 'data("d", "plain.root", luminosity=5)':
        assert "would not hold" in cmsrun(skim(source_of(stated), "skim.root", limit), expect=CONFIGURATION).stderr

    write(tmp_path / "nano.root", 40, 1)
    cmsrun(skim('fileNames=U.vstring("nano.root")', "skim.root", limit))
    for data_set in sim("skim.root"), sim("skim.root", sumOfWeights=5), 'data("d", "skim.root")':
        assert "only a part of its input" in refusal(data_set)
