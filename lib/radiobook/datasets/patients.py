"""Patients' expression joined to their follow-up, with one row for each patient."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from radiobook.datasets.dataset import Dataset, columns_used
from radiobook.datasets.matching import align, complete, depth_of
from radiobook.datasets.roles import clinical, expression
from radiobook.errors import InputError
from radiobook.tidy.patient_records import patient_records
from radiobook.validation.nuisances import find_nuisances
from radiobook.validation.replicates import find_replicates
from radiobook.wording import counted, listing

FEWEST_PATIENTS = 10
FEWEST_EVENTS = 3
# Genes on which two samples are compared, and the share of equal values that makes them one.
FINGERPRINT_GENES, SAME_SHARE = 50, 0.8


@dataclass(frozen=True)
class Cohort:
    """Two tables with the same patients in the same order, and no gap in the expression.

    Attributes:
        sources: The expression and the follow-up.
        groups: A code for each row's patient. It repeats only in a cohort kept as published.
    """

    sources: tuple[Dataset[pd.DataFrame], Dataset[pd.DataFrame]]
    groups: np.ndarray

    @property
    def name(self) -> str:
        return self.sources[0].name

    @property
    def simulated(self) -> bool:
        return self.sources[0].origin == "simulated"

    @property
    def expression(self) -> pd.DataFrame:
        return self.sources[0].data

    @property
    def clinical(self) -> pd.DataFrame:
        return self.sources[1].data

    @cached_property
    def y(self) -> np.ndarray:
        """Two columns: time and event."""
        return self.clinical[["time", "event"]].to_numpy(dtype=float)

    @cached_property
    def nuisances(self) -> pd.DataFrame:
        """What a result has to survive: labels such as batch and site, and read depth."""
        return find_nuisances(self.clinical).join(depth_of(self.sources[0]))

    @property
    def columns_used(self) -> str:
        """A sentence that names the time and event columns of a user's table; else nothing."""
        return columns_used(self.sources[1]) if self.sources[1].origin == "own" else ""

    def measured(self, genes: Any) -> list[str]:
        """Those of `genes` that this cohort has."""
        return [gene for gene in genes if gene in self.expression.columns]


def is_panel(matrix: Dataset[pd.DataFrame], sf2: Dataset[pd.DataFrame]) -> bool:
    """Whether an expression table describes the samples of `sf2`: cell lines, not patients."""
    try:
        align(matrix, sf2, minimum=FEWEST_PATIENTS)
    except InputError:
        return False
    return True


def load_cohort(
    source: Any,
    follow_up: Any = None,
    time_unit: Any = None,
    guess_unit: bool = True,
    *,
    time_column: str | None = None,
    event_column: str | None = None,
    sheet: str | None = None,
    scale: Any = None,
    as_published_by: str = "",
) -> Cohort:
    """Read a cohort, and give each patient one row, so that every test counts them once.

    A registry name or an accession brings its own follow-up; a file does not. `source` may also be
    expression that is already loaded. The samples of one patient are found by `find_replicates`.
    A cohort that the paper `as_published_by` itself analysed keeps all its rows, as it did there.
    """
    if source is None:
        raise InputError("A clinical table was given alone. Give the patients' expression too.")
    genes = source if isinstance(source, Dataset) else expression(source, scale=scale, sheet=sheet)
    if follow_up is None and genes.origin == "own":
        raise InputError(
            "An expression file was given alone. Give a clinical table too, with each "
            "patient's follow-up time and whether they died. The parameters for your own "
            "files are `expression` and `clinical`."
        )
    patients = clinical(
        genes.name if follow_up is None else follow_up,
        time_unit,
        guess_unit,
        time_column=time_column,
        event_column=event_column,
        sheet=sheet,
    )
    genes, patients = align(complete(genes), patients, minimum=FEWEST_PATIENTS)
    if patients.title == genes.title:
        patients = replace(patients, title=f"{patients.title}, follow-up")
    groups, reason = _patients(genes.data, patients.data)
    cohort = Cohort((genes, patients), groups)
    if groups.max() + 1 < len(groups) and as_published_by not in patients.original_for:
        cohort = _one_row_each(cohort, reason)
    if (events := int(cohort.clinical["event"].sum())) < FEWEST_EVENTS:
        raise InputError(
            f"{patients.name} has {counted(events, 'event')} among its "
            f"{len(cohort.y)} patients with expression. Survival analysis needs at least "
            f"{FEWEST_EVENTS}. Check that the event column marks a death with 1."
        )
    # A batch coded 1, 2, 3 is a category, and must not be fitted as a slope.
    genes, patients = cohort.sources
    table = cohort.clinical.astype(dict.fromkeys(find_nuisances(cohort.clinical), "category"))
    return replace(cohort, sources=(genes, replace(patients, data=table)))


def _patients(profiles: pd.DataFrame, table: pd.DataFrame) -> tuple[np.ndarray, str]:
    """A code for each sample's patient, and what showed that some repeat."""
    outcome = ["time", "event"]
    found = find_replicates(profiles, table[outcome], table.drop(columns=outcome))
    # Tumours of one subtype may look alike too, but only one patient's samples share a record.
    record = table.filter([*outcome, "age"])
    if "patient" in table:
        record = record.groupby(table["patient"]).transform("max").fillna(record)
    keys = record.assign(source=found.groups)
    groups = keys.groupby(list(keys), sort=False, dropna=False).ngroup().to_numpy()
    return groups, " and ".join(found.reasons)


def _one_row_each(cohort: Cohort, reason: str) -> Cohort:
    """Each patient's mean profile, under the name of their first sample."""
    genes, patients = cohort.sources
    groups = pd.Series(cohort.groups, cohort.clinical.index)
    note = f"The {len(groups):,} samples come from {counted(groups.nunique(), 'patient')}"
    if groups.nunique() < FEWEST_PATIENTS:
        raise InputError(
            f"{patients.name}: {note.lower()}, going by {reason}. Survival analysis needs at "
            f"least {FEWEST_PATIENTS} patients."
        )
    note += f", going by {reason}. Each patient counts once, with the mean of their samples."
    # A shorter follow-up marks a later sample, as of a relapse, which would show the future.
    time = cohort.clinical["time"]
    kept = time == time.groupby(groups).transform("max")
    if not kept.all():
        note += (
            " Where a patient's follow-up differs between samples, the longest is used. "
            f"Left out: {listing(groups.index[~kept])}."
        )
    groups = groups[kept]
    names = groups.index[~groups.duplicated()]
    profiles = cohort.expression[kept].groupby(groups, sort=False).mean()
    by_patient = cohort.clinical[kept].groupby(groups, sort=False)
    follow_up = by_patient.first().assign(event=by_patient["event"].max())
    sources = (
        replace(genes, data=profiles.set_axis(names)),
        replace(patients, data=follow_up.set_axis(names), notes=(*patients.notes, note)),
    )
    return Cohort(sources, np.arange(len(names)))


def check_separate(train: Cohort, test: Cohort) -> None:
    """Refuse a test cohort that holds training patients."""
    if (repeated := shared_patients(train, test)).any():
        raise InputError(
            f"The test cohort {test.name} shares {counted(repeated.sum(), 'patient')} with the "
            f"training cohort {train.name}: {listing(test.clinical.index[repeated], 3)}. A score "
            "cannot be tested on the patients who shaped it. Leave them out, or give one cohort to "
            "be cross-validated."
        )


def shared_patients(earlier: Cohort, later: Cohort) -> np.ndarray:
    """Which patients of `later` are in `earlier` too, by their records or their expression.

    A shared name is not enough, because two studies may number their samples or patients alike.
    """
    first, second = earlier.clinical, later.clinical
    repeated = _same_records(first.assign(patient=first.index), second.assign(patient=second.index))
    repeated |= _same_records(first, second)
    # Given unlike outcomes, only a TCGA barcode or a GEO accession can match, as it should.
    theirs = patient_records(first.index, np.zeros(len(first)))
    repeated |= np.isin(patient_records(second.index, np.ones(len(second))), theirs)
    if genes := later.measured(earlier.expression.columns):
        first, second = earlier.expression[genes], later.expression[genes]
        repeated |= _same_values(first, second) | _same_profiles(first, second)
    return repeated


def _same_records(first: pd.DataFrame, second: pd.DataFrame) -> np.ndarray:
    """Which rows of `second` name a patient of `first`, if most such rows agree on follow-up."""
    if "patient" not in first or "patient" not in second:
        return np.zeros(len(second), dtype=bool)
    known = first.groupby("patient")[["time", "event"]].first()
    theirs = known.reindex(second["patient"]).to_numpy(dtype=float)
    named = ~np.isnan(theirs[:, 0])
    agree = np.isclose(theirs, second[["time", "event"]].to_numpy(dtype=float)).all(axis=1)
    return named & (2 * agree.sum() >= named.sum())


def _same_values(first: pd.DataFrame, second: pd.DataFrame) -> np.ndarray:
    """Which rows of `second` are copies from `first`."""
    genes = first.var().nlargest(FINGERPRINT_GENES).index
    same = cdist(second[genes], first[genes], "hamming") <= 1 - SAME_SHARE
    if len(genes) < FINGERPRINT_GENES:  # So few values may be equal by chance.
        same &= np.equal.outer(second.index.to_numpy(), first.index.to_numpy())
    return same.any(axis=1)


def _same_profiles(first: pd.DataFrame, second: pd.DataFrame) -> np.ndarray:
    """Which rows of `second` replicate one of `first`, once each study's own mean is removed."""
    groups = find_replicates(np.vstack([first - first.mean(), second - second.mean()])).groups
    return np.isin(groups[len(first) :], groups[: len(first)])
