"""Out-of-fold predictions, and their scores with intervals."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from radiobook.cores import spread_or_send
from radiobook.errors import InputError
from radiobook.validation.folds import Folds
from radiobook.validation.intervals import Estimate, resamples
from radiobook.validation.metrics import Metric, higher_is_better, of_rows

BLOCK_VALUES = 200_000


@dataclass(frozen=True)
class HeldOut:
    """Each sample's prediction by a model that did not train on it.

    Attributes:
        y: The measured outcome.
        predictions: Repeats × samples.
        folds: The splits that gave them.
        kept: Whatever `keep` took from each fitted model, in the order of `folds`.
    """

    y: np.ndarray
    predictions: np.ndarray
    folds: Folds
    kept: list[Any] = field(default_factory=list)

    def averaged(self) -> HeldOut:
        """The same, with each sample's predictions averaged into a single repeat."""
        return replace(self, predictions=self.predictions.mean(axis=0, keepdims=True))

    def value(self, metric: Metric) -> float:
        """The metric, averaged over repeats."""
        return float(np.mean([metric(self.y, repeat) for repeat in self.predictions]))

    def score(self, metric: Metric) -> Estimate:
        """The metric with a 95% interval that reflects the number of samples.

        Each bootstrap draw resamples the samples (or their groups) and uses one repeat, so the
        interval covers the luck of the samples and the luck of the split.
        """
        return Estimate.of_draws(self._draws(metric), self.value(metric))

    def gain_over(
        self, other: HeldOut, metric: Metric, greater_is_better: bool | None = None
    ) -> Estimate:
        """How much better this is than `other`, paired by sample. Positive is always better.

        Which way is better is found by trying the metric on a perfect prediction. If that leaves a
        doubt, an error asks for `greater_is_better`.
        """
        if not np.array_equal(self.y, other.y):
            raise ValueError("A paired comparison needs the same samples in the same order.")
        if greater_is_better is None:
            greater_is_better = higher_is_better(metric, self.y)
        sign = 1 if greater_is_better else -1
        paired = replace(other, folds=self.folds)
        return Estimate.of_draws(
            sign * (self._draws(metric) - paired._draws(metric)),
            sign * (self.value(metric) - other.value(metric)),
        )

    def _draws(self, metric: Metric) -> np.ndarray:
        draws = list(resamples(self.folds.groups))
        scores, lengths = np.empty(len(draws)), np.array([len(rows) for rows in draws])
        for length in np.unique(lengths):  # Groups make draws of several lengths.
            alike = np.flatnonzero(lengths == length)
            for block in np.array_split(alike, 1 + len(alike) * length // BLOCK_VALUES):
                rows, repeat = np.array([draws[at] for at in block]), block % len(self.predictions)
                scores[block] = of_rows(
                    metric, self.y[rows], self.predictions[repeat[:, None], rows]
                )
        return scores


def cross_validate(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    folds: Folds,
    method: str = "predict",
    keep: Callable[[Any], Any] | None = None,
) -> HeldOut:
    """Fit a fresh copy of `estimator` in every fold, and predict the samples that it left out.

    The result is nested when every step that sees the outcome is part of `estimator`. Steps that
    tune themselves keep the groups of `folds` together: see `fit_grouped`.

    Args:
        estimator: Any scikit-learn estimator or pipeline. An unset `random_state` is seeded.
        X: Samples × variables, as an array or a frame.
        y: The outcome, in the order of `X`.
        folds: From `make_folds`.
        method: "predict", "decision_function", or "predict_proba" for the second class's chance.
        keep: Takes something from each fitted copy, such as its chosen genes.
    """
    outcome = np.asarray(y)
    if not len(X) == len(outcome) == len(folds.groups):
        raise InputError(
            f"X has {len(X)} samples, y has {len(outcome)} and the folds have {len(folds.groups)}."
        )
    from radiobook.validation.grouped_fit import fit_unfitted

    fit = partial(fit_unfitted, seeded_copy(estimator))
    groups = folds.groups if folds.groups.max() + 1 < len(outcome) else None
    results = spread_or_send(partial(_fit_fold, fit, X, outcome, groups, method, keep), folds)
    predicted, kept = zip(*results, strict=True)
    return HeldOut(outcome, in_sample_order(list(predicted), folds), folds, list(kept))


def seeded_copy(estimator: Any) -> Any:
    """An unfitted copy in which every unset `random_state` is fixed."""
    from sklearn.base import clone  # The audit's own recipe does not wait for scikit-learn.

    settings = estimator.get_params().items()
    unset = [name for name, value in settings if name.endswith("random_state") and value is None]
    return clone(estimator).set_params(**dict.fromkeys(unset, 0))


def in_sample_order(by_fold: list[np.ndarray], folds: Folds) -> np.ndarray:
    """Turn one array of test predictions for each fold into repeats × samples."""
    as_tested = np.concatenate(by_fold).reshape(folds.assignment.shape)
    tested = np.argsort(folds.assignment, axis=1, kind="stable")
    return np.take_along_axis(as_tested, np.argsort(tested, axis=1), axis=1)


def _fit_fold(
    fit: Callable[..., Any],
    X: Any,
    y: np.ndarray,
    groups: np.ndarray | None,
    method: str,
    keep: Callable[[Any], Any] | None,
    split: tuple[np.ndarray, np.ndarray],
) -> tuple[np.ndarray, Any]:
    rows, (train, test) = getattr(X, "iloc", X), split
    fitted = fit(rows[train], y[train], None if groups is None else groups[train])
    predicted = np.asarray(getattr(fitted, method)(rows[test]))
    return predicted.reshape(len(test), -1)[:, -1], keep(fitted) if keep else None
