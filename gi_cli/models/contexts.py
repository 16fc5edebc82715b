"""Contexts, sets of them as bitsets, and how a model file writes strings, contexts and rows."""

from collections.abc import Iterable, Iterator, Sequence

from gi_cli.core.document import Value
from gi_cli.tokens import Tokenizer, Word, quoted

Context = tuple[Word, Word]
EMPTY_CONTEXT: Context = ((), ())


def bits(mask: int) -> Iterator[int]:
    """The places of a bitset's members, rising."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def bitset(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


def show_context(context: Context, tokens: Tokenizer) -> str:
    return f"({tokens.show(context[0])}, {tokens.show(context[1])})"


def _written(word: Word, tokens: Tokenizer) -> str | Word:
    """Text, or the symbols if the text would be split otherwise: a substring may start with a blank, say."""
    text = tokens.join(word)
    return text if tokens.mode != "list" and tokens.split(text) == word else word


def _word(value: Value, tokens: Tokenizer) -> Word:
    if value.scalar is None or tokens.mode == "list":
        return value.symbols()
    return tokens.split(value.scalar)


def _pair(value: Value, example: str) -> list[Value]:
    if value.list is None or len(value.list) != 2:
        raise value.error(f"expected a pair, such as {example}")
    return value.list


def write_contexts(contexts: Sequence[Context], tokens: Tokenizer) -> dict[int, list[str | Word]]:
    return {number: [_written(side, tokens) for side in context] for number, context in enumerate(contexts)}


def read_contexts(value: Value, tokens: Tokenizer) -> dict[str, Context]:
    """Each context under its key."""
    keys: dict[Context, str] = {}
    for key, pair in value.entries().items():
        left, right = (_word(side, tokens) for side in _pair(pair, '["a", ""]'))
        if keys.setdefault((left, right), key) != key:
            raise pair.error(f"the context {show_context((left, right), tokens)} appears twice")
    if EMPTY_CONTEXT not in keys:
        raise value.error('the context of sentences, ["", ""], is missing')
    return {key: context for context, key in keys.items()}


def write_rows(rows: Iterable[tuple[Word, Iterable[int]]], tokens: Tokenizer) -> list[object]:
    return [[_written(word, tokens), list(row)] for word, row in rows]


def read_rows(value: Value, keys: Iterable[str], tokens: Tokenizer) -> dict[Word, set[int]]:
    """Each string, and the places among `keys` of the contexts that it fits."""
    numbers = {key: number for number, key in enumerate(keys)}
    rows: dict[Word, set[int]] = {}
    for item in value.items():
        text, row = _pair(item, '["ab", [0, 1]]')
        word = _word(text, tokens)
        if word in rows:
            raise item.error(f"the string {quoted(tokens.join(word))} appears twice")
        try:
            rows[word] = {numbers[key.text()] for key in row.items()}
        except KeyError as error:
            raise row.error(f"there is no context {error.args[0][:40]!r} under `contexts`") from None
    return rows
