"""What a module may return, and what it is told otherwise. No job runs."""

import pytest

np = pytest.importorskip("numpy")

from FWCore.PythonModules._forms import Form  # noqa: E402
from FWCore.PythonModules._histogram import _flattened  # noqa: E402
from FWCore.PythonModules._results import InvalidResult  # noqa: E402
from FWCore.PythonModules.modules import Input, Row, Rows, Table, Value, Values  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:Setting the shape")
LISTS = [[1, 2], [], [3]]


@pytest.fixture
def ak():
    return pytest.importorskip("awkward")


def taken(shape, result, events=3):
    offsets, columns = Form().take(shape, result, events)
    for array, column in zip(columns, shape.columns, strict=True):
        assert array.flags.c_contiguous and array.dtype == np.dtype(column.type)
    return None if offsets is None else offsets.tolist(), [array.tolist() for array in columns]


@pytest.mark.parametrize(
    "array",
    [
        np.array([1, 9, 2, 9, 3], "float32")[::2],
        np.array([3, 2, 1], "float32")[::-1],
        np.array([1, 2, 3], ">f4"),
        np.array([1, 2, 3], "int16"),
        np.array([1, 2, 3], "float16"),
        np.ma.array([1, 2, 3], dtype="float32", mask=False),
        np.array([(0, 1), (0, 2), (0, 3)], "u1,f4")["f1"],
    ],
)
def test_any_array_of_the_values_will_do(array):
    assert taken(Value("float32"), array) == (None, [[1, 2, 3]])


def test_any_awkward_layout_of_the_values_will_do(ak):
    lists = ak.Array([[7], *LISTS, [8, 9]])
    for result in (
        lists[1:-1],
        lists[[1, 2, 3]],
        lists[lists < 7][1:-1],
        ak.mask(lists, [True] * 5)[1:-1],
        ak.mask(lists, lists > 0)[1:-1],
        ak.Array([[3], [], [1, 2]])[::-1],
        ak.Array([[1, 2, None], [None], [3, None]])[:, :-1],
    ):
        assert taken(Values("int64"), result) == ([0, 2, 2, 3], [[1, 2, 3]])
        assert taken(Rows(x="int64"), ak.zip({"x": result})) == ([0, 2, 2, 3], [[1, 2, 3]])
        assert taken(Rows(x="int64"), {"x": result}) == ([0, 2, 2, 3], [[1, 2, 3]])
    assert taken(Values("int8"), ak.Array([[], [], []])) == ([0, 0, 0, 0], [[]])
    assert taken(Row(x="int64"), ak.Array([{"x": 1}, {"x": 2}, {"x": 3}])[::-1]) == (None, [[3, 2, 1]])
    vectors = ak.Array([[[1, 2]], [], [[3, 4]]])
    assert taken(Rows(v=("int64", 2)), {"v": vectors}) == ([0, 1, 1, 2], [[[1, 2], [3, 4]]])


def test_tables_and_regular_arrays_are_lists():
    values = np.array([1, 2, 3], "int32")
    assert taken(Values("int32"), Table.from_counts([2, 0, 1], values=values)) == ([0, 2, 2, 3], [[1, 2, 3]])
    assert taken(Values("int32"), values[:, None]) == ([0, 1, 2, 3], [[1, 2, 3]])
    table = Table(np.array([0, 2, 2, 3], "uint8"), x=values)
    assert taken(Rows(x="int32"), table.select(table.x != 2)) == ([0, 1, 1, 2], [[1, 3]])
    assert (len(table), table.parents.tolist()) == (3, [0, 0, 2])


@pytest.mark.parametrize(
    ("found", "declared"),
    [("f8", "f4"), ("i8", "i4"), ("i8", "f8"), ("i4", "f4"), ("i1", "u8"), ("u4", "i4"), ("f4", "i8"), ("u1", "?")],
)
def test_nothing_is_narrowed_even_if_these_values_would_fit(found, declared):
    with pytest.raises(InvalidResult, match=f"holds {np.dtype(found)}, which does not fit {np.dtype(declared)}"):
        taken(Value(declared), np.ones(3, found))


THREE = np.ones(3, "float32")


@pytest.mark.parametrize(
    ("shape", "result", "message"),
    [
        (Value("f4"), THREE[:2], "has 2 values, but the batch has 3 events"),
        (Value("f4"), np.float32(1), "is a single number"),
        (Value("f4"), None, "is None, where numbers are expected"),
        (Value("f4"), [1.0, None, 2.0], "a Python list of NoneType and float, where numbers are expected"),
        (Value("f4"), THREE.astype("c8"), "holds complex64"),
        (Value("f4"), THREE[:, None], r"has the shape \(3, 1\), where 3 single numbers"),
        (Value("f4"), np.ma.array(THREE, mask=[0, 1, 0]), "has missing values"),
        (Values("f4"), THREE, "where a list for each event is expected"),
        (Row(x="f4"), THREE, "where named columns are expected"),
        (Row(x="f4"), {"y": THREE}, "has no column 'x', only 'y'"),
        (Row(mass="f4"), {"mass": THREE, "mas": THREE}, "'mas' is not declared; did you mean 'mass'"),
        (Row(x=("f4", 2)), {"x": THREE}, "where 3 arrays of 2 are expected"),
        (Row(x="f4"), Table([0, 2, 2, 3], x=THREE), "do not give each event one row"),
        (Rows(x="f4"), Table([0, 1, 3], x=THREE), "where 4 whole numbers are expected"),
        (Rows(x="f4"), Table([0, 2, 1, 3], x=THREE), "never decrease"),
        (Rows(x="f4"), Table([1, 2, 2, 3], x=THREE), "must begin with 0"),
        (Rows(x="f4"), Table([0, 1, 2, 4], x=THREE), "has 3 values, but the batch has 4 rows"),
    ],
)
def test_a_wrong_result_is_told_what_was_expected(shape, result, message):
    with pytest.raises(InvalidResult, match=message):
        taken(shape, result)


def test_a_wrong_awkward_result_is_told_what_was_expected(ak):
    lists = ak.Array(LISTS)
    for shape, result, message in (
        (Value("i8"), ak.firsts(lists), "has missing values"),
        (Value("i8"), lists, "where single numbers are expected"),
        (Values("i8"), ak.mask(lists, lists > 1), "has missing values"),
        (Values("i8"), ak.mask(lists, [True, False, True]), "None in place of an event's list"),
        (Values("i8"), lists[:2], "has 2 lists, but the batch has 3 events"),
        (Values("i8"), ak.Array([["a"], [], []]), "numbers are expected"),
        (Values("i8"), ak.Array([[1, [2]], [], []]), "numbers are expected"),
        (Values("i8"), ak.combinations(lists, 2), "records with the fields '0', '1', where numbers are expected"),
        (Values("i8"), ak.firsts(lists), "where a list for each event is expected"),
        (Values("u1"), ak.Array(["a", "", "b"]), "where a list for each event is expected"),
        (Rows(x="i8", y="i8"), {"x": lists, "y": lists[::-1]}, "'x' and 'y' have lists of other lengths"),
    ):
        with pytest.raises(InvalidResult, match=message):
            taken(shape, result)


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: Rows(pt="float33"), "'pt' cannot have the type 'float33'"),
        (lambda: Rows(pt=str), "'pt' cannot have the type"),
        (lambda: Rows(), "needs columns"),
        (lambda: Value(("f4", 3)), "a value cannot have the type"),
        (lambda: Input("a", ["pt"], default=0), "must say its types"),
        (lambda: Input("a", Value("uint8"), default=-1), "-1 does not fit uint8"),
        (lambda: Input("a", Rows(pt="f4"), default={"ptt": 1}), "did you mean 'pt'"),
    ],
)
def test_a_wrong_declaration_is_refused(declare, message):
    with pytest.raises((TypeError, ValueError), match=message):
        declare()


def test_an_events_weight_goes_with_that_events_values_alone(ak):
    weights, lists = np.array([10, 20, 30]), ak.Array(LISTS)
    for values, expected in (
        (lists, [[1, 2, 3], [10, 10, 30]]),
        (ak.firsts(lists), [[1, 3], [10, 30]]),
        (ak.pad_none(lists, 3, clip=True), [[1, 2, 3], [10, 10, 30]]),
        (ak.sum(lists, axis=1, keepdims=True), [[3, 0, 3], [10, 20, 30]]),
        (np.array([[1], [2], [3]]), [[1, 2, 3], [10, 20, 30]]),
        (np.ma.masked_equal([[1, 2, 0], [0, 0, 0], [3, 0, 0]], 0), [[1, 2, 3], [10, 10, 30]]),
        (1, [[1, 1, 1], [10, 20, 30]]),
    ):
        assert [each.tolist() for each in _flattened([values, weights])] == expected
    with pytest.raises(ValueError, match="arrays of one length, not of 1 and 3"):
        _flattened([np.ones(1), weights])
