from collections import Counter
from itertools import combinations
from random import Random

import pytest

import gi_cli
from gi_cli.errors import GiError, LimitError, Unsuited
from gi_cli.models.cfg import Cfg
from gi_cli.models.rules import Nonterminal
from gi_cli.tokens import Tokenizer
from tests.cases import SAMPLES, cases, check_language, random_strings
from tests.grammars import grammar


def spans(sentence):
    return combinations(range(len(sentence) + 1), 2)


def naive_grammar(sample, substrings, alike):
    """Unite the pairs that are `alike`, close under concatenation, and write a rule for every split."""
    name = {w: w for w in substrings}
    splits = [(w, w[:i], w[i:]) for w in substrings for i in range(1, len(w))]
    while alike:
        for u, v in alike:
            old, new = name[u], name[v]
            name = {w: new if c == old else c for w, c in name.items()}
        heads = {(name[u], name[v]): w for w, u, v in splits}
        alike = [(w, other) for w, u, v in splits if name[other := heads[name[u], name[v]]] != name[w]]
    rules = {"S": [[Nonterminal(name[w])] if w else [] for w in sample if w in name or not w]}
    for w in substrings:
        bodies = [[Nonterminal(name[w[:i]]), Nonterminal(name[w[i:]])] for i in range(1, len(w))]
        rules.setdefault(name[w], []).extend(bodies or [[w]])
    return Cfg(rules, "S", Tokenizer()), len(set(name.values()))


def check_against(naive, classes, algorithm, sample, **options):
    expected = list(naive.members(7))
    canonical = gi_cli.learn(algorithm, sample, reduce=False, **options)
    reduced = gi_cli.learn(algorithm, sample, **options)
    assert reduced.learned["classes"] == classes, sample
    assert list(canonical.members(7)) == list(reduced.members(7)) == expected, sample
    assert reduced.reduced().sizes() == reduced.sizes(), sample  # neither step of the reduction applies any more


@pytest.mark.quick
@cases("subst", "klsubst", "nts")
def test_cases(case):
    sample = case.get("sample") or list(Counter(case["counts"]).elements())
    model = gi_cli.learn(case["learner"], sample, **case["parameters"])
    check_language(model, case)
    expect = case.get("expect", {})
    assert model.learned["classes"] == expect.get("classes", model.learned["classes"])
    assert model.sizes()["rules"] == len(expect.get("rules", range(model.sizes()["rules"])))


def test_the_reduced_rules():
    def rules(model):
        return {name: set(bodies) for name, bodies in model.rules.items()}

    assert rules(gi_cli.learn("subst", ["c", "acb", "aacbb"])) == rules(grammar(S="aSb|c"))
    assert rules(gi_cli.learn("subst", ["aaaa", "cba"])) == rules(grammar(S="Aa|aA", A="aaa|cb"))
    assert rules(gi_cli.learn("subst", ["", "a", "b"])) == rules(grammar(S="|a|b"))
    assert rules(gi_cli.learn("subst", [""])) == rules(grammar(S=""))


def test_the_canonical_rules_are_named_by_their_strings():
    rules = gi_cli.learn("subst", ["c", "acb"], reduce=False).rules
    assert rules["[ac]"] == [(Nonterminal("[a]"), Nonterminal("[c]"))]
    assert list(rules) == ["[c]", "[a]", "[cb]", "[ac]", "[b]"]


@pytest.mark.parametrize(("k", "l"), [(0, 0), (1, 1), (1, 0), (0, 2)])
def test_klsubst_agrees_with_a_naive_version(k, l):  # noqa: E741
    rng = Random(k + 2 * l)
    for _ in range(120):
        sample = random_strings(rng, rng.choice(["ab", "abc", "abcd"]), 5, 7)
        found = [(s[i:j], (s[: i + k], s[j - l :])) for s in sample for i, j in spans(s) if j - i >= k + l]
        alike = [(u, v) for (u, c), (v, d) in combinations(found, 2) if c == d]
        substrings = sorted({s[i:j] for s in sample for i, j in spans(s)})
        check_against(*naive_grammar(sample, substrings, alike), "klsubst", sample, k=k, l=l)


def test_nts_agrees_with_a_naive_version():
    rng = Random(0)
    for _ in range(100):
        sample = ["a"] * 4 + [s for s in random_strings(rng, "abc", 8, 5) for _ in range(rng.randint(1, 6))]
        contexts = {}
        for s in sample:
            for i, j in spans(s):
                contexts.setdefault(s[i:j], Counter())[s[:i], s[j:]] += 1
        shares = {w: {c: n / row.total() for c, n in row.items()} for w, row in contexts.items() if row.total() >= 4}
        alike = [
            (u, v)
            for (u, p), (v, q) in combinations(shares.items(), 2)
            if p.keys() & q.keys() and all(abs(p.get(c, 0) - q.get(c, 0)) < 0.4321 for c in p | q)
        ]
        check_against(*naive_grammar(sample, list(shares), alike), "nts", sample, min_count=4, threshold=0.4321)


def test_nts_says_what_it_cannot_use(gi):
    with pytest.raises(Unsuited, match="lower --min-count"):
        gi_cli.learn("nts", ["ab", "aabb"])
    assert "rejects 1 of the 101 samples" in gi("learn", "--algo", "nts", "-", stdin="ab\n" * 100 + "c\n").err


def test_fowlies_examples_overgenerate(gi):
    gi("learn", "--algo", "subst", "--lowercase", "--split-punctuation", SAMPLES / "jayne.txt", "-o", "m.yaml")
    assert gi("accept", "m.yaml", "They built a statue of he.").status == 0
    assert gi("accept", "m.yaml", "Mal shot he.").status == 1


def test_a_collapse_is_reported_with_its_chain(gi):
    text = "a x\nb x\ny b\ny c\nc z\nd z\nw d\nw e\na a a\n"
    err = gi("learn", "--algo", "subst", "-", stdin=text).err
    assert "one giant class" in err and '"a" = "b": both occur in "□ x"' in err
    assert "giant" not in gi("learn", "--algo", "subst", "-", stdin="c\nacb\n").err


@pytest.mark.parametrize("algorithm", ["subst", "klsubst", "nts", "mcfg"])
def test_a_long_sentence_is_refused_and_never_dropped_silently(gi, algorithm):
    sample = ["ab"] * 100 + ["ab" * 50_000]
    with pytest.raises(LimitError, match=r"101: .*100,000 symbols.*\n--max-length 2 "):
        gi_cli.learn(algorithm, sample)
    status, _, err = gi("learn", "--algo", algorithm, "--max-length", 2, "-", stdin="\n".join(sample))
    assert status == 0 and "left out 1 sentence of more than 2 symbols" in err
    with pytest.raises(GiError, match="raise --max-length"):
        gi_cli.learn(algorithm, sample, max_length=1)
