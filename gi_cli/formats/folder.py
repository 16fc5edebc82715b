"""A folder: each file in it, at any depth, is one sample. Hidden files are passed over."""

from pathlib import Path

from gi_cli.core.arrays import filled
from gi_cli.formats.files import StrPath, read_text
from gi_cli.formats.rows import Reading, Rows


def files_in(folder: StrPath) -> list[Path]:
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return sorted(path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts))


def read(folder: StrPath, reading: Reading) -> Rows:
    paths = files_in(folder)
    texts = [read_text(path, reading.encoding, untouched=True) for path in paths]
    return Rows(texts, filled(len(paths), 1), "exact", ids=[str(path.relative_to(folder)) for path in paths])
