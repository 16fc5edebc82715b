"""Random inputs of the ordinary kind, for the parsers of `languages` that have no published seeds."""

import json
import string
from collections.abc import Callable
from random import Random

_WORDS = "name id type size user path item count tags value title owner date host port level city note price state"
_PHRASES = ("Zoë's café", "a/b\\c", 'say "hi"', "line\nbreak", "tab\there", "50% off!", "東京", "x@example.org", "")


def _name(rng: Random) -> str:
    return rng.choice(_WORDS.split()) + rng.choice(("", "", "s", "_2", "_" + rng.choice(_WORDS.split()), "Id"))


def _text(rng: Random) -> str:
    return rng.choice(_PHRASES) if rng.random() < 0.3 else " ".join(_name(rng) for _ in range(rng.randint(1, 3)))


def _several(rng: Random, make: Callable[[], str], most: int, *separators: str) -> str:
    return "".join((rng.choice(separators) if n else "") + make() for n in range(rng.randint(1, most)))


def _scalar(rng: Random) -> object:
    number = rng.choice((rng.randint(-20, 2000), round(rng.uniform(-90, 90), 3), 1.5 * 10.0 ** rng.randint(-9, 20)))
    return rng.choice((_text(rng), _text(rng), number, number, rng.random() < 0.5))


def _record(rng: Random, depth: int) -> object:
    kind = rng.random() * (0.5 if depth == 0 else 1) + 0.15 * depth
    if kind < 0.4:
        return {_name(rng): _record(rng, depth + 1) for _ in range(rng.randint(depth == 0, 4))}
    if kind < 0.55:
        return [_record(rng, depth + 1) for _ in range(rng.randint(0, 4))]
    return None if rng.random() < 0.1 else _scalar(rng)


def python_json(rng: Random) -> str:
    layout = rng.choice(({}, {"indent": 2}, {"indent": "\t"}, {"separators": (",", ":")}))
    return json.dumps(_record(rng, 0), ensure_ascii=rng.random() < 0.5, **layout) + rng.choice(("", "\n"))


def python_toml(rng: Random) -> str:
    """It may repeat a key, so the caller keeps only what parses."""

    def value(depth: int) -> str:
        kind = rng.random() + 0.2 * depth
        if kind < 0.2:
            return "[" + _several(rng, lambda: value(depth + 1), 3, ", ") + "]"
        if kind < 0.28:
            return "{ " + _several(rng, lambda: f"{_name(rng)} = {value(depth + 1)}", 2, ", ") + " }"
        if kind < 0.35:
            return f"{rng.randint(1990, 2030)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        return f"'{_name(rng)}'" if kind < 0.42 else json.dumps(_scalar(rng), ensure_ascii=False)

    def pair() -> str:
        return f"{_name(rng)} = {value(0)}" + rng.choice(("", "", "", f"  # {_name(rng)}")) + "\n"

    def table() -> str:
        path = _several(rng, lambda: _name(rng), 2, ".")
        return rng.choice((f"[{path}]\n", f"[{path}]\n", f"[[{path}]]\n")) + _several(rng, pair, 3, "")

    return rng.choice(("", f"# {_name(rng)}\n", pair() + "\n")) + _several(rng, table, 2, "\n")


def prolog(rng: Random) -> str:
    def head(depth: int) -> str:
        if rng.random() < 0.7 - depth / 3:
            return f"{_name(rng)}({_several(rng, lambda: total(depth + 1), 3, ', ', ',')})"
        return _name(rng)

    def term(depth: int) -> str:
        kind = rng.random() + 0.12 * depth
        if kind < 0.3:
            items = _several(rng, lambda: total(depth + 1), 3, ", ")
            return rng.choice((f"[{items}]", f"[{items}|{term(9)}]", "[]"))
        if kind < 0.4:
            return f"({total(depth + 1)})"
        quoted = "'" + _text(rng).encode("ascii", "ignore").decode().translate(_PROLOG_ESCAPES) + "'"
        return rng.choice((head(depth), _name(rng).title(), "_", "X", str(rng.randint(0, 120)), quoted))

    def total(depth: int) -> str:
        return _several(rng, lambda: term(depth), rng.choice((1, 1, 1, 3)), " + ", "-", " * ", " mod ")

    def goal() -> str:
        test = total(1) + rng.choice((" is ", " = ", " < ", " =< ", "=")) + total(1)
        return rng.choice(("", "", "", "", "\\+ ")) + rng.choice((head(0), head(1), test, test, "!"))

    def clause() -> str:
        body = rng.choice((" :- ", " :-\n    ")) + _several(rng, goal, 3, ", ", ",\n    ", " ; ")
        return rng.choice(("", "", "", f"% {_name(rng)}\n")) + head(0) + body * (rng.random() < 0.7) + ".\n"

    return _several(rng, clause, 2, "", "\n")


_PROLOG_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n"})


def assembly(rng: Random) -> str:
    def number() -> str:
        return rng.choice((str, hex))(rng.randint(0, 300))

    def place() -> str:
        register = f"r{rng.randint(0, 7)}"
        return rng.choice((register, register, f"[{register}]", f"[{register}{rng.choice('+-')}{number()}]"))

    def line() -> str:
        space, label = rng.choice((" ", " ", "\t", "  ")), _name(rng).lower()
        value = rng.choice((place(), f"#{number()}", f"#-{number()}"))
        letters = "".join(rng.choices([*string.ascii_letters, *" ,.!:;", "\\n", "\\0", '\\"'], k=rng.randint(0, 12)))
        step = rng.choice((
            *3 * [f"{rng.choice(('mov', 'add', 'cmp'))}{space}{place()},{rng.choice(('', ' ', ' '))}{value}"],
            f"{rng.choice(('jmp', 'call'))}{space}{label}",
            f"{rng.choice(('push', 'pop'))}{space}r{rng.randint(0, 7)}",
            f".word{space}{_several(rng, number, 4, ', ', ',')}",
            f'.ascii{space}"{letters}"',
            rng.choice(("ret", "nop", "")),
        ))  # fmt: skip
        comment = rng.choice(("", "", "", f"{space}; {_name(rng)} {number()}"))
        return rng.choice(("\t", "    ", "", f"{label}: ", f"{label}:\n\t")) + step + comment + "\n"

    return _several(rng, line, 6, "")
