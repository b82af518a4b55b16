"""Installed as site-packages/septum/__init__.py, to give way to the real package in _root/python."""

import importlib
import os
import sys

_root = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_root")
sys.path.insert(0, os.path.join(_root, "python"))
del sys.modules["septum"]
importlib.import_module("septum")
