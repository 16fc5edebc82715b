"""Fills the new rows and columns of the table: which slots accept which templates."""

from gi_cli.learners.program.grammar import ROOT, Cell, Grammar, Kind
from gi_cli.learners.program.teacher import Hypothesis, Teacher

FREE_TEXT = 85  # a class with more characters than this takes almost anything, and says nothing by doing so


def filled(teacher: Teacher, hypothesis: Hypothesis, old: Grammar, *, likely: bool) -> Hypothesis:
    """Try each template that `old` lacks in every slot of its kind, and every template in each slot that it lacks.

    A cell may be valid by accident, because its witness can be read another way. So the `likely` cells go first, in
    which the template joins one that it is already found beside; and no cell is added for what is already derivable.
    """
    grammar = hypothesis.grammar
    cells: list[Cell] = []
    for template in filter(ROOT.__ne__, grammar.templates):
        peers = {peer for site in grammar.sites[template] for peer in grammar.slots[site].fillers}
        for number, slot in grammar.slots.items():
            new = template not in old.templates or number not in old.slots
            if new and (not likely or peers.intersection(slot.fillers[:1])) and _is_open(grammar, number, template):
                cells.append(Cell(number, template))
    return _with_valid(teacher, hypothesis, cells)


def _is_open(grammar: Grammar, number: int, template: int) -> bool:
    slot = grammar.slots[number]
    if template in slot.fillers or Cell(number, template) in grammar.unused:
        return False
    if slot.kind is not Kind.PHRASE:
        return slot.many and grammar.sort(template) in (slot.kind, *map(grammar.sort, slot.fillers))
    runs = (run for token in filter(grammar.is_token, slot.fillers) for run in grammar.slots_of(token))
    return grammar.sort(template) is slot.kind and all(len(grammar.slots[run].chars) <= FREE_TEXT for run in runs)


def _with_valid(teacher: Teacher, hypothesis: Hypothesis, cells: list[Cell]) -> Hypothesis:
    """One query a cell, with plain fillings all round. A token that fits is tried again with unusual characters."""
    wider = hypothesis.grammar.copy()
    witnesses = list(map(hypothesis.witness, cells))
    teacher.ask_all(witness for witness in witnesses if not hypothesis.accepts(witness))
    for cell, witness in zip(cells, witnesses, strict=True):
        assert isinstance(cell.content, int)
        is_token, derivable = hypothesis.grammar.is_token(cell.content), hypothesis.accepts(witness)
        if derivable and not is_token:
            wider.unused |= {cell}
        elif derivable or teacher.ask(witness):
            nodes = hypothesis.variants(cell.content) if is_token else []
            unusual = [hypothesis.spell_in(cell.slot, (node,)) for node in nodes]
            if derivable and all(map(hypothesis.accepts, unusual)):
                continue
            if all(map(teacher.ask, unusual)):
                wider.allow(cell)
        elif hypothesis.grammar.slots[cell.slot].kind is Kind.GAP:
            # A hint for later: `/ /* c */` may be valid where `//* c */` is not.
            teacher.ask(hypothesis.spell_in(cell.slot, (" ", *hypothesis.part(cell))))
    return Hypothesis(wider)
