"""How a model that reads from left to right words a rejection."""

from collections.abc import Iterable
from itertools import islice

from gi_cli.tokens import Word, quoted

SHOWN = 5
THE_END = "the end"


def unexpected(word: Word, read: int, reader: str, options: Iterable[str], total: int, may_end: bool = False) -> str:
    """`reader` took `read` symbols, and then wanted one of `total` `options`, of which only the first few are used."""
    shown = [*islice(options, SHOWN), *[f"{total - SHOWN:,} more"] * (total > SHOWN), *[THE_END] * may_end]
    expected = " or ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]])) or "nothing"
    if read == len(word):
        return f"it ends too soon: {reader} expects {expected}"
    return f"symbol {read + 1} is {quoted(word[read])}, but {reader} expects {expected}"
