"""The Hasse diagram of a concept lattice, with reduced labels."""

import textwrap
from collections.abc import Mapping, Sequence

from gi_cli.core.concepts import Concepts
from gi_cli.errors import counted
from gi_cli.models.views import Edge, Graph, Node
from gi_cli.tokens import one_line

Labels = Mapping[int, Sequence[str]]
LABEL_NAMES = 4
LABEL_WIDTH = 32


def listed(names: Sequence[str], most: int) -> str:
    """`a, b, +3 more`."""
    shown = names if len(names) <= most + 1 else [*names[:most], f"+{len(names) - most:,} more"]
    return ", ".join(map(one_line, shown))


def _lines(names: Sequence[str]) -> list[str]:
    text = listed([name.replace(" ", "\xa0") for name in names], LABEL_NAMES).replace(" more", "\xa0more")
    return [line.replace("\xa0", " ") for line in textwrap.wrap(text, LABEL_WIDTH, break_long_words=False)]


def hasse_diagram(
    concepts: Concepts, objects: Labels, attributes: Labels, nouns: tuple[str, str], marked: int | None, max_nodes: int
) -> Graph:
    """Each object is named at the least concept that has it, and each attribute at the greatest.

    A larger lattice gives its `max_nodes` concepts with the most objects. That is an upper set, so every edge is right.
    """
    first = max(0, concepts.size - max_nodes)
    nodes = []
    for concept in range(first, concepts.size):
        size = f"  {counted(concepts.extent_sizes[concept], nouns[0])}" if first else ""
        lines = [*_lines(attributes.get(concept, ())), f"[{concept}]{size}", *_lines(objects.get(concept, ()))]
        nodes.append(Node("\n".join(lines), "box", concept == marked))
    edges = [
        Edge(concept - first, int(upper) - first)
        for concept in range(first, concepts.size)
        for upper in concepts.above.row(concept)
    ]
    legend = [
        f"Over a concept's [number]: its {nouns[1]}s, which every concept below it has too.",
        f"Under the number: its {nouns[0]}s, which every concept above it has too.",
    ]
    if marked is not None and marked >= first:
        legend.append("The coloured concept is the language.")
    if first:
        legend.append(f"The {len(nodes):,} concepts with the most {nouns[0]}s, of {concepts.size:,}.")
    return Graph(nodes, edges, direction="BT", arrows=False, caption="\n".join(legend))
