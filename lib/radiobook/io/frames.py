"""Tables that arrive typed: pandas frames and Parquet files."""

import io
from datetime import datetime, time
from typing import Any

import numpy as np
import pandas as pd

from radiobook.errors import InputError
from radiobook.io.files import MAX_CELLS, check_size
from radiobook.io.headings import is_label
from radiobook.io.matrices import Table, make_table, not_a_number
from radiobook.io.numbers import decimal_mark, mostly_numbers, parse_number
from radiobook.wording import listing


def read_parquet(name: str, content: bytes) -> pd.DataFrame:
    import pyarrow
    import pyarrow.parquet

    try:
        parquet = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        cells = parquet.metadata.num_rows * parquet.metadata.num_columns
        check_size(name, cells, MAX_CELLS, "cells")
        return parquet.read(use_threads=False).to_pandas(use_threads=False)
    except MemoryError:  # Arrow's is an ArrowException too, but the file is sound.
        raise
    except pyarrow.ArrowException:
        raise InputError(
            f"{name} is a truncated or damaged Parquet file. Download or save it again."
        ) from None


def cell_text(value: Any) -> str:
    """A typed cell as it would be written: 7157.0 is "7157", and midnight is left off a date."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value).strip()


def frame_cells(name: str, frame: pd.DataFrame) -> pd.DataFrame:
    """The frame as text, with its index first unless that only counts the rows."""
    columns = [*_index_columns(name, frame), *_headed(frame)]
    return _side_by_side([(heading, _texts(cells)) for heading, cells in columns])


def frame_table(name: str, frame: pd.DataFrame) -> Table:
    text = [(heading, _texts(cells)) for heading, cells in _index_columns(name, frame)]
    headings = _texts(frame.columns.get_level_values(-1))
    numeric, parsed = [], {}
    for at, (heading, dtype) in enumerate(zip(headings, frame.dtypes, strict=True)):
        if dtype.kind in "fiu" and not is_label(heading):
            numeric.append(at)
            continue
        cells = _texts(frame.iloc[:, at])
        if not text or is_label(heading) or not mostly_numbers(cells):
            text.append((heading, cells))
            continue
        decimal = decimal_mark(cells, "\t")
        numeric.append(at)
        parsed[at] = [parse_number(cell, decimal) for cell in cells]
        if None in parsed[at]:
            row = parsed[at].index(None)
            place = f"{name}, row {listing([text[0][1][row]])}, column {listing([heading])}"
            raise not_a_number(place, cells[row])
    if parsed:
        frame = frame.copy(deep=False)
        for at, column in parsed.items():
            frame.isetitem(at, column)
    block = frame if len(numeric) == frame.shape[1] else frame.iloc[:, numeric]
    values = block.to_numpy(dtype=float, na_value=np.nan, copy=True)
    return make_table(name, values, [headings[at] for at in numeric], _side_by_side(text), [])


def _index_columns(name: str, frame: pd.DataFrame) -> list[tuple[str, pd.Index]]:
    if frame.empty:
        raise InputError(f"{name} is empty. Give a table with rows and columns.")
    index = frame.index
    if isinstance(index, pd.RangeIndex) and index.name is None and index.start == 0:
        return []
    return [(str(label or ""), index.get_level_values(at)) for at, label in enumerate(index.names)]


def _headed(frame: pd.DataFrame) -> list[tuple[str, pd.Series]]:
    return [(cell_text(heading), cells) for heading, cells in frame.items()]


def _texts(cells: pd.Series | pd.Index) -> list[str]:
    pairs = zip(
        cells.tolist() if cells.dtype == object else cells, cells.isna().tolist(), strict=True
    )
    return ["" if gap else cell_text(cell) for cell, gap in pairs]


def _side_by_side(columns: list[tuple[str, list[str]]]) -> pd.DataFrame:
    frame = pd.DataFrame({at: cells for at, (_, cells) in enumerate(columns)})
    return frame.set_axis([heading for heading, _ in columns], axis=1)
