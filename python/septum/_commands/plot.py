import argparse
import importlib.util
import math

from septum.errors import SeptumError
from septum.workspace import Workspace


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the file of the TFileService, ROOT or JSON")
    add("names", metavar="NAME", nargs="*", help="only these histograms: a path or its end, with wildcards")
    add("-o", "--output", metavar="DIR", help="the folder for the pictures (default: FILE's name, with -plots)")
    add("--format", choices=("png", "pdf", "svg"), default="png", help="of the pictures (default: png)")
    add("--lumi", metavar="L", type=_luminosity, help="scale simulation to L, in 1/pb (default: that of the data)")
    add("--log", action="store_true", help="a logarithmic scale for the contents")


def _luminosity(text: str) -> float:
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    if not importlib.util.find_spec("matplotlib"):
        raise SeptumError(
            "plot needs matplotlib, which Septum's conda environment has, but this Python lacks. Install it (Debian's "
            "is python3-matplotlib), or copy the file to a machine with that environment"
        )
    from septum._plot.pictures import draw_file

    file = options.file.removeprefix("file:")
    draw_file(file, options.names, options.output, options.format, options.lumi, is_logarithmic=options.log)
    return 0
