"""Chooses between two readings of one string, such as (a + b) < c and a + (b < c).

The oracle accepts the string, so both cells are filled, but only one need be true in general. Under the true reading,
the inner phrase fits wherever the outer one does, and whatever may stand in the middle on its terms may do so on the
outer one's. The reading that breaks this more often in the table is put to sleep. The choice is made afresh whenever
the table grows, and a cell wakes if its rival is struck out.
"""

from gi_cli.learners.program.grammar import Cell, Grammar
from gi_cli.learners.program.teacher import Hypothesis, Teacher

DECISIVE = 1_000  # the weight of an answer of the oracle, against a count in the table


def with_precedence(teacher: Teacher, hypothesis: Hypothesis) -> Hypothesis:
    grammar = hypothesis.grammar.copy()
    for cell in sorted(grammar.asleep):
        grammar.allow(cell)
    grammar.asleep = frozenset()
    awake = Hypothesis(grammar)
    table = Table(teacher, awake)
    contests = [
        (cell, rival)
        for template in grammar.templates
        for slot in dict.fromkeys(grammar.edges(template))
        if slot is not None
        for cell in (Cell(slot, filler) for filler in grammar.slots[slot].fillers[1:])
        if cell not in grammar.pinned and (rival := grammar.rival(cell)) and grammar.has(rival)
    ]
    current = grammar
    for _ in range(2):  # the second time, the first round's losers no longer count against anyone
        losers = [cell for cell, rival in contests if table.breaches(cell, current) > table.breaches(rival, current)]
        current = grammar.sleeping(losers)
    if set(losers) == hypothesis.grammar.asleep:
        return hypothesis
    narrower = Hypothesis(current.trimmed())
    safe = [cell for cell in losers if narrower.accepts(awake.witness(cell))]
    return narrower if safe == losers else Hypothesis(grammar.sleeping(safe).trimmed())


class Table:
    """Every cell whose witness is valid, whether the grammar uses it or not."""

    def __init__(self, teacher: Teacher, hypothesis: Hypothesis) -> None:
        self._teacher = teacher
        self._trees = hypothesis
        self._verdicts: dict[Cell, int] = {}
        grammar = hypothesis.grammar
        self._fillers = {number: set(slot.fillers) for number, slot in grammar.slots.items()}
        self._sites = {template: set(sites) for template, sites in grammar.sites.items()}
        self._closed = {template for template in grammar.templates if grammar.edges(template) == (None, None)}
        for slot, template in grammar.unused | grammar.asleep:
            if isinstance(template, int) and slot in self._fillers and template in self._sites:
                self._fillers[slot].add(template)
                self._sites[template].add(slot)

    def breaches(self, cell: Cell, grammar: Grammar) -> int:
        """How many of the grammar's other cells would join this one in a reading that the table speaks against."""
        if (rival := grammar.rival(cell)) is None:
            return 0
        inner, outer = grammar.owners[rival.slot], grammar.owners[cell.slot]
        if cell not in self._verdicts:
            self._verdicts[cell] = self._verdict(cell, rival, inner, outer)
        return DECISIVE * self._verdicts[cell] + len(set(grammar.sites[outer]) - self._sites[inner])

    def _verdict(self, cell: Cell, rival: Cell, inner: int, outer: int) -> int:
        """1 if the oracle refutes the cell, -1 if it accepts what the rival cannot derive, and else 0."""
        trees, grammar = self._trees, self._trees.grammar
        for middle in grammar.slots[rival.slot].fillers:  # a - 1 (), where 1 () is invalid
            if middle in self._closed and middle not in self._fillers[cell.slot]:
                text = trees.spell_in(cell.slot, (trees.around(rival.slot, (trees.plain(middle),)),))
                return -1 if self._teacher.ask(text) else 1
        for far in set(grammar.edges(inner)) - {rival.slot, None}:  # a < b || c < d, where a < b < d is invalid
            assert far is not None
            if outer in self._fillers[far] and inner not in self._fillers[far]:
                return -self._teacher.ask(trees.spell_in(far, (trees.around(cell.slot, trees.part(cell)),)))
        return 0
