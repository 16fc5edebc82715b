"""Fowlie's two questions, put to a model.

x is optional in the context (u, v) if uv and uxv are members (her Definition 4). It is repeatable there if u x^d v is a
member for every d ≥ 1 (Definition 5). Neither implies the other.
"""

from functools import cache
from typing import Any, NamedTuple

from gi_cli.analysis.pumping import Repetition, repetition
from gi_cli.errors import GiError, LimitError, TimeLimitError
from gi_cli.models.base import Model, Walker
from gi_cli.models.cfg import Cfg
from gi_cli.models.classed import Classed
from gi_cli.models.classes import Classes
from gi_cli.progress import beat
from gi_cli.tokens import Word

BOUND = 10  # repetitions that are tried where no exact method is known
QUICK = 3  # repetitions that a grammar parses before it is analysed


class Verdict(NamedTuple):
    """`first_missing` is the least d ≥ 1 for which u x^d v is not a member.

    `repeatable` is None if that could not be decided; then every d up to `bound` passed.
    """

    optional: bool
    repeatable: bool | None
    first_missing: int | None = None
    bound: int | None = None


def check_element(element: Word) -> None:
    if not element:
        raise GiError("the element must not be empty; give --element one symbol or more")


def verdict(model: Model, left: Word, element: Word, right: Word, bound: int = BOUND) -> Verdict:
    """Exact for the regular kinds and for context-free grammars. Any other kind is tried up to `bound` repetitions."""
    check_element(element)
    if isinstance(model, Classes):
        raise GiError("word classes say nothing of word order; use --in SAMPLE, or learn a model over them with --over")
    if isinstance(model, Classed):
        left, element, right = map(model.classes.classify, (left, element, right))
        model = model.inner
    optional = model.member(left + right) and model.member(left + element + right)
    missing, checked = _repetition(model, left, element, right, bound)
    return Verdict(optional, False if missing else None if checked else True, missing, checked)


def _repetition(model: Model, left: Word, element: Word, right: Word, bound: int) -> Repetition:
    if (walker := model.walker()) is not None:
        return _by_cycle(walker, left, element, right)
    if isinstance(model, Cfg) and not _by_trial(model, left, element, right, QUICK).first_missing:
        answer = repetition(model, left, element, right)
        if answer is not None:
            return answer
    return _by_trial(model, left, element, right, bound)


def _by_cycle(walker: Walker, left: Word, element: Word, right: Word) -> Repetition:
    """Read x again and again until a state recurs, and check that v leads to acceptance from each."""
    moves = cache(walker.moves)

    def after(state: Any, word: Word) -> Any:
        beat()
        for symbol in word:
            state = None if state is None else moves(state).get(symbol)
        return state

    seen = set()
    state = after(walker.start(), left + element)
    while state not in seen:
        seen.add(state)
        end = after(state, right)
        if end is None or not walker.is_final(end):
            return Repetition(len(seen))
        state = after(state, element)
    return Repetition(None)


def _by_trial(model: Model, left: Word, element: Word, right: Word, bound: int) -> Repetition:
    for times in range(1, bound + 1):
        try:
            if not model.member(left + element * times + right):
                return Repetition(times)
        except LimitError as error:  # too long for this kind's parser
            if times == 1 or isinstance(error, TimeLimitError):
                raise
            return Repetition(None, times - 1)
    return Repetition(None, bound)
