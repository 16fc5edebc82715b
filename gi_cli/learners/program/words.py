"""Finds what may vary inside and between the tokens of one valid input: character classes, free text and gaps."""

import string
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

from gi_cli.learners.program.grammar import FOREIGN, Kind, Slot, is_word
from gi_cli.learners.program.teacher import Hypothesis, Teacher

BLANKS = " \t\n\r"
FAMILIES = (string.ascii_lowercase, string.ascii_uppercase, string.digits, "_")
JUNK = ")?a@("  # only free text takes this
PLAIN = " a1 1A "  # and only text takes this, where a tab is refused: a field of letters, digits and spaces
MARKS = "!*?@%/"  # a word that takes two of these is probed as free text
MAX_TAGS = 60

Pattern = list[str | Slot]
Test = Callable[[str], bool]


class Prober:
    """Each method is given a valid input in pieces: what is to the left, the token, and what is to the right."""

    def __init__(self, teacher: Teacher, hypothesis: Hypothesis) -> None:
        self._teacher = teacher
        self._hypothesis = hypothesis
        self._ask = teacher.ask
        self._foreign = "".join(char for char in teacher.alphabet if not char.isascii())
        self._letters = "".join(filter(is_word, self._foreign))
        self._joiners = teacher.joiners
        controls = [char for char in teacher.alphabet if char.isascii() and not char.isprintable()]
        self._marks = list(dict.fromkeys([*string.punctuation.replace("_", ""), *BLANKS, "\x7f", *controls]))

    def word(self, left: str, word: str, right: str) -> Pattern:
        """A keyword, a word of fixed length with a class in each place, or such a word and a tail of any length."""
        if any(word in words for words in self._hypothesis.grammar.reserved.values()):
            return [word]
        if not self.is_open(left, word, right):
            return self._fixed(left, word, right)
        last = word[-1]
        tail = self._run(left + word, right, last)
        marks = [char for char in sorted(tail) if not is_word(char) and char.isascii()]
        names = self._teacher.atoms(f"{left} {right}")  # a name may be refused only because it is taken
        places = []
        for place, char in enumerate(word):
            before, after = left + word[:place], word[place + 1 :]

            def fits(other: str, before: str = before, after: str = after) -> bool:
                if self._ask(before + other + after + right) or other in names:
                    return self._ask(before + other + after + 3 * last + right)
                return False

            families = [family for family in self._families() if char in family or not tail.isdisjoint(family)]
            chars = self._class(fits, char, families) | set(filter(fits, marks))
            foreign = FOREIGN[0] in tail and fits(FOREIGN[-1])
            places.append(chars | tail.intersection(FOREIGN + self._foreign if foreign else ""))
        kind = Kind.TEXT if " " in tail else Kind.WORD
        pattern: Pattern = [
            _slot(Kind.WORD, chars, _turns(char, chars)) if len(chars) > 1 else char
            for char, chars in zip(word, places, strict=True)
        ]
        if places[-1] == tail:
            return [*pattern[:-1], _slot(kind, tail, _turns(last, tail), many=True)]
        return [*pattern, _slot(kind, tail, optional=True, many=True)]

    def _fixed(self, left: str, word: str, right: str) -> Pattern:
        """A class for each character in turn, less whatever the grammar already accounts for."""
        classes = []
        for place, char in enumerate(word):
            fits = partial(self._is_news, left + word[:place], word[place + 1 :] + right)
            if word.isalpha() and len(word) > 1 and not any(map(fits, _rivals(char))):
                classes.append({char, *filter(fits, char.swapcase())})
            else:
                families = [family for family in self._families() if len(word) > 1 or char in family]
                classes.append(self._class(fits, char, families).union(filter(fits, char.swapcase())))
        return _spelt(word, classes)

    def escape(self, left: str, word: str, right: str) -> Pattern:
        """The end of an escape. It has no tail, since what follows it is free text."""
        if len(word) == 1:
            candidates = [*"".join(FAMILIES), *self._marks]
            return _spelt(word, [{word, *filter(partial(self._is_news, left, right), candidates)}])
        classes = []
        for place, char in enumerate(word):
            before, after = left + word[:place], word[place + 1 :] + right

            def fits(other: str, before: str = before, after: str = after) -> bool:
                ends_early = after != right and self._ask(before + other + right)
                return not ends_early and self._is_news(before, after, other)

            classes.append(self._class(fits, char, FAMILIES))
        return _spelt(word, classes)

    def _is_news(self, left: str, right: str, middle: str) -> bool:
        return not self._hypothesis.accepts(left + middle + right) and self._ask(left + middle + right)

    def between(self, left: str, right: str, *, text: bool, gap: bool) -> Slot | None:
        """The free text or the gap that may be put between two tokens, if either is wanted."""
        if not self._ask(f"{left} {right}"):
            return None
        if self._ask(left + JUNK + right) or self._is_field(left, right):  # this is free text, or the edge of some
            chars = self._run(left, right, "a") if text else set()
            return _slot(Kind.TEXT, chars, _turns("a", chars), optional=True, many=True) if text else None
        blanks = self._blanks(left, right) if gap else None
        return None if blanks is None else _slot(Kind.GAP, blanks or " ", optional=True, many=bool(blanks))

    def _is_field(self, left: str, right: str) -> bool:
        return self._ask(left + PLAIN + right) and not self._ask(f"{left}\t{right}")

    def is_compound(self, left: str, word: str, right: str) -> bool:
        """Whether a word of letters and digits has a part of any length before its end, as `12px` has."""
        *inner, _ = atoms = self._teacher.atoms(word)
        longer = (
            "".join([*atoms[:place], atom + 5 * atom[-1], *atoms[place + 1 :]]) for place, atom in enumerate(inner)
        )
        is_name = not word[0].isdigit() and self.is_open(left, word, right)
        return not is_name and any(self._ask(left + other + right) for other in longer)

    def is_open(self, left: str, word: str, right: str) -> bool:
        return self._teacher.has_words and self._ask(left + word + 5 * word[-1] + right)

    def blank(self, left: str, blank: str, right: str, *, inner: bool) -> Slot | None:
        """The gap that a necessary blank stands for, unless it is exactly that blank."""
        if blank not in BLANKS or not self._ask(f"{left}  {right}") or self._ask(left + JUNK + right):
            return None
        parts_words = inner and is_word(left[-1]) and is_word(right[0])
        return _slot(Kind.GAP, self._blanks(left, right) | {blank}, blank, optional=parts_words, many=True)

    def tag(self, left: str, word: str, middle: str, right: str) -> Slot | None:
        """The words that may replace both copies of `word`: single letters, and words that the seeds pair alike."""
        others = [char for family in FAMILIES if word in family and len(word) == 1 for char in family]
        for seed in self._teacher.seeds:
            atoms = self._teacher.atoms(seed)
            pairs = set(pairwise(atoms))
            others += sorted(b for a, b in pairs if a == middle[-1] and (left[-1:], b) in pairs and is_word(b[0]))
        others = list(dict.fromkeys(others))[:MAX_TAGS]
        words = {word, *(other for other in others if self._ask(left + other + middle + other + right))}
        return _slot(Kind.TAG, words, [word]) if len(words) > 1 else None

    def _families(self) -> list[str]:
        return [*FAMILIES, self._letters] if self._letters else list(FAMILIES)

    def _class(self, fits: Test, char: str, families: Iterable[str]) -> set[str]:
        """A family whose sample all fits, or all fails, is taken to do so throughout. Any other is tried in full."""
        chars = {char}
        for family in families:
            sample = {family[0], family[len(family) // 2], family[-1], *({char, char.swapcase()} & set(family))}
            verdicts = {other == char or fits(other) for other in sorted(sample)}
            if verdicts == {True}:
                chars.update(family)
            elif True in verdicts:
                chars.update(filter(fits, family))
        return chars

    def _run(self, left: str, right: str, usual: str) -> set[str]:
        """The characters that may stand here any number of times."""

        def fits(chars: str) -> bool:
            return self._ask(left + chars + right) and self._ask(left + 2 * chars + usual + right)

        def is_inside(mark: str) -> bool:
            """Whether the word goes on after the mark, and not another token or a comment."""
            awkward = "".join(family[0] for family in FAMILIES[2::-1] if family[0] in found)
            if awkward.isdigit() or not self._ask(left + mark + awkward + right):
                return False
            return not self._ask(left + mark + JUNK + right) and not self._ask(f"{left}{mark} {usual}{right}")

        found = {usual}
        for family in self._families():
            if usual in family or fits(family[0]):
                found.update(family if self._ask(left + family + right) else filter(fits, family))
        if sum(map(fits, MARKS)) < 2:
            if fits(" ") and not any(self._ask(left + blank + usual + right) for blank in "\t\n"):
                found.add(" ")  # not white space between tokens, then
            return found | {mark for mark in self._joiners if fits(mark) and is_inside(mark)}
        found.update(filter(fits, self._marks))
        if not found.issuperset("()") and not found.issuperset("{}"):  # a symbol, in a list of symbols
            return found.difference(BLANKS)
        return found.union(FOREIGN + self._foreign if self._ask(left + FOREIGN + self._foreign + right) else "")

    def _blanks(self, left: str, right: str) -> set[str]:
        if self._ask(left + BLANKS + " " + right):
            return set(BLANKS)
        return {blank for blank in BLANKS if self._ask(left + 2 * blank + right)}


def family_of(char: str) -> str:
    """The lower-case letters, the capitals, the digits, or nothing."""
    return next((family for family in FAMILIES if char in family), "")


def _slot(
    kind: Kind, chars: Iterable[str], usual: Iterable[str] = "", *, optional: bool = False, many: bool = False
) -> Slot:
    return Slot(kind, (), tuple(sorted(chars)), optional, many, tuple(usual))


def _spelt(word: str, classes: list[set[str]]) -> Pattern:
    pattern: Pattern = []
    for char, chars in zip(word, classes, strict=True):
        if len(chars) > 1:
            pattern.append(_slot(Kind.WORD, chars, char))
        elif pattern and isinstance(pattern[-1], str):
            pattern[-1] += char
        else:
            pattern.append(char)
    return pattern


def _turns(char: str, chars: set[str]) -> list[str]:
    """The members of the character's own family, which can stand in for it."""
    return [other for other in family_of(char) or char if other in chars]


def _rivals(char: str) -> str:
    """Letters that would fit in this one's place, if it were not part of a keyword."""
    rivals = "abz".replace(char.lower(), "")[:2]
    return rivals.upper() if char.isupper() else rivals
