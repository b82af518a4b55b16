"""Just enough of 64-bit little-endian ELF to change an object's symbols and constructors in place.

objcopy can neither turn a definition into a reference nor drop one entry of a section.
"""

import struct
from collections.abc import Iterator
from dataclasses import astuple, dataclass

SHT_SYMTAB, SHT_RELA, SHT_INIT_ARRAY, SHT_FINI_ARRAY, SHT_GROUP, SHT_SYMTAB_SHNDX = 2, 4, 14, 15, 17, 18
STB_LOCAL, STB_GLOBAL, STB_WEAK = 0, 1, 2
STT_FUNC = 2
STV_HIDDEN = 2
SHN_UNDEF = 0
_SHN_XINDEX = 0xFFFF
_PT_GNU_STACK, _PF_X = 0x6474E551, 1

_HEADER = struct.Struct("<32xQQ6xHHHHH")
_SEGMENT = struct.Struct("<II")
_SECTION = struct.Struct("<IIQQQQIIQQ")
_SYMBOL = struct.Struct("<IBBHQQ")
_RELOCATION = struct.Struct("<QIIq")
_WORD = struct.Struct("<I")


@dataclass
class Section:
    name_offset: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


@dataclass
class Symbol:
    index: int
    name: str
    binding: int
    type: int
    visibility: int
    section: int
    value: int
    size: int


@dataclass
class Relocation:
    offset: int
    type: int
    symbol: int
    addend: int


class Elf:
    def __init__(self, content: bytes) -> None:
        if content[:6] != b"\x7fELF\x02\x01":
            raise ValueError("not a 64-bit little-endian ELF file")
        self.content = bytearray(content)
        self._segments, self._table, self._segment_size, self._segment_count, _, count, names = _HEADER.unpack_from(
            content
        )
        first = self._read_section(0)  # Holds the two numbers when they do not fit in the header.
        self.sections = [self._read_section(index) for index in range(count or first.size)]
        self._names = self.sections[first.link if names == _SHN_XINDEX else names]
        self._by_type = {section.type: section for section in self.sections}

    def section_name(self, section: Section) -> str:
        return self._text(self._names, section.name_offset)

    def data(self, section: Section) -> bytes:
        return bytes(self.content[section.offset : section.offset + section.size])

    def has_executable_stack(self) -> bool:
        offsets = (self._segments + index * self._segment_size for index in range(self._segment_count))
        flags = dict(_SEGMENT.unpack_from(self.content, offset) for offset in offsets)
        return bool(flags.get(_PT_GNU_STACK, _PF_X) & _PF_X)

    def symbols(self) -> Iterator[Symbol]:
        table = self._only(SHT_SYMTAB)
        for index, (name, info, other, section, value, size) in enumerate(_SYMBOL.iter_unpack(self.data(table))):
            if section == _SHN_XINDEX:
                (section,) = _WORD.unpack_from(self.content, self._only(SHT_SYMTAB_SHNDX).offset + index * _WORD.size)
            text = self._text(self.sections[table.link], name)
            yield Symbol(index, text, info >> 4, info & 15, other & 3, section, value, size)

    def relocations(self, section: Section) -> list[Relocation]:
        return [Relocation(*fields) for fields in _RELOCATION.iter_unpack(self.data(section))]

    def set_linkage(self, symbol: Symbol, binding: int, visibility: int) -> None:
        struct.pack_into("<BB", self.content, self._position(symbol) + 4, binding << 4 | symbol.type, visibility)

    def undefine(self, symbol: Symbol) -> None:
        self.set_linkage(symbol, STB_GLOBAL, 0)
        struct.pack_into("<HQQ", self.content, self._position(symbol) + 6, SHN_UNDEF, 0, 0)

    def clear_group_flags(self, group: Section) -> None:
        _WORD.pack_into(self.content, group.offset, 0)

    def shrink(self, index: int, size: int) -> None:
        self.sections[index].size = size
        _SECTION.pack_into(self.content, self._table + index * _SECTION.size, *astuple(self.sections[index]))

    def keep_relocations(self, index: int, kept: list[Relocation]) -> None:
        for position, relocation in enumerate(kept):
            offset = self.sections[index].offset + position * _RELOCATION.size
            _RELOCATION.pack_into(self.content, offset, *astuple(relocation))
        self.shrink(index, len(kept) * _RELOCATION.size)

    def _read_section(self, index: int) -> Section:
        return Section(*_SECTION.unpack_from(self.content, self._table + index * _SECTION.size))

    def _only(self, kind: int) -> Section:
        if kind not in self._by_type:
            raise ValueError("the file has no symbol table")
        return self._by_type[kind]

    def _position(self, symbol: Symbol) -> int:
        return self._only(SHT_SYMTAB).offset + symbol.index * _SYMBOL.size

    def _text(self, table: Section, offset: int) -> str:
        start = table.offset + offset
        return self.content[start : self.content.index(0, start)].decode(errors="replace")
