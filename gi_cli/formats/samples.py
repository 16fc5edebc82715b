"""From files, or from strings in memory, to one `Sample`: choose each file's format, then one way to split them all."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module

from librt.vecs import extend, vec
from mypy_extensions import i32

from gi_cli.core.arrays import identity
from gi_cli.core.spans import count_above
from gi_cli.core.strings import joined
from gi_cli.errors import GiError, counted
from gi_cli.formats import abbadingo, conllu, folder, jsonl, signed, tsv
from gi_cli.formats.files import STDIN, StrPath, name_of, read_text, suffix_of
from gi_cli.formats.rows import FORMATS, Reading, Rows
from gi_cli.models.base import Model
from gi_cli.progress import report
from gi_cli.sample import NEGATIVE, POSITIVE, Origin, Sample
from gi_cli.tokens import EMPTY, MODES, Text, Tokenizer, as_spans, parse_list, quoted

Data = StrPath | Iterable[Text] | Mapping[str, int] | Mapping[tuple[str, ...], int]
"""A file or folder, strings, or strings with their counts."""


class Several(tuple[Data, ...]):
    """More than one source, where a plain sequence would be taken for strings."""


SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".conllu": "conllu", ".cxt": "cxt"}
MODULES = {"pautomac": "abbadingo", "csv": "eventlog"}
HEAD_LINES = 50
BATCH = 4_000


def sources_in(data: Data | Several | None) -> Sequence[Data]:
    return () if data is None else data if isinstance(data, Several) else [data]


def reading_for(model: Model, reading: Reading) -> Reading:
    """The reader's options for strings that a model is to judge: they are split as its sample was."""
    tokens = model.tokens
    return reading._replace(
        tokens=reading.tokens or tokens.mode,
        lowercase=reading.lowercase or tokens.lowercase,
        split_punctuation=reading.split_punctuation or tokens.split_punctuation,
        recorded=model.columns,
    )


def read_samples(
    sources: Sequence[Data],
    reading: Reading = Reading(),  # noqa: B008 - immutable
    negative: Sequence[Data] = (),
    *,
    keep_text: bool = False,
) -> Sample:
    """The rows of all the sources in order. Every row of a `negative` source is negative."""
    return _sample_of(*_read_all(sources, reading, negative), keep_text)


def read_batches(sources: Sequence[Data], reading: Reading) -> Iterator[Sample]:
    """The same rows with their texts, a few thousand at a time, so that their symbols stay in the processor's cache.

    Every source is read and checked before the first batch is given.
    """
    parts, tokens = _read_all(sources, reading, ())
    for name, rows in parts:
        for low in range(0, len(rows.texts), BATCH):
            yield _sample_of([(name, rows.part(low, min(low + BATCH, len(rows.texts))))], tokens, True)


def _read_all(
    sources: Sequence[Data], reading: Reading, negative: Sequence[Data]
) -> tuple[list[tuple[str, Rows]], Tokenizer]:
    if sum(isinstance(source, str) and source == STDIN for source in (*sources, *negative)) > 1:
        raise GiError("standard input can be read only once")
    parts = [_read(source, reading, "strings") for source in sources]
    for source in negative:
        name, rows = _read(source, reading, "negative strings")
        if rows.labels and POSITIVE in rows.labels:
            line = rows.lines[rows.labels.index(POSITIVE)]
            raise GiError(f"{name}:{line}: a positive row in a --negative file; give a labelled file as a sample")
        parts.append((name, rows._replace(labels=bytes([NEGATIVE]) * len(rows.texts))))

    tokens = _tokenizer(parts, reading)
    for name, rows in parts if tokens.mode == "list" else ():
        _check_lists(name, rows)
    return parts, tokens


def _sample_of(parts: list[tuple[str, Rows]], tokens: Tokenizer, keep_text: bool) -> Sample:
    spaced = tokens._replace(mode="words", split_punctuation=False)
    strings = joined([(spaced if rows.splitting == "spaced" else tokens).encode(rows.texts) for _, rows in parts])
    lines = vec[i32]()
    files: list[tuple[str, int]] = []
    ids: list[str | None] = []
    for name, rows in parts:
        lines = extend(lines, rows.lines)
        in_folder = rows.ids and rows.splitting == "exact"
        files += [(os.path.join(name, file), 1) for file in rows.ids or ()] if in_folder else [(name, len(rows.texts))]
        if any(other.ids for _, other in parts):
            ids += rows.ids or [None] * len(rows.texts)
    kept = [rows.texts for _, rows in parts if keep_text]
    texts = kept[0] if len(kept) == 1 else [text for part in kept for text in part]
    return Sample(
        strings,
        tokens,
        b"".join(rows.labels or bytes([POSITIVE]) * len(rows.texts) for _, rows in parts),
        Origin(files, lines, ids, texts),
        columns={key: value for _, rows in reversed(parts) for key, value in rows.columns.items()},
        remarks=list(dict.fromkeys(remark for _, rows in parts for remark in rows.remarks)),
        formats=list(dict.fromkeys(rows.format for _, rows in parts if rows.format)),
    )


def _read(source: Data, reading: Reading, role: str) -> tuple[str, Rows]:
    if not isinstance(source, str | os.PathLike):
        return role, _from_memory(source)
    name = name_of(source)
    report(f"reading {name}")
    if source != STDIN and os.path.isdir(source):
        rows = folder.read(source, reading)._replace(format="folder")
    else:
        text = read_text(source, reading.encoding)
        if not text or text.isspace():
            raise GiError(f"{name}: is empty; write one sample a line, and {EMPTY} for the empty string")
        chosen = reading.format or _format_of(text, suffix_of(source), reading)
        if chosen == "cxt":
            raise GiError(f"{name}: is a cross table, not strings; `gi learn --algo lattice` takes one, alone")
        if chosen not in FORMATS:
            raise GiError(f"--format must be one of {', '.join(FORMATS)}, not {chosen!r}")
        module = import_module(f"gi_cli.formats.{MODULES.get(chosen, chosen)}")
        told = reading if chosen == "text" else reading._replace(format=chosen)
        rows = module.read(text, name, told)._replace(format=chosen)
    if not rows.texts:
        raise GiError(f"{name}: holds no samples")
    return name, rows


def _from_memory(source: Iterable[Text] | Mapping[str, int] | Mapping[tuple[str, ...], int]) -> Rows:
    texts: list[Text]
    if isinstance(source, Mapping):
        if not all(isinstance(count, int) and count >= 0 for count in source.values()):
            raise GiError("a mapping of samples gives each string its count, a whole number")
        texts = [text for text, count in source.items() for _ in range(count)]
    else:
        texts = list(source)
    plain = set(map(type, texts)) <= {str}
    for text in () if plain else texts:
        if not isinstance(text, Sequence) or not all(isinstance(symbol, str) and symbol for symbol in text):
            raise GiError(f"a sample is a string, or a list of non-empty strings, not {text!r:.60}")
    return Rows(texts, identity(len(texts) + 1)[1:], "lines" if plain else "lists")


def _format_of(text: str, suffix: str, reading: Reading) -> str:
    if suffix in SUFFIXES:
        return SUFFIXES[suffix]
    head = [line for line in text.lstrip("\n")[:200_000].split("\n")[: HEAD_LINES + 1] if line.strip()]
    head = head[: HEAD_LINES - 1] if len(head) >= HEAD_LINES else head
    if not head:
        return "text"
    named = reading.id_column or reading.event_column
    if suffix == ".tsv" or named or re.search("[,;\t|]", head[0]):
        from gi_cli.formats import eventlog

        titled = suffix == ".tsv" or named  # only then may the header stand below other rows
        if eventlog.fits(text if titled else head[0], reading) or (named and re.search("[,;\t|]", head[0])):
            return "csv"
    if suffix == ".tsv" or tsv.fits(head):
        return "tsv"
    if conllu.fits(head):
        return "conllu"
    if signed.fits(head, text):
        return "signed"
    if reading.tokens in (None, "list") and jsonl.fits(head):
        return "jsonl"
    return abbadingo.which(head, text) or "text"


def _tokenizer(parts: list[tuple[str, Rows]], reading: Reading) -> Tokenizer:
    mode = reading.tokens or ("words" if reading.split_punctuation else _mode_of(parts))
    if mode not in MODES:
        raise GiError(f"--tokens must be one of {', '.join(MODES)}, not {mode!r}")
    if reading.split_punctuation and mode != "words":
        raise GiError(f"--split-punctuation goes with --tokens words, not {mode}")
    return Tokenizer(mode, reading.lowercase, reading.split_punctuation)


def _mode_of(parts: list[tuple[str, Rows]]) -> str:
    splittings = {rows.splitting for _, rows in parts}
    if "lists" in splittings:
        symbols = set().union(*(text for _, rows in parts for text in rows.texts if not isinstance(text, str)))
        return "list" if re.search(r"\s", "".join(symbols)) else "words"
    if "spaced" in splittings:
        return "words"
    if "exact" in splittings:
        return "exact"
    counts = [(name, rows, spans.word_counts()) for name, rows in parts if (spans := as_spans(rows.texts))]
    lines, spaced = (sum(count_above(words, bound) for *_, words in counts) for bound in (0, 1))
    if spaced == 0 or 5 * spaced >= lines:
        return "words" if spaced else "chars"
    name, line = next(
        (name, line) for name, rows, words in counts for line, count in zip(rows.lines, words, strict=True) if count > 1
    )
    raise GiError(
        f"{name}:{line}: this has a space inside, as only {spaced:,} of {counted(lines, 'line')} do; "
        "choose --tokens chars or --tokens words"
    )


def _check_lists(name: str, rows: Rows) -> None:
    for line, text in zip(rows.lines, rows.texts, strict=True) if rows.splitting != "spaced" else ():
        if isinstance(text, str) and text:
            try:
                parse_list(text)
            except GiError as error:
                raise GiError(f"{name}:{line}: {error}" if rows.format else str(error)) from None


def check_writable(sample: Sample) -> None:
    """Refuse symbols that came ready split and that the chosen tokens cannot spell: a model must read its sample."""
    tokens = sample.tokens._replace(split_punctuation=False)
    for symbol in sample.symbols if tokens.mode != "list" else ():
        if len(tokens.split(symbol)) > 1:
            cure = "list" if len(symbol.split()) > 1 else "words"
            raise GiError(
                f"the symbol {quoted(symbol)} would fall apart as --tokens {tokens.mode}; use --tokens {cure}"
            )
