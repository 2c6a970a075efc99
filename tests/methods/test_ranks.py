import numpy as np
import pytest
from scipy.stats import rankdata

from radiobook.methods.ranks import midranks, top_columns


def test_midranks_equal_scipys():
    values = np.random.default_rng(0).integers(20, size=100) / 3
    np.testing.assert_array_equal(midranks(values), rankdata(values))


@pytest.mark.parametrize(
    ("columns", "count"), [(5, 5), (100, 7), (1601, 50), (20_011, 50), (99, 1)]
)
def test_top_columns_equal_a_full_sort(columns, count):
    values = np.random.default_rng(columns).normal(size=(4, columns))
    values[1].sort()
    values[2, :: max(1, columns // count)] += 10  # Many of the best in few piles.
    expected = (-values).argsort()[:, :count]
    np.testing.assert_array_equal(top_columns(values, count), expected)
