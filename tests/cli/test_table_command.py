import json
from pathlib import Path

import pytest

from tests.cases import SAMPLES

ABSTAR = ("--oracle-py", f"{SAMPLES}/languages.py:abstar")


def table(gi, *arguments, **files):
    for name, lines in files.items():
        Path(name).write_text("".join(f"{line}\n" for line in lines))
    status, out, err = gi("table", *arguments, "--json")
    assert status == 0, err
    return json.loads(out)


@pytest.mark.quick
def test_the_tutorials_prefix_table(gi):
    rows, columns = ["ε", "ab", "a", "aba", "ababa", "b"], ["ε", "ab", "b", "bab"]
    found = table(gi, *ABSTAR, "--prefixes", "p", "--suffixes", "e", p=rows, e=columns)
    assert found["cells"] == [[1, 1, 0, 0]] * 2 + [[0, 0, 1, 1]] * 3 + [[0, 0, 0, 0]]
    assert found["classes"] == [["", "ab"], ["a", "aba", "ababa"], ["b"]]


def test_the_tutorials_context_table(gi):
    rows = ["ε", "a", "b", "aa", "ab", "ba", "aba", "aab", "abab"]
    columns = map(json.dumps, [["", ""], ["", "b"], ["a", ""], ["a", "b"], ["b", ""]])
    found = table(gi, *ABSTAR, "--strings", "k", "--contexts", "f", k=rows, f=columns)
    ticks = [[i for i, cell in enumerate(row) if cell] for row in found["cells"]]
    assert ticks == [[0, 3], [1], [2], [], [0], [3], [1], [], [0]]


def test_a_sample_leaves_cells_unknown_unless_they_are_negative(gi):
    found = table(gi, "yes", "--negative", "no", yes=["ac", "abc"], no=["a"])
    assert found["rows"] == ["", "a", "ab", "ac", "abc"] and found["columns"] == ["", "c", "ac", "bc", "abc"]
    assert found["cells"][1] == [False, True, None, True, None] and ["ac", "abc"] in found["classes"]


def test_words_that_share_their_contexts(gi):
    found = table(gi, "s", "--substrings", "--max-length", "1", s=["the cat", "the dog", "a cat", "a dog"])
    assert found["classes"] == [["a", "the"], ["cat", "dog"]] and found["complete"]


def test_a_large_sample_shows_its_most_frequent_rows(gi):
    found = table(gi, "s", "--substrings", "--top", "3", s=["xaay", "zaaw", "vaau"])
    assert found["rows"] == ["a", "u", "aa"] and len(found["columns"]) == 3 and not found["complete"]


def test_an_oracle_alone_shows_short_strings(gi):
    assert table(gi, *ABSTAR, "--alphabet", "ab")["classes"] == [["", "ab"], ["a"], ["b", "aa", "ba", "bb"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs positive strings or an oracle"),
        (["s", "--prefixes", "s", "--substrings"], "choose one"),
        ([*ABSTAR], "--alphabet"),
        (["s", *ABSTAR, "--max-queries", "3"], "--max-queries 3"),
        (["long", "--substrings"], "lower --top"),
    ],
)
def test_errors(gi, arguments, message):
    Path("s").write_text("abab\n")
    Path("long").write_text("ab" * 20_000)
    status, out, err = gi("table", *arguments)
    assert (status, out) == (2, "") and message in err
