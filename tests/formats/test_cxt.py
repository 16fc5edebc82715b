from pathlib import Path

import pytest

import gi_cli
from gi_cli.errors import GiError
from gi_cli.formats import cxt
from tests.cases import SAMPLES

PETS = {"cat": ["furry", "small"], "eel": [], "ant": ["small"]}


def read(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    objects, attributes, crosses = cxt.read_table(tmp_path / name)
    return {name: [attributes[m] for m in crosses.row(g)] for g, name in enumerate(objects)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.cxt", "B\n\n3\n2\n\ncat\neel\nant\nfurry\nsmall\nXX\n..\n.X\n"),
        ("t.cxt", "\ufeffB\r\nPets\r\n3\r\n2\r\ncat\r\neel\r\nant\r\nfurry\r\nsmall\r\nxx \r\n..\r\n.x"),
        ("t.cxt", "B\n2024\n3\n2\n\ncat\neel\nant\nfurry\nsmall\nXX\n..\n.X\n\n\n"),
        ("t.csv", ",furry,small\ncat,X,X\neel,,\nant,,x\n"),
        ("t.csv", "Pets;;;\n;;;\nname;furry;small;\ncat;1;1;\neel;0;0;\n\nant;0;1;\n"),
        ("t.csv", 'name\tfurry\tsmall\n"cat"\tTRUE\tyes\neel\t\nant\tFalse\t✓\n'),
    ],
)
def test_spellings_of_one_table(tmp_path, name, text):
    assert read(tmp_path, name, text) == PETS


def test_names_may_repeat_or_be_missing(tmp_path):
    assert read(tmp_path, "t.cxt", "B\n\n2\n1\n\n1\n1\n1\nX\n.\n") == {"1": ["1"], "1 (2)": []}
    assert read(tmp_path, "t.csv", "p,q\n1,0\n1,1\n") == {"1": ["p"], "2": ["p", "q"]}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.cxt", "", "t.cxt:1: not a Burmeister"),
        ("t.cxt", "B\n\nmany\n2\n", "t.cxt:4: expected the number of objects"),
        ("t.cxt", "B\n\n999999999\n1\n\ng\nm\nX\n", "t.cxt:3: 999,999,999 objects"),
        ("t.cxt", "B\n\n0\n1\n\nm\n", "no objects"),
        ("t.cxt", "B\n\n1\n2\n\ng\nm\nn\nX?\n", "t.cxt:9: expected a row of 2 marks"),
        ("t.csv", ",colour\ncat,black\n", 't.csv:2: "black", under "colour", is not a mark'),
        ("t.csv", ",m\ng,X,X\n", "t.csv:2: the header has 2 columns"),
        ("t.csv", ",m\ng,X\nSource: a survey\n", "t.csv:3: the header has 2 columns"),
        ("t.csv", ",m\n", "a row for each object"),
    ],
)
def test_faults_name_their_line(tmp_path, name, text, message):
    with pytest.raises(GiError, match=message):
        read(tmp_path, name, text)


def test_a_mapping_holds_collections_of_names():
    assert cxt.table_of({"g": {"b", "a"}, 7: ("c",)})[:2] == (["g", "7"], ["a", "b", "c"])
    with pytest.raises(GiError, match="list or a set"):
        cxt.table_of({"g": "ab"})


def test_export_reads_back(gi):
    gi("learn", "--algo", "lattice", SAMPLES / "determiners.csv", "-o", "one.yaml")
    Path("t.cxt").write_text(cxt.write(gi_cli.load("one.yaml")))
    assert gi("learn", "--algo", "lattice", "t.cxt").out == Path("one.yaml").read_text()
    with pytest.raises(GiError, match="no cross table"):
        cxt.write(gi_cli.learn("finite", ["a"]))
