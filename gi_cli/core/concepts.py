"""The concept lattice of a cross table: its concepts, their covers, and where each object and attribute belongs."""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, grouped, picked
from gi_cli.core.closed_sets import ClosedSets
from gi_cli.core.crosses import Crosses
from gi_cli.errors import LimitError

MAX_CONCEPTS: Final = 2_000_000
MAX_STEPS: Final = 40_000_000  # pairs of a concept and an attribute that one of its objects has; eight bytes each
MAX_WORK: Final = 500_000_000  # steps read: a few seconds


@final
class Concepts:
    """Concepts are numbered by the size of their extent, so 0 is the bottom and the last is the top.

    With a `min_support` above 1 this is the iceberg lattice: the concepts with that many objects, and the two ends.
    `above` lists the upper covers of each concept. `LimitError` is raised past any of the limits.

    The search closes sets of whichever side has fewer distinct members, here called the columns, and sees only one of
    each set of equal columns. Neither choice changes the lattice.
    """

    def __init__(self, table: Crosses, min_support: i32 = 1) -> None:
        self.by_attribute = table.transposed()
        objects = table.as_strings().first_copies()
        attributes = self.by_attribute.as_strings().first_copies()
        self.dual = min_support == 1 and _distinct(objects) < _distinct(attributes)
        self.rows = self.by_attribute if self.dual else table
        self.columns = table if self.dual else self.by_attribute
        copies = objects if self.dual else attributes
        self.originals = _commonest_first(self.columns, copies)
        self.code = picked(_inverse(self.originals, self.columns.height), copies)  # each column's place in `originals`

        clarified = self.columns.select(self.originals).transposed()
        found = ClosedSets(clarified, min_support)
        hopeless = 1 << _independent_columns(clarified, min_support) > MAX_CONCEPTS
        if hopeless or not found.search(MAX_CONCEPTS, MAX_STEPS, MAX_WORK):
            raise LimitError(
                f"the lattice is too large, and may be exponential: the limit is {MAX_CONCEPTS:,} concepts, or fewer "
                "for a wide table;\n"
                f"keep only the concepts with many objects, with a --min-support above {min_support:,}"
            )
        self.found = found
        self.root = i32(len(found.support) - 1)  # the concept of no columns
        self.last: i32 = 0  # the concept of all columns
        covers = Crosses(found.lower, found.lower_first, len(found.support))
        sizes = _column_counts(found, self.code) if self.dual else found.support
        if i64(found.rank[0]) < len(self.originals):
            self.last = self.root + 1
            covers = _with_floor(covers)
            last_size = table.height if self.dual else len(self.by_attribute.shared(range(table.width)))
            sizes = append(sizes, i32(last_size))

        self.size: i64 = len(sizes)
        self.order = grouped(sizes, table.height + 1)[1]
        self.number = _inverse(self.order, self.size)
        self.extent_sizes = picked(sizes, self.order)
        covers = Crosses(picked(self.number, covers.data), covers.starts, self.size).select(self.order).transposed()
        self.above = covers.transposed() if self.dual else covers

    def _closing(self, columns: vec[i32]) -> int:
        """The concept that these columns generate."""
        concept = self.root
        for column in columns:
            concept = self.found.step(concept, self.code[i64(column)])
            if concept < 0:
                return self.number[i64(self.last)]
        return self.number[i64(concept)]

    def _rows_of(self, concept: i64) -> vec[i32]:
        found = self.order[concept]
        if found == self.last:
            return self.columns.shared(self.originals)
        return self.columns.shared(picked(self.originals, self.found.columns(i64(found))))

    def extent(self, concept: i64) -> vec[i32]:
        rows = self._rows_of(concept)
        return self.rows.shared(rows) if self.dual else rows

    def intent(self, concept: i64) -> vec[i32]:
        rows = self._rows_of(concept)
        return rows if self.dual else self.rows.shared(rows)

    def of_objects(self, objects: Iterable[int]) -> int:
        """The least concept that has these objects. In an iceberg, the bottom stands for one that was left out."""
        return self._closing(vec[i32](objects) if self.dual else self.rows.shared(objects))

    def of_attributes(self, attributes: Iterable[int]) -> int:
        """The greatest concept that has these attributes."""
        return self._closing(self.rows.shared(attributes) if self.dual else vec[i32](attributes))

    def object_concepts(self) -> list[int]:
        return self._column_concepts() if self.dual else self._row_concepts()

    def attribute_concepts(self) -> list[int]:
        return self._row_concepts() if self.dual else self._column_concepts()

    def _row_concepts(self) -> list[int]:
        return [self._closing(self.rows.row(row)) for row in range(self.rows.height)]

    def _column_concepts(self) -> list[int]:
        return [self._closing(vec[i32]([i32(column)])) for column in range(self.columns.height)]


def _distinct(first_copies: vec[i32]) -> i64:
    count: i64 = 0
    for i in range(len(first_copies)):
        if i64(first_copies[i]) == i:
            count += 1
    return count


def _commonest_first(columns: Crosses, first_copies: vec[i32]) -> vec[i32]:
    """The first of each set of equal columns. Among equally common ones the later comes first, and so is tried last."""
    kept = vec[i32]()
    blanks = vec[i32]()
    for column in range(columns.height - 1, -1, -1):
        if i64(first_copies[column]) == column:
            kept = append(kept, i32(column))
            blanks = append(blanks, i32(columns.width - columns.length(column)))
    return picked(kept, grouped(blanks, columns.width + 1)[1])


def _independent_columns(table: Crosses, min_support: i32) -> int:
    """The size of a set of columns, picked greedily from the first few, whose subsets all have different concepts.

    That holds if each of its columns is the only one that some row lacks. It spares a search that is sure to fail.
    """
    lacking = [list(range(table.height))]  # the rows that lack none of the set, then those that lack just one
    for column in range(min(table.width, 64)):
        having = [[row for row in rows if table.has(row, i32(column))] for rows in lacking]
        if all(having[1:]) and min_support <= len(having[0]) < len(lacking[0]):
            lacking = [*having, [row for row in lacking[0] if not table.has(row, i32(column))]]
    return len(lacking) - 1


def _column_counts(found: ClosedSets, codes: vec[i32]) -> vec[i32]:
    """How many columns each concept has, copies included."""
    copies = filled(len(codes), 0)
    for code in codes:
        copies[i64(code)] += 1
    counts = filled(len(found.support), 0)
    for concept in range(len(counts)):
        for column in found.columns(concept):
            counts[concept] += copies[i64(column)]
    return counts


def _inverse(values: vec[i32], size: i64) -> vec[i32]:
    places = filled(size, -1)
    for i in range(len(values)):
        places[i64(values[i])] = i32(i)
    return places


def _with_floor(lower: Crosses) -> Crosses:
    """The same covers and one more concept, just below each of those that had nothing below."""
    data = vec[i32](capacity=len(lower.data) + lower.height)
    starts = vec[i32]([0])
    for concept in range(lower.height):
        for at in range(i64(lower.starts[concept]), i64(lower.starts[concept + 1])):
            data = append(data, lower.data[at])
        if lower.length(concept) == 0:
            data = append(data, i32(lower.height))
        starts = append(starts, i32(len(data)))
    return Crosses(data, append(starts, i32(len(data))), lower.height + 1)
