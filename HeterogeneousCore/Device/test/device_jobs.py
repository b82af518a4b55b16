"""Builds jobs of the test modules, and works out in plain Python what they must print."""

import re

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
    "calibrate": lambda number, a, b: calibrated(a, number),
    "reverse": lambda number, a, b: a[::-1],
}


class Chain:
    """A job with one path, which begins with `items`. A batch of None is a module that is not of a batched class."""

    def __init__(self, sizes, events=100, threads=2, streams=0):
        self.sizes, self.events, self.steps, self.path = sizes, events, [], ["items"]
        self.text = f"""
process = cms.Process("TEST")
process.source = cms.Source("EmptySource", numberEventsInLuminosityBlock=cms.untracked.uint32({LUMI}),
                            numberEventsInRun=cms.untracked.uint32({RUN}))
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
        return self.text + f"process.p = cms.Path({' + '.join('process.' + label for label in self.path)})\n"

    def expected(self):
        lines = []
        for ordinal in range(1, self.events + 1):
            number = (ordinal - 1) % RUN + 1
            tables = {"items": [number * 1009 + row * row for row in range(self.sizes[number % len(self.sizes)])]}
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
CHECKED = {"SEPTUM_CPU_DEVICES": "1", "SEPTUM_CPU_CHECK": "1"}
SEVERAL = {"SEPTUM_CPU_DEVICES": "3", "SEPTUM_CPU_CHECK": "0"}
SEVERAL_CHECKED = {"SEPTUM_CPU_DEVICES": "3", "SEPTUM_CPU_CHECK": "1"}
