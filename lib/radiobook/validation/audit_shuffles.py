"""A model's held-out score against shuffled outcomes, with or without the covariates."""

from functools import cached_property

import numpy as np

from radiobook.cores import spread
from radiobook.methods.scaling import standardised
from radiobook.validation.audit_covariates import residuals, strata_of
from radiobook.validation.audit_inputs import Outcome
from radiobook.validation.audit_models import Model
from radiobook.validation.folds import Folds
from radiobook.validation.metrics import of_rows
from radiobook.validation.nulls import permutation_p, shuffle_groups

LEVEL = 0.05
# After these many runs, a test looks at whether it has already failed.
LOOKS = (12, 25, 50)


class ShuffleTest:
    """Reruns the whole cross-validation on each shuffle, when first asked for its result.

    With a `design` of covariates, the score is the correlation of prediction and outcome once both
    are freed of the covariates, and outcomes trade only between samples that these make alike.
    """

    def __init__(
        self,
        model: Model,
        genes: np.ndarray | None,
        outcome: Outcome,
        folds: Folds,
        shuffles: int,
        seed: int,
        design: np.ndarray | None = None,
    ) -> None:
        self.model = model if design is None else model.adjusted(design)
        self.genes, self.outcome, self.folds, self.design = genes, outcome, folds, design
        self.shuffles, self.seed = shuffles, seed
        everyone = np.arange(len(folds.groups))
        self.strata = np.zeros_like(everyone)
        if design is not None:
            self.strata = strata_of(design, outcome.target(everyone), folds.groups)
        self.orders = np.vstack(
            [everyone, shuffle_groups(folds.groups, shuffles, seed, self.strata)]
        )
        self._scores = np.empty(0)

    @property
    def predictions(self) -> np.ndarray:
        """For the real outcome: rounds x samples."""
        self._run(1)
        return self._predictions

    @property
    def value(self) -> float:
        """The score on the real outcome."""
        return float(self._run(1)[0])

    @property
    def null(self) -> np.ndarray:
        """The score on each shuffle."""
        return self._run(len(self.orders))[1:]

    @property
    def p(self) -> float:
        null = self.null
        return permutation_p(self.value, null)

    @cached_property
    def passes(self) -> bool:
        """Whether p ≤ 0.05. It stops once so many shuffles have done as well that p cannot be."""
        for runs in LOOKS:
            real, *null = self._run(runs)
            if permutation_p(real, null) * (1 + len(null)) / len(self.orders) > LEVEL + 1e-12:
                return False
        return self.p <= LEVEL

    def scores(self, orders: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        """Runs x rounds. A single order serves every run."""
        if self.design is None:
            runs, metric = len(predictions), self.outcome.metric
            outcomes = self.outcome.values[np.broadcast_to(orders, (runs, orders.shape[1]))]
            rounds = predictions.swapaxes(0, 1)
            return np.column_stack([of_rows(metric, outcomes, one) for one in rounds])
        left = standardised(residuals(self.outcome.target(orders), self.design).T)
        predicted = standardised(residuals(predictions, self.design).T)
        return (predicted * left[:, None]).mean(axis=0).T

    def _run(self, runs: int) -> np.ndarray:
        """The scores so far, of at least the first `runs` orders."""
        if len(orders := self.orders[len(self._scores) : runs]):
            predictions = out_of_fold(self.model, self.folds, orders, self.genes)
            if not len(self._scores):
                self._predictions = predictions[0].copy()
            self._scores = np.append(self._scores, self.scores(orders, predictions).mean(axis=1))
        return self._scores


def out_of_fold(
    model: Model, folds: Folds, orders: np.ndarray, genes: np.ndarray | None
) -> np.ndarray:
    """Runs x rounds x samples."""
    runs = max(len(orders), 0 if genes is None else len(genes))
    predictions = np.empty((runs, *folds.assignment.shape))
    by_fold = spread(lambda split: model.predict(split[0], split[1], orders, genes), folds)
    for number, (_, test) in enumerate(folds):
        predictions[:, number // folds.n_splits, test] = by_fold[number]
    return predictions
