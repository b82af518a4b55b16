"""Packs a build, with the libraries that it needs, for a host with no compiler and no network."""

import compileall
import dataclasses
import json
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
from pathlib import Path

from septum.build import ctest_file, generated, goals
from septum.build.packages import Package, Product
from septum.build.plan import Plan, file_of
from septum.build.project import Project
from septum.build.settings import Settings
from septum.build.stamp import files_under
from septum.errors import SeptumError, say
from septum.files import check_writable, staged
from septum.known_backends import GPUS
from septum.testing import catalogue
from septum.workspace import BUILD, BUNDLE_MARKER, HOST, IS_BUNDLE, IS_WHEEL, ROOT, Workspace

_ENDINGS = (".tar.gz", ".tgz")
FROM_CHECKOUT = ("septum", "conftest.py", "pyproject.toml", "README.md", "LICENSE", "python", "config", "docs")
# The C library, Python, the GPU's driver and AMD's runtime, which must match its driver.
_OF_DRIVERS = "|".join(gpu.machines_library for gpu in GPUS.values())
_HOSTS_OWN = re.compile(rf"(ld-linux.*|lib(c|m|mvec|dl|rt|util|pthread|python.*|{_OF_DRIVERS}))\.so")
_ROOT_CORE = "libCore.so"  # every library of ROOT needs it
_LOADED_ON_DEMAND = {"libtbb.so.12": "libtbbmalloc.so.2"}


def check_request(output: str) -> None:
    """Before a build that may take minutes."""
    if IS_BUNDLE:
        raise SeptumError("a bundle cannot make another: copy the archive instead")
    if IS_WHEEL:
        raise SeptumError("a bundle is made from a checkout, not from an installed wheel")
    if not os.path.basename(output).lstrip(".").endswith(_ENDINGS):
        raise SeptumError(f"'{output}' must be a name that ends in {' or '.join(_ENDINGS)}")
    check_writable(output)


def write_bundle(workspace: Workspace, output: str, with_inference: bool = False) -> None:
    archive = Path(output)
    name = archive.name.removesuffix(".tar.gz").removesuffix(".tgz")
    with staged(archive, archive.name) as draft:
        bundle = _Bundle(workspace, draft.with_name(name), with_inference)
        bundle.fill()
        with tarfile.open(draft, "w:gz", compresslevel=6) as tar:
            tar.add(bundle.top, name, filter=_without_owner)
    if bundle.left_out:
        say(f"left out, for needing ROOT: {', '.join(sorted({product.name for product in bundle.left_out}))}")
    if not with_inference:
        say("left out, unless you give --inference: ONNX Runtime and ONNXProducer")
    if bundle.is_tuned:
        say("warning: this build is tuned for this processor, and may crash on another; build --tune '' undoes that")
    size = archive.stat().st_size / 2**20
    say(f"wrote {archive} ({size:.1f} MiB; {', '.join(bundle.backends)}): unpack it and use {name}/septum")


class _Bundle:
    """An area's packages join the installation's, so that a bundle is always one tree."""

    def __init__(self, workspace: Workspace, top: Path, with_inference: bool) -> None:
        self.workspace = workspace
        self.top = top
        self._unwanted = [] if with_inference else [goals.INFERENCE]
        self.left_out: set[Product] = set()
        settings = Settings.load(workspace.layers[-1])
        self.backends = settings.backends()
        self.is_tuned = bool(settings.tuning_flags)
        self._plans = [Plan(Project(layer), settings) for layer in workspace.layers]
        self._programs = {
            name: _output(self._plans[0].host.cxx, f"-print-prog-name={name}").strip() for name in ("readelf", "strip")
        }
        self._index = {variant: [generated.INDEX_HEADER] for variant in (HOST, *self.backends)}

    def fill(self) -> None:
        self.top.mkdir()
        for name in FROM_CHECKOUT:
            self._copy(ROOT / name, name)
        self._copy(self.workspace.source / "test", "test")
        hidden: list[str] = []
        for plan in self._plans:
            for package in plan.project.own:
                if package.name not in (*hidden, *self._unwanted):
                    self._add_package(plan, package)
            self._add_python(plan.project.workspace, hidden)
            hidden = plan.project.hidden
        for variant, parts in self._index.items():
            self._write(f"build/{variant}/lib/{generated.INDEX}", "".join(parts))
        self._write(f"build/{catalogue.BUNDLED}", json.dumps(self._tests(), indent=1))
        self._write(f"build/{ctest_file.FILE}", ctest_file.text_for_bundle())
        self._write(BUNDLE_MARKER, sysconfig.get_python_version() + "\n")
        for folder in ("python", "build/python"):
            compileall.compile_dir(self.top / folder, quiet=2, stripdir=str(self.top))

    def _write(self, name: str, text: str) -> None:
        (self.top / name).parent.mkdir(parents=True, exist_ok=True)
        (self.top / name).write_bytes(os.fsencode(text))

    def _copy(self, source: Path, name: str) -> None:
        copy_files(source, self.top / name, unless_ending=(".root", *_ENDINGS))

    def _add_python(self, layer: Workspace, hidden: list[str]) -> None:
        for folder in layer.build.glob("python/*/*"):
            name = str(folder.relative_to(layer.build))
            if name.removeprefix("python/") not in hidden and folder.name != "__pycache__":
                self._copy(folder, f"build/{name}")

    def _add_package(self, plan: Plan, package: Package) -> None:
        layer = plan.project.workspace
        self._copy(layer.top / package.path, package.name)
        for script in generated.scripts(layer.top / package.path):
            self._copy(script, f"build/{HOST}/bin/{script.name}")
        products = [product for product in package.products if layer is self.workspace or self._serves(plan, product)]
        for product, variant in plan.builds:
            if product in products:
                self._add_product(layer, product, variant)
        kept = [product for product in products if product not in self.left_out]
        for variant, parts in self._index.items():
            parts.append(generated.index_entry(plan, package, kept, variant))

    def _serves(self, plan: Plan, product: Product) -> bool:
        """Whether an area's bundle needs this installed product. The area's index names the test plugins it hides."""
        if not plan.project.serves_benchmarks(product):
            return not product.is_test
        index = (self.workspace.build / HOST / "lib" / generated.INDEX).read_bytes()
        return product.kind != "plugin" or os.fsencode(f"\npackage\t{product.package.name}/test\n") not in index

    def _add_product(self, layer: Workspace, product: Product, variant: str) -> None:
        file = layer.top / file_of(product, variant)
        if not file.exists():
            raise SeptumError(f"{file} is not built: make the bundle without --no-build")
        found = loaded_libraries(file)
        if any(name.startswith(_ROOT_CORE) for name in found):
            self.left_out.add(product)
            return
        self._add_stripped(file, f"build/{file.relative_to(layer.top / BUILD)}")
        self._add_dependencies(file, found)

    def _add_dependencies(self, file: Path, found: dict[str, str]) -> None:
        builds = [layer.build.resolve() for layer in self.workspace.layers]
        for name in re.findall(r"\(NEEDED\).*\[(.*)\]", _output(self._programs["readelf"], "-d", str(file))):
            if _HOSTS_OWN.match(name) or (self.top / f"build/{HOST}/lib/{name}").exists():
                continue
            if name not in found:
                raise SeptumError(f"{file} needs {name}, which cannot be found")
            library = Path(found[name]).resolve()
            if not any(map(library.is_relative_to, builds)):
                self._add_stripped(library, f"build/{HOST}/lib/{name}")
                self._add_dependencies(library, found)
                if (extra := _LOADED_ON_DEMAND.get(name)) and library.with_name(extra).exists():
                    self._add_stripped(library.with_name(extra), f"build/{HOST}/lib/{extra}")

    def _add_stripped(self, file: Path, name: str) -> None:
        (self.top / name).parent.mkdir(parents=True, exist_ok=True)
        _output(self._programs["strip"], "--strip-unneeded", "-o", str(self.top / name), str(file))
        (self.top / name).chmod(0o755)

    def _tests(self) -> list[dict[str, object]]:
        """Those that need ROOT stay listed, so that they are reported as skipped."""
        absent = {f"{each.package.name}/test/{each.name}" for each in self.left_out if each.is_test}
        for package in self._plans[0].project.own:
            for_jobs = {product for product in package.products if not product.is_test}
            if for_jobs and for_jobs <= self.left_out:
                absent.add(package.name)
        return [
            dataclasses.asdict(test)
            | ({"skip": "a bundle has no ROOT"} if {test.name, test.name.split("/test/")[0]} & absent else {})
            for test in catalogue.declared(self.workspace)
            if test.name.split("/test/")[0] not in self._unwanted
        ]


def copy_files(source: Path, target: Path, unless_ending: tuple[str, ...] = ()) -> None:
    """A file or a folder, if it exists; links become files."""
    for file in map(Path, files_under(source) if source.is_dir() else [str(source)]):
        if file.is_file() and not file.name.endswith(unless_ending):
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)


def loaded_libraries(*files: Path) -> dict[str, str]:
    """The path of each library that these need, directly or not, by its name."""
    return dict(re.findall(r"^\t(\S+) => (/.*) \(0x", _output("ldd", *map(str, files)), re.MULTILINE))


def _without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def _output(*command: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"} | {"LC_ALL": "C"}
    result = subprocess.run(command, capture_output=True, env=environment)
    if result.returncode != 0:
        raise SeptumError(f"{' '.join(command)} failed: {os.fsdecode(result.stderr).strip()}")
    return os.fsdecode(result.stdout)
