"""The survey of a list of files: it counts most without opening their trees, and still cuts where lumis begin."""

import itertools
import os
import random

import pytest
from sharded_jobs import CONFIG, lines_of, needs_root

from septum._shards.plan import JobFailure, make_plan
from septum._shards.shard import Shard

np = pytest.importorskip("numpy")
pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

# Enough that a tree's record is far longer than the part that is decompressed.
WIDTH = 60


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(files, *arguments, shards=1, more=""):
        (tmp_path / "job_cfg.py").write_text(CONFIG.read_text() + more)
        words = ["job_cfg.py", *map(str, arguments), "--files", *map(str, files)]
        return make_plan("cmsRun", words, Shard(0, shards), os.environ, whole=True)

    return make


def columns(entries, lumis=None):
    numbers = np.arange(entries, dtype="uint32")
    found = {f"value{number:02}": numbers for number in range(WIDTH)}
    return found if lumis is None else {"event": numbers + 1, "luminosityBlock": np.array(lumis, "uint32")}


def write_parquet(path, values):
    pq.write_table(pa.table(values), path, row_group_size=40)
    return path


def write_root(path, values, form="TTree", compression="ZLIB", title=""):
    import uproot

    with uproot.recreate(path, compression=compression and getattr(uproot, compression)(1)) as file:
        types = dict.fromkeys(values, "uint32")
        tree = file.mktree("Events", types, title) if form == "TTree" else file.mkrntuple("Events", types)
        for start in range(0, len(next(iter(values.values()))), 40):
            tree.extend({name: numbers[start : start + 40] for name, numbers in values.items()})
    return path


def entries_of(plan):
    return plan.source_index[1::2]


@needs_root
def test_later_files_are_counted_without_a_look_at_their_columns(plan):
    """They lack the first file's ids, for which a survey that opened them would refuse them."""
    files = [write_root("first.root", columns(3, [1] * 3))]
    for entries, compression in enumerate(["ZLIB", "LZMA", "LZ4", "ZSTD", None], 90):
        files.append(write_root(f"{compression}.root", columns(entries), compression=compression))
    files.append(write_root("ntuple.root", columns(130), "RNTuple"))
    nested = {"texts": [["a"]] * 300, "pair": [{"x": 1.0, "when": np.datetime64(0, "us")}] * 300}
    files.append(write_parquet("wide.parquet", columns(300) | nested))
    assert entries_of(plan(files)) == [3, 90, 91, 92, 93, 94, 130, 300]


@needs_root
def test_unusual_files_are_opened_to_be_counted(plan):
    import uproot

    files = [write_root("first.root", columns(3)), write_root("titled.root", columns(5), title="x" * 10_000)]
    files += [write_root("empty.root", columns(0)), write_root("cycles.root", columns(7))]
    with uproot.update("cycles.root") as file:
        file.mktree("Events", {"value": "uint32"}).extend({"value": np.arange(11, dtype="uint32")})
    assert entries_of(plan(files)) == [3, 5, 0, 11]
    earlier = "process.source.treeName = untracked.string('Events;1')"
    assert entries_of(plan(files, more=earlier)) == [3, 5, 0, 7]


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-8] + b"\xff" * 4 + data[-4:]])
def test_a_damaged_file_is_named_or_skipped(plan, tmp_path, damage):
    files = [write_parquet(f"{number}.parquet", {"value": [number] * 10}) for number in range(5)]
    (tmp_path / files[3]).write_bytes(damage((tmp_path / files[3]).read_bytes()))
    with pytest.raises(JobFailure, match="'3.parquet'"):
        plan(files)
    assert entries_of(plan(files, more="process.source.skipBadFiles = untracked.bool(True)")) == [10, 10, 10, 0, 10]
    assert entries_of(plan(files, "--events", 25)) == [10, 10, 10]


@pytest.mark.parametrize("skipped", [0, 12, 22])
def test_a_wrong_count_never_shifts_the_events(cmsrun, tmp_path, skipped):
    files = [write_parquet(tmp_path / f"{number}.parquet", {"value": columns(10)["value00"]}) for number in range(3)]
    ten_rows, six_rows = b"\x16\x14\x19\x1c", b"\x16\x0c\x19\x1c"  # the footer's count, before its one row group
    files[1].write_bytes(files[1].read_bytes().replace(ten_rows, six_rows, 1))
    assert pq.read_metadata(files[1]).num_rows == 6
    arguments = [CONFIG, "--repeats", "--skip", skipped, "--files", *files]
    parts = [cmsrun(*arguments, options=["--shard", f"{shard}/2"]).stdout for shard in range(2)]
    ids_and_values = [line.split()[::2] for line in lines_of("event", *parts)]
    assert ids_and_values == [[f"1:1:{entry + 1}", str(entry % 10)] for entry in range(skipped, 30)]


def test_a_shard_refuses_a_file_that_lacks_the_first_files_ids(cmsrun, tmp_path):
    value = {"value": np.arange(4, dtype="uint32")}
    write_parquet(tmp_path / "0.parquet", value | columns(4, [1] * 4))
    write_parquet(tmp_path / "1.parquet", value)
    job = cmsrun(CONFIG, "--files", "0.parquet", "1.parquet", options=["--shard", "1/2"], expect=8021)
    assert "'1.parquet' has no integer column" in job.stderr


@pytest.mark.parametrize("seed", range(4))
def test_each_cut_is_at_the_nearest_lumi_within_an_eighth_of_a_shard(plan, seed):
    choose, shards = random.Random(seed), 9
    lumis = [lumi for lumi in range(1, 41) for _ in range(choose.choice([1, 5, 30, 200]))]
    ends = [0, *sorted(choose.choices(range(len(lumis)), k=12)), len(lumis)]
    files = [
        write_parquet(f"{number}.parquet", columns(end - begin, lumis[begin:end]))
        for number, (begin, end) in enumerate(itertools.pairwise(ends))
    ]
    selection = ["--select", "1:3-1:17", "1:22-1:40"] if seed % 2 else []
    lumis = [lumi for lumi in lumis if not selection or 3 <= lumi <= 17 or lumi >= 22]

    begins = [position for position in range(1, len(lumis)) if lumis[position] != lumis[position - 1]]
    expected = [0]
    for even in (len(lumis) * cut // shards for cut in range(1, shards)):
        distance, nearest = min((abs(begin - even), begin) for begin in begins)
        expected.append(nearest if distance <= len(lumis) // shards // 8 else even)
    assert [cut[0] for cut in plan(files, *selection, shards=shards).cuts] == [*expected, len(lumis)]
