import numpy as np
import pytest
from scipy.stats import rankdata

from radiobook import datasets
from radiobook.methods.scaling import standardised
from radiobook.validation.audit import audit
from radiobook.validation.cut_down import is_cut_down


def padded(chosen, others, seed, transform=np.asarray):
    """Noise: the genes that best fit the outcome, among random others."""
    rng = np.random.default_rng(seed)
    X, y = rng.normal(8, size=(60, 20_000)), rng.normal(size=60)
    order = np.argsort(-np.abs(standardised(transform(y)) @ standardised(transform(X))))
    return X[:, rng.permutation([*order[:chosen], *rng.choice(order[chosen:], others, False)])], y


@pytest.mark.parametrize("transform", [np.asarray, lambda values: rankdata(values, axis=0)])
@pytest.mark.parametrize(("chosen", "others"), [(300, 1700), (100, 1900), (1000, 1000)])
def test_chosen_genes_are_seen_among_others(chosen, others, transform):
    assert is_cut_down(*padded(chosen, others, 1, transform), chosen + others)


def test_noise_that_was_chosen_and_padded_does_not_hold():
    X, y = padded(300, 1700, seed=2)
    assert audit(X, y, repeats=1, shuffles=19).verdict == "not validated"


@pytest.mark.parametrize(("planted", "effect"), [(0, 0), (50, 1), (500, 0.5), (500, 2), (200, 4)])
def test_a_planted_signal_is_not_taken_for_a_selection(planted, effect):
    rng = np.random.default_rng(0)
    for _ in range(10):
        X, trait = rng.normal(size=(60, 2000)), rng.normal(size=60)
        X[:, :planted] += effect * trait[:, None]
        assert not is_cut_down(X, trait + rng.normal(size=60), 2000)


def test_a_real_assay_is_not_taken_for_a_selection():
    X = datasets.expression("nci60-u133a").data.to_numpy()
    for outcome in X[:, ::700].T:
        assert not is_cut_down(X, outcome - outcome.mean(), X.shape[1])
