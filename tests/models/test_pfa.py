import json
import math
import pickle
import random
from collections import Counter
from functools import cache

import pytest

import gi_cli
from gi_cli.analysis.comparison import compare
from gi_cli.core.stochastic.weighted import Builder
from gi_cli.core.strings import strings_of
from gi_cli.errors import GiError
from gi_cli.formats.modelfile import dumps, loads
from gi_cli.learners.stochastic.mixture import mixed
from gi_cli.models.pfa import Pfa
from gi_cli.tokens import Tokenizer
from tests.cases import AWKWARD, all_strings

STRINGS = all_strings("ab", 6)


def written(final, transitions, more=""):
    return loads(f"gi: 1\nkind: pfa\nstart: 0\nfinal: {final}\ntransitions: {transitions}\n{more}")


def random_pfa(seed):
    """Deterministic for an even seed."""
    rng = random.Random(seed)
    builder = Builder(3)
    for state in range(3):
        builder.stop[state] = float(rng.choice([0, 0, 2, 5]) + (state == 2))
        builder.add(state, 0, min(state + 1, 2), float(rng.randint(1, 9)))
        for target in rng.sample(range(3), 1 + seed % 2) if state == 0 or rng.random() < 0.6 else ():
            builder.add(state, 1, target, float(rng.randint(1, 9)))
    return Pfa(builder.from_counts(), "ab", Tokenizer(), rng.choice([0.01, 3.0]))


def naive_probability(model, text):
    @cache
    def rest(state, text):
        if not text:
            return model.automaton.stopping(state)
        arcs = model.automaton.arcs(state)
        return sum(chance * rest(after, text[1:]) for code, after, chance in arcs if model.symbols[code] == text[0])

    return rest(0, text)


@pytest.mark.quick
@pytest.mark.parametrize("seed", range(8))
def test_a_model_agrees_with_the_sum_over_paths(seed):
    model = random_pfa(seed)
    chances = {text: naive_probability(model, text) for text in STRINGS}
    members = [text for text in STRINGS if chances[text]]
    assert list(map(model.probability, STRINGS)) == pytest.approx(list(chances.values()))
    assert list(filter(model.accepts, STRINGS)) == list(map("".join, model.members(6))) == members
    assert list(model.verdicts(strings_of(STRINGS))) == [text in members for text in STRINGS]
    assert [text for text in STRINGS if model.derivation(tuple(text)).accepted] == members
    assert all("expects" in model.reason(tuple(text)) for text in STRINGS if text not in members)
    plain = Pfa(model.automaton, "ab", Tokenizer(), 0.0)
    for text, surprisals in zip(members, plain.surprisals(strings_of(members)), strict=True):
        assert math.exp(-sum(surprisals)) == pytest.approx(chances[text], rel=1e-5)
    assert dumps(loads(dumps(model))) == dumps(pickle.loads(pickle.dumps(model))) == dumps(model)


@pytest.mark.parametrize("seed", range(8))
def test_each_smoothed_prediction_sums_to_one(seed):
    model = random_pfa(seed)
    for prefix in all_strings("abx", 4):
        found = model.surprisals(strings_of(prefix + ending for ending in ["", *"abx"]))
        assert sum(math.exp(-surprisals[len(prefix)]) for surprisals in found) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("max_length", [None, 3])
def test_generate_follows_the_distribution(max_length):
    model = random_pfa(1)
    counts = Counter(model.generate(4000, max_length=max_length))
    short = all_strings("ab", 3)
    total = sum(map(model.probability, short)) if max_length else 1
    assert [counts[text] / 4000 for text in short] == pytest.approx(
        [model.probability(text) / total for text in short], abs=0.025
    )


def test_generate_finds_a_short_string_however_rare():
    model = written("{1: 1.0e-9}", "{0: {a: {1: 1}}, 1: {b: {1: 1}}}")
    assert set(model.generate(3, max_length=2)) <= {"a", "ab"}
    assert model.generate(3, max_length=0) == []


def test_compare_finds_a_shortest_difference():
    for seed in range(40):
        one, other = random_pfa(seed), random_pfa(seed + 100)
        differing = (s for s in STRINGS if not math.isclose(one.probability(s), other.probability(s)))
        assert compare(one, other)[:2] == (False, tuple(next(differing)))


def test_compare_sees_through_the_shape():
    loop = written("{0: 0.5}", "{0: {a: {0: 0.5}}}")
    unrolled = written("{0: 0.5, 1: 0.5}", "{0: {a: {1: 0.5}}, 1: {a: {0: 0.5}}}")
    split = written("{0: 0.5, 1: 0.5}", "{0: {a: {0: 0.2, 1: 0.3}}, 1: {a: {0: 0.5}}}")
    late = written("{0: 0.5, 1: 0.5, 2: 0.6}", "{0: {a: {1: 0.5}}, 1: {a: {2: 0.5}}, 2: {a: {0: 0.4}}}")
    assert compare(loop, unrolled).equal and compare(loop, split).equal
    assert compare(split, late).witness == compare(loop, late).witness == ("a", "a")
    assert compare(split, gi_cli.learn("0rev", ["", "a"])).equal


def test_a_mixture_is_the_weighted_sum():
    one, other = random_pfa(0), random_pfa(1)
    model = Pfa(mixed([one.automaton, other.automaton], [0.25, 0.75], 5), "ab", Tokenizer(), 1.0)
    expected = [0.25 * one.probability(text) + 0.75 * other.probability(text) for text in STRINGS]
    assert list(map(model.probability, STRINGS)) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("final", "transitions", "more", "message"),
    [
        ("{1: 1}", "{0: {a: {1: 0.55}}}", "", r":5: .*state '0'.* sum to 0\.55"),
        ("{1: 1}", "{0: {a: {2: 1}}}", "", "state '2' is under neither"),
        ("{1: 1}", "{0: {a: 1}}", "", "next states with their probabilities"),
        ("[1]", "{0: {a: {1: 1}}}", "", "expected a map"),
        ("{0: 0.5}", "{0: {a: {1: 0.5}}, 1: {a: {1: 1}}}", "", "no string can end once it is in state '1'"),
        ("{0: nan}", "{}", "", "a number from 0 to 1"),
        ("{0: 1}", "{}", "smoothing: 1", "`visits` is missing"),
        ("{}", "{}", "", "sum to 0,"),
    ],
)
def test_a_faulty_file_is_refused(final, transitions, more, message):
    with pytest.raises(GiError, match=message):
        written(final, transitions, more)


def test_awkward_symbols_survive():
    model = gi_cli.learn("alergia", [AWKWARD] * 50, tokens="list")
    assert loads(dumps(model)).probability(AWKWARD) == 1


def test_the_picture_folds_rare_states_and_weighs_traffic():
    model = gi_cli.learn("apfa", ["abc"] * 9000 + ["adc"] * 1000 + ["xyzuvwxyzuvwxyz"] * 10)
    graph = model.graph()
    weights = {edge.label: edge.weight for edge in graph.edges}
    assert graph.nodes[-1].label.endswith(" rare states")
    assert weights["a (0.999)"] > weights["x (0.001)"]


def test_score_marks_the_fault_and_spares_a_long_trace(gi, tmp_path):
    rng = random.Random(0)
    model = gi_cli.learn("alergia", ["s" + "ab" * int(rng.expovariate(0.3)) + "e" for _ in range(300)])
    model.save(tmp_path / "m.yaml")
    traces = ["s" + "ab" * 500 + "e", "sabe", "s" + "ab" * 20 + "b" + "ab" * 20 + "e", "sabxabe", "sab"]
    records = [json.loads(line) for line in gi("score", "m.yaml", *traces, "--json", "--oddest", 9).out.splitlines()]
    assert {record["id"]: record["fault"] for record in records[:3]} == {3: 42, 4: 4, 5: 4}
    assert records[-1]["id"] == 1
    assert all(record["logprob"] == pytest.approx(-sum(record["surprisals"])) for record in records)
    assert all(sorted(record["surprisals"])[-2] < 2 for record in records)  # one fault, one surprise
    assert "s a b »x« a b …" in gi("score", "m.yaml", *traces, "--oddest", 3).out
    assert "surprisal" in gi("score", "m.yaml", "sabe", "--symbols").out
    number, text = gi("score", "m.yaml", "se").out.split("\t")
    assert (float(number), text) == (pytest.approx(math.log(model.probability("se")), abs=1e-3), "se\n")


def test_score_needs_probabilities(gi, tmp_path):
    gi_cli.learn("0rev", ["ac"]).save(tmp_path / "m.yaml")
    status, out, err = gi("score", "m.yaml", "ac")
    assert (status, out) == (2, "") and "no probabilities" in err
