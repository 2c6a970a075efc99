"""A number with its 95% interval."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

DRAWS = 2000


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. `f"{estimate:.2f}"` gives "0.20 (0.17 to 0.23)"."""

    value: float
    low: float
    high: float

    @classmethod
    def of_draws(cls, draws: ArrayLike, value: float | None = None) -> Estimate:
        """The central 95% of `draws`, around `value` or else their median. NaN is left out."""
        values = np.asarray(draws, dtype=float)
        values = values[np.isfinite(values)]
        low, median, high = np.percentile(values, [2.5, 50, 97.5]) if len(values) else [np.nan] * 3
        return cls(float(median if value is None else value), float(low), float(high))

    def __format__(self, spec: str) -> str:
        spec = spec or ".3g"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def resamples(groups: np.ndarray, draws: int = DRAWS, seed: int = 0) -> Iterator[np.ndarray]:
    """Rows of each bootstrap sample. Groups, coded 0, 1, ..., are drawn whole."""
    rows = np.arange(len(groups))
    for times_drawn in _times_drawn(int(groups.max()) + 1, draws, seed):
        yield rows.repeat(times_drawn[groups])


@lru_cache(maxsize=4)
def _times_drawn(n_groups: int, draws: int, seed: int) -> np.ndarray:
    """Draws × groups. Kept, because a chapter scores many models on the same resamples."""
    random = np.random.default_rng(seed)
    counts = np.empty((draws, n_groups), dtype=np.uint8)
    for row in counts:
        row[:] = np.bincount(random.integers(n_groups, size=n_groups), minlength=n_groups)
    return counts


def bootstrap(
    statistic: Callable[[np.ndarray], float], n: int, draws: int = DRAWS, seed: int = 0
) -> Estimate:
    """Percentile interval of `statistic(rows)` over resamples of `n` samples."""
    rows = np.arange(n)
    return Estimate.of_draws([statistic(r) for r in resamples(rows, draws, seed)], statistic(rows))
