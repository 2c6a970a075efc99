"""Scans, expression and two-group labels, brought together patient by patient."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from radiobook import datasets
from radiobook.datasets.dataset import Dataset
from radiobook.datasets.matching import depth_of
from radiobook.errors import require, suggestion
from radiobook.io.headings import words
from radiobook.validation import HeldOut, confounder, find_nuisances, find_replicates, make_folds
from radiobook.wording import listing

FEWEST_PATIENTS = 4
Table = Dataset[pd.DataFrame]


@dataclass(frozen=True)
class Patients:
    """Datasets with one row for each patient, all in one order.

    Attributes:
        measured: A value for each gene, such as its expression.
        labels: `group`, an ordered category with pseudoprogression first, and any other columns.
        scans: Shape features, with the columns (time point, feature).
    """

    measured: Table
    labels: Table | None = None
    scans: Table | None = None

    @property
    def values(self) -> pd.DataFrame:
        return self.measured.data

    @property
    def sources(self) -> list[Table]:
        """The datasets, for a badge or a claim."""
        return [one for one in (self.scans, self.measured, self.labels) if one is not None]

    @property
    def groups(self) -> pd.Series:
        return self._table["group"]

    @property
    def is_psp(self) -> NDArray[np.bool_]:
        return (self.groups.cat.codes == 0).to_numpy()

    @cached_property
    def nuisance(self) -> pd.DataFrame:
        """What a result has to survive: labels such as batch and hospital, and read depth."""
        labels = find_nuisances(self._table.drop(columns="group", errors="ignore"))
        return labels.join(depth_of(self.measured))

    @property
    def design(self) -> str:
        """Plain text that names the columns behind a verdict."""
        said = [datasets.columns_used(self.labels)] if self.labels else []
        if len(batches := self.nuisance.columns):
            said.append(f"The tests allow for {listing(batches)}.")
        return " ".join(said)

    def strata(self, by_group: bool = False) -> np.ndarray | None:
        """A code for each batch, or each batch and group, within which to shuffle."""
        batches = self.nuisance.select_dtypes("category")
        labels = batches.assign(group=self.groups) if by_group else batches
        if labels.empty:
            return None
        return labels.groupby(list(labels), observed=True, dropna=False).ngroup().to_numpy()

    def confounder(self, gene: str, sign: float = 1) -> str:
        """What explains away a gene's being higher (or with -1, lower) in pseudoprogression."""
        y, ranks = self.is_psp.astype(float), sign * self.values[gene].rank().to_numpy()
        return confounder(HeldOut(y, ranks[None], make_folds(y, None)), self.nuisance)

    def also_in(self, other: Patients) -> pd.Index:
        """The patients who share a name or a profile with one of `other`."""
        if (self.measured.origin == "simulated") != (other.measured.origin == "simulated"):
            return self.values.index[:0]
        genes = self.values.columns.intersection(other.values.columns)
        repeated = self.values.index.isin(other.values.index)
        if len(genes):
            other_rows = {row.tobytes() for row in other.values[genes].to_numpy()}
            copies = [row.tobytes() in other_rows for row in self.values[genes].to_numpy()]
            profiles = np.vstack([one._beyond_group[genes] for one in (self, other)])
            ours, theirs = np.split(find_replicates(profiles).groups, [len(repeated)])
            repeated |= np.array(copies) | np.isin(ours, theirs)
        return self.values.index[repeated]

    @property
    def _table(self) -> pd.DataFrame:
        return self.labels.data if self.labels else self.values[[]]

    @property
    def _beyond_group(self) -> pd.DataFrame:
        """Each value less its group's mean, so that a group is not taken for one patient."""
        if not self.labels:
            return self.values
        return self.values - self.values.groupby(self.is_psp).transform("mean")


def match_patients(group: str, imaging: Dataset[Any] | None = None, **tables: Any) -> Patients:
    """The patients common to a matrix, its labels (or None) and any scans, each counted once.

    `tables` are the matrix and then the labels, under the names of their parameters. A simulated
    patient is never matched to a real one, even if they share a name.
    """
    (matrix, values), (label, labels) = tables.items()
    scans = imaging and _by_patient(imaging)
    given = {"cohort": scans, matrix: datasets.complete(values), label: labels}
    datasets.check_not_half_simulated(given)
    aligned = iter(datasets.align(*filter(None, given.values()), minimum=FEWEST_PATIENTS))
    scans, values, labels = (one and next(aligned) for one in given.values())
    return _each_once(Patients(values, labels and _in_two_groups(labels, group), scans))


def group_labels(source: Any, column: str | None = None, sheet: str | None = None) -> Table:
    """The patients of a table that have a label. It is in `group`, beside the other columns."""
    table = datasets.samples(source, sheet=sheet)
    return _labelled(table, _group_column(table, column if table.origin != "simulated" else None))


def cohort_labels(imaging: Dataset[Any]) -> Table | None:
    """The same from a cohort of scans, or None if its table has no groups."""
    groups = imaging.data.groups
    if groups is None:
        return None
    table = groups.mask(groups == "").to_frame("group")
    return _labelled(replace(imaging, data=table, notes=()), "group")


def _by_patient(imaging: Dataset[Any]) -> Table:
    """A cohort's features with a row for each patient: all of one time point, then the next."""
    cohort = imaging.data
    columns = pd.MultiIndex.from_product([cohort.time_points, cohort.features.columns])
    rows = cohort.tensor.reshape(len(cohort.patients), -1)
    return replace(imaging, data=pd.DataFrame(rows, cohort.patients, columns))


def _group_column(table: Table, wanted: str | None) -> str:
    columns, name = list(table.data), wanted or table.headings.get("group", "group")
    found = [column for column in columns if column == name]
    found = found or [column for column in columns if words(column) == words(name)]
    if not wanted and len(columns) == 1:
        return columns[0]
    require(
        len(found) == 1,
        f"{table.name} has no column '{name}'.{suggestion(name, columns)} Name the column of labels"
        f" with `response_column`. It has {listing(columns, 10)}.",
    )
    return found[0]


def _labelled(table: Table, column: str) -> Table:
    frame = table.data.drop(columns=column).assign(group=table.data[column]).dropna(subset="group")
    dropped = len(table.data) - len(frame)
    notes = (f"Patients left out for having no group: {dropped}.",) if dropped else ()
    return replace(table, data=frame, notes=(*table.notes, *notes), headings={"response": column})


def _in_two_groups(labels: Table, group: str) -> Table:
    """The labels with one spelling for each group, and `group` first."""
    written = labels.data["group"].astype(str).str.strip().str.replace(r"\.0$", "", regex=True)
    folded, wanted = written.str.casefold(), group.strip().casefold()
    names = written.groupby(folded).first()
    require(
        len(names) == 2,
        f"The matched patients of {labels.name} must fall into two groups, but they have"
        f" {len(names)}: {listing(names, 8)}.",
    )
    require(
        wanted in names.index,
        f"{labels.name} has the groups {listing(names)}, and not '{group}'. Set the parameter group"
        " to the one that means pseudoprogression.",
    )
    order = [names[wanted], *names.drop(wanted)]
    groups = pd.Categorical(folded.map(names), order, ordered=True)
    coding = {"response": "'{}' against '{}'".format(*order)}
    return replace(labels, data=labels.data.assign(group=groups), coding=coding)


def _each_once(samples: Patients) -> Patients:
    """Average each patient's samples, under the first one's name. Rank tests need that."""
    values, table = samples.values, samples._table
    y = samples.is_psp if samples.labels else None
    others = table.drop(columns="group", errors="ignore")
    replicates = find_replicates(samples._beyond_group, y, others)
    if replicates.sources == len(values):
        return samples
    patient = pd.Series(replicates.groups, values.index)
    in_both = pd.Series(y, values.index).groupby(patient).transform("nunique") > 1
    kept = values.index[~patient.duplicated() & ~in_both]
    note = f"{replicates.note} Each patient's values were averaged."
    if in_both.any():
        note += f" Left out, as a patient is in both groups: {listing(values.index[in_both], 20)}."
    require(
        len(kept) >= FEWEST_PATIENTS and (y is None or table["group"][kept].nunique() == 2),
        f"{note} That leaves too few. Give {FEWEST_PATIENTS} patients or more, each in one group.",
    )
    means = values.groupby(patient).transform("mean").loc[kept]
    labels, scans = (
        one and replace(one, data=one.data.loc[kept]) for one in (samples.labels, samples.scans)
    )
    notes = (*samples.measured.notes, note)
    return Patients(replace(samples.measured, data=means, notes=notes), labels, scans)
