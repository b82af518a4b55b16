import pytest

NEEDS_OTHER = "needsOther=cms.untracked.bool(True)"


def job(*services, events=0):
    added = "\n".join(f"process.add_(cms.Service({service}))" for service in services)
    return f"""
process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.maxEvents.input = {events}
process.options.numberOfThreads = 4
process.user = cms.EDAnalyzer("TicketUser")
process.path = cms.Path(process.user)
{added}
"""


def test_plugins_and_threads_see_the_same_service(cmsrun):
    result = cmsrun(job("'TicketCounter', first=cms.untracked.int32(5)", events=50))
    assert result.stdout.splitlines() == ["available", "TicketCounter destroyed at 105"]


def test_a_service_is_made_before_its_users_and_outlives_them(cmsrun):
    assert cmsrun(job(f"'ClientA', {NEEDS_OTHER}", "'ClientB'", "'TicketCounter'")).stdout.splitlines() == [
        "B took 100",
        "A took 101",
        "available",
        "B before endJob",
        "A before endJob",
        "A after endJob",
        "B after endJob",
        "A destroyed with 102",
        "B destroyed with 103",
        "TicketCounter destroyed at 104",
    ]


def test_a_missing_service_is_an_error_only_when_used(cmsrun):
    assert cmsrun(job()).stdout == "unavailable\n"
    assert "No service provides septumtest::Tickets" in cmsrun(job(events=1), expect=90).stderr


def test_a_parameter_that_nothing_reads_gets_a_warning(cmsrun):
    result = cmsrun(job("'ClientA', colour=cms.untracked.bool(True)", "'SameTicket'"))
    assert "A took 7" in result.stdout
    assert "ClientA did not read its parameter 'colour'" in result.stderr


def test_a_misspelt_parameter_is_refused(cmsrun):
    result = cmsrun(job("'ClientA', fail=cms.untracked.bool(True)", "'SameTicket'"), expect=8009)
    assert "unknown parameter 'fail'. Did you mean 'fails'?" in result.stderr


def test_a_failing_constructor_is_named_and_the_other_services_are_destroyed(cmsrun):
    result = cmsrun(job("'TicketCounter'", "'ClientA'", "'ClientB', fails=cms.untracked.bool(True)"), expect=66)
    assert "no way" in result.stderr
    assert "Constructing the service of type ClientB" in result.stderr
    assert result.stdout.splitlines()[-2:] == ["A destroyed with 101", "TicketCounter destroyed at 102"]


@pytest.mark.parametrize(
    ("services", "status", "message"),
    [
        ([f"'ClientA', {NEEDS_OTHER}", f"'ClientB', {NEEDS_OTHER}"], 74, "ClientA -> ClientB -> ClientA"),
        (["'SameTicket'", "'TicketCounter'"], 73, "'SameTicket' and 'TicketCounter' both provide"),
        (["'TicketCounter', frist=cms.untracked.int32(5)"], 73, "Did you mean 'first'"),
        (["'TicketConter'"], 65, "Did you mean 'TicketCounter'"),
    ],
)
def test_bad_services_are_refused_before_any_module_is_made(cmsrun, services, status, message):
    result = cmsrun(job(*services), expect=status)
    assert message in result.stderr
    assert result.stdout == ""
