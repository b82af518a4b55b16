import pytest

INTERVALS = """
process.intervals = cms.ESSource("EmptyESSource", recordName=cms.string("fwtest::GainRcd"),
                                 firstValid=cms.vuint32(1, 3), iovIsRunNotTime=cms.bool(True))
"""
GAIN = "process.gain = cms.ESProducer('fwtest::GainProducer')\n"
SECOND_GAIN = "process.other = cms.ESProducer('fwtest::GainProducer', scale=cms.uint32(7))\n"


def reader(mode, gain=""):
    return f"""
process.read = cms.EDAnalyzer("fwtest::ConditionReader", mode=cms.string({mode!r}),
                              gain=cms.untracked.ESInputTag({gain!r}))
process.p = cms.Path(process.read)
"""


@pytest.mark.parametrize("threads", [1, 4])
def test_data_is_made_once_for_each_interval_of_its_record(job, threads):
    config = f"""{INTERVALS}{GAIN}{reader("all")}
process.source.numberEventsInRun = cms.untracked.uint32(3)
process.source.numberEventsInLuminosityBlock = cms.untracked.uint32(1)
process.noise = cms.ESSource("fwtest::NoiseSource")
process.cut = cms.ESProducer("fwtest::CutProducer")
"""
    expected = []
    for run, gain in [(1, 10), (2, 10), (3, 30)]:
        expected += ["making gain"] * (run != 2) + [f"run {run} gain {gain}", "new cut", "new cut"]
        expected += [f"event {run} {lumi} cut {gain + noise} noise {noise}" for lumi, noise in [(1, 0), (2, 2), (3, 2)]]
    assert sorted(job(config, events=9, threads=threads).lines) == sorted(expected)


def test_data_that_nobody_asks_for_is_not_made(job):
    assert job(INTERVALS + GAIN + reader("nothing")).lines == []


def test_absent_data_and_records_can_be_tested_for(job):
    assert job(INTERVALS + reader("optional")).lines == ["valid 0 0"]


@pytest.mark.parametrize(
    ("choice", "tag"),
    [
        ("process.prefer('other')", ""),
        ("process.other.appendToDataLabel = cms.string('high')", ":high"),
        ("process.other.appendToDataLabel = cms.string('high')", "other:high"),
    ],
)
def test_one_of_two_producers_is_chosen_by_preference_or_label(job, choice, tag):
    assert job(INTERVALS + GAIN + SECOND_GAIN + reader("gain", tag) + choice).lines == ["making gain", "gain 7"]


@pytest.mark.parametrize(
    ("config", "messages"),
    [
        (GAIN + reader("gain"), ["NoRecord", "recordName = 'fwtest::GainRcd'"]),
        (INTERVALS + GAIN + reader("gain") + "process.intervals.firstValid = [2]", ["NoRecord"]),
        (INTERVALS + reader("gain"), ["NoDataException", "no ESProducer of the job provides it"]),
        (INTERVALS + GAIN + reader("gain", "other:"), ["NoDataException"]),
        (INTERVALS + GAIN + SECOND_GAIN + reader("gain"), ["Both 'gain' and 'other' provide fwtest::Gain"]),
        (
            INTERVALS + GAIN + reader("wrongTransition"),
            ["declared for edm::Transition::BeginRun, but is used at Event"],
        ),
        (
            INTERVALS + GAIN + reader("gain") + "process.gain.scale = cms.uint32(0)",
            ["NoGain", "Making fwtest::Gain in the EventSetup module fwtest::GainProducer/'gain'"],
        ),
    ],
    ids=["no source", "before the first interval", "no producer", "other module", "conflict", "transition", "throws"],
)
def test_what_cannot_be_provided_is_named(job, config, messages):
    error = job(config, expect=8001).stderr
    assert all(message in error for message in messages), error
