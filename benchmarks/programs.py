"""Grammars of parsers: quality, distinct queries, and the learner's own time beside Kedavra's.

Both tools call the same parser in their own process, and the time spent inside it is left out.
"""

import json
import math
import random
import time
from itertools import count, islice
from pathlib import Path

import gi_cli
from benchmarks import inputs, languages
from benchmarks.harness import Bench, Usage

# For each published language, its parser, and the fewest queries with which any tool reaches an F1 of 0.98.
PUBLISHED = {
    "json": ("json_subset", "Kedavra: 7,007"),
    "lisp": ("lisp", "Crucio: 4,494"),
    "turtle": ("turtle", "Crucio: 4,957"),
    "while": ("while_language", "TreeVada: 31,552"),
    "xml": ("xml", "TreeVada: 10,822"),
    "tinyc": ("tinyc", "Kedavra: 21,082"),
}
GENERATED = ("python_json", "python_toml", "prolog", "assembly")
SEEDS, TESTS = 20, 1_000
PATIENCE = 15  # Kedavra is stopped at this many times our own time, except with --full

# Kedavra's own script, with its oracle in process, up to the point where it has a grammar.
_KEDAVRA = """import os, runpy, sys, time
from benchmarks import languages
folder, parser, seeds, limit = sys.argv[1:]
sys.path.insert(0, folder)
import Lexical.Combine, Oracle.Raw
excluded, queries = time.process_time(), 0
def stop(finished):
    print("\\n", time.process_time() - excluded, queries, int(finished), flush=True)
    os._exit(0)
def parse(self, text):
    global excluded, queries
    began = time.process_time()
    if began - excluded > float(limit):
        stop(False)
    verdict = getattr(languages, parser)(text)
    excluded, queries = excluded + time.process_time() - began, queries + 1
    return verdict
Oracle.Raw.ExternalOracle.parse = parse
Lexical.Combine.combineGrammar = lambda *_: stop(True)
sys.argv = ["infer.py", parser, seeds, seeds, "kedavra.log"]
runpy.run_path(folder + "/infer.py")"""


def run(bench: Bench) -> None:
    for name, (parser, fewest) in PUBLISHED.items():
        if folder := bench.dataset(f"programs/{name}"):
            seeds, tests = (_read(folder / f"{part}.jsonl") for part in ("train", "test"))
            ours = _measure(bench, name, parser, seeds, tests, fewest)
            if "kedavra" in bench.peers:
                theirs, note = _kedavra(bench, parser, seeds, math.inf if bench.full else PATIENCE * ours.cpu)
                bench.row(f"{name}: own time", ours, "Kedavra", theirs, note)
    for name in GENERATED:
        texts = (getattr(inputs, name)(random.Random(number)) for number in count())
        valid = list(islice(filter(getattr(languages, name), texts), SEEDS + TESTS))
        _measure(bench, name, name, valid[:SEEDS], valid[SEEDS:])


def _read(path: Path) -> list[str]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _measure(bench: Bench, name: str, parser: str, seeds: list[str], tests: list[str], peer: str = "") -> Usage:
    parse = getattr(languages, parser)
    inside = 0.0

    def timed(text: str) -> bool:
        nonlocal inside
        began = time.process_time()
        verdict = parse(text)
        inside += time.process_time() - began
        return verdict

    began = time.process_time()
    model = gi_cli.learn("program", seeds, oracle=timed)
    own = time.process_time() - began - inside
    scores = gi_cli.evaluate(model, tests, oracle=parse)
    quality = " / ".join(f"{scores[key]:.3f}" for key in ("precision", "recall", "near_miss_rejection"))
    lengths = f"median length {scores['median_generated_length']:g} against {scores['median_test_length']:g}"
    bench.figure(f"{name}: precision / recall / near misses", f"{quality} ({lengths})")
    cost = f"{model.learned['queries']:,} queries, {own:.2f} CPU s, {model.sizes()['rules']} rules"
    bench.figure(f"{name}: cost", cost, peer)
    return Usage(own, own)


def _kedavra(bench: Bench, parser: str, seeds: list[str], limit: float) -> tuple[Usage, str]:
    """Its CPU time less its oracle's and its imports', and how far it got."""
    folder = bench.work / parser
    folder.mkdir()
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_text(seed, encoding="utf-8")
    output = bench.python("-c", _KEDAVRA, bench.peers["kedavra"], parser, folder, limit).out
    own, queries, finished = map(float, output.split()[-3:])
    return Usage(
        own, own
    ), f"Kedavra {'finished' if finished else 'was stopped, unfinished,'} after {queries:,.0f} queries"
