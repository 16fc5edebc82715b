"""Every learner by name, and the one way to run one."""

from collections.abc import Mapping
from typing import Any

from gi_cli.errors import GiError, Unsuited
from gi_cli.learners import contextfree, corpus, labelled, lattice, program, queries, regular, stochastic
from gi_cli.learners.entry import Learner, Option, Run
from gi_cli.models.base import Model
from gi_cli.progress import report, time_limit
from gi_cli.sample import NEGATIVE, POSITIVE, Sample

_FAMILIES = (regular, labelled, stochastic, contextfree, queries, lattice, program, corpus)
LEARNERS: dict[str, Learner] = {learner.name: learner for family in _FAMILIES for learner in family.LEARNERS}

# Not a learner of its own: `gi_cli.analysis.ranking.auto` picks one of the others.
AUTO = Learner(
    "auto",
    "",
    needs="any",
    gives="any kind",
    learns="whatever the learner does that suits the data, by its shape and a quick ranking",
    source="`gi rank` shows the full ranking",
)


def find(name: str) -> Learner:
    if name == AUTO.name:
        return AUTO
    if name not in LEARNERS:
        from difflib import get_close_matches

        guess = "".join(f"did you mean {match}? " for match in get_close_matches(name.lower(), LEARNERS, 1))
        raise GiError(f"there is no learner {name!r}; {guess}`gi algos` lists them")
    return LEARNERS[name]


def owners() -> dict[str, dict[str, Option]]:
    """For each option's name, the learners that take it."""
    table: dict[str, dict[str, Option]] = {}
    for learner in LEARNERS.values():
        for option in learner.options:
            table.setdefault(option.name, {})[learner.name] = option
    return table


def check_options(learner: Learner, options: Mapping[str, Any]) -> None:
    own = {option.name: option for option in learner.options}
    for name, value in options.items():
        if name not in own:
            others = owners().get(name)
            if not others:
                raise GiError(f"no learner has the option {name!r}; `gi algos {learner.name}` lists this one's")
            flag = next(iter(others.values())).flag
            raise GiError(f"{flag} is not an option of {learner.name}; it belongs to {', '.join(others)}")
        if value is not None:
            own[name].check(value)


def check_oracle(learner: Learner, given: bool) -> None:
    if not given and "oracle" in learner.needs:
        raise Unsuited(f"{learner.name} needs an oracle: give --oracle-model, --oracle-py or --oracle-cmd")
    if given and "oracle" not in learner.needs and learner.needs != "any":
        raise Unsuited(f"{learner.name} asks no oracle; these do: {_names('oracle', 'sample and oracle')}")


def fit(name: str, sample: Sample, run: Run, **options: Any) -> Model:
    """Check the learner's options and precondition, run it, and record that in the model.

    Beside the learner's own options, `options` may hold an `oracle` or a cross `table`.
    """
    learner = find(name)
    inputs = {key: options.pop(key) for key in ("oracle", "table") if key in options}
    check_options(learner, options)
    check_oracle(learner, inputs.get("oracle") is not None)
    if learner.needs == "any":
        inputs.setdefault("oracle", None)
    options = {option.name: option.default for option in learner.options} | {
        key: value for key, value in options.items() if value is not None
    }
    if not options.get("noise"):
        sample.check_consistent()
    rows = _rows_for(learner, sample)
    report(f"{name}: learning")
    with time_limit(None if learner.anytime else run.time_limit, run.remaining()):
        model = learner.load()(rows, run, **inputs, **options)

    parameters = {
        option.name: options[option.name]
        for option in learner.options
        if option.type in ("int", "float", "choice", "flag") and options[option.name] is not None
    }
    parameters |= run.record.pop("parameters", {})
    learned = {"algorithm": name, "samples": len(rows), **({"parameters": parameters} if parameters else {})}
    return model.with_record(learned | run.record | ({"cut_short": True} if run.cut_short else {}), sample.columns)


def _rows_for(learner: Learner, sample: Sample) -> Sample:
    if learner.needs == "any":
        return sample
    if POSITIVE not in sample.labels and (len(sample) or "oracle" not in learner.needs):
        raise Unsuited(f"{learner.name} needs positive strings, and the sample has none")
    if learner.needs != "labelled":
        return sample.positives
    if NEGATIVE not in sample.labels:
        raise Unsuited(
            f"{learner.name} needs negative strings too; give --negative FILE, or use a learner for positive data: "
            f"{_names('sample', 'repeats')}" + "".join(f"\n{remark}" for remark in sample.remarks[:1])
        )
    return sample.labelled


def _names(*needs: str) -> str:
    return ", ".join(learner.name for learner in LEARNERS.values() if learner.needs in needs)
