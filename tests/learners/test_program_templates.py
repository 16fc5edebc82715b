"""The three readings of a grammar of templates must agree: its trees, its chart, and its rules, raw or tidied."""

import random

import pytest

from gi_cli.learners.program.chart import Chart, Hole
from gi_cli.learners.program.grammar import ROOT, START, Cell, Grammar, Kind, Slot
from gi_cli.learners.program.keywords import reserving
from gi_cli.learners.program.teacher import Hypothesis
from gi_cli.learners.program.tidy import readable
from tests.cases import all_strings

GAP = Slot(Kind.GAP, chars=(" ",), optional=True, many=True)
PHRASE = Slot(Kind.PHRASE)
NAME = Slot(Kind.WORD, chars=("a", "b"), many=True, usual=("a",))
SHAPES = [
    (NAME,),
    ("+",),
    (PHRASE, GAP, PHRASE),
    (PHRASE, GAP, "+", GAP, PHRASE),
    ("b", GAP, PHRASE),
    ("+", GAP, PHRASE._replace(optional=True), GAP, "a"),
    (PHRASE, GAP, "ab", GAP, PHRASE),
]


def random_grammar(rng):
    grammar = Grammar()
    templates = [
        grammar.add_template(tuple(item if isinstance(item, str) else grammar.add_slot(item) for item in shape))
        for shape in SHAPES
    ]
    for number, slot in list(grammar.slots.items()):
        if slot.kind is Kind.PHRASE:
            for template in [rng.choice(templates[:2]), *rng.sample(templates, rng.choice((2, 4, len(templates))))]:
                grammar.allow(Cell(number, template))
    return Hypothesis(grammar.trimmed())


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.quick), *range(1, 8)])
def test_the_readings_agree(seed):
    rng = random.Random(seed)
    hypothesis = random_grammar(rng)
    drawn = [hypothesis.spell(hypothesis.random_node(ROOT, 8, rng)) for _ in range(40)]
    assert all(map(hypothesis.accepts, drawn))
    tidied = readable(hypothesis.grammar, drawn)
    for text in [*all_strings("ab+ ", 4), *drawn]:
        tree = Chart(hypothesis.grammar, text).tree()
        assert (tree is not None) == hypothesis.accepts(text) == tidied.accepts(text), text
        assert tree is None or hypothesis.spell(tree) == text


def test_reserved_words_are_all_that_a_name_loses():
    grammar = Grammar()
    grammar.allow(Cell(START, name := grammar.add_template((grammar.add_slot(NAME),))))
    hypothesis = Hypothesis(grammar)
    for word in ("a", "ab", "bab"):
        hypothesis = reserving(hypothesis, name, word)
    for text in all_strings("ab", 4):
        expected = text not in ("", "a", "ab", "bab")
        assert hypothesis.accepts(text) == bool(Chart(hypothesis.grammar, text).tree()) == expected


def test_holes():
    grammar = Grammar()
    inner = grammar.add_slot(PHRASE)
    group, letter = grammar.add_template(("(", inner, ")")), grammar.add_template(("a",))
    for cell in (Cell(START, letter), Cell(START, group), Cell(inner, letter)):
        grammar.allow(cell)
    holes = Chart(grammar, "(a!)").holes()
    assert {Hole(ROOT, 0, 1, 0, 4), Hole(group, 1, 2, 1, 3), Hole(group, 2, 2, 2, 3)} <= set(holes)
    assert all(hole.start <= 2 < hole.end for hole in holes)
