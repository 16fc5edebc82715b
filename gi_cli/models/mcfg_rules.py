"""The rules of a multiple context-free grammar, and how a model file writes them."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from gi_cli.errors import counted
from gi_cli.models.rules import STRING, read_symbol
from gi_cli.tokens import EMPTY, quoted

T = TypeVar("T")
_CLAUSE = rf'\s*(\w+)\s*\(((?:{STRING}|[^"()])*)\)\s*'
_RULE = re.compile(rf"{_CLAUSE}(?:<-((?:{_CLAUSE},?)+))?(?:#.*)?")
_PIECE = re.compile(rf"{STRING}|\w+|\S")
_EXAMPLE = 'a rule looks like A("a" x1, x2 "b") <- A(x1, x2)'


class Variable(NamedTuple):
    """String number `part` of the rule's child number `child`."""

    child: int
    part: int


class Rule(NamedTuple):
    """`head` derives a tuple of strings, each spelled by one of `parts`. Every string of every child is used once."""

    head: str
    parts: tuple[tuple[str | Variable, ...], ...]
    children: tuple[str, ...] = ()

    def variables(self) -> list[Variable]:
        return [item for part in self.parts for item in part if isinstance(item, Variable)]

    def symbols(self) -> list[str]:
        return [item for part in self.parts for item in part if isinstance(item, str)]

    def apply(self, values: Sequence[Sequence[Sequence[T]]]) -> tuple[tuple[str | T, ...], ...]:
        """The head's tuple, given each child's."""
        return tuple(
            tuple(x for item in part for x in ((item,) if isinstance(item, str) else values[item.child][item.part]))
            for part in self.parts
        )

    def left_side(self) -> str:
        parts = (" ".join(map(_spelled, part)) or EMPTY for part in self.parts)
        return f"{self.head}({', '.join(parts)})"

    def right_side(self) -> str:
        variables = sorted(self.variables())
        return ", ".join(
            f"{name}({', '.join(_spelled(variable) for variable in variables if variable.child == child)})"
            for child, name in enumerate(self.children)
        )

    def text(self) -> str:
        return f"{self.left_side()} <- {self.right_side()}" if self.children else self.left_side()


def _spelled(item: str | Variable) -> str:
    if isinstance(item, str):
        return quoted(item)
    return f"{'xyz'[item.child]}{item.part + 1}" if item.child < 3 else f"x{item.child + 1}_{item.part + 1}"


def read_rule(line: str) -> Rule:
    """The reverse of `Rule.text`. Raises `ValueError` with the cause."""
    found = _RULE.fullmatch(line)
    if not found:
        raise ValueError(_EXAMPLE)
    children = re.findall(_CLAUSE, found[3] or "")
    unused: dict[str, Variable] = {}
    for child, (_, arguments) in enumerate(children):
        for part, name in enumerate(map(str.strip, arguments.split(","))):
            if not name.isidentifier() or name in unused or name == EMPTY:
                raise ValueError(f"the right side takes a new variable in each place; {_EXAMPLE}")
            unused[name] = Variable(child, part)
    parts: list[list[str | Variable]] = [[]]
    for piece in _PIECE.findall(found[2]):
        if piece == ",":
            parts.append([])
        elif piece[0] == '"':
            parts[-1].append(read_symbol(piece))
        elif piece in unused:
            parts[-1].append(unused.pop(piece))
        elif piece != EMPTY:
            raise ValueError(f"{quoted(piece[:40])} is neither a symbol in double quotes nor a variable still unused")
    if unused:
        raise ValueError(f"the variable {next(iter(unused))[:40]} is not used on the left side")
    return Rule(found[1], tuple(map(tuple, parts)), tuple(name for name, _ in children))


def check_dimensions(rule: Rule, dimensions: dict[str, int]) -> None:
    """Hold the rule's nonterminals to the numbers of strings in `dimensions`, and add those that are new."""
    variables = rule.variables()
    sizes = [sum(variable.child == child for variable in variables) for child in range(len(rule.children))]
    if sorted(variables) != [(child, part) for child, size in enumerate(sizes) for part in range(size)]:
        raise ValueError("each string of the right side must be used once")
    for name, size in zip((rule.head, *rule.children), (len(rule.parts), *sizes), strict=True):
        if dimensions.setdefault(name, size) != size:
            here = counted(size, "string")
            raise ValueError(f"{name} has {here} here, and {dimensions[name]} before or as the start symbol")
