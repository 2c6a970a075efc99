"""Algorithm 1 of Qian et al. 2016, as printed. It does not minimise the paper's equation 3."""

from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cholesky, solve_triangular
from threadpoolctl import threadpool_limits

from radiobook.methods.longitudinal import Array, checked, gene_basis


def random_start(X: ArrayLike, Y: ArrayLike, seed: int | list[int]) -> Array:
    """Normal weights, time points × genes × features, within the span of the patients' profiles."""
    images, genes = checked(X, Y)
    basis = gene_basis(genes)
    shape = (images.shape[1], basis.shape[1], images.shape[2])
    return basis @ np.random.default_rng(seed).normal(size=shape)


# NumPy and SciPy each have a pool of threads, and on matrices this small the two only collide.
@threadpool_limits.wrap(limits=1)
def algorithm_1(
    X: ArrayLike,
    Y: ArrayLike,
    theta1: float,
    theta2: float,
    start: Array,
    iterations: Collection[int],
    epsilon: float = 1e-8,
) -> dict[int, Array]:
    """The weights after each number of `iterations` of equation 6.

    W_t <- (X_tᵀX_t + θ1 D + θ2 D̿)⁻¹ (X_tᵀY + θ1 D W̄), where W̄ is the mean of the W_t,
    D_kk = 1 / (Σ_t ‖W_t^k − W̄^k‖² + ε) and D̿ = (W Wᵀ + εI)^(−1/2) / 2.

    The paper has no ε; without it both matrices are infinite. The work is done in `gene_basis`,
    which is exact for a `start` from `random_start`, and drops the rest of any other start.
    """
    images, genes = checked(X, Y)
    basis = gene_basis(genes)
    weights, targets = basis.T @ start, genes @ basis
    scans = images.transpose(1, 0, 2)
    kept = {}
    for iteration in range(1, max(iterations) + 1):
        mean = weights.mean(axis=0)
        pull = theta1 / (np.square(weights - mean).sum(axis=(0, 1)) + epsilon)
        penalty = theta2 / 2 * _inverse_root(weights.reshape(-1, len(pull)), epsilon)
        penalty[np.diag_indices(len(pull))] += pull
        weights = _penalised_fit(scans, targets, penalty, mean * pull)
        if iteration in iterations:
            kept[iteration] = basis @ weights
    return kept


def _inverse_root(rows: Array, epsilon: float) -> Array:
    """(rowsᵀ rows + εI)^(−1/2), from the eigenvectors of the smaller Gram matrix."""
    if len(rows) > rows.shape[1]:
        squares, vectors = np.linalg.eigh(rows.T @ rows)
        half = vectors / (np.maximum(squares, 0) + epsilon) ** 0.25
        return half @ half.T
    squares, vectors = np.linalg.eigh(rows @ rows.T)
    floor, roots = np.sqrt(epsilon), np.sqrt(np.maximum(squares, 0) + epsilon)
    part = (vectors / np.sqrt(floor * roots * (floor + roots))).T @ rows
    result = -(part.T @ part)
    result[np.diag_indices(len(result))] += 1 / floor
    return result


def _penalised_fit(scans: Array, targets: Array, penalty: Array, offset: Array) -> Array:
    """(X_tᵀX_t + penalty)⁻¹ (X_tᵀY + offsetᵀ) for every t, factorising the penalty only once."""
    times, patients, features = scans.shape
    root = cholesky(penalty, lower=True, check_finite=False)
    stacked = np.vstack([scans.reshape(-1, features), offset])
    whitened = solve_triangular(root, stacked.T, lower=True, check_finite=False).T
    design, anchor = whitened[: times * patients].reshape(scans.shape), whitened[times * patients :]
    kernel = design @ design.transpose(0, 2, 1) + np.eye(patients)
    solved = np.linalg.solve(kernel, targets - design @ anchor.T)
    weights = (anchor + solved.transpose(0, 2, 1) @ design).reshape(-1, features)
    weights = solve_triangular(root, weights.T, lower=True, trans="T", check_finite=False)
    return weights.T.reshape(times, -1, features)
