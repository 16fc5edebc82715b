"""Plain Python versions of the simplest jobs, written with care: `python -m benchmarks.baselines NAME FILE...`."""

import sys
from collections import Counter
from pathlib import Path


def walk(model: str, strings: str) -> None:
    """What `gi accept --file` does, with a dict for each state."""
    import yaml

    dfa = yaml.load(Path(model).read_text(), yaml.CSafeLoader)
    transitions, final, start = dfa["transitions"], set(dfa["final"]), dfa["start"]
    lines = []
    for line in Path(strings).read_text().splitlines():
        state = start
        try:
            for symbol in line:
                state = transitions[state][symbol]
        except KeyError:
            state = None
        lines.append(f"accept\t{line}\n" if state in final else f"reject\t{line}\n")
    sys.stdout.write("".join(lines))


def trigrams(sample: str) -> None:
    counts: Counter[tuple[str, str, str]] = Counter()
    text = "\0\0" + Path(sample).read_text().replace("\n", "\0\0")
    counts.update(zip(text, text[1:], text[2:], strict=False))
    print(len(counts))


def reversible(sample: str) -> None:
    """Angluin's 0-reversible learner: the prefix tree, then a union-find with forward and backward maps."""
    forwards: list[dict[str, int]] = [{}]
    backwards: list[dict[str, int]] = [{}]
    finals = set()
    for line in Path(sample).read_text().splitlines():
        state = 0
        for symbol in line:
            after = forwards[state].get(symbol)
            if after is None:
                after = forwards[state][symbol] = len(forwards)
                forwards.append({})
                backwards.append({symbol: state})
            state = after
        finals.add(state)
    parent = list(range(len(forwards)))

    def find(state: int) -> int:
        while parent[state] != state:
            parent[state] = state = parent[parent[state]]
        return state

    first = finals.pop()
    pending = [(first, other) for other in finals]
    states = len(forwards)
    while pending:
        kept, lost = map(find, pending.pop())
        if kept == lost:
            continue
        if len(forwards[kept]) + len(backwards[kept]) < len(forwards[lost]) + len(backwards[lost]):
            kept, lost = lost, kept
        parent[lost] = kept
        states -= 1
        for arcs in (forwards, backwards):
            ours = arcs[kept]
            for symbol, end in arcs[lost].items():
                if (rival := ours.setdefault(symbol, end)) != end:
                    pending.append((rival, end))
    print(states)


if __name__ == "__main__":
    import gc

    gc.disable()
    {"walk": walk, "trigrams": trigrams, "reversible": reversible}[sys.argv[1]](*sys.argv[2:])
