import numpy as np
import pytest
from lifelines.utils import concordance_index
from scipy.stats import spearmanr
from sklearn import metrics as reference

from radiobook.validation import metrics

RANDOM = np.random.default_rng(0)
TIED, OTHER = RANDOM.integers(1, 9, (2, 80)).astype(float)
CLASSES, CALLS = RANDOM.integers(0, 2, (2, 80))


@pytest.mark.parametrize(
    ("ours", "theirs", "arguments"),
    [
        (metrics.rmse, reference.root_mean_squared_error, (TIED, OTHER)),
        (metrics.mae, reference.mean_absolute_error, (TIED, OTHER)),
        (metrics.r2, reference.r2_score, (TIED, OTHER)),
        (metrics.accuracy, reference.accuracy_score, (CLASSES, CALLS)),
        (metrics.balanced_accuracy, reference.balanced_accuracy_score, (CLASSES, CALLS)),
        (metrics.auc, reference.roc_auc_score, (CLASSES, TIED)),
        (metrics.spearman, lambda a, b: spearmanr(a, b).statistic, (TIED, OTHER)),
        (
            metrics.concordance,
            lambda y, risk: concordance_index(y[:, 0], -risk, y[:, 1]),
            (np.column_stack([TIED, CLASSES]), OTHER),
        ),
    ],
)
def test_matches_an_independent_implementation(ours, theirs, arguments):
    assert ours(*arguments) == pytest.approx(theirs(*arguments))


def test_ten_percent_is_relative_to_the_measured_value():
    assert metrics.within_ten_percent(np.array([0.1, 0.9]), np.array([0.15, 0.95])) == 0.5


def test_an_undefined_metric_is_nan():
    assert np.isnan(metrics.auc(np.ones(80), TIED))
    assert np.isnan(metrics.concordance(np.column_stack([TIED, np.zeros(80)]), OTHER))


@pytest.mark.parametrize("name", ["rmse", "mae", "r2", "within_ten_percent", "accuracy", "auc"])
def test_many_rows_score_as_each_alone(name):
    y, predicted = np.random.default_rng(0).integers(2, size=(2, 5, 30)).astype(float)
    y[0] = 1
    metric = getattr(metrics, name)
    expected = [metric(*pair) for pair in zip(y, predicted, strict=True)]
    np.testing.assert_array_equal(metrics.of_rows(metric, y, predicted), expected)
