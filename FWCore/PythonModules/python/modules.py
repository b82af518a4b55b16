"""Producers, filters and analyzers in Python, which are called once for a batch of events. See docs/python.md."""

from ._bases import Analyzer, Filter, Producer, module
from ._batch import Batch, DataSet
from ._declarations import Input, Row, Rows, Value, Values
from ._histogram import Histogram
from ._table import Table

__all__ = [
    "Analyzer", "Batch", "DataSet", "Filter", "Histogram", "Input", "Producer", "Row", "Rows", "Table", "Value",
    "Values", "module",
]  # fmt: skip
