import numpy as np
import pytest
from sklearn.linear_model import BayesianRidge, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from radiobook.methods.ridge import (
    TunedRidge,
    cross_validate_subsets,
    kernel_weights,
    random_subsets,
)
from radiobook.methods.ridge_stacks import PENALTIES

SHAPES = [(60, 1), (60, 8), (40, 40), (30, 200)]


def planted(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) + 7
    return X, X @ rng.normal(size=p) / np.sqrt(p) + rng.normal(size=n)


@pytest.mark.parametrize("shape", SHAPES)
def test_predictions_equal_scikit_learn_at_the_chosen_penalty(shape):
    X, y = planted(*shape)
    model = TunedRidge().fit(X[5:], y[5:])
    peer = make_pipeline(StandardScaler(), Ridge(model.penalty_)).fit(X[5:], y[5:])
    assert model.predict(X[:5]) == pytest.approx(peer.predict(X[:5]))


@pytest.mark.parametrize("shape", SHAPES)
def test_penalty_maximises_the_likelihood_computed_directly(shape):
    X, y = planted(*shape)
    Z, centred = StandardScaler().fit_transform(X), y - y.mean()

    def loss(penalty):
        covariance = np.eye(len(y)) + Z @ Z.T / penalty
        quadratic = centred @ np.linalg.solve(covariance, centred)
        return (len(y) - 1) * np.log(quadratic) + np.linalg.slogdet(covariance)[1]

    assert TunedRidge().fit(X, y).penalty_ == pytest.approx(min(PENALTIES * shape[1], key=loss))


def test_penalty_is_within_a_grid_step_of_bayesian_ridge():
    X, y = planted(300, 30)
    peer = BayesianRidge().fit(StandardScaler().fit_transform(X), y)
    assert abs(np.log10(TunedRidge().fit(X, y).penalty_ * peer.alpha_ / peer.lambda_)) < 0.25


def test_noise_is_shrunk_to_the_mean():
    X, _ = planted(200, 20)
    y = np.random.default_rng(1).normal(size=200)
    assert TunedRidge().fit(X, y).predict(X).std() < 0.2


@pytest.mark.parametrize("size", [1, 6, 70])
def test_subsets_equal_a_loop_over_the_estimator(size):
    X, y = planted(40, 90)
    X[1:, 3] = 0.1
    subsets = random_subsets(90, size, 7)
    splits = list(KFold(4, shuffle=True, random_state=0).split(X))
    expected = [cross_val_predict(TunedRidge(), X[:, genes], y, cv=splits) for genes in subsets]
    assert cross_validate_subsets(X, y, splits, subsets) == pytest.approx(np.array(expected))


def test_a_gene_flat_in_training_cannot_decide_a_prediction():
    X, y = planted(50, 5)
    X[:, 0], X[:, 1] = 0.1, 2 + 1e-4 * X[:, 1]
    new = X[:1].copy()
    new[0, :2] = 12
    assert abs(TunedRidge().fit(X, y).predict(new)[0] - y.mean()) < 5 * y.std()


def test_a_constant_outcome_is_predicted_as_itself():
    X, _ = planted(20, 5)
    assert TunedRidge().fit(X, np.ones(20)).predict(X) == pytest.approx(1)


def test_a_linear_kernel_gives_the_same_model():
    X, y = planted(30, 200)
    Z = StandardScaler().fit_transform(X)
    weights = Z.T @ kernel_weights(Z @ Z.T, y - y.mean())
    assert weights == pytest.approx(TunedRidge().fit(X, y).weights_)
