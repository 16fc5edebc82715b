import random

import pytest

from gi_cli.tokens import Tokenizer

pytestmark = pytest.mark.quick
PIECES = [
    "a",
    "B",
    " ",
    "\t",
    "ã",
    "a\u0303",
    "\u0303",
    "Σ",
    "İ",
    "한",
    "\u1112\u1161",
    "🇫🇮",
    "👩‍👧",
    ".",
    "'",
    "\xa0",
    "\r\n",
    "語",
]


@pytest.mark.parametrize("mode", ["chars", "words", "exact"])
@pytest.mark.parametrize("lowercase", [False, True])
def test_splitting_in_bulk_equals_splitting_one_by_one(mode, lowercase):
    tokens = Tokenizer(mode, lowercase)
    rng = random.Random(0)
    for _ in range(300):
        pieces = rng.sample(PIECES, 3)
        texts = ["".join(rng.choices(pieces, k=rng.randint(0, 5))) for _ in range(3)]
        assert tokens.encode(texts).words() == [tokens.split(text) for text in texts]


def test_composed_and_decomposed_letters_are_one_symbol():
    assert Tokenizer().split("ã") == Tokenizer().split("a\u0303") == ("ã",)
    assert Tokenizer().split(" t\u0361ʃ🇫🇮 ") == ("t\u0361", "ʃ", "🇫🇮")
    assert Tokenizer("exact").split("a\u0303 ") == ("a", "\u0303", " ")


def test_punctuation():
    words = Tokenizer("words", True, True).split('"She\'s well-read," he said (3.5 times).')
    assert " ".join(words) == '" she\'s well-read , " he said ( 3.5 times ) .'
