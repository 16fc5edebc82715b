"""The order of the times in an event log."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal, InvalidOperation
from itertools import pairwise
from typing import Any

_DATES = (
    *(f"%Y{gap}%m{gap}%d" for gap in "-/."),
    *(
        f"{one}{gap}{two}{gap}{year}"
        for one, two in (("%d", "%m"), ("%m", "%d"))
        for gap in "/.-"
        for year in ("%Y", "%y")
    ),
    *(
        layout.replace("%b", month)
        for layout in ("%d %b %Y", "%b %d, %Y", "%b %d %Y", "%d-%b-%Y", "%d-%b-%y", "%d/%b/%Y", "%a, %d %b %Y")
        for month in ("%b", "%B")
    ),
)
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%H:%M:%S,%f", "%I:%M %p", "%I:%M:%S %p")
_ZONES = (" UTC", " GMT", " %z")
_ZONED = re.compile(r"\s(UTC|GMT|Z|[-+]\S+)$", re.IGNORECASE)
_NO_YEAR = 1900  # what `strptime` gives a clock with no date


def _number(text: str) -> Decimal:
    try:
        number = Decimal(text.replace(",", "."))
    except InvalidOperation:
        raise ValueError(text) from None
    if not number.is_finite():
        raise ValueError(text)
    return number


def _grouped_number(text: str) -> Decimal:
    """Here a comma parts the thousands."""
    if not re.fullmatch(r"-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?", text):
        raise ValueError(text)
    return Decimal(text.replace(",", ""))


def _zoned(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _iso(text: str) -> datetime:
    return _zoned(datetime.fromisoformat(text))


def _with_date(date: str, zones: Sequence[str]) -> Callable[[str], datetime]:
    gap = ":" if date.startswith("%d/%b") else " "  # as web servers write it
    layouts = [date, *(f"{date}{gap}{clock}{zone}".strip() for zone in zones for clock in _CLOCKS)]

    def parse(text: str) -> datetime:
        for layout in layouts:
            try:
                moment = datetime.strptime(text, layout)
            except ValueError:
                continue
            layouts.insert(0, layouts.pop(layouts.index(layout)))  # the next time is probably written alike
            return _zoned(moment)
        raise ValueError(text)

    return parse


def readings(times: Sequence[str]) -> tuple[list[dict[str, Any]], str]:
    """Each way to read all the times, as `01/02` and `1,200` have two. If there is none, also the time at fault."""
    distinct = list(dict.fromkeys(times))
    numbers = [_number, _grouped_number] if any("," in text for text in distinct) else [_number]
    zones = ("", *_ZONES) if any(map(_ZONED.search, distinct)) else ("",)  # each layout tried costs a compilation
    furthest = 0
    for parsers in (numbers, [_iso], (_with_date(date, zones) for date in (*_DATES, ""))):
        found: list[dict[str, Any]] = []
        for parse in parsers:
            values: dict[str, Any] = {}
            try:
                for text in distinct:
                    values[text] = parse(text)
                found.append(values)
            except ValueError:
                furthest = max(furthest, len(values))
        if found:
            return found, ""
    return [], distinct[furthest]


def may_pass_midnight(moments: Sequence[Any]) -> bool:
    """Whether these sorted times have no date, and would lie closer together if midnight came between them."""
    dateless = isinstance(moments[0], datetime) and moments[0].year == _NO_YEAR
    return dateless and any(later - earlier > timedelta(hours=12) for earlier, later in pairwise(moments))
