import pickle
from itertools import islice
from random import Random

import pytest

from gi_cli.core.strings import strings_of
from gi_cli.errors import GiError, LimitError
from gi_cli.formats.modelfile import dumps, loads
from gi_cli.models.cfg import Cfg
from gi_cli.models.rules import Nonterminal, SymbolSet
from gi_cli.tokens import Tokenizer
from tests.grammars import all_words, grammar, parse_counts, random_grammar

WORDS = all_words("ab", 5)


def applications(tree):
    """The rules that a tree uses, and its leaves."""
    rules, leaves, pending = set(), [], [tree]
    while pending:
        node = pending.pop()
        below = [child for child in node.children if child.label != "ε"]
        if node.children:
            rules.add((node.label, tuple(Nonterminal(c.label) if c.children else c.label for c in below)))
        else:
            leaves.append(node.label)
        pending += reversed(below)
    return rules, tuple(leaves)


def rule_set(cfg):
    return {(name, body) for name, bodies in cfg.rules.items() for body in bodies}


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.quick), *range(1, 8)])
def test_parsing_and_listing_agree_with_a_naive_count(seed):
    rng = Random(seed)
    for _ in range(30):
        cfg = random_grammar(rng)
        counts = parse_counts(cfg, 5)
        assert list(cfg.members(5)) == [word for word in WORDS if word in counts], cfg.rules
        assert list(cfg.verdicts(strings_of(WORDS))) == [word in counts for word in WORDS], cfg.rules
        for word in WORDS:
            derivation = cfg.derivation(word)
            assert derivation.accepted == cfg.member(word) == (word in counts)
            if derivation.accepted:
                rules, leaves = applications(derivation.tree)
                assert leaves == word and rules <= rule_set(cfg)
                assert bool(derivation.note) == (counts[word] > 1), (cfg.rules, word)


def test_transformations_keep_the_language():
    rng = Random(1)
    for _ in range(300):
        cfg = random_grammar(rng)
        members = list(cfg.members(7))
        assert list(cfg.trimmed().members(7)) == list(cfg.reduced().members(7)) == members, cfg.rules
        chomsky = cfg.chomsky_form()
        assert list(chomsky.members(7)) == [word for word in members if word]
        shapes = {tuple(isinstance(item, Nonterminal) for item in body) for _, body in rule_set(chomsky)}
        assert shapes <= {(True, True), (False,)}


def test_random_members_are_members_and_respect_the_length():
    rng = Random(2)
    for _ in range(200):
        cfg = random_grammar(rng)
        short = set(cfg.members(4))
        drawn = list(islice(cfg.random_members(rng, 4), 20))
        assert set(drawn) <= short and bool(drawn) == bool(short)
        assert all(map(cfg.member, islice(cfg.random_members(rng), 10)))
        assert all(map(cfg.member, cfg.covering_members(rng, 80)))


def test_finiteness_agrees_with_listing():
    rng = Random(3)
    for _ in range(200):
        cfg = random_grammar(rng)
        if cfg.describe().endswith("infinite"):
            assert any(len(word) > 8 for word in islice(cfg.members(), 600))
        else:
            assert bool(list(cfg.members())) == cfg.describe().endswith("finite")


def test_generation_reaches_a_deeply_buried_rule():
    rules = {f"N{i}": [("a",), ("b", Nonterminal(f"N{i + 1}"))] for i in range(60)} | {"N60": [("z",)]}
    cfg = Cfg(rules, "N0", Tokenizer())
    for words in (cfg.covering_members(Random(0)), islice(cfg.random_members(Random(0)), 2 * 121)):
        assert set().union(*(applications(cfg.tree(word))[0] for word in words)) == rule_set(cfg)


def test_generation_aims_at_a_length():
    rng = Random(0)
    for cfg in (grammar(S="aSb|"), grammar(S="aSbS|"), grammar(S="SS|a"), grammar(E="E+T|T", T="(E)|x")):
        assert all(80 <= len(cfg.random_member(rng, 100)) <= 100 for _ in range(20))
        assert len({len(word) for word in islice(cfg.random_members(rng), 100)}) >= 8


def test_an_exponential_shortest_string_is_refused():
    rules = {f"N{i}": [[Nonterminal(f"N{i + 1}")] * 2] for i in range(70)} | {"N70": [["a"]]}
    with pytest.raises(LimitError, match="shortest"):
        Cfg(rules, "N0", Tokenizer()).generate()


@pytest.mark.quick
def test_an_exponential_tree_is_refused():
    doubling = "".join(f"  A{i} -> A{i + 1} A{i + 1}\n" for i in range(60))
    cfg = loads(f'gi: 1\nkind: cfg\nstart: S\nrules: |\n  S -> "a" A0\n{doubling}  A60 -> ε\n')
    assert cfg.accepts("a")
    with pytest.raises(LimitError, match="is in the language, but its tree"):
        cfg.tree(("a",))


def test_an_empty_language():
    cfg = grammar(S="aSbS")
    assert cfg.describe().endswith("the language is empty")
    assert (cfg.generate(), list(cfg.members()), cfg.reason(("a",))) == ([], [], "the language is empty")


@pytest.mark.parametrize("rules", [{"S": "aS|"}, {"S": "Sa|"}, {"S": "aA|", "A": "S"}, {"S": "aSN|a", "N": ""}])
def test_recursion_on_either_side_needs_no_stack(rules):
    word = ("a",) * 20_000
    assert applications(grammar(**rules).tree(word))[1] == word


def test_origins_in_several_blocks():
    cfg, rng = grammar(S="SS|aSb|ab"), Random(0)
    for _ in range(50):
        word = list(cfg.random_member(rng, 200))
        assert applications(cfg.tree(tuple(word)))[1] == tuple(word)
        i, j = rng.sample(range(len(word)), 2)
        word[i], word[j] = word[j], word[i]
        balanced = all(2 * word[:end].count("a") >= end for end in range(len(word)))
        assert cfg.member(tuple(word)) == balanced


def test_reasons_say_where_and_what_was_expected():
    cfg = grammar(S="aSb|c")
    assert cfg.reason(tuple("ab")) == 'symbol 2 is "b", but the grammar expects "a" or "c"'
    assert cfg.reason(tuple("ac")) == 'it ends too soon: the grammar expects "b"'
    assert cfg.reason(tuple("cc")) == 'symbol 2 is "c", but the grammar expects the end'
    assert cfg.reason(tuple("ax")) == 'symbol 2, "x", was never seen'


@pytest.mark.quick
def test_sets_of_symbols():
    text = Nonterminal("T")
    cfg = Cfg({"S": [('"', text, '"')], "T": [(), (SymbolSet.of('"').complement(), text)]}, "S", Tokenizer("exact"))
    assert cfg.accepts('"a€😀 "') and not cfg.accepts('"a"b"')
    assert len(cfg.symbols) < 200
    assert all(map(cfg.accepts, cfg.generate(50)))
    assert pickle.loads(pickle.dumps(cfg)).rules == cfg.rules


def test_overlapping_sets_are_listed_once_and_in_order():
    cfg = Cfg({"S": [(SymbolSet.of(["a", "c", "bb"]), "x"), (SymbolSet.of("bc"), "x")]}, "S", Tokenizer("words"))
    assert [word[0] for word in cfg.members()] == ["a", "b", "bb", "c"]


AWKWARD = [
    "S",
    "<C-v>",
    "\\",
    "&amp;",
    "[i]",
    "00:00",
    "no",
    "#",
    "|",
    "->",
    "ε",
    '"',
    "a b",
    "{",
    "\n",
    " ",
    "'",
    "\x85",
]


@pytest.mark.quick
def test_any_name_and_any_symbol_survive_the_file():
    rules = {name: [(name, Nonterminal(name), SymbolSet.of(AWKWARD)), ()] for name in AWKWARD}
    rules["S"].append((Nonterminal("missing"), SymbolSet.of('"}').complement(), SymbolSet.of(ranges=[(97, 122)])))
    cfg = Cfg(rules, "S", Tokenizer("list"), ["never used"])
    again = loads(dumps(cfg))
    assert (again.rules, again.symbols, dumps(again)) == (cfg.rules, cfg.symbols, dumps(cfg))
    assert '{not "\\"" "}"} {"a".."z"}' in dumps(cfg)


def test_a_grammar_with_no_rules_survives_the_file():
    assert loads(dumps(Cfg({}, "S", Tokenizer()))).rules == {"S": []}


HEAD = 'gi: 1\nkind: cfg\nstart: S\nrules: |\n  S -> "a" S "b" | ε  # a comment\n\n'


def test_a_file_written_by_hand():
    assert loads(HEAD).accepts("aabb")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("S -> a", 'the nonterminal "a" has no rules'),
        ('S "a"', "a rule is a name, an arrow"),
        ('"a" -> S', "a rule is a name, an arrow"),
        ('S -> "a', "cannot read"),
        ('S -> ""', "not a symbol"),
        ('S -> {"z".."a"}', "a range runs"),
        ("S -> {}", "must hold a symbol"),
        ("S -> S -> S", "cannot read"),
    ],
)
def test_a_faulty_rule_is_named_by_its_line(line, cause):
    with pytest.raises(GiError, match=f"^the model:7: .*{cause}"):
        loads(f"{HEAD}  {line}\n")


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({"S": "AB|c|aacbb", "A": "aS", "B": "b", "U": "u"}, {"S": "aSb|c"}),
        ({"S": "aSb||ab"}, {"S": "aSb|"}),
        ({"S": "A|a", "A": "S|b|A"}, {"S": "a|b"}),
        ({"S": "SS|SSS|aSb|ab|"}, {"S": "SS|aSb|"}),
    ],
)
def test_reduction(rules, expected):
    assert rule_set(grammar(**rules).reduced()) == rule_set(grammar(**expected))


def test_show_gives_strings_and_contexts():
    _, nonterminals = grammar(S="aAb|c", A="x|yS", U="u").tables()
    assert nonterminals.rows == [("S", "c  |  axb", "□  |  ay□b"), ("A", "x  |  yc", "a□b")]
    assert "other 1 nonterminal" in nonterminals.note


def test_a_large_grammar_is_drawn_in_part():
    rules = {f"N{i}": [("a",), ("b", Nonterminal(f"N{i + 1}"))] for i in range(100)}
    graph = Cfg(rules, "N0", Tokenizer()).graph(10)
    assert (len(graph.nodes), len(graph.edges)) == (10, 9) and "10 of 101" in graph.caption


def test_length_goes_to_structure_before_white_space():
    cfg, rng = grammar(S="WEW", E="N|(WEW)|EW+WE", N="1|N1", W="|W "), Random(0)
    text = "".join("".join(cfg.random_member(rng, 100)) for _ in range(50))
    assert len(text) > 50 * 70 and 0 < text.count(" ") < len(text) / 3 and "111" in text
    assert len(grammar(S="WaW", W="|W ").random_member(rng, 100)) == 100
