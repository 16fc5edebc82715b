import math
import random
from collections import Counter

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import gi_cli
from gi_cli.core.merging.hypothesis import Hypothesis
from gi_cli.core.stochastic.similarity import Adaptive, Fixed, Hoeffding
from gi_cli.core.strings import strings_of
from gi_cli.core.trie import PrefixTree
from gi_cli.errors import GiError, Unsuited
from gi_cli.formats.modelfile import dumps, loads
from gi_cli.learners.stochastic.batches import Batch
from gi_cli.learners.stochastic.held_out import MAX_LENGTH, split
from tests.cases import all_strings, cases, check_language

MERGING = ["alergia", "rlips", "clark-thollard", "apfa"]
HIDDEN = loads("""
gi: 1
kind: pfa
start: 0
final: {0: 0.05, 1: 0.1, 2: 0.1}
transitions:
  0: {a: {0: 0.4, 1: 0.4}, b: {2: 0.15}}
  1: {a: {1: 0.1}, b: {1: 0.5, 2: 0.3}}
  2: {a: {2: 0.35}, b: {0: 0.1}, c: {0: 0.25, 2: 0.2}}
""")


def repeated(counts):
    return [text for text, count in counts.items() for _ in range(count)]


def geometric(n, seed):
    rng = random.Random(seed)
    return ["a" + "b" * int(-math.log2(1 - rng.random())) + "c" for _ in range(n)]


def cross_entropy(model, texts):
    return sum(map(sum, model.surprisals(strings_of(texts)))) / len(texts)


@pytest.mark.quick
@cases("alergia", "clark-thollard", "apfa")
def test_cases(case):
    options = {key: value for key, value in case["parameters"].items() if key != "test"}
    for algorithm in [case["learner"], *["rlips"] * (case["learner"] == "alergia")]:
        model = gi_cli.learn(algorithm, repeated(case["counts"]), **options)
        check_language(model, case)
        expected = case.get("expect", {})
        assert model.sizes()["states"] == expected.get("states", model.sizes()["states"])
        for text, probability in expected.get("probability", {}).items():
            assert round(model.probability(text), 4) == probability
            assert math.exp(-cross_entropy(model, [text])) == pytest.approx(probability, abs=1e-3)


@pytest.mark.parametrize(("algorithm", "n"), [("clark-thollard", 30), ("alergia", 100), ("rlips", 100), ("pfa", 100)])
def test_fowlies_automaton_is_recovered(algorithm, n):
    for seed in range(20):
        model = gi_cli.learn(algorithm, geometric(n, seed))
        assert model.sizes()["states"] == 3
        assert list(filter(model.accepts, all_strings("abc", 4))) == ["ac", "abc", "abbc"]


@pytest.mark.parametrize("algorithm", [*MERGING, "pfa"])
def test_a_tiny_sample_is_refused(algorithm):
    with pytest.raises(Unsuited, match=r"(?s)2 strings is too small.*0rev"):
        gi_cli.learn(algorithm, ["ac", "abc"])


@pytest.mark.parametrize("algorithm", [*MERGING, "pfa"])
def test_stopping_has_a_probability(algorithm):
    model = gi_cli.learn(algorithm, repeated({"s a": 90, "s a b": 10}))
    assert model.probability("s a b") == pytest.approx(0.1, abs=0.02)
    assert gi_cli.learn(algorithm, [""] * 50).probability("") == 1


@pytest.mark.parametrize("algorithm", MERGING)
def test_probabilities_are_the_samples_frequencies(algorithm):
    for seed in range(5):
        texts = HIDDEN.generate(200, seed=seed)
        model = gi_cli.learn(algorithm, texts)
        used = Counter()
        for text in texts:
            state = 0
            for symbol in text:
                used[state, symbol] += 1
                state = model.walker().moves(state)[symbol]
            used[state, ""] += 1
        for (state, symbol), count in used.items():
            automaton = model.automaton
            chance = automaton.targets(state, model.numbers[symbol])[0][1] if symbol else automaton.stopping(state)
            assert chance * automaton.visits[state] == pytest.approx(count, rel=1e-4)


def futures(texts, prefix):
    return [text[len(prefix) :] + "$" for text in texts if text.startswith(prefix)]


def share(suffixes, prefix):
    return sum(suffix.startswith(prefix) for suffix in suffixes) / len(suffixes)


def naive_alergia(one, other, alpha):
    """The least margin by which the pairs pass: at the first pair's level, and at the strictest that any can have."""
    roots = (1 / math.sqrt(len(one)) + 1 / math.sqrt(len(other))) / math.sqrt(2)
    gap = max(abs(share(one, symbol) - share(other, symbol)) for symbol in "ab$")
    margins = [[roots * math.sqrt(math.log(2 * k / alpha)) - gap for k in (1, 16)]]
    for symbol in "ab":
        after = [[suffix[1:] for suffix in side if suffix[0] == symbol] for side in (one, other)]
        margins += [naive_alergia(*after, alpha)] if all(after) else []
    return [min(column) for column in zip(*margins, strict=True)]


@pytest.mark.quick
def test_tests_agree_with_naive_ones():
    rng = random.Random(0)
    for _ in range(60):
        texts = [
            lead + text for lead in "ab" for text in all_strings("ab", 3) for _ in range(rng.choice([0, 1, 3, 30]))
        ]
        hypothesis = Hypothesis(PrefixTree(strings_of(texts)))
        one, other = futures(texts, "a"), futures(texts, "b")
        gaps = {s[:i]: abs(share(one, s[:i]) - share(other, s[:i])) for s in {*one, *other} for i in range(1, 5)}
        mu = rng.uniform(0.1, 0.8)
        whole = max(gap for prefix, gap in gaps.items() if prefix.endswith("$"))
        assert Fixed(mu, True).similar(hypothesis, 1, 2) == (whole <= mu / 2)
        assert Fixed(mu, False).similar(hypothesis, 1, 2) == (max(gaps.values()) <= mu / 2)
        bound = math.sqrt((1 / len(one) + 1 / len(other)) / 2 * math.log(2 * 4 / 0.01))
        assert Adaptive(0.01, 4.0).similar(hypothesis, 1, 2) == (max(gaps.values()) <= bound)
        lenient, strict = naive_alergia(one, other, 0.001)
        assert (lenient >= 0) <= Hoeffding(0.001).similar(hypothesis, 1, 2) <= (strict >= 0)


def test_expected_counts_are_the_likelihoods_slopes():
    texts = ["", "ab", "abba", "b", "ab"]
    arcs = np.random.default_rng(0).random((3, 3, 3)).astype(np.float32)
    arcs[-1, :, 1:] = 0

    def likelihood(arcs):
        products = (np.linalg.multi_dot([np.eye(3), *(arcs["ab$".index(s)] for s in text + "$")]) for text in texts)
        return sum(math.log(product[0].sum()) for product in products)

    counts = Batch(strings_of(texts), np.arange(len(texts))).counts(arcs)
    for index in np.ndindex(arcs.shape):
        nudged = arcs.astype(float)
        nudged[index] *= 1 + 1e-6
        assert counts[index] == pytest.approx((likelihood(nudged) - likelihood(arcs.astype(float))) / 1e-6, abs=1e-3)


def test_em_finds_hidden_states():
    texts, fresh = HIDDEN.generate(1200, seed=1), HIDDEN.generate(3000, seed=2)
    model = gi_cli.learn("pfa", texts)
    assert not model.deterministic
    assert all(map(model.accepts, texts))
    excess = [cross_entropy(m, fresh) - cross_entropy(HIDDEN, fresh) for m in (model, gi_cli.learn("alergia", texts))]
    assert excess[0] < min(0.02, excess[1] / 2)


def test_em_repeats_itself_and_keeps_to_its_states():
    texts = HIDDEN.generate(300, seed=3)
    one, other = (gi_cli.learn("pfa", texts, states=3) for _ in range(2))
    assert dumps(one) == dumps(other)
    assert one.sizes()["states"] <= 3


def test_em_has_one_blas_thread_and_keeps_its_model_at_ctrl_c(monkeypatch):
    threads = set()

    def watched(batch, arcs):
        threads.update(pool["num_threads"] for pool in threadpool_info())
        raise KeyboardInterrupt

    monkeypatch.setattr(Batch, "counts", watched)
    texts = HIDDEN.generate(300)
    with threadpool_limits(2):
        model = gi_cli.learn("pfa", texts)
    assert threads <= {1}
    assert model.learned["interrupted"] and all(map(model.accepts, texts))


def test_merging_hurries_at_the_time_limit():
    rng = random.Random(0)
    texts = [f"w{i} w{(i + rng.randrange(2)) % 400}" for i in range(400) for _ in range(40)]
    model = gi_cli.learn("pfa", texts, time_limit=1e-6)
    assert model.learned["cut_short"] and all(map(model.accepts, texts))
    assert model.sizes()["states"] < gi_cli.learn("alergia", texts).sizes()["states"]


def test_trials_use_the_start_of_a_long_string():
    given, held = split(strings_of(["ab" * 1500, "a"] * 10), 0, 100)
    assert {len(word) for word in given.words() + held.words()} == {1, MAX_LENGTH}


def test_em_stops_at_its_time_limit_with_a_model():
    texts = HIDDEN.generate(2000)
    model = gi_cli.learn("pfa", texts, time_limit=1e-6)
    assert model.learned["cut_short"]
    assert all(map(model.accepts, texts))


def test_options():
    texts = HIDDEN.generate(2000)
    assert gi_cli.learn("alergia", texts, states=2).sizes()["states"] == 2
    model = gi_cli.learn("alergia", texts, alpha=0.2, smoothing=0.5)
    assert (model.learned["parameters"]["alpha"], model.smoothing) == (0.2, 0.5)
    with pytest.raises(GiError, match="give one of them"):
        gi_cli.learn("clark-thollard", texts, mu=0.4, delta=0.05)
