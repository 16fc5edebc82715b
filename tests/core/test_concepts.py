import pickle
import random

import pytest

from gi_cli.core.closed_sets import ClosedSets
from gi_cli.core.concepts import Concepts
from gi_cli.core.crosses import crosses_of


def random_table(rng):
    """Tall or wide, sparse or dense, and often with equal rows or columns."""
    height, width, density = rng.randint(1, 9), rng.randint(0, 9), rng.random()
    return [{m for m in range(width) if rng.random() < density} for _ in range(height)], width


def naive_extents(rows, width, min_support):
    everything = frozenset(range(len(rows)))
    extents = {everything}
    for m in range(width):
        extents |= {frozenset(g for g in extent if m in rows[g]) for extent in extents}
    return {extent for extent in extents if len(extent) >= min_support} | {everything, min(extents, key=len)}


def contranominal(n):
    return crosses_of([[m for m in range(n) if m != g] for g in range(n)], n)


@pytest.mark.quick
@pytest.mark.parametrize("min_support", [1, 2, 4])
def test_concepts_and_covers_match_the_definition(min_support):
    rng = random.Random(min_support)
    for _ in range(200):
        rows, width = random_table(rng)
        concepts = Concepts(crosses_of(rows, width), min_support)
        extents = [frozenset(concepts.extent(c)) for c in range(concepts.size)]
        assert len(set(extents)) == len(extents)
        assert set(extents) == naive_extents(rows, width, min_support)
        assert list(concepts.extent_sizes) == sorted(map(len, extents)) == list(map(len, extents))
        for c, extent in enumerate(extents):
            intent = [m for m in range(width) if all(m in rows[g] for g in extent)]
            assert list(concepts.intent(c)) == intent
            assert concepts.of_attributes(intent) == concepts.of_objects(extent) == c
            higher = [other for other in extents if extent < other]
            covers = [extents.index(other) for other in higher if not any(between < other for between in higher)]
            assert list(concepts.above.row(c)) == covers
        assert concepts.object_concepts() == [concepts.of_objects([g]) for g in range(len(rows))]
        assert concepts.attribute_concepts() == [concepts.of_attributes([m]) for m in range(width)]


def test_a_contranominal_scale_is_a_boolean_lattice():
    concepts = Concepts(contranominal(12))
    assert (concepts.size, len(concepts.above.data)) == (4096, 12 * 2048)


def test_a_deep_lattice_needs_no_recursion():
    concepts = Concepts(crosses_of([range(g) for g in range(1200)], 1200))
    assert (concepts.size, len(concepts.above.data)) == (1201, 1200)


@pytest.mark.parametrize("limits", [(100, 10**9, 10**9), (10**9, 1000, 10**9), (10**9, 10**9, 1000)])
def test_each_limit_stops_the_search(limits):
    assert not ClosedSets(contranominal(40), 1).search(*limits)


def test_crosses_transpose_and_pickle():
    crosses = pickle.loads(pickle.dumps(crosses_of([[2, 0], [], [2]], 4))).transposed()
    assert [list(crosses.row(m)) for m in range(4)] == [[0], [], [0, 2], []]
    assert crosses.listing({1: " note"}) == "  0: 0\n  1: note\n  2: 0 2\n  3:\n"
