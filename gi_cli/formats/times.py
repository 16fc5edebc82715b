"""The order of the times in an event log."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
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
        for layout in ("%d %b %Y", "%b %d, %Y", "%b %d %Y", "%d-%b-%Y", "%d-%b-%y")
        for month in ("%b", "%B")
    ),
)
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p")


def _number(text: str) -> Decimal:
    try:
        number = Decimal(text.replace(",", "."))
    except InvalidOperation:
        raise ValueError(text) from None
    if not number.is_finite():
        raise ValueError(text)
    return number


def _iso(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _with_date(date: str) -> Callable[[str], datetime]:
    layouts = [f"{date} {clock}".strip() for clock in ("", *_CLOCKS)]

    def parse(text: str) -> datetime:
        for layout in layouts:
            try:
                moment = datetime.strptime(text, layout)
            except ValueError:
                continue
            layouts.insert(0, layouts.pop(layouts.index(layout)))  # the next time is probably written alike
            return moment
        raise ValueError(text)

    return parse


def readings(times: Sequence[str]) -> tuple[list[dict[str, Any]], str]:
    """Each way to read all the times: two if day and month could be swapped. If none, also the time at fault."""
    distinct = list(dict.fromkeys(times))
    found: list[dict[str, Any]] = []
    furthest = 0
    for parse in (_number, _iso, *map(_with_date, (*_DATES, ""))):
        values: dict[str, Any] = {}
        try:
            for text in distinct:
                values[text] = parse(text)
        except ValueError:
            furthest = max(furthest, len(values))
            continue
        found.append(values)
        if parse in (_number, _iso):
            break
    return found, "" if found else distinct[furthest]
