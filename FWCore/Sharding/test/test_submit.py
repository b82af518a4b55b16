"""septum submit, with real Dask schedulers and workers. Every address is 127.0.0.1."""

import concurrent.futures
import contextlib
import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time

import pytest
from sharded_jobs import CONFIG, events_in, histograms_in, lines_of, needs_root

from septum._cluster import tls_errors
from septum.testing.fixtures import run_checked, write_files
from septum.workspace import BUILD, ROOT

distributed = pytest.importorskip("distributed")
pytest.importorskip("cryptography")
psutil = pytest.importorskip("psutil")

SUBMIT = [ROOT / "septum", "--no-build", "submit"]
OUTPUTS = ["--histograms", "h.root", "--output", "e.root"]
# The 50th event is in the fourth of seven shards.
GATED = ["--events", 100, "--gate", 50, *OUTPUTS]


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline, "it has not happened"
        time.sleep(0.05)


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@contextlib.contextmanager
def started(command, folder, **options):
    words = list(map(str, command))
    with psutil.Popen(
        words, cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def at_gate(folder, submit, arrival=1):
    """Waits until a shard stands at the gated event, and returns its cmsRun and worker."""
    file = folder / "arrivals"
    wait_for(lambda: submit.poll() is not None or (file.exists() and file.read_text().count("\n") >= arrival))
    assert submit.poll() is None, submit.stderr.read()
    return [psutil.Process(int(word)) for word in file.read_text().splitlines()[arrival - 1].split()]


def listeners(*processes):
    return [each.laddr for process in processes for each in process.net_connections() if each.status == "LISTEN"]


def printed_events(folder):
    logs = sorted(folder.glob("septum-work/*/*/shard-*/cmsRun.log"))
    return lines_of("event", *(log.read_text() for log in logs))


def assert_like_single_job(folder, *arguments):
    (single := folder / "single").mkdir()
    (single / "open").touch()
    run_checked(["cmsRun", CONFIG, *arguments], single, None, 0)
    assert histograms_in(folder / "h.root") == histograms_in(single / "h.root")
    assert events_in(folder / "e.root") == events_in(single / "e.root")


@contextlib.contextmanager
def users_cluster(folder, *workers):
    """Gives the address of a cluster such as a user starts, whose workers, given by options, know nothing of Septum."""
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "file"]
    dask = [sys.executable, "-I", "-m", "dask"]
    with contextlib.ExitStack() as stack:
        stack.enter_context(started([*dask, "scheduler", "--host", "127.0.0.1", "--port", 0, *local], folder, env={}))
        for own in workers:
            stack.enter_context(started([*dask, "worker", "--nthreads", 1, "--no-nanny", *own, *local], folder, env={}))
        wait_for(lambda: (folder / "file").exists() and (folder / "file").read_text().endswith("}"))
        yield json.loads((folder / "file").read_text())["address"]


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with users_cluster(tmp_path_factory.mktemp("dask"), *[["--host", "127.0.0.1"]] * 2) as address:
        yield address


@pytest.fixture
def submit(scheduler, tmp_path):
    def run(*arguments, config=CONFIG, expect=0):
        return run_checked([*SUBMIT, "--scheduler", scheduler, config, *arguments], tmp_path, None, expect).stderr

    return run


@needs_root
@pytest.mark.parametrize(("events", "shards"), [(100, 1), (70, 2), (2, 3)])
def test_the_merged_outputs_are_those_of_a_single_job(submit, tmp_path, events, shards):
    progress = submit("--events", events, *OUTPUTS, "--shards", shards)
    assert f"{shards} of {shards} shards, {events} of {events} events" in progress
    assert_like_single_job(tmp_path, "--events", events, *OUTPUTS)


@needs_root
def test_seven_shards_survive_a_killed_worker_and_a_killed_submit(tmp_path):
    command = [*SUBMIT, CONFIG, *GATED, "--local", 2, "--shards", 7]
    with started(command, tmp_path) as first:
        job, worker = at_gate(tmp_path, first)
        family = [first, *first.children(recursive=True)]
        assert {address.ip for address in listeners(first, worker)} == {"127.0.0.1"}
        assert "being run already" in run_checked(command, tmp_path, None, 1).stderr
        worker.kill()
        wait_for(lambda: has_ended(job))

        family += at_gate(tmp_path, first, arrival=2)
        wait_for(lambda: len(list(tmp_path.glob("septum-work/*/*/shard-?"))) == 6)
        first.kill()
        wait_for(lambda: all(map(has_ended, family)))
        assert "shard 3 has lost its worker; it runs again" in first.stderr.read()
    assert not list(tmp_path.glob("*.root"))

    (damaged,) = tmp_path.glob("septum-work/*/*/shard-5/out.root")
    damaged.write_bytes(damaged.read_bytes()[:-1])
    kept = {log: log.stat().st_mtime_ns for log in tmp_path.glob("septum-work/*/*/shard-[01246]/cmsRun.log")}
    (tmp_path / "open").touch()
    assert "7 shards, of which 5 are done" in run_checked(command, tmp_path, None, 0).stderr
    assert kept == {log: log.stat().st_mtime_ns for log in kept}
    assert_like_single_job(tmp_path, *GATED)
    assert not list(tmp_path.glob("septum-work/**/*.root"))


def test_a_shard_that_keeps_failing_stops_the_job_with_its_own_error(submit, cmsrun, tmp_path):
    job = ["--events", 100, "--per-lumi", 100, "--gate", 100]
    (tmp_path / "fail").touch()
    report = submit(*job, "--shards", 3, expect=8036)
    assert "The gate says no." in report and "shard 2 of 3 has failed 3 times" in report
    assert len((tmp_path / "arrivals").read_text().splitlines()) == 3
    (tmp_path / "open").touch()
    assert "3 shards, of which" in submit(*job)
    assert printed_events(tmp_path) == lines_of("event", cmsrun(CONFIG, *job).stdout)


@needs_root
def test_the_shards_warnings_are_shown(submit, tmp_path):
    numpy, uproot = map(pytest.importorskip, ("numpy", "uproot"))
    ones = numpy.ones(4, "uint32")
    with uproot.recreate(tmp_path / "nano.root") as file:
        file["Events"] = {"run": ones, "luminosityBlock": ones, "event": ones.cumsum(), "value": ones}
        file["Runs"] = {"run": ones[:1], "genEventSumw": numpy.array([4.0])}
    report = submit("--files", "nano.root", "--events", 3, "--output", "e.root", "--shards", 2)
    assert "of PartlyProcessed" in report and "marked as partial" in report
    assert [run["wholeInput_genEventSumw"] for run in events_in(tmp_path / "e.root")["Runs"]] == [4]


@needs_root
def test_a_refused_merge_keeps_the_shards_for_a_submit_that_says_what_to_do(submit, tmp_path):
    booker = "cms.EDAnalyzer('ShardRandomBooker', seed=cms.uint32(1), lastEvent=cms.uint32(4))"
    (tmp_path / "job_cfg.py").write_text(f"{CONFIG.read_text()}process.own = {booker}; process.path += process.own")
    job = ["--events", 4, *OUTPUTS, "--shards", 2]
    assert "--add 'own/events'" in submit(*job, config="job_cfg.py", expect=1) and not list(tmp_path.glob("*.root"))
    assert "of which 2 are done" in submit(*job, "--add", "own/events", config="job_cfg.py")
    with pytest.importorskip("uproot").open(tmp_path / "h.root") as file:
        assert list(file["own/events"].member("fElements")) == [4]


def test_workers_that_take_no_connections_can_still_report(tmp_path):
    """As behind a firewall: the address that the worker gives is bound, and refuses all callers."""
    (tmp_path / "fail").touch()
    job = [CONFIG, "--events", 2, "--gate", 2, "--shards", 2, "--attempts", 1]
    with socket.create_server(("127.0.0.1", 0)) as free, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        listen, contact = (f"tcp://127.0.0.1:{each.getsockname()[1]}" for each in (free, closed))
        free.close()
        with users_cluster(tmp_path, ["--listen-address", listen, "--contact-address", contact]) as address:
            report = run_checked([*SUBMIT, *job, "--scheduler", address], tmp_path, None, 8036).stderr
    assert "1 of 2 shards" in report and "The gate says no." in report


def test_an_interrupted_submit_ends_its_shards_on_a_cluster_that_lives_on(scheduler, tmp_path):
    with started(
        [*SUBMIT, CONFIG, "--events", 1, "--gate", 1, "--shards", 1, "--scheduler", scheduler], tmp_path
    ) as submit:
        job, worker = at_gate(tmp_path, submit)
        submit.send_signal(signal.SIGTERM)
        assert (submit.wait(), submit.stderr.read().splitlines()[-1]) == (130, "septum: interrupted")
    wait_for(lambda: has_ended(job))
    assert not has_ended(worker)


def test_a_finished_job_runs_again(submit, tmp_path):
    for _ in range(2):
        (tmp_path / "open").touch()
        submit("--events", 1, "--gate", 1, "--shards", 1)
    assert len((tmp_path / "arrivals").read_text().splitlines()) == 2
    assert len(printed_events(tmp_path)) == 1


def test_resuming_notices_a_change_to_what_the_job_uses_and_no_other(tmp_path):
    """The second shard always fails, which leaves the first to be used again or not."""
    text = CONFIG.read_text() + "process.drawer.tables = cms.string('tables')\n"
    write_files(
        tmp_path, {"job_cfg.py": text, "tables/a/b": "1", "area/Own/Package/python/__init__.py": "", "fail": ""}
    )
    own = write_files(tmp_path / "area/build/host/lib", {"plugins.index": "septum-plugin-index 1\n"})
    command = [*SUBMIT, "--area", "area", "job_cfg.py", "--events", 4, "--gate", 4, "--shards", 2, "--attempts", 1]

    with users_cluster(write_files(tmp_path / "dask", {"log": ""}), ["--host", "127.0.0.1"]) as one_worker:

        def submit():
            return run_checked([*command, "--scheduler", one_worker], tmp_path, None, 8036).stderr

        assert "1 of 2 shards" in submit()
        (own / "libOwnPackage.so").touch()
        assert "of which 1 are done" in submit()
        changes = {
            "configuration": lambda: (tmp_path / "job_cfg.py").write_text(text + "process.drawer.steps = 1\n"),
            "input": lambda: (tmp_path / "tables/a/b").write_text("2"),
            "build": lambda: shutil.copy(ROOT / BUILD / "host/lib/libFWCoreUtilities.so", own),
        }
        for name, change in changes.items():
            change()
            report = submit()
            assert f"are not used: {name}\n" in report and "1 of 2 shards" in report


def test_a_file_that_changes_under_the_shards_stops_the_job(submit, tmp_path):
    """The gate writes `arrivals`, as a module might write a summary."""
    write_files(
        tmp_path, {"job_cfg.py": CONFIG.read_text() + "process.drawer.file = cms.string('arrivals')", "open": ""}
    )
    report = submit("--events", 2, "--gate", 2, "--shards", 2, config="job_cfg.py", expect=1)
    assert "arrivals' has changed while the job ran" in report


def test_the_files_of_an_unknown_output_module_are_put_beside_its_name(submit, tmp_path):
    own = "process.own = cms.OutputModule('ShardWriter', fileName=untracked.string('own.txt'))\n"
    (tmp_path / "job_cfg.py").write_text(f"{CONFIG.read_text()}{own}process.end = cms.EndPath(process.own)")
    assert "own.shard-0-of-2.txt and 1 more" in submit("--events", 4, "--shards", 2, config="job_cfg.py")
    assert [file.read_text() for file in sorted(tmp_path.glob("own*"))] == ["1\n2\n", "3\n4\n"]


def test_a_changed_job_is_not_held_to_the_earlier_number_of_shards(tmp_path):
    """The batch system refuses, since only the plan matters."""
    pytest.importorskip("dask_jobqueue")
    write_files(tmp_path / "bin", {"sbatch": "#!/bin/sh\nexit 1"})
    path = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    for events, workers, shards in [(10, 1, 3), (1000, 2, 6)]:
        (tmp_path / "job_cfg.py").write_text(f"{CONFIG.read_text()}process.maxEvents.input = {events}")
        command = [*SUBMIT, "job_cfg.py", "--slurm", workers, "--host", "127.0.0.1"]
        assert f" events in {shards} shards" in run_checked(command, tmp_path, path, 1).stderr


def test_arguments_reach_the_configuration_as_they_are(submit, tmp_path):
    words = ["a b", "$(touch x)", "; touch x", "'\"\\", "é\n", "", "--local", "-n"]
    text = """import sys, FWCore.ParameterSet.Config as cms; print(sys.argv[1:])
process = cms.Process("P"); process.source = cms.Source("EmptySource"); process.maxEvents.input = 1"""
    (tmp_path / "my job_cfg.py").write_text(text)
    submit("key=1", "--shards", 1, "--flag", "--", *words, config="my job_cfg.py")
    (log,) = tmp_path.glob("septum-work/*/*/shard-0/cmsRun.log")
    assert log.read_text("utf-8").startswith(f"{['key=1', '--flag', *words]}\n")
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--local 1 --events 1 --shard 2", 1, "did you mean '--shards'"),
        ("--local 1 --events 1 --queue short", 1, "only for --slurm"),
        ("--scheduler inproc://127.0.0.1:1", 1, "takes an address"),
        ("--local 1", 8009, "set process.maxEvents.input"),
        ("--local 1 --events 1 --histograms no/h.root", 1, "cannot write"),
        ("--local 1 --events 1 --histograms h.root --output ./h.root", 1, "two outputs"),
    ],
)
def test_a_bad_job_is_refused_before_any_worker_starts(tmp_path, arguments, status, message):
    assert message in run_checked([*SUBMIT, CONFIG, *arguments.split()], tmp_path, None, status).stderr
    assert not os.listdir(tmp_path)


def test_the_configuration_cannot_be_an_output(tmp_path):
    command = [*SUBMIT, shutil.copy(CONFIG, tmp_path), "--local", 1, "--events", 1, "--histograms", CONFIG.name]
    assert "both an input and the output" in run_checked(command, tmp_path, None, 1).stderr


@pytest.mark.parametrize("pattern", ["{a,é}.parquet", "file:[^b]*.parquet"])
def test_a_file_that_only_a_pattern_names_is_known_as_input(tmp_path, pattern):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    pq.write_table(pa.table({"value": pa.array([1], pa.uint32())}), tmp_path / "é.parquet")
    command = [*SUBMIT, CONFIG, "--local", 1, "--files", pattern, "--output", "é.parquet"]
    assert "both an input and the output" in run_checked(command, tmp_path, None, 1).stderr


def test_a_broken_tls_connection_leaves_the_others_alone():
    security = distributed.Security.temporary()
    server, client = (security.get_listen_args("scheduler"), security.get_connection_args("client"))

    def connected():
        ends = socket.socketpair()
        with concurrent.futures.ThreadPoolExecutor() as pool:
            accepted = pool.submit(server["ssl_context"].wrap_socket, ends[0], server_side=True)
            return client["ssl_context"].wrap_socket(ends[1]), accepted.result()

    tls_errors.isolate()
    (lost, broken), (silent, healthy) = connected(), connected()
    with silent, healthy, broken:
        lost.close()
        with pytest.raises(OSError):
            broken.send(b"anyone there?")
        healthy.setblocking(False)
        with pytest.raises(ssl.SSLWantReadError):
            healthy.recv(1)


def test_htcondor_is_asked_for_what_a_worker_needs_and_its_refusal_is_shown(tmp_path):
    pytest.importorskip("dask_jobqueue")
    write_files(tmp_path / "bin", {"condor_submit": '#!/bin/sh\ncp "$1" description; echo No schedd >&2; exit 1'})
    wishes = ["--htcondor", 1, "--host", "127.0.0.1", "-n", 3, "--gpu", "--directive", '+Flavour="long"']
    path = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    assert (
        "refused the workers: No schedd"
        in run_checked([*SUBMIT, CONFIG, "--events", 1, *wishes], tmp_path, path, 1).stderr
    )
    description = (tmp_path / "description").read_text()
    assert "getenv" not in description
    for part in ("RequestCpus = 3\n", "request_gpus = 1\n", '+Flavour = "long"\n', " tls://127.0.0.1:", " --tls-key "):
        assert part in description


def test_a_batch_cluster_admits_only_those_with_its_key(cmsrun, tmp_path):
    """With an sbatch that just runs the script, which is where a path's spaces would do harm."""
    pytest.importorskip("dask_jobqueue")
    tools = {
        "sbatch": '#!/bin/sh\ncp "$1" script; bash script >worker.log 2>&1 &\necho Submitted 1',
        "scancel": "#!/bin/sh",
    }
    path = {**os.environ, "PATH": f"{write_files(tmp_path / 'bin', tools)}:{os.environ['PATH']}"}
    (folder := tmp_path / "my (new) job; é").mkdir()
    job = ["--events", 20, "--gate", 5]
    command = [*SUBMIT, CONFIG, *job, "--slurm", 1, "--host", "127.0.0.1", "--shards", 2, "-n", 1]
    assert "cannot be" in run_checked([*command, "--queue", "a\ntouch x"], folder, path, 1).stderr

    with started(command, folder, env=path) as submit:
        _, worker = at_gate(folder, submit)
        (key,) = folder.glob("septum-work/*/keys.*/key")
        assert " --protocol tls\n" in (folder / "script").read_text()
        assert key.stat().st_mode & 0o077 == 0
        assert {address.ip for address in listeners(submit, worker)} == {"127.0.0.1"}
        address = next(word for word in (folder / "script").read_text().split() if word.startswith("tls://"))
        with socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2]))) as connection:
            # A plain Dask server would speak first, and a TLS server's alert begins with 21.
            connection.sendall(b"not a TLS greeting")
            with contextlib.suppress(ConnectionResetError):
                assert connection.recv(1) in (b"", bytes([21]))
        (folder / "open").touch()
        assert submit.wait() == 0, submit.stderr.read()
    assert not key.exists()
    (tmp_path / "open").touch()
    assert printed_events(folder) == lines_of("event", cmsrun(CONFIG, *job).stdout)
