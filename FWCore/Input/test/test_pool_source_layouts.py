"""The many ways in which real files hold their values."""

import math
import shutil
from pathlib import Path

import pytest
from input_files import (
    FILE_OPEN_ERROR,
    FILE_READ_ERROR,
    PRODUCT_NOT_FOUND,
    ak,
    each_format,
    np,
    pa,
    pq,
    quiet_awkward,
    write,
)

from septum.testing.fixtures import run_checked

pytestmark = quiet_awkward


def counted(i):
    return [i + j for j in range(i % 4)]


TREE = {
    "counted:span<float32>": counted,
    "pairs:nested": lambda i: [[x] * 3 for x in counted(i)],
    "flags:vector<bool>": lambda i: [j == 1 for j in range(i % 4)],
    "grid:nested": lambda i: [[i, i + 1, i + 2], [i + 3, i + 4, i + 5]],
    "list.a:float64": lambda i: i,
    "x:span<float32>": counted,
    "named.name:string": lambda i: "abc"[: i % 3],
    "named.values:span<float32>": counted,
    "small:float32": lambda i: i,
    "packed:float64": lambda i: i,
    "letters:string": lambda i: "abc"[: i % 4],
    "text:string": lambda i: "t" * i,
    "unbounded:string": lambda i: f"{i:03}",
    "dotted.name:span<float32>": lambda i: [i] * (i % 4),
    "bits:span<bool>": lambda i: [i % 3 == 0] * (i % 4),
    "words:vector<string>": lambda i: ["t" * i] * (i % 4),
    "rvec:span<int32>": lambda i: [i] * (i % 4),
    "hits.fCoordinates.fX:span<float64>": lambda i: [i] * (i % 4),
    "vertex.fCoordinates.fY:float64": lambda i: i,
    "tracks.fVal:span<float64>": counted,
    "tracks_:int32": lambda i: i % 4,
    "twin [0]:int32": lambda i: i % 4,
    "twin [1]:float32": lambda i: i,
    "twin [1];2:float64": lambda i: i,
}
NTUPLE = {name: TREE[name] for name in ("counted:span<float32>", "text:string", "small:float32")} | {
    "shorts:span<int16>": lambda i: [-i] * (i % 4),
    "maybe:int64": lambda i: -i if i % 5 else None,
    "pair._0:float32": lambda i: i,
    "pair._1:span<bool>": TREE["bits:span<bool>"],
    "late:int32": lambda i: i if i >= 150 else 0,
}


@pytest.fixture(scope="module")
def made_by_root(tmp_path_factory):
    if not shutil.which("root"):
        pytest.skip("needs ROOT")
    folder = tmp_path_factory.mktemp("root")
    shutil.copy(Path(__file__).with_name("make_root_files.C"), folder)
    run_checked(["root", "-l", "-b", "-q", "make_root_files.C"], folder, None, 0)
    return folder


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (["zlib", "lzma_no_offsets", "lz4_unflushed", "plain_unflushed_no_offsets"], TREE),
        (["zstd_ntuple", "plain_ntuple"], NTUPLE),
    ],
    ids=["TTree", "RNTuple"],
)
def test_what_root_writes_is_read_with_any_compression(read, made_by_root, names, columns):
    _, *values = zip(*sorted(read([made_by_root / f"{name}.root" for name in names], columns, threads=2)), strict=True)
    for (column, expected), found in zip(columns.items(), values, strict=True):
        assert list(found) == [expected(i) for i in range(300)] * len(names), column


def each(value):
    return lambda i: [value(i)] * (i % 4)


PACKED = {
    "plain:float64": lambda i: i + 0.5,
    "ranged:float64": lambda i: i + 0.25,
    "half:float32": lambda i: -i,
    "scaled:float32": lambda i: i + 0.75,
    "p4.fP.fY:float64": lambda i: i + 1,
}
OBJECTS = {
    **{f"one.{name}": value for name, value in PACKED.items()},
    **{"many.{}:span<{}>".format(*name.split(":")): each(value) for name, value in PACKED.items()},
    "one.three:span<float64>": lambda i: [i, -i, 0.5],
    "many.three:nested": each(lambda i: [i, -i, 0.5]),
    "one.list:span<float64>": each(lambda i: i),
    "p4.fP.fX:float64": lambda i: i,
    "p4.fZ:float64": lambda i: i + 2,
    "unsplit.fE:float64": lambda i: i + 3,
    "met.fY:float64": lambda i: -i,
    "jets.fP.fZ:span<float64>": each(lambda i: i + 2),
    "jets.fE:span<float64>": each(lambda i: i + 3),
    "groups.fE:nested": lambda i: [[i + 3] * (i % 4)] * 2,
    "clones.fP.fY:span<float64>": each(lambda i: i + 1),
    "clones.fE:span<float64>": each(lambda i: i + 3),
    "apart:span<float32>": counted,
}
OBJECTS_FILE = Path(__file__).with_name("objects.root")
SKIM = """
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("skim.parquet"))
process.end = cms.EndPath(process.out)
"""


def test_packed_members_lorentz_vectors_and_branches_in_another_file_are_read(read, tmp_path):
    _, *values = zip(*sorted(read([OBJECTS_FILE], OBJECTS, threads=2, after=SKIM)), strict=True)
    for (column, expected), found in zip(OBJECTS.items(), values, strict=True):
        assert list(found) == [expected(i) for i in range(20)], column
    skimmed = pq.read_table(tmp_path / "skim.parquet").to_pylist()[5]
    assert skimmed["p4"] == {"fP": {"fX": 5, "fY": 6, "fZ": 7}, "fE": 8}
    assert skimmed["jets"] == {"fP": {"fX": [5], "fY": [6], "fZ": [7]}, "fE": [8]}


def test_the_other_file_of_a_branch_is_named_if_it_is_missing_and_needed(read, tmp_path):
    alone = shutil.copy(OBJECTS_FILE, tmp_path)
    assert len(read([alone], ["met.fX:float64"])) == 20
    assert "objects_apart.root', which is missing" in read([alone], ["n:int32"], expect=FILE_READ_ERROR)


def test_an_unreadable_column_is_given_with_its_stored_type_and_no_advice(read):
    error = read([OBJECTS_FILE], ["many.list:nested"], expect=PRODUCT_NOT_FOUND)
    assert "its type, vector<Double32_t> within a split collection, is not supported.\n" in error
    assert "it holds double. Consume it as that.\n" in read([OBJECTS_FILE], ["p4.fE:float32"], expect=PRODUCT_NOT_FOUND)


def test_a_skim_names_the_stored_type_of_a_column_that_it_cannot_keep(read):
    cause = "'many.list': its type, vector<Double32_t> within a split collection, is not supported."
    read([OBJECTS_FILE], after=SKIM)
    named = "process.out.outputCommands = cms.untracked.vstring('keep *_source_many.list_*')"
    for text in read.stderr, read([OBJECTS_FILE], after=SKIM + named, expect=8007):
        assert cause in text and "SEPTUM_MEMBERS" not in text


def test_a_tree_must_count_the_entries_of_one_of_its_branches(read, made_by_root):
    assert [x for _, x in read([made_by_root / "uneven.root"], ["many:int32"])] == [0, 1, 2]
    assert "TTree::SetEntries" in read([made_by_root / "uncounted.root"], expect=FILE_OPEN_ERROR)


def test_an_older_cycle_can_be_named(read, made_by_root):
    assert len(read([made_by_root / "zlib.root"], ["n:int32"], "treeName=cms.untracked.string('tree;1')")) == 11


def test_a_column_that_cannot_be_mapped_matters_if_it_is_consumed(read, made_by_root):
    error = read([made_by_root / "zstd_ntuple.root"], ["variant:float32"], expect=PRODUCT_NOT_FOUND)
    assert "its type, std::variant<std::int32_t,float>, is not supported" in error


@pytest.mark.parametrize("form", ["rntuple", "parquet"])
def test_records_and_nested_lists(read, tmp_path, form):
    particles = [[{"charge": -i, "pt": 0.5 * i}] * (i % 3) for i in range(1, 40)]
    nested = [[[0.5] * (i % 4)] * (i % 3) for i in range(1, 40)]
    words = [["a" * (i % 4)] * (i % 3) for i in range(1, 40)]
    columns = {"P": particles, "M": [{"charge": 1, "pt": 2.5}] * 39, "nested": nested, "words": words}
    events = read(
        [write(tmp_path / "f", form, columns, group=7)], ["P:table", "M:table", "nested:nested", "words:vector<string>"]
    )
    tables = [[[row["pt"], row["charge"]] for row in rows] for rows in particles]
    assert [values for _, *values in events] == [
        [t, [[2.5, 1]], n, w] for t, n, w in zip(tables, nested, words, strict=True)
    ]


def test_parquet_types(read, tmp_path):
    columns = {
        "map": pa.array([[("a", 1)]] * 2, pa.map_(pa.string(), pa.int64())),
        "large:span<int32>": pa.array([[1, 2], []], pa.large_list(pa.int32())),
        "category:string": pa.array(["mu", "e"]).dictionary_encode(),
        "long:string": pa.array(["a" * 1000, ""], pa.large_string()),
        "half:float32": pa.array(np.float16([0.5, 2])),
        "a.b:int64": pa.array([3, 4]),
        "a:int64": pa.array([5, 6]),
        "time:int64": pa.array([7, 8], pa.timestamp("ms")),
    }
    pq.write_table(pa.table({name.split(":")[0]: array for name, array in columns.items()}), tmp_path / "f")
    events = read([tmp_path / "f"], list(columns)[1:])
    assert [values for _, *values in events] == [[[1, 2], "mu", "a" * 1000, 0.5, 3, 5, 7], [[], "e", "", 2, 4, 6, 8]]


def test_a_null_is_an_absent_product_or_in_a_list_nan(read, tmp_path):
    columns = {
        "n": [1, None, 3],
        "list": [None, [1.0, None], []],
        "text": ["a", "b", None],
        "bad": [[1], [], [2, None]],
    }
    pq.write_table(pa.table(columns), tmp_path / "f")

    _, n, lists, texts = zip(*read([tmp_path / "f"], ["n:int64", "list:span<float64>", "text:string"]), strict=True)

    assert (n, texts) == ((1, None, 3), ("a", "b", None))
    assert (lists[0], lists[1][0], lists[2]) == (None, 1, []) and math.isnan(lists[1][1])
    assert "holds a null there" in read(
        [tmp_path / "f"], ["n:int64"], more="demand=cms.untracked.bool(True)", expect=PRODUCT_NOT_FOUND
    )
    assert "entry 2 holds a null in a list" in read([tmp_path / "f"], ["bad:span<int64>"], expect=FILE_READ_ERROR)


def test_the_members_of_a_null_record_in_a_list_are_null(read, tmp_path):
    members = [pa.field("pt", pa.float32(), nullable=False), pa.field("charge", pa.int32(), nullable=False)]
    lists = pa.array([[], [{"pt": 1, "charge": 1}, None]], pa.list_(pa.struct(members)))
    pq.write_table(pa.table({"P": lists}), tmp_path / "f")
    assert repr(read([tmp_path / "f"], ["P.pt:span<float32>"])[1][1]) == "[1, nan]"
    assert "entry 1 holds a null in a list" in read([tmp_path / "f"], ["P.charge:span<int32>"], expect=FILE_READ_ERROR)


@pytest.mark.parametrize("values", [list(range(50)), [[i] * (i % 3) for i in range(50)]], ids=["numbers", "lists"])
def test_a_parquet_footer_that_miscounts_its_rows_loses_none(read, tmp_path, values):
    content = write(tmp_path / "f", "parquet", {"x": values}, group=30).read_bytes()
    # In Thrift's compact form integers are doubled. The list of two row groups follows the total, and the offset 4
    # the first group's rows.
    total, group = b"\x16\x64\x19\x2c", b"\x16\x3c\x26\x08"
    wrong = {"few": (total, 18), "none": (total, 0), "many": (total, 60), "short": (group, 7), "long": (group, 33)}
    for name, (field, rows) in wrong.items():
        before, _, after = content.rpartition(field)
        (tmp_path / name).write_bytes(before + field[:1] + bytes([2 * rows]) + field[2:] + after)
        stated = pq.read_metadata(tmp_path / name)
        assert rows == (stated.num_rows if field == total else stated.row_group(0).num_rows)
    column = "x:span<int64>" if values[0] == [] else "x:int64"
    assert [x for _, x in read(wrong, [column])] == values * len(wrong)


@each_format
def test_long_lists_make_chunks_short(read, tmp_path, form):
    sizes = [300_000, 0, 1, 300_000, 2]
    values = ak.unflatten(np.arange(sum(sizes), dtype="int32") % 7, sizes)
    events = read([write(tmp_path / "f", form, {"x": ak.values_astype(values, "int64")})], ["x:span<int64>"], threads=2)
    assert [x for _, x in sorted(events)] == values.to_list()


@each_format
def test_many_threads_read_several_groups_at_once(read, tmp_path, form):
    numbers = np.arange(170_000)
    lists = ak.unflatten(np.repeat(numbers, numbers % 3), numbers % 3)
    path = write(
        tmp_path / "f", form, {"event": numbers + 5, "luminosityBlock": numbers // 50_000 + 1, "x": lists}, 35_000
    )
    source = "lumisToSkip=cms.untracked.VLuminosityBlockRange('1:2'), skipEvents=cms.untracked.uint32(9000)"
    events = read([path], ["x:span<int64>"], source, threads=8)
    kept = [*range(9000, 50_000), *range(100_000, 170_000)]
    assert sorted(events) == [[[1, n // 50_000 + 1, n + 5], [n] * (n % 3)] for n in kept]


def test_nulls_keep_their_place_in_a_chunk_of_several_row_groups(read, tmp_path):
    lists = [None if i % 7 == 3 else [i] * (i % 3) for i in range(60)]
    pq.write_table(
        pa.table({"x": lists, "bad": [*lists[:47], [1, None], *lists[48:]]}), tmp_path / "f", row_group_size=9
    )
    skip = "skipEvents=cms.untracked.uint32(4)"
    assert [x for _, x in read([tmp_path / "f"], ["x:span<int64>"], skip)] == lists[4:]
    assert "entry 47 holds a null in a list" in read(
        [tmp_path / "f"], ["bad:span<int64>"], skip, expect=FILE_READ_ERROR
    )
