import pytest

from septum.workspace import ROOT


def test_a_device_product_is_stored_in_order_and_read_by_a_later_job(cmsrun, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    dimuon = (ROOT / "config/dimuon_cfg.py").read_text()
    writing = """
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("pairs.parquet"))
process.end = cms.EndPath(process.out)"""
    made = cmsrun(dimuon + writing, "threads=3")
    assert "cannot be stored" not in made.stderr
    events = parquet.read_table(tmp_path / "pairs.parquet").to_pydict()
    assert events["event"] == list(range(1, 10_001))
    assert all(events["has_dimuonProducer"]) and max(events["dimuonProducer_mass"])[0] > 80

    reading = '\nprocess.setName_("Later"); del process.dimuonProducer'
    again = cmsrun(dimuon + reading, "inputFiles=pairs.parquet")
    assert again.stdout.strip() and again.stdout.splitlines() == made.stdout.splitlines()[1:]
