"""The picture of an automaton, or of its busiest part."""

import heapq
from collections import Counter
from collections.abc import Collection, Sequence

from gi_cli.core.automaton import Automaton
from gi_cli.models.views import Edge, Graph, Node
from gi_cli.tokens import show_symbol

EDGES_PER_NODE = 2


def automaton_graph(
    automaton: Automaton,
    symbols: Sequence[str],
    names: Sequence[str] | None = None,
    marked: Collection[int] = (),
    max_nodes: int | None = None,
) -> Graph:
    """The whole automaton, or with `max_nodes` the connected part whose states have the most arcs."""
    limit = automaton.size if max_nodes is None else max_nodes
    shown = range(automaton.size) if automaton.size <= limit else sorted(_busiest(automaton, limit))
    place: dict[int, int] = {state: i for i, state in enumerate(shown)}
    arcs = [
        (state, automaton.target[arc], automaton.symbol[arc])
        for state in place
        for arc in automaton.arcs(state)
        if automaton.target[arc] in place
    ]
    if max_nodes is not None:
        arcs = _thinned(arcs, EDGES_PER_NODE * limit if automaton.size <= limit else 4 * limit // 3)
    nodes = [
        Node(names[state] if names else str(state), "final" if automaton.final[state] else "state", state in marked)
        for state in place
    ]
    edges = [Edge(place[source], place[target], show_symbol(symbols[code])) for source, target, code in arcs]
    caption = ""
    if (len(nodes), len(edges)) != (automaton.size, len(automaton.symbol)):
        caption = (
            f"The busiest part: {len(nodes):,} of {automaton.size:,} states, "
            f"{len(edges):,} of {len(automaton.symbol):,} transitions"
        )
    return Graph(nodes, edges, starts=[0], caption=caption)


def _busiest(automaton: Automaton, limit: int) -> set[int]:
    """Grow from the start, always by the neighbour with the most arcs in and out."""
    entering = Counter(automaton.target)
    chosen: set[int] = set()
    frontier = [(0, 0)]
    while frontier and len(chosen) < limit:
        _, state = heapq.heappop(frontier)
        if state not in chosen:
            chosen.add(state)
            for after in {automaton.target[arc] for arc in automaton.arcs(state)}:
                heapq.heappush(frontier, (-entering[after] - len(automaton.arcs(after)), after))
    return chosen


def _thinned(arcs: list[tuple[int, int, int]], limit: int) -> list[tuple[int, int, int]]:
    """The arcs of at most `limit` pairs of states: a tree that keeps the picture connected, then the widest."""
    width = Counter((source, target) for source, target, _ in arcs)
    if len(width) <= limit:
        return arcs
    after: dict[int, list[int]] = {}
    for source, target in width:
        after.setdefault(source, []).append(target)
    way_in = {0: 0}
    for source in (queue := [0]):
        for target in after.get(source, ()):
            if target not in way_in:
                way_in[target] = source
                queue.append(target)
    kept = set(sorted(width, key=lambda pair: (way_in.get(pair[1]) != pair[0], -width[pair]))[:limit])
    return [arc for arc in arcs if arc[:2] in kept]
