"""Operations on regions of a grid of cubes. Lengths are in voxels."""

from itertools import product

import numba
import numpy as np
from scipy import ndimage

DIRECTIONS = np.array([step for step in product((-1, 0, 1), repeat=3) if any(step)])


def largest_region(region: np.ndarray, touching: np.ndarray) -> np.ndarray:
    """The largest connected part of `region` among those that overlap `touching`."""
    parts, _ = ndimage.label(region)
    candidates = np.unique(parts[touching & region])
    if not candidates.size:
        return np.zeros_like(region)
    return parts == candidates[np.bincount(parts.ravel())[candidates].argmax()]


def depth(region: np.ndarray) -> np.ndarray:
    """Distance from each voxel of the region to the nearest voxel outside it."""
    if region.all():
        return np.full(region.shape, np.inf)
    squares = np.where(region, np.int32(2**30), np.int32(0))
    for _ in range(region.ndim):
        lines = _nearest_along(np.ascontiguousarray(squares).reshape(len(squares), -1))
        squares = np.moveaxis(lines.reshape(squares.shape), 0, -1)
    return np.sqrt(squares, order="C")


def enclosed(wall: np.ndarray, share: float = 2 / 3) -> np.ndarray:
    """The wall, and the voxels that meet it in over `share` of 26 directions or all 8 axial ones.

    Unlike filling holes, this finds the inside of a wall that has gaps.
    """
    axial = DIRECTIONS[:, 0] == 0
    in_plane = _count_hits(wall, DIRECTIONS[axial])
    hits = in_plane + _count_hits(wall, DIRECTIONS[~axial])
    return (hits > share * len(DIRECTIONS)) | (in_plane == axial.sum())


@numba.njit(cache=True)
def _count_hits(wall: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """One sweep a direction: a voxel's ray meets the wall if its neighbour's ray does."""
    slices, rows, columns = wall.shape
    hits = np.zeros(wall.shape, np.uint8)
    meets = np.zeros((slices + 2, rows + 2, columns + 2), np.uint8)
    for dk, dj, di in directions:
        for k in range(slices) if dk <= 0 else range(slices - 1, -1, -1):
            for j in range(rows) if dj <= 0 else range(rows - 1, -1, -1):
                row, walls, counts = meets[k + 1, j + 1, 1:], wall[k, j], hits[k, j]
                ahead = meets[k + 1 + dk, j + 1 + dj, 1 + di :]
                if di > 0 and not (dk or dj):
                    for i in range(columns - 1, -1, -1):
                        row[i] = walls[i] | ahead[i]
                else:  # Only this order can be vectorised.
                    for i in range(columns):
                        row[i] = walls[i] | ahead[i]
                for i in range(columns):
                    counts[i] += row[i]
    return hits


@numba.njit(cache=True)
def _nearest_along(squares: np.ndarray) -> np.ndarray:
    """Squared distances once a step may also run along the first axis (Saito and Toriwaki 1994).

    It is exact, and several times as quick as SciPy's transform.
    """
    length, lines = squares.shape
    nearest = squares.copy()
    for i in range(length):
        farthest = np.int32(2**30)
        for step in range(1, length):
            cost = np.int32(step * step)
            if cost >= farthest:
                break
            before, after = squares[max(i - step, 0)], squares[min(i + step, length - 1)]
            here, farthest = nearest[i], np.int32(0)
            for k in range(lines):
                here[k] = min(here[k], np.int32(min(before[k], after[k]) + cost))
                farthest = max(farthest, here[k])
    return nearest
