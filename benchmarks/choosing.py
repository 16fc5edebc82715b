"""How well `auto` chooses, and how `rank` scales over cores."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import gi_cli
from benchmarks import problems
from benchmarks.harness import Bench
from benchmarks.stochastic import HDFS_NORMAL
from gi_cli.analysis.ranking.ranking import candidates
from gi_cli.formats.samples import read_samples

LONGEST = 30
SEED = 2  # the rules of `auto` were settled on seeds 0 and 1


def draws(target: gi_cli.Model, member: bool, rng: random.Random) -> Iterator[str]:
    """A length from 1 to 30 that has such strings, then one of them, each as likely as any other."""
    dfa = target.to_dfa()
    moves = {state: {a: dfa.moves(state).get(a) for a in "abcd"} for state in range(dfa.automaton.size)}
    moves[None] = dict.fromkeys("abcd")
    ways = [{state: int((state is not None and dfa.is_final(state)) == member) for state in moves}]
    for _ in range(LONGEST):
        ways.append({state: sum(ways[-1][to] for to in moves[state].values()) for state in moves})
    lengths = [length for length in range(1, LONGEST + 1) if ways[length][0]]
    while True:
        state, text = 0, ""
        for left in reversed(range(rng.choice(lengths))):
            text += rng.choices("abcd", [ways[left][moves[state][a]] for a in "abcd"])[0]
            state = moves[state][text[-1]]
        yield text


def accuracies(path: Path, labelled: bool, seed: int) -> tuple[str, float, dict[str, float]]:
    """What `auto` picks, its accuracy on fresh strings, and that of each learner and setting that it could pick."""
    target = gi_cli.import_model(path)
    rng = random.Random(f"{path.name} {seed}")
    yes, no = draws(target, True, rng), draws(target, False, rng)
    positive = [next(yes) for _ in range(500 if labelled else 1000)]
    negative = [next(no) for _ in range(500)] if labelled else None
    seen = {*positive, *(negative or ())}
    tests = [[next(text for text in side if text not in seen) for _ in range(500)] for side in (yes, no)]

    def accuracy(model: gi_cli.Model) -> float:
        return 100 * gi_cli.evaluate(model, tests[0], negative=tests[1])["accuracy"]

    singles = {}
    for candidate in candidates(read_samples([positive], negative=[negative] if negative else [])):
        try:
            model = gi_cli.learn(candidate.algorithm, positive, negative=negative, time_limit=5, **candidate.options)
        except gi_cli.GiError:
            continue
        singles[str(candidate)] = accuracy(model)
    chosen = gi_cli.learn("auto", positive, negative=negative)
    return chosen.learned["algorithm"], accuracy(chosen), singles


def subregular(bench: Bench, folder: Path, labelled: bool) -> None:
    ours, best = [], []
    for path in sorted(folder.glob("*.att")):
        picked, accuracy, singles = accuracies(path, labelled, SEED)
        winner = max(singles, key=singles.__getitem__)
        bench.figure(path.stem, f"`{picked}`: {accuracy:.1f}%", f"`{winner}`: {singles[winner]:.1f}%")
        ours.append(accuracy)
        best.append(singles[winner])
    task = f"`auto` on {len(ours)} MLRegTest targets, {'labelled' if labelled else 'positive only'}"
    bench.figure(task, f"{mean(ours):.1f}% accuracy", f"best single learner for each: {mean(best):.1f}%")


def hdfs(bench: Bench, folder: Path) -> None:
    abnormal = (folder / "abnormal.txt").read_text().splitlines()
    (bench.work / "tenth.txt").write_text("\n".join(abnormal[9::10]))
    (bench.work / "rest.txt").write_text("\n".join(line for i, line in enumerate(abnormal) if i % 10 != 9))
    for task, negative in (
        ("a tenth of the abnormal traces", ["--negative", "tenth.txt"]),
        ("normal traces alone", []),
    ):
        usage = bench.gi("learn", folder / "train.txt", *negative, "-o", "m.yaml")
        model = gi_cli.load(bench.work / "m.yaml")
        false_alarms = HDFS_NORMAL * (1 - gi_cli.evaluate(model, folder / "normal.txt")["accuracy"])
        rest = gi_cli.evaluate(model, bench.work / "rest.txt")
        missed = rest["accuracy"] * rest["positives"]
        caught = rest["positives"] - missed
        f1 = 2 * caught / (2 * caught + false_alarms + missed)
        bench.row(f"`auto` on HDFS, {task}", usage, note=f"`{model.learned['algorithm']}`; scaled F1 {f1:.3f}")


def scaling(bench: Bench) -> None:
    problems.stochastic("pfa", 20, 10, 12_000, 5, str(bench.work / "walks"))
    one, two = (bench.gi("rank", "walks.train", "--json", "--time-limit", 60, "--jobs", jobs) for jobs in (1, 2))
    same = [row["quality"] for row in json.loads(one.out)] == [row["quality"] for row in json.loads(two.out)]
    bench.row("`rank --jobs 2`, 12,000 strings", two, "`--jobs 1`", one, "same table" if same else "tables differ")


def run(bench: Bench) -> None:
    if folder := bench.dataset("hdfs"):
        hdfs(bench, folder)
    if bench.full:
        scaling(bench)
        if folder := bench.dataset("mlregtest"):
            for labelled in (True, False):
                subregular(bench, folder, labelled)
