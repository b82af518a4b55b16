"""submit --htcondor, against a pool of this machine alone that listens on 127.0.0.1."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from sharded_jobs import CONFIG, lines_of

from septum.testing.fixtures import run_checked
from septum.workspace import ROOT

pytest.importorskip("dask_jobqueue")
pytest.importorskip("cryptography")

MASTER = shutil.which("condor_master", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = [
    pytest.mark.skipif(not MASTER, reason="HTCondor's daemons are not installed"),
    pytest.mark.skipif(os.getuid() == 0, reason="HTCondor runs no jobs for root"),
]

SETTINGS = """
RELEASE_DIR = {release}
SBIN = $(RELEASE_DIR)/sbin
LIBEXEC = $(RELEASE_DIR)/libexec/condor
LOCAL_DIR = {folder}
LOCK = $(LOCAL_DIR)/log
RUN = $(LOCAL_DIR)/log
DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR SCHEDD STARTD
CONDOR_HOST = 127.0.0.1
COLLECTOR_HOST = 127.0.0.1:0
COLLECTOR_ADDRESS_FILE = $(LOG)/collector-address
NETWORK_INTERFACE = 127.0.0.1
BIND_ALL_INTERFACES = False
ENABLE_IPV6 = False
USE_SHARED_PORT = False
SEC_DEFAULT_AUTHENTICATION = REQUIRED
SEC_DEFAULT_AUTHENTICATION_METHODS = FS
ALLOW_READ = $(USERNAME)@*
ALLOW_WRITE = $(ALLOW_READ)
ALLOW_DAEMON = $(ALLOW_READ) condor@*
ALLOW_NEGOTIATOR = $(ALLOW_DAEMON)
ALLOW_ADMINISTRATOR = $(ALLOW_READ)
BASE_CGROUP =
NUM_CPUS = 2
MEMORY = 8192
RUNBENCHMARKS = False
UPDATE_INTERVAL = 2
NEGOTIATOR_INTERVAL = 1
NEGOTIATOR_CYCLE_DELAY = 1
SCHEDD_MIN_INTERVAL = 1
"""


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    """The variables that lead to it."""
    folder = tmp_path_factory.mktemp("pool")
    for name in ("log", "spool", "execute"):
        (folder / name).mkdir()
    (folder / "settings").write_text(SETTINGS.format(release=Path(MASTER).resolve().parents[1], folder=folder))
    variables = {"CONDOR_CONFIG": str(folder / "settings")}
    with subprocess.Popen([MASTER, "-f"], env=variables) as master:
        try:
            deadline = time.monotonic() + 100
            while run_checked(["condor_q"], folder, variables, None).returncode != 0:
                assert master.poll() is None and time.monotonic() < deadline, f"the pool is not up: see {folder}/log"
                time.sleep(0.2)
            yield variables
        finally:
            master.terminate()


def submit(folder, variables, *arguments, expect=0):
    command = [ROOT / "septum", "--no-build", "submit", *arguments, "--host", "127.0.0.1"]
    report = run_checked(command, folder, variables, expect).stderr
    assert run_checked(["condor_q", "-constraint", "JobStatus != 3", "-af", "Cmd"], folder, variables, 0).stdout == ""
    return report


@pytest.mark.parametrize("allows_getenv", [True, False])
def test_the_shards_give_the_single_jobs_events_and_see_the_users_variables(pool, cmsrun, tmp_path, allows_getenv):
    (folder := tmp_path / "my (new) job; é").mkdir()
    seeded = "import os; process.RandomNumberGeneratorService.drawer.initialSeed = int(os.environ['OWN_SEED'])"
    (folder / "job_cfg.py").write_text(CONFIG.read_text() + seeded)
    variables = pool | {"_CONDOR_SUBMIT_ALLOW_GETENV": str(allows_getenv), "OWN_SEED": "7"}
    submit(folder, variables, "job_cfg.py", "--events", 30, "--htcondor", 2, "--shards", 3)
    logs = (log.read_text() for log in sorted(folder.glob("septum-work/*/*/shard-?/cmsRun.log")))
    assert lines_of("event", *logs) == lines_of("event", cmsrun(CONFIG, "--events", 30, "--seed", 7).stdout)


def test_the_pools_refusal_is_shown(pool, tmp_path):
    job = [CONFIG, "--events", 1, "--htcondor", 1, "--directive", "getenv=True"]
    report = submit(tmp_path, pool | {"_CONDOR_SUBMIT_ALLOW_GETENV": "False"}, *job, expect=1)
    assert "refused the workers" in report and "SUBMIT_ALLOW_GETENV" in report


@pytest.mark.parametrize(
    ("directive", "cause"),
    [("hold=True", "is held (submitted on hold"), ("environment=PYTHONHOME=/nowhere", "PYTHONHOME = '/nowhere'")],
)
def test_jobs_that_bring_no_worker_stop_the_submit_with_the_cause(pool, tmp_path, directive, cause):
    report = submit(tmp_path, pool, CONFIG, "--events", 1, "--htcondor", 1, "--directive", directive, expect=1)
    assert "no worker has connected, in 3 tries" in report and cause in report
