"""TFileService, through real jobs."""

import json
import signal

import pytest

uproot = pytest.importorskip("uproot")

OTHER_CMS, CONFIGURATION, FILE_OPEN_ERROR, FILE_WRITE_ERROR = 65, 73, 84, 97
OLDER = b"the result of an earlier job"


def job(name="out.root", fault="", threads=1, labels=("first",), events=100):
    return f"""
process = cms.Process("Book")
process.source = cms.Source("EmptySource")
process.maxEvents.input = {events}
process.options.numberOfThreads = {threads}
process.MessageLogger.cerr.FwkReport.reportEvery = 1000000
process.TFileService = cms.Service("TFileService", fileName=cms.string({name!r}))
for label in {labels!r}:
    setattr(process, label, cms.EDAnalyzer("TestBooker", fault=cms.string({fault!r})))
    setattr(process, label + "Path", cms.Path(getattr(process, label)))
"""


def test_each_module_has_its_directory(cmsrun, tmp_path):
    name = "r\u00e9sultats $HOME #1/out ?.root"
    path = tmp_path / name
    path.parent.mkdir()
    path.write_bytes(OLDER)

    output = cmsrun(job(name, threads=4, labels=("first", "second"))).stdout

    assert f"second/a in {name}" in output and "entries at destruction: 100" in output
    assert list(path.parent.iterdir()) == [path]
    with uproot.open(path.open("rb")) as file:
        objects = ["", "/events", "/tree", "/graph", "/run", "/a", "/a/b", "/a/b/c", "/a/b/c/deep"]
        assert sorted(file.keys()) == sorted(f"{label}{rest};1" for label in ("first", "second") for rest in objects)
        for label in ("first", "second"):
            assert file[label]["events"].values()[1] == file[label]["a/b/c/deep"].values()[0] == 100
            assert sorted(file[label]["tree"]["size"].array(library="np")) == sorted(n % 7 % 3 for n in range(1, 101))


def test_its_trees_are_input_to_another_job_but_not_its_output(cmsrun, tmp_path):
    cmsrun(job("file:tree.root"))
    written = (tmp_path / "tree.root").read_bytes()
    (tmp_path / "link.root").symlink_to("tree.root")
    reader = """
process = cms.Process("Read")
process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring("tree.root"))
columns = ["array:span<float64>", "floats:vector<float32>", "flags:vector<bool>"]
process.printer = cms.EDAnalyzer("ColumnPrinter", columns=cms.vstring(columns))
process.path = cms.Path(process.printer)
"""
    cmsrun(reader)
    events = [json.loads(line)[1:] for line in (tmp_path / "events.jsonl").read_text().splitlines()]
    assert events == [[[n] * (n % 7 % 3), [n] * (n % 7 % 3), [n % 2 == 0] * (n % 7 % 3)] for n in range(1, 101)]

    service = 'process.TFileService = cms.Service("TFileService", fileName=cms.string("link.root"))'
    assert "both an input and an output" in cmsrun(reader + service, expect=CONFIGURATION).stderr
    assert (tmp_path / "tree.root").read_bytes() == written


def file_size_limit(size):
    return f"""
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))
"""


@pytest.mark.parametrize(
    ("config", "status", "message"),
    [
        (job(fault="event", threads=4), OTHER_CMS, "OnPurpose"),
        (job(fault="endJob"), OTHER_CMS, "OnPurpose"),
        (job(fault="name"), OTHER_CMS, "no object 'event' in 'first'. Did you mean 'events'?"),
        (job(fault="type"), OTHER_CMS, "'events' in 'first' is a TH1F, not a TTree"),
        (job(events=1) + file_size_limit(3000), FILE_WRITE_ERROR, "Cannot write the output file 'out.root'"),
        (job(events=300) + file_size_limit(3000), FILE_WRITE_ERROR, "Cannot write the output file 'out.root'"),
    ],
    ids=["event", "endJob", "missing object", "wrong type", "full at the end", "full midway"],
)
def test_a_failed_job_leaves_the_older_file_and_nothing_else(cmsrun, tmp_path, config, status, message):
    (tmp_path / "out.root").write_bytes(OLDER)
    assert message in cmsrun(config, expect=status).stderr
    assert [path.read_bytes() for path in tmp_path.glob("out.root*")] == [OLDER]


def test_a_killed_job_leaves_no_file_of_the_final_name(cmsrun, tmp_path):
    cmsrun(job(fault="kill"), expect=-signal.SIGKILL)
    assert [path.suffix for path in tmp_path.glob("out.root*")] == [".part"]


@pytest.mark.parametrize(("name", "cause"), [("absent/out.root", "No such file"), (".", "it is a directory")])
def test_a_name_that_cannot_be_written_is_refused_at_the_start(cmsrun, name, cause):
    error = cmsrun(job(name), expect=FILE_OPEN_ERROR).stderr
    assert f"'{name}': {cause}" in error and "Begin processing" not in error
