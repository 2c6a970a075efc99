"""Nested cross-validation of several models that share one costly selection."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from radiobook.cores import spread
from radiobook.validation.crossvalidation import HeldOut, in_sample_order, seeded_copy
from radiobook.validation.folds import Folds
from radiobook.validation.grouped_fit import fit_grouped


def cross_validate_signatures(
    model: Any, X: ArrayLike, y: ArrayLike, folds: Folds, signatures: Sequence[np.ndarray]
) -> HeldOut:
    """Fit `model` in each fold to that fold's own columns; with none, predict the training mean.

    `signatures` holds a mask or column numbers for each fold, in the order of `folds`. The result
    is nested only if each was chosen without its fold's test samples.
    """
    values, outcome = np.asarray(X), np.asarray(y, dtype=float)
    seeded = seeded_copy(model)

    def predicted(fold: tuple[Any, np.ndarray]) -> np.ndarray:
        (train, test), columns = fold
        if not (inputs := values[:, columns]).size:
            return np.full(len(test), outcome[train].mean())
        fitted = fit_grouped(seeded, inputs[train], outcome[train], folds.groups[train])
        return fitted.predict(inputs[test])

    by_fold = spread(predicted, zip(folds, signatures, strict=True))
    return HeldOut(outcome, in_sample_order(by_fold, folds), folds, list(signatures))
