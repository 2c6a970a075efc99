"""How strong a signal had to be for these samples to show it, found by planting one."""

from bisect import bisect_left

import numpy as np
import pandas as pd

from radiobook.methods.scaling import standardised
from radiobook.validation.audit_covariates import residuals
from radiobook.validation.audit_shuffles import LEVEL, ShuffleTest, out_of_fold
from radiobook.validation.nulls import permutation_p

SHARES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
TRIALS, POWER = 30, 0.8


def detectable_share(
    test: ShuffleTest, values: np.ndarray, size: int, weights: pd.Series | None
) -> float:
    """The least share of the outcome's variance at which `test` finds a signal four times in five.

    The real outcomes are dealt out again, so that their order follows a signal plus noise. The
    signal is the sum of the genes in `values` by their `weights`, or else the mean of `size` that
    move together. The result is NaN if no share is enough, as when a batch fixes the outcome.
    """
    genes = standardised(values)
    if test.design is not None:
        genes = residuals(genes.T, test.design).T
    sums = _programmes(genes, size, test.seed) if weights is None else weights.to_numpy()[None]
    signals = standardised(genes @ sums.T).T
    noise = np.random.default_rng([test.seed, 3]).normal(size=(TRIALS, signals.shape[1]))
    ranked = np.lexsort((test.outcome.target(test.orders[0]), test.strata))

    def is_found(share: float) -> bool:
        traits = np.sqrt(share) * signals + np.sqrt(1 - share) * noise
        orders = np.array([ranked[np.lexsort((trait, test.strata)).argsort()] for trait in traits])
        scores = test.scores(orders, out_of_fold(test.model, test.folds, orders, test.genes))
        passed = [permutation_p(score, test.null) <= LEVEL for score in scores.mean(axis=1)]
        return bool(np.mean(passed) >= POWER)

    return (*SHARES, np.nan)[bisect_left(SHARES, True, key=is_found)]


def _programmes(genes: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Trials x genes: ±1 for a random gene and those that move most closely with it, else 0."""
    starts = np.random.default_rng([seed, 2]).integers(genes.shape[1], size=TRIALS)
    likeness = genes[:, starts].T @ genes
    strength = np.abs(likeness)
    return np.sign(likeness) * (strength >= np.partition(strength, -size)[:, [-size]])
