import random

import pytest

from gi_cli.learners.table import ContextTable, contexts, substrings
from gi_cli.models.contexts import bits
from gi_cli.oracles import open_oracle
from gi_cli.tokens import Tokenizer
from samples import languages
from tests.cases import random_strings


@pytest.mark.quick
def test_a_growing_table_agrees_with_the_definition():
    rng = random.Random(0)
    for _ in range(40):
        texts = random_strings(rng, "ab", longest=5)
        words = list(map(tuple, texts))
        strings, around = substrings(words, empty=True), contexts(words, empty=True)
        rng.shuffle(around)
        with open_oracle(texts.__contains__, Tokenizer()) as oracle:
            for table in (ContextTable(words, strings), ContextTable(oracle, strings)):
                for end in (len(around) // 2, len(around)):
                    table.add_contexts(around[:end])
                    naive = [[c for c in around[:end] if c[0] + word + c[1] in words] for word in strings]
                    assert table.row(strings[-1], 5) == table.row(strings[-1]) & 5
                    assert list(map(table.contexts_in, table.rows())) == naive
                for context, column in zip(around, table.columns(), strict=True):
                    assert list(bits(column)) == [i for i, row in enumerate(naive) if context in row]


def test_part_of_a_row_costs_only_its_own_queries():
    with open_oracle(languages.dyck, Tokenizer()) as oracle:
        table = ContextTable(oracle, [], contexts([tuple("aabb")]))
        assert (table.row(tuple("ab"), 1), oracle.queries) == (1, 1)
