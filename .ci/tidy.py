"""Runs clang-tidy on the sources of compilation databases, but for those whose very text it has passed before."""

import argparse
import functools
import hashlib
import itertools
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
# The flags that decide what the code means, as plain C++.
_MEANING = re.compile(r"-std=|-[IDU]|-pthread")
_MEANING_WITH_VALUE = ("-isystem", "-idirafter", "-include")


def output(*command: str) -> str:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result.stdout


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


def units(databases: list[Path], only: str) -> list[tuple[list[str], list[str]]]:
    """Sources with their command, less the files. Those compiled as one are checked as one, to parse headers once."""
    entries = {entry["file"]: entry for database in reversed(databases) for entry in json.loads(database.read_bytes())}
    by_object: dict[str, tuple[list[str], list[str]]] = {}
    for source, entry in entries.items():
        if source.startswith(only):
            *command, _, _, _, target = entry["arguments"]  # -c SOURCE -o TARGET
            by_object.setdefault(target, ([], command))[0].append(source)
    return sorted(by_object.values(), key=lambda unit: -sum(map(os.path.getsize, unit[0])))


def check(unit: tuple[list[str], list[str]], version: str, passed: Path) -> bool:
    sources, command = unit
    flags = [
        word
        for previous, word in itertools.pairwise(command)
        if _MEANING.match(word) or word in _MEANING_WITH_VALUE or previous in _MEANING_WITH_VALUE
    ]
    files = [*(word for source in sources[:-1] for word in ("-include", source)), sources[-1]]
    # -M, not -MM: the project's own HIP headers are system headers.
    read = output(command[0], *flags, "-M", "-xc++", *files).replace("\\\n", " ").split()[1:]
    key = [version, flags, *map(digest, [_CONFIGURATION, __file__, *read])]
    marker = passed / hashlib.sha256(repr(key).encode()).hexdigest()
    if marker.exists():
        return True
    with tempfile.TemporaryDirectory() as scratch:
        overlay = without_launches([file for file in read if not os.path.isabs(file)], Path(scratch))
        tidy = ["clang-tidy", "--quiet", f"--config-file={_CONFIGURATION}", f"--vfsoverlay={overlay}", files[-1]]
        result = subprocess.run(
            [*tidy, "--", "-w", "-xc++", "-nostdlibinc", *flags, *files[:-1]], capture_output=True, text=True
        )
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
    work = units(options.databases, options.only)
    run = functools.partial(check, version=output("clang-tidy", "--version"), passed=options.cache)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(run, work))
    sizes = [len(sources) for sources, _ in work]
    print(f"clang-tidy: {sum(itertools.compress(sizes, results))} of {sum(sizes)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
