"""The membership question that learners ask: cached, counted, limited, and checked for signs of a broken oracle."""

import math
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice, product
from os import PathLike
from time import monotonic
from typing import TYPE_CHECKING, Any

from gi_cli import progress
from gi_cli.errors import GiError, LimitError, counted
from gi_cli.models.base import Model
from gi_cli.oracles.cache import CacheFile
from gi_cli.oracles.model import ModelRespondent
from gi_cli.oracles.sources import HANG_CURE, Answer, Command, Failure, PythonFunction, Respondent, clipped, encoded
from gi_cli.sample import POSITIVE, Sample
from gi_cli.tokens import Tokenizer, Word, quoted

if TYPE_CHECKING:
    from gi_cli.oracles.function import Rejections

OracleSource = Model | PythonFunction | Command | Callable[[str], Any]

MAX_SAVED = 1_000  # inputs that crash the oracle
FIRST_HANGS = 5  # an oracle that starts with this many is given up on, rather than awaited thousands of times
POLL_SECONDS = 0.05
BATCH = 32  # samples that are checked at a time
SUSPICIOUS = 5  # queries with one verdict, for a stopped run to mention it
PROBES = 200  # short strings that are tried before an oracle is accused of having one verdict


class QueryLimit(LimitError):
    """No more questions may be asked. A learner catches this, and returns its best model so far."""


def every_word(alphabet: Word, max_length: int) -> Iterator[Word]:
    """Shortest first, then in the alphabet's order."""
    for length in range(max_length + 1 if alphabet else 1):
        yield from product(alphabet, repeat=length)


class Oracle:
    """Call it with a word. `many` asks a batch, in parallel where it can; `text` and `texts` take joined words.

    `model` is the oracle's model, if it is one. `alphabet` starts as that model's symbols, and may be assigned.
    A learner that stops at a time limit sets `expired` to `run.expired`; its questions then raise `QueryLimit`.
    """

    def __init__(
        self,
        respondent: Respondent,
        tokens: Tokenizer,
        *,
        cache: CacheFile | None,
        max_queries: int | None,
        suffix: str,
        crashes: str | PathLike[str] | None,
    ) -> None:
        self.tokens = tokens
        self.model = model = respondent.model if isinstance(respondent, ModelRespondent) else None
        self.alphabet: Word = model.symbols if model else ()
        self.expired: Callable[[], bool] = lambda: False
        self.negatives: list[Word] = []  # those of the sample that was checked
        self.limited = False  # whether --max-queries has refused a question
        self.stopped = False  # whether a time limit or Ctrl-C has ended the questions
        self._respondent = respondent
        quick: dict[str, Callable[[Word], str]] = {"chars": "".join, "exact": "".join, "words": " ".join}
        self._join = quick.get(tokens.mode, tokens.join)
        self._member = None
        if isinstance(respondent, ModelRespondent) and respondent.takes_symbols:
            self._member = respondent.model.member
            self._join = respondent.spelled_out if respondent.ambiguous else self._join
        self._answers: dict[str, bool] = {}
        self._cache = cache
        self._stored = cache.answers if cache else {}
        self._reused = 0
        self._told = 0
        self._max_queries = self._allowed = sys.maxsize if max_queries is None else max_queries
        self._limit_name = "--max-queries"
        self._next_poll = 0.0
        self._failures: dict[str, Failure] = {}
        self._suffix = suffix
        self._crashes = crashes
        self._remarks: list[str] = []

    @property
    def queries(self) -> int:
        """How many distinct strings have been asked about."""
        return len(self._answers) - self._told

    @property
    def remaining(self) -> int:
        """How many more new questions --max-queries allows."""
        return self._allowed

    def limit_by_default(self, queries: int) -> None:
        """Stand in for --max-queries if the user set none. For a learner that never ends on the wrong language."""
        if self._max_queries == sys.maxsize:
            self._max_queries = self._allowed = queries
            self._limit_name = "the default --max-queries"

    def __call__(self, word: Word) -> bool:
        text = self._join(word)
        verdict = self._answers.get(text)
        return self._ask(text, word) if verdict is None else verdict

    def text(self, text: str) -> bool:
        verdict = self._answers.get(text)
        return self._ask(text, None) if verdict is None else verdict

    def many(self, words: Iterable[Word]) -> list[bool]:
        return self.texts(map(self._join, words)) if self._respondent.parallel else list(map(self, words))

    def texts(self, texts: Iterable[str]) -> list[bool]:
        asked = list(texts)
        new = [text for text in dict.fromkeys(asked) if text not in self._answers and text not in self._stored]
        del new[self._allowed :]
        if self._respondent.parallel and len(new) > 1:
            self._poll()
            for text, answer in zip(new, self._respondent.ask_all(new), strict=True):
                self._record(text, answer)
                if monotonic() > self._next_poll:
                    self._poll()
        return list(map(self.text, asked))

    def known(self, word: Word) -> bool | None:
        """The answer, if this run has already asked for it."""
        return self._answers.get(self._join(word))

    def tell(self, word: Word, verdict: bool) -> None:
        """Keep an answer that came without asking, as that of a counterexample does."""
        if self.known(word) is None:
            self._answers[self._join(word)] = verdict
            self._told += 1

    def _ask(self, text: str, word: Word | None) -> bool:
        if monotonic() > self._next_poll:
            self._poll()
        if text in self._stored:
            self._reused += 1
            return self._remember(text, self._stored[text])
        if not self._allowed:
            self.limited = True
            raise QueryLimit(f"no result within {self._limit_name} {self._max_queries:,}; raise it")
        if self._member is None or word is None:
            return self._record(text, self._respondent.ask(text))
        return self._record(text, self._member(word))

    def _record(self, text: str, answer: Answer) -> bool:
        self._allowed -= 1
        if self._cache:
            self._cache.add(text, answer)
        return self._remember(text, answer)

    def _remember(self, text: str, answer: Answer) -> bool:
        verdict = self._answers[text] = answer is True
        if answer is not True and answer is not False:
            self._failures[text] = answer
            self._save(text)
            if answer.cure == HANG_CURE and len(self._failures) == self.queries == FIRST_HANGS:
                self.check_verdicts()
        return verdict

    def _poll(self) -> None:
        if self._cache:
            self._cache.flush()
        if self.expired():
            self.stopped = True
            raise QueryLimit("no result within the time limit; raise --time-limit")
        progress.report(counted(self.queries, "query", "queries"))
        self._next_poll = monotonic() + POLL_SECONDS

    def _save(self, text: str) -> None:
        if len(self._failures) > MAX_SAVED:
            return
        if self._crashes is None:
            import tempfile

            self._crashes = tempfile.mkdtemp(prefix="gi-crashes-")
        data = encoded(text)
        try:
            os.makedirs(self._crashes, exist_ok=True)
            with open(os.path.join(self._crashes, f"{len(data)}-{zlib.crc32(data):08x}{self._suffix}"), "wb") as file:
                file.write(data)
        except OSError as error:
            raise GiError(f"{self._crashes}: cannot save an input that crashed the oracle: {error.strerror}") from None

    def check_sample(self, sample: Sample, seconds: float = math.inf) -> None:
        """Refuse an oracle that fails on a labelled string, or contradicts it.

        Spends at most half of --max-queries, and begins no batch after half of `seconds`.
        """
        deadline = monotonic() + seconds / 2
        sample = sample.labelled
        words = sample.words()
        self.negatives = sample.negatives.words()
        rows = list({(word, sample.labels[row]): row for row, word in reversed(list(enumerate(words)))}.values())
        rows.sort()
        fresh = [row for row in rows if self._join(words[row]) not in self._stored]
        if unchecked := set(fresh[(self._allowed + 1) // 2 :]):
            self._remarks.append(f"--max-queries left {counted(len(unchecked), 'sample')} unchecked by the oracle")
            rows = [row for row in rows if row not in unchecked]
        done = 0
        while batch := rows[done : done + min(done + 1, BATCH)]:  # small at first, so as to fail early
            if done and monotonic() > deadline:
                self._remarks.append(f"--time-limit left {counted(len(rows) - done, 'sample')} unchecked by the oracle")
                return
            done += len(batch)
            for row, verdict in zip(batch, self.many(words[row] for row in batch), strict=True):
                text = self._join(words[row])
                if text in self._failures or verdict != (sample.labels[row] == POSITIVE):
                    raise GiError(f"{sample.where(row)}: {self._objection(text)}")

    def _objection(self, text: str) -> str:
        shown = quoted(clipped(text, 60))
        if failure := self._failures.get(text):
            cure = failure.cure or "mend the oracle, or remove the string"
            return f"on the sample {shown}, the oracle {failure.cause}; {cure}"
        if self._answers[text]:
            return f"the oracle accepts the negative sample {shown}; correct the label or the oracle"
        return f"the oracle rejects the sample {shown}{self._complaint(text)}; check the oracle, and --tokens"

    def _complaint(self, text: str) -> str:
        complaint = self._respondent.complaint(text)
        return f" ({complaint})" if complaint else ""

    def check_verdicts(self) -> None:
        """Refuse a function or command that has given one verdict to everything, a few odd strings included."""
        verdicts = set(self._answers.values())
        if self.model or len(verdicts) != 1:
            return
        first, asked = next(iter(self._answers)), counted(self.queries, "query", "queries")
        if len(self._failures) == self.queries:
            cause, cure = self._failures[first]
            raise GiError(
                f"the oracle failed on all {asked}: on {quoted(clipped(first, 60))} it {cause}; " + (cure or "mend it")
            )
        accepts = verdicts.pop()
        summary = f"the oracle {'accepted' if accepts else 'rejected'} all {asked}"
        if self.limited or self.stopped:
            if self.queries >= SUSPICIOUS:
                self._remarks.append(f"{summary}; check that it works")
            return
        odd = ["\x01)?", self._join((*self.alphabet, "\x01", "]"))]
        probes = [
            text
            for text in (*odd, *map(self._join, islice(every_word(self.alphabet, 8), PROBES)))
            if text not in self._answers
        ]
        if any((self._respondent.ask(probe) is True) != accepts for probe in probes[: self._allowed]):
            return
        if accepts:
            raise GiError(f"{summary}, and nonsense too; check that it reads the query, and says no to a bad one")
        raise GiError(f"{summary}{self._complaint(first)}; check it and the alphabet, or give a sample of members")

    def notes(self) -> list[str]:
        """What the user should hear about the run's questions."""
        notes = list(self._remarks)
        if self.limited:
            notes.append(f"stopped at {self._limit_name} {self._max_queries:,}: this is the best model so far")
        if self._cache and self._reused:
            edited = "; the oracle's code has changed since, so delete the file if its language has too"
            notes.append(f"{counted(self._reused, 'answer')} came from {self._cache.path}{edited * self._cache.edited}")
        if self._failures:
            cause, cure = next(iter(self._failures.values()))
            saved = f"the first {MAX_SAVED:,} inputs" if len(self._failures) > MAX_SAVED else "the inputs"
            notes.append(
                f"the oracle crashed or hung on {counted(len(self._failures), 'query', 'queries')}, taken as no; "
                f"{saved} are saved in {self._crashes}. On the first it {cause}" + (f"; {cure}" if cure else "")
            )
        return notes


@contextmanager
def open_oracle(
    source: OracleSource,
    tokens: Tokenizer,
    *,
    reject_on: "Rejections" = None,
    timeout: float = 10.0,
    cache: str | PathLike[str] | None = None,
    max_queries: int | None = None,
    jobs: int = 1,
    suffix: str = "",
    crashes: str | PathLike[str] | None = None,
) -> Iterator[Oracle]:
    """An oracle for strings that `tokens` joins. `suffix` is that of a command's query file.

    Inputs that crash it are saved in the folder `crashes`, or else in a new temporary one. While a Python function is
    open, standard output goes to standard error, so print results after the block.
    """
    if not timeout > 0:
        raise GiError(f"--oracle-timeout must be above 0 seconds, not {timeout!r}")
    if max_queries is not None and max_queries < 1:
        raise GiError(f"--max-queries must be at least 1, not {max_queries!r}")
    if reject_on and isinstance(source, Model | Command):
        raise GiError("--reject-on applies only to a Python function, given with --oracle-py")
    with ExitStack() as stack:
        respondent: Respondent
        if isinstance(source, Model):
            respondent = ModelRespondent(source, tokens)
        elif isinstance(source, Command):
            from gi_cli.oracles.command import CommandRespondent

            respondent = CommandRespondent(source.line, suffix, timeout, jobs, stack)
        elif isinstance(source, PythonFunction) or callable(source):
            from gi_cli.oracles.function import FunctionRespondent

            respondent = FunctionRespondent(source, reject_on, timeout, stack)
        else:
            raise GiError(f"an oracle is a model, a function, a PythonFunction or a Command, not {source!r}")
        yield Oracle(
            respondent,
            tokens,
            cache=None if cache is None else CacheFile(cache, respondent, stack),
            max_queries=max_queries,
            suffix=suffix,
            crashes=crashes,
        )
