"""Probabilistic latent semantic analysis of words and their partial contexts, fitted by EM.

P(l, r | w) = Σ P(z | w) P(l | z) P(r | z), where l and r are the hard classes of the neighbours. Each latent class z
starts as a hard class, so it keeps its meaning. A round costs the occurrences read, times their words' classes.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.classes.text import RunningText
from gi_cli.progress import beat

MAX_READ: Final = 400  # occurrences of one word, evenly spread over the corpus
SMOOTHING: Final = 0.1
DISCOUNT: Final = 0.5  # occurrences that a word's other classes lose in each round: a sparse prior
LOYALTY: Final = 2.0  # occurrences that its hard class gains


def _table(clusters: i64, value: float) -> vec[float]:
    """One cell for each neighbour's class, the boundary included, and each latent class."""
    return vec[float]([value] * ((clusters + 1) * clusters))


@final
class Plsa:
    """Word w, one of the first `words`, belongs to `latent[i]` with `share[i]`, for i in `first[w]:first[w + 1]`."""

    def __init__(self, text: RunningText, classes: vec[i32], clusters: i64, words: i64) -> None:
        self.text = text
        self.classes = classes
        self.clusters = clusters
        self.words = words
        self.first = vec[i32]([0])
        self.latent = vec[i32]()
        self.share = vec[float]()
        for word in range(words):
            self.first = append(self.first, i32(word + 1))
            self.latent = append(self.latent, classes[word])
            self.share = append(self.share, 1.0)
        self.left = _table(clusters, 1.0)
        self.right = _table(clusters, 1.0)
        self.step()  # with one class a word, this only counts the hard classes' contexts
        self.first = vec[i32]([0])
        self.latent = vec[i32]()
        self.share = vec[float]()
        for word in range(words):
            self.first = append(self.first, i32((word + 1) * clusters))
            for z in range(clusters):
                self.latent = append(self.latent, i32(z))
                self.share = append(self.share, 1.0 if z == i64(classes[word]) else 4.0 / float(clusters))

    def step(self) -> None:
        """One round of EM."""
        text = self.text
        left = self.left
        right = self.right
        latent = self.latent
        share = self.share
        new_left = _table(self.clusters, SMOOTHING)
        new_right = _table(self.clusters, SMOOTHING)
        expected = vec[float]([0.0] * len(share))
        joint = vec[float]([0.0] * self.clusters)
        for word in range(self.words):
            if word & 0xFF == 0:
                beat()
            low = i64(self.first[word])
            high = i64(self.first[word + 1])
            count = i64(text.counts[word])
            read = min(count, MAX_READ)
            for n in range(read):
                at = i64(text.places[i64(text.first[word]) + n * count // read])
                before = i64(self.classes[i64(text.data[at - 1])]) * self.clusters
                after = i64(self.classes[i64(text.data[at + 1])]) * self.clusters
                total = 0.0
                for i in range(low, high):
                    z = i64(latent[i])
                    joint[z] = share[i] * left[before + z] * right[after + z]
                    total += joint[z]
                scale = 1.0 / total
                for i in range(low, high):
                    z = i64(latent[i])
                    posterior = joint[z] * scale
                    expected[i] += posterior
                    new_left[before + z] += posterior
                    new_right[after + z] += posterior
        self.left = self._normalised(new_left)
        self.right = self._normalised(new_right)
        self._keep(expected)

    def _normalised(self, table: vec[float]) -> vec[float]:
        for z in range(self.clusters):
            total = 0.0
            for other in range(self.clusters + 1):
                total += table[other * self.clusters + z]
            for other in range(self.clusters + 1):
                table[other * self.clusters + z] /= total
        return table

    def _keep(self, expected: vec[float]) -> None:
        """New shares from the expected counts. A class that the discount wipes out leaves the word for good."""
        first = vec[i32]([0])
        latent = vec[i32]()
        share = vec[float]()
        for word in range(self.words):
            total = 0.0
            for i in range(i64(self.first[word]), i64(self.first[word + 1])):
                weight = expected[i] + (LOYALTY if self.latent[i] == self.classes[word] else -DISCOUNT)
                if weight > 0.0:
                    latent = append(latent, self.latent[i])
                    share = append(share, weight)
                    total += weight
            for i in range(i64(first[word]), len(share)):
                share[i] /= total
            first = append(first, i32(len(share)))
        self.first = first
        self.latent = latent
        self.share = share

    def memberships(self, word: i64) -> dict[int, float]:
        return {int(self.latent[i]): self.share[i] for i in range(i64(self.first[word]), i64(self.first[word + 1]))}
