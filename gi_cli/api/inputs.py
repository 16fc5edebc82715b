"""What a command is given to work on: a sample, perhaps an oracle, and strings among the options."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from gi_cli.errors import GiError
from gi_cli.formats import folder, jsonl
from gi_cli.formats.files import suffix_of
from gi_cli.formats.rows import Reading
from gi_cli.formats.samples import Data, check_writable, read_samples, reading_for
from gi_cli.models.base import Model
from gi_cli.sample import Sample
from gi_cli.tokens import Text, Word

if TYPE_CHECKING:
    from gi_cli.oracles import Oracle

ORACLE_KEYWORDS = ("oracle", "reject_on", "oracle_timeout", "oracle_cache", "max_queries", "alphabet")


def take(options: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """Remove these options, and give those that were set."""
    return {name: value for name in names if (value := options.pop(name, None)) is not None}


def last_options(options: dict[str, Any], function: str) -> Reading:
    """The reader's options, which must be all that are left."""
    reading = Reading(**take(options, Reading._fields))
    if options:
        raise GiError(f"{function} has no option {min(options)!r}")
    return reading


def gather(
    sources: Sequence[Data],
    reading: Reading,
    negative: Sequence[Data] = (),
    *,
    like: object = None,
    hints: Sequence[Data] = (),
) -> Sample:
    """The sample, split as the model that it is `like` was. With no sample, `hints` decide how text is split."""
    if isinstance(like, Model):
        reading = reading_for(like, reading)
    if hints and not sources and not reading.tokens:
        reading = reading._replace(tokens=read_samples(hints, reading._replace(format=None)).tokens.mode)
    sample = read_samples(sources, reading, negative)
    check_writable(sample)
    return sample


def words_of(source: Data, sample: Sample, encoding: str | None) -> list[Word]:
    """More strings, split as the sample is."""
    mode, lowercase, split_punctuation = sample.tokens
    return read_samples([source], Reading(None, mode, encoding, lowercase, split_punctuation)).words()


def contexts_of(source: Any, sample: Sample, encoding: str | None) -> list[tuple[Word, Word]]:
    """Pairs of strings, or a file of them, split as the sample is."""
    pairs = jsonl.read_contexts(source, encoding) if isinstance(source, str | os.PathLike) else source
    return [(sample.tokens.split(left), sample.tokens.split(right)) for left, right in pairs]


@contextmanager
def oracle_for(
    sample: Sample, sources: Sequence[Data], settings: Mapping[str, Any], jobs: int = 1
) -> Iterator["Oracle | None"]:
    """The oracle that `settings`, with the keys of `ORACLE_KEYWORDS`, describe; or None."""
    if settings.get("oracle") is None:
        yield None
        return
    from gi_cli.oracles import open_oracle

    with open_oracle(
        settings["oracle"],
        sample.tokens,
        reject_on=settings.get("reject_on"),
        timeout=settings.get("oracle_timeout", 10.0),
        cache=settings.get("oracle_cache"),
        max_queries=settings.get("max_queries"),
        jobs=jobs,
        suffix=_seed_suffix(sources),
    ) as oracle:
        more: Text = settings.get("alphabet", ())
        oracle.alphabet = tuple(sorted({*oracle.alphabet, *sample.symbols, *sample.tokens.split(more)}))
        yield oracle


def _seed_suffix(sources: Sequence[Data]) -> str:
    """The suffix that the files of a folder of seeds mostly have. A program may tell its input's kind by it."""
    folders = [source for source in sources if isinstance(source, str | os.PathLike) and os.path.isdir(source)]
    suffixes = [suffix_of(path) for source in folders for path in folder.files_in(source)]
    suffixes = [suffix if suffix[1:].isalnum() else "" for suffix in suffixes]  # the command may hand it to a shell
    return max(sorted(set(suffixes)), key=suffixes.count, default="")
