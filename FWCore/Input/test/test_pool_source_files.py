"""How PoolSource finds and opens its files, and what it does with bad ones."""

import http.server
import os
import re
import threading
from pathlib import Path

import pytest
from input_files import (
    CONFIGURATION,
    FILE_OPEN_ERROR,
    FILE_READ_ERROR,
    REPEATS,
    SKIP_BAD,
    each_format,
    np,
    pa,
    pq,
    quiet_awkward,
    uproot,
    write,
)

pytestmark = quiet_awkward


@pytest.mark.parametrize("second", ["./a.pq", "?.pq", "symbolic", "hard", "copy"])
def test_a_file_that_is_listed_twice_is_refused(read, tmp_path, second):
    path = write(tmp_path / "a.pq", "parquet", {"x": np.arange(9000)})
    (tmp_path / "symbolic").symlink_to(path)
    (tmp_path / "hard").hardlink_to(path)
    (tmp_path / "copy").write_bytes(path.read_bytes())
    error = read(["a.pq", write(tmp_path / "other", "parquet", {"x": [1]}), second], expect=CONFIGURATION)
    assert f"'a.pq' and '{second.replace('?', 'a')}'" in error and "counted twice" in error


def test_files_without_events_and_files_that_differ_in_one_byte_are_no_duplicates(read, tmp_path):
    values = np.zeros(9000, "int64")
    for name in "ab":
        pq.write_table(
            pa.table({"x": values}), tmp_path / name, compression="none", use_dictionary=False, write_statistics=False
        )
        values[4500] = 1
    assert (tmp_path / "a").stat().st_size == (tmp_path / "b").stat().st_size
    empty = write(tmp_path / "empty", "parquet", {"x": values[:0]})
    assert sum(x for _, x in read([empty, "a", empty, "b"], ["x:int64"])) == 1
    assert sum(x for _, x in read(["b", "b"], ["x:int64"], REPEATS)) == 2


@pytest.mark.parametrize("kind", ["ColumnPrinter", "LegacyColumnPrinter"])
def test_a_batch_of_events_from_many_files_does_not_keep_them_open(read, tmp_path, kind):
    path = write(tmp_path / "f", "parquet", {"x": [7]})
    batched = """
process.batched = cms.EDProducer("ScriptedBatched", batchSize=cms.untracked.uint32(200))
process.path.insert(0, process.batched)
"""
    limit = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))"
    events = read([path] * 80, ["x:int64"], REPEATS, kind=kind, before=limit, after=batched)
    assert sorted(events) == [[[1, 1, number], 7] for number in range(1, 81)]


def test_patterns_are_expanded_in_sorted_order(read, tmp_path):
    for value, name in enumerate(["b.pq", "B.pq", "a.pq", "[a].pq", "c.other"]):
        write(tmp_path / name, "parquet", {"x": [value]})
    events = read(["file:?.pq", "[a].pq", "{c,d}.oth*"], ["x:int64"])
    assert [x for _, x in events] == [1, 2, 0, 3, 4]


class RangeHandler(http.server.SimpleHTTPRequestHandler):
    """Serves the parts of files that ROOT asks for."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        wanted, path = (
            re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"] or ""),
            Path(self.translate_path(self.path)),
        )
        if not wanted or not path.exists():
            return super().do_GET()
        content = path.read_bytes()
        first, last = int(wanted[1]), min(int(wanted[2]), len(content) - 1)
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {first}-{last}/{len(content)}")
        self.send_header("Content-Length", str(last - first + 1))
        self.end_headers()
        self.wfile.write(content[first : last + 1])


def test_root_files_are_read_from_a_server(read, tmp_path):
    lists = [[entry] * (entry % 3) for entry in range(5000)]
    for form in ("ttree", "rntuple"):
        write(tmp_path / f"{form}.root", form, {"x": lists, "y": lists})
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), lambda *more: RangeHandler(*more, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        urls = [
            f"http://127.0.0.1:{server.server_port}/{name}"
            for name in ("ttree.root", "no.root", "a.parquet", "rntuple.root")
        ]
        no_proxy = {"no_proxy": "*", "http_proxy": ""}
        events = read(urls, ["x:span<int64>", "y:span<int64>"], SKIP_BAD, threads=2, env=no_proxy)
        server.shutdown()
    assert [values for _, *values in sorted(events)] == [[x, x] for x in lists] * 2
    assert f"'{urls[1]}': ROOT cannot open this URL" in read.stderr and "only for ROOT files" in read.stderr


def test_a_missing_file_matters_also_where_events_are_skipped(read, tmp_path):
    good = write(tmp_path / "good", "parquet", {"x": [1, 2]})
    skip = f"skipEvents=cms.untracked.uint32(3), {REPEATS}"
    assert "'missing'" in read([good, "missing", good], source=skip, expect=FILE_OPEN_ERROR)
    assert read(["missing", good, "missing", good, "missing"], ["x:int64"], f"{skip}, {SKIP_BAD}") == [[[1, 1, 4], 2]]


def test_every_kind_of_bad_file_is_named_and_can_be_skipped(read, tmp_path):
    causes = {"missing": "No such file", "empty": "it is empty", "text": "neither a ROOT nor a Parquet file"}
    (tmp_path / "empty").touch()
    (tmp_path / "text").write_text("x\n1\n")
    (tmp_path / "folder").mkdir()
    with uproot.recreate(tmp_path / "histogram") as file:
        file["h"] = np.histogram([1.0])
    causes |= {"folder": "it is a directory", "histogram": "no TTree or RNTuple"}
    for form, cause in {"ttree": "truncated", "rntuple": "truncated", "parquet": "magic bytes not found"}.items():
        path = write(tmp_path / form, form, {"x": np.arange(5000)})
        os.truncate(path, path.stat().st_size - 100)
        causes[form] = cause
    good = write(tmp_path / "good", "parquet", {"x": [7]})

    assert read([*causes, good], ["x:int64"], SKIP_BAD) == [[[1, 1, 1], 7]]
    for name, cause in causes.items():
        assert any(f"file '{name}'" in line and cause in line for line in read.stderr.splitlines()), name
    assert "file 'ttree'" in read([good, "ttree"], expect=FILE_OPEN_ERROR)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing.root", "No such file"), ("/store/a.root", "root://HOST//store/a.root"), ("*.root", "matches none")],
)
def test_a_name_that_cannot_be_opened_is_found_before_the_first_event(read, tmp_path, name, cause):
    error = read([write(tmp_path / "good", "parquet", {"x": [1]}), name], expect=FILE_OPEN_ERROR)
    assert name in error and cause in error and "Begin processing" not in error


@each_format
def test_damage_is_reported_with_file_column_and_entry(read, tmp_path, form):
    values = np.random.default_rng(2).integers(0, 2**20, 20000)
    path = write(tmp_path / "damaged", form, {"x": values}, group=15000)
    content = bytearray(path.read_bytes())
    start = len(content) // 2
    content[start : start + 2000] = bytes(2000)
    path.write_bytes(content)
    error = read([path], ["x:int64"], expect=FILE_READ_ERROR)
    assert f"Cannot read the column 'x' of '{path}' from entry" in error


def test_damage_that_is_only_read_ahead_does_no_harm(read, tmp_path):
    values = np.random.default_rng(2).integers(0, 2**20, 30000)
    path = write(tmp_path / "damaged", "parquet", {"x": values}, group=10000)
    with open(path, "r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(2000))
    assert len(read([path], ["x:int64"], threads=3, after="process.maxEvents.input = 5000")) == 5000


def test_the_event_tree_is_found_or_the_candidates_are_listed(read, tmp_path):
    def trees(name, *paths):
        with uproot.recreate(tmp_path / name) as file:
            for value, path in enumerate(paths):
                file.mktree(path, {"x": "int64"}).extend({"x": [value]})
        return name

    events = read([trees("nested", "demo/tree"), trees("nano", "Runs", "Events")], ["x:int64"])
    assert [x for _, x in events] == [0, 1]
    two = trees("two", "a", "sub/b")
    assert "treeName to one of 'a', 'sub/b'" in read([two], expect=FILE_OPEN_ERROR)
    assert read([two], ["x:int64"], "treeName=cms.untracked.string('sub/b')") == [[[1, 1, 1], 1]]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("secondaryFileNames=cms.untracked.vstring('a')", "secondaryFileNames is not supported"),
        ("inputCommands=cms.untracked.vstring('dorp *')", "inputCommands has 'dorp *'"),
        ("duplicateCheckMode=cms.untracked.string('noDuplicatesCheck')", "'noDuplicateCheck'"),
    ],
)
def test_what_is_not_supported_is_refused(read, source, message):
    assert message in read(["unopened"], source=source, expect=CONFIGURATION)


def test_a_parquet_job_does_not_load_root(read, tmp_path):
    assert read([write(tmp_path / "f", "parquet", {"x": [1]})], env={"LD_DEBUG": "files"}) == [[[1, 1, 1]]]
    assert "libarrow" in read.stderr and "libCore." not in read.stderr


def test_a_missing_pyarrow_is_named(read, tmp_path):
    path = write(tmp_path / "f", "parquet", {"x": [1]})
    error = read([path], before="import sys; sys.modules['pyarrow'] = None", expect=FILE_OPEN_ERROR)
    assert "needs the Python package pyarrow" in error


def test_a_missing_root_is_named(read, tmp_path):
    # A first build folder that lists the package with no libraries hides the real ones.
    index = tmp_path / "bare" / "host" / "lib" / "plugins.index"
    index.parent.mkdir(parents=True)
    index.write_text("septum-plugin-index 1\npackage\tFWCore/RootIO\n")
    env = {"SEPTUM_BUILD_PATH": f"{tmp_path / 'bare'}:{os.environ['SEPTUM_BUILD_PATH']}"}
    error = read([write(tmp_path / "f", "ttree", {"x": [1]})], env=env, expect=FILE_OPEN_ERROR)
    assert "builds made without ROOT read only Parquet" in error
