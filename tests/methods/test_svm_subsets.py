import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from radiobook.methods.svm_subsets import SubsetSVM, random_subsets, stratified_folds

Y = np.arange(60) < 13
X = np.random.default_rng(0).normal(7, 2, size=(60, 41)) + Y[:, None] * np.linspace(-2, 2, 41)
FOLD_OF = stratified_folds(Y, 5, seed=0)


@pytest.mark.parametrize(("size", "cost"), [(20, 1), (1, 1), (5, 10), (41, 0.1)])
def test_held_out_decisions_match_libsvm(size, cost):
    subsets = random_subsets(41, size, 5, np.random.default_rng(1))
    peer, folds = SVC(C=cost, gamma="auto", tol=1e-7), PredefinedSplit(FOLD_OF)
    scaled = zscore(X, ddof=1)
    expected = np.array(
        [
            cross_val_predict(peer, scaled[:, subset], Y, cv=folds, method="decision_function")
            for subset in subsets
        ]
    )
    scorer = SubsetSVM(X, Y, FOLD_OF, cost)
    np.testing.assert_allclose(scorer.decision_values(subsets), expected, atol=0.01)
    np.testing.assert_allclose(scorer.accuracy(subsets), ((expected > 0) == Y).mean(axis=1))


def predictors(kind, n, rng):
    values = rng.normal(size=(n, 40))
    if kind == "near copies":
        return np.repeat(values[:, :2], 20, axis=1) + 0.01 * values
    if kind == "three levels":
        return np.sign(values.round())
    return rng.standard_t(3, size=(n, 40)) + values[:, :1] if kind == "heavy tails" else values


@pytest.mark.parametrize("kind", ["independent", "near copies", "three levels", "heavy tails"])
@pytest.mark.parametrize(("n", "count"), [(24, 600), (60, 400), (250, 20)])
def test_stopping_early_changes_no_accuracy(kind, n, count):
    rng = np.random.default_rng(n)
    values = predictors(kind, n, rng)
    for y in (np.arange(n) % 2 == 0, values[:, 0] + rng.normal(size=n) > 0.7):
        for size, cost in [(20, 1), (5, 1), (2, 1), (10, 30), (20, 0.1)]:
            scorer = SubsetSVM(values, y, stratified_folds(y, 5, seed=0), cost)
            subsets = random_subsets(40, size, count, rng)
            in_full = ((scorer.decision_values(subsets) > 0) == y).mean(axis=1)
            np.testing.assert_array_equal(scorer.accuracy(subsets), in_full)


def test_random_subsets_are_uniform_and_without_repeats():
    subsets = random_subsets(41, 20, 30_000, np.random.default_rng(0))
    assert (np.diff(subsets) > 0).all()
    np.testing.assert_allclose(np.bincount(subsets.ravel()) / 30_000, 20 / 41, atol=0.012)


def test_folds_share_out_each_class():
    assert np.bincount(FOLD_OF).tolist() == [12] * 5
    assert set(np.bincount(FOLD_OF[Y])) == {2, 3}


def test_a_fold_that_leaves_one_class_to_train_on_is_given_that_class():
    decisions = SubsetSVM(X, np.arange(60) == 0, FOLD_OF).decision_values([[0, 1, 2]])[0]
    assert (decisions[FOLD_OF[0] == FOLD_OF] == -1).all()
    assert (decisions < 0).all()
    assert SubsetSVM(X, Y, fold_of=Y).accuracy([[0, 1, 2]]) == 0


def test_bad_input():
    with pytest.raises(ValueError, match="two classes"):
        SubsetSVM(X, np.zeros(60), FOLD_OF)
    with pytest.raises(ValueError, match="at least two folds"):
        SubsetSVM(X, Y, np.zeros(60))
    with pytest.raises(ValueError, match="from 0 to 40"):
        SubsetSVM(X, Y, FOLD_OF).accuracy([[0, 41]])
