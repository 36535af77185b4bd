"""Types, reduced to what both a header and the API metadata can say about them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    # A number such as "i32" or "f64", or void, enum, object, selector, struct, array, pointer,
    # function or block.
    kind: str
    # Of a struct, or of an object's class where that is known.
    name: str = ""
    # What a pointer or an array holds; a function's result and then its arguments.
    parts: tuple["Shape", ...] = ()

    def __str__(self) -> str:
        if self.kind in ("function", "block"):
            return f"{self.kind}({', '.join(map(str, self.parts[1:]))}) -> {self.parts[0]}"
        if self.kind in ("pointer", "array"):
            return f"{self.parts[0]}*"
        return self.name or self.kind


VOID = Shape("void")
# The metadata keeps no argument of a function that has an ellipsis.
VARIADIC = Shape("...")


def _is_reference(shape: Shape) -> bool:
    """A Core Foundation type is recorded as an object or as a pointer, as its bridging falls."""
    if shape.kind == "pointer":
        return shape.parts[0].kind in ("void", "struct")
    return shape.kind == "object"


def agree(declared: Shape, recorded: Shape) -> bool:
    if VARIADIC in recorded.parts:
        return VARIADIC in declared.parts
    if declared.kind == "enum":
        # The metadata widens most enums, and keeps the others as their integers.
        return recorded.kind == "i64" or agree(declared.parts[0], recorded)
    if declared.kind != recorded.kind:
        return _is_reference(declared) and _is_reference(recorded)
    if declared.kind == "pointer" and recorded.parts[0] == VOID:
        return declared.parts[0].kind in ("void", "struct")
    if declared.name and recorded.name and declared.name.strip("_") != recorded.name.strip("_"):
        return False
    return len(declared.parts) == len(recorded.parts) and all(
        map(agree, declared.parts, recorded.parts)
    )
