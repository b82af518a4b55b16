import json

import pytest

from septum.testing.fixtures import run_checked

pytest.importorskip("pyarrow")
numpy = pytest.importorskip("numpy")


@pytest.fixture
def bench(tmp_path):
    def run(*options, expect=0):
        small = ["--events", 3000, "--row-group", 700, "--threads", 2, "--rounds", 1, "--seconds", 60]
        command = ["septumBench", "-f", "real-data", "--json", "--folder", "kept", *small, *options]
        return run_checked(command, tmp_path, None, expect)

    return run


def targets(result):
    return [figure["atLeast"] or figure["atMost"] for figure in json.loads(result.stdout)["figures"][1:]]


@pytest.mark.parametrize(
    ("job", "rows", "expected"),
    [
        ("device", "peer,lumis,output", [90, 80, 80, 80, 80]),
        ("global", "one,services,crowded", [70, 80, 2]),
        ("stream", "scaling", [85, 100]),
    ],
)
def test_the_jobs_agree_with_the_reference(bench, job, rows, expected):
    assert list(filter(None, targets(bench("--jobs", job, "--only", rows)))) == expected


def test_a_histogram_that_differs_from_the_reference_is_an_error(bench, tmp_path):
    bench("--jobs", "global", "--only", "one")
    (reference,) = tmp_path.glob("kept/*/reference.npy")
    bins = numpy.load(reference)
    bins[:20] += 1
    numpy.save(reference, bins)
    assert "differs from the reference" in bench("--jobs", "global", "--only", "one", expect=1).stderr


def test_an_unknown_row_is_refused(bench):
    assert "not 'lumi'" in bench("--only", "lumi", expect=1).stderr
