"""Inputs just beyond the grammar, made from its own templates. Those that are valid show what the seeds lack."""

import string
from collections.abc import Iterable, Iterator
from itertools import pairwise

from gi_cli.learners.program.grammar import ROOT, Grammar, Kind
from gi_cli.learners.program.teacher import BRACKETS, Teacher
from gi_cli.learners.program.trees import Trees

FEW_REFUSED = 3  # marks; text that refuses more is not quoted text
_HERE = "\ud800"  # stands for a template in its context; no input holds it


def guesses(teacher: Teacher, trees: Trees) -> list[Iterator[str]]:
    """One stream for each kind of guess."""
    return [
        filter(str.isspace, teacher.alphabet),
        _omissions(trees),
        _escapes(trees),
        _transplants(teacher, trees),
        _repetitions(teacher, trees),
        _insertions(teacher, trees),
        _wrappings(trees),
        _bracketings(teacher, trees),
    ]


def _transplants(teacher: Teacher, trees: Trees) -> Iterator[str]:
    """Each template away from home, with a phrase at its edge that its slot takes but it does not.

    A list that was first seen among names may take any expression where it stands among expressions.
    """
    grammar = trees.grammar
    closed = {template for template in grammar.templates if grammar.edges(template) == (None, None)}
    for template, sites in grammar.sites.items():
        for edge in filter(None, dict.fromkeys(grammar.edges(template))):
            taken = set(grammar.slots[edge].fillers)
            for site in sites:
                for other in teacher.some(sorted(closed.intersection(grammar.slots[site].fillers) - taken), 2):
                    phrase = trees.variants(other)[0] if grammar.is_token(other) else trees.plain(other)
                    yield trees.spell_in(site, (trees.around(edge, (phrase,)),))


def _omissions(trees: Trees) -> Iterator[str]:
    """Each template with one of its inner phrases left out."""
    grammar = trees.grammar
    for number, slot in grammar.slots.items():
        if slot.kind is Kind.PHRASE and number not in grammar.edges(grammar.owners[number]):
            yield trees.spell_in(number, ())


def _escapes(trees: Trees) -> Iterator[str]:
    """Free text with a mark that it refuses: doubled, or before a letter and enough digits for any code."""
    for number, slot in trees.grammar.slots.items():
        refused = [mark for mark in string.punctuation if mark not in slot.chars]
        if slot.kind is Kind.TEXT and len(refused) <= FEW_REFUSED:
            for mark in refused:
                endings = [mark, *(letter + "00410041" for letter in string.ascii_lowercase)]
                yield from (trees.spell_in(number, (mark + ending,)) for ending in endings)


def _repetitions(teacher: Teacher, trees: Trees) -> Iterator[str]:
    """Each inner phrase, and whatever stands between brackets, made a list of two."""
    grammar = trees.grammar
    separators = ["", *(mark for mark in ",;" if mark in teacher.alphabet)]
    for template in _phrases(grammar):
        body, row = grammar.templates[template], _row(trees, template)
        slots = [place for place, item in enumerate(body) if grammar.is_phrase(item)]
        stretches = [(place, place + 1) for place in slots if 0 < place < len(body) - 1]
        for opening, closing in BRACKETS:
            if opening in body and closing in body:
                stretches.append((body.index(opening) + 1, body.index(closing)))
        for low, high in stretches:
            if any(low <= place < high for place in slots):
                for separator in separators:
                    yield _joined(teacher, grammar, [*row[: high + 1], separator, *row[low + 1 :]])


def _insertions(teacher: Teacher, trees: Trees) -> Iterator[str]:
    """A phrase of each sort between two literals, as in `{ }` or `else end` where every seed left that empty."""
    grammar = trees.grammar
    phrases = [trees.spell(trees.plain(template)) for template in _sorts(grammar)]
    for template in _phrases(grammar):
        body, row = grammar.templates[template], _row(trees, template)
        solid = [place for place, item in enumerate(body) if not grammar.is_gap(item)]
        first, last = grammar.edges(template)
        core = _joined(teacher, grammar, row[1 + bool(first) : -1 - bool(last)])  # one item, if it adds to a list
        for before, after in pairwise(solid):
            one, other = body[before], body[after]
            if isinstance(one, str) and isinstance(other, str) and (after > before + 1 or (one, other) in BRACKETS):
                for phrase in [*phrases, core]:
                    yield _joined(teacher, grammar, [*row[: after + 1], phrase, *row[after + 1 :]])


def _wrappings(trees: Trees) -> Iterator[str]:
    """Each template that begins or ends with a phrase, put round what some other slot holds."""
    grammar = trees.grammar
    for template in _phrases(grammar):
        for edge in filter(None, dict.fromkeys(grammar.edges(template))):
            for number, slot in grammar.slots.items():
                if slot.kind is Kind.PHRASE and slot.fillers and slot.fillers[0] not in grammar.slots[edge].fillers:
                    yield trees.spell_in(number, (trees.around(edge, (trees.plain(slot.fillers[0]),)),))


def _bracketings(teacher: Teacher, trees: Trees) -> Iterator[str]:
    """What each slot holds, put in each kind of brackets that the seeds have."""
    for number, slot in trees.grammar.slots.items():
        for opening, closing in BRACKETS if slot.kind is Kind.PHRASE and slot.fillers else ():
            if opening in teacher.alphabet and closing in teacher.alphabet:
                yield trees.spell_in(number, (opening, trees.plain(slot.fillers[0]), closing))


def _phrases(grammar: Grammar) -> list[int]:
    return [t for t in grammar.templates if t != ROOT and grammar.sort(t) is Kind.PHRASE and not grammar.is_token(t)]


def _sorts(grammar: Grammar) -> list[int]:
    """The template that each slot for phrases was first seen with."""
    firsts = {slot.fillers[0] for slot in grammar.slots.values() if slot.kind is Kind.PHRASE and slot.fillers}
    return sorted(firsts)


def _row(trees: Trees, template: int) -> list[str]:
    """A plain input with the template at home: what is to its left, the text of each item, and what is to its right."""
    grammar = trees.grammar
    left, right = trees.spell_in(grammar.parents[template], (_HERE,)).split(_HERE)
    texts = []
    for item in grammar.templates[template]:
        if isinstance(item, str):
            texts.append(item)
        else:
            fillers = grammar.slots[item].fillers if grammar.is_phrase(item) else ()
            texts.append(trees.spell_part(item, trees.default(item) or tuple(map(trees.plain, fillers[:1]))))
    return [left, *texts, right]


def _joined(teacher: Teacher, grammar: Grammar, pieces: Iterable[str]) -> str:
    text = ""
    for piece in filter(None, pieces):
        touch = teacher.has_words and " " in teacher.alphabet and text and all(map(grammar.sticks, text[-1] + piece[0]))
        text += " " + piece if touch else piece
    return text
