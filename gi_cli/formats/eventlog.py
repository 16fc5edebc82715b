"""CSV event logs: one event a row. The rows that share an id make a trace, in order of time."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.errors import GiError
from gi_cli.formats import times
from gi_cli.formats.rows import Reading, Rows
from gi_cli.formats.tsv import LABELS
from gi_cli.progress import beat

# Headings as `_plain` writes them. One in an earlier group wins; two in one group are ambiguous.
USUAL = {
    "id": (("case", "caseid", "caseconceptname", "trace", "traceid", "session", "sessionid"), ("id",)),
    "event": (
        ("activity", "activityname", "event", "eventname", "eventtype", "symb", "conceptname"),
        ("action", "symbol"),
    ),
    "time": (
        ("time", "timestamp", "timetimestamp", "datetime"),
        ("starttime", "starttimestamp", "completetimestamp"),
        ("date",),
    ),
}
TITLE_ROWS = 20
Event = tuple[str, str, int]  # name, time, line


def _plain(heading: str) -> str:
    heading = heading.strip().lower()
    role, colon, _ = heading.partition(":")  # FlexFringe writes `symb:name`
    return role if colon and role in ("id", "symb", "type") else re.sub(r"[\W_]", "", heading)


def _places(header: list[str], role: str, reading: Reading) -> list[int]:
    """The columns that could play this role."""
    given = getattr(reading, f"{role}_column")
    wanted = reading.recorded.get(role) if given is None else given
    for same in (str.strip, lambda heading: heading.strip().lower()) if wanted else ():
        if places := [i for i, heading in enumerate(header) if same(heading) == same(wanted or "")]:
            return places
    for group in USUAL[role] if given is None else ():
        if places := [i for i, heading in enumerate(header) if _plain(heading) in group]:
            return places
    return []


def records(text: str, name: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise GiError(f"{name}:{line}: not CSV ({error}); look for an unclosed quote") from None


def find_header(text: str, name: str, reading: Reading) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the row that names the most roles, or else of the first widest row."""
    rows = [
        (delimiter, line, cells)
        for delimiter in ",;\t|"
        for line, cells in islice(records(text[:50_000], name, delimiter, False), TITLE_ROWS)
    ]
    rated = [
        (sum(bool(_places(cells, role, reading)) for role in USUAL) * (len(cells) > 1), len(cells))
        for *_, cells in rows
    ]
    return rows[rated.index(max(rated))] if rows else (",", 1, [])


def fits(text: str, reading: Reading) -> bool:
    header = find_header(text, "", reading)[2]
    return all(_places(header, role, reading) for role in ("id", "event"))


def _column(header: list[str], role: str, where: str, reading: Reading) -> int | None:
    places = _places(header, role, reading)
    given = getattr(reading, f"{role}_column")
    if len(places) == 1 or (role == "time" and not places and not given):
        return places[0] if places else None
    if given and not places:
        cause = f"there is no column {given!r}"
    else:
        cause = f"{'several columns could be' if places else 'no column is named like'} the {role}"
    columns = ", ".join(repr(header[i].strip()[:40]) for i in (places or range(len(header)))[:30])
    other = (
        ""
        if given or places or role != "id"
        else "\nFor one string a line, use --format text; for a cross table, --algo lattice."
    )
    raise GiError(f"{where}: {cause}; choose --{role}-column from {columns}{other}")


def read(text: str, name: str, reading: Reading) -> Rows:
    delimiter, header_line, header = find_header(text, name, reading)
    found = {role: _column(header, role, f"{name}:{header_line}", reading) for role in USUAL}
    places = {role: place for role, place in found.items() if place is not None}
    plain = [_plain(heading) for heading in header]
    if "type" in plain and "symb" in plain:
        places["type"] = plain.index("type")
    last = max(places.values())

    traces: dict[str, list[Event]] = {}
    types: dict[str, str] = {}
    id_at, event_at, time_at, type_at = (places.get(role, -1) for role in ("id", "event", "time", "type"))
    for line, cells in records(text, name, delimiter, True):
        if line <= header_line or cells == header:
            continue
        if line % 50_000 == 0:
            beat()
        if len(cells) <= last or (len(cells) > len(header) and "".join(cells[len(header) :]).strip()):
            raise GiError(f"{name}:{line}: the header has {len(header)} columns, but this row has {len(cells)}")
        case, event = cells[id_at].strip(), " ".join(cells[event_at].split())
        if not (case and event):
            raise GiError(f"{name}:{line}: the column {header[event_at if case else id_at].strip()!r} is empty")
        traces.setdefault(case, []).append((event, cells[time_at].strip() if time_at >= 0 else "", line))
        if type_at >= 0:
            types[case] = cells[type_at].strip().lower()

    ordered = _by_time(list(traces.values()), name) if time_at >= 0 and traces else list(traces.values())
    labelled = len(set(types.values())) > 1 and set(types.values()) <= set(LABELS)
    return Rows(
        [[event for event, _, _ in trace] for trace in ordered],
        vec[i32]([trace[0][2] for trace in traces.values()]),
        "lists",
        bytes(LABELS[types[case]] for case in traces) if labelled else None,
        list(traces),
        {role: header[place].strip() for role, place in places.items() if role in USUAL},
    )


def _by_time(traces: list[list[Event]], name: str) -> list[list[Event]]:
    """Each trace in order of time. Events at the same time keep the file's order."""
    readings, fault = times.readings([time for trace in traces for _, time, _ in trace])
    cure = "write times as 2024-01-31 09:30, or keep the file's order with --time-column ''"
    if not readings:
        line = min(line for trace in traces for _, time, line in trace if time == fault)
        raise GiError(f"{name}:{line}: cannot read the time {fault[:40]!r} like the others; {cure}")
    first, *others = ([sorted(trace, key=lambda event: value[event[1]]) for trace in traces] for value in readings)
    for written, one, *rivals in zip(traces, first, *others, strict=True):
        if any(rival != one for rival in rivals):
            time, line = next((time, line) for _, time, line in one if len({way[time] for way in readings}) > 1)
            doubt = "day and month" if isinstance(readings[0][time], datetime) else "comma"
            raise GiError(f"{name}:{line}: the {doubt} of {time!r} could be read either way; {cure}")
        if one != written and times.may_pass_midnight([readings[0][time] for _, time, _ in one]):
            raise GiError(f"{name}:{one[0][2]}: {one[0][1]!r} has no date, and its trace may pass midnight; {cure}")
    return first
