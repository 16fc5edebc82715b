"""Word classes from partial contexts and spelling: the route on the "Statistical Modelling" slide of Clark's tutorial.

The hard classes maximise the likelihood of a class bigram model by exchange (Kneser and Ney 1993), with Clark's (2003)
additions: a prior on the number of words in a class, and a model of their spelling. PLSA (Hofmann 1999) then gives the
frequent words soft memberships. Time is linear in the corpus, and at most quadratic in the number of classes.

Departures. Pairs at distance two count as well as adjacent ones. A pair's count is damped, so that a fixed phrase does
not earn a class of its own. Spelling is three traits, not a letter model. The search is annealed.
"""

import math
import random

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.classes.exchange import Exchange, Lexicon, Pairs
from gi_cli.core.classes.plsa import Plsa
from gi_cli.core.classes.text import Neighbours, RunningText
from gi_cli.errors import Unsuited, counted
from gi_cli.learners.entry import Run
from gi_cli.models.classes import Classes
from gi_cli.models.spelling import TRAITS, Spelling
from gi_cli.progress import report
from gi_cli.sample import Sample

USUAL_CLUSTERS = 50

# The model
DISTANCES = {1: 1.0, 2: 0.4}  # and the weight of each
DAMPING = 0.6
PAIR_PRIOR, PRIOR_SHARE = 0.8, 0.05  # for each pair of classes; but in all, at most this share of the corpus
SPELLING_PRIOR = 30.0
CROWDING = 1.25  # much higher, and one class swallows the rare words of a small corpus

# The search
HOT, COLD = 0.6, 0.15
FREQUENT = 10  # occurrences; such words are annealed first, alone, and get soft memberships
FREQUENT_SWEEPS, FULL_SWEEPS, GREEDY_SWEEPS = 40, 6, 2
SPARE_WORK, MAX_STARTS = 1_000_000, 20  # distinct pairs times classes: a small corpus is searched several times

EM_ROUNDS = 10
MIN_SHARE = 0.1


def learn(sample: Sample, run: Run, *, clusters: int | None = None) -> Classes:
    text = RunningText(sample.strings)
    if not text.size:
        raise Unsuited("classes needs words, and every sample is empty; give it running text, one sentence a line")
    if clusters is None:
        clusters = min(USUAL_CLUSTERS, round(2 * math.sqrt(text.size)), (text.size + 1) // 2)
    elif clusters > text.size:
        run.notes.append(f"the corpus has only {counted(text.size, 'distinct word')}, so each has a class of its own")
        clusters = text.size
    classes = _hard_classes(text, clusters, random.Random(run.seed))

    names: dict[int, str] = {}  # a class is named after its most frequent word
    members: dict[str, dict[str, int]] = {}
    for word, count, home in zip(text.words, text.counts, classes, strict=False):
        members.setdefault(names.setdefault(home, f"[{word}]"), {})[word] = count
    memberships = {
        word: {names[home]: share for home, share in shares.items()}
        for word, shares in _soft_classes(text, classes, clusters).items()
    }
    return Classes(members, memberships, sample.tokens)


def _frequent(text: RunningText) -> int:
    return sum(count >= FREQUENT for count in text.counts)


def _hard_classes(text: RunningText, clusters: int, rng: random.Random) -> vec[i32]:
    spelling = Spelling(text.words)
    numbers: dict[tuple[str, ...], int] = {}
    values = vec[i32]([numbers.setdefault(trait, len(numbers)) for w in text.words for trait in spelling.traits(w)])
    sides = {d: (Neighbours(text, -d, DAMPING), Neighbours(text, d, DAMPING)) for d in DISTANCES}
    prior = min(PAIR_PRIOR, PRIOR_SHARE * int(sum(sides[1][0].total)) / clusters**2)
    frequent = _frequent(text)
    # Too few frequent words would shape the classes badly for the rest.
    sweeps = [frequent if frequent > 4 * clusters else text.size] * FREQUENT_SWEEPS + [text.size] * FULL_SWEEPS
    schedule = [(words, HOT * (COLD / HOT) ** (i / (len(sweeps) - 1))) for i, words in enumerate(sweeps)]
    schedule += [(text.size, 0.0)] * GREEDY_SWEEPS

    def search() -> Exchange:
        models = [Pairs(*sides[d], clusters, prior, weight) for d, weight in DISTANCES.items()]
        lexicon = Lexicon(values, TRAITS, clusters, SPELLING_PRIOR, CROWDING)
        exchange = Exchange(text.counts, models, lexicon, rng.getrandbits(31))
        for number, (words, temperature) in enumerate(schedule, 1):
            report(f"word classes: sweep {number} of {len(schedule)}")
            exchange.sweep(words, temperature)
        return exchange

    starts = min(MAX_STARTS, 1 + SPARE_WORK // (clusters * (len(sides[1][0].word) + text.size)))
    return max((search() for _ in range(starts)), key=Exchange.likelihood).classes


def _soft_classes(text: RunningText, classes: vec[i32], clusters: int) -> dict[str, dict[int, float]]:
    """The shares of each frequent word that has a large one outside its hard class, largest first."""
    plsa = Plsa(text, classes, clusters, _frequent(text))
    for number in range(1, EM_ROUNDS + 1):
        report(f"soft memberships: round {number} of {EM_ROUNDS}")
        plsa.step()
    found = {}
    for word in range(plsa.words):
        shares = plsa.memberships(word)
        kept = [home for home, share in shares.items() if share >= MIN_SHARE or home == classes[word]]
        if len(kept) > 1:
            total = sum(shares[home] for home in kept)
            kept.sort(key=shares.__getitem__, reverse=True)
            found[text.words[word]] = {home: round(shares[home] / total, 3) for home in kept}
    return found
