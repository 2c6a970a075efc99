"""The robust multi-array average (Irizarry et al. 2003), with the estimates that R's affy uses."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import fftconvolve
from scipy.special import erfcx

from radiobook.methods.median_polish import median_polish
from radiobook.methods.quantile import quantile_normalise

GRID_POINTS = 2**14


@dataclass(frozen=True)
class Background:
    """One array's intensities as normal noise of this `mean` and `sd`, plus exponential signal."""

    mean: float
    sd: float
    rate: float

    @classmethod
    def of(cls, intensities: np.ndarray) -> Background:
        """Estimate it from the peak of the intensities, below which nearly all is noise."""
        values = np.sort(intensities)
        mean = _mode(values[values < _mode(values)])
        below, above = values[values < mean] - mean, values[values > mean] - mean
        if len(below) < 2 or (typical_signal := _mode(above)) <= 0:
            raise ValueError("Its intensities show no background below a signal.")
        return cls(mean, np.sqrt(2 * (below @ below) / (len(below) - 1)), 1 / typical_signal)

    def signal(self, intensities: np.ndarray) -> np.ndarray:
        """The expected signal behind each intensity. Unlike a difference, it is never negative."""
        z = (intensities - self.mean) / self.sd - self.rate * self.sd
        # The normal density over its distribution function, in a form that cannot underflow.
        return self.sd * (z + np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2)))


def correct_background(probes: pd.DataFrame) -> pd.DataFrame:
    """Replace each array's (row's) intensities by the signal that is expected behind them."""
    values = np.array(probes, dtype=float, order="C")
    for name, row in zip(probes.index, values, strict=True):
        try:
            row[:] = Background.of(row).signal(row)
        except ValueError as error:
            raise ValueError(f"The array '{name}' is blank or faulty. {error}") from None
    return pd.DataFrame(values, probes.index, probes.columns, copy=False)


def rma(probes: pd.DataFrame) -> pd.DataFrame:
    """Log2 expression, arrays x probe sets, from the intensities of perfect-match probes.

    `probes` has a row for each array. Each column is a probe, and bears the name of its probe set.
    """
    return median_polish(np.log2(quantile_normalise(correct_background(probes))))


def _mode(ordered: np.ndarray) -> float:
    """The peak of an Epanechnikov density estimate, on the grids of R's `density`."""
    if len(ordered) < 2 or ordered[0] == ordered[-1]:
        raise ValueError("Too few of its intensities differ.")
    quartiles = np.interp([0.25, 0.75], np.linspace(0, 1, len(ordered)), ordered)
    sd = ordered.std(ddof=1)
    width = 0.9 * (min(sd, np.ptp(quartiles) / 1.34) or sd) * len(ordered) ** -0.2
    grid, step = np.linspace(
        ordered[0] - 7 * width, ordered[-1] + 7 * width, GRID_POINTS, retstep=True
    )
    # Each value is shared between the two grid points beside it.
    place = (ordered - grid[0]) / step
    left = place.astype(int)
    share = np.bincount(left, place - left, GRID_POINTS)
    mass = np.bincount(left, minlength=GRID_POINTS) - share + np.roll(share, 1)

    reach = np.sqrt(5) * width / (np.ptp(grid) / (GRID_POINTS - 0.5))
    kernel = 1 - (np.arange(-int(reach), int(reach) + 1) / reach) ** 2
    density = fftconvolve(mass, kernel, mode="same")
    points = np.linspace(ordered[0] - 3 * width, ordered[-1] + 3 * width, GRID_POINTS)
    return points[np.interp(points, grid, density).argmax()]
