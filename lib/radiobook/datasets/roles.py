"""One function for each kind of data that a chapter takes.

Each takes a registry name, a path, a GEO accession or a pandas frame, and returns a `Dataset`. In
every table, samples are rows. `sheet` names the sheet to read if a workbook leaves it in doubt.
"""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from radiobook.choices import Level
from radiobook.datasets import registry
from radiobook.datasets.dataset import Dataset
from radiobook.datasets.loading import Tidy, checked, load, resolve
from radiobook.datasets.platforms import annotation_finder
from radiobook.datasets.segment_files import holds_segments, segments_by_gene
from radiobook.errors import InputError, suggestion
from radiobook.io.sheets import Sheet, open_sheet
from radiobook.paths import DATA
from radiobook.tidy.arrays import tidy_arrays
from radiobook.tidy.clinical import tidy_clinical
from radiobook.tidy.colonies import tidy_colonies
from radiobook.tidy.gene_collections import tidy_gene_sets, tidy_regulons
from radiobook.tidy.gene_lists import tidy_genes
from radiobook.tidy.matrix import tidy_matrix
from radiobook.tidy.response import tidy_response
from radiobook.tidy.samples import tidy_samples
from radiobook.tidy.sheet_choice import from_one_sheet

type Source = str | Path | pd.DataFrame


def expression(
    source: Source,
    level: Level = "gene",
    *,
    scale: str | None = None,
    sheet: str | None = None,
    each_alone: bool = False,
) -> Dataset[pd.DataFrame]:
    """Log2 expression, by current HGNC symbol or by probe set. It may hold NaN.

    The source may also be a folder with a file for each sample. `scale` (log2, log10, ln, linear or
    counts) says what your own values are; the book's datasets know theirs. Without it the values
    decide, and with `each_alone` they decide for each sample apart, as a score needs.
    """
    raw = resolve(source, "expression")
    scale = None if raw.name in registry.entries() and raw.origin != "own" else scale
    read = partial(tidy_matrix, level=level, scale=scale, each_alone=each_alone)
    return _table(raw, "expression", partial(read, annotation=annotation_finder(raw.data)), sheet)


def copy_number(
    source: Source, build: str | None = None, *, sheet: str | None = None
) -> Dataset[pd.DataFrame]:
    """Copy number by gene, from a table of genes or from segments (SEG).

    Segments are averaged over each gene on `build`: hg18, hg19 or hg38. Without it, the build is
    taken from the file's name, or else from how far the segments reach along the chromosomes.
    """
    raw = resolve(source, "copy_number")

    def read(table: Any) -> tuple[pd.DataFrame, list[str]]:
        said: list[str] = []
        if isinstance(table, Sheet | pd.DataFrame) and holds_segments(open_sheet(table)):
            table, said = segments_by_gene(table, build)
        matrix, notes = tidy_matrix(table, "copy_number", annotation=annotation_finder(raw.data))
        return matrix, said + notes

    return _table(raw, "copy_number", read, sheet)


def methylation(source: Source, *, sheet: str | None = None) -> Dataset[pd.DataFrame]:
    """Methylation by gene."""
    raw = resolve(source, "methylation")
    read = partial(tidy_matrix, kind="methylation", annotation=annotation_finder(raw.data))
    return _table(raw, "methylation", read, sheet)


def response(
    source: Source | pd.Series,
    column: str | None = None,
    sf2: bool = True,
    *,
    response_column: str | None = None,
    sheet: str | None = None,
) -> Dataset[pd.DataFrame]:
    """The column `response`, with `tissue` and `donor` where they are known.

    `response_column` (or `column`) names the outcome if the table has several. With `sf2` it must
    be a surviving fraction. Without, it may be any continuous or two-class outcome. The other
    columns of your own table are kept.
    """
    raw = resolve(source, "response")
    keep = raw.origin == "own" or not sf2
    read = partial(tidy_response, column=response_column or column, sf2=sf2, keep_others=keep)
    return _table(raw, "response", read, sheet)


def clinical(
    source: Source,
    time_unit: str | None = None,
    guess_unit: bool = True,
    *,
    time_column: str | None = None,
    event_column: str | None = None,
    sheet: str | None = None,
) -> Dataset[pd.DataFrame]:
    """Survival as `time` in months and `event` (1 for a death), with the table's other columns.

    Where known, these include `age`, `sex`, `grade`, `stage`, `karnofsky`, `radiotherapy` and
    `patient`. `time_unit` is needed only if the table does not state its own. If neither does,
    the unit is guessed from the range; set `guess_unit=False` where a result depends on it.

    A table that leaves the outcome in doubt is refused until `time_column` or `event_column` names
    it. The latter may give the event's code too, as in `event_column="status=2"`.
    """
    raw = resolve(source, "clinical")
    if raw.origin != "own" and not (time_column or event_column):
        # The book's loaders have chosen already, whatever other fields a study has.
        chosen = {name.split("_")[0]: name for name in getattr(raw.data, "columns", [])[:2]}
        time_column, event_column = chosen.get("time"), chosen.get("event")
    read = partial(tidy_clinical, time_unit=time_unit, guess_unit=guess_unit)
    read = partial(read, time_column=time_column, event_column=event_column)
    return _table(raw, "clinical", read, sheet)


def samples(source: Source, *, sheet: str | None = None) -> Dataset[pd.DataFrame]:
    """Any table with a row for each sample, such as a design or a set of labels."""
    return _table(resolve(source, "samples"), "samples", tidy_samples, sheet)


def colonies(source: Source, *, sheet: str | None = None) -> Dataset[pd.DataFrame]:
    """A colony assay: `line`, `experiment`, `dose` in Gy, `cells` and `colonies` for each dish."""
    return _table(resolve(source, "colonies"), "colonies", tidy_colonies, sheet)


def arrays(source: str | Path) -> Dataset[pd.DataFrame]:
    """Raw intensities from a folder of CEL files and their CDF, ready for `rma`.

    Each column is a perfect-match probe, and bears the name of its probe set.
    """
    return load(source, "arrays", tidy_arrays)


def genes(
    source: Source | list[str], level: Level = "gene", *, sheet: str | None = None
) -> Dataset[list[str]]:
    """A list of current symbols. At the `level` "probe", Affymetrix probe sets stay as they are."""
    read = partial(tidy_genes, keep_probes=level == "probe")
    return _table(resolve(source, "genes"), "genes", read, sheet)


def gene_sets(source: str | Path | dict[str, Any]) -> Dataset[dict[str, frozenset[str]]]:
    """The current symbols of each named set."""
    return load(source, "gene_sets", tidy_gene_sets)


def regulons(source: Source, *, sheet: str | None = None) -> Dataset[pd.DataFrame]:
    """Edges, as `regulator`, `target` and `sign` (1, -1, or 0 where it is unknown)."""
    return _table(resolve(source, "regulons"), "regulons", tidy_regulons, sheet)


def paper_table(name: str) -> pd.DataFrame:
    """A table as one of the papers prints it, such as `he2020_table1`."""
    tables = {path.stem: path for path in (DATA / "papers").glob("*.csv")}
    if name not in tables:
        raise InputError(f"The book has no table '{name}'.{suggestion(name, tables)}")
    return pd.read_csv(tables[name])


def _table(raw: Dataset[Any], role: str, tidy: Tidy, sheet: str | None) -> Dataset[Any]:
    return checked(raw, partial(from_one_sheet, role=role, tidy=tidy, sheet=sheet))
