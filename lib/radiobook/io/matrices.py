"""Turn the rows of a grid into a block of numbers and the text columns beside it."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile

import numpy as np
import pandas as pd

from radiobook.errors import InputError, OtherKindOfTable
from radiobook.io.delimited import Grid, Unterminated
from radiobook.io.files import MAX_CELLS, check_size
from radiobook.io.headings import DESCRIPTIVE, GENE_ANNOTATION, GENE_LABEL, is_label, words
from radiobook.io.layouts import TALLY
from radiobook.io.numbers import (
    MISSING,
    decimal_mark,
    is_missing,
    is_number,
    mostly_numbers,
    notation_notes,
    parse_number,
)
from radiobook.wording import counted, listing

BATCH_CELLS = 100_000
GAPS = [form(gap) for gap in MISSING for form in (str, str.upper, str.title)]
# Cells, taken evenly from the rows, that settle which columns are numbers and how they are written.
SAMPLED_CELLS = 2000
# A line's number and text, and whether its delimiters alone give one cell for each column.
Row = tuple[int, str, bool]


@dataclass
class Table:
    """A table as its file lays it out.

    Attributes:
        name: The file's name, for messages.
        numbers: The columns of numbers, indexed by the first column.
        text: The other columns, the first one included, row for row.
        notes: What was skipped or converted.
        platform: The GEO platform whose probes the rows are, if the file says so.
        annotation: The lines of its platform's table, if the file holds one.
    """

    name: str
    numbers: pd.DataFrame
    text: pd.DataFrame
    notes: list[str]
    platform: str = ""
    annotation: list[str] = field(default_factory=list)


def not_a_number(place: str, cell: str) -> InputError:
    return InputError(
        f"{place}: {listing([cell])} is not a number like the others. Correct it, or leave the "
        "cell empty if the value is missing."
    )


def parse_matrix(grid: Grid, text_columns: int = 1) -> Table:
    """Read the rest of `grid`, whose first columns are text."""
    width = len(grid.header)
    _skip_extra_headers(grid, [row + [""] * (width - len(row)) for row in grid.head])
    rows = _rows(grid)
    if not rows:
        raise OtherKindOfTable(f"{grid.name} has no rows of values under its header.")
    check_size(grid.name, len(rows) * width, MAX_CELLS, "cells")
    step = 1 + len(rows) // max(5, SAMPLED_CELLS // width)
    some = [_cells(grid, row, width) for row in rows[::step]]
    some = [row for row in some if not TALLY.fullmatch(row[0])] or some
    numeric = _numeric_columns(grid.header, some, text_columns)
    _refuse_lost_values(grid, rows, numeric)
    sample = list(islice(dict.fromkeys(row[at] for row in some for at in numeric), SAMPLED_CELLS))
    decimal = decimal_mark(sample, grid.delimiter)
    grid.notes += notation_notes(filter(is_number, sample), decimal)

    labels = sorted(set(range(width)) - set(numeric))
    values, size = np.empty((len(rows), len(numeric))), 1 + BATCH_CELLS // width

    def read_batch(start: int) -> list[list[str]]:
        batch = rows[start : start + size]
        texts, cells = zip(*(_parted(grid, row, labels, numeric) for row in batch), strict=True)
        numbers = _numbers(cells, decimal)
        if isinstance(numbers, int):
            row, column = batch[numbers // len(numeric)], numeric[numbers % len(numeric)]
            place = f"{grid.name}, line {row[0]:,}, column {listing([grid.header[column]])}"
            raise not_a_number(place, _cells(grid, row, width)[column])
        values[start : start + size] = numbers.reshape(len(batch), -1)
        return list(texts)

    # The parser releases the interpreter, so one batch is prepared while another is parsed.
    with ThreadPoolExecutor(2) as pool:
        texts = chain(*pool.map(read_batch, range(0, len(rows) if numeric else 0, size)))
    text = pd.DataFrame(texts, columns=[grid.header[at] for at in labels])
    return make_table(grid.name, values, [grid.header[at] for at in numeric], text, grid.notes)


def make_table(
    name: str, values: np.ndarray, columns: list[str], text: pd.DataFrame, notes: list[str]
) -> Table:
    """Label `values`, which it may change: infinities become missing, and blank margins go."""
    if infinite := int(np.count_nonzero(is_infinite := np.isinf(values))):
        values[is_infinite] = np.nan
        notes.append(f"Read {counted(infinite, 'infinite value')} as missing.")
    blank = [
        at for at, column in enumerate(columns) if not column and np.isnan(values[:, at]).all()
    ]
    if blank:
        values, columns = np.delete(values, blank, axis=1), list(np.delete(columns, blank))
    if not columns:
        raise OtherKindOfTable(
            f"{name} has no column of numbers: its columns are {listing(text.columns)}. Give a "
            "table with genes along one side, samples along the other, and values between."
        )
    text = text.loc[:, [bool(heading or any(cells)) for heading, cells in text.items()]]
    if text.columns.empty:
        raise OtherKindOfTable(f"{name} has no names for its rows. Put them in the first column.")
    index = pd.Index(text.iloc[:, 0], name=text.columns[0])
    return Table(
        name, pd.DataFrame(values, index, list(map(str, columns)), copy=False), text, notes
    )


def _skip_extra_headers(grid: Grid, head: list[list[str]]) -> None:
    """Pass over rows of words under the header, such as units or each sample's group."""
    extra = 0
    for row in head:
        # Under a header of several levels, pandas gives the name of the index its own row.
        if any(map(is_number, row[1:])) or (all(map(is_missing, row[1:])) and not is_label(row[0])):
            break
        extra += 1
    # With a single column of values, a word may be a mistake that should be reported.
    if extra in (0, len(head)) or sum(map(is_number, head[extra][1:])) < 2:
        return
    if 2 * sum(not is_missing(cell) for cell in head[0][1:]) < len(head[0]):
        return
    for _ in range(extra):
        next(grid.lines)
    grid.notes.append(
        f"Skipped rows of text under the header: {listing(r[0] for r in head[:extra])}."
    )


def _numeric_columns(header: list[str], rows: list[list[str]], text_columns: int) -> list[int]:
    columns = list(zip(*rows, strict=True))
    if not header[0] and not any(columns[0]):
        text_columns += next((at for at, cells in enumerate(columns) if any(cells)), 0)
    elif header[0] and not is_label(header[0]) and mostly_numbers(columns[0]):
        # The names may stand after the values, or be missing.
        fractions = any(re.search(r"[.,]\d*[1-9]", cell) for cell in columns[0])
        text_columns -= fractions or any(GENE_LABEL.fullmatch(words(one)) for one in header)
    return [
        at
        for at in range(text_columns, len(header))
        if not is_label(header[at]) or _is_lone_values(header, at)
        if mostly_numbers(columns[at])
        if any(map(is_number, columns[at])) or not DESCRIPTIVE.search(words(header[at]))
    ]


def _is_lone_values(header: list[str], at: int) -> bool:
    """Whether a heading such as "sample" or "mean" names the only values that the table has."""
    text = words(header[at])
    return at == len(header) - 1 == 1 and (text == "mean" or not GENE_ANNOTATION.fullmatch(text))


def _rows(grid: Grid) -> list[Row]:
    """The rows of values, without remarks. A row that is plain is not yet taken apart."""
    rows: list[Row] = []
    marks = len(grid.header) - 1
    for number, line in grid.lines:
        # Quotes most often stand around the first cell alone.
        start = line.find('"', 1) + 1 if line.startswith('"') else 0
        plain = line.find('"', start) < 0 and line.find(grid.delimiter, 0, start) < 0
        if plain and line.count(grid.delimiter) == marks:
            rows.append((number, line, True))
        elif grid.cells(number, line):
            rows.append((number, line, False))
    return rows


def _cells(grid: Grid, row: Row, count: int) -> list[str]:
    """The first `count` cells of a row, and then perhaps the rest of it, undivided."""
    number, line, plain = row
    if not plain:
        return grid.cells(number, line) or []
    cells = line.split(grid.delimiter, count)
    return [cell.strip().strip('"').strip() for cell in cells[:count]] + cells[count:]


def _parted(grid: Grid, row: Row, labels: list[int], numeric: list[int]) -> tuple[list[str], str]:
    """A row's labels, and its numbers with a line break after each."""
    cells = _cells(grid, row, labels[-1] + 1 if labels else 0)
    numbers = "\n".join([*(cells[at] for at in takewhile(len(cells).__gt__, numeric)), ""])
    _, _, is_plain = row
    numbers = numbers.replace(grid.delimiter, "\n") if is_plain else numbers
    return [cells[at] for at in labels], numbers


def _refuse_lost_values(grid: Grid, rows: list[Row], numeric: list[int]) -> None:
    """Nothing tells which cell a short row lacks, so its values could land on other samples."""
    for number, found in grid.short.items():
        ends_file = number == rows[-1][0] and isinstance(rows[-1][1], Unterminated)
        if numeric and found <= numeric[-1] and (found > numeric[0] or ends_file):
            fix = "The row is cut short, or has lost a cell. Write NA for each missing value."
            raise grid.misfit(number, found, fix)


def _numbers(rows: Sequence[str], decimal: str) -> np.ndarray | int:
    """The value on each line, or the place of the first line that is no number.

    As one long column, a wide table is parsed as quickly as a tall one.
    """
    import pyarrow as pa
    from pyarrow import csv

    cells = "".join(["heading\n", *rows])
    (column,) = csv.read_csv(
        pa.py_buffer(cells.encode()),
        csv.ReadOptions(use_threads=False),
        csv.ParseOptions(delimiter="\x1f", quote_char=False, ignore_empty_lines=False),
        csv.ConvertOptions(
            null_values=GAPS, true_values=[], false_values=[], decimal_point=decimal
        ),
    ).columns
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        return column.to_numpy()
    # People's ways of writing a number, such as 45% or 1,200, leave the column as text.
    codes, written = pd.factorize(np.array(cells.split("\n")[1:-1], dtype=object))
    values = [parse_number(cell.strip(), decimal) for cell in written]
    return (
        int(np.argmax(codes == values.index(None))) if None in values else np.array(values)[codes]
    )
