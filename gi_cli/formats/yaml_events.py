"""Any YAML, through PyYAML's parser, as a `Value`."""

import yaml

from gi_cli.core.document import MAX_DEPTH, Malformed, Value
from gi_cli.progress import beat


def read_yaml(text: str) -> Value:
    """The text's one document. It is built from events, which keeps line numbers and applies no types."""
    try:
        return _document(text)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "flow" in (error.context or "") else error.problem_mark
        cause = f"not valid YAML: {error.problem} {error.context or ''}".strip()
        raise Malformed(mark.line + 1 if mark else 1, cause) from None
    except yaml.reader.ReaderError as error:
        raise Malformed(text.encode().count(b"\n", 0, error.position) + 1, f"not valid YAML: {error.reason}") from None


def _document(text: str) -> Value:
    top = stream = Value(1, None)
    stream.list = []
    stack: list[Value] = []
    key: Value | None = None
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            top = stack.pop()
            beat()
        if not isinstance(event, yaml.NodeEvent):
            continue
        value = _value(event)
        if top.list is not None:
            top.list.append(value)
        elif key is None:
            if value.text() in top.entries():
                raise value.error(f"the key {value.text()[:40]!r} appears twice")
            key = value
        else:
            value.line = key.line
            top.entries()[key.text()] = value
            key = None
        if value.scalar is None:
            stack.append(top)
            top = value
            if len(stack) > MAX_DEPTH:
                raise value.error("nested too deeply to be a model")
    if len(stream.list) != 1:
        raise stream.list[1].error("a model file holds one document") if stream.list else stream.error("is empty")
    return stream.list[0]


def _value(event: yaml.NodeEvent) -> Value:
    line = event.start_mark.line + 1 if event.start_mark else 1
    if isinstance(event, yaml.ScalarEvent):
        if not event.value and (event.tag or event.anchor):
            raise Malformed(line, "put a symbol that starts with ! or & in quotes")
        return Value(line, event.value, not event.style)
    value = Value(line, None)
    if isinstance(event, yaml.MappingStartEvent):
        value.map = {}
    elif isinstance(event, yaml.SequenceStartEvent):
        value.list = []
    else:
        raise value.error("aliases are not allowed; put a symbol that starts with * in quotes")
    return value
