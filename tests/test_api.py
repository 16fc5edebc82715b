import json
from pathlib import Path

import pytest

import gi_cli
from tests.cases import SAMPLES

ORDERS, SENTENCES = SAMPLES / "orders.csv", SAMPLES / "sentences.txt"


def json_of(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def plain(value):
    return json.loads(json.dumps(value))


def test_score_matches_its_command(gi):
    model = gi_cli.learn("alergia", ORDERS)
    model.save("m.yaml")
    model = gi_cli.load("m.yaml")
    assert gi_cli.score(model, ORDERS) == json_of(gi("score", "m.yaml", "--file", ORDERS, "--json"))
    oddest = gi_cli.score(model, ORDERS, oddest=3)
    assert len(oddest) == 3 and oddest == json_of(gi("score", "m.yaml", "--file", ORDERS, "--oddest", 3, "--json"))


def test_table_matches_its_command(gi):
    Path("s.txt").write_text("c\nacb\naacbb\n")
    table = gi_cli.table(["c", "acb", "aacbb"], substrings=True, top=8)
    assert [table] == json_of(gi("table", "s.txt", "--substrings", "--top", 8, "--json"))


def test_adjuncts_in_matches_its_command(gi):
    found = gi_cli.adjuncts_in(SENTENCES, top=3, max_length=2)
    assert found and [found] == json_of(gi("adjuncts", "--in", SENTENCES, "--top", 3, "--max-length", 2, "--json"))


def test_evidence_matches_its_command(gi):
    arguments = ["--left", "a", "--element", "b", "--right", "c", "--algo", "ngram", "-n", 3, "--json"]
    assert [plain(gi_cli.evidence("a", "b", "c", algorithms=["ngram"], n=3))] == json_of(gi("evidence", *arguments))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gi_cli.table(["ab"], tops=3), "table has no option 'tops'"),
        (lambda: gi_cli.table(["ab"], top=0), "--top must be"),
        (lambda: gi_cli.adjuncts_in(["ab"], max_length=99), "--max-length must be"),
        (lambda: gi_cli.evidence("a", "", "c"), "give the element"),
        (lambda: gi_cli.evidence("a", "b", "c", tokens="letters"), "--tokens must be"),
        (lambda: gi_cli.score(gi_cli.learn("0rev", ["ab"]), ["ab"]), "probabilit"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(gi_cli.GiError, match=message):
        call()
