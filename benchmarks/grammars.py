"""Learning substitutable grammars beside plain Python, and parsing beside NLTK, lark and llguidance.

`python -m benchmarks.grammars FILE` is the plain Python learner: it finds the closed classes of a text, and no rules.
"""

import importlib.util
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import Bench, Usage

DYCK = "S -> '(' S ')' S |"


def plain_classes(sentences: set[tuple[str, ...]]) -> int:
    """Tries for substrings and contexts, union-find, and rounds of hashing the pairs of classes."""
    trie: dict[tuple[int, str], int] = {}
    splits: dict[int, tuple[list[list[int]], int, int]] = {}  # where each substring is first seen
    contexts: list[tuple[tuple[int, int], int]] = []
    for sentence in sentences:
        n = len(sentence)
        table = [[0] * (n + 1) for _ in range(n + 1)]
        for i in range(n):
            node = 0
            for j in range(i + 1, n + 1):
                node = table[i][j] = trie.setdefault((node, sentence[j - 1]), len(trie) + 1)
                splits.setdefault(node, (table, i, j))
        contexts += [((table[0][i], table[j][n]), table[i][j]) for i in range(n) for j in range(i + 1, n + 1)]
    parent = list(range(len(trie) + 1))

    def find(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    first: dict[tuple[int, int], int] = {}
    for context, node in contexts:
        parent[find(node)] = find(first.setdefault(context, node))
    while True:
        root = [find(node) for node in range(len(parent))]
        first, changed = {}, False
        for node, (table, i, j) in splits.items():
            for k in range(i + 1, j):
                other = first.setdefault((root[table[i][k]], root[table[k][j]]), node)
                if root[other] != root[node]:
                    parent[find(node)] = find(other)
                    changed = True
        if not changed:
            return len(set(root)) - 1


def timed(work: Callable[[], object], repeat: int = 1) -> Usage:
    """The run that took the least CPU time."""
    usages = []
    for _ in range(repeat):
        wall, cpu = time.perf_counter(), time.process_time()
        result = work()
        usages.append(Usage(time.perf_counter() - wall, time.process_time() - cpu, out=str(result)))
    return min(usages, key=lambda usage: usage.cpu)


def installed(bench: Bench, package: str) -> bool:
    if importlib.util.find_spec(package) is None:
        bench.figure(package, "skipped: not installed")
        return False
    return True


def learning(bench: Bench) -> None:
    from gi_cli.formats.samples import Reading, read_samples

    if not (folder := bench.dataset("ud")):
        return
    atis = read_samples(sorted(folder.glob("en_atis-*.conllu")), Reading())
    text = bench.work / "atis.txt"
    text.write_text("".join(" ".join(word) + "\n" for word in atis.words()), encoding="utf-8")
    ours = bench.gi("learn", "--algo", "subst", text, "-o", "atis.yaml", repeat=2)
    plain = bench.python("-m", "benchmarks.grammars", text)
    bench.row(
        "subst on ATIS, with reduction", ours, "plain Python, classes only", plain, f"{plain.out.strip()} classes"
    )
    accepted = bench.gi("accept", "atis.yaml", "--file", text)
    bench.row("accept ATIS", accepted, note=f"{accepted.out.count('accept' + chr(9)):,} of {len(atis):,} accepted")
    if bench.full:
        usage = bench.gi("learn", "--algo", "subst", folder / "ewt.words", "-o", "ewt.yaml")
        bench.row("subst on EWT", usage, note=usage.err.splitlines()[0].split("-> ")[1])


def commandtalk(bench: Bench) -> None:
    from gi_cli.formats import nltk as notation
    from gi_cli.tokens import Tokenizer

    if not (folder := bench.dataset("commandtalk")):
        return
    text = (folder / "commandtalk.cfg").read_text(encoding="latin-1")
    lines = (folder / "commandtalk_sentences.txt").read_text(encoding="latin-1").splitlines()
    rows = [line.split(":", 1) for line in lines if line[:1].isdigit()]
    sentences = [tuple(sentence.split()) for _, sentence in rows]
    expected = [int(count) > 0 for count, _ in rows]
    model = notation.read(text, "commandtalk.cfg", Tokenizer("words"))
    ours = timed(lambda: [model.member(sentence) for sentence in sentences])  # the first run, so it builds the parser
    note = f"{ours.out.count('True')} accepted, {'' if ours.out == str(expected) else 'NOT '}the grammatical ones"
    peer = None
    if installed(bench, "nltk"):
        import nltk

        grammar = nltk.CFG.fromstring(text)
        parser = nltk.parse.LeftCornerChartParser(grammar)

        def parses(sentence: tuple[str, ...]) -> bool:
            try:
                chart = parser.chart_parse(sentence)
            except ValueError:  # an unknown word
                return False
            return any(chart.select(start=0, end=len(sentence), lhs=grammar.start(), is_complete=True))

        peer = timed(lambda: list(map(parses, sentences)))
    bench.row(f"CommandTalk, {len(sentences)} sentences", ours, "NLTK left-corner", peer, note)


def dyck_word(length: int, rng: random.Random) -> str:
    brackets, depth = [], 0
    for left in range(length, 0, -1):
        opens = depth == 0 or (depth < left and rng.random() < 0.5)
        brackets.append("(" if opens else ")")
        depth += 1 if opens else -1
    return "".join(brackets)


def llguidance_check(word: str) -> Callable[[], bool]:
    import llguidance

    class Bytes:
        eos_token_id, bos_token_id, special_token_ids = 256, None, (256,)
        tokens = (*(bytes([byte]) for byte in range(256)), b"<eos>")

        def __call__(self, text: bytes) -> list[int]:
            return list(text)

    tokenizer = llguidance.LLTokenizer(llguidance.TokenizerWrapper(Bytes()))
    grammar = llguidance.LLMatcher.grammar_from_lark('start: s\ns: "(" s ")" s | ""')
    matcher = llguidance.LLMatcher(tokenizer, grammar)

    def check() -> bool:
        fresh = matcher.deep_copy()
        return bool(fresh.consume_tokens(list(word.encode())) and fresh.is_accepting())

    return check


def dyck(bench: Bench) -> None:
    from gi_cli.formats import nltk as notation
    from gi_cli.tokens import Tokenizer

    model = notation.read(DYCK, "dyck", Tokenizer("chars"))
    word = dyck_word(2_000, random.Random(0))
    ours = timed(lambda: model.accepts(word), 20)
    task = "Dyck word of 2,000 symbols"
    bench.row(task, ours, note=f"accepted: {ours.out}")
    if installed(bench, "lark"):
        import lark

        parser = lark.Lark('start: "(" start ")" start |', parser="earley", lexer="basic", ambiguity="forest")
        bench.row(task, ours, "lark Earley", timed(lambda: parser.parse(word) is not None, 3))
    if installed(bench, "llguidance"):
        peer = timed(llguidance_check(word), 20)
        bench.row(task, ours, "llguidance", peer, f"accepted: {peer.out}")
    for shape, make in (("nested", lambda n: "(" * n + ")" * n), ("flat", lambda n: "()" * n)):
        small, large = (timed(lambda text=make(n): model.accepts(text), 5) for n in (50_000, 500_000))  # noqa: B008
        bench.row(f"Dyck, a million symbols, {shape}", large, note=f"{large.cpu / small.cpu:.3g}× the CPU of 100,000")
    ambiguous = notation.read("S -> S S | '(' S ')' |", "dyck", Tokenizer("chars"))
    bench.row("Dyck by S -> S S, 2,000 symbols, flat", timed(lambda: ambiguous.accepts("()" * 1_000)))


def run(bench: Bench) -> None:
    learning(bench)
    commandtalk(bench)
    dyck(bench)


if __name__ == "__main__":
    print(plain_classes({tuple(line.split()) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()}))
