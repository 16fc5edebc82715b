"""CoNLL-U: ten fields a word, and a blank line after each sentence."""

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.errors import GiError
from gi_cli.formats.rows import CONLLU_COLUMNS, Reading, Rows


def fits(head: list[str]) -> bool:
    first = next((line for line in head if not line.startswith("#")), "")
    return first[:1].isdigit() and first.strip().count("\t") == 9


def read(text: str, name: str, reading: Reading) -> Rows:
    column = reading.column or reading.recorded.get("column", "form")
    if column not in CONLLU_COLUMNS:
        raise GiError(f"--column must be one of {', '.join(CONLLU_COLUMNS)}, not {column!r}")
    field = CONLLU_COLUMNS[column]
    sentences: list[list[str]] = []
    lines: list[int] = []
    ids: list[str] = []
    sentence_id = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            sentence_id = value.strip() if key.strip() == "sent_id" else sentence_id
        elif line:
            fields = line.split("\t")
            if len(fields) != 10 or not fields[0][:1].isdigit() or not fields[field].strip():
                raise GiError(f"{name}:{number}: a CoNLL-U word has ten fields between tabs, the first its number")
            if fields[0].isdigit():  # not a multiword token such as 3-4, nor an empty node such as 5.1
                if fields[0] == "1" or not sentences:
                    sentences.append([])
                    lines.append(number)
                    ids.append(sentence_id or str(number))
                    sentence_id = ""
                sentences[-1].append(fields[field].strip())
    return Rows(sentences, vec[i32](lines), "lists", ids=ids, columns={"column": column})
