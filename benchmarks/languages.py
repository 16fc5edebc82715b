"""Parsers to learn from: each takes a text, and says whether it is valid.

gi learn --algo program seeds.jsonl --oracle-py benchmarks/languages.py:lisp
"""

import json
import re
import sys
import tomllib
from collections.abc import Callable

Oracle = Callable[[str], bool]


def grammar(**rules: list[list[str]]) -> Oracle:
    """Recognise a grammar without left recursion. The first rule starts; a part that names no rule is a regex."""
    start = next(iter(rules))
    patterns = {p: re.compile(p) for alts in rules.values() for alt in alts for p in alt if p not in rules}

    def member(text: str) -> bool:
        known: dict[tuple[str, int], set[int]] = {}

        def ends(part: str, at: int) -> set[int]:
            if part in patterns:
                found = patterns[part].match(text, at)
                return {found.end()} if found else set()
            if (part, at) not in known:
                reached: set[int] = set()
                for alternative in rules[part]:
                    here = {at}
                    for step in alternative:
                        here = {end for i in here for end in ends(step, i)}
                    reached |= here
                known[part, at] = reached
            return known[part, at]

        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + 10 * len(text))
        try:
            return len(text) in ends(start, 0)
        finally:
            sys.setrecursionlimit(limit)

    return member


# The six languages of the Arvada benchmark (Kulkarni, Lemieux and Sen 2021), as its data sets have them.

json_subset = grammar(
    VALUE=[
        ['"[A-Za-z0-9]+"'],
        [r"(0|-?[1-9][0-9]*)(\.[0-9]+)?"],
        ["true|false|null"],
        [r"\[\]"],
        [r"\[", "ITEMS", r"\]"],
        [r"\{\}"],
        [r"\{", "PAIRS", r"\}"],
    ],
    ITEMS=[["VALUE"], ["VALUE", ",", "ITEMS"]],
    PAIRS=[["PAIR"], ["PAIR", ",", "PAIRS"]],
    PAIR=[['"[A-Za-z0-9]+":', "VALUE"]],
)

lisp = grammar(
    FORM=[["[a-z][a-z0-9]*"], [r"\(", "FORM", r" \. ", "FORM", r"\)"], [r"\(", "FORMS", r"\)"]],
    FORMS=[["FORM"], ["FORM", " ", "FORMS"]],
)

turtle = grammar(
    MOVES=[["MOVE"], ["MOVE", " ", "MOVES"]],
    MOVE=[["[fblr][0-9]"], ["c [A-Z][a-z]+( [A-Z][a-z]+)?"], [r"(fill|repeat [0-9]) \{", "MOVES", r" \}"]],
)

while_language = grammar(
    BLOCK=[["STEP"], ["STEP", " ; ", "BLOCK"]],
    STEP=[
        ["skip"],
        ["L = ", "SUM"],
        ["while ", "TEST", " do ", "BLOCK"],
        ["if ", "TEST", " then ", "BLOCK", " else ", "BLOCK"],
    ],
    TEST=[["~*", "FACT"], ["~*", "FACT", " & ", "TEST"]],
    FACT=[["true|false"], ["SUM", " == ", "SUM"]],
    SUM=[["[Ln]"], [r"\(", "SUM", r"\+", "SUM", r"\)"]],
)

xml = grammar(
    ELEMENT=[["<[a-e]/>"], *([f'<{t}( [A-Za-z]+="[A-Za-z]+")*>', "INSIDE", f"</{t}>"] for t in "abcde")],
    INSIDE=[["[A-Za-z]+"], ["ELEMENT"]],
)


def _tokens(*parts: str) -> list[str]:
    """Let blanks precede each terminal."""
    return [p if p.isupper() else f"[ \n]*(?:{p})" for p in parts]


_END = "(?![a-z_])"
tinyc = grammar(
    PROGRAM=[_tokens("STEP", "")],
    STEP=[
        _tokens(";"),
        _tokens("VALUE", ";"),
        _tokens(r"\{", "STEPS", r"\}"),
        _tokens("(if|while)" + _END, "GROUP", "STEP"),
        _tokens("if" + _END, "GROUP", "STEP", "else" + _END, "STEP"),
        _tokens("do" + _END, "STEP", "while" + _END, "GROUP", ";"),
    ],
    STEPS=[[], ["STEP", "STEPS"]],
    GROUP=[_tokens(r"\(", "VALUE", r"\)")],
    VALUE=[["SUM"], _tokens("SUM", "<", "SUM"), _tokens("[a-z]" + _END, "=", "VALUE")],
    SUM=[["TERM"], _tokens("TERM", "[-+]", "SUM")],
    TERM=[_tokens("[a-z]" + _END), _tokens("[0-9]+"), ["GROUP"]],
)


# Real parsers.


def _parses(parse: Callable[[str], object]) -> Oracle:
    def member(text: str) -> bool:
        try:
            parse(text)
        except (ValueError, RecursionError):
            return False
        return True

    return member


python_json = _parses(json.loads)
python_toml = _parses(tomllib.loads)


# Two languages that were written after the learner's defaults were settled.

_LAYOUT = r"(?:[ \n]|%[^\n]*\n)*"


def _laid_out(*parts: str) -> list[str]:
    """Let blanks and comments precede each terminal."""
    return [p if p.isupper() and p.isalpha() else f"{_LAYOUT}(?:{p})" for p in parts]


_NAME = r"(?!(?:is|mod)\b)[a-z]\w*"
prolog = grammar(
    PROGRAM=[_laid_out("CLAUSE", ""), ["CLAUSE", "PROGRAM"]],
    CLAUSE=[_laid_out("HEAD", r"\."), _laid_out("HEAD", ":-", "BODY", r"\.")],
    HEAD=[_laid_out(_NAME), _laid_out(_NAME + r"\(", "TERMS", r"\)")],
    BODY=[["GOAL"], _laid_out("GOAL", "[,;]", "BODY")],
    GOAL=[["HEAD"], _laid_out("!"), _laid_out(r"\\\+", "GOAL"), _laid_out("SUM", r"is\b|=<|=|<", "SUM")],
    SUM=[["TERM"], _laid_out("TERM", r"[-+*]|mod\b", "SUM")],
    TERMS=[["SUM"], _laid_out("SUM", ",", "TERMS")],
    TERM=[
        ["HEAD"],
        _laid_out(r"[A-Z_]\w*|[0-9]+\b|'(?:[^'\\\n]|\\[n'\\])*'"),
        _laid_out(r"\(", "SUM", r"\)"),
        _laid_out(r"\[", r"\]"),
        _laid_out(r"\[", "TERMS", r"\]"),
        _laid_out(r"\[", "TERMS", r"\|", "SUM", r"\]"),
    ],
)

assembly = grammar(
    LINES=[["LINE"], ["LINE", "LINES"]],
    LINE=[["LABEL", r"[ \t]*", "STEP", r"[ \t]*(;[^\n]*)?\n"]],
    LABEL=[[], ["[a-z_][a-z0-9_]*:"]],
    STEP=[
        [],
        ["ret|nop"],
        [r"(jmp|call)[ \t]+[a-z_][a-z0-9_]*"],
        [r"(push|pop)[ \t]+r[0-7]"],
        [r"(mov|add|cmp)[ \t]+", "PLACE", r",[ \t]*", "VALUE"],
        [r"\.word[ \t]+", "NUMBERS"],
        [r'\.ascii[ \t]+"([^"\\\n]|\\[n0"\\])*"'],
    ],
    PLACE=[["r[0-7]"], [r"\[r[0-7]\]"], [r"\[r[0-7][-+]", "NUMBER", r"\]"]],
    VALUE=[["PLACE"], ["#-?", "NUMBER"]],
    NUMBERS=[["NUMBER"], ["NUMBER", r",[ \t]*", "NUMBERS"]],
    NUMBER=[["0x[0-9a-f]+"], ["[0-9]+"]],
)
