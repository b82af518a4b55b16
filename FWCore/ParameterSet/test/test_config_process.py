import copy
import os
import subprocess
import sys

import pytest

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet import _job

IMPORT = "import FWCore.ParameterSet.Config as cms\n"


def test_assignment_gives_the_label_and_fills_the_dictionaries():
    process = cms.Process("Test")
    process.a, process.f, process.n = cms.EDProducer("A"), cms.EDFilter("F"), cms.EDAnalyzer("N")
    process.filters = cms.Sequence(process.f)
    process.b = copy.deepcopy(process.a)
    process.add_(cms.Service("ns::Timing"))
    process.add_(cms.ESSource("Conditions"))
    process.setName_("Other")
    assert (process.a.label_(), process.b.label_(), process.name_()) == ("a", "b", "Other")
    assert process.producers == process.producers_() == {"a": process.a, "b": process.b}
    assert process.filters_() == {"f": process.f} and process.sequences == {"filters": process.filters}
    assert list(process.services) == ["MessageLogger", "ns::Timing"] and list(process.es_sources_()) == ["Conditions"]
    assert (process.source, process.schedule_(), process.analyzerNames()) == (None, None, "n")
    process.a = cms.EDAnalyzer("A")
    assert list(process.producers) == ["b"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cms.Process('a_b')", "RuntimeError: the name of a process"),
        ("process.a = process.b = cms.EDProducer('A')", "ValueError: process.b cannot be the same object as process.a"),
        ("process.input = cms.Source('S')", "ValueError: the label of this cms.Source must be 'source'"),
        ("process.timer = cms.Service('Timing')", "must be 'Timing'"),
        ("process.source = cms.EDProducer('A')", "takes a cms.Source"),
        ("process.x = 3", "TypeError: process.x takes a module"),
        ("process.maxEvents = 3", "takes a PSet or a dict"),
        ("setattr(process, 'a:b', cms.EDProducer('A'))", "a label is made of"),
        ("process.maxevents.input = 3", "did you mean 'maxEvents'"),
        ("process.options.numberOfThread = 3", "did you mean 'numberOfThreads'"),
        ("process.maxEvents.input = 2**31", "parameter 'input'"),
        ("process.load('FWCore.MessageLogger.MessageLoger_cfi')", "did you mean 'MessageLogger_cfi'"),
        ("job = process\ndel process", "variable `process`, not `job`"),
    ],
)
def test_mistakes_are_named(refusal, text, cause):
    assert cause in refusal(7002, text)


def test_load_adopts_the_public_components(job, write):
    write("base_cfi.py", "a = cms.EDProducer('A', n=cms.int32(1))\n_hidden = cms.EDProducer('H')")
    write(
        "all_cff.py",
        """
        from base_cfi import *
        z = a.clone(n=2)
        inner = cms.Sequence(a + z)
        both = cms.Path(inner)
        cuts, tables = cms.PSet(pt=cms.double(1)), cms.VPSet()
        anyName = cms.Service("Timing")
        source = cms.Source("PoolSource")
        maxEvents = cms.untracked.PSet(input=cms.untracked.int32(7))
        number = 3
        """,
    )
    text = "process.load('all_cff')\nprocess.a.n = process.a.n.value() + 10\nprocess.load('base_cfi')"
    for loaded in (job(text), job(text)):
        assert [(module["@module_label"], module["n"]) for module in loaded["modules"]] == [("a", 11), ("z", 2)]
        assert loaded["services"] == [{"@service_type": "Timing"}] and loaded["source"]["@module_type"] == "PoolSource"
        assert (loaded["psets"], loaded["maxEvents"]) == ({"cuts": {"pt": 1.0}, "tables": []}, {"input": 7})


def test_a_fragment_is_loaded_whole(job, write):
    write(
        "menu_cff.py",
        """
        fragment = cms.ProcessFragment("HLT")
        fragment.a = cms.EDProducer("A")
        fragment.second, fragment.first = cms.Path(fragment.a), cms.Path()
        """,
    )
    loaded = job("process.maxEvents.input = 2\nprocess.load('menu_cff')")
    assert [path["name"] for path in loaded["paths"]] == ["second", "first"] and loaded["maxEvents"] == {"input": 2}


def test_settings_are_merged_over_their_defaults(job):
    loaded = job("""
        process.options = cms.untracked.PSet(
            wantSummary=cms.untracked.bool(True), allowUnscheduled=cms.untracked.bool(True),
            SkipEvent=cms.untracked.vstring("ProductNotFound"), eventSetup=cms.untracked.PSet(),
        )
        process.options.numberOfThreads = 4
        process.options.Rethrow.append("Fatal")
        process.maxEvents = dict(input=5)
    """)
    options = loaded["options"]
    assert (options["wantSummary"], options["numberOfThreads"], options["numberOfStreams"]) == (True, 4, 0)
    assert options["TryToContinue"] == options["SkipEvent"] == ["ProductNotFound"] and options["Rethrow"] == ["Fatal"]
    assert options["eventSetup"]["numberOfConcurrentIOVs"] == 0
    assert (loaded["maxEvents"], loaded["maxLuminosityBlocks"]) == ({"input": 5}, {"input": -1})
    assert job("")["maxEvents"] == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("process.options.wantsummary = cms.untracked.bool(True)", "did you mean 'wantSummary'"),
        ("process.maxEvents = cms.untracked.PSet(inputs=cms.untracked.int32(1))", "did you mean 'input'"),
        ("process.maxEvents = cms.untracked.PSet(input=cms.int32(1))", "untracked.int32, not a cms.int32"),
        ("process.options = cms.untracked.PSet(numberOfThreads=cms.untracked.string('2'))", "untracked.uint32, not"),
        ("process.options.eventSetup.x = cms.untracked.bool(True)", "options.eventSetup has no 'x'"),
        ("process.options.FailPath = ['A']", "FailPath = ['A'] is not supported"),
        ("process.options.fileMode = 'NOMERGE'", "not supported"),
        ("process.maxEvents.output = dict(out=cms.untracked.int32(1))", "'out', which is no OutputModule"),
        ("del process.source", "has no source"),
    ],
)
def test_bad_settings_fail_when_the_job_starts(refusal, text, cause):
    assert cause in refusal(8009, text)


ACCELERATOR = """
class Board(cms.ProcessAccelerator):
    def labels(self):
        return ["fpga", "absent"]

    def enabledLabels(self):
        return ["fpga"]

    def apply(self, process, accelerators):
        process.add_(cms.Service("BoardService", selected=cms.vstring(accelerators)))

process.Board = Board()
"""


@pytest.mark.parametrize(
    ("patterns", "selected"),
    [(["*"], ["cpu", "fpga"]), (["gpu-*", "cpu"], ["cpu"]), (["f*"], ["fpga"]), (["gpu-amd", "fpga"], ["fpga"])],
)
def test_an_accelerator_is_applied_with_the_selected_labels(job, patterns, selected):
    loaded = job(ACCELERATOR + f"process.options.accelerators = {patterns}")
    assert loaded["services"][0]["selected"] == selected and loaded["backend"]["name"] == "cpu"


@pytest.mark.parametrize(
    ("patterns", "code", "cause"),
    [
        (["gpu-amd"], 8035, "gpu-amd"),
        (["absent"], 8035, "absent"),
        (["*", "cpu"], 7002, "ValueError"),
        (["gpu-nvida"], 7002, "did you mean 'gpu-nvidia'"),
    ],
)
def test_bad_accelerators_are_refused(refusal, patterns, code, cause):
    assert cause in refusal(code, ACCELERATOR + f"process.options.accelerators = {patterns}")


def test_aliases_and_preferences(job, refusal):
    loaded = job("""
        process.other = cms.EDAlias(a=cms.EDAlias.allProducts())
        process.field, process.zero = cms.ESProducer("Field"), cms.ESProducer("Field")
        process.add_(cms.ESSource("Database"))
        process.prefer("zero", FieldRecord=cms.vstring("Field"))
        process.choice = cms.ESPrefer("Database")
    """)
    assert loaded["aliases"] == [{"a": [{"type": "*"}], "@module_label": "other"}]
    assert [module["@module_label"] for module in loaded["esModules"]] == ["field", "zero", "Database"]
    assert [(p["@module_type"], p["@module_label"]) for p in loaded["esPrefers"]] == [
        ("Field", "zero"),
        ("Database",) * 2,
    ]
    assert "prefers 'nothing'" in refusal(8009, "process.choice = cms.ESPrefer('Field', 'nothing')")


def test_only_the_modifiers_of_the_process_act(job, write):
    write(
        "eras_cff.py",
        """
        run2, run3, upgrade = cms.Modifier(), cms.Modifier(), cms.Modifier()
        everything = cms.ModifierChain(cms.ModifierChain(run2, run3), upgrade)
        era = everything.copyAndExclude([run3])
        """,
    )
    write(
        "parts_cff.py",
        """
        from eras_cff import *
        a = cms.EDProducer("A", log=cms.vstring(), inner=cms.PSet(n=cms.int32(1)), gone=cms.int32(1))
        for name in ("run2", "run3", "run2 & run3", "run2 | run3", "~run3", "~(run2 & upgrade)"):
            eval(name).toModify(a, lambda module: module.log.append(name))
        run2.toModify(a, inner=dict(n=2), gone=None)
        b = cms.EDProducer("Old", old=cms.int32(1))
        s = cms.Sequence(a)
        upgrade.toReplaceWith(b, cms.EDProducer("New")).toReplaceWith(s, cms.Sequence(a + b))
        run3.toReplaceWith(s, cms.Sequence())
        addPath = run2.makeProcessModifier(lambda process: setattr(process, "p", cms.Path(process.s)))
        """,
    )
    text = """
        from eras_cff import *
        process = cms.Process("Test", era)
        process.source = cms.Source("EmptySource")
        process.load("parts_cff")
        assert process.isUsingModifier(run2) and not process.isUsingModifier(run3)
    """
    a, b = job(text, preamble=IMPORT)["modules"]
    assert a["log"] == ["run2", "run2 | run3", "~run3"] and a["inner"] == {"n": 2} and "gone" not in a
    assert b == {"@module_label": "b", "@module_type": "New", "@module_edm_type": "EDProducer"}


def test_the_first_process_fixes_the_modifiers(refusal):
    assert "first Process" in refusal(7002, "cms.Process('Second', cms.Modifier())")
    assert "of one kind" in refusal(7002, "cms.Modifier().toReplaceWith(cms.Sequence(), cms.Task())")


def test_prune_leaves_the_same_job(job):
    text = """
        process.cuts, process.spare = cms.PSet(), cms.PSet()
        process.a = cms.EDProducer("A", sets=cms.VPSet(cms.PSet(refToPSet_=cms.string("cuts"))))
        process.b, process.Timing = cms.EDProducer("B"), cms.Service("Timing")
        process.s, process.t = cms.Sequence(process.a), cms.Task(process.b, process.Timing)
        process.p, process.q = cms.Path(process.s), cms.Path(process.t)
        process.schedule = cms.Schedule(process.p)
    """
    check = """
        process.prune()
        assert not any(hasattr(process, label) for label in ("spare", "b", "Timing", "t", "q")) and process.s
    """
    assert job(text + check) == {**job(text), "psets": {"cuts": {}}}


def test_an_error_shows_only_the_users_lines(refusal, write):
    write("broken_cfi.py", "a = cms.EDProducer('A', n=cms.int32('x'))")
    message = refusal(7002, "process.load('broken_cfi')")
    files = [line.split('"')[1].rpartition("/")[2] for line in message.splitlines() if line.startswith("  File")]
    assert files == ["job_cfg.py", "broken_cfi.py"] and "line 4" in message and "n=cms.int32('x')" in message
    assert "line 5" in refusal(7002, "\nprocess.x = (")


def test_the_file_sees_its_arguments_and_leaves_nothing_behind(job, tmp_path):
    before = sys.argv[:], sys.path[:], sys.modules["__main__"]
    job("import sys\nlog = open('log', 'w')\nlog.write(repr((sys.argv, __name__, __file__)))", "-x", "a=1")
    assert (tmp_path / "log").read_text() == repr((["job_cfg.py", "-x", "a=1"], "__main__", "job_cfg.py"))
    assert before == (sys.argv, sys.path, sys.modules["__main__"])
    with pytest.raises(SystemExit):
        job("raise SystemExit(0)")


def test_files_as_people_save_them(tmp_path):
    text = IMPORT + "process = cms.Process('T')\nprocess.source = cms.Source('S', x=cms.string('''é\nü'''))  # ñ\n"
    path = tmp_path / "données d'été" / "my job.py"
    path.parent.mkdir()
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert _job.load([str(path)], None) == _job.load([], text)
    assert _job.load([], text)["source"][2]["x"] == ("string", True, "é\nü")
    path.write_bytes(text.encode("utf-16"))
    for name, cause in (
        (path, "UTF-16"),
        (path.with_name("my jb.py"), "did you mean 'my job.py'"),
        (tmp_path, "directory"),
    ):
        with pytest.raises(_job.JobError, match=cause) as error:
            _job.load([str(name)], None)
        assert error.value.code == 7002


def test_a_job_imports_nothing_slow():
    text = (
        IMPORT + "import FWCore.ParameterSet.VarParsing\nprocess = cms.Process('T')\nprocess.source = cms.Source('S')"
    )
    script = f"""
import sys
before = set(sys.modules)
from FWCore.ParameterSet import _job
_job.load([], {text!r})
print(*set(sys.modules) - before)
"""
    environment = {**os.environ, "SEPTUM_ACCELERATOR": "", "SEPTUM_BUILD_PATH": ""}
    imported = subprocess.check_output([sys.executable, "-S", "-c", script], text=True, env=environment).split()
    assert "FWCore.ParameterSet.Config" in imported
    assert not {"re", "typing", "inspect", "dataclasses", "traceback", "difflib", "json", "subprocess"} & set(imported)


@pytest.mark.parametrize(
    ("label", "value", "meant"),
    [
        ("maxevents", "cms.untracked.PSet(input=cms.untracked.int32(4))", "maxEvents"),
        ("max_events", "cms.untracked.PSet()", "maxEvents"),
        ("maxEvent", "cms.untracked.PSet(input=cms.untracked.int32(4))", "maxEvents"),
        ("option", "cms.untracked.PSet(wantSummary=cms.untracked.bool(True))", "options"),
        ("maxLuminosityBlock", "cms.untracked.PSet(input=cms.untracked.int32(4))", "maxLuminosityBlocks"),
        ("Schedule", "cms.Schedule()", "schedule"),
    ],
)
def test_a_misspelt_setting_of_the_process_is_refused(refusal, label, value, meant):
    assert f"did you mean process.{meant}?" in refusal(8009, f"process.{label} = {value}")


def test_a_label_of_the_users_own_may_be_near_that_of_a_setting(job):
    text = """
        process.option = cms.PSet(cut=cms.double(1))
        process.myOptions = cms.untracked.PSet(wantSummary=cms.untracked.bool(True))
        process.HLTSchedule = cms.Schedule()
    """
    assert set(job(text)["psets"]) == {"option", "myOptions"}
