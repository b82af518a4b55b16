import copy
import pickle
import sys

import pytest

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet import MassReplace, _job

MODULES = """
for label in "abc":
    setattr(process, label, cms.EDProducer("Producer"))
process.f = cms.EDFilter("Filter")
process.out = cms.OutputModule("Output")
"""


@pytest.fixture
def process():
    process = cms.Process("Test")
    exec(MODULES)
    return process


def labels(modules):
    return [module["@module_label"] for module in modules]


def test_paths_are_flattened_with_their_actions(job):
    loaded = job(MODULES + """
process.end = cms.EndPath(process.out)
process.s = cms.Sequence(process.a * ~process.f)
process.p = cms.Path(process.s + process.a + cms.wait(process.b))
process.q = cms.Path()
process.q += cms.wait(cms.ignore(~process.f))
process.q *= ~~process.f
process.empty = cms.Path()
""")  # fmt: skip
    assert [tuple(path.values()) for path in loaded["paths"]] == [
        ("p", False, ["a", "f", "b"], ["run", "invert", "run"], [2]),
        ("q", False, ["f", "f"], ["ignore", "run"], [0]),
        ("empty", False, [], [], []),
        ("end", True, ["out"], ["run"], []),
    ]
    assert labels(loaded["modules"]) == ["a", "f", "b", "out"]
    assert loaded["modules"][1] == {"@module_label": "f", "@module_type": "Filter", "@module_edm_type": "EDFilter"}


def test_a_schedule_chooses_the_paths_and_tasks(job):
    loaded = job(MODULES + """
process.Timing, process.Tracer, process.Other = cms.Service("Timing"), cms.Service("Tracer"), cms.Service("Other")
process.es = cms.ESProducer("Geometry")
process.p, process.q = cms.Path(process.a), cms.Path(process.f, cms.Task(process.Timing))
process.off = cms.Path(process.b, cms.Task(process.Tracer, process.es))
process.schedule = cms.Schedule(process.q, tasks=cms.Task(process.c))
process.schedule.append(process.p)
""")  # fmt: skip
    assert [path["name"] for path in loaded["paths"]] == ["q", "p"]
    assert labels(loaded["modules"]) == ["f", "a", "c"] and loaded["esModules"] == []
    assert [service["@service_type"] for service in loaded["services"]] == ["Timing", "Other"]


def test_a_sequence_is_edited_without_changing_those_inside_it(process):
    process.s = cms.Sequence(process.a + ~process.f + process.a)
    path = cms.Path(process.s + process.b)
    path.insert(1, process.c)
    assert str(path) == "a+~f+a+c+b" and path.index(process.b) == 2
    assert path.remove(process.a) and not path.remove(process.out)
    assert path.replace(process.f, process.b) and not path.contains(process.f)
    assert path.replace(process.c, process.out + process.a)
    assert (str(path), str(process.s)) == ("~b+a+out+a+b", "a+~f+a")
    assert str(path.copyAndExclude([process.a, process.b])) == "out"
    assert path.copy().moduleNames() == {"a", "b", "out"}
    assert process.s.expandAndClone().dumpPython() == "cms.Sequence(process.a+~process.f+process.a)"


def test_adding_to_a_sum_leaves_it_as_it_was(process):
    common = process.a + process.b
    assert (str(cms.Path(common + process.c)), str(cms.Path(common + process.f))) == ("a+b+c", "a+b+f")


def test_a_filter_can_be_put_before_every_path(process):
    process.p = cms.Path(process.a + process.b)
    for name in process.paths:
        getattr(process, name)._seq = process.f * getattr(process, name)._seq
    assert str(process.p) == "f+a+b"


def test_visit_sees_everything_in_order(process):
    process.s = cms.Sequence(~process.f)
    seen, modules = [], []

    class Visitor:
        def enter(self, node):
            seen.append(str(node) if node.isLeaf() else "(")

        def leave(self, node):
            seen.append("" if node.isLeaf() else ")")

    path = cms.Path(process.a + process.s, cms.Task(process.b))
    path.visit(Visitor())
    path.visit(cms.ModuleNodeVisitor(modules))
    assert "".join(seen) == "a((f))(b)" and modules == [process.a, process.f, process.b]


def test_tasks(process):
    process.inner = cms.Task(process.a, process.b)
    task = cms.Task(process.inner)
    task.add(process.f)
    path = cms.Path(task)
    assert path.remove(process.b) and path.moduleNames() == {"a", "f"}
    assert task.replace(process.a, process.c) and task.remove(process.f)
    assert (task.copy().moduleNames(), process.inner.moduleNames()) == ({"b", "c"}, {"a", "b"})
    with pytest.raises(RuntimeError, match="not EDAnalyzer"):
        task.add(cms.EDAnalyzer("A"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cms.Path(process.a, process.b)", "joined with +"),
        ("cms.Path(cms.Path())", "not of a cms.Path"),
        ("cms.Path(process.a + cms.Task())", "further argument"),
        ("~cms.Sequence(process.f)", "one module"),
        ("cms.Schedule(process.a)", "holds Paths"),
        ("process.p = process.a + process.b", "put it into a cms.Sequence"),
        ("process.p = cms.Path(cms.Sequence(cms.EDFilter('Stray')))", "RuntimeError: process.p holds a module"),
        ("process.p = cms.Path()\nprocess.p += cms.EDFilter('Stray')", "'Stray' is scheduled, but"),
        ("process.schedule = cms.Schedule(cms.Path())", "not assigned to the process"),
        ("process.s = cms.Sequence()\nprocess.s += process.s", "'s' contains itself"),
        ("process.p = cms.Path(cms.SequencePlaceholder('Out'))", "did you mean 'out'"),
    ],
)
def test_mistakes_are_named(refusal, text, cause):
    assert cause in refusal(7002, MODULES + text)


def test_reassigning_or_deleting_a_label_updates_the_paths(process):
    process.s = cms.Sequence(process.a + ~process.f)
    process.p = cms.Path(cms.Sequence(process.s + process.b), cms.Task(process.c))
    process.schedule = cms.Schedule(process.p, tasks=[cms.Task(process.c)])
    outside, old = cms.Sequence(process.f), process.f
    process.f, process.c = process.f.clone(), process.c.clone()
    assert process.p.contains(process.f) and process.p.contains(process.c) and not process.schedule.contains(old)
    assert outside.contains(old) and not old.hasLabel_()
    process.s = cms.Sequence(process.s + process.out)
    del process.b
    assert str(process.p) == "a+~f+out"
    process.p = cms.Path(process.a)
    assert process.schedule == [process.p] and process.schedule.contains(process.c)
    del process.p
    assert process.schedule == []


def test_placeholders_stand_for_what_is_defined_later(job):
    loaded = job(MODULES + """
process.p = cms.Path(process.a + cms.SequencePlaceholder("s"), cms.TaskPlaceholder("t"))
process.s, process.t = cms.Sequence(process.b), cms.Task(process.c)
""")  # fmt: skip
    assert loaded["paths"][0]["modules"] == ["a", "b"] and labels(loaded["modules"]) == ["a", "b", "c"]


def test_mass_replacement(process):
    shared = cms.InputTag("old")
    process.a.src, process.b.src = shared, shared
    process.a.inner = cms.VPSet(cms.PSet(tags=cms.untracked.VInputTag("old", "old:x", "other")))
    process.c.name = cms.string("old")
    process.p = cms.Path(process.a, cms.Task(process.c))
    MassReplace.massReplaceInputTag(process, "old", "new")
    assert (process.a.src, process.b.src, process.a.inner[0].tags) == ("new", "old", ["new", "old:x", "other"])
    MassReplace.massSearchReplaceAnyInputTag(process.p, "old", "newer", moduleLabelOnly=True)
    assert process.a.inner[0].tags == ["new", "newer:x", "other"]
    MassReplace.massReplaceParameter(process, "name", "old", "new")
    assert MassReplace.massSearchParam(process.p, "name", "new") == [process.c]


GROWTH = {
    "+=": "process.s += module",
    "+": "total = total + module",
    "nested": "process.s = cms.Sequence(process.s + module)",
    "labelled": "total = cms.Sequence(total + module); setattr(process, f's{i}', total)",
    "replaced": "setattr(process, f'p{i}', cms.Path(module)); setattr(process, f'm{i}', module.clone())",
}


def chain(size, step):
    return f"""
process.s, total = cms.Sequence(), cms.Sequence()
for i in range({size}):
    module = cms.EDProducer("Add", src=cms.InputTag(f"m{{i - 1}}"))
    assert not hasattr(process, f"m{{i}}")
    setattr(process, f"m{{i}}", module)
    {step}
process.p = cms.Path(process.s + total)
"""


@pytest.mark.parametrize("step", GROWTH.values(), ids=GROWTH)
def test_the_work_grows_linearly_with_the_modules(job, step):
    def calls(size):
        count = 0

        def counter(*_):
            nonlocal count
            count += 1

        sys.setprofile(counter)
        try:
            job(chain(size, step))
        finally:
            sys.setprofile(None)
        return count

    assert calls(400) < 4.1 * calls(100)


def test_ten_thousand_nested_sequences_need_no_recursion(job):
    loaded = job(chain(10_000, GROWTH["nested"]) + "assert process.p.remove(process.m0)")
    assert loaded["paths"][0]["modules"] == [f"m{i}" for i in range(1, 10_000)]


@pytest.mark.parametrize("operator", ["+", " *\n"])
def test_a_sum_of_ten_thousand_terms_can_be_written_out(job, operator):
    terms = operator.join(["process.a", "~process.f", "cms.ignore(process.b)", "process.c"] * 2_600)
    loaded = job(MODULES + f"process.p = cms.Path({terms})\nassert str(process.p).count('+') == 10_399")
    assert loaded["paths"][0]["modules"] == ["a", "f", "b", "c"]


def dumpedAndLoaded(process):
    namespace = {}
    exec(process.dumpPython(), namespace)
    return namespace["process"]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value)), dumpedAndLoaded])
def test_a_deep_process_can_be_duplicated(process, duplicate):
    process.source, process.s = cms.Source("EmptySource"), cms.Sequence()
    for _ in range(3_000):
        process.s = cms.Sequence(process.s + process.a + ~process.f)
    process.p = cms.Path(process.s, cms.Task(process.b))
    process.schedule = cms.Schedule(process.p, tasks=[cms.Task(process.c)])
    twin = duplicate(process)
    assert _job.encode(twin) == _job.encode(process)
    del twin.f
    assert twin.p.moduleNames() == {"a", "b"} and process.p.contains(process.f)
