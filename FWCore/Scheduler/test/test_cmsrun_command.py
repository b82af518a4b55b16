import re

import pytest
from scripted_jobs import failure_report, job

from septum import allowance
from septum.testing.fixtures import run_checked

PRINTS_ARGUMENTS = job("import sys; print(sys.argv)")


@pytest.fixture
def command(tmp_path):
    return lambda *words, expect=0: run_checked(["cmsRun", *words], tmp_path, None, expect)


@pytest.mark.parametrize("options", [[], ["--"], ["-n", 2, "--strict"], ["-s", 20000, "--"]])
def test_everything_after_the_file_goes_to_the_configuration(cmsrun, tmp_path, options):
    words = ["-n", "7", "--help", "--", "a b=é", ""]
    result = cmsrun(PRINTS_ARGUMENTS, *words, options=options)
    assert result.stdout == f"{[str(tmp_path / 'job_cfg.py'), *words]}\n"


def test_two_dashes_allow_a_file_whose_name_starts_with_one(command, tmp_path):
    (tmp_path / "-job.py").write_text(PRINTS_ARGUMENTS)
    assert command("--", "-job.py", "-x").stdout == "['-job.py', '-x']\n"


@pytest.mark.parametrize("flag", ["-c", "--command"])
def test_the_configuration_can_be_given_as_text(command, flag):
    result = command(flag, PRINTS_ARGUMENTS, "size=3")
    assert result.stdout == "['-c', 'size=3']\n"
    assert result.stderr.count("Begin processing") == 4


@pytest.mark.parametrize(
    ("options", "threads"),
    [([], 3), (["-n", 5], 5), (["-n5"], 5), (["--numThreads", 1], 1), (["-n", 0], allowance.cores())],
)
def test_the_number_of_threads_overrides_the_configuration(cmsrun, options, threads):
    config = "process.options.numberOfThreads = 3; process.options.numberOfStreams = 2"
    assert f"Using {threads} threads and 2 streams" in cmsrun(job(config), options=options).stderr


def test_all_cores_means_those_that_the_batch_system_has_given(cmsrun):
    report = cmsrun(job("process.options.numberOfStreams = 2"), options=["-n", 0], env={"SLURM_CPUS_PER_TASK": "1"})
    assert "Using 1 threads" in report.stderr


def test_help_needs_no_configuration(command):
    assert "--numThreads" in command("-h").stdout


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        (["--frobnicate", "job.py"], 7000, "--frobnicate"),
        (["-n", "many", "job.py"], 7000, "many"),
        (["-n", "-1", "job.py"], 7000, "negative"),
        (["-n"], 7000, "numThreads"),
        (["-e", "job.py"], 7000, "not supported"),
        (["-j", "a.json", "--report", "b.json", "job.py"], 7000, "give only one"),
        ([], 7001, "No configuration file"),
        (["absent.py"], 7002, "absent.py"),
        (["-c", "1 / 0"], 7002, "ZeroDivisionError"),
        (["-c", "pass"], 7002, "process"),
        (["-n", 100000, "-c", job("")], 8009, "limit"),
    ],
)
def test_a_bad_command_line_names_its_cause(command, words, code, cause):
    assert cause in failure_report(command(*words, expect=code).stderr)


@pytest.mark.parametrize("code", [0, 3])
def test_the_configuration_can_end_the_job(cmsrun, code):
    assert cmsrun(job(f"raise SystemExit({code})"), expect=code).stderr == ""


@pytest.mark.parametrize(
    ("module", "code", "cause"),
    [
        ("scripted('Global', actions=['Mine'])", 8001, "'Mine'"),
        ("cms.EDProducer('ScriptedGlobel')", 8001, "ScriptedGlobal"),
        ("scripted('Global', actions=['std::exception'])", 8002, "std::runtime_error: a standard one"),
        ("scripted('Global', actions=['int'])", 8003, ": int"),
        ("scripted('Global', actions=['bad_alloc'])", 8004, "memory"),
        ("scripted('Global', actions=['string'])", 8005, "plain words"),
        ("scripted('Global', actions=['get'], inputs=['absent'])", 8006, "absent"),
        ("scripted('Global', actions=['put undeclared'])", 8008, "float"),
        ("cms.EDAnalyzer('ScriptedGlobal')", 8009, "cms.EDProducer"),
        ("scripted('Limited', concurrencyLimit=u.uint32(0))", 8009, "concurrencyLimit"),
        ("scripted('Global', actions=['put null'])", 8013, "null"),
        ("scripted('Global', inputs=['module'])", 8017, "'module'"),
        ("scripted('Global', file=cms.FileInPath('No/Such/file'))", 8019, "No/Such/file"),
        *(
            (f"scripted('Global', actions=['{code}'])", code, "'module'")
            for code in (8007, 8010, 8011, 8012, 8020, 8021, 8022, 8026, 8028, 8033, 8036)
        ),
    ],
)
def test_each_failure_has_its_exit_code(cmsrun, module, code, cause):
    config = f"process.module = {module}; process.path = cms.Path(process.module)"
    assert cause in failure_report(cmsrun(job(config), expect=code).stderr)


def test_a_job_that_demands_a_missing_accelerator_has_its_exit_code(cmsrun):
    hidden = {"ROCR_VISIBLE_DEVICES": "", "HIP_VISIBLE_DEVICES": "-1", "SEPTUM_ACCELERATOR": ""}
    result = cmsrun(job("process.options.accelerators = ['gpu-amd']"), env=hidden, expect=8035)
    assert "gpu-amd" in failure_report(result.stderr)


def test_the_progress_line_counts_the_events(cmsrun):
    config = "process.maxEvents.input = 23; process.source.numberEventsInLuminosityBlock = u.uint32(20)"
    pattern = (
        r"Begin processing the (\w+) record. Run 1, Event (\d+), LumiSection (\d) on stream 0 at \d\d-\w+-\d{4} .+"
    )
    lines = [re.fullmatch(pattern, line).groups() for line in cmsrun(job(config)).stderr.splitlines()]
    ordinals = ["1st", "2nd", "3rd", *(f"{number}th" for number in range(4, 21)), "21st", "22nd", "23rd"]
    assert lines == [(ordinal, str(index + 1), str(index // 20 + 1)) for index, ordinal in enumerate(ordinals)]


@pytest.mark.parametrize("threads", [1, 4])
def test_report_every_paces_the_progress_line(cmsrun, threads):
    config = "process.maxEvents.input = 25; process.MessageLogger.cerr.FwkReport.reportEvery = 10"
    stderr = cmsrun(job(config), options=["-n", threads]).stderr
    assert sorted(re.findall(r"Begin processing the (\d+)", stderr)) == ["1", "11", "21"]


@pytest.mark.parametrize("threads", [1, 4])
def test_the_summary_counts_paths_and_modules(cmsrun, threads):
    config = """
        process.maxEvents.input = 12
        process.options.wantSummary = True
        process.options.TryToContinue = ["Boom"]
        process.even = scripted("Stream", modulo=2)
        process.third = scripted("Stream", modulo=3, inputs=["helper"])
        process.helper = scripted("External")
        process.shaky = scripted("Global", actions=["Boom"], events=[1, 2, 3])
        process.out = scripted("Output", SelectEvents=u.PSet(SelectEvents=cms.vstring("both")),
                               outputCommands=u.vstring("drop *"))
        process.both = cms.Path(process.even + process.third, cms.Task(process.helper))
        process.odd = cms.Path(~process.even + process.shaky)
        process.last = cms.EndPath(process.out)
    """
    stderr = cmsrun(job(config), options=["-n", threads]).stderr
    tables = {}
    for line in stderr.splitlines():
        if heading := re.fullmatch(r"TrigReport -+ (.+?) -+", line):
            table = tables[heading[1]] = {}
        elif row := re.fullmatch(r"TrigReport ([ \d]+) (\w+)", line):
            table[row[2]] = [int(number) for number in row[1].split()[-4:]]
    assert "TrigReport Events total = 12 passed = 6 failed = 6" in stderr
    assert tables["Path Summary"] == {"both": [12, 2, 10, 0], "odd": [12, 4, 6, 2]}
    assert tables["End-Path Summary"] == {"last": [12, 12, 0, 0]}
    assert tables["Modules in Path: both"] == {"even": [12, 6, 6, 0], "third": [6, 2, 4, 0]}
    assert tables["Modules in Path: odd"] == {"even": [12, 6, 6, 0], "shaky": [6, 4, 0, 2]}
    expected = {"even": [12, 6, 6, 0], "helper": [6, 6, 0, 0], "shaky": [6, 4, 0, 2], "out": [2, 2, 0, 0]}
    assert {label: tables["Module Summary"][label] for label in expected} == expected
    assert re.search(r"^TimeReport .* helper$", stderr, re.MULTILINE)


@pytest.mark.parametrize("words", [["--report", "r.json"], ["--accelerator=cpu"]])
def test_an_option_after_the_configuration_is_not_dropped_in_silence(cmsrun, words):
    text = "process = cms.Process('P')\nprocess.source = cms.Source('EmptySource')\nprocess.maxEvents.input = 1"
    assert f"{words[0].partition('=')[0]} follows the configuration" in cmsrun(text, *words).stderr
    assert "Warning" not in cmsrun(text, *words, options=["--"]).stderr


def test_only_the_options_in_the_help_and_spelt_in_full_are_promised(cmsrun):
    text = cmsrun("", options=["--help"]).stdout
    assert "--report FILE" in text and "plan" not in text and "--arguments" not in text
    assert "unrecognised option '--rep'" in cmsrun("", options=["--rep", "r.json"], expect=7000).stderr
