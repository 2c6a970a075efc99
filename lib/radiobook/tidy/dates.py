"""Columns of dates, however they are written."""

import re

import pandas as pd

from radiobook.errors import InputError
from radiobook.io.headings import words
from radiobook.tidy.gene_columns import EXCEL_EPOCH
from radiobook.tidy.sample_tables import SampleTable

WRITTEN_DATE = r"(?i)^(?:\d{1,4}\w{0,2}|[a-z]{3,9})[-/. ]+\w{1,9}[-/., ]+\d{1,4}\b"
# 03Jan2001 from SAS and Stata, 20010103, and Excel's serial numbers from 1982 to 2036.
PACKED_DATE = r"(?i)\d\d?[a-z]{3}\d{2,4}|(?:(?:19|20)\d\d[01]\d[0-3]\d|[34]\d{4})(?:\.0)?"


def holds_dates(table: SampleTable, heading: str) -> bool:
    cells = table.text(heading).dropna()
    written = (cells.str.contains(WRITTEN_DATE) | cells.str.fullmatch(PACKED_DATE)).mean() > 0.5
    numbered = "date" in words(heading) and cells.str.fullmatch(r"\d{5}").all()
    return bool(written or numbered) and "age" not in words(heading).split()


def read_dates(table: SampleTable, headings: list[str]) -> pd.DataFrame:
    """Whether 03/04 is day first is settled once for all columns, by the dates that can tell."""
    text = pd.DataFrame({heading: table.text(heading) for heading in headings})
    text = text.apply(lambda column: column.str.removesuffix(".0"))
    cells = pd.Series(text.stack().dropna().unique())
    parts = cells.str.extract(r"^(\d\d?)([-/.])(\d\d?)[-/.]\d{2,4}").dropna()
    day_first, month_first = ((parts[at].astype(int) > 12).any() for at in (0, 2))
    day_first |= not month_first and (parts[1] == ".").all()
    if day_first == month_first:
        raise InputError(
            f"{table.name}, column '{headings[0]}': cannot tell day from month in dates such as "
            f"'{cells[parts.index[0]]}'. Write them year first, as 2020-03-04."
        )

    def parse(at: int, cell: str) -> pd.Timestamp:
        if re.fullmatch(r"\d{5}", cell):
            return pd.Timestamp(EXCEL_EPOCH) + pd.Timedelta(int(cell), "D")
        first = bool(day_first and at in parts.index)
        return pd.to_datetime(
            cell, dayfirst=first, format="mixed", errors="coerce", utc=True
        ).tz_localize(None)

    parsed = {cell: parse(at, cell) for at, cell in cells.items()}
    dates = text.apply(lambda column: pd.to_datetime(column.map(parsed)))
    for heading in headings:
        wrong = dates[heading].isna() & text[heading].notna()
        table.refuse(wrong, heading, "is not a date. Write it as 2020-03-04.")
    return dates
