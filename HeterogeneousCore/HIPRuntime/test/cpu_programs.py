"""Builds small programs for the cpu back end, with the commands that a build uses."""

import os

import pytest

from septum.build import device, tools
from septum.build.toolchain import Compilation, Link
from septum.testing.fixtures import run_checked
from septum.workspace import IS_BUNDLE, ROOT

needs_compiler = pytest.mark.skipif(
    IS_BUNDLE or os.environ.get("SEPTUM_BACKEND", "cpu") != "cpu", reason="builds for the cpu back end"
)


class Builder:
    def __init__(self, folder, *options):
        self.folder = folder
        self.messages = ""
        self._options = ["-std=c++20", "-fPIC", "-Wall", *options]
        self._host = tools.host_toolchain()
        self._toolchain = device.toolchain("cpu", self._host, str(ROOT / "HeterogeneousCore/HIPRuntime"), [])

    def compile(self, name, text):
        """Returns the object, or None if a step fails."""
        (self.folder / name).write_text(text)
        unit = Compilation(name, f"{name}.o", [f"-I{ROOT}", *self._toolchain.preprocessor()], self._options)
        for command in self._toolchain.compile(unit) if ".hip" in name else [self._host.compile(unit)]:
            result = run_checked(command, self.folder, {"CCACHE_NODIRECT": "1"}, None)
            self.messages += result.stderr
            if result.returncode != 0:
                return None
        return unit.target

    def link(self, target, sources, *libraries):
        objects = [self.compile(name, text) for name, text in sources.items()]
        assert all(objects), self.messages
        runtime = f"{os.environ['SEPTUM_BUILD_PATH'].split(':')[-1]}/cpu/lib"
        options = ["-Wl,--no-as-needed", *libraries, f"{runtime}/libHeterogeneousCoreHIPRuntime-cpu.so", "-pthread"]
        options.append(f"-Wl,-rpath,$ORIGIN:{runtime},--allow-shlib-undefined")
        on_host, on_device = ([name for name in objects if (".hip" in name) == wanted] for wanted in (False, True))
        link = Link(target, target, target.endswith(".so"), on_host, on_device, [], options)
        for command in self._toolchain.link(link):
            run_checked(command, self.folder, None, 0)
        return self.folder / target

    def output(self, text, *libraries):
        program = self.link("program", {"program.hip.cc": text}, *libraries)
        return run_checked([program], self.folder, None, 0).stdout
