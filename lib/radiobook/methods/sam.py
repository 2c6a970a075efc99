"""Significance analysis of microarrays for a quantitative outcome (Tusher et al. 2001).

The score is d = b / (s + s0): b is the slope of a gene's expression on the outcome, s its
standard error, and s0 a constant that stops quiet genes from scoring high. Definitions follow the
samr package.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import ArrayLike

from radiobook.methods.ranking import ColumnSelector
from radiobook.methods.ranks import sorted_medians

_DELTAS = 50
_BLOCK_PERMUTATIONS = 32
_KEPT_NULL_SCORES = 250_000_000  # 1 GB


@dataclass(frozen=True)
class SAMScores:
    """Each gene's slope, its standard error and its score, and the shared s0."""

    slope: np.ndarray
    error: np.ndarray
    s0: float
    d: np.ndarray


@dataclass(frozen=True)
class SAMResult:
    """Scores, and what permuting the outcome says about them.

    Attributes:
        scores: As `sam_scores` gives them.
        expected: For each gene, the mean null score at its rank.
        q: For each gene, the lowest false discovery rate at which it is called.
        pi0: The estimated share of genes with no association. Luck can take it above 1.
        deltas: For each threshold: genes called, median false calls, FDR and the two cuts.
    """

    scores: SAMScores
    expected: np.ndarray
    q: np.ndarray
    pi0: float
    deltas: pd.DataFrame


def sam_scores(X: ArrayLike, y: ArrayLike) -> SAMScores:
    """Score every column of `X` (samples × genes) against `y`."""
    return _scores(*_centred(X, y))


def sam(X: ArrayLike, y: ArrayLike, permutations: int = 1000, seed: int = 0) -> SAMResult:
    """Score every gene, and estimate false discovery rates from random permutations of `y`."""
    outcomes = np.tile(np.asarray(y, dtype=float), (permutations, 1))
    return sam_against(X, y, np.random.default_rng(seed).permuted(outcomes, axis=1))


def sam_against(X: ArrayLike, y: ArrayLike, permuted: np.ndarray) -> SAMResult:
    """`sam` with given permutations of `y`, one a row."""
    genes, outcome = _centred(X, y)
    scores = _scores(genes, outcome)
    null = _SortedNull(genes, permuted - permuted.mean(axis=1, keepdims=True), scores.s0)
    order = np.argsort(scores.d, kind="stable")
    ordered = scores.d[order]

    # The first reading gives the expected scores, and places the null's quartiles roughly.
    stride = int(np.sqrt(len(ordered)))
    expected, rough = np.zeros(len(ordered)), np.zeros((2, len(ordered[::stride])), dtype=int)
    for block in null:
        expected += _column_sums(block)
        rough += _count_below(block, ordered[::stride], ordered[::stride]).sum(axis=1)
    expected /= len(permuted)

    gap = ordered - expected
    deltas = np.linspace(0, np.sqrt(np.abs(gap).max()), _DELTAS) ** 2
    # On each side, everything from the first rank whose gap exceeds delta is called.
    reach_up = np.maximum.accumulate(np.where(expected > 0, gap, -np.inf))
    reach_down = np.maximum.accumulate(np.where(expected < 0, -gap, -np.inf)[::-1])
    up = len(gap) - np.searchsorted(reach_up, deltas, side="right")
    down = len(gap) - np.searchsorted(reach_down, deltas, side="right")
    upper_cut = np.append(ordered, np.inf)[len(gap) - up]
    lower_cut = np.append(-np.inf, ordered)[down]

    # The second counts null scores beyond the cuts, and under the scores near each quartile.
    quartiles = np.round(np.array([[0.25], [0.75]]) * (len(permuted) * len(ordered) - 1))
    starts = np.maximum(np.sum(rough <= quartiles, axis=1) - 1, 0) * stride
    padded = np.append(ordered, np.full(stride, np.inf))
    near = [padded[start : start + stride] for start in starts]
    lower, upper = np.hstack([[lower_cut, upper_cut], near])
    counts = np.hstack([_count_below(block, lower, upper) for block in null])
    at_cuts, at_quartiles = np.split(counts, [_DELTAS], axis=2)
    beyond = len(ordered) - at_cuts[1] + at_cuts[0]
    first, last = starts + np.sum(at_quartiles.sum(axis=1) <= quartiles, axis=1)
    pi0 = float(2 * (max(last - first, 0) / len(ordered)))
    false_calls, called = pi0 * np.median(beyond, axis=0), up + down
    fdr = np.divide(false_calls, called, out=np.full(_DELTAS, np.nan), where=called > 0)

    # Calls are nested, so a gene called at k thresholds is called at the k smallest.
    thresholds_passed = np.searchsorted(deltas, np.maximum(reach_up, reach_down[::-1]))
    q = np.fmin.accumulate(np.append(1.0, fdr))[thresholds_passed]
    rank = np.argsort(order)
    table = {"delta": deltas, "called": called, "false_calls": false_calls, "fdr": fdr}
    table |= {"lower_cut": lower_cut, "upper_cut": upper_cut}
    return SAMResult(scores, expected[rank], q[rank], pi0, pd.DataFrame(table))


class SAMSelector(ColumnSelector):
    """Keep the genes that SAM calls at `fdr`, and at least the `min_genes` with the highest |d|.

    With `fdr=None` it keeps just the top `min_genes`, and needs no permutations. After `fit`,
    `selected_` holds the columns and `n_called_` how many passed the FDR.
    """

    def __init__(
        self, fdr: float | None = 0.01, min_genes: int = 20, permutations: int = 1000, seed: int = 0
    ) -> None:
        self.fdr = fdr
        self.min_genes = min_genes
        self.permutations = permutations
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.fdr is None:
            d = sam_scores(X, y).d
            called = np.zeros(len(d), dtype=bool)
        else:
            result = sam(X, y, self.permutations, self.seed)
            d, called = result.scores.d, result.q <= self.fdr
        self.n_called_ = int(called.sum())
        size, count = np.abs(d), min(max(self.n_called_, self.min_genes, 1), len(d))
        likely = np.flatnonzero(called | (size >= np.partition(size, -count)[-count]))
        order = likely[np.lexsort((-size[likely], ~called[likely]))]
        self.selected_ = order[: max(self.n_called_, self.min_genes)]
        return self


def _centred(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    genes, outcome = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    if len(outcome) < 4 or len(outcome) != len(genes):
        raise ValueError(
            "SAM needs at least 4 samples with an outcome, also in each training fold."
        )
    # Subtracting a sample first makes a constant gene exactly zero.
    with np.errstate(invalid="ignore"):
        genes = genes - genes[0]
        means = genes.mean(axis=0)
    if not (np.isfinite(means).all() and np.isfinite(outcome).all()):
        raise ValueError("SAM needs complete data: drop or fill the missing values first.")
    if not np.ptp(outcome) or not (means.any() or genes.any()):
        raise ValueError(
            "SAM needs an outcome and at least one gene that vary between samples, also within "
            "each training fold. Check whether nearly all the samples have the same value."
        )
    genes -= means
    return genes, outcome - outcome.mean()


@njit(cache=True, error_model="numpy")
def _standard_error(slope: np.ndarray, spread: np.ndarray, freedom: np.floating) -> np.ndarray:
    """s = sqrt((Sxx / Syy − b²) / (n − 2)), where `spread` is Sxx / Syy, in their precision."""
    error = np.empty_like(slope)
    for gene in range(len(slope)):
        variance = spread[gene] - slope[gene] * slope[gene]
        error[gene] = np.sqrt(variance / freedom) if variance > 0 else 0
    return error


def _scores(genes: np.ndarray, outcome: np.ndarray) -> SAMScores:
    syy = outcome @ outcome
    slope = outcome @ genes / syy
    spread = np.einsum("ij,ij->j", genes, genes) / syy
    error = _standard_error(slope, spread, np.float64(len(outcome) - 2))
    s0 = _fudge_factor(slope, error)
    return SAMScores(slope, error, s0, slope / (error + s0))


def _fudge_factor(slope: np.ndarray, error: np.ndarray) -> float:
    """The quantile of s, in steps of 5%, that makes the spread of d least dependent on s."""
    varying = error > 0
    slope, error = slope[varying], error[varying]
    if len(error) < 500:  # Too few for 100 bins.
        return float(np.quantile(error, 0.05)) if len(error) else 1.0
    order = np.argsort(error)
    slope, error = slope[order], error[order]
    candidates = np.quantile(error, np.linspace(0, 1, 21))
    trials = np.append(0, candidates[1:])[:, None]
    edges = np.quantile(error, np.linspace(0, 1, 101))[1:-1]
    bounds = np.unique([0, *np.searchsorted(error, edges, side="right"), len(error)])
    sizes, spreads = np.diff(bounds), np.empty((len(bounds) - 1, len(trials)))
    for size in np.unique(sizes):  # Bins of one size are done together.
        members = bounds[:-1][sizes == size, None, None] + np.arange(size)
        d = slope[members] / (error[members] + trials)
        d -= sorted_medians(d)[..., None]
        spreads[sizes == size] = sorted_medians(np.abs(d, out=d))
    return float(candidates[np.argmin(np.std(spreads, axis=0) / np.mean(spreads, axis=0))])


class _SortedNull:
    """Sorted scores of each permutation, in blocks. Single precision is ample to count them.

    Blocks past the memory allowance are computed again on each reading.
    """

    def __init__(self, genes: np.ndarray, permuted: np.ndarray, s0: float) -> None:
        syy = permuted[0] @ permuted[0]
        self.spread = (np.einsum("ij,ij->j", genes, genes) / syy).astype(np.float32)
        self.genes, self.weights = genes.astype(np.float32), (permuted / syy).astype(np.float32)
        self.s0 = np.float32(s0)
        rows = min(len(permuted), _KEPT_NULL_SCORES // genes.shape[1])
        self.kept = self._sorted_scores(self.weights[:rows])

    def __iter__(self) -> Iterator[np.ndarray]:
        yield from _blocks(self.kept)
        for weights in _blocks(self.weights[len(self.kept) :]):
            yield self._sorted_scores(weights)

    def _sorted_scores(self, weights: np.ndarray) -> np.ndarray:
        slopes = weights @ self.genes
        for row in slopes:
            row /= _standard_error(row, self.spread, np.float32(len(self.genes) - 2)) + self.s0
            row.sort()
        return slopes


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(rows, range(_BLOCK_PERMUTATIONS, len(rows), _BLOCK_PERMUTATIONS))


@njit(cache=True)
def _column_sums(block: np.ndarray) -> np.ndarray:
    """In double precision, which NumPy would reach through a copy."""
    sums = np.zeros(block.shape[1])
    for row in block:
        for gene in range(len(sums)):
            sums[gene] += row[gene]
    return sums


def _count_below(block: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """Values of each sorted row that are < `lower`, and that are ≤ `upper`: 2 × rows × cuts."""
    cuts = np.array([lower, upper], dtype=block.dtype)
    cuts[1] = np.nextafter(cuts[1], np.inf)
    return _places(block, cuts)


@njit(cache=True)
def _places(rows: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """`searchsorted` in each row. All the cuts are bisected in step, so none waits for a branch."""
    places = np.zeros((len(cuts), len(rows), cuts.shape[1]), np.int64)
    for number in range(len(rows)):
        for side in range(len(cuts)):
            row, place, width = rows[number], places[side, number], rows.shape[1]
            while width:
                half = (width + 1) // 2
                for k in range(len(place)):
                    place[k] += half * (row[np.uint64(place[k] + half - 1)] < cuts[side, k])
                width -= half
    return places
