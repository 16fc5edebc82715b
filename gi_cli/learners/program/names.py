"""Names nonterminals after what their rules look like, and puts them in reading order."""

from collections import Counter
from collections.abc import Iterator

from gi_cli.learners.program.grammar import is_word
from gi_cli.learners.program.rules import Rule, Rules, Symbol, renamed
from gi_cli.learners.program.tiles import is_operator
from gi_cli.models.rules import Nonterminal, SymbolSet

_ENCLOSED = {"()": "group", "[]": "brackets", "{}": "braces", "<>": "element", '""': "string", "''": "string"}
_WIDE = 70  # characters in a class that is free text


def named(rules: Rules, start: str) -> Rules:
    """The start symbol comes first, then the phrases from the top down, then the tokens."""
    namer = _Namer(rules)
    order = sorted(namer.below(start), key=lambda name: name != start and namer.is_lexical(name))
    taken: Counter[str] = Counter()
    names = {}
    for name in order:
        stem = "input" if name == start else namer.stem(name)
        taken[stem] += 1
        names[name] = stem if taken[stem] == 1 else f"{stem}_{taken[stem]}"
    return {names[name]: [renamed(body, names) for body in rules[name]] for name in order}


class _Namer:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._stems: dict[str, str] = {}
        self._below = {name: self.below(name) for name in rules}

    def below(self, name: str) -> list[str]:
        """The nonterminal and those that it reaches, nearest first."""
        reached, seen = [name], {name}
        for known in reached:
            for item in self._items(known):
                if isinstance(item, Nonterminal) and item.name not in seen:
                    seen.add(item.name)
                    reached.append(item.name)
        return reached

    def _items(self, name: str) -> Iterator[Symbol]:
        return (item for body in self._rules[name] for item in body)

    def _chars(self, name: str) -> str:
        """Typical characters of the nonterminal's strings."""
        return "".join(_chars(item) for inner in self._below[name] for item in self._items(inner))

    def _repeated(self, name: str) -> list[Rule] | None:
        """What the nonterminal repeats, if it is just that."""
        bodies = self._rules[name]
        tails = [body[1:] for body in bodies if body[:1] == (Nonterminal(name),)]
        return tails if tails and () in bodies and len(bodies) == len(tails) + 1 else None

    def is_lexical(self, name: str) -> bool:
        """Whether it has no recursion but plain repetition, and no choice of phrases."""
        return self._is_blank(Nonterminal(name)) or all(
            self._repeated(inner) or not any(inner in self._below[used.name] for used in self._used(inner))
            for inner in self._below[name]
        )

    def _used(self, name: str) -> list[Nonterminal]:
        return [item for item in self._items(name) if isinstance(item, Nonterminal)]

    def _is_blank(self, item: Symbol, depth: int = 3) -> bool:
        if not isinstance(item, Nonterminal):
            return _chars(item).isspace()
        bodies = self._repeated(item.name) or self._rules[item.name]
        choice = len(bodies) == 1 or all(len(body) <= 1 for body in bodies) or item.name in self._stems
        first = next((body for body in bodies if body), ())
        return depth > 0 and choice and bool(first) and all(self._is_blank(inner, depth - 1) for inner in first)

    def stem(self, name: str) -> str:
        if name not in self._stems:
            self._stems[name] = "item"  # in case it is defined by itself
            self._stems[name] = self._stem(name)
        return self._stems[name]

    def _symbol_stem(self, item: Symbol) -> str:
        if isinstance(item, Nonterminal):
            return self.stem(item.name)
        chars = _chars(item)
        kinds = (("space", chars.isspace()), ("digit", chars.isdigit()), ("letter", chars.isalpha()))
        return next((kind for kind, holds in kinds if holds), "character")

    def _stem(self, name: str) -> str:
        bodies = self._rules[name]
        if self._is_blank(Nonterminal(name)):
            return "_" if () in bodies else "space"
        if tails := self._repeated(name):
            return "text" if len(self._chars(name)) > _WIDE else self._symbol_stem(tails[0][-1]) + "s"
        if () in bodies and len(bodies) == 2 and len(only := max(bodies, key=len)) == 1:
            return "maybe_" + self._symbol_stem(only[0])
        bodies = [kept for body in bodies if (kept := tuple(item for item in body if not self._is_blank(item)))]
        stem = self._token_stem(name, bodies) if self.is_lexical(name) else None
        return "maybe_" * (() in self._rules[name]) + (stem or self._phrase_stem(name, bodies))

    def _token_stem(self, name: str, bodies: list[Rule]) -> str | None:
        chars, first = self._chars(name), bodies[0] if bodies else ()
        if all(isinstance(item, str) for body in bodies for item in body):
            if len(bodies) == 1 and chars.isascii() and chars.isalpha():
                return chars.upper()
            return "keyword" if chars.isalpha() else "literal" if any(map(is_word, chars)) else "operator"
        if any(map(str.isdigit, chars)) and set(filter(str.isalpha, chars.lower())) <= set("abcdefox"):
            return "number"
        if all(map(is_word, chars)) or (len(bodies) == 1 and isinstance(first[0], SymbolSet) and " " not in chars):
            return "name"
        if any(isinstance(item, SymbolSet) and item.size > _WIDE for body in bodies for item in body):
            return "character" if len(first) == 1 else "text"
        if first[:1] == ("\\",):
            return "escape"
        free = len(bodies) == 1 and any(self._symbol_stem(item) == "text" for item in first[1:])
        return "comment" if free and isinstance(first[0], str) and is_operator(first[0]) else None

    def _phrase_stem(self, name: str, bodies: list[Rule]) -> str:
        own = Nonterminal(name)
        joints = [body[1:-1] for body in bodies if len(body) > 1 and own in (body[0], body[-1])]
        marks = "".join(_chars(item) for joint in joints for item in joint)
        if any(map(is_operator, marks)):
            return "expression"
        if any(len(joint) < 2 for joint in joints) and any(body[0] == own for body in bodies):
            unit = next((body[0] for body in bodies if len(body) == 1), None)
            return f"{self._symbol_stem(unit)}_list" if unit and len(bodies) == 2 else "list"
        stems = list(dict.fromkeys(map(self._rule_stem, bodies)))
        if len(stems) <= 1:
            return stems[0] if stems else "nothing"
        if sum(stem.endswith("_form") for stem in stems) > 1 or "statement" in stems or bodies[0][-1] == ";":
            return "statement"
        users = [
            user
            for user, rules in self._rules.items()
            if any(b[0] == Nonterminal(user) and b[-1] == own for b in rules if b)
        ]
        if any(self.stem(user) == "expression" for user in users):
            return "term"
        return "expression" if "expression" in stems else "value"

    def _rule_stem(self, body: Rule) -> str:
        if len(body) == 1:
            return self._symbol_stem(body[0])
        if isinstance(body[0], str) and isinstance(body[-1], str) and body[0] + body[-1] in _ENCLOSED:
            return _ENCLOSED[body[0] + body[-1]]
        for item in body:
            if isinstance(item, Nonterminal) and len(self._below[item.name]) == 1 and self.stem(item.name).isupper():
                return self.stem(item.name).lower() + "_form"
        return "pair" if ":" in body or "=" in body else "item"


def _chars(item: Symbol) -> str:
    return item if isinstance(item, str) else "".join(item.typical()) if isinstance(item, SymbolSet) else ""
