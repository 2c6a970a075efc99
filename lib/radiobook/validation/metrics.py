"""Measures of prediction. Each takes (measured, predicted), and is NaN where it is undefined.

One that takes an `axis` can score many rows at once.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from radiobook.errors import InputError
from radiobook.methods.ranks import midranks

Metric = Callable[[np.ndarray, np.ndarray], float]


def rmse(y: np.ndarray, predicted: np.ndarray, axis: int | None = None) -> Any:
    """Root mean squared error."""
    return _plain(np.sqrt(np.mean((y - predicted) ** 2, axis)))


def mae(y: np.ndarray, predicted: np.ndarray, axis: int | None = None) -> Any:
    """Mean absolute error."""
    return _plain(np.mean(np.abs(y - predicted), axis))


def r2(y: np.ndarray, predicted: np.ndarray, axis: int | None = None) -> Any:
    """1 − MSE / var(y): zero for the mean, and negative for anything worse."""
    spread = np.var(y, axis)
    return _plain(1 - np.mean((y - predicted) ** 2, axis) / np.where(spread, spread, np.nan))


def within_ten_percent(y: np.ndarray, predicted: np.ndarray, axis: int | None = None) -> Any:
    """Share of predictions within ±10% of the measured value (Torres-Roca et al. 2005)."""
    return _plain(np.mean(np.abs(predicted - y) <= 0.1 * np.abs(y), axis))


def accuracy(y: np.ndarray, predicted: np.ndarray, axis: int | None = None) -> Any:
    """Share of classes called correctly."""
    return _plain(np.mean(y == predicted, axis))


def balanced_accuracy(y: np.ndarray, predicted: np.ndarray) -> float:
    """Mean accuracy within each class, so that naming the larger of two classes scores 0.5."""
    recalls = [np.mean(predicted[y == label] == label) for label in np.unique(y)]
    return float(np.mean(recalls)) if len(recalls) > 1 else np.nan


def auc(y: np.ndarray, score: np.ndarray) -> float:
    """Chance that a sample of class 1 scores above one of class 0; ties count half."""
    positive = np.asarray(y) == 1
    n_positive, n_negative = positive.sum(), (~positive).sum()
    if not n_positive or not n_negative:
        return np.nan
    wins = midranks(score)[positive].sum() - n_positive * (n_positive + 1) / 2
    return float(wins / (n_positive * n_negative))


def spearman(y: np.ndarray, predicted: np.ndarray) -> float:
    """Rank correlation."""
    if not np.ptp(y) or not np.ptp(predicted):
        return np.nan
    return float(np.corrcoef(midranks(y), midranks(predicted))[0, 1])


def concordance(y: np.ndarray, risk: np.ndarray) -> float:
    """Harrell's C for y = (time, event): the chance that the earlier death had the higher risk."""
    # Imported here so that chapters without survival do not load Numba.
    from radiobook.methods.concordance import harrell_c

    time, event = np.asarray(y, dtype=float).T
    return harrell_c(time, event, np.asarray(risk, dtype=float))


LOWER_IS_BETTER = (rmse, mae)
_WITH_AXIS: tuple[Any, ...] = (rmse, mae, r2, within_ten_percent, accuracy)


def of_rows(metric: Any, y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """The metric of each row of `predicted`, against the same row of `y`."""
    if metric in _WITH_AXIS and y.ndim == 2:
        return metric(y, predicted, axis=1)
    return np.array([metric(*pair) for pair in zip(y, predicted, strict=True)])


def higher_is_better(metric: Metric, y: np.ndarray) -> bool:
    """Whether any `metric` is a score or a loss: does it put a perfect prediction above others?"""
    if metric in LOWER_IS_BETTER:
        return False
    random = np.random.default_rng(0)
    orders = [np.arange(len(y)), *(random.permutation(len(y)) for _ in range(10))]
    if y.ndim == 2 and y.shape[1] == 2:
        # A risk and a predicted time run opposite ways, so only concordance is beyond doubt.
        risks = [-y[order, 0] for order in orders]
        with suppress(ValueError, TypeError):
            if all(np.isclose(metric(y, risk), concordance(y, risk)) for risk in risks):
                return True
    else:
        # A metric of two classes may want their labels, or the chance of the second.
        for perfect in (y.ravel(), np.unique(y.ravel(), return_inverse=True)[1].astype(float)):
            with suppress(ValueError, TypeError), np.errstate(all="ignore"):
                best, *others = (float(metric(y, perfect[order])) for order in orders)
                signs = {
                    np.sign(best - other)
                    for other in others
                    if not np.isclose(best, other, rtol=1e-9, atol=1e-12)
                }
                if signs in ({1}, {-1}):
                    return signs == {1}
    raise InputError(
        f"It is not clear whether a higher {getattr(metric, '__name__', 'metric')} is better. "
        "Give greater_is_better=True for a score, or greater_is_better=False for a loss."
    )


def _plain(score: Any) -> Any:
    return score if np.ndim(score) else float(score)
