"""What every kind of model can do, and its default way of doing it."""

import copy
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import count, islice, product
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self

from gi_cli.core.document import Value
from gi_cli.core.strings import Strings, strings_of
from gi_cli.errors import GiError, LimitError
from gi_cli.models.views import Derivation, Graph, Table
from gi_cli.progress import beat
from gi_cli.tokens import Text, Tokenizer, Word, quoted

if TYPE_CHECKING:
    from gi_cli.models.dfa import Dfa

MAX_TRIED = 2_000_000  # strings that a model with no better way may test, to list its members
MAX_REPEATS = 100  # in a row, before `generate` stops looking for a new member
MAX_REMEMBERED = 1_000_000
PICTURE_NODES = 50


class Outlets(Protocol):
    """What a model needs from the layers above it. `gi_cli.api` supplies this."""

    def save(self, model: "Model", path: str | PathLike[str]) -> None: ...
    def draw(self, model: "Model", path: str | PathLike[str]) -> None: ...
    def svg(self, model: "Model") -> str: ...


class Walker(Protocol):
    """A deterministic automaton whose states, any hashable values, are made on demand."""

    def start(self) -> Any: ...
    def is_final(self, state: Any) -> bool: ...
    def moves(self, state: Any) -> Mapping[str, Any]:
        """The state that each possible symbol leads to, in symbol order."""
        ...


class Comparison(NamedTuple):
    """`equal` is None when undecided. `witness` is a shortest string on which the two models differ."""

    equal: bool | None
    witness: Word | None = None
    detail: str = ""


class Model(ABC):
    """An immutable model of a language. A model pickles, and drops its cached properties when it does.

    `accepts`, `generate`, `save` and `draw` speak in users' text. The other methods take and give `Word`s.
    """

    kind: ClassVar[str]
    keys: ClassVar[tuple[str, ...]]  # the keys that a file of this kind may have, beside the common ones
    outlets: ClassVar[Outlets]

    def __init__(self, symbols: Iterable[str], tokens: Tokenizer) -> None:
        self.symbols: Word = tuple(sorted(set(symbols)))
        self.tokens = tokens
        self.learned: Mapping[str, Any] = {}  # algorithm, samples, parameters, and what the learner recorded
        self.columns: Mapping[str, str] = {}  # the reader's options, which later commands default to

    def with_record(self, learned: Mapping[str, Any], columns: Mapping[str, str]) -> Self:
        """The same model, with an account of where it came from."""
        twin = copy.copy(self)
        vars(twin).update(vars(self), learned=learned, columns=columns)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        cls = type(self)
        return {key: value for key, value in vars(self).items() if type(getattr(cls, key, None)) is not cached_property}

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each symbol's place in `symbols`."""
        return {symbol: number for number, symbol in enumerate(self.symbols)}

    # The model file

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """The kind's own part of the file. `gi_cli.models.fields` says what the values may be."""

    @classmethod
    @abstractmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        """Check and build. Raise `value.error(cause)` for a fault, so that the message names its line."""

    # Membership

    @abstractmethod
    def member(self, word: Word) -> bool:
        """Whether the word is in the language. It may hold symbols that the model never saw."""

    def verdicts(self, strings: Strings) -> bytes:
        """1 or 0 for each string."""
        verdicts = bytearray(len(strings))
        for row, first in enumerate(strings.first_copies()):
            beat()
            verdicts[row] = self.member(strings.word(row)) if first == row else verdicts[first]
        return bytes(verdicts)

    def accepts(self, text: Text) -> bool:
        return self.member(self.tokens.split(text))

    def reason(self, word: Word) -> str:
        """Where and why a word that is not a member fails."""
        for place, symbol in enumerate(word, 1):
            if symbol not in self.numbers:
                return f"symbol {place}, {quoted(symbol)}, was never seen"
        return self.fault(word)

    @abstractmethod
    def fault(self, word: Word) -> str:
        """`reason`, for a word whose symbols are all known."""

    @abstractmethod
    def derivation(self, word: Word) -> Derivation:
        """What `gi parse` shows, for members and non-members alike."""

    @property
    def probabilistic(self) -> bool:
        try:
            next(self.surprisals(strings_of([()])))
        except GiError:
            return False
        return True

    def surprisals(self, strings: Strings) -> Iterator[list[float]]:
        """For each string, minus the natural log of the probability of each symbol in turn, and then of stopping."""
        raise GiError(f"a {self.kind} model has no probabilities; learn one that has, with --algo alergia or pfa")

    # The language

    def walker(self) -> Walker | None:
        """The language as an automaton, for the kinds that are regular. It makes `compare` exact."""
        return None

    def to_dfa(self) -> "Dfa":
        from gi_cli.models.dfa import Dfa

        walker = self.walker()
        if walker is None:
            raise GiError(f"a {self.kind} model is not an automaton; `gi export --help` lists what can hold it")
        return Dfa.from_walker(walker, self.symbols, self.tokens)

    def compare_with(self, other: "Model") -> Comparison | None:
        """An exact answer that needs this kind's own knowledge, if there is one."""
        return None

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        """Every member, shortest first and then in symbol order. This default tests every string."""
        tried = 0
        for length in count() if max_length is None else range(max_length + 1):
            tried += len(self.symbols) ** length
            if tried > MAX_TRIED:
                raise LimitError(f"listing members tests at most {MAX_TRIED:,} strings; use --max-length {length - 1}")
            for word in product(self.symbols, repeat=length):
                beat()
                if self.member(word):
                    yield word
            if not self.symbols:
                return

    @abstractmethod
    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        """Random members without end, or none at all if no member is that short."""

    def varied_members(self, seed: int = 0, max_length: int | None = None) -> Iterator[Word]:
        """Random members that repeat only once new ones are hard to find. Probabilities are followed faithfully."""
        members = self.random_members(random.Random(seed), max_length)
        seen: set[Word] = set()
        repeats = 0
        for word in () if self.probabilistic else members:
            repeats = repeats + 1 if word in seen else 0
            if repeats == MAX_REPEATS or len(seen) == MAX_REMEMBERED:
                break
            if not repeats:
                seen.add(word)
                yield word
        yield from members

    def generate(self, n: int = 10, *, seed: int = 0, max_length: int | None = None) -> list[str | list[str]]:
        return [self.tokens.value(word) for word in islice(self.varied_members(seed, max_length), n)]

    # Showing

    @abstractmethod
    def sizes(self) -> dict[str, int]:
        """The counts that apply: states, rules, concepts, edges, clusters."""

    def facts(self) -> dict[str, Any]:
        """More for `gi show --json`."""
        return {}

    @abstractmethod
    def describe(self) -> str:
        """`DFA with 3 states; the language is infinite`."""

    def is_universal(self) -> bool:
        """True if the model is known to accept every non-empty string of its symbols."""
        return False

    @abstractmethod
    def tables(self) -> list[Table]:
        """What `gi show` prints."""

    def view(self, name: str) -> list[Table]:
        """What `gi show --NAME` prints."""
        raise GiError(f"--{name} has no meaning for a {self.kind} model")

    @abstractmethod
    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        """The picture. A larger model gives its busiest `max_nodes` nodes, and says so in the caption."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file, replacing `path` atomically."""
        self.outlets.save(self, path)

    def draw(self, path: str | PathLike[str]) -> None:
        """Write the picture as SVG, PNG, PDF or DOT, by the suffix."""
        self.outlets.draw(self, path)

    def _repr_svg_(self) -> str:
        return self.outlets.svg(self)

    def __repr__(self) -> str:
        return f"<{self.describe()}>"
