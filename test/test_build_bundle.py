"""A bundle, unpacked elsewhere, on a host that has Python in a virtual environment and nothing else."""

import re
import shutil
import subprocess
import sys
import venv

from septum.testing.fixtures import write_files
from septum.workspace import ROOT

AREA = {
    "Demo/App/python/job_cff.py": "import FWCore.ParameterSet.Config as cms\nsource = cms.Source('EmptySource')\n",
    "Demo/App/test/BuildFile.xml": '<bin file="fine.cc"/>',
    "Demo/App/test/fine.cc": "int main() {}",
}
JOB = """
import FWCore.ParameterSet.Config as cms
process = cms.Process("TEST")
process.load("Demo.App.job_cff")
process.maxEvents.input = 1
"""


def test_a_bundle_runs_by_itself(launcher, tmp_path):
    launcher("--area", write_files(tmp_path / "area", AREA), "bundle", "packed.tar.gz")
    assert (tmp_path / "packed.tar.gz").stat().st_size < 40 * 2**20
    shutil.rmtree(tmp_path / "area")
    host = write_files(tmp_path / "thé host", {"job.py": JOB})
    subprocess.run(["tar", "xzf", "../packed.tar.gz"], cwd=host, check=True)
    (host / "bin").mkdir()
    for name in ("readlink", "uname", "ldd"):
        (host / "bin" / name).symlink_to(shutil.which(name))

    def bundle(*arguments, status=0):
        variables = {"PATH": f"{host}/venv/bin:{host}/bin"}
        result = subprocess.run(["packed/septum", *arguments], cwd=host, env=variables, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        return result

    assert f"needs Python 3.{sys.version_info.minor}" in bundle("env", status=1).stderr
    venv.create(host / "venv", symlinks=True)
    job = bundle("run", "job.py")
    assert "lacks pyarrow" in job.stderr and "Begin processing" in job.stderr
    assert bundle("test").stdout.endswith("1 passed, 0 failed\n")
    assert "median time" in bundle("bench", "-f", "csrsort", "-m", "10").stdout
    assert "cannot build" in bundle("build", "--backends", "cpu", status=1).stderr

    libraries = bundle("exec", "ldd", *host.glob("packed/build/host/lib/*.so"), *host.glob("packed/build/c*/lib/*.so"))
    assert "not found" not in libraries.stdout and f"{ROOT}/build" not in libraries.stdout
    borrowed = set(re.findall(rf"(\S+) => {re.escape(sys.base_prefix)}/", libraries.stdout))
    assert borrowed <= {f"libpython3.{sys.version_info.minor}.so.1.0"}
