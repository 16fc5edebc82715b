"""Puts a change of the grammar to the oracle, before the table is filled for it."""

from collections.abc import Callable, Iterator
from functools import partial

from gi_cli.learners.program.grammar import Cell, Claim, Kind
from gi_cli.learners.program.teacher import Hypothesis, Teacher
from gi_cli.learners.program.trees import Node, Part

TRIALS = 6  # other neighbours, and other places, with which a change must hold


def holds(teacher: Teacher, rival: Hypothesis, cell: Cell, *, is_new: bool) -> bool:
    """Whether the cell is valid wherever the slot's old filling is. A template that `is_new` was just probed here."""
    if not _is_valid(teacher, rival, cell):
        return False
    slot, part = rival.grammar.slots[cell.slot], rival.part(cell)
    if isinstance(cell.content, int):
        if slot.kind is Kind.GAP and not _is_comment(teacher, rival, cell.slot, cell.content):
            return False
        variants = rival.variants(cell.content) if rival.grammar.is_token(cell.content) and not is_new else []
        if not all(teacher.ask(rival.spell_in(cell.slot, (node,))) for node in variants):
            return False
    parts = [part, 2 * part + slot.chars[-1:]] if slot.many else [part]
    old = rival.default(cell.slot)
    if cell.content is Claim.EMPTY and (slot.chars or slot.fillers):
        old = rival.part(Cell(cell.slot, (slot.chars or slot.fillers)[0]))
    return all(
        teacher.ask(around(parts[trial % len(parts)])) or not teacher.ask(around(old))
        for trial, around in enumerate(_surroundings(teacher, rival, cell.slot))
    )


def is_cramped(teacher: Teacher, rival: Hypothesis, cell: Cell) -> bool:
    """Whether the cell is valid, but not with the gaps around it filled."""
    if not _is_valid(teacher, rival, cell):
        return False
    return not teacher.ask(next(_surroundings(teacher, rival, cell.slot))(rival.part(cell)))


def _is_valid(teacher: Teacher, rival: Hypothesis, cell: Cell) -> bool:
    return cell.slot in rival.grammar.slots and teacher.ask(rival.witness(cell))


def _surroundings(teacher: Teacher, trees: Hypothesis, slot: int) -> Iterator[Callable[[Part], str]]:
    """Whole inputs, given the slot's part: with the gaps filled, with other neighbours, and in other places."""
    grammar, owner = trees.grammar, trees.grammar.owners[slot]

    def spelt(node: Node, site: int | None, part: Part) -> str:
        node = node.with_part(trees.place(slot), part)
        return trees.spell(trees.rooted(node)) if site is None else trees.spell_in(site, (node,))

    loose = trees.plain(owner)
    neighbours = []
    for number in grammar.slots_of(owner):
        if grammar.slots[number].kind is Kind.GAP and grammar.slots[number].chars:
            loose = loose.with_part(trees.place(number), grammar.slots[number].chars[-1:])
        elif number != slot and grammar.slots[number].kind is Kind.PHRASE:
            neighbours += [Cell(number, filler) for filler in grammar.slots[number].fillers]
    for node in (loose, *trees.variants(owner)):
        yield partial(spelt, node, None)
    for cell in teacher.some(neighbours, TRIALS):
        yield partial(spelt, trees.around(cell.slot, trees.part(cell)), None)
    for site in teacher.some(grammar.sites[owner], TRIALS):
        yield partial(spelt, trees.plain(owner), site)


def _is_comment(teacher: Teacher, trees: Hypothesis, gap: int, template: int) -> bool:
    """A gap's filler has free text or a line break in it, and fits most of the gaps that are like this one."""
    grammar = trees.grammar
    if grammar.kinds_in(template).isdisjoint((Kind.TEXT, Kind.GAP)) and "\n" not in grammar.templates[template]:
        return False
    like = grammar.slots[gap].chars
    gaps = teacher.some(
        [n for n, slot in grammar.slots.items() if slot.kind is Kind.GAP and slot.chars == like], TRIALS
    )
    return 3 * sum(teacher.ask(trees.witness(Cell(other, template))) for other in gaps) > 2 * len(gaps)
