"""Probabilistic automata: the perplexity gap on generated problems, beside FlexFringe, and F1 on the HDFS traces.

The default run has the suite's six smaller problems, without `pfa`. `--full` has all, and others with new seeds.
"""

import json
import math
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import mean

from benchmarks import problems
from benchmarks.harness import Bench, Usage, total

OTHER_SEEDS = 200  # added to the suite's
HDFS_NORMAL = 553_366  # normal traces in the whole test set, of which the file is a part
TUNED = ["--confidence_bound", 0.01, "--state_count", 15, "--symbol_count", 10, "--correction", 1]
END = "end"

Result = tuple[Usage, float]  # a process, and its model's perplexity gap


def run(bench: Bench) -> None:
    if bench.full:
        suite(bench, "suite", problems.SUITE, ["alergia", "clark-thollard", "pfa"])
        others = [(*problem[:-1], problem[-1] + OTHER_SEEDS) for problem in problems.SUITE]
        suite(bench, "other seeds", others, ["alergia", "clark-thollard", "pfa"])
    else:
        smaller = [problem for problem in problems.SUITE if problem[3] <= 20_000]
        suite(bench, "smaller problems", smaller, ["alergia", "clark-thollard"])
    hdfs(bench)


def suite(bench: Bench, title: str, chosen: list[tuple], learners: list[str]) -> None:
    results: dict[str, list[Result]] = defaultdict(list)
    for problem in chosen:
        name = f"{problem[0]}-{problem[-1]}"
        prefix = str(bench.work / name)
        problems.stochastic(*problem, prefix)
        if "flexfringe" in bench.peers:
            results["FlexFringe"].append(flexfringe(bench, prefix))
        for learner in learners:
            results[learner].append(ours(bench, learner, prefix))
        bench.figure(name, "; ".join(f"{who} {found[-1][1]:.4f}, {found[-1][0]}" for who, found in results.items()))

    peer = results.get("FlexFringe")
    for learner in learners:
        usages, gaps = zip(*results[learner], strict=True)
        deterministic = mean(gap for gap, problem in zip(gaps, chosen, strict=True) if problem[0] == "pdfa")
        note = f"mean gap {mean(gaps):.4f}, or {deterministic:.4f} on the deterministic problems"
        note += f"; FlexFringe's is {mean(gap for _, gap in peer):.4f}" if peer else ""
        bench.row(f"{learner}, {title}", total(usages), "FlexFringe", peer and total([u for u, _ in peer]), note)


def ours(bench: Bench, learner: str, prefix: str) -> Result:
    limit = ["--time-limit", 30] if learner == "pfa" else []
    usage = bench.gi("learn", "--algo", learner, *limit, f"{prefix}.train", "-o", "model.yaml")
    lines = bench.gi("score", "model.yaml", "--file", f"{prefix}.test").out.splitlines()
    return usage, problems.perplexity_gap(prefix, [float(line.split("\t")[0]) for line in lines])


def flexfringe(bench: Bench, prefix: str) -> Result:
    """Its `ini` folder must be beside it. Its counts get one added, and a missing edge backs off to a bigram."""
    program = bench.peers["flexfringe"]
    header, *rows = Path(f"{prefix}.train").read_text().splitlines()
    (bench.work / "labelled").write_text("".join([f"{header}\n", *(f"1 {row}\n" for row in rows)]))
    usage = bench.process([program, "--ini", program.parent / "ini/alergia.ini", *TUNED, "labelled"])

    model = json.loads((bench.work / "labelled.ff.final.json").read_text())
    after = {(int(edge["source"]), edge["name"]): int(edge["target"]) for edge in model["edges"]}
    counts: dict[int | str, Counter[str]] = defaultdict(Counter)  # by state, or by the symbol before
    for node in model["nodes"]:
        counts[node["id"]].update({symbol: int(n) for symbol, n in node["data"].get("trans_counts", {}).items()})
        counts[node["id"]][END] = node["data"]["total_final"]
    for (before, symbol), n in Counter(pair for row in rows for pair in pairwise([*row.split()[1:], END])).items():
        counts[before][symbol] = n

    def log_probability(word: list[str]) -> float:
        state, score = model["nodes"][0]["id"], 0.0
        for symbol in [*word, END]:
            score += math.log((counts[state][symbol] + 1) / (counts[state].total() + len(model["alphabet"]) + 1))
            state = after.get((state, symbol), symbol)
            state = state if state in counts else symbol
        return score

    words = [row.split()[1:] for row in Path(f"{prefix}.test").read_text().splitlines()[1:]]
    return usage, problems.perplexity_gap(prefix, list(map(log_probability, words)))


def hdfs(bench: Bench) -> None:
    """A trace is flagged if the model rejects it. False alarms are scaled up to the whole test set."""
    folder = bench.dataset("hdfs")
    for learner in ["alergia", "rlips", "clark-thollard", "apfa", "pfa"] if folder else []:
        usage = bench.gi("learn", "--algo", learner, folder / "train.txt", "-o", "model.yaml")
        normal, abnormal = (
            [line.startswith("reject") for line in bench.gi("accept", "model.yaml", "--file", path).out.splitlines()]
            for path in (folder / "normal.txt", folder / "abnormal.txt")
        )
        f1 = 2 * sum(abnormal) / (sum(abnormal) + mean(normal) * HDFS_NORMAL + len(abnormal))
        note = f"F1 {f1:.3f}: {mean(abnormal):.1%} of the abnormal traces and {mean(normal):.2%} of the normal ones"
        bench.row(f"{learner}, HDFS", usage, note=note)
