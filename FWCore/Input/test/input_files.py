"""Writes input files for the tests of PoolSource."""

import pytest

from septum.workspace import IS_BUNDLE

if IS_BUNDLE:
    pytest.skip("a bundle has no ROOT", allow_module_level=True)

ak = pytest.importorskip("awkward")
np = pytest.importorskip("numpy")
pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")
uproot = pytest.importorskip("uproot")

quiet_awkward = pytest.mark.filterwarnings("ignore::DeprecationWarning:awkward")
each_format = pytest.mark.parametrize("form", ["ttree", "rntuple", "parquet"])

PRODUCT_NOT_FOUND, CONFIGURATION, FILE_OPEN_ERROR, FILE_READ_ERROR = 70, 73, 84, 85
SKIP_BAD = "skipBadFiles=cms.untracked.bool(True)"
REPEATS = "duplicateCheckMode=cms.untracked.string('noDuplicateCheck')"
NUMBERS = ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"]


def write(path, form, columns, group=1500, tree="Events"):
    """`group` is the number of entries in a basket, cluster or row group."""
    arrays = {name: ak.Array(values) for name, values in sorted(columns.items())}  # uproot mixes up other orders
    if form == "parquet":
        table = pa.table({name: ak.to_arrow(array, extensionarray=False) for name, array in arrays.items()})
        pq.write_table(table, path, row_group_size=group, write_page_checksum=True)
        return path
    with uproot.recreate(open(path, "w+b")) as file:
        make = file.mktree if form == "ttree" else file.mkrntuple
        make(tree, {name: array.type.content for name, array in arrays.items()})
        for start in range(0, len(next(iter(arrays.values()))), group):
            file[tree].extend({name: ak.to_packed(array[start : start + group]) for name, array in arrays.items()})
    return path


def random_numbers(random, kind, size):
    if kind == "bool":
        return random.random(size) < 0.5
    if kind.startswith("float"):
        return random.normal(size=size).astype(kind)
    return random.integers(np.iinfo(kind).min, np.iinfo(kind).max, size, dtype=kind, endpoint=True)
