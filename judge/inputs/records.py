"""An input's description, as data."""

from typing import Any, Literal

from msgspec import Struct

Case = dict[str, Any]


class Expr(Struct, frozen=True):
    """A leaf (`op` is name, int, decimal or text), or an operator or function with its arguments.

    Operators: + - * / // % ^ neg < <= > >= == != and or not. A chain of comparisons is an `and` of pairs.
    Functions: abs total sum min max xor len tree; `min` and `max` of two values are least and greatest.
    """

    op: str
    args: "tuple[Expr, ...]" = ()
    text: str = ""  # of a leaf

    @property
    def names(self) -> tuple[str, ...]:
        if self.op == "name":
            return (self.text,)
        return tuple(dict.fromkeys(name for arg in self.args for name in arg.names))


class Domain(Struct, frozen=True, kw_only=True):
    """What one name may be. For a string, `low` and `high` bound its length."""

    kind: Literal["integer", "decimal", "string", "choice"]
    low: Expr = Expr("int", text="1")
    high: Expr = Expr("int", text="1")
    text: str = ""  # the range as typed
    decimals: int = 0
    chars: str = ""  # every character, written out
    options: tuple[int | str, ...] = ()
    distinct: bool = False
    sorted: bool = False
    line: int = 0  # in the spec


class Field(Struct, frozen=True):
    """`n`, or with a length, `a[n]`."""

    name: str
    length: Expr | None = None


class Variant(Struct, frozen=True):
    """One kind of line. `tag` is its leading literal, if it has one."""

    fields: tuple[Field, ...]
    tag: str | None = None


class Line(Struct, frozen=True, kw_only=True):
    """A line of `format`. Only one that repeats has several variants, which may share single values."""

    variants: tuple[Variant, ...]
    repeat: Expr | None = None
    tags: str | None = None  # the key in a Case of the column of leading literals
    text: str = ""
    line: int = 0

    @property
    def fields(self) -> tuple[Field, ...]:
        return tuple(dict.fromkeys(field for variant in self.variants for field in variant.fields))


class Cases(Struct, frozen=True):
    kind: Literal["single", "count", "until", "eof"] = "single"
    low: int = 1
    high: int = 1
    terminator: str = ""
    capped: bool = True  # if not, the spec gave no count, and `high` only guides generation


class Condition(Struct, frozen=True):
    expr: Expr
    text: str
    line: int


class Description(Struct, frozen=True, kw_only=True):
    cases: Cases
    lines: tuple[Line, ...]
    domains: dict[str, Domain]  # in the order of `format`
    conditions: tuple[Condition, ...] = ()
