"""The models that an audit refits: its own recipe, or a table of weights."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from scipy.linalg import orth

from radiobook.methods.ranks import top_columns
from radiobook.methods.ridge_stacks import predict_subsets
from radiobook.validation.audit_covariates import residuals
from radiobook.validation.audit_inputs import Outcome

# The correlations held in memory at once, and the outcomes that make a pass over the genes pay.
BATCH_VALUES, FEWEST_OUTCOMES = 1_500_000, 50
NEAR_THE_CUT = 5


class Model(Protocol):
    def predict(
        self, train: np.ndarray, test: np.ndarray, orders: np.ndarray, genes: np.ndarray | None
    ) -> np.ndarray:
        """Fit once for each run on `train`, and predict `test`: runs x test samples.

        In a run, sample i is given the outcome of sample `orders[run, i]`, and the model gets the
        columns `genes[run]`. Either may have a single row, which serves every run. With no `genes`
        the model makes its own choice among all of them.
        """
        ...

    def adjusted(self, design: np.ndarray) -> Model:
        """The model that looks for what the covariates in `design` leave unexplained."""
        ...


class RidgeRecipe:
    """Keep the `size` genes most correlated with the outcome, then fit a `TunedRidge`."""

    def __init__(self, values: np.ndarray, outcome: Outcome, size: int) -> None:
        self.outcome, self.size = outcome, size
        self.by_gene = np.subtract(values.T, values[0][:, None], order="C", dtype=float)
        # A gene's unit changes no correlation, and at this one its squares cannot overflow.
        unit = np.abs(self.by_gene).max(axis=1, keepdims=True).clip(1e-300)
        self._rough = np.divide(
            self.by_gene, unit, out=np.empty(self.by_gene.shape, np.float32, "F")
        )
        self._rough_squares = self._rough**2
        self.design = np.ones((len(values), 1))

    def adjusted(self, design: np.ndarray) -> RidgeRecipe:
        """The same, after each fold has regressed the covariates out of genes and outcome."""
        other = copy(self)
        other.design = design
        return other

    def choose(self, train: np.ndarray, orders: np.ndarray) -> np.ndarray:
        """The chosen columns for each run, judged on `train` alone."""
        return self._strongest(train, self.outcome.target(orders[:, train]))

    def predict(
        self, train: np.ndarray, test: np.ndarray, orders: np.ndarray, genes: np.ndarray | None
    ) -> np.ndarray:
        targets = self.outcome.target(orders[:, train])
        chosen = self._strongest(train, targets) if genes is None else genes
        subsets = np.broadcast_to(chosen, (max(len(chosen), len(orders)), chosen.shape[1]))
        if self.design.shape[1] == 1:
            return predict_subsets(self.by_gene, subsets, targets, train, test)
        used, positions = np.unique(subsets, return_inverse=True)
        rows, known = self.by_gene[used], self.design[train]
        rows -= rows[:, train] @ np.linalg.pinv(known, 1e-10).T @ self.design.T
        positions = positions.reshape(subsets.shape)
        return predict_subsets(rows.round(10), positions, residuals(targets, known), train, test)

    def _strongest(self, train: np.ndarray, targets: np.ndarray) -> np.ndarray:
        # Zero weights stand for the samples left out, which saves copying the table in each fold.
        inside = np.zeros(self.by_gene.shape[1])
        inside[train] = 1
        basis = orth(self.design * inside[:, None])
        weights = np.zeros((len(targets), len(inside)))
        weights[:, train] = targets
        weights -= weights @ basis @ basis.T

        # Single precision finds the strongest genes, and double decides among those near the cut.
        near = min(NEAR_THE_CUT, self.size, len(self.by_gene) - self.size)
        ranked = self._roughly_ranked(inside, basis, weights, self.size + near)
        sure, doubtful = np.split(ranked, [self.size - near], axis=1)
        genes = self.by_gene[doubtful]
        scale = _scale(genes, genes**2, inside, basis, 1e-12)
        strength = np.abs(np.vecdot(genes, weights[:, None])) / scale
        kept = np.take_along_axis(doubtful, np.argsort(-strength)[:, :near], axis=1)
        return np.sort(np.hstack([sure, kept]))

    def _roughly_ranked(
        self, inside: np.ndarray, basis: np.ndarray, weights: np.ndarray, count: int
    ) -> np.ndarray:
        weights = weights / np.abs(weights).max(axis=1, keepdims=True).clip(1e-300)
        inside, basis, weights = (array.astype(np.float32) for array in (inside, basis, weights))
        scale = _scale(self._rough, self._rough_squares, inside, basis, 1e-5)
        ranked, step = [], max(FEWEST_OUTCOMES, BATCH_VALUES // len(scale))
        for start in range(0, len(weights), step):
            strength = weights[start : start + step] @ self._rough.T
            np.abs(strength, out=strength)
            strength /= scale
            ranked.append(top_columns(strength, count))
        return np.concatenate(ranked)


def _scale(
    genes: np.ndarray, squared: np.ndarray, inside: np.ndarray, basis: np.ndarray, flat: float
) -> np.ndarray:
    """The length of what `basis` leaves of each gene; infinite if that is only rounding."""
    squares = squared @ inside
    left = squares - ((genes @ basis) ** 2).sum(axis=-1)
    return np.sqrt(np.where(left > flat * squares, left, np.inf))


@dataclass(frozen=True)
class GivenWeights:
    """The weighted sum of standardised genes. Higher means a higher outcome, or a higher risk.

    For a continuous outcome, each fold puts the sum into the outcome's units. It never turns it.
    """

    standardised: np.ndarray
    weights: np.ndarray
    outcome: Outcome
    in_units: bool

    def adjusted(self, design: np.ndarray) -> GivenWeights:
        return replace(self, in_units=False)

    def predict(
        self, train: np.ndarray, test: np.ndarray, orders: np.ndarray, genes: np.ndarray | None
    ) -> np.ndarray:
        assert genes is not None
        sums = np.array([self.standardised[:, columns] @ self.weights for columns in genes])
        if not self.in_units:
            return np.broadcast_to(sums[:, test], (max(len(genes), len(orders)), len(test)))
        sums -= sums[:, train].mean(axis=1, keepdims=True)
        known, y = sums[:, train], self.outcome.target(orders[:, train])
        slope = np.abs(np.vecdot(known, y)) / np.vecdot(known, known).clip(1e-300)
        return y.mean(axis=1, keepdims=True) + slope[:, None] * sums[:, test]
