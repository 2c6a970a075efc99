"""A linear support vector classifier whose time grows only in proportion to the samples."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight

GAP, MOST_STEPS = 1e-8, 200
# Each step aims at this share of the last gap, and stops this far along the way to a bound.
CENTRING, REACH = 0.15, 0.99


class InteriorPointSVC(ClassifierMixin, BaseEstimator):
    """The model of `SVC(kernel="linear")` for classes 0 and 1, by an interior-point method.

    At a high cost, libsvm needs millions of steps on a few hundred samples that no plane
    separates. This takes a few dozen, each a system of one equation a predictor (Ferris and Munson
    2002, SIAM J Optim 13:783).
    """

    def __init__(self, C: float = 1.0, class_weight: str | None = None) -> None:
        self.C = C
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        sign = 2.0 * np.asarray(y) - 1
        rows = sign[:, None] * np.column_stack([X, np.ones(len(sign))])
        plane = _solve(rows, self.C * compute_sample_weight(self.class_weight, y))
        self.coef_, self.intercept_ = plane[:-1], plane[-1]
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        return np.asarray(X) @ self.coef_ + self.intercept_

    def predict(self, X: ArrayLike) -> np.ndarray:
        return (self.decision_function(X) > 0).astype(int)


def _solve(rows: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The w and b that minimise |w|²/2 + Σ cost × max(0, 1 − row · (w, b))."""
    penalised = np.append(np.ones(rows.shape[1] - 1), 0)
    # Each sample's weight and its room below the cost; then its margin's excess and shortfall.
    weights, slacks = np.tile(costs / 2, (2, 1)), np.ones((2, len(rows)))
    plane = np.zeros(rows.shape[1])
    for _ in range(MOST_STEPS):
        gap = np.sum(weights * slacks)
        if gap < GAP * (plane @ (penalised * plane) / 2 + costs @ slacks[1]):
            return plane
        aims = CENTRING * gap / weights.size / weights
        freedom = 1 / np.sum(slacks / weights, axis=0)
        pull = 1 - rows @ plane + aims[0] - aims[1]
        system = np.diag(penalised) + rows.T @ (freedom[:, None] * rows)
        move = np.linalg.solve(system, (weights[0] + freedom * pull) @ rows - penalised * plane)
        shifts = np.outer([1, -1], freedom * (pull - rows @ move))
        changes = aims - slacks - slacks / weights * shifts
        length = REACH / max(REACH, np.max(-shifts / weights), np.max(-changes / slacks))
        plane += length * move
        weights += length * shifts
        slacks += length * changes
    raise ValueError("The support vector machine did not converge. Use a smaller cost.")
