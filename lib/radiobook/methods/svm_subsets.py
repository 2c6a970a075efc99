"""Cross-validate one support vector classifier on each of many subsets of the predictors."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from radiobook.cores import spread
from radiobook.methods.folds import random_fold_labels
from radiobook.methods.scaling import scaled
from radiobook.methods.smo import TOLERANCE, aligned, check_kernel_size, solve_together

# Samples are padded to whole vectors, and a kernel is mirrored beyond a band along its diagonal.
VECTOR, BAND = 8, 32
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


@njit(inline="always")
def _decay(x: float) -> float:
    """exp(−x) for x ≥ 0, to within 1e-13, as a Taylor series of exp(−x / 256) squared eight times.

    The compiler vectorises this, which it cannot do for a call to exp.
    """
    small, value = min(x, 40.0) / 256, 1.0
    for order in range(10, 0, -1):
        value = 1 - small * value / order
    for _ in range(8):
        value *= value
    return value


@njit(cache=True, fastmath={"contract"})
def _products(x: np.ndarray, i: int, end: int, room: np.ndarray) -> None:
    """Samples `i` and `i + 1` times each before `end`. A value once loaded is used twice."""
    one, two = room[0], room[1]
    for j in range(end):
        one[j] = two[j] = 0.0
    for g in range(0, len(x), 4):
        a, b, c, d = x[g], x[g + 1], x[g + 2], x[g + 3]
        a1, b1, c1, d1 = a[i], b[i], c[i], d[i]
        a2, b2, c2, d2 = a[i + 1], b[i + 1], c[i + 1], d[i + 1]
        for j in range(end):
            p, q, r, s = a[j], b[j], c[j], d[j]
            one[j] = one[j] + a1 * p + b1 * q + c1 * r + d1 * s
            two[j] = two[j] + a2 * p + b2 * q + c2 * r + d2 * s


@njit(cache=True, fastmath=True, error_model="numpy")
def _fill_kernel(kernel: np.ndarray, columns: np.ndarray, subset: np.ndarray) -> None:
    n, gamma = len(kernel), 1 / len(subset)
    x, room = aligned(len(subset) + -len(subset) % 4, n), aligned(3, n)
    squares = room[2]
    squares[:] = 0
    for g in range(len(x)):
        for j in range(n):
            x[g, j] = columns[subset[g], j] if g < len(subset) else 0.0
            squares[j] += x[g, j] * x[g, j]
    for i in range(0, n, 2):
        end = min(n, i + BAND - i % BAND)
        _products(x, i, end, room)
        for pair in range(2):
            row, square, products = kernel[i + pair], squares[i + pair], room[pair]
            for j in range(end):
                row[j] = _decay(gamma * max(square + squares[j] - 2 * products[j], 0.0))
        if i % VECTOR == VECTOR - 2:
            for j in range(i - i % BAND):
                for step in range(VECTOR):
                    mirrored = np.uint64(i + 2 - VECTOR + step)
                    kernel[j, mirrored] = kernel[mirrored, j]


@njit(cache=True)
def _decisions(
    columns: np.ndarray, sign: np.ndarray, lower: np.ndarray, upper: np.ndarray, subsets: np.ndarray
) -> np.ndarray:
    folds, n = lower.shape
    decisions, kernel = np.zeros((len(subsets), n)), aligned(n, n)
    for s in range(len(subsets)):
        _fill_kernel(kernel, columns, subsets[s])
        _, fitted = solve_together(kernel, sign, lower, upper, 0.0, np.zeros((folds, n)), TOLERANCE)
        for fold in range(folds):
            for i in range(n):
                if lower[fold, i] == upper[fold, i]:
                    decisions[s, i] = fitted[fold, i]
    return decisions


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

    def decision_values(self, subsets: ArrayLike) -> np.ndarray:
        """Held-out f(x), subsets by samples; positive for the class that sorts last.

        Each row of `subsets` lists column numbers.
        """
        rows, pool = np.array(subsets, dtype=np.intp, ndmin=2, order="C"), len(self._problem[0])
        if not rows.size or rows.min() < 0 or rows.max() >= pool:
            raise ValueError(f"A subset must list column numbers from 0 to {pool - 1}.")
        return _decisions(*self._problem, rows)[:, : len(self._sign)] + self._foregone

    def accuracy(self, subsets: ArrayLike) -> np.ndarray:
        """For each subset, the share of samples classified correctly while held out."""
        rows = np.atleast_2d(subsets)
        count = len(rows) * len(self._sign) ** 2 // PAIRS_AT_ONCE
        blocks = np.array_split(rows, max(1, min(count, len(rows))))
        return np.concatenate(spread(self._share_correct, blocks))

    def _share_correct(self, subsets: np.ndarray) -> np.ndarray:
        return ((self.decision_values(subsets) > 0) == (self._sign > 0)).mean(axis=1)
