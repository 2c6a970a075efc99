"""Cross-validate one support vector classifier on each of many subsets of the predictors."""

import numpy as np
from numpy.typing import ArrayLike

from radiobook.cores import spread
from radiobook.methods.folds import random_fold_labels
from radiobook.methods.scaling import scaled
from radiobook.methods.smo import check_kernel_size
from radiobook.methods.subset_kernel import VECTOR
from radiobook.methods.svm_folds import fill_exactly, fill_roughly

# Pairs of samples in one piece of work, which takes about a tenth of a second.
PAIRS_AT_ONCE = 30_000_000


def random_subsets(pool: int, size: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """`count` rows, each of `size` different column numbers below `pool`, in ascending order."""
    if not 1 <= size <= pool:
        raise ValueError(f"Cannot choose {size} predictors from a pool of {pool}.")
    subsets = np.empty((count, size), dtype=np.intp)
    for block in np.array_split(subsets, 1 + count * pool // 2**20):
        block[:] = rng.random((len(block), pool)).argpartition(size - 1, axis=1)[:, :size]
    subsets.sort(axis=1)
    return subsets


def stratified_folds(
    y: ArrayLike, n_folds: int, seed: int, groups: ArrayLike | None = None
) -> np.ndarray:
    """A fold number for each sample, with each class of `y` spread evenly."""
    n = np.size(y)
    return random_fold_labels(n, min(n_folds, n), 1, seed, groups, classes=y)[0]


class SubsetSVM:
    r"""A radial support vector classifier, cross-validated on fixed folds.

    .. math:: f(x) = \sum_i w_i \exp(-\|x - x_i\|^2 / k) + b

    for a subset of k predictors. As in R's `e1071::svm(cross=)`, the predictors are standardised
    once, on all the samples given, and the default cost is 1. `fold_of` holds each sample's fold.
    As in libsvm, a fold that leaves one class to train on is given that class.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, fold_of: ArrayLike, cost: float = 1.0) -> None:
        values = np.asarray(X, dtype=float)
        classes, codes = np.unique(np.asarray(y), return_inverse=True)
        held_out = np.unique(np.asarray(fold_of))[:, None] == np.asarray(fold_of)
        if not np.isfinite(values).all():
            raise ValueError("The predictors have missing or infinite values.")
        if not len(values) == len(codes) == held_out.shape[1]:
            raise ValueError("Predictors, classes and folds must have one row for each sample.")
        if len(classes) != 2:
            raise ValueError(f"The outcome must have two classes, but it has {len(classes)}.")
        if len(held_out) < 2:
            raise ValueError("Cross-validation needs at least two folds.")
        if cost <= 0:
            raise ValueError("The cost must be positive.")
        check_kernel_size(len(values))
        self._sign = 2.0 * codes - 1
        mean_sign = ~held_out @ self._sign / np.sum(~held_out, axis=1)
        one_class = np.abs(mean_sign) == 1
        self._foregone = mean_sign[one_class] @ held_out[one_class]
        bounds = np.where(held_out[~one_class], 0.0, cost * self._sign)
        padding = 0, -len(values) % VECTOR
        bounds = np.pad(bounds, ((0, 0), padding))
        self._problem = (
            np.ascontiguousarray(np.pad(scaled(values).T, ((0, 0), padding))),
            np.pad(self._sign, padding),
            np.minimum(bounds, 0),
            np.maximum(bounds, 0),
        )
        self._rough_problem = (self._problem[0].astype(np.float32), *self._problem[1:])

    def decision_values(self, subsets: ArrayLike) -> np.ndarray:
        """Held-out f(x), subsets by samples; positive for the class that sorts last.

        Each row of `subsets` lists column numbers.
        """
        return self._values(subsets, signs_only=False)

    def accuracy(self, subsets: ArrayLike) -> np.ndarray:
        """For each subset, the share of samples classified correctly while held out."""
        rows = np.atleast_2d(subsets)
        count = len(rows) * len(self._sign) ** 2 // PAIRS_AT_ONCE
        blocks = np.array_split(rows, max(1, min(count, len(rows))))
        return np.concatenate(spread(self._share_correct, blocks))

    def _share_correct(self, subsets: np.ndarray) -> np.ndarray:
        return ((self._values(subsets, signs_only=True) > 0) == (self._sign > 0)).mean(axis=1)

    def _values(self, subsets: ArrayLike, signs_only: bool) -> np.ndarray:
        rows, pool = np.array(subsets, dtype=np.intp, ndmin=2, order="C"), len(self._problem[0])
        if not rows.size or rows.min() < 0 or rows.max() >= pool:
            raise ValueError(f"A subset must list column numbers from 0 to {pool - 1}.")
        _, sign, lower, _ = self._problem
        values, in_doubt = np.zeros((len(rows), len(sign))), np.ones((len(rows), len(lower)), bool)
        if signs_only and in_doubt.size:
            fill_roughly(values, in_doubt, *self._rough_problem, rows)
        fill_exactly(values, in_doubt, *self._problem, rows)
        return values[:, : len(self._sign)] + self._foregone
