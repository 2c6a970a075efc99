"""Sequential minimal optimisation: the solver behind every support vector machine in the book."""

from typing import Any

import numpy as np
from numba import njit

TOLERANCE = 1e-3  # libsvm's stopping rule
MAX_STEPS = 10_000_000
BLOCKED = 1e30  # stands in for infinity, which fastmath rules out
# For each precision: a mask, as wide as its floats, of the bits that hold an index; and a value
# above one that keeps equal samples from dividing by zero.
DOUBLE, SINGLE = (np.int64(2**20 - 1), 1 + 1e-12), (np.int32(2**13 - 1), 1 + 1e-6)
# Problems are solved side by side while their rows, of this many values in all, fit the cache.
VALUES_IN_CACHE = 700
MAX_SAMPLES = 5000  # A kernel of this many takes 200 MB, and tuning holds several.

_compiled = njit(cache=True, fastmath=True, error_model="numpy")


def check_kernel_size(n_samples: int) -> None:
    """Refuse more samples than a dense kernel can hold."""
    if n_samples > MAX_SAMPLES:
        raise ValueError(
            f"A support vector machine here takes at most {MAX_SAMPLES:,} samples, not "
            f"{n_samples:,}, because it compares every pair. Use a subset, or `radiobook audit`."
        )


@njit
def keyed(value: Any, index: int, mask: Any, signed: bool) -> Any:
    """An integer that sorts as `value` does and holds `index` in its last bits.

    The compiler vectorises a maximum over these, which it cannot do for an argmax.
    """
    whole = type(mask)
    if isinstance(value, np.float32):
        bits = whole(np.float32(value).view(np.int32))
    else:
        bits = whole(np.float64(value).view(np.int64))
    if signed and bits < 0:
        bits = whole(bits ^ np.iinfo(whole).max)
    return whole(whole(bits & ~mask) | whole(index))


@njit
def _shifts(weight: float, lower: float, upper: float, epsilon: float) -> tuple[float, float]:
    """What to add to a residual to get the slope for raising, and for lowering, its weight."""
    rise = -BLOCKED if weight >= upper else (epsilon if weight < 0 else -epsilon)
    fall = BLOCKED if weight <= lower else (-epsilon if weight > 0 else epsilon)
    return rise, fall


def solve(
    kernel: np.ndarray,
    target: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    epsilon: float,
    weights: np.ndarray,
    tolerance: float = TOLERANCE,
) -> tuple[float, np.ndarray]:
    r"""Solve the dual of a support vector machine; return its intercept and its fitted values.

    .. math:: \min_w \tfrac12 w^T K w - t^T w + \epsilon \|w\|_1
        \quad\text{with}\quad \sum_i w_i = 0,\ l_i \le w_i \le u_i

    The machine is :math:`f(x) = \sum_i w_i K(x_i, x) + b`. Regression has the bounds ±C.
    Classification has targets ±1, no epsilon, and the bounds [0, C] or [-C, 0] by class. A sample
    whose bounds are both zero is held out: its fitted value is a prediction.

    Each step moves weight between two samples, chosen by the second-order rule of Fan, Chen and
    Lin (2005). `kernel` must have a unit diagonal, as a radial one does. `weights` is any feasible
    start, such as zeros, and is overwritten with the solution.
    """
    intercepts, fitted = solve_together(
        kernel, target, lower[None], upper[None], epsilon, weights[None], tolerance
    )
    return float(intercepts[0]), fitted[0]


@_compiled
def solve_together(
    kernel: np.ndarray,
    target: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    epsilon: float,
    weights: np.ndarray,
    tolerance: float,
) -> tuple[np.ndarray, np.ndarray]:
    """`solve` for each row of the bounds and `weights`, such as the folds of a cross-validation."""
    problems, n = lower.shape
    residual = aligned(problems, n, kernel)
    for p in range(problems):
        for i in range(n):
            residual[p, i] = target[i]
        for i in range(n):
            weight = weights[p, i]
            if weight != 0:
                for k in range(n):
                    residual[p, k] -= weight * kernel[i, k]
    tolerances = np.full(problems, tolerance)
    solved, rise, fall = descend(
        kernel, residual, lower, upper, epsilon, weights, tolerances, MAX_STEPS, DOUBLE
    )
    intercepts = np.empty(problems)
    for p in range(problems):
        if not solved[p]:
            raise ValueError("The support vector machine did not converge. Use a smaller cost.")
        intercepts[p] = _intercept(residual[p], rise[p], fall[p])
        for k in range(n):
            residual[p, k] = target[k] - residual[p, k] + intercepts[p]
    return intercepts, residual


@_compiled
def descend(
    kernel: np.ndarray,
    residual: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    epsilon: float,
    weights: np.ndarray,
    tolerances: np.ndarray,
    max_steps: int,
    precision: tuple[Any, float],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Improve each row of `weights`, and of its `residual` t − Kw, in the precision of `kernel`.

    Gives whether each problem was solved in `max_steps`, and the `_shifts` of its weights. One
    whose tolerance is `BLOCKED` is left alone. A small problem's step mostly waits for its last
    one, so the problems take turns.
    """
    problems, n = lower.shape
    real, mask = kernel.dtype.type, precision[0]
    rise, fall = aligned(problems, n, kernel), aligned(problems, n, kernel)
    solved, at_once = np.empty(problems, np.bool_), max(1, VALUES_IN_CACHE // n)
    for p in range(problems):
        solved[p] = tolerances[p] == BLOCKED
        for i in range(0 if solved[p] else n):
            rise[p, i], fall[p, i] = _shifts(weights[p, i], lower[p, i], upper[p, i], epsilon)

    pairs, steps = np.zeros((problems, 2), np.uint64), np.zeros(problems, kernel.dtype)
    above_one = real(precision[1])
    start = rounds = 0
    while start < problems and rounds <= max_steps:
        stop = min(start + at_once, problems)
        for p in range(start, stop):
            if not solved[p]:
                i, j, moved = pairs[p, 0], pairs[p, 1], steps[p]
                steepest = keyed(real(-BLOCKED), 0, mask, True)
                for k in range(n):
                    residual[p, k] -= moved * (kernel[i, k] - kernel[j, k])
                    steepest = max(steepest, keyed(residual[p, k] + rise[p, k], k, mask, True))
                pairs[p, 0] = steepest & mask
        for p in range(start, stop):
            if not solved[p]:
                i, best = pairs[p, 0], type(mask)(0)
                top, least = residual[p, i] + rise[p, i], real(tolerances[p])
                for k in range(n):
                    gap = top - residual[p, k] - fall[p, k]
                    gain = (gap * gap if gap >= least else real(0)) / (above_one - kernel[i, k])
                    best = max(best, keyed(gain, k, mask, False))
                pairs[p, 1] = best
        for p in range(start, stop):
            solved[p] = solved[p] or pairs[p, 1] <= mask
            if not solved[p]:
                i, j = pairs[p, 0], pairs[p, 1] & np.uint64(mask)
                one, other = weights[p, i], weights[p, j]
                # A weight stops at zero on its way across, because the slope of |w| changes there.
                ceiling = 0.0 if one < 0 else upper[p, i]
                floor = 0.0 if other > 0 else lower[p, j]
                slope = residual[p, i] + rise[p, i] - residual[p, j] - fall[p, j]
                step = min(slope / (2 * (above_one - kernel[i, j])), ceiling - one, other - floor)
                one = ceiling if step == ceiling - one else one + step
                other = floor if step == other - floor else other - step
                weights[p, i], weights[p, j], pairs[p, 1], steps[p] = one, other, j, step
                rise[p, i], fall[p, i] = _shifts(one, lower[p, i], upper[p, i], epsilon)
                rise[p, j], fall[p, j] = _shifts(other, lower[p, j], upper[p, j], epsilon)
        while start < problems and solved[start]:
            start, rounds = start + 1, 0
        rounds += 1

    return solved, rise, fall


@_compiled
def aligned(rows: int, columns: int, like: np.ndarray) -> np.ndarray:
    """An empty matrix that starts on a cache line, where a vector loads in one go."""
    room = np.empty(rows * columns + 16, like.dtype)
    start = -np.int64(room.ctypes.data) % 64 // room.itemsize
    return room[start : start + rows * columns].reshape(rows, columns)


@njit(cache=True)
def _intercept(residual: np.ndarray, rise: np.ndarray, fall: np.ndarray) -> float:
    """The mean slope of the free weights or, without any, the middle of the range allowed."""
    total, free, low, high = 0.0, 0, -BLOCKED, BLOCKED
    for k in range(len(residual)):
        low, high = max(low, residual[k] + rise[k]), min(high, residual[k] + fall[k])
        if rise[k] == fall[k]:
            total, free = total + residual[k] + rise[k], free + 1
    return total / free if free else (low + high) / 2
