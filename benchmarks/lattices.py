"""Concept lattices beside caspailleur and pyfim, and the queries that `cbfg` and `dlg` ask.

`python -m benchmarks.lattices PEER TABLE.cxt` runs one peer, or gi's enumeration alone.
"""

import json
import random
import sys
import time
from importlib.util import find_spec
from itertools import product
from pathlib import Path

from benchmarks.harness import ROOT, Bench, Usage

KNOWN = {"rand5k": (4_705, 17_712), "rand100k": (97_016, 429_119), "mushroom": (238_710, 1_370_991)}


def rows_of(path: str) -> list[str]:
    """The peers get the least reading that these files need."""
    lines = Path(path).read_text().split()
    return lines[-int(lines[1]) :]


def with_caspailleur(path: str) -> None:
    """Its quickest way to covers: the two functions behind `mine_concepts`, without the names and the data frame."""
    from bitarray import bitarray
    from caspailleur.mine_equivalence_classes import list_intents_via_LCM
    from caspailleur.order import sort_intents_inclusion

    intents = list_intents_via_LCM([bitarray([mark == "X" for mark in row]) for row in rows_of(path)])
    print(len(intents), sum(covers.count() for covers in sort_intents_inclusion(intents)))


def with_pyfim(path: str) -> None:
    """Prints the seconds of the quicker of its two miners of closed sets."""
    import fim

    rows = [[m for m, mark in enumerate(row) if mark == "X"] for row in rows_of(path)]
    print(min(cpu_of(lambda miner=miner: miner(rows, target="c", supp=-1)) for miner in (fim.eclat, fim.fpgrowth)))


def with_gi(path: str) -> None:
    from gi_cli.core.concepts import Concepts
    from gi_cli.formats.cxt import read_table

    crosses = read_table(path).crosses
    print(cpu_of(lambda: Concepts(crosses)))


def cpu_of(work) -> float:
    """The least of three runs. Freeing the result is not counted."""
    times = []
    for _ in range(3):
        began = time.process_time()
        result = work()
        times.append(time.process_time() - began)
        del result
    return min(times)


def concepts(bench: Bench, name: str, table: Path) -> Usage:
    ours = bench.gi("learn", "--algo", "lattice", table, "-o", "m.yaml", repeat=3)
    shown = json.loads(bench.gi("show", "m.yaml", "--json").out)
    if (shown["concepts"], shown["edges"]) != KNOWN[name]:
        raise RuntimeError(f"{name}: {shown['concepts']} concepts and {shown['edges']} edges, not {KNOWN[name]}")
    peer = None
    if find_spec("caspailleur") and (name == "rand5k" or (name == "rand100k" and bench.full)):
        peer = bench.python("-m", "benchmarks.lattices", "caspailleur", table)
        if tuple(map(int, peer.out.split())) != KNOWN[name]:
            raise RuntimeError(f"{name}: caspailleur found {peer.out}")
    bench.row(f"`lattice`, {name}", ours, "caspailleur", peer, "{:,} concepts, {:,} edges".format(*KNOWN[name]))
    if find_spec("fim") and name != "rand5k":
        mine, theirs = (float(bench.python("-m", "benchmarks.lattices", who, table).out) for who in ("gi", "pyfim"))
        note = "CPU, in process; gi finds the edges too"
        bench.row(f"Enumeration alone, {name}", Usage(mine, mine), "pyfim", Usage(theirs, theirs), note)
    return ours


def dyck(bench: Bench) -> None:
    from samples.languages import dyck

    truth = ["".join(word) for n in range(0, 15, 2) for word in product("ab", repeat=n) if dyck("".join(word))]
    for algorithm in ("cbfg", "dlg"):
        runs, queries, exact = [], [], 0
        for seed in range(5):
            rng = random.Random(seed)
            sentences: set[str] = set()
            while len(sentences) < 200:
                if dyck(text := "".join(rng.choices("ab", k=2 * rng.randint(1 + 2 * seed, 10)))):
                    sentences.add(text)
            (bench.work / "dyck.txt").write_text("\n".join(sorted(sentences)))
            oracle = f"{ROOT}/samples/languages.py:dyck"
            runs.append(bench.gi("learn", "--algo", algorithm, "dyck.txt", "--oracle-py", oracle, "-o", "m.yaml"))
            queries.append(json.loads(bench.gi("show", "m.yaml", "--json").out)["queries"])
            listed = bench.gi("generate", "m.yaml", "--all", "--max-length", 14, "--json").out
            exact += list(map(json.loads, listed.splitlines())) == truth
        note = f"{min(queries):,} to {max(queries):,} queries; exact to length 14 on {exact} of 5 samples"
        bench.row(f"`{algorithm}`, 200 Dyck sentences of up to 20 symbols, slowest", max(runs), note=note)


def run(bench: Bench) -> None:
    times = {name: concepts(bench, name, table) for name in KNOWN if (table := bench.dataset(f"lattices/{name}.cxt"))}
    if {"rand100k", "mushroom"} <= times.keys():
        bench.figure("mushroom / rand100k, CPU", f"{times['mushroom'].cpu / times['rand100k'].cpu:.2g}×")
    dyck(bench)


if __name__ == "__main__":
    {"caspailleur": with_caspailleur, "pyfim": with_pyfim, "gi": with_gi}[sys.argv[1]](sys.argv[2])
