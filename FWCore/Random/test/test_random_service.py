import statistics

import pytest

NATIVE = {"a": "EDAnalyzer('NativeDrawer')", "b": "EDAnalyzer('NativeDrawer')"}
CLHEP = {
    "a": "EDProducer('ClhepStreamDrawer')",
    "b": "EDProducer('ClhepStreamDrawer')",
    "c": "EDAnalyzer('ClhepLumiDrawer')",
}


def job(modules, settings="", events=60):
    text = f"""
u = cms.untracked
process = cms.Process("TEST")
process.source = cms.Source("EmptySource", numberEventsInLuminosityBlock=u.uint32(20))
process.maxEvents.input = {events}
process.RandomNumberGeneratorService = service = cms.Service("RandomNumberGeneratorService")
"""
    for label, module in modules.items():
        text += f"""
process.{label} = cms.{module}
process.path{label} = cms.Path(process.{label})
service.{label} = cms.PSet(initialSeed=u.uint32(123))
"""
    return text + settings


@pytest.fixture(params=[NATIVE, CLHEP], ids=["engineFor", "getEngine"])
def draw(request, cmsrun):
    """Runs a job, and gives its numbers by (label, occasion, id)."""

    def run(settings="", events=60):
        result = cmsrun(job(request.param, settings, events), expect=None)
        if request.param is CLHEP and "PluginNotFound" in result.stderr and "'Clhep" in result.stderr:
            pytest.skip("built without CLHEP")
        assert result.returncode == 0, result.stderr
        rows = [line.split() for line in result.stdout.splitlines()]
        return {tuple(row[:3]): tuple(map(float, row[3:])) for row in rows if row[1] != "seed"}

    return run


def changed(before, after):
    assert before.keys() == after.keys()
    return {key for key in before if before[key] != after[key]}


def test_threads_and_streams_do_not_change_the_numbers(draw):
    serial = draw(events=400)
    assert len(serial) >= 800
    assert draw("process.options.numberOfThreads = 8", events=400) == serial
    assert draw("process.options.numberOfThreads = 4; process.options.numberOfStreams = 3", events=400) == serial


def test_a_job_split_in_pieces_gives_the_same_numbers(draw):
    rest = "process.source.firstEvent = u.uint64(21); process.source.firstLuminosityBlock = u.uint32(2)"
    assert draw(events=20) | draw(rest, events=40) == draw()


def test_other_modules_do_not_change_the_numbers(draw):
    assert draw("del process.patha") == {key: value for key, value in draw().items() if key[0] != "a"}


def test_no_two_modules_events_or_methods_share_numbers(draw):
    runs = draw() | draw("process.source.firstRun = u.uint32(2)")
    past_32_bits = draw("process.source.firstEvent = u.uint64(2**32 + 1)")
    firsts = [numbers[0] for numbers in (runs | past_32_bits).values()]
    assert len(set(firsts)) == len(firsts) >= 360


def test_a_seed_changes_only_its_module(draw):
    before = draw()
    of_a = {key for key in before if key[0] == "a"}
    assert changed(before, draw("service.a.initialSeed = 124")) == of_a
    assert changed(before, draw("service.a = cms.PSet(initialSeedSet=u.vuint32(123, 0))")) == of_a


def test_the_event_seed_offset_leaves_lumis_alone(draw):
    before = draw()
    assert changed(before, draw("service.eventSeedOffset = u.uint32(1)")) == {k for k in before if "Lumi" not in k[1]}


def test_the_engine_name_and_empty_state_parameters_change_nothing(draw):
    settings = """
service.a = u.PSet(initialSeedSet=u.vuint32(123), engineName=u.string('MixMaxRng'))
service.saveFileName = u.string('')
service.restoreStateLabel = u.string('')
"""
    assert draw(settings) == draw()


def test_the_first_numbers_of_events_follow_their_distribution(draw, request):
    firsts = [numbers[0] for numbers in draw(events=1000).values()]
    mean, sigma = (0, 1) if "getEngine" in request.node.name else (0.5, 12**-0.5)
    assert statistics.mean(firsts) == pytest.approx(mean, abs=0.1 * sigma)
    assert statistics.stdev(firsts) == pytest.approx(sigma, rel=0.1)


def test_the_numbers_of_a_seed_label_and_event_never_change(cmsrun):
    """Users' results would change with them."""
    assert "a event 1:1:1 0.52998190370322351 0" in cmsrun(job(NATIVE, events=1)).stdout.splitlines()


def test_my_seed_is_the_first_seed_and_works_in_a_constructor(cmsrun):
    result = cmsrun(job(NATIVE, "service.b = cms.PSet(initialSeedSet=u.vuint32(4000000000, 5))", events=0))
    assert sorted(result.stdout.splitlines()) == ["a seed 0:0:0 123 0", "b seed 0:0:0 4000000000 0"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("del service.b", "The module 'b' has no seed"),
        ("service.a = cms.PSet()", "'a' needs either an initialSeed or"),
        ("service.a.initialSeedSet = u.vuint32(1)", "and not both"),
        ("service.a.initalSeed = u.uint32(1)", "Did you mean 'initialSeed'"),
        ("service.saveFileName = u.string('state')", "saveFileName is not supported"),
        ("service.restoreStateTag = u.InputTag('state')", "restoreStateTag is not supported"),
    ],
)
def test_a_bad_configuration_is_refused(cmsrun, settings, message):
    assert message in cmsrun(job(NATIVE, settings), expect=73).stderr
