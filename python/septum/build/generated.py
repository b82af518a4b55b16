"""The files that need no compiler: forwarding headers, the Python tree, scripts and the plugin indexes."""

import compileall
import json
import os
from collections.abc import Iterator
from pathlib import Path

from septum.build import tools
from septum.build.packages import Package
from septum.build.plan import CATCH2_MAIN, Plan, file_of, fragment_of, generated_python_of
from septum.build.project import Project
from septum.build.stamp import files_under, write_if_changed
from septum.build.tree import Tree, write_link
from septum.errors import SeptumError
from septum.workspace import BUILD, HOST, ROOT, VARIANTS

INDEX = "plugins.index"
_CATCH2_VERSION3_HEADERS = """catch_all catch_test_macros catch_approx catch_session catch_template_test_macros
    generators/catch_generators generators/catch_generators_all generators/catch_generators_range
    matchers/catch_matchers matchers/catch_matchers_all matchers/catch_matchers_exception matchers/catch_matchers_string
    matchers/catch_matchers_floating_point matchers/catch_matchers_vector"""


def write_headers(project: Project) -> list[Path]:
    top = project.workspace.top
    includes: dict[str, list[str]] = {}
    for package in project.packages.values():
        for real, aliases in package.aliases.headers.items():
            if not (top / package.path / real).is_file():
                raise SeptumError(f"{package.path}/aliases.toml: there is no header '{real}'")
            for alias in aliases:
                includes.setdefault(alias, []).append(f'#include "{package.name}/{real}"\n')
    tree = Tree(project.workspace.build / "include")
    # No `#pragma once`: g++ takes two files of the same content and time for one.
    for alias, lines in includes.items():
        tree.text(alias, "".join(lines))
    for name, text in _catch2_files().items():
        tree.text(os.path.relpath(f"{tools.CATCH2_HEADERS}/{name}", f"{BUILD}/include"), text)
    return tree.write()


def _catch2_files() -> dict[str, str]:
    if tools.catch2_version() == 3:
        old_style = "#include <catch2/catch_all.hpp>\nusing Catch::Approx;\n"
        return {"catch.hpp": old_style, "catch2/catch.hpp": old_style}
    headers = [f"catch2/{name}.hpp" for name in _CATCH2_VERSION3_HEADERS.split()]
    return dict.fromkeys(headers, "#include <catch.hpp>\n") | {
        "catch.hpp": Path(__file__).with_name("catch2_version2.h").read_text("utf-8"),
        os.path.basename(CATCH2_MAIN): "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n",
    }


def write_python(plan: Plan) -> list[Path]:
    """Subsystems are namespace packages, so that an area adds to them; a package of the area hides its namesake."""
    workspace = plan.project.workspace
    tree = Tree(workspace.build / "python")
    for package in plan.project.own:
        folder = workspace.top / package.path / "python"
        for file in files_under(folder):
            tree.link(f"{package.name}/{os.path.relpath(file, folder)}", Path(file))
    for package in plan.project.own:
        _add_generated_python(tree, plan, package)
        for real, aliases in package.aliases.python.items():
            module = f"{package.name.replace('/', '.')}.{real}"
            text = f"import importlib\nimport sys\n\nsys.modules[__name__] = importlib.import_module({module!r})\n"
            for alias in aliases:
                tree.text(alias.replace(".", "/") + ".py", text)
    folders = {"/".join(name.split("/")[:2]) for name in tree.entries if name.count("/") > 1}
    for name in sorted(folders.union(plan.project.hidden)):
        tree.text(f"{name}/__init__.py", "")
    files = tree.write()
    # Jobs then start quickly in a read-only tree too. A faulty file is reported when a job imports it.
    compileall.compile_dir(tree.folder, quiet=2)
    if not workspace.installation:
        compileall.compile_dir(ROOT / "python/septum", quiet=2)
    return files


def _add_generated_python(tree: Tree, plan: Plan, package: Package) -> None:
    top = plan.project.workspace.top
    types = set()
    for product, variant in plan.builds:
        if product.package is package and (top / fragment_of(product, variant)).exists():
            for file in sorted((top / generated_python_of(product, variant)).glob("*.py")):
                tree.text(f"{package.name}/{file.name}", os.fsdecode(file.read_bytes()))
                if not file.name.endswith("_cfi.py"):
                    types.add(file.stem)
    if types:
        tree.text(f"{package.name}/modules.py", "".join(f"from .{name} import {name}\n" for name in sorted(types)))


def write_scripts(project: Project) -> list[Path]:
    links = []
    for package in project.own:
        for script in _scripts(project.workspace.top / package.path):
            links.append(project.workspace.build / HOST / "bin" / script.name)
            write_link(links[-1], script)
    return links


def _scripts(package: Path) -> Iterator[Path]:
    for folder in ("bin", "scripts"):
        for file in map(Path, files_under(package / folder)):
            if file.parent.name == folder and os.access(file, os.X_OK):
                with file.open("rb") as stream:
                    if stream.read(2) == b"#!":
                        yield file


def write_indexes(plan: Plan) -> list[Path]:
    workspace = plan.project.workspace
    indexes = []
    for variant in (HOST, *plan.backends):
        parts = ["septum-plugin-index 1\n"]
        for package in plan.project.own:
            parts.append(f"package\t{package.name}\n")
            for product in package.products:
                fragment = fragment_of(product, variant)
                files = (workspace.top / fragment, workspace.top / file_of(product, variant))
                if fragment in plan.steps and all(file.exists() for file in files):
                    parts.append(os.fsdecode(files[0].read_bytes()))
        indexes.append(workspace.build / variant / "lib" / INDEX)
        write_if_changed(indexes[-1], "".join(parts))
    return indexes


def remove_obsolete(plan: Plan, keep: list[Path]) -> None:
    """Products whose package, BuildFile entry or back end has gone must not be found by a job."""
    workspace = plan.project.workspace
    wanted = {*keep, *(workspace.top / target for target in plan.steps)}
    for variant in VARIANTS:
        for folder in ("lib", "bin", "test"):
            for file in (workspace.build / variant / folder).glob("*"):
                if file not in wanted and not file.is_dir():
                    file.unlink()


def write_compilation_database(plan: Plan) -> None:
    """For editors and clang-tidy: one host command for each source."""
    workspace = plan.project.workspace
    entries = [
        {"directory": str(workspace.top), "file": source, "arguments": command[len(plan.host.ccache) :]}
        for source, command in plan.editor_commands.items()
    ]
    write_if_changed(workspace.build / "compile_commands.json", json.dumps(entries, indent=1))
