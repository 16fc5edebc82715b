"""A binary relation in compressed rows: the crosses of a formal context, or the edges of a diagram."""

from collections.abc import Iterable
from typing import final

from librt.strings import StringWriter
from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, grouped, identity, picked, sort_range
from gi_cli.core.strings import Strings, packed, unpacked
from gi_cli.progress import beat


@final
class Crosses:
    """Row i has crosses in the columns `data[starts[i]:starts[i + 1]]`, which rise and are below `width`."""

    def __init__(self, data: vec[i32], starts: vec[i32], width: i64) -> None:
        self.data = data
        self.starts = starts
        self.width = width
        self.height: i64 = len(starts) - 1

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return _unpickled, (packed(self.data), packed(self.starts), self.width)

    def length(self, row: i64) -> i64:
        return i64(self.starts[row + 1] - self.starts[row])

    def row(self, row: i64) -> vec[i32]:
        return self.data[i64(self.starts[row]) : i64(self.starts[row + 1])]

    def has(self, row: i64, column: i32) -> bool:
        low, high = i64(self.starts[row]), i64(self.starts[row + 1])
        while low < high:
            middle = (low + high) >> 1
            if self.data[middle] == column:
                return True
            if self.data[middle] < column:
                low = middle + 1
            else:
                high = middle
        return False

    def shared(self, rows: Iterable[int]) -> vec[i32]:
        """The polar map: the columns in which every one of `rows` has a cross."""
        chosen = vec[i32](rows)
        if len(chosen) == 0:
            return identity(self.width)
        shortest = i64(chosen[0])
        for row in chosen:
            if self.length(i64(row)) < self.length(shortest):
                shortest = i64(row)
        common = vec[i32]()
        for column in self.row(shortest):
            passed: i64 = 0
            while passed < len(chosen) and self.has(i64(chosen[passed]), column):
                passed += 1
            if passed == len(chosen):
                common = append(common, column)
        return common

    def transposed(self) -> "Crosses":
        owner = filled(len(self.data), 0)
        for row in range(self.height):
            for at in range(i64(self.starts[row]), i64(self.starts[row + 1])):
                owner[at] = i32(row)
        starts, order = grouped(self.data, self.width)
        return Crosses(picked(owner, order), starts, self.height)

    def select(self, rows: vec[i32]) -> "Crosses":
        """These rows, in this order."""
        data = vec[i32](capacity=len(self.data))
        starts = vec[i32]([0])
        for row in rows:
            data = extend(data, self.row(i64(row)))
            starts = append(starts, i32(len(data)))
        return Crosses(data, starts, self.width)

    def as_strings(self) -> Strings:
        """Each row as the string of its columns, which have no names."""
        return Strings(("",) * self.width, self.data, self.starts)

    def listing(self, notes: dict[int, str]) -> str:
        """An indented line a row: its number, a colon, its columns, and its note if it has one."""
        text = StringWriter()
        for row in range(self.height):
            text.append(32)
            _write_number(text, row)
            text.append(58)
            for at in range(i64(self.starts[row]), i64(self.starts[row + 1])):
                _write_number(text, i64(self.data[at]))
            if row in notes:
                text.write(notes[row])
            text.append(10)
        return text.getvalue()


def _write_number(text: StringWriter, number: i64) -> None:
    """A space, then the digits."""
    text.append(32)
    backwards: i64 = 1
    while backwards == 1 or number > 0:
        backwards = 16 * backwards + number % 10
        number //= 10
    while backwards > 1:
        text.append(i32(48 + (backwards & 15)))
        backwards >>= 4


def _unpickled(data: bytes, starts: bytes, width: int) -> Crosses:
    return Crosses(unpacked(data), unpacked(starts), width)


def crosses_of(rows: Iterable[Iterable[int]], width: i64) -> Crosses:
    """Each row's columns may come in any order, but only once."""
    data = vec[i32]()
    starts = vec[i32]([0])
    for row in rows:
        begin = len(data)
        for column in row:
            data = append(data, i32(column))
        sort_range(data, begin, len(data))
        starts = append(starts, i32(len(data)))
        if len(starts) & 0x3FFF == 0:
            beat()
    return Crosses(data, starts, width)


def crosses_drawn(lines: list[str], width: i64) -> Crosses:
    """Rows that are drawn with a dot for each blank cell."""
    data = vec[i32]()
    starts = vec[i32]([0])
    for line in lines:
        for column in range(width):
            if ord(line[column]) != 46:
                data = append(data, i32(column))
        starts = append(starts, i32(len(data)))
    return Crosses(data, starts, width)
