from itertools import combinations, pairwise, product
from random import Random

import pytest

import gi_cli
from gi_cli.errors import LimitError
from gi_cli.formats.modelfile import dumps, loads
from gi_cli.learners.contextfree import multiple
from gi_cli.models.mcfg import Mcfg
from gi_cli.models.mcfg_rules import Rule, Variable
from gi_cli.tokens import Tokenizer
from tests.cases import all_strings, cases, check_language, random_strings


def naive_mcfg(sample, dimension, rank):
    """As in the papers: a rule for every way to build a tuple from terminals and at most `rank` disjoint tuples."""
    tuples = {}
    for s in sample:
        for pieces in range(1, dimension + 1):
            for cuts in combinations(range(len(s) + 1), 2 * pieces):
                texts = tuple(s[i:j] for i, j in pairwise((0, *cuts, len(s))))
                tuples[s, tuple(zip(cuts[::2], cuts[1::2], strict=True))] = texts[1::2], texts[::2]
    name = {inside: f"T{number}" for number, (inside, _) in enumerate(tuples.values())}
    first = {}
    for inside, context in tuples.values():
        old, new = name[inside], name[first.setdefault(context, inside)]
        name = {key: new if value == old else value for key, value in name.items()} if old != new else name
    rules = [Rule("S", ((Variable(0, 0),),), (name[s,],)) if s else Rule("S", ((),)) for s in sample]
    for (s, spans), (inside, _) in tuples.items():
        within = [own for t, own in tuples if t == s and all(any(a <= i and j <= b for a, b in spans) for i, j in own)]
        for children in (group for size in range(rank + 1) for group in combinations(within, size)):
            covered = [at for own in children for i, j in own for at in range(i, j)]
            if len(covered) == len(set(covered)):
                begins = {i: Variable(c, p) for c, own in enumerate(children) for p, (i, _) in enumerate(own)}
                parts = tuple(
                    tuple(begins.get(at, s[at]) for at in range(a, b) if at in begins or at not in covered)
                    for a, b in spans
                )
                rules.append(Rule(name[inside], parts, tuple(name[tuples[s, own][0]] for own in children)))
    return Mcfg(rules, "S", Tokenizer())


@cases("mcfg")
def test_cases(case):
    check_language(loads(dumps(gi_cli.learn("mcfg", case["sample"], **case["parameters"]))), case)


@pytest.mark.parametrize(("dimension", "rank"), [*product((1, 2), (1, 2)), (3, 1)])
def test_the_learner_agrees_with_a_naive_version(dimension, rank):
    rng = Random(dimension + 3 * rank)
    for _ in range(12):
        sample = random_strings(rng, "abc", 3, 5 if rank == 1 or dimension == 1 else 4)
        expected = list(naive_mcfg(sample, dimension, rank).members(6))
        for reduce in (True, False):
            model = gi_cli.learn("mcfg", sample, dimension=dimension, rank=rank, reduce=reduce)
            assert list(model.members(6)) == expected, sample
            assert [tuple(s) for s in all_strings("abc", 4) if model.accepts(s)] == [w for w in expected if len(w) < 5]


@pytest.mark.quick
def test_three_counts_are_kept_equal():
    model = gi_cli.learn("mcfg", ["axbyc", "aaxbbycc"])
    assert model.accepts("a" * 100 + "x" + "b" * 100 + "y" + "c" * 100)
    assert all(map(model.accepts, model.generate(20)))


def test_a_small_finite_language_is_listed():
    assert [rule.text() for rule in gi_cli.learn("mcfg", ["aaaaaa"]).rules] == ['S("a" "a" "a" "a" "a" "a")']


def test_too_many_rules_are_refused(monkeypatch):
    monkeypatch.setattr(multiple, "MAX_RULES", 10)
    with pytest.raises(LimitError, match="more than 10 rules"):
        gi_cli.learn("mcfg", ["abc", "aabbcc"])
