"""Start-up, `accept --file`, and the learners of positive regular languages."""

import json
import random
from pathlib import Path

from benchmarks import problems
from benchmarks.harness import Bench
from gi_cli.formats.modelfile import loads


def permutation_automaton(states: int, rng: random.Random) -> list[dict[str, int]]:
    """Each letter permutes the states. With one final state, that is a 0-reversible language."""
    moves = {letter: rng.sample(range(states), states) for letter in "abcdefgh"}
    return [{letter: targets[state] for letter, targets in moves.items()} for state in range(states)]


def write_members(path: Path, strings: int) -> None:
    """Random walks on such an automaton, each closed by a mark of the state that it reached."""
    rng = random.Random(1)
    automaton = permutation_automaton(1000, rng)
    with path.open("w") as file:
        for _ in range(strings):
            letters = rng.choices("abcdefgh", k=rng.randint(6, 18))
            state = 0
            for letter in letters:
                state = automaton[state][letter]
            file.write(f"{''.join(letters)}{state:03}\n")


def run(bench: Bench) -> None:
    (bench.work / "two.txt").write_text("ac\nabc\n")
    bench.row(
        "`learn --algo 0rev`, two lines", bench.gi("learn", "--algo", "0rev", "two.txt", "-o", "two.yaml", repeat=5)
    )
    floor = bench.python("-c", "import click, yaml", repeat=20)
    bench.row("`accept`, one string", bench.gi("accept", "two.yaml", "abbc", repeat=20), "`import click, yaml`", floor)

    for strings in (100_000, 1_000_000):
        problems.text(strings, 1, str(bench.work / "text.txt"))
        write_members(bench.work / "members.txt", strings)
        for name in ("text", "members"):
            ours = bench.gi("learn", "--algo", "0rev", f"{name}.txt", "-o", "m.yaml", repeat=3)
            peer = bench.python("-m", "benchmarks.baselines", "reversible", f"{name}.txt")
            states = json.loads(bench.gi("show", "m.yaml", "--json").out)["states"]
            if states != int(peer.out):
                raise RuntimeError(f"{states} states, but the baseline has {peer.out}")
            bench.row(f"`0rev`, {strings:,} lines of {name}", ours, "union-find", peer, f"states: {states:,}")
        ours = bench.gi("learn", "--algo", "ngram", "-n", 3, "text.txt", "-o", "m.yaml", repeat=3)
        peer = bench.python("-m", "benchmarks.baselines", "trigrams", "text.txt", repeat=2)
        bench.row(f"`ngram -n 3`, {strings:,} lines", ours, "`Counter`", peer)

    transitions = dict(enumerate(permutation_automaton(69, random.Random(2))))
    model = {"gi": 1, "kind": "dfa", "start": 0, "final": list(range(0, 69, 2)), "transitions": transitions}
    loads(str(model)).save(bench.work / "dfa.yaml")
    ours = bench.gi("accept", "dfa.yaml", "--file", "text.txt", repeat=3)
    peer = bench.python("-m", "benchmarks.baselines", "walk", "dfa.yaml", "text.txt", repeat=3)
    if ours.out != peer.out:
        raise RuntimeError("the verdicts differ from the baseline's")
    bench.row("`accept --file`, 1,000,000 lines, 69 states", ours, "dict walk", peer)
