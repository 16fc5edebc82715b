"""`rank`, from the user's arguments to the table and the page."""

import os
from collections.abc import Sequence
from typing import Any

from gi_cli.analysis.ranking import ranking
from gi_cli.analysis.ranking.pool import open_pool
from gi_cli.api.inputs import gather, last_options
from gi_cli.api.learning import start_run
from gi_cli.formats.files import StrPath, name_of, write_file
from gi_cli.formats.samples import Data, Several, sources_in
from gi_cli.learners.entry import Option

FOLDS = Option("folds", "int", ranking.FOLDS, "Folds of cross-validation.", low=2, high=100)


def rank(
    sources: Sequence[Data],
    *,
    negative: Data | Several | None = None,
    scheduler: str | None = None,
    report: StrPath | None = None,
    **options: Any,
) -> ranking.Ranking:
    run = start_run(options)
    folds = FOLDS.take(options)
    reading = last_options(options, "rank")
    sample = gather(sources, reading, sources_in(negative))
    with open_pool(run.jobs, scheduler) as pool:
        seconds = run.time_limit or ranking.SECONDS
        ranked = ranking.rank(sample, pool, seed=run.seed, seconds=seconds, folds=folds, keep=bool(report))
    if report:
        from gi_cli.render.report import Entry, page

        names = [os.path.basename(name_of(source)) for source in sources if isinstance(source, str | os.PathLike)]
        finished = (standing for standing in ranked.standings if not standing.failure)
        entries = [Entry(str(s.candidate), s.quality, s.size, s.model) for s in finished if s.model is not None]
        title = f"Learners for {', '.join(names) or 'a sample'}"
        write_file(report, [page(title, sample.describe(), ranked.table(), entries)])
    return ranked._replace(sample=sample)
