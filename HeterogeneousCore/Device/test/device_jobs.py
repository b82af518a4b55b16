"""Builds jobs of the test modules, and works out in plain Python what they must print."""

import re

import pytest

from septum.testing.fixtures import CHECKING_ON_CPU

MASK = 2**64 - 1
LUMI, RUN = 37, 74


def digest(values):
    result = len(values)
    for value in values:
        result = ((result * 31 + value) & MASK) % 1000003
    return result


def calibrated(values, number):
    """The gains change at run 2."""
    run = min((number - 1) // RUN + 1, 2)
    return [value % 1000 * (run + value % 100) + 1000 * run for value in values]


ACTIONS = {
    "map": lambda number, a, b: [(value * 3 + row + number) & MASK for row, value in enumerate(a)],
    "copy": lambda number, a, b: a,
    "select": lambda number, a, b: [value for value in a if value % 3],
    "heads": lambda number, a, b: a[: digest(a) % (len(a) + 3)],
    "merge": lambda number, a, b: [digest(a) * 7 + digest(b) + row for row in range(number % 5)],
    "pairs": lambda number, a, b: [
        (a[first] * 5 + a[second] + number) & MASK for second in range(min(len(a), 6)) for first in range(second)
    ],
    "calibrate": lambda number, a, b: calibrated(a, number),
    "reverse": lambda number, a, b: a[::-1],
}

# As itemOf in Items.h.
ITEM_COLUMNS = {
    "isOdd": ("bool", lambda value: value % 2 == 1),
    "value": ("uint64", lambda value: value),
    "low": ("int16", lambda value: value % 30000),
    "half": ("float32", lambda value: value % 1000 / 2),
    **{name: ("uint8", lambda value, add=add: (value + add) % 256) for add, name in enumerate("abcdefgh", 1)},
    "near": ("int16", lambda value: [(value + add) % 256 for add in (9, 10, 11)]),
    "last": ("float64", lambda value: value % 77777),
}


class Chain:
    """A job with one path, which begins with `items`. A batch of None is a module that is not of a batched class."""

    def __init__(self, sizes, events=100, threads=2, streams=0, run=RUN):
        self.sizes, self.events, self.steps, self.path = sizes, events, [], ["items"]
        self.reads_file, self.run = False, run
        self.text = f"""
process = cms.Process("TEST")
process.source = cms.Source("EmptySource", numberEventsInLuminosityBlock=cms.untracked.uint32({LUMI}),
                            numberEventsInRun=cms.untracked.uint32({run}))
process.maxEvents.input = {events}
process.options.numberOfThreads = {threads}
process.options.numberOfStreams = {streams}
process.MessageLogger.cerr.FwkReport.reportEvery = 1000000
process.ROCmService = cms.Service("ROCmService", statistics=cms.untracked.bool(True))
process.intervals = cms.ESSource("EmptyESSource", recordName=cms.string("devtest::GainRecord"),
                                 firstValid=cms.vuint32(1, 2), iovIsRunNotTime=cms.bool(True))
process.gains = cms.ESProducer("devtest::Gains")
process.items = cms.EDProducer("devtest::Make", sizes=cms.vuint32({sizes}))
"""

    def also(self, line):
        self.text += line + "\n"
        return self

    def adjacent(self):
        """The events' items then lie one after another in memory."""
        self.text = self.text.replace("devtest::Make", "devtest::Borrow")
        return self

    def from_file(self, path):
        """The items are then the columns of a Parquet file."""
        pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
        numbers = [ordinal % self.run + 1 for ordinal in range(self.events)]
        columns = {
            "run": [ordinal // self.run + 1 for ordinal in range(self.events)],
            "luminosityBlock": [1 + number * 7 % 4 for number in numbers],
            "event": numbers,
        }
        for name, (kind, make) in ITEM_COLUMNS.items():
            lists = [[make(value) for value in self._items(number)] for number in numbers]
            element = pa.type_for_alias(kind)
            columns[f"Item_{name}"] = pa.array(lists, pa.list_(pa.list_(element, 3) if name == "near" else element))
        pq.write_table(pa.table(columns), path, row_group_size=40)
        self.path.remove("items")
        self.reads_file = True
        return self.also(f'process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring({str(path)!r}))')

    def _items(self, number):
        return [number * 1009 + row * row for row in range(self.sizes[number % len(self.sizes)])]

    def _add(self, label, kind, plugin, batch, **parameters):
        if batch is not None:
            parameters["batchSize"] = f"cms.untracked.uint32({batch})"
        arguments = "".join(f", {name}={value}" for name, value in parameters.items())
        self.path.append(label)
        return self.also(f"process.{label} = cms.{kind}({plugin!r}{arguments})")

    def step(self, label, action, source, batch=None, second="items"):
        self.steps.append((label, action, source, second))
        tag = f"cms.InputTag({source!r})"
        if action == "reverse":
            return self._add(label, "EDProducer", "devtest::Reverse", None, src=tag)
        if action == "calibrate":
            return self._add(label, "EDProducer", "devtest::Calibrate", batch or 1, src=tag)
        if action == "judge":
            return self._add(label, "EDFilter", "devtest::Judge", batch or 1, src=tag)
        if action == "analyze":
            return self._add(label, "EDAnalyzer", "devtest::Audit", batch or 1, src=tag)
        if action == "print":
            return self._add(label, "EDAnalyzer", "devtest::Print", None, src=tag)
        if action == "odd":
            return self._add(
                label, "EDFilter", "ModuloEventIDFilter", None, modulo="cms.uint32(2)", offset="cms.uint32(1)"
            )
        plugin = "devtest::SingleStep" if batch is None else "devtest::BatchedStep"
        action, second = f"cms.string({action!r})", f"cms.InputTag({second!r})"
        return self._add(label, "EDProducer", plugin, batch, action=action, src=tag, second=second)

    def show(self, source):
        return self.step(f"show{len(self.steps)}", "print", source)

    def config(self):
        text = self.text.replace("InputTag('items')", "InputTag('source:Item')") if self.reads_file else self.text
        return text + f"process.p = cms.Path({' + '.join('process.' + label for label in self.path)})\n"

    def expected(self):
        lines = []
        for ordinal in range(1, self.events + 1):
            number = (ordinal - 1) % self.run + 1
            tables = {"items": self._items(number)}
            for label, action, source, second in self.steps:
                values = tables[source]
                if (action == "odd" and number % 2 == 0) or (action == "judge" and digest(values) % 4 == 1):
                    break
                if action == "print":
                    lines.append(f"{label} {number} {len(values)} {digest(values)}")
                elif action in ACTIONS:
                    tables[label] = ACTIONS[action](
                        ordinal if action == "calibrate" else number, values, tables[second]
                    )
        return sorted(lines)

    def check(self, cmsrun, env):
        """Runs the job, compares what it prints, and returns its statistics."""
        result = cmsrun(self.config(), env=env)
        assert sorted(result.stdout.splitlines()) == self.expected(), self.config()
        return statistics(result.stderr)


def statistics(log):
    """Such as {"device 0": {"calls": 3, ...}, "pinned memory": {"bytes": 512, ...}}."""
    lines = re.findall(r"^  (device \d+|device \d+'s memory|pinned memory): (\d.*)$", log, re.MULTILINE)
    return {name: {word: int(count) for count, word in re.findall(r"(\d+) (\w+)", rest)} for name, rest in lines}


# On a GPU these variables do nothing. On the CPU, all but the first take every copy and wait that a GPU does.
PLAIN = {"SEPTUM_CPU_DEVICES": "1", "SEPTUM_CPU_CHECK": "0"}
CHECKED = PLAIN | CHECKING_ON_CPU
SEVERAL = {"SEPTUM_CPU_DEVICES": "3", "SEPTUM_CPU_CHECK": "0"}
SEVERAL_CHECKED = SEVERAL | CHECKING_ON_CPU
