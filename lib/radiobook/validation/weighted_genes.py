"""A table of weights applied within each cohort, and random signatures to set it against."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from radiobook.methods.matched_genes import matched_genes
from radiobook.methods.meta_analysis import Pooled
from radiobook.methods.scaling import standardised
from radiobook.validation.cohort_effects import Cohorts, pool_scores

# A cohort that measures less of a signature than this is left out.
LEAST_COVERAGE = 0.5
# In a pool this large, even a model of every gene changes when its weights are dealt anew.
SMALLEST_POOL = 1000


def gene_coverage(expression: pd.DataFrame, weights: pd.Series) -> float:
    """The share of the genes with a weight that are measured here, and vary."""
    genes = weights.index[weights != 0]
    return float(genes.isin(_varying(expression.filter(genes))).mean())


def shared_genes(expression: Mapping[str, pd.DataFrame]) -> pd.Index:
    """The genes that are measured, and vary, in every cohort."""
    genes, *others = map(_varying, expression.values())
    for other in others:
        genes = genes.intersection(other)
    return genes


def variability(expression: Mapping[str, pd.DataFrame]) -> pd.Series:
    """Each gene's rank by variance, from 0 to 1, averaged over the cohorts that measure it."""
    variances = [pd.Series(t.to_numpy().var(axis=0), t.columns) for t in expression.values()]
    return pd.concat([each.rank(pct=True) for each in variances], axis=1).mean(axis=1)


def has_stand_ins(expression: Mapping[str, pd.DataFrame], weights: pd.Series) -> bool:
    """Whether the cohorts share enough genes to draw signatures that differ from this one."""
    pool = shared_genes(expression)
    return len(pool) >= min(SMALLEST_POOL, 4 * int(np.count_nonzero(weights)))


def random_signatures(
    cohorts: Cohorts,
    expression: Mapping[str, pd.DataFrame],
    weights: pd.Series,
    count: int = 1000,
    seed: int = 0,
) -> Pooled:
    """The pooled log hazard ratios of `count` signatures with these weights and random genes.

    Each is drawn once, from the `shared_genes`, and used in every cohort: drawn afresh for each,
    random signatures would not agree between cohorts as a real one does, and be too easy to beat.
    A stand-in is as variable as the gene that it replaces, and counts only where that is measured.
    """
    tables = {name: expression[name] for name in cohorts}
    pool, spread = shared_genes(tables), variability(tables)
    weights = weights[(weights != 0) & weights.index.isin(spread.index)]
    drawn = matched_genes(spread[weights.index], spread[pool], count, seed)
    starts = np.arange(count + 1) * len(weights)
    scores = {}
    for name, table in tables.items():
        here = weights.where(weights.index.isin(_varying(table.filter(weights.index))), 0)
        matrix = sparse.csr_array((np.tile(here, count), drawn.ravel(), starts), (count, len(pool)))
        scores[name] = (matrix @ standardised(table[pool]).T).T
    return pool_scores(cohorts, scores)


def _varying(expression: pd.DataFrame) -> pd.Index:
    return expression.columns[np.ptp(expression.to_numpy(), axis=0) > 0]
