"""The exchange algorithm: take each word out of its class, and put it where the corpus becomes most likely.

Every distribution is a multinomial under a Dirichlet prior, integrated out, so a move's gain is a sum of differences of
log-gamma values, which are tabulated. Placing a word costs the number of classes times that of its neighbours' classes.
"""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled
from gi_cli.core.classes.text import Neighbours
from gi_cli.progress import beat

NEGLIGIBLE: Final = -10.0  # a class this far behind the best, in units of the temperature, is never drawn
FOUNDERS: Final = 10  # words, for each class, that are tried as the founder of an empty one


def _zeros(size: i64) -> vec[float]:
    return vec[float]([0.0] * size)


def _log_rising(prior: float, most: i64, weight: float) -> vec[float]:
    """`weight` times ln Γ(prior + n) / Γ(prior), for each n up to `most`."""
    table = _zeros(most + 1)
    for n in range(most):
        table[n + 1] = table[n] + weight * math.log(prior + float(n))
    return table


@final
class Side:
    """Which classes stand at one offset from which: `pairs[b * width + c]` weighs b as the neighbour of c.

    Two more classes follow the real ones: the boundary, and the words not yet placed. The word in hand has the
    neighbours' classes `met[:kinds]`, with their weights in `seen`.
    """

    def __init__(self, neighbours: Neighbours, clusters: i64) -> None:
        self.neighbours = neighbours
        self.width: i64 = clusters + 2
        self.pairs = filled(self.width * self.width, 0)
        self.totals = filled(self.width, 0)
        self.seen = filled(self.width, 0)
        self.met = filled(self.width, 0)
        self.kinds: i64 = 0

    def look(self, word: i64, classes: vec[i32]) -> None:
        """Take a word in hand."""
        seen = self.seen
        met = self.met
        for i in range(self.kinds):
            seen[i64(met[i])] = 0
        others = self.neighbours.word
        weights = self.neighbours.weight
        kinds: i64 = 0
        for i in range(i64(self.neighbours.first[word]), i64(self.neighbours.first[word + 1])):
            other = i64(classes[i64(others[i])])
            if seen[other] == 0:
                met[kinds] = i32(other)
                kinds += 1
            seen[other] += weights[i]
        self.kinds = kinds

    def count(self, word: i64, home: i64, sign: i32, mirror: "Side") -> None:
        """Add the word in hand to a class, or take it away. `mirror` holds the same pairs, from their other end."""
        width = self.width
        pairs = self.pairs
        mirrored = mirror.pairs
        for i in range(self.kinds):
            other = i64(self.met[i])
            weight = sign * self.seen[other]
            pairs[other * width + home] += weight
            mirrored[home * width + other] += weight
        pairs[home * width + home] += sign * self.neighbours.loop[word]
        self.totals[home] += sign * self.neighbours.total[word]

    def rate(self, word: i64, gains: vec[float], cell: vec[float], margin: vec[float]) -> None:
        pairs = self.pairs
        for i in range(self.kinds):
            row = i64(self.met[i]) * self.width
            weight = i64(self.seen[i64(self.met[i])])
            for home in range(len(gains)):
                before = i64(pairs[row + home])
                gains[home] += cell[before + weight] - cell[before]
        totals = self.totals
        weight = i64(self.neighbours.total[word])
        for home in range(len(gains)):
            before = i64(totals[home])
            gains[home] -= margin[before + weight] - margin[before]


@final
class Pairs:
    """A class bigram model of the pairs of words at one distance. Its log likelihood counts `weight` times."""

    def __init__(self, left: Neighbours, right: Neighbours, clusters: i64, prior: float, weight: float) -> None:
        self.clusters = clusters
        self.left = Side(left, clusters)
        self.right = Side(right, clusters)
        size = len(left.total)
        unplaced = clusters + 1
        for side, mirror in [(self.left, self.right), (self.right, self.left)]:
            others = side.neighbours.word
            for i in range(len(others)):
                if i64(others[i]) == size:
                    side.pairs[clusters * side.width + unplaced] += side.neighbours.weight[i]
                    mirror.pairs[unplaced * side.width + clusters] += side.neighbours.weight[i]
                else:
                    side.pairs[unplaced * side.width + unplaced] += side.neighbours.weight[i]
        most: i64 = 0
        for word in range(size):
            most += i64(max(left.total[word], right.total[word]))
        self.cell = _log_rising(prior, most, weight)
        self.margin = _log_rising(prior * float(clusters), most, weight)

    def look(self, word: i64, classes: vec[i32]) -> None:
        self.left.look(word, classes)
        self.right.look(word, classes)

    def count(self, word: i64, home: i64, sign: i32) -> None:
        self.left.count(word, home, sign, self.right)
        self.right.count(word, home, sign, self.left)

    def rate(self, word: i64, gains: vec[float]) -> None:
        """Add what each class would gain from the word in hand."""
        cell = self.cell
        self.left.rate(word, gains, cell, self.margin)
        self.right.rate(word, gains, cell, self.margin)
        # The pairs within a class grow from both sides at once, and by the word's pairs with itself.
        loop = i64(self.left.neighbours.loop[word])
        for i in range(self.clusters if loop else self.left.kinds):
            home = i if loop else i64(self.left.met[i])
            if home < self.clusters:
                before = i64(self.left.pairs[home * self.left.width + home])
                left = i64(self.left.seen[home])
                right = i64(self.right.seen[home])
                gains[home] += cell[before + left + right + loop] - cell[before + left]
                gains[home] -= cell[before + right] - cell[before]

    def likelihood(self) -> float:
        total = 0.0
        for home in range(self.clusters + 1):
            for other in range(self.clusters + 1):
                total += self.cell[i64(self.left.pairs[other * self.left.width + home])]
            total -= self.margin[i64(self.left.totals[home])] + self.margin[i64(self.right.totals[home])]
        return total


@final
class Lexicon:
    """Each word type chooses a class, and the class spells it: one value for each of a few traits.

    Word w has the values `values[w * traits:(w + 1) * traits]`. A class's prior is the whole vocabulary's distribution,
    worth `concentration` words. The choice of class counts `crowding` times, which draws rare words to open classes.
    """

    def __init__(self, values: vec[i32], traits: i64, clusters: i64, concentration: float, crowding: float) -> None:
        self.values = values
        self.traits = traits
        self.clusters = clusters
        self.concentration = concentration
        self.crowding = crowding
        self.priors = _zeros(i64(max(values)) + 1)
        for value in values:
            self.priors[i64(value)] += concentration * float(traits) / float(len(values))
        self.sizes = filled(clusters, 0)
        self.counts = filled(len(self.priors) * clusters, 0)
        self.size_gains = vec[float]([self._size_gain(0)] * clusters)
        self.value_gains = _zeros(len(self.counts))
        for cell in range(len(self.counts)):
            self.value_gains[cell] = math.log(self.priors[cell // clusters])

    def _size_gain(self, size: i32) -> float:
        spelling = float(self.traits) * math.log(float(size) + self.concentration)
        return self.crowding * math.log(float(size) + 1.0) - spelling

    def count(self, word: i64, home: i64, sign: i32) -> None:
        self.sizes[home] += sign
        self.size_gains[home] = self._size_gain(self.sizes[home])
        for i in range(word * self.traits, (word + 1) * self.traits):
            value = i64(self.values[i])
            cell = value * self.clusters + home
            self.counts[cell] += sign
            self.value_gains[cell] = math.log(float(self.counts[cell]) + self.priors[value])

    def rate(self, word: i64, gains: vec[float]) -> None:
        """Set `gains` to what each class would gain from the word."""
        size_gains = self.size_gains
        value_gains = self.value_gains
        for home in range(len(gains)):
            gains[home] = size_gains[home]
        for i in range(word * self.traits, (word + 1) * self.traits):
            row = i64(self.values[i]) * self.clusters
            for home in range(len(gains)):
                gains[home] += value_gains[row + home]

    def likelihood(self) -> float:
        total = 0.0
        for size in self.sizes:
            for before in range(size):
                total += self._size_gain(before)
        for cell in range(len(self.counts)):
            for before in range(self.counts[cell]):
                total += math.log(float(before) + self.priors[cell // self.clusters])
        return total


@final
class Exchange:
    """`classes[w]` is word w's class. The most frequent words found one class each."""

    def __init__(self, counts: vec[i32], models: list[Pairs], lexicon: Lexicon, seed: i64) -> None:
        self.counts = counts
        self.models = models
        self.lexicon = lexicon
        self.clusters: i64 = lexicon.clusters
        self.random: i64 = seed % 0x7FFFFFFE + 1
        self.gains = _zeros(self.clusters)
        self.classes = filled(len(counts) + 1, i32(self.clusters + 1))
        self.classes[len(counts)] = i32(self.clusters)
        for word in range(self.clusters):
            self._take(word)
            self._count(word, word, 1)

    def sweep(self, words: i64, temperature: float) -> None:
        """Place the first `words` words anew. Afterwards no class is empty.

        At temperature 0 each takes its best class, unless it is the last of its own. Otherwise it draws one, and a
        frequent word is hotter by the square root of its count, or it would never move.
        """
        for word in range(words):
            old = i64(self.classes[word])
            if temperature > 0.0 or old >= self.clusters or self.lexicon.sizes[old] > 1:
                self._rate(word)
                self._count(word, self._choose(temperature * math.sqrt(float(self.counts[word]))), 1)
        empty = [home for home in range(self.clusters) if self.lexicon.sizes[home] == 0]
        if empty:
            self._refound(empty, min(words, FOUNDERS * self.clusters))

    def _refound(self, empty: list[i64], words: i64) -> None:
        """Give each empty class one of the words that lose least by leaving their own."""
        losses: list[tuple[float, i64]] = []
        for word in range(words):
            old = i64(self.classes[word])
            self._rate(word)
            self._count(word, old, 1)
            losses.append((self.gains[old] - self.gains[empty[0]], word))
        for _, word in sorted(losses):
            if empty and self.lexicon.sizes[i64(self.classes[word])] > 1:
                self._take(word)
                self._count(word, empty.pop(), 1)

    def likelihood(self) -> float:
        """The log probability that the sweeps raise, up to a constant. Every word must have been placed."""
        return self.lexicon.likelihood() + sum([model.likelihood() for model in self.models])

    def _rate(self, word: i64) -> None:
        """Take the word out of its class, and work out what each class would gain from it."""
        if word & 0xFF == 0:
            beat()
        self._take(word)
        self.lexicon.rate(word, self.gains)
        for model in self.models:
            model.rate(word, self.gains)

    def _take(self, word: i64) -> None:
        for model in self.models:
            model.look(word, self.classes)
        self._count(word, i64(self.classes[word]), -1)

    def _count(self, word: i64, home: i64, sign: i32) -> None:
        self.classes[word] = i32(home)
        for model in self.models:
            model.count(word, home, sign)
        if home < self.clusters:
            self.lexicon.count(word, home, sign)

    def _choose(self, temperature: float) -> i64:
        gains = self.gains
        best: i64 = 0
        most = gains[0]
        for home in range(len(gains)):
            if gains[home] > most:
                best = home
                most = gains[home]
        if temperature == 0.0:
            return best
        total = 0.0
        floor = most + NEGLIGIBLE * temperature
        for home in range(len(gains)):
            if gains[home] > floor:
                total += math.exp((gains[home] - most) / temperature)
            gains[home] = total
        self.random = self.random * 48271 % 0x7FFFFFFF  # Park and Miller's generator
        drawn = total * float(self.random) / float(0x7FFFFFFF)
        for home in range(len(gains)):
            if gains[home] > drawn:
                return home
        return best
