import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import FWCore.ParameterSet.Config as cms
from FWCore.PythonUtilities.LumiList import LumiList

GOLDEN = '{"10": [[7, 7]],\n "9": [[4, 5],\n   [1, 3]]}\n'
RANGES = "9:1-9:5,10:7"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_golden_json_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "lumis d'été.txt"
    path.write_bytes(("\n  " + GOLDEN).replace("\n", " \r\n\r\n").encode(encoding))
    assert LumiList(filename=path).getCMSSWString() == LumiList(url=path.as_uri()).getCMSSWString() == RANGES


def test_a_run_given_twice_keeps_both_parts(tmp_path):
    (tmp_path / "a").write_text('{"1": [[1, 2]], "1": [[5.0, 5]]}')
    assert LumiList(filename=tmp_path / "a").getCompactList() == {"1": [[1, 2], [5, 5]]}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[1, 3]", "[3, 1]", "line 3: run 9: .* ends before"),
        ("[1, 3]", "[1, 2, 3]", "line 3: run 9: .* not a range"),
        ("[1, 3]", "[1, 3.5]", "line 3: run 9: 3.5 is not a lumi"),
        ("[4, 5]", "[-4, 5]", "line 2: run 9"),
        ('"9"', '"nine"', "line 2: .* not a run"),
        ("[[7, 7]]", "[7, 7]", "line 1: run 10"),
        ("[4, 5],", "[4, 5]", "line 3, column 4: not JSON"),
        (GOLDEN, "", "line 1, column 1"),
        pytest.param(GOLDEN, "\0".join(GOLDEN), "line 1: .* save it as UTF-8", id="UTF-16"),
        (GOLDEN, "[]", "line 1: expected"),
        pytest.param(GOLDEN, "[" * 100_000, "line 1", id="deep"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(tmp_path, old, new, cause):
    (tmp_path / "golden.json").write_text(GOLDEN.replace(old, new))
    with pytest.raises(ValueError, match=f"golden.json, {cause}"):
        LumiList(filename=tmp_path / "golden.json")


def test_all_constructors_and_queries(tmp_path):
    pairs = [(9, 1), (9, 2), (9, 3), (9, 4), (9, 5), (10, 7)]
    lumis = LumiList(lumis=reversed(pairs))
    assert lumis == LumiList(runsAndLumis={9: range(1, 6), "10": [7]}) == LumiList(compactList=lumis.getCompactList())
    assert (lumis.getRuns(), lumis.getLumis(), len(lumis)) == (["9", "10"], pairs, 2)
    assert lumis.contains(9, 5) and (10, 7) in lumis and 10 in lumis and not lumis.contains(9, 6) and 8 not in lumis
    assert lumis.filterLumis([(9, 9), (9, 1)]) == [(9, 1)] and LumiList(runs=[3]).contains(3, 10**6)
    ranges = lumis.getVLuminosityBlockRange()
    assert ranges == cms.VLuminosityBlockRange(RANGES.split(",")) and not ranges.isTracked()
    lumis.writeJSON(tmp_path / "out.json")
    assert LumiList(filename=tmp_path / "out.json") == lumis
    lumis.selectRuns([10, 11])
    assert lumis.getCMSSWString() == "10:7"


lumiSets = st.sets(st.tuples(st.integers(1, 2), st.integers(1, 9)))


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(lumiSets, lumiSets)
def test_the_operators_are_those_of_sets(left, right):
    for combine in (operator.or_, operator.and_, operator.sub):
        assert combine(LumiList(lumis=left), LumiList(lumis=right)).getLumis() == sorted(combine(left, right))


def test_the_name_in_old_releases_works():
    from PhysicsTools.PythonAnalysis import LumiList as module

    assert module.LumiList is LumiList
