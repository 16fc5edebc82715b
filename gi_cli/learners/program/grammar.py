"""The learner's hypothesis: templates with slots, and what each slot accepts.

A template is a row of literals and slots, such as `if ( _ ) _`. A slot is a context and a template is a substring, so
the grammar is a substring-by-context table. Each `Cell` of it is one claim that the oracle can refute. Nonterminals
appear only at the end, as the slots that accept the same things.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

Item = str | int  # a literal, or the number of a slot
Body = tuple[Item, ...]

ROOT = 0  # the template that every input matches
START = 1  # its slot
FOREIGN = "\x85é\u2028中😀"  # a class that holds all of these holds every character beyond ASCII


class Kind(Enum):
    PHRASE = auto()  # holds templates
    WORD = auto()  # a character of a word, or the word's tail
    TEXT = auto()  # free text, as in a string or a comment; its templates are escapes
    GAP = auto()  # white space; its templates are comments. It is never empty between two word characters
    TAG = auto()  # a word that stands twice in its template, the same both times


class Claim(Enum):
    EMPTY = auto()
    REPEATED = auto()


class Slot(NamedTuple):
    """`fillers` are templates, oldest first. `chars` are sorted. Plain examples take a character of `usual`, if any."""

    kind: Kind
    fillers: tuple[int, ...] = ()
    chars: tuple[str, ...] = ()
    optional: bool = False
    many: bool = False
    usual: tuple[str, ...] = ()


class Cell(NamedTuple):
    """The slot accepts this template or this character, or it may be empty, or it may be filled many times."""

    slot: int
    content: int | str | Claim


def is_word(char: str) -> bool:
    return char.isalnum() or char == "_"


class Grammar:
    """Edit a `copy`, and only before reading its cached properties. Templates and slots share one series of numbers.

    Each slot belongs to one template. `homes` gives the slot in which each template was first seen, and `reserved` the
    keywords that a word's template does not match. Some sets of cells serve `precedence`: those that an example called
    for are `pinned`, and those with a valid witness that the slots leave out are `asleep` or `unused`. An unused
    cell is `beaten` if it was struck out while its rival stood.
    """

    def __init__(self) -> None:
        self.templates: dict[int, Body] = {ROOT: (START,)}
        self.slots: dict[int, Slot] = {START: Slot(Kind.PHRASE)}
        self.homes: dict[int, int] = {}
        self.reserved: dict[int, frozenset[str]] = {}
        self.pinned: frozenset[Cell] = frozenset()
        self.asleep: frozenset[Cell] = frozenset()
        self.unused: frozenset[Cell] = frozenset()
        self.beaten: frozenset[Cell] = frozenset()
        self.size = 2

    def copy(self) -> "Grammar":
        twin = Grammar()
        twin.templates, twin.slots, twin.size = dict(self.templates), dict(self.slots), self.size
        twin.homes, twin.reserved = dict(self.homes), dict(self.reserved)
        twin.pinned, twin.asleep, twin.unused, twin.beaten = self.pinned, self.asleep, self.unused, self.beaten
        return twin

    # Editing

    def add_slot(self, slot: Slot) -> int:
        self.slots[self.size] = slot
        self.size += 1
        return self.size - 1

    def add_template(self, body: Body) -> int:
        """A new template, or the one that has the same literals and character classes, if it has nothing else."""
        shape = self._shape(body)
        if not any(isinstance(item, Slot) and item.kind is Kind.PHRASE for item in shape):
            for template, other in self.templates.items():
                if len(other) == len(body) and self._shape(other) == shape:
                    return template
        self.templates[self.size] = body
        self.size += 1
        return self.size - 1

    def _shape(self, body: Body) -> list[str | Slot]:
        return [item if isinstance(item, str) else self.slots[item]._replace(usual=()) for item in body]

    def allow(self, cell: Cell) -> None:
        slot = self.slots[cell.slot]
        if isinstance(cell.content, str):
            slot = slot._replace(chars=tuple(sorted({*slot.chars, cell.content})))
        elif isinstance(cell.content, Claim):
            slot = slot._replace(optional=True) if cell.content is Claim.EMPTY else slot._replace(many=True)
        elif cell.content not in slot.fillers:
            slot = slot._replace(fillers=(*slot.fillers, cell.content))
            self.homes.setdefault(cell.content, cell.slot)
        self.slots[cell.slot] = slot

    def without(self, *cells: Cell) -> "Grammar":
        """The grammar less these cells, and less whatever is then of no use. Their sleeping rivals wake."""
        twin = self._less(cells)
        twin.unused = self.unused.union(cells)
        for cell in cells:
            if rival := self.rival(cell):
                if self.has(rival):
                    twin.beaten |= {cell}
                elif rival in self.asleep or rival in self.beaten:
                    twin.allow(rival)
                    twin.asleep, twin.beaten = twin.asleep - {rival}, twin.beaten - {rival}
        return twin.trimmed()

    def sleeping(self, cells: Sequence[Cell]) -> "Grammar":
        twin = self._less(cells)
        twin.asleep = frozenset(cells)
        return twin

    def _less(self, cells: Sequence[Cell]) -> "Grammar":
        twin = self.copy()
        for number, content in cells:
            slot = twin.slots[number]
            twin.slots[number] = Slot(
                slot.kind,
                tuple(filler for filler in slot.fillers if filler != content),
                tuple(char for char in slot.chars if char != content),
                slot.optional and content is not Claim.EMPTY,
                slot.many and content is not Claim.REPEATED,
                tuple(char for char in slot.usual if char != content),
            )
        return twin

    def trimmed(self) -> "Grammar":
        """The grammar less the templates that derive nothing, and those that no input can reach."""
        live: set[int] = set()
        while found := [t for t in self.templates if t not in live and self._is_productive(t, live)]:
            live.update(found)
        twin = self.copy()
        twin.slots = {}
        reached, queue = {ROOT}, [ROOT]
        for template in queue:
            for number in self.slots_of(template):
                slot = self.slots[number]
                if not live.issuperset(slot.fillers):
                    slot = slot._replace(fillers=tuple(filter(live.__contains__, slot.fillers)))
                twin.slots[number] = slot
                queue.extend(set(slot.fillers) - reached)
                reached.update(slot.fillers)
        twin.templates = {template: body for template, body in self.templates.items() if template in reached}
        twin.slots = dict(sorted(twin.slots.items()))
        twin.asleep = frozenset(cell for cell in self.asleep if cell.slot in twin.slots and cell.content in reached)
        return twin

    def _is_productive(self, template: int, live: set[int]) -> bool:
        slots = map(self.slots.__getitem__, self.slots_of(template))
        return all(slot.optional or slot.chars or not live.isdisjoint(slot.fillers) for slot in slots)

    # Reading

    def has(self, cell: Cell) -> bool:
        """For the cell of a template."""
        return cell.slot in self.slots and cell.content in self.slots[cell.slot].fillers

    @cached_property
    def word_marks(self) -> frozenset[str]:
        """The marks that words may hold, such as a hyphen."""
        runs = (slot for slot in self.slots.values() if slot.kind is Kind.WORD and slot.many)
        return frozenset(char for slot in runs for char in slot.chars if not is_word(char))

    def sticks(self, char: str) -> bool:
        """Whether the character would run into a word beside it, with no gap between."""
        return is_word(char) or char in self.word_marks

    def is_phrase(self, item: Item) -> bool:
        return isinstance(item, int) and self.slots[item].kind is Kind.PHRASE

    def is_gap(self, item: Item) -> bool:
        return isinstance(item, int) and self.slots[item].kind is Kind.GAP

    def slots_of(self, template: int) -> list[int]:
        return [item for item in self.templates[template] if isinstance(item, int)]

    def kinds_in(self, template: int) -> set[Kind]:
        return {self.slots[slot].kind for slot in self.slots_of(template)}

    def edges(self, template: int) -> tuple[int | None, int | None]:
        """The slots for phrases, if any, with which the template begins and ends."""
        body = self.templates[template]
        first, last = (
            item if isinstance(item, int) and self.slots[item].kind is Kind.PHRASE else None
            for item in (body[0], body[-1])
        )
        return first, last

    def rival(self, cell: Cell) -> Cell | None:
        """The cell that brackets the same string the other way: a + (b * c), for (a + b) * c."""
        outer = self.owners[cell.slot]
        if isinstance(cell.content, int):
            for slot, facing in zip(self.edges(outer), reversed(self.edges(cell.content)), strict=True):
                if slot == cell.slot and facing is not None:
                    return Cell(facing, outer)
        return None

    def is_token(self, template: int) -> bool:
        """Whether the template is one word, or one run of text, with a character class in it."""
        kinds = self.kinds_in(template)
        literals = "".join(item for item in self.templates[template] if isinstance(item, str))
        return bool(kinds) and kinds <= {Kind.WORD, Kind.TEXT} and all(map(is_word, literals))

    def bodies(self, template: int) -> Iterator[Body]:
        """The template's body; or, if it has a tag, one body for each spelling of the tag."""
        body = self.templates[template]
        tag = next((slot for slot in self.slots_of(template) if self.slots[slot].kind is Kind.TAG), None)
        if tag is None:
            yield body
        else:
            for word in self.slots[tag].chars:
                yield tuple(word if item == tag else item for item in body)

    @cached_property
    def literals(self) -> set[str]:
        return {item for body in self.templates.values() for item in body if isinstance(item, str)}

    @cached_property
    def owners(self) -> dict[int, int]:
        """The template of each slot."""
        return {slot: template for template in self.templates for slot in self.slots_of(template)}

    @cached_property
    def sites(self) -> dict[int, list[int]]:
        """The slots that accept each template."""
        sites: dict[int, list[int]] = {template: [] for template in self.templates}
        for number, slot in self.slots.items():
            for filler in slot.fillers:
                sites[filler].append(number)
        return sites

    @cached_property
    def parents(self) -> dict[int, int]:
        """For each template, the next slot on a way up to the root: its home, wherever that is still possible."""
        parents: dict[int, int] = {}
        queue = [ROOT]
        strays: list[tuple[int, int]] = []
        while queue:
            for slot in self.slots_of(queue.pop()):
                for filler in self.slots[slot].fillers:
                    if self.homes[filler] != slot:
                        strays.append((filler, slot))
                    elif filler not in parents:
                        parents[filler] = slot
                        queue.append(filler)
            if not queue and (strays := [stray for stray in strays if stray[0] not in parents]):
                filler, slot = min(strays)
                parents[filler] = slot
                queue.append(filler)
        return parents

    def sort(self, template: int) -> Kind:
        """The kind of slot that the template fills."""
        return Kind.PHRASE if template == ROOT else self.slots[self.parents[template]].kind
