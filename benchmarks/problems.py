"""Seeded learning problems with known answers.

python -m benchmarks.problems dfa STATES STRINGS SEED PREFIX
    A random binary DFA, sampled the way Abbadingo One was. Writes PREFIX.train and a disjoint, labelled
    PREFIX.test of 1,800 strings, both in Abbadingo format. Solved means 99% of the test labels right.
    There are about 16 * STATES ** 2 strings to draw from.

python -m benchmarks.problems text STRINGS SEED FILE
    Plain lines of 6 to 22 letters, nearly all distinct, for timing.

python -m benchmarks.problems pdfa|pfa|hmm STATES SYMBOLS STRINGS SEED PREFIX
    A random sparse stochastic automaton of one of PAutomaC's three kinds. Writes PREFIX.train and
    PREFIX.test (1,000 distinct strings) in PAutomaC format, and PREFIX.solution: a count, then each test
    string's true probability, normalised over the test set. `perplexity_gap` scores a model against it.
"""

import math
import random
import sys
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

STOP = -1
Arc = tuple[int, int, float]  # symbol or STOP, next state, probability


def _write(path: str, header: str, rows: list[str]) -> None:
    Path(path).write_text("".join(f"{line}\n" for line in [header, *rows]))


def _depth(edges: list[list[int]]) -> int:
    seen, level, depth = {0}, {0}, -1
    while level:
        level = {t for q in level for t in edges[q]} - seen
        seen |= level
        depth += 1
    return depth


def dfa(states: int, strings: int, seed: int, prefix: str) -> None:
    rng = random.Random(seed)
    size, depth = states * 5 // 4, round(2 * math.log2(states)) - 2
    edges: list[list[int]] = [[0, 0]]
    while _depth(edges) != depth:
        edges = [[rng.randrange(size), rng.randrange(size)] for _ in range(size)]
    final = [rng.random() < 0.5 for _ in range(size)]
    rows = []
    for code in rng.sample(range(1, 2 ** (depth + 6)), strings + 1800):
        word, state = bin(code)[3:], 0
        for bit in word:
            state = edges[state][int(bit)]
        rows.append(" ".join([str(int(final[state])), str(len(word)), *word]))
    _write(f"{prefix}.train", f"{strings} 2", rows[:strings])
    _write(f"{prefix}.test", "1800 2", rows[strings:])


def text(strings: int, seed: int, path: str) -> None:
    rng = random.Random(seed)
    with open(path, "w") as file:
        file.writelines("".join(rng.choices("abcdefgh", k=rng.randint(6, 22))) + "\n" for _ in range(strings))


def _machine(kind: str, states: int, symbols: int, rng: random.Random) -> list[list[Arc]]:
    def spread(items: list[int]) -> list[tuple[int, float]]:
        weights = [rng.expovariate(1) for _ in items]
        return [(item, w / sum(weights)) for item, w in zip(items, weights, strict=True)]

    machine = []
    for _ in range(states):
        stop = rng.uniform(0.01, 0.05) if rng.random() < 0.6 else rng.uniform(0.05, 0.35)
        arcs: list[Arc] = [(STOP, 0, stop)]
        targets = spread(rng.sample(range(states), 3))
        for symbol, p in spread(rng.sample(range(symbols), rng.randint(2, max(2, symbols * 2 // 3)))):
            if kind != "hmm":
                targets = spread(rng.sample(range(states), 1 if kind == "pdfa" else 2))
            arcs += [(symbol, target, (1 - stop) * p * q) for target, q in targets]
        machine.append(arcs)
    return machine


def _probability(machine: list[list[Arc]], word: tuple[int, ...]) -> float:
    mass = {0: 1.0}
    for symbol in (*word, STOP):
        after: dict[int, float] = defaultdict(float)
        for state, weight in mass.items():
            for label, target, p in machine[state]:
                if label == symbol:
                    after[target] += weight * p
        mass = after
    return sum(mass.values())


def stochastic(kind: str, states: int, symbols: int, strings: int, seed: int, prefix: str) -> None:
    rng = random.Random(seed)
    machine = _machine(kind, states, symbols, rng)
    cumulative = [list(accumulate(p for _, _, p in arcs)) for arcs in machine]

    def draw() -> tuple[int, ...]:
        word, state = [], 0
        while True:
            symbol, state, _ = rng.choices(machine[state], cum_weights=cumulative[state])[0]
            if symbol == STOP:
                return tuple(word)
            word.append(symbol)

    train = [draw() for _ in range(strings)]
    test: dict[tuple[int, ...], float] = {}
    while len(test) < 1000:
        word = draw()
        test[word] = _probability(machine, word)
    for name, words in (("train", train), ("test", list(test))):
        _write(f"{prefix}.{name}", f"{len(words)} {symbols}", [" ".join(map(str, (len(w), *w))) for w in words])
    total = sum(test.values())
    _write(f"{prefix}.solution", "1000", [repr(p / total) for p in test.values()])


def perplexity_gap(prefix: str, log_probabilities: list[float]) -> float:
    """PAutomaC's score for natural-log probabilities of PREFIX.test, less the true model's score."""
    truth = [float(p) for p in Path(f"{prefix}.solution").read_text().split()[1:]]
    top = max(log_probabilities)
    log_total = top + math.log(sum(math.exp(x - top) for x in log_probabilities))
    cross = -sum(p * (x - log_total) for p, x in zip(truth, log_probabilities, strict=True) if p)
    return math.exp(cross) - math.exp(-sum(p * math.log(p) for p in truth if p))


# The public stochastic suite, as arguments to `stochastic`.
SUITE = [
    (kind, *shape, seed)
    for kind in ("pdfa", "pfa", "hmm")
    for seed, shape in enumerate([(15, 5, 20_000), (40, 10, 20_000), (30, 20, 100_000), (60, 8, 100_000)], 1)
]

if __name__ == "__main__":
    match sys.argv[1:]:
        case ["dfa", states, strings, seed, prefix]:
            dfa(int(states), int(strings), int(seed), prefix)
        case ["text", strings, seed, path]:
            text(int(strings), int(seed), path)
        case ["pdfa" | "pfa" | "hmm" as kind, states, symbols, strings, seed, prefix]:
            stochastic(kind, int(states), int(symbols), int(strings), int(seed), prefix)
        case _:
            sys.exit(__doc__)
