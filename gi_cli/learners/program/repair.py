"""Checks the grammar on its own random inputs, and strikes out the cells that are to blame for the invalid ones.

A cell was asked about with plain fillings, so it can be wrong in company: `a<a` fits on each side of `+`, but not on
both. An invalid derivation is made as plain as it can be. The cells that remain are the suspects, and the one whose
loss costs least is removed.
"""

from collections.abc import Iterable, Iterator

from gi_cli.learners.program.chart import Chart
from gi_cli.learners.program.grammar import FOREIGN, Cell, Claim, Grammar, Kind
from gi_cli.learners.program.keywords import is_name, reserving
from gi_cli.learners.program.precedence import Table
from gi_cli.learners.program.teacher import Hypothesis, Teacher
from gi_cli.learners.program.trees import USUAL, Node, Part
from gi_cli.learners.program.words import family_of

MAX_SUSPECTS = 6
TRIALS = 5
MAX_SEEDS = 50  # that are parsed to see what a cell is needed for
MAX_CHARTED = 150  # characters

Path = tuple[tuple[int, int], ...]  # from the root: the place of a slot, and which of its fillings
Suspect = tuple[Path, Cell]


class Repairer:
    """`hypothesis` is replaced whenever a cell is removed."""

    def __init__(self, teacher: Teacher, hypothesis: Hypothesis) -> None:
        self._teacher = teacher
        self.hypothesis = hypothesis

    def check(self, tree: Node) -> bool:
        """Whether the grammar came through unchanged."""
        before = self.hypothesis
        if self._fails(tree) and before.accepts(before.spell(tree)):  # it may hold a reserved word
            self._blame(tree)
        return self.hypothesis is before

    def consistent(self) -> Hypothesis:
        """Make the grammar reject every input that has been refuted."""
        for refuted in list(self._teacher.refuted):
            self.refute(refuted)
        return self.hypothesis

    def refute(self, text: str) -> bool:
        """Make the grammar reject an invalid input, and say whether that took a change."""
        first = self.hypothesis
        while len(text) <= MAX_CHARTED and (before := self.hypothesis).accepts(text):
            if tree := Chart(before.grammar, text).tree():
                self._blame(tree, settle=False)
            if self.hypothesis is before:
                break
        return self.hypothesis is not first

    def _fails(self, tree: Node) -> bool:
        return not self._teacher.ask(self.hypothesis.spell(tree))

    def _blame(self, tree: Node, *, settle: bool = True) -> None:
        tree = self._plainest(tree)
        trees, text = self.hypothesis, self.hypothesis.spell(tree)
        focus = self._focus(tree)
        suspects = sorted(self._suspects(_node_at(tree, focus), focus), key=lambda suspect: -len(suspect[0]))
        particular = self._particular(tree, suspects)
        if particular and self._reserve(tree, particular[0][0]):
            return
        if particular and self._is_coincidence(tree, particular):
            suspects = [suspect for suspect in particular if self._teacher.strict and self._is_spare(suspect[1])]
            if not suspects:
                return
        if any(isinstance(cell.content, str) for _, cell in suspects):
            suspects = [suspect for suspect in suspects if suspect[1].content is not Claim.REPEATED]
        if not suspects:
            suspects = list(self._suspects(tree, (), plain_too=True))[::-1]
        if not suspects:
            return
        path, cell = self._culprit(tree, suspects[:MAX_SUSPECTS])
        cells = [cell]
        if isinstance(cell.content, int) and self._is_redundant(cell):
            cells += self._accomplices(tree, path, cell)
        elif isinstance(cell.content, str) and (path, cell) not in particular:
            family = FOREIGN if cell.content in FOREIGN else family_of(cell.content)
            others = set(family).intersection(trees.grammar.slots[cell.slot].chars)
            cells += [Cell(cell.slot, char) for char in sorted(others) if self._fails(_respelt(tree, path, char))]
        self.hypothesis = Hypothesis(trees.grammar.without(*cells))
        if text not in self._teacher.refuted:
            self._teacher.refuted.append(text)
        if settle:
            self.consistent()

    # Making a derivation plain

    def _plainest(self, tree: Node) -> Node:
        tree = self.hypothesis.rooted(_node_at(tree, self._focus(tree)))
        if self._fails(bare := self._with_plain_tokens(tree)):
            tree = bare
        while (plainer := self._simplified(tree, ())) != tree:
            tree = plainer
        return tree

    def _focus(self, tree: Node) -> Path:
        """The way down to a node that is invalid even at home, while its children are not."""
        path: Path = ()
        while True:
            steps = ((place, which, child) for place, part in enumerate(tree.parts) for which, child in enumerate(part))
            for place, which, child in steps:
                if isinstance(child, Node) and self._fails_alone(child):
                    tree, path = child, (*path, (place, which))
                    break
            else:
                return path

    def _fails_alone(self, node: Node) -> bool:
        return node != self.hypothesis.plain(node.template) and self._fails(self.hypothesis.rooted(node))

    def _with_plain_tokens(self, node: Node) -> Node:
        trees = self.hypothesis
        for place, slot, part in self._parts(node):
            if trees.grammar.slots[slot].kind is Kind.PHRASE:
                node = node.with_part(place, tuple(self._with_plain_tokens(c) for c in part if isinstance(c, Node)))
            else:
                node = node.with_part(place, trees.default(slot))
        return node

    def _simplified(self, tree: Node, path: Path) -> Node:
        """The tree with the node at `path` made as plain as it can be, while the whole stays invalid."""
        for place, slot, part in self._parts(_node_at(tree, path)):
            if part == self.hypothesis.default(slot):
                continue
            for simpler in self._simpler(slot, part):
                if self._fails(candidate := _replaced(tree, path, place, simpler)):
                    tree, part = candidate, simpler
                    break
            for which, child in enumerate(part):
                if isinstance(child, Node):
                    tree = self._simplified(tree, (*path, (place, which)))
        return tree

    def _simpler(self, number: int, part: Part) -> Iterator[Part]:
        slot = self.hypothesis.grammar.slots[number]
        yield self.hypothesis.default(number)
        if len(part) > 1:
            yield from (part[: len(part) // 2], part[len(part) // 2 :], part[1:], part[:-1])
        elif part and isinstance(node := part[0], Node):
            yield from ((child,) for child in _children(node) if child.template in slot.fillers)

    def _parts(self, node: Node) -> Iterator[tuple[int, int, Part]]:
        for slot in dict.fromkeys(self.hypothesis.grammar.slots_of(node.template)):
            place = self.hypothesis.place(slot)
            yield place, slot, node.parts[place]

    # Choosing the cell

    def _suspects(self, node: Node, path: Path, *, plain_too: bool = False) -> Iterator[Suspect]:
        for place, slot, part in self._parts(node):
            if plain_too or part != self.hypothesis.default(slot):
                if len(part) != 1 and (part or not plain_too):
                    yield (*path, (place, 0)), Cell(slot, Claim.REPEATED if part else Claim.EMPTY)
                for which, child in enumerate(part):
                    below = (*path, (place, which))
                    if isinstance(child, Node):
                        yield below, Cell(slot, child.template)
                        yield from self._suspects(child, below, plain_too=plain_too)
                    elif child != USUAL:
                        yield below, Cell(slot, child)

    def _particular(self, tree: Node, suspects: list[Suspect]) -> list[Suspect]:
        """The suspects in names and free text that must be just what they are: another such character will not do."""
        grammar, found = self.hypothesis.grammar, []
        for path, cell in suspects:
            slot = grammar.slots[cell.slot]
            if slot.kind in (Kind.WORD, Kind.TEXT) and _has_run(grammar, grammar.owners[cell.slot]):
                if isinstance(cell.content, str):
                    others = [char for char in family_of(cell.content) or slot.chars if char in slot.chars]
                    others.remove(cell.content)
                    if not all(self._fails(_respelt(tree, path, char)) for char in others[:: len(others) // 2 + 1]):
                        found.append((path, cell))
                elif cell.content is Claim.EMPTY:
                    found.append((path, cell))
        return found

    def _is_coincidence(self, tree: Node, particular: list[Suspect]) -> bool:
        """Whether the fault is a name used twice, or a closing mark in free text, which no single cell explains."""
        if len(particular) == 1 and isinstance(char := particular[0][1].content, str):
            return self._teacher.ask(self.hypothesis.spell(tree, avoid=char))
        return len(particular) > 1

    def _is_spare(self, cell: Cell) -> bool:
        """Whether the cell lets a text be empty, and no seed needs that."""
        if cell.content is not Claim.EMPTY:
            return False
        return not self._loss(Hypothesis(self.hypothesis.grammar.without(cell)), self._teacher.seeds[:MAX_SEEDS])

    def _reserve(self, tree: Node, path: Path) -> bool:
        """If the character at `path` makes a name into a keyword, exclude that word, and say so."""
        trees, token = self.hypothesis, _node_at(tree, path[:-1])
        if not is_name(trees.grammar, token.template) or not (word := trees.spell(token)).isalpha():
            return False
        longer = _replaced(tree, path[:-1], len(token.parts) - 1, (*token.parts[-1], word[-1]))
        unrepeated = self._teacher.atoms(trees.spell(tree)).count(word) == 1 or self._fails(trees.rooted(token))
        if word in trees.grammar.reserved.get(token.template, ()) or not unrepeated or self._fails(longer):
            return False
        self.hypothesis = reserving(trees, token.template, word)
        return True

    def _is_redundant(self, cell: Cell) -> bool:
        """Whether the cell's own witness is invalid, or has another derivation, and no example needs the cell."""
        witness, narrower = self.hypothesis.witness(cell), Hypothesis(self.hypothesis.grammar.without(cell))
        if not self._teacher.ask(witness):
            return True
        if not isinstance(cell.content, int) and cell.content is not Claim.EMPTY:
            return False
        if not narrower.accepts(witness) or self._loss(narrower, self._teacher.examples):
            return False
        return not any(narrower.accepts(text) and not self.hypothesis.accepts(text) for text in self._teacher.refuted)

    def _loss(self, narrower: Hypothesis, members: Iterable[str]) -> int:
        return sum(self.hypothesis.accepts(text) and not narrower.accepts(text) for text in members)

    def _culprit(self, tree: Node, suspects: list[Suspect]) -> Suspect:
        """The cell to remove.

        Best is a redundant cell: the one that the table speaks most against, or else the deepest. Next is one that
        looks like an accident, and that no seed needs. Otherwise a phrase is valid at home but not where it stands, so
        it loses that place. If the seeds need it there, a narrower copy of it is learned.
        """
        grammar, teacher = self.hypothesis.grammar, self._teacher
        table = Table(teacher, self.hypothesis)
        suspects = sorted(suspects, key=lambda suspect: -table.breaches(suspect[1], grammar))
        if found := next((suspect for suspect in suspects if self._is_redundant(suspect[1])), None):
            return found

        def cost(suspect: Suspect) -> tuple[bool, bool, int, int, float]:
            path, cell = suspect
            narrower = Hypothesis(grammar.without(cell))
            examples, seeds = self._loss(narrower, teacher.examples), self._loss(narrower, teacher.seeds[:MAX_SEEDS])
            lowest = not any(len(other) > len(path) and other[: len(path)] == path for other, _ in suspects)
            accident = lowest and not examples + seeds and self._is_accident(tree, suspect)
            nested = any(len(other) < len(path) and path[: len(other)] == other for other, _ in suspects)
            return not accident, lowest and nested, examples, seeds, self._likeness(cell)

        return min(suspects, key=cost)

    def _is_accident(self, tree: Node, suspect: Suspect) -> bool:
        """Whether the cell fails in most of its template's places, and more often than other fillers do in this one."""
        trees, some = self.hypothesis, self._teacher.some
        path, cell = suspect
        grammar, owner = trees.grammar, trees.grammar.owners[cell.slot]
        if isinstance(cell.content, str) and cell.content not in self._teacher.alphabet:
            return True
        sites = [site for site in grammar.sites[owner] if site != grammar.parents[owner]]
        node = trees.around(cell.slot, trees.part(cell))
        elsewhere = [trees.rooted(trees.around(site, (node,))) for site in some(sites, TRIALS)]
        slot = grammar.slots[cell.slot]
        others = [Cell(cell.slot, other) for other in slot.fillers or slot.chars if other != cell.content]
        instead = [_replaced(tree, path[:-1], path[-1][0], trees.part(other)) for other in some(others, TRIALS)]
        here, there = (sum(map(self._fails, nodes)) / max(1, len(nodes)) for nodes in (instead, elsewhere))
        return there > max(here, 0.5)

    def _likeness(self, cell: Cell) -> float:
        """From 0 to 1: how much the slot is like the template's home."""
        grammar = self.hypothesis.grammar
        if not isinstance(cell.content, int) or cell in grammar.pinned:
            return 1
        here, home = (set(grammar.slots[slot].fillers) for slot in (cell.slot, grammar.parents[cell.content]))
        return (len(here & home) - 1) / max(1, len(here | home) - 1)

    def _accomplices(self, tree: Node, path: Path, cell: Cell) -> list[Cell]:
        """The slot's other fillers that fail in the same place, and are redundant too."""
        trees = self.hypothesis
        others = [Cell(cell.slot, filler) for filler in trees.grammar.slots[cell.slot].fillers[1:]]
        return [
            other
            for other in others
            if other != cell
            and self._fails(_replaced(tree, path[:-1], path[-1][0], trees.part(other)))
            and self._is_redundant(other)
        ]


def _children(node: Node) -> list[Node]:
    return [child for part in node.parts for child in part if isinstance(child, Node)]


def _node_at(node: Node, path: Path) -> Node:
    for place, which in path:
        child = node.parts[place][which]
        assert isinstance(child, Node)
        node = child
    return node


def _replaced(node: Node, path: Path, place: int, part: Part) -> Node:
    """The tree with a new part for one slot of the node at `path`."""
    if not path:
        return node.with_part(place, part)
    step, which = path[0]
    siblings = node.parts[step]
    child = _replaced(_node_at(node, path[:1]), path[1:], place, part)
    return node.with_part(step, (*siblings[:which], child, *siblings[which + 1 :]))


def _respelt(tree: Node, path: Path, char: str) -> Node:
    """The tree with another character at `path`."""
    place, which = path[-1]
    part = _node_at(tree, path[:-1]).parts[place]
    return _replaced(tree, path[:-1], place, (*part[:which], char, *part[which + 1 :]))


def _has_run(grammar: Grammar, template: int) -> bool:
    return any(grammar.slots[slot].many for slot in grammar.slots_of(template))
