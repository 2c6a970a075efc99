import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, SVR

from radiobook.methods.smo import solve, solve_together

rng = np.random.default_rng(0)
X = rng.normal(size=(50, 5))
X[1] = X[0]  # identical samples leave a step with no curvature
Y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=50)
KERNEL = rbf_kernel(X)


@pytest.mark.parametrize("cost", [0.01, 1.0, 100.0])
def test_classification_matches_libsvm(cost):
    sign = np.sign(Y - 0.5)
    bounds = np.minimum(cost * sign, 0), np.maximum(cost * sign, 0)
    _, fitted = solve(KERNEL, sign, *bounds, 0.0, np.zeros(50), 1e-8)
    peer = SVC(C=cost, kernel="precomputed", tol=1e-8).fit(KERNEL, sign)
    np.testing.assert_allclose(fitted, peer.decision_function(KERNEL), atol=1e-4)


@pytest.mark.parametrize("epsilon", [0.0, 0.1, 10.0])
@pytest.mark.parametrize("cost", [0.01, 1.0, 100.0])
def test_regression_matches_libsvm(cost, epsilon):
    bound, weights = np.full(50, cost), np.zeros(50)
    intercept, fitted = solve(KERNEL, Y, -bound, bound, epsilon, weights, 1e-8)
    peer = SVR(C=cost, epsilon=epsilon, kernel="precomputed", tol=1e-8).fit(KERNEL, Y)
    np.testing.assert_allclose(fitted, peer.predict(KERNEL), atol=1e-4)
    np.testing.assert_allclose(fitted, KERNEL @ weights + intercept, atol=1e-9)


@pytest.mark.parametrize("problems", [3, 40])
def test_problems_solved_together_end_where_each_does_alone(problems):
    bound = rng.choice([0.0, 1.0, 5.0], (problems, 50))
    _, together = solve_together(KERNEL, Y, -bound, bound, 0.1, np.zeros(bound.shape), 1e-3)
    alone = [solve(KERNEL, Y, -row, row, 0.1, np.zeros(50))[1] for row in bound]
    np.testing.assert_array_equal(together, alone)
