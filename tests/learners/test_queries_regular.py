import random
import re

import pytest

import gi_cli
from benchmarks.queries import random_dfa
from gi_cli.core.conjecture import completed
from gi_cli.formats import regex
from gi_cli.formats.rows import Reading
from gi_cli.formats.samples import read_samples
from gi_cli.learners import registry
from gi_cli.learners.entry import Run
from gi_cli.oracles import open_oracle
from gi_cli.tokens import Tokenizer
from samples import languages
from tests.cases import SAMPLES, all_strings, cases, check_language

both = pytest.mark.parametrize("algorithm", ["lstar", "kv"])


@both
@cases("lstar")
def test_a_given_table_is_closed(case, algorithm):
    model = gi_cli.learn(algorithm, oracle=languages.abstar, alphabet=case["alphabet"], **case["parameters"])
    check_language(model, case)
    has_sink = len(model.automaton.symbol) < 2 * model.sizes()["states"]
    assert model.sizes()["states"] + has_sink == case["expect"]["states_with_sink"]
    assert model.learned["equivalence"] == "none"


def test_an_inconsistent_table_gains_a_suffix():
    model = gi_cli.learn("lstar", oracle=lambda text: text == "aaa", prefixes=["a", "aa", "aaa"])
    assert model.sizes()["states"] == 4 and list(model.members(4)) == [("a", "a", "a")]


@pytest.mark.quick
@both
def test_random_automata_are_learned_exactly(algorithm):
    rng = random.Random(0)
    for seed in range(25):
        target = random_dfa(rng.randint(1, 25), rng.randint(1, 4), seed, accepting=rng.choice([0.1, 0.5, 1]))
        model = gi_cli.learn(algorithm, oracle=target)
        assert gi_cli.compare(model, target).equal and model.learned["equivalence"] == "exact"


def test_a_difference_is_a_shortest_one():
    for seed in range(60):
        one, other = random_dfa(4, 2, seed, accepting=0.3), random_dfa(4, 2, seed + 100, accepting=0.3)
        naive = [text for text in all_strings("ab", 8) if one.accepts(text) != other.accepts(text)]
        ours, theirs = (completed(model.automaton, model.numbers, ("a", "b")) for model in (one, other))
        word = ours.difference(theirs)
        assert (word is None and not naive) or ("".join(word) in naive and len(word) == len(naive[0]))


def test_kv_asks_about_log_n_queries_a_transition():
    assert gi_cli.learn("kv", oracle=random_dfa(128, 10, 0)).learned["queries"] < 128 * 10 * 7.2


@both
@pytest.mark.parametrize(
    ("pattern", "alphabet", "sample"),
    [
        (r"-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?", "0123456789.e+-", []),
        (r"([01]\d|2[0-3]):[0-5]\d", "0123456789", ["10:30"]),
        ("[ab]{0,20}", "ab", []),
        ("(a{70})*", "a", ["a" * 70]),
    ],
)
def test_a_black_box_is_learned_beyond_the_exhaustive_length(algorithm, pattern, alphabet, sample):
    lines = []
    model = gi_cli.learn(
        algorithm, sample or None, oracle=lambda w: bool(re.fullmatch(pattern, w)), alphabet=alphabet, tell=lines.append
    )
    assert gi_cli.compare(model, regex.read(pattern, Tokenizer())).equal
    assert any("tested, not proved" in line for line in lines)


def test_negative_samples_are_tested():
    odd = "abbabaabbaababbab"
    assert not gi_cli.learn("kv", ["a"], negative=[odd], oracle=lambda text: text != odd).accepts(odd)


def test_a_language_that_is_not_regular_ends_and_says_so():
    lines = []
    model = gi_cli.learn("kv", oracle=languages.anbn0, alphabet="ab", tell=lines.append)
    assert model.learned["equivalence"] == "failed" and any("not regular" in line for line in lines)


@both
def test_any_query_limit_gives_a_model(algorithm):
    target = random_dfa(12, 2, 3)
    for limit in range(1, 45):
        model = gi_cli.learn(algorithm, oracle=target, max_queries=limit)
        assert model.learned["queries"] <= limit
        assert model.learned["equivalence"] == "unfinished" or gi_cli.compare(model, target).equal


def test_the_time_limit_gives_a_model():
    assert gi_cli.learn("kv", oracle=languages.palindromes, alphabet="ab", time_limit=0.05).learned["cut_short"]


def test_jobs_do_not_change_the_model(gi):
    flags = ["--oracle-cmd", "grep -Eqx a*b", "--alphabet", "ab", "--equivalence-length", "3", "--max-queries", "60"]
    one, two = (gi("learn", "--algo", "kv", *flags, "--jobs", jobs) for jobs in (1, 2))
    assert one == two and one.status == 0 and "best model so far" in one.err


def test_an_oracle_needs_an_alphabet(gi):
    status, _, err = gi("learn", "--algo", "kv", "--oracle-py", f"{SAMPLES}/languages.py:abstar")
    assert status == 2 and "--alphabet" in err


def test_steps_explain_each_counterexample():
    steps = []
    with open_oracle(regex.read("(ab)*", Tokenizer()), Tokenizer()) as oracle:
        registry.fit("kv", read_samples([["ab"]], Reading()), Run(step=steps.append), oracle=oracle)
    assert [step.text for step in steps[1:]] == ["Counterexample bb: the suffix b tells b from a."]
