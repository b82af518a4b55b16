import os
import random
import re

import pytest
from device_jobs import ACTIONS, CHECKED, LUMI, PLAIN, RUN, SEVERAL, SEVERAL_CHECKED, Chain, statistics


def with_full_batches(chain):
    return chain.also("""
for module in (*process.producers_().values(), *process.filters_().values()):
    if hasattr(module, "batchSize"):
        module.batchDeadlineMs = cms.untracked.double(100000)""")


def tables_uploaded(counts):
    """A gather uploads its list of events. On a busy machine a batch may arrive in parts, and need one."""
    return counts["uploads"] - counts["gathers"]


def needs_the_cpu(cmsrun):
    if "Using the cpu back end" not in cmsrun(Chain([1], events=0).config()).stderr:
        pytest.skip("only the CPU back end does this")


def random_chain(seed):
    choose = random.Random(seed)
    sizes = choose.choice([[0], [7], [0, 1, 0, 0, 2], [choose.randrange(60) for _ in range(11)], [0, 3, 5, 2, 700]])
    chain = Chain(sizes, events=choose.choice([1, 5, 90]), threads=choose.choice([1, 4]), streams=choose.choice([0, 6]))
    if choose.random() < 0.5:
        chain.adjacent()
    tables = ["items"]
    for index in range(choose.randrange(4, 10)):
        action = choose.choice([*ACTIONS, "select", "heads", "merge", "judge", "odd", "analyze", "print"])
        source, second = choose.choice(tables[-2:]), choose.choice(tables)
        chain.step(f"m{index}", action, source, choose.choice([None, 1, 2, 7, 16, 16, 256]), second)
        tables += [f"m{index}"] * (action in ACTIONS)
    return chain.show(tables[-1]).show(choose.choice(tables))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEPTUM_RANDOM_DEVICE_JOBS", "24"))))
def test_any_mix_of_modules_batches_and_devices_gives_the_same_results(cmsrun, seed):
    random_chain(seed).check(cmsrun, [PLAIN, CHECKED, SEVERAL, SEVERAL_CHECKED][seed % 4])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEPTUM_RANDOM_DEVICE_JOBS", "24"))))
def test_the_columns_of_a_file_give_the_same_results(cmsrun, tmp_path, seed):
    chain = random_chain(1000 + seed).from_file(tmp_path / "items.parquet")
    chain.check(cmsrun, [PLAIN, CHECKED, SEVERAL, SEVERAL_CHECKED][seed % 4])


@pytest.mark.parametrize("threads", [1, 4])
def test_a_file_of_interleaved_lumis_goes_through_a_chain_in_full_batches(cmsrun, tmp_path, threads):
    chain = Chain([3, 9, 1], events=64, threads=threads).step("a", "copy", "items", 16).step("b", "select", "a", 16)
    chain.step("c", "copy", "items", 16).show("b").show("c").from_file(tmp_path / "items.parquet")
    counts = with_full_batches(chain).check(cmsrun, CHECKED)["device 0"]
    assert (counts["calls"], counts["uploads"], counts["gathers"]) == (12, 4, 0)


@pytest.mark.parametrize("env", [CHECKED, SEVERAL_CHECKED])
def test_a_module_that_keeps_to_one_stream_waits_for_columns_that_another_has_uploaded(cmsrun, tmp_path, env):
    """Modules in Python do so. Nothing else waits for the work of a and c, whose tables no host module reads."""
    chain = Chain([3, 9, 1], events=64)
    for label in "abcd":
        chain.step(label, "copy", "items", 16)
    chain.show("b").show("d").also("process.b.keepsToOneStream = process.c.keepsToOneStream = cms.bool(True)")
    with_full_batches(chain.from_file(tmp_path / "items.parquet")).check(cmsrun, env)


@pytest.mark.parametrize("env", [PLAIN, CHECKED])
def test_events_that_no_host_module_looks_at_are_all_counted_and_logged(cmsrun, tmp_path, env):
    chain = Chain([4, 2], events=70).step("a", "audit", "items", 16).from_file(tmp_path / "items.parquet")
    chain.also("process.options.wantSummary = True\nprocess.MessageLogger.cerr.FwkReport.reportEvery = 25")
    result = cmsrun(chain.config(), env=env)
    assert result.stdout == "audited 70\n"
    assert "Events total = 70 passed = 70" in result.stderr
    assert sorted(re.findall(r"record. Run 1, Event (\d+)", result.stderr)) == ["1", "26", "51"]


def test_the_default_batch_is_small_for_large_events(cmsrun):
    chain = Chain([30000], events=400, threads=1).also("process.source.numberEventsInRun = 1000")
    chain.step("a", "copy", "items", 1).also("del process.a.batchSize")
    chain.also('process.a.batchDeadlineMs = cms.untracked.double(100000)\nprocess.add_(cms.Service("Timing"))')
    sizes = [int(size) for size in re.findall(r"TimeBatch> (\d+)", cmsrun(chain.config(), env=PLAIN).stderr)]
    assert sum(sizes) == 400 and max(sizes[1:]) <= 64


@pytest.mark.parametrize("batch", [None, 8])
def test_a_device_module_begins_and_ends_each_run(cmsrun, batch):
    lines = cmsrun(Chain([2], events=RUN + 3).step("a", "count", "items", batch).config(), env=CHECKED).stdout
    assert lines.splitlines() == ["run 1 begins", f"run 1 had {RUN} events", "run 2 begins", "run 2 had 3 events"]


@pytest.mark.parametrize("batch", [None, 8])
def test_a_chain_makes_one_copy_each_way(cmsrun, batch):
    chain = Chain([3, 9, 0], events=32).step("a", "copy", "items", batch).step("b", "select", "a", batch)
    chain.step("c", "heads", "b", batch).show("c").show("c")
    counts = with_full_batches(chain).check(cmsrun, CHECKED)["device 0"]
    rounds = 32 // (batch or 1)
    # An event without rows has nothing to upload.
    assert tables_uploaded(counts) == (rounds if batch else 21)
    assert (counts["calls"], counts["downloads"]) == (3 * rounds, rounds)
    assert counts["waits"] <= rounds + counts["gathers"] * (batch or 0)


@pytest.mark.parametrize("batch", [None, 8])
def test_readers_of_one_host_table_share_its_upload(cmsrun, batch):
    chain = Chain([4, 2], events=32, threads=1).step("a", "copy", "items", batch).step("b", "select", "items", batch)
    counts = with_full_batches(chain.show("a").show("b")).check(cmsrun, CHECKED)["device 0"]
    assert tables_uploaded(counts) == 32 // (batch or 1)


@pytest.mark.parametrize("between", ["odd", "judge"])
def test_a_batch_stays_on_the_device_across_a_filter(cmsrun, between):
    chain = Chain([5, 8, 2], events=32).step("a", "select", "items", 8).step("f", between, "a", 8)
    counts = with_full_batches(chain.step("b", "copy", "a", 8).show("b")).check(cmsrun, CHECKED)["device 0"]
    assert counts["gathers"] > 0
    assert tables_uploaded(counts) == 4
    # All but the first module's calls download: the last one its table, and a device filter its verdicts.
    assert counts["downloads"] == counts["calls"] - 4


def test_the_cpu_makes_no_copies_and_never_waits(cmsrun):
    needs_the_cpu(cmsrun)
    chain = (
        Chain([3, 0, 9], events=32, threads=1).adjacent().step("a", "calibrate", "items", 32).step("b", "select", "a")
    )
    with_full_batches(chain.step("c", "map", "b").show("c"))
    counts = chain.check(cmsrun, PLAIN)
    assert counts["device 0"] == {"calls": 65, "uploads": 0, "gathers": 0, "downloads": 0, "waits": 0}
    assert counts["pinned memory"]["bytes"] == 0


@pytest.mark.parametrize("batches", [(None, None, None), (4, 7, 5), (4, 7, None)])
def test_events_are_spread_over_devices_and_their_products_meet(cmsrun, batches):
    needs_the_cpu(cmsrun)
    chain = Chain([6, 0, 11]).step("back", "reverse", "items")
    chain.step("a", "select", "items", batches[0]).step("b", "map", "back", batches[1])
    counts = chain.step("c", "merge", "a", batches[2], "b").show("c").check(cmsrun, SEVERAL_CHECKED)
    assert all(counts[f"device {device}"]["calls"] > 0 for device in range(3))


@pytest.mark.parametrize(("batch", "events", "rows"), [(None, 1, 131072), (2, 2, 40001)])
def test_large_tables_are_right_and_pinned_columns_are_sent_from_where_they_lie(cmsrun, batch, events, rows):
    chain = Chain([rows], events=events, threads=1).step("a", "copy", "items", batch).step("b", "select", "a", batch)
    chain.show("a").show("b").also("process.items.pinned = cms.untracked.bool(True)")
    # One copy for the columns before the large pinned ones, one for those of each event, and one for the rest.
    assert tables_uploaded(with_full_batches(chain).check(cmsrun, CHECKED)["device 0"]) == 2 + events


@pytest.mark.parametrize("batch", [None, 8])
def test_tasks_aliases_and_output_modules_work_as_with_host_modules(cmsrun, batch):
    chain = (
        Chain([5, 2], events=8, threads=1).step("a", "map", "items", batch).step("b", "select", "a", batch).show("b")
    )
    chain.path.remove("a")
    chain.also("""
process.task = cms.Task(process.a)
process.other = cms.EDAlias(a=cms.VPSet(cms.PSet(type=cms.string("*"))))
process.b.src = "other"
process.out = cms.OutputModule("AsciiOutputModule", verbosity=cms.untracked.uint32(2),
                               outputCommands=cms.untracked.vstring("drop *", "keep *_a_*_*"))
process.end = cms.EndPath(process.out, process.task)""")
    result = cmsrun(with_full_batches(chain).config(), env=CHECKED)
    assert sorted(result.stdout.splitlines()) == chain.expected()
    assert result.stderr.count('Table "a" "" "TEST"') == result.stderr.count('"a" "" "TEST"') == 8
    counts = statistics(result.stderr)["device 0"]
    # The events' numbers are the second upload of `a`.
    assert tables_uploaded(counts) == counts["downloads"] == 2 * 8 // (batch or 1)


def test_a_device_product_that_a_filter_kept_from_being_made_is_named(cmsrun):
    chain = Chain([3], events=4).step("f", "odd", "items").step("a", "copy", "items", 4)
    chain.also('process.b = process.a.clone(src="a")\nprocess.q = cms.Path(process.b)')
    log = cmsrun(chain.config(), env=CHECKED, expect=8006).stderr
    assert "No septum::Table<devtest::Item> with the tag 'a'" in log
    assert "a filter kept it from running" in log


def test_memory_is_reused(cmsrun):
    counts = Chain([10], events=60, threads=1).step("a", "map", "items").show("a").check(cmsrun, CHECKED)
    for name in ("device 0's memory", "pinned memory"):
        assert counts[name]["allocations"] <= 3
        assert counts[name]["allocations"] + counts[name]["reuses"] == 180


@pytest.mark.parametrize("env", [PLAIN, CHECKED])
def test_services_can_watch_device_work(cmsrun, env):
    chain = Chain([4], events=LUMI).step("a", "copy", "items", 16).step("b", "copy", "a").step("c", "reverse", "b")
    lines = cmsrun(chain.also('process.add_(cms.Service("devtest::PrintDeviceWork"))').config(), env=env).stdout
    events, streams = {}, {"a": set(), "b": set()}
    for label, what, count, device, stream, begin, end in map(str.split, lines.splitlines()):
        events[label, what] = events.get((label, what), 0) + int(count)
        streams[label].add((device, stream))
        assert 0 < float(begin) <= float(end)
    assert events.pop(("a", "kernels")) == events.pop(("b", "kernels")) == LUMI
    assert events == {("a", "upload"): LUMI, ("b", "download"): LUMI} or (env is PLAIN and not events)
    assert streams["b"] <= streams["a"] or env is PLAIN


@pytest.mark.parametrize(
    ("batch", "setting", "message"),
    [
        (0, "", "batchSize is 0, but must be from 1"),
        (65537, "", "batchSize is 65537"),
        (2, "process.a.batchDeadlineMs = cms.untracked.double(-1)", "batchDeadlineMs is -1"),
        (2, "process.a.batchDeadline = cms.untracked.double(1)", "batchDeadlineMs"),
        (None, "process.a.batchSize = cms.untracked.uint32(8)", "batchSize"),
        (2, "process.a.src = 'itmes'", "No septum::Table<devtest::Item> with the tag 'itmes'"),
        (None, "process.a.action = 'putTwice'", "An Output<Item> is put twice"),
        (2, "process.a.action = 'hugeBlock'", "1 x 1 x 1 blocks of 5000 x 1 x 1 threads"),
        (2, "process.a.action = 'hugeChevrons'", "launched something with <<<>>>"),
        (2, "process.a.action = 'hugeTable'", "at most 2147483647 rows"),
        (None, "process.a.action = 'wrongEvent'", "Event 1 is wanted of a call with 1"),
    ],
)
def test_mistakes_are_named(cmsrun, batch, setting, message):
    result = cmsrun(Chain([3]).step("a", "copy", "items", batch).also(setting).config(), env=CHECKED, expect=None)
    assert result.returncode > 0
    assert message in result.stderr
    assert "'a'" in result.stderr
