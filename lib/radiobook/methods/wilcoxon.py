"""The Wilcoxon rank-sum test for many genes at once, exact even when values are tied."""

from functools import lru_cache
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import validate_data

# Beyond this many samples counting is slow, and the normal approximation is close.
LARGEST_EXACT = 50


def rank_sum_p(values: ArrayLike, in_group: ArrayLike) -> NDArray[np.float64]:
    """Two-sided p-value of each column of `values`, comparing `in_group` with the other rows.

    With S the sum of one group's ranks, p = min(1, 2 min(P(S ≤ s), P(S ≥ s))) over all ways to
    choose the group (Wilcoxon 1945). Tied values share their mean rank. Above `LARGEST_EXACT`
    samples, S is taken as normal, with corrections for ties and continuity.
    """
    group = np.asarray(in_group, dtype=bool)
    table = np.asarray(values, dtype=float)
    if len(table) != len(group):
        raise ValueError(f"There are {len(table)} samples but {len(group)} labels.")
    if group.all() or not group.any():
        raise ValueError("The rank-sum test needs samples in both groups.")
    if np.isnan(table).any():
        raise ValueError("The rank-sum test cannot rank missing values.")
    table = table.reshape(len(group), -1)
    if len(group) > LARGEST_EXACT:
        first, second = (np.ascontiguousarray(table[rows].T) for rows in (group, ~group))
        first.sort()
        second.sort()
        return 2 * ndtr(-_normal_scores(first, second))
    smaller = group if 2 * group.sum() <= len(group) else ~group
    return _exact_p(np.ascontiguousarray(table.T), smaller)


def chance_rate(first: int, second: int, threshold: float) -> float:
    """Share of untied null genes with p < `threshold`, for groups of these sizes.

    Few samples allow only a few distinct p-values, so the share is less than the threshold.
    """
    if first + second > LARGEST_EXACT:
        return threshold
    probability = rank_sum_distribution(first, second)
    return float(probability[_two_sided(probability) < threshold].sum())


def rank_sum_distribution(first: int, second: int) -> NDArray[np.float64]:
    """P(U = u) for u = 0 to first × second, where U is the rank sum minus its least value."""
    probability = _sum_distribution(np.arange(first + second), first)
    return probability[first * (first - 1) // 2 :]


class WilcoxonSelector(SelectorMixin, BaseEstimator):
    """Keep the genes whose rank-sum p-value between two classes is below `threshold`.

    A small training fold may allow no such p-value, so the best `at_least` are always kept.
    """

    def __init__(self, threshold: float = 0.005, at_least: int = 1) -> None:
        self.threshold = threshold
        self.at_least = at_least

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, labels = validate_data(self, X, y)
        classes = np.unique(labels)
        if len(classes) != 2:
            raise ValueError(f"The rank-sum test compares two groups, not {len(classes)}.")
        self.pvalues_ = rank_sum_p(values, labels == classes[1])
        self.support_ = self.pvalues_ < self.threshold
        if self.support_.sum() < self.at_least:
            self.support_[np.argsort(self.pvalues_, kind="stable")[: self.at_least]] = True
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        return self.support_


@njit(cache=True)
def _normal_scores(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """|z| of each gene's rank sum, from one merge of its sorted row in each group."""
    n1, n2 = first.shape[1], second.shape[1]
    n, z = n1 + n2, np.zeros(len(first))
    for gene in range(len(first)):
        a, b = first[gene], second[gene]
        i = j = 0
        u = ties = 0.0
        while i + j < n:
            value = a[i] if j == n2 or (i < n1 and a[i] < b[j]) else b[j]
            i_below, j_below = i, j
            while i < n1 and a[i] == value:
                i += 1
            while j < n2 and b[j] == value:
                j += 1
            u += (i - i_below) * (j + j_below) / 2
            tied = i - i_below + j - j_below
            ties += tied**3 - tied
        excess = abs(u - n1 * n2 / 2) - 0.5
        if excess > 0:
            z[gene] = excess / np.sqrt(n1 * n2 / 12 * (n + 1 - ties / (n * (n - 1))))
    return z


def _sum_distribution(scores: NDArray[np.int64], size: int) -> NDArray[np.float64]:
    """Distribution of the sum of `size` of the ascending integer `scores`, drawn at random."""
    ways = np.zeros((size + 1, scores[len(scores) - size :].sum() + 1))
    _count_ways(scores, ways)
    return ways[size] / ways[size].sum()


@njit(cache=True)
def _count_ways(scores: NDArray[np.int64], ways: NDArray[np.float64]) -> None:
    """Fill in how many choices of so many scores (rows) have each sum (columns)."""
    size, largest = ways.shape[0] - 1, ways.shape[1] - 1
    ways[0, 0] = 1.0
    for seen, score in enumerate(scores):
        for taken in range(min(seen + 1, size), 0, -1):
            for total in range(score, min(taken * score, largest) + 1):
                ways[taken, total] += ways[taken - 1, total - score]


def _two_sided(probability: NDArray[np.float64]) -> NDArray[np.float64]:
    smaller_tail = np.minimum(np.cumsum(probability), np.cumsum(probability[::-1])[::-1])
    return np.minimum(2 * smaller_tail, 1.0)


@lru_cache(maxsize=4096)  # Every shuffle and fold meets much the same ties.
def _p_of_each_sum(ranks: tuple[int, ...], size: int) -> NDArray[np.float64]:
    return _two_sided(_sum_distribution(np.array(ranks), size))


def _exact_p(genes: NDArray[np.float64], group: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Genes with the same pattern of ties have the same null distribution: count it once."""
    ranks, patterns = np.empty(genes.shape, np.int64), np.zeros(len(genes), np.int64)
    _fill_ranks(genes, ranks, patterns)
    sums, p, order = ranks[:, group].sum(axis=1), np.empty(len(genes)), np.argsort(patterns)
    size = int(group.sum())
    for alike in np.split(order, np.flatnonzero(np.diff(patterns[order])) + 1) if len(p) else ():
        p[alike] = _p_of_each_sum(tuple(sorted(ranks[alike[0]].tolist())), size)[sums[alike]]
    return p


@njit(cache=True)
def _fill_ranks(genes: np.ndarray, ranks: np.ndarray, patterns: np.ndarray) -> None:
    """Twice the mean rank, which is a whole number even among ties, and a bit for each rank."""
    count, samples = genes.shape
    for gene in range(count):
        for sample in range(samples):
            below = equal = 0
            for other in range(samples):
                below += genes[gene, other] < genes[gene, sample]
                equal += genes[gene, other] == genes[gene, sample]
            ranks[gene, sample] = 2 * below + equal + 1
            patterns[gene] |= 1 << below
