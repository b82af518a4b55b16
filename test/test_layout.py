"""The project's parts depend on each other one way, and as they say."""

import ast
import contextlib
import graphlib
import importlib.util
import re

import pytest

from septum.build import driver, includes
from septum.build.packages import Product
from septum.build.project import Project
from septum.build.settings import Settings
from septum.errors import SeptumError
from septum.testing.fixtures import write_files
from septum.workspace import IS_BUNDLE, ROOT, Workspace

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot read BuildFiles")


def python_modules():
    files = {file.relative_to(ROOT / "python").with_suffix("").parts: file for file in ROOT.glob("python/**/*.py")}
    for file in ROOT.glob("[A-Z]*/*/python/**/*.py"):
        parts = file.relative_to(ROOT).with_suffix("").parts
        files[parts[:2] + parts[3:]] = file
    return {".".join(parts).removesuffix(".__init__"): file for parts, file in files.items()}


def imports_of(name, modules):
    """Wherever they stand: in functions and under TYPE_CHECKING too."""
    package = name if modules[name].stem == "__init__" else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(modules[name].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (inner if (inner := f"{base}.{alias.name}") in modules else base for alias in node.names)


@pytest.mark.parametrize("depth", [None, 2], ids=["files", "folders"])
def test_no_python_imports_form_a_circle(depth):
    def part(name):
        return ".".join(name.split(".")[:depth])

    modules, graph = python_modules(), graphlib.TopologicalSorter()
    assert {"septum.cli", "FWCore.ParameterSet.Config"} <= modules.keys()
    for name in modules:
        graph.add(part(name), *{part(used) for used in imports_of(name, modules) if used in modules} - {part(name)})
    graph.prepare()  # its error names the circle


def test_packages_import_only_the_base_of_septum_which_imports_only_itself():
    """The table of packages says what the base is."""
    table = (ROOT / "docs/architecture.md").read_text("utf-8")
    row = re.search(r"^\| The base of `python/septum` \|(.*?)\.", table, re.MULTILINE)[1]
    modules, base = python_modules(), {f"septum.{name}" for name in re.findall(r"`(\w+)`", row)}
    packages = {name for name in modules if not name.startswith("septum")}
    assert base <= modules.keys() and "septum.backends" in base
    for name in base | packages:
        allowed = base if name in base else base | packages
        assert set(imports_of(name, modules)) & modules.keys() <= allowed, name


def test_a_package_includes_only_what_its_buildfile_uses():
    """Directly or not. Since the build refuses a circle of uses, there is then no circle of includes."""
    project, faults = Project(Workspace(ROOT)), []
    for package in project.own:
        if package.absent_tools:  # some of its sources are not built here
            continue
        for each in includes.foreign_includes(project, package):
            products = [product for product in package.products if product.folder == each.folder]
            if each.folder in ("interface", "src") or not products:
                products = [Product(package, "src", "library", "", "", package.root.scope)]
                products += products[0].for_alpaka_backends()
            if not any(each.owner in project.needs(product).packages for product in products):
                faults.append(f"{each.place}: {each.owner.name}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("file", "header", "is_refused"),
    [
        ("src/b.cc", '"A/Lib/src/Inner.h"', True),
        ("interface/b.h", "<A/Lib/plugins/Inner.h>", True),
        ("test/b.hip.cc", '"../../Lib/src/Inner.h"', True),
        ("src/b.cc", '"A/Lib/test/Inner.h"', True),
        ("test/b.cc", '"A/Lib/test/Inner.h"', False),
        ("src/b.cc", '"A/Lib/interface/detail/Inner.h"', False),
        ("test/b.cc", '"A/User/src/Inner.h"', False),
    ],
)
def test_a_package_is_reached_through_its_interface(tmp_path, file, header, is_refused):
    files = {"A/Lib/BuildFile.xml": "", "A/User/BuildFile.xml": "", f"A/User/{file}": f"// one\n# include {header}\n"}
    project = Project(Workspace(write_files(tmp_path, files)))
    with pytest.raises(SeptumError, match=f"A/User/{file}:2: A/Lib/") if is_refused else contextlib.nullcontext():
        includes.refuse_private_includes(project)


def test_the_build_refuses_a_private_include_in_a_checkout_but_not_in_an_area(tmp_path):
    def build(workspace):
        driver.build(workspace, Settings({"backends": ["cpu"]}, []), "sources", {"A/Lib"}, 1, False)

    files = {"A/Lib/BuildFile.xml": "", "A/User/interface/b.h": '#include "A/Lib/src/Inner.h"'}
    with pytest.raises(SeptumError, match="interface/ alone"):
        build(Workspace(write_files(tmp_path / "checkout", files)))
    build(Workspace.open(str(write_files(tmp_path / "area", files))))
