"""Cuts a span of an example into literals and phrases that the grammar knows, and makes a template of them."""

from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from gi_cli.learners.program.chart import Chart
from gi_cli.learners.program.grammar import Body, Cell, Grammar, Item, Kind, Slot, is_word
from gi_cli.learners.program.teacher import Hypothesis, Teacher
from gi_cli.learners.program.words import Pattern, Prober

PHRASES, TOKENS, NOTHING = range(3)  # what a tiling may replace by slots
OWN = -1  # stands for the template that `Style.own` will be
_NOT_OPERATORS = "()[]{}\"',;"


class Tile(NamedTuple):
    """A span of the example: a literal, or a phrase that matches `template`."""

    start: int
    end: int
    template: int | None = None


class Style(NamedTuple):
    """The kind of slot that a tiling is for, what it may replace, and which way its longer phrases lean in a tie.

    `own` are items that are about to be cut out as a template, and so count as a phrase already.
    """

    sort: Kind
    reach: int
    leftward: bool
    own: Body = ()


class Tiling(NamedTuple):
    cost: float
    tiles: list[Tile]


def _economy(tiling: Tiling) -> tuple[float, int]:
    return round(tiling.cost, 3), len(tiling.tiles)


def is_operator(char: str) -> bool:
    return not (is_word(char) or char.isspace() or char in _NOT_OPERATORS)


class Tiler:
    """For one example. `cuts` are the places at which it may be cut."""

    def __init__(self, teacher: Teacher, hypothesis: Hypothesis, text: str) -> None:
        self.text = text
        self.chart = Chart(hypothesis.grammar, text)
        self.cuts = list(accumulate(map(len, teacher.atoms(text)), initial=0))
        self._teacher = teacher
        self._hypothesis = hypothesis
        self._prober = Prober(teacher, hypothesis)
        self._spaced = not any(is_word(text[cut - 1]) and is_word(text[cut]) for cut in self.cuts[1:-1])
        self._free: dict[Tile, bool] = {}
        self._literal_cost = cache(self._literal_price)
        self._matches = cache(self.chart.matches)
        self.ends = cache(self.chart.ends)
        self.tiling = cache(self._best_tiling)
        self._word = cache(lambda start, end: self._prober.word(text[:start], text[start:end], text[end:]))

    def cut_cost(self, at: int) -> float:
        """A small price on cutting what looks like one operator, such as `<=`, in two."""
        return 0.3 if 0 < at < len(self.text) and is_operator(self.text[at - 1]) and is_operator(self.text[at]) else 0

    def _best_tiling(self, start: int, end: int, style: Style) -> Tiling:
        """The fewest literals that the span needs, and its best tiles. Phrases not yet checked are trusted."""
        fewest = self._tiling(start, end, style, apart=False)
        if fewest.cost < 1 and any(None not in (one.template, other.template) for one, other in pairwise(fewest.tiles)):
            return Tiling(fewest.cost, self._tiling(start, end, style, apart=True).tiles)
        return fewest

    def _tiling(self, start: int, end: int, style: Style, *, apart: bool) -> Tiling:
        cuts = [start, *(cut for cut in self.cuts if start < cut < end), end]
        # For each cut, the best tiling up to it that ends in a literal, and the best that ends in a phrase.
        best: dict[int, list[Tiling]] = {start: [Tiling(0, [])]}
        for number, stop in enumerate(cuts[1:], 1):
            literal: list[Tiling] = []
            phrasal: list[Tiling] = []
            for first, origin in enumerate(cuts[:number]):
                price = self._literal_cost(origin, stop, number - first)
                phrase = None if (origin, stop) == (start, end) else self._phrase(origin, stop, style)
                for cost, tiles in best[origin] if price or phrase else ():
                    cost += self.cut_cost(origin) if tiles else 0
                    if price and not (apart and phrase and is_word(self.text[origin])):
                        literal.append(Tiling(cost + price, [*tiles, Tile(origin, stop)]))
                    if phrase:
                        phrasal.append(Tiling(cost + self._abutting_cost(tiles[-1:] * apart), [*tiles, phrase]))
            best[stop] = [
                min(options[:: -1 if style.leftward else 1], key=_economy) for options in (literal, phrasal) if options
            ]
        return min(best[end], key=_economy)

    def _abutting_cost(self, before: list[Tile]) -> float:
        """Two phrases seldom touch, except in a list. So `a-b` is not `a` and `-b`, if `a` cannot follow itself."""
        if not before or before[0].template is None:
            return 0
        start, end, _ = before[0]
        return 0 if self._teacher.ask(self._joined(self.text[:end], self.text[start:])) else 2.1

    def _joined(self, *pieces: str) -> str:
        """With a space between two words, unless the example has them touching somewhere."""
        text = ""
        for piece in pieces:
            text += " " * (self._spaced and is_word(text[-1:]) and is_word(piece[:1])) + piece
        return text

    def _literal_price(self, start: int, end: int, atoms: int) -> float | None:
        """None if the span cannot be one literal. A name of a new kind is nearly free, since it will be a slot."""
        left, literal, right = self._around(Tile(start, end))
        if not all(map(is_word, literal)):
            return (0.002 if literal == " " else 1) if atoms == 1 or all(map(is_operator, literal)) else None
        if not self._teacher.has_words:
            return 1 if atoms == 1 else None
        whole = not is_word(left[-1:]) and not is_word(right[:1]) and (atoms == 1 or not literal[0].isdigit())
        return 0.001 if whole and self._prober.is_open(left, literal, right) else 1 if atoms == 1 else 1.2

    def _phrase(self, start: int, end: int, style: Style) -> Tile | None:
        grammar, (sort, reach, _, own) = self._hypothesis.grammar, style
        if own and self.ends(own, start) >> end & 1:
            return Tile(start, end, OWN)
        for template in self._matches(start, end) if reach != NOTHING else ():
            tile = Tile(start, end, template)
            alike = (grammar.sort(template) is Kind.GAP) == (sort is Kind.GAP) and grammar.sort(
                template
            ) is not Kind.TEXT
            if alike and (reach == PHRASES or grammar.is_token(template)) and self._free.get(tile, True):
                return tile
        return None

    def is_free(self, tile: Tile) -> bool:
        """Whether other phrases of the tile's template may take its place. A keyword that looks like a name fails."""
        if tile.template is not None and tile.template != OWN and tile not in self._free:
            self._free[tile] = self._varies(tile, tile.template)
            if not self._free[tile]:
                self.tiling.cache_clear()
        return self._free.get(tile, True)

    def _varies(self, tile: Tile, template: int) -> bool:
        trees, ask = self._hypothesis, self._teacher.ask
        left, _, right = self._around(tile)
        if not trees.grammar.slots_of(template):
            return any(ask(self._joined(left, text, right)) for text in self._peers(template))
        return all(
            ask(self._joined(left, trees.spell(node, avoid=self.text), right))
            or not ask(trees.spell(trees.rooted(node)))
            for node in (trees.plain(template), *trees.variants(template))
        )

    def _peers(self, template: int) -> list[str]:
        """A few other phrases that share a slot with the template."""
        trees, grammar = self._hypothesis, self._hypothesis.grammar
        peers = {peer for site in grammar.sites[template] for peer in grammar.slots[site].fillers} - {template}
        return [trees.spell(trees.plain(peer), avoid=self.text) for peer in sorted(peers)[:4]]

    def template(self, grammar: Grammar, tiles: list[Tile], sort: Kind) -> int:
        """Add the tiles' template, with its classes, free text, gaps and tag."""
        tiles = [piece for tile in tiles for piece in self._pieces(tile)]
        rows = [self._pattern(grammar, tile, tiles, sort) for tile in tiles]
        self._tie(tiles, rows)
        for number, (tile, row) in enumerate(zip(tiles, rows, strict=True)):
            blank = self.text[tile.start : tile.end]
            if sort is not Kind.GAP and row == [blank] and blank.isspace():
                inner = 0 < number < len(tiles) - 1
                gap = self._prober.blank(self.text[: tile.start], blank, self.text[tile.end :], inner=inner)
                rows[number] = [gap] if gap else row
        pattern: Pattern = []
        for at, row in zip([tiles[0].start, *(tile.end for tile in tiles)], [*rows, []], strict=True):
            sides = [*pattern[-1:], *row[:1]]
            kinds = {item.kind for item in sides if isinstance(item, Slot)}
            inner = len(sides) == 2
            text = not kinds and (inner or sort is Kind.PHRASE)
            spaced = inner and sort is not Kind.GAP and kinds.isdisjoint((Kind.GAP, Kind.TEXT))
            pattern += filter(None, [self.between(at, text=text, gap=spaced), *row])
        return grammar.add_template(self._body(grammar, self._with_strings(grammar, pattern)))

    def _with_strings(self, grammar: Grammar, pattern: Pattern) -> Pattern:
        """Quoted text is a token like any other, so in a longer template it gets a slot."""
        for at in reversed(range(len(pattern) - 2) if len(pattern) > 3 else ()):
            quote, text, closing, *_ = (*pattern[at : at + 3], None, None)
            quoted = quote == closing and quote in ('"', "'") and isinstance(text, Slot) and text.kind is Kind.TEXT
            if quoted and pattern[at - 1 : at] != [quote]:
                string = grammar.add_template(self._body(grammar, pattern[at : at + 3]))
                pattern[at : at + 3] = [Slot(Kind.PHRASE, (string,))]
        return pattern

    def _around(self, tile: Tile) -> tuple[str, str, str]:
        return self.text[: tile.start], self.text[tile.start : tile.end], self.text[tile.end :]

    def _pieces(self, tile: Tile) -> list[Tile]:
        """A run of marks, or a word with digits in it, is priced as one literal, but its parts may vary apart."""
        left, literal, right = self._around(tile)
        if tile.template is None and (is_operator(literal[0]) or self._prober.is_compound(left, literal, right)):
            cuts = [tile.start, *(cut for cut in self.cuts if tile.start < cut < tile.end), tile.end]
            return [Tile(start, end) for start, end in pairwise(cuts)]
        return [tile]

    def between(self, at: int, *, text: bool, gap: bool) -> Slot | None:
        gap = gap and not (0 < at < len(self.text) and is_word(self.text[at - 1]) and is_word(self.text[at]))
        if not text and not gap:
            return None
        return self._prober.between(self.text[:at], self.text[at:], text=text, gap=gap)

    def _pattern(self, grammar: Grammar, tile: Tile, tiles: list[Tile], sort: Kind) -> Pattern:
        left, literal, right = self._around(tile)
        if sort is Kind.TEXT and tile == tiles[-1] and (is_word(literal[0]) or len(tiles) == 2):
            return self._prober.escape(left, literal, right)
        template = tile.template
        if all(map(is_word, literal)) and (template is None or grammar.is_token(template)):
            pattern = self._word(tile.start, tile.end)
            classes = [item for item in pattern if isinstance(item, Slot)]
            varied = any(slot.many for slot in classes) or (len(literal) == 1 and any(s.chars[2:] for s in classes))
            if varied and len(tiles) > 1 and sort is Kind.PHRASE:
                template = grammar.add_template(self._body(grammar, pattern))
            elif template is None:
                return list(pattern)
        return [literal if template is None else Slot(Kind.GAP if sort is Kind.GAP else Kind.PHRASE, (template,))]

    def _tie(self, tiles: list[Tile], rows: list[Pattern]) -> None:
        """Make a tag of the first word that stands twice, and can be changed only in both places at once."""
        firsts: dict[str, int] = {}
        for number, (tile, row) in enumerate(zip(tiles, rows, strict=True)):
            word = self.text[tile.start : tile.end]
            if row == [word] and is_word(word[0]) and (first := firsts.setdefault(word, number)) < number - 1:
                left, middle = self.text[: tiles[first].start], self.text[tiles[first].end : tile.start]
                if tag := self._prober.tag(left, word, middle, self.text[tile.end :]):
                    rows[first] = rows[number] = [tag]
                    return

    def _body(self, grammar: Grammar, pattern: Pattern) -> Body:
        body: list[Item] = []
        tags: dict[Slot, int] = {}
        for item in pattern:
            if isinstance(item, str) or item in tags:
                body.append(item if isinstance(item, str) else tags[item])
                continue
            body.append(number := grammar.add_slot(item._replace(fillers=())))
            for filler in item.fillers:
                grammar.allow(Cell(number, filler))
            if item.kind is Kind.TAG:
                tags[item] = number
        return tuple(body)
