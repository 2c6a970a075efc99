"""A table of weights as a score."""

import pandas as pd

from radiobook.methods.scaling import standardised


def weighted_score(expression: pd.DataFrame, weights: pd.Series) -> pd.Series:
    """The sum of weight x gene, with each gene standardised. One that is absent adds nothing."""
    genes = weights.index.intersection(expression.columns)
    return pd.Series(standardised(expression[genes]) @ weights[genes].to_numpy(), expression.index)
