import pytest

import gi_cli
from gi_cli.learners.queries import lattice_cfg
from samples import languages
from tests.cases import all_strings, cases, check_language
from tests.grammars import grammar

every_learner = pytest.mark.parametrize(
    ("algorithm", "options"),
    [("congruential", {}), ("lattice-cfg", {"mode": "primal"}), ("lattice-cfg", {"mode": "dual"})],
    ids=["congruential", "primal", "dual"],
)


def mistakes(model, member, alphabet, length):
    return [text for text in all_strings(alphabet, length) if model.accepts(text) != member(text)]


@cases("congruential", "lattice-cfg")
def test_case(case):
    options = {key.replace("_up_to", ""): value for key, value in case["parameters"].items()}
    oracle = getattr(languages, case["oracle"].replace("-", "_"))
    model = gi_cli.learn(case["learner"], case.get("text"), oracle=oracle, alphabet=case["alphabet"], **options)
    check_language(model, case)
    assert model.accepts("") == oracle("") and model.learned["equivalence"] == "tested"


@every_learner
def test_expressions_from_a_model(algorithm, options):
    target = grammar(E="T|E+T", T="F|T*F", F="x|(E)")
    model = gi_cli.learn(algorithm, ["x+x*(x+x)"], oracle=target, **options)
    assert list(model.members(9)) == list(target.members(9))


@every_learner
def test_a_long_sentence_costs_no_large_table(algorithm, options):
    model = gi_cli.learn(algorithm, ["a" * 150 + "b" * 150], oracle=languages.anbn1, **options)
    assert model.learned["queries"] < 5_000 and model.accepts("a" * 200 + "b" * 200)


@pytest.mark.parametrize("mode", ["primal", "dual"])
def test_palindromes_need_sets_of_two(mode):
    model = gi_cli.learn("lattice-cfg", ["aba", "abba"], oracle=languages.palindromes, mode=mode, k=2)
    assert mistakes(model, languages.palindromes, "ab", 12) == []


def test_a_language_beyond_the_learner_is_reported_and_keeps_its_sample():
    lines = []
    model = gi_cli.learn("lattice-cfg", ["aba", "abba"], oracle=languages.palindromes, mode="dual", tell=lines.append)
    assert model.learned["equivalence"] == "failed" and any("try -k 2" in line for line in lines)
    assert model.accepts("aba") and model.accepts("abba")


def test_too_many_nonterminals_end_the_run(monkeypatch):
    monkeypatch.setattr(lattice_cfg, "MAX_NONTERMINALS", 10)
    lines = []
    model = gi_cli.learn("lattice-cfg", ["abc"], oracle=languages.mix, tell=lines.append)
    assert model.accepts("abc") and any("more than 10 nonterminals" in line for line in lines)


@every_learner
@pytest.mark.parametrize("limit", [1, 5, 40, 200])
def test_any_query_limit_gives_a_model(algorithm, options, limit):
    model = gi_cli.learn(algorithm, ["aabb"], oracle=languages.anbn1, max_queries=limit, **options)
    assert model.learned["queries"] == limit and model.accepts("aabb")


@pytest.mark.quick
def test_symbols_may_look_like_nonterminals():
    def member(text):
        return languages.anbn1(text.replace("S", "a").replace("0", "b").replace(" ", "")) and "a" not in text

    model = gi_cli.learn("congruential", ["S S 0 0"], oracle=member, equivalence_length=6)
    assert model.accepts("S S S S 0 0 0 0") and not model.accepts("S 0 S 0")


@every_learner
def test_a_large_vocabulary(algorithm, options):
    def member(text):
        return languages.anbn1("".join(word[0] for word in text.split()))

    model = gi_cli.learn(algorithm, [f"a{i} b{i}" for i in range(100)], oracle=member, **options)
    assert model.accepts("a1 a2 a3 b4 b5 b6") and not model.accepts("a1 b2 a3 b4") and model.learned["queries"] < 15_000


def test_a_sample_too_long_to_parse_is_left_out_and_counted():
    lines = []
    gi_cli.learn("congruential", ["ab" * 5_000], oracle=languages.dyck, tell=lines.append)
    assert "left out 1 sample of more than 500 symbols" in lines
