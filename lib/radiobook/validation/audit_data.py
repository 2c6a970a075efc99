"""An audit's data, made safe: samples normalised, replicates merged, and nuisances found."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from radiobook.errors import InputError
from radiobook.methods.folds import group_codes
from radiobook.tidy.depth import (
    FEWEST_COUNTED,
    Normalised,
    holds_counts,
    lowered,
    normalise,
)
from radiobook.tidy.scales import LARGEST_LOG2
from radiobook.validation.audit_covariates import Covariate, code_covariate
from radiobook.validation.audit_inputs import Outcome, in_order_of, read_outcome
from radiobook.validation.crossvalidation import HeldOut
from radiobook.validation.cut_down import is_cut_down
from radiobook.validation.folds import Folds
from radiobook.validation.nuisances import find_nuisances
from radiobook.validation.replicates import Replicates, find_replicates
from radiobook.validation.unnamed_batches import unnamed_batches


@dataclass(frozen=True)
class AuditData:
    """A row is one sample, or the mean of a source's replicates if they have one outcome.

    Attributes:
        expression: Rows x genes, normalised and in log2, for the built-in recipe.
        as_given: The same on the user's own scale, with all its genes and gaps, for a pipeline.
        outcome: The outcome of each row.
        covariates: Those given, and the nuisances found.
        groups: A code for each row. Replicates whose outcomes differ share one.
        row_of: The row of each sample.
        replicates: The source of each sample, and what showed it.
        measured: The number of genes before any was dropped.
        note: How the values were normalised, if they were.
    """

    expression: pd.DataFrame
    as_given: pd.DataFrame
    outcome: Outcome
    covariates: list[Covariate]
    groups: np.ndarray
    row_of: np.ndarray
    replicates: Replicates
    measured: int
    note: str

    @cached_property
    def varying(self) -> np.ndarray:
        """The positions of the genes that vary."""
        return np.flatnonzero(np.ptp(self.expression.to_numpy(), axis=0) > 0)

    @cached_property
    def target(self) -> np.ndarray:
        """The outcome as one number for each row."""
        return self.outcome.target(np.arange(len(self.groups)))

    @cached_property
    def cut_down(self) -> bool:
        """Whether the table is too small for a whole assay, or lacks unrelated genes."""
        return is_cut_down(self.expression.to_numpy(), self.target, self.measured)

    def by_sample(self, rows: HeldOut) -> HeldOut:
        """Predictions for each sample: merged replicates share theirs."""
        return _take(rows, self.row_of)

    def by_row(self, samples: HeldOut) -> HeldOut:
        """The reverse, in which a source counts once."""
        return _take(samples, np.unique(self.row_of, return_index=True)[1])


def prepare(
    X: Any, y: Any, covariates: Any, groups: Any, samples: Any, allow_missing: bool
) -> AuditData:
    """Check what `audit` was given, and line it up."""
    table = _read_expression(X)
    if samples is None and {"time", "event"} <= set(getattr(y, "columns", ())):
        samples = y.drop(columns=["time", "event"])
    named = X.index if isinstance(X, pd.DataFrame) else None
    given = {"outcome": y, "covariates": covariates, "group": groups, "sample table": samples}
    y, covariates, groups, samples = (
        None if part is None else in_order_of(named, len(table), part, what)
        for what, part in given.items()
    )
    outcome = read_outcome(y)
    normalised, as_given = _normalised(table, allow_missing)
    if groups is None:
        replicates = find_replicates(normalised.data, outcome.values, samples)
    else:
        name = getattr(groups, "name", None)
        reason = "the groups given" if name is None else f"the column '{name}'"
        replicates = Replicates(group_codes(groups, len(table)), (reason,))

    known = {str(name): (column, True) for name, column in pd.DataFrame(covariates).items()}
    # A reader may have copied a column under a standard name. The user's own heading comes last.
    others = (table.iloc[:, :0] if samples is None else pd.DataFrame(samples)).iloc[:, ::-1]
    unnamed = unnamed_batches(others, normalised.data.to_numpy(), outcome, replicates.groups)
    for found in (find_nuisances(others), unnamed, normalised.depth):
        for name, column in found.items():
            if not any(_same_levels(column, other) for other, _ in known.values()):
                known.setdefault(str(name), (column, False))
    coded = [code_covariate(name, *details) for name, details in known.items()]

    row_of = _rows(replicates.groups, outcome.values)
    first = np.unique(row_of, return_index=True)[1]
    return AuditData(
        _merged(normalised.data, row_of),
        _merged(as_given, row_of),
        replace(outcome, values=outcome.values[first]),
        [replace(c, columns=_merged(pd.DataFrame(c.columns), row_of).to_numpy()) for c in coded],
        replicates.groups[first],
        row_of,
        replicates,
        normalised.measured,
        normalised.note,
    )


def _read_expression(X: Any) -> pd.DataFrame:
    try:
        values = np.array(X, dtype=float)
    except TypeError, ValueError:
        raise InputError("The expression table must hold numbers only.") from None
    if values.ndim != 2 or not values.size:
        raise InputError("The expression table must have samples in rows and genes in columns.")
    table = pd.DataFrame(values, copy=False)
    if isinstance(X, pd.DataFrame):
        table.index, table.columns, table.attrs = X.index, X.columns, X.attrs
    return table


def _normalised(table: pd.DataFrame, allow_missing: bool) -> tuple[Normalised, pd.DataFrame]:
    """The table for the built-in comparisons, with any gap filled, and the one for a pipeline."""
    given = values = table.to_numpy()
    if not (known := np.isfinite(values)).all():
        if not allow_missing:
            raise InputError(
                f"{(~known).sum()} expression values are missing. Fill them with "
                "`datasets.complete`, or give a pipeline that imputes them."
            )
        means = values.sum(axis=0, where=known) / known.sum(axis=0).clip(1)
        values = np.where(known, values, means)
    if not np.ptp(values, axis=0).any():
        raise InputError("No gene varies between the samples.")
    linear = table.shape[1] >= FEWEST_COUNTED and values.min() >= 0 and values.max() > LARGEST_LOG2
    logged = pd.DataFrame(
        np.log2(values + 1) if linear else values, table.index, table.columns, copy=False
    )
    logged.attrs = table.attrs
    normalised = normalise(logged, holds_counts(logged if known.all() else logged.where(known)))
    if normalised.levels.any():
        levels = normalised.levels
        given = given / np.exp2(levels)[:, None] if linear else lowered(given, levels)
    return normalised, pd.DataFrame(given, table.index, table.columns, copy=False)


def _same_levels(found: pd.Series, other: pd.Series) -> bool:
    is_category = isinstance(found.dtype, pd.CategoricalDtype)
    return is_category and np.array_equal(pd.factorize(found)[0], pd.factorize(other)[0])


def _rows(groups: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One row for a group with a single outcome, and one for each sample of any other."""
    outcomes = pd.Series(np.unique(y, axis=0, return_inverse=True)[1].ravel())
    single = outcomes.groupby(groups).transform("nunique") == 1
    return pd.factorize(np.where(single, groups, -1 - np.arange(len(groups))))[0]


def _merged(table: pd.DataFrame, row_of: np.ndarray) -> pd.DataFrame:
    return table if row_of.max() + 1 == len(table) else table.groupby(row_of).mean()


def _take(held_out: HeldOut, rows: np.ndarray) -> HeldOut:
    folds = Folds(held_out.folds.assignment[:, rows], held_out.folds.groups[rows])
    return HeldOut(held_out.y[rows], held_out.predictions[:, rows], folds)
