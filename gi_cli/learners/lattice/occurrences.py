"""Cross tables that are read straight from a sample, in which the sample stands for the language."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gi_cli.core.crosses import crosses_of
from gi_cli.core.strings import strings_of
from gi_cli.core.trie import PrefixTree
from gi_cli.errors import LimitError
from gi_cli.learners.table import context_order, shortlex
from gi_cli.models.contexts import Context, show_context
from gi_cli.models.lattice import CrossTable, distinct_names
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer, Word

MAX_SYMBOLS = 20_000_000  # in all the occurrences: each one spells out its sentence

Occurrence = tuple[Word, Context]


def _shared_prefixes(sentences: list[Word], least: int) -> list[int]:
    """For each sentence, the length of its longest prefix that `least` sentences have."""
    tree = PrefixTree(strings_of(sentences))
    parents, lengths = tree.parents(), list(map(len, sentences))
    for row, node in enumerate(tree.end):
        while node and tree.visits[int(node)] < least:
            node = parents[int(node)]
            lengths[row] -= 1
    return lengths


def _check(symbols: int, cure: str) -> None:
    if symbols > MAX_SYMBOLS:
        raise LimitError(f"the table would spell out over {MAX_SYMBOLS:,} symbols, which is the limit; {cure}")


def of_substrings(sentences: list[Word], min_support: int) -> Iterator[Occurrence]:
    """Each substring, λ included, in its context. Leaves out contexts whose sides too few sentences share."""
    heads = _shared_prefixes(sentences, min_support)
    tails = _shared_prefixes([word[::-1] for word in sentences], min_support)
    bounds = [(word, head, len(word) - tail) for word, head, tail in zip(sentences, heads, tails, strict=True)]
    spelled = sum(len(word) * (len(word) + 1 - max(i, end)) for word, head, end in bounds for i in range(head + 1))
    _check(spelled, f"try --min-support {2 * min_support}, or --lexical")
    for word, head, end in bounds:
        beat()
        for i in range(head + 1):
            left = word[:i]
            yield from ((word[i:j], (left, word[j:])) for j in range(max(i, end), len(word) + 1))


def of_symbols(sentences: list[Word], window: int | None) -> Iterator[Occurrence]:
    """Each symbol in its context. A side that is shorter than the `window` reaches the end of the sentence."""
    reach = window or max(map(len, sentences))
    _check(sum(len(word) * min(len(word), 2 * reach + 1) for word in sentences), "try --window 1, or fewer sentences")
    for word in sentences:
        beat()
        yield from (((a,), (word[max(0, i - reach) : i], word[i + 1 : i + 1 + reach])) for i, a in enumerate(word))


def tabulated(occurrences: Iterable[Occurrence], min_support: int) -> tuple[dict[Word, list[int]], list[Context]]:
    """Each string's row, and the contexts, both shortest first.

    A context with fewer than `min_support` strings is in no concept that is kept, and is left out.
    """
    distinct = set(occurrences)
    support = Counter(context for _, context in distinct)
    contexts = sorted((context for context, count in support.items() if count >= min_support), key=context_order)
    numbers = {context: number for number, context in enumerate(contexts)}
    rows: dict[Word, list[int]] = {}
    for word, context in distinct:
        if context in numbers:
            rows.setdefault(word, []).append(numbers[context])
    return {word: rows[word] for word in sorted(rows, key=shortlex)}, contexts


def named(rows: dict[Word, list[int]], contexts: list[Context], tokens: Tokenizer) -> CrossTable:
    attributes = distinct_names(show_context(context, tokens) for context in contexts)
    return CrossTable(distinct_names(map(tokens.show, rows)), attributes, crosses_of(rows.values(), len(contexts)))
