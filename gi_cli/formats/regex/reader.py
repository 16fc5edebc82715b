"""From a regular expression to the minimal automaton of the strings whose text it matches, by subset construction."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache

from gi_cli.errors import GiError, LimitError
from gi_cli.formats.regex.nfa import Items, Nfa
from gi_cli.models.dfa import Dfa
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer

MAX_WORK = 1_200_000  # transitions made, plus the sizes of the subsets that they lead to
MAX_WORDS = 100_000
_ASCII = tuple(map(chr, range(32, 127)))


def read(pattern: str, tokens: Tokenizer, alphabet: Iterable[str] = ()) -> Dfa:
    """A string is a member if `re.fullmatch` takes its text.

    An automaton has finitely many symbols, so `.`, `\\w` and `[^a]` range over `alphabet`, or else printable ASCII, and
    over the characters that the pattern names. With words, the symbols are `alphabet`, or else the words that can occur
    in a match.
    """
    if tokens.mode == "list":
        raise GiError("a pattern is matched against text; use --tokens chars, words or exact")
    nfa = Nfa(pattern if tokens.mode == "exact" else unicodedata.normalize("NFC", pattern))
    given = set(alphabet)
    characters = nfa.named | set("".join(given) or _ASCII + tuple("\t\n\r" * (tokens.mode == "exact")))
    walker = _Subsets(nfa, characters)
    if tokens.mode == "words":
        walker.use_symbols(given or walker.vocabulary(), separator=" ")
    elif tokens.mode == "chars":
        walker.use_symbols(characters | given | {symbol for text in nfa.phrases for symbol in tokens.split(text)})
    else:
        walker.use_symbols(characters)
    return Dfa.from_walker(walker, tuple(walker.symbols), tokens)


class _Subsets:
    """A walker whose state is a set of the NFA's items, and the separator that the next symbol needs before it."""

    def __init__(self, nfa: Nfa, characters: Iterable[str]) -> None:
        self._nfa = nfa
        self._characters = sorted(characters)
        self._kind = cache(nfa.kind)
        self._step = cache(self._new_step)
        self._work = 0
        self._separator = ""
        self.symbols: list[str] = []
        self._alike: dict[object, list[str]] = {}

    def use_symbols(self, symbols: Iterable[str], separator: str = "") -> None:
        """Keep the symbols that the pattern can read, grouped so that each group takes one step."""
        self._separator = separator
        for symbol in sorted(symbols):
            kinds = tuple(map(self._kind, symbol))
            if all(classes for classes, _ in kinds):
                self.symbols.append(symbol)
                self._alike.setdefault(kinds, []).append(symbol)

    def start(self) -> tuple[Items, str]:
        return self._nfa.start(), ""

    def is_final(self, state: tuple[Items, str]) -> bool:
        return self._nfa.is_final(state[0])

    def moves(self, state: tuple[Items, str]) -> Mapping[str, tuple[Items, str]]:
        items = self._after(*state)
        moves = {}
        for symbols in self._alike.values():
            if after := self._after(items, symbols[0]):
                moves.update(dict.fromkeys(symbols, (after, self._separator)))
        self._spend(len(moves))
        return dict(sorted(moves.items()))

    def _after(self, items: Items, text: str) -> Items:
        for character in text:
            if items:
                items = self._step(items, self._kind(character))
        return items

    def _new_step(self, items: Items, kind: tuple[frozenset[int], bool]) -> Items:
        after = self._nfa.step(items, kind)
        self._spend(1 + len(after))
        return after

    def _spend(self, work: int) -> None:
        beat()
        self._work += work
        if self._work > MAX_WORK:
            raise LimitError("the pattern's automaton is too large; lower its repeat counts, or narrow its classes")

    def vocabulary(self) -> set[str]:
        """The words that the pattern can read, at its start or after a space."""
        letters = [character for character in self._characters if not character.isspace()]
        words: set[str] = set()
        starts = {self._nfa.start()}
        pending = [(items, "") for items in starts]
        tried = 0
        while pending:
            items, word = pending.pop()
            tried += len(word)
            if len(words) > MAX_WORDS or tried > 50 * MAX_WORDS:
                raise LimitError(
                    f"the pattern allows more than {MAX_WORDS:,} different words; spell them out, or use --tokens chars"
                )
            spaced = self._after(items, " ")
            if word and (spaced or self._nfa.is_final(items)):
                words.add(word)
                if spaced not in starts:
                    starts.add(spaced)
                    pending.append((spaced, ""))
            pending += [(after, word + letter) for letter in letters if (after := self._after(items, letter))]
        return words
