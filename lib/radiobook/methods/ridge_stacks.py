"""Many ridge regressions at once, each of which chooses its penalty from its training samples.

With Z the standardised genes (n x k) and y the centred outcome, the weights are

    w = (Z'Z + λI)^-1 Z'y = Z'(ZZ' + λI)^-1 y,

solved on whichever Gram matrix G is the smaller. λ maximises the restricted marginal likelihood
(MacKay 1992, Neural Computation 4:415), that is, it minimises

    (n - 1) log(y'y - y'Zw) + log det(I + G/λ).

One reduction of G to tridiagonal form gives both terms for every λ on a grid.
"""

import numpy as np
from scipy.linalg import lapack

# Candidate penalties per gene: the ratio of noise variance to the variance that the genes explain.
PENALTIES = np.logspace(-4, 3, 29)
# A batch of this many values stays in the processor's cache.
BATCH_VALUES = 400_000
# Up to this many samples, it does not pay to look at a kernel's rank.
MOST_FOR_DENSE = 400


def predict_subsets(
    by_gene: np.ndarray, subsets: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Fit one `TunedRidge` a subset on `train`, and predict `test`: subsets x test samples.

    `by_gene` is genes x samples. `y` is the training outcome, or one such row for each subset.
    """
    used, positions = np.unique(subsets, return_inverse=True)
    positions = positions.reshape(subsets.shape)
    rows = by_gene if len(used) == len(by_gene) else by_gene[used]
    known, new = standardise_split(rows, train, test)
    outcomes = np.broadcast_to(y, (len(subsets), len(train)))
    predictions = np.repeat(outcomes.mean(axis=1, keepdims=True), len(test), axis=1)
    step = max(1, BATCH_VALUES // (subsets.shape[1] * len(train)))
    for batch in (slice(start, start + step) for start in range(0, len(subsets), step)):
        centred = outcomes[batch] - predictions[batch, :1]
        weights, _ = fit_weights(known[positions[batch]], centred)
        predictions[batch] += (weights[:, None] @ new[positions[batch]])[:, 0]
    return predictions


def standardise_split(
    by_gene: np.ndarray, train: np.ndarray, test: np.ndarray | slice
) -> tuple[np.ndarray, np.ndarray]:
    """The `train` and `test` columns of genes x samples, scaled as `TunedRidge` scales them."""
    known = by_gene.take(train, axis=1)
    mean, scale = standardise_rows(known)
    new = by_gene[:, test] - mean
    new /= scale
    limit = np.sqrt(len(train))
    return known, new.clip(-limit, limit, out=new)


def random_subsets(n_genes: int, size: int, count: int, seed: int = 0) -> np.ndarray:
    """`count` rows of `size` distinct column positions, drawn evenly from `n_genes`."""
    rng = np.random.default_rng(seed)
    return np.array([rng.choice(n_genes, size, replace=False) for _ in range(count)])


def kernel_weights(kernel: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Dual weights (K + λI)^-1 y with λ tuned, for a centred kernel and a centred outcome."""
    penalties = PENALTIES * (kernel.diagonal().mean() or 1.0)
    if len(y) > MOST_FOR_DENSE:
        # A few genes give a kernel of low rank, whose factor stands in for them.
        factor, pivots, rank, _ = lapack.dpstrf(kernel, tol=1e-8 * penalties[0])
        if 0 < rank < len(y) / 2:
            genes = np.triu(factor[:rank])[None, :, pivots.argsort()]
            weights, penalty = _solve(genes @ genes.mT, genes @ y, y[None], penalties, dual=False)
            return (y - weights[0] @ genes[0]) / penalty[0]
    return _solve(kernel[None].copy(), y[None], y[None], penalties, dual=True)[0][0]


def ridge_weights(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The weights of a tuned ridge, for a centred outcome and columns that the caller scaled."""
    return fit_weights(np.ascontiguousarray(X.T)[None], y[None])[0][0]


def standardise_rows(genes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Standardise the last axis in place. A flat gene gets an infinite scale, and so no weight."""
    mean = genes.mean(axis=-1, keepdims=True)
    genes -= mean
    scale = np.sqrt(np.vecdot(genes, genes) / genes.shape[-1])[..., None]
    scale[scale <= 1e-12 * np.abs(mean)] = np.inf
    genes /= scale
    return mean, scale


def fit_weights(genes: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights and penalties for a stack of standardised genes x samples and centred outcomes."""
    _, size, n = genes.shape
    if size < n:
        moments = (genes @ y[..., None])[..., 0]
        return _solve(genes @ genes.mT, moments, y, PENALTIES * size, dual=False)
    duals, penalty = _solve(genes.mT @ genes, y, y, PENALTIES * size, dual=True)
    return (genes @ duals[..., None])[..., 0], penalty


def _solve(
    grams: np.ndarray, right: np.ndarray, y: np.ndarray, penalties: np.ndarray, dual: bool
) -> tuple[np.ndarray, np.ndarray]:
    """(G + λI)^-1 right at the most likely λ, and that λ, for a stack. Overwrites `grams`."""
    quadratic, log_determinant = _along_penalties(grams, right, penalties)
    residual = quadratic * penalties if dual else np.vecdot(y, y)[:, None] - quadratic
    loss = (y.shape[1] - 1) * np.log(residual.clip(np.finfo(float).tiny)) + log_determinant
    chosen = penalties[loss.argmin(axis=1)]
    diagonal = np.arange(grams.shape[1])
    grams[:, diagonal, diagonal] += chosen[:, None]
    solutions = [
        lapack.dposv(gram.T, side, lower=True, overwrite_a=True)[1]
        for gram, side in zip(grams, right, strict=True)
    ]
    return np.array(solutions), chosen


def _along_penalties(
    grams: np.ndarray, right: np.ndarray, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """b'(G + λI)^-1 b and log det(I + G/λ), each stack x penalties.

    Bordering G with b makes the reduction turn b into the first axis. The first quantity is then
    |b|² over the first pivot of the tridiagonal matrix, and the determinant is the pivots' product.
    """
    count, size, _ = grams.shape
    diagonals, couplings = np.empty((size + 1, count, 1)), np.zeros((size + 1, count, 1))
    bordered = np.zeros((size + 1, size + 1), order="F")
    for index in range(count):
        bordered[1:, 0], bordered[1:, 1:] = right[index], grams[index].T
        _, diagonals[:, index, 0], couplings[:-1, index, 0], _, _ = lapack.dsytrd(
            bordered, lower=True, lwork=16 * (size + 1), overwrite_a=True
        )
    couplings **= 2
    pivots = diagonals[1:] + penalties
    for row in range(size - 2, -1, -1):
        pivots[row] -= couplings[row + 1] / pivots[row + 1]
    return couplings[0] / pivots[0], np.log(pivots).sum(axis=0) - size * np.log(penalties)
