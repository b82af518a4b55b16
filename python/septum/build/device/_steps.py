"""The steps of a GPU build that no vendor's tool does. The build rules run them as commands."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from septum.errors import say

from ._split import for_dependants, hide_device_symbols


def _ar(cxx: str, *arguments: str | Path, cwd: Path | None = None) -> None:
    program = subprocess.check_output([cxx, "-print-prog-name=ar"], text=True).strip()
    subprocess.run([program, *arguments], check=True, cwd=cwd)


def _hide(path: str) -> None:
    Path(path).write_bytes(hide_device_symbols(Path(path).read_bytes()))


def _archive(cxx: str, target: str, *objects: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        members = [Path(folder, f"{index}-{Path(path).name}") for index, path in enumerate(objects)]
        for path, member in zip(objects, members, strict=True):
            member.write_bytes(for_dependants(Path(path).read_bytes()))
        Path(target).unlink(missing_ok=True)
        _ar(cxx, "qcDS", target, *members)


def _link(cxx: str, folder: str, *arguments: str) -> None:
    """Unpacks the archives, since the device link and the host link must take exactly the same members."""
    separator = arguments.index("--")
    shutil.rmtree(folder, ignore_errors=True)
    Path(folder).mkdir(parents=True)
    objects = []
    for index, path in enumerate(arguments[:separator]):
        if path.endswith(".a"):
            members = Path(folder, str(index))
            members.mkdir()
            _ar(cxx, "x", Path(path).absolute(), cwd=members)
            objects += sorted(map(str, members.iterdir()))
        else:
            objects.append(path)
    Path(folder, "objects").write_text("".join(re.sub(r"""[\s\\"']""", r"\\\g<0>", path) + "\n" for path in objects))
    subprocess.run([*arguments[separator + 1 :], *objects], check=True)


def _main(step: str, *arguments: str) -> int:
    try:
        if step == "hide":
            _hide(*arguments)
        else:
            (_archive if step == "archive" else _link)(*arguments)
    except subprocess.CalledProcessError as error:
        return error.returncode
    except (OSError, ValueError) as error:
        say(f"cannot {step} device code: {error}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(_main(*sys.argv[1:]))
