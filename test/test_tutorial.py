"""Runs the tutorial's `sh` blocks in one shell. Every line of a `text` block must be in the output before it."""

import os
import re

from septum.testing.fixtures import run_checked
from septum.workspace import ROOT

END = "== end of block =="


def test_the_tutorial_does_what_it_says(launcher, tmp_path):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.M | re.S)
    script = "exec 2>&1\n" + "".join(f"{text}echo '{END}'\n" for language, text in blocks if language == "sh")
    result = run_checked(["bash", "-e", "-c", script], tmp_path, {"PATH": f"{ROOT}:{os.environ['PATH']}"}, 0)
    assert "warning:" not in result.stdout

    outputs, printed, checked = iter(result.stdout.split(END)), [], 0
    sources = "".join(file.read_text() for file in tmp_path.glob("*/Demo/*/*/*.cc"))
    for language, text in blocks:
        if language == "sh":
            printed = next(outputs).splitlines()
        elif language == "text":
            assert [line for line in text.splitlines() if line not in printed] == []
            checked += 1
        elif language == "cpp":  # an excerpt of a file, as it is at the end
            assert " ".join(text.split()) in " ".join(sources.split())
    assert checked >= 5
