import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from sklearn.linear_model import LinearRegression, LogisticRegression

from radiobook.methods.regression import linear_predictor

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 3)) * [1, 10, 0.1]
TRAIT = X[:, 0] + RNG.normal(size=120)
TRAIN = np.arange(100)


def test_linear_and_logistic_models_equal_scikit_learn():
    y = TRAIT[TRAIN]
    linear = LinearRegression().fit(X[TRAIN], y).predict(X)
    assert linear_predictor(X, TRAIN, y, "continuous") == pytest.approx(linear)
    logistic = LogisticRegression(alpha=0, tol=1e-9).fit(X[TRAIN], y > 0).decision_function(X)
    assert linear_predictor(X, TRAIN, 1.0 * (y > 0), "binary") == pytest.approx(logistic, abs=5e-3)


def test_the_cox_model_equals_lifelines():
    table = pd.DataFrame(X).assign(time=np.exp(-TRAIT), event=np.arange(120) % 3 > 0)
    expected = X @ CoxPHFitter().fit(table[:100], "time", "event").params_.to_numpy()
    ours = linear_predictor(X, TRAIN, table[["time", "event"]].to_numpy(float)[TRAIN], "survival")
    assert ours - ours.mean() == pytest.approx(expected - expected.mean(), abs=5e-3)
