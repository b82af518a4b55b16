"""`vary` repeats what depends on a varied input, and nothing is missed in silence."""

import pytest
from data_set_jobs import CONFIGURATION, HEAD, PYTHON_ERROR, filled, result, with_root_files, write

from septum.testing.fixtures import run_checked

pytestmark = with_root_files

SOURCES = {"a/": 'dataSets=U.VPSet(simulation("a", "a.root", crossSection=1))', "": 'fileNames=U.vstring("a.root")'}
MODULES = """
process.options.numberOfThreads = 3
process.TFileService = cms.Service("TFileService", fileName=cms.string("out.json"))
def module(kind, plugin, src, **more):
    return kind("DataSetTest" + plugin, src=cms.InputTag(src), **{k: cms.double(v) for k, v in more.items()})
process.raised = module(cms.EDProducer, "Shift", "source:x", by=2)
process.calibrated = module(cms.EDProducer, "Shift", "source:x", by=1)
process.above = module(cms.EDFilter, "Above", "calibrated", cut=5)
process.before = module(cms.EDAnalyzer, "Filler", "source:origin")
process.after = process.before.clone()
process.fill = module(cms.EDAnalyzer, "Filler", "calibrated")
process.last = process.fill.clone()
process.sequence = cms.Sequence(process.above + process.after + process.fill)
process.path = cms.Path(process.before + process.sequence, cms.Task(process.calibrated))
process.end = cms.EndPath(process.last)
"""


def job(more, folder="a/"):
    return HEAD.format(name="VARY", source=SOURCES[folder]) + MODULES + more


@pytest.mark.parametrize("folder", SOURCES)
def test_what_reads_a_varied_input_or_follows_a_varied_filter_is_repeated(cmsrun, tmp_path, folder):
    sample = write(tmp_path / "a.root", 500, 1, weight="genWeight" if folder else None)
    more = """
process.schedule = cms.Schedule(process.path, process.end)
vary(process, xUp={"source:x": "raised"}, tight={"above": {"cut": 8}})
process.lowered = process.raised.clone(by=-1)
vary(process, x_down={"calibrated": "lowered"})
"""
    cmsrun(job(more, folder))
    contents = result(tmp_path)
    for suffix, shift, cut in ("", 1, 5), ("__xUp", 3, 5), ("__tight", 1, 8), ("__x_down", -1, 5):
        passes = sample.x + shift > cut
        assert filled(contents, f"{folder}fill/x{suffix}") == sample.binned(passes, shift)
        assert filled(contents, f"{folder}after/x{suffix}")[0] == sample.weights[passes].sum()
        if suffix != "__tight":
            assert filled(contents, f"{folder}last/x{suffix}") == sample.binned(sample.x > 0, shift)
    assert filled(contents, f"{folder}before/x")[0] == sample.weights.sum()
    assert not [path for path in contents.histograms if "before/x_" in path or "last/x__tight" in path]

    dump = run_checked(["edmConfigDump", "job_cfg.py"], tmp_path, None, 0).stdout
    (tmp_path / "dump_cfg.py").write_text(dump)
    cmsrun(tmp_path / "dump_cfg.py")
    assert {path: filled(result(tmp_path), path) for path in result(tmp_path).histograms} == {
        path: filled(contents, path) for path in contents.histograms
    }


@pytest.mark.parametrize("start", ["", "process.calibrated"])
def test_what_feeds_both_the_analysis_and_a_varied_inputs_maker_is_repeated(cmsrun, tmp_path, start):
    sample = write(tmp_path / "a.root", 200, 1)
    more = f"process.path = cms.Path({start} + process.before + process.sequence)" if start else ""
    more += """
process.raised.src = "calibrated"
process.before.src = "source:x"
vary(process, up={"source:x": "raised"})
"""
    cmsrun(job(more))
    contents = result(tmp_path)
    assert filled(contents, "a/before/x__up") == sample.binned(sample.x > 0, 3)
    assert filled(contents, "a/fill/x__up") == sample.binned(sample.x + 4 > 5, 4)
    assert filled(contents, "a/fill/x") == sample.binned(sample.x + 1 > 5, 1)


def test_a_copy_draws_the_random_numbers_of_its_original(cmsrun, tmp_path):
    sample = write(tmp_path / "a.root", 300, 1)
    more = """
process.add_(cms.Service("RandomNumberGeneratorService", calibrated=cms.PSet(initialSeed=U.uint32(1))))
vary(process, up={"calibrated": {"by": 4}})
"""
    cmsrun(job(more))
    nominal, varied = (filled(result(tmp_path), f"a/last/x{suffix}") for suffix in ("", "__up"))
    assert varied[3:] == nominal[:-3] and nominal != sample.binned(sample.x > 0, 1)


UP = 'vary(process, up={"source:x": "raised"})\n'


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("del process.after.src\n" + UP, "would miss that the module 'after' reads 'source:x'"),
        ("del process.before.src\n" + UP, "would miss that the module 'before' reads 'source:x'"),
        (UP + "process.late = process.fill.clone()\nprocess.path += process.late", "'late' reads 'calibrated'"),
        ('vary(process, up={"calibratd": "raised"})', "which no module has in an InputTag"),
        ('vary(process, up={"abov": {"cut": 1}})', "no module of the nominal Paths"),
        ('vary(process, up={"above": {"cutt": 1}})', "has no parameter 'cutt'"),
        ('vary(process, a__b={"above": {"cut": 1}})', "single underscores"),
        (
            'process.fill.src = "above"\nprocess.loose = process.above.clone()\nvary(process, up={"above": "loose"})',
            "still cut with 'above'",
        ),
        (UP + UP, "has a variation 'up' already"),
    ],
    ids=lambda value: value if "vary" not in value else "",
)
def test_a_variation_that_would_miss_something_is_refused(cmsrun, tmp_path, more, message):
    write(tmp_path / "a.root", 10, 1)
    is_seen_in_python = "reads" not in message
    assert message in cmsrun(job(more), expect=PYTHON_ERROR if is_seen_in_python else CONFIGURATION).stderr
