import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from radiobook.methods import LeastSquares

rng = np.random.default_rng(0)


@pytest.mark.parametrize("columns", [1, 5, 40])
def test_it_equals_scikit_learns_even_with_more_columns_than_samples(columns):
    X, y = rng.normal(size=(30, columns)), rng.normal(size=20)
    ours, theirs = (m.fit(X[:20], y).predict(X[20:]) for m in (LeastSquares(), LinearRegression()))
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


def test_planted_slopes_are_found_and_noise_predicts_nothing():
    X, noise = rng.normal(size=(2000, 2)), rng.normal(size=2000)
    assert LeastSquares().fit(X, X @ [2, -1] + noise).coef_ == pytest.approx([2, -1], abs=0.1)
    assert LeastSquares().fit(X[:1000], noise[:1000]).score(X[1000:], noise[1000:]) < 0.01


def test_bad_input_gets_scikit_learns_messages():
    X, y = rng.normal(size=(9, 2)), rng.normal(size=9)
    with pytest.raises(ValueError, match="not fitted"):
        LeastSquares().predict(X)
    with pytest.raises(ValueError, match="NaN"):
        LeastSquares().fit(np.where(X > 0, X, np.nan), y)
    with pytest.raises(ValueError, match="expecting 2 features"):
        LeastSquares().fit(X, y).predict(X[:, :1])
    named = pd.DataFrame(X, columns=["a", "b"])
    with pytest.raises(ValueError, match="same order"):
        LeastSquares().fit(named, y).predict(named[["b", "a"]])
