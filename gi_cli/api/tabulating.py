"""`table`, from the user's arguments to an observation table."""

from collections.abc import Callable, Sequence
from typing import Any

from gi_cli.analysis.tabulation import Tabulation
from gi_cli.api.inputs import ORACLE_KEYWORDS, contexts_of, gather, last_options, oracle_for, take, words_of
from gi_cli.api.learning import JOBS
from gi_cli.errors import GiError, counted
from gi_cli.formats.samples import Data, Several, sources_in
from gi_cli.learners.entry import Option

TOP = Option("top", "int", 100, "Take this many rows and columns from the sample, the most frequent.", low=1)
MAX_LENGTH = Option("max_length", "int", None, "The longest row to take from the sample.")


def tabulate(
    sources: Sequence[Data],
    tell: Callable[[str], None],
    *,
    substrings: bool = False,
    prefixes: Data | None = None,
    suffixes: Data | None = None,
    strings: Data | None = None,
    contexts: Any = None,
    negative: Data | Several | None = None,
    **options: Any,
) -> Tabulation:
    substrings = substrings or bool(strings or contexts)
    if substrings and (prefixes or suffixes):
        raise GiError("--prefixes and --suffixes make one table, and --strings and --contexts another; choose one")
    top, max_length, jobs = (option.take(options) for option in (TOP, MAX_LENGTH, JOBS))
    settings = take(options, ORACLE_KEYWORDS)
    reading = last_options(options, "table")
    hints: list[Data] = [given for given in (prefixes, suffixes, strings) if given]
    hints += [[settings["alphabet"]]] if "alphabet" in settings else []
    sample = gather(sources, reading, sources_in(negative), like=settings.get("oracle"), hints=hints)
    sample.check_consistent()
    rows = words_of(given, sample, reading.encoding) if (given := prefixes or strings) else None
    columns = contexts_of(contexts, sample, reading.encoding) if contexts else None
    if suffixes:
        columns = [((), suffix) for suffix in words_of(suffixes, sample, reading.encoding)]
    with oracle_for(sample, sources, settings, jobs) as oracle:
        if oracle:
            oracle.check_sample(sample)
            oracle.alphabet = tuple(sorted(set(oracle.alphabet).union(*rows or ())))
        table = Tabulation(
            sample, oracle, substrings=substrings, strings=rows, contexts=columns, top=top, max_length=max_length
        )
        if oracle:
            oracle.check_verdicts()
    for line in (*sample.remarks, *([counted(oracle.queries, "query", "queries"), *oracle.notes()] if oracle else [])):
        tell(line)
    return table
