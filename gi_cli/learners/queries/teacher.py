"""Equivalence queries answered by testing, for an oracle that can only say whether a string is a member.

A hypothesis is tried on the sample, on every string up to a length, and on generated strings: its learner's own, and
small changes to known members. Passing proves nothing about longer strings, and `conclude` says so.
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from heapq import merge
from itertools import groupby, islice

from gi_cli.errors import GiError, counted
from gi_cli.learners.entry import Run
from gi_cli.learners.table import shortlex
from gi_cli.oracles import Oracle, every_word
from gi_cli.progress import beat
from gi_cli.sample import Sample
from gi_cli.tokens import Word

EXHAUSTIVE = 3_000  # short strings to test, unless --equivalence-length says otherwise
LONGEST_EXHAUSTIVE = 30  # the same, for an alphabet of one symbol
DEFAULT_QUERIES = 1_000_000
_BATCH = 16  # tests that are asked together; the same for any --jobs, so that the result is too
_FROM_MODEL = 200  # members that an oracle's model is asked for


def alphabet_of(oracle: Oracle, sample: Sample) -> Word:
    alphabet = tuple(sorted({*oracle.alphabet, *sample.symbols}))
    if not alphabet and oracle.model is None:
        raise GiError("the oracle's symbols are unknown; give a sample of members, or --alphabet")
    return alphabet


class Teacher:
    """`length` bounds the exhaustive test. `sample` holds the distinct positive strings, shortest first.

    Those beyond `max_length` are left out. `members` are all the members those known so far, in order of discovery.
    """

    def __init__(
        self, oracle: Oracle, sample: Sample, run: Run, length: int | None, max_length: float = math.inf
    ) -> None:
        oracle.limit_by_default(DEFAULT_QUERIES)
        self.oracle = oracle
        self.alphabet = alphabet_of(oracle, sample)
        self.length = _affordable_length(len(self.alphabet)) if length is None else length
        given = (sample.counts(), set(oracle.negatives))
        self.sample, negatives = (
            sorted((word for word in words if len(word) <= max_length), key=shortlex) for words in given
        )
        if skipped := sum(map(len, given)) - len(self.sample) - len(negatives):
            run.notes.append(f"left out {counted(skipped, 'sample')} of more than {max_length} symbols")
        self.longest = max(map(len, (*self.sample, *negatives)), default=0)
        self.rng = random.Random(run.seed)
        self._run = run
        examples = set(self.sample)
        if oracle.model:
            examples.update(islice(oracle.model.random_members(self.rng, LONGEST_EXHAUSTIVE), _FROM_MODEL))
        short = every_word(self.alphabet, self.length)
        known = sorted((word for word in examples if set(word).issubset(self.alphabet)), key=shortlex)
        self._unasked = (word for word, _ in groupby(merge(short, known, negatives, key=shortlex)))
        self._asked: list[tuple[Word, bool]] = []
        self.members = dict.fromkeys(known)
        self._generated = 0

    def counterexamples(self, member: Callable[[Word], bool], generated: Iterable[Word]) -> Iterator[Word]:
        """The strings on which `member` is wrong: first among the fixed tests, shortest first, then in `generated`."""
        beat()
        yield from (word for word, verdict in self._asked if member(word) != verdict)
        for batch in self._labelled(self._unasked):
            self._asked += batch
            yield from (word for word, verdict in batch if member(word) != verdict)
        tested: set[Word] = set()
        for batch in self._labelled(iter(generated)):
            tested.update(word for word, _ in batch)
            self._generated = len(tested)
            yield from (word for word, verdict in batch if member(word) != verdict)

    def known_mistakes(self, member: Callable[[Word], bool]) -> int:
        """How many of the fixed tests so far, and of the first known members, it gets wrong. Asks nothing."""
        known = dict.fromkeys(islice(self.members, EXHAUSTIVE), True) | dict(self._asked)
        return sum(member(word) != verdict for word, verdict in known.items())

    def _labelled(self, words: Iterator[Word]) -> Iterator[list[tuple[Word, bool]]]:
        while batch := list(islice(words, _BATCH)):
            labelled = list(zip(batch, self.oracle.many(batch), strict=True))
            self.members.update((word, None) for word, verdict in labelled if verdict)
            yield labelled

    def mutants(self, longest: int) -> Iterator[Word]:
        """Without end, members of up to `longest` symbols with pieces dropped, repeated, replaced or borrowed."""
        rng = self.rng
        members = [word for word in self.members if len(word) <= longest] or [()]

        def pick() -> Word:
            """The first finds are the shortest, and so the likeliest to combine. The latest are the least tried."""
            rank = int((len(members) + 1) ** rng.random()) - 1
            return rng.choice((members[rank], members[rank], members[-1 - rank], rng.choice(members)))

        def cut(word: Word) -> tuple[Word, Word, Word]:
            start = rng.randint(0, len(word))
            end = min(len(word), start + rng.choice((0, 1, 1, 2, rng.randint(0, len(word)))))
            return word[:start], word[start:end], word[end:]

        while True:
            word = pick()
            if rng.random() < 0.15:  # pump two pieces in step, as nesting does
                a, b, c, d = sorted(rng.choices(range(len(word) + 1), k=4))
                times = rng.randint(2, 4)
                yield word[:a] + word[a:b] * times + word[b:c] + word[c:d] * times + word[d:]
                continue
            if rng.random() < 0.05:  # stretch every symbol, which keeps equal counts equal
                times = rng.randint(2, max(2, longest // (len(word) or 1)))
                yield tuple(symbol for symbol in word for _ in range(times))
                continue
            for _ in range(rng.choice((1, 1, 2))):
                left, middle, right = cut(word)
                other = pick()
                symbol = (rng.choice(self.alphabet),) if self.alphabet else ()
                pieces = ((), middle * rng.randint(2, 5), middle[::-1], symbol, symbol, other, other, cut(other)[1])
                word = left + rng.choice(pieces) + right
            yield word

    def conclude(self, wrong: Word | None = None, why: str = "") -> None:
        """Say how far the final hypothesis was tested, or else that it is `wrong` on a string, and `why`."""
        if wrong is not None:
            shown = self.oracle.tokens.show(wrong[:60]) + "…" * (len(wrong) > 60)
            self._run.record["equivalence"] = "failed"
            self._run.notes.append(f"the model is still wrong on {shown} ({counted(len(wrong), 'symbol')}): {why}")
            return
        self._run.record.update(equivalence="tested", equivalence_length=self.length)
        self._run.notes.append(
            f"equivalence was tested, not proved: on {'the sample, on ' if self.sample else ''}every string up to "
            f"length {self.length}, and on {counted(self._generated, 'generated string')}"
        )


def _affordable_length(symbols: int) -> int:
    length = 1
    while length < LONGEST_EXHAUSTIVE and sum(symbols**n for n in range(length + 2)) <= EXHAUSTIVE:
        length += 1
    return length
