import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold

from radiobook.methods import kernels
from radiobook.methods.ridge import TunedRidge

TRAIN, TEST = np.arange(20, 120), np.arange(20)


def noise(genes):
    return np.random.default_rng(0).normal(size=(120, genes))


def test_linear_kernel_predicts_as_the_ridge_does():
    X = noise(200)
    y = X[:, :20].sum(axis=1)
    kernel = kernels.linear_kernel(kernels.standardised(X, TRAIN))
    expected = TunedRidge().fit(X[TRAIN], y[TRAIN]).predict(X[TEST])
    assert kernels.kernel_predict(kernel, y, TRAIN, TEST) == pytest.approx(expected)


def test_gaussian_kernel_equals_scikit_learn():
    X = noise(5)
    expected = rbf_kernel(X, gamma=1 / np.median(pdist(X[TRAIN], "sqeuclidean")))
    assert kernels.gaussian_kernel(kernels.linear_kernel(X), TRAIN) == pytest.approx(expected)


def test_a_curved_outcome_picks_the_curved_kernel():
    X = noise(2)
    linear = kernels.linear_kernel(X)
    both = {"linear": linear, "curved": kernels.gaussian_kernel(linear, TRAIN)}
    assert kernels.best_kernel(both, X[:, 0] ** 2, KFold(3).split(X)) == "curved"


def test_labels_carry_an_effect_that_the_genes_lack():
    labels = np.arange(120) % 3
    kernel = kernels.with_labels(kernels.linear_kernel(noise(30)), labels, TRAIN)
    predicted = kernels.kernel_predict(kernel, labels.astype(float), TRAIN, TEST)
    assert predicted == pytest.approx(labels[TEST], abs=0.05)


def test_membership_counts_measured_genes_only():
    sets = {"kept": {"A", "C", "Z"}, "small": {"A", "Y", "Z"}, "large": {"A", "B", "C"}}
    assert kernels.membership(sets, ["A", "B", "C"], 2, 2).toarray().tolist() == [[1, 0, 1]]


@pytest.mark.parametrize("genes", [1, 30, 700])
def test_many_samples_predict_as_the_ridge_does_whatever_the_kernels_rank(genes):
    rng = np.random.default_rng(genes)
    X, train = rng.normal(size=(520, genes)), np.arange(20, 520)
    y = X[:, :20].sum(axis=1) + rng.normal(size=520)
    kernel = kernels.linear_kernel(kernels.standardised(X, train))
    expected = TunedRidge().fit(X[train], y[train]).predict(X[TEST])
    np.testing.assert_allclose(kernels.kernel_predict(kernel, y, train, TEST), expected, atol=1e-6)
