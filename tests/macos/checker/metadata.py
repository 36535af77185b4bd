"""Reads the table of Apple's APIs that NativeScript generates from the macOS SDK.

The table is little-endian. A reference is an offset into one of its sections, and the top bit of
a reference says that more follows.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from .shapes import VARIADIC, VOID, Shape

MAGIC = b"NSMD\x01\x00"
SECTIONS = "constants enums signatures functions protocols classes structs unions".split()  # noqa: SIM905
STRINGS = len(MAGIC) + 4 * len(SECTIONS)
NONE = 0x7FFFFFFF
PLAIN_TYPES = {
    **dict(enumerate(map(Shape, ["i8", "i32", "i16", "i64", "i64"]))),
    **dict(enumerate(map(Shape, ["u8", "u32", "u16", "u64", "u64", "f32", "f64", "u8"]), 5)),
    13: VOID,
    14: Shape("pointer", parts=(Shape("i8"),)),
    15: Shape("object"),
    18: Shape("object"),
    19: Shape("object", "NSString"),
    20: Shape("object", "NSMutableString"),
    21: Shape("object"),
    22: Shape("selector"),
    26: Shape("pointer", parts=(VOID,)),
    28: Shape("u8"),
}


@dataclass
class Interface:
    """A class or a protocol."""

    name: str
    superclass: int = NONE
    protocols: list[int] = field(default_factory=list)
    # From "-selector" or "+selector" to a signature's reference.
    methods: dict[str, int] = field(default_factory=dict)


class Reader:
    def __init__(self, table: "Metadata", section: str, offset: int = 0) -> None:
        self.table = table
        self.start, self.end = table.bounds[section]
        self.at = self.start + offset

    def records(self) -> Iterator[int]:
        """Yields each record's reference; the caller reads the record."""
        while self.at < self.end:
            yield self.at - self.start

    def number(self, code: str) -> int:
        (value,) = struct.unpack_from("<" + code, self.table.data, self.at)
        self.at += struct.calcsize(code)
        return int(value)

    def reference(self) -> tuple[int, bool]:
        value = self.number("I")
        return value & NONE, value > NONE

    def name(self) -> tuple[str, bool]:
        offset, more = self.reference()
        if offset == NONE:
            return "", more
        data = self.table.data
        return data[STRINGS + offset : data.index(0, STRINGS + offset)].decode(), more

    def chain(self) -> list[int]:
        references, more = [], True
        while more:
            offset, more = self.reference()
            references.append(offset)
        return references

    def shape(self) -> Shape:
        kind = self.number("B") & 63
        if kind == 16:
            self.chain()
            return Shape("object")
        if kind == 17:
            return Shape("object", self.table.name_at("classes", self.chain()[0]))
        if kind == 23:
            self.number("H")
            return Shape("array", parts=(self.shape(),))
        if kind == 24:
            offset, is_union = self.reference()
            return Shape("struct", self.table.name_at("unions" if is_union else "structs", offset))
        if kind == 25:
            return Shape("pointer", parts=(self.shape(),))
        if kind in (27, 29):
            parts = self.table.signature(self.reference()[0]).parts
            return Shape("function" if kind == 27 else "block", parts=parts)
        return PLAIN_TYPES.get(kind, Shape(f"kind {kind}"))

    def methods(self) -> dict[str, int]:
        methods, flags = {}, 128
        while flags & 128 and (flags := self.number("B")):
            is_property, is_read_only = flags & 1, flags & 2
            if is_property:
                self.name()
            for _ in range(2 if is_property and not is_read_only else 1):
                selector = ("+" if flags & 8 else "-") + self.name()[0]
                methods[selector] = self.reference()[0]
        return methods


class Metadata:
    def __init__(self, library: bytes) -> None:
        self.data = library[library.index(MAGIC) :]
        starts = struct.unpack_from("<8I", self.data, len(MAGIC))
        self.bounds = dict(
            zip(SECTIONS, zip(starts, (*starts[1:], starts[-1]), strict=True), strict=True)
        )
        # A constant is an exported variable with a type, or a number.
        self.constants: dict[str, int | float | Shape] = {}
        self.enums: dict[str, dict[str, int]] = {}
        self.functions: dict[str, int] = {}
        self.protocols: dict[int, Interface] = {}
        self.classes: dict[int, Interface] = {}
        self.structs: dict[str, list[tuple[str, Shape]]] = {}
        self._read_constants(Reader(self, "constants"))
        self._read_enums(Reader(self, "enums"))
        self._read_functions(Reader(self, "functions"))
        self._read_protocols(Reader(self, "protocols"))
        self._read_classes(Reader(self, "classes"))
        self._read_structs(Reader(self, "structs"))

    def name_at(self, section: str, offset: int) -> str:
        return "" if offset == NONE else Reader(self, section, offset).name()[0]

    def signature(self, offset: int) -> Shape:
        reader = Reader(self, "signatures", offset)
        parts, flags = [], 128
        while flags & 128:
            flags = self.data[reader.at]
            parts.append(reader.shape())
            if flags & 64:
                return Shape("function", parts=(parts[0], VARIADIC))
        return Shape("function", parts=tuple(parts))

    def lineage(self, interface: Interface) -> Iterator[Interface]:
        """The interface, its protocols and its superclasses, the nearest first."""
        yield interface
        for offset in interface.protocols:
            if offset in self.protocols:
                yield from self.lineage(self.protocols[offset])
        if interface.superclass != NONE:
            yield from self.lineage(self.classes[interface.superclass])

    def _read_constants(self, reader: Reader) -> None:
        for _ in reader.records():
            name, tag = reader.name()[0], reader.number("B")
            self.constants[name] = reader.shape() if tag == 0 else reader.number("qdI"[tag - 1])

    def _read_enums(self, reader: Reader) -> None:
        for _ in reader.records():
            members, more = self.enums.setdefault(reader.name()[0], {}), True
            while more:
                name, more = reader.name()
                members[name] = reader.number("q")

    def _read_functions(self, reader: Reader) -> None:
        for _ in reader.records():
            name = reader.name()[0]
            self.functions[name] = reader.reference()[0]

    def _read_protocols(self, reader: Reader) -> None:
        for offset in reader.records():
            name, has_protocols = reader.name()
            protocols = reader.chain() if has_protocols else []
            self.protocols[offset] = Interface(name, NONE, protocols, reader.methods())

    def _read_classes(self, reader: Reader) -> None:
        for offset in reader.records():
            name, has_protocols = reader.name()
            reader.name()
            protocols = reader.chain() if has_protocols else []
            superclass, has_methods = reader.reference()
            methods = reader.methods() if has_methods else {}
            self.classes[offset] = Interface(name, superclass, protocols, methods)

    def _read_structs(self, reader: Reader) -> None:
        for _ in reader.records():
            fields, more = self.structs.setdefault(reader.name()[0], []), True
            reader.number("H")
            if reader.reference()[0] == NONE:
                continue
            reader.at -= 4
            while more:
                name, more = reader.name()
                reader.number("H")
                fields.append((name, reader.shape()))
