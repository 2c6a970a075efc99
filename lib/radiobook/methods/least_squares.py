"""Linear regression, for loops that fit thousands of small ones."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin

from radiobook.methods.quick_checks import new_data, training_data

# Directions with less than this share of the largest singular value get no weight.
CUT_OFF = 1e-6


class LeastSquares(RegressorMixin, BaseEstimator):
    """The fit of scikit-learn's `LinearRegression`, in a fraction of its time on few samples.

    Attributes:
        coef_: The slopes; the smallest that fit, if the inputs are collinear.
        intercept_: The prediction when all inputs are zero.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, outcome = training_data(self, X, y)
        centre, mean = inputs.mean(axis=0), outcome.mean()
        self.coef_ = np.linalg.lstsq(inputs - centre, outcome - mean, CUT_OFF)[0]
        self.intercept_ = mean - centre @ self.coef_
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return new_data(self, X) @ self.coef_ + self.intercept_
