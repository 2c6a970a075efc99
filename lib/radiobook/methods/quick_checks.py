"""scikit-learn's checks of an estimator's input, skipped for arrays that plainly pass them.

They take longer than a fit to a few dozen samples, and a chapter makes thousands of those.
"""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data


def training_data(estimator: Any, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Finite floats for at least two samples, with a number for each."""
    if _is_plain(X, 2) and _is_plain(y, 1) and len(X) == len(y) > 1:
        vars(estimator).pop("feature_names_in_", None)
        estimator.n_features_in_ = X.shape[1]
        return X, y
    return validate_data(estimator, X, y, dtype=float, y_numeric=True, ensure_min_samples=2)


def new_data(estimator: Any, X: Any) -> np.ndarray:
    """Finite floats in the columns that the estimator was fitted to."""
    unnamed = not hasattr(estimator, "feature_names_in_")
    if unnamed and _is_plain(X, 2) and X.shape[1] == getattr(estimator, "n_features_in_", None):
        return X
    check_is_fitted(estimator)
    return validate_data(estimator, X, dtype=float, reset=False)


def _is_plain(values: Any, dimensions: int) -> bool:
    is_array = type(values) is np.ndarray and values.dtype == float and values.ndim == dimensions
    return bool(is_array and values.size and np.isfinite(values).all())
