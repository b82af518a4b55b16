"""Where sources and products are, and the variables that let programs find them."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from septum.errors import SeptumError
from septum.known_backends import BACKENDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ROOT = Path(__file__).absolute().parents[2]
PREFIX = Path(sys.base_prefix)  # a virtual environment has no compiler or libraries of its own
BUNDLE_MARKER = "bundle-python-version"
IS_BUNDLE = (ROOT / BUNDLE_MARKER).exists()
WHEEL_MARKER = "wheel.json"
IS_WHEEL = (ROOT / WHEEL_MARKER).exists()  # installed by pip; it builds areas, but never itself
USES_SYSTEM = os.environ.get("SEPTUM_ENV") == "system" and not IS_BUNDLE and not IS_WHEEL

HOST = "host"
VARIANTS = (HOST, *BACKENDS)

# An event's products are all freed together, and glibc keeps only 7 blocks of a size for a thread to reuse cheaply.
_MALLOC_CACHE = "glibc.malloc.tcache_count=1024"

# Objects made with the system's libraries do not mix with the environment's.
BUILD = "build/system" if USES_SYSTEM else "build"
# An area reaches the installation through links in this folder, one for each package that it does not hide.
INSTALLED = f"{BUILD}/installed"
PACKAGE_LIST = "conda-packages.txt"
# In the build folder:
TOOL_VARIABLES = "tool-variables.json"
SETTINGS = "settings.json"

_PACKAGE_MARKS = (
    "BuildFile.xml",
    "BuildFile",
    "interface/",
    "plugins/",
    "python/",
    "bin/BuildFile.xml",
    "test/BuildFile.xml",
)
# A shell set up for CMSSW, ROOT or another compiler has its own of these on LD_LIBRARY_PATH.
_LIBRARIES_WITH_RIVALS = ("libFWCoreFramework.so", "libCore.so", "libstdc++.so.6", "libtbb.so.12", "libpython3.so")


class Workspace:
    """The installation (a checkout, a wheel or a bundle), or a user's area on top of it."""

    def __init__(self, top: Path, installation: Workspace | None = None) -> None:
        if ":" in str(top):
            raise SeptumError(f"'{top}' holds a colon, which search paths cannot express: rename the folder")
        self.top = top
        self.installation = installation
        self.source = top / "src" if installation and (top / "src").is_dir() else top
        self.build = top / BUILD

    @staticmethod
    def open(area: str | None, may_be_new: bool = False) -> Workspace:
        """Without an `area`, the one that holds the current folder, if any does."""
        checkout = Workspace(ROOT)
        if area is None and (area := area_around()) is None:
            return checkout
        top = Path(area).resolve()
        if not area or not (top.is_dir() or (may_be_new and not top.exists())):
            raise SeptumError(f"the area '{area}' is not a folder")
        if top == ROOT:
            return checkout
        workspace = Workspace(top, checkout)
        if not may_be_new and not any(workspace.package_names()):
            raise SeptumError(
                f"the area '{area}' has no package: expected Subsystem/Package/ in it or in its src/, "
                "with a BuildFile.xml, plugins/ or python/"
            )
        return workspace

    @property
    def layers(self) -> list[Workspace]:
        """In the order in which they are searched."""
        return [self, self.installation] if self.installation else [self]

    @property
    def build_path(self) -> list[str]:
        return [str(layer.build) for layer in self.layers]

    def package_names(self) -> Iterator[str]:
        for subsystem in _folders(self.source):
            if subsystem == "build" or not (self.installation or subsystem[0].isupper()):
                continue
            for package in _folders(self.source / subsystem):
                name = f"{subsystem}/{package}"
                if any(os.path.exists(f"{self.source}/{name}/{mark}") for mark in _PACKAGE_MARKS):
                    if package in ("plugins", "bin", "test"):
                        raise SeptumError(
                            f"{self.source / subsystem} looks like a package, but a package is two folders deep: "
                            f"move it to Subsystem/{subsystem}"
                        )
                    yield name

    def build_files(self) -> Iterator[Path]:
        for name in self.package_names():
            for pattern in ("BuildFile*", "*/BuildFile*"):
                yield from (self.source / name).glob(pattern)

    def tool_descriptions(self) -> list[Path]:
        """An area's list of packages and its tool files, which may lie beside src/ or in it."""
        folders = dict.fromkeys((self.top, self.source)) if self.installation else {}
        files = (file for each in folders for file in (each / PACKAGE_LIST, *sorted(each.glob("tools/[!.#]*.xml"))))
        return [file for file in files if file.is_file()]

    def remembered_settings(self) -> tuple[dict[str, list[str]], list[str]]:
        """The options that `septum build` was given, and the back ends that the first build found."""
        try:
            settings = json.loads((self.build / SETTINGS).read_bytes())
            return dict(settings["chosen"]), settings["found"]
        except FileNotFoundError:
            return {}, []
        except (ValueError, KeyError, TypeError):
            raise SeptumError(
                f"{self.build / SETTINGS} is damaged: delete it to return to the default back ends"
            ) from None

    def variables(self, backend: str | None = None) -> dict[str, str]:
        """What must be set for the built programs to run. Without a back end, each job chooses its own."""
        builds = self.build_path
        variants = [backend, HOST] if backend else [HOST]
        programs = [f"{build}/{variant}/{kind}" for build in builds for variant in variants for kind in ("bin", "test")]
        search_paths = {
            "PATH": [*programs, os.path.dirname(sys.executable), *([] if IS_BUNDLE else [f"{PREFIX}/bin"])],
            "PYTHONPATH": [*(f"{build}/python" for build in builds), str(ROOT / "python")],
            "CMSSW_SEARCH_PATH": [str(layer.source) for layer in self.layers],
            "LD_LIBRARY_PATH": self._library_path(),
        }
        result = {
            name: ":".join(dict.fromkeys([*folders, *_inherited(name)]))
            for name, folders in search_paths.items()
            if folders or name in os.environ
        }
        result |= {"SEPTUM_BUILD_PATH": ":".join(builds), "SEPTUM_PYTHON": sys.executable}
        if "tcache_count" not in (tunables := os.environ.get("GLIBC_TUNABLES", "")):
            result["GLIBC_TUNABLES"] = f"{_MALLOC_CACHE}:{tunables}".rstrip(":")
        if backend:
            result["SEPTUM_BACKEND"] = backend
        if accelerator := os.environ.get("SEPTUM_ACCELERATOR"):
            result["SEPTUM_ACCELERATOR"] = accelerator
        if self.source != self.top:
            result["CMSSW_BASE"] = str(self.top)
        if not IS_BUNDLE and not USES_SYSTEM:
            result["PYTHONNOUSERSITE"] = "1"
        return self._with_tool_variables(result) | self._sanitizer_variables()

    def _with_tool_variables(self, variables: dict[str, str]) -> dict[str, str]:
        if self.installation and (file := self.build / TOOL_VARIABLES).exists():
            for name, value, is_path in json.loads(file.read_bytes()):
                rest = variables.get(name, os.environ.get(name, "")).split(":") if is_path else []
                variables[name] = ":".join(dict.fromkeys([value, *filter(None, rest)]))
        return variables

    def _sanitizer_variables(self) -> dict[str, str]:
        """A report ends the program with a status that no job has. The user's own options come later, and win."""
        if not self.layers[-1].remembered_settings()[0].get("sanitize"):
            return {}
        own = {
            "TSAN_OPTIONS": f'exitcode=111 halt_on_error=1 suppressions="{ROOT}/python/septum/build/tsan.supp"',
            "ASAN_OPTIONS": "exitcode=111",
            "LSAN_OPTIONS": f'print_suppressions=0 suppressions="{ROOT}/python/septum/build/lsan.supp"',
        }
        return {name: f"{text} {os.environ.get(name, '').removeprefix(text)}".strip() for name, text in own.items()}

    def _library_path(self) -> list[str]:
        """Run paths find every library, so this is needed only to put one library before another."""
        folders = [f"{self.build}/{variant}/lib" for variant in VARIANTS] if self.installation else []
        own = f"{self.layers[-1].build}/{HOST}/lib"
        if IS_BUNDLE:
            from septum.bundle import libpython_path

            return [own, *libpython_path()]
        rivals = (f"{folder}/{name}" for folder in _inherited("LD_LIBRARY_PATH") for name in _LIBRARIES_WITH_RIVALS)
        if any(map(os.path.exists, rivals)) or (IS_WHEEL and _run_paths_miss_environment()):
            folders += [own] if Path("/usr") == PREFIX else [own, f"{PREFIX}/lib"]
        return folders

    def environment(self, backend: str | None = None) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "SEPTUM_BACKEND")}
        return inherited | self.variables(backend)


def area_around() -> str | None:
    """The nearest folder, from the current one upwards, that has been built as an area or looks like one."""
    try:
        here = Path.cwd()
    except OSError:  # it has been deleted
        return None
    for folder in () if IS_BUNDLE else (here, *here.parents):
        if os.path.exists(folder / "python/septum/workspace.py"):
            return None
        sources = folder / "src" if os.path.isdir(folder / "src") else folder
        if os.path.isdir(folder / INSTALLED) and any(Workspace(folder, Workspace(ROOT)).package_names()):
            return str(folder)
        # Only the way up is searched, since the folders above may be huge, and hold packages by chance.
        below = here.relative_to(sources).parts if here.is_relative_to(sources) else ()
        if (folder == here or below) and not _is_home(folder) and _has_package(sources, below[:1]):
            is_src = folder.name == "src" and not _is_home(folder.parent)
            return str(folder.parent if is_src else folder)
    return None


def find_job(name: str) -> str:
    """config/NAME.py is the installation's from any folder, unless that has its own."""
    is_ready = os.path.dirname(os.path.normpath(name)) == "config" and (ROOT / name).is_file()
    return str(ROOT / name) if is_ready and not os.path.lexists(name) else name


def launcher_command() -> str:
    """What to type in the current folder to start this installation."""
    import shlex
    import shutil

    launcher = ROOT / "septum"
    if os.path.samefile(".", ROOT):
        return "./septum"
    on_path = shutil.which("septum")
    return "septum" if on_path and (IS_WHEEL or launcher.samefile(on_path)) else shlex.quote(str(launcher))


def _is_home(folder: Path) -> bool:
    return str(folder) == os.path.realpath(os.path.expanduser("~"))


def _has_package(sources: Path, subsystems: Sequence[str]) -> bool:
    """Stricter than for a folder that the user has named: there must be capitals and a BuildFile."""
    return any(
        os.path.exists(f"{sources}/{subsystem}/{package}/{part}/BuildFile.xml")
        for subsystem in subsystems or _folders(sources)
        if subsystem[0].isupper()
        for package in _folders(sources / subsystem)
        if package[0].isupper()
        for part in (".", "plugins", "bin", "test")
    )


def check_wheels_environment() -> None:
    if missing := [
        os.path.basename(file) for file in _wheel_marker()["libraries"] if not os.path.exists(PREFIX / file)
    ]:
        raise SeptumError(
            f"this wheel was built against {', '.join(missing)}, which {PREFIX} lacks: install it in an environment "
            f"made from {ROOT}/environment.yml, with the same versions, or build it again in this one"
        )


def _run_paths_miss_environment() -> bool:
    """A wheel's lead to the environment that holds it, and then to the one that it was built in."""
    return _wheel_marker()["prefix"] != str(PREFIX) and ROOT.parents[3] != PREFIX / "lib"


def _wheel_marker() -> Any:
    return json.loads((ROOT / WHEEL_MARKER).read_bytes())


def _folders(parent: Path) -> list[str]:
    try:
        with os.scandir(parent) as entries:
            return sorted(entry.name for entry in entries if entry.is_dir() and not entry.name.startswith("."))
    except PermissionError:  # such as lost+found
        return []


def _inherited(variable: str) -> list[str]:
    """A search path's entries, less the products of whichever workspace was active before."""
    earlier = tuple(f"{build}/" for build in os.environ.get("SEPTUM_BUILD_PATH", "").split(":") if build)
    entries = os.environ.get(variable, os.defpath if variable == "PATH" else "").split(":")
    return [entry for entry in entries if entry and not entry.startswith(earlier)]
