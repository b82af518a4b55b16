import re

import pytest

KINDS = ["Debug", "Trace", "Info", "Verbatim", "Warning", "Print", "Error", "Problem", "System", "Absolute"]
MESSAGE = re.compile(rf"^({'|'.join(KINDS)}) ([ab]) (\d+)$", re.MULTILINE)


def job(settings="", kinds=KINDS, events=1):
    return f"""
process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.maxEvents.input = {events}
process.a = cms.EDAnalyzer("LogEmitter", kinds=cms.vstring({kinds}))
process.b = process.a.clone()
process.path = cms.Path(process.a + process.b)
log = process.MessageLogger
u = cms.untracked
{settings}
"""


def kinds_of(text, label="a"):
    return [kind for kind, module, _ in MESSAGE.findall(text) if module == label]


def events_of(text, label="a"):
    return [int(event) for _, module, event in MESSAGE.findall(text) if module == label]


def test_by_default_info_is_hidden_and_stdout_is_untouched(cmsrun):
    result = cmsrun(job())
    assert kinds_of(result.stderr) == KINDS[4:]
    assert result.stdout == ""


def test_the_header_names_severity_category_module_time_and_event(cmsrun):
    text = cmsrun(job(kinds=["Warning"])).stderr
    time = r"\d\d-\w{3}-\d{4} \d\d:\d\d:\d\d \S+"
    assert re.search(rf"^%MSG-w Cat:  LogEmitter:a  {time} Run: 1 Event: 1\nWarning a 1\n%MSG\n", text, re.MULTILINE)


def test_each_kind_has_its_layout(cmsrun):
    text = cmsrun(
        job("log.cerr = u.PSet(threshold=u.string('DEBUG'), noTimeStamps=u.bool(True)); log.debugModules = ['a']")
    ).stderr
    expected = ""
    for letter, decorated, verbatim in zip("diwes", KINDS[::2], KINDS[1::2], strict=True):
        place = r" LogEmitter\.cc:\d+" if letter == "d" else ""
        expected += f"%MSG-{letter} Cat:  LogEmitter:a Run: 1 Event: 1{place}\n{decorated} a 1\n%MSG\n{verbatim} a 1\n"
    assert re.search(expected, text)
    assert kinds_of(text, "b") == KINDS[2:]
    assert "%MSG-i Lifetime:  LogEmitter:a@ctor pre-events\nconstructed\n" in text
    assert "%MSG-i Lifetime:  LogEmitter:a@endJob post-events\nended\n" in text


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ("log.cerr.threshold = 'ERROR'", KINDS[6:]),
        ("log.cerr.INFO.limit = -1", KINDS[2:]),
        ("log.cerr.Cat = u.PSet()", KINDS[2:]),
        ("log.Cat = u.PSet()", KINDS[2:]),
        ("log.cerr.Other = u.PSet(); process.a.category = u.string('Cat|Other')", KINDS[2:]),
        ("log.cerr.Cat = u.PSet(limit=u.int32(0))", KINDS[8:]),
        ("log.cerr.default.limit = 0", KINDS[8:]),
        ("log.Cat = u.PSet(); log.cerr.threshold = 'DEBUG'", KINDS[2:]),
        ("log.Cat = u.PSet(); log.cerr.threshold = 'DEBUG'; log.debugModules = ['*']", KINDS),
        ("log.Cat = u.PSet(); log.suppressInfo = ['a']", KINDS[4:]),
        ("log.Cat = u.PSet(); log.suppressWarning = ['a']", KINDS[6:]),
        ("log.suppressWarning = ['b']", KINDS[4:]),
        ("log.cerr.enable = False", []),
    ],
)
def test_the_configuration_decides_what_is_shown(cmsrun, settings, shown):
    assert kinds_of(cmsrun(job(settings)).stderr) == shown


def test_limit_and_report_every_count_for_each_module(cmsrun):
    text = cmsrun(job("log.cerr.Cat = u.PSet(limit=u.int32(3), reportEvery=u.int32(4))", ["Print"], events=20)).stderr
    assert events_of(text, "a") == events_of(text, "b") == [1, 5, 9]


def test_fwk_report_paces_the_progress_line(cmsrun):
    text = cmsrun(job("log.cerr.FwkReport.reportEvery = 10", [], events=25)).stderr
    assert re.findall(r"^Begin processing.* Event (\d+),", text, re.MULTILINE) == ["1", "11", "21"]


def test_each_destination_has_its_own_settings(cmsrun, tmp_path):
    settings = """
log.cout.enable = True
log.cout.threshold = 'ERROR'
log.files.everything = u.PSet()
log.files.named = u.PSet(filename=u.string('mes événements'), extension=u.string('txt'), threshold=u.string('WARNING'))
"""
    assert kinds_of(cmsrun(job(settings)).stdout) == KINDS[6:]
    assert kinds_of((tmp_path / "everything.log").read_text()) == KINDS[2:]
    assert kinds_of((tmp_path / "mes événements.txt").read_text()) == KINDS[4:]


def test_statistics_count_hidden_messages_too(cmsrun):
    settings = "log.cerr.enableStatistics = True; log.cerr.Cat = u.PSet(limit=u.int32(2))"
    summary = cmsrun(job(settings, ["Warning"], events=5)).stderr.split("MessageLogger Summary")[1]
    assert ["WARNING", "Cat", "a", "5", "2"] in [line.split() for line in summary.splitlines()]


def test_messages_from_many_threads_stay_whole(cmsrun):
    settings = "process.options.numberOfThreads = 8; process.a.lines = u.int32(20)"
    text = cmsrun(job(settings, ["Warning"], events=500)).stderr
    whole = re.findall(r"^%MSG-w .*:a .* Event: (\d+)\n(?:Warning a \1\n){20}%MSG$", text, re.MULTILINE)
    assert sorted(map(int, whole)) == list(range(1, 501))


@pytest.mark.parametrize(
    ("settings", "status", "words"),
    [
        ("log.cerr.threshold = 'warning'", 73, ["MessageLogger.cerr.threshold", "Did you mean 'WARNING'"]),
        ("log.cerr.Cat = u.PSet(limt=u.int32(1))", 73, ["MessageLogger.cerr.Cat.limt", "Did you mean 'limit'"]),
        ("log.cerr.Cat = u.PSet(limit=u.double(1))", 73, ["MessageLogger.cerr.Cat.limit", "int32"]),
        ("log.files.x = u.PSet(); log.files.y = u.PSet(filename=u.string('x'))", 73, ["x.log", "another destination"]),
        ("log.files.x = u.PSet(filename=u.string('absent/x'))", 84, ["absent/x.log", "No such file"]),
    ],
)
def test_a_bad_configuration_is_refused_before_the_first_event(cmsrun, settings, status, words):
    text = cmsrun(job(settings), expect=status).stderr
    assert [word for word in words if word not in text] == []
    assert kinds_of(text) == []


def test_a_full_disk_is_reported_once(cmsrun, tmp_path):
    (tmp_path / "full.log").symlink_to("/dev/full")
    assert cmsrun(job("log.files.full = u.PSet()")).stderr.count("cannot write to 'full.log'") == 1
