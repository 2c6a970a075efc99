"""Ridge regression that chooses its own penalty: see `ridge_stacks` for how."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from radiobook.cores import spread
from radiobook.methods.ridge_stacks import (
    fit_weights,
    kernel_weights,
    predict_subsets,
    random_subsets,
    standardise_rows,
    standardise_split,
)

__all__ = [
    "TunedRidge",
    "cross_validate_subsets",
    "kernel_weights",
    "predict_subsets",
    "random_subsets",
    "standardise_split",
]


class TunedRidge(RegressorMixin, BaseEstimator):
    """Ridge regression on standardised genes, tuned inside `fit`.

    The penalty λ maximises the restricted marginal likelihood (MacKay 1992).

    A new value counts as at most √n standard deviations from the mean, further than any
    training sample can lie. Otherwise a gene that was flat in training could decide a prediction.

    Attributes:
        mean_, scale_: Each gene's training mean and standard deviation.
        weights_: Weights of the standardised genes.
        intercept_: The mean training outcome.
        penalty_: The chosen λ.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, outcome = validate_data(self, X, y, dtype=float, y_numeric=True)
        genes = values.T.copy()[None]
        mean, scale = standardise_rows(genes)
        self.mean_, self.scale_ = mean.ravel(), scale.ravel()
        self.intercept_ = float(outcome.mean())
        weights, penalty = fit_weights(genes, outcome[None] - self.intercept_)
        self.weights_, self.penalty_ = weights[0], float(penalty[0])
        self.limit_ = float(np.sqrt(len(outcome)))
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        scores = (validate_data(self, X, dtype=float, reset=False) - self.mean_) / self.scale_
        return self.intercept_ + scores.clip(-self.limit_, self.limit_) @ self.weights_


def cross_validate_subsets(
    X: ArrayLike,
    y: ArrayLike,
    splits: Iterable[tuple[np.ndarray, np.ndarray]],
    subsets: ArrayLike,
) -> np.ndarray:
    """Held-out predictions of `TunedRidge` on each of many gene subsets: subsets x samples.

    Args:
        X: Samples x genes.
        y: The outcome.
        splits: The (train, test) row positions of one round of cross-validation.
        subsets: Column positions, one subset a row, all of one size.
    """
    columns, outcome = np.asarray(subsets), np.asarray(y, dtype=float)
    used, positions = np.unique(columns, return_inverse=True)
    by_gene = np.asarray(X, dtype=float).T[used]
    predictions = np.full((len(columns), len(outcome)), np.nan)
    positions, pairs = positions.reshape(columns.shape), list(splits)
    by_fold = spread(
        lambda pair: predict_subsets(by_gene, positions, outcome[pair[0]], *pair), pairs
    )
    for (_, test), predicted in zip(pairs, by_fold, strict=True):
        predictions[:, test] = predicted
    return predictions
