"""k-reversible languages (Angluin 1982, "Inference of reversible languages").

Angluin builds the prefix tree and merges two states when

1. one state reaches both on the same symbol; or
2. the same k symbols lead into both, and both are final or both reach one state on the same symbol.

Only states whose prefixes end in the same k symbols ever merge. So relabel each arc with the k + 1 symbols that end at
it, and give each final state an arc, labelled likewise, to one sink. Both rules then say that two arcs with one label
collide, which a union-find settles in near-linear time for every k.
"""

from collections.abc import Callable

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.reversible import Reversible
from gi_cli.core.windows import MARK, Windows
from gi_cli.errors import counted
from gi_cli.learners.entry import Run, Step
from gi_cli.models.dfa import Dfa
from gi_cli.models.views import Edge, Graph, Node
from gi_cli.sample import Sample
from gi_cli.tokens import quoted, show_symbol

SINK = 1


def learn_zero(sample: Sample, run: Run) -> Dfa:
    return learn(sample, run, k=0)


def learn(sample: Sample, run: Run, *, k: int) -> Dfa:
    """The smallest k-reversible language that holds the sample."""
    windows = Windows(k + 1)
    labels, starts = windows.scan(sample.strings, 1, True)
    machine = Reversible()
    if run.step is None:
        machine.add_strings(labels, starts)
    else:
        _merge_in_steps(
            machine, labels, starts, [None if c == MARK else sample.symbols[c] for c in windows.last], k, run.step
        )
    automaton = machine.automaton(windows.last)
    if k == 0:  # deterministic both ways, with no dead state: minimal already
        return Dfa(automaton, sample.symbols, sample.tokens, canonical=True)
    return Dfa.minimal(automaton, sample.symbols, sample.tokens)


def _merge_in_steps(
    machine: Reversible,
    labels: vec[i32],
    starts: vec[i32],
    symbol_of: list[str | None],
    k: int,
    step: Callable[[Step], None],
) -> None:
    """The same merges in the paper's order: the whole prefix tree first, and then one merge at a time."""
    words = {tuple(labels[starts[row] : starts[row + 1]]) for row in range(len(starts) - 1)}
    arcs: list[tuple[int, int, int]] = []
    level = [(0, sorted(words))]
    for depth in range(max(map(len, words))):  # breadth first, so that states are numbered as in the papers
        parents, level = level, []
        for state, passing in parents:
            for label in sorted({word[depth] for word in passing}, key=lambda label: symbol_of[label] or ""):
                target = SINK if symbol_of[label] is None else machine.add_state()
                machine.add_arc(state, label, target)
                arcs.append((state, label, target))
                if target != SINK:
                    level.append((target, [word for word in passing if word[depth] == label]))
    states = [0, *(target for _, _, target in arcs if target != SINK)]

    def names() -> dict[int, str]:
        """Each state's class, named by its members' numbers in the tree."""
        members: dict[int, list[str]] = {}
        for number, state in enumerate(states):
            members.setdefault(machine.classes.find(state), []).append(str(number))
        text = {root: "/".join(numbers[:3]) + "/…" * (len(numbers) > 3) for root, numbers in members.items()}
        return {state: text[machine.classes.find(state)] for state in states}

    def graph(name: dict[int, str], marked: str = "") -> Graph:
        place = {text: i for i, text in enumerate(dict.fromkeys(name.values()))}
        finals = {name[source] for source, _, target in arcs if target == SINK}
        nodes = [Node(text, "final" if text in finals else "state", text == marked) for text in place]
        edges = (
            Edge(place[name[source]], place[name[target]], show_symbol(symbol))
            for source, label, target in arcs
            if (symbol := symbol_of[label])
        )
        return Graph(nodes, list(dict.fromkeys(edges)), starts=[0])

    before = names()
    step(Step("The prefix tree.", graph(before)))
    while (at := machine.merge_next()) >= 0:
        one, other, label, leaving = machine.queue[at : at + 4]
        symbol = symbol_of[label]
        if symbol is None:
            reason = "both are final"
        else:
            reason = f"{'both reach one state' if leaving else 'one state reaches both'} on {quoted(symbol)}"
        if k and leaving:
            reason += f", and the same {counted(k, 'symbol')} {'lead' if k > 1 else 'leads'} into both"
        after = names()
        pair = " and ".join(before[state] for state in sorted((one, other)))
        step(Step(f"Merge {pair}: {reason}.", graph(after, after[one])))
        before = after
