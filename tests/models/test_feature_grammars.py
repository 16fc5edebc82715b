import pickle
import random
from functools import cache
from itertools import islice, permutations

import pytest

import gi_cli
from gi_cli.errors import GiError, LimitError
from gi_cli.formats.modelfile import dumps, loads
from gi_cli.models.cbfg import Cbfg, Rule
from gi_cli.models.cfg import Cfg
from gi_cli.models.rules import Nonterminal, SymbolSet
from gi_cli.tokens import Tokenizer
from samples import languages
from tests.cases import SAMPLES, all_strings, random_strings
from tests.grammars import grammar, random_grammar

WORDS = all_strings("ab", 6)
CBFG = "gi: 1\nkind: cbfg\nstart: S\nlexicon: {a: [A]}\n"
DLG = 'gi: 1\nkind: dlg\ncontexts: {0: ["", ""]}\n'


def random_cbfg(rng):
    def some():
        return tuple(rng.sample(range(4), rng.choice([0, 1, 1, 1, 1, 2, 2])))

    rules = [Rule(some(), some(), some()) for _ in range(rng.randint(0, 8))]
    return Cbfg("SABC", 0, {"a": some(), "b": some()}, rules, Tokenizer(), empty=rng.random() < 0.5)


def cbfg_language(model):
    """Equations 2 to 4 of the tutorial."""

    @cache
    def f(w):
        if len(w) == 1:
            return set(model.lexicon[w])
        splits = [(f(w[:k]), f(w[k:])) for k in range(1, len(w))]
        return {x for u, v in splits for head, y, z in model.rules if u >= set(y) and v >= set(z) for x in head}

    return [w for w in WORDS if (0 in f(w) if w else model.empty)]


def dlg_language(member, strings, contexts):
    """The recursive φ, on sets."""

    def shared(words):
        return frozenset((left, right) for left, right in contexts if all(member(left + w + right) for w in words))

    @cache
    def extent(features):
        return [u for u in strings if features <= shared([u])]

    @cache
    def times(x, y):
        return shared(extent(shared([u + v for u in extent(x) for v in extent(y)])))

    @cache
    def phi(w):
        parts = [times(phi(w[:k]), phi(w[k:])) for k in range(1, len(w))] or [shared([w])]
        return shared(extent(frozenset().union(*parts)))

    return [w for w in WORDS if ("", "") in phi(w)]


def check_against(model, language):
    for copy in (model, loads(dumps(model)), pickle.loads(pickle.dumps(model))):
        assert [w for w in reversed(WORDS) if copy.accepts(w)] == language[::-1]
    assert list(map("".join, loads(dumps(model)).members(6))) == language
    generated = model.generate(5, max_length=6)
    assert set(generated) <= set(language) and bool(generated) == bool(language)
    assert model.derivation(("a", "b", "a")).accepted == ("aba" in language)


@pytest.mark.quick
def test_a_cbfg_follows_its_definition():
    rng = random.Random(1)
    for _ in range(40):
        model = random_cbfg(rng)
        check_against(model, cbfg_language(model))


def test_a_lattice_grammar_follows_its_definition():
    rng = random.Random(2)
    for _ in range(40):
        member = rng.choice([languages.dyck, languages.anbn0, languages.palindromes, lambda w: "aa" not in w])
        strings = ["", "a", "b", *random_strings(rng, "ab", 4, 3)]
        contexts = [("", ""), *zip(random_strings(rng, "ab", 6, 2), random_strings(rng, "ab", 6, 2), strict=False)]
        model = gi_cli.learn("dlg", strings=strings, contexts=contexts, oracle=member)
        check_against(model, dlg_language(member, strings, contexts))


def test_any_cfg_converts():
    rng = random.Random(3)
    for _ in range(60):
        cfg = random_grammar(rng)
        converted = loads(dumps(Cbfg.from_cfg(cfg)))
        assert list(converted.members(6)) == list(cfg.members(6))


def test_a_set_of_symbols_converts():
    inner = Nonterminal("T")
    rules = {"S": [(SymbolSet.of("'`"), inner)], "T": [("'",), (SymbolSet.of("'").complement(), inner)]}
    model = loads(dumps(Cbfg.from_cfg(Cfg(rules, "S", Tokenizer("exact")))))
    assert [model.accepts(text) for text in ("`語 '", "''", "'''")] == [True, True, False]


def test_permutations_take_few_rules_and_their_listing_ends():
    model = gi_cli.load(SAMPLES / "permutations.yaml")
    assert len(model.rules) == 4 * 4 - 2
    assert list(model.members()) == list(permutations("abcd"))


def test_long_strings():
    model = Cbfg.from_cfg(grammar(S="aSb|ab"))
    assert model.accepts("a" * 3000 + "b" * 3000)
    assert not model.accepts("a" * 3000 + "b" * 2999)
    with pytest.raises(LimitError, match="at most 20,000 symbols"):
        model.accepts("a" * 100_000)


def test_a_long_shortest_member_is_generated():
    model = Cbfg.from_cfg(grammar(S="TTTT", T="UUUU", U="aaaaa"))
    assert model.generate(1) == ["a" * 80]
    assert list(islice(model.random_members(random.Random(0), 79), 1)) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CBFG + "rules:\n  - [[S], [A]]", "6: a rule is three lists"),
        (CBFG + "rules:\n  - [[S], [A], [Q]]", "6: nothing gives the feature 'Q'"),
        (CBFG + "rules: []", "3: nothing gives the feature 'S'"),
        (CBFG + "sets: {'{z': [S]}\nrules: []", "5: "),
        (CBFG + "sets: {z: [S]}\nrules: []", "5: expected a set"),
        (DLG + 'strings: [["", [1]]]\nproducts: []', "4: there is no context '1'"),
        (DLG + 'strings: [["", []], ["", []]]\nproducts: []', "4: the string .* appears twice"),
        (DLG + 'strings: [["", []], ["ab", []]]\nproducts: []', '4: .* lacks "a"'),
        (DLG + 'strings: [["", []]]\nproducts: [["", [0]]]', "5: .* already under `strings`"),
        (DLG.replace('["", ""]', '["a", ""]'), "3: the context of sentences"),
        (DLG.replace('["", ""]', "a"), "3: expected a pair"),
    ],
)
def test_faults_in_a_file_name_their_line(text, message):
    with pytest.raises(GiError, match=message):
        loads(text)


def test_substrings_that_start_with_a_blank_survive_saving():
    model = gi_cli.learn("dlg", ["a b"], tokens="chars", oracle=lambda text: text == "a b")
    assert loads(dumps(model)).strings == model.strings
    assert loads(dumps(model)).contexts == model.contexts


def test_parse_shows_the_chart(gi):
    status, out, err = gi("parse", SAMPLES / "permutations.yaml", "bdaz")
    assert (status, '"z", was never seen' in err) == (1, True)
    assert ["0-3", "bda", "A", "B", "D", "L3"] in [line.split() for line in out.split("\n")]
