"""Read counts made comparable between samples, as edgeR does it. Samples are rows."""

import numpy as np

from radiobook.methods.ranks import midranks

# The shares cut from each end of the log ratios, and of the mean log levels.
RATIO_TRIM, LEVEL_TRIM = 0.3, 0.05
# A gene can be measured if it has this many reads at the median depth, and this many in all.
FEWEST_READS, FEWEST_IN_ALL = 10, 15
PRIOR_READS = 2


def expressed(counts: np.ndarray, smallest_group: int) -> np.ndarray:
    """Which genes have enough reads in about `smallest_group` samples (edgeR's filterByExpr).

    See Chen, Lun and Smyth 2016, F1000Research 5:1438.
    """
    depth = counts.sum(axis=1, keepdims=True)
    needed = min(smallest_group, 10 + 0.7 * (smallest_group - 10))
    enough = counts / depth >= FEWEST_READS / np.median(depth)
    return (enough.sum(axis=0) >= needed - 1e-9) & (counts.sum(axis=0) >= FEWEST_IN_ALL)


def effective_depth(counts: np.ndarray) -> np.ndarray:
    """Each sample's total, corrected for composition by the trimmed mean of M-values (TMM).

    A few abundant genes take reads from all the others. Most genes do not change, so the trimmed
    mean of their log ratios to a typical sample measures that loss (Robinson and Oshlack 2010,
    Genome Biology 11:R25).
    """
    totals = counts.sum(axis=1)
    counts = counts[:, counts.any(axis=0)]
    upper = np.quantile(counts, 0.75, axis=1) / totals
    typical = np.abs(upper - upper.mean()).argmin()
    if not np.median(upper):
        typical = np.sqrt(counts).sum(axis=1).argmax()
    shifts = np.array([_trimmed_log_ratio(sample, counts[typical]) for sample in counts])
    return totals * np.exp2(shifts - shifts.mean())


def log_cpm(counts: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """log2 counts per million. The prior grows with depth, so a zero is the same in any sample."""
    prior = PRIOR_READS * depth / depth.mean()
    return np.log2((counts + prior[:, None]) / (depth + 2 * prior)[:, None] * 1e6)


def _trimmed_log_ratio(sample: np.ndarray, reference: np.ndarray) -> float:
    both = np.array([sample, reference])
    totals = both.sum(axis=1, keepdims=True)
    reads = both[:, both.all(axis=0)]
    shares = reads / totals
    ratio = np.log2(shares[0] / shares[1])
    kept = _central(ratio, RATIO_TRIM) & _central(np.log2(shares).sum(axis=0), LEVEL_TRIM)
    variance = ((1 - shares) / reads).sum(axis=0)
    kept &= variance > 0
    return float(np.average(ratio[kept], weights=1 / variance[kept])) if kept.any() else 0.0


def _central(values: np.ndarray, trim: float) -> np.ndarray:
    cut, ranks = int(len(values) * trim), midranks(values)
    return (ranks >= cut + 1) & (ranks <= len(values) - cut)
