"""What CBFGs and lattice grammars share: each string gets one set of features, from all the ways to split it."""

import random
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import accumulate, count, product
from operator import or_

from gi_cli.core.feature_chart import Column, FeatureChart, value_at
from gi_cli.errors import LimitError
from gi_cli.models.base import MAX_TRIED, Model
from gi_cli.models.contexts import bits
from gi_cli.models.hasse import listed
from gi_cli.models.views import Derivation, Edge, Graph, Node, Table
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer, Word

Span = tuple[int, int]
Level = dict[int, list[Word]]  # strings of one length, under their values

SHOWN_SPANS = 2_000
DRAWN_LENGTH = 100
USUAL_LENGTH, LONGEST_RANDOM = 16, 60
TRIES = 150  # random strings built at each length


class Chart:
    """The features of every substring of a word."""

    def __init__(self, columns: list[Column], features: list[int]) -> None:
        self._columns = columns
        self._features = features

    def __getitem__(self, span: Span) -> int:
        return self._features[value_at(self._columns[span[1]], span[0])]

    def spans(self) -> Iterator[Span]:
        """Those that have more than the least features."""
        for end, column in enumerate(self._columns):
            yield from ((start, end) for value, starts in column.items() if value for start in bits(starts))


class FeatureGrammar(Model):
    """Feature sets are bitsets over `names`. A string is a member if it has the feature numbered `sentence`."""

    def __init__(self, symbols: Iterable[str], tokens: Tokenizer, names: Sequence[str], sentence: int) -> None:
        super().__init__(symbols, tokens)
        self.names = tuple(names)
        self.sentence = sentence

    @abstractmethod
    def lexical(self, word: Word) -> int | None:
        """The features of the empty string or of one symbol. None for a symbol that the grammar does not know."""

    @abstractmethod
    def product(self, left: int, right: int) -> int:
        """The features that a string gets from one split, whose parts have these."""

    def close(self, features: int) -> int:
        """These features, and any that follow from them."""
        return features

    @cached_property
    def _parser(self) -> FeatureChart:
        parser = FeatureChart(self.product, self.close)
        parser.sparse = not self._is_sentence(self.close(0))  # or else even the least spans must be listed
        parser.value(self.close(0))
        return parser

    @cached_property
    def _leaves(self) -> dict[str, int]:
        return {}

    def _leaf(self, symbol: str) -> int:
        """The symbol's value, or -1 if it is unknown."""
        if symbol not in self._leaves:
            features = self.lexical((symbol,))
            self._leaves[symbol] = -1 if features is None else self._parser.value(features)
        return self._leaves[symbol]

    def chart(self, word: Word) -> Chart:
        """An unknown symbol gets the least features."""
        return Chart(self._parser.parse([max(0, self._leaf(symbol)) for symbol in word]), self._parser.features)

    def features(self, word: Word) -> int:
        """f(w) for a CBFG, φ(w) for a lattice grammar."""
        return self.chart(word)[0, len(word)] if word else self.lexical(word) or 0

    def member(self, word: Word) -> bool:
        leaves = list(map(self._leaf, word))
        if not leaves or -1 in leaves:
            return not leaves and self._is_sentence(self.features(word))
        return self._is_sentence(self._parser.features[value_at(self._parser.parse(leaves)[-1], 0)])

    def _is_sentence(self, features: int) -> bool:
        return bool(features >> self.sentence & 1)

    def named(self, features: int) -> list[str]:
        return [self.names[feature] for feature in bits(features)]

    def reason(self, word: Word) -> str:
        return super().reason(word) if -1 in map(self._leaf, word) else self.fault(word)

    def fault(self, word: Word) -> str:
        features = self.named(self.features(word))
        found = f"has {listed(features, 4)} but not" if features else "has no features, so not"
        return f"the whole string {found} {self.names[self.sentence]}"

    def derivation(self, word: Word) -> Derivation:
        chart = self.chart(word)
        spans = sorted(chart.spans(), key=lambda span: (span[1] - span[0], span))
        rows = [
            (f"{i}-{j}", self.tokens.show(word[i:j]), " ".join(self.named(chart[i, j]))) for i, j in spans[:SHOWN_SPANS]
        ]
        if not word:
            rows = [("0-0", self.tokens.show(word), " ".join(self.named(self.features(word))))]
        least = " ".join(self.named(self.close(0))) or "no features"
        note = f"Every other span has {least}."
        if len(spans) > SHOWN_SPANS:
            note = f"These are the shortest {SHOWN_SPANS:,} of the {len(spans):,} spans that have features."
        graph = self._dependencies(word, chart) if 0 < len(word) <= DRAWN_LENGTH else None
        return Derivation(self.member(word), [Table("", ("span", "string", "features"), rows, note)], graph=graph)

    def _dependencies(self, word: Word, chart: Chart) -> Graph:
        """Under each span, enough of its splits to give all its features. That makes a DAG, and not always a tree."""
        spans = [(0, len(word))]
        if not self._is_sentence(chart[spans[0]]):
            spans += [(i, i + 1) for i in range(len(word)) if len(word) > 1]
        edges = []
        for parent, (i, j) in enumerate(spans):
            offers = {k: self.product(chart[i, k], chart[k, j]) for k in range(i + 1, j)}
            found = self.close(0)
            for k in sorted(offers, key=lambda k: -offers[k].bit_count()):
                if offers[k] & ~found:
                    found = self.close(found | offers[k])
                    spans += [part for part in ((i, k), (k, j)) if part not in spans]
                    edges += [Edge(parent, spans.index(part)) for part in ((i, k), (k, j))]
        nodes = [
            Node(f"{self.tokens.show(word[i:j])}\n{listed(self.named(chart[i, j]), 3)}".strip(), "box", i + 1 == j)
            for i, j in spans
        ]
        caption = "Each substring with its features, above the parts that they come from"
        return Graph(nodes, edges, direction="TB", arrows=False, ordered=True, caption=caption)

    def _level(self, values: Iterable[tuple[Word, int]]) -> Level:
        """The strings that can be part of a member."""
        level: Level = {}
        for word, value in values:
            if value or not self._parser.sparse:
                level.setdefault(value, []).append(word)
        return level

    def _first_levels(self) -> list[Level]:
        return [{}, self._level([((symbol,), self._leaf(symbol)) for symbol in self.symbols])]

    def _sentences(self, level: Level) -> list[Word]:
        features = self._parser.features
        return [word for value, words in level.items() if self._is_sentence(features[value]) for word in words]

    def members(self, max_length: int | None = None, max_tried: int = MAX_TRIED) -> Iterator[Word]:
        """Builds each length from the shorter strings that have features, or from all if featureless ones count."""
        if self.member(()):
            yield ()
        parser = self._parser
        levels: list[Level] = []
        for length in count(1) if max_length is None else range(1, max_length + 1):
            while len(levels) <= length:
                sparse = parser.sparse
                if levels:
                    level, max_tried = self._next_level(levels, max_tried)
                levels = [*levels, level] if levels else self._first_levels()
                if sparse != parser.sparse:
                    levels = []
            yield from sorted(self._sentences(levels[length]))
            if parser.sparse and not any(levels[length // 2 + 1 :]):  # a longer string would have a part among these
                return
            if (length <= USUAL_LENGTH or length.bit_count() == 1) and not self._is_sentence(self._beyond(levels)):
                return

    def _beyond(self, levels: list[Level]) -> int:
        """An upper bound on the features of all longer strings. It lets the listing of a finite language end."""
        features = self._parser.features
        unions = [reduce(or_, (features[value] for value in level), features[0]) for level in levels[1:]]
        tails = list(accumulate(reversed(unions), or_))  # for each of `unions`, the lengths that take it past the last
        bound, grown = -1, reduce(or_, map(self.product, unions, tails))
        while grown != bound:
            bound = self.close(grown)
            grown = bound | self.product(bound, bound | tails[-1]) | self.product(tails[-1], bound)
        return bound

    def _next_level(self, levels: list[Level], budget: int) -> tuple[Level, int]:
        parser, length = self._parser, len(levels)
        splits = []
        for k in range(1, length):
            for (left, us), (right, vs) in product(levels[k].items(), levels[length - k].items()):
                beat()
                value = parser.times(left, right)
                if value or (k == 1 and not parser.sparse):
                    splits.append((value, us, vs))
                    budget -= len(us) * len(vs) * (1 + length // 32)
            budget -= 1
            if budget < 0:
                raise LimitError(f"listing members builds at most {MAX_TRIED:,} strings; use --max-length {length - 1}")
        values: dict[Word, int] = {}
        for value, us, vs in splits:
            for u in us:
                beat()
                for word in map(u.__add__, vs):
                    values[word] = parser.plus(values.get(word, 0), value)
        return self._level(values.items()), budget

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        """Each length that has members is as likely as any other."""
        lengths = self._sampled(rng, max_length)
        if not any(map(any, lengths)):  # no non-empty member turned up by chance, so search in order
            lengths += [[word] for word in self._shortest(max_length)]
        known = lengths
        while lengths:
            for _ in range(sum(map(len, lengths)) + TRIES):
                yield rng.choice(rng.choice(lengths))
            lengths = found if any(map(any, found := self._sampled(rng, max_length))) else known

    def _shortest(self, max_length: int | None) -> list[Word]:
        try:
            return [next(filter(None, self.members(max_length)))]
        except StopIteration:
            return []

    def _sampled(self, rng: random.Random, max_length: int | None) -> list[list[Word]]:
        """Some members of each length. A few strings of each value are kept, and joined to make longer ones."""
        parser = self._parser
        levels = self._first_levels()
        usual = USUAL_LENGTH if max_length is None else max_length
        found = bool(self._sentences(levels[1]))
        for length in range(2, min(LONGEST_RANDOM if max_length is None else max_length, LONGEST_RANDOM) + 1):
            if found and length > usual:
                break
            lefts = [(k, left) for k in range(1, length) if levels[length - k] for left in levels[k]] * 3
            rng.shuffle(lefts)
            words: dict[Word, None] = {}
            for k, left in lefts:
                beat()
                rights = levels[length - k]
                if fits := [right for right in rights if parser.times(left, right) or not parser.sparse]:
                    words[rng.choice(levels[k][left]) + rng.choice(rights[rng.choice(fits)])] = None
                if len(words) == TRIES:
                    break
            levels.append(self._level([(word, parser.value(self.features(word))) for word in words]))
            found = found or bool(self._sentences(levels[-1]))
        lengths: list[list[Word]] = [[()] if self.member(()) else []]
        lengths += map(self._sentences, levels[1:] if max_length != 0 else ())
        return [words for words in lengths if words]
