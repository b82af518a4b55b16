"""Compiles a file that spells out a sum of many thousand modules, on which Python's compiler runs out of stack."""

from __future__ import annotations

import importlib.util
import io
import keyword
import tokenize
from itertools import pairwise
from types import CodeType

from ._sequences import TERMS_IN_BRACKETS


def _operatorChains(source: str) -> list[list[tokenize.TokenInfo]]:
    """The `+` and `*` tokens of each stretch that holds nothing else but names, `~` and bracketed text."""
    chains: list[list[tokenize.TokenInfo]] = []
    unfinished: list[list[tokenize.TokenInfo]] = [[]]
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        isName = token.type == tokenize.NAME and not keyword.iskeyword(token.string)
        operator = token.string if token.type == tokenize.OP else None
        if operator in ("(", "[", "{"):
            unfinished.append([])
        elif operator in (")", "]", "}"):
            chains.append(unfinished.pop())
        elif operator in ("+", "*"):
            unfinished[-1].append(token)
        elif not isName and operator not in (".", "~") and token.type not in (tokenize.NL, tokenize.COMMENT):
            chains.append(unfinished[-1])
            unfinished[-1] = []
    return chains


def compileWithShortSums(source: str | bytes, fileName: str) -> CodeType:
    """Adds brackets, which keep the order of the modules and the numbers of the lines."""
    text = importlib.util.decode_source(source if isinstance(source, bytes) else source.encode())
    brackets = []
    for chain in _operatorChains(text):
        loosest = [token for token in chain if token.string == "+"] or chain
        for first, last in pairwise(loosest[::TERMS_IN_BRACKETS]):
            brackets += [(first.end, "("), (last.start, ")")]
    lines = text.split("\n")
    for (row, column), bracket in sorted(brackets, reverse=True):
        lines[row - 1] = lines[row - 1][:column] + bracket + lines[row - 1][column:]
    return compile("\n".join(lines), fileName, "exec", dont_inherit=True)
