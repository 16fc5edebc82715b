import math
import random

import pytest

from gi_cli.core.merging.evidence import MASS, LabelEvidence, WalkEvidence
from gi_cli.core.merging.greedy import REFUSED, best_first
from gi_cli.core.merging.hypothesis import PROMOTED, Hypothesis
from gi_cli.core.strings import strings_of
from gi_cli.core.trie import PrefixTree


def twins(seed, alphabet, strict=True):
    """Two hypotheses of one random sample."""
    rng = random.Random(seed)
    words = sorted({"".join(rng.choices(alphabet, k=rng.randrange(8))) for _ in range(40)})
    labels = bytes(rng.random() < 0.6 for _ in words)
    return [Hypothesis(PrefixTree(strings_of(words)), labels, strict) for _ in range(2)]


def label_bits(hypothesis, noise):
    counts = [(hypothesis.stops(node), hypothesis.rejects(node)) for node in hypothesis.nodes()]
    return sum(math.log2((noise**no * (1 - noise) ** yes + noise**yes * (1 - noise) ** no) / 2) for yes, no in counts)


def walk_bits(hypothesis, symbols):
    share, total = MASS / (symbols + 1), 0
    for node in hypothesis.nodes():
        counts = [hypothesis.stops(node), *map(hypothesis.taken, hypothesis.arcs(node))]
        total += sum(math.lgamma(share + count) - math.lgamma(share) for count in counts)
        total += math.lgamma(MASS) - math.lgamma(MASS + sum(counts))
    return total / math.log(2)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("score", "bits"),
    [(LabelEvidence(0.1, math.inf), lambda h: label_bits(h, 0.1)), (WalkEvidence(3, None), lambda h: walk_bits(h, 3))],
)
def test_a_rating_is_the_change_in_likelihood(score, bits):
    rng = random.Random(0)
    for seed in range(5):
        hypothesis, _ = twins(seed, "abc", strict=False)
        while blue := hypothesis.heaviest_blue():
            red, before = rng.choice(list(hypothesis.reds)), bits(hypothesis)
            if rng.random() < 0.5:
                hypothesis.decide(blue, PROMOTED)
            else:
                rating = score.rate(hypothesis, blue, red)
                hypothesis.decide(blue, red)
                assert rating == pytest.approx(bits(hypothesis) - before, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_best_first_takes_the_best_while_evidence_is_weak(seed):
    hypothesis, shadow = twins(seed, "ab")
    score = LabelEvidence()
    for blue, red, rating in best_first(hypothesis, score):
        best = {node: max(score.rate(shadow, node, other) for other in shadow.reds) for node in shadow.blues}
        assert rating == best[blue] == (REFUSED if red == PROMOTED else max(best.values()))
        assert shadow.decide(blue, red)
    assert len(shadow.blues) == 0
