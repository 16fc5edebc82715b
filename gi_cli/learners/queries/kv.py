"""Kearns and Vazirani's learner (1994): the states are the leaves of a binary tree of suffixes.

A string finds its state by sifting: at each node, the oracle says whether the node's suffix completes it. So a
transition costs one query a level, about log n if the tree is balanced, where lstar fills a whole row. Finds the
minimal DFA of any regular language. Departures: counterexamples are analysed as by Rivest and Schapire (1993), and when
a leaf splits, only the transitions into it are sifted further.
"""

from collections.abc import Sequence

from gi_cli.learners.entry import Run
from gi_cli.learners.queries import lstar
from gi_cli.learners.queries.regular import Student, learn_dfa
from gi_cli.models.dfa import Dfa
from gi_cli.oracles import Oracle
from gi_cli.sample import Sample
from gi_cli.tokens import Word

Transition = tuple[int, Word]  # a state, and its access string followed by one symbol


def learn(
    sample: Sample,
    run: Run,
    *,
    oracle: Oracle,
    prefixes: Sequence[Word] | None = None,
    suffixes: Sequence[Word] | None = None,
    equivalence_length: int | None = None,
) -> Dfa:
    """Prefixes and suffixes describe a table, which is closed just as lstar closes it."""
    if prefixes is not None or suffixes is not None:
        return lstar.learn(sample, run, oracle=oracle, prefixes=prefixes, suffixes=suffixes)
    return learn_dfa(DiscriminationTree(oracle, sample), sample, run, equivalence_length)


class Node:
    """An inner node has a `suffix`, and `children` for no and yes. A leaf has a `state` and the transitions into it."""

    __slots__ = ("children", "incoming", "parent", "state", "suffix")

    def __init__(self, parent: "Node | None") -> None:
        self.parent = parent
        self.suffix: Word = ()
        self.children: tuple[Node, ...] = ()
        self.state = -1  # only a child of the root can lack one: all strings so far may be members, or none
        self.incoming: list[Transition] = []

    def split(self, suffix: Word) -> None:
        self.suffix = suffix
        self.children = (Node(self), Node(self))


class DiscriminationTree(Student):
    def __init__(self, oracle: Oracle, sample: Sample) -> None:
        super().__init__(oracle, sample)
        self._root = Node(None)
        self._root.split(())
        self._leaves: list[Node] = []

    def begin(self) -> None:
        self._sift(self._add_state((), self._root.children[self.oracle(())]))

    def separate(self, state: int, symbol: str, suffix: Word) -> None:
        access = (*self.access[state], symbol)
        old = self.conjecture.state_after(access)
        node = self._leaves[old]
        completes = self.oracle(access + suffix)
        node.split(suffix)
        self._leaves[old] = node.children[not completes]
        self._leaves[old].state = old
        moved, node.incoming = node.incoming, []
        self._sift(
            [(node, transition) for transition in moved] + self._add_state(access, node.children[completes], old)
        )

    def suffixes(self, state: int) -> Sequence[Word]:
        node, path = self._leaves[state], []
        while node.parent:
            node = node.parent
            path.append(node.suffix)
        return path

    def _add_state(self, access: Word, leaf: Node, like: int = -1) -> list[tuple[Node, Transition]]:
        """Gives its transitions, which are still at the root."""
        leaf.state = self.conjecture.add_state(self.oracle(access), like)
        self.access.append(access)
        self._leaves.append(leaf)
        return [(self._root, (leaf.state, (*access, symbol))) for symbol in self.alphabet]

    def _sift(self, falling: list[tuple[Node, Transition]]) -> None:
        """Move each transition from its node down to a leaf. All fall a level at a time, to be asked together."""
        while falling:
            verdicts = self.oracle.many([word + node.suffix for node, (_, word) in falling])
            level, falling = falling, []
            for (parent, transition), verdict in zip(level, verdicts, strict=True):
                node = parent.children[verdict]
                if node.children:
                    falling.append((node, transition))
                    continue
                source, word = transition
                if node.state < 0:
                    falling += self._add_state(word, node)
                node.incoming.append(transition)
                self.conjecture.point(source, word[-1], node.state)
