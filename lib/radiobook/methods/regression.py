"""The ordinary model of a few covariates: linear, logistic or Cox, with no tuned penalty."""

from collections.abc import Callable

import numpy as np
import scipy
from scipy.special import expit

from radiobook.methods.scaling import scaled

# Too small to move an estimate, but it keeps one finite when a level has no event.
STEADYING = 1e-3

Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]


def linear_predictor(design: np.ndarray, train: np.ndarray, y: np.ndarray, kind: str) -> np.ndarray:
    """Fit on the rows `train`, whose outcome is `y`, and predict every row of `design`.

    `kind` is "continuous", "binary" (log odds) or "survival" (log hazard, with Breslow's ties).
    """
    table = np.column_stack([np.ones(len(design)), scaled(design, like=design[train])])
    known = table[train]
    if kind == "continuous":
        return table @ np.linalg.lstsq(known, y)[0]
    loss = _logistic(y) if kind == "binary" else _cox(*y.T)

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = loss(known @ weights)
        return value + STEADYING * weights @ weights / 2, slope @ known + STEADYING * weights

    start = np.zeros(table.shape[1])
    return table @ scipy.optimize.minimize(objective, start, jac=True, method="L-BFGS-B").x


def _logistic(y: np.ndarray) -> Loss:
    return lambda score: (np.logaddexp(0, score).sum() - y @ score, expit(score) - y)


def _cox(time: np.ndarray, event: np.ndarray) -> Loss:
    moment = np.unique(time, return_inverse=True)[1]
    deaths = np.bincount(moment, event)

    def loss(score: np.ndarray) -> tuple[float, np.ndarray]:
        score = (score - score.max()).clip(-500)
        risk = np.exp(score)
        at_risk = np.bincount(moment, risk)[::-1].cumsum()[::-1]
        expected = risk * (deaths / at_risk).cumsum()[moment]
        return deaths @ np.log(at_risk) - event @ score, expected - event

    return loss
