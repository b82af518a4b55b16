"""Packs a built checkout as a wheel."""

import base64
import csv
import hashlib
import io
import json
import os
import re
import zipfile
from pathlib import Path

from septum.build import generated, goals
from septum.build.packages import Package
from septum.build.plan import Plan, file_of
from septum.build.project import Project
from septum.build.settings import Settings
from septum.build.stamp import files_under
from septum.bundle_writer import FROM_CHECKOUT, loaded_libraries
from septum.errors import SeptumError
from septum.wheel import metadata
from septum.workspace import HOST, PREFIX, ROOT, SETTINGS, WHEEL_MARKER, Workspace

GOALS = {goals.JOBS, goals.BENCHMARKS}

_TOP = "septum/_root"
_TO_BUILD_AREAS = ("SConstruct", "environment.yml")
# The launcher finds these itself, so users need not see them.
_INTERNAL_PROGRAMS = {"septumJoinEvents", "septumMergeRoot", "septumTallyEvents"}
_DATE = (1980, 1, 1, 0, 0, 0)  # the earliest, and always the same, so that equal builds give equal wheels


def write_wheel(checkout: Workspace, folder: Path) -> Path:
    files = _Contents(checkout).files
    wheel = folder / f"{metadata.stem()}-{metadata.TAG}.whl"
    folder.mkdir(parents=True, exist_ok=True)
    draft = wheel.with_name(f".{wheel.name}.{os.getpid()}")
    try:
        _write_archive(draft, files)
        draft.replace(wheel)
    finally:
        draft.unlink(missing_ok=True)
    return wheel


def _write_archive(path: Path, files: dict[str, Path | str]) -> None:
    with zipfile.ZipFile(path, "w") as archive:

        def add(name: str, content: bytes, is_executable: bool = False) -> None:
            entry = zipfile.ZipInfo(name, _DATE)
            entry.external_attr = (0o100755 if is_executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)

        record, record_name = io.StringIO(), f"{metadata.stem()}.dist-info/RECORD"
        for name, source in files.items():
            content = source.encode() if isinstance(source, str) else source.read_bytes()
            add(name, content, isinstance(source, Path) and bool(source.stat().st_mode & 0o100))
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
            csv.writer(record).writerow([name, f"sha256={digest}", len(content)])
        add(record_name, f"{record.getvalue()}{record_name},,\r\n".encode())


class _Contents:
    """Takes whatever is there but tests, so that new packages, programs and jobs need no entry here."""

    def __init__(self, checkout: Workspace) -> None:
        self.files: dict[str, Path | str] = {"septum/__init__.py": Path(__file__).with_name("front.py")}
        self._checkout = checkout
        self._plan = Plan(Project(checkout), Settings.load(checkout))
        project = self._plan.project
        self._kept = [each for each in project.products if not each.is_test or project.serves_benchmarks(each)]
        self._check_built()
        for name in (*FROM_CHECKOUT, *_TO_BUILD_AREAS):
            self._copy(ROOT / name, name)
        for package in self._plan.project.own:
            self._add_sources(package)
        self._copy(checkout.build / "python", "build/python")
        for variant in (HOST, *self._plan.backends):
            self._add_products(variant)
        self._add_settings()
        self._add_metadata()

    def _check_built(self) -> None:
        for product, variant in self._plan.builds:
            if product in self._kept and not (file := ROOT / file_of(product, variant)).exists():
                raise SeptumError(f"{file} is not built: make the wheel without --no-build")

    def _copy(self, source: Path, name: str) -> None:
        """A file or a folder; links become files."""
        for file in map(Path, files_under(source) if source.is_dir() else [str(source)]):
            if file.is_file():
                self.files[os.path.normpath(f"{_TOP}/{name}/{file.relative_to(source)}")] = file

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
        self.files[f"{_TOP}/build/{variant}/lib/{generated.INDEX}"] = generated.INDEX_HEADER + "".join(entries)

    def _add_settings(self) -> None:
        """What this machine decided becomes a choice, since an area's device code must link with the installed."""
        plan = self._plan
        architectures = [name for backend in plan.backends if backend != "cpu" for name in plan.architectures(backend)]
        settings = plan.settings.changed({"backends": plan.backends, "architectures": architectures})
        self.files[f"{_TOP}/build/{SETTINGS}"] = settings.to_json()
        binaries = [ROOT / file_of(product, variant) for product, variant in plan.builds if product in self._kept]
        libraries = {Path(os.path.normpath(file)) for file in loaded_libraries(*binaries).values()}
        needed = [str(file.relative_to(PREFIX)) for file in sorted(libraries) if file.parent == PREFIX / "lib"]
        self.files[f"{_TOP}/{WHEEL_MARKER}"] = json.dumps({"prefix": str(PREFIX), "libraries": needed}, indent=1)

    def _programs(self) -> list[str]:
        """Those that exist whichever back end is chosen."""
        found = [
            {name.rpartition("/")[2] for name in self.files if name.startswith(f"{_TOP}/build/{variant}/bin/")}
            for variant in (HOST, *self._plan.backends)
        ]
        return sorted(name for name in found[0] | set.intersection(*found[1:]) if re.fullmatch(r"[\w.-]+", name))

    def _add_metadata(self) -> None:
        commands = ["septum", *(name for name in self._programs() if name not in _INTERNAL_PROGRAMS)]
        scripts = "".join(f"{name} = septum.cli:wheel_command\n" for name in commands)
        about = f"{metadata.stem()}.dist-info"
        self.files |= {
            "septum.pth": f"{_TOP}/build/python\n",  # for `import FWCore.ParameterSet.Config` in any script
            f"{about}/METADATA": metadata.text(),
            f"{about}/licenses/LICENSE": ROOT / "LICENSE",
            f"{about}/WHEEL": f"Wheel-Version: 1.0\nGenerator: septum\nRoot-Is-Purelib: false\nTag: {metadata.TAG}\n",
            f"{about}/entry_points.txt": f"[console_scripts]\n{scripts}",
        }
