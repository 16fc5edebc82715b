import json
import math
import random
from collections import Counter
from itertools import combinations, pairwise

import pytest

import gi_cli
from gi_cli.analysis import pumping
from gi_cli.analysis.adjuncts import verdict
from gi_cli.analysis.corpus_adjuncts import DOUBT, adjuncts_in_corpus
from gi_cli.analysis.sample_adjuncts import adjuncts_in_sample
from gi_cli.formats.samples import read_samples
from tests.cases import SAMPLES, cases, random_strings
from tests.grammars import grammar, random_grammar


def ask(model, left, element, right, **options):
    return verdict(model, tuple(left), tuple(element), tuple(right), **options)


def random_question(rng, alphabet="ab", longest=2):
    return ["".join(rng.choices(alphabet, k=rng.randint(least, longest))) for least in (0, 1, 0)]


def first_missing(model, left, element, right, most):
    return next((d for d in range(1, most + 1) if not model.accepts(left + element * d + right)), None)


@pytest.mark.quick
@cases("adjunct")
def test_case(case, gi):
    if "grammar" in case:
        model = grammar(**{head: "|".join(bodies) for head, bodies in case["grammar"].items()})
    else:
        model = gi_cli.learn("krev", case["dfa_from"]["sample"], k=case["dfa_from"]["k"])
    model.save("m.yaml")
    u, x, v = map(case["parameters"].get, "uxv")
    status, out, _ = gi("adjuncts", "m.yaml", "--left", u, "--element", x, "--right", v, "--json")
    expected = dict(case["expect"], bound=None)
    expected["first_missing"] = expected.pop("first_missing_count")
    assert (status, json.loads(out)) == (0, expected)


@pytest.mark.parametrize("name", ["0rev", "krev", "finite", "ngram", "sp", "tsl", "lt"])
def test_regular_answers_agree_with_membership(name):
    rng = random.Random(name)
    for _ in range(25):
        u, x, v = random_question(rng)
        model = gi_cli.learn(name, [u + x * d + v for d in rng.sample(range(5), 3)] + random_strings(rng, "ab", 2))
        missing = first_missing(model, u, x, v, 30)
        assert ask(model, u, x, v) == (model.accepts(u + v) and missing != 1, not missing, missing, None)


def test_grammar_answers_agree_with_parsing():
    rng = random.Random(0)
    answers = Counter()
    for _ in range(600):
        model = random_grammar(rng)
        u, x, v = random_question(rng, longest=rng.choice([1, 1, 2]))
        missing = first_missing(model, u, x, v, 20)
        assert pumping.repetition(model, tuple(u), tuple(x), tuple(v)) == (missing, None), model.rules
        answers[min(missing or 0, 2)] += 1
    assert min(answers.values()) >= 10


def up_to(most, **rules):
    """a to a^most, for a power of two, and what else the rules add."""
    names = "PQRTUVWXYZKLMN"[: most.bit_length()]
    halves = {name: f"{below}|{below}{below}" for name, below in pairwise(names)}
    return grammar(S="|".join(["P", *rules]), **rules, **halves, **{names[-1]: "a"})


def test_a_late_gap_is_found():
    assert ask(up_to(64), "", "a", "").first_missing == 65
    assert ask(up_to(128, E="aa|aaE", H="aaa|HH"), "", "a", "").first_missing == 131


def test_coprime_pumps_cover_everything():
    assert ask(up_to(128, E="a" * 11 + "|" + "a" * 13 + "|EE"), "", "a", "").repeatable is True


def test_past_its_limits_the_analysis_states_a_bound(monkeypatch):
    monkeypatch.setattr(pumping, "LAST_BOUND", 32)
    assert ask(up_to(64), "", "a", "") == (False, None, None, 32)
    monkeypatch.setattr(pumping, "MAX_SUMS", 5)
    assert ask(up_to(64), "", "a", "", bound=7) == (False, None, None, 7)


def test_other_kinds_get_a_stated_bound(gi):
    gi_cli.learn("mcfg", ["ac", "abc"]).save("m.yaml")
    out = gi("adjuncts", "m.yaml", "--left", "a", "--element", "b", "--right", "c", "--max-count", 4, "--json").out
    assert json.loads(out) == {"optional": True, "repeatable": None, "first_missing": None, "bound": 4}


@pytest.mark.parametrize("seed", range(60))
def test_theorem_6(seed):
    """With the range of d corrected to 1 ≤ d ≤ ⌈(n - 1)/|x|⌉ + 1."""
    rng = random.Random(seed)
    u, x, v = random_question(rng, "abc", 3)
    n = rng.randint(1, 6)
    sample = [u + x * d + v for d in range(1, math.ceil((n - 1) / len(x)) + 2)]
    assert ask(gi_cli.learn("ngram", sample, n=n), u, x, v).repeatable
    assert ask(gi_cli.learn("ngram", [*sample, u + v], n=n), u, x, v)[:2] == (True, True)


def test_theorem_6_needs_both_ends_of_its_range():
    assert ask(gi_cli.learn("ngram", ["abbc", "abbbc", "abbbbc"], n=3), "a", "b", "c").first_missing == 1
    assert ask(gi_cli.learn("ngram", ["aab"], n=2), "", "aab", "").first_missing == 2


@pytest.mark.parametrize("name", ["0rev", "subst"], ids=["theorem 10", "theorem 13"])
def test_optionality_and_repetition_go_together(name):
    """Theorem 13 needs uv ≠ λ."""
    rng = random.Random(name)
    for _ in range(60):
        questions = [q for q in (random_question(rng, "abc") for _ in range(12)) if name == "0rev" or q[0] + q[2]]
        u, x, v = questions[0]
        k = rng.randint(0, 3)
        model = gi_cli.learn(name, [u + x * k + v, u + x * (k + 1) + v, *random_strings(rng, most=2, longest=4)])
        assert ask(model, u, x, v)[:2] == (True, True)
        for u, x, v in questions[1:] if name == "0rev" else ():
            found = ask(model, u, x, v)
            in_a_row = {model.accepts(u + x * k + v) and model.accepts(u + x * (k + 1) + v) for k in range(4)}
            assert in_a_row == {found.optional} == {found.repeatable}


def test_theorem_13_fails_in_the_empty_context():
    assert ask(gi_cli.learn("subst", ["", "a"]), "", "a", "")[:3] == (True, False, 2)
    assert ask(gi_cli.learn("subst", ["a", "aa"]), "", "a", "")[:3] == (False, True, None)


@pytest.mark.quick
def test_a_model_finds_its_adjuncts_in_a_sample():
    model = grammar(S="aBcDe", B="|bB", D="|d")
    found = adjuncts_in_sample(model, read_samples([["abce", "abce", "abbcde", "ace", "ea"]]))
    assert [(f.element, f.occurrences, f.optional, f.repeatable) for f in found.ranked] == [
        (("b",), 4, 4, 4),
        (("d",), 1, 1, 0),
    ]
    assert found.ranked[0].examples[0] == (("a",), ("c", "e"))
    assert "1 distinct string that the model rejects" in found.note


def naive_scores(sentences):
    seen, gaps, contexts = Counter(), Counter(), Counter()
    for sentence in sentences:
        padded = f"###{sentence}###"
        for i, j in [*combinations(range(len(sentence) + 1), 2), *((i, i) for i in range(len(sentence) + 1))]:
            seen[sentence[i:j]] += 1
            for width in (1, 2, 3):
                context = padded[i + 3 - width : i + 3], padded[j + 3 : j + 3 + width]
                contexts[sentence[i:j], context] += 1
                gaps[context] += i == j
    overlap, matched = Counter(), Counter()
    for (element, context), count in contexts.items():
        overlap[element] += math.sqrt(count / seen[element] * gaps[context] / seen[""]) / 3
        matched[element] += min(count, gaps[context]) / (seen[element] + DOUBT) / 3
    return {element: overlap[element] * matched[element] ** 2 for element in seen if 0 < len(element) <= 4}


@pytest.mark.quick
@pytest.mark.parametrize("seed", range(20))
def test_corpus_scores_match_their_definition(seed):
    sentences = random_strings(random.Random(seed), most=12)
    expected = {element: score for element, score in naive_scores(sentences).items() if score}
    ranked = adjuncts_in_corpus(read_samples([sentences]), top=1000).ranked
    assert {"".join(word) for found in ranked for word in (found.element, *found.variants)} == expected.keys()
    assert [found.score for found in ranked] == pytest.approx([expected["".join(found.element)] for found in ranked])
    for found in ranked:
        assert found.examples
        assert all("".join(left + found.element + right) in sentences for left, right in found.examples)


def test_adjectives_and_adverbs_lead_over_classes(gi):
    corpus = SAMPLES / "sentences.txt"
    gi("learn", "--algo", "classes", "--clusters", 9, corpus, "-o", "c.yaml")
    found = json.loads(gi("adjuncts", "c.yaml", "--in", corpus, "--json").out)
    assert [(f["element"], f["optional"], f["repeatable"]) for f in found if " " not in f["element"]][:2] == [
        ("[red]", True, True),
        ("[rarely]", True, False),
    ]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "give a MODEL"),
        (["m.yaml"], "give a MODEL"),
        (["--element", "b"], "give a MODEL"),
        (["m.yaml", "--element", "ε"], "must not be empty"),
        (["m.yaml", "--element", "b", "--in", "-"], "not both"),
        (["m.yaml", "--in", "-"], "accepts none"),
    ],
)
def test_mistakes(gi, arguments, message):
    gi_cli.learn("0rev", ["ac", "abc"]).save("m.yaml")
    status, out, err = gi("adjuncts", *arguments, stdin="xyz\n")
    assert (status, out) == (2, "")
    assert message in err
