"""How text is split into symbols, and put together again."""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from gi_cli.core.spans import Spans, spans_of
from gi_cli.core.strings import Strings, strings_of
from gi_cli.errors import GiError

Word = tuple[str, ...]
"""A string of symbols. A symbol is any non-empty text."""

Text = str | Sequence[str]
"""A string as users give it: text still to be split, or its symbols."""

Texts = Sequence[Text] | Spans

MODES = {"chars": "characters", "words": "words", "exact": "code points", "list": "list items"}
EMPTY = "ε"
EMPTY_SPELLINGS = (EMPTY, "λ")

# Characters that can share a grapheme cluster with a neighbour. Text that has none splits into code points.
_JOINING = r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=LF}\p{GCB=LV}\p{GCB=LVT}]"
_WORD_OR_MARK = r"(?:[^\s\p{P}]+(?:['’-](?=[^\s\p{P}])|(?<=\d)[.,:](?=\d))?)+|\p{P}"
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]"


class Tokenizer(NamedTuple):
    """`mode` is one of `MODES`. A model records its tokenizer, so that every later command splits alike."""

    mode: str = "chars"
    lowercase: bool = False
    split_punctuation: bool = False

    def split(self, text: Text) -> Word:
        """The symbols of one string. In `list` mode, text is a JSON array."""
        if not isinstance(text, str):
            return tuple(map(self._normal, text))
        if self.mode == "list":
            return self.split(parse_list(text)) if text else ()
        text = self._normal(text)
        if self.mode == "exact":
            return tuple(text)
        if self.mode == "words":
            return tuple(_matches(_WORD_OR_MARK, text) if self.split_punctuation else text.split())
        text = text.strip()
        return tuple(text if text.isascii() else _matches(r"\X", text))

    def encode(self, texts: Texts) -> Strings:
        """`split` for many strings at once, at native speed where the text allows."""
        spans = as_spans(texts)
        if spans is None and not isinstance(texts, Spans) and str not in set(map(type, texts)):
            return self._normalised(strings_of(texts))
        if spans is not None and self.mode != "list" and not self.split_punctuation:
            if self.mode == "words":
                return self._normalised(spans.words())
            strings = (spans.stripped() if self.mode == "chars" else spans).points()
            alphabet = "".join(strings.symbols)
            joining = (
                self.mode == "chars" and ("\r" in alphabet or not alphabet.isascii()) and _matches(_JOINING, alphabet)
            )
            if not joining and (alphabet.isascii() or self._normal(alphabet) == alphabet):
                return self._normalised(strings)
        return strings_of(map(self.split, texts))

    def _normalised(self, strings: Strings) -> Strings:
        names = {symbol: self._normal(symbol) for symbol in strings.symbols}
        return strings if tuple(names.values()) == strings.symbols else strings.renamed(names)

    def _normal(self, text: str) -> str:
        if self.lowercase:
            text = text.lower()
        return text if self.mode == "exact" else unicodedata.normalize("NFC", text)

    def join(self, word: Sequence[str]) -> str:
        """The text of a string, as an oracle is given it."""
        if self.mode == "list":
            return json.dumps(list(word), ensure_ascii=False)
        return (" " if self.mode == "words" else "").join(word)

    def value(self, word: Sequence[str]) -> str | list[str]:
        """A string as JSON output and the Python API give it: text, or in `list` mode its symbols."""
        return list(word) if self.mode == "list" else self.join(word)

    def show(self, word: Sequence[str]) -> str:
        """A string for people, on one line: `ε` when empty, and quoted when it holds a control character."""
        return one_line(self.join(word)) if word else EMPTY


def as_spans(texts: Texts) -> Spans | None:
    """The texts as spans, unless some are already split."""
    if isinstance(texts, Spans):
        return texts
    plain = [text for text in texts if isinstance(text, str)]
    return spans_of(plain) if len(plain) == len(texts) else None


def _matches(pattern: str, text: str) -> list[str]:
    import regex  # slow to import, and ASCII text seldom needs it

    return regex.findall(pattern, text)


def parse_list(text: str) -> list[str]:
    try:
        return checked_list(json.loads(text))
    except (ValueError, RecursionError):
        raise GiError(f'{quoted(text[:60])} is not a JSON array of symbols, such as ["Create Order", "Pay"]') from None


def checked_list(value: object) -> list[str]:
    """`value`, if it is a list of symbols."""
    if not isinstance(value, list) or not all(isinstance(symbol, str) and symbol for symbol in value):
        raise ValueError("not a list of non-empty strings")
    return value


def quoted(text: str) -> str:
    """Text in double quotes, valid as JSON and as YAML, with nothing in it that a terminal would act on."""
    literal = json.encoder.encode_basestring(text)
    if literal.isprintable():
        return literal
    return re.sub(f"{_UNPRINTABLE}|\ufeff", lambda found: f"\\u{ord(found[0]):04x}", literal)


def one_line(text: str) -> str:
    """Text as it is, or quoted if it holds a line break or another control character."""
    return text if text.isprintable() or not re.search(_UNPRINTABLE, text) else quoted(text)


def show_symbol(symbol: str) -> str:
    """A symbol for a table or a label: quoted if it would be invisible, or taken for one of gi's own marks."""
    if symbol != symbol.strip() or symbol in (*EMPTY_SPELLINGS, "⋊", "⋉", "") or not symbol.isprintable():
        return quoted(symbol)
    return symbol
