"""Turns preprocessed HIP into plain C++ for the CPU back end, leaving every token on its line."""

from septum.hiprewrite._rewrite import rewrite
from septum.hiprewrite._source import RewriteError

__all__ = ["RewriteError", "rewrite"]
