import numpy as np
import pytest
from sklearn.svm import SVC

from radiobook.methods import TunedSVC
from radiobook.methods.linear_svm import InteriorPointSVC


def classes(signal, samples=150, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(samples, 6))
    X[:, 5] = X[:, 4]
    return X, 1 * (signal * (X[:, 0] - 0.5) + rng.normal(size=samples) > 0.5)


@pytest.mark.parametrize("weights", [None, "balanced"])
@pytest.mark.parametrize("cost", [0.1, 1, 5])
@pytest.mark.parametrize("signal", [0, 2, 1000])
def test_it_finds_libsvms_plane(signal, cost, weights):
    X, y = classes(signal)
    theirs = SVC(kernel="linear", C=cost, class_weight=weights, tol=1e-5).fit(X, y)
    ours = InteriorPointSVC(cost, weights).fit(X, y)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=5e-3)


def test_tuning_on_many_samples_finds_a_planted_signal_and_none_in_noise():
    planted, noise = (TunedSVC(["linear"], repeats=1).fit(*classes(s, 600)) for s in (5, 0))
    assert planted.accuracy_.max() > 0.85
    assert noise.accuracy_.max() < 0.58
