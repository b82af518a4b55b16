"""Turns preprocessed HIP into plain C++ for the CPU back end, leaving every token on its line."""

from septum.hiprewrite._passes import DEVICE_PASS, may_differ, merge_passes
from septum.hiprewrite._rewrite import rewrite
from septum.hiprewrite._source import RewriteError
from septum.hiprewrite._unfollowed import check_lockstep

__all__ = ["DEVICE_PASS", "RewriteError", "check_lockstep", "may_differ", "merge_passes", "rewrite"]
