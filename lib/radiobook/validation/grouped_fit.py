"""Fit an estimator so that the folds on which it tunes itself keep groups together."""

from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.ensemble import VotingClassifier, VotingRegressor
from sklearn.feature_selection import SelectFromModel
from sklearn.model_selection import check_cv
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from radiobook.methods.folds import group_codes


def fit_grouped(estimator: Any, X: Any, y: ArrayLike, groups: ArrayLike | None) -> Any:
    """A fitted copy of `estimator`, none of whose inner folds splits a group.

    A step whose `fit` takes `groups` is given them. A step with a `cv`, such as `GridSearchCV` or
    `LassoCV`, has its splitter applied to whole groups. What tunes itself inside such a search is
    not reached. If no group has two samples, this is a plain `fit`.
    """
    return fit_unfitted(clone(estimator), X, y, groups)


def fit_unfitted(estimator: Any, X: Any, y: ArrayLike, groups: ArrayLike | None) -> Any:
    """`fit_grouped` for an estimator that was never fitted, and so needs no slow `clone`."""
    model, outcome = deepcopy(estimator), np.asarray(y)
    codes = group_codes(groups, len(outcome))
    if groups is None or codes.max() + 1 == len(codes):
        return model.fit(X, y)
    _split_whole_groups(model, outcome, codes)
    # Arguments of the form step__groups are understood only with scikit-learn's routing off.
    with config_context(enable_metadata_routing=False):
        return model.fit(X, y, **dict.fromkeys(_group_arguments(model), codes))


def _parts(model: Any) -> list[Any]:
    """The estimators that `model` fits to the very rows that it is given."""
    match model:
        case Pipeline(steps=named) | FeatureUnion(transformer_list=named):
            return [part for _, part in named]
        case VotingClassifier(estimators=named) | VotingRegressor(estimators=named):
            return [part for _, part in named]
        case ColumnTransformer(transformers=named):
            return [part for _, part, _ in named]
        case SelectFromModel(estimator=part) | TransformedTargetRegressor(regressor=part):
            return [part]
    return []


def _split_whole_groups(model: Any, y: np.ndarray, codes: np.ndarray) -> None:
    for part in _parts(model):
        _split_whole_groups(part, y, codes)
    cv = getattr(model, "cv", "none")
    if cv is None or isinstance(cv, int | np.integer) or hasattr(cv, "get_n_splits"):
        labels, first = np.unique(codes, return_index=True)
        classifier = is_classifier(model) or is_classifier(getattr(model, "estimator", model))
        splitter = check_cv(cv, y[first], classifier=classifier)
        takes_groups = get_routing_for_object(splitter).consumes("split", ["groups"])
        model.cv = [
            tuple(np.flatnonzero(np.isin(codes, side)) for side in split)
            for split in splitter.split(labels, y[first], labels if takes_groups else None)
        ]


def _group_arguments(model: Any) -> list[str]:
    """The names under which `model.fit` hands groups to the steps that take them."""
    if isinstance(model, Pipeline):
        return [f"{name}__{key}" for name, step in model.steps for key in _group_arguments(step)]
    if isinstance(model, SelectFromModel | TransformedTargetRegressor):
        return _group_arguments(*_parts(model))
    return ["groups"] if has_fit_parameter(model, "groups") else []
