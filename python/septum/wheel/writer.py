"""Lays a built checkout out as a wheel, which the package `wheel` then packs."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from septum.build import extras, generated, goals, inference
from septum.build.packages import Package
from septum.build.plan import Plan, file_of
from septum.build.project import Project
from septum.build.settings import Settings
from septum.build.toolbox import Toolbox
from septum.bundle_writer import FROM_CHECKOUT, copy_files, loaded_libraries
from septum.errors import SeptumError, say
from septum.files import staged
from septum.wheel import metadata
from septum.workspace import HOST, PREFIX, ROOT, SETTINGS, WHEEL_MARKER, Workspace

_TOP = "septum/_root"
_TO_BUILD_AREAS = ("SConstruct", "environment.yml")
# The launcher finds these itself, so users need not see them.
_INTERNAL_PROGRAMS = {"septumJoinEvents", "septumMergeRoot", "septumTallyEvents"}
_SAME_DATE = {"SOURCE_DATE_EPOCH": "315532800"}  # 1980, so that equal builds give equal wheels


def goals_for(checkout: Workspace, no_build: bool) -> set[str]:
    """A wheel cannot build inference later, so it gets it now. Without a network it does without."""
    wanted = {goals.JOBS, goals.BENCHMARKS}
    try:
        if not no_build and (packages := Toolbox(checkout).find(inference.TOOL).packages):
            extras.provide(packages)
    except SeptumError as error:
        say(f"warning: the wheel will have no ONNXProducer: {error}")
        return wanted
    return wanted | inference.GOALS


def write_wheel(checkout: Workspace, folder: Path) -> Path:
    wheel = folder / f"{metadata.stem()}-{metadata.TAG}.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with staged(wheel, wheel.name) as draft:
        _Contents(checkout, tree := draft.with_name("tree")).fill()
        for file in tree.rglob("*"):  # whatever this user's umask
            file.chmod(0o755 if file.stat().st_mode & 0o100 else 0o644)
        command = [sys.executable, "-I", "-m", "wheel", "pack", "--dest-dir", str(draft.parent), str(tree)]
        if subprocess.run(command, env=os.environ | _SAME_DATE, stdout=subprocess.DEVNULL).returncode != 0:
            raise SeptumError("the wheel could not be packed, which needs Python's package wheel; the cause is above")
    return wheel


class _Contents:
    """Takes whatever is there but tests, so that new packages, programs and jobs need no entry here."""

    def __init__(self, checkout: Workspace, tree: Path) -> None:
        self._tree = tree
        self._checkout = checkout
        self._plan = Plan(Project(checkout), Settings.load(checkout))
        project = self._plan.project
        self._kept = [each for each in project.products if not each.is_test or project.serves_benchmarks(each)]
        optional = project.packages[goals.INFERENCE].products
        self._kept = [each for each in self._kept if each not in optional or (ROOT / file_of(each, HOST)).exists()]

    def fill(self) -> None:
        self._check_built()
        copy_files(Path(__file__).with_name("front.py"), self._tree / "septum/__init__.py")
        for name in (*FROM_CHECKOUT, *_TO_BUILD_AREAS):
            self._copy(ROOT / name, name)
        for package in self._plan.project.own:
            self._add_sources(package)
        self._copy(self._checkout.build / "python", "build/python")
        for variant in (HOST, *self._plan.backends):
            self._add_products(variant)
        self._add_onnx_runtime()
        self._add_settings()
        self._add_metadata()

    def _check_built(self) -> None:
        for product, variant in self._plan.builds:
            if product in self._kept and not (file := ROOT / file_of(product, variant)).exists():
                raise SeptumError(f"{file} is not built: make the wheel without --no-build")

    def _copy(self, source: Path, name: str) -> None:
        copy_files(source, self._tree / _TOP / name)

    def _write(self, name: str, text: str) -> None:
        (self._tree / name).parent.mkdir(parents=True, exist_ok=True)
        (self._tree / name).write_text(text, "utf-8")

    def _add_sources(self, package: Package) -> None:
        """Not only headers: the rules tell from the sources which libraries exist, and which hold device code."""
        for part in sorted((ROOT / package.path).glob("[!.]*")):
            if part.name != "test":
                self._copy(part, f"{package.name}/{part.name}")
        keeps_tests = any(product.is_test and product in self._kept for product in package.products)
        for test in (ROOT / package.path / "test").glob("[!.]*") if keeps_tests else ():
            if not test.match("test_*.py") and test.name != "__pycache__":
                self._copy(test, f"{package.name}/test/{test.name}")

    def _add_products(self, variant: str) -> None:
        left_out = {ROOT / file_of(each, variant) for each in self._plan.project.products if each not in self._kept}
        for kind in ("lib", "bin", "test"):
            for file in sorted((self._checkout.build / variant / kind).glob("[!.]*")):
                if file not in left_out:
                    self._copy(file, f"build/{variant}/{kind}/{file.name}")
        entries = (
            generated.index_entry(self._plan, package, [p for p in package.products if p in self._kept], variant)
            for package in self._plan.project.own
        )
        self._write(f"{_TOP}/build/{variant}/lib/{generated.INDEX}", generated.INDEX_HEADER + "".join(entries))

    def _add_onnx_runtime(self) -> None:
        """Unless it is the environment's. The package's BuildFiles put this folder on their run paths."""
        library = self._plan.project.packages[goals.INFERENCE].library
        if library and library in self._kept:
            for name, file in loaded_libraries(ROOT / file_of(library, HOST)).items():
                if name.startswith("libonnxruntime") and not Path(file).is_relative_to(PREFIX):
                    self._copy(Path(file), f"build/{HOST}/lib/{inference.TOOL}/{name}")

    def _add_settings(self) -> None:
        """What this machine decided becomes a choice, since an area's device code must link with the installed."""
        plan = self._plan
        architectures = [name for backend in plan.backends if backend != "cpu" for name in plan.architectures(backend)]
        settings = plan.settings.changed({"backends": plan.backends, "architectures": architectures})
        self._write(f"{_TOP}/build/{SETTINGS}", settings.to_json())
        binaries = [ROOT / file_of(product, variant) for product, variant in plan.builds if product in self._kept]
        libraries = {Path(os.path.normpath(file)) for file in loaded_libraries(*binaries).values()}
        needed = [str(file.relative_to(PREFIX)) for file in sorted(libraries) if file.parent == PREFIX / "lib"]
        self._write(f"{_TOP}/{WHEEL_MARKER}", json.dumps({"prefix": str(PREFIX), "libraries": needed}, indent=1))

    def _programs(self) -> list[str]:
        """Those that exist whichever back end is chosen."""
        found = [
            {file.name for file in self._tree.glob(f"{_TOP}/build/{variant}/bin/*")}
            for variant in (HOST, *self._plan.backends)
        ]
        return sorted(name for name in found[0] | set.intersection(*found[1:]) if re.fullmatch(r"[\w.-]+", name))

    def _add_metadata(self) -> None:
        commands = ["septum", *(name for name in self._programs() if name not in _INTERNAL_PROGRAMS)]
        scripts = "".join(f"{name} = septum.cli:wheel_command\n" for name in commands)
        about = f"{metadata.stem()}.dist-info"
        self._write("septum.pth", f"{_TOP}/build/python\n")  # for `import FWCore.ParameterSet.Config` in any script
        self._write(f"{about}/METADATA", metadata.text())
        self._write(
            f"{about}/WHEEL", f"Wheel-Version: 1.0\nGenerator: septum\nRoot-Is-Purelib: false\nTag: {metadata.TAG}\n"
        )
        self._write(f"{about}/entry_points.txt", f"[console_scripts]\n{scripts}")
        copy_files(ROOT / "LICENSE", self._tree / about / "licenses/LICENSE")
