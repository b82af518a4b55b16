"""The hooks that pip calls. They need nothing beyond the environment, so an installation needs no network."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from septum.errors import did_you_mean
from septum.wheel import metadata
from septum.workspace import PREFIX, ROOT

_SETTINGS = ("backends", "arch", "cxxflags", "tune")  # options of `septum build`

ConfigSettings = Mapping[str, str | list[str]] | None


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: ConfigSettings = None) -> str:
    folder = Path(metadata_directory, f"{metadata.stem()}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text(metadata.text(), "utf-8")
    return folder.name


def build_wheel(
    wheel_directory: str, config_settings: ConfigSettings = None, metadata_directory: str | None = None
) -> str:
    options = []
    for name, value in (config_settings or {}).items():
        if name not in _SETTINGS:
            raise SystemExit(f"septum: '{name}' is none of {', '.join(_SETTINGS)}{did_you_mean(name, _SETTINGS)}")
        options.append(f"--{name}={value if isinstance(value, str) else ' '.join(value)}")
    if options:
        _septum("build", *options)
    _septum("wheel", os.path.abspath(wheel_directory))
    return f"{metadata.stem()}-{metadata.TAG}.whl"


def build_sdist(sdist_directory: str, config_settings: ConfigSettings = None) -> str:
    archive = Path(sdist_directory, f"{metadata.stem()}.tar.gz").absolute()
    about = f"--add-virtual-file={metadata.stem()}/PKG-INFO:{metadata.text()}"
    subprocess.run(["git", "archive", f"--prefix={metadata.stem()}/", about, "-o", archive, "HEAD"], check=True)
    return archive.name


def _septum(*arguments: str) -> None:
    """In the environment that pip runs in, whose libraries the products will need."""
    variables = os.environ | {"SEPTUM_ENV": "system" if Path("/usr") == PREFIX else str(PREFIX)}
    if subprocess.run([ROOT / "septum", *arguments], cwd=ROOT, env=variables).returncode != 0:
        raise SystemExit("septum: the wheel could not be built; the cause is above")
