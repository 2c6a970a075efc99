import numpy as np
import pytest
from scipy import ndimage

from radiobook.imaging.regions import depth


@pytest.mark.parametrize("shape", [(30, 41, 22), (1, 9, 14), (25, 18)])
@pytest.mark.parametrize("share", [0.5, 0.999])
def test_depth_equals_scipys(shape, share):
    field = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=shape), 3)
    region = field < np.quantile(field, share)
    np.testing.assert_array_equal(depth(region), ndimage.distance_transform_edt(region))


def test_a_region_with_no_outside_is_infinitely_deep():
    assert np.isinf(depth(np.ones((5, 5, 5), bool))).all()
