"""Runs clang-tidy on the sources of compilation databases, but for those whose very text it has passed before."""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_CONFIGURATION = ".clang-tidy"
_LAUNCH = re.compile(r"<<<.*?>>>", re.DOTALL)
# The flags that decide what the code means; the others are g++'s own business.
_MEANING = re.compile(r"-std=|-[IDU]|-pthread")
_MEANING_WITH_VALUE = ("-isystem", "-idirafter", "-include")


def output(*command: str) -> str:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result.stdout + result.stderr


@functools.cache
def system_headers(compiler: str) -> list[str]:
    """Flags that give clang the libraries of this g++, but not its built-in headers."""
    listing = output(compiler, "-xc++", "-E", "-v", "-").split("#include <...> search starts here:")[1]
    folders = map(os.path.normpath, listing.split("End of search list.")[0].split())
    libraries = [folder for folder in folders if not re.search(r"/gcc/[^/]+/[^/]+/include(-fixed)?$", folder)]
    flags = [("-isystem" if "/c++" in folder else "-idirafter", folder) for folder in libraries]
    return ["-nostdlibinc", *(word for flag in flags for word in flag)]


@functools.cache
def digest(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


def without_launches(files: list[str], scratch: Path) -> Path:
    """An overlay in which <<<...>>> is blank. A launch is then a call, and device code is plain C++."""
    roots = []
    for number, file in enumerate(files):
        if _LAUNCH.search(text := Path(file).read_text("utf-8")):
            copy = scratch / str(number)
            copy.write_text(_LAUNCH.sub(lambda launch: re.sub(r"[^\s\\]", " ", launch[0]), text), "utf-8")
            roots.append({"type": "file", "name": os.path.abspath(file), "external-contents": str(copy)})
    overlay = scratch / "overlay.json"
    overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": roots}))
    return overlay


def check(source: str, command: list[str], version: str, passed: Path) -> bool:
    compiler, flags = command[0], []
    for previous, word in zip(command, command[1:], strict=False):
        if _MEANING.match(word) or word in _MEANING_WITH_VALUE or previous in _MEANING_WITH_VALUE:
            flags.append(word)
    # -M, not -MM: the project's own HIP headers are system headers.
    read = output(compiler, *flags, "-M", source).replace("\\\n", " ").split()[1:]
    key = [version, flags, *map(digest, [_CONFIGURATION, __file__, *read])]
    marker = passed / hashlib.sha256(repr(key).encode()).hexdigest()
    if marker.exists():
        return True
    with tempfile.TemporaryDirectory() as scratch:
        overlay = without_launches([file for file in read if not os.path.isabs(file)], Path(scratch))
        tidy = ["clang-tidy", "--quiet", f"--config-file={_CONFIGURATION}", f"--vfsoverlay={overlay}", source]
        result = subprocess.run([*tidy, "--", "-w", *flags, *system_headers(compiler)], capture_output=True, text=True)
    if result.returncode == 0:
        marker.touch()
    else:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder in which to remember what has passed")
    parser.add_argument("databases", type=Path, nargs="+", help="the first that has a source gives its flags")
    parser.add_argument("--only", default="", help="the start of the sources' paths")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    entries = [entry for database in reversed(options.databases) for entry in json.loads(database.read_bytes())]
    commands = {entry["file"]: entry["arguments"] for entry in entries if entry["file"].startswith(options.only)}
    run = functools.partial(check, version=output("clang-tidy", "--version"), passed=options.cache)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(run, commands, commands.values()))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
