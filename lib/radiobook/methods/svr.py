"""Support vector regression that tunes itself on its training samples."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.base import BaseEstimator, RegressorMixin

from radiobook.methods.folds import random_fold_labels
from radiobook.methods.quick_checks import new_data, training_data
from radiobook.methods.scaling import centre_and_scale
from radiobook.methods.smo import TOLERANCE, check_kernel_size, solve_together


@njit(cache=True)
def _fit_path(
    kernel: np.ndarray, y: np.ndarray, costs: np.ndarray, epsilon: float
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and intercepts for ascending costs, each solution starting from the one before."""
    weights, intercepts = np.zeros((len(costs), len(y))), np.empty(len(costs))
    start, lower, upper = np.zeros((1, len(y))), np.empty((1, len(y))), np.empty((1, len(y)))
    for c in range(len(costs)):
        lower[:], upper[:] = -costs[c], costs[c]
        intercepts[c] = solve_together(kernel, y, lower, upper, epsilon, start, TOLERANCE)[0][0]
        for i in range(len(y)):
            weights[c, i] = start[0, i]
    return weights, intercepts


@njit(cache=True)
def _inner_errors(
    distances: np.ndarray,
    y: np.ndarray,
    fold_of: np.ndarray,
    n_folds: int,
    costs: np.ndarray,
    gammas: np.ndarray,
    epsilon: float,
) -> np.ndarray:
    """Cross-validated sum of squared errors, costs by gammas."""
    # Plain loops compile several times as fast as indexing by arrays.
    n, errors = len(y), np.zeros((len(costs), len(gammas)))
    order, whole = np.empty(n, np.int64), np.empty((n, n))
    for g in range(len(gammas)):
        for i in range(n):
            for k in range(n):
                whole[i, k] = np.exp(-gammas[g] * distances[i, k])
        for fold in range(n_folds):
            size = 0
            for i in range(n):
                order[size] = i
                size += fold_of[i] != fold
            kernel, target = np.empty((size, size)), np.empty(size)
            for i in range(size):
                target[i] = y[order[i]]
                for k in range(size):
                    kernel[i, k] = whole[order[i], order[k]]
            weights, intercepts = _fit_path(kernel, target, costs, epsilon)
            for c in range(len(costs)):
                for i in range(n):
                    if fold_of[i] == fold:
                        total = 0.0
                        for k in range(size):
                            total += whole[i, order[k]] * weights[c, k]
                        errors[c, g] += (total + intercepts[c] - y[i]) ** 2
    return errors


class TunedSVR(RegressorMixin, BaseEstimator):
    r"""Epsilon-insensitive regression with a radial kernel (Smola and Schölkopf 2004).

    .. math:: f(x) = \sum_i w_i \exp(-\gamma \|x - x_i\|^2) + b, \qquad |w_i| \le C

    Inputs and outcome are standardised, as in R's e1071, so `epsilon` is in standard deviations of
    the outcome. The cost C and gamma are the pair with the least squared error in an inner
    cross-validation, which is skipped when there is only one pair. A gamma of None means
    1 / number of inputs.

    Attributes:
        cost_: The chosen cost.
        gamma_: The chosen gamma.
    """

    def __init__(
        self,
        costs: Sequence[float] = (1, 16, 256),
        gammas: Sequence[float | None] = (1e-4, 1e-3, 1e-2),
        epsilon: float = 0.005,
        inner_folds: int = 3,
        seed: int = 0,
    ) -> None:
        self.costs = costs
        self.gammas = gammas
        self.epsilon = epsilon
        self.inner_folds = inner_folds
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Samples with the same label in `groups` share an inner fold."""
        inputs, outcome = training_data(self, X, y)
        check_kernel_size(len(inputs))
        costs = np.sort(np.array(self.costs, dtype=float))
        gammas = np.array([1 / inputs.shape[1] if g is None else g for g in self.gammas], float)
        if not (costs.size and gammas.size) or min(*costs, *gammas) <= 0 or self.epsilon < 0:
            raise ValueError("Give positive costs and gammas, and an epsilon of 0 or more.")
        if self.inner_folds < 2:
            raise ValueError("The inner search needs at least 2 folds.")

        self.centre_, self.scale_ = centre_and_scale(inputs)
        self.y_centre_, self.y_scale_ = centre_and_scale(outcome.astype(float))
        self.support_ = (inputs - self.centre_) / self.scale_
        target, epsilon = (outcome - self.y_centre_) / self.y_scale_, float(self.epsilon)
        distances = squareform(pdist(self.support_, "sqeuclidean"))

        c = g = 0
        if costs.size * gammas.size > 1:
            n_splits = min(self.inner_folds, len(target))
            fold_of = random_fold_labels(len(target), n_splits, 1, self.seed, groups)[0]
            errors = _inner_errors(
                distances, target, fold_of, fold_of.max() + 1, costs, gammas, epsilon
            ) / len(target)
            c, g = divmod(int(errors.argmin()), len(gammas))
        self.cost_, self.gamma_ = float(costs[c]), float(gammas[g])
        kernel = np.exp(-self.gamma_ * distances)
        weights, intercepts = _fit_path(kernel, target, costs[c : c + 1], epsilon)
        self.weights_, self.intercept_ = weights[0], intercepts[0]
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        inputs = (new_data(self, X) - self.centre_) / self.scale_
        kernel = np.exp(-self.gamma_ * cdist(inputs, self.support_, "sqeuclidean"))
        return (kernel @ self.weights_ + self.intercept_) * self.y_scale_ + self.y_centre_
