"""Held-out values of a radial classifier on many subsets: in full, or until their signs are plain.

Accuracy needs only the sign of f(x), and most signs are settled long before the solver's stopping
rule is met. So a fold is first solved in single precision, to ever finer tolerances, until each of
its held-out values is further from zero than it could still move. How far that is, is estimated
from how far the values moved in the last stage, with room to spare. A fold that stays in doubt is
solved again in full.

Both functions fill `values`, subsets by samples, and share `in_doubt`, subsets by folds.
"""

import numpy as np
from numba import njit

from radiobook.methods.smo import (
    BLOCKED,
    DOUBLE,
    SINGLE,
    TOLERANCE,
    aligned,
    descend,
    keyed,
    solve_together,
)
from radiobook.methods.subset_kernel import fill_kernel

FIRST_TOLERANCE, FINEST_TOLERANCE = 1.0, TOLERANCE / 8
# Each stage's tolerance is between these shares of the last one.
LEAST_SHARE, MOST_SHARE = 0.1, 0.3
# A value's drift is how far off it may be, for each unit of tolerance. It is taken to be this many
# times the largest seen so far, and at least a base that rises with the cost and as the predictors
# span fewer dimensions, since both make the problem ill-conditioned.
CAUTION, BASE_DRIFT, DRIFT_ON_A_LINE = 2.0, 0.7, 30.0
STEPS_A_SAMPLE = 10

_compiled = njit(cache=True, fastmath=True, error_model="numpy")


@njit(cache=True)
def fill_exactly(
    values: np.ndarray,
    in_doubt: np.ndarray,
    columns: np.ndarray,
    sign: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    subsets: np.ndarray,
) -> None:
    """Solve the folds that are in doubt."""
    folds, n = lower.shape
    kernel, floors, ceilings = aligned(n, n, columns), np.empty((folds, n)), np.empty((folds, n))
    for s in range(len(subsets)):
        any_in_doubt = False
        for fold in range(folds):
            any_in_doubt |= in_doubt[s, fold]
            for i in range(n):  # With no room for any weight, a fold takes no time.
                floors[fold, i] = lower[fold, i] * in_doubt[s, fold]
                ceilings[fold, i] = upper[fold, i] * in_doubt[s, fold]
        if any_in_doubt:
            fill_kernel(kernel, columns, subsets[s])
            start = np.zeros((folds, n))
            fitted = solve_together(kernel, sign, floors, ceilings, 0.0, start, TOLERANCE)[1]
            for fold in range(folds):
                for i in range(n):
                    if in_doubt[s, fold] and lower[fold, i] == upper[fold, i]:
                        values[s, i] = fitted[fold, i]


@_compiled
def fill_roughly(
    values: np.ndarray,
    in_doubt: np.ndarray,
    columns: np.ndarray,
    sign: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    subsets: np.ndarray,
) -> None:
    """Solve each fold until its signs are plain, and then take it out of doubt."""
    folds, n = lower.shape
    kernel, residual = aligned(n, n, columns), aligned(folds, n, columns)
    weights, fitted = np.empty((folds, n)), np.empty((folds, n))
    tolerances, earlier, drifts = np.empty(folds), np.empty(folds), np.empty(folds)
    steps, on_a_line = STEPS_A_SAMPLE * n, DRIFT_ON_A_LINE * np.sqrt(max(1.0, upper.max()))
    for s in range(len(subsets)):
        fill_kernel(kernel, columns, subsets[s])
        least_drift = BASE_DRIFT + on_a_line * _collinearity(columns, subsets[s]) ** 2
        for p in range(folds):
            tolerances[p], earlier[p], drifts[p] = FIRST_TOLERANCE, BLOCKED, least_drift
            for i in range(n):
                residual[p, i], weights[p, i], fitted[p, i] = sign[i], 0.0, 0.0
        while min(tolerances) < BLOCKED:
            solved = descend(
                kernel, residual, lower, upper, 0.0, weights, tolerances, steps, SINGLE
            )[0]
            for p in range(folds):
                if tolerances[p] < BLOCKED:
                    clear, move = _survey(
                        fitted[p], sign, residual[p], weights[p], lower[p], upper[p]
                    )
                    drifts[p] = max(drifts[p], CAUTION * move / earlier[p])
                    plain, finer = _next_stage(clear / drifts[p], tolerances[p])
                    stuck = not solved[p]
                    earlier[p], tolerances[p] = tolerances[p], BLOCKED if stuck else finer
                    in_doubt[s, p] = stuck or not plain
        for p in range(folds):
            for i in range(n):
                if lower[p, i] == upper[p, i]:
                    values[s, i] = fitted[p, i]


@_compiled
def _collinearity(columns: np.ndarray, subset: np.ndarray) -> float:
    """One over the number of dimensions that the predictors effectively span."""
    variance = squares = 0.0
    for a in range(len(subset)):
        for b in range(a + 1):
            one, other, product = columns[subset[a]], columns[subset[b]], np.float32(0)
            for i in range(len(one)):
                product += one[i] * other[i]
            variance += float(product) if a == b else 0.0
            squares += float(product) ** 2 * (1 if a == b else 2)
    return squares / variance**2 if variance else 1.0


@njit
def _next_stage(room: float, tolerance: float) -> tuple[bool, float]:
    """Whether the signs are plain, and the next tolerance, or `BLOCKED` if there is none."""
    if tolerance == FIRST_TOLERANCE:
        return False, MOST_SHARE * tolerance
    enough = room - TOLERANCE  # The full solution is itself off by its own tolerance.
    if tolerance < enough:
        return True, BLOCKED
    if enough + tolerance / 2 < FINEST_TOLERANCE or tolerance < FINEST_TOLERANCE:
        return False, BLOCKED
    return False, min(max(0.8 * enough, LEAST_SHARE * tolerance), MOST_SHARE * tolerance)


@_compiled
def _survey(
    fitted: np.ndarray,
    sign: np.ndarray,
    residual: np.ndarray,
    weights: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
) -> tuple[float, float]:
    """Update `fitted`. Gives how near a held-out value could be to zero, and the largest move."""
    n, mask = len(sign), DOUBLE[0]
    highest = lowest = keyed(-BLOCKED, 0, mask, True)
    for i in range(n):
        # A weight that only rounding keeps from its bound must not fix the intercept.
        room, left = 1e-4 * (upper[i] - lower[i]), np.float64(residual[i])
        rising = left if weights[i] < upper[i] - room else -BLOCKED
        falling = -left if weights[i] > lower[i] + room else -BLOCKED
        highest = max(highest, keyed(rising, i, mask, True))
        lowest = max(lowest, keyed(falling, i, mask, True))
    low, high = residual[highest & mask], residual[lowest & mask]

    nearest, move = keyed(BLOCKED, 0, mask, False), keyed(0.0, 0, mask, False)
    for i in range(n):
        # The padding has no sign.
        value = abs(sign[i]) * (sign[i] - residual[i] + (low + high) / 2)
        held_out = (lower[i] == upper[i]) & (sign[i] != 0)
        move = max(move, keyed(abs(value - fitted[i]), 0, mask, False))
        nearest = min(nearest, keyed(abs(value) if held_out else BLOCKED, 0, mask, False))
        fitted[i] = value
    doubt = max(float(high - low), 0.0) / 2
    return np.int64(nearest).view(np.float64) - doubt, np.int64(move).view(np.float64)
