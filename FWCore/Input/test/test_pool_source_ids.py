"""The ids that PoolSource gives its events, and the selections that go by them."""

import pytest
from input_files import (
    CONFIGURATION,
    FILE_READ_ERROR,
    each_format,
    np,
    quiet_awkward,
    write,
)

pytestmark = quiet_awkward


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
