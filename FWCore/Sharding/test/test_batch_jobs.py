"""Batch jobs that fail, with scripts in place of Slurm's programs. Every address is 127.0.0.1."""

import os
import subprocess

import pytest
from sharded_jobs import CONFIG

from septum._cluster import batch_systems, worker_script
from septum.testing.fixtures import run_checked, write_files
from septum.workspace import ROOT

pytest.importorskip("dask_jobqueue")
pytest.importorskip("cryptography")

SBATCH = """#!/bin/sh
job=1
until mkdir job-$job 2>/dev/null; do job=$((job + 1)); done
log=$(echo septum-work/*/workers)/$job.log
cp "$1" script-$job
run() { sh script-$job >$log 2>&1 & }
run_without_python() { PYTHONHOME=/nowhere sh script-$job >$log 2>&1 & }
refuse() { echo "Too many jobs" >&2; exit 1; }
case $job in CASES esac
echo Submitted batch job $job
"""


@pytest.fixture
def submit(tmp_path):
    def run(cases, listing, workers=1, config=CONFIG, expect=0):
        tools = {"sbatch": SBATCH.replace("CASES", cases), "squeue": f"#!/bin/sh\n{listing}"}
        write_files(tmp_path / "bin", tools | {"scancel": "#!/bin/sh\necho $1 >>cancelled"})
        command = [ROOT / "septum", "--no-build", "submit", config, "--events", 2, "--shards", 2]
        command += ["--slurm", workers, "--host", "127.0.0.1"]
        return run_checked(command, tmp_path, {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}, expect).stderr

    return run


def test_jobs_that_always_end_early_stop_the_submit_with_their_log(submit, tmp_path):
    report = submit("*) run_without_python;;", "exit 1", expect=1)
    assert "no worker has connected, in 3 tries" in report and "3.log, ends with" in report and "/nowhere" in report
    assert not (tmp_path / "script-4").exists()


def test_a_job_that_never_runs_is_replaced_by_one_that_keeps_to_its_core(submit, tmp_path):
    (tmp_path / "job_cfg.py").write_text(f"{CONFIG.read_text()}process.options.numberOfThreads = 0")
    report = submit("2) refuse;; 3) run;;", "echo 3 RUNNING None", config="job_cfg.py")
    assert "job 1 has left the queue" in report and "(Too many jobs)" in report and "2 of 2 shards" in report
    assert (tmp_path / "cancelled").read_text().split() == ["1", "3"]
    assert "--cpus-per-task=1\n" in (tmp_path / "script-3").read_text()
    logs = [log.read_text() for log in tmp_path.glob("septum-work/*/*/shard-?/cmsRun.log")]
    assert len(logs) == 2 and not any(" threads and " in log for log in logs)


def test_one_worker_that_never_comes_does_not_stop_another_that_waits_its_turn(submit):
    """The first job starts only when the fourth has been given up."""
    cases = "1) (until grep -qs 4 cancelled; do sleep 0.1; done; run) >/dev/null 2>&1 & ;; *) run_without_python;;"
    report = submit(cases, "exit 1", workers=2)
    assert "going on with fewer workers" in report and "2 of 2 shards" in report


@pytest.mark.parametrize(
    ("system", "answer", "listing"),
    [
        ("SLURM", (0, "1 PENDING Priority\n2 TIMEOUT TimeLimit\n", ""), {"1": None, "2": "has ended as TIMEOUT"}),
        ("SLURM", (0, "1 PENDING PartitionTimeLimit\n", ""), {"1": "cannot start (PartitionTimeLimit)"}),
        ("SLURM", (1, "", "slurm_load_jobs error: Invalid job id specified"), {}),
        ("SLURM", (1, "", "slurm_load_jobs error: Socket timed out"), None),
        ("HTCONDOR", (0, "1.0 1 undefined\n2.0 5 No disk\n", ""), {"1.0": None, "2.0": "is held (No disk)"}),
        ("HTCONDOR", (1, "", "Failed to fetch ads"), None),
    ],
)
def test_a_job_that_waits_is_told_from_one_that_will_never_run(system, answer, listing):
    assert getattr(batch_systems, system).listing(*answer) == listing


def test_a_worker_gets_the_submitters_variables_but_for_those_of_its_own_host(tmp_path):
    odd = "a 'b' $(touch x)\n\\é"
    given = {"ODD": odd, "PROXY": "here", "TMPDIR": "/here", "CUDA_VISIBLE_DEVICES": "3", "A%%": "", "PATH": "/own"}
    worker_script.write(tmp_path / "script", given)
    code = f"import os; print(ascii([os.getenv(name) for name in {list(given)}])); exit(7)"
    variables = {"PROXY": "there", "PATH": "/bin"}
    worker = subprocess.run(["sh", "script", "end", "-c", code], cwd=tmp_path, env=variables, capture_output=True)
    assert worker.stdout.decode() == ascii([odd, "there", None, None, None, "/own"]) + "\n"
    assert (worker.returncode, (tmp_path / "end").read_text()) == (7, "7\n")
    assert (tmp_path / "script").stat().st_mode & 0o077 == 0
