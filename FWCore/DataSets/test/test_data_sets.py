"""Several data sets in one job."""

import json

import pytest
from data_set_jobs import (
    CONFIGURATION,
    HEAD,
    PRODUCT_NOT_FOUND,
    analysis,
    check_whole,
    filled,
    np,
    result,
    skim,
    source_of,
    with_root_files,
    write,
)

pytestmark = with_root_files

DATA, A, B = 'data("d", "d.root", luminosity=5)', *(f'simulation("{n}", "{n}*.root", crossSection=2)' for n in "ab")
PRINTER = 'process.printer = cms.EDAnalyzer("DataSetTestScopePrinter")\nprocess.p = cms.Path(process.printer)\n'


def printed(job, kind):
    return [line for text in job.stderr.splitlines() if text.startswith("{") and kind in (line := json.loads(text))]


@pytest.mark.parametrize(("threads", "is_skimmed"), [(1, False), (4, False), (3, True)])
def test_data_sets_with_the_same_ids_are_kept_apart_in_batches_histograms_and_cut_flows(
    cmsrun, tmp_path, threads, is_skimmed
):
    samples = {
        "a": write(tmp_path / "a1.root", 7, 1) + write(tmp_path / "a2.root", 5000, 2),
        "b": write(tmp_path / "b.root", 9, 3, origin=1),
        "d": write(tmp_path / "d.root", 300, 4, weight=None, runs=False, has_ids=False, origin=2),
    }
    for name in ("a1", "a2", "b") if is_skimmed else ():
        cmsrun(skim(f'fileNames=U.vstring("{name}.root")', "skim.root"))
        (tmp_path / "skim.root").replace(tmp_path / f"{name}.root")
    more = f"""
process.options.numberOfThreads = {threads}
process.batched = cms.EDAnalyzer("DataSetTestBatchedFiller", batchSize=U.uint32(8000), batchDeadlineMs=U.double(100))
process.batchPath = cms.Path(process.batched)
"""
    job = cmsrun(analysis(A, B, DATA, more=more))
    contents = result(tmp_path)
    for name, generated in samples.items():
        check_whole(contents, name, generated)
        sample = generated[generated.x > 2] if is_skimmed and name != "d" else generated
        assert filled(contents, f"{name}/batched/x") == sample.binned(sample.x > 0)
        steps = [sample.x > 0, sample.x > 2, (sample.x > 2) & (sample.x <= 7)]
        flow = contents.histograms[f"{name}/cutflow/path"]
        assert flow.axes[0].bin_labels == ("all", "above2", "not above7")
        assert list(flow.values[1:-1]) == [sample.weights[step].sum() for step in steps]
        assert list(flow.variances[1:-1]) == [np.square(sample.weights[step]).sum() for step in steps]
        assert filled(contents, f"{name}/cutflow/path_events") == [step.sum() for step in steps]
    a = samples["a"]
    row = next(line for line in job.stderr.splitlines() if "not above7" in line).split()
    assert float(row[-1]) == pytest.approx(5 * 2 * sum(a.binned()) / a.weights.sum(), rel=1e-6)


@pytest.mark.parametrize("is_skimmed", [False, True])
def test_a_lumi_mask_applies_to_data_alone_and_leaves_them_whole(cmsrun, tmp_path, is_skimmed):
    simulated, recorded = (
        write(tmp_path / "a.root", 50, 1, run=7),
        write(tmp_path / "d.root", 50, 2, weight=None, run=7),
    )
    write(tmp_path / "d2.root", 20, 3, weight=None, run=8)
    for name in ("a", "d") if is_skimmed else ():
        cmsrun(skim(f'fileNames=U.vstring("{name}.root")', "skim.root"))
        (tmp_path / "skim.root").replace(tmp_path / f"{name}.root")
    mask = 'process.source.lumisToProcess = U.VLuminosityBlockRange("7:2-7:3")\n'
    job = cmsrun(analysis(A, 'data("d", ["d.root", "d2.root"])', more=mask + PRINTER))
    check_whole(result(tmp_path), "a", simulated)
    check_whole(result(tmp_path), "d", recorded[10:30])
    assert [(line["set"], line["lumi"]) for line in printed(job, "lumi")] == list(
        zip("aaaaadd", [1, 2, 3, 4, 5, 2, 3], strict=True)
    )


def test_random_numbers_differ_between_data_sets_and_depend_on_no_other(cmsrun, tmp_path):
    for name, origin in ("a", 0), ("b", 1):
        write(tmp_path / f"{name}.root", 400, 1, origin=origin, has_ids=False)
    more = """
process.add_(cms.Service("RandomNumberGeneratorService", smeared=cms.PSet(initialSeed=U.uint32(1))))
process.smeared = cms.EDProducer("DataSetTestShift", by=cms.double(0))
process.path.associate(cms.Task(process.smeared))
process.fill.src = cms.InputTag("smeared")
"""
    cmsrun(analysis(A, B, more=more))
    together = result(tmp_path)
    cmsrun(analysis(B, more=more))
    assert filled(together, "a/fill/x") != filled(together, "b/fill/x") == filled(result(tmp_path), "b/fill/x")


def test_modules_read_the_columns_of_runs_and_lumis_of_their_own_data_set(cmsrun, tmp_path):
    sums = [write(tmp_path / f"{name}.root", 10, seed).weights.sum() for seed, name in enumerate(["a1", "a2", "b"], 1)]
    write(tmp_path / "d.root", 20, 4, weight=None)
    job = cmsrun(analysis(A, B, DATA, more=PRINTER))
    runs = [(line["set"], line["sums"], line["scales"]) for line in printed(job, "run")]
    assert runs == [("a", sums[:2], [[1, 1], [1, 2]]), ("b", sums[2:], [[1, 3]]), ("d", None, None)]
    assert [line["tried"] for line in printed(job, "lumi")] == [[2, 3], [4], [5], [6]]

    cmsrun(skim('fileNames=U.vstring("b.root")', "skim.root", PRINTER))
    single = 'process.printer.single = U.string("genEventSumw")\n'
    job = cmsrun(HEAD.format(name="P", source='fileNames=U.vstring("skim.root")') + PRINTER + single)
    assert [(line["single"], line["sums"]) for line in printed(job, "run")] == [(sums[2], sums[2:])]
    assert (
        "Consume it as std::vector<double>"
        in cmsrun(analysis(A, more=PRINTER + single), expect=PRODUCT_NOT_FOUND).stderr
    )
    misspelt = cmsrun(analysis(A, more=PRINTER + single.replace("Sumw", "SumW")), expect=PRODUCT_NOT_FOUND)
    assert "'genEventSumW' in its Runs" in misspelt.stderr and "genEventSumw" in misspelt.stderr


def test_a_column_that_a_later_data_set_lacks_is_refused_before_the_first_event(cmsrun, tmp_path):
    write(tmp_path / "a.root", 10, 1)
    write(tmp_path / "d.root", 10, 2, weight=None)
    more = PRINTER + 'process.fill.src = cms.InputTag("source", "genWeight")\n'
    job = cmsrun(analysis(A, DATA, more=more), expect=PRODUCT_NOT_FOUND)
    assert "first file of the data set 'd'" in job.stderr and printed(job, "run") == []


def test_the_weight_outlasts_input_commands(cmsrun, tmp_path):
    sample = write(tmp_path / "a.root", 30, 1)
    cmsrun(analysis(A, more='process.source.inputCommands = U.vstring("drop *", "keep *_source_x_*")\n'))
    check_whole(result(tmp_path), "a", sample)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (analysis(A, A), "Two data sets are called 'a'"),
        (analysis(A, 'simulation("c", "a.root", crossSection=1)'), "counted twice"),
        (analysis('simulation("a/b", "a.root", crossSection=1)'), "needs a name"),
        (analysis('simulation("a", [], crossSection=1)'), "has no files"),
        (analysis('simulation("a", "a.root", crossSection=float("nan"))'), "needs a crossSection above 0"),
        (analysis('data("a", "a.root", luminosity=-1)'), "needs a luminosity above 0"),
        (analysis(A, more='process.source.fileNames = U.vstring("b.root")'), "both fileNames and dataSets"),
        (analysis(A, more='process.source.eventsToSkip = U.VEventRange("1:1-1:2")'), "cannot be used with dataSets"),
        (skim(source_of(A, B), "skim.root"), "Skim each data set in a job of its own"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_an_unsound_job_is_refused(cmsrun, tmp_path, config, message):
    write(tmp_path / "a.root", 10, 1)
    write(tmp_path / "b.root", 10, 2)
    assert message in cmsrun(config, expect=CONFIGURATION).stderr
