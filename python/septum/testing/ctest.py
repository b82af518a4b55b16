"""What a test that ctest has started learns from it."""

import os
from pathlib import Path

from septum.errors import say


def resource_spec_file() -> str | None:
    """That of the ctest which started this process. It tells its scripts nothing, so its command line is read.

    The file only chooses the architectures to list. Without it they are the machine's, and ctest still allots devices.
    """
    try:
        words = os.fsdecode(Path(f"/proc/{os.getppid()}/cmdline").read_bytes()).split("\0")
    except OSError as error:
        say(f"warning: cannot read ctest's options ({error}), so the architectures are the machine's, not a file's")
        return None
    option = "--resource-spec-file"
    files = [value for word, value in zip(words, words[1:], strict=False) if word == option]
    files += [word.removeprefix(f"{option}=") for word in words if word.startswith(f"{option}=")]
    if not files:
        return None
    # With --test-dir, ctest has left the folder in which it was started.
    file = next(filter(os.path.exists, (files[-1], os.path.join(os.environ.get("PWD", ""), files[-1]))), files[-1])
    return None if os.path.exists(file) and not os.path.isfile(file) else file  # a pipe can be read only once


def allotted_id(target: str) -> str | None:
    """The id of the device that ctest has given this test, if it was given a resource specification."""
    if "CTEST_RESOURCE_GROUP_COUNT" not in os.environ:
        return None
    return os.environ.get(f"CTEST_RESOURCE_GROUP_0_{target.upper()}", "").removeprefix("id:").partition(",")[0] or None
