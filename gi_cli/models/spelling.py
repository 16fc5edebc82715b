"""What a word's spelling says of its class. The endings are learned from the vocabulary, so no language is built in."""

from collections import Counter
from collections.abc import Collection
from itertools import groupby

LONGEST_ENDING = 4
SHORTEST_STEM = 3
MIN_WORDS = 5  # that must share an ending before it counts
AFFIXES = 12  # endings that make one word from another
PARADIGM = 5  # the commonest of those, whose presence on a stem is noted
TRAITS = 3

Traits = tuple[tuple[str, ...], ...]


class Spelling:
    """Gives any word three traits: its shape, its longest common ending, and its place in its stem's paradigm."""

    def __init__(self, vocabulary: Collection[str]) -> None:
        self.known = known = set(vocabulary)
        endings: Counter[str] = Counter()
        affixes: Counter[str] = Counter()
        for size in range(1, LONGEST_ENDING + 1):
            long = [word for word in vocabulary if len(word) > size + 1]
            endings.update([word[-size:] for word in long])
            affixes.update([w[-size:] for w in long if w[:-size] in known and len(w) >= size + SHORTEST_STEM])
        enough = max(MIN_WORDS, len(known) // 300)
        self.endings = {ending for ending, count in endings.items() if count >= enough}
        ranked = sorted((-count, affix) for affix, count in affixes.items() if count >= MIN_WORDS)
        self.affixes = tuple(affix for _, affix in ranked[:AFFIXES])
        self.paradigms: dict[str, tuple[str, ...]] = {}  # the common affixes that each stem takes
        for affix in self.affixes[:PARADIGM]:
            for stem in [word.removesuffix(affix) for word in vocabulary if word.endswith(affix)]:
                self.paradigms[stem] = (*self.paradigms.get(stem, ()), affix)

    def traits(self, word: str) -> Traits:
        """Each trait starts with its own name, so that two traits never share a value."""
        return ("shape", _shape(word)), ("ending", self._ending(word)), self._paradigm(word)

    def _ending(self, word: str) -> str:
        ending = word[2:][-LONGEST_ENDING:]
        while ending and ending not in self.endings:
            ending = ending[1:]
        return ending

    def _paradigm(self, word: str) -> tuple[str, ...]:
        if word.endswith(self.affixes):
            for size in range(1, min(LONGEST_ENDING, len(word) - SHORTEST_STEM) + 1):
                if word[-size:] in self.affixes and word[:-size] in self.known:
                    return ("affix", word[-size:], *self.paradigms.get(word[:-size], ()))
        return ("stem", *self.paradigms.get(word, ()))


def _shape(word: str) -> str:
    """The first three runs of capitals, small letters, digits and other marks: `Aa-` for `Jean-Luc`."""
    if word.isalpha() and word.islower():
        return "a"
    kinds = ("9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else "-" for c in word)
    return "".join(kind for kind, _ in groupby(kinds))[:3]
