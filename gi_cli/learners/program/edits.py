"""Small edits of valid inputs. They find what the seeds lack, and what the grammar accepts but seldom generates."""

import math
import random
import string
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise

from gi_cli.learners.program.grammar import is_word
from gi_cli.learners.program.shrink import bracket_depths
from gi_cli.learners.program.teacher import Teacher
from gi_cli.learners.program.tiles import is_operator
from gi_cli.learners.program.trees import Trees
from gi_cli.tokens import Word

_OPERATORS = list(filter(is_operator, string.punctuation))


def neighbours(teacher: Teacher, examples: Iterable[str]) -> list[str]:
    """The examples with one token dropped, added or changed, the likeliest to be valid first.

    Each edit is made once between any two kinds of token.
    """
    split = sorted(map(teacher.atoms, examples), key=len)
    marks = sorted({atom for atoms in split for atom in atoms if not is_word(atom[0]) and atom != " "})
    edits: dict[tuple[int, str, str, str, str], str] = {}
    for atoms in split:
        for place in range(len(atoms) + 1):
            left, old, right = atoms[:place], "".join(atoms[place : place + 1]), atoms[place + 1 :]
            changes = [(0, ""), (1, "a" + old), (1, "1" + old), *((3, mark + old) for mark in marks)]
            changes += [(2, other) for other in _OPERATORS if old in _OPERATORS]
            for rank, new in changes:
                row = filter(None, (*left[-1:], new[:1], new[1:], *right[:1]))
                if teacher.has_words and any(is_word(a[-1]) and is_word(b[0]) for a, b in pairwise(row)):
                    continue  # it would run two words together
                near = [_kind(atom) for atom in ("".join(left[-1:]), old, "".join(right[:1]) * (rank in (0, 2)))]
                edits.setdefault(
                    (rank, new.removesuffix(old), near[0], near[1], near[2]), "".join([*left, new, *right])
                )
    return [text for _, text in sorted(edits.items(), key=lambda edit: edit[0][0]) if text.strip()]


def _kind(atom: str) -> str:
    return "1" if atom.isdigit() else "a" if len(atom) == 1 and is_word(atom) else atom


def splices(teacher: Teacher, texts: Iterable[str], keywords: Container[str]) -> Iterator[str]:
    """Without end: the start of one text and the rest of another, joined at a token that they share."""
    places: dict[tuple[str, tuple[int, ...]], list[tuple[list[str], int]]] = {}
    for atoms in map(teacher.atoms, texts):
        for place, (atom, depth) in enumerate(zip(atoms, bracket_depths(atoms), strict=False)):
            if atom != " ":
                kind = atom if atom in keywords or not is_word(atom[0]) else "word"
                places.setdefault((kind, depth), []).append((atoms, place))
    groups = [group for group in places.values() if len(group) > 1]
    weights = [math.sqrt(len(group)) for group in groups]
    while groups:
        (one, stop), (other, start) = teacher.rng.sample(teacher.rng.choices(groups, weights)[0], 2)
        yield "".join(one[:stop] + other[start:])


def transplants(teacher: Teacher, trees: Trees) -> Iterator[str]:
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


def slips(words: Sequence[Word], alphabet: Sequence[str], rng: random.Random) -> Iterator[Word]:
    """Without end: one of the words with a symbol dropped, added or changed, or with two neighbours swapped."""
    while words and alphabet:
        word = rng.choice(words)
        at, new = rng.randint(0, len(word)), (rng.choice(alphabet),)
        before, after = word[:at], word[at:]
        yield before + rng.choice((after[1:], new + after, new + after[1:], after[1:2] + after[:1] + after[2:]))
