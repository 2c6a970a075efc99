"""How long each patient was followed: by a time with a unit, two such times, or dates."""

import re

import pandas as pd

from radiobook.errors import InputError
from radiobook.io.headings import words
from radiobook.tidy.codes import labels, missing_codes
from radiobook.tidy.dates import holds_dates, read_dates
from radiobook.tidy.endpoints import (
    ANY_UNIT,
    FOLLOW_UP,
    OVERALL,
    UNIT_WORDS,
    UNNAMED,
    endpoint_of,
    marks_death,
    mentions,
    names_time,
)
from radiobook.tidy.sample_tables import SampleTable
from radiobook.wording import counted, listing

# The columns that give a follow-up: times, or a starting date and then end dates. A patient's
# first filled time, or end date, counts.
type Clock = tuple[str, ...]

DAYS_IN = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
START = r"diagnos\w+|dx|start|surgery|operation|entry|enrol\w*|random\w*|baseline|treatment|rt"
LAST_SEEN = (
    rf"{FOLLOW_UP}|lfu|censor\w*|exit|last news|^(date )?(of )?(end|last)( date| of study)?$"
)
LONGEST_FOLLOW_UP_MONTHS = 900
# No study follows its patients for this many weeks.
ONLY_DAYS = 1500


def clocks(table: SampleTable) -> dict[Clock, str]:
    """Every way in which the table may give a follow-up, each with its endpoint."""
    times = [h for h in table.cells if names_time(h) and _is_duration(table, h)]
    deaths = [heading for heading in times if marks_death(heading)]
    last_seen = [heading for heading in times if _is_last_contact(heading)] if deaths else []
    found: dict[Clock, str] = {
        (heading,): endpoint_of(heading) for heading in times if heading not in deaths + last_seen
    }
    found |= {(death, last): OVERALL for death in deaths for last in last_seen}
    if not last_seen:
        # Some tables keep the survivors' follow-up under "days to death" too.
        alone = not {OVERALL, UNNAMED} & set(found.values())
        found |= {(h,): OVERALL for h in deaths if alone or table.text(h).notna().all()}
    if not any(kind == OVERALL or _is_last_contact(clock[0]) for clock, kind in found.items()):
        found |= dict.fromkeys(date_clocks(table), OVERALL)
    return found


def date_clocks(table: SampleTable, start: str | None = None) -> list[Clock]:
    """Each starting date, or `start`, with the dates of death and of last contact."""
    dated = [
        heading
        for heading in table.cells
        if mentions(heading, f"{START}|{LAST_SEEN}|death|died|dod")
        and endpoint_of(heading) in (OVERALL, UNNAMED)
        and holds_dates(table, heading)
    ]
    deaths = [heading for heading in dated if marks_death(heading)]
    lasts = [h for h in dated if h not in deaths and mentions(h, f"{LAST_SEEN}|death")]
    starts = [h for h in dated if h not in deaths + lasts and not mentions(h, "end|last|stop")]
    ends: list[Clock] = [(death, last) for death in deaths for last in lasts]
    ends = ends or [(end,) for end in deaths + lasts]
    return [(first, *end) for first in ([start] if start else starts) for end in ends]


def read_follow_up(table: SampleTable, clock: Clock, unit: str | None, guess: bool) -> pd.Series:
    """Months of follow-up. A negative time is left missing, and its patient named."""
    if holds_dates(table, clock[0]):
        dates = read_dates(table, list(clock))
        end = dates[list(clock[1:])].bfill(axis=1).iloc[:, 0]
        months = (end - dates[clock[0]]).dt.days / DAYS_IN["months"]
        how = "to " + ", or else ".join(f"'{heading}'" for heading in clock[1:])
        table.notes.append(f"Follow-up runs from '{clock[0]}' {how}.")
    else:
        filled = [heading for heading in clock if table.text(heading).notna().any()] or clock
        columns, units = zip(*(_months(table, h, unit, guess) for h in filled), strict=True)
        months = pd.concat(columns, axis=1).bfill(axis=1).iloc[:, 0]
        how = ", or else ".join([f"in {units[0]}", *(f"'{heading}'" for heading in clock[1:])])
    table.headings["time"], table.coding["time"] = clock[0], how
    negative = months < 0
    if negative.sum() > max(1, months.count() / 4):
        table.refuse(negative, clock[0], "gives a negative time, as many do. Check the column.")
    if negative.any():
        patients = f"{counted(negative.sum(), 'patient')} with a negative time"
        table.notes.append(f"Left out {patients}: {listing(months.index[negative], 20)}.")
    return months.mask(negative)


def resolution(table: SampleTable, clock: Clock) -> float:
    """The months by which rounding may have moved a time."""
    if holds_dates(table, clock[0]):
        return 1 / DAYS_IN["months"]
    whole = labels(table, clock[-1]).dropna().str.isdigit().all()
    return DAYS_IN[_unit_named(clock[-1]) or "days"] / DAYS_IN["months"] * (1 if whole else 0.1)


def _is_last_contact(heading: str) -> bool:
    return mentions(heading, FOLLOW_UP) and (
        endpoint_of(heading) == UNNAMED or mentions(heading, "last (known )?alive")
    )


def _is_duration(table: SampleTable, heading: str) -> bool:
    cells = labels(table, heading).dropna()
    timelike = cells.str.fullmatch(rf"(?i)[-−]?[\d.,][\d,.'’\s]*(e[-+]?\d+)?\s*({ANY_UNIT})?")
    # Under a bare "T" or "OS", small whole numbers are a stage or a status.
    codes = "01" if mentions(heading, "time|days|weeks|months|years") else "012349"
    years = cells.str.fullmatch(r"(19[5-9]|20[0-4])\d").all() and _unit_named(heading) != "days"
    return (
        2 * timelike.sum() > len(cells)
        and not (set(cells) <= set(codes) or (years and len(cells) > 1))
        and not holds_dates(table, heading)
    )


def _unit_named(heading: str) -> str | None:
    text = words(heading)
    for unit, pattern in UNIT_WORDS.items():
        if re.search(rf"\b({pattern})\b|{unit}$", text):
            return unit
    return None


def _months(
    table: SampleTable, heading: str, asked: str | None, guess: bool
) -> tuple[pd.Series, str]:
    """A column of times in months, and the unit that it was in."""
    values = table.numbers(heading, unit=ANY_UNIT)
    table.refuse(
        missing_codes(values) & (values >= 99),
        heading,
        "looks like a code for missing, not a time. Empty the cells that hold it.",
    )
    beside = [table.text(other) for other in table.find(r"(time )?units?")[:1]]
    written = (
        pd.concat([table.text(heading), *beside]).dropna().str.replace(r"[\d.,]", " ", regex=True)
    )
    stated = {_unit_named(text) for text in {heading, *written}} - {None}
    if len(units := stated | ({asked} if asked else set())) > 1:
        raise InputError(
            f"{table.name}, column '{heading}': the time is said to be in "
            f"{' and in '.join(sorted(map(str, units)))}. Give one unit, in the heading or as "
            "`time_unit`."
        )
    unit = (
        str(units.pop())
        if units
        else _remarked_unit(table) or _guess_unit(table, heading, values, guess)
    )
    months = values if unit == "months" else values * DAYS_IN[unit] / DAYS_IN["months"]
    table.refuse(
        months > LONGEST_FOLLOW_UP_MONTHS,
        heading,
        f"{unit} is longer than a lifetime's follow-up. Check the unit, or empty the cell if it "
        "is a code for missing.",
    )
    converted = "" if unit == "months" else ", converted to months"
    table.notes.append(f"Time is the column '{heading}', in {unit}{converted}.")
    return months, unit


def _remarked_unit(table: SampleTable) -> str | None:
    """The unit that a title or footnote gives, as in "Survival is in weeks"."""
    named = "|".join(DAYS_IN)
    said = rf"\b(?:survival|time|follow up|os)s?(?: is| are| given| measured| in)* ({named})\b"
    units = {unit for remark in table.remarks for unit in re.findall(said, words(remark))}
    return units.pop() if len(units) == 1 else None


def _guess_unit(table: SampleTable, heading: str, values: pd.Series, allowed: bool) -> str:
    """The likeliest unit for the range, with a note. Unless `allowed`, only a sure one."""
    longest = values.max()
    fix = f"Put the unit in the heading, as in '{heading}_months', or set `time_unit`"
    if not (allowed or longest > ONLY_DAYS):
        raise InputError(
            f"{table.name}, column '{heading}': the time has no unit, and values up to "
            f"{longest:g} fit several. {fix} to days, weeks, months or years."
        )
    unit = "days" if longest > 300 else "months" if longest > 20 else "years"
    doubt = "" if longest > ONLY_DAYS else ", but another unit could look the same"
    table.notes.append(
        f"The column '{heading}' states no unit: assumed {unit}, as it reaches {longest:g}{doubt}. "
        f"{fix}, if that is wrong."
    )
    return unit
