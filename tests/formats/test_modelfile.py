import pytest
import yaml

import gi_cli
from gi_cli.errors import GiError
from gi_cli.formats.modelfile import dumps, loads
from tests.cases import AWKWARD

pytestmark = pytest.mark.quick
HEAD = "gi: 1\nkind: dfa\n"
BODY = "start: 0\nfinal: [1]\ntransitions:\n  0: {a: 1}\n"


def test_the_file_is_as_documented():
    assert dumps(gi_cli.learn("0rev", ["ac", "abc"])) == (
        "gi: 1\nkind: dfa\ntokens: chars\nlearned: {algorithm: 0rev, samples: 2}\nstart: 0\nfinal: [2]\n"
        'transitions:\n  0: {"a": 1}\n  1: {"b": 1, "c": 2}\n'
    )


@pytest.mark.parametrize("algorithm", ["finite", "ngram", "sp", "lt"])
def test_awkward_symbols_stay_text(algorithm):
    symbols = [*AWKWARD, "x" * 2000]
    model = gi_cli.learn(algorithm, [symbols], tokens="list")
    loaded = loads(dumps(model))
    assert loaded.symbols == tuple(sorted(symbols)) and loaded.accepts(symbols)
    assert dumps(loaded) == dumps(model)
    assert yaml.safe_load(dumps(model))["kind"] == model.kind


def test_a_hand_written_model_keeps_its_names_until_it_is_saved():
    model = loads(
        HEAD + "tokens: words\nstart: s\nfinal: [t, u]\ntransitions:\n  s: {no: t, 007: u, 1:30: dead}\n  dead:\n"
    )
    assert model.accepts("no") and model.accepts("007") and not model.accepts("7")
    assert "state dead" in model.reason(("1:30",))
    assert loads(dumps(model)).sizes()["states"] == 2


def test_a_model_saved_decomposed_takes_composed_text():
    assert loads(HEAD + BODY.replace("a: 1", "a\u0303: 1")).accepts("ã")


def test_the_empty_language():
    model = loads(HEAD + "start: 0\nfinal: []\ntransitions:\n  0: {a: 0}\n")
    assert "the language is empty" in loads(dumps(model)).describe()
    assert model.generate() == list(model.members()) == []


def test_minimising_a_partial_automaton():
    model = gi_cli.learn("finite", ["ab", "abb", "b"])
    assert model.sizes()["states"] == 4
    assert list(map("".join, model.members())) == ["b", "ab", "abb"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: is empty"),
        ("ac\nabc\n", ":1: not a gi model"),
        ("gi: 2\nkind: dfa\n", ":1: .*upgrade"),
        ("gi: 1\nkind: nfa\n", ":2: expected one of dfa"),
        (HEAD + BODY.replace("final", "finals"), ":4: unknown key 'finals'"),
        (HEAD + BODY.replace("start: 0\n", ""), "`start` is missing"),
        (HEAD + BODY.replace("start: 0", "start: 9"), ":3: the start state '9'"),
        (HEAD + BODY.replace("[1]", "[1, 5]"), ":4: the final state '5'"),
        (HEAD + BODY.replace("a: 1", "a: 1, b: 2"), ":6: state '2' is neither"),
        (HEAD + BODY.replace("a: 1", "a: 1, a: 0"), ":6: the key 'a' appears twice"),
        (HEAD + BODY.replace("a: 1", "a: [0, 1]"), ":6: expected the name of one state"),
        (HEAD + BODY.replace("a: 1", "cat: 1"), "tokens: words"),
        (HEAD + BODY.replace("}", ""), ":6: not valid YAML"),
        (HEAD + BODY.replace("  0:", "\t0:"), ":6: not valid YAML"),
        (HEAD + "learned: &x {a: 1}\ncolumns: *x\n" + BODY, ":4: aliases"),
        (HEAD + "learned: " + "[" * 100, "nested too deeply"),
        (HEAD + "\x01", ":3: not valid YAML"),
        ('gi: 1\nkind: factors\nn: 2\nfactors:\n  - ["a"]\n', ":5: a factor has 2 items"),
    ],
)
def test_errors_name_the_line(text, message):
    with pytest.raises(GiError, match=message):
        loads(text)
