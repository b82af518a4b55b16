"""A program of its own, and no command of `septum`."""

import argparse
from dataclasses import replace

from septum._commands.common import positive
from septum.backends import UnavailableAccelerator, inherited_build_path
from septum.errors import SeptumError, say
from septum.files import write_whole
from septum.testing import devices
from septum.testing.resource_spec import to_text


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="generate_resource_spec",
        description="Lists this machine's devices, by architecture, for septum test and ctest --resource-spec-file.",
    )
    add = parser.add_argument
    add("file", nargs="?", help="the JSON file to write (default: print it)")
    add(
        "--slots",
        metavar="N",
        type=positive,
        help="tests at a time on each device (default: 1; for a lone CPU, its cores)",
    )
    add("--targets", metavar="LIST", default="", help="only these, such as gfx90a,cpu (default: the GPUs, else cpu)")
    options = parser.parse_args()
    try:
        found = devices.find(
            inherited_build_path(), devices.parse_targets(options.targets), devices.default_parallelism()
        )
        text = to_text([replace(device, slots=options.slots or device.slots) for device in found])
        if options.file is None:
            print(text, end="")
        else:
            write_whole(options.file, text.encode())
    except (SeptumError, UnavailableAccelerator) as error:
        say(str(error))
        return 1
    return 0
