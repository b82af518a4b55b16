"""Skims and histograms know what their events stem from, so that nothing is missing or counted twice unnoticed."""

import shutil
import subprocess

import pytest
from data_set_jobs import (
    CONFIGURATION,
    HEAD,
    MAY_REPEAT,
    analysis,
    check_whole,
    histograms,
    result,
    run_shards,
    sim,
    skim,
    source_of,
    with_root_files,
    write,
)

from septum._origins import Origin, are_whole, find_overlap
from septum._plot import comparison
from septum.errors import SeptumError

pytestmark = with_root_files

MASK = 'process.source.lumisToProcess = U.VLuminosityBlockRange("7:2-7:3")\n'
SKIPS_BAD_FILES = "process.source.skipBadFiles = U.bool(True)\n"


def recorded(path, seed, **layout):
    return write(path, 40, seed, weight=None, run=7, **layout)


def data(name, *files):
    return f"data({name!r}, {list(files)!r}, luminosity=5)"


def skim_of(inputs, output, more="", name="SKIM"):
    """As NanoAOD, if its name says so."""
    text = skim(f"fileNames=U.vstring(*{inputs!r})", output, more, name)
    return text.replace("PoolOutputModule", "NanoAODOutputModule") if "nano" in output else text


def limited(first, count):
    return f"process.source.skipEvents = U.uint32({first})\nprocess.maxEvents.input = {count}\n"


def hadd(folder, *names):
    subprocess.run(["hadd", *names], cwd=folder, check=True, capture_output=True)


def test_a_skim_whose_job_left_out_input_is_a_part_but_one_with_a_mask_is_whole(cmsrun, tmp_path):
    cuts = {
        "edge.root": "process.maxEvents.input = 20",
        "file.nano.root": "process.maxEvents.input = 40",
        "skipped.parquet": "process.source.skipEvents = U.uint32(10)",
        "lumis.nano.root": "process.maxLuminosityBlocks.input = 2",
        "bare.parquet": "process.maxEvents.input = 15",
        "none.root": "process.maxEvents.input = 0",
        "bad.nano.root": SKIPS_BAD_FILES,
        "picked.root": 'process.source.eventsToSkip = U.VEventRange("7:1:3-7:1:4")',
        "full.root": "process.maxEvents.output = U.int32(3)",
    }
    whole = {"masked.nano.root": MASK, "ample.parquet": "process.maxEvents.input = 80"}
    samples = {}
    for index, (output, setting) in enumerate((cuts | whole).items()):
        has_tables = not output.startswith(("bare", "picked", "full"))
        inputs = [f"{index}a.root", f"{index}b.root"]
        samples[output] = [recorded(tmp_path / name, seed, runs=has_tables) for seed, name in enumerate(inputs)]
        cmsrun(skim_of(inputs + ["lost.root"] * output.startswith("bad"), output, setting))

    job = cmsrun(analysis(*(data(name, name) for name in samples)))
    contents = result(tmp_path)
    assert [name for name, each in contents.data_sets.items() if not each.is_whole] == list(cuts)
    assert [line.split()[2] for line in job.stderr.splitlines() if "ONLY A PART" in line] == [f"{n}:" for n in cuts]
    first, second = samples["masked.nano.root"]
    check_whole(contents, "masked.nano.root", first[10:30] + second[10:30])
    assert len(comparison.file_warnings(contents)) == len(cuts)
    contents.data_sets["a"] = histograms.DataSet("a", "a", False, 1, 0, 1, 1, 1, 1, 1)
    with pytest.raises(SeptumError, match="only a part was read"):
        comparison.choose_luminosity(contents, None)


@pytest.mark.parametrize("ending", ["parquet", "nano.root"])
def test_a_part_stays_one_in_further_skims_and_merges_until_the_rest_is_there(cmsrun, launcher, tmp_path, ending):
    sample = recorded(tmp_path / "d1.root", 1) + recorded(tmp_path / "d2.root", 2)
    recorded(tmp_path / "other.root", 3)
    start, rest, other, again = (f"{name}.{ending}" for name in ("start", "rest", "other_skim", "again"))
    cmsrun(skim_of(["d?.root"], start, limited(0, 50)))
    # Its digest is another, as that of a shard with another back end for alpaka, or of an edited script in Python.
    cmsrun(skim_of(["d?.root"], rest, limited(50, -1) + "process.above2.cut = 2.25"))
    cmsrun(skim_of(["other.root"], other))
    run_shards(cmsrun, skim_of([start], again, name="AGAIN"), 2)
    launcher("--no-build", "merge", again, *tmp_path.glob("again*.shard-*"))
    sets = {"again": [again], "both": [start, rest]}
    for name, inputs in {"mixed": [other, again], "whole": [start, rest]}.items():
        sets[name] = [f"{name}.{ending}"]
        if ending == "parquet":
            launcher("--no-build", "merge", *sets[name], *inputs)
        else:
            hadd(tmp_path, *sets[name], *inputs)

    cmsrun(analysis(*(data(name, *files) for name, files in sets.items()), more=MAY_REPEAT))
    contents = result(tmp_path)
    assert [name for name, each in contents.data_sets.items() if not each.is_whole] == ["again", "mixed"]
    for name in ("both", "whole"):
        check_whole(contents, name, sample)


def test_shards_that_hadd_joins_are_whole_only_if_none_is_missing(cmsrun, tmp_path):
    sample = recorded(tmp_path / "d.root", 1)
    run_shards(cmsrun, skim_of(["d.root"], "nano.root"), 2)
    shards = sorted(path.name for path in tmp_path.glob("nano.shard-*"))
    hadd(tmp_path, "all.root", *shards)
    hadd(tmp_path, "some.root", shards[1])
    cmsrun(analysis(data("all", "all.root"), data("some", "some.root"), more=MAY_REPEAT))
    check_whole(result(tmp_path), "all", sample)
    assert not result(tmp_path).data_sets["some"].is_whole


def test_a_skim_of_simulation_that_skipped_a_file_is_a_part_with_that_parts_sum(cmsrun, tmp_path):
    sample = write(tmp_path / "a.root", 40, 1)
    cmsrun(skim_of(["a.root", "lost.root"], "skim.root", SKIPS_BAD_FILES))
    cmsrun(analysis(sim("skim.root")))
    found = result(tmp_path).data_sets["a"]
    assert not found.is_whole and found.sum_of_weights == sample.weights.sum()
    assert "would not hold" in cmsrun(analysis(sim("skim.root", sumOfWeights=9)), expect=CONFIGURATION).stderr


@pytest.mark.parametrize("ending", ["json", "root"])
def test_merge_adds_the_histograms_of_different_parts_and_refuses_the_same_part(cmsrun, launcher, tmp_path, ending):
    sample = write(tmp_path / "a1.root", 40, 1) + write(tmp_path / "a2.root", 40, 2)
    jobs = {
        "start": (["a1.root", "a2.root"], limited(0, 30)),
        "rest": (["a1.root", "a2.root"], limited(30, -1)),
        "longer": (["a1.root", "a2.root"], limited(0, 50)),
        "reversed": (["a2.root", "a1.root"], limited(40, -1)),
    }
    for name, (files, limit) in jobs.items():
        cmsrun(analysis(sim(files), more=limit).replace("out.json", f"{name}.{ending}"))
    for name in ("longer", "reversed"):
        refused = launcher("--no-build", "merge", f"sum.{ending}", f"start.{ending}", f"{name}.{ending}", expect=1)
        assert f"'{name}.{ending}'" in refused.stderr and "the same part of the data set 'a'" in refused.stderr
    launcher("--no-build", "merge", f"sum.{ending}", f"start.{ending}", f"rest.{ending}")
    check_whole(histograms.read(tmp_path / f"sum.{ending}"), "a", sample)
    if ending == "root":
        hadd(tmp_path, "added.root", "start.root", "longer.root")
        added = histograms.read(tmp_path / "added.root")
        assert added.data_sets["a"].files_read == 2 and not added.data_sets["a"].is_whole
        with pytest.raises(SeptumError, match="the same part"):
            comparison.refuse_repeats(added)


def test_a_file_is_refused_beside_its_own_skim_under_any_name(cmsrun, launcher, tmp_path):
    def refusal(*data_sets):
        return cmsrun(analysis(*data_sets), expect=CONFIGURATION).stderr

    recorded(tmp_path / "d.root", 1)
    cmsrun(skim_of(["d.root"], "skim.parquet"))
    cmsrun(skim_of(["skim.parquet"], "nano.root", name="AGAIN"))
    cmsrun(skim_of(["d.root", "nano.root"], "twice.root", name="TWICE"))
    shutil.move(tmp_path / "d.root", tmp_path / "moved.root")
    assert "'moved.root' and 'nano.root' stem from the same file" in refusal(data("d", "moved.root", "nano.root"))
    assert "stem from the same file" in refusal(data("d", "nano.root"), data("e", "skim.parquet"))
    assert "'twice.root' was joined from files that stem" in refusal(data("d", "twice.root"))

    # Every shard opens the first file, and the cut falls into the long one.
    for name, events in ("first", 10), ("long", 400):
        write(tmp_path / f"{name}.root", events, 2, weight=None, run=8)
    run_shards(cmsrun, analysis(data("d", "first.root", "moved.root", "long.root"), data("e", "nano.root")), 2)
    refused = launcher("--no-build", "merge", "out.json", *tmp_path.glob("out.shard-*"), expect=1)
    assert "stem from the same file" in refused.stderr


def test_merged_shards_of_generated_events_are_an_original_like_the_single_jobs_file(cmsrun, launcher, tmp_path):
    def copy(source, name, output):
        return f"""{HEAD.format(name=name, source=source)}
process.out = cms.OutputModule("PoolOutputModule", fileName=U.string({output!r}))
process.end = cms.EndPath(process.out)
"""

    generator = copy("", "GEN", "gen.root").replace('"PoolSource", ', '"EmptySource"') + "process.maxEvents.input = 20"
    run_shards(cmsrun, generator, 2)
    launcher("--no-build", "merge", "gen.root", *tmp_path.glob("gen.shard-*"))
    cmsrun(copy('fileNames=U.vstring("gen.root")', "SKIM", "skim.root"))
    both = HEAD.format(name="LATER", source=source_of(data("d", "gen.root", "skim.root")))
    assert "stem from the same file" in cmsrun(both, expect=CONFIGURATION).stderr


def test_different_skims_of_one_file_go_together_unless_its_sum_would_count_twice(cmsrun, tmp_path):
    sample = write(tmp_path / "a.root", 40, 1)
    other = "process.low = process.out.clone(fileName='low.root', SelectEvents={'SelectEvents': ['!path']})\n"
    cmsrun(skim_of(["a.root"], "high.root", other + "process.end += process.low"))
    both = ["high.root", "low.root"]
    assert "stem from the same file" in cmsrun(analysis(sim(both)), expect=CONFIGURATION).stderr
    cmsrun(analysis(sim(both, sumOfWeights=float(sample.weights.sum()))))
    check_whole(result(tmp_path), "a", sample)
    cmsrun(analysis(sim("high.root"), sim("low.root", "b")))
    check_whole(result(tmp_path), "a", sample)


@pytest.mark.parametrize(
    ("output", "runs"), [("joined.parquet", False), ("nano.root", False), ("nano.root", {"genEventSumw": None})]
)
def test_the_sums_of_some_files_do_not_pass_for_those_of_all_that_a_job_joined(cmsrun, tmp_path, output, runs):
    write(tmp_path / "a1.root", 200, 1, above=7)
    write(tmp_path / "a2.root", 20, 2, runs=runs)
    cmsrun(skim_of(["a?.root"], output))
    assert "only some had sums" in cmsrun(analysis(sim(output)), expect=CONFIGURATION).stderr


def test_skims_with_their_sums_in_different_branches_are_joined_by_merge_and_not_by_hadd(cmsrun, launcher, tmp_path):
    older = write(tmp_path / "a2.root", 40, 2)
    write(tmp_path / "a2.root", 40, 2, runs={"genEventSumw": None, "genEventSumw_": older.weights.sum()})
    sample = write(tmp_path / "a1.root", 70, 1) + older
    for part in "12":
        cmsrun(skim_of([f"a{part}.root"], f"nano{part}.root"))
    launcher("--no-build", "merge", "merged.root", "nano1.root", "nano2.root")
    cmsrun(analysis(sim("merged.root")))
    check_whole(result(tmp_path), "a", sample)
    hadd(tmp_path, "added.root", "nano1.root", "nano2.root")
    cmsrun(skim_of(["added.root"], "again.root"))
    for name in ("added.root", "again.root"):
        assert "or by hadd" in cmsrun(analysis(sim(name)), expect=CONFIGURATION).stderr


def test_a_job_still_finds_the_only_tree_beside_the_histograms_of_data_sets(cmsrun, tmp_path):
    uproot = pytest.importorskip("uproot")
    write(tmp_path / "a.root", 10, 1)
    cmsrun(analysis(sim("a.root")).replace("out.json", "out.root"))
    with uproot.update(tmp_path / "out.root") as file:
        file.mktree("own", {"x": "f4"}).extend({"x": [1.0]})
    cmsrun(HEAD.format(name="LATER", source='fileNames=U.vstring("out.root")'))


@pytest.mark.parametrize(
    ("lines", "is_whole", "overlap"),
    [
        (["1 0 0.5 1", "1 0.5 1 1", "2 0 1 1"], True, False),
        (["1 0 1 1", "1 0 0.5 0"], False, False),
        (["1 0 1 1", "0 0 0 0"], False, False),
        (["1 0 0.5 1 7", "1 0.5 1 1 8"], True, False),
        (["1 0 1 1 7", "1 0.5 1 1 8"], False, False),
        (["1 0 1 1 7", "1 0 1 1 8"], True, False),
        (["1 0 1 1 7", "1 0.2 0.3 1 8", "1 0.5 0.6 1 7 9"], False, True),
    ],
)
def test_stretches_are_whole_if_they_meet_and_overlap_if_one_is_the_others_skim(lines, is_whole, overlap):
    origins = list(map(Origin.parse, lines))
    assert are_whole(origins) == is_whole
    assert (find_overlap((each, "") for each in origins) is not None) == overlap
