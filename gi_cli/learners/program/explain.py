"""Extends the grammar to one short example that it rejects, by the cheapest change that the oracle bears out."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from gi_cli.learners.program.cells import filled
from gi_cli.learners.program.changes import Change, Changes
from gi_cli.learners.program.grammar import START, Cell, Grammar
from gi_cli.learners.program.precedence import with_precedence
from gi_cli.learners.program.repair import Repairer
from gi_cli.learners.program.teacher import Hypothesis, Teacher
from gi_cli.learners.program.tiles import NOTHING, OWN, Tile
from gi_cli.learners.program.trials import holds, is_cramped
from gi_cli.progress import beat

MAX_TRIED = 400  # changes that are considered for one example
MAX_QUERIES = 2_000  # that are spent on them
RIVALS = 4  # changes of equal cost that are compared
EVIDENCE = 400  # the latest valid inputs, and seeds, on which they are compared
TIGHT = 1.5  # the price of closing gaps


class _Rival(NamedTuple):
    hypothesis: Hypothesis
    fits: bool  # whether every slot that was just like the changed one takes the new template too
    complete: bool = True  # if not, a phrase has only been cut out of its template


def explained(teacher: Teacher, hypothesis: Hypothesis, example: str, most: float, reuse: bool) -> Hypothesis | None:
    """Among the cheapest changes, the one that accounts for most of the valid inputs that are known.

    None if no change holds that costs at `most` so many literals. Unless it may `reuse` templates, it makes a new one.
    """
    rivals = list(_Search(teacher, hypothesis, example).rivals(most, reuse))
    if not rivals:
        return None
    if not rivals[0].complete:
        finer = filled(teacher, rivals[0].hypothesis, hypothesis.grammar, likely=False)
        return finer if finer.accepts(example) else explained(teacher, finer, example, most, reuse)
    members = [*list(teacher.members)[-EVIDENCE:], *teacher.seeds[:EVIDENCE]] if len(rivals) > 1 else []
    members = [text for text in members if not hypothesis.accepts(text)]
    best = max(rivals, key=lambda rival: (sum(map(rival.hypothesis.accepts, members)), rival.fits))
    return with_precedence(teacher, filled(teacher, best.hypothesis, hypothesis.grammar, likely=False))


class _Search:
    """Best first. A change's cost is a lower bound until it is tiled, and its tiles are checked."""

    def __init__(self, teacher: Teacher, hypothesis: Hypothesis, text: str) -> None:
        self._teacher = teacher
        self._hypothesis = hypothesis
        self._text = text
        self._changes = Changes(teacher, hypothesis, text)
        self._queue: list[tuple[tuple[float, int, int], int, Change]] = []
        self._order = count()

    def rivals(self, most: float, reuse: bool) -> Iterator[_Rival]:
        for change in self._changes:
            if reuse or not isinstance(change.content, int):
                self._push(change, change.price, None)
        cheapest, found, limit = most, 0, self._teacher.oracle.queries + MAX_QUERIES
        tried: set[object] = set()
        while self._queue and self._queue[0][0][0] <= most and found < RIVALS:
            beat()
            if len(tried) > MAX_TRIED or self._teacher.oracle.queries > limit:
                return
            rank, _, change = heapq.heappop(self._queue)
            cost, tiles = self._changes.tiling(change)
            if self._rank(change, cost, tiles) > rank or not all(map(self._changes.tiler.is_free, tiles)):
                self._push(change, cost, tiles)
                continue
            key = (change.hole, change.content, change.slot, change.tight, *tiles)
            if key in tried or (cost > cheapest and change.slot is None) or not self._is_plausible(change):
                continue
            tried.add(key)
            if any(tile.template == OWN for tile in tiles):
                if not found and (finer := self._changes.cut_out(change, tiles)):
                    yield _Rival(finer, True, complete=False)
                    return
                self._push(change._replace(recursive=False), cost, None)
            elif rival := self._tried(change, cost, tiles):
                # For a misfit, a template with one more literal may do better.
                most, cheapest, found = min(most, cost + (not rival.fits)), min(cheapest, cost), found + 1
                yield rival

    def _rank(self, change: Change, cost: float, tiles: list[Tile] | None) -> tuple[float, int, int]:
        """At equal cost recursion goes first: the widest phrase to cut out, then tiles that the slot itself takes."""
        fillers = () if change.slot is None else self._hypothesis.grammar.slots[change.slot].fillers
        peers = 2 if tiles is None else min(2, sum(tile.template in fillers for tile in tiles))
        span = change.hole.end - change.hole.start
        widest_first = tiles is None or any(tile.template == OWN for tile in tiles)
        return round(cost, 2), -peers - widest_first, -span if widest_first else span

    def _push(self, change: Change, cost: float, tiles: list[Tile] | None) -> None:
        heapq.heappush(self._queue, (self._rank(change, cost, tiles), next(self._order), change))

    def _is_plausible(self, change: Change) -> bool:
        """One query, before many are spent on probing: does the hole's text fit the slot, with all else plain?"""
        if change.slot is None or change.content is not None or change.slot == START:
            return True
        new, trees = self._text[change.hole.start : change.hole.end], self._hypothesis
        return self._teacher.ask(trees.spell(trees.rooted(trees.around(change.slot, (new,))), avoid=new))

    def _tried(self, change: Change, cost: float, tiles: list[Tile]) -> _Rival | None:
        """The change's outcome, if it holds. If it does not, a more cautious form of it may be queued."""
        teacher, old = self._teacher, self._hypothesis.grammar
        changed, cell = self._changes.applied(change, tiles)
        if not holds(teacher, changed, cell, is_new=cell.content not in old.templates):
            if not change.tight and change.slot is not None and is_cramped(teacher, changed, cell):
                self._push(change._replace(tight=True, price=change.price + TIGHT), cost + TIGHT, None)
            return None
        if (consistent := self._reconciled(changed)) is None:
            if change.content is None and change.reach < NOTHING:
                self._push(change._replace(reach=change.reach + 1), cost, None)
            return None
        wider = filled(teacher, consistent, old, likely=True)
        fits = change.slot is None or change.content is not None or _fits(old, wider.grammar, cell)
        return _Rival(wider, fits)

    def _reconciled(self, changed: Hypothesis) -> Hypothesis | None:
        """The grammar, less any older cells that would now derive a refuted input; None if the examples need them."""
        repairer = Repairer(self._teacher, changed)
        for refuted in list(self._teacher.refuted):
            if repairer.refute(refuted) and not repairer.hypothesis.accepts(self._text):
                return None
        mended = repairer.hypothesis
        needed = filter(self._hypothesis.accepts, self._teacher.examples if mended is not changed else [])
        return mended if mended.accepts(self._text) and all(map(mended.accepts, needed)) else None


def _fits(old: Grammar, new: Grammar, cell: Cell) -> bool:
    fillers = set(old.slots[cell.slot].fillers)
    twins = (number for number, slot in old.slots.items() if set(slot.fillers) == fillers)
    return len(fillers) < 2 or all(new.has(Cell(twin, cell.content)) for twin in twins)
