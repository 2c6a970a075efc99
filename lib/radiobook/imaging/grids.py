"""Moving images between voxel grids. Arrays are indexed (k, j, i), as SimpleITK gives them."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import SimpleITK as sitk
from scipy import ndimage

from radiobook.imaging.labels import ENHANCING, NECROSIS

Box = tuple[slice, ...]
PATIENT_AXES = np.eye(3)


def bounding_box(region: np.ndarray, margin: int = 0) -> Box:
    """The smallest box around a non-empty region, widened by `margin` voxels."""
    (box,) = ndimage.find_objects(region.astype(bool, copy=False).view(np.uint8))
    return tuple(slice(max(side.start - margin, 0), side.stop + margin) for side in box)


def corners(image: sitk.Image, box: Box | None = None, beyond: float = 0.0) -> np.ndarray:
    """Patient coordinates (mm) of the corner voxels of an image, or of a box of its array.

    `beyond` moves them outwards by that many voxels.
    """
    sides = box[::-1] if box else [slice(0, size) for size in image.GetSize()]
    ends = product(*((side.start - beyond, side.stop - 1 + beyond) for side in sides))
    return np.array([image.TransformContinuousIndexToPhysicalPoint(end) for end in ends])


def upright_axes(image: sitk.Image) -> np.ndarray:
    """The image's own axes as columns, in the order and sense nearest to left, back and up."""
    return np.reshape(sitk.DICOMOrient(image[:1, :1, :1], "LPS").GetDirection(), (3, 3))


def cubic_grid(
    points: np.ndarray,
    step: float,
    through: Sequence[float] | np.ndarray,
    axes: np.ndarray = PATIENT_AXES,
    reach: float = np.inf,
) -> sitk.Image:
    """A blank grid of cubes along `axes`, with one cube centred on the point `through`.

    It spans `points`, but goes no farther than `reach` mm from `through` along any axis.
    """
    offsets = np.clip(np.linalg.solve(axes, (points - through).T), -reach, reach) / step
    first, last = np.ceil(offsets.min(axis=1) - 0.01), np.floor(offsets.max(axis=1) + 0.01)
    grid = sitk.Image([int(size) for size in last - first + 1], sitk.sitkUInt8)
    grid.SetSpacing([step] * 3)
    grid.SetOrigin(through + axes @ first * step)
    grid.SetDirection(axes.ravel())
    return grid


def sample(image: sitk.Image, grid: sitk.Image, outside: float = 0.0) -> np.ndarray:
    """The image on another grid, by linear interpolation."""
    moved = sitk.Resample(image, grid, sitk.Transform(), sitk.sitkLinear, outside, sitk.sitkFloat32)
    return sitk.GetArrayFromImage(moved)


def shrunk(image: sitk.Image, step: float) -> sitk.Image:
    """The image with blocks of voxels averaged, to voxels of up to `step` mm."""
    factors = np.clip(step // np.array(image.GetSpacing()), 1, image.GetSize()).astype(int)
    return sitk.BinShrink(image, factors.tolist()) if factors.max() > 1 else image


def on_grid(array: np.ndarray, grid: sitk.Image) -> sitk.Image:
    """An array as an image with the position, axes and voxel size of `grid`."""
    image = sitk.GetImageFromArray(array)
    image.CopyInformation(grid)
    return image


def resample_mask(mask: sitk.Image, grid: sitk.Image) -> sitk.Image:
    """A mask on another grid. Regions are interpolated, since labels cannot be averaged."""
    stored = sitk.GetArrayViewFromImage(mask)
    labels = np.zeros(grid.GetSize()[::-1], np.uint8)
    if stored.any():
        mask = mask[bounding_box(stored, 1)[::-1]]
        box = _box_around(corners(mask, beyond=0.5), grid)
        if labels[box].size:
            part = grid[box[::-1]]
            necrosis = sample(mask == NECROSIS, part) > sample(mask == ENHANCING, part)
            labels[box] = np.where(necrosis, NECROSIS, ENHANCING) * (sample(mask > 0, part) > 0.5)
    return on_grid(labels, grid)


def _box_around(points: np.ndarray, image: sitk.Image) -> Box:
    indices = np.array([image.TransformPhysicalPointToIndex(point) for point in points])
    ends = np.clip([indices.min(axis=0), indices.max(axis=0) + 1], 0, image.GetSize())
    return tuple(slice(*side) for side in ends.T.tolist())[::-1]


def match_grid(mask: sitk.Image, image: sitk.Image) -> sitk.Image:
    """The mask on the image's own grid. It may be cropped, but its voxels must be the image's."""
    order = sitk.DICOMOrientImageFilter.GetOrientationFromDirectionCosines(image.GetDirection())
    turned = sitk.DICOMOrient(mask, order)
    # A mask of the scan's own size was not cropped, so a shift would be a fault in its header.
    is_cropped = turned.GetSize() != image.GetSize()
    first = np.array(image.TransformPhysicalPointToIndex(turned.GetOrigin())) * is_cropped
    box = tuple(map(slice, first.tolist(), (first + turned.GetSize()).tolist(), strict=True))[::-1]
    shift = np.linalg.norm(corners(turned) - corners(image, box), axis=1).max()
    if shift > 0.25 * min(image.GetSpacing()):
        raise ValueError(
            f"The mask ({describe_grid(mask)}) is not on the grid of the scan "
            f"({describe_grid(image)}); their voxels lie up to {shift:.1f} mm apart. "
            "Save the mask with this scan as its reference volume."
        )
    placed = sitk.Resample(turned, image, sitk.Transform(), sitk.sitkNearestNeighbor)
    kept, given = (np.count_nonzero(sitk.GetArrayViewFromImage(one)) for one in (placed, turned))
    if kept < given:
        raise ValueError(
            f"The mask is not on the grid of the scan: {given - kept} of its {given} labelled "
            "voxels lie outside it. Is it the mask of another scan?"
        )
    return placed


def check_click(image: sitk.Image, click: Sequence[int]) -> list[int]:
    """The click as plain integers, if it is a voxel of the image."""
    click = [int(index) for index in click]
    size = image.GetSize()
    if len(click) != 3 or not all(0 <= index < n for index, n in zip(click, size, strict=True)):
        raise ValueError(
            f"The click {click} is outside the image. Give three voxel indices [i, j, k], "
            f"from [0, 0, 0] to {[n - 1 for n in size]}, in the file's own axis order."
        )
    return click


def describe_grid(image: sitk.Image) -> str:
    """For example "240 × 240 × 155 voxels of 1 × 1 × 1 mm"."""
    size = " × ".join(map(str, image.GetSize()))
    spacing = " × ".join(f"{side:.3g}" for side in image.GetSpacing())
    return f"{size} voxels of {spacing} mm"
