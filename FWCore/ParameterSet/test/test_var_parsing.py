import sys

import pytest

from FWCore.ParameterSet.VarParsing import VarParsing
from FWCore.Utilities.FileUtils import loadListFromFile


@pytest.fixture
def parse(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def parse(*words, preset="analysis", **defaults):
        options = VarParsing(preset)
        options.register("isData", False, VarParsing.multiplicity.singleton, VarParsing.varType.bool, "Real data?")
        options.register("pt_cuts", [1], mult=options.multiplicity.list, mytype=options.varType.float)
        options.register("seed")
        for name, value in defaults.items():
            setattr(options, name, value)
        monkeypatch.setattr(sys, "argv", ["job_cfg.py", *words])
        options.parseArguments()
        return options

    return parse


def test_defaults(parse):
    options = parse(inputFiles=("a.root", "b.root"))
    assert (options.maxEvents, options.inputFiles, options.outputFile) == (-1, ["a.root", "b.root"], "output.root")
    assert (options.isData, options.pt_cuts, options.seed, options.secondaryOutputFile) == (False, [1.0], "", "")


def test_values_are_converted_and_lists_accumulate(parse):
    options = parse("isData=True", "pt_cuts=2,3.5", "pt_cuts=4", "seed=007", "inputFiles=x=1.py", inputFiles="old")
    assert (options.isData, options.pt_cuts, options.seed, options.inputFiles) == (True, [2, 3.5, 4], 7, ["x=1.py"])
    assert parse("seed=0x10").seed == 16 and parse("pt_cuts=2", "pt_cuts_clear").pt_cuts == []


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["maxEvents=5"], "output_numEvent5.root"),
        (["maxEvents=5", "tag=v2", "outputFile=a.b/skim.parquet"], "a.b/skim_numEvent5_v2.parquet"),
        (["outputFile=cut_0.5"], "cut_0.5.root"),
    ],
)
def test_the_output_name_gains_its_tags(parse, words, name):
    assert parse(*words).outputFile == name


def test_sections_and_prefixes(parse):
    common = ("inputFiles=a,b,c,d,e", "totalSections=3", "filePrepend=file:")
    parts = [parse(*common, f"section={section}").inputFiles for section in (1, 2, 3)]
    assert parts == [["file:a", "file:b"], ["file:c", "file:d"], ["file:e"]]
    options = parse("files=/store/a,b", "storePrepend=/mnt", "maxEvents=2", preset="standard")
    assert (options.files, options.output) == (["/mnt/store/a", "b"], "output_numEvent2.root")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["maxevents=1"], "did you mean 'maxEvents'"),
        (["seed=1", "seed=2"], "given twice"),
        (["seed=1.5"], "type int, not '1.5'"),
        (["isData=maybe"], "type bool"),
        (["maxEvents", "3"], "write maxEvents=VALUE"),
        (["inputFiles_load=missing.txt"], "cannot read the list 'missing.txt'"),
        (["totalSections=2", "section=3"], "not between 1 and 2"),
    ],
)
def test_mistakes_are_named(parse, words, cause):
    with pytest.raises(RuntimeError, match=cause):
        parse(*words)


def test_print_goes_on_and_help_exits(parse, capsys):
    parse("print", "seed=3")
    assert "seed = 3" in capsys.readouterr().out
    with pytest.raises(SystemExit) as stop:
        parse("help")
    assert stop.value.code == 0 and "Real data?" in capsys.readouterr().out


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_file_lists_as_people_save_them(parse, tmp_path, newline):
    text = newline.join(["  a.root\t", "", "# note", "mes données/b.root\xa0 # why", "c.root"])
    (tmp_path / "my list").write_bytes(text.encode("utf-8-sig") + " # é".encode("latin-1"))
    expected = ["a.root", "mes données/b.root", "c.root"]
    assert loadListFromFile("my list") == expected
    assert parse("inputFiles_load=my list", "inputFiles=d", inputFiles="old").inputFiles == [*expected, "d"]


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 2), ("utf-16", 1)])
def test_a_list_that_is_not_utf8_is_refused_with_its_line(tmp_path, encoding, line):
    (tmp_path / "list").write_bytes("a.root\né.root\n".encode(encoding))
    with pytest.raises(RuntimeError, match=f"line {line}: .*UTF-8"):
        loadListFromFile(tmp_path / "list")


def test_joined_lists_may_each_have_a_bom_but_names_are_not_glued_together(tmp_path):
    (tmp_path / "list").write_bytes("a.root\r\n".encode("utf-8-sig") + "b.root".encode("utf-8-sig"))
    assert loadListFromFile(tmp_path / "list") == ["a.root", "b.root"]
    (tmp_path / "list").write_bytes("a.root".encode("utf-8-sig") + "b.root".encode("utf-8-sig"))
    with pytest.raises(RuntimeError, match="line 1"):
        loadListFromFile(tmp_path / "list")
