"""Many texts as stretches of one. A million lines then cost two arrays, not a million objects."""

from collections.abc import Iterator
from typing import Final, final

from librt.strings import StringWriter, isspace
from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled
from gi_cli.core.strings import Strings, in_symbol_order
from gi_cli.progress import beat

NOT_A_NUMBER: Final = -2
_BLOCK: Final = 4096  # texts
_TABLED: Final = 0x800  # a one-character symbol of the common scripts is looked up in an array


def _is_blank(point: i32) -> bool:
    return point == 32 or (not 32 < point < 127 and isspace(point))


@final
class Spans:
    """Text i is `text[begins[i]:ends[i]]`. The texts stand in order; if `bare`, none has outer blanks."""

    def __init__(self, text: str, begins: vec[i32], ends: vec[i32], bare: bool = False) -> None:
        self.bare = bare
        self.text = text
        self.begins = begins
        self.ends = ends

    def __len__(self) -> int:
        return len(self.begins)

    def __getitem__(self, i: int) -> str:
        return self.text[self.begins[i] : self.ends[i]]

    def __iter__(self) -> Iterator[str]:
        return iter([self[i] for i in range(len(self.begins))])

    def part(self, low: i64, high: i64) -> "Spans":
        return Spans(self.text, self.begins[low:high], self.ends[low:high], self.bare)

    def stripped(self) -> "Spans":
        if self.bare:
            return self
        text = self.text
        begins = filled(len(self.begins), 0)
        ends = filled(len(self.begins), 0)
        for i in range(len(begins)):
            begin = i64(self.begins[i])
            end = i64(self.ends[i])
            while begin < end and _is_blank(ord(text[begin])):
                begin += 1
            while begin < end and _is_blank(ord(text[end - 1])):
                end -= 1
            begins[i] = i32(begin)
            ends[i] = i32(end)
        return Spans(text, begins, ends, True)

    def empty_those(self, letters: str) -> None:
        """Make each text that is just one of these letters the empty text."""
        for i in range(len(self.begins)):
            if self.ends[i] == self.begins[i] + 1 and self.text[i64(self.begins[i])] in letters:
                self.ends[i] = self.begins[i]

    def word_counts(self) -> vec[i32]:
        text = self.text
        counts = filled(len(self.begins), 0)
        for i in range(len(counts)):
            count: i32 = 0
            inside = False
            for at in range(i64(self.begins[i]), i64(self.ends[i])):
                blank = _is_blank(ord(text[at]))
                if not blank and not inside:
                    count += 1
                inside = not blank
            counts[i] = count
        return counts

    def take_numbers(self) -> vec[i32]:
        """Cut off each text's first word, and give its value: -1, 0, 1, ..., or else NOT_A_NUMBER."""
        text = self.text
        numbers = filled(len(self.begins), NOT_A_NUMBER)
        for i in range(len(numbers)):
            begin = at = i64(self.begins[i])
            end = i64(self.ends[i])
            value: i32 = 0
            while at < end and not _is_blank(ord(text[at])):
                digit = i32(ord(text[at])) - 48
                value = 10 * value + digit if 0 <= digit <= 9 and 0 <= value < 100_000_000 else i32(NOT_A_NUMBER)
                at += 1
            if at > begin:
                numbers[i] = -1 if value < 0 and text[begin:at] == "-1" else value
            while at < end and _is_blank(ord(text[at])):
                at += 1
            self.begins[i] = i32(at)
        return numbers

    def points(self) -> Strings:
        """One symbol a code point."""
        size = len(self.begins)
        starts = filled(size + 1, 0)
        for i in range(size):
            starts[i + 1] = starts[i] + self.ends[i] - self.begins[i]
        data = filled(i64(starts[size]), 0)
        codes = filled(0x80, 0)  # by code point: first whether it occurs, and then its number
        for low in range(0, size, _BLOCK):
            beat()
            high = min(low + _BLOCK, size)
            origin = i64(self.begins[low])
            points = _code_points(self.text[origin : i64(self.ends[high - 1])])
            if not self.text.isascii():
                codes = _covering(codes, points)
            for i in range(low, high):
                shift = i64(self.begins[i] - starts[i]) - origin
                for at in range(i64(starts[i]), i64(starts[i + 1])):
                    found = points[at + shift]
                    data[at] = found
                    codes[i64(found)] = 1
        symbols: list[str] = []
        for point in range(len(codes)):
            if codes[point]:
                codes[point] = len(symbols)
                symbols.append(chr(point))
        for at in range(len(data)):
            data[at] = codes[i64(data[at])]
        return Strings(tuple(symbols), data, starts)

    def words(self) -> Strings:
        """One symbol a run of characters between white space."""
        text = self.text
        starts = filled(len(self.begins) + 1, 0)
        for row, count in enumerate(self.word_counts()):
            starts[row + 1] = starts[row] + count
        data = filled(i64(starts[len(self.begins)]), 0)
        alphabet = _Alphabet()
        size: i64 = 0
        for i in range(len(self.begins)):
            if i & 0x3FFF == 0:
                beat()
            begin = i64(self.begins[i])
            end = i64(self.ends[i])
            for at in range(begin, end + 1):
                if at == end or _is_blank(ord(text[at])):
                    if at > begin:
                        single = at == begin + 1
                        data[size] = alphabet.of_point(ord(text[begin])) if single else alphabet.of(text[begin:at])
                        size += 1
                    begin = at + 1
        return in_symbol_order(alphabet.names, data, starts)

    def verdict_lines(self, verdicts: bytes, empty: str) -> str:
        """`accept` or `reject`, a tab and the text, a line each."""
        out = StringWriter()
        for i in range(len(self.begins)):
            out.write("accept\t" if verdicts[i] else "reject\t")
            out.write(self.text[i64(self.begins[i]) : i64(self.ends[i])] or empty)
            out.append(10)
        return out.getvalue()


def _code_points(text: str) -> vec[i32]:
    """An array is read three times as fast as text. The codec puts a byte order mark first."""
    return vec[i32](memoryview(text.encode("utf-32", "surrogatepass"))[4:].cast("i"))


def _covering(table: vec[i32], places: vec[i32]) -> vec[i32]:
    """`table`, with as many more zeros as let each of `places` index it."""
    size = len(table)
    for place in places:
        size = max(size, i64(place) + 1)
    return extend(table, filled(size - len(table), 0))


@final
class _Alphabet:
    """Numbers symbols as they are first met."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.numbers: dict[str, int] = {}
        self.by_point = filled(_TABLED, -1)

    def of(self, symbol: str) -> i32:
        number = self.numbers.get(symbol)
        if number is None:
            number = self.numbers[symbol] = len(self.names)
            self.names.append(symbol)
        return i32(number)

    def of_point(self, point: i64) -> i32:
        if point >= _TABLED:
            return self.of(chr(point))
        if self.by_point[point] < 0:
            self.by_point[point] = self.of(chr(point))
        return self.by_point[point]


def spans_of(texts: list[str]) -> Spans:
    bounds = filled(len(texts) + 1, 0)
    for i in range(len(texts)):
        bounds[i + 1] = bounds[i] + len(texts[i])
    return Spans("".join(texts), bounds[:-1], bounds[1:])


def line_spans(text: str) -> tuple[Spans, vec[i32]]:
    """The lines that are not blank, and their numbers. Only a line feed ends a line."""
    most = text.count("\n") + 1
    begins = filled(most, 0)
    ends = filled(most, 0)
    numbers = filled(most, 0)
    length: i64 = len(text)
    size: i64 = 0
    begin: i64 = 0
    for line in range(i64(most)):
        end: i64 = text.find("\n", begin)
        if end < 0:
            end = length
        content = begin
        while content < end and _is_blank(ord(text[content])):
            content += 1
        if content < end:
            begins[size] = i32(begin)
            ends[size] = i32(end)
            numbers[size] = i32(line + 1)
            size += 1
        begin = end + 1
    return Spans(text, begins[:size], ends[:size]), numbers[:size]


def count_above(values: vec[i32], bound: i32) -> int:
    count: i64 = 0
    for value in values:
        if value > bound:
            count += 1
    return count
