"""python -m septum.hiprewrite IN OUT [PREPROCESSOR...]

The command that made IN, less its output file, is run again for the device's pass if the program could tell.
Its compiler checks a program that says `volatile`.
"""

import subprocess
import sys

from septum.hiprewrite import DEVICE_PASS, RewriteError, check_lockstep, may_differ, merge_passes, rewrite

# It maps bytes to characters one to one, so text in any encoding passes through unchanged.
_ENCODING = "latin-1"


def _show(message: str) -> None:
    sys.stderr.buffer.write(f"{message}\n".encode(_ENCODING))


def main(arguments: list[str]) -> int:
    if len(arguments) < 2:
        print("usage: python -m septum.hiprewrite PREPROCESSED_INPUT OUTPUT [PREPROCESSOR...]", file=sys.stderr)
        return 2
    expanded, rewritten, *preprocessor = arguments
    try:
        with open(expanded, encoding=_ENCODING, newline="") as source:
            text = source.read()
        if preprocessor and may_differ(text, preprocessor):
            device = subprocess.run([*preprocessor, *DEVICE_PASS], stdout=subprocess.PIPE, check=True).stdout
            text = merge_passes(text, device.decode(_ENCODING))
        result = rewrite(text, _show, preprocessor)
        if preprocessor:
            result += check_lockstep(result, preprocessor)
        with open(rewritten, "w", encoding=_ENCODING, newline="") as output:
            output.write(result)
    except RewriteError as error:
        _show(str(error))
        return 1
    except subprocess.CalledProcessError as error:
        return error.returncode
    except OSError as error:
        print(f"septum.hiprewrite: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
