"""The `program` learner as a user meets it."""

import json
import random
import re
import shlex
import sys
from functools import cache
from xml.etree import ElementTree

import pytest

import gi_cli
from benchmarks import languages
from gi_cli.errors import GiError
from gi_cli.formats.modelfile import dumps
from gi_cli.learners.program import drafts
from gi_cli.learners.program.lessons import Course
from samples import calc
from tests.cases import SAMPLES

CALC = ("--oracle-py", f"{SAMPLES / 'calc.py'}:parse", "--reject-on", "SyntaxError")
CALC_SEEDS = [path.read_text() for path in sorted((SAMPLES / "calc").iterdir())]


def is_calc(text):
    try:
        calc.parse(text)
    except SyntaxError:
        return False
    return True


def matching(pattern):
    return lambda text: re.fullmatch(pattern, text) is not None


# For each kind of language: its parser, seeds, valid inputs that the seeds lack, and invalid ones.
LANGUAGES = {
    "keywords and optional blanks": (
        is_calc,
        CALC_SEEDS,
        ["print(a);", "let\nlets=((1+b)*22);print 1,2,3 ;", "  print x;print y;\n"],
        ["printa;", "letx=1;", "let 1=2;", "print (1,2);", "print 1 2;", "let x = 1", ""],
    ),
    "precedence": (
        languages.tinyc,
        ["if (a < b + 1) c = d = (e - 2); else { x; ; }", "do { } while (a);", "while (1) 2;"],
        ["a=b=c<d+1-(x=2);", "do{a;}while(1);", "if(a)if(b);else do;while(c);"],
        ["a<b<c;", "a<b+c<d;", "a+b=c;", "1=a;", "doa;while(1);", "ab;", "if(a);else;else;"],
    ),
    "paired tags": (
        languages.xml,
        ['<a x="y" zz="W"><b>text</b></a>', "<c><d/></c>"],
        ['<e><e p="q" r="s" t="u"><a/></e></e>'],
        ["<a>x</b>", "<f>x</f>", "<a><a/><a/></a>", '<a x="y"/>'],
    ),
    "escapes and numbers": (
        languages.python_json,
        ['{"a\\n": [1.5, -20, true], "b": {"\\u00e9": null}}', '[0, 2e-3, false, [], {}, ""]'],
        [' [ "\\"\\\\\\/\\uABCD ü 語" ,\t-0.01E+07 ]\r\n', '{"":{"":1,"":2,"":3}}'],
        ['"\\x"', '"\\u12G4"', '"\n"', "01", "1.", "--1", "[1,]", "{1:2}", "1e1.5", "- 1"],
    ),
    "comments": (
        matching(r"(?:\s|/\*[^*]*\*/)*(?:[a-z]+(?:\s|/\*[^*]*\*/)*=(?:\s|/\*[^*]*\*/)*[0-9]+;(?:\s|/\*[^*]*\*/)*)+"),
        ["/* first */ a = 1; bc = 22;"],
        ["x/**/=/* ( ; */3;/*a*//*b*/"],
        ["a/**/b=1;", "a=1/**/;", "/* a=1;"],
    ),
    "lines": (
        matching(r"(?:(?:#[^\n]*|[a-z]+: [^\n]+)\n)+"),
        ["# a note\nname: Ada (1815)\nrole: x\n"],
        ['k: # ; "\n#\n#\n'],
        ["k: v", "k:v\n", "k: \n", "k: v\n\n"],
    ),
    "blocks, lists and brackets that no seed fills": (
        languages.grammar(
            UNITS=[["UNIT"], ["UNIT", "UNITS"]],
            UNIT=[["@[a-z]+", r"\{\}"], ["@[a-z]+", r"\{", "UNITS", r"\}"], [r"[a-z]+\(", "PAIRS", r"\)"]],
            PAIRS=[["[a-z]+:", "VALUE"], ["[a-z]+:", "VALUE", ",", "PAIRS"]],
            VALUE=[["[0-9]+"], ["[0-9]+,[0-9]+;"], [r"\(", "VALUE", r"\)"]],
        ),
        ["@box{}@lid{}", "draw(size:12)", "at(x:1,2;)"],
        ["@a{@b{}}", "f(a:1,b:2)", "f(a:((1)))", "@a{f(a:1)}"],
        ["@a{", "f()", "f(a:1,)", "f((a):1)"],
    ),
    "two-digit fields": (
        matching(r"at (?:[01][0-9]|2[0-3]):[0-5][0-9]"),
        ["at 09:30"],
        ["at 23:59", "at 20:00", "at 17:05"],
        ["at 24:00", "at 9:30", "at 12:60"],
    ),
    "no words": (matching("(?:ab)+c"), ["abababc"], ["abc", "ab" * 9 + "c"], ["c", "abac", "abcc"]),
}


@cache
def learned(name):
    oracle, seeds, _, _ = LANGUAGES[name]
    return gi_cli.learn("program", seeds, oracle=oracle)


@pytest.mark.parametrize("name", LANGUAGES)
def test_it_recovers_the_language(name):
    oracle, seeds, valid, invalid = LANGUAGES[name]
    model = learned(name)
    assert all(map(oracle, valid)) and not any(map(oracle, invalid))
    assert [text for text in [*seeds, *valid] if not model.accepts(text)] == []
    assert list(filter(model.accepts, invalid)) == []
    assert sum(map(oracle, model.generate(100, seed=1, max_length=80))) >= 98
    assert model.learned["queries"] < 4_000 and model.sizes()["rules"] < 60


def test_the_grammar_reads_well():
    text = dumps(learned("escapes and numbers"))
    assert 'pair -> string _ ":" _ value' in text
    assert '{not "\\u0000".."\\u001f" "\\"" "\\\\"}' in text


def test_a_short_keyword_is_not_a_name():
    name = r"(?!(?:if|do)\b)[a-z]+"
    model = gi_cli.learn("program", ["if ab do cd", "x"], oracle=matching(rf"(?:if {name} do )*{name}"))
    assert [model.accepts(text) for text in ("i", "iff", "dot", "if", "if do do x")] == [True] * 3 + [False] * 2


@pytest.mark.quick
def test_lisp_in_few_queries():
    model = gi_cli.learn("program", ["((a . b1) c (d))"], oracle=languages.lisp)
    assert model.accepts("(x y z (((w . (u v)))))") and not model.accepts("(a . b c)")
    assert model.learned["precision"] == 1 and model.learned["queries"] < 1_500


@pytest.mark.parametrize("seeds", [[""], [" "], ["", "a"], ["\n", "\0"], ["é" * 300]])
def test_a_finite_language_of_odd_seeds(seeds):
    model = gi_cli.learn("program", seeds, oracle=seeds.__contains__)
    assert sorted(map("".join, model.members())) == sorted(seeds)


@pytest.mark.parametrize("seed", [0, 5])
def test_a_parser_with_no_grammar_still_gets_its_seeds_accepted(seed):
    seeds = ["f(a, 1)", "[x] + 'y z'", "<a>b</a>"]

    def whim(text):
        return text in seeds or random.Random(f"{seed}{text}").random() < 0.1 * (seed + 1)

    model = gi_cli.learn("program", seeds, oracle=whim, max_queries=1_500)
    assert all(map(model.accepts, seeds))


@pytest.mark.parametrize("limit", [3, 40, 400])
def test_max_queries_leaves_a_grammar_for_the_seeds(gi, limit):
    status, _, err = gi("learn", "--algo", "program", SAMPLES / "calc", *CALC, "--max-queries", limit, "-o", "g.yaml")
    model = gi_cli.load("g.yaml")
    assert status == 0 and f"stopped at --max-queries {limit}" in err
    assert model.learned["queries"] <= limit and all(map(model.accepts, CALC_SEEDS))


def test_so_does_the_time_limit():
    lines = []
    model = gi_cli.learn("program", CALC_SEEDS, oracle=is_calc, time_limit=1e-6, tell=lines.append)
    assert model.learned["cut_short"] and all(map(model.accepts, CALC_SEEDS))
    assert "3 seeds verbatim" in "\n".join(lines)


def test_so_does_ctrl_c():
    asked, lines = [], []

    def oracle(text):
        asked.append(text)
        if len(asked) == 300:
            raise KeyboardInterrupt
        return is_calc(text)

    model = gi_cli.learn("program", CALC_SEEDS, oracle=oracle, tell=lines.append)
    assert "interrupted" in "\n".join(lines) and len(asked) == 300
    assert all(map(model.accepts, [*CALC_SEEDS, "let other = 99;"]))


def test_a_rejected_seed_is_named(gi, tmp_path):
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds/good.calc").write_text("print 1;")
    (tmp_path / "seeds/bad.calc").write_text("print 1")
    status, out, err = gi("learn", "--algo", "program", "seeds", *CALC)
    assert (status, out) == (2, "") and "bad.calc" in err


def test_an_input_that_crashes_the_parser_is_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    lines = []

    def fragile(text):
        return 1 / ("((" not in text) and languages.lisp(text)

    model = gi_cli.learn("program", ["(a (b))"], oracle=fragile, tell=lines.append)
    saved = [path.read_text() for path in tmp_path.glob("*/*")]
    assert saved and all("((" in text for text in saved) and "crashed" in "\n".join(lines)
    assert model.accepts("(x (y))")


def test_a_command_as_the_oracle(gi):
    command = shlex.join([sys.executable, "-S", str(SAMPLES / "calc.py"), "{}"])
    arguments = ("--oracle-cmd", command, "--max-queries", 12, "-o", "g.yaml")
    assert gi("learn", "--algo", "program", SAMPLES / "calc", *arguments).status == 0
    assert gi_cli.load("g.yaml").learned["queries"] == 12


def test_it_refuses_what_it_cannot_use():
    with pytest.raises(GiError, match="--tokens exact"):
        gi_cli.learn("program", ["print 1 ;"], oracle=is_calc, tokens="words")
    with pytest.raises(GiError, match="seeds"):
        gi_cli.learn("program", oracle=is_calc)


def test_eval_measures_a_good_grammar(gi):
    learned("keywords and optional blanks").save("g.yaml")
    status, out, _ = gi("eval", "g.yaml", SAMPLES / "calc", *CALC, "--json")
    scores = json.loads(out)
    assert status == 0 and scores["recall"] == 1 and min(scores["precision"], scores["near_miss_rejection"]) > 0.98
    assert scores["generated"] == 1_000
    assert 0.5 <= scores["median_generated_length"] / scores["median_test_length"] <= 2


def test_eval_finds_each_kind_of_mistake(tmp_path):
    rules = 'S -> "a" S | "a" | "b" S | "r" "a" "r" "e"'
    (tmp_path / "g.yaml").write_text(f"gi: 1\nkind: cfg\ntokens: exact\nstart: S\nrules: |\n  {rules}\n")
    lines, asked = [], []

    def oracle(text):
        asked.append(text)
        return re.fullmatch("b?a+c?", text) is not None

    scores = gi_cli.evaluate(
        gi_cli.load(tmp_path / "g.yaml"), ["baaaaaaaaaaa", "aac"], oracle=oracle, tell=lines.append
    )
    assert scores["recall"] == 0.5 and scores["precision"] < 0.2 and 0 < scores["near_miss_rejection"] < 1
    assert any(text.endswith("rare") for text in asked)
    assert len(lines) == 3 and '"aac"' in lines[0]


def test_eval_refuses_an_oracle_that_accepts_everything():
    with pytest.raises(GiError, match="accepted all"):
        gi_cli.evaluate(gi_cli.learn("0rev", ["ac", "abc"]), ["abbc"], oracle=lambda text: True)


def test_a_stopped_run_asks_no_more():
    asked = []
    gi_cli.learn("program", ["a=1"], oracle=lambda text: not asked.append(text), time_limit=1e-6)
    assert asked == ["a=1"]


def test_a_field_of_letters_and_spaces_is_not_white_space():
    field = '([A-Za-z0-9 .]*|"[^"]*")'
    table = re.compile(f"({field},{field},{field}\n)+")
    seeds = [",,\n", 'Blue tit,"a, b",1.5\n', '"x",,"y"\n2,wren,\n']
    model = gi_cli.learn("program", seeds, oracle=lambda text: bool(table.fullmatch(text)))
    assert model.accepts(',7 up,"?"\n"","",b\n,,\n') and model.learned["precision"] == 1


def is_xml(text):
    try:
        ElementTree.fromstring(text)
    except ElementTree.ParseError:
        return False
    return True


def test_a_frequent_fault_is_mended_though_no_one_cell_explains_it():
    """An XML comment may hold a dash, but not at its end."""
    seeds = ['<a x="1"><b>hi &amp; bye</b><c/></a>', "<doc><!-- n --><p>t</p></doc>"]
    model = gi_cli.learn("program", seeds, oracle=is_xml, seed=1)
    assert model.accepts("<p><!-- a b --></p>")
    assert sum(map(is_xml, model.generate(200, max_length=40))) >= 196


def test_a_large_grammar_is_learned_again_and_a_stop_keeps_the_better_draft(monkeypatch):
    monkeypatch.setattr(drafts, "LARGE", 10**6)
    once = gi_cli.learn("program", CALC_SEEDS, oracle=is_calc)
    monkeypatch.setattr(drafts, "LARGE", 2)
    monkeypatch.setattr(drafts, "TANGLED", 4)
    sizes = []
    draft = Course.draft
    monkeypatch.setattr(Course, "draft", lambda course, most: (draft(course, most), sizes.append(course.size)))
    again = gi_cli.learn("program", CALC_SEEDS, oracle=is_calc)
    assert len(sizes) > 2 and sizes[0] < sizes[-1]
    assert all(map(again.accepts, once.generate(200, max_length=60)))
    assert all(map(is_calc, again.generate(200, max_length=60)))

    def stopped_in_the_second(course, most):
        if sizes:
            raise KeyboardInterrupt
        draft(course, 10**6)
        sizes.append(course.size)

    sizes.clear()
    monkeypatch.setattr(Course, "draft", stopped_in_the_second)
    assert gi_cli.learn("program", CALC_SEEDS, oracle=is_calc).accepts("print (a + 1) * b, 2;")
