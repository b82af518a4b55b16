"""compile_commands.json, in which each source has a command that clangd and clang-tidy understand."""

import json
import os
import re
import subprocess
from pathlib import Path

from septum.build.packages import DEVICE_SUFFIXES
from septum.build.plan import Plan
from septum.build.stamp import write_if_changed
from septum.build.tree import write_link

_FILE = "compile_commands.json"
# Device code is read as the host's half of HIP, with the headers of the cpu back end. Those do not mark what
# kernels may call, and -fgpu-defer-diag keeps clang from minding.
_AS_HIP = ["-xhip", "--cuda-host-only", "-nogpuinc", "-nogpulib", "-fgpu-defer-diag", "-D__HIPCC__"]
_AS_HIP += ["-include", str(Path(__file__).with_name("hip_for_clang.h"))]


def write_compilation_database(plan: Plan) -> None:
    workspace = plan.project.workspace
    for_clang = ["-Wno-unknown-warning-option", *_system_headers(plan.host.cxx)]
    entries = []
    for source, command in plan.editor_commands.items():
        compiler, *flags = command[len(plan.host.ccache) :]
        language = _AS_HIP if source.endswith(DEVICE_SUFFIXES) else []
        end = flags.index("-c")
        arguments = [compiler, *flags[:end], *for_clang, *language, *flags[end:]]
        entries.append({"directory": str(workspace.top), "file": source, "arguments": arguments})
    write_if_changed(workspace.build / _FILE, json.dumps(entries, indent=1))
    if not (where_clangd_looks := workspace.top / "build" / _FILE).exists():
        write_link(where_clangd_looks, workspace.build / _FILE)


def _system_headers(compiler: str) -> list[str]:
    """The libraries that this g++ finds unasked, where clang would take the system's."""
    answer = subprocess.run(
        [compiler, "-xc++", "-E", "-v", "-"], input=b"", capture_output=True, env=os.environ | {"LC_ALL": "C"}
    )
    listing = os.fsdecode(answer.stderr).partition("#include <...> search starts here:")[2].partition("End of search")
    folders = [os.path.normpath(line.strip()) for line in listing[0].strip().splitlines()]
    # g++'s built-in headers go last: they serve only a clang that was installed without its own.
    folders.sort(key=lambda folder: bool(re.search(r"/gcc/[^/]+/[^/]+/include(-fixed)?$", folder)))
    flags = [("-isystem" if "/c++" in folder else "-idirafter", folder) for folder in folders]
    return ["-nostdlibinc", *(word for flag in flags for word in flag)] if flags else []
