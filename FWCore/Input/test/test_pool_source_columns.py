"""A file's columns as products, through PoolSource and its three readers."""

import os
from pathlib import Path

import pytest
from input_files import (
    CONFIGURATION,
    FILE_READ_ERROR,
    NUMBERS,
    PRODUCT_NOT_FOUND,
    REPEATS,
    ak,
    np,
    quiet_awkward,
    random_numbers,
    uproot,
    write,
)

pytestmark = quiet_awkward

DEMAND = "demand=cms.untracked.bool(True)"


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


@pytest.mark.parametrize(("form", "threads"), [("ttree", 1), ("parquet", 1), ("parquet", 8)])
def test_columns_keep_their_own_lists_where_they_stop_being_alike(read, tmp_path, form, threads):
    """Two entries trade lengths, so the columns have the same number of values in every chunk."""
    counts = np.arange(20_000) % 3
    traded = counts.copy()
    traded[[5001, 5002]] = traded[[5002, 5001]]
    values = np.arange(counts.sum(), dtype="int32")
    columns = {"a": ak.unflatten(values, counts), "b": ak.unflatten(values, traded), "c": ak.unflatten(-values, counts)}
    path = write(tmp_path / "f", form, columns)

    events = sorted(read([path], [f"{name}:vector<int32>" for name in columns], threads=threads))

    assert [found for _, *found in events] == [
        list(row) for row in zip(*map(ak.to_list, columns.values()), strict=True)
    ]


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
