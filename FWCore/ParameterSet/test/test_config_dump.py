import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet import _job

texts = st.text(st.sampled_from("ab '\"\\\n\r\t\0#%{}éß中😀\u2028"), max_size=6)
fields = st.text("aZ_'\"@é", max_size=3)
names = st.sampled_from(["a", "b", "pt_min", "value", "label", "self", "lambda", "a b", "ﬁt", "it's", "_x", "1st"])
numbers, events = st.integers(1, 2**32 - 1), st.integers(1, 2**64 - 1)


def ranges(*point):
    return st.lists(st.tuples(*point), min_size=2, max_size=2).map(lambda ends: min(ends) + max(ends))


VALUES = {
    "int32": st.integers(-(2**31), 2**31 - 1),
    "uint32": numbers,
    "int64": st.integers(-(2**63), 2**63 - 1),
    "uint64": events,
    "double": st.floats() | st.sampled_from([float("inf"), float("-inf"), float("nan"), -0.0]),
    "string": texts,
    "InputTag": st.tuples(fields, fields, fields),
    "ESInputTag": st.tuples(fields, fields),
    "EventID": st.tuples(numbers, st.integers(0, 2), events),
    "LuminosityBlockID": st.tuples(numbers, numbers),
    "EventRange": ranges(numbers, st.integers(0, 1), events),
    "LuminosityBlockRange": ranges(numbers, numbers),
}
simple = st.one_of(
    *(values.map(getattr(cms, name)) for name, values in VALUES.items()),
    *(
        st.lists(values, max_size=3).map(getattr(cms, ("v" if name.islower() else "V") + name))
        for name, values in VALUES.items()
    ),
    st.booleans().map(cms.bool),
    texts.map(cms.FileInPath),
    st.builds(getattr, st.sampled_from([cms.required, cms.optional, cms.obsolete]), st.sampled_from(list(VALUES))),
    st.builds(cms.optional.allowed, st.just(cms.int32), st.just(cms.vstring)),
)


def members(parameters):
    return st.dictionaries(names, parameters | parameters.map(cms.untracked), max_size=3)


parameters = st.recursive(
    simple,
    lambda inner: st.one_of(
        members(inner).map(cms.PSet),
        members(inner).map(cms.optional.PSetTemplate),
        st.lists(members(inner).map(cms.PSet), max_size=2).map(cms.VPSet),
    ),
    max_leaves=5,
)


@st.composite
def processes(draw):
    process = cms.Process("Test")
    process.source = cms.Source("Source", draw(members(parameters)))
    process.maxEvents.input = draw(st.none() | st.integers(-1, 9))
    process.add_(cms.Service("ns::Service", draw(members(simple))))
    process.cuts = cms.PSet(draw(members(parameters)))
    process.es = cms.ESProducer("Geometry")
    process.prefer("es")
    modules = []
    for label in ("a", "class", "2nd"):
        kind = draw(st.sampled_from([cms.EDProducer, cms.EDFilter]))
        modules.append(kind(draw(texts), draw(members(simple))))
        setattr(process, label, modules[-1])

    def some(choices):
        return draw(st.lists(st.sampled_from(choices), max_size=3)) if choices else []

    def sometimesLabelled(container, label):
        if draw(st.booleans()):
            setattr(process, label, container)
        return container

    def filled(kind):
        container = kind(*some(tasks))
        for entry in some(entries):
            container += entry
        return container

    tasks = []
    entries = [decorate(m) for m in modules for decorate in (lambda m: m, lambda m: ~m, cms.ignore, cms.wait)]
    for index in (2, 1, 0):
        tasks.append(sometimesLabelled(cms.Task(*some(modules + tasks + [process.es])), f"task{index}"))
        entries += [sometimesLabelled(filled(cms.Sequence), f"sequence{index}")] * 4
        setattr(process, f"path{index}", filled(draw(st.sampled_from([cms.Path, cms.EndPath]))))
    if draw(st.booleans()):
        process.schedule = cms.Schedule(*some([process.path0, process.path1, process.path2]), tasks=some(tasks))
    return process


def canonical(value):
    """Ignores the order of parameters and modules, and makes nan equal to itself."""
    if isinstance(value, dict):
        unordered = ("modules", "services") if "processName" in value else ()
        return sorted(
            (name, sorted(map(canonical, member[2])) if name in unordered else canonical(member))
            for name, member in value.items()
        )
    return repr([canonical(item) for item in value] if isinstance(value, (list, tuple)) else value)


@settings(max_examples=40, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(processes())
def test_a_dump_loads_back_to_an_equal_process(process):
    dump, namespace = process.dumpPython(), {}
    exec(dump, namespace)
    assert sorted(namespace["process"].dumpPython().split("\n\n")) == sorted(dump.split("\n\n"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEPTUM_ACCELERATOR", "cpu")
        assert canonical(_job.encode(namespace["process"])) == canonical(_job.encode(process))


def test_the_layout_of_a_dump():
    module = cms.EDFilter("Cut", src=cms.InputTag("a", "b"), inner=cms.untracked.PSet(names=cms.vstring("x", "y")))
    assert module.dumpPython().splitlines() == [
        'cms.EDFilter("Cut",',
        "    inner = cms.untracked.PSet(",
        "        names = cms.vstring('x', 'y')",
        "    ),",
        '    src = cms.InputTag("a","b")',
        ")",
    ]


def test_edmConfigDump(job, tmp_path):
    def dump(*words):
        return subprocess.run(["edmConfigDump", *words], capture_output=True, encoding="utf-8")

    expected = job(
        """
        import sys
        print("chatter")
        process.used = cms.EDProducer("NoSuchPlugin", words=cms.vstring(sys.argv[1:]))
        process.spare = process.used.clone()
        process.p = cms.Path(process.used)
        """,
        *(words := ["é", "--prune"]),
    )
    whole = dump("job_cfg.py", *words)
    assert "process.spare =" in whole.stdout and whole.stderr == "chatter\n"
    pruned = dump("--pruneVerbose", "-o", "out put.py", "job_cfg.py", *words)
    assert pruned.stdout == "# pruned: EDProducer spare\n"
    written = (tmp_path / "out put.py").read_text("utf-8")
    for mistake in (dump("-o", "out put.py", "missing.py"), dump("-o", "out put.py", "out put.py")):
        assert mistake.returncode != 0 and "Traceback" not in mistake.stderr
    assert "spare" not in written and written == (tmp_path / "out put.py").read_text("utf-8")
    assert job(whole.stdout, preamble="") == job(written, preamble="") == expected
