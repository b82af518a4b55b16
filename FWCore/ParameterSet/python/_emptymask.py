"""A source takes no ranges to mean all lumis, so a mask that has none must not reach it as that."""

from __future__ import annotations

from ._errors import CONFIGURATION, JobError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What an empty LumiList gives. No file has this lumi, and unlike a flag it lasts through `extend`, copies and dumps.
NO_LUMI = "4294967295:4294967294"


def refuseEmptyMask(source: Any) -> None:
    ranges = getattr(source, "lumisToProcess", None)
    if isinstance(ranges, list) and ranges and all(each == NO_LUMI for each in ranges):
        problem = "process.source.lumisToProcess is from an empty LumiList, and selects nothing"
        raise JobError(CONFIGURATION, f"{problem}; to process every lumi, leave the parameter out")
