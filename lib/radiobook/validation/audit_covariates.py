"""What was known without the genes: how it is coded, what it predicts, and what it explains."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.special import fdtrc

from radiobook.errors import InputError
from radiobook.methods.ranks import midranks
from radiobook.methods.regression import linear_predictor
from radiobook.validation.audit_inputs import Outcome
from radiobook.validation.nuisances import marks_nuisance

# Whole numbers that span less than this are codes, such as a batch or a grade.
WIDEST_CODES = 10
# A shuffle within smaller strata would leave too much of a real signal in place.
SMALLEST_STRATUM = 10


@dataclass(frozen=True)
class Covariate:
    """One known column as numbers.

    Attributes:
        name: Its heading.
        columns: Samples x numbers: one for a slope, or one for each level.
        coding: Which of the two, in words.
        given: Whether the user named it. If not, the audit found it.
    """

    name: str
    columns: np.ndarray
    coding: str
    given: bool


def code_covariate(name: str, column: pd.Series, given: bool) -> Covariate:
    """A category gets a column for each level. A slope's gaps get the median, and a flag."""
    known = column.dropna()
    levels = known.nunique()
    if levels < 2:
        raise InputError(f"The covariate '{name}' does not vary between samples. Leave it out.")
    numbers = pd.to_numeric(column.astype(object), errors="coerce").astype(float)
    numbers = numbers.where(np.isfinite(numbers))
    if numbers.count() == len(known) and not _holds_codes(name, column, numbers.dropna()):
        parts = [numbers.fillna(numbers.median())] + [numbers.isna()] * int(numbers.hasnans)
        return Covariate(name, np.array(parts, dtype=float).T, "a slope", given)
    if levels > len(column) / 2:
        example = known[numbers[column.notna()].isna()].iloc[0]
        raise InputError(
            f"The covariate '{name}' holds text such as '{example}', with {levels} different "
            f"values in {len(known)} samples. Give numbers, or a few categories."
        )
    dummies = pd.get_dummies(column.astype(object)).to_numpy(dtype=float)
    return Covariate(name, dummies, f"a category of {levels} levels", given)


def _holds_codes(name: str, column: pd.Series, numbers: pd.Series) -> bool:
    if marks_nuisance(name) or isinstance(column.dtype, pd.CategoricalDtype):
        return numbers.nunique() <= len(column) / 2
    narrow = numbers.max() - numbers.min() < WIDEST_CODES
    return narrow and (numbers == numbers.round()).all() and numbers.nunique() <= len(column) / 4


def design_of(covariates: list[Covariate]) -> np.ndarray:
    """Samples x columns: a constant, then every covariate's numbers."""
    columns = np.hstack([covariate.columns for covariate in covariates])
    return np.column_stack([np.ones(len(columns)), columns - columns.mean(axis=0)])


def residuals(values: np.ndarray, design: np.ndarray) -> np.ndarray:
    """What a linear model of `design` leaves of each row of `values`."""
    basis = orth(design)
    left = values - values @ basis @ basis.T
    return np.where(np.abs(left) > 1e-9 * np.abs(values).max(), left, 0)


def explains(covariate: Covariate, values: np.ndarray) -> float:
    """The p-value of an F-test that `values` depend on the covariate."""
    design = design_of([covariate])
    used = np.linalg.matrix_rank(design) - 1
    free, left = len(values) - used - 1, residuals(values, design).var()
    if not used or not np.ptp(values):
        return 1.0
    return float(fdtrc(used, free, max(values.var() / left - 1, 0) * free / used)) if left else 0.0


def strata_of(design: np.ndarray, target: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A code for each sample, shared by those of whom the covariates expect much the same outcome.

    Samples with equal covariates always share one, so a batch that is large enough is a stratum.
    """
    expected = pd.Series(target - residuals(target, design)).groupby(groups).transform("mean")
    cell = np.unique((expected / target.std()).round(6), return_inverse=True)[1]
    first = np.unique(groups, return_index=True)[1]
    strata, stratum, filled, remaining = [], 0, 0, len(first)
    for size in np.bincount(cell[first]).tolist():
        if min(filled, 2 * remaining) >= SMALLEST_STRATUM:
            stratum, filled = stratum + 1, 0
        strata.append(stratum)
        filled, remaining = filled + size, remaining - size
    return np.array(strata)[cell]


def clinical_prediction(design: np.ndarray, outcome: Outcome, train: np.ndarray) -> np.ndarray:
    """Every sample's prediction by a linear, logistic or Cox model that is fitted to `train`.

    Classes and survival are scored by rank over all folds together. Ranks keep two patients of one
    grade tied, where the folds' different coefficients would order them against their outcomes.
    """
    predicted = linear_predictor(design, train, outcome.values[train], outcome.kind)
    return predicted if outcome.kind == "continuous" else midranks(predicted.round(9))
