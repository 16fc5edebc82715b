"""What a sample format's reader is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.spans import Spans, line_spans, spans_of
from gi_cli.tokens import EMPTY_SPELLINGS, Texts

FORMATS = ("text", "signed", "abbadingo", "pautomac", "tsv", "csv", "conllu", "jsonl")
CONLLU_COLUMNS = {"form": 1, "lemma": 2, "upos": 3, "xpos": 4}


class Reading(NamedTuple):
    """The reader's options. None leaves the choice to the file. `recorded` are a model's columns."""

    format: str | None = None
    tokens: str | None = None
    encoding: str | None = None
    lowercase: bool = False
    split_punctuation: bool = False
    id_column: str | None = None
    event_column: str | None = None
    time_column: str | None = None
    column: str | None = None
    recorded: Mapping[str, str] = {}


class Rows(NamedTuple):
    """The strings of one file, not yet split into symbols.

    `splitting` says what the texts are: `lines` of text, `exact` text, `spaced` symbols, or `lists` of symbols.
    Without `labels` every row is positive. `columns` are those that were read.
    """

    texts: Texts
    lines: vec[i32]
    splitting: str = "lines"
    labels: bytes | None = None
    ids: Sequence[str] | None = None
    columns: Mapping[str, str] = {}
    remarks: Sequence[str] = ()
    format: str = ""  # none for strings in memory

    def part(self, low: int, high: int) -> "Rows":
        texts = self.texts.part(low, high) if isinstance(self.texts, Spans) else self.texts[low:high]
        labels, ids = self.labels and self.labels[low:high], self.ids and self.ids[low:high]
        return self._replace(texts=texts, lines=self.lines[low:high], labels=labels, ids=ids)


def filled_lines(text: str, strip: bool = True) -> tuple[list[str], vec[i32]]:
    """The lines that are not blank, and their numbers."""
    lines, numbers = line_spans(text)
    return list(lines.stripped() if strip else lines), numbers


def emptied(texts: list[str] | Spans) -> Spans:
    """The texts, with each that is just `ε` or `λ` made the empty string."""
    spans = texts if isinstance(texts, Spans) else spans_of(texts)
    spans.empty_those("".join(EMPTY_SPELLINGS))
    return spans
