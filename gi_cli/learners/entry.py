"""What a learner is: a plain function, and the registry entry that describes it."""

import math
import time
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from gi_cli.errors import GiError
from gi_cli.models.base import Model
from gi_cli.models.views import Graph


class Option(NamedTuple):
    """A learner's own option: a keyword of its function, and a flag of `gi learn`.

    `type` is one of
      int, float   between `low` and `high`, which are excluded if `exclusive`
      choice       one of `choices`
      flag         `--name`, or `--no-name` if the default is true
      symbols      text, which the function gets as a `Word`
      strings      a sample file, or strings, which it gets as a list of `Word`s
      contexts     a file of JSON pairs, or pairs, which it gets as a list of pairs of `Word`s

    Learners that share an option's name must share its type. A default of None leaves the choice to the learner.
    """

    name: str
    type: str
    default: Any
    help: str
    low: float = 0
    high: float = math.inf
    exclusive: bool = False
    choices: tuple[str, ...] = ()

    @property
    def flag(self) -> str:
        if len(self.name) == 1:
            return f"-{self.name}"
        return ("--no-" if self.default is True else "--") + self.name.replace("_", "-")

    def take(self, options: dict[str, Any]) -> Any:
        """Remove this option. Gives its value, once checked, or the default if it was not set."""
        if (given := options.pop(self.name, None)) is None:
            return self.default
        self.check(given)
        return given

    def check(self, value: Any) -> None:
        if self.type == "choice" and value not in self.choices:
            raise GiError(f"{self.flag} must be one of {', '.join(self.choices)}, not {value!r}")
        if self.type in ("int", "float"):
            typed = isinstance(value, int if self.type == "int" else int | float)
            if not (typed and (self.low < value < self.high if self.exclusive else self.low <= value <= self.high)):
                above, below = ("above", "below") if self.exclusive else ("at least", "at most")
                bounds = f"{above} {self.low:g}" + (f" and {below} {self.high:g}" if self.high < math.inf else "")
                noun = "whole number" if self.type == "int" else "number"
                raise GiError(f"{self.flag} must be a {noun}, {bounds}, not {value!r}")


class Learner(NamedTuple):
    """A registry entry. It feeds `--algo`, `gi algos`, `gi rank` and the conformance tests.

    `function` is `module:name` under `gi_cli.learners`, imported on first use. It is called as
    `function(sample, run, **options)`, with `oracle=` as well if the learner takes one. `needs` is one of
      sample             it gets the positive rows, of which there is at least one
      repeats            the same, and it reads their frequencies
      corpus             the same, for running text
      labelled           it gets the positive and the negative rows, and there are both
      oracle             it gets the positive rows, perhaps none, and an oracle
      sample and oracle  the same; it needs rows unless an option stands in for them
      any                it gets all the rows, perhaps none, and an oracle or None

    An `anytime` learner polls `run.expired()` and returns its best model so far; any other is stopped with an error at
    the time limit. `grid` holds the settings that `gi rank` tries, cheapest first. `stricter` is the advice to give
    when the answer is every string. A `stepwise` learner calls `run.step`. `tokens` is its default way to split text.
    """

    name: str
    function: str
    needs: str
    gives: str
    learns: str
    source: str
    options: tuple[Option, ...] = ()
    grid: tuple[Mapping[str, Any], ...] = ()
    stricter: str = ""
    anytime: bool = False
    stepwise: bool = False
    tokens: str | None = None

    def load(self) -> Callable[..., Model]:
        module, name = self.function.split(":")
        function: Callable[..., Model] = getattr(import_module(f"gi_cli.learners.{module}"), name)
        return function


class Step(NamedTuple):
    """One stage of a learner's work, for `--steps`: what it did and why, and the hypothesis afterwards."""

    text: str
    graph: Graph


class Run:
    """What every learner is given beside its data, and where it leaves what the user should hear.

    `notes` are printed under the summary. `record` goes under `learned` in the model file, so it must not hold times.
    `step` is None unless the user asked for the steps.
    """

    def __init__(
        self,
        *,
        seed: int = 0,
        jobs: int = 1,
        time_limit: float | None = None,
        step: Callable[[Step], None] | None = None,
    ) -> None:
        self.seed = seed
        self.jobs = jobs
        self.time_limit = time_limit
        self.step = step
        self.notes: list[str] = []
        self.record: dict[str, Any] = {}
        self.cut_short = False
        self._began = time.monotonic()

    def remaining(self, default: float = math.inf) -> float:
        """Seconds left of the time limit, or of `default` if the user set none."""
        return (default if self.time_limit is None else self.time_limit) - (time.monotonic() - self._began)

    def expired(self, default: float = math.inf) -> bool:
        """Whether to stop now. Ask only when there is more to do: a yes makes the summary say the run was cut short."""
        self.cut_short = self.cut_short or self.remaining(default) <= 0
        return self.cut_short
