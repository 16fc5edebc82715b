"""Other tools' notations: which there are, and which module speaks each."""

import os
import re
from importlib import import_module

from gi_cli.errors import GiError
from gi_cli.formats.files import StrPath, name_of, read_text, suffix_of
from gi_cli.models.base import Model
from gi_cli.tokens import Tokenizer

REGULAR = "automata and factor models"
EXPORTS = {
    "regex": f"{REGULAR}, for Python's re",
    "att": f"{REGULAR}, with any probabilities, for OpenFst",
    "aalpy": f"{REGULAR}, for AALpy and LearnLib",
    "nltk": f"CFGs, {REGULAR}, with any probabilities",
    "lark": f"CFGs, {REGULAR}",
    "gbnf": f"CFGs, {REGULAR}, for llama.cpp and llguidance",
    "cxt": "lattices and lattice grammars, as a cross table",
    "cbfg": f"CFGs, {REGULAR}, as a gi model of that kind",
}
IMPORTS = ("att", "nltk", "aalpy")
SUFFIXES = {
    ".att": "att",
    ".cfg": "nltk",
    ".pcfg": "nltk",
    ".nltk": "nltk",
    ".dot": "aalpy",
    ".lark": "lark",
    ".gbnf": "gbnf",
    ".cxt": "cxt",
}


def write(model: Model, notation: str) -> str:
    if notation not in EXPORTS:
        raise GiError(f"--to must be one of {', '.join(EXPORTS)}, not {notation!r}")
    if notation == "cbfg":
        from gi_cli.formats import modelfile
        from gi_cli.formats.spelling import as_cfg
        from gi_cli.models.cbfg import Cbfg

        return modelfile.dumps(Cbfg.from_cfg(as_cfg(model, notation)))
    text: str = import_module(f"gi_cli.formats.{notation}").write(model)
    return text


def read(
    path: StrPath,
    notation: str | None = None,
    tokens: str | None = None,
    encoding: str | None = None,
    symbols: StrPath | None = None,
) -> Model:
    """`symbols` is the symbol table of an AT&T file. It defaults to the file's name plus `.syms`, if that exists."""
    text, name = read_text(path, encoding), name_of(path)
    notation = notation or _notation_of(text, path)
    if symbols and notation != "att":
        raise GiError("--symbols goes with --from att")
    if notation == "nltk":
        from gi_cli.formats import nltk

        return nltk.read(text, name, Tokenizer(tokens or "words"))
    if notation == "aalpy":
        from gi_cli.formats import aalpy

        return aalpy.read(text, name, tokens)
    if notation != "att":
        raise GiError(f"gi imports {', '.join(IMPORTS)} and --regex, but not {notation}")
    from gi_cli.formats import att

    if not symbols and os.path.isfile(table_beside(path)):
        symbols = table_beside(path)
    table = att.read_symbols(read_text(symbols, encoding), name_of(symbols)) if symbols else None
    return att.read(text, name, tokens, table)


def table_beside(path: StrPath) -> str:
    return f"{os.fspath(path)}.syms"


def _notation_of(text: str, path: StrPath) -> str:
    shapes = {"aalpy": r"\s*(//.*\n\s*)*(strict )?digraph\b", "att": r"\s*\d+([ \t]+\d+[ \t]+[^-\s].*|[ \t]*)(\n|$)"}
    found = next((notation for notation, shape in shapes.items() if re.match(shape, text)), None)
    found = SUFFIXES.get(suffix_of(path)) or found or ("nltk" if "->" in text else None)
    if not found or not text.strip():
        raise GiError(f"{name_of(path)}: cannot tell its notation; give --from {', '.join(IMPORTS)}")
    return found
