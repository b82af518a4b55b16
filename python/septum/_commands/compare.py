import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from septum._commands.common import choose_backend, positive, prepare
from septum._compare.differences import Difference, Tolerance, differences
from septum._compare.dump import Dump, Product
from septum.build import goals
from septum.errors import SeptumError, say
from septum.workspace import Workspace

_DIFFERENT, _NOTHING_TO_COMPARE = 2, 3  # 1 is any other failure


class _Side(NamedTuple):
    name: str
    variables: dict[str, str]
    alpaka: str


def _not_negative(text: str) -> float:
    if not float(text) >= 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of 0 or more")
    return float(text)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("configuration", metavar="CONFIG", help="the job's configuration file")
    add("arguments", metavar="ARG", nargs="*", default=[], help="for the configuration; after -- if they have dashes")
    add("--events", metavar="N", type=positive, help="how many to compare (default: as many as the job has)")
    add("--rtol", metavar="X", type=_not_negative, default=1e-5, help="the relative tolerance (default: 1e-5)")
    add("--atol", metavar="X", type=_not_negative, default=1e-6, help="the absolute tolerance (default: 1e-6)")
    add("--any-order", action="store_true", help="rows agree wherever they stand, as when an atomic gives their places")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    if not Path(options.configuration).is_file():
        raise SeptumError(f"there is no configuration file '{options.configuration}'")
    prepare(workspace, options, {goals.JOBS})
    with tempfile.TemporaryDirectory(prefix="septum-compare-") as scratch:
        first, second = _sides(workspace)
        plan = Path(scratch, "plan.json")
        _run_job(workspace, options, second, f"load({second.alpaka!r})", f"--internal-plan={plan}")
        modules = [module for module in json.loads(plan.read_bytes())["modules"] if _is_device_module(module)]
        if not any(module["on_device"] for module in modules):
            reason = (
                "its portable modules all run on the serial back end here" if modules else "it has no device modules"
            )
            say(f"there is nothing to compare in {options.configuration}: {reason}")
            return _NOTHING_TO_COMPARE
        labels = _in_order_of_data(modules)
        dumps = []
        for index, side in enumerate((first, second)):
            file = f"{scratch}/{index}.columns"
            _run_job(workspace, options, side, f"record(load({side.alpaka!r}), {labels}, {file!r}, {options.events})")
            dumps.append(Dump(Path(file)))
        return _report(dumps[0], dumps[1], labels, (first.name, second.name), options)


def _sides(workspace: Workspace) -> tuple[_Side, _Side]:
    on_cpu = {"SEPTUM_ACCELERATOR": "cpu"}
    choice = choose_backend(workspace)
    if choice.name != "cpu":
        return _Side("cpu", on_cpu, "serial"), _Side(choice.name, {"SEPTUM_ACCELERATOR": choice.label}, "best")
    return (
        _Side("cpu with warps of 32", {**on_cpu, "SEPTUM_CPU_WARP_SIZE": "32"}, "serial"),
        _Side("cpu with warps of 64", {**on_cpu, "SEPTUM_CPU_WARP_SIZE": "64"}, "best"),
    )


def _run_job(workspace: Workspace, options: argparse.Namespace, side: _Side, process: str, *flags: str) -> None:
    text = f"from HeterogeneousCore.Compare.recording import load, record\nprocess = {process}"
    command = ["cmsRun", *flags, "-c", text, "--", options.configuration, *options.arguments]
    # The job's own output must not get into the report.
    if status := subprocess.run(command, env=workspace.environment() | side.variables, stdout=sys.stderr).returncode:
        raise SeptumError(f"the job failed on {side.name} (status {status}); its messages are above")


def _is_device_module(module: dict[str, Any]) -> bool:
    return bool(module["on_device"] or module["type"].startswith("alpaka_serial_sync::"))


def _in_order_of_data(modules: list[dict[str, Any]]) -> list[str]:
    """The labels of those with products, each after those that it reads."""
    makers = {output["cell"]: module for module in modules for output in module["outputs"]}
    seen, labels = set(), []

    def visit(module: dict[str, Any]) -> None:
        if module["label"] not in seen:
            seen.add(module["label"])
            for each in module["inputs"]:
                if each["cell"] in makers:
                    visit(makers[each["cell"]])
            labels.append(module["label"])

    for module in makers.values():
        visit(module)
    return labels


def _report(a: Dump, b: Dump, labels: list[str], names: tuple[str, str], options: argparse.Namespace) -> int:
    products = []
    for product in sorted({*a.columns, *a.problems, *b.columns, *b.problems}, key=lambda x: (labels.index(x.label), x)):
        if product.instance == "backend" and product.type == "unsigned short":
            continue
        if problem := a.problems.get(product) or b.problems.get(product):
            print(f"not compared: {product}: {problem}")
        elif a.columns.get(product) != b.columns.get(product):
            print(f"not compared: {product}: only one of the jobs has it")
        elif not any(product in event.starts for dump in (a, b) for event in dump.events.values()):
            print(f"not compared: {product}: no event has it")
        else:
            products.append(product)
    if not products:
        say("there is nothing to compare: no event has a device module's product that can be taken apart")
        return _NOTHING_TO_COMPARE

    found: dict[Product, list[Difference]] = {}
    for difference in differences(a, b, products, Tolerance(options.rtol, options.atol), options.any_order):
        found.setdefault(difference.product, []).append(difference)
    for product, each in found.items():
        first = each[0]
        print(f"{product} differs in {len(each)} of {len(a.events)} events, first in {':'.join(map(str, first.event))}")
        print(f"  {first.place}: {first.values[0]} on {names[0]}, {first.values[1]} on {names[1]}")
        if reordered := sum(difference.is_of_order for difference in each):
            print(f"  in {reordered} of them it has the same rows in another order, which --any-order accepts")
    agreed = len(products) - len(found)
    print(f"{agreed} of {len(products)} products agree in {len(a.events)} events, on {names[0]} and on {names[1]}")
    return _DIFFERENT if found else 0
