import pytest
from scripted_jobs import calls, event_ids, failure_report, job

WITNESS = """
process.witness = scripted("Global")
process.path = cms.Path(process.witness)
"""


def phases(result, label):
    return [call.phase for call in calls(result.stdout, label)]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"numberEventsInLuminosityBlock": 2}, "1:1:1 1:1:2 1:2:3 1:2:4"),
        ({"numberEventsInRun": 3}, "1:1:1 1:1:2 1:1:3 2:1:1"),
        (
            {
                "numberEventsInLuminosityBlock": 2,
                "numberEventsInRun": 3,
                "firstRun": 5,
                "firstLuminosityBlock": 3,
                "firstEvent": 10,
            },
            "5:3:10 5:3:11 5:4:12 6:3:1",
        ),
        ({"firstEvent": 2**32 - 1}, "1:1:4294967295 1:1:4294967296 1:1:4294967297 1:1:4294967298"),
    ],
)
def test_empty_source_numbers_its_events(cmsrun, parameters, expected):
    settings = "".join(f"process.source.{name} = u.uint32({value})\n" for name, value in parameters.items())
    assert event_ids(cmsrun(job(WITNESS + settings)).stdout, "witness") == expected.split()


@pytest.mark.parametrize("source", ["EmptySource", "ScriptedSource"])
@pytest.mark.parametrize("watcher", ["", WITNESS], ids=["unwatched", "watched"])
def test_groups_that_span_lumis_and_runs_keep_each_events_id_and_times(cmsrun, source, watcher):
    config = f"""
process.maxEvents.input = 1500
process.source = cms.Source("{source}", numberEventsInRun=u.uint32(700), numberEventsInLuminosityBlock=u.uint32(3),
                            firstEvent=u.uint32(5), firstTime=u.uint32(9), timeBetweenEvents=u.uint32(2))
process.times = scripted("Times")
process.printing = cms.Path(process.times)
"""
    lines = cmsrun(job(config + watcher), options=["-n", 3]).stdout.splitlines()
    found = sorted(tuple(map(int, line.split()[1:])) for line in lines if line.startswith("times "))
    places = [(index, *divmod(index, 700)) for index in range(1500)]
    assert found == [
        (1 + runs, 1 + in_run // 3, in_run + (1 if runs else 5), 9 + 2 * index, 9 + 2 * (index - in_run % 3))
        for index, runs, in_run in places
    ]


def test_transitions_nest_and_end_in_reverse(cmsrun):
    begins = [
        "beginJob",
        "beginStream",
        "global begin run",
        "stream begin run",
        "global begin lumi",
        "stream begin lumi",
    ]
    ends = [phase.replace("begin", "end") for phase in reversed(begins)]
    assert phases(cmsrun(job(WITNESS)), "witness") == ["construction", *begins, *["event"] * 4, *ends]


@pytest.mark.parametrize("limit", ["maxEvents", "maxLuminosityBlocks"])
def test_a_job_with_no_input_has_only_job_and_stream_transitions(cmsrun, limit):
    result = cmsrun(job(f"{WITNESS}process.{limit}.input = 0"))
    assert phases(result, "witness") == ["construction", "beginJob", "beginStream", "endStream", "endJob"]


@pytest.mark.parametrize("threads", [1, 8])
@pytest.mark.parametrize(("events", "lumis", "expected"), [(10, -1, (10, 4)), (9, -1, (9, 3)), (-1, 2, (6, 2))])
def test_limits_on_the_input_are_exact(cmsrun, threads, events, lumis, expected):
    config = f"""{WITNESS}
process.source.numberEventsInLuminosityBlock = u.uint32(3)
process.maxEvents.input = {events}
process.maxLuminosityBlocks.input = {lumis}
"""
    seen = phases(cmsrun(job(config), options=["-n", threads]), "witness")
    assert (seen.count("event"), seen.count("global begin lumi")) == expected


@pytest.mark.parametrize("threads", [1, 8])
@pytest.mark.parametrize(
    ("limit", "expected"),
    [("u.int32(3)", (3, 3)), ("u.int32(0)", (0, 0)), ("u.PSet(all=u.int32(5), some=u.int32(2))", (5, 2))],
)
def test_a_limit_on_the_output_ends_an_endless_job(cmsrun, threads, limit, expected):
    config = f"""
        process.maxEvents = u.PSet(input=u.int32(-1), output={limit})
        process.even = scripted("Stream", modulo=2)
        process.all = scripted("Output")
        process.some = scripted("Output", SelectEvents=u.PSet(SelectEvents=cms.vstring("path")))
        process.path = cms.Path(process.even)
        process.last = cms.EndPath(process.all + process.some)
    """
    stdout = cmsrun(job(config), options=["-n", threads]).stdout
    assert (len(event_ids(stdout, "all")), len(event_ids(stdout, "some"))) == expected


def test_a_consumer_waits_for_another_path_and_finds_nothing_if_that_skips_the_producer(cmsrun):
    config = """
        process.user = scripted("One", inputs=["maker"])
        process.even = scripted("Stream", modulo=2)
        process.maker = scripted("Global")
        process.first = cms.Path(process.user)
        process.second = cms.Path(process.even + process.maker)
    """
    assert [call.value for call in calls(cmsrun(job(config)).stdout, "user", "event")] == [1, 2, 1, 2]


def test_a_consumer_ahead_of_its_producer_is_refused(cmsrun):
    config = """
        process.user = scripted("One", inputs=["maker"])
        process.maker = scripted("Global")
        process.path = cms.Path(process.user + process.maker)
    """
    result = cmsrun(job(config), expect=8017)
    assert all(name in failure_report(result.stderr) for name in ("'user'", "'maker'", "'path'"))
    assert "Begin processing" not in result.stderr


def test_a_cycle_that_no_verdicts_can_close_is_accepted(cmsrun):
    # `helper` waits for `maker`, which follows `late` on the second path. But it is asked only once `maker` has run.
    config = """
        process.even = scripted("Stream", modulo=2)
        process.maker = scripted("Global")
        process.helper = scripted("Global", inputs=["maker"])
        process.user = scripted("Global", inputs=["helper"])
        process.late = scripted("Stream", inputs=["user"])
        process.first = cms.Path(process.even + process.maker + process.user, cms.Task(process.helper))
        process.second = cms.Path(process.late + process.maker)
    """
    assert [call.value for call in calls(cmsrun(job(config)).stdout, "late", "event")] == [1, 4, 1, 4]


def test_end_paths_run_whatever_the_paths_decide_and_an_empty_path_accepts_all(cmsrun):
    config = """
        process.never = scripted("Stream", modulo=100)
        process.always = scripted("One")
        for name in "rejecting", "empty":
            setattr(process, name + "Out", scripted("Output", SelectEvents=u.PSet(SelectEvents=cms.vstring(name))))
        process.rejecting = cms.Path(process.never)
        process.empty = cms.Path()
        process.last = cms.EndPath(process.always + process.rejectingOut + process.emptyOut)
    """
    stdout = cmsrun(job(config)).stdout
    assert [len(event_ids(stdout, label)) for label in ("always", "rejectingOut", "emptyOut")] == [4, 0, 4]


def test_an_unconsumed_task_module_is_constructed_and_dropped(cmsrun):
    config = f"{WITNESS}process.unused = scripted('Global'); process.path.associate(cms.Task(process.unused))"
    assert phases(cmsrun(job(config)), "unused") == ["construction"]


def test_a_missing_product_is_an_error_only_when_it_is_dereferenced(cmsrun):
    config = """
        process.user = scripted("One", inputs=["absent"], actions=["get"], events=[3])
        process.path = cms.Path(process.user)
    """
    assert event_ids(cmsrun(job(config), expect=8006).stdout, "user") == ["1:1:1", "1:1:2", "1:1:3"]


def test_a_legacy_module_can_stand_on_a_path_and_an_end_path(cmsrun):
    config = """
        process.old = scripted("Legacy")
        process.path = cms.Path(process.old)
        process.last = cms.EndPath(process.old)
    """
    assert len(event_ids(cmsrun(job(config)).stdout, "old")) == 4


@pytest.mark.parametrize(
    "paths",
    [
        "process.path = cms.Path(a + b + c)",
        "process.path = cms.Path(a); process.other = cms.Path(b); process.last = cms.EndPath(c)",
        "process.user = scripted('One', inputs=list('abc')); process.path = cms.Path(process.user, cms.Task(a, b, c))",
    ],
)
def test_independent_modules_of_one_event_run_at_the_same_time(cmsrun, paths):
    config = f"""
        process.options.numberOfStreams = 1
        process.a = a = scripted("Global", actions=["meet", "nap"], parties=3)
        process.b = b = a.clone()
        process.c = c = scripted("Stream", actions=["meet", "nap"], parties=3)
        process.maxEvents.input = 2
        {paths}
    """
    assert len(calls(cmsrun(job(config), options=["-n", 3]).stdout, phase="did meet")) == 6


def test_wait_holds_back_what_follows(cmsrun):
    config = """
        process.maxEvents.input = 1
        process.slow = scripted("Global", actions=["nap"])
        process.next = scripted("Global")
        process.path = cms.Path(cms.wait(process.slow) + process.next)
    """
    result = cmsrun(job(config), options=["-n", 4], env={"SEPTUM_SHARING": "always"})
    order = [call[:2] for call in calls(result.stdout)]
    assert order.index(("slow", "did nap")) < order.index(("next", "event"))


def test_a_limited_module_reaches_its_limit(cmsrun):
    config = """
        process.pair = scripted("Limited", actions=["meet"])
        process.path = cms.Path(process.pair)
    """
    assert len(calls(cmsrun(job(config), options=["-n", 4]).stdout, phase="did meet")) == 4


def test_lumis_overlap(cmsrun):
    config = """
        process.source.numberEventsInLuminosityBlock = u.uint32(1)
        process.pair = scripted("Global", actions=["meet"])
        process.path = cms.Path(process.pair)
    """
    assert len(calls(cmsrun(job(config), options=["-n", 2]).stdout, phase="did meet")) == 4


def test_a_lumi_that_nobody_watches_holds_nothing_up(cmsrun):
    config = """
        process.source.numberEventsInLuminosityBlock = u.uint32(1)
        process.options.numberOfConcurrentLuminosityBlocks = 1
        process.all = scripted("Quiet", actions=["meet"], parties=4)
        process.path = cms.Path(process.all)
    """
    assert len(calls(cmsrun(job(config), options=["-n", 4]).stdout, phase="did meet")) == 4


@pytest.mark.parametrize(("kind", "lumis"), [("One", 4), ("Legacy", 4), ("Global", 1)])
def test_lumis_do_not_overlap_for_a_module_that_watches_them_or_when_told_not_to(cmsrun, kind, lumis):
    config = f"""
        process.source.numberEventsInLuminosityBlock = u.uint32(1)
        process.options.numberOfConcurrentLuminosityBlocks = {lumis}
        process.slow = scripted("Global", actions=["nap"], events=[1])
        process.watcher = scripted({kind!r})
        process.path = cms.Path(process.slow + process.watcher)
    """
    seen = phases(cmsrun(job(config), options=["-n", 4]), "watcher")
    expected = ["global begin lumi", "event", "global end lumi"]
    assert [phase for phase in seen if phase in expected] == expected * 4


def test_idle_threads_sleep(cmsrun):
    config = """
        process.maxEvents.input = 8
        process.sleeper = scripted("One", actions=["await idleness"], events=[1])
        process.path = cms.Path(process.sleeper)
    """
    assert "sleeper|did await idleness|" in cmsrun(job(config), options=["-n", 8]).stdout


@pytest.mark.parametrize("layout", ["cms.Path(sum(chain[1:], chain[0]) + last)", "cms.Path(last, cms.Task(*chain))"])
def test_a_chain_of_ten_thousand_modules_runs(cmsrun, layout):
    config = f"""
        chain = [scripted("Global", inputs=[f"m{{index - 1}}"], prints=False) for index in range(10000)]
        for index, module in enumerate(chain):
            setattr(process, f"m{{index}}", module)
        process.last = last = scripted("One", inputs=["m9999"])
        process.path = {layout}
    """
    stdout = cmsrun(job(config), options=["-n", 2]).stdout
    assert [call.value for call in calls(stdout, "last", "event")] == [10001] * 4


def test_what_a_service_keeps_for_a_stream_stays_until_the_event_ends(cmsrun):
    config = """
        process.maxEvents.input = 20_000
        process.MessageLogger.cerr.FwkReport.limit = 0
        process.StreamBoard = cms.Service("StreamBoard")
        process.writer = cms.EDProducer("BoardWriter")
        process.reader = cms.EDAnalyzer("BoardReader")
        process.path = cms.Path(process.writer + process.reader)
    """
    assert "Overwritten" not in cmsrun(job(config), options=["-n", 4]).stderr
