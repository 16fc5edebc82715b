"""A model as an oracle."""

import json
import zlib

from gi_cli.models.base import Model
from gi_cli.oracles.sources import Answer, Respondent, encoded
from gi_cli.tokens import Tokenizer, Word

_SPELLED_OUT = "symbols\0"


class ModelRespondent(Respondent):
    """A model that splits text as the learner does `takes_symbols` as they are. Any other is given their text.

    Its symbols are `ambiguous` if two of its strings can have one text, as with the words `New York`, `New` and `York`.
    The cache must then know a string by its `spelled_out` form.
    """

    def __init__(self, model: Model, tokens: Tokenizer) -> None:
        self.model = model
        self.name = f"a {model.kind} model"
        self.takes_symbols = model.tokens == tokens
        seams = {"words": {" "}, "chars": {symbol[0] for symbol in model.symbols}}.get(tokens.mode, set())
        self.ambiguous = any(not seams.isdisjoint(symbol[1:]) for symbol in model.symbols)

    @staticmethod
    def spelled_out(word: Word) -> str:
        return _SPELLED_OUT + json.dumps(word, ensure_ascii=False)

    def _word(self, text: str) -> Word:
        if self.ambiguous and text.startswith(_SPELLED_OUT):
            return tuple(json.loads(text.removeprefix(_SPELLED_OUT)))
        return self.model.tokens.split(text)

    def ask(self, text: str) -> Answer:
        return self.model.member(self._word(text))

    def complaint(self, text: str) -> str:
        return self.model.reason(self._word(text))

    def fingerprint(self) -> int:
        return zlib.crc32(encoded(f"{self.model.symbols} {self.model.sizes()}"))
