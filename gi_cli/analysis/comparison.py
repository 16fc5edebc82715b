"""Do two models have the same language?"""

from collections.abc import Iterator
from typing import Any

from gi_cli.errors import LimitError, TimeLimitError
from gi_cli.formats.modelfile import dumps
from gi_cli.models.base import Comparison, Model, Walker
from gi_cli.progress import beat
from gi_cli.tokens import Word

MAX_LENGTH = 12
MAX_MEMBERS = 200_000
MAX_PAIRS = 1_000_000


def compare(one: Model, other: Model, max_length: int = MAX_LENGTH) -> Comparison:
    """Exact for automata and factor models. For other kinds equality is undecidable, so search up to `max_length`."""
    if one.kind == other.kind and _body(one) == _body(other):
        return Comparison(True)
    if answer := one.compare_with(other) or other.compare_with(one):
        return answer
    left, right = one.walker(), other.walker()
    if left is not None and right is not None:
        return _product_search(left, right)
    return _member_search(one.members(), other.members(), max_length)


def _body(model: Model) -> str:
    return dumps(model.with_record({}, {}))


def _undecided(length: int) -> Comparison:
    return Comparison(None, detail=f"they agree on every string up to length {length}")


def _product_search(left: Walker, right: Walker) -> Comparison:
    """Breadth first over pairs of states. A state is wrapped in a tuple, and the empty tuple is the dead state."""
    start = ((left.start(),), (right.start(),))
    way_in: dict[Any, Any] = {start: None}
    level = [start]
    length = 0
    while level:
        pairs, level = level, []
        for pair in pairs:
            beat()
            p, q = pair
            if (bool(p) and left.is_final(*p)) != (bool(q) and right.is_final(*q)):
                word = []
                while way_in[pair]:
                    pair, symbol = way_in[pair]
                    word.append(symbol)
                return Comparison(False, tuple(reversed(word)))
            if len(way_in) > MAX_PAIRS:
                continue
            ours, theirs = left.moves(*p) if p else {}, right.moves(*q) if q else {}
            for symbol in sorted(ours.keys() | theirs.keys()):
                after: Any = ((ours[symbol],) if symbol in ours else (), (theirs[symbol],) if symbol in theirs else ())
                if after not in way_in:
                    way_in[after] = pair, symbol
                    level.append(after)
        if len(way_in) > MAX_PAIRS:
            return _undecided(length)
        length += 1
    return Comparison(True)


def _member_search(ours: Iterator[Word], theirs: Iterator[Word], max_length: int) -> Comparison:
    """Both languages in order, side by side. The lesser of the first two words that differ is in only one."""
    agreed = 0
    for _ in range(MAX_MEMBERS):
        try:
            words = [word for word in (next(ours, None), next(theirs, None)) if word is not None]
        except TimeLimitError:
            raise
        except LimitError:
            break
        if not words:
            return Comparison(True)
        least = min(words, key=lambda word: (len(word), word))
        if words != [least, least]:
            return Comparison(False, least)
        if len(least) > max_length:
            return _undecided(max_length)
        agreed = max(0, len(least) - 1)
    return _undecided(agreed)
