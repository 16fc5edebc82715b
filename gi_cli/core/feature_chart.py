"""CKY parsing in which each span has one set of features, as CBFGs and lattice grammars need."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap
from gi_cli.errors import LimitError
from gi_cli.progress import beat

MAX_LENGTH: Final = 20_000
MAX_SPANS: Final = 5_000_000  # that have features

Column = dict[int, int]  # for the spans that end at one place: each value, and the bitset of the starts that have it


@final
class FeatureChart:
    """A span's features are `close` of the union, over its splits, of the `product` of its two parts' features.

    Feature sets are bitsets. Each one met gets a number, its *value*, so that `product` and `close` are called once
    for each pair. Both must be monotone, and `product` must give closed sets. Value 0 is the least set, `close(0)`.

    While the chart is `sparse`, a span of value 0 contributes nothing to a longer one, and is not stored. Time is then
    proportional to the spans that have features, times the values in a column; the splits go by whole machine words.
    """

    def __init__(self, product: Callable[[int, int], int], close: Callable[[int], int]) -> None:
        self.product = product
        self.close = close
        self.features: list[int] = []
        self.values: dict[int, int] = {}
        self.products = PairMap()
        self.unions = PairMap()
        self.sparse = True
        self.previous: tuple[list[int], list[Column], bool] = ([], [{}], True)  # a parse resumes from a shared prefix

    def value(self, features: int) -> int:
        """The number of a closed set. The first must be the least."""
        value = self.values.get(features)
        if value is None:
            least = self.features[0] if self.features else features
            if self.sparse and (self.product(least, features) != least or self.product(features, least) != least):
                self.sparse = False
            value = self.values[features] = len(self.features)
            self.features.append(features)
        return value

    def times(self, left: i32, right: i32) -> i32:
        value = self.products.get(left, right)
        if value < 0:
            value = self.value(self.product(self.features[left], self.features[right]))
            self.products.put(left, right, value)
        return value

    def plus(self, one: i32, other: i32) -> i32:
        if one == other or one == 0 or other == 0:
            return one | other
        value = self.unions.get(one, other)
        if value < 0:
            value = self.value(self.close(self.features[one] | self.features[other]))
            self.unions.put(one, other, value)
        return value

    def parse(self, leaves: list[int]) -> list[Column]:
        """A column for each place from 0 to the end, given the value of each symbol."""
        if len(leaves) > MAX_LENGTH:
            raise LimitError(f"this kind of grammar parses strings of at most {MAX_LENGTH:,} symbols")
        before, columns, sparse = self.previous
        shared = 0
        while shared < len(before) and shared < len(leaves) and before[shared] == leaves[shared]:
            shared += 1
        columns = columns[: shared + 1]
        spans: i64 = 0
        while len(columns) <= len(leaves) or sparse != self.sparse:
            if sparse != self.sparse:
                columns, sparse = [{}], False
            else:
                spans = self._extend(columns, leaves[len(columns) - 1], spans)
        self.previous = leaves, columns, sparse
        return columns

    def _extend(self, columns: list[Column], leaf: int, spans: i64) -> i64:
        """Add a column, shortest span first. Each finished span offers its products to those that start earlier."""
        last = 1 << (len(columns) - 1)
        column: Column = {}
        offers: Column = {} if self.sparse else {0: 2 * last - 1}
        if leaf != 0:
            offers[leaf] = last
        while offers:
            spans += 1
            if spans & 0x3FFF == 0:
                beat()
                if spans > MAX_SPANS:
                    raise LimitError(
                        f"the chart passed {MAX_SPANS:,} spans, which is the limit; parse a shorter string"
                    )
            latest = 0
            for starts in offers.values():
                if starts > latest:
                    latest = starts
            start = latest.bit_length() - 1
            bit = 1 << start
            value: i32 = 0
            for offer in list(offers):
                starts = offers[offer]
                if starts >= bit:
                    value = self.plus(value, offer)
                    if starts == bit:
                        del offers[offer]
                    else:
                        offers[offer] = starts - bit
            column[value] = column.get(value, 0) | bit
            for left, starts in columns[start].items():
                offer = self.times(left, value)
                if offer != 0:
                    offers[offer] = offers.get(offer, 0) | starts
        columns.append(column)
        return spans


def value_at(column: Column, start: int) -> int:
    """The value of the column's span that starts there."""
    for value, starts in column.items():
        if starts >> start & 1:
            return value
    return 0
