"""The commands on large random models, and the learners on extreme samples. Nothing was tuned on these."""

import random
import time
from itertools import accumulate

import gi_cli
from benchmarks.harness import Bench, Usage

SIZE = 100_000  # states, or rules
LEARNERS = [
    "finite",
    "ngram",
    "0rev",
    "krev",
    "sp",
    "tsl",
    "lt",
    "rpni",
    "edsm",
    "alergia",
    "rlips",
    "clark-thollard",
    "apfa",
    "subst",
    "classes",
    "auto",
]
COMMANDS = (
    ("accept", "--file", "queries.txt"),
    ("parse", "ca"),
    ("generate", "-n", 1000),
    ("show",),
    ("draw", "-o", "out.svg"),
    ("export", "--to", "lark"),
)


def write_models(bench: Bench, rng: random.Random) -> None:
    def table(target: str) -> str:
        rows = (", ".join(f"{a}: {target % rng.randrange(SIZE)}" for a in "abcd") for _ in range(SIZE))
        return "transitions:\n" + "".join(f"  {state}: {{{row}}}\n" for state, row in enumerate(rows))

    def name() -> str:
        return f"N{rng.randrange(SIZE // 4)}"

    rules = (f'  N{n} -> "a" | "b" {name()} {name()} | "c" {name()} | "d" {name()} "a"\n' for n in range(SIZE // 4))
    bodies = {
        "dfa": f"start: 0\nfinal: {list(range(0, SIZE, 2))}\n{table('%d')}",
        "pfa": f"start: 0\nfinal: {dict.fromkeys(range(SIZE), 0.2)}\n{table('{%d: 0.2}')}",
        "cfg": f"start: N0\nrules: |\n{''.join(rules)}",
    }
    for kind, body in bodies.items():
        (bench.work / f"{kind}.yaml").write_text(f"gi: 1\nkind: {kind}\n{body}")


def samples(rng: random.Random) -> dict[str, tuple[list[str], list[str]]]:
    """The positive and the negative strings of each."""
    words = [f"w{rank}" for rank in range(20_000)]
    zipf = list(accumulate(1 / (rank + 1) for rank in range(len(words))))
    long = ["".join(rng.choices("abcd", k=100_000)) for _ in range(12)]
    return {
        "10 strings of 100,000 symbols": (long[:10], long[10:]),
        "a million copies of 5 strings": (rng.choices(["ac", "abc", "abbc", "abbbc", "ad"], k=1_000_000), ["a", "ab"]),
        "10,000 sentences over 20,000 words": (
            [" ".join(rng.choices(words, cum_weights=zipf, k=rng.randint(2, 10))) for _ in range(10_000)],
            [" ".join(rng.choices(words, k=rng.randint(3, 10))) for _ in range(3_000)],
        ),
    }


def run(bench: Bench) -> None:
    rng = random.Random(1)
    write_models(bench, rng)
    queries = ("".join(rng.choices("abcd", k=rng.randint(1, 20))) for _ in range(10_000))
    (bench.work / "queries.txt").write_text("\n".join(queries))
    for kind in ("dfa", "pfa", "cfg"):
        for command, *arguments in COMMANDS:
            bench.row(f"`{command}`, a {kind} of size {SIZE:,}", bench.gi(command, f"{kind}.yaml", *arguments))

    for title, (positive, negative) in samples(rng).items():
        times = []
        for learner in LEARNERS:
            began = time.perf_counter()
            try:
                gi_cli.learn(learner, positive, negative=negative if learner in ("rpni", "edsm") else None)
                outcome = ""
            except gi_cli.GiError:
                outcome = " to refuse"
            times.append(f"`{learner}` {Usage(time.perf_counter() - began, 0)}{outcome}")
        bench.figure(f"`gi_cli.learn`, {title}", "; ".join(times))
