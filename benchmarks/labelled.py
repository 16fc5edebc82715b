"""DFAs from labelled strings: Abbadingo and STAMINA problems, and generated ones, with FlexFringe beside `edsm`.

`--full` adds FlexFringe on Abbadingo 3, Abbadingo 5, and ten generated problems that `edsm` cannot solve.
"""

import json
import shutil
from pathlib import Path

from benchmarks import problems
from benchmarks.harness import Bench, Usage, total

TARGET_STATES = {"1": 63, "3": 260, "s": 506, "5": 130, "7": 65}


def run(bench: Bench) -> None:
    if folder := bench.dataset("abbadingo"):
        for name in "13s":
            train = folder / f"train.{name}"
            compared = "flexfringe" in bench.peers and (name == "1" or (name == "3" and bench.full))
            usage = learn(bench, "edsm", train, repeat=3)
            peer = flexfringe(bench, train) if compared else None
            bench.row(f"`edsm`, Abbadingo {name.upper()}", usage, "FlexFringe", peer, size_note(bench, name))
        for name, limit in [("7", 60), ("5", 600)] if bench.full else [("7", 60)]:
            usage = learn(bench, "beam", folder / f"train.{name}", "--time-limit", limit)
            bench.row(f"`beam`, Abbadingo {name}", usage, note=f"{usage.cpu:.1f} CPU s; {size_note(bench, name)}")
    if folder := bench.dataset("stamina"):
        for name in ("1", "41", "81"):
            usage = learn(bench, "beam", folder / f"{name}.train")
            rate = quality(bench, folder / f"{name}.test")["harmonic_bcr"]
            bench.row(f"`beam`, STAMINA {name}", usage, note=f"balanced rate {rate:.4f}")
    if bench.full:
        generated(bench)


def generated(bench: Bench) -> None:
    """A problem is solved when 99% of its test labels are right."""
    for learner in ("edsm", "beam"):
        usages, accuracies = [], []
        for seed in range(1, 11):
            problems.dfa(64, 1521, seed, str(bench.work / "problem"))
            usages.append(learn(bench, learner, bench.work / "problem.train", "--time-limit", 60))
            accuracies.append(quality(bench, bench.work / "problem.test")["accuracy"])
        each = ", ".join(f"{right:.3f} in {usage.cpu:.1f}" for right, usage in zip(accuracies, usages, strict=True))
        note = f"solves {sum(right >= 0.99 for right in accuracies)}; accuracy and CPU s: {each}"
        bench.row(f"`{learner}`, ten problems of 64 states and 1,521 strings", total(usages), note=note)


def learn(bench: Bench, learner: str, train: Path, *options: str | int, repeat: int = 1) -> Usage:
    return bench.gi("learn", "--algo", learner, train, *options, "-o", "model.yaml", repeat=repeat)


def quality(bench: Bench, test: Path) -> dict[str, float]:
    return json.loads(bench.gi("eval", "model.yaml", test, "--json").out)


def size_note(bench: Bench, name: str) -> str:
    states = json.loads(bench.gi("show", "model.yaml", "--json").out)["states"]
    return f"{states} states; the target has {TARGET_STATES[name]}"


def flexfringe(bench: Bench, train: Path) -> Usage:
    """Its full EDSM, which rates every blue node. Its `ini` folder must be beside it. It writes beside its input."""
    program = bench.peers["flexfringe"]
    shutil.copy(train, bench.work / "copy")
    return bench.process([program, "--ini", program.parent / "ini/edsm.ini", "--largestblue", 0, "--extend", 1, "copy"])
