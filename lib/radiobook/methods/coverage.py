"""From the longitudinal model's weights to candidate genes (Qian et al. 2016)."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from radiobook.choices import WeightSummary


def overall_weights(weights: NDArray[np.float64], summary: WeightSummary) -> NDArray[np.float64]:
    """Time points × genes, from weights of time points × genes × features.

    `signed` is equation 7, Σ_i W_t(i, j), in which weights of opposite sign cancel.
    `magnitude` is √Σ_i W_t(i, j)².
    """
    if summary not in ("signed", "magnitude"):
        raise ValueError(f"The summary must be 'signed' or 'magnitude', not {summary!r}.")
    return weights.sum(axis=2) if summary == "signed" else np.linalg.norm(weights, axis=2)


def in_top(weights: NDArray[np.float64], summary: WeightSummary, top: int) -> NDArray[np.bool_]:
    """Whether each gene is among the `top` by overall weight, averaged over time.

    A gene with no weight at all is never among them.
    """
    score = overall_weights(weights, summary).mean(axis=0)
    score[~weights.any(axis=(0, 2))] = -np.inf
    chosen = np.zeros(len(score), dtype=bool)
    chosen[np.argsort(-score, kind="stable")[:top]] = True
    return chosen & np.isfinite(score)


def coverage(
    fits: Iterable[NDArray[np.float64]], summary: WeightSummary, top: int
) -> NDArray[np.float64]:
    """The share of `fits`, one array of weights each, that have each gene among their `top`."""
    return np.mean([in_top(weights, summary, top) for weights in fits], axis=0)
