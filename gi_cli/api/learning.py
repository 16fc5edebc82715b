"""`learn`, from the user's arguments to a model and its summary."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gi_cli.analysis.summary import summary
from gi_cli.api.inputs import ORACLE_KEYWORDS, contexts_of, gather, oracle_for, take, words_of
from gi_cli.errors import GiError
from gi_cli.formats.files import StrPath, suffix_of
from gi_cli.formats.rows import Reading
from gi_cli.formats.samples import Data
from gi_cli.learners import registry
from gi_cli.learners.entry import Learner, Option, Run
from gi_cli.models.base import Model
from gi_cli.sample import Sample

SEED = Option("seed", "int", 0, "Seed for every random choice.", high=2**31 - 1)
JOBS = Option("jobs", "int", 1, "Processes to use.", low=1, high=1024)
TIME_LIMIT = Option("time_limit", "float", None, "Stop after this many seconds.", high=math.inf, exclusive=True)


def start_run(options: dict[str, Any]) -> Run:
    """Take the options that every learner has."""
    given = take(options, [SEED.name, JOBS.name, TIME_LIMIT.name])
    for option in (SEED, JOBS, TIME_LIMIT):
        if option.name in given:
            option.check(given[option.name])
    return Run(**given)


def learn(
    algorithm: str,
    sources: Sequence[Data],
    tell: Callable[[str], None] | None,
    *,
    negative: Data | None = None,
    steps: StrPath | None = None,
    **options: Any,
) -> Model:
    if algorithm == "auto":
        raise GiError("choose a learner with --algo: 0rev or ngram to begin with; `gi algos` describes them all")
    learner = registry.find(algorithm)
    run = start_run(options)
    reading = Reading(**take(options, Reading._fields))
    settings = take(options, ORACLE_KEYWORDS)
    options = take(options, list(options))
    registry.check_options(learner, options)
    registry.check_oracle(learner, "oracle" in settings)
    if not sources and learner.needs in ("sample", "repeats", "corpus", "labelled"):
        raise GiError(f"{algorithm} needs a sample: name a file, or - for standard input")
    folder = _step_folder(learner, steps, run)

    table = _cross_table(sources, reading) if learner.gives == "lattice" else None
    if table is not None:
        sources, options["table"] = [], table
    if not isinstance(settings.get("oracle"), Model):
        reading = reading._replace(tokens=reading.tokens or learner.tokens)
    hints = [options[option.name] for option in learner.options if option.type == "strings" and option.name in options]
    hints += [[settings["alphabet"]]] if "alphabet" in settings else []
    sample = gather(sources, reading, [] if negative is None else [negative], like=settings.get("oracle"), hints=hints)
    for option in learner.options:
        if option.name in options:
            options[option.name] = _as_words(option, options[option.name], sample, reading.encoding)

    with oracle_for(sample, sources, settings, run.jobs) as oracle:
        if oracle is None:
            model = registry.fit(algorithm, sample, run, **options)
        else:
            oracle.check_sample(sample)
            model = registry.fit(algorithm, sample, run, oracle=oracle, **options)
            oracle.check_verdicts()
            run.notes += oracle.notes()
            model = model.with_record({**model.learned, "queries": oracle.queries}, model.columns)
    if folder is not None:
        folder()
    for line in summary(sample, model, run) if tell else ():
        tell(line)  # type: ignore[misc]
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


def _cross_table(sources: Sequence[Data], reading: Reading) -> Any:
    """The input as a cross table, if it is one."""
    source = sources[0] if len(sources) == 1 else None
    if isinstance(source, Mapping) and not all(isinstance(value, int) for value in source.values()):
        from gi_cli.formats.cxt import table_of

        return table_of(source)
    if not isinstance(source, str | os.PathLike) or reading.id_column or reading.event_column:
        return None
    from gi_cli.formats.cxt import read_table

    is_table = (reading.format or suffix_of(source)[1:]) in ("cxt", "csv")
    return read_table(source, reading.encoding) if is_table else None


def _as_words(option: Option, value: Any, sample: Sample, encoding: str | None) -> Any:
    if option.type == "strings":
        return words_of(value, sample, encoding)
    if option.type == "contexts":
        return contexts_of(value, sample, encoding)
    return sample.tokens.split(value) if option.type == "symbols" else value
