import random

import pytest

import gi_cli
from gi_cli.core.plain_yaml import read_plain
from gi_cli.formats.modelfile import dumps
from gi_cli.formats.yaml_events import read_yaml
from tests.cases import AWKWARD

NESTED = 'a: {b: [1, -2.5e+3, "x"], "": {}}\nc:\n  d:\n    - []\n    - e-f\n  "g": [[h], {i: j}]\nk: l\n'
PIECES = [*'\n -:,[]{}"\\#&*?|.\t\x7f\x85\ufeffé0', "\\ud800", "\\x41", "  ", "- ", ": ", "\n  ", "---", ""]


def shape(value):
    items = value.list and [shape(item) for item in value.list]
    entries = value.map and [(key, shape(item)) for key, item in value.map.items()]
    return value.line, value.scalar, value.bare, items, entries


@pytest.mark.quick
def test_it_reads_what_pyyaml_does_or_declines():
    texts = [NESTED, dumps(gi_cli.learn("ngram", [AWKWARD], n=1)), dumps(gi_cli.learn("0rev", ["ac", "abc"]))]
    assert all(map(read_plain, texts))
    rng = random.Random(0)
    read = 0
    for _ in range(3000):
        text = list(rng.choice([NESTED, *texts]))
        for _ in range(rng.randint(0, 2)):
            at = rng.randrange(len(text))
            text[at : at + rng.randint(0, 2)] = [rng.choice(PIECES)]
        if plain := read_plain("".join(text)):
            assert shape(plain) == shape(read_yaml("".join(text)))
            read += 1
    assert 1000 < read < 2500
