"""The host compiler for a CUDA toolkit that refuses the environment's."""

import dataclasses

import pytest

from septum.build import extras, settings, tools
from septum.build.device._cuda_host import host_compiler_for
from septum.errors import SeptumError
from septum.testing.fixtures import write_files
from septum.workspace import IS_BUNDLE

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")


@pytest.fixture
def host(tmp_path, monkeypatch):
    """g++ 14, with nothing else on PATH."""
    write_files(tmp_path, {"bin/g++": "#!/bin/sh\necho 14.2.0\n"})
    result = dataclasses.replace(tools.host_toolchain(), cxx=str(tmp_path / "bin/g++"), prefix=str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return result


def toolkit(folder, newest):
    files = {"include/crt/host_config.h": f"#if __GNUC__ > {newest}\n#error\n#endif\n", "bin/nvcc": "#!/bin/sh\n"}
    return write_files(folder / "cuda", files)


def test_a_toolkit_that_accepts_the_environments_compiler_gets_it(host, tmp_path):
    assert host_compiler_for(toolkit(tmp_path, 14), host) == host.cxx


def test_an_older_compiler_is_installed_once(host, tmp_path, monkeypatch):
    script = f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n/bin/mkdir -p "$8"\n'
    write_files(tmp_path, {"bin/micromamba": script, "conda-meta/history": ""})
    monkeypatch.setattr(extras, "PREFIX", tmp_path)
    compilers = {host_compiler_for(toolkit(tmp_path, 13), host) for _ in range(2)}
    assert compilers == {str(extras.prefix_of(["gxx=13"]) / "bin/g++")}
    [call] = (tmp_path / "calls").read_text().splitlines()
    assert call.endswith(" gxx=13")


def test_with_the_systems_packages_an_older_compiler_is_looked_for(host, tmp_path):
    system = dataclasses.replace(host, prefix="/usr")
    with pytest.raises(SeptumError, match=r"accepts g\+\+ up to 13, .* is 14: install g\+\+-13"):
        host_compiler_for(toolkit(tmp_path, 13), system)
    write_files(tmp_path, {"bin/g++-12": "#!/bin/sh\n"})
    assert host_compiler_for(toolkit(tmp_path, 13), system) == str(tmp_path / "bin/g++-12")


def test_without_a_compiler_that_it_accepts_the_cpu_is_used_and_the_cause_is_told(host, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_PATH", str(toolkit(tmp_path, 13)))
    monkeypatch.setattr(tools, "host_toolchain", lambda: host)
    monkeypatch.setattr(settings, "has_driver", lambda backend: backend == "cuda")
    found = settings.Settings({}, [])
    assert found.backends() == ["cpu"]
    assert "accepts g++ up to 13" in found.obstacle("cuda")
