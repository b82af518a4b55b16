"""Collections and objects in event files, and layouts as tables."""

import json

import pytest

from septum.build import tools
from septum.testing.fixtures import CHECKING_ON_CPU
from septum.workspace import IS_BUNDLE

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

EVENTS = range(1, 10)
# For each event and hit: charge, side, position.
HITS = [[[event + row, -1 if row == 1 else 1, [0.5, row]] for row in range(event % 4)] for event in EVENTS]
MAKE = 'run(made=cms.EDProducer("portabletest::Maker"))\n'
CHECK = 'run(check=cms.EDAnalyzer("portabletest::Checker"))\n'


def job(text, process="FIRST", read="", write=""):
    return f"""
process = cms.Process({process!r})
process.maxEvents.input = {len(EVENTS)}
names = cms.untracked.vstring({read!r})
process.source = cms.Source("PoolSource", fileNames=names) if {read!r} else cms.Source("EmptySource")
if {write!r}:
    process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string({write!r}))
    process.end = cms.EndPath(process.out)

def run(**modules):
    for label, module in modules.items():
        setattr(process, label, module)
        setattr(process, label + "Path", cms.Path(module))

def show(src):
    run(printer=cms.EDAnalyzer("portabletest::HitPrinter", src=cms.InputTag(src)))

def select(src, batch_size):
    size = cms.untracked.uint32(batch_size)
    return cms.EDProducer("portabletest::HitSelector", src=cms.InputTag(src), batchSize=size)

{text}"""


def printed(result):
    lines = (json.loads(line.removeprefix("hits ")) for line in result.stdout.splitlines() if line.startswith("hits "))
    return [hits for _, *hits in sorted(lines)]


def amplified(factor, sides=(-1, 1)):
    return [[[charge * factor, side, place] for charge, side, place in hits if side in sides] for hits in HITS]


@pytest.fixture
def flat(tmp_path):
    types = {"charge": pa.int32(), "side": pa.int16(), "position": pa.list_(pa.float32())}
    columns = {
        f"Hit_{name}": pa.array([[hit[index] for hit in hits] for hits in HITS], pa.list_(kind))
        for index, (name, kind) in enumerate(types.items())
    }
    pq.write_table(pa.table(columns), tmp_path / "flat.parquet", row_group_size=4)
    return "flat.parquet"


@pytest.mark.parametrize("suffix", ["parquet", "root"])
def test_collections_and_objects_come_back_from_a_file_and_from_its_copy(cmsrun, suffix):
    if suffix == "root" and (IS_BUNDLE or not tools.find("root")):
        pytest.skip("ROOT is not installed")
    cmsrun(job(MAKE, write=f"first.{suffix}"))
    cmsrun(job("", "COPY", f"first.{suffix}", f"second.{suffix}"))
    result = cmsrun(job(CHECK, "CHECK", f"second.{suffix}"))
    assert result.stdout.count("checked ") == len(EVENTS)


def test_each_item_is_a_field_that_other_programs_can_read(cmsrun, tmp_path):
    cmsrun(job(MAKE, write="made.parquet"))
    entry = pq.read_table(tmp_path / "made.parquet").to_pylist()[4]
    assert entry["event"] == 5
    assert entry["made_hits_charge"] == [5]
    assert entry["made_atlas_graph_points_layers"] == [[1, 2, 3], [1, 2, 3]]
    assert entry["made_atlas_graph_points_scale"] == 2.5
    assert entry["made_atlas_spare_target"] == []
    # The scalar has the name first, and then the size of its block.
    assert (entry["made_atlas_summary_size"], entry["made_atlas_summary_size_"]) == (-5, 5)
    assert entry["made_fits_beam"][16] == {"width": 2.5, "bunches": [16, 5]}
    assert entry["made_fits_near"][16] == {"size": 1, "values": [16, 0, 0]}
    assert entry["made_fits_lists"] == {"off": [0, 1], "content": [5, 0]}
    assert entry["made_beam"] == {"width": 0.25, "bunches": [5, 7]}
    if "made_fits_jacobian" in entry:  # with Eigen
        assert entry["made_fits_jacobian"][16] == [5, 2, 1, 16]


def test_a_keep_rule_names_a_collection_as_in_cmssw(cmsrun, tmp_path):
    rules = (
        'process.out.outputCommands = cms.untracked.vstring("drop *", "keep 128false*PortableHostCollection_*_hits_*")'
    )
    cmsrun(job(MAKE + rules, write="made.parquet"))
    assert "made_hits_charge" in pq.read_schema(tmp_path / "made.parquet").names


def test_a_column_of_pointers_cannot_be_stored(cmsrun):
    text = MAKE + "process.made.declaresNotes = cms.untracked.bool(True)"
    result = cmsrun(job(text, write="made.parquet"))
    assert "cannot be stored" in result.stderr
    assert "char const*" in result.stderr


def test_a_layout_binds_to_the_columns_of_a_flat_file(cmsrun, flat):
    assert printed(cmsrun(job('show("source:Hit")', read=flat))) == HITS


@pytest.mark.parametrize(("batch_size", "checks"), [(1, "0"), (4, "0"), (4, "1")])
def test_device_modules_read_and_put_a_layout(cmsrun, flat, batch_size, checks):
    env = CHECKING_ON_CPU if checks == "1" else {}  # then the CPU copies as a GPU does
    text = f'run(one=select("made:hits", {batch_size}), two=select("one", 3))\nshow("two:right")'
    assert printed(cmsrun(job(MAKE + text), env=env)) == amplified(100, [1])
    text = f'run(one=select("source:Hit", {batch_size}))\nshow("one")'
    assert printed(cmsrun(job(text, read=flat), env=env)) == amplified(10)


@pytest.mark.parametrize(("batch_size", "emulates"), [(4, "0"), (1, "1"), (4, "1")])
def test_a_layout_passes_between_portable_modules_and_device_modules(cmsrun, flat, batch_size, emulates):
    text = f"""
process.load("Configuration.StandardSequences.Accelerators_cff")
def double(src):
    return cms.EDProducer("PortableTestHitDoubler@alpaka", src=cms.InputTag(src))
run(one=double("source:Hit"), two=select("one", {batch_size}), three=double("two"))
run(four=select("three", {batch_size}), five=double("four:right"))
show("five")
"""
    env = {"SEPTUM_EMULATE_GPU": "1"} | CHECKING_ON_CPU if emulates == "1" else {}
    assert printed(cmsrun(job(text, read=flat), env=env)) == amplified(800, [1])
