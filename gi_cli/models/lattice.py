"""The `lattice` kind: the concept lattice of a cross table (Ganter and Wille 1999).

A model holds only its table. The concepts follow from that, faster than they could be read from a file.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, NoReturn

from gi_cli.core.concepts import Concepts
from gi_cli.core.crosses import Crosses, crosses_of
from gi_cli.core.document import Malformed, Value
from gi_cli.errors import GiError, LimitError, counted
from gi_cli.models.base import PICTURE_NODES, Model
from gi_cli.models.fields import Verbatim, as_key
from gi_cli.models.hasse import Labels, hasse_diagram, listed
from gi_cli.models.views import Derivation, Graph, Table
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer, Word, quoted

MAX_OPERANDS = 200  # concepts in the tables of operations
MAX_SHOWN = 1_000  # concepts that `show` lists
SHOWN_NAMES = 20
GRID_COLUMNS, GRID_ROWS = 16, 100


class CrossTable(NamedTuple):
    """A formal context. `crosses` has a row for each object and a column for each attribute."""

    objects: Sequence[str]
    attributes: Sequence[str]
    crosses: Crosses


class Lattice(Model):
    """Concepts are numbers: 0 is the bottom, `top` the last, and a concept with more objects comes later.

    With a `min_support` above 1, only the concepts with that many objects are kept, and the top and the bottom.
    """

    kind = "lattice"
    keys = ("min_support", "attributes", "objects", "contexts", "strings", "products", "automaton", "concepts")
    nouns: ClassVar[tuple[str, str]] = ("object", "attribute")

    def __init__(self, table: CrossTable, tokens: Tokenizer, min_support: int = 1, symbols: Iterable[str] = ()) -> None:
        super().__init__(symbols, tokens)
        self.table = table
        self.min_support = min_support

    @cached_property
    def _concepts(self) -> Concepts:
        return Concepts(self.table.crosses, self.min_support)

    # The concepts

    @property
    def concepts(self) -> range:
        return range(self._concepts.size)

    @property
    def top(self) -> int:
        return self.concepts[-1]

    def _checked(self, concept: int) -> int:
        if not isinstance(concept, int) or concept not in self.concepts:
            raise GiError(f"there is no concept {concept!r}; they are numbered from 0 to {self.top:,}")
        return concept

    def _extent(self, concept: int) -> list[int]:
        return list(self._concepts.extent(self._checked(concept)))

    def _intent(self, concept: int) -> list[int]:
        return list(self._concepts.intent(self._checked(concept)))

    def extent(self, concept: int) -> list[str]:
        """The concept's objects."""
        return [self.table.objects[number] for number in self._extent(concept)]

    def intent(self, concept: int) -> list[str]:
        """The attributes that all its objects have."""
        return [self.table.attributes[number] for number in self._intent(concept)]

    def above(self, concept: int) -> list[int]:
        """Its upper covers: the concepts just above it."""
        return list(self._concepts.above.row(self._checked(concept)))

    def covers(self) -> Iterator[tuple[int, int]]:
        """The edges of the Hasse diagram, as pairs of a lower and an upper concept."""
        return ((concept, upper) for concept in self.concepts for upper in self.above(concept))

    @cached_property
    def _places(self) -> list[dict[str, int]]:
        return [{name: number for number, name in enumerate(names)} for names in self.table[:2]]

    def _numbered(self, side: int, names: Iterable[str]) -> list[int]:
        try:
            return [self._places[side][name] for name in names]
        except KeyError as error:
            raise GiError(f"the table has no {self.nouns[side]} {error.args[0]!r}") from None

    def concept_of(self, *objects: str) -> int:
        """The least concept that has these objects."""
        return self._concepts.of_objects(self._numbered(0, objects))

    def concept_with(self, *attributes: str) -> int:
        """The greatest concept that has these attributes."""
        return self._concepts.of_attributes(self._numbered(1, attributes))

    def is_below(self, x: int, y: int) -> bool:
        """X ≤ Y."""
        return set(self._extent(x)) <= set(self._extent(y))

    def meet(self, x: int, y: int) -> int:
        """X ∧ Y: the objects that both have."""
        return self._concepts.of_attributes({*self._intent(x), *self._intent(y)})

    def join(self, x: int, y: int) -> int:
        """X ∨ Y: the attributes that both have."""
        return self._concepts.of_attributes(set(self._intent(x)).intersection(self._intent(y)))

    def concatenate(self, x: int, y: int) -> int:
        """X ∘ Y: the least concept that holds every string of X followed by every string of Y."""
        self._no_language()

    def over(self, z: int, y: int) -> int:
        """Z / Y: the strings that give a string of Z when any string of Y follows."""
        self._no_language()

    def under(self, x: int, z: int) -> int:
        """X \\ Z: the strings that give a string of Z after any string of X."""
        self._no_language()

    @cached_property
    def _labels(self) -> tuple[Labels, Labels]:
        """The objects and the attributes that are named at each concept of the diagram."""
        concepts, crosses = self._concepts, self.table.crosses
        objects: dict[int, list[str]] = {}
        attributes: dict[int, list[str]] = {}
        for number, concept in enumerate(concepts.object_concepts()):
            if concept or crosses.length(number) == crosses.width:  # else an iceberg left its concept out
                objects.setdefault(concept, []).append(self.table.objects[number])
        for number, concept in enumerate(concepts.attribute_concepts()):
            if concept or concepts.by_attribute.length(number) == concepts.extent_sizes[0]:
                attributes.setdefault(concept, []).append(self.table.attributes[number])
        return objects, attributes

    # The model file

    def _diagram(self) -> str:
        notes: dict[int, str] = {}
        for noun, labels in zip(self.nouns, self._labels, strict=True):
            for concept, names in labels.items():
                notes[concept] = f"{notes.get(concept, '')} | {noun}s {' '.join(map(quoted, names))}"
        return self._concepts.above.listing(notes)

    def _table_fields(self) -> dict[str, Any]:
        objects, attributes, crosses = self.table
        names = list(map(quoted, attributes))
        rows = (
            f"  {as_key(name)}{chr(10) + '  ' if as_key(name)[0] == '?' else ''}: "
            f"[{', '.join(map(names.__getitem__, crosses.row(number)))}]\n"
            for number, name in enumerate(objects)
        )
        return {
            **({"min_support": self.min_support} if self.min_support > 1 else {}),
            "attributes": list(attributes),
            "objects": Verbatim(["\n", "".join(rows)]),
        }

    def fields(self) -> dict[str, Any]:
        heading = " |  # each concept, the concepts just above it, and its labels in the Hasse diagram\n"
        return self._table_fields() | {"concepts": Verbatim([heading, self._diagram()])}

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> "Lattice":
        from gi_cli.models.syntactic import read_syntactic

        syntactic = document.get("strings") is not None
        foreign = cls.keys[:3] if syntactic else cls.keys[3:-1]
        for key in filter(document.get, foreign):
            raise document.need(key).error(
                f"`{key}` has no place in a lattice of {'strings' if syntactic else 'objects'}"
            )
        lattice = read_syntactic(document, tokens) if syntactic else _read_table(document, tokens)
        if written := document.get("concepts"):
            lattice._check_diagram(written)
        return lattice

    def _check_diagram(self, written: Value) -> None:
        """Concepts of one size may be in any order: from the top down, each is known by its covers and its labels."""
        expected = self._diagram().replace("\n  ", "\n")[2:]
        if written.text() == expected:
            return
        wrong = "this concept does not follow from the table; after an edit, delete `concepts`"
        unmatched = {(frozenset(above), labels): name for name, above, labels in _diagram_lines(expected)}
        ours: dict[str, str | None] = {}
        for place, (name, above, labels) in reversed(list(enumerate(_diagram_lines(written.text()), 1))):
            beat()
            ours[name] = unmatched.pop((frozenset(ours.get(upper) or "" for upper in above), labels), None)
            if ours[name] is None:
                raise Malformed(written.line + place, wrong)
        if unmatched:
            raise written.error("some concepts of the table are missing; after an edit, delete `concepts`")

    # A table has no language

    def _no_language(self) -> NoReturn:
        raise GiError(
            "a lattice of objects and attributes has no language, so no strings to accept, generate or compare;\n"
            "use `gi show` or `gi draw`, or learn a lattice from a sample, without --lexical or --min-support"
        )

    def member(self, word: Word) -> bool:
        self._no_language()

    def fault(self, word: Word) -> str:
        self._no_language()

    def derivation(self, word: Word) -> Derivation:
        self._no_language()

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        self._no_language()

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        self._no_language()

    # Showing

    def sizes(self) -> dict[str, int]:
        return {
            "concepts": self._concepts.size,
            "edges": len(self._concepts.above.data),
            f"{self.nouns[0]}s": len(self.table.objects),
            f"{self.nouns[1]}s": len(self.table.attributes),
        }

    def facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = {"crosses": len(self.table.crosses.data)}
        if len(self.concepts) <= MAX_SHOWN:
            facts["extents"] = list(map(self.extent, self.concepts))
            facts["intents"] = list(map(self.intent, self.concepts))
            facts["covers"] = list(self.covers())
        return facts

    def describe(self) -> str:
        concepts, edges, objects, attributes = self.sizes().values()
        iceberg = f" (those with at least {self.min_support:,} objects)" if self.min_support > 1 else ""
        return (
            f"lattice of {counted(objects, self.nouns[0])} and {counted(attributes, self.nouns[1])}, "
            f"with {counted(concepts, 'concept')}{iceberg} and {counted(edges, 'edge')}"
        )

    def _rows(self, concepts: range) -> Iterator[tuple[str, ...]]:
        for concept in concepts:
            beat()
            sides = (listed(names, SHOWN_NAMES) for names in (self.extent(concept), self.intent(concept)))
            yield str(concept), *sides, listed(list(map(str, self.above(concept))), SHOWN_NAMES)

    def tables(self) -> list[Table]:
        objects, attributes, crosses = self.table
        shown = self.concepts[-MAX_SHOWN:]
        note = f"The {MAX_SHOWN:,} concepts with the most {self.nouns[0]}s." if shown[0] else ""
        header = ("concept", *(f"{noun}s" for noun in self.nouns), "upper covers")
        tables = [Table("", header, list(self._rows(shown)), note)]
        if len(attributes) <= GRID_COLUMNS and len(objects) <= GRID_ROWS:
            marks = [["x" * crosses.has(i, j) for j in range(len(attributes))] for i in range(len(objects))]
            tables.insert(
                0, Table("", ("", *attributes), [(name, *row) for name, row in zip(objects, marks, strict=True)])
            )
        return tables

    def _operations(self) -> dict[str, Callable[[int, int], int]]:
        """Each table's title, and its operation on a row and a column."""
        return {"meet: row ∧ column": self.meet, "join: row ∨ column": self.join}

    def view(self, name: str) -> list[Table]:
        if name != "operations":
            return super().view(name)
        if len(self.concepts) > MAX_OPERANDS:
            raise LimitError(
                f"--operations takes at most {MAX_OPERANDS} concepts, and there are {len(self.concepts):,}; "
                "call meet, join and the others from Python"
            )
        numbers = list(map(str, self.concepts))
        tables = [
            Table("", ("concept", *(f"{noun}s" for noun in self.nouns)), [r[:3] for r in self._rows(self.concepts)])
        ]
        for title, operation in self._operations().items():
            rows = [[str(x), *(str(operation(x, y)) for y in self.concepts)] for x in self.concepts]
            tables.append(Table(title, ("", *numbers), rows))
        return tables

    def _language_concept(self) -> int | None:
        return None

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        return hasse_diagram(self._concepts, *self._labels, self.nouns, self._language_concept(), max_nodes)


def _diagram_lines(text: str) -> Iterator[tuple[str, list[str], str]]:
    """Each concept's number, its upper covers and its labels, as written."""
    for line in text.rstrip().split("\n"):
        numbers, _, labels = line.partition("|")
        name, _, above = numbers.partition(":")
        yield name.strip(), above.split(), labels.strip()


def _read_table(document: Value, tokens: Tokenizer) -> Lattice:
    """`attributes` may be left out, and is then those that the objects have."""
    declared, support = document.get("attributes"), document.get("min_support")
    objects = document.need("objects").entries()
    if not objects:
        raise document.need("objects").error("the table has no objects")
    numbers = {name: number for number, name in enumerate(dict.fromkeys(declared.symbols() if declared else ()))}
    rows = []
    for value in objects.values():
        names = dict.fromkeys(value.symbols())
        for name in [name for name in names if name not in numbers]:
            if declared:
                raise value.error(f"{name[:40]!r} is not under `attributes`")
            numbers[name] = len(numbers)
        rows.append(map(numbers.__getitem__, names))
    table = CrossTable(list(objects), list(numbers), crosses_of(rows, len(numbers)))
    return Lattice(table, tokens, support.integer(1) if support else 1)


def distinct_names(names: Iterable[str]) -> list[str]:
    """A name that repeats gets a number: `frog`, `frog (2)`."""
    copies: dict[str, int] = {}
    for name in names:
        fresh = name
        while fresh in copies:
            copies[name] += 1
            fresh = f"{name} ({copies[name]})"
        copies[fresh] = 1
    return list(copies)
