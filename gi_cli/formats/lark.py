"""A grammar for lark's Earley parser."""

from functools import cache
from itertools import groupby

from gi_cli.formats.spelling import character_class, code_escape, plain_names, spelled
from gi_cli.models.base import Model
from gi_cli.models.rules import Body, Nonterminal, SymbolSet


def write(model: Model) -> str:
    rules = spelled(model, "lark")
    names = plain_names(rules, "start", "_")
    return "".join(f"{names[name]}: {_alternatives(bodies, names)}\n" for name, bodies in rules.items())


def _alternatives(bodies: list[Body], names: dict[str, str]) -> str:
    """lark refuses a rule that stands twice, and `""`; an empty alternative is just nothing."""
    return "\n    | ".join(
        dict.fromkeys(_sequence(body, names) for body in sorted(bodies, key=lambda body: not body))
    ).rstrip()


def _sequence(body: Body, names: dict[str, str]) -> str:
    parts = []
    for is_text, items in groupby(body, lambda item: isinstance(item, str)):
        if is_text:
            parts.append(_literal("".join(map(str, items))))
        else:
            parts += [
                names[item.name] if isinstance(item, Nonterminal) else _set(item)
                for item in items
                if not isinstance(item, str)
            ]
    return " ".join(parts)


@cache
def _literal(text: str) -> str:
    if "\\" in text:  # lark unescapes a string twice, and a pattern only once
        return "/" + "".join(map(_in_pattern, text)) + "/"
    return '"' + "".join('\\"' if c == '"' else c if c.isprintable() else code_escape(c) for c in text) + '"'


def _in_pattern(character: str) -> str:
    """Octal, which lark hands to `re` as it is."""
    if character.isascii():
        return character if character.isalnum() else f"\\{ord(character):03o}"
    return character if character.isprintable() else code_escape(character)


def _set(members: SymbolSet) -> str:
    choices = [f"/{character_class(members, _in_pattern)}/"] * bool(members.ranges) + list(
        map(_literal, members.longer)
    )
    return choices[0] if len(choices) == 1 else f"({' | '.join(choices)})"
