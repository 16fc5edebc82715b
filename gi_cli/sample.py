"""A sample: strings in their order, each with its label, id and source line."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.strings import Strings, packed, unpacked
from gi_cli.errors import GiError, counted
from gi_cli.tokens import EMPTY, MODES, Text, Texts, Tokenizer, Word, one_line, quoted

NEGATIVE, POSITIVE, UNLABELLED = 0, 1, 2


class Origin:
    """Where each row of a sample came from: `files` gives each file's name and row count, in order.

    `texts` are the rows as they were written, if the reader was asked to keep them.
    """

    def __init__(
        self,
        files: Sequence[tuple[str, int]],
        lines: vec[i32],
        ids: Sequence[str | None] = (),
        texts: Texts = (),
    ) -> None:
        self.texts = texts
        self.files = files
        self.lines = lines
        self.ids = ids

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return _unpickled_origin, (self.files, packed(self.lines), self.ids)

    def id(self, row: int) -> str | int:
        """The id that the file gave the row, or else its line number."""
        given = self.ids[row] if self.ids else None
        return self.lines[row] if given is None else given

    def where(self, row: int) -> str:
        """`file:line`."""
        before = 0
        for name, rows in self.files:
            before += rows
            if row < before:
                return f"{name}:{self.lines[row]}"
        raise IndexError(row)


def _unpickled_origin(files: Sequence[tuple[str, int]], lines: bytes, ids: Sequence[str | None]) -> Origin:
    return Origin(files, unpacked(lines), ids)


class Sample:
    """One row for each occurrence of a string: repeats are rows of their own, and `distinct` counts them.

    `labels` holds a byte a row. `columns` are the reader's options that a model should record, `formats` are those
    that it read, and `remarks` are what it has to tell the user.
    """

    def __init__(
        self,
        strings: Strings,
        tokens: Tokenizer,
        labels: bytes,
        origin: Origin,
        *,
        columns: Mapping[str, str] | None = None,
        remarks: Sequence[str] = (),
        formats: Sequence[str] = (),
        rows: Sequence[int] | None = None,
    ) -> None:
        self.strings = strings
        self.tokens = tokens
        self.labels = labels
        self.origin = origin
        self.columns = columns or {}
        self.remarks = remarks
        self.formats = formats
        self._rows = range(len(strings)) if rows is None else rows  # this sample's rows in `origin`

    def __len__(self) -> int:
        return len(self.strings)

    @property
    def symbols(self) -> Word:
        """The alphabet, sorted."""
        return self.strings.symbols

    def word(self, row: int) -> Word:
        return self.strings.word(row)

    def words(self) -> list[Word]:
        return self.strings.words()

    def id(self, row: int) -> str | int:
        return self.origin.id(self._rows[row])

    def text(self, row: int) -> Text:
        """The row as JSON output gives it: as it was written, if that was kept, and in `list` mode as its symbols."""
        written = self.origin.texts[self._rows[row]] if self.origin.texts else None
        return written if isinstance(written, str) and self.tokens.mode != "list" else self.tokens.value(self.word(row))

    def shown(self, row: int) -> str:
        """The row as text output gives it, on one line."""
        text = self.text(row)
        return (one_line(text) or EMPTY) if isinstance(text, str) else self.tokens.show(text)

    def where(self, row: int) -> str:
        return self.origin.where(self._rows[row])

    def counts(self) -> dict[Word, int]:
        """Each distinct string and its count, in order of first appearance."""
        rows, counts = self.strings.distinct()
        return {self.word(row): count for row, count in zip(rows, counts, strict=True)}

    def distinct(self) -> "Sample":
        """The first row of each distinct string."""
        return self.select(self.strings.distinct()[0])

    def select(self, rows: Iterable[int]) -> "Sample":
        """These rows only, over the symbols that they use."""
        chosen = vec[i32](rows)
        labels = bytes(map(self.labels.__getitem__, chosen))
        origins = list(map(self._rows.__getitem__, chosen))
        return Sample(self.strings.select(chosen), self.tokens, labels, self.origin, columns=self.columns, rows=origins)

    def with_strings(self, strings: Strings, tokens: Tokenizer) -> "Sample":
        """The same rows, rewritten: over a tier, say, or over word classes."""
        return Sample(strings, tokens, self.labels, self.origin, columns=self.columns, rows=self._rows)

    def _labelled(self, *labels: int) -> "Sample":
        if sum(map(self.labels.count, labels)) == len(self):
            return self
        return self.select([row for row, label in enumerate(self.labels) if label in labels])

    @cached_property
    def positives(self) -> "Sample":
        return self._labelled(POSITIVE)

    @cached_property
    def negatives(self) -> "Sample":
        return self._labelled(NEGATIVE)

    @cached_property
    def labelled(self) -> "Sample":
        """The positive and the negative rows."""
        return self._labelled(POSITIVE, NEGATIVE)

    def check_consistent(self) -> None:
        """Refuse a string that is labelled both ways."""
        if NEGATIVE not in self.labels:
            return
        sample = self.labelled
        for row, first in enumerate(sample.strings.first_copies()):
            if sample.labels[row] != sample.labels[first]:
                yes, no = (row, first) if sample.labels[row] == POSITIVE else (first, row)
                raise GiError(
                    f"{quoted(self.tokens.show(sample.word(row)))} is positive at {sample.where(yes)} and negative at "
                    f"{sample.where(no)}; correct one label, or learn with --algo edsm --noise RATE"
                )

    def describe(self) -> str:
        """`2 samples, 3 symbols (characters)`."""
        others = {
            "negative": self.labels.count(NEGATIVE),
            "unlabelled": self.labels.count(UNLABELLED),
            "empty": self.strings.count_empty(),
        }
        kinds = [f"{count:,} {name}" for name, count in others.items() if count]
        if set(self.formats) - {"text"}:
            kinds.insert(0, " and ".join(self.formats))
        rows = counted(len(self), "sample") + (f" ({', '.join(kinds)})" if kinds else "")
        return f"{rows}, {counted(len(self.symbols), 'symbol')} ({MODES[self.tokens.mode]})"
