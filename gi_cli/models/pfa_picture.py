"""The picture of a probabilistic automaton: the busy part, with the rare states folded into one node."""

import heapq
import math
from collections import defaultdict

from gi_cli.core.stochastic.weighted import Weighted
from gi_cli.errors import counted
from gi_cli.models.pfa import Pfa
from gi_cli.models.views import Edge, Graph, Node
from gi_cli.tokens import show_symbol

ALWAYS_SHOWN = 12  # states: up to this many, none is too rare
RARE = 0.25  # visits for each string, times the nodes allowed: 1 in 200 strings, at 50 nodes
SPARE_LINES = 0.4  # beyond one for each node, times the nodes allowed: more would tangle
LABELS_PER_LINE = 3


def traffic_graph(model: Pfa, max_nodes: int) -> Graph:
    automaton = model.automaton
    place, ways_in = _busiest(automaton, max_nodes)
    nodes = [_node(model, state) for state in place]
    folded = automaton.size - len(place)
    if folded:
        nodes.append(Node(counted(folded, "rare state"), "box", faint=True))

    # What leaves the rare states is not drawn: it has no one probability.
    lines: dict[tuple[int, int], dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for state in place:
        for code, after, chance in automaton.arcs(state):
            lines[state, after if after in place else -1][code] += chance
    traffic = {pair: automaton.visits[pair[0]] * sum(chances.values()) for pair, chances in lines.items()}
    ways_in.add(max(traffic, key=lambda pair: (pair[1] < 0, traffic[pair]), default=(0, 0)))
    drawn = sorted(lines, key=lambda pair: (pair not in ways_in, -traffic[pair]))
    del drawn[len(nodes) + int(SPARE_LINES * max_nodes) :]
    most = max(traffic.values(), default=0) or 1
    edges = [
        Edge(
            place[source],
            place.get(target, len(place)),
            _label(model, lines[source, target], LABELS_PER_LINE if target >= 0 else 0),
            math.sqrt(traffic[source, target] / most),
            faint=target < 0,
        )
        for source, target in sorted(drawn)
    ]
    caption = ""
    if folded or len(drawn) < len(lines):
        whole = sum(visits * (1 - stop) for visits, stop in zip(automaton.visits, automaton.stop, strict=True))
        share = sum(traffic[pair] for pair in drawn) / (whole or 1)
        caption = f"The busiest part: {len(place):,} of {automaton.size:,} states, {share:.1%} of the traffic"
    return Graph(nodes, edges, starts=[0], caption=caption)


def _busiest(automaton: Weighted, max_nodes: int) -> tuple[dict[int, int], set[tuple[int, int]]]:
    """Grow from the start along the busiest arcs. Gives each state's place, and the pairs that joined them."""
    strings = sum(visits * stop for visits, stop in zip(automaton.visits, automaton.stop, strict=True))
    least = RARE * strings / max_nodes if automaton.size > ALWAYS_SHOWN else 0
    room = max_nodes if automaton.size <= max_nodes else max(1, max_nodes // 3)  # a part of a tangle must be small
    place: dict[int, int] = {}
    ways_in = set()
    frontier = [(0.0, 0, 0)]
    while frontier and len(place) < room:
        _, source, state = heapq.heappop(frontier)
        if state not in place:
            place[state] = len(place)
            ways_in.add((source, state))
            for _, after, chance in automaton.arcs(state):
                if automaton.visits[after] >= least:
                    heapq.heappush(frontier, (-automaton.visits[state] * chance, state, after))
    return place, ways_in


def _node(model: Pfa, state: int) -> Node:
    stop = model.automaton.stopping(state)
    label = model.name(state) + (f"\nstop {_rounded(stop)}" if 0 < stop < 1 else "")
    return Node(label, "final" if stop else "state")


def _label(model: Pfa, chances: dict[int, float], most: int) -> str:
    codes = sorted(chances, key=lambda code: -chances[code])
    shown = codes if len(codes) <= most + 1 else codes[:most]
    labels = [f"{show_symbol(model.symbols[code])} ({_rounded(chances[code])})" for code in shown]
    if rest := codes[len(shown) :]:
        labels.append(
            f"{len(rest):,} {'more' if shown else 'symbols'} ({_rounded(sum(map(chances.__getitem__, rest)))})"
        )
    return "\n".join(labels)


def _rounded(chance: float) -> str:
    """Two digits, or more where that would read as certainty."""
    return f"{chance:.2g}" if chance < 0.995 else f"{chance:.4g}"
