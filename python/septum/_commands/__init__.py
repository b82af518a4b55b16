"""A module for each command of cli.py's table.

It has `run(workspace, options)`, which returns the exit status, and `add_options(parser)` if it has options of its own.
"""
