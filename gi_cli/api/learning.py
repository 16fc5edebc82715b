"""`learn`, from the user's arguments to a model and its summary."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gi_cli.analysis.summary import summary
from gi_cli.api.inputs import ORACLE_KEYWORDS, contexts_of, gather, oracle_for, take, words_of
from gi_cli.errors import GiError, LimitError, Unsuited
from gi_cli.formats import modelfile
from gi_cli.formats.files import StrPath, suffix_of
from gi_cli.formats.rows import Reading
from gi_cli.formats.samples import Data, Several, sources_in
from gi_cli.learners import registry
from gi_cli.learners.entry import Learner, Option, Run
from gi_cli.learners.registry import AUTO
from gi_cli.models.base import Model
from gi_cli.sample import Sample

SEED = Option("seed", "int", 0, "Seed for every random choice.", high=2**31 - 1)
JOBS = Option("jobs", "int", 1, "Processes to use.", low=1, high=1024)
TIME_LIMIT = Option("time_limit", "float", None, "Stop after this many seconds.", high=math.inf, exclusive=True)


def start_run(options: dict[str, Any]) -> Run:
    """Take the options that every learner has."""
    return Run(**{option.name: option.take(options) for option in (SEED, JOBS, TIME_LIMIT)})


def learn(
    algorithm: str,
    sources: Sequence[Data],
    tell: Callable[[str], None] | None,
    *,
    negative: Data | Several | None = None,
    over: Model | StrPath | None = None,
    steps: StrPath | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Model:
    run = start_run(options)
    reading = Reading(**take(options, Reading._fields))
    settings = take(options, ORACLE_KEYWORDS)
    options = take(options, list(options))
    classes = over if over is None or isinstance(over, Model) else modelfile.load(over)
    if algorithm == "auto" and _is_cross_table(sources, reading, ("cxt",)):
        algorithm = "lattice"
    learner = registry.find(algorithm)
    _check(learner, sources, options, "oracle" in settings, scheduler)
    write_steps = _step_folder(learner, steps, run)

    if learner.gives == "lattice" and _is_cross_table(sources, reading, ("cxt", "csv")):
        sources, options["table"] = [], _cross_table(sources[0], reading)
    like = classes or settings.get("oracle")
    for_a_parser = learner is AUTO and sources and like is not None and not isinstance(like, Model)
    reading = reading._replace(tokens=reading.tokens or ("exact" if for_a_parser else learner.tokens))
    hints = [options[option.name] for option in learner.options if option.type == "strings" and option.name in options]
    hints += [[settings["alphabet"]]] if "alphabet" in settings else []
    sample = gather(sources, reading, sources_in(negative), like=like, hints=hints)
    for option in learner.options:
        if option.name in options:
            options[option.name] = _as_words(option, options[option.name], sample, reading.encoding)

    with oracle_for(sample, sources, settings, run.jobs) as oracle:
        if oracle is not None:
            oracle.check_sample(sample, run.remaining())
            options["oracle"] = oracle
        if learner is AUTO:
            model = _fit_best(sample, classes, run, scheduler, options)
        else:
            model = _fit(algorithm, sample, classes, run, options)
        if oracle is not None:
            oracle.check_verdicts()
            run.notes += oracle.notes()
            model = model.with_record({**model.learned, "queries": oracle.queries}, model.columns)
    if write_steps:
        write_steps()
    if tell:
        for line in summary(sample, model, run):
            tell(line)
    return model


def _check(
    learner: Learner, sources: Sequence[Data], options: Mapping[str, Any], has_oracle: bool, scheduler: str | None
) -> None:
    """Refuse what can be refused before any file is read."""
    registry.check_options(learner, options)
    registry.check_oracle(learner, has_oracle)
    if not sources and not has_oracle and learner.gives != "lattice":
        raise GiError(f"{learner.name} needs a sample: name a file, or - for standard input")
    if scheduler and learner is not AUTO:
        raise GiError(f"--scheduler spreads the trials of auto and `gi rank`; {learner.name} runs here, with --jobs")


def _fit(algorithm: str, sample: Sample, classes: Model | None, run: Run, options: Mapping[str, Any]) -> Model:
    if classes is None:
        return registry.fit(algorithm, sample, run, **options)
    from gi_cli.learners.corpus.over import fit_over

    return fit_over(classes, algorithm, sample, run, **options)


def _fit_best(
    sample: Sample, classes: Model | None, run: Run, scheduler: str | None, inputs: Mapping[str, Any]
) -> Model:
    """The pick of `auto`. One that did well on a part may not on the whole, and then the runner-up has its turn."""
    from gi_cli.analysis.ranking.auto import choose
    from gi_cli.analysis.ranking.pool import open_pool

    rewrite = getattr(classes, "rewrite", lambda sample: sample)
    with open_pool(run.jobs, scheduler) as pool:
        choices, reason = choose(rewrite(sample), inputs.get("oracle"), run, pool)
    for choice in choices:
        run.notes.clear()
        run.record.clear()
        try:
            model = _fit(choice.algorithm, sample, classes, run, {**inputs, **choice.options})
            if choice is choices[-1] or model.probabilistic or not model.is_universal():
                break
        except (Unsuited, LimitError):
            if choice is choices[-1]:
                raise
        reason = f"{choices[0]} ranked higher, but on the whole sample it failed or accepted everything"
    run.notes.insert(0, f"auto picked {choice}: {reason}")
    return model


def _step_folder(learner: Learner, steps: StrPath | None, run: Run) -> Callable[[], None] | None:
    """Have the run collect its steps. Gives the function that writes them."""
    if steps is None:
        return None
    if not learner.stepwise:
        merging = ", ".join(name for name, other in registry.LEARNERS.items() if other.stepwise)
        raise GiError(f"--steps is not an option of {learner.name}; it belongs to {merging}")
    from gi_cli.render.steps import StepFolder

    folder = StepFolder(steps)
    run.step = folder.add
    return folder.write


def _is_cross_table(sources: Sequence[Data], reading: Reading, formats: tuple[str, ...]) -> bool:
    if len(sources) != 1 or reading.id_column or reading.event_column:
        return False
    if isinstance(sources[0], Mapping):
        return not all(isinstance(value, int) for value in sources[0].values())
    return isinstance(sources[0], str | os.PathLike) and (reading.format or suffix_of(sources[0])[1:]) in formats


def _cross_table(source: Any, reading: Reading) -> object:
    from gi_cli.formats import cxt

    return cxt.table_of(source) if isinstance(source, Mapping) else cxt.read_table(source, reading.encoding)


def _as_words(option: Option, value: Any, sample: Sample, encoding: str | None) -> Any:
    if option.type == "strings":
        return words_of(value, sample, encoding)
    if option.type == "contexts":
        return contexts_of(value, sample, encoding)
    return sample.tokens.split(value) if option.type == "symbols" else value
