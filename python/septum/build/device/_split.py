"""Makes, from the object that a GPU compiler wrote, the one its own product links and the one for dependants.

A GPU cannot call into another shared library, so each dependant links the device code again, and with it the host
side of that code: kernel stubs, shadows of `__device__` variables, and the constructor that registers them. These are
hidden in both objects; if one library's took the place of another's, its kernels would be registered twice and the
other's not at all. The rest of the host code must exist once, so the dependants' object only refers to it.
"""

import re
from dataclasses import replace

from . import _elf
from ._elf import Elf, Relocation, Symbol

_REGISTRATION_CALL = re.compile(r"__(hip|cuda)Register")
_GENERATED = re.compile(r".*__device_stub__|__hip_|__fatbinwrap_|hostRef\w+Linkage$")
_POINTER_SIZE = 8


def hide_device_symbols(compiled: bytes) -> bytes:
    elf = Elf(compiled)
    symbols = list(elf.symbols())
    registered = {relocation.symbol for _, relocations in _registrars(elf, symbols) for relocation in relocations}
    for symbol in filter(_is_shared_definition, symbols):
        if symbol.index in registered or _GENERATED.match(symbol.name):
            binding = _elf.STB_GLOBAL if symbol.binding == _elf.STB_GLOBAL else _elf.STB_WEAK
            elf.set_linkage(symbol, binding, _elf.STV_HIDDEN)
    return bytes(elf.content)


def for_dependants(with_hidden_device_symbols: bytes) -> bytes:
    elf = Elf(with_hidden_device_symbols)
    symbols = list(elf.symbols())
    for symbol in filter(_is_shared_definition, symbols):
        if symbol.visibility == _elf.STV_HIDDEN:
            elf.set_linkage(symbol, _elf.STB_WEAK, _elf.STV_HIDDEN)  # Private names of two libraries may be equal.
        else:
            elf.undefine(symbol)
    _keep_constructors(elf, symbols, {(function.section, function.value) for function, _ in _registrars(elf, symbols)})
    for section in elf.sections:
        if section.type == _elf.SHT_GROUP:  # Or the linker might keep this emptied inline function and drop a real one.
            elf.clear_group_flags(section)
    return bytes(elf.content)


def _is_shared_definition(symbol: Symbol) -> bool:
    return symbol.binding != _elf.STB_LOCAL and symbol.section != _elf.SHN_UNDEF


def _registrars(elf: Elf, symbols: list[Symbol]) -> list[tuple[Symbol, list[Relocation]]]:
    """The functions that register device code, with what they refer to. Their names vary between compilers."""
    calls = {symbol.index for symbol in symbols if _REGISTRATION_CALL.match(symbol.name)}
    found = []
    for section in elf.sections:
        relocations = elf.relocations(section) if section.type == _elf.SHT_RELA else []
        sites = [relocation.offset for relocation in relocations if relocation.symbol in calls]
        for function in symbols if sites else []:
            body = range(function.value, function.value + function.size)
            if function.type == _elf.STT_FUNC and function.section == section.info and any(s in body for s in sites):
                found.append((function, [relocation for relocation in relocations if relocation.offset in body]))
    return found


def _keep_constructors(elf: Elf, symbols: list[Symbol], wanted: set[tuple[int, int]]) -> None:
    """Drops every static constructor and destructor but those at the wanted (section, offset) places."""
    for index, section in enumerate(elf.sections):
        if section.type != _elf.SHT_RELA:
            continue
        if elf.sections[section.info].type not in (_elf.SHT_INIT_ARRAY, _elf.SHT_FINI_ARRAY):
            continue
        kept: list[Relocation] = []
        for relocation in elf.relocations(section):
            target = symbols[relocation.symbol]
            if (target.section, target.value + relocation.addend) in wanted:
                kept.append(replace(relocation, offset=len(kept) * _POINTER_SIZE))
        elf.keep_relocations(index, kept)
        elf.shrink(section.info, len(kept) * _POINTER_SIZE)
