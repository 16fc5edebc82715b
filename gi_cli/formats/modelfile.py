"""The model file: versioned YAML that a person can read, diff and write by hand."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from gi_cli.core.document import Malformed, Value
from gi_cli.core.plain_yaml import read_plain
from gi_cli.errors import GiError
from gi_cli.formats.files import StrPath, name_of, read_text
from gi_cli.models import KINDS, class_of
from gi_cli.models.base import Model
from gi_cli.models.fields import Name, Verbatim, as_key
from gi_cli.progress import report
from gi_cli.tokens import MODES, Tokenizer, quoted

VERSION = 1
COMMON = ("gi", "kind", "tokens", "lowercase", "split_punctuation", "columns", "learned")
LINE_WIDTH = 120
_BARE = re.compile(r"0|[1-9][0-9]*|(?:[A-Za-z_]|0(?=rev))[\w-]*", re.ASCII)
_KEYWORDS = frozenset(("null", "true", "false", "yes", "no", "on", "off"))  # other readers would give these a type


def load(path: StrPath) -> Model:
    report(f"loading {name_of(path)}")
    return loads(read_text(path), name_of(path))


def loads(text: str, name: str = "the model") -> Model:
    """Check and build a model. No code runs, and an error names the line."""
    try:
        document = read_plain(text)
        if document is None:
            from gi_cli.formats.yaml_events import read_yaml

            document = read_yaml(text)
        model = _model(document)
    except Malformed as error:
        line, cause = error.args
        raise GiError(f"{name}:{line}: {cause}") from None
    if model.tokens.mode == "exact" or unicodedata.is_normalized("NFC", " ".join(model.symbols)):
        return model
    composed = unicodedata.normalize("NFC", text)  # as its strings will be
    return model if composed == text else loads(composed, name)


def _model(document: Value) -> Model:
    if document.map is None or "gi" not in document.map:
        raise document.error("not a gi model, which starts with `gi: 1`; make one with `gi learn` or `gi import`")
    version = document.need("gi")
    if version.integer(1) > VERSION:
        raise version.error(f"this is format {version.text()}, and this gi reads up to {VERSION}; upgrade gi")
    cls = class_of(document.need("kind").choice(tuple(KINDS)))
    document.only(COMMON + cls.keys)
    mode, lowercase, split, learned, columns = map(
        document.get, ("tokens", "lowercase", "split_punctuation", "learned", "columns")
    )
    tokens = Tokenizer(
        mode.choice(tuple(MODES)) if mode else "chars",
        bool(lowercase and lowercase.flag()),
        bool(split and split.flag()),
    )
    model = cls.read(document, tokens)
    _check_symbols(model, mode or document)
    return model.with_record(
        {key: _typed(value) for key, value in learned.entries().items()} if learned else {},
        {key: value.text() for key, value in columns.entries().items()} if columns else {},
    )


def _check_symbols(model: Model, where: Value) -> None:
    """Refuse a hand-written symbol that no text could be split into: every string with it would be rejected."""
    tokens = model.tokens
    if tokens.mode in ("chars", "exact"):
        for symbol in model.symbols:
            if len(symbol) > 1 and len(tokens.split(symbol)) > 1:
                raise where.error(f"the symbol {quoted(symbol)} is more than one character; write `tokens: words`")


def _typed(value: Value) -> Any:
    if value.map is not None:
        return {key: _typed(item) for key, item in value.map.items()}
    if value.list is not None:
        return [_typed(item) for item in value.list]
    is_json = value.bare and re.fullmatch(
        r"true|false|null|-?(0|[1-9]\d{0,30})(\.\d+)?(e[-+]?\d{1,2})?", value.text(), re.ASCII
    )
    return json.loads(value.text()) if is_json else value.text()


def dumps(model: Model) -> str:
    return "".join(chunks(model))


def chunks(model: Model) -> Iterator[str]:
    tokens = model.tokens
    optional = {
        "lowercase": tokens.lowercase,
        "split_punctuation": tokens.split_punctuation,
        "columns": {Name(key): value for key, value in model.columns.items()},
        "learned": _named(model.learned),
    }
    head = {"gi": VERSION, "kind": Name(model.kind), "tokens": Name(tokens.mode)}
    return field_chunks(head | {key: value for key, value in optional.items() if value} | model.fields())


def field_chunks(fields: Mapping[str, Any]) -> Iterator[str]:
    for key, value in fields.items():
        yield f"{key}:"
        yield from _block(value, "  ", key != "learned")


def _named(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_named(key): _named(item) for key, item in value.items()}
    return Name(value) if isinstance(value, str) and not value.isdigit() else value


def _is_nested(value: Any) -> bool:
    items = value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else ()
    return any(isinstance(item, Mapping | list | tuple) for item in items)


def _block(value: Any, indent: str, spread: bool) -> Iterator[str]:
    """What follows `key:` or `-`. A collection of collections has a line for each, if `spread` or too long for one."""
    if isinstance(value, Verbatim):
        yield from (re.sub(r"(?m)^(?=  )", indent[2:], "".join(value.chunks)),) if indent != "  " else value.chunks
        return
    bulky = isinstance(value, Mapping) and any(isinstance(item, Verbatim) for item in value.values())
    if not (bulky or (spread and _is_nested(value))):
        text = _flow(value)
        if len(text) <= LINE_WIDTH or not (_is_nested(value) or (isinstance(value, Mapping) and spread)):
            yield f" {text}\n"
            return
    yield "\n"
    if isinstance(value, Mapping):
        for key, item in value.items():
            text = _key(key)
            yield f"{indent}{text}\n{indent}:" if text.startswith("? ") else f"{indent}{text}:"
            yield from _block(item, indent + "  ", False)
    else:
        for item in value:
            yield f"{indent}- {_flow(item)}\n"


def _key(key: Any) -> str:
    return as_key(key) if type(key) is str or len(str(key)) > 200 else _flow(key)


def _flow(value: Any) -> str:
    if isinstance(value, str):
        bare = type(value) is Name and _BARE.fullmatch(value) and value.lower() not in _KEYWORDS
        return value if bare else quoted(value)
    if isinstance(value, list | tuple):
        return str(list(value)) if set(map(type, value)) == {int} else f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_key(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, float):
        text = repr(float(value))
        return text if "." in text else text.replace("e", ".0e")  # YAML 1.1 takes 1e-05 for text
    return str(value) if type(value) is int else json.dumps(value)
