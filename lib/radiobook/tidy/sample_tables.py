"""A table with one sample a row, whose columns are found by heading and converted on demand."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from radiobook.errors import InputError, OtherKindOfTable, suggestion
from radiobook.io.delimited import PROSE
from radiobook.io.headings import SAMPLE_LABEL, words
from radiobook.io.matrices import not_a_number
from radiobook.io.numbers import (
    decimal_mark,
    is_missing,
    is_number,
    mostly_numbers,
    notation_notes,
    parse_number,
    plain_numbers,
)
from radiobook.io.sheets import Source
from radiobook.io.tables import Records, read_records
from radiobook.tidy.clinical_formats import GDC_NODE
from radiobook.tidy.colony_columns import holds_colonies
from radiobook.tidy.gene_columns import counts_rows
from radiobook.tidy.sample_names import check_unique, tcga_patient
from radiobook.wording import counted, listing

FEW_CLASSES = 5
# Headings of the columns that name a row, from the sample out to its patient.
NAME_HEADINGS = (
    r"geo accession|(tumou?r )?(sample|specimen)s?( ?(id|name|identifier|barcode))?"
    r"|submitter id samples",
    r"cell ?lines?( name)?|(bcr \w+ )?barcode",
    r"(cases? )?submitter id",
    SAMPLE_LABEL.pattern,
)
OTHER_NAME = r"id|name|.* (id|barcode)"
PATIENT = (
    r"(patient|subject|donor|participant|individual)( ?(id|no|number|identifier|code))?"
    r"|case id|cases? submitter id|bcr patient barcode"
)


@lru_cache(maxsize=1 << 16)
def said(heading: str) -> str:
    """A heading's `words`, without the GDC's node or the number that marks a second copy."""
    return words(re.sub(r" \(\d+\)$", "", GDC_NODE.sub("", heading)))


@dataclass
class SampleTable:
    """Text cells indexed by sample; `places` gives the line of each, for messages."""

    name: str
    cells: pd.DataFrame
    places: pd.Series
    notes: list[str]
    delimiter: str
    remarks: list[str]
    headings: dict[str, str] = field(default_factory=dict)
    coding: dict[str, str] = field(default_factory=dict)

    def find(self, *patterns: str, unless: str = r"(?!)") -> list[str]:
        """The columns with values whose heading, as `said`, is one of the patterns."""
        found = [
            heading
            for pattern in patterns
            for heading in self.cells
            if re.fullmatch(pattern, said(heading)) and not re.search(unless, said(heading))
        ]
        return [heading for heading in dict.fromkeys(found) if self.text(heading).notna().any()]

    def only(
        self,
        standard: str,
        rivals: list[str],
        convert: Callable[[SampleTable, str], pd.Series],
        tolerance: float = 0,
    ) -> str | None:
        """The column to take as `standard`: the one so called, or any of rivals that agree."""
        rivals = [heading for heading in rivals if said(heading) == standard] or rivals
        values = {heading: convert(self.scratch(), heading) for heading in sorted(rivals)}
        if not values:
            return None
        best = max(values, key=lambda heading: values[heading].count())
        if any(_differ(values[best], other, tolerance) for other in values.values()):
            self.notes.append(
                f"Took no column as {standard}, because {listing(rivals)} differ. Call the one "
                f"that you mean '{standard}'."
            )
            return None
        self.headings[standard] = best
        if words(best) != standard:
            self.notes.append(f"Took {standard} from the column '{best}'.")
        return best

    def patient_column(self, standard: str) -> str | None:
        """The column that says whose each sample is. Without it, one patient could count twice."""

        def first_of_group(table: SampleTable, heading: str) -> pd.Series:
            return table.cells.index.to_series().groupby(table.text(heading)).transform("first")

        rivals = self.find(PATIENT)
        heading = self.only(standard, rivals, first_of_group)
        if rivals and not heading:
            raise InputError(
                f"{self.name}: {listing(rivals)} group the samples in different ways. Call the "
                f"one that names the patient '{standard}'."
            )
        return heading

    def scratch(self) -> SampleTable:
        """The table for a trial reading, which leaves no notes."""
        return replace(self, notes=[], headings={}, coding={})

    def rows(self, keep: pd.Series) -> SampleTable:
        return replace(self, cells=self.cells[keep.to_numpy()], places=self.places[keep.to_numpy()])

    def refuse_repeats(self, names: Iterable[str], how: str) -> None:
        for name in names:
            raise InputError(
                f"{self.name}: the sample name {listing([name])} is a duplicate "
                f"({' and '.join(self.places[name][:2])}){how}. Keep one row for each."
            )

    def column(self, wanted: str) -> str:
        """The column that the user named, in any case."""
        for heading in sorted(self.cells, key=lambda heading: heading != wanted):
            if words(heading) == words(wanted) or heading.lower() == wanted.lower():
                return heading
        raise InputError(
            f"{self.name} has no column '{wanted}'.{suggestion(wanted, self.cells)} Its columns "
            f"are {listing(self.cells, 20)}."
        )

    def place(self, sample: str, heading: str) -> str:
        return (
            f"{self.name}, {self.places[sample]} ({listing([sample])}), column {listing([heading])}"
        )

    def refuse(self, wrong: pd.Series, heading: str, problem: str) -> None:
        """Stop at the first sample for which `wrong` is true."""
        if wrong.any():
            sample = wrong.idxmax()
            cell = listing([self.cells.at[sample, heading]])
            raise InputError(f"{self.place(sample, heading)}: {cell} {problem}")

    def text(self, heading: str) -> pd.Series:
        cells = self.cells[heading]
        return cells.mask(cells.map(is_missing))

    def holds_numbers(self, heading: str) -> bool:
        return self.text(heading).notna().any() and mostly_numbers(self.cells[heading])

    def numbers(self, heading: str, unit: str = r"(?!)") -> pd.Series:
        """The column as floats. `unit` is a pattern that may follow each number."""
        cells = self.cells[heading].str.replace(rf"(?i)(?<=\d)\s*(?:{unit})$", "", regex=True)
        decimal = decimal_mark(cells, self.delimiter)
        values = [parse_number(cell, decimal) for cell in cells]
        for sample, cell, value in zip(cells.index, cells, values, strict=True):
            if value is None or abs(value) == float("inf"):
                raise not_a_number(self.place(sample, heading), cell)
        self.notes += notation_notes(filter(is_number, cells), decimal)
        return pd.Series(values, cells.index, dtype=float)

    def inferred(self, heading: str) -> pd.Series:
        """Numbers if every cell is one, else text. Identifiers such as 001 stay text."""
        text = self.text(heading)
        cells = text.dropna()
        decimal = decimal_mark(cells, self.delimiter)
        plain = all(is_number(c) and parse_number(c, decimal) is not None for c in cells)
        named = SAMPLE_LABEL.fullmatch(words(heading)) or any(re.match(r"0\d", c) for c in cells)
        if not plain and not named and cells.nunique() <= FEW_CLASSES:
            # Beside a few words, such as the arms of a trial, "none" is one more of them.
            return text.mask(self.cells[heading].str.lower() == "none", self.cells[heading])
        return self.numbers(heading) if plain and not named else text

    def finish(self, known: dict[str, pd.Series], used: list[str]) -> pd.DataFrame:
        """The `known` columns, followed by those of the file that were not `used` for them."""
        columns: dict[str, pd.Series | np.ndarray] = dict(known)
        decimal = "," if self.delimiter == ";" else "."
        for heading, cells in zip(self.cells, self.cells.to_numpy().T.tolist(), strict=True):
            if heading in known or heading in used:
                continue
            # A table may hold thousands of genes beside its outcome.
            plain = not SAMPLE_LABEL.fullmatch(words(heading)) and plain_numbers(cells, decimal)
            columns[heading] = np.array(plain) if plain else self.inferred(heading)
        return pd.DataFrame(columns, self.cells.index)

    def drop_without(self, frame: pd.DataFrame, columns: list[str], what: str) -> pd.DataFrame:
        lacking = frame[columns].isna().any(axis=1)
        if lacking.all():
            raise InputError(f"{self.name}: no sample has {what}. Fill in the values.")
        if lacking.any():
            dropped = counted(lacking.sum(), "sample")
            self.notes.append(f"Dropped {dropped} without {what}: {listing(frame.index[lacking])}.")
        return frame[~lacking]

    def account(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
        frame.attrs.update(headings=self.headings, coding=self.coding)
        return frame, [f"Read {counted(len(frame), 'sample')}.", *dict.fromkeys(self.notes)]


def read_sample_table(source: Source, topic: str, repeats: bool = False) -> SampleTable:
    """`topic` is a pattern for the headings that the caller is after.

    With `repeats`, a name may have several rows, which the caller must merge.
    """
    records = _samples_in_rows(_units_in_header(read_records(source)), topic)
    cells = records.cells.set_axis(_headings(records), axis=1)
    remarks = (cells.iloc[:, 1:] == "").all(axis=1) & cells.iloc[:, 0].str.match(PROSE)
    if cells.shape[1] > 1 and remarks.any():
        records.notes.append(f"Skipped remarks: {listing(cells.iloc[:, 0][remarks])}.")
        records.remarks += list(cells.iloc[:, 0][remarks])
        cells = cells[~remarks]
    heading = _name_column(records.name, cells, topic)
    names = list(cells[heading])
    for twin in cells.filter(regex=rf"^{re.escape(heading)} \(\d+\)$"):
        if set(cells[twin]) - {"", *names}:
            raise InputError(
                f"{records.name} has two columns '{heading}', which name different samples. If "
                "tables stand side by side, put one under the other."
            )
    if len(set(names)) < len(names) and holds_colonies(cells):
        raise OtherKindOfTable(
            f"{records.name} holds colony counts, dish by dish. To fit their survival curves, run "
            "`radiobook run your_data/04 -p colonies FILE --out DIR`. Then give the response.csv "
            "that it writes."
        )
    checked = cells[heading].drop_duplicates() if repeats else cells[heading]
    check_unique(records.name, list(checked), list(checked.index))
    index = pd.Index(names, name="sample")
    places = pd.Series(cells.index, index)
    cells = cells.drop(columns=heading).set_axis(index)
    table = SampleTable(
        records.name, cells, places, records.notes, records.delimiter, records.remarks
    )
    patients = [tcga_patient(name) or name for name in names]
    if len(set(patients)) < len(set(names)) and not table.find(PATIENT):
        table.cells = cells.assign(patient=patients)
        table.notes.append("Took each sample's patient from its TCGA barcode.")
    return table


def _differ(ours: pd.Series, theirs: pd.Series, tolerance: float) -> bool:
    both = ours.notna() & theirs.notna()
    if ours.dtype.kind == theirs.dtype.kind == "f":
        return bool(((ours - theirs).abs() > tolerance).any())
    return list(ours[both]) != list(theirs[both])


def read_headed_records(source: Source) -> Records:
    """A table whose rows need no names, with one heading of its own for each column."""
    records = _units_in_header(read_records(source))
    return replace(records, cells=records.cells.set_axis(_headings(records), axis=1))


def _headings(records: Records) -> list[str]:
    headings: dict[str, None] = {}
    for at, heading in enumerate(records.cells.columns, 1):
        if heading in headings:
            records.notes.append(f"Renamed a second column '{heading}' to '{heading} ({at})'.")
        headings[f"{heading} ({at})" if heading in headings else heading or f"column {at}"] = None
    return list(headings)


def _units_in_header(records: Records) -> Records:
    """Join a nameless first row of words, such as "weeks" above numbers, to the headings."""
    cells = records.cells
    first = list(cells.iloc[0])
    if not re.fullmatch(r"(units?)?", words(first[0])) or any(map(is_number, first)):
        return records
    above_numbers = (
        mostly_numbers(cells.iloc[1:, at]) for at, cell in enumerate(first) if not is_missing(cell)
    )
    if len(cells) < 2 or not any(above_numbers):
        return records
    headings = [
        f"{heading} ({unit.strip('()[]')})" if at and not is_missing(unit) else heading
        for at, (heading, unit) in enumerate(zip(cells.columns, first, strict=True))
    ]
    notes = [*records.notes, f"Took {cells.index[0]} as part of the header."]
    return replace(records, cells=cells.iloc[1:].set_axis(headings, axis=1), notes=notes)


def _samples_in_rows(records: Records, topic: str) -> Records:
    """Turn a table whose first column, and not its header, holds the wanted headings."""
    cells = records.cells

    def wanted(labels: pd.Index | pd.Series) -> bool:
        # "group 1" and "time 12" name samples.
        texts = (words(label) for label in labels)
        return any(
            re.search(topic, text) and not re.search(r"(?<!sf) \d+$", text) for text in texts
        )

    one_row = len(cells) == 1 and cells.shape[1] > 3 and mostly_numbers(cells.iloc[0, 1:])
    if wanted(cells.columns) or not (one_row or (len(cells) < 50 and wanted(cells.iloc[:, 0]))):
        return records
    if one_row and is_number(cells.iat[0, 0]):
        cells = pd.DataFrame([["value", *cells.iloc[0]]], columns=["", *cells.columns])
    places = [f"column {at + 2}" for at in range(cells.shape[1] - 1)]
    rows = [[sample, *column] for sample, column in cells.iloc[:, 1:].items()]
    turned = pd.DataFrame(rows, places, ["sample", *cells.iloc[:, 0]])
    return replace(records, cells=turned, notes=[*records.notes, "Samples are in the columns."])


def _name_column(name: str, cells: pd.DataFrame, topic: str) -> str:
    """The column that names the rows. `align` tries the other columns of names too."""

    def headed(pattern: str) -> list[str]:
        return [
            h
            for h in cells
            if re.fullmatch(pattern, words(h)) and not cells[h].map(is_missing).all()
        ]

    def distinct(headings: list[str]) -> list[str]:
        return [heading for heading in headings if cells[heading].is_unique]

    leading = [
        heading
        for heading in cells.columns[:2]
        if (cells[heading].str.fullmatch(r"\d+(\.0)?").all() or not mostly_numbers(cells[heading]))
        and not re.search(rf"{topic}|\b(age|days|months|sex|tissue)\b", words(heading))
    ]
    # An unheaded first column holds a frame's row names, unless it only counts the rows.
    if distinct(leading)[:1] == ["column 1"] and not counts_rows(list(cells["column 1"])):
        return "column 1"
    for found in filter(None, map(headed, NAME_HEADINGS)):
        return (distinct(found) or found)[0]
    labelled = headed("id") or headed(OTHER_NAME)
    if len(rivals := distinct(labelled)) > 1 and not set(rivals) & set(leading):
        raise InputError(
            f"{name}: any of {listing(rivals)} could name the samples. Call the right one 'sample'."
        )
    texts = [heading for heading in leading if not mostly_numbers(cells[heading])]
    first = [heading for heading in leading if heading == cells.columns[0]]
    for found in filter(
        None, (rivals, distinct(texts), headed("id"), distinct(first), labelled, first, texts)
    ):
        return found[0]
    on_topic = any(re.search(topic, words(heading)) for heading in cells)
    raise (InputError if on_topic else OtherKindOfTable)(
        f"{name} has no column of sample names: its columns are {listing(cells.columns)}. Samples "
        "are never matched by position, so add a first column called 'sample'."
    )
