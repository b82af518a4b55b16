import argparse
import os
import shlex
from pathlib import Path

from septum.errors import SeptumError, say
from septum.scaffold import KINDS, write_package
from septum.workspace import IS_BUNDLE, IS_WHEEL, ROOT, Workspace, area_around, launcher_command


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=KINDS, help="a module, or a library with a producer that tries it")
    add("package", metavar="Sub/Package", help="such as Demo/Calibration, whose module is then DemoCalibration")
    add("--device", action="store_true", help="split into a host .cc and a device .hip.cc part")
    add("--batched", action="store_true", help="with one launch for many events; implies --device")
    add("--alpaka", action="store_true", help="a portable producer, which uses nothing but CMSSW's interface")
    add("--python", action="store_true", help="a module in Python, which needs no compiler")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    if IS_BUNDLE:
        raise SeptumError("a bundle cannot build, so it makes no packages: use a checkout or a wheel")
    if options.area is None and not workspace.installation:
        workspace = _starting_here(workspace)
    if IS_WHEEL and workspace.top.is_relative_to(ROOT):
        raise SeptumError(f"{ROOT} belongs to pip: work in a folder of your own, or name one with --area")
    package = options.package.rstrip("/").removeprefix("src/")
    variant = (options.device, options.batched, options.alpaka, options.python)
    for file in write_package(workspace, options.kind, package, *variant):
        print(os.path.relpath(file))
    is_found = (area_around() or str(ROOT)) == str(workspace.top)
    septum = launcher_command() + ("" if is_found else f" --area {shlex.quote(os.path.relpath(workspace.top))}")
    config = os.path.relpath(workspace.source / package / "test/run_cfg.py")
    say(f"try it:\n  {septum} run {shlex.quote(config)}\n  {septum} test {package}")
    return 0


def _starting_here(installation: Workspace) -> Workspace:
    """The current folder becomes an area; but among the checkout's own packages, the new one joins them."""
    here = Path.cwd()
    if here.is_relative_to(ROOT) and here != ROOT and here.relative_to(ROOT).parts[0][0].isupper():
        return installation
    return Workspace.open(str(here.parent if here.name == "src" else here), may_be_new=True)
