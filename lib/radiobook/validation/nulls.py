"""What a procedure reports when the outcome has nothing to do with the data."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from radiobook.cores import spread_or_send
from radiobook.methods.folds import group_codes


def shuffled_null(
    procedure: Callable[[np.ndarray], Any],
    y: ArrayLike,
    shuffles: int,
    seed: int = 0,
    *,
    groups: ArrayLike | None = None,
    within: ArrayLike | None = None,
) -> np.ndarray:
    """Run `procedure` on `shuffles` permutations of `y`, and stack what it returns.

    The procedure must hold every step that sees the outcome, selection included.

    Args:
        procedure: Takes a shuffled outcome.
        y: The outcome, or anything else with a row for each sample.
        shuffles: How many permutations to run.
        seed: Fixes them.
        groups: A label for each sample, such as its patient. Groups trade outcomes whole. If each
            has one outcome, any two may trade; otherwise only those of one size.
        within: A label for each sample, such as its batch. Outcomes move only under one label.
    """
    values = np.asarray(y)
    if groups is None and within is None:
        random = np.random.default_rng(seed)
        outcomes = [random.permutation(values) for _ in range(shuffles)]
    else:
        outcomes = list(values[_orders(values, groups, within, shuffles, seed)])
    return np.array(spread_or_send(procedure, outcomes))


def shuffle_groups(
    groups: np.ndarray, count: int, seed: int = 0, within: ArrayLike | None = None
) -> np.ndarray:
    """`count` orders of the samples, in which groups of one size trade places and mix within.

    Shuffling single samples would treat a patient's replicates as independent, and make the null
    too narrow (Winkler et al. 2015, NeuroImage 123:253). No sample leaves its label in `within`.
    """
    rng = np.random.default_rng([seed, 1])
    strata = _strata(within, len(groups))
    alike: dict[tuple[int, ...], list[np.ndarray]] = {}
    for rows in _members(groups, strata):
        alike.setdefault(tuple(strata[rows]), []).append(rows)
    orders = np.empty((count, len(groups)), dtype=int)
    for pattern in sorted(alike):
        members = np.array(alike[pattern])
        for order in orders:
            mixed = rng.permuted(rng.permutation(members), axis=1)
            by_stratum = np.argsort(strata[mixed], axis=1, kind="stable")
            order[members] = np.take_along_axis(mixed, by_stratum, axis=1)
    return orders


def permutation_p(observed: float, null: ArrayLike, greater: bool = True) -> float:
    """(1 + null results at least as extreme) / (1 + null results), which is never zero.

    See Phipson and Smyth 2010. Set `greater=False` for an error, where lower is more extreme.
    """
    draws = np.asarray(null, dtype=float)
    if np.isnan(observed):
        return np.nan
    # A failed draw counts against the result, and rounding must not break a tie in its favour.
    weaker = (draws < observed if greater else draws > observed) & ~np.isclose(
        draws, observed, rtol=1e-9, atol=0
    )
    return float((1 + np.sum(~weaker)) / (1 + len(draws)))


def _orders(
    y: np.ndarray, groups: ArrayLike | None, within: ArrayLike | None, count: int, seed: int
) -> np.ndarray:
    """For each shuffle, the sample whose outcome each sample takes."""
    codes, strata = group_codes(groups, len(y)), _strata(within, len(y))
    first = np.unique(codes, return_index=True)[1]
    if (y == y[first[codes]]).all() and (strata == strata[first[codes]]).all():
        return first[shuffle_groups(np.arange(len(first)), count, seed, strata[first])][:, codes]
    return shuffle_groups(codes, count, seed, strata)


def _strata(within: ArrayLike | None, samples: int) -> np.ndarray:
    return np.zeros(samples, dtype=int) if within is None else pd.factorize(np.asarray(within))[0]


def _members(groups: np.ndarray, strata: np.ndarray) -> list[np.ndarray]:
    """Each group's rows, in order of stratum."""
    rows = np.lexsort((strata, groups))
    return np.split(rows, np.flatnonzero(np.diff(groups[rows])) + 1)
