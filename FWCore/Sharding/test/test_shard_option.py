"""cmsRun --shard: together the shards see what a single job sees, each event once and in order."""

import itertools
import os
import random
import shutil

import pytest
from sharded_jobs import CONFIG, histograms_in, lines_of, needs_root

from septum._shards import gpus
from septum._shards.shard import Shard, parse
from septum.backends import Choice
from septum.errors import SeptumError
from septum.testing.fixtures import run_checked

COMMAND_LINE, CONFIGURATION, FILE_OPEN_ERROR, FILE_READ_ERROR = 7000, 8009, 8020, 8021


def without_repeats(lines):
    return [line for line, _ in itertools.groupby(lines)]


@pytest.fixture
def split(cmsrun):
    """Checks a job's shards against the single job, and returns their numbers of events."""

    def run(shards, *arguments):
        whole = cmsrun(CONFIG, *arguments).stdout
        parts = [cmsrun(CONFIG, *arguments, options=["--shard", f"{i}/{shards}"]).stdout for i in range(shards)]
        assert lines_of("event", *parts) == lines_of("event", whole)
        for kind in ("lumi", "run"):
            assert without_repeats(lines_of(kind, *parts)) == without_repeats(lines_of(kind, whole))
        if "--items" not in arguments:  # so no lumi is empty
            for part in parts:
                assert lines_of("lumi", part) == without_repeats(e.rpartition(":")[0] for e in lines_of("event", part))
        return [len(lines_of("event", part)) for part in parts]

    return run


@pytest.mark.parametrize(
    ("arguments", "sizes"),
    [
        ("--events 100", [30, 40, 30]),
        ("--events 100 --per-lumi 40", [50, 50]),
        ("--events 100", [14, 14, 14, 15, 13, 15, 15]),
        ("--events 2", [0, 1, 1]),
        ("--events 0", [0, 0]),
        ("--lumis 7", [35, 35]),
    ],
)
def test_generated_events_are_cut_at_lumis_where_that_keeps_the_balance(split, arguments, sizes):
    assert split(len(sizes), *arguments.split()) == sizes


@pytest.mark.parametrize("seed", range(3))
def test_a_source_with_a_state_and_empty_lumis_gives_the_same_events(split, seed):
    choose = random.Random(seed)
    items, events = [], itertools.count(1)
    for run in range(1, 4):
        items += [f"{run}:0:0"] * choose.randrange(2)
        for lumi in range(1, choose.randrange(2, 5)):
            items += [f"{run}:{lumi}:0"] * choose.randrange(2)
            items += [f"{run}:{lumi}:{next(events)}" for _ in range(choose.choice([0, 1, 4, 9]))]
    limit = [[], ["--events", 11], ["--lumis", 4]][seed]
    assert sum(split(4, "--items", *items, "9:1:0", *limit)) > 0


@pytest.fixture
def files(tmp_path):
    """Three Parquet files with 10,000 events in lumis of 700, and an empty one."""
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

    def write(with_ids=True):
        bounds = [0, 6000, 6000, 6100, 10_000]
        for number, (begin, end) in enumerate(itertools.pairwise(bounds)):
            columns = {"value": range(begin, end)}
            if with_ids:
                columns |= {
                    "luminosityBlock": [1 + i // 700 for i in range(begin, end)],
                    "event": range(begin + 5, end + 5),
                }
            table = pa.table({name: pa.array(values, pa.uint32()) for name, values in columns.items()})
            pq.write_table(table, tmp_path / f"in{number}.parquet", row_group_size=1500)
        return ["--files", *(f"in{number}.parquet" for number in range(4))]

    return write


def test_files_are_cut_at_lumis(split, files):
    assert split(3, *files()) == [3500, 3500, 3000]


def test_limits_and_selections_apply_to_the_whole_job(split, files):
    assert split(2, *files(), "--skip", 100, "--events", 4000, "--select", "1:2-1:3", "1:8-1:15") == [2000, 2000]


def test_a_shard_refuses_a_repeat_among_the_files_of_others(cmsrun, files):
    job = cmsrun(CONFIG, *files(), "./in3.parquet", options=["--shard", "0/9"], expect=CONFIGURATION)
    assert "'in3.parquet' and './in3.parquet'" in job.stderr


def test_the_first_shard_names_a_file_that_the_selection_leaves_out(cmsrun, files):
    job = cmsrun(CONFIG, *files(), "--select", "1:1-1:1", options=["--shard", "0/2"])
    assert "leaves out all of 'in3.parquet'" in job.stderr


def test_entries_are_numbered_across_the_whole_list(split, files):
    assert split(2, *files(with_ids=False), "--skip", 3000) == [3500, 3500]


def test_a_source_that_disagrees_with_its_survey_is_an_error(cmsrun):
    items = [f"1:1:{event}" for event in range(1, 9)]
    halved = {"HALVED_FOR_CHILDREN_OF": str(os.getpid())}
    job = cmsrun(CONFIG, "--items", *items, options=["--shard", "1/2"], env=halved, expect=FILE_READ_ERROR)
    assert "planned with 4 events, but the source gave 0" in job.stderr


PLAIN = 'process = cms.Process("P"); process.source = cms.Source("EmptySource"); process.maxEvents.input = 4\n'


@pytest.mark.parametrize(
    ("shard", "addition", "code", "message"),
    [
        ("2/2", "", COMMAND_LINE, "numbered from 0 to 1"),
        ("0/2", "process.maxEvents.input = -1", CONFIGURATION, "set process.maxEvents.input"),
        ("0/2", "process.maxEvents.output = 1", CONFIGURATION, "maxEvents.output is not supported"),
        ("0/2", "import os; process.source.firstRun = cms.untracked.uint32(os.getpid())", CONFIGURATION, "another job"),
        (
            "0/2",
            "process.source = cms.Source('PoolSource', fileNames=cms.untracked.vstring('no'))",
            FILE_OPEN_ERROR,
            "'no'",
        ),
    ],
)
def test_what_cannot_be_split_is_refused(cmsrun, shard, addition, code, message):
    assert message in cmsrun(PLAIN + addition, options=["--shard", shard], expect=code).stderr


def test_logs_are_named_by_shard(tmp_path):
    text = f"""import FWCore.ParameterSet.Config as cms; {PLAIN}
process.MessageLogger.files.details = cms.untracked.PSet()"""
    run_checked(["cmsRun", "--shard", "3/12", "--report", "report.json", "-c", text], tmp_path, None, 0)
    assert sorted(os.listdir(tmp_path)) == ["details.shard-03-of-12.log", "report.shard-03-of-12.json"]


def test_a_prescaler_is_refused_unless_it_sees_all_events(cmsrun):
    text = PLAIN + 'process.some = cms.EDFilter("Prescaler", prescaleFactor=cms.int32(3))\n'
    text += "process.path = cms.Path(process.some)"
    assert "Prescaler 'some' would" in cmsrun(text, options=["--shard", "0/2"], expect=CONFIGURATION).stderr
    cmsrun(text, options=["--shard", "0/1"])


def variables(text):
    names = {"A": "SLURM_ARRAY_TASK", "S": "SLURM", "O": "OMPI_COMM_WORLD"}
    pairs = (word.split("=") for word in text.split())
    return {names[name[0]] + name[1:] if name[1] == "_" else name: value for name, value in pairs}


@pytest.mark.parametrize(
    ("given", "shard"),
    [
        ("O_RANK=2 O_SIZE=4 S_PROCID=0 S_STEP_NUM_TASKS=1", (2, 4)),
        ("PMI_RANK=1 PMI_SIZE=3", (1, 3)),
        ("S_JOB_ID=9 S_STEP_ID=0 S_PROCID=1 S_NTASKS=8 S_STEP_NUM_TASKS=2", (1, 2)),
        ("S_PROCID=1 S_NTASKS=8", (1, 8)),
        ("A_ID=5 A_MIN=1 A_MAX=9 A_STEP=2 A_COUNT=5 S_JOB_ID=9 S_PROCID=0 S_NTASKS=4", (2, 5)),
        ("A_ID=1 A_COUNT=3 S_PROCID=1 S_STEP_NUM_TASKS=2", (3, 6)),
    ],
)
def test_auto_reads_the_launchers_variables(given, shard):
    assert parse("auto", variables(given)) == Shard(*shard)


@pytest.mark.parametrize(
    ("text", "given", "message"),
    [
        ("auto", "", "mpirun or srun"),
        ("auto", "S_JOB_ID=9 S_PROCID=0 S_NTASKS=4", "mpirun or srun"),
        ("auto", "A_ID=7 A_MIN=1 A_MAX=7 A_STEP=1 A_COUNT=3", "without gaps"),
        ("auto", "PMI_RANK=x PMI_SIZE=3", "a number in PMI_RANK"),
        *((text, "", "takes I/N") for text in ("", "1", "-1/2", "1/2/3", "a/b", "1/" + "9" * 5000)),
        ("0/0", "", "from 1 to"),
        ("0/1000001", "", "from 1 to"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_shard_is_refused(text, given, message):
    with pytest.raises(SeptumError, match=message):
        parse(text, variables(given))


@needs_root
@pytest.mark.skipif(not shutil.which("mpirun.openmpi"), reason="needs Open MPI's mpirun.openmpi")
def test_mpirun_gives_each_process_its_shard(cmsrun, launcher, tmp_path):
    # mpirun listens on every interface whatever it is told, so it gets a network that has only loopback.
    alone = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if run_checked([*alone, "true"], tmp_path, None, None).returncode != 0:
        pytest.skip("needs ip, and the right to make a network namespace")
    local = "--allow-run-as-root --host localhost:3 --bind-to none --mca plm isolated --mca oob_tcp_if_include lo"
    job = [CONFIG, "--events", 150, "--histograms"]
    cmsrun(*job, "single.root")
    shards = ["-n", 3, "cmsRun", "--shard", "auto", *job, "h.root"]
    run_checked([*alone, "mpirun.openmpi", *local.split(), *shards], tmp_path, None, 0)
    launcher("--no-build", "merge", "h.root", *(f"h.shard-{number}-of-3.root" for number in range(3)))
    assert histograms_in(tmp_path / "h.root") == histograms_in(tmp_path / "single.root")


@pytest.mark.parametrize(
    ("label", "given", "variable", "taken"),
    [
        ("gpu-nvidia", {}, "CUDA_VISIBLE_DEVICES", ["0", "1", "0"]),
        ("gpu-nvidia", {"CUDA_VISIBLE_DEVICES": "3, GPU-ab"}, "CUDA_VISIBLE_DEVICES", ["3", "GPU-ab", "3"]),
        ("gpu-amd", {"ROCR_VISIBLE_DEVICES": "4,5"}, "HIP_VISIBLE_DEVICES", ["0", "1", "0"]),
    ],
)
def test_shards_on_one_host_take_a_gpu_each(monkeypatch, tmp_path, label, given, variable, taken):
    monkeypatch.setattr(gpus.backends, "choose", lambda patterns: Choice(label, ["first", "second"], []))
    for expected in taken:
        monkeypatch.setattr(os, "environ", dict(given))
        gpus.take_own_gpu(tmp_path / "slots")
        assert os.environ[variable] == expected
