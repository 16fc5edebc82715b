"""Derivations in a grammar of templates: plain ones to ask the oracle about, and random ones to check the grammar."""

import random
from typing import NamedTuple, TypeVar

from gi_cli.learners.program.grammar import ROOT, Cell, Claim, Grammar, Kind

T = TypeVar("T")

USUAL = ""  # stands for one of a slot's usual characters; they take turns, so that names in one input differ


class Node(NamedTuple):
    """`parts` has an entry for each item of the template: nothing for a literal, and for a slot what fills it."""

    template: int
    parts: tuple["Part", ...]

    def with_part(self, place: int, part: "Part") -> "Node":
        return Node(self.template, (*self.parts[:place], part, *self.parts[place + 1 :]))


Part = tuple[Node | str, ...]
Piece = str | int | tuple[str, ...]  # text; a slot, for a usual character; or the characters of a gap left empty


class Trees:
    """Builds and spells the derivations of one grammar, which must be trimmed."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._plain: dict[int, Node] = {}
        self._open: set[int] = set()

    # Plain derivations: each slot holds what it was first seen with.

    def plain(self, template: int) -> Node:
        node = self._try_plain(template)
        assert node is not None
        return node

    def default(self, slot: int) -> Part:
        return self.plain(self.grammar.owners[slot]).parts[self.place(slot)]

    def _try_plain(self, template: int) -> Node | None:
        """None if every derivation leads back to a template that is being built."""
        if template not in self._plain and template not in self._open:
            self._open.add(template)
            parts = [() if isinstance(item, str) else self._try_default(item) for item in self._body(template)]
            self._open.remove(template)
            if None not in parts:
                self._plain[template] = Node(template, tuple(part or () for part in parts))
        return self._plain.get(template)

    def _try_default(self, number: int) -> Part | None:
        slot = self.grammar.slots[number]
        if slot.usual:
            return (USUAL,)
        if slot.optional or not (slot.chars or slot.fillers):  # the latter only while the grammar is empty
            return ()
        if slot.chars:
            return slot.chars[:1]
        return next(((node,) for node in map(self._try_plain, slot.fillers) if node), None)

    def _body(self, template: int) -> tuple[str | int, ...]:
        return self.grammar.templates[template]

    def place(self, slot: int) -> int:
        return self._body(self.grammar.owners[slot]).index(slot)

    def around(self, slot: int, part: Part) -> Node:
        """The slot's template, plain but for this part."""
        return self.plain(self.grammar.owners[slot]).with_part(self.place(slot), part)

    def rooted(self, node: Node) -> Node:
        """A whole input: the node in its template's home."""
        while node.template != ROOT:
            node = self.around(self.grammar.parents[node.template], (node,))
        return node

    def part(self, cell: Cell) -> Part:
        """The plainest filling that makes the cell's claim."""
        if isinstance(cell.content, Claim):
            slot = self.grammar.slots[cell.slot]
            return () if cell.content is Claim.EMPTY else 2 * slot.chars[:1]
        return (cell.content if isinstance(cell.content, str) else self.plain(cell.content),)

    def witness(self, cell: Cell) -> str:
        """The plainest input that makes the cell's claim."""
        return self.spell_in(cell.slot, self.part(cell))

    def variants(self, template: int) -> list[Node]:
        """A few derivations that differ from the plain one in every slot at once."""
        nodes = []
        for turn in range(3):
            parts = list(self.plain(template).parts)
            for place, item in enumerate(self._body(template)):
                if isinstance(item, int) and (slot := self.grammar.slots[item]).kind is not Kind.GAP:
                    if slot.chars:
                        parts[place] = slot.chars if slot.many and turn < 2 else (_pick(slot.chars, turn),)
                    elif slot.fillers:
                        parts[place] = (self.plain(_pick(slot.fillers, turn)),)
            nodes.append(Node(template, tuple(parts)))
        return nodes

    # Random derivations

    def random_node(self, template: int, size: int, rng: random.Random) -> Node:
        """A derivation with up to about `size` templates chosen at random. The rest of it is plain."""
        body = self._body(template)
        shares = [rng.random() * (isinstance(item, int) and bool(self.grammar.slots[item].fillers)) for item in body]
        scale = (size - 1) / (sum(shares) or 1)
        parts = (
            () if isinstance(item, str) else self.random_part(item, int(share * scale + rng.random()), rng)
            for item, share in zip(body, shares, strict=True)
        )
        return Node(template, tuple(parts))

    def random_part(self, number: int, size: int, rng: random.Random) -> Part:
        slot = self.grammar.slots[number]
        if slot.optional and rng.random() < (0.15 if slot.kind is Kind.PHRASE else 0.4):
            return ()
        if not slot.chars:
            if size <= 0 or not slot.fillers:
                return self.default(number)
            filler = rng.choice(slot.fillers)
            if size > 3 and Kind.PHRASE not in self.grammar.kinds_in(filler):
                filler = rng.choice(slot.fillers)  # a second try at using the size up
            return (self.random_node(filler, size, rng),)
        count = rng.choice((1, 1, 2, 3, 6)) if slot.many else 1
        return tuple(
            self.random_node(rng.choice(slot.fillers), 0, rng)
            if slot.fillers and rng.random() < 0.15
            else rng.choice(slot.chars)
            for _ in range(count)
        )

    def random_around(self, slot: int, part: Part, rng: random.Random) -> Node:
        """A whole input in which the slot holds the part, and the two templates above it are random."""
        for _ in range(2):
            node = self.random_node(self.grammar.owners[slot], 4, rng).with_part(self.place(slot), part)
            if node.template == ROOT:
                break
            slot, part = rng.choice(self.grammar.sites[node.template]), (node,)
        return self.rooted(node)

    # Spelling

    def spell_in(self, slot: int, part: Part) -> str:
        return self.spell(self.rooted(self.around(slot, part)))

    def spell(self, node: Node, avoid: str = "") -> str:
        """The node's text. Usual characters are not taken from `avoid`, if that can be helped."""
        return self._written(self._collect(node, []), avoid)

    def spell_part(self, slot: int, part: Part) -> str:
        """The text of one slot's filling, without its surroundings."""
        return self._written(self._collect_part(slot, part, []), "")

    def _written(self, pieces: list[Piece], avoid: str) -> str:
        text: list[str] = []
        turn = 0
        blank = ""  # what an empty gap must become, if it would join two words
        for piece in pieces:
            if isinstance(piece, int):
                usual = self.grammar.slots[piece].usual
                choices = [char for char in usual if char not in avoid] or usual
                piece = choices[turn % len(choices)]
                turn += len(choices) > 1
            elif isinstance(piece, tuple):
                blank = blank or (" " if " " in piece else "".join(piece[:1]))
                continue
            if blank and text and all(map(self.grammar.sticks, text[-1][-1] + piece[0])):
                text.append(blank)
            text.append(piece)
            blank = ""
        return "".join(text)

    def _collect(self, node: Node, pieces: list[Piece]) -> list[Piece]:
        body = self._body(node.template)
        for item, part in zip(body, node.parts, strict=True):
            if isinstance(item, str):
                pieces.append(item)
                continue
            slot = self.grammar.slots[item]
            if slot.kind is Kind.TAG:
                part = node.parts[body.index(item)]  # its first filling serves for both
            elif not part and slot.kind is Kind.GAP:
                pieces.append(slot.chars)
            self._collect_part(item, part, pieces)
        return pieces

    def _collect_part(self, slot: int, part: Part, pieces: list[Piece]) -> list[Piece]:
        for child in part:
            if isinstance(child, str):
                pieces.append(child or slot)
            else:
                self._collect(child, pieces)
        return pieces


def _pick(choices: tuple[T, ...], turn: int) -> T:
    return choices[(0, -1, len(choices) // 2)[turn]]
