"""Shrinks a seed that the grammar rejects to a short valid input that it still rejects.

This is delta debugging (Zeller and Hildebrandt 2002), with two filters that save queries: brackets that balance in the
input stay balanced, and a cut is not tried again if it joins two kinds of token that have never been seen to meet.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise

from gi_cli.learners.program.grammar import is_word
from gi_cli.learners.program.teacher import BRACKETS, Hypothesis, Teacher
from gi_cli.progress import beat

TINY = 5  # atoms; up to here, every cut is tried
SMALL = 24  # up to here, every cut that passes the filters is tried

Join = tuple[str, str, str]  # the kinds of two neighbouring tokens, and the blanks between them
Pieces = tuple[list[str], ...]  # what is left of an input after a cut


class Shrinker:
    def __init__(self, teacher: Teacher) -> None:
        self._teacher = teacher
        seeds = list(map(teacher.atoms, teacher.seeds))
        counts = Counter(atom for atoms in seeds for atom in atoms)
        self._keywords = {atom for atom, count in counts.items() if count > 2 and len(atom) > 1 and atom.isalpha()}
        self._seen: set[Join] = set()
        self._failed: Counter[Join] = Counter()
        self._rigid: Counter[str] = Counter()  # how often each word has refused to shrink
        for atoms in seeds:
            self._note(atoms)
        self._spaced = seeds  # until spaces turn out to be optional

    def shrink(self, text: str, hypothesis: Hypothesis) -> str:
        self._hypothesis = hypothesis
        atoms = self._teacher.atoms(text)
        atoms = self._attempt(([" " if atom.isspace() else atom for atom in atoms],), atoms) or atoms
        if tight := self._attempt((_tightened(atoms),), atoms):
            atoms = tight
            while self._spaced:
                self._note(_tightened(self._spaced.pop()))
        atoms = self._shortest(atoms)
        if crossed := self._crossed(atoms):
            atoms = self._shortest(crossed)
        return "".join(atoms)

    def _shortest(self, atoms: list[str]) -> list[str]:
        while True:
            while shorter := self._cut(atoms):
                atoms = shorter
            spaced = [" " if atom.isspace() else atom for atom in atoms]
            if not (shorter := self._attempt((spaced,), atoms) or self._shorten_words(atoms)):
                return atoms
            atoms = shorter

    def _crossed(self, atoms: list[str]) -> list[str] | None:
        """The input's first part, finished as an earlier example is. That parts two new things that no cut can."""
        endings: dict[tuple[str, tuple[int, ...]], dict[tuple[str, ...], list[str]]] = {}
        for example in filter(self._hypothesis.accepts, self._teacher.examples):
            known = self._teacher.atoms(example)
            for place, depth in enumerate(bracket_depths(known)[1:-1], 1):
                shapes = endings.setdefault((self._kind(known[place - 1]), depth), {})
                shapes.setdefault(tuple(map(self._kind, known[place:])), known[place:])
        for place, depth in enumerate(bracket_depths(atoms)[1:-2], 1):
            shapes = endings.get((self._kind(atoms[place - 1]), depth), {})
            if tuple(map(self._kind, atoms[place:])) in shapes:
                break
            alike = [ending for ending in shapes.values() if self._kind(ending[0]) == self._kind(atoms[place])]
            for ending in sorted(alike, key=len)[:2]:
                if crossed := self._attempt((atoms[:place], ending), atoms):
                    return crossed
        return None

    def _cut(self, atoms: list[str]) -> list[str] | None:
        for pieces in _cuts(atoms):
            beat()
            if self._teacher.has_words and any(is_word(a[-1][-1]) and is_word(b[0][0]) for a, b in pairwise(pieces)):
                if len(pieces) > 2 or sum(map(len, pieces)) + 1 >= len(atoms):
                    continue
                pieces = ([*pieces[0], " "], pieces[1])  # so as not to run two words together
            joins = list(self._joins(pieces))
            doubtful = [join for join in joins if join not in self._seen]
            lone = len(atoms) <= SMALL and sum(map(len, pieces)) in (1, len(atoms) - 1)
            if len(atoms) <= TINY or lone or all(self._failed[join] < 3 for join in doubtful):
                if shorter := self._attempt(pieces, atoms):
                    return shorter
                if len(doubtful) == 1:
                    self._failed.update(doubtful)
        return None

    def _attempt(self, pieces: Pieces, atoms: list[str]) -> list[str] | None:
        text = "".join(chain(*pieces))
        if not text.strip() or pieces == (atoms,):
            return None
        known = self._hypothesis.accepts(text)
        if known or self._teacher.ask(text):
            self._seen.update(self._joins(pieces))
            if not known:
                return self._teacher.atoms(text)
        return None

    def _shorten_words(self, atoms: list[str]) -> list[str] | None:
        for place, word in enumerate(atoms):
            if len(word) > 1 and self._rigid[word] < 2:
                half = len(word) // 2
                forms = [word[0], word[-1], word[:2], word[:half], word[half:], word[:-1], word[1:], word[0] + word[2:]]
                for form in dict.fromkeys(forms):
                    if shorter := self._attempt(([*atoms[:place], form, *atoms[place + 1 :]],), atoms):
                        return shorter
                self._rigid[word] += word.isalpha()
        return None

    def _note(self, atoms: list[str]) -> None:
        for place in range(len(atoms) + 1):
            self._seen.add(self._join(atoms[max(0, place - 3) : place], atoms[place : place + 3]))

    def _joins(self, pieces: Pieces) -> Iterator[Join]:
        for left, right in zip(([], *pieces), (*pieces, []), strict=True):
            yield self._join(left[-3:], right[:3])

    def _join(self, left: list[str], right: list[str]) -> Join:
        blanks = 0
        while left and left[-1] == " ":
            left, blanks = left[:-1], blanks + 1
        while right and right[0] == " ":
            right, blanks = right[1:], blanks + 1
        return self._kind("".join(left[-1:])), " " * min(blanks, 2), self._kind("".join(right[:1]))

    def _kind(self, atom: str) -> str:
        if atom in self._keywords or not (atom and self._teacher.has_words and is_word(atom[0])):
            return atom
        return "0" if atom.isdigit() else "a"


def shrunk_mistake(teacher: Teacher, hypothesis: Hypothesis, text: str) -> str:
    """For an invalid input that the grammar accepts, a short one. The grammar rules out most cuts for nothing."""
    while len(atoms := teacher.atoms(text)) > SMALL:
        shorter = ("".join(chain(*pieces)) for pieces in _cuts(atoms))
        if (found := next((cut for cut in shorter if hypothesis.accepts(cut) and not teacher.ask(cut)), None)) is None:
            break
        text = found
    return text


def _tightened(atoms: list[str]) -> list[str]:
    """The input without its spaces, except one between words."""
    kept: list[str] = []
    for atom, following in pairwise([*atoms, " "]):
        if atom != " " or (kept and is_word(kept[-1][-1]) and is_word(following[0])):
            kept.append(atom)
    return kept


def bracket_depths(atoms: list[str]) -> list[tuple[int, ...]]:
    """How many brackets and quotation marks of each kind are open at each place. Unbalanced kinds are ignored."""
    columns = []
    for opening, closing in (*BRACKETS, ('"', '"'), ("'", "'")):
        if opening == closing:
            quotes = (atom == opening and before != "\\" for before, atom in pairwise(["", *atoms]))
            depths = [count % 2 for count in accumulate(quotes, initial=0)]
        else:
            depths = list(accumulate(((atom == opening) - (atom == closing) for atom in atoms), initial=0))
        columns.append(depths if depths[-1] == 0 and len(atoms) > TINY else [0] * len(depths))
    return list(zip(*columns, strict=True))


def _spans(depths: list[tuple[int, ...]]) -> list[tuple[int, int]]:
    """Balanced spans, longest first. In a long input, only the longest of each scale from each start."""
    size = len(depths) - 1
    spans = []
    places: dict[tuple[int, ...], list[int]] = {}  # the ends that a span from here could have, farthest first
    for start in reversed(range(size + 1)):
        beat()
        depth = depths[start]
        if start < size and depths[start + 1] < depth:
            places[depth] = []
        ends = places.setdefault(depth, [])
        if size <= SMALL:
            chosen = ends
        else:
            ranks = {*range(1, 9), *(len(ends) - n for n in range(3))}
            ranks.update((1 << scale) + n for scale in range(3, len(ends).bit_length()) for n in range(3))
            chosen = [ends[-rank] for rank in ranks if 0 < rank <= len(ends)]
        spans += [(start, end) for end in chosen if end - start < size]
        ends.append(start)
    return sorted(spans, key=lambda span: (span[0] - span[1], span[0]))


def _cuts(atoms: list[str]) -> Iterator[Pieces]:
    """Delete a span, keep only a span, or put a span in place of the brackets around it: the greatest gain first."""
    depths = bracket_depths(atoms)
    spans, size = _spans(depths), len(atoms)
    cuts: list[tuple[int, tuple[tuple[int, int], ...]]] = []
    for start, end in spans:
        cuts.append((size - end + start, ((0, start), (end, size))))
        if start and end < size and (size <= SMALL or 8 * (end - start) > size):
            cuts.append((end - start, ((start, end),)))
        if size <= SMALL or start == 0 or depths[start - 1] < depths[start]:
            opening = next((at for at in reversed(range(start)) if depths[at] < depths[start]), None)
            closing = next((at for at in range(end, size + 1) if depths[at] < depths[start]), None)
            if opening is not None and closing is not None:
                cuts.append((size - closing + opening + end - start, ((0, opening), (start, end), (closing, size))))
    for _, kept in sorted(cuts):
        yield tuple(atoms[start:end] for start, end in kept if start < end)
