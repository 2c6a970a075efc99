"""The user's own pipeline, as a model that an audit refits."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier, is_regressor

from radiobook.cores import spread_or_send
from radiobook.errors import InputError
from radiobook.validation.audit_inputs import Outcome
from radiobook.validation.grouped_fit import fit_grouped


@dataclass(frozen=True)
class UserPipeline:
    """Any scikit-learn estimator. `table` is a frame if the user gave one, and else an array."""

    estimator: Any
    table: Any
    outcome: Outcome
    groups: np.ndarray

    def __post_init__(self) -> None:
        if is_classifier(self.estimator) and self.outcome.kind != "binary":
            raise InputError(f"A classifier cannot predict a {self.outcome.kind} outcome.")

    def adjusted(self, design: np.ndarray) -> UserPipeline:
        return self

    def predict(
        self, train: np.ndarray, test: np.ndarray, orders: np.ndarray, genes: np.ndarray | None
    ) -> np.ndarray:
        columns = [slice(None)] if genes is None else list(genes)

        def fit(run: int) -> np.ndarray:
            order, kept = orders[run % len(orders)], columns[run % len(columns)]
            return self._fit_once(train, test, order, kept)

        return np.array(spread_or_send(fit, range(max(len(orders), len(columns)))))

    def _fit_once(
        self, train: np.ndarray, test: np.ndarray, order: np.ndarray, columns: np.ndarray | slice
    ) -> np.ndarray:
        known, new = (self._cut(rows, columns) for rows in (train, test))
        y = self.outcome.values[order[train]]
        if self.outcome.kind != "continuous" and is_regressor(self.estimator):
            y = self.outcome.target(order[train])
        elif self.outcome.kind == "binary":
            y = y.astype(int)
        if not np.ptp(y, axis=0).any() or (y.ndim == 2 and not y[:, 1].any()):
            # One class, or no event, in this training set: there is nothing to learn.
            return np.full(len(test), y[0] if self.outcome.kind == "continuous" else 0.0)
        fitted = fit_grouped(self.estimator, known, y, self.groups[train])
        if self.outcome.kind == "continuous":
            return _scores(fitted, new)
        return _scores(fitted, new) - _scores(fitted, known).mean()

    def _cut(self, rows: np.ndarray, columns: np.ndarray | slice) -> Any:
        if isinstance(self.table, pd.DataFrame):
            return self.table.iloc[:, columns].iloc[rows]
        return self.table[:, columns][rows]


def _scores(fitted: Any, X: Any) -> np.ndarray:
    methods = ("decision_function", "predict_proba") if is_classifier(fitted) else ()
    method = next((name for name in methods if hasattr(fitted, name)), "predict")
    return np.asarray(getattr(fitted, method)(X), dtype=float).reshape(len(X), -1)[:, -1]
