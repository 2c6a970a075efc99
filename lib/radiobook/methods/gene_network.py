"""Links between genes, as tables with the columns source, target and kind."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from radiobook.methods.scaling import standardised


def coexpression_links(expression: pd.DataFrame, min_correlation: float) -> pd.DataFrame:
    """Pairs of columns with Pearson's |r| >= `min_correlation`: "co-expressed" or "opposed"."""
    # Only pandas allows for gaps, but it goes pair by pair.
    if expression.empty or expression.isna().any(axis=None):
        r = expression.corr().to_numpy()
    else:
        scores = standardised(expression)
        r = scores.T @ scores / len(scores)
    first, second = np.nonzero(np.triu(np.abs(r) >= min_correlation, k=1))
    return pd.DataFrame(
        {
            "source": expression.columns[first],
            "target": expression.columns[second],
            "kind": np.where(r[first, second] > 0, "co-expressed", "opposed"),
            "r": r[first, second],
        }
    )


def known_links(genes: Sequence[str], regulons: pd.DataFrame, min_targets: int) -> pd.DataFrame:
    """Links of the kind "regulates" that end at one of `genes`.

    The regulator must be one of `genes` itself, or have at least `min_targets` among them.
    """
    links = regulons.loc[regulons["target"].isin(genes), ["regulator", "target"]].drop_duplicates()
    links = links[links["regulator"] != links["target"]]
    reach = links.groupby("regulator")["target"].transform("size")
    links = links[links["regulator"].isin(genes) | (reach >= min_targets)]
    return links.rename(columns={"regulator": "source"}).assign(kind="regulates")


def link_counts(links: pd.DataFrame, genes: Sequence[str]) -> pd.Series:
    """How many other genes each of `genes` is linked to, most first. A pair counts once."""
    pairs = set(zip(links["source"], links["target"], strict=True))
    ends = pd.Series([gene for gene, _ in pairs | {(b, a) for a, b in pairs}], dtype=object)
    counts = ends.value_counts().reindex(genes, fill_value=0)
    return counts.sort_values(ascending=False, kind="stable")
