"""Extends the grammar to one short example that it rejects, by the smallest change that the oracle bears out.

Each hole in the example's chart suggests a change. If the hole is a slot, the slot gets a new filler. If it is
empty, an optional slot is inserted there. Otherwise the items that it covers become one filler of a new slot, and the
new text another. Changes are tried from the fewest new literals up.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from gi_cli.learners.program.cells import filled
from gi_cli.learners.program.chart import Hole
from gi_cli.learners.program.grammar import ROOT, START, Cell, Claim, Grammar, Item, Kind, Slot, is_word
from gi_cli.learners.program.precedence import with_precedence
from gi_cli.learners.program.repair import Repairer
from gi_cli.learners.program.teacher import BRACKETS, Hypothesis, Teacher
from gi_cli.learners.program.tiles import NOTHING, PHRASES, Style, Tile, Tiler
from gi_cli.learners.program.trees import Node, Part
from gi_cli.learners.program.words import FAMILIES
from gi_cli.progress import beat

MAX_TRIED = 400  # changes that are considered for one example
MAX_QUERIES = 2_000  # that are spent on them
RIVALS = 6  # changes of equal cost that are compared
TRIALS = 6  # other neighbours, and other places, with which a change must hold


class Change(NamedTuple):
    """`slot` is to accept `content`. None stands for a new slot, or for a new template, tiled with `reach`.

    A `tight` change also closes the gaps on each side of the slot.
    """

    hole: Hole
    content: int | str | Claim | None
    price: float
    slot: int | None = None
    reach: int = PHRASES
    tight: bool = False
    leftward: bool = False


class _Rival(NamedTuple):
    hypothesis: Hypothesis
    sites: int  # how many slots take the new template


def explained(teacher: Teacher, hypothesis: Hypothesis, example: str, most: float = math.inf) -> Hypothesis | None:
    """Among the cheapest changes, the one that accounts for most of the valid inputs met while comparing them.

    None if no change holds that costs at `most` so many literals.
    """
    before = len(teacher.members)
    rivals = list(_Search(teacher, hypothesis, example).rivals(most))
    if not rivals:
        return None
    members = [*list(teacher.members)[before:], *teacher.seeds] if len(rivals) > 1 else []
    best = max(rivals, key=lambda rival: (sum(map(rival.hypothesis.accepts, members)), rival.sites))
    return with_precedence(teacher, filled(teacher, best.hypothesis, hypothesis.grammar, likely=False))


def with_literals(hypothesis: Hypothesis, texts: list[str]) -> Hypothesis:
    """The grammar, and these inputs as they stand."""
    grammar = hypothesis.grammar.copy()
    for text in texts:
        grammar.allow(Cell(START, grammar.add_template((text,)) if text else Claim.EMPTY))
    return Hypothesis(grammar)


class _Search:
    def __init__(self, teacher: Teacher, hypothesis: Hypothesis, text: str) -> None:
        self._teacher = teacher
        self._hypothesis = hypothesis
        self._grammar = hypothesis.grammar
        self._text = text
        self._tiler = Tiler(teacher, hypothesis, text)
        self._queue: list[tuple[float, int, int, Change]] = []
        self._order = count()

    def rivals(self, best: float) -> Iterator[_Rival]:
        for hole in self._tiler.chart.holes():
            for change in self._changes(hole):
                self._push(change, change.price)  # a lower bound, until the change is tiled
        found, limit = 0, self._teacher.oracle.queries + MAX_QUERIES
        cheapest = best
        seen: set[object] = set()
        while self._queue and self._queue[0][0] <= best and found < RIVALS:
            beat()
            if len(seen) > MAX_TRIED or self._teacher.oracle.queries > limit:
                return
            bound, _, _, change = heapq.heappop(self._queue)
            cost, tiles = self._tiling(change)
            if cost > bound or not all(map(self._tiler.is_free, tiles)):
                self._push(change, cost)
                continue
            if (key := (change.hole, change.content, change.slot, change.tight, *tiles)) in seen:
                continue
            seen.add(key)
            if (cost > cheapest and change.slot is None) or not self._is_plausible(change):
                continue
            rival, cell = self._applied(change, tiles)
            if not self._holds(rival, cell):
                if not change.tight and change.slot is not None and self._is_cramped(rival, cell):
                    self._push(change._replace(tight=True, price=change.price + 1.5), cost + 1.5)
            elif consistent := self._reconciled(rival):
                wider = filled(self._teacher, consistent, self._grammar, likely=True)
                best, found = min(best, cost + self._is_misfit(wider.grammar, change, cell)), found + 1
                cheapest = min(cheapest, cost)
                yield _Rival(
                    wider, len(wider.grammar.sites.get(cell.content, ())) if isinstance(cell.content, int) else 0
                )
            elif change.content is None and change.reach < NOTHING:
                self._push(change._replace(reach=change.reach + 1), cost)

    def _is_misfit(self, grammar: Grammar, change: Change, cell: Cell) -> bool:
        """Whether a new template is refused by a slot that was just like its own. Then a larger one may do better."""
        if change.slot is None or change.content is not None:
            return False
        fillers = set(self._grammar.slots[change.slot].fillers)
        twins = (number for number, slot in self._grammar.slots.items() if set(slot.fillers) == fillers)
        return len(fillers) > 1 and not all(grammar.has(Cell(twin, cell.content)) for twin in twins)

    def _is_plausible(self, change: Change) -> bool:
        """One query, before many are spent on probing: does the hole's text fit the slot, with all else plain?"""
        new, trees = self._text[change.hole.start : change.hole.end], self._hypothesis
        if change.slot is None or change.content is not None or change.slot == START:
            return True
        return self._teacher.ask(trees.spell(trees.rooted(trees.around(change.slot, (new,))), avoid=new))

    def _push(self, change: Change, cost: float) -> None:
        heapq.heappush(self._queue, (round(cost, 2), change.hole.end - change.hole.start, next(self._order), change))

    def _sort(self, slot: int | None) -> Kind:
        return Kind.PHRASE if slot is None else self._grammar.slots[slot].kind

    def _tiling(self, change: Change) -> tuple[float, list[Tile]]:
        if change.content is not None:
            return round(change.price, 2), []
        hole = change.hole
        cost, tiles = self._tiler.tiling(
            hole.start, hole.end, Style(self._sort(change.slot), change.reach, change.leftward)
        )
        return round(change.price + cost, 2), tiles

    # What each hole suggests

    def _changes(self, hole: Hole) -> Iterator[Change]:
        new, items = self._text[hole.start : hole.end], self._grammar.templates[hole.template][hole.first : hole.last]
        whole = {hole.start, hole.end} <= set(self._tiler.cuts)
        price = self._tiler.cut_cost(hole.start) + self._tiler.cut_cost(hole.end) + 2 * _is_lopsided(new)
        if whole and (extra := self._restructuring_price(hole)) is not None:
            yield from self._fillers(hole, price + extra, None)
        if len(items) != 1 or isinstance(number := items[0], str):
            return
        slot = self._grammar.slots[number]
        if not new:
            edge = hole.first == 0 or hole.last == len(self._grammar.templates[hole.template])
            if not slot.optional and (slot.many or slot.kind is Kind.PHRASE):
                yield Change(hole, Claim.EMPTY, 1.1 if edge and hole.template != ROOT else 0, number)
        elif slot.kind is Kind.PHRASE:
            yield from self._fillers(hole, price, number) if whole else ()
        elif slot.kind is not Kind.TAG:
            if len(new) == 1 and (widening := _widening_price(slot, new)) is not None:
                yield Change(hole, new, widening, number)
            if slot.many and slot.kind is not Kind.WORD and (len(new) > 1 or slot.kind is Kind.GAP):
                yield from self._fillers(hole, price - (1.1 if whole else 0.9), number)

    def _fillers(self, hole: Hole, price: float, slot: int | None) -> Iterator[Change]:
        if hole.start == hole.end:
            yield Change(hole, Claim.EMPTY, price)
            return
        for template in self._tiler.chart.matches(hole.start, hole.end):
            if self._sort(slot) in (self._grammar.sort(template), Kind.TEXT):
                yield Change(hole, template, price - 0.05, slot)
        yield Change(hole, None, price, slot)
        yield Change(hole, None, price, slot, leftward=True)

    def _restructuring_price(self, hole: Hole) -> float | None:
        """The price of making a new slot at the hole; None where one would be of no use."""
        body = self._grammar.templates[hole.template]
        items = body[hole.first : hole.last]
        small = len(body) < 3 and self._grammar.sort(hole.template) is not Kind.PHRASE
        if hole.template == ROOT or len(items) == len(body) or small or self._grammar.is_token(hole.template):
            return None
        if not items:
            return 0.5 if 0 < hole.first < len(body) and hole.start < hole.end else None
        kinds = [self._grammar.slots[item].kind if isinstance(item, int) else None for item in items]
        if Kind.TAG in kinds or Kind.GAP in (kinds[0], kinds[-1]) or kinds == [Kind.PHRASE]:
            return None
        literals = "".join(item for item in items if isinstance(item, str))
        # A change at one end is mostly better made by a template of its own.
        at_end = (hole.first == 0 or hole.last == len(body)) and (len(items) > 1 or hole.start == hole.end)
        return 0.5 + at_end + 2 * _is_lopsided(literals) + 0.01 * len(items)

    # Making a change, and checking it

    def _applied(self, change: Change, tiles: list[Tile]) -> tuple[Hypothesis, Cell]:
        grammar, hole = self._grammar.copy(), change.hole
        content = change.content
        if content is None:
            content = self._tiler.template(grammar, tiles, self._sort(change.slot))
        cell = Cell(self._new_slot(grammar, hole) if change.slot is None else change.slot, content)
        grammar.allow(cell)
        grammar.pinned |= {cell}
        grammar.asleep -= {cell}
        if change.tight:
            body = enumerate(grammar.templates[hole.template])
            kept = (item for at, item in body if abs(at - hole.first) != 1 or not self._is_gap(item))
            grammar.templates[hole.template] = tuple(kept)
        if isinstance(content, str):
            self._widen(grammar, cell.slot, hole)
        if len(grammar.templates[ROOT]) == 1 and len(self._grammar.templates) == 1:
            grammar.templates[ROOT] = (*self._gap(grammar, 0), START, *self._gap(grammar, len(self._text)))
        return Hypothesis(grammar.trimmed()), cell

    def _new_slot(self, grammar: Grammar, hole: Hole) -> int:
        body = grammar.templates[hole.template]
        before, old, after = body[: hole.first], body[hole.first : hole.last], body[hole.last :]
        slot = grammar.add_slot(Slot(Kind.PHRASE, optional=not old))
        if old:
            grammar.allow(Cell(slot, grammar.add_template(old)))
        else:
            before += () if self._is_gap(before[-1]) else self._gap(grammar, hole.start)
            after = after if self._is_gap(after[0]) else (*self._gap(grammar, hole.end), *after)
        grammar.templates[hole.template] = (*before, slot, *after)
        return slot

    def _is_gap(self, item: Item) -> bool:
        return isinstance(item, int) and self._grammar.slots[item].kind is Kind.GAP

    def _gap(self, grammar: Grammar, at: int) -> tuple[int, ...]:
        near = self._text[max(0, at - 1) : at + 1]
        gap = None if " " in near else self._tiler.between(at, text=False, gap=True)
        return (grammar.add_slot(gap),) if gap else ()

    def _widen(self, grammar: Grammar, slot: int, hole: Hole) -> None:
        """Add the rest of the new character's family, as far as it fits."""
        left, right = self._text[: hole.start], self._text[hole.end :]
        for char in next((family for family in FAMILIES if self._text[hole.start] in family), ""):
            if not self._hypothesis.accepts(left + char + right) and self._teacher.ask(left + char + right):
                grammar.allow(Cell(slot, char))

    def _reconciled(self, rival: Hypothesis) -> Hypothesis | None:
        """The rival, less any older cells that would now derive a refuted input; None if the examples need them."""
        repairer = Repairer(self._teacher, rival)
        for refuted in list(self._teacher.refuted):
            if repairer.refute(refuted) and not repairer.hypothesis.accepts(self._text):
                return None
        mended = repairer.hypothesis
        needed = filter(self._hypothesis.accepts, self._teacher.examples if mended is not rival else [])
        return mended if mended.accepts(self._text) and all(map(mended.accepts, needed)) else None

    def _is_cramped(self, rival: Hypothesis, cell: Cell) -> bool:
        """Whether the cell is valid, but not with the gaps around it filled."""
        if cell.slot not in rival.grammar.slots or not self._teacher.ask(rival.witness(cell)):
            return False
        return not self._teacher.ask(rival.spell(next(self._surroundings(rival, cell.slot))(rival.part(cell))))

    def _holds(self, rival: Hypothesis, cell: Cell) -> bool:
        """Whether the cell is valid wherever the slot's old filling is."""
        if cell.slot not in rival.grammar.slots or not self._teacher.ask(rival.witness(cell)):
            return False
        slot, part = rival.grammar.slots[cell.slot], rival.part(cell)
        if slot.kind is Kind.GAP and isinstance(cell.content, int) and not self._is_comment(rival, cell):
            return False
        parts: list[Part] = [part, 2 * part + slot.chars[-1:]] if slot.many else [part]
        if isinstance(cell.content, int) and rival.grammar.is_token(cell.content):
            variants = rival.variants(cell.content) if cell.content in self._grammar.templates else []
            if not all(self._teacher.ask(rival.spell_in(cell.slot, (node,))) for node in variants):
                return False
        before = rival.default(cell.slot)
        if cell.content is Claim.EMPTY:
            before = rival.part(Cell(cell.slot, (slot.chars or slot.fillers)[0]))
        for trial, surrounded in enumerate(self._surroundings(rival, cell.slot)):
            valid = self._teacher.ask(rival.spell(surrounded(parts[trial % len(parts)])))
            if not valid and self._teacher.ask(rival.spell(surrounded(before))):
                return False
        return True

    def _surroundings(self, rival: Hypothesis, slot: int) -> Iterator[Callable[[Part], Node]]:
        """Whole inputs, given the slot's part: with the gaps filled, with other neighbours, and in other places."""
        grammar, rng, place = rival.grammar, self._teacher.rng, rival.place(slot)
        owner = grammar.owners[slot]
        plain = loose = rival.plain(owner)
        others = []
        for number in grammar.slots_of(owner):
            if grammar.slots[number].kind is Kind.GAP:
                loose = loose.with_part(rival.place(number), grammar.slots[number].chars[-1:])
            elif number != slot and grammar.slots[number].kind is Kind.PHRASE:
                others += [Cell(number, filler) for filler in grammar.slots[number].fillers]
        nodes = [loose, *rival.variants(owner)]
        nodes += [rival.around(cell.slot, rival.part(cell)) for cell in rng.sample(others, min(len(others), TRIALS))]
        for node in nodes:
            yield lambda part, node=node: rival.rooted(node.with_part(place, part))  # type: ignore[misc]
        for site in rng.sample(grammar.sites[owner], min(len(grammar.sites[owner]), TRIALS)):
            yield lambda part, site=site: rival.rooted(rival.around(site, (plain.with_part(place, part),)))  # type: ignore[misc]

    def _is_comment(self, rival: Hypothesis, cell: Cell) -> bool:
        """A gap's filler has free text or a blank in it, and fits most of the gaps that are like this one."""
        grammar = rival.grammar
        assert isinstance(cell.content, int)
        spelt = rival.spell(rival.plain(cell.content))
        if grammar.kinds_in(cell.content).isdisjoint((Kind.TEXT, Kind.GAP)) and "\n" not in spelt:
            return False
        like = grammar.slots[cell.slot].chars
        gaps = [n for n, slot in grammar.slots.items() if slot.kind is Kind.GAP and slot.chars == like]
        gaps = gaps[:: len(gaps) // 8 + 1]
        return 3 * sum(self._teacher.ask(rival.witness(Cell(gap, cell.content))) for gap in gaps) > 2 * len(gaps)


def _is_lopsided(text: str) -> bool:
    return any(text.count(opening) != text.count(closing) for opening, closing in BRACKETS)


def _widening_price(slot: Slot, char: str) -> float | None:
    """The price of adding a character to a class; None if it is better seen as a token of its own."""
    if slot.kind is Kind.GAP:
        return 0 if char.isspace() else None
    if slot.kind is Kind.TEXT:
        return -1
    if not is_word(char):
        return 1.05
    return 0.9 if any(char in family and not set(family).isdisjoint(slot.chars) for family in FAMILIES) else 1.25
