"""DFAs from queries, beside AALpy, and the cost of an oracle.

Both tools get exact equivalence queries. AALpy's times leave out its start-up and its equivalence oracle, which is
slow; ours are given both for the call, equivalence queries included, and for the whole process.
"""

import random
import string
import time
from importlib.util import find_spec
from typing import Any, NamedTuple

from librt.vecs import vec
from mypy_extensions import i32

import gi_cli
from benchmarks.harness import ROOT, Bench, Usage
from gi_cli.core.automaton import from_arcs
from gi_cli.models.dfa import Dfa
from gi_cli.tokens import Tokenizer


class Outcome(NamedTuple):
    """AALpy's own count, `queries`, leaves out a prefix of an earlier query: its oracle answers for every prefix."""

    usage: Usage
    queries: int
    strings: int


def random_dfa(states: int, symbols: int, seed: int, accepting: float = 0.5) -> Dfa:
    """Uniformly random transitions, minimised: with few symbols, some states are unreachable and go."""
    rng = random.Random(seed)
    arcs = [(state, symbol, rng.randrange(states)) for state in range(states) for symbol in range(symbols)]
    final = rng.sample(range(states), max(1, round(accepting * states)))
    source, label, target = (vec[i32](column) for column in zip(*arcs, strict=True))
    automaton = from_arcs(source, label, target, vec[i32]([int(state in final) for state in range(states)]))
    return Dfa.minimal(automaton, tuple(string.ascii_lowercase[:symbols]), Tokenizer())


def ours(algorithm: str, target: Dfa) -> Outcome:
    began, cpu = time.perf_counter(), time.process_time()
    model = gi_cli.learn(algorithm, oracle=target)
    usage = Usage(time.perf_counter() - began, time.process_time() - cpu)
    assert gi_cli.compare(model, target).equal
    return Outcome(usage, model.learned["queries"], model.learned["queries"])


def aalpy(learner: str, target: Dfa, *, timed: bool = False) -> Outcome:
    import aalpy
    from aalpy.base.SUL import CacheSUL

    walker, alphabet = target.walker(), list(target.symbols)
    setup = {
        state: (walker.is_final(state), {symbol: walker.moves(state).get(symbol, "dead") for symbol in alphabet})
        for state in range(target.sizes()["states"])
    }
    machine = aalpy.Dfa.from_state_setup(setup | {"dead": (False, dict.fromkeys(alphabet, "dead"))})
    strings = set()
    spared = [0.0, 0.0]

    class Counting(CacheSUL):
        def query(self, word: Any) -> Any:
            strings.add(tuple(word))
            return super().query(word)

    class Untimed(aalpy.PerfectKnowledgeEqOracle):
        def find_cex(self, hypothesis: Any) -> Any:
            began, cpu = time.perf_counter(), time.process_time()
            word = super().find_cex(hypothesis)
            spared[0] += time.perf_counter() - began
            spared[1] += time.process_time() - cpu
            return word

    system = (CacheSUL if timed else Counting)(aalpy.AutomatonSUL(machine))
    teacher = Untimed(alphabet, system, machine)
    began, cpu = time.perf_counter(), time.process_time()
    getattr(aalpy, f"run_{learner}")(alphabet, system, teacher, "dfa", cache_and_non_det_check=False, print_level=0)
    usage = Usage(time.perf_counter() - began - spared[0], time.process_time() - cpu - spared[1])
    return Outcome(usage, system.num_queries, len(strings))


def run(bench: Bench) -> None:
    has_peer = find_spec("aalpy") is not None
    shapes = [(100, 2, 0.5, 5), (100, 10, 0.5, 5), (300, 5, 0.5, 2), (100, 10, 0.1, 2), (50, 5, 0.02, 5)]
    for states, symbols, accepting, seeds in shapes + [(1000, 10, 0.5, 1)] * bench.full:
        targets = [random_dfa(states, symbols, seed, accepting) for seed in range(seeds)]
        mine = [ours("kv", target).queries for target in targets]
        peer = ""
        if has_peer:
            theirs = [aalpy("KV", target) for target in targets]
            wins = sum(count <= outcome.strings for count, outcome in zip(mine, theirs, strict=True))
            strings, own = (sum(getattr(outcome, key) for outcome in theirs) // seeds for key in ("strings", "queries"))
            peer = f"AALpy KV: {strings:,} ({own:,} by its own count); gi asks no more on {wins} of {seeds}"
        task = f"kv, distinct queries: {states} states, {symbols} symbols, {accepting:.0%} final"
        bench.figure(task, f"{sum(mine) // seeds:,}", peer)

    target = random_dfa(1000, 10, 0)
    target.save(bench.work / "target.yaml")
    fastest = min(aalpy("Lstar", target, timed=True).usage for _ in range(3)) if has_peer else None
    for algorithm in ("kv", "lstar"):
        usage, queries, _ = min(ours(algorithm, target) for _ in range(3))
        bench.row(f"{algorithm}, 1,000 states, 10 symbols", usage, "AALpy L*", fastest, f"{queries:,} queries")
    whole = bench.gi("learn", "--algo", "kv", "--oracle-model", "target.yaml", repeat=3)
    bench.row("kv, the same, as a process", whole, "AALpy L*", fastest)

    function = ["--oracle-py", f"{ROOT}/samples/languages.py:abstar", "--equivalence-length", 17]
    bench.row("262,000 queries to a function", bench.gi("learn", "--algo", "kv", "--alphabet", "ab", *function))
    for jobs in (1, 2):
        command = ["--oracle-cmd", "grep -Eqx (ab)+ {}", "--max-queries", 2000, "--jobs", jobs]
        bench.row(
            f"2,000 queries to grep, --jobs {jobs}", bench.gi("learn", "--algo", "kv", "--alphabet", "ab", *command)
        )
