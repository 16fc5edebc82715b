from itertools import islice, product
from random import Random

import pytest

from gi_cli.errors import GiError
from gi_cli.formats.modelfile import dumps, loads
from gi_cli.models.mcfg import Mcfg
from gi_cli.models.mcfg_rules import Rule, Variable
from gi_cli.tokens import Tokenizer
from tests.grammars import all_words

COPY = """gi: 1
kind: mcfg
start: S
rules: |
  S(x y) <- A(x, y)  # the copy language
  A(ε, ε)
  A("a" x, "a" y) <- A(x, y)
  A("b" x, "b" y) <- A(x, y)
"""


def random_mcfg(rng):
    dimensions = {"S": 1, "A": 2, "B": rng.randint(1, 3)}
    rules = []
    for head in [*dimensions, *rng.choices(list(dimensions), k=5)]:
        children = tuple(rng.choices(list(dimensions), k=rng.choice([0, 1, 1, 2]) if len(rules) > 2 else 0))
        items = [Variable(c, p) for c, name in enumerate(children) for p in range(dimensions[name])]
        items += rng.choices("ab", k=rng.randint(0, 2))
        rng.shuffle(items)
        parts = [[] for _ in range(dimensions[head])]
        for item in items:
            rng.choice(parts).append(item)
        rules.append(Rule(head, tuple(map(tuple, parts)), children))
    return Mcfg(rules, "S", Tokenizer())


def naive_language(model, length):
    tuples, before = {name: set() for name in model.dimensions}, -1
    while before < (before := sum(map(len, tuples.values()))):
        for rule in model.rules:
            made = [rule.apply(values) for values in product(*(tuples[name] for name in rule.children))]
            tuples[rule.head] |= {value for value in made if sum(map(len, value)) <= length}
    return {word for (word,) in tuples["S"]}


def test_parsing_listing_and_generating_agree_with_a_naive_closure():
    rng, words = Random(0), all_words("ab", 4)
    for _ in range(60):
        model = loads(dumps(random_mcfg(rng)))
        language = naive_language(model, 4)
        expected = [word for word in words if word in language]
        assert list(model.members(4)) == list(filter(model.member, words)) == expected, dumps(model)
        assert all(model.derivation(word).accepted for word in expected[:3])
        assert set(islice(model.random_members(rng, 4), 10)) <= language
        assert len(model.tables()) == 2 and model.graph().nodes


@pytest.mark.quick
def test_the_copy_language(gi, tmp_path):
    (tmp_path / "m.yaml").write_text(COPY)
    assert gi("accept", "m.yaml", "abbabb", "abba", "ε").out == "accept\tabbabb\nreject\tabba\naccept\tε\n"
    assert gi("accept", "m.yaml", "abb" * 100).status == 0
    status, out, err = gi("parse", "m.yaml", "abab")
    assert (status, err) == (0, "") and "A(ab, ab)" in out


def test_other_parses_are_mentioned():
    assert loads(COPY + '  S("a" "a")\n').derivation(("a", "a")).note


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("S -> a", "a rule looks like"),
        ("S(a)", "neither a symbol"),
        ("S(x x y) <- A(x, y)", "neither a symbol"),
        ("S(x) <- A(x, y)", "y is not used"),
        ("S(x) <- A(x, x)", "a new variable"),
        ("S(x) <- A(x)", "A has 1 string"),
        ("S(x) <- B(x)", "has no rules"),
    ],
)
def test_a_faulty_rule_is_named_by_its_line(line, cause):
    with pytest.raises(GiError, match=f"^the model:9: .*{cause}"):
        loads(f"{COPY}  {line}\n")
