from itertools import combinations, pairwise
from random import Random

import pytest

import gi_cli
from gi_cli.analysis.why import why
from gi_cli.errors import GiError
from gi_cli.formats.samples import Reading, read_samples
from tests.cases import random_strings


def explain(texts, one, other, algorithm="subst", **options):
    model = gi_cli.learn(algorithm, texts, **options)
    return why(model, read_samples([texts], Reading()), tuple(one), tuple(other))


@pytest.mark.quick
def test_a_chain_of_two_contexts():
    joined, (table,) = explain(["ax", "bx", "yb", "yc"], "a", "c")
    assert joined and table.rows == [('"a"', '"b"', 'both occur in "□x"'), ('"b"', '"c"', 'both occur in "y□"')]


def test_a_link_by_closure_is_explained_in_turn():
    joined, tables = explain(["ax", "bx", "yaz", "wbzw"], "az", "bz")
    assert joined and [table.rows[0][2] for table in tables] == ['as "a" = "b"', 'both occur in "□x"']


def test_the_models_own_settings_are_used():
    assert explain(["ab", "aabb"], "a", "aab")[0]
    joined, (table,) = explain(["ab", "aabb"], "a", "aab", "klsubst")
    assert not joined and ('"aab"', '"□b"') in table.rows


def test_every_link_is_true_of_the_sample():
    rng = Random(0)
    for _ in range(40):
        texts = ["abc", *random_strings(rng, "abcd", 6, 4)]
        for one, other in combinations("abc", 2):
            joined, tables = explain(texts, one, other)
            for table in tables if joined else ():
                assert table.rows and all(row[1] == after[0] for row, after in pairwise(table.rows))
                for left, right, reason in table.rows:
                    if reason.startswith("both"):
                        context = reason.split('"')[1]
                        assert {context.replace("□", text.strip('"')) for text in (left, right)} <= set(texts)


def test_questions_with_no_answer():
    with pytest.raises(GiError, match="occurs nowhere"):
        explain(["ab"], "a", "z")
    with pytest.raises(GiError, match="empty string"):
        explain(["ab"], "a", "")
    with pytest.raises(GiError, match="subst, klsubst and nts"):
        explain(["ab"], "a", "b", "0rev")


def test_a_model_over_classes_is_explained_by_classes(gi, tmp_path):
    (tmp_path / "c.yaml").write_text(
        "gi: 1\nkind: classes\ntokens: words\nclasses: {D: [a, the], N: [cat], P: [he], V: [is]}"
    )
    (tmp_path / "s.txt").write_text("the cat is\nhe is\n")
    gi("learn", "--algo", "subst", "--over", "c.yaml", "s.txt", "-o", "m.yaml")
    status, out, _ = gi("show", "m.yaml", "--why", "a cat", "he", "--in", "s.txt")
    assert status == 0 and '"D N" and "P" are interchangeable' in out


def test_lists_are_not_quoted_twice(gi, tmp_path):
    (tmp_path / "s.jsonl").write_text('["Log in", "Pay"]\n["Sign up", "Pay"]\n')
    gi("learn", "--algo", "subst", "s.jsonl", "-o", "m.yaml")
    out = gi("show", "m.yaml", "--why", '["Log in"]', '["Sign up"]', "--in", "s.jsonl").out
    assert '["Log in"]  ["Sign up"]  both occur in ["□", "Pay"]' in out
