"""Whether a prediction says more than labels that were known anyway, such as tissue or batch."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from radiobook.validation.crossvalidation import HeldOut

_ROUNDING = 1e-8


def confounder(held_out: HeldOut, nuisance: pd.DataFrame | None) -> str:
    """The columns of `nuisance` that explain a prediction away, in words. Empty if it survives.

    It survives if its slope is above zero, by a 95% interval, in a regression of the outcome on
    the prediction and on all the columns: fractional numbers as slopes, the rest as categories.
    Each group of the folds, such as a donor, counts once.
    """
    if nuisance is None:
        return ""
    varied = nuisance.loc[:, nuisance.nunique(dropna=False) > 1]
    if varied.empty or _adds_to(held_out, varied):
        return ""
    alone = [name for name in varied if not _adds_to(held_out, varied[[name]])]
    return " and ".join(map(str, alone or varied.columns))


def _adds_to(held_out: HeldOut, labels: pd.DataFrame) -> bool:
    slopes = labels.select_dtypes("float")
    known = pd.get_dummies(labels.drop(columns=slopes.columns).assign(everyone="").astype(str))
    by_sample = np.column_stack([held_out.y, held_out.predictions.mean(axis=0), known, slopes])
    by_group = pd.DataFrame(by_sample.astype(float)).groupby(held_out.folds.groups).mean()
    pair, design = np.hsplit(by_group.to_numpy(), [2])
    coefficients, _, rank, _ = np.linalg.lstsq(design, pair)
    left = pair - design @ coefficients
    freedom = len(pair) - rank - 1
    if freedom < 1 or (left.std(axis=0) <= _ROUNDING * np.abs(pair).max(axis=0)).any():
        return False
    critical = stdtrit(freedom, 0.975)
    return bool(np.corrcoef(left.T)[0, 1] > critical / np.sqrt(freedom + critical**2))
