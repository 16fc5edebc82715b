"""Removes what the grammar can do without."""

import random
from collections.abc import Iterable

from gi_cli.learners.program.grammar import ROOT, Cell, Grammar, Kind
from gi_cli.learners.program.teacher import Hypothesis, Teacher
from gi_cli.progress import beat

SAMPLES = 30


def pruned(teacher: Teacher, hypothesis: Hypothesis) -> Hypothesis:
    """Drop each template whose work the others do. That is judged on samples, so it asks the oracle nothing."""
    for template in list(hypothesis.grammar.templates):
        beat()
        grammar = hypothesis.grammar
        if template == ROOT or template not in grammar.templates:
            continue
        cells = [Cell(slot, template) for slot in grammar.sites[template]]
        narrower = Hypothesis(grammar.without(*cells))
        uses = _uses(hypothesis, template, cells, teacher.rng)
        if _keeps(hypothesis, narrower, uses) and _keeps(hypothesis, narrower, [*teacher.examples, *teacher.seeds]):
            hypothesis = narrower
    return hypothesis


def without_false_prefixes(teacher: Teacher, hypothesis: Hypothesis, old: Grammar) -> Hypothesis:
    """Drop each template that was learned as part of something smaller than it governs, so that it is learned again.

    While `x := 1` is not known as a phrase, `if c then x := 1` looks like a new kind of `x`. That shows once the phrase
    has been cut out of its template, and `if c then` goes with the phrase's alternative too.
    """
    grammar = hypothesis.grammar
    false: list[Cell] = []
    for phrase in (template for template in grammar.templates if template not in old.templates):
        home = grammar.parents[phrase]
        others = [hypothesis.plain(other) for other in grammar.slots[home].fillers if other != phrase][:1]
        for side, edge in enumerate(grammar.edges(phrase)):
            for wrapper in grammar.slots[edge].fillers[1:] if edge in old.slots and others else ():
                if wrapper in old.templates and (inner := grammar.edges(wrapper)[1 - side]) is not None:
                    text = hypothesis.spell_in(home, (hypothesis.around(inner, tuple(others)),))
                    if not hypothesis.accepts(text) and teacher.ask(text):
                        false += [Cell(slot, wrapper) for slot in grammar.sites[wrapper]]
    return Hypothesis(grammar.without(*false)) if false else hypothesis


def _keeps(hypothesis: Hypothesis, narrower: Hypothesis, texts: Iterable[str]) -> bool:
    return all(narrower.accepts(text) or not hypothesis.accepts(text) for text in texts)


def _uses(trees: Hypothesis, template: int, cells: list[Cell], rng: random.Random) -> Iterable[str]:
    """Inputs that use the template: in each of its places, with each of its fillers, and at random."""
    yield from map(trees.witness, cells)
    for node in trees.variants(template):
        yield trees.spell(trees.rooted(node))
    for number in trees.grammar.slots_of(template):
        if trees.grammar.slots[number].kind is Kind.PHRASE:
            yield from (trees.witness(Cell(number, filler)) for filler in trees.grammar.slots[number].fillers)
    for _ in range(SAMPLES):
        yield trees.spell(trees.random_around(rng.choice(cells).slot, (trees.random_node(template, 4, rng),), rng))
