"""What must a learner hear before it concludes that x is repeatable, or optional, between u and v?

Every answer comes from running the learner. One that reads a set is given each set of strings u x^d v, smallest first.
One that reads frequencies is given random samples of growing size, in which each further x has probability 1/2, as in
section 7 of Fowlie's paper.
"""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, islice
from typing import Any, NamedTuple

from gi_cli.analysis.adjuncts import check_element, verdict
from gi_cli.errors import GiError, LimitError, Unsuited
from gi_cli.formats.rows import Reading
from gi_cli.formats.samples import read_samples
from gi_cli.learners import registry
from gi_cli.learners.entry import Learner, Run
from gi_cli.models.base import Model
from gi_cli.progress import report
from gi_cli.tokens import Tokenizer, Word

MAX_COUNT = 5  # the most x's in a string of a set, unless the user or a learner's window asks for more
COUNT_LIMIT = 10
SIZES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000)
TRIALS, ENOUGH = 20, 16
STRAY_COUNT = 3  # a wrong string is looked for up to the length of u x^3 v

Counts = tuple[int, ...]
"""A sample, as the number of x's in each of its strings."""


class Question(NamedTuple):
    left: Word
    element: Word
    right: Word
    tokens: Tokenizer

    def word(self, count: int) -> Word:
        return self.left + self.element * count + self.right


class Conclusion(NamedTuple):
    """What a learner made of one sample. `stray` is its first member that is not of the form u x^d v."""

    optional: bool = False
    repeatable: bool = False
    stray: Word | None = None


class Evidence(NamedTuple):
    """What suffices: every smallest set, or else a sample size with the number of trials that succeeded at it.

    `stray` belongs to the first of the sets.
    """

    sets: Sequence[Counts] = ()
    size: int | None = None
    successes: int | None = None
    stray: Word | None = None


class Answer(NamedTuple):
    """`repetition` and `optionality` are None where nothing tried sufficed. A `failure` is a limit met."""

    learner: Learner
    parameters: Mapping[str, Any]
    repetition: Evidence | None = None
    optionality: Evidence | None = None
    failure: str | None = None


class Inquiry(NamedTuple):
    question: Question
    answers: list[Answer]
    max_count: int

    def records(self) -> list[dict[str, Any]]:
        return [_record(self.question, answer) for answer in self.answers]


def _record(question: Question, answer: Answer) -> dict[str, Any]:
    value = question.tokens.value

    def facts(found: Evidence | None) -> dict[str, Any] | None:
        if found is None:
            return None
        if not found.sets:
            return {"sample_size": found.size, "successes": found.successes, "trials": TRIALS}
        return {
            "strings": [value(question.word(count)) for count in found.sets[0]],
            "counts": found.sets,
            "also_accepts": None if found.stray is None else value(found.stray),
        }

    return {
        "learner": answer.learner.name,
        "parameters": answer.parameters,
        "repetition": facts(answer.repetition),
        "optionality": facts(answer.optionality),
        "failure": answer.failure,
    }


def suitable(names: Sequence[str] = ()) -> list[Learner]:
    """These learners, or all that learn from positive strings alone."""
    learners = [learner for learner in registry.LEARNERS.values() if learner.needs in ("sample", "repeats")]
    for name in names:
        if registry.find(name) not in learners:
            others = ", ".join(learner.name for learner in learners)
            raise GiError(f"{name} does not learn a language from positive strings alone; these do: {others}")
    return [registry.find(name) for name in dict.fromkeys(names)] or learners


def counts_for(options: Mapping[str, Any]) -> int:
    """Enough x's to fill the widest window among the options, and one more."""
    return min(COUNT_LIMIT, max([MAX_COUNT, *(options.get(name, 0) + 2 for name in ("n", "k", "l"))]))


def answers(
    question: Question, learners: Sequence[Learner], options: Mapping[str, Any], max_count: int, seed: int = 0
) -> Iterator[Answer]:
    """Each learner takes those of the `options` that are its own, and every option must be someone's."""
    check_element(question.element)
    for name, value in options.items():
        takers = [learner for learner in learners if any(option.name == name for option in learner.options)]
        for learner in takers or learners:
            registry.check_options(learner, {name: value})
    for learner in learners:
        own = {option.name: options.get(option.name, option.default) for option in learner.options}
        parameters = {name: value for name, value in own.items() if value is not None}
        try:
            yield _answer(question, learner, parameters, max_count, seed)
        except LimitError as error:
            yield Answer(learner, parameters, failure=str(error))


def _answer(question: Question, learner: Learner, parameters: Mapping[str, Any], max_count: int, seed: int) -> Answer:
    @cache
    def conclude(counts: Counts) -> Conclusion:
        report(f"evidence: {learner.name}, {len(counts):,} strings")
        sample = read_samples([[question.word(count) for count in counts]], Reading(tokens=question.tokens.mode))
        try:
            model = registry.fit(learner.name, sample, Run(seed=seed), **parameters)
        except Unsuited:
            return Conclusion()
        found = verdict(model, question.left, question.element, question.right)
        return Conclusion(found.optional, found.repeatable is not False, _stray(model, question))

    if learner.needs == "repeats":
        repetition = _sample_size(conclude, "repeatable", seed)
        optionality = _sample_size(conclude, "optional", seed)
    else:
        repetition = _smallest_sets(conclude, "repeatable", range(max_count + 1))
        optionality = _smallest_sets(conclude, "optional", range(1, max_count + 1))  # hearing uv is no generalisation
    return Answer(learner, parameters, repetition, optionality)


def _stray(model: Model, question: Question) -> Word | None:
    right = [question.word(count) for count in range(STRAY_COUNT + 1)]
    return next((word for word in islice(model.members(len(right[-1])), len(right) + 1) if word not in right), None)


def _smallest_sets(conclude: Callable[[Counts], Conclusion], goal: str, counts: range) -> Evidence | None:
    for size in range(1, len(counts) + 1):
        sets = [chosen for chosen in combinations(counts, size) if getattr(conclude(chosen), goal)]
        if sets:
            sets.sort(key=sum)
            return Evidence(sets, stray=conclude(sets[0]).stray)
    return None


def _sample_size(conclude: Callable[[Counts], Conclusion], goal: str, seed: int) -> Evidence | None:
    """A trial with a stray string fails: a model that collapsed to one state repeats everything, and knows nothing."""
    for size in SIZES:
        rng = random.Random(f"{seed} {size}")
        successes = TRIALS
        for _ in range(TRIALS):
            conclusion = conclude(tuple(sorted(_geometric(rng) for _ in range(size))))
            successes -= not getattr(conclusion, goal) or conclusion.stray is not None
            if successes < ENOUGH:
                break
        else:
            return Evidence(size=size, successes=successes)
    return None


def _geometric(rng: random.Random) -> int:
    count = 0
    while rng.random() < 0.5:
        count += 1
    return count
