"""A pytest plugin that drops functions by their whole names. pytest's own --deselect takes any that start alike."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--leave-out", action="append", default=[], help="a function of the file, or Class::function")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    names = config.getoption("--leave-out")
    items[:] = [item for item in items if item.nodeid.partition("::")[2].partition("[")[0] not in names]
