"""Septum's command line, build rules and test runner. Every job imports this file: keep it empty."""
