"""Columns that are arrays, in flat files and in event files."""

import json

import pytest

from septum.build import tools
from septum.testing.fixtures import run_checked
from septum.workspace import IS_BUNDLE

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

PRODUCT_NOT_FOUND, FILE_READ_ERROR = 70, 85
DEFAULT_FLAGS = [True, False]
# For each event and vertex: position, tracks, flags.
EVENTS = [[[[event, row, 0.5], event + row, [row == 1, True]] for row in range(event % 4)] for event in range(9)]


def needs_root():
    if IS_BUNDLE or not tools.find("root"):
        pytest.skip("ROOT is not installed")


def member(index, events=EVENTS):
    return [[vertex[index] for vertex in event] for event in events]


def write_parquet(path, events=EVENTS, length=3):
    columns = {
        "V_position": pa.array(member(0, events), pa.list_(pa.list_(pa.float32(), length))),
        "V_tracks": pa.array(member(1, events), pa.list_(pa.int32())),
        "V_flags": pa.array(member(2, events), pa.list_(pa.list_(pa.bool_()))),
    }
    pq.write_table(pa.table(columns), path, row_group_size=4)
    return path


@pytest.fixture
def copy(cmsrun):
    """Gives the vertices that a job has read or, if it is expected to fail, its stderr."""

    def run(paths, src="source:V", output="", process="FIRST", expect=0):
        result = cmsrun(
            f"""
            process = cms.Process({process!r})
            process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring({list(map(str, paths))!r}))
            process.copied = cms.EDProducer("tabletest::VertexCopier", src=cms.InputTag({src!r}))
            process.path = cms.Path(process.copied)
            if {output!r}:
                process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string({output!r}))
                process.end = cms.EndPath(process.out)
            """,
            expect=expect,
        )
        return result.stderr if expect else [json.loads(line) for line in result.stdout.splitlines()]

    return run


@pytest.mark.parametrize("output", ["out.parquet", "out.root"])
def test_arrays_go_from_a_flat_file_to_an_event_file_and_back(copy, tmp_path, output):
    if output.endswith("root"):
        needs_root()
    assert copy([write_parquet(tmp_path / "flat.parquet")], output=output) == EVENTS
    assert copy([output], src="copied::FIRST", process="SECOND") == EVENTS
    assert copy([output], process="SECOND") == EVENTS
    if output.endswith("parquet"):
        assert pq.read_table(tmp_path / output)["copied_position"].to_pylist() == member(0)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:awkward")
@pytest.mark.parametrize("form", ["mktree", "mkrntuple"])
def test_plain_arrays_of_a_root_file_are_a_table_of_one_row(copy, tmp_path, form):
    needs_root()
    np, uproot = pytest.importorskip("numpy"), pytest.importorskip("uproot")
    columns = {"V_position": np.arange(6, dtype="f").reshape(2, 3), "V_tracks": np.array([7, 8], "i")}
    with uproot.recreate(tmp_path / "flat.root") as file:
        getattr(file, form)("Events", {"V_position": "3 * float32", "V_tracks": "int32"})
        file["Events"].extend(columns)
    assert copy(["flat.root"]) == [[[[0, 1, 2], 7, DEFAULT_FLAGS]], [[[3, 4, 5], 8, DEFAULT_FLAGS]]]


def test_a_tree_may_have_an_array_for_each_of_a_counted_number_of_rows(copy, tmp_path):
    needs_root()
    macro = """
        TFile file("flat.root", "RECREATE"); auto& tree = *new TTree("Events", "");
        int n, tracks[2] = {7, 8};
        float position[2][3] = {{0, 1, 2}, {3, 4, 5}}; tree.Branch("nV", &n);
        tree.Branch("V_position", position, "V_position[nV][3]/F"); tree.Branch("V_tracks", tracks, "V_tracks[nV]/I");
        for (int rows : {2, 0, 1}) { n = rows; tree.Fill(); } tree.Write(); file.Close();
    """
    run_checked(["root", "-l", "-b", "-q", "-e", " ".join(macro.split())], tmp_path, None, 0)
    first, second = [[0, 1, 2], 7, DEFAULT_FLAGS], [[3, 4, 5], 8, DEFAULT_FLAGS]
    assert copy(["flat.root"]) == [[first, second], [], [first]]


def test_a_null_or_missing_array_has_its_default(copy, tmp_path):
    table = pq.read_table(write_parquet(tmp_path / "flat.parquet")).drop_columns("V_flags")
    pq.write_table(table, tmp_path / "missing.parquet")
    flags = [None if event % 2 else stored for event, stored in enumerate(member(2))]
    pq.write_table(table.append_column("V_flags", pa.array(flags)), tmp_path / "nulls.parquet")
    defaults = [[[*vertex[:2], DEFAULT_FLAGS] for vertex in event] for event in EVENTS]
    assert copy(["missing.parquet"]) == defaults
    assert copy(["nulls.parquet"]) == [(defaults if event % 2 else EVENTS)[event] for event in range(len(EVENTS))]


def test_a_list_of_another_length_is_refused(copy, tmp_path):
    events = [*EVENTS[:6], [EVENTS[1][0], [[1, 2], 0, DEFAULT_FLAGS]], EVENTS[7]]
    error = " ".join(copy([write_parquet(tmp_path / "flat.parquet", events, -1)], expect=FILE_READ_ERROR).split())
    assert "'V_position'" in error
    assert "a list of 2 values at entry 6, where the table declares an array of 3" in error


def test_numbers_in_place_of_arrays_are_refused(copy, tmp_path):
    pq.write_table(
        pa.table({"V_position": [[1.0, 2, 3]], "V_tracks": pa.array([[7, 8, 9]], pa.list_(pa.int32()))}),
        tmp_path / "flat.parquet",
    )
    error = " ".join(copy(["flat.parquet"], expect=PRODUCT_NOT_FOUND).split())
    assert "'V_position'" in error
    assert "it holds std::vector<double>" in error
