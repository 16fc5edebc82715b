"""The changes that would let a grammar derive one short example, and how each is made.

Each hole in the example's chart suggests some. If the hole is a slot, the slot gets a new filler. If it is empty, an
optional slot is inserted there. Otherwise the items that it covers become one filler of a new slot, and the new text
another. Prices are in literals: a new template costs one for each that it has, and the rest are set against that.
"""

from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from gi_cli.learners.program.chart import Hole
from gi_cli.learners.program.grammar import ROOT, START, Body, Cell, Claim, Grammar, Kind, Slot, is_word
from gi_cli.learners.program.teacher import BRACKETS, Hypothesis, Teacher
from gi_cli.learners.program.tiles import OWN, PHRASES, Style, Tile, Tiler, Tiling
from gi_cli.learners.program.words import family_of

NEW_SLOT = 0.5
AT_END = 1  # more, for a new slot at one end of a template: that is mostly better done by a template of its own
RECURSIVE = -0.35  # for each time that what a new slot held comes again in its new filler
ABUTTING = 0.6  # more, for one inserted beside a phrase, which could as well be wrapped
SPARE_BLANK = 1  # for a blank that the gap next to it could take
LOPSIDED = 2  # for parting two brackets
ENCLOSED = -1.1  # for a filler of a gap or of quoted text, which is a strong claim and easily checked


class Change(NamedTuple):
    """`slot` is to accept `content`. None stands for a new slot, or for a new template, tiled as the rest say.

    A `tight` change also closes the gaps on each side of the slot. A `recursive` one may find what a new slot held
    again in its new filler.
    """

    hole: Hole
    content: int | str | Claim | None
    price: float
    slot: int | None = None
    reach: int = PHRASES
    leftward: bool = False
    tight: bool = False
    recursive: bool = True


class Changes:
    def __init__(self, teacher: Teacher, hypothesis: Hypothesis, text: str) -> None:
        self._teacher = teacher
        self._hypothesis = hypothesis
        self._grammar = hypothesis.grammar
        self._text = text
        self.tiler = Tiler(teacher, hypothesis, text)

    def __iter__(self) -> Iterator[Change]:
        cuts = set(self.tiler.cuts)
        for hole in self.tiler.chart.holes():
            yield from self._suggested(hole, whole=hole.start in cuts and hole.end in cuts)

    def tiling(self, change: Change) -> Tiling:
        """The change's full cost, and the tiles of its new template, if it has one."""
        if change.content is not None:
            return Tiling(round(change.price, 2), [])
        _, _, _, start, end = change.hole
        style = Style(self._sort(change.slot), change.reach, change.leftward)
        cost, tiles = self.tiler.tiling(start, end, style)
        if change.slot is None and change.recursive and (own := self._recurring(change.hole)):
            lean, pieces = self.tiler.tiling(start, end, style._replace(own=own))
            uses = [tile for tile in pieces if tile.template == OWN]
            solid = [tile for tile in pieces if self._text[tile.start : tile.end].strip()]
            if len(uses) > 1 or (uses and solid and uses[0] not in (solid[0], solid[-1])):  # so its extent is certain
                cost, tiles = lean + RECURSIVE * len(uses) - AT_END * self._is_at_end(change.hole), pieces
        return Tiling(round(change.price + round(cost, 1), 2), tiles)

    def _recurring(self, hole: Hole) -> Body:
        """The items of the hole, if they have a slot for a phrase, and match a part of its text."""
        items = self._grammar.templates[hole.template][hole.first : hole.last]
        if len(items) < 2 or not any(map(self._grammar.is_phrase, items)):
            return ()
        starts = (cut for cut in self.tiler.cuts if hole.start <= cut < hole.end)
        return items if any(self.tiler.ends(items, start) & (2 << hole.end) - 1 for start in starts) else ()

    def _is_at_end(self, hole: Hole) -> bool:
        touches = hole.first == 0 or hole.last == len(self._grammar.templates[hole.template])
        return touches and (hole.last - hole.first > 1 or hole.start == hole.end)

    def _sort(self, slot: int | None) -> Kind:
        return Kind.PHRASE if slot is None else self._grammar.slots[slot].kind

    # What each hole suggests

    def _suggested(self, hole: Hole, *, whole: bool) -> Iterator[Change]:
        """`whole` says that the hole cuts no token in two."""
        new, body = self._text[hole.start : hole.end], self._grammar.templates[hole.template]
        price = self.tiler.cut_cost(hole.start) + self.tiler.cut_cost(hole.end) + LOPSIDED * _is_lopsided(new)
        if new[:1].isspace() and hole.first and self._grammar.is_gap(body[hole.first - 1]):
            price += SPARE_BLANK
        if new[-1:].isspace() and hole.last < len(body) and self._grammar.is_gap(body[hole.last]):
            price += SPARE_BLANK
        if whole and (extra := self._new_slot_price(hole)) is not None:
            yield from self._fillers(hole, price + extra, None)
        if hole.last != hole.first + 1 or isinstance(number := body[hole.first], str):
            return
        slot = self._grammar.slots[number]
        at_end = hole.template != ROOT and (hole.first == 0 or hole.last == len(body))
        if not new:
            if not slot.optional and (slot.many or slot.kind is Kind.PHRASE):
                yield Change(hole, Claim.EMPTY, 1.1 * at_end, number)
        elif slot.kind is Kind.PHRASE:
            yield from self._fillers(hole, price, number) if whole else ()
        elif slot.kind is not Kind.TAG:
            if len(new) == 1 and (widening := _widening_price(slot, new)) is not None:
                yield Change(hole, new, widening, number)
            if slot.many and slot.kind is not Kind.WORD and (len(new) > 1 or slot.kind is Kind.GAP):
                # Text that begins with the closing mark more likely ends the quotation, and opens another.
                closes = slot.kind is Kind.TEXT and body[hole.last : hole.last + 1] == (new[0],) and len(set(new)) > 1
                price += AT_END if at_end or closes else ENCLOSED
                yield from self._fillers(hole, price + 0.2 * (not whole), number)

    def _fillers(self, hole: Hole, price: float, slot: int | None) -> Iterator[Change]:
        if hole.start == hole.end:
            yield Change(hole, Claim.EMPTY, price)
            return
        for template in self.tiler.chart.matches(hole.start, hole.end):
            if self._sort(slot) in (self._grammar.sort(template), Kind.TEXT):
                yield Change(hole, template, price - 0.05, slot)
        yield Change(hole, None, price, slot)
        yield Change(hole, None, price, slot, leftward=True)

    def _new_slot_price(self, hole: Hole) -> float | None:
        """None where a new slot would be of no use."""
        grammar, body = self._grammar, self._grammar.templates[hole.template]
        items = body[hole.first : hole.last]
        is_escape = len(body) < 3 and grammar.sort(hole.template) is not Kind.PHRASE
        if hole.template == ROOT or len(items) == len(body) or is_escape or grammar.is_token(hole.template):
            return None
        if not items:
            if not 0 < hole.first < len(body) or hole.start == hole.end:
                return None
            sides = (reversed(body[: hole.first]), body[hole.first :])
            beside = (next(filterfalse(self._grammar.is_gap, side), "") for side in sides)
            return NEW_SLOT + ABUTTING * any(map(self._grammar.is_phrase, beside))
        kinds = [grammar.slots[item].kind if isinstance(item, int) else None for item in items]
        if Kind.TAG in kinds or Kind.GAP in (kinds[0], kinds[-1]) or kinds == [Kind.PHRASE]:
            return None
        literals = "".join(item for item in items if isinstance(item, str))
        return NEW_SLOT + AT_END * self._is_at_end(hole) + LOPSIDED * _is_lopsided(literals)

    # Making a change

    def applied(self, change: Change, tiles: list[Tile]) -> tuple[Hypothesis, Cell]:
        """The changed grammar, and the cell that the change is for."""
        grammar, hole, content = self._grammar.copy(), change.hole, change.content
        slot = self._new_slot(grammar, hole) if change.slot is None else change.slot
        if content is None:
            tiler = self.tiler
            if change.slot is None and hole.last - hole.first > 1 and any(tile.template for tile in tiles):
                # The phrase that has just been cut out may be part of the new one.
                tiler = Tiler(self._teacher, Hypothesis(grammar.trimmed()), self._text)
                style = Style(Kind.PHRASE, change.reach, change.leftward)
                while not all(map(tiler.is_free, tiles := tiler.tiling(hole.start, hole.end, style).tiles)):
                    pass
            content = tiler.template(grammar, tiles, self._sort(change.slot))
        cell = Cell(slot, content)
        grammar.allow(cell)
        grammar.pinned |= {cell}
        grammar.asleep -= {cell}
        if change.tight:
            body = enumerate(grammar.templates[hole.template])
            kept = (item for at, item in body if abs(at - hole.first) != 1 or not self._grammar.is_gap(item))
            grammar.templates[hole.template] = tuple(kept)
        if isinstance(content, str):
            self._widen(grammar, cell.slot, hole)
        if self._grammar.templates == {ROOT: (START,)}:
            grammar.templates[ROOT] = (*self._gap(grammar, 0), START, *self._gap(grammar, len(self._text)))
        return Hypothesis(grammar.trimmed()), cell

    def cut_out(self, change: Change, tiles: list[Tile]) -> Hypothesis | None:
        """The same language, with the hole's items as a template; None unless that is truly what the tiles repeat."""
        grammar = self._grammar.copy()
        phrase = grammar.slots[self._new_slot(grammar, change.hole)].fillers[0]
        hypothesis = Hypothesis(grammar.trimmed())
        tiler = Tiler(self._teacher, hypothesis, self._text)
        own = (tile._replace(template=phrase) for tile in tiles if tile.template == OWN)
        return hypothesis if all(map(tiler.is_free, own)) else None

    def _new_slot(self, grammar: Grammar, hole: Hole) -> int:
        body = grammar.templates[hole.template]
        before, old, after = body[: hole.first], body[hole.first : hole.last], body[hole.last :]
        slot = grammar.add_slot(Slot(Kind.PHRASE, optional=not old))
        if old:
            grammar.allow(Cell(slot, grammar.add_template(old)))
        else:
            before += () if self._grammar.is_gap(before[-1]) else self._gap(grammar, hole.start)
            after = after if self._grammar.is_gap(after[0]) else (*self._gap(grammar, hole.end), *after)
        grammar.templates[hole.template] = (*before, slot, *after)
        return slot

    def _gap(self, grammar: Grammar, at: int) -> tuple[int, ...]:
        gap = None if " " in self._text[max(0, at - 1) : at + 1] else self.tiler.between(at, text=False, gap=True)
        return (grammar.add_slot(gap),) if gap else ()

    def _widen(self, grammar: Grammar, slot: int, hole: Hole) -> None:
        """Add the rest of the new character's family, as far as it fits."""
        left, right = self._text[: hole.start], self._text[hole.end :]
        for char in family_of(self._text[hole.start]):
            if not self._hypothesis.accepts(left + char + right) and self._teacher.ask(left + char + right):
                grammar.allow(Cell(slot, char))


def _is_lopsided(text: str) -> bool:
    return any(text.count(opening) != text.count(closing) for opening, closing in BRACKETS)


def _widening_price(slot: Slot, char: str) -> float | None:
    """The price of adding a character to a class, against the 1 that it would cost as a token of its own."""
    if slot.kind is Kind.GAP:
        return 0 if char.isspace() else None
    if slot.kind is Kind.TEXT:
        return -1
    if not is_word(char):
        return None if char.isspace() else 1.05
    return 1.25 if set(family_of(char)).isdisjoint(slot.chars) else 0.9
