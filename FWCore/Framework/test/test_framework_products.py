import pytest

PUT_AND_GET = """
process.ints = cms.EDProducer("fwtest::Putter")
process.get = cms.EDAnalyzer("fwtest::Getter", src=cms.InputTag({tag!r}), required=cms.untracked.bool({required}))
process.p = cms.Path(process.get, cms.Task(process.ints))
"""


def put_and_get(tag, required=True):
    return PUT_AND_GET.format(tag=tag, required=required)


@pytest.mark.parametrize("instance", ["", "owned", "untyped", "named"])
def test_every_way_to_put_meets_every_way_to_get(job, instance):
    assert job(put_and_get(f"ints:{instance}"), events=2).lines == [
        f"got 101 101 101 101 101 from int_ints_{instance}_TEST.",
        f"got 102 102 102 102 102 from int_ints_{instance}_TEST.",
        "alive 0",
    ]


@pytest.mark.parametrize("tag", ["ints:neverPut", "nobody", "ints::OTHER", "ints::@skipCurrentProcess", ""])
def test_a_missing_product_is_no_error_until_it_is_read(job, tag):
    assert job(put_and_get(tag, required=False)).lines[0] == "absent 0 1 ProductNotFound"
    assert "ProductNotFound" in job(put_and_get(tag), expect=8006).stderr


def test_a_missing_product_suggests_what_exists(job):
    error = job(put_and_get("ints:ownd"), expect=8006).stderr
    assert "No int with the tag 'ints:ownd' is in this event. Did you mean 'ints:owned'?" in error
    assert "std::vector<bool> 'ints'" in error
    assert "[0] Processing Event run: 1 lumi: 1 event: 1 stream: 0\n   [1] Running path 'p'\n" in error
    assert "[2] Calling method for module fwtest::Getter/'get'" in error


def test_a_missing_product_does_not_suggest_the_readers_own(job):
    config = """
    process.m = cms.EDProducer("fwtest::Blunderer", blunder=cms.string("absent"))
    process.p = cms.Path(process.m)
    """
    error = job(config, expect=8006).stderr
    assert "No int with the tag 'n' is in this event.\nThe job has edm::TriggerResults 'TriggerResults'.\n" in error


@pytest.mark.parametrize(
    ("blunder", "code", "message"),
    [
        ("undeclared", 8008, "puts std::vector<std::string> at Event without having declared it"),
        ("null", 8013, "A null pointer is put for int"),
        ("twice", 8008, "int is put twice"),
        ("runProduct", 8008, "declared for edm::Transition::EndRun, but is put at Event"),
        ("blankPutToken", 8008, "give it the result of produces()"),
        ("blankGetToken", 8001, "The token is uninitialized"),
        ("runToken", 8001, "was declared edm::InRun, but is used as edm::InEvent"),
        ("wrongType", 8001, "declared for double is used to get int"),
        ("unregistered", 8001, "GetByLabelWithoutRegistration"),
        ("lateConsumes", 8010, "only in the module's constructor"),
        ("blankHandle", 8012, "never filled"),
        ("nullRef", 8012, "a null reference is dereferenced"),
        ("underscore", 8009, "'a_b' may hold no underscore"),
        ("declareTwice", 8010, "is declared twice"),
    ],
)
def test_a_module_that_misuses_the_event_is_told_how(job, blunder, code, message):
    config = f"""
    process.m = cms.EDProducer("fwtest::Blunderer", blunder=cms.string({blunder!r}))
    process.p = cms.Path(process.m)
    """
    assert message in job(config, expect=code).stderr


@pytest.mark.parametrize(
    ("tag", "particles"),
    [
        ("muons", [(10, 0, 0.5), (20, 1, 1.5), (30, 2, 2.5)]),
        ("muons:listed", [(1, 0, -1), (2, 1, -1)]),
        ("muons:pointers", [(30, 2, 2.5), (10, 0, 0.5)]),
    ],
)
def test_a_view_reads_derived_elements_and_its_ptrs_index_a_value_map(job, tag, particles):
    config = f"""
    process.muons = cms.EDProducer("fwtest::MuonMaker")
    process.view = cms.EDAnalyzer("fwtest::Viewer", src=cms.InputTag({tag!r}))
    process.p = cms.Path(process.muons + process.view)
    """
    each = [f"particle {energy} key {key} as muon {energy} isolation {value}" for energy, key, value in particles]
    assert job(config, events=2).lines == [*each, "refs 10 30 2.5 1 1 1 30"] * 2


def test_an_alias_gives_a_product_another_name(job):
    alias = """
process.other = cms.EDAlias(ints=cms.VPSet(cms.PSet(
    type=cms.string({type!r}), fromProductInstance=cms.string("owned"), toProductInstance=cms.string("renamed"))))
"""
    assert job(put_and_get("other:renamed") + alias.format(type="int")).lines[0].startswith("got 101")
    error = job(put_and_get("other:renamed") + alias.format(type="double"), expect=8009).stderr
    assert "The EDAlias 'other' wants the type double" in error and "int 'owned'" in error


def test_a_getter_of_products_finds_all_that_were_put(job):
    config = """
    process.a = cms.EDProducer("fwtest::Putter")
    process.b = process.a.clone()
    process.all = cms.EDAnalyzer("fwtest::GetterOfAll")
    process.p = cms.Path(process.all, cms.Task(process.a, process.b))
    """
    assert job(config).lines[0] == "ints 8"


FILTERED = """
process.ints = cms.EDProducer("fwtest::Putter")
process.even = cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(2), offset=cms.uint32(0))
process.third = cms.EDFilter("Prescaler", prescaleFactor=cms.int32(3), prescaleOffset=cms.int32(0))
process.pEven = cms.Path(process.even + process.ints)
process.pThird = cms.Path(process.third + ~process.even)
"""


def test_trigger_results_say_how_each_path_ended(job):
    config = FILTERED + "process.read = cms.EDAnalyzer('fwtest::TriggerReader')\nprocess.e = cms.EndPath(process.read)"
    assert job(config, events=3).lines[:-1] == [
        "event 1 pEven accept 0 state 2 index 0 any 0",
        "event 1 pThird accept 0 state 2 index 0 any 0",
        "event 2 pEven accept 1 state 1 index 1 any 1",
        "event 2 pThird accept 0 state 2 index 0 any 1",
        "event 3 pEven accept 0 state 2 index 0 any 1",
        "event 3 pThird accept 1 state 1 index 1 any 1",
    ]


def with_output(commands, selected, plugin="fwtest::Lister", more=""):
    return f"""{FILTERED}
process.out = cms.OutputModule({plugin!r}, outputCommands=cms.untracked.vstring({commands!r}),
    SelectEvents=cms.untracked.PSet(SelectEvents=cms.vstring({selected!r})), {more})
process.e = cms.EndPath(process.out)
"""


def test_an_output_module_gets_the_kept_products_of_the_selected_events(job):
    commands = ["drop *", "keep int_ints_*_*", "drop *_*_n*_*", "drop *_*_?ntyped_TEST", "keep bools_*_*_*"]
    assert job(with_output(commands, ["pEven"]), events=3).lines == [
        "write 2 int_ints__TEST. 102",
        "write 2 int_ints_owned_TEST. 102",
        "write 2 bools_ints__TEST.",
        "writeLumi run: 1 luminosityBlock: 1",
        "writeRun run: 1",
        "alive 0",
    ]


@pytest.mark.parametrize(
    ("selected", "events"),
    [([], [1, 2, 3, 4]), (["*"], [2, 3, 4]), (["!pEven"], [1, 3]), (["!p*"], [1]), (["pThird:TEST", "!*"], [1, 3])],
)
def test_select_events(job, selected, events):
    lines = job(with_output(["drop *", "keep *_TriggerResults_*_*"], selected), events=4).lines
    assert lines[: len(events) + 1] == [
        *(f"write {event} edmTriggerResults_TriggerResults__TEST." for event in events),
        "writeLumi run: 1 luminosityBlock: 1",
    ]


@pytest.mark.parametrize(
    ("commands", "selected", "message"),
    [
        (["keep ints"], [], "outputCommands has 'keep ints'"),
        (["kept *"], [], "outputCommands has 'kept *'"),
        (["keep *"], ["pEvne"], "matches no Path. Did you mean 'pEven'?"),
        (["keep *"], ["pEven:HLT"], "the input has no TriggerResults of a process 'HLT'"),
    ],
)
def test_a_bad_output_selection_is_refused(job, commands, selected, message):
    assert message in job(with_output(commands, selected), expect=8009).stderr


def test_the_ascii_output_module_prints_ids_and_products(job):
    config = with_output(
        ["drop *", "keep *_*_owned_*"], ["pEven"], "AsciiOutputModule", "verbosity=cms.untracked.uint32(2)"
    )
    assert job(config, events=3).stderr.splitlines() == [
        ">>> processing event # run: 1 lumi: 1 event: 2",
        'int "ints" "owned" "TEST"',
        ">>> processed 1 events",
    ]


def test_the_event_content_analyzer_lists_what_was_put(job):
    config = """
    process.ints = cms.EDProducer("fwtest::Putter")
    process.dump = cms.EDAnalyzer("EventContentAnalyzer")
    process.p = cms.Path(process.ints + process.dump)
    """
    listing = job(config).stderr
    assert 'fwtestCounted "ints" "heap" "TEST"' in listing and "neverPut" not in listing


def test_a_users_source_makes_events_and_ends_the_job(job):
    lines = job(
        put_and_get("source:with_underscore") + "process.source = cms.Source('fwtest::Squares')", events=-1
    ).lines
    assert [line.split()[1] for line in lines] == ["1", "4", "9"]


def test_a_generated_configuration_has_the_defaults(job):
    config = """
    process.load("FWCore.Framework.fwtestPutter_cfi")
    from FWCore.Framework.modules import fwtest_Putter
    process.ints = fwtest_Putter(value=process.fwtestPutter.value.value() * 2)
    process.get = cms.EDAnalyzer("fwtest::Getter", src=cms.InputTag("ints"))
    process.p = cms.Path(process.ints + process.get)
    """
    assert job(config).lines[0].startswith("got 201")


def test_a_plugin_without_a_description_is_warned_of_unread_parameters(job):
    warning = job(put_and_get("ints") + "process.get.needed = cms.untracked.bool(False)").stderr
    assert "fwtest::Getter/'get' never read its parameter 'needed'" in warning
    assert warning.count("never read") == 1


@pytest.mark.parametrize("name", ["Required", "requried", "requied"])
def test_a_slip_in_a_parameter_that_a_plugin_has_looked_for_is_refused(job, name):
    config = put_and_get("ints") + f"del process.get.required; process.get.{name} = cms.untracked.bool(False)"
    assert f"unknown parameter '{name}'. Did you mean 'required'?" in job(config, expect=8009).stderr


def test_a_module_of_the_wrong_kind_is_refused(job):
    error = job("process.m = cms.EDFilter('fwtest::Putter')\nprocess.p = cms.Path(process.m)", expect=8009).stderr
    assert "configured as cms.EDFilter, but its class needs cms.EDProducer" in error
