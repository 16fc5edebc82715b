import random

import pytest

import gi_cli
from gi_cli.errors import GiError
from gi_cli.formats.modelfile import dumps, loads
from gi_cli.learners.lattice import search
from samples import languages
from tests.cases import all_strings, cases, check_language, random_strings
from tests.grammars import random_grammar

BOTH = pytest.mark.parametrize("algorithm", ["cbfg", "dlg"])
SIX = [("", ""), ("", "b"), ("", "abb"), ("a", ""), ("aab", ""), ("", "ab")]


@cases("cbfg", "dlg")
def test_case(case):
    given = case["parameters"]
    oracle = getattr(languages, case["oracle"].replace("-", "_"))
    model = gi_cli.learn(
        case["learner"], case.get("text"), oracle=oracle, strings=given.get("K"), contexts=given.get("F")
    )
    model = loads(dumps(model))
    check_language(model, case)
    if given and "expect" in case:
        expect, sizes = case["expect"], model.sizes()
        assert sizes["concepts"] == expect["concepts"]
        assert sizes["edges"] == expect.get("hasse_edges", sizes["edges"])
        assert model.is_closed == expect.get("closed_under_concatenation", model.is_closed)
        if "intents" in expect:
            lattice = model.lattice

            def contexts(concept):
                return [name.replace("ε", "")[1:-1].split(", ") for name in lattice.intent(concept)]

            assert sorted(map(contexts, lattice.concepts)) == expect["intents"]
            a, b, times = lattice.concept_of("a"), lattice.concept_of("b"), lattice.concatenate
            assert contexts(times(a, times(a, b))) == expect["a(ab)"]
            assert contexts(times(times(a, a), b)) == expect["(aa)b"]


@pytest.mark.parametrize(("algorithm", "grows_with"), [("cbfg", "strings"), ("dlg", "contexts")])
def test_monotonicity_lemmas(algorithm, grows_with):
    """More of one of K and F gives a larger language, and more of the other a smaller."""
    rng = random.Random(1)
    strict = set()
    for _ in range(60):
        oracle = rng.choice([languages.dyck, languages.anbn0, languages.abstar, languages.palindromes])
        short = all_strings("ab", 2)
        pools = {"strings": all_strings("ab", 3), "contexts": [(left, right) for left in short for right in short]}
        chosen = {key: rng.sample(pool, 6) for key, pool in pools.items()}

        def language(options, oracle=oracle):
            return set(gi_cli.learn(algorithm, oracle=oracle, alphabet="ab", **options).members(6))

        before = language(chosen)
        for key, pool in pools.items():
            after = language(chosen | {key: chosen[key] + rng.sample(pool, 8)})
            assert before <= after if key == grows_with else after <= before
            strict |= {key} if before != after else set()
    assert strict == {"strings", "contexts"}


@BOTH
def test_dyck_from_200_sentences_in_few_queries(algorithm):
    rng = random.Random(0)
    sentences = set()
    while len(sentences) < 200:
        if languages.dyck(w := "".join(rng.choices("ab", k=2 * rng.randint(1, 10)))):
            sentences.add(w)
    model = gi_cli.learn(algorithm, sorted(sentences), oracle=languages.dyck)
    assert model.learned["queries"] <= 20_000
    assert list(map("".join, model.members(14))) == list(filter(languages.dyck, all_strings("ab", 14)))


@BOTH
def test_any_target_gives_a_grammar_that_fits_the_sample(algorithm, monkeypatch):
    monkeypatch.setattr(search, "RANDOM_TESTS", 20)
    monkeypatch.setattr(search, "OWN_RANDOM", 0)
    monkeypatch.setattr(search, "OWN_SHORTEST", 40)
    rng = random.Random(4)
    for _ in range(25):
        target = rng.choice([random_grammar(rng), gi_cli.learn("finite", random_strings(rng, "ab"))])
        sentences = ["".join(word) for word in target.members(5) if word][:5]
        if sentences:
            model = gi_cli.learn(algorithm, sentences, oracle=target)
            assert all(map(model.accepts, sentences))
            assert all(map(target.member, list(model.members(6))[:40]))


def test_contexts_come_from_beyond_the_rejected_sentence():
    """Clark's naive algorithm stalls here: with aab and abb in K, no context of ab lets a ∘ b be a sentence."""
    from gi_cli.learners.lattice.dlg import _Search
    from gi_cli.learners.table import ContextTable, contexts
    from gi_cli.oracles import open_oracle
    from gi_cli.tokens import Tokenizer

    word = ("a", "b")
    with open_oracle(languages.anbn1, Tokenizer()) as oracle:
        stalled = _Search(
            oracle, ContextTable(oracle, map(tuple, ["", "a", "b", "ab", "aab", "abb"]), contexts([word]))
        )
        for _ in range(2):
            if not stalled.written().member(word):
                stalled.admit(stalled.written(), word)
        assert stalled.written().member(word)
        assert len(stalled.table.contexts) > len(contexts([word]))


@pytest.mark.parametrize("algorithm", ["dlg", "lattice"])
def test_close_grows_the_strings(algorithm):
    told = []
    options = {"strings": ["a", "b"], "contexts": SIX, "oracle": languages.anbn0}
    assert not gi_cli.learn(algorithm, **options).is_closed
    assert gi_cli.learn(algorithm, close=True, tell=told.append, **options).is_closed
    assert "--close added ab" in told[1]


@BOTH
def test_limits_give_the_best_grammar_so_far(algorithm, monkeypatch):
    told = []
    sentences = ["ab", "aabb", "aaabbb"]
    model = gi_cli.learn(algorithm, sentences, oracle=languages.anbn1, max_queries=30, tell=told.append)
    assert model.learned["queries"] <= 30
    assert "best model so far" in told[-1]
    monkeypatch.setattr(search, "MAX_CELLS", 20)
    gi_cli.learn(algorithm, sentences, oracle=languages.anbn1, tell=told.append)
    assert "still wrong at the limit" in "".join(told)


@BOTH
@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (None, {"alphabet": "ab"}, "give a sample"),
        ([""], {}, "non-empty sentence"),
        (None, {"strings": ["a"]}, "both --strings and --contexts"),
        (["ab"], {"contexts": [("λ", "b")]}, "write the empty string as"),
        (["ab" * 60], {}, "takes up to 100"),
    ],
)
def test_refusals(algorithm, data, options, message):
    with pytest.raises(GiError, match=message):
        gi_cli.learn(algorithm, data, oracle=languages.dyck, **options)


@BOTH
def test_the_search_stops_at_a_default_number_of_queries(algorithm, monkeypatch):
    monkeypatch.setattr(search, "DEFAULT_QUERIES", 50)
    assert gi_cli.learn(algorithm, ["ab", "aabb"], oracle=languages.dyck).learned["queries"] == 2 + 50


@BOTH
def test_listing_a_finite_language_ends(algorithm):
    sample = ["abc", "dbc", "efg", "hijk", "alm"]
    assert set(map("".join, gi_cli.learn(algorithm, sample, oracle=sample.__contains__).members())) == set(sample)
