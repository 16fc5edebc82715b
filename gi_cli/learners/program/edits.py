"""Small edits of valid inputs. They find what the seeds lack, and what the grammar accepts but seldom generates."""

import math
import random
import re
import string
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise

from gi_cli.learners.program.grammar import is_word
from gi_cli.learners.program.shrink import bracket_depths
from gi_cli.learners.program.teacher import Teacher
from gi_cli.learners.program.tiles import is_operator
from gi_cli.tokens import Word

MAX_FIELD = 60  # the highest value tried in a field of two digits
_OPERATORS = list(filter(is_operator, string.punctuation))


def neighbours(teacher: Teacher, examples: Iterable[str]) -> list[str]:
    """The examples with one token dropped, added, changed or listed twice, the likeliest to be valid first.

    Each edit is made once between any two kinds of token.
    """
    split = sorted(map(teacher.atoms, examples), key=len)
    marks = sorted({atom for atoms in split for atom in atoms if not is_word(atom[0]) and atom != " "})
    separators = [" ", *(mark for mark in marks if mark in ",;")]
    edits: dict[tuple[int, str, str, str], str] = {}
    for atoms in split:
        for place, old in enumerate([*atoms, ""]):
            left, right = atoms[:place], atoms[place + 1 :]
            before = next((atom for atom in reversed(left) if atom != " "), "")
            changes: list[tuple[int, list[str]]] = [(0, []), (2, ["a", old]), (2, ["1", old])]
            changes += [(1, [old, separator, old]) for separator in separators if is_word(old[:1])]
            changes += [(1, ["-", old])] * old.isdigit()
            changes += [(1, [other]) for other in _OPERATORS if old in _OPERATORS]
            changes += [(3, [mark, old]) for mark in marks]
            for rank, new in changes:
                row = filter(None, (*left[-1:], *new, *right[:1]))
                if not (teacher.has_words and any(is_word(a[-1]) and is_word(b[0]) for a, b in pairwise(row))):
                    after = _kind("".join(right[:1])) if rank < 2 else ""
                    edit = (rank, _kind(before), "".join(map(_kind, [old, *new])), after)
                    edits.setdefault(edit, "".join([*left, *new, *right]))
    return [text for _, text in sorted(edits.items(), key=lambda edit: edit[0][0]) if text.strip()]


def _kind(atom: str) -> str:
    return "1" if atom.isdigit() else "a" if len(atom) == 1 and is_word(atom) else atom


def renumberings(examples: Iterable[str]) -> Iterator[str]:
    """The examples with other values in each two-digit field. In a month or an hour, one digit limits the other."""
    for text in examples:
        for field in re.finditer(r"(?<![0-9])[0-9]{2}(?![0-9])", text):
            yield from (f"{text[: field.start()]}{value:02}{text[field.end() :]}" for value in range(MAX_FIELD + 1))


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


def slips(words: Sequence[Word], alphabet: Sequence[str], rng: random.Random) -> Iterator[Word]:
    """Without end: one of the words with a symbol dropped, added or changed, or with two neighbours swapped."""
    while words and alphabet:
        word = rng.choice(words)
        at, new = rng.randint(0, len(word)), (rng.choice(alphabet),)
        before, after = word[:at], word[at:]
        yield before + rng.choice((after[1:], new + after, new + after[1:], after[1:2] + after[:1] + after[2:]))
