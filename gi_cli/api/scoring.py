"""`score`: the probabilities of strings, or of the oddest among them."""

from collections.abc import Iterator, Sequence
from typing import Any

from gi_cli.analysis import oddity
from gi_cli.api.inputs import last_options
from gi_cli.formats.samples import Data, read_samples, reading_for
from gi_cli.learners.entry import Option
from gi_cli.models.base import Model

ODDEST = Option("oddest", "int", None, "List the N oddest, with the event at fault.", low=1)


class Scores:
    """Each row of `sample` with its surprisals: all in order, or with `oddest` only those of `odd`."""

    def __init__(self, model: Model, sources: Sequence[Data], **options: Any) -> None:
        oddest = ODDEST.take(options)
        self._model = model
        self.sample = read_samples(sources, reading_for(model, last_options(options, "score")), keep_text=True)
        self.odd = oddity.oddest(model, self.sample, oddest) if oddest else []

    def __iter__(self) -> Iterator[tuple[int, list[float]]]:
        if self.odd:
            return ((trace.row, trace.surprisals) for trace in self.odd)
        return enumerate(self._model.surprisals(self.sample.strings))

    def records(self) -> Iterator[dict[str, Any]]:
        extras = {trace.row: {"oddness": trace.oddness, "fault": trace.place + 1} for trace in self.odd}
        for row, surprisals in self:
            yield {
                "string": self.sample.text(row),
                "id": self.sample.id(row),
                "logprob": oddity.log_probability(surprisals),
                "surprisals": surprisals,
                **extras.get(row, {}),
            }
