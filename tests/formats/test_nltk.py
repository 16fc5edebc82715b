from random import Random

import pytest

import gi_cli
from gi_cli.errors import GiError
from gi_cli.formats import nltk
from gi_cli.models.cfg import Cfg
from gi_cli.models.rules import Nonterminal, SymbolSet
from gi_cli.tokens import Tokenizer
from tests.grammars import random_grammar

WORDS = Tokenizer("words")


@pytest.mark.quick
def test_the_notation():
    text = (
        "# a comment\r\nNP -> 'S' [0.5] | \"it's\" [1e-05] | 'New York'  # it's a place\r\n%start S\n"
        "S->NP VP/NP \\\n  '#' \n   | Missing\nVP/NP -> | '|'"
    )
    noun, verb = Nonterminal("NP"), Nonterminal("VP/NP")
    assert nltk.read(text, "g", WORDS).rules == {
        "S": [(noun, verb, "#"), (Nonterminal("Missing"),)],
        "NP": [("S",), ("it's",), ("New", "York")],
        "VP/NP": [(), ("|",)],
        "Missing": [],
    }


def test_terminals_are_split_like_the_models_text():
    assert nltk.read("S -> 'if ' S | 'a\u0303' | ε", "g", Tokenizer("chars")).accepts("if ã")
    assert nltk.read("S -> 'Create Order'", "g", Tokenizer("list")).accepts(["Create Order"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "g:1: no rules"),
        ("S -> 'a'\nS 'b'", "g:2: expected a rule"),
        ("S -> 'a", "g:1: .*close the quote"),
        ("\nS -> ( S )", "g:2: .*put a terminal in quotes"),
        ("S -> 'a'\n%start T", 'g:2: the start symbol "T" has no rules'),
        ("S -> ' '", "g:1: .*--tokens"),
    ],
)
def test_faults(text, message):
    with pytest.raises(GiError, match=message):
        nltk.read(text, "g", WORDS)


def test_writing_and_reading_keep_the_rules():
    rng = Random(0)
    for _ in range(50):
        cfg = random_grammar(rng)
        assert nltk.read(nltk.write(cfg), "g", cfg.tokens).rules == cfg.rules


def test_sets_odd_names_and_automata_are_written():
    odd = Cfg({"[a b]": [(SymbolSet.of("'\"S"), Nonterminal("N1"))], "N1": [(), ("\\",)]}, "[a b]", Tokenizer())
    for model in (odd, Cfg({}, "S", Tokenizer()), gi_cli.learn("0rev", ["ac", "abc"])):
        assert list(nltk.read(nltk.write(model), "g", model.tokens).members(5)) == list(model.members(5))


@pytest.mark.parametrize("terminal", ["'\"", "\n", SymbolSet.of("a").complement()])
def test_what_nltk_cannot_hold_is_refused(terminal):
    with pytest.raises(GiError, match="export to lark"):
        nltk.write(Cfg({"S": [(terminal,)]}, "S", Tokenizer("list")))


def test_a_pfa_is_written_as_a_pcfg_in_fixed_point():
    model = gi_cli.learn("alergia", ["a"] * 99_999 + ["ab"] * 100_000 + [""])
    rules = dict(line[:-1].split(" [") for line in nltk.write(model).splitlines()[1:])
    assert rules["S ->"] == "0.000005"
    chance = float(rules["S -> Q0"]) * float(rules["Q0 -> 'a' Q1"]) * float(rules["Q1 -> 'b'"])
    assert chance == pytest.approx(model.probability("ab"))


def test_import_names_the_nonterminals_that_have_no_rules(gi):
    status, _, err = gi("import", "-", "--from", "nltk", stdin="S -> NP sleeps | 'hello'\nNP -> 'she'\n")
    assert status == 0 and "1 nonterminal with no rules, matching nothing: sleeps" in err
