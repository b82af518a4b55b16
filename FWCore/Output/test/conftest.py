import pytest
from output_jobs import MAKE_THINGS, job, require

from septum.testing.fixtures import run_checked


@pytest.fixture(scope="session", params=["root", "parquet"])
def suffix(request):
    return require(request.param)


@pytest.fixture(scope="session")
def make_things(tmp_path_factory):
    """Gives the file of MAKE_THINGS with that ending, which is written once."""
    folder = tmp_path_factory.mktemp("things")

    def make(suffix):
        file = folder / f"things.{require(suffix)}"
        if not file.exists():
            text = "import FWCore.ParameterSet.Config as cms" + job(MAKE_THINGS, output=file, events=12)
            run_checked(["cmsRun", "-c", text], folder, None, 0)
        return file

    return make


@pytest.fixture
def things(make_things):
    """For tests that do not depend on the format. A job starts sooner with this one."""
    return make_things("root")
