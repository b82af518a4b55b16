"""python -m septum.hiprewrite IN OUT"""

import sys

from septum.hiprewrite import RewriteError, rewrite


def main(arguments: list[str]) -> int:
    if len(arguments) != 2:
        print("usage: python -m septum.hiprewrite PREPROCESSED_INPUT OUTPUT", file=sys.stderr)
        return 2
    try:
        # Latin-1 maps bytes to characters one to one, so text in any encoding passes through unchanged.
        with open(arguments[0], encoding="latin-1", newline="") as source:
            result = rewrite(source.read())
        with open(arguments[1], "w", encoding="latin-1", newline="") as output:
            output.write(result)
    except RewriteError as error:
        sys.stderr.buffer.write(f"{error}\n".encode("latin-1"))
        return 1
    except OSError as error:
        print(f"septum.hiprewrite: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
