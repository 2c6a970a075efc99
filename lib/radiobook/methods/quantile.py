"""Quantile normalisation."""

import numpy as np
import pandas as pd

from radiobook.methods.ranks import midranks


def quantile_normalise(table: pd.DataFrame) -> pd.DataFrame:
    r"""Give every sample (row) the same distribution of values (Bolstad et al. 2003).

    .. math:: x'_{ij} = \frac1n \sum_{s=1}^n x_{s(r_{ij})}

    The value of rank r in a sample becomes the mean, over samples, of the values of rank r. Tied
    values share their average rank, as in limma's `normalizeQuantiles`.
    """
    values = np.array(table, dtype=float, order="C")
    if not np.isfinite(values).all():
        raise ValueError("The table has missing or infinite values.")
    reference = sum(map(np.sort, values), start=np.zeros(values.shape[1])) / len(values)
    for row in values:
        rank = midranks(row) - 1
        row[:] = (reference[np.floor(rank).astype(int)] + reference[np.ceil(rank).astype(int)]) / 2
    return pd.DataFrame(values, table.index, table.columns, copy=False)
