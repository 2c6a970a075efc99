"""Telling the brain from the air, padding and skull around it, and evening out its brightness."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import SimpleITK as sitk
from scipy import ndimage
from skimage.segmentation import watershed

from radiobook.imaging import grids
from radiobook.imaging.regions import depth, enclosed, largest_region

_SHADING_MM = 15  # Gaussian width: wider than folds of the cortex, narrower than a coil's reach
_COARSE_MM = 4

_STEP_MM = 2.0
_BRAIN_LIKE = 0.6, 1.4  # brightness, against the median deep in the head
_BALL_MM = 8  # a ball of this radius fits in the brain, but not in the scalp or its muscles
_SKIN_MM = 5
_SKULL_MM = 10  # scalp and bone together are at least this thick
_LINING_MM = 2.9  # the meninges enhance as a tumour does, so they are pared off
_BARE = 0.1  # with more than this share of the brain's surface under air, there is no skull
_DARK = 0.75  # bone is darker than this share of the brain, even in thick slices
_HEAD_MM = 120  # a field of view narrower than this was cut out of a head


def tissue_values(image: sitk.Image) -> sitk.Image:
    """The scan with background at 0 and bright tissue near 1, whatever its own scale.

    Background is what is darker than a tenth of the scan's range, and the constant padding of a
    skull-stripped scan, which after z-scoring is not the darkest value.
    """
    values = sitk.GetArrayFromImage(image).astype(np.float32, copy=False)
    rim = np.concatenate([np.take(values, [0, -1], axis).ravel() for axis in range(3)])
    padding = np.nanmedian(rim) if np.isfinite(rim).any() else 0.0
    if padding < 0 and not np.any(values[values != padding] < 0):
        # A fill far below the scan's own air would make that air look like tissue.
        values[values == padding] = 0
        rim, padding = np.maximum(rim, 0), 0.0
    sparse = values.ravel()[:: 7 if values.size > 10**6 else 1]
    sparse = sparse[np.isfinite(sparse)]
    if not sparse.size or sparse.min() == sparse.max():
        raise ValueError("The scan is blank: its voxels all have one value.")
    low = np.percentile(sparse, 1)
    if np.mean(rim == padding) > 0.5 and padding > low:
        low = sparse.min()
        values[values == padding] = low
        sparse = sparse[sparse != padding]
    high = np.percentile(sparse[sparse > low] if sparse.max() > low else low + 1, 98)
    values -= low
    values /= high - low
    values[~np.isfinite(values) | (values < 0.1)] = 0
    return grids.on_grid(values, image)


@dataclass(frozen=True)
class Brain:
    """Where the brain lies. The arrays cover `grid`, an upright grid of 2 mm cubes."""

    grid: sitk.Image
    values: np.ndarray  # brightness, with ordinary brain at 1
    inner: np.ndarray  # surely brain
    outer: np.ndarray  # surely not
    region: np.ndarray | None  # None if the scan shows no skull

    def cut_out(self, image: sitk.Image) -> sitk.Image:
        """The scan with all but the brain as background. One with no skull is left as it is."""
        if self.region is None:
            return image
        region = grids.on_grid(self.region.astype(np.uint8), self.grid)
        # One cube more on each side reaches the scan's outermost voxels.
        inside = grids.sample(sitk.ZeroFluxNeumannPad(region, [1] * 3, [1] * 3), image) > 0.5
        values = sitk.GetArrayViewFromImage(image)
        return grids.on_grid(np.where(inside, values, np.nanmin(values)), image)


def find_brain(image: sitk.Image) -> Brain:
    """Let the brain and the skin both spread, from bright voxels to dark, until they meet in bone.

    A tumour goes to whichever reaches it without crossing bone, so it stays with the brain even
    if it is as bright as the scalp's fat. This is a watershed from two markers (Hahn and Peitgen
    2000, MICCAI, LNCS 1935:134; Beare et al. 2013, Front Neuroinform 7:32).
    """
    small = tissue_values(grids.shrunk(image, _STEP_MM))
    corners = grids.corners(small)
    grid = grids.cubic_grid(corners, _STEP_MM, corners.mean(axis=0), grids.upright_axes(small))
    values = grids.sample(small, grid)
    below_skin = _below_skin(values > 0.05)
    deep = (below_skin >= below_skin.max() / 3) & (values > 0)
    if not deep.any():
        raise ValueError("The scan shows no head.")
    values /= shading(values, (below_skin > _SKULL_MM) & (values > 0), _STEP_MM)
    values /= np.median(values[deep])

    smooth = ndimage.gaussian_filter(values, 0.5)
    room = _STEP_MM * depth((smooth > _BRAIN_LIKE[0]) & (smooth < _BRAIN_LIKE[1]))
    radius = min(_BALL_MM, room.max() / 2)
    inner = largest_region(room > radius, deep)
    outer = below_skin <= _SKIN_MM
    bare = below_skin[_surface(inner)] < radius + _SKIN_MM
    if not outer.any() or bare.sum() > _BARE * bare.size:
        return Brain(grid, values, inner, outer, None)

    inner &= below_skin > _SKULL_MM
    _add_cut_faces(outer, inner)
    basin = watershed(-np.minimum(values, 1), outer + 2 * inner) == 2
    shore = ndimage.minimum_filter(values, 3)[_surface(basin)]
    if shore.size and np.median(shore) < _DARK:
        return Brain(grid, values, inner, outer, _STEP_MM * depth(basin) > _LINING_MM)
    if _STEP_MM * np.median(values.shape) < _HEAD_MM:
        return Brain(grid, values, inner, outer, None)
    raise ValueError(
        "The brain could not be found: no dark skull parts it from the scalp, as it does in a T1 "
        "scan. Give a contrast T1 scan, a skull-stripped one, or a mask."
    )


def _below_skin(tissue: np.ndarray) -> np.ndarray:
    """Depth in mm. Holes are filled slice by slice, since a scan may stop short of the crown."""
    closed = ndimage.minimum_filter(ndimage.maximum_filter(tissue, 3), 3)
    axial = ndimage.generate_binary_structure(3, 1)
    axial[[0, 2]] = False
    head = ndimage.binary_fill_holes(closed, axial)
    return _STEP_MM * depth(head)


def _surface(region: np.ndarray) -> np.ndarray:
    return region & ~ndimage.binary_erosion(region, border_value=1)


def _add_cut_faces(outer: np.ndarray, inner: np.ndarray) -> None:
    """Where the field of view ends in the scalp or the neck, its face stands for the skin."""
    for axis in range(3):
        for end in (0, -1):
            if not inner.take(end, axis).any():
                np.moveaxis(outer, axis, 0)[end] = True


def brightest_spot(image: sitk.Image) -> list[int]:
    """A guess at the click: the brightest patch, wider than a vessel, with brain on most sides."""
    brain = find_brain(image)
    within = enclosed(brain.inner) & (True if brain.region is None else brain.region)
    smooth = ndimage.gaussian_filter(ndimage.minimum_filter(brain.values, 2), 1)
    spot = np.unravel_index((smooth * within if within.any() else smooth).argmax(), smooth.shape)
    # The minimum over two cubes belongs half a cube back.
    point = brain.grid.TransformContinuousIndexToPhysicalPoint(np.array(spot[::-1]) - 0.5)
    index = image.TransformPhysicalPointToIndex(point)
    return np.clip(index, 0, np.array(image.GetSize()) - 1).tolist()


def shading(values: np.ndarray, tissue: np.ndarray, step: float) -> np.ndarray:
    """The scanner's slow drift in brightness across the head, as a factor near 1.

    It is a wide local mean of ordinary tissue: the voxels near the median once the last estimate
    is divided out, which leaves out fluid, necrosis and enhancing tumour. `step` is the voxel's
    side in mm.
    """
    stride = max(round(_COARSE_MM / step), 1)
    coarse, inside = (array[::stride, ::stride, ::stride] for array in (values, tissue))
    if not inside.any():
        return np.ones_like(values)
    smooth = partial(ndimage.gaussian_filter, sigma=_SHADING_MM / (stride * step), truncate=3)
    field = np.ones_like(coarse)
    for _ in range(6):
        even = coarse / field
        median, high = np.percentile(even[inside], [50, 75]).tolist()
        spread = high - median
        ordinary = inside & (even >= median - 1.5 * spread) & (even <= median + 3 * spread)
        # The small constant draws the factor to 1 where there is no ordinary tissue.
        weight = smooth(ordinary.astype(np.float32)) + 0.01
        field = (smooth(coarse * ordinary) / median + 0.01) / weight
    for axis, size in enumerate(values.shape):
        repeated = np.take(field, np.rint(np.arange(size) / stride).astype(int), axis, mode="clip")
        field = ndimage.uniform_filter1d(repeated, stride | 1, axis)
    return field
