"""Compares the hand-written declarations in an sdk folder with the API metadata."""

from collections.abc import Iterator
from pathlib import Path

from clang import cindex
from clang.cindex import Cursor, CursorKind, TypeKind

from .metadata import Interface, Metadata
from .shapes import VARIADIC, VOID, Shape, agree

cindex.Config.set_library_file("libclang-19.so.1")

SIGNED = {"CHAR_S", "SCHAR", "SHORT", "INT", "LONG", "LONGLONG"}
UNSIGNED = {"BOOL", "CHAR_U", "UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG"}
METHOD_SIGNS = {CursorKind.OBJC_INSTANCE_METHOD_DECL: "-", CursorKind.OBJC_CLASS_METHOD_DECL: "+"}
INTERFACES = (
    CursorKind.OBJC_INTERFACE_DECL,
    CursorKind.OBJC_CATEGORY_DECL,
    CursorKind.OBJC_PROTOCOL_DECL,
)
ABSENT = "is not in the API metadata"

# A declaration's name, and what is wrong with it, if anything.
Verdict = tuple[str, str | None]


def is_options(written: cindex.Type) -> bool:
    """C++ sees a set of options as an integer, so the sdk's CF_OPTIONS marks it."""
    return any(c.kind == CursorKind.ANNOTATE_ATTR for c in written.get_declaration().get_children())


def shape_of(written: cindex.Type) -> Shape:
    real = written.get_canonical()
    kind = real.kind.name
    if kind in SIGNED | UNSIGNED | {"FLOAT", "DOUBLE"}:
        letter = "i" if kind in SIGNED else "u" if kind in UNSIGNED else "f"
        number = Shape(f"{letter}{8 * real.get_size()}")
        return Shape("enum", parts=(number,)) if is_options(written) else number
    if real.kind == TypeKind.ENUM:
        return Shape("enum", parts=(shape_of(real.get_declaration().enum_type),))
    if real.kind == TypeKind.RECORD:
        return Shape("struct", real.get_declaration().spelling)
    if real.kind == TypeKind.OBJCOBJECTPOINTER:
        return Shape("object", real.get_pointee().get_declaration().spelling)
    if real.kind == TypeKind.FUNCTIONPROTO:
        proto = written if written.kind == TypeKind.FUNCTIONPROTO else real
        parts = tuple(map(shape_of, [proto.get_result(), *proto.argument_types()]))
        return Shape("function", parts=parts + (VARIADIC,) * real.is_function_variadic())
    if real.kind == TypeKind.BLOCKPOINTER:
        return Shape("block", parts=shape_of(real.get_pointee()).parts)
    if real.kind == TypeKind.CONSTANTARRAY:
        return Shape("array", parts=(shape_of(real.element_type),))
    if real.kind == TypeKind.INCOMPLETEARRAY:
        return Shape("pointer", parts=(shape_of(real.element_type),))
    if real.kind == TypeKind.POINTER:
        pointee = shape_of((written if written.kind == TypeKind.POINTER else real).get_pointee())
        return (
            pointee
            if pointee.kind in ("function", "selector")
            else Shape("pointer", "", (pointee,))
        )
    return {"VOID": VOID, "OBJCSEL": Shape("selector")}.get(kind, Shape("object"))


def compare(declared: Shape, recorded: Shape) -> str | None:
    return None if agree(declared, recorded) else f"is declared {declared}, but is {recorded}"


def compare_numbers(declared: int, recorded: object) -> str | None:
    # The metadata sign-extends what does not fit an int.
    if isinstance(recorded, int) and recorded in (declared, declared - 2**32, declared - 2**64):
        return None
    return None if recorded == declared + 2**32 else f"is declared {declared}, but is {recorded}"


class Auditor:
    def __init__(self, table: Metadata) -> None:
        self.table = table
        self.classes = {each.name: each for each in table.classes.values()}
        self.protocols = {each.name: each for each in table.protocols.values()}
        self.protocols["NSObject"] = self.protocols["NSObjectProtocol"]

    def judge(self, cursor: Cursor) -> Iterator[Verdict]:
        name = cursor.spelling
        if cursor.kind == CursorKind.FUNCTION_DECL:
            yield name, self._function(cursor)
        elif cursor.kind == CursorKind.VAR_DECL:
            yield name, self._constant(cursor)
        elif cursor.kind == CursorKind.ENUM_DECL:
            for member in cursor.get_children():
                if member.kind == CursorKind.ENUM_CONSTANT_DECL:
                    yield member.spelling, self._enum_member(name, member)
        elif cursor.kind == CursorKind.STRUCT_DECL and cursor.is_definition():
            yield name, self._struct(cursor)
        elif cursor.kind in INTERFACES:
            yield from self._interface(cursor)
        elif cursor.kind == CursorKind.LINKAGE_SPEC:
            for child in cursor.get_children():
                yield from self.judge(child)

    def _function(self, cursor: Cursor) -> str | None:
        if cursor.spelling not in self.table.functions:
            return ABSENT
        recorded = self.table.signature(self.table.functions[cursor.spelling])
        return compare(shape_of(cursor.type), recorded)

    def _constant(self, cursor: Cursor) -> str | None:
        recorded = self.table.constants.get(cursor.spelling)
        if isinstance(recorded, Shape):
            return compare(shape_of(cursor.type), recorded)
        return ABSENT if recorded is None else None

    def _enum_member(self, enum: str, member: Cursor) -> str | None:
        name = member.spelling
        if name in self.table.constants:
            return compare_numbers(member.enum_value, self.table.constants[name])
        # The metadata drops the prefix that an enum's members share, and an ending that is part of
        # the enum's name, as in kCGHIDEventTap.
        members = self.table.enums.get(enum.removesuffix("_Options"), {})
        endings = [each for each in members if name.endswith(each.lstrip("_"))]
        endings = endings or [e for e in members if e in name and name.rpartition(e)[2] in enum]
        if not endings:
            return ABSENT
        return compare_numbers(member.enum_value, members[max(endings, key=len)])

    def _struct(self, cursor: Cursor) -> str | None:
        structs = self.table.structs
        recorded = structs.get(cursor.spelling) or structs.get(cursor.spelling.strip("_"))
        if recorded is None:
            return ABSENT
        fields = list(cursor.type.get_fields())
        if [each.spelling for each in fields] != [name for name, _ in recorded]:
            return f"has the fields {', '.join(name for name, _ in recorded)}"
        return compare(
            Shape("function", parts=(VOID, *(shape_of(each.type) for each in fields))),
            Shape("function", parts=(VOID, *(shape for _, shape in recorded))),
        )

    def _interface(self, cursor: Cursor) -> Iterator[Verdict]:
        children = list(cursor.get_children())
        name = cursor.spelling
        if cursor.kind == CursorKind.OBJC_CATEGORY_DECL:
            name = next(c.spelling for c in children if c.kind == CursorKind.OBJC_CLASS_REF)
        known = self.protocols if cursor.kind == CursorKind.OBJC_PROTOCOL_DECL else self.classes
        if name not in known:
            yield name, ABSENT
            return
        lineage = list(self.table.lineage(known[name]))
        for child in children:
            if child.kind == CursorKind.OBJC_SUPER_CLASS_REF:
                inherits = any(each.name == child.spelling for each in lineage)
                yield name, None if inherits else f"does not inherit from {child.spelling}"
            elif child.kind in METHOD_SIGNS:
                selector = METHOD_SIGNS[child.kind] + child.spelling
                yield f"{name}{selector}", self._method(child, selector, lineage)

    def _method(self, method: Cursor, selector: str, lineage: list[Interface]) -> str | None:
        owner = next((each for each in lineage if selector in each.methods), None)
        if owner is None:
            return ABSENT
        types = [method.result_type, *(each.type for each in method.get_arguments())]
        ellipsis = (VARIADIC,) * bool(cindex.conf.lib.clang_Cursor_isVariadic(method))
        declared = Shape("function", parts=tuple(map(shape_of, types)) + ellipsis)
        return compare(declared, self.table.signature(owner.methods[selector]))


def read_exceptions(sdk: Path) -> set[str]:
    lines = (sdk / "exceptions.txt").read_text().splitlines()
    return {name for line in lines for name in line.partition("#")[0].split()}


def judge_all(sdk: Path, flags: list[str], table: Metadata) -> Iterator[tuple[str, Verdict]]:
    """Yields a place and a verdict for each declaration, and for each error of the parser."""
    umbrellas = sorted(f"{each.name}/{each.name}.h" for each in sdk.iterdir() if each.is_dir())
    text = "".join(f"#import <{each}>\n" for each in umbrellas)
    unit = cindex.Index.create().parse(
        "sdk.mm",
        [*flags, "-isystem", str(sdk)],
        [("sdk.mm", text)],
        cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
    )
    for problem in unit.diagnostics:
        yield f"{problem.location.file}:{problem.location.line}", ("clang:", problem.spelling)
    included = {Path(each.include.name) for each in unit.get_includes()}
    for header in sorted(set(sdk.rglob("*.h")) - included):
        yield str(header), (header.name, "is not included by its framework's header")
    auditor = Auditor(table)
    for cursor in unit.cursor.get_children():
        file = cursor.location.file
        if file is None or not file.name.startswith(str(sdk)):
            continue
        place = file.name
        if cursor.kind == CursorKind.MACRO_DEFINITION:
            if cursor.spelling.startswith("k"):
                yield place, (cursor.spelling, ABSENT)
        else:
            yield from ((place, verdict) for verdict in auditor.judge(cursor))


def audit(sdk: Path, flags: list[str], table: Metadata) -> tuple[int, list[str]]:
    """Returns how many declarations agree with the metadata, and the faults of the others."""
    exceptions = read_exceptions(sdk)
    agreed, excused, faults = set(), set(), []
    for place, (name, fault) in judge_all(sdk, flags, table):
        if fault is None:
            agreed.add(name)
        elif fault == ABSENT and name in exceptions:
            excused.add(name)
        else:
            faults.append(f"{place}: {name} {fault}")
    faults += [f"{sdk}/exceptions.txt: {name} needs no exception" for name in exceptions - excused]
    return len(agreed), list(dict.fromkeys(faults))
