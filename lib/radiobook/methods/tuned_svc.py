"""A support vector classifier that chooses its own settings."""

from collections.abc import Sequence
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.validation import check_is_fitted, validate_data

from radiobook.cores import spread
from radiobook.methods.folds import random_fold_labels
from radiobook.methods.linear_svm import InteriorPointSVC

KERNELS = {"linear": "linear", "radial": "rbf"}
WEIGHTS = {"equal": None, "balanced": "balanced"}
# Up to this many samples, libsvm is the quicker way to a linear model.
MOST_FOR_LIBSVM = 100


class TunedSVC(ClassifierMixin, BaseEstimator):
    """Take the kernel, cost and class weights with the best cross-validated balanced accuracy.

    Plain accuracy would reward always naming the larger class. A tie goes to the kernel, then the
    cost, then the weights that are listed first. The radial kernel's gamma is 1 / predictors.

    The predictors are centred, and share one scale that makes their mean variance 1. So one that
    hardly varies in training cannot dominate new samples. To give each its own scale, as R's e1071
    does, standardise them first.

    Attributes:
        accuracy_: Balanced accuracy by (kernel, cost, weights), averaged over `repeats` splits.
            As the best of several, its maximum overstates accuracy on new samples.
        best_: The chosen (kernel, cost, weights).
    """

    def __init__(
        self,
        kernels: Sequence[str] = ("linear", "radial"),
        costs: Sequence[float] = (0.1, 1.0, 10.0, 100.0),
        weights: Sequence[str] = ("equal", "balanced"),
        n_folds: int = 5,
        repeats: int = 10,
        seed: int = 0,
    ) -> None:
        self.kernels = kernels
        self.costs = costs
        self.weights = weights
        self.n_folds = n_folds
        self.repeats = repeats
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Samples with the same label in `groups` share a fold."""
        values, labels = validate_data(self, X, y, dtype=float)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"The outcome must have two classes, but it has {len(self.classes_)}.")
        settings = list(dict.fromkeys(product(self.kernels, self.costs, self.weights)))
        if not settings:
            raise ValueError("The SVM needs at least one kernel, cost and kind of weights.")
        self.centre_, self.scale_ = values.mean(axis=0), np.sqrt(values.var(axis=0).mean()) or 1.0
        values = (values - self.centre_) / self.scale_

        n_folds = min(self.n_folds, len(codes))
        splits = random_fold_labels(len(codes), n_folds, self.repeats, self.seed, groups, codes)

        def score(setting: tuple[str, float, str]) -> np.floating:
            with config_context(assume_finite=True, skip_parameter_validation=True):
                return np.mean(
                    [_held_out_accuracy(_svc(*setting, values), values, codes, s) for s in splits]
                )

        self.svms_ = {setting: _svc(*setting, values).fit(values, codes) for setting in settings}
        scores = spread(score, settings)
        index = pd.MultiIndex.from_tuples(settings, names=["kernel", "cost", "weights"])
        self.accuracy_ = pd.Series(scores, index, name="balanced accuracy")
        self.best_ = settings[int(np.round(scores, 12).argmax())]
        return self

    def decision_function(
        self, X: ArrayLike, setting: tuple[str, float, str] | None = None
    ) -> np.ndarray:
        """The score under the best `setting` or another one, positive for `classes_[1]`."""
        check_is_fitted(self)
        values = validate_data(self, X, dtype=float, reset=False)
        svm = self.svms_[setting or self.best_]
        return svm.decision_function((values - self.centre_) / self.scale_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


def _svc(kernel: str, cost: float, weights: str, X: np.ndarray) -> Any:
    if kernel == "linear" and len(X) > max(MOST_FOR_LIBSVM, X.shape[1]):
        return InteriorPointSVC(cost, WEIGHTS[weights])
    return SVC(kernel=KERNELS[kernel], C=cost, gamma="auto", class_weight=WEIGHTS[weights])


def _held_out_accuracy(svm: Any, X: np.ndarray, y: np.ndarray, fold_of: np.ndarray) -> float:
    called = np.empty_like(y)
    for fold in np.unique(fold_of):
        train = fold_of != fold
        one_class = np.ptp(y[train]) == 0
        called[~train] = (
            y[train][0] if one_class else svm.fit(X[train], y[train]).predict(X[~train])
        )
    return float(np.mean([np.mean(called[y == label] == label) for label in (0, 1)]))
