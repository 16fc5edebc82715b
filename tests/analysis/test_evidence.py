import json

import pytest

ABC = ("evidence", "--left", "a", "--element", "b", "--right", "c")


def answers(gi, *arguments):
    status, out, _ = gi(*arguments, "--json")
    assert status == 0
    return {answer["learner"]: answer for answer in json.loads(out)}


def only(*names):
    return [part for name in names for part in ("--algo", name)]


def test_the_findings_of_the_paper(gi):
    found = answers(gi, *ABC, *only("finite", "ngram", "0rev", "subst", "clark-thollard"))
    assert (found["finite"]["repetition"], found["finite"]["optionality"]) == (None, None)
    assert found["ngram"]["repetition"]["strings"] == ["abbc"]
    assert found["ngram"]["optionality"] is None
    for name in ("0rev", "subst"):
        assert found[name]["repetition"]["counts"] == [[k, k + 1] for k in range(5)]
        assert found[name]["optionality"]["counts"] == [[k, k + 1] for k in range(1, 5)]
        assert found[name]["repetition"]["also_accepts"] is None
    assert 10 < found["clark-thollard"]["repetition"]["sample_size"] <= 100


@pytest.mark.parametrize("n", [2, 3, 4, 6])
def test_a_wider_window_needs_more_repetitions(gi, n):
    counts = answers(gi, *ABC, *only("ngram"), "-n", n)["ngram"]["repetition"]["counts"][0]
    assert counts == [*range(1, n - 1), n]


def test_an_acyclic_learner_never_repeats(gi):
    assert answers(gi, *ABC, *only("apfa"))["apfa"]["repetition"] is None


@pytest.mark.quick
def test_words_and_stray_strings(gi):
    found = answers(gi, "evidence", "--left", "like a", "--element", "red", "--right", "rose", *only("0rev", "sp"))
    assert found["0rev"]["repetition"]["strings"] == ["like a rose", "like a red rose"]
    assert found["sp"]["repetition"]["also_accepts"] == ""


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("evidence", "--left", "a"), "give the element"),
        (("evidence", "--element", " "), "must not be empty"),
        ((*ABC, "--algo", "lstar"), "positive strings alone"),
        ((*ABC, "--algo", "0rev", "-n", 3), "-n is not an option of 0rev"),
        ((*ABC, "-n", 0), "-n must be"),
    ],
)
def test_mistakes(gi, arguments, message):
    status, out, err = gi(*arguments)
    assert (status, out) == (2, "")
    assert message in err
