"""Columns that act as a batch does, whatever their heading."""

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from radiobook.io.headings import words
from radiobook.validation.audit_covariates import code_covariate, explains, residuals
from radiobook.validation.audit_inputs import Outcome
from radiobook.validation.nuisances import CONSEQUENCE
from radiobook.validation.replicates import KIND

FEWEST_A_LEVEL, JUDGED_GENES = 4, 2000
# A column that goes with the outcome no more than this cannot stand in for it.
WITH_OUTCOME = 0.1
# A batch shifts this share of the genes at this p-value, ten times as many as chance does.
SHIFTED_SHARE, SHIFTED_P = 0.1, 0.01


def unnamed_batches(
    table: pd.DataFrame, values: np.ndarray, outcome: Outcome, groups: np.ndarray
) -> pd.DataFrame:
    """The columns of few values that go with the outcome and, beyond it, shift many genes.

    A column that is only a consequence of the outcome shifts no gene once that is known. Stage,
    subtype and the like are biology, which the user may name as a covariate.
    """
    rows = np.unique(groups, return_index=True)[1]  # A source counts once.
    genes = values[rows, :: 1 + values.shape[1] // JUDGED_GENES].T
    target = outcome.target(rows)
    known = np.column_stack([np.ones(len(rows)), target, outcome.values[rows]])
    found = []
    for heading, column in table.iloc[rows].items():
        name = words(str(heading))
        few = 2 <= column.nunique() <= len(rows) / FEWEST_A_LEVEL
        if few and not KIND.search(name) and not CONSEQUENCE.search(name):
            levels = code_covariate(name, column.astype("category"), given=False)
            if explains(levels, target) < WITH_OUTCOME and _shifts(levels.columns, genes, known):
                found.append(heading)
    return table[found].astype("category")


def _shifts(levels: np.ndarray, genes: np.ndarray, known: np.ndarray) -> bool:
    """By an F-test of each gene, with and without the levels beside what is `known`."""
    designs = known, np.hstack([known, levels])
    fewer, more = map(np.linalg.matrix_rank, designs)
    before, after = (residuals(genes, design).var(axis=1) for design in designs)
    added, free, varies = more - fewer, len(known) - more, after > 0
    if not (added and free and varies.any()):
        return False
    f = (before[varies] / after[varies] - 1).clip(0) * free / added
    return bool(np.mean(fdtrc(added, free, f) < SHIFTED_P) >= SHIFTED_SHARE)
