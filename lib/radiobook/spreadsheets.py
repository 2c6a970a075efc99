"""CSV that a spreadsheet opens as data."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # A command writes its claims without loading pandas.
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
DIGITS = "%.10g"


def to_csv(frame: pd.DataFrame, index: bool = True) -> str:
    """The frame as CSV. Text that a spreadsheet would run as a formula gets a leading quote."""
    safe = frame.rename(index=_as_text, columns=_as_text)
    safe = safe.rename_axis(index=[_as_text(name) for name in frame.index.names])
    for position, dtype in enumerate(safe.dtypes):
        if dtype.kind not in "biufc":
            safe.isetitem(position, safe.iloc[:, position].astype(object).map(_as_text))
    return safe.to_csv(index=index, float_format=DIGITS, lineterminator="\n")


def rows_to_csv(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> str:
    """The same for plain rows of text, numbers and None."""
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(columns)
    for row in rows:
        cells = (row.get(column) for column in columns)
        writer.writerow(DIGITS % c if isinstance(c, float) else _as_text(c) for c in cells)
    return text.getvalue()


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
