import random
import re
from itertools import product

import pytest

import gi_cli
from gi_cli.errors import GiError, LimitError
from gi_cli.formats import regex
from gi_cli.formats.regex import writer
from gi_cli.tokens import Tokenizer
from tests.cases import all_strings, random_strings

CHARS, EXACT, WORDS = Tokenizer("chars"), Tokenizer("exact"), Tokenizer("words")
ATOMS = ["a", "b", "a", "b", "A", r"\n", ".", "[ab]", "[^a]", r"\w", r"\W", r"\s", "(?:)", "(?!)", "[A-b]"]
PRIMES = "".join(str(n) for n in range(2, 2000) if all(n % d for d in range(2, n)))
QUANTIFIERS = ["*", "+", "?", "*?", "{2}", "{1,3}", "{,2}", "{2,}", "{0}"]


def random_pattern(rng, depth=4):
    kind = rng.randrange(8) if depth else 0
    if kind == 0:
        return rng.choice(ATOMS) if rng.random() < 0.85 else rng.choice(["^", "$", r"\A", r"\Z"])
    one, other = random_pattern(rng, depth - 1), random_pattern(rng, depth - 1)
    if kind < 4:
        return one + other
    if kind < 6:
        return f"{rng.choice(['(', '(?:', '(?i:', '(?s:'])}{one}|{other})"
    return f"(?:{one}){rng.choice(QUANTIFIERS)}"


@pytest.mark.parametrize("seed", range(4))
def test_reading_and_writing_agree_with_re(seed):
    rng, texts = random.Random(seed), all_strings("abA\n", 4)
    for _ in range(60):
        pattern = random_pattern(rng)
        model = regex.read(pattern, EXACT, "abA\n")
        original, written = re.compile(pattern), re.compile(regex.write(model))
        for text in texts:
            assert model.accepts(text) == bool(original.fullmatch(text)) == bool(written.fullmatch(text)), pattern


@pytest.mark.parametrize("mode", ["exact", "words", "list"])
def test_written_patterns_match_the_joined_text(mode):
    rng = random.Random(1)
    pool = [*"\\]^-[.&~|$\x00é", "--", "a*", "(?:", '"'] if mode != "exact" else [*"\\]^-[.&~|$\x00é \n,+/"]
    for _ in range(40):
        symbols = rng.sample(pool, 4)
        sample = [[symbols[int(digit)] for digit in text] for text in random_strings(rng, "0123", longest=4)]
        model = gi_cli.learn("0rev", sample, tokens=mode)
        pattern = re.compile(regex.write(model))
        for word in (word for length in range(4) for word in product(symbols, repeat=length)):
            assert model.member(word) == bool(pattern.fullmatch(model.tokens.join(word)))


@pytest.mark.quick
@pytest.mark.parametrize(
    "pattern", ["ab*c", "ab+c", "ab?c", "(?:ab)*", "[a-z]+", "cat|dog", "[a-z]{1,500}", "(?:ab){0,300}", "(?:)", "(?!)"]
)
def test_simple_patterns_come_back_as_written(pattern):
    assert sorted(regex.write(regex.read(pattern, CHARS)).split("|")) == pattern.split("|")


def test_words_are_found_in_the_pattern():
    model = regex.read("the (big )*(dog|cats?)", WORDS)
    assert model.symbols == ("big", "cat", "cats", "dog", "the")
    assert model.accepts("the big big cats") and not model.accepts("the big")


def test_a_grapheme_is_one_symbol():
    model = regex.read("(a\u0303|🇫🇷)+", CHARS)
    assert model.accepts("ã🇫🇷a\u0303") and not model.accepts("a")


@pytest.mark.parametrize(
    ("pattern", "tokens", "message"),
    [
        ("(a", CHARS, "not a regular expression: missing"),
        (r"(a)\1", CHARS, "back-reference"),
        ("a(?=b)", CHARS, "look-ahead"),
        (r"\ba", CHARS, r"uses \\b"),
        ("(?m)^a", CHARS, "under"),
        ("(" * 2000 + ")" * 2000, CHARS, "nest too deeply"),
        ("[\x00-\U0010ffff]", EXACT, "narrow its ranges"),
        (r"\w+", WORDS, "words"),
        ("a", Tokenizer("list"), "--tokens"),
    ],
    ids=lambda value: str(value)[:8] if str(value).isprintable() else "",
)
def test_refusals(pattern, tokens, message):
    with pytest.raises(GiError, match=message):
        regex.read(pattern, tokens)


def test_an_exploding_pattern_is_refused(monkeypatch):
    monkeypatch.setattr(writer, "MAX_LENGTH", 5_000)
    with pytest.raises(LimitError, match="longer than 5,000"):
        regex.write(regex.read("[ab]*a[ab]{6}", CHARS))


def test_deep_nesting_is_refused_before_re_would_overflow():
    re.compile(regex.write(regex.read("(?:a(?:b" * 75 + ")?)?" * 75, CHARS)))
    with pytest.raises(LimitError, match="nest"):
        regex.write(gi_cli.learn("finite", [PRIMES[:end] for end in range(500)]))


def test_trying_a_part_first_changes_nothing(monkeypatch):
    model = regex.read(f"(?:{PRIMES[:200]}|a+b)*", CHARS)
    pattern = regex.write(model)
    monkeypatch.setattr(writer, "TRIAL_STATES", 1)
    assert regex.write(model) == pattern
