"""Fails if the event loop takes more instructions than it did. Run it with `./septum exec python3`, on a built tree."""

import json
import subprocess
import sys

# What `./septum bench -f framework --only instructions` prints. Lower a count when the loop gets faster.
LIMITS = {
    "Instructions a module call, on a Path": 112,
    "Instructions a module call, on demand": 112,
    "The same with put(token, make_unique)": 281,
    "Fixed instructions an event": 156,
}
# Counts repeat to 1%, and change a little with the compiler and the C library.
SLACK = 0.03


def main() -> int:
    command = ["septumBench", "-f", "framework", "--only", "instructions", "--json"]
    figures = {figure["name"]: figure for figure in json.loads(subprocess.check_output(command))["figures"]}
    status = 0
    for name, limit in LIMITS.items():
        count = figures[name]["value"]
        if count is None:
            sys.exit(f"{name}: not measured, since it {figures[name]['note']}")
        is_too_many = count > limit * (1 + SLACK)
        print(f"{name}: {count:.1f}, {'ABOVE' if is_too_many else 'within'} the limit of {limit} + {SLACK:.0%}")
        status |= is_too_many
    return status


if __name__ == "__main__":
    sys.exit(main())
