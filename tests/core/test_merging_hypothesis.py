import random
from collections import Counter

import pytest

from gi_cli.core.merging.hypothesis import PROMOTED, Hypothesis
from gi_cli.core.strings import strings_of
from gi_cli.core.trie import PrefixTree


def state_of(hypothesis):
    return list(hypothesis.cells), list(hypothesis.reds), list(hypothesis.blues)


def check_counts(hypothesis, strings, labels):
    """The counts kept by folding are those found by running the strings."""
    found = Counter()
    for row, label in enumerate(labels):
        node = 0
        found["visits", node] += label
        for symbol in strings.codes(row):
            arc = hypothesis.arc(node, symbol)
            node = hypothesis.target(arc)
            found["weight", arc] += 1
            found["taken", arc] += label
            found["visits", node] += label
        found["stops" if label else "rejects", node] += 1
    assert all(getattr(hypothesis, field)(item) == count for (field, item), count in found.items())
    children = {hypothesis.target(arc) for red in hypothesis.reds for arc in hypothesis.arcs(red)}
    assert sorted(hypothesis.blues) == sorted(children - set(hypothesis.reds))


def labelled_nodes(hypothesis):
    return sum(hypothesis.stops(node) + hypothesis.rejects(node) > 0 for node in hypothesis.nodes())


@pytest.mark.quick
@pytest.mark.parametrize("alphabet", ["a", "ab", "abc", "abcdefghijklm"])
def test_random_decisions_keep_the_counts_and_can_be_undone(alphabet):
    rng = random.Random(alphabet)
    for _ in range(8):
        words = sorted({"".join(rng.choices(alphabet, k=rng.randrange(7))) for _ in range(30)})
        labels = bytes(rng.random() < 0.7 for _ in words)
        strings = strings_of(words)
        hypothesis = Hypothesis(PrefixTree(strings), labels)
        history = []
        while len(hypothesis.blues):
            before, labelled = state_of(hypothesis), labelled_nodes(hypothesis)
            blue, red = rng.choice(before[2]), rng.choice(before[1])
            agreements = hypothesis.agreements(blue, red)
            assert state_of(hypothesis) == before
            if hypothesis.decide(blue, red):
                assert agreements == labelled - labelled_nodes(hypothesis)
            else:
                assert (agreements, state_of(hypothesis)) == (-1, before)
                hypothesis.decide(blue, PROMOTED)
            history.append(before)
            check_counts(hypothesis, strings, labels)
        numbers = {symbol: number for number, symbol in enumerate(strings.symbols)}
        assert hypothesis.automaton().verdicts(strings, strings.codes_in(numbers)) == labels
        while history:
            hypothesis.undo()
            assert state_of(hypothesis) == history.pop()
