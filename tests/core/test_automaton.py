import pickle
import random

import pytest
from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.arrays import PairMap, sort_range
from gi_cli.core.automaton import from_arcs
from gi_cli.core.minimise import minimised
from gi_cli.core.strings import strings_of
from gi_cli.core.trie import PrefixTree
from tests.cases import all_strings, random_strings

pytestmark = pytest.mark.quick
WORDS = [tuple(text) for text in all_strings("ab", 7)]
NUMBERS = {"a": 0, "b": 1}


def random_automaton(rng, acyclic):
    size = rng.randint(1, 7)
    arcs = [(q, a, rng.randrange(size)) for q in range(size) for a in (0, 1) if rng.random() < 0.8]
    arcs = [arc for arc in arcs if not acyclic or arc[2] > arc[0]]
    rng.shuffle(arcs)
    columns = [vec[i32]([arc[i] for arc in arcs]) for i in range(3)]
    return from_arcs(*columns, vec[i32]([int(rng.random() < 0.4) for _ in range(size)]))


@pytest.mark.parametrize("acyclic", [False, True])
def test_minimising_keeps_the_language_and_leaves_one_state_a_residual(acyclic):
    rng = random.Random(0)
    for _ in range(60):
        automaton = random_automaton(rng, acyclic)
        minimal = pickle.loads(pickle.dumps(minimised(automaton)))
        assert [minimal.accepts(w, NUMBERS) for w in WORDS] == [automaton.accepts(w, NUMBERS) for w in WORDS]
        reached = automaton.reachable()
        residuals = {tuple(reached.reachable(q).accepts(w, NUMBERS) for w in WORDS) for q in range(reached.size)}
        assert minimal.size == max(1, sum(map(any, residuals)))
        assert minimal.target == minimal.reachable().target


def test_prefix_tree_numbers_prefixes_in_order():
    rng = random.Random(1)
    for _ in range(50):
        texts = random_strings(rng, most=12)
        tree = PrefixTree(strings_of(texts))
        prefixes = sorted({text[:i] for text in texts for i in range(len(text) + 1)}, key=lambda p: (len(p), p))
        assert list(tree.end) == [prefixes.index(text) for text in texts]
        assert list(tree.visits) == [sum(text.startswith(prefix) for text in texts) for prefix in prefixes]
        assert list(tree.parents())[1:] == [prefixes.index(prefix[:-1]) for prefix in prefixes[1:]]


def test_first_copies():
    texts = random_strings(random.Random(2), "ab", most=500, longest=4)
    assert list(strings_of(texts).first_copies()) == [texts.index(text) for text in texts]


def test_pair_map_is_a_dict():
    rng = random.Random(3)
    ours, theirs = PairMap(), {}
    for value in range(3000):
        key = rng.choice([rng.randrange(40), 2**31 - 1]), rng.choice([rng.randrange(-1, 40), 2**31 - 1])
        assert ours.get(*key) == theirs.get(key, -1)
        assert ours.setdefault(*key, value) == theirs.setdefault(key, value)


def test_sort_range():
    numbers = random.Random(4).choices(range(100), k=300)
    values = vec[i32](numbers)
    sort_range(values, 10, 290)
    assert list(values) == numbers[:10] + sorted(numbers[10:290]) + numbers[290:]
