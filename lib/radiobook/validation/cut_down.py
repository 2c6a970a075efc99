"""Whether the genes of a table may have been chosen on the outcome, before anything was tested."""

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from radiobook.methods.ranks import midranks
from radiobook.methods.scaling import standardised
from radiobook.tidy.depth import WHOLE_ASSAY

# In a whole assay, an eighth of the genes have under a quarter of the median correlation with the
# outcome. A table in which under this share do so has had such genes taken out.
FEWEST_UNRELATED = 0.03
# Genes chosen at a threshold crowd just above it, within this many standard errors. A real signal
# cannot, since sampling spreads its genes' correlations more widely.
EDGE_WIDTH = 0.4
# At such an edge lie at least this share of all the stronger genes, and this many times as many as
# lie just below it, beyond this chance.
EDGE_SHARE, EDGE_RATIO, EDGE_CHANCE = 0.5, 2.0, 1e-5
# Genes whose mean correlation is this high share their sampling error, and so may crowd too.
NEAR_COPIES = 0.6
MOST_GENES = 5000


def is_cut_down(values: np.ndarray, target: np.ndarray, measured: int) -> bool:
    """Whether a table is too small for a whole assay, or shows that genes were chosen on `target`.

    `values` are samples x genes, and `measured` counts the genes before any was dropped.
    """
    if measured < WHOLE_ASSAY:
        return True
    varying = np.flatnonzero(np.ptp(values, axis=0) > 0)
    judged = values[:, varying[:: 1 + len(varying) // MOST_GENES]]
    genes = standardised(judged)
    strength = np.abs(target @ genes)
    return bool(
        np.mean(strength < np.median(strength) / 4) < FEWEST_UNRELATED
        or _has_edge(genes, target)
        or _has_edge(standardised(pd.DataFrame(judged).rank()), midranks(target))
    )


def _has_edge(genes: np.ndarray, target: np.ndarray) -> bool:
    """Whether genes grow suddenly more common at some strength, as chosen ones among others do."""
    r = standardised(target) @ genes / len(genes)
    z = np.arctanh(np.abs(r).clip(max=1 - 1e-9)) * np.sqrt(len(genes) - 1)
    order = np.argsort(z)
    z, place = z[order], np.arange(len(z))
    above, below = z.searchsorted(z + EDGE_WIDTH) - place, place - z.searchsorted(z - EDGE_WIDTH)
    edge = (z > EDGE_WIDTH) & (above >= EDGE_SHARE * (len(z) - place))
    edge &= above >= EDGE_RATIO * below
    chance = np.where(edge, bdtrc(above - 1, above + below, 0.5), 1)
    start = chance.argmin()
    crowd = order[start : start + above[start]]
    likeness = np.mean((genes[:, crowd] @ np.sign(r[crowd]) / len(crowd)) ** 2)
    return bool(chance[start] < EDGE_CHANCE and likeness < NEAR_COPIES)
