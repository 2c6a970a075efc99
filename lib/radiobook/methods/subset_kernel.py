"""The radial kernel of a subset of the predictors, in single or double precision."""

from typing import Any

import numpy as np
from numba import njit

from radiobook.methods.smo import aligned

# Samples are padded to whole vectors, and a kernel is mirrored beyond a band along its diagonal.
VECTOR, BAND, TILE = 16, 32, 8


@njit(inline="always")
def _decay(x: Any) -> Any:
    """exp(−x) for x ≥ 0, as a Taylor series of a small part of x that is squared again and again.

    It is right to 1e-13, or 1e-5 in single precision. The compiler vectorises it, which it cannot
    do for a call to exp.
    """
    real, (orders, squarings) = type(x), (4, 6) if isinstance(x, np.float32) else (10, 8)
    small, value = min(x, real(40)) / real(1 << squarings), real(1)
    for order in range(orders, 0, -1):
        value = real(1) - small * value / real(order)
    for _ in range(squarings):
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
def fill_kernel(kernel: np.ndarray, columns: np.ndarray, subset: np.ndarray) -> None:
    """exp(−d²/k) between all samples, on the k rows `subset` of `columns`."""
    real, n = kernel.dtype.type, len(kernel)
    gamma = real(1 / len(subset))
    x, room = aligned(len(subset) + -len(subset) % 4, n, kernel), aligned(3, n, kernel)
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
                row[j] = _decay(gamma * max(square + squares[j] - real(2) * products[j], real(0)))
        if i % TILE == TILE - 2:
            for j in range(i - i % BAND):
                for step in range(TILE):
                    mirrored = np.uint64(i + 2 - TILE + step)
                    kernel[j, mirrored] = kernel[mirrored, j]
