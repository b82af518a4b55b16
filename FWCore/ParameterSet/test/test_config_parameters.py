import copy
import importlib
import pickle

import pytest

import FWCore.ParameterSet.Config as cms


@pytest.mark.parametrize(
    ("kind", "lowest", "highest"),
    [
        (cms.int32, -(2**31), 2**31 - 1),
        (cms.uint32, 0, 2**32 - 1),
        (cms.int64, -(2**63), 2**63 - 1),
        (cms.uint64, 0, 2**64 - 1),
    ],
)
def test_an_integer_takes_exactly_its_range(kind, lowest, highest):
    vector = getattr(cms, "v" + kind.__name__)
    assert (kind(lowest).value(), vector(lowest, highest)) == (lowest, [lowest, highest])
    for bad in (lowest - 1, highest + 1, "3", 3.0, None):
        for make in (kind, vector, kind(0).setValue, vector().append):
            with pytest.raises(ValueError, match="not a valid"):
                make(bad)


@pytest.mark.parametrize(
    ("kind", "bad"),
    [
        (cms.bool, 1), (cms.double, "1"), (cms.double, 10**400), (cms.string, 3), (cms.string, b"a"),
        (cms.string, "\udcff"), (cms.InputTag, "a:b:c:d"), (cms.InputTag, 3), (cms.InputTag, ("a:b", "c")),
        (cms.InputTag, ("a", "b:c")), (cms.ESInputTag, "a:b:c"), (cms.EventID, "1"), (cms.EventID, (2**32, 1, 1)),
        (cms.LuminosityBlockID, "1:2-1:3"), (cms.LuminosityBlockRange, "1:5-1:4"),
        (cms.LuminosityBlockRange, "2:1-1:9"),
        (cms.LuminosityBlockRange, ""), (cms.LuminosityBlockRange, (1, 2, 3)), (cms.EventRange, "1:2-1:2:3"),
    ],
)  # fmt: skip
def test_a_bad_value_is_refused(kind, bad):
    with pytest.raises(ValueError, match=kind.__name__):
        kind(bad)


def test_scalars_compare_with_plain_values():
    assert cms.int32(3) == 3 == cms.uint32(3)
    assert 2 < cms.double(2.5) <= cms.int32(3)
    assert cms.string("a") != "b"
    assert cms.bool(True) and not cms.bool(False) and not cms.string("")
    assert (int(cms.int32(3)), float(cms.double(1)), "abc"[cms.uint32(1)]) == (3, 1.0, "b")


def test_any_type_can_be_untracked():
    assert cms.int32(1).isTracked()
    for parameter in (
        cms.untracked.int32(1),
        cms.untracked(cms.vstring()),
        cms.untracked.PSet(),
        cms.untracked.VPSet(),
    ):
        assert not parameter.isTracked()
    with pytest.raises(AttributeError, match="did you mean 'vstring'"):
        cms.untracked.VString()
    with pytest.raises(AttributeError, match="did you mean 'EDAnalyzer'"):
        cms.EDAnalyser("A")


def test_lists_take_items_or_one_iterable_and_act_as_lists():
    assert cms.vint32(1, 2) == cms.vint32([1, 2]) == cms.vint32(range(1, 3)) == cms.vint32(x for x in (1, 2)) == [1, 2]
    names = cms.untracked.vstring("abc")
    names += ["d"]
    names.extend("ef")
    names.insert(0, cms.string("g"))
    names[1:2] = ("h", "i")
    assert names == ["g", "h", "i", "d", "ef"]
    assert repr(names[:1] + ["x"]) == "['g', 'x']"
    assert repr(cms.vbool(True) + [False]) == "cms.vbool(True, False)"
    with pytest.raises(ValueError):
        names[:] = ["a", 1]
    assert len(names) == 5


def test_input_tags():
    tag = cms.InputTag("a:b:c")
    assert tag == cms.InputTag("a", "b", "c") == cms.InputTag("a:b", processName="c") == "a:b:c"
    assert (tag.getModuleLabel(), tag.getProductInstanceLabel(), tag.getProcessName()) == ("a", "b", "c")
    tag.setModuleLabel("x")
    tag.setProductInstanceLabel("")
    tag.setProcessName(cms.InputTag.skipCurrentProcess())
    assert tag.value() == "x::@skipCurrentProcess"
    tags = cms.VInputTag("a", ("b", "c"), cms.InputTag("d::e"))
    assert [tag.value() for tag in tags] == ["a", "b:c", "d::e"] and "b:c" in tags
    assert cms.ESInputTag("a", "b") == cms.ESInputTag("a:b") and cms.ESInputTag("", "b").getDataLabel() == "b"


@pytest.mark.parametrize(
    ("text", "encoded"),
    [
        ("EventID(1, 2, 2**40)", (1, 2, 2**40)),
        ("EventID(1, 3)", (1, 0, 3)),
        ("LuminosityBlockID('1:2')", (1, 2)),
        ("LuminosityBlockRange(1, 2, 3, 4)", (1, 2, 3, 4)),
        ("VLuminosityBlockRange('1:2', ' 1:min - 2:max ')", [(1, 2, 1, 2), (1, 1, 2, 0)]),
        ("VEventRange('1:5000000000-1:max', '1:2:3-4:5:6')", [(1, 0, 5 * 10**9, 1, 0, 0), (1, 2, 3, 4, 5, 6)]),
        ("EventRange(1, 2, 3, 4)", (1, 0, 2, 3, 0, 4)),
        ("VEventID('1:2:3')", [(1, 2, 3)]),
        ("VInputTag('a:b:', 'c::d')", ["a:b", "c::d"]),
        ("VESInputTag(':b')", [":b"]),
        ("FileInPath('a/b.txt')", "a/b.txt"),
        ("vdouble(1, 2.5)", [1.0, 2.5]),
    ],
)
def test_what_the_job_gets(job, text, encoded):
    assert repr(job(f"process.source.x = cms.{text}")["source"]["x"]) == repr(encoded)


def test_a_vbool_cannot_reach_the_job(refusal):
    assert "'x': cms.vbool is not supported" in refusal(8009, "process.source.x = cms.vbool(True)")


def test_assignment_keeps_the_type():
    pset = cms.PSet(
        n=cms.untracked.int32(1), tag=cms.InputTag("a"), names=cms.vstring("a"), inner=cms.PSet(x=cms.double(1))
    )
    pset.n, pset.tag, pset.names, pset.inner = 2, ("b", "c"), "one", {"x": 3}
    assert list(map(repr, (pset.n, pset.tag, pset.names, pset.inner.x))) == [
        "cms.untracked.int32(2)", 'cms.InputTag("b","c")', "cms.vstring('one')", "cms.double(3.0)",
    ]  # fmt: skip
    with pytest.raises(TypeError, match=r"'n'.*cannot become a cms\.string"):
        pset.n = cms.string("a")
    with pytest.raises(TypeError, match="needs a cms type.*did you mean 'names'"):
        pset.Names = ["a"]
    with pytest.raises(AttributeError, match="did you mean 'inner'"):
        pset.iner.x = 1


def test_a_pset_lists_finds_and_deletes_its_parameters():
    block = cms.PSet(a=cms.int32(1))
    pset = cms.PSet(block, inner=cms.PSet(b=cms.int32(2)))
    block.a = 5
    pset.parameters_()["a"].setValue(6)
    assert pset.parameterNames_() == ["a", "inner"] and pset.getParameter("a") == 1
    assert pset.getParameter(["inner", "b"]) == 2 and not pset.hasParameter(["a", "b"])
    del pset.a
    assert not hasattr(pset, "a") and not pset.hasParameter("a")
    with pytest.raises(ValueError, match="'a' twice"):
        cms.PSet(block, a=cms.int32(2))


def test_a_parameter_may_have_the_name_of_a_method(job):
    loaded = job("""
        names = ("value", "copy", "label", "self", "dumpPython", "parameters_", "type_", "isTracked")
        process.source.inner = cms.PSet(**{name: cms.int32(1) for name in names}).clone(value=2, self=3)
        assert process.source.inner.value == 2 and "copy = " in process.dumpPython()
    """)
    assert sum(loaded["source"]["inner"].values()) == 11


def test_clone_is_deep_and_takes_changes():
    original = cms.EDProducer(
        "A",
        n=cms.untracked.int32(1),
        gone=cms.int32(1),
        tags=cms.VInputTag("a"),
        inner=cms.PSet(x=cms.int32(1), y=cms.int32(2)),
        sets=cms.VPSet(*(cms.PSet(i=cms.int32(i)) for i in range(3))),
    )
    before = original.dumpPython()
    clone = original.clone(n=2, gone=None, inner={"x": 5, "y": None}, sets={0: None, 1: {"i": 7}}, new=cms.bool(True))
    clone.tags[0].setModuleLabel("b")
    assert original.dumpPython() == before
    assert clone.type_() == "A" and repr(clone.n) == "cms.untracked.int32(2)" and not hasattr(clone, "gone")
    assert clone.inner.parameters_() == {"x": 5} and [entry.i for entry in clone.sets] == [7, 2]
    with pytest.raises(TypeError, match="did you mean 'inner'"):
        original.clone(Inner={"x": 1})


def test_update_takes_a_dict_or_a_pset():
    module = cms.EDProducer("A", a=cms.int32(1), b=cms.required.string)
    module.update_({"b": "text"})
    module.update_(cms.PSet(a=cms.int32(2), c=cms.bool(True)))
    assert module.parameters_() == {"a": 2, "b": "text", "c": True}


def test_placeholders_give_the_type_and_are_left_out_until_set(job):
    loaded = job("""
        process.source = cms.Source(
            "S", a=cms.required.int32, b=cms.optional.untracked.vstring, c=cms.obsolete.bool, d=cms.optional.double,
            either=cms.required.allowed(cms.vstring, cms.string, cms.int32), direct=cms.optional.uint32,
            made=cms.optional.PSetTemplate(x=cms.int32(1), y=cms.required.string),
            many=cms.VPSet(template=cms.PSetTemplate(x=cms.int32(1))),
            any=cms.PSet(allowAnyLabel_=cms.optional.untracked.double),
        )
        source = process.source
        assert source.a.value() is None and not source.b.isTracked()
        source.a, source.b, source.made, source.any.q, source.d = 1, ["x"], dict(y="z"), 2, 1
        source.d = None
        source.either = 3
        source.either = "text"
        source.direct.setValue(4)
        source.many = [dict(), dict(x=2)]
        assert isinstance(source.a, cms.int32) and not source.b.isTracked() and not source.any.q.isTracked()
    """)
    assert {name: value for name, value in loaded["source"].items() if name[0] != "@"} == {
        "a": 1, "b": ["x"], "either": "text", "direct": 4, "made": {"x": 1, "y": "z"}, "many": [{"x": 1}, {"x": 2}],
        "any": {"q": 2.0},
    }  # fmt: skip
    with pytest.raises(TypeError, match="cannot become"):
        cms.PSet(a=cms.required.int32).a = cms.string("a")
    with pytest.raises(ValueError, match="fits none"):
        cms.PSet(a=cms.required.allowed(cms.int32, cms.string)).a = 1.5


def test_a_reference_to_a_top_level_pset_is_filled_in(job, refusal):
    reference = "process.source.inner = cms.PSet(refToPSet_=cms.string('cuts'))\n"
    assert job(reference + "process.cuts = cms.PSet(pt=cms.double(2))")["source"]["inner"] == {"pt": 2.0}
    assert "did you mean 'cut'" in refusal(8009, reference + "process.cut = cms.PSet()")


def test_a_pset_that_contains_itself_is_refused(refusal):
    assert "contains itself" in refusal(8009, "process.loop = cms.PSet()\nprocess.loop.inner = process.loop")


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_parameters_can_be_copied_and_pickled(duplicate):
    pset = cms.untracked.PSet(a=cms.untracked.VInputTag("a"), b=cms.optional.PSetTemplate(), c=cms.VPSet(cms.PSet()))
    twin = duplicate(pset)
    assert twin.dumpPython() == pset.dumpPython() and twin.a[0] is not pset.a[0]


@pytest.mark.parametrize(
    ("module", "name"),
    [("Types", "vstring"), ("Modules", "_Module"), ("SequenceTypes", "Sequence"), ("Mixins", "_ParameterTypeBase")],
)
def test_the_usual_module_paths_work(module, name):
    assert getattr(importlib.import_module(f"FWCore.ParameterSet.{module}"), name) is getattr(cms, name)


@pytest.mark.parametrize("name", ["Looper", "SubProcess", "SwitchProducer", "ConditionalTask", "SecSource"])
def test_what_is_absent_says_so(refusal, name):
    assert f"cms.{name} is not supported" in refusal(7002, f"cms.{name}('A')")
