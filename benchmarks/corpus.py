"""Word classes beside mkcls, adjuncts against the treebanks' modifiers, and learners over classes.

The data is Universal Dependencies English-EWT and English-ATIS (CC BY-SA 4.0), with their annotators' tags and trees.
"""

import json
import random
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import gi_cli
from benchmarks.harness import Bench, Usage
from gi_cli.analysis.findings import LONGEST
from gi_cli.analysis.tagging import tag_scores
from gi_cli.core.strings import strings_of
from gi_cli.formats.samples import read_samples
from gi_cli.models.classes import Classes
from gi_cli.sample import Sample

CLUSTERS = 50
MODIFIERS = {"acl", "advcl", "advmod", "amod", "appos", "discourse", "nmod", "nummod", "obl", "vocative"}


def run(bench: Bench) -> None:
    if ud := bench.dataset("ud"):
        word_classes(bench, ud)
        adjuncts(bench, "EWT", ud / "ewt.tags", ud / "en_ewt-ud-dev.conllu")
        adjuncts(bench, "ATIS", ud / "en_atis-ud-train.conllu", ud / "en_atis-ud-test.conllu")
        over_classes(bench, ud)


def word_classes(bench: Bench, ud: Path) -> None:
    corpus = ud / "ewt.words"
    words, tags = read_samples([corpus]), read_samples([ud / "ewt.tags"])

    def learn(seed: int) -> Usage:
        return bench.gi("learn", "--algo", "classes", "--clusters", CLUSTERS, "--seed", seed, corpus, "-o", "ewt.yaml")

    def scores(model: Classes) -> tuple[float, float]:
        found = tag_scores(model, words, tags)
        return round(100 * found["many_to_one"], 1), round(100 * found["v_measure"], 1)

    usages, results = [], []
    for seed in range(5):
        usages.append(learn(seed))
        results.append(scores(gi_cli.load(bench.work / "ewt.yaml")))
    peer, theirs = None, ""
    if "mkcls" in bench.peers:
        peer = bench.process([bench.peers["mkcls"], f"-c{CLUSTERS}", f"-p{corpus}", "-Vmkcls.txt"], repeat=3)
        theirs = "mkcls: {} / {}".format(*scores(read_mkcls(bench.work / "mkcls.txt", words)))
    bench.row(f"{CLUSTERS} word classes of EWT", min(usages), "mkcls", peer)
    spread = " / ".join(f"{mean(column):.1f} ({min(column)}-{max(column)})" for column in zip(*results, strict=True))
    bench.figure("many-to-one / V-measure", "{} / {}".format(*results[0]), theirs)
    bench.figure("the same over five seeds: mean (range)", spread)


def read_mkcls(path: Path, words: Sample) -> Classes:
    counts: dict[str, dict[str, int]] = {}
    for line in path.read_text(encoding="utf-8").split("\n")[:-1]:
        word, name = line.rsplit("\t", 1)
        counts.setdefault(name, {})[word] = 1
    return Classes(counts, {}, words.tokens)


class Token(NamedTuple):
    tag: str
    head: int
    relation: str


def trees(path: Path) -> list[list[Token]]:
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    tables = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [[Token(f[3], int(f[6]) - 1, f[7].split(":")[0]) for f in table if f[0].isdigit()] for table in tables]


def modifier_shares(treebank: Path, relations: set[str]) -> tuple[Counter[str], Counter[str]]:
    """How often each sequence of tags occurs, and how often it is exactly one or more whole modifiers."""
    seen: Counter[str] = Counter()
    modifying: Counter[str] = Counter()
    for tree in trees(treebank):
        for start in range(len(tree)):
            for end in range(start + 1, min(len(tree), start + LONGEST) + 1):
                inside, span = range(start, end), tree[start:end]
                element = " ".join(token.tag for token in span)
                whole = not any(token.head in inside for token in tree[:start] + tree[end:])
                seen[element] += 1
                modifying[element] += whole and all(t.head in inside or t.relation in relations for t in span)
    return seen, modifying


def adjuncts(bench: Bench, name: str, corpus: Path, treebank: Path) -> None:
    """An element is right if most of its occurrences in the treebank are modifiers."""
    search = ["adjuncts", "--in", corpus, "--column", "upos", "--json"]
    usage = bench.gi(*search)
    singles = [found["element"] for found in json.loads(bench.gi(*search, "--max-length", 1).out)]
    bench.row(f"adjuncts in the tags of {name}", usage, note=f"top single tags: {' '.join(singles[:4])}")
    for label, relations in (("modifiers", MODIFIERS), ("modifiers or conjuncts", MODIFIERS | {"conj"})):
        seen, modifying = modifier_shares(treebank, relations)
        cells = []
        for top in ([found["element"] for found in json.loads(usage.out)], [x for x, _ in seen.most_common(20)]):
            shares = [modifying[element] / max(1, seen[element]) for element in top]
            cells.append(f"{sum(share > 0.5 for share in shares)} of {len(top)}; mean share {mean(shares):.2f}")
        bench.figure(f"top 20 that are mostly {label}", cells[0], f"the most frequent: {cells[1]}")


def over_classes(bench: Bench, ud: Path) -> None:
    train, test = ud / "en_atis-ud-train.conllu", read_samples([ud / "en_atis-ud-test.conllu"])
    rng = random.Random(0)
    shuffled = strings_of(rng.sample(word, len(word)) for word in test.words())
    classes = gi_cli.learn("classes", train)

    def rates(name: str, **options: object) -> str:
        model = gi_cli.learn(name, train, **options)
        return f"{mean(model.verdicts(test.strings)):.1%} / {1 - mean(model.verdicts(shuffled)):.1%}"

    for name, flag, value in (("ngram", "n", 2), ("krev", "k", 1)):
        task = f"ATIS, {name} -{flag} {value} over classes: held-out accepted / shuffled rejected"
        bench.figure(task, rates(name, over=classes, **{flag: value}), f"over words: {rates(name, **{flag: value})}")
