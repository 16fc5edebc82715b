"""Where a short text fits a grammar of templates, and where it would fit if one template were changed.

Sets of positions are integers, with bit i for position i. Whole seeds are recognised by the compiled parser instead;
this chart is for what that cannot tell: every span of every template, and the holes.
"""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from gi_cli.learners.program.grammar import ROOT, Body, Grammar, Item, Kind
from gi_cli.learners.program.trees import Node, Part
from gi_cli.models.contexts import bits
from gi_cli.progress import beat


class Hole(NamedTuple):
    """The text would parse if the items `first:last` of the template matched `text[start:end]`."""

    template: int
    first: int
    last: int
    start: int
    end: int


class Chart:
    """`spans[i]` gives, for each template that matches from position i, the positions at which it can end."""

    def __init__(self, grammar: Grammar, text: str) -> None:
        self.grammar = grammar
        self.text = text
        self.spans: list[dict[int, int]] = [{} for _ in range(len(text) + 1)]
        self._ends: list[dict[int, int]] = [{} for _ in self.spans]
        self._bodies = {template: list(grammar.bodies(template)) for template in grammar.templates}
        for start in reversed(range(len(self.spans))):
            beat()
            self._fill(start)

    def _fill(self, start: int) -> None:
        found = self.spans[start]
        pending = [(template, body) for template, bodies in self._bodies.items() for body in bodies]
        while pending:
            before = dict(found)
            self._ends[start].clear()
            for template, body in pending:
                ends = 1 << start
                for item in body:
                    if not (ends := self._after(item, ends)):
                        break
                for word in self.grammar.reserved.get(template, ()) if ends else ():
                    ends &= ~(self.text.startswith(word, start) << (start + len(word)))
                if ends:
                    found[template] = found.get(template, 0) | ends
            pending = [entry for entry in pending if isinstance(entry[1][0], int)] if found != before else []

    def _once(self, number: int, start: int) -> int:
        """Where one filling of the slot can end."""
        slot = self.grammar.slots[number]
        ends = 2 << start if self.text[start : start + 1] in slot.chars else 0
        if slot.fillers:
            for template, more in self.spans[start].items():
                if template in slot.fillers:
                    ends |= more
        return ends

    def _repeated(self, number: int, reached: int) -> int:
        """These positions, and those that further fillings of the slot lead to."""
        fresh = reached if self.grammar.slots[number].many else 0
        while fresh:
            ends = 0
            for start in bits(fresh):
                ends |= self._once(number, start)
            fresh = ends & ~reached
            reached |= ends
        return reached

    def _may_skip(self, number: int, at: int) -> bool:
        slot, text = self.grammar.slots[number], self.text
        joins = slot.kind is Kind.GAP and 0 < at < len(text) and all(map(self.grammar.sticks, text[at - 1 : at + 1]))
        return slot.optional and not (joins and slot.chars)

    def _after(self, item: Item, starts: int) -> int:
        ends = 0
        for start in bits(starts):
            if isinstance(item, str):
                ends |= self.text.startswith(item, start) << (start + len(item))
                continue
            known = self._ends[start]
            if item not in known:
                known[item] = self._repeated(item, self._once(item, start)) | self._may_skip(item, start) << start
            ends |= known[item]
        return ends

    def _before(self, item: Item, ends: int, low: int) -> int:
        return sum(1 << start for start in range(low, ends.bit_length()) if self._after(item, 1 << start) & ends)

    def _backward(self, body: Body, ends: int, low: int) -> list[int]:
        """For each place in the body, the positions from which the rest of it reaches one of `ends`."""
        reach = [ends]
        for item in reversed(body):
            reach.append(self._before(item, reach[-1], low))
        return reach[::-1]

    def matches(self, start: int, end: int) -> list[int]:
        """The templates that match the span, oldest first."""
        return sorted(template for template, ends in self.spans[start].items() if ends >> end & 1 and template != ROOT)

    def ends(self, items: Body, start: int) -> int:
        """Where a row of items can end."""
        return reduce(lambda starts, item: self._after(item, starts), items, 1 << start)

    def holes(self) -> list[Hole]:
        """Every hole. In a slot that repeats, a hole of that one item may lie between other fillings."""
        holes: dict[Hole, None] = {}
        wanted = {(ROOT, 0): 1 << len(self.text)}  # where a template that starts here must end, for the rest to parse
        queue = dict(wanted)
        while queue:
            beat()
            template, origin = key = min(queue, key=lambda entry: entry[1])
            ends = queue.pop(key)
            for body in self._bodies[template]:
                backward = self._backward(body, ends, origin)
                starts = 1 << origin
                for first, item in enumerate(body):
                    for last in range(first, len(body) + 1):
                        holes.update(_holes(template, first, last, starts, backward[last]))
                    if isinstance(item, int):
                        slot = self.grammar.slots[item]
                        inner, rest = self._repeated(item, starts), backward[first + 1]
                        rest |= self._before(item, rest, origin) if slot.many else 0
                        holes.update(_holes(template, first, first + 1, inner, rest))
                        for entry in ((filler, start) for start in bits(inner) for filler in slot.fillers):
                            if new := (rest >> entry[1] << entry[1]) & ~wanted.get(entry, 0):
                                wanted[entry] = wanted.get(entry, 0) | new
                                queue[entry] = queue.get(entry, 0) | new
                    if not (starts := self._after(item, starts)):
                        break
        return list(holes)

    def tree(self) -> Node | None:
        """A derivation of the whole text, if it has one."""
        return self._node(ROOT, 0, len(self.text), set())

    def _node(self, template: int, start: int, end: int, above: set[tuple[int, int, int]]) -> Node | None:
        if not self.spans[start].get(template, 0) >> end & 1 or (template, start, end) in above:
            return None
        above = above | {(template, start, end)}
        for body in self._bodies[template]:
            backward = self._backward(body, 1 << end, start)
            parts: list[Part] = []
            at = start
            for item, written, rest in zip(body, self.grammar.templates[template], backward[1:], strict=True):
                for stop in bits(self._after(item, 1 << at) & rest):
                    tag = () if item == written else (str(item),)
                    part = tag if isinstance(item, str) else self._part(item, at, stop, above)
                    if part is not None:
                        parts.append(part)
                        at = stop
                        break
                else:
                    break
            else:
                return Node(template, tuple(parts))
        return None

    def _part(self, number: int, start: int, end: int, above: set[tuple[int, int, int]]) -> Part | None:
        slot = self.grammar.slots[number]
        part: list[Node | str] = []
        while start < end:
            stops = bits(self._once(number, start) & ~(1 << start)) if slot.many else iter((end,))
            stop = next(stop for stop in stops if self._repeated(number, 1 << stop) >> end & 1)
            piece = self.text[start:stop]
            child = piece if piece in slot.chars else next(self._fillings(number, start, stop, above), None)
            if child is None:
                return None
            part.append(child)
            start = stop
        if part or slot.optional:
            return tuple(part)
        return next(((node,) for node in self._fillings(number, end, end, above)), None)

    def _fillings(self, slot: int, start: int, end: int, above: set[tuple[int, int, int]]) -> Iterator[Node]:
        return filter(None, (self._node(filler, start, end, above) for filler in self.grammar.slots[slot].fillers))


def _holes(template: int, first: int, last: int, starts: int, ends: int) -> Iterator[tuple[Hole, None]]:
    for start in bits(starts if ends else 0):
        for end in bits(ends >> start << start):
            yield Hole(template, first, last, start, end), None
