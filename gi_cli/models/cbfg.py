"""The `cbfg` kind: a contextual binary feature grammar (Clark, Eyraud and Habrard 2008).

A rule x → y z says that if u has the features y and v has the features z, then uv has the features x. A string has
all that any rule gives it, at any split, so features can be conjoined and the language need not be context-free.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from gi_cli.core.document import Value
from gi_cli.errors import counted
from gi_cli.models.base import PICTURE_NODES
from gi_cli.models.contexts import bits, bitset
from gi_cli.models.featured import FeatureGrammar
from gi_cli.models.fields import Name
from gi_cli.models.hasse import listed
from gi_cli.models.rules import FEW, Nonterminal, SymbolSet, Terminal, notation, read_item
from gi_cli.models.views import Edge, Graph, Node, Table
from gi_cli.tokens import Tokenizer, Word, show_symbol

if TYPE_CHECKING:
    from gi_cli.models.cfg import Cfg

Features = tuple[int, ...]


class Rule(NamedTuple):
    head: Features
    left: Features
    right: Features


class Cbfg(FeatureGrammar):
    """Features are places in `names`. The formalism gives the empty string no features, so `empty` is a flag."""

    kind = "cbfg"
    keys = ("start", "empty", "undefined", "lexicon", "sets", "rules")

    def __init__(
        self,
        names: Sequence[str],
        sentence: int,
        lexicon: Mapping[Terminal, Features],
        rules: Iterable[Rule],
        tokens: Tokenizer,
        *,
        empty: bool = False,
    ) -> None:
        self.lexicon = {symbol: features for symbol, features in lexicon.items() if isinstance(symbol, str)}
        self.sets = {symbols: features for symbols, features in lexicon.items() if isinstance(symbols, SymbolSet)}
        super().__init__(chain(self.lexicon, *(symbols.typical() for symbols in self.sets)), tokens, names, sentence)
        self.rules = tuple(rules)
        self.empty = empty

    @classmethod
    def from_cfg(cls, cfg: "Cfg") -> Self:
        """The same language: each nonterminal of the Chomsky normal form is a feature."""
        normal = cfg.chomsky_form()
        numbers = {name: number for number, name in enumerate(dict.fromkeys([normal.start, *normal.rules]))}
        lexicon: dict[Terminal, dict[int, None]] = {}
        heads: dict[tuple[int, ...], list[int]] = {}
        for name, bodies in normal.rules.items():
            for body in bodies:
                if not isinstance(first := body[0], Nonterminal):
                    for terminal in first.members() if isinstance(first, SymbolSet) and first.size <= FEW else [first]:
                        lexicon.setdefault(terminal, {})[numbers[name]] = None
                else:
                    parts = tuple(numbers[item.name] for item in body if isinstance(item, Nonterminal))
                    heads.setdefault(parts, []).append(numbers[name])
        rules = [Rule(tuple(head), (left,), (right,)) for (left, right), head in heads.items()]
        entries = {terminal: tuple(features) for terminal, features in lexicon.items()}
        return cls(list(numbers), 0, entries, rules, cfg.tokens, empty=cfg.member(()))

    def fields(self) -> dict[str, Any]:
        def written(features: Features) -> list[Name]:
            return [Name(self.names[feature]) for feature in features]

        sets = {notation(symbols): written(features) for symbols, features in self.sets.items()}
        return {
            "start": Name(self.names[self.sentence]),
            **({"empty": True} if self.empty else {}),
            **({"undefined": written(undefined)} if (undefined := self._undefined()) else {}),
            "lexicon": {symbol: written(self.lexicon[symbol]) for symbol in sorted(self.lexicon)},
            **({"sets": sets} if sets else {}),
            "rules": [list(map(written, rule)) for rule in self.rules],
        }

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        start, empty, sets = document.need("start"), document.get("empty"), document.get("sets")
        numbers = {start.symbol(): 0}

        def features(value: Value) -> Features:
            return tuple(numbers.setdefault(name, len(numbers)) for name in dict.fromkeys(value.symbols()))

        lexicon: dict[Terminal, Features] = {}
        for symbol, value in document.need("lexicon").entries().items():
            if not symbol:
                raise value.error("the empty string has no features; write `empty: true` to accept it")
            lexicon[symbol] = features(value)
        for text, value in sets.entries().items() if sets else ():
            symbols = _symbol_set(text, value)
            lexicon[symbols] = lexicon.get(symbols, ()) + features(value)
        rules = []
        lines = document.need("rules").items()
        for value in lines:
            if value.list is None or len(value.list) != 3:
                raise value.error("a rule is three lists of features, head, left and right, such as [[S], [A], [B]]")
            rules.append(Rule(*map(features, value.list)))
        undefined = features(declared) if (declared := document.get("undefined")) else ()
        grammar = cls(list(numbers), 0, lexicon, rules, tokens, empty=bool(empty and empty.flag()))
        for feature in grammar._undefined():
            if feature not in undefined:  # most likely a slip
                users = [line for line, rule in zip(lines, rules, strict=True) if feature in rule.left + rule.right]
                raise [*users, start][0].error(
                    f"nothing gives the feature {grammar.names[feature][:40]!r}; "
                    "if that is meant, list it under `undefined`"
                )
        return grammar

    def _undefined(self) -> Features:
        given = chain(*self.lexicon.values(), *self.sets.values(), *(rule.head for rule in self.rules))
        return tuple(sorted(self._used.difference(given)))

    def lexical(self, word: Word) -> int | None:
        if not word:
            return self.empty << self.sentence
        found = [features for symbols, features in self.sets.items() if word[0] in symbols]
        found += [self.lexicon[word[0]]] if word[0] in self.lexicon else []
        return bitset(chain(*found)) if found else None

    @cached_property
    def _by_feature(self) -> list[dict[int, list[int]]]:
        """For the left side and the right, the rules under their first feature there, or under -1 if it has none."""
        sides: list[dict[int, list[int]]] = [{}, {}]
        for number, rule in enumerate(self.rules):
            for side, features in zip(sides, rule[1:], strict=True):
                side.setdefault(features[0] if features else -1, []).append(number)
        return sides

    @cached_property
    def _satisfied(self) -> dict[tuple[int, int], frozenset[int]]:
        return {}

    def _rules_fitting(self, side: int, features: int) -> frozenset[int]:
        """The rules whose left (0) or right (1) part is a subset of these features."""
        if (side, features) not in self._satisfied:
            have = set(bits(features))
            candidates = chain(*(self._by_feature[side].get(feature, ()) for feature in (-1, *have)))
            fitting = frozenset(number for number in candidates if have.issuperset(self.rules[number][1 + side]))
            self._satisfied[side, features] = fitting
        return self._satisfied[side, features]

    def product(self, left: int, right: int) -> int:
        applied = self._rules_fitting(0, left) & self._rules_fitting(1, right)
        return bitset(chain(*(self.rules[number].head for number in applied))) if applied else 0

    @cached_property
    def _used(self) -> set[int]:
        return {self.sentence}.union(*self.lexicon.values(), *self.sets.values(), *chain(*self.rules))

    def sizes(self) -> dict[str, int]:
        return {"rules": len(self.rules) + len(self.lexicon) + len(self.sets), "features": len(self._used)}

    def describe(self) -> str:
        lexical = len(self.lexicon) + len(self.sets)
        return (
            f"CBFG with {counted(len(self._used), 'feature')}, {counted(len(self.rules), 'binary rule')} "
            f"and {counted(lexical, 'lexical rule')}"
        )

    def _braced(self, features: Features) -> str:
        return "{" + " ".join(self.names[feature] for feature in features) + "}"

    def _lexical_rules(self) -> list[tuple[Features, str]]:
        words = [(self.lexicon[symbol], show_symbol(symbol)) for symbol in sorted(self.lexicon)]
        return words + [(features, notation(symbols)) for symbols, features in self.sets.items()]

    def tables(self) -> list[Table]:
        rows = [(self._braced(head), "→", symbol) for head, symbol in self._lexical_rules()]
        rows += [(self._braced(x), "→", f"{self._braced(y)} {self._braced(z)}") for x, y, z in self.rules]
        note = f"A sentence has the feature {self.names[self.sentence]}." + " The empty string is one." * self.empty
        return [Table("", (), rows, note)]

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        """Each set of features is a box. A rule is a point below its head, and above its left and right parts."""
        uses = Counter(chain(*self.rules))
        rules = sorted(self.rules, key=lambda rule: (self.sentence not in rule.head, -min(map(uses.__getitem__, rule))))
        boxes: dict[Features, int] = {}
        nodes: list[Node] = []
        edges: list[Edge] = []

        def box(features: Features) -> int:
            if boxes.setdefault(features, len(nodes)) == len(nodes):
                label = listed([self.names[feature] for feature in features], 3) or "{}"
                nodes.append(Node(label, "box", self.sentence in features))
            return boxes[features]

        words: dict[Features, list[str]] = {}
        for head, symbol in self._lexical_rules():
            words.setdefault(head, []).append(symbol)
        for head, symbols in list(words.items())[: max_nodes // 4]:
            edges.append(Edge(box(head), len(nodes)))
            nodes.append(Node(listed(symbols, 4), "text"))
        drawn = 0
        for rule in rules:
            if len(nodes) + 1 + len(set(rule) - boxes.keys()) <= max_nodes:
                x, y, z = map(box, rule)
                point = len(nodes)
                nodes.append(Node("", "point"))
                edges += [Edge(x, point), Edge(point, y, "1"), Edge(point, z, "2")]
                drawn += 1
        caption = "A box is a set of features, and a point a rule: 1 is its left part and 2 its right."
        if drawn < len(rules) or len(words) > max_nodes // 4:
            caption += f"\nThe busiest part: {drawn:,} of {counted(len(rules), 'binary rule')}"
        return Graph(nodes, edges, direction="TB", caption=caption)


def _symbol_set(text: str, where: Value) -> SymbolSet:
    try:
        symbols = read_item(text) if text.startswith("{") else None
    except ValueError as error:
        raise where.error(str(error)) from None
    if not isinstance(symbols, SymbolSet):
        raise where.error("""expected a set of symbols, such as '{"a".."z"}' or '{not "a"}'""")
    return symbols
