"""Runs tests side by side, each in a slot of a device, and sums up.

CTest can do this too (see build/ctest_file.py), but a bundle must be tested on hosts that have no CMake.
"""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from septum.testing.catalogue import Test
from septum.testing.devices import Device, by_target
from septum.testing.execution import Executor
from septum.testing.outcome import FAILED, PASSED, SKIPPED, Outcome


@dataclass
class Run:
    test: Test
    target: str | None  # None if it needs no device
    name: str
    device: Device | None = None


def plan(tests: Sequence[Test], targets: Sequence[str]) -> list[Run]:
    """A test that uses a device runs once for each architecture."""
    return [
        Run(test, target, f"{test.name}@{target}" if target and len(targets) > 1 else test.name)
        for test in tests
        for target in (targets if test.uses_device else [None])
    ]


def run_all(
    runs: Sequence[Run], devices: Sequence[Device], executor: Executor, parallel: int, verbose: bool
) -> list[tuple[str, Outcome]]:
    for target, family in by_target(devices).items():
        names = [f"{each.name} ({each})" if len(devices) > 1 or target != "cpu" else each.name for each in family]
        print(f"Testing on the {family[0].backend} back end: {'; '.join(names)}", flush=True)
    results = []
    for run, outcome in _execute(runs, devices, executor, parallel):
        _report(run, outcome, verbose, shows_device=len(devices) > 1)
        results.append((run.name, outcome))
    return results


def print_summary(results: Sequence[tuple[str, Outcome]]) -> None:
    failures = [f"{name}: {case.name or case.reason}" for name, outcome in results for case in outcome.having(FAILED)]
    for line in sorted(failures):
        print(f"failed: {line}")
    print(Outcome([case for _, outcome in results for case in outcome.cases]).counts(), flush=True)


def _execute(
    runs: Sequence[Run], devices: Sequence[Device], executor: Executor, parallel: int
) -> Iterator[tuple[Run, Outcome]]:
    waiting = list(runs)
    running: dict[Future[Outcome], Run] = {}
    with ThreadPoolExecutor(parallel) as pool:
        try:
            while waiting or running:
                # A test that waits for a slot holds back neither other architectures' tests nor the host's.
                for run in list(waiting):
                    if len(running) < parallel and _assign(run, devices, list(running.values())):
                        waiting.remove(run)
                        running[pool.submit(executor.run, run.test, run.device)] = run
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        finally:
            while not all(future.done() for future in running):  # one may be just starting
                executor.stop()
                wait(running, timeout=0.1)


def _assign(run: Run, devices: Sequence[Device], running: Sequence[Run]) -> bool:
    """Gives it the least busy device of its architecture, if one has a free slot."""
    load = {each: sum(other.device == each for other in running) for each in devices if each.target == run.target}
    run.device = min((each for each in load if load[each] < each.slots), key=load.__getitem__, default=None)
    return run.target is None or run.device is not None


def _report(run: Run, outcome: Outcome, verbose: bool, shows_device: bool) -> None:
    word = {PASSED: "pass", FAILED: "FAIL", SKIPPED: "skip"}[outcome.verdict]
    counts = f"{outcome.counts()}, " if any(case.name for case in outcome.cases) else ""
    place = f" on {run.device}" if run.device and shows_device else ""
    print(f"{word}  {run.name} ({counts}{outcome.seconds:.1f} s{place})")
    for reason in dict.fromkeys(case.reason for case in outcome.having(SKIPPED)):
        print(f"      skipped: {reason}")
    if outcome.output and (outcome.verdict == FAILED or verbose):
        print(outcome.output.rstrip())
    sys.stdout.flush()
