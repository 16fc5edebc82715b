import random
from itertools import combinations

import pytest

import gi_cli
from gi_cli.formats.samples import read_samples
from gi_cli.learners import registry
from tests.cases import SAMPLES, all_strings, cases, check_language, random_strings

STRINGS = all_strings("abc", 6)


def language(model):
    """By each route that a model has: one at a time, in bulk, listed, and as an automaton."""
    members = [text for text in STRINGS if model.accepts(text)]
    verdicts = model.verdicts(read_samples([STRINGS]).strings)
    assert [text for text, verdict in zip(STRINGS, verdicts, strict=True) if verdict] == members
    assert ["".join(word) for word in model.members(6)] == members
    assert ["".join(word) for word in model.to_dfa().members(6)] == members
    assert all(map(model.accepts, model.generate(10)))
    assert all(model.reason(tuple(text)) for text in STRINGS[:121] if text not in members)
    return members


@pytest.mark.quick
@cases("finite", "ngram", "krev")
def test_case(case):
    model = gi_cli.learn(case["learner"], case["sample"], **case["parameters"])
    check_language(model, case)
    if "expect" in case:
        assert model.sizes()["states"] == case["expect"]["states"]


def windows(text, n):
    padded = "<" * (n - 1) + text + ">" * (n - 1)
    return frozenset(padded[i : i + n] for i in range(len(padded) - n + 1))


def subsequences(text, n):
    return {part for length in range(n + 1) for part in combinations(text, length)}


def naive_factors(sample, factors):
    stored = set().union(*map(factors, sample))
    return [text for text in STRINGS if factors(text) <= stored and set(text) <= set("".join(sample))]


def naive_reversible(sample, k):
    """Angluin's rules on the prefix tree, applied one merge at a time until none does."""
    arcs = {(text[:i], text[i], text[: i + 1]) for text in sample for i in range(len(text))}
    finals = set(sample)
    while True:
        states = sorted(finals | {""} | {arc[0] for arc in arcs} | {arc[2] for arc in arcs})
        leaders = {state: {""} for state in states}
        for _ in range(k):
            leaders = {q: {w + a for p, a, to in arcs if to == q for w in leaders[p]} for q in states}
        into = {q: {(p, a) for p, a, to in arcs if to == q} for q in states}
        out = {q: {(a, to) for p, a, to in arcs if p == q} | ({"end"} if q in finals else set()) for q in states}
        pairs = [
            (p, q)
            for p, q in combinations(states, 2)
            if into[p] & into[q] or (out[p] & out[q] and leaders[p] & leaders[q])
        ]
        if not pairs:
            break
        kept, lost = pairs[0]
        arcs = {(kept if p == lost else p, a, kept if to == lost else to) for p, a, to in arcs}
        finals = {kept if q == lost else q for q in finals}
    step = {(p, a): to for p, a, to in arcs}
    reached = {"": ""}
    for text in STRINGS[1:]:
        reached[text] = step.get((reached[text[:-1]], text[-1]))
    return [text for text in STRINGS if reached[text] in finals]


@pytest.mark.parametrize("seed", range(25))
def test_learners_match_naive_versions(seed):
    rng = random.Random(seed)
    sample = random_strings(rng, rng.choice(["ab", "abc"]))
    n = rng.randint(1, 3)
    assert language(gi_cli.learn("finite", sample)) == [text for text in STRINGS if text in sample]
    assert language(gi_cli.learn("ngram", sample, n=n)) == naive_factors(sample, lambda text: windows(text, n))
    assert language(gi_cli.learn("sp", sample, n=n)) == naive_factors(sample, lambda text: subsequences(text, n))
    sets = {windows(text, n) for text in sample}
    assert language(gi_cli.learn("lt", sample, n=n)) == [text for text in STRINGS if windows(text, n) in sets]
    tier = "".join(sorted(set("".join(sample))))[:2]
    on_tier = naive_factors(sample, lambda text: windows("".join(a for a in text if a in tier), n))
    assert language(gi_cli.learn("tsl", sample, n=n, tier=tier)) == on_tier


@pytest.mark.parametrize("k", [0, 1, 2])
def test_reversible_matches_angluin_with_and_without_steps(k):
    rng = random.Random(k)
    for _ in range(40):
        sample = random_strings(rng, rng.choice(["ab", "abc"]), most=5)
        model = gi_cli.learn("krev", sample, k=k)
        assert ["".join(word) for word in model.members(6)] == naive_reversible(sample, k)
        stepped = registry.fit("krev", read_samples([sample]), registry.Run(step=lambda step: None), k=k)
        assert (
            stepped.fields() == model.fields() == model.minimal(model.automaton, model.symbols, model.tokens).fields()
        )


@pytest.mark.parametrize("algorithm", ["finite", "ngram", "0rev", "krev", "sp", "lt"])
def test_more_data_never_shrinks_the_language(algorithm):
    rng = random.Random(1)
    for _ in range(20):
        sample = random_strings(rng)
        larger = gi_cli.learn(algorithm, sample + random_strings(rng))
        assert all(map(larger.member, gi_cli.learn(algorithm, sample).members(5)))


def test_tier_is_learned():
    harmonic = [
        text
        for text in all_strings("sSa", 5)
        if "sS" not in text.replace("a", "") and "Ss" not in text.replace("a", "")
    ]
    model = gi_cli.learn("tsl", harmonic)
    assert model.tier == ("S", "s")
    assert model.accepts("saaaaaaas") and not model.accepts("saaaaaaaS")
    assert model.view("forbidden")[0].rows == [("Ss",), ("sS",)]


def test_vowel_harmony():
    model = gi_cli.learn("tsl", SAMPLES / "finnish.txt", tier="aouäöy")
    assert model.accepts("kylällä") and not model.accepts("kylalla")


@pytest.mark.parametrize("algorithm", ["finite", "ngram", "0rev", "krev", "sp", "tsl", "lt"])
def test_one_very_long_sample(algorithm):
    text = "".join(random.Random(0).choices("abcd", k=100_000))
    assert gi_cli.learn(algorithm, [text]).accepts(text)


def test_steps_follow_fowlies_figures(gi, tmp_path):
    assert gi("learn", "--algo", "0rev", SAMPLES / "optional.txt", "--steps", "steps").status == 0
    assert (tmp_path / "steps/steps.txt").read_text().splitlines() == [
        "0. The prefix tree.",
        "1. Merge 3 and 4: both are final.",
        '2. Merge 1 and 2: both reach one state on "c".',
    ]
    assert ">1/2<" in (tmp_path / "steps/step-002.svg").read_text()
