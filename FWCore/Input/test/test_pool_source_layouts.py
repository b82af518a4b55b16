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
    "small:float32": lambda i: i,
    "packed:float64": lambda i: i,
    "letters:string": lambda i: "abc"[: i % 4],
    "text:string": lambda i: "t" * i,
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


def test_a_parquet_footer_with_too_few_rows_is_refused(read, tmp_path):
    path = write(tmp_path / "f", "parquet", {"x": np.zeros(50)}, group=30)
    # In Thrift's compact form: an integer, doubled, and then the list of two row groups.
    before, after = path.read_bytes().split(b"\x16\x64\x19\x2c")
    path.write_bytes(before + b"\x16\x24\x19\x2c" + after)
    assert "row groups do not add up" in read([path], ["x:float64"], expect=FILE_OPEN_ERROR)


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
