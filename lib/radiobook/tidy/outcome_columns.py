"""Choose a table's time and event as a pair, from one endpoint, or ask which they are."""

from dataclasses import dataclass, replace

from radiobook.errors import InputError, OtherKindOfTable
from radiobook.tidy.clinical_formats import FORMATS, ClinicalFormat
from radiobook.tidy.codes import split_coding
from radiobook.tidy.dates import holds_dates
from radiobook.tidy.endpoints import (
    FOLLOW_UP,
    OVERALL,
    RELAPSE,
    UNNAMED,
    endpoint_of,
    marks_death,
    mentions,
    says_overall,
)
from radiobook.tidy.events import event_columns, event_endpoint, read_event
from radiobook.tidy.follow_up import Clock, clocks, date_clocks, read_follow_up, resolution
from radiobook.tidy.sample_tables import SampleTable, said
from radiobook.wording import listing

# A column such as "recurrence" is the event of any of these.
ENDED_BY_RELAPSE = (RELAPSE, "disease-free survival", "progression-free survival")


@dataclass(frozen=True)
class Outcome:
    """The columns of one endpoint. Without `event`, those with a time of death had it."""

    clock: Clock
    event: str | None
    endpoint: str
    coding: str = ""
    known_format: ClinicalFormat | None = None


def choose_outcome(
    table: SampleTable, time_column: str | None, event_column: str | None, unit: str | None
) -> Outcome:
    """The pair that the user named, that a known format defines, or that alone fits."""
    times, events, coding = clocks(table), event_columns(table), ""
    known = _known_outcome(table)
    if time_column:
        times = _named_clocks(table, time_column)
    if event_column:
        heading, coding = split_coding(table, event_column)
        events = {heading: event_endpoint(table, heading)}
    if known and not time_column:
        times[known.clock] = OVERALL
    if known and not event_column:
        events[str(known.event)] = OVERALL

    if time_column and event_column:
        endpoint = next(filter(None, [*events.values(), *times.values()]), UNNAMED)
        ours, flags = list(times), list(events)
    else:
        named = times if time_column else events if event_column else {}
        endpoint = next(iter(named.values()), UNNAMED) or _endpoint(table, times, events)
        ours, flags = _fitting(times, events, endpoint)
        if (
            known
            and known.clock in ours
            and known.event in flags
            and not _has_plain_pair(times, events)
        ):
            return replace(known, coding=coding or known.coding)
        if not named and _is_contested(times, events, endpoint, ours, flags):
            raise _question(table, times, events)
    clock = _one_clock(table, ours, unit)
    event = _one_event(table, flags, endpoint)
    by_death = clock and not flags and any(map(marks_death, clock[:-1]))
    if not clock or not (event or by_death):
        raise _question(table, times, events)
    return Outcome(clock, event, endpoint, coding)


def _known_outcome(table: SampleTable) -> Outcome | None:
    def column(name: str) -> str | None:
        found = [heading for heading in table.cells if said(heading) == said(name)]
        return found[0] if len(found) == 1 else None

    for layout in FORMATS.values():
        status, _, coding = layout.event.partition("=")
        event, clock = column(status), tuple(filter(None, map(column, layout.time)))
        whole = len(clock) == len(layout.time) and all(map(column, layout.marks))
        if whole and event and table.find(said(event)) and table.find(*map(said, clock)):
            return Outcome(clock, event, OVERALL, coding, layout)
    return None


def _named_clocks(table: SampleTable, option: str) -> dict[Clock, str]:
    whole = option.casefold() in map(str.casefold, table.cells)
    clock = tuple(table.column(name.strip()) for name in ([option] if whole else option.split(",")))
    if len(clock) > 1 or not holds_dates(table, clock[0]):
        return {clock: next(filter(None, map(endpoint_of, reversed(clock))), UNNAMED)}
    if found := [other for other in date_clocks(table, clock[0]) if clock[0] not in other[1:]]:
        return dict.fromkeys(found, OVERALL)
    raise InputError(
        f"{table.name}, column '{clock[0]}' holds dates. Set `time_column` to the starting date "
        "and then the end dates, as in 'diagnosis,death,last_contact'."
    )


def _endpoint(table: SampleTable, times: dict[Clock, str], events: dict[str, str]) -> str:
    """Overall survival if the table mentions it, else the one endpoint that it has."""
    timed, flagged = set(times.values()), set(events.values())
    if OVERALL in timed | flagged:
        return OVERALL
    if UNNAMED in timed & flagged:
        return UNNAMED
    whole = [kind for kind in (timed | flagged) - {UNNAMED} if all(_fitting(times, events, kind))]
    if len(whole := [kind for kind in whole if kind in timed] or whole) > 1:
        raise _question(table, times, events)
    return whole[0] if whole else UNNAMED


def _fitting(
    times: dict[Clock, str], events: dict[str, str], endpoint: str
) -> tuple[list[Clock], list[str]]:
    """The times and the events that may belong to an endpoint."""

    def of[Column: (str, Clock)](columns: dict[Column, str], *kinds: str) -> list[Column]:
        return [column for column, kind in columns.items() if kind in kinds]

    if endpoint not in (OVERALL, UNNAMED):
        related = ENDED_BY_RELAPSE if endpoint in ENDED_BY_RELAPSE else ()
        return (
            of(times, endpoint)
            or (endpoint == RELAPSE and of(times, *related))
            or of(times, UNNAMED),
            of(events, endpoint) or of(events, *related[:1]) or of(events, UNNAMED),
        )
    ours, flags = of(times, endpoint, UNNAMED), of(events, endpoint, UNNAMED)
    stated = [clock for clock in ours if says_overall(clock[0])]
    if stated and any(map(says_overall, flags)) and not _has_plain_pair(times, events):
        return stated, list(filter(says_overall, flags))
    if OVERALL in events.values() and _times_without_event(times, events):
        flags = of(events, OVERALL) if of(times, OVERALL) else flags
    return ours, flags


def _has_plain_pair(times: dict[Clock, str], events: dict[str, str]) -> bool:
    """Whether a bare "time" and "event" stand in the table, perhaps added to be the outcome."""
    bare = [c for c, kind in times.items() if kind == UNNAMED and not mentions(c[0], FOLLOW_UP)]
    return bool(bare) and UNNAMED in events.values()


def _times_without_event(times: dict[Clock, str], events: dict[str, str]) -> set[str]:
    """The endpoints, apart from overall survival, that have a time but no event named for them."""
    flagged = set(events.values())
    covered = flagged | (set(ENDED_BY_RELAPSE) if RELAPSE in flagged else set())
    return set(times.values()) - covered - {OVERALL, UNNAMED}


def _is_contested(
    times: dict[Clock, str],
    events: dict[str, str],
    endpoint: str,
    ours: list[Clock],
    flags: list[str],
) -> bool:
    """Whether a bare "event" or "time" could as well belong to another endpoint."""
    if flags and all(events[flag] == UNNAMED for flag in flags):
        return bool(_times_without_event(times, events) - {endpoint})
    bare = all(times[clock] == UNNAMED and not mentions(clock[0], FOLLOW_UP) for clock in ours)
    untimed = set(events.values()) & set(ENDED_BY_RELAPSE) - {endpoint}
    return bare and bool(untimed) and not set(times.values()) & set(ENDED_BY_RELAPSE)


def _one_clock(table: SampleTable, rivals: list[Clock], unit: str | None) -> Clock | None:
    """The only clock, or the fullest and plainest of several that tell the same time."""
    if len(rivals) < 2:
        return next(iter(rivals), None)
    try:
        months = {clock: read_follow_up(table.scratch(), clock, unit, True) for clock in rivals}
    except InputError:
        return None
    step = {clock: resolution(table, clock) for clock in rivals}
    best = min(rivals, key=lambda clock: (-months[clock].count(), len(clock), step[clock], clock))
    for clock in rivals:
        # Tables take a month as 30, 30.4 or 30.5 days.
        allowed = 0.02 * months[best] + max(step[clock], step[best])
        gap = (months[clock] - months[best]).abs()
        if (gap > allowed).any() or gap.count() < months[clock].count():
            return None
    return best


def _one_event(table: SampleTable, rivals: list[str], endpoint: str) -> str | None:
    """The only column, or the fullest of several that say the same."""
    if len(rivals) < 2:
        return next(iter(rivals), None)
    coded, unclear = {}, []
    for heading in sorted(rivals):
        try:
            coded[heading] = read_event(table, heading, endpoint)
        except InputError:
            unclear.append(heading)
    if not coded:
        return None
    best = max(coded, key=lambda heading: coded[heading].count())
    differs = any((other - coded[best]).abs().max() > 0 for other in coded.values())
    # A column whose coding is unclear is no rival if each of its codes keeps to one side.
    mixes = any(coded[best].groupby(table.text(h)).nunique().max() > 1 for h in unclear)
    return None if differs or mixes else best


def _question(table: SampleTable, times: dict[Clock, str], events: dict[str, str]) -> InputError:
    if not times or not events:
        lacking, option = (
            ("follow-up time", "time_column")
            if events
            else ("column that says who died", "event_column")
        )
        return (OtherKindOfTable if len(times) < 2 else InputError)(
            f"{table.name} has no {lacking}, to judge by its headings: {listing(table.cells, 15)}. "
            f"Name the column with `{option}`, or give columns such as 'time_months' and 'event' "
            "(1 for a death, 0 otherwise)."
        )
    choices = ", ".join(f"'{','.join(clock)}'" for clock in list(times)[:12])
    return InputError(
        f"{table.name}: cannot tell which time and event belong together. Set `time_column` "
        f"(perhaps to {choices}) and `event_column` (perhaps to {listing(events, 12)})."
    )
