"""Each export is loaded by its real consumer, whose verdicts must be ours."""

import math
import random
import re
from itertools import product
from pathlib import Path

import lark
import llguidance
import nltk
import pytest
from aalpy.utils import generate_random_dfa, load_automaton_from_file, save_automaton_to_file
from llguidance.gbnf_to_lark import gbnf_to_lark

import gi_cli
from gi_cli.errors import GiError
from gi_cli.formats import aalpy, att
from gi_cli.models.cfg import Cfg
from gi_cli.models.rules import Nonterminal, SymbolSet
from gi_cli.tokens import Tokenizer
from tests.cases import AWKWARD, SAMPLES, random_strings
from tests.grammars import grammar, random_grammar


class Bytes:
    """A tokenizer of single bytes, for llguidance."""

    eos_token_id = 256
    bos_token_id = None
    tokens = (*(bytes([i]) for i in range(256)), b"<eos>")
    special_token_ids = (256,)

    def __call__(self, text):
        return list(text if isinstance(text, bytes) else text.encode())


BYTES = llguidance.LLTokenizer(llguidance.TokenizerWrapper(Bytes()))


def by_re(model, text):
    return lambda word: bool(re.fullmatch(text, model.tokens.join(word)))


def by_lark(model, text):
    parser = lark.Lark(text, ambiguity="forest")

    def accepts(word):
        try:
            parser.parse(model.tokens.join(word))
        except lark.UnexpectedInput:
            return False
        return True

    return accepts


def by_llguidance(model, text):
    assert not [
        name
        for name, body in re.findall(r"^(\S+) ::= (.*)", text, re.M)
        if re.search(rf"(^\(?|\| ){name}\b(?![-{{])", body)
    ]
    matcher = llguidance.LLMatcher(BYTES, gbnf_to_lark(text), log_level=0)
    assert not matcher.is_error(), matcher.get_error()

    def accepts(word):
        run = matcher.deep_copy()
        return run.consume_tokens(list(model.tokens.join(word).encode())) and run.is_accepting()

    return accepts


def by_nltk(model, text):
    loaded = (nltk.PCFG if model.probabilistic else nltk.CFG).fromstring(text)

    def accepts(word):
        try:
            chart = nltk.EarleyChartParser(loaded).chart_parse(word)
        except ValueError:  # a word that it has no rule for
            return False
        return any(chart.select(start=0, end=len(word), is_complete=True, lhs=loaded.start()))

    return accepts


def by_aalpy(model, text):
    Path("model.dot").write_text(text)
    dfa = load_automaton_from_file("model.dot", "dfa")

    def accepts(word):
        state = dfa.initial_state
        for symbol in word:
            state = state.transitions[int(symbol) if symbol.isdigit() else symbol]
        return state.is_accepting

    return accepts


def cost_in_openfst(model, text):
    fst = pytest.importorskip("pywrapfst")
    Path("model.syms").write_text(att.write_symbols(model))
    table = fst.SymbolTable.read_text("model.syms")

    def compiled(lines, **tables):
        compiler = fst.Compiler(arc_type="log", **tables)
        compiler.write(lines)
        return compiler.compile()

    machine = compiled(text, isymbols=table, osymbols=table).arcsort()

    def cost(word):
        codes = [model.numbers[symbol] + 1 for symbol in word]
        chain = compiled("".join(f"{i} {i + 1} {code} {code}\n" for i, code in enumerate(codes)) + f"{len(word)}\n")
        paths = fst.compose(chain, machine)
        return float(fst.shortestdistance(paths, reverse=True)[paths.start()]) if paths.num_states() else math.inf

    return cost


def by_openfst(model, text):
    cost = cost_in_openfst(model, text)
    return lambda word: cost(word) < math.inf


CONSUMERS = {
    "regex": by_re,
    "att": by_openfst,
    "aalpy": by_aalpy,
    "nltk": by_nltk,
    "lark": by_lark,
    "gbnf": by_llguidance,
}
GRAMMARS = ("nltk", "lark", "gbnf")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(model, notation, words=None):
    text = gi_cli.export(model, notation)
    accepts = CONSUMERS[notation](model, text)
    words = words or [word for length in range(5) for word in product(model.symbols[:3], repeat=length)]
    assert [word for word in words if accepts(word) != model.member(word)] == [], text


@pytest.mark.parametrize("notation", CONSUMERS)
@pytest.mark.parametrize("tokens", ["chars", "words", "list"])
def test_regular_models(notation, tokens):
    rng = random.Random(tokens)
    names = {"a": "a", "b": "b", "c": "0"} if tokens == "chars" else {"a": "the", "b": "then", "c": "n"}
    for algorithm in ("finite", "0rev", "ngram", "sp", "lt"):
        sample = [[names[letter] for letter in text] for text in [*random_strings(rng, longest=3), "abc"]]
        check(gi_cli.learn(algorithm, sample, tokens=tokens), notation)


@pytest.mark.parametrize("notation", CONSUMERS)
def test_the_smallest_languages(notation):
    for pattern in ("", "a[^a]"):
        check(gi_cli.from_regex(pattern, alphabet="a"), notation)


@pytest.mark.parametrize("notation", CONSUMERS)
def test_awkward_symbols(notation):
    """A notation holds a symbol, or refuses it by name."""
    refused = []
    for symbol in [*AWKWARD, "<eps>", "@_SPACE_@", "0", "/", "{x}", "\\u0041", "'\""]:
        model = gi_cli.learn(
            "finite", [["x", symbol], [symbol, symbol, "x"]], tokens="exact" if len(symbol) == 1 else None
        )
        try:
            check(model, notation, [word for length in range(4) for word in product(model.symbols, repeat=length)])
        except GiError:
            refused.append(symbol)
    assert refused == {"aalpy": ['"', "\n", "{x}", "'\""], "nltk": ["\n", "'\""]}.get(notation, [])


@pytest.mark.parametrize("notation", GRAMMARS)
@pytest.mark.parametrize("mode", ["chars", "words", "list"])
def test_grammars(notation, mode):
    rng = random.Random(mode)
    tricky = [
        grammar(S="aSbS|"),
        grammar(S="S|a"),
        grammar(S="SS|aSb|"),
        grammar(S="AAAAAAb", A="a|"),
        grammar(S="AaS|b", A="a|aa"),
    ]
    for model in (*tricky, *(random_grammar(rng) for _ in range(12))):
        check(Cfg(model.rules, model.start, Tokenizer(mode), "ab"), notation)


@pytest.mark.parametrize("notation", ["lark", "gbnf"])
def test_sets_of_characters(notation):
    inside = SymbolSet.of('"\\\n').complement()
    rules = {
        "S": [('"', Nonterminal("T"), '"')],
        "T": [(), (Nonterminal("T"), inside), (Nonterminal("T"), "\\", SymbolSet.of("]-^\\/"))],
    }
    texts = ['""', '"é😀 x"', '"\\]\\-\\\\\\/"', '"\\a"', '"\n"', '"""', '"a']
    check(Cfg(rules, "S", Tokenizer("exact")), notation, [tuple(text) for text in texts])


@pytest.mark.parametrize("notation", CONSUMERS)
def test_a_model_over_classes(notation):
    classes = gi_cli.learn("classes", SAMPLES / "sentences.txt", clusters=6)
    model = gi_cli.learn("ngram", SAMPLES / "sentences.txt", over=classes)
    members = [tuple(text.split()) for text in model.generate(5, max_length=8)]
    check(model, notation, members + [word[::-1] for word in members])


def test_probabilities_survive():
    model = gi_cli.learn("alergia", {"ac": 512, "abc": 256, "abbc": 128, "abbbc": 64, "abbbbc": 32})
    expected = model.probability("abc")
    text = gi_cli.export(model, "att")
    assert math.exp(-cost_in_openfst(model, text)("abc")) == pytest.approx(expected, rel=1e-4)
    assert att.read(text, "m.att", None).probability("abc") == pytest.approx(expected)
    (tree,) = nltk.ViterbiParser(nltk.PCFG.fromstring(gi_cli.export(model, "nltk"))).parse(list("abc"))
    assert tree.prob() == pytest.approx(expected)


@pytest.mark.parametrize("notation", ["regex", "att", "aalpy", "cxt"])
def test_what_a_notation_cannot_hold_is_refused(notation):
    with pytest.raises(GiError, match="cfg"):
        gi_cli.export(grammar(S="aSb|"), notation)


@pytest.mark.parametrize("suffix", ["att", "dot", "cfg"])
@pytest.mark.parametrize("sample", ["0 1\n0 1 1\n0 0\n", "ac\nabc\nε\n", "<eps> a\\\nb @_TAB_@\n"])
def test_there_and_back(gi, suffix, sample):
    gi("learn", "--algo", "finite", "-", "--format", "text", "-o", "m.yaml", stdin=sample)
    assert gi("export", "m.yaml", "-o", f"m.{suffix}").status == 0
    for arguments in ([f"m.{suffix}"], ["-"]):
        assert gi("import", *arguments, "-o", "back.yaml", stdin=Path(f"m.{suffix}").read_text()).status == 0
        assert gi("compare", "m.yaml", "back.yaml").out.startswith("equal")


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("5 7 a\n7 5 b\n5\n", "(ab)*"),
        ("0\t1\ta\ta\n0\t2\ta\ta\n1\t2\t<eps>\t<eps>\n2\t2\tb\tb\n2\n", "ab*"),
        ("0 1 1 1\n1 2 0 0\n2 3 2 2\n3\n", "12"),
        ("0 1 a 0.5\n1 1 b 3\n1 2.5\n", "ab*"),
        ("0 1 a a 1\n0 1 b b Infinity\n1\n", "a"),
    ],
)
def test_att_as_others_write_it(text, pattern):
    assert gi_cli.compare(att.read(text, "m.att", None), gi_cli.from_regex(pattern)).equal


def test_att_symbol_tables_and_faults():
    assert att.read("0 1 1\n1 2 0\n2\n", "m.att", None, {"<eps>": "0", "cat": "1"}).accepts("cat")
    for text, message in (
        ("0 1 a b\n1\n", "m.att:1.*transducer"),
        ("0 1 1 2\n1\n", "label or a weight"),
        ("0 1 a\nq\n", "m.att:2"),
    ):
        with pytest.raises(GiError, match=message):
            att.read(text, "m.att", None)


def test_a_file_that_aalpy_wrote():
    random.seed(0)
    theirs = generate_random_dfa(6, ["a", "b"], 3)
    save_automaton_to_file(theirs, "theirs")
    ours = gi_cli.import_model("theirs.dot")
    for word in product("ab", repeat=6):
        assert ours.member(word) == theirs.execute_sequence(theirs.initial_state, word)[-1]


@pytest.mark.parametrize("reader", [att, aalpy])
def test_damaged_files_are_read_or_refused(reader):
    rng = random.Random(0)
    texts = [reader.write(gi_cli.learn(algorithm, {"ac": 300, "abc": 200})) for algorithm in ("0rev", "alergia")]
    pieces = ["\n", "\t", '"', "0", "-9e99", "nan", "²", "->", "[", "@_UD800_@", "@_U110000_@", "<eps>", "9" * 5000, ""]
    outcomes = set()
    for _ in range(600):
        text = list(rng.choice(texts))
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice(pieces)
        try:
            outcomes.add(reader.read("".join(text), "file", None).kind)
        except GiError:
            outcomes.add("refused")
    assert outcomes >= {"dfa", "refused"}
