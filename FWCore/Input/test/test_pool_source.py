"""PoolSource and its three readers, through real jobs."""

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
    NUMBERS,
    PRODUCT_NOT_FOUND,
    ak,
    each_format,
    np,
    pa,
    pq,
    quiet_awkward,
    random_numbers,
    uproot,
    write,
)

pytestmark = quiet_awkward

DEMAND, SKIP_BAD = "demand=cms.untracked.bool(True)", "skipBadFiles=cms.untracked.bool(True)"
REPEATS = "duplicateCheckMode=cms.untracked.string('noDuplicateCheck')"


@pytest.mark.parametrize(("form", "threads"), [("ttree", 1), ("rntuple", 4), ("parquet", 4)])
def test_every_type_is_read_across_chunks_in_every_form(read, tmp_path, form, threads):
    random = np.random.default_rng(1)
    entries = 5000
    sizes = random.integers(0, 4, entries)
    sizes[1500:3000] = 0  # a whole basket, cluster or row group of empty lists
    columns = {kind: random_numbers(random, kind, entries) for kind in NUMBERS}
    columns |= {f"{kind}_list": ak.unflatten(random_numbers(random, kind, sizes.sum()), sizes) for kind in NUMBERS}
    columns["fixed"] = ak.from_numpy(random_numbers(random, "int16", (entries, 3)), regulararray=True)
    wanted = [f"{kind}:{kind}" for kind in NUMBERS]
    wanted += [f"{kind}_list:{holder}<{kind}>" for kind in NUMBERS for holder in ("vector", "span")]
    sizes = sizes % 3
    columns["text"] = ["\u00e9" * size for size in sizes]
    columns["P_pt"], columns["P_charge"] = columns["float32_list"], columns["int8_list"]
    wanted += ["text:string", "float32_list:view", "float32_list:vector<float64>", "fixed:array", "P:table"]
    wanted += ["fixed:span<int16>", "bool:int32", "uint32:int64", "int16:float32", "float32_list:span<float64>"]
    path = write(tmp_path / "all.dat", form, columns)

    ids, *values = zip(*sorted(read([path], wanted, threads=threads)), strict=True)

    assert list(ids) == [[1, 1, entry + 1] for entry in range(entries)]
    columns["P"] = [list(map(list, rows)) for rows in ak.zip((columns["P_pt"], columns["P_charge"])).to_list()]
    for column, found in zip(wanted, values, strict=True):
        assert list(found) == ak.to_list(columns[column.split(":")[0]]), column


@pytest.mark.parametrize("skip", [14, 99])
def test_events_are_numbered_across_files_of_any_format_and_name(read, tmp_path, skip):
    files = []
    for number, form in enumerate(["parquet", "ttree", "rntuple", "parquet"]):
        kind = ["int64", "int8", "uint32", "int32"][number]
        values = np.arange(10 * number, 10 * number + 10, dtype=kind)
        files.append(write(tmp_path / f"empty{number}", form, {"other": values[:0]}))
        files.append(write(tmp_path / f"donn\u00e9es $HOME #{number}?.root", form, {"x": values}, group=3))
    names = [f"file:{files[0].name}", files[1].name, f"file://{files[2]}", f"file:{files[3]}", *files[4:], files[0]]

    events = read(names, ["x:int64"], f"skipEvents=cms.untracked.uint32({skip})")

    assert events == [[[1, 1, x + 1], x] for x in range(skip, 40)]


@each_format
def test_skipping_starts_in_the_middle_of_a_basket(read, tmp_path, form):
    lists = [[entry] * (entry % 3) for entry in range(50)]
    path = write(tmp_path / "f", form, {"x": lists}, group=20)
    events = read([path], ["x:span<int64>"], "skipEvents=cms.untracked.uint32(27)")
    assert [x for _, x in events] == lists[27:]


IDS = [[run, lumi, 2**33 + 10 * lumi + event] for run in (5, 7) for lumi in (1, 2, 3) for event in (0, 1)]


def write_ids(path, ids):
    run, lumi, event = np.array(ids).T.copy()
    return write(path, "parquet", {"run": run.astype("int32"), "luminosityBlock": lumi, "event": event})


def lumi_ranges(*ranges):
    return f"cms.untracked.VLuminosityBlockRange{ranges}"


def event_ranges(*ranges):
    return f"cms.untracked.VEventRange({[text.format(*(id[2] for id in IDS)) for text in ranges]})"


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        (
            f"lumisToProcess={lumi_ranges('7:3-7:max', '5:3-5:3', '5:2-7:1')}, lumisToSkip={lumi_ranges('5:3', '9:1')}",
            [2, 3, 6, 7, 10, 11],
        ),
        (
            f"eventsToProcess={event_ranges('5:{1}-5:{4}', '7:2:{3}-7:3:max')},"
            f"eventsToSkip={event_ranges('5:{2}-5:{2}')}",
            [1, 3, 4, 9, 10, 11],
        ),
        ("firstRun=cms.untracked.uint32(6), skipEvents=cms.untracked.uint32(3)", [9, 10, 11]),
    ],
    ids=["lumis", "events", "skipEvents counts selected events"],
)
def test_ids_come_from_the_file_and_select_events(read, tmp_path, source, kept):
    assert read([write_ids(tmp_path / "f", IDS)], source=source) == [[IDS[index]] for index in kept]


def test_an_empty_mask_is_refused_for_processing_and_skips_nothing(read, tmp_path):
    files = [write_ids(tmp_path / "f", IDS)]
    before = """from FWCore.PythonUtilities.LumiList import LumiList
mask = (LumiList(runs=[5]) & LumiList(runs=[7])).getVLuminosityBlockRange()"""
    extend = "process.source.lumisToProcess.extend(mask)"
    for source, after in ("lumisToProcess=mask", ""), (f"lumisToProcess={lumi_ranges()}", extend):
        assert "empty LumiList" in read(files, source=source, before=before, after=after, expect=CONFIGURATION)
    assert len(read(files, source=f"lumisToSkip=mask, lumisToProcess={lumi_ranges()}", before=before)) == len(IDS)


@pytest.mark.parametrize(
    ("columns", "source", "outcome"),
    [
        ("Run Lumi", f"lumisToSkip={lumi_ranges('5:1-5:2')}", "'run' or 'luminosityBlock'"),
        ("run", f"lumisToProcess={lumi_ranges('5:1-5:2')}", "'luminosityBlock'"),
        ("x", f"lumisToProcess={lumi_ranges('1:1-1:max')}", "'run'"),
        ("event", "firstRun=cms.untracked.uint32(6)", "'run'"),
        ("run luminosityBlock", f"eventsToSkip={event_ranges('5:1-5:1')}", "'event'"),
        ("run event", f"eventsToSkip={event_ranges('5:5:5-5:5:5')}", "'luminosityBlock'"),
        ("run", f"lumisToProcess={lumi_ranges('6:1-7:max')}", [7, 1, 2]),
        ("event", f"eventsToProcess={event_ranges('1:1:6-1:1:9')}", [1, 1, 7]),
    ],
)
def test_no_selection_is_applied_to_made_up_ids(read, tmp_path, columns, source, outcome):
    files = [write(tmp_path / "f", "parquet", {name: [5, 7] for name in columns.split()})]
    if isinstance(outcome, str):
        assert f"has no integer column {outcome}, so" in read(files, source=source, expect=CONFIGURATION)
    else:
        assert read(files, source=source) == [[outcome]]


@each_format
def test_ids_in_floating_point_columns_count_unless_they_may_be_rounded(read, tmp_path, form):
    ids = {"run": np.float32([5, 194050]), "luminosityBlock": np.float64([2, 3]), "event": np.float64([9, 2**40])}
    exact = write(tmp_path / "exact", form, ids)
    assert read([exact], source=f"lumisToSkip={lumi_ranges('5:2-5:2')}") == [[[194050, 3, 2**40]]]
    rounded = write(tmp_path / "rounded", form, ids | {"event": np.float32([9, 2**24 + 1]), "run": [5, 5.5]})
    assert read([exact, rounded])[2:] == [[[1, 2, 3]], [[1, 3, 4]]]
    error = read([exact, rounded], source=f"eventsToSkip={event_ranges('5:9-5:9')}", expect=CONFIGURATION)
    assert "rounded' has no integer column 'run' or 'event'" in error


def test_a_file_that_the_selection_leaves_out_is_named(read, tmp_path):
    for name, ids in ("skipped", IDS[:2]), ("unselected", IDS[6:]), ("read", IDS[2:6]):
        write_ids(tmp_path / name, ids)
    source = f"lumisToProcess={lumi_ranges('5:1-5:2')}, skipEvents=cms.untracked.uint32(2)"
    assert read(["skipped", "unselected", "read"], source=source) == [[IDS[2]], [IDS[3]]]
    assert read.stderr.count("leaves out all of") == read.stderr.count("leaves out all of 'unselected'") == 1


def test_single_events_are_not_compared(read, tmp_path):
    files = [write_ids(tmp_path / "a", IDS[:2] * 2), write_ids(tmp_path / "b", IDS[:2])]
    assert read(files) == [[id] for id in IDS[:2] * 3]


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


def test_an_event_number_that_has_wrapped_in_an_int_is_restored(read, tmp_path):
    numbers = [2**31 - 1, 2**31, 2**32 - 2]
    path = write(tmp_path / "f", "ttree", {"event": np.array(numbers).astype("int32")})
    assert read([path], ["event:int32"]) == [[[1, 1, n], n if n < 2**31 else n - 2**32] for n in numbers]
    short = write(tmp_path / "short", "parquet", {"event": np.int16([-5])})
    assert "has no valid id" in read([short], expect=FILE_READ_ERROR)


def test_ids_that_cannot_be_right_are_refused(read, tmp_path):
    error = read([write_ids(tmp_path / "negative", [[1, 1, 1], [1, 1, -1]])], expect=FILE_READ_ERROR)
    assert "Entry 1 of" in error and "negative" in error and "'event'" in error
    files = [write_ids(tmp_path / "first", IDS), write(tmp_path / "second", "parquet", {"x": [1]})]
    assert "second' has no integer column 'run'" in read(files, expect=FILE_READ_ERROR)


@pytest.mark.parametrize(
    ("form", "column", "message"),
    [
        ("ttree", "Muon_pT:span<float64>", "no column 'Muon_pT'. The nearest are: Muon_pt"),
        ("rntuple", "Muon_pt._0:float64", "no column 'Muon_pt._0'"),
        ("parquet", "Muon_pt:span<float32>", "as std::vector<float>: it holds std::vector<double>"),
        ("parquet", "Muon_pt:float64", "as double: it holds std::vector<double>"),
        ("parquet", "n:uint64", "as uint64_t: it holds int64_t"),
        ("parquet", "n:string", "as std::string: it holds int64_t"),
        ("rntuple", "name:span<int8>", "it holds std::string"),
        ("parquet", "n:other", "as edm::EventID: it holds int64_t"),
        ("parquet", "Muon:table", "no column 'Muon_charge'"),
    ],
)
def test_a_column_that_does_not_fit_is_refused_by_name(read, tmp_path, form, column, message):
    path = write(tmp_path / "muons.dat", form, {"Muon_pt": [[1.5]], "n": [1], "name": ["mu"]})
    error = read([path], [column], expect=PRODUCT_NOT_FOUND)
    assert message in error and "muons.dat" in error and "Begin processing" not in error


@pytest.mark.parametrize(
    ("later", "message"),
    [({"y": [1]}, "second' has no column 'x'"), ({"x": [1.5]}, "second' cannot be read as int64_t")],
)
def test_a_later_file_that_lacks_a_column_or_has_another_type_is_an_error(read, tmp_path, later, message):
    files = [write(tmp_path / "first", "parquet", {"x": [1]}), write(tmp_path / "second", "parquet", later)]
    assert message in read(files, ["x:int64"], expect=PRODUCT_NOT_FOUND)


def test_a_module_that_is_dropped_needs_no_column(read, tmp_path):
    idle = "process.idle = cms.EDProducer('ColumnConsumer'); process.path.associate(cms.Task(process.idle))"
    assert read([write(tmp_path / "f", "parquet", {"x": [1]})], after=idle) == [[[1, 1, 1]]]


def test_columns_of_different_sizes_are_no_table(read, tmp_path):
    path = write(tmp_path / "f", "parquet", {"P_pt": [[1.0], [2.0]], "P_charge": [np.int8([1]), np.int8([1, 1])]})
    error = read([path], ["P:table"], expect=FILE_READ_ERROR)
    assert "'P_pt' and 'P_charge'" in error and "differ in size at entry 1" in error


def test_a_list_that_does_not_fit_an_array_is_an_error(read, tmp_path):
    path = write(tmp_path / "f", "parquet", {"x": [[1, 2, 3], [1, 2]]})
    assert "'x' has a list of 2 values" in read([path], ["x:array"], expect=FILE_READ_ERROR)


@pytest.mark.parametrize(("form", "threads"), [("ttree", 3), ("parquet", 3)])
def test_a_legacy_module_sees_columns_without_declaring_them(read, tmp_path, form, threads):
    numbers = np.arange(9000, dtype="int32")
    lists = ak.unflatten(numbers, numbers % 3)
    files = [write(tmp_path / name, form, {"n": numbers, "P_pt": lists, "P_charge": lists}) for name in "ab"]
    wanted = ["n:int64", "P_pt:vector<int32>", "P_pt:view", "P:table", "genWeight:float32"]

    events = sorted(read(files, wanted, REPEATS, kind="LegacyColumnPrinter", threads=threads))

    expected = [[n, x, x, [[v, v] for v in x], None] for n, x in enumerate(lists.to_list())]
    assert [values for _, *values in events] == expected * 2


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


def test_a_legacy_module_is_told_the_nearest_column(read, tmp_path):
    path = write(tmp_path / "f", "parquet", {"MET_pt": [1.0]})
    error = read([path], ["MET_pT:float64"], kind="LegacyColumnPrinter", more=DEMAND, expect=PRODUCT_NOT_FOUND)
    assert "The nearest are: MET_pt" in error


def test_input_commands_drop_columns(read, tmp_path):
    path = write(tmp_path / "f", "parquet", {"P_pt": [1.0], "P_charge": [1], "x": [[2]], "name": ["a"]})
    source = "inputCommands=cms.untracked.vstring('keep *', 'drop *_source_P_c*_*', 'drop *_source_gen*_*')"
    wanted = ["P_pt:float64", "P_charge:int64", "P:table", "genWeight:float32"]

    assert read([path], wanted, source, more="watch=cms.untracked.bool(True)") == [[[1, 1, 1], 1, None, None, None]]

    assert [line.split("<")[0] for line in read.stdout.splitlines()] == [
        "P_pt: double",
        "name: std::string",
        "x: std::span",
    ]
    assert "inputCommands drop the column 'P_charge'" in read(
        [path], wanted, source, more=DEMAND, expect=PRODUCT_NOT_FOUND
    )


def test_a_command_that_matches_nothing_is_reported_with_the_nearest_name(read, tmp_path):
    with uproot.recreate(tmp_path / "f") as file:
        file.mktree("Events", {"Muon_pt": "f4", "x": "f4"}).extend({"Muon_pt": [1], "x": [2]})
        file.mktree("Runs", {"sumw": "f8"}).extend({"sumw": [3]})
    right = ["drop *", "keep *_source_x_*", "keep *_source_sumw_*", "keep *_source_Mu*_*", "drop *_unrelated_*_*"]
    wrong = {
        "keep *_source_X_*": "keep *_source_x_*",
        "keep *_source_Moun_*_*": "keep *_source_Muon_*_*",
        "drop *_sorce_Muon_pt_*": "drop *_source_Muon_pt_*",
    }
    skim = """
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("skim.parquet"))
process.out.outputCommands = cms.untracked.vstring({0})
process.source.inputCommands = cms.untracked.vstring({0})
process.end = cms.EndPath(process.out)
"""
    read(["f"], after=skim.format(right))
    assert "match nothing" not in read.stderr

    read(["f"], after=skim.format([*right, *wrong, "keep *_unrelated_*_*"]))

    assert "the outputCommands of 'out'" in read.stderr and "the source's inputCommands" in read.stderr
    assert read.stderr.count("'keep *_unrelated_*_*'\n") == 2
    for command, meant in wrong.items():
        assert read.stderr.count(f"'{command}'. Did you mean '{meant}'?") == 2


def test_different_tables_of_one_name_are_refused_unless_they_have_namespaces(read, tmp_path):
    path = write(tmp_path / "f", "parquet", {"Muon_pt": np.float32([25]), "Muon_eta": np.float32([2])})
    use = "process.{0} = cms.EDAnalyzer('{0}'); process.path += process.{0}\n".format
    read([path], after=use("PtFirst"))
    assert read.stdout == "25 25\n"
    error = read([path], after=use("PtFirst") + use("EtaFirst"), expect=CONFIGURATION)
    assert all(part in error for part in ("named Namesake", "PtFirst.cc: (float, pt)", "EtaFirst.cc", "namespace"))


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


def real_file(name):
    if "SEPTUM_TEST_DATA" not in os.environ:
        pytest.skip("SEPTUM_TEST_DATA is not set")
    return Path(os.environ["SEPTUM_TEST_DATA"]).resolve() / name


def test_real_nanoaod(read):
    columns = ["Jet_pt:span<float32>", "MET_pt:float32", "nMuon:uint32"]
    ids, jets, met, muons = zip(*read([real_file("ttbar_nanoaod_2015.root")], columns), strict=True)
    assert (len(ids), ids[0], ids[-1]) == (200, [1, 2272915, 227291401], [1, 2272920, 227291927])
    assert (sum(map(len, jets)), sum(muons)) == (537, 41)
    assert [sum(map(sum, jets)), sum(met)] == pytest.approx([16785.617, 7488.338], abs=1e-3)


def test_real_tree_of_another_name(read):
    _, energies = zip(*read([real_file("hzz.root")], ["Muon_E:vector<float32>"], threads=4), strict=True)
    assert (len(energies), sum(map(len, energies))) == (2421, 3825)
    assert sum(map(sum, energies)) == pytest.approx(382567.089, abs=1e-3)


def test_real_projected_fields(read):
    events = read([real_file("doublemu_2012.root")], ["nMuon:uint32", "Muon_charge:span<int32>"])
    assert all(count == len(charges) for _, count, charges in events)
    assert (len(events), sum(count for _, count, _ in events)) == (1000, 2372)


@pytest.mark.parametrize("threads", [1, 4])
def test_event_numbers_are_read_only_for_a_job_that_wants_them(cmsrun, read, tmp_path, threads):
    path = write(tmp_path / "negative.parquet", "parquet", {"event": [5, -6, 7], "x": [1.0, 2.0, 3.0]})
    counting = f"""
process = cms.Process("Count")
process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring({str(path)!r}))
process.all = cms.EDFilter("Prescaler", prescaleFactor=cms.int32(1), prescaleOffset=cms.int32(0))
process.path = cms.Path(process.all)
process.options.numberOfThreads = {threads}
process.options.wantSummary = True
process.MessageLogger.cerr.FwkReport.limit = 0
"""
    assert "Events total = 3 passed = 3" in cmsrun(counting).stderr
    assert "has no valid id" in read([path], ["x:float64"], threads=threads, expect=FILE_READ_ERROR)
