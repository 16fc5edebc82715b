import random
import xml.etree.ElementTree as ElementTree

import pytest

import gi_cli
from gi_cli.models.views import Table, Tree
from gi_cli.render.text import table_lines, tree_lines
from gi_cli.tokens import show_symbol
from tests.cases import AWKWARD


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_symbols_are_literal_in_svg():
    model = gi_cli.learn("finite", [AWKWARD], tokens="list")
    assert set(map(show_symbol, AWKWARD)) <= set(texts(model._repr_svg_()))


def test_parallel_edges_are_joined():
    assert "a–f, x" in texts(gi_cli.learn("finite", list("abcdefx"))._repr_svg_())


@pytest.mark.parametrize(("suffix", "magic"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("dot", b"digraph")])
def test_the_suffix_chooses_the_format(tmp_path, suffix, magic):
    gi_cli.learn("0rev", ["ac", "abc"]).draw(tmp_path / f"out.{suffix}")
    assert (tmp_path / f"out.{suffix}").read_bytes().startswith(magic)


def test_a_large_model_gives_its_busiest_part(monkeypatch):
    monkeypatch.setenv("MALLOC_PERTURB_", "50")  # so that Graphviz crashes if the caption leaves memory unset
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")
    rng = random.Random(0)
    model = gi_cli.learn("ngram", ["".join(rng.choices("abcdefgh", k=8)) for _ in range(150)], n=4)
    assert any(text.startswith("The busiest part: 50 of") for text in texts(model._repr_svg_()))


def test_tables_are_neither_marked_up_nor_cut():
    table = Table("", ("[a-z]+", "x"), [("語", "y" * 200), ("\x1b", ":b:")])
    assert list(table_lines([table])) == ["[a-z]+    x\n", "語        " + "y" * 200 + "\n", '"\\u001b"  :b:\n']


def test_a_deep_tree_takes_linear_space():
    tree = Tree("leaf")
    for _ in range(2000):
        tree = Tree("S", [tree])
    assert max(map(len, tree_lines(tree))) < 200
