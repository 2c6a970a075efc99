"""Ridge regression written in terms of how alike two samples are.

A kernel here covers all samples, but whatever it has to estimate (means, spreads, a bandwidth)
comes from the rows `train` alone. See Rasmussen and Williams 2006, Gaussian Processes for Machine
Learning, chapters 2 and 4.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from radiobook.methods.ridge_stacks import kernel_weights, standardise_split


def standardised(X: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Each column in standard deviations from its mean over `train`."""
    return standardise_split(X.T, train, slice(None))[1].T


def linear_kernel(Z: np.ndarray) -> np.ndarray:
    """K = ZZ'/p, the mean product over p standardised columns. This gives `TunedRidge`."""
    return Z @ Z.T / Z.shape[1]


def gaussian_kernel(linear: np.ndarray, train: np.ndarray) -> np.ndarray:
    """K = exp(-d²/m), with d the distance under `linear` and m the median d² within `train`."""
    lengths = linear.diagonal()
    squared = (lengths[:, None] + lengths - 2 * linear).clip(0)
    typical = np.median(squared[np.ix_(train, train)][np.triu_indices(len(train), 1)])
    return np.exp(-squared / (typical or 1))


def with_labels(kernel: np.ndarray, labels: ArrayLike, train: np.ndarray) -> np.ndarray:
    """Add a kernel that is 1 for two samples with the same label, giving both equal variance."""
    codes = pd.factorize(np.asarray(labels))[0]
    same = ((codes[:, None] == codes) & (codes >= 0)).astype(float)
    return kernel / _variance(kernel, train) + same / _variance(same, train)


def kernel_predict(
    kernel: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """ŷ = mean + K_test,train (K_train + λI)^-1 (y - mean); K is centred, and λ tuned."""
    columns = kernel.take(train, axis=1)
    known, new = columns[train], columns[test]
    typical = known.mean(axis=0)
    for block in (known, new):
        block -= typical
        block -= block.mean(axis=1, keepdims=True)
    mean = y[train].mean()
    return mean + new @ kernel_weights(known, y[train] - mean)


def best_kernel(
    kernels: Mapping[str, np.ndarray],
    y: np.ndarray,
    splits: Iterable[tuple[np.ndarray, np.ndarray]],
) -> str:
    """The name of the kernel with the least squared error over the (train, test) `splits`."""
    errors = dict.fromkeys(kernels, 0.0)
    for train, test in splits:
        for name, kernel in kernels.items():
            errors[name] += np.sum((kernel_predict(kernel, y, train, test) - y[test]) ** 2)
    return min(errors, key=errors.__getitem__)


def membership(
    gene_sets: Mapping[str, Collection[str]], genes: Sequence[str], smallest: int, largest: int
) -> sparse.csr_array:
    """Sets x genes, 1 for a member, for the sets with `smallest` to `largest` measured genes."""
    column = {gene: position for position, gene in enumerate(genes)}
    found = (sorted(column[g] for g in members if g in column) for members in gene_sets.values())
    rows = [members for members in found if smallest <= len(members) <= largest]
    positions = [position for members in rows for position in members]
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(positions)), positions, starts), (len(rows), len(genes)))


def _variance(kernel: np.ndarray, train: np.ndarray) -> float:
    block = kernel[np.ix_(train, train)]
    return float(block.diagonal().mean() - block.mean()) or 1.0
