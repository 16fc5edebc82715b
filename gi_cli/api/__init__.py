"""The Python API. Each function imports what it needs when it is called, so that `gi accept` starts at once."""

from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING, Any

from gi_cli.models.base import Comparison, Model
from gi_cli.tokens import Text, Tokenizer

if TYPE_CHECKING:
    from gi_cli.analysis.adjuncts import Verdict
    from gi_cli.analysis.ranking.ranking import Ranking
    from gi_cli.formats.samples import Data


def _silent(line: str) -> None:
    pass


def learn(
    algorithm: str = "auto",
    data: "Data | None" = None,
    *more: "Data",
    tell: Callable[[str], None] | None = None,
    **options: Any,
) -> Model:
    """Learn a model. `data` is a file or folder, strings, lists of symbols, or a mapping from strings to counts.

    The keywords are the options of `gi learn`, with underscores. `negative` is data too, and `oracle` is a model or a
    function from a string to a bool. `tell` is given the summary, a line at a time.
    """
    from gi_cli.api.learning import learn

    return learn(algorithm, [] if data is None else [data, *more], tell, **options)


def load(path: str | PathLike[str]) -> Model:
    """Read and check a model file. No code runs."""
    from gi_cli.formats import modelfile

    return modelfile.load(path)


def compare(one: Model, other: Model, **options: int) -> Comparison:
    """Whether two models are equal, or a shortest string on which they differ. Takes `max_length`."""
    from gi_cli.analysis.comparison import compare

    return compare(one, other, **options)


def score(model: Model, *data: "Data", **options: Any) -> list[dict[str, Any]]:
    """Each string's `logprob` and `surprisals`, as `gi score --json` gives them. `oddest=N` keeps the N oddest."""
    from gi_cli.api.scoring import Scores

    return list(Scores(model, data, **options).records())


def evaluate(model: Model, *data: "Data", tell: Callable[[str], None] = _silent, **options: Any) -> dict[str, Any]:
    """Held-out quality, as `gi eval --json` gives it. The keywords are that command's options."""
    from gi_cli.api.evaluating import evaluate

    return evaluate(model, data, tell, **options)


def rank(*data: "Data", **options: Any) -> "Ranking":
    """Cross-validate the learners that suit the data. The keywords are those of `gi rank`, with `report` for -o."""
    from gi_cli.api.ranking import rank

    return rank(data, **options)


def adjuncts(model: Model, left: Text, element: Text, right: Text) -> "Verdict":
    """Whether `element` is optional, and repeatable, between `left` and `right`."""
    from gi_cli.analysis.adjuncts import verdict

    return verdict(model, model.tokens.split(left), model.tokens.split(element), model.tokens.split(right))


def adjuncts_in(
    *data: "Data", model: Model | None = None, tell: Callable[[str], None] = _silent, **options: Any
) -> list[dict[str, Any]]:
    """The optional and repeatable elements of a sample, best first, as `gi adjuncts --in --json` gives them."""
    from gi_cli.api.inquiring import find_adjuncts

    return find_adjuncts(data, model, tell, **options).records()


def evidence(left: str, element: str, right: str, **options: Any) -> list[dict[str, Any]]:
    """What each learner must see, as `gi evidence --json` gives it. `algorithms` names some of them."""
    from gi_cli.api.inquiring import inquire

    return inquire(left, element, right, **options).records()


def table(*data: "Data", tell: Callable[[str], None] = _silent, **options: Any) -> dict[str, Any]:
    """An observation table, as `gi table --json` gives it. The keywords are that command's options."""
    from gi_cli.api.tabulating import tabulate

    return tabulate(data, tell, **options).as_json()


def export(model: Model, notation: str) -> str:
    """The model in another tool's notation."""
    from gi_cli.formats import notations

    return notations.write(model, notation)


def import_model(path: str | PathLike[str], notation: str | None = None, **options: Any) -> Model:
    """A model from another tool's file. Takes `tokens`, `encoding` and `symbols`."""
    from gi_cli.formats import notations

    return notations.read(path, notation, **options)


def from_regex(pattern: str, *, tokens: str = "chars", alphabet: Text = "") -> Model:
    """The minimal DFA of a pattern. `alphabet` is what `.` and `[^a]` range over."""
    from gi_cli.formats import regex

    return regex.read(pattern, Tokenizer(tokens), Tokenizer(tokens).split(alphabet))


class _Outlets:
    def save(self, model: Model, path: str | PathLike[str]) -> None:
        from gi_cli.formats import files, modelfile

        files.write_file(path, modelfile.chunks(model))

    def draw(self, model: Model, path: str | PathLike[str]) -> None:
        from gi_cli.render import layout

        layout.draw(model, path)

    def svg(self, model: Model) -> str:
        from gi_cli.render import layout

        return layout.model_picture(model, "svg")[0].decode()


Model.outlets = _Outlets()
