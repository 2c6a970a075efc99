"""What a user may have chosen on the very samples that test it. No fold can repeat that choice."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from radiobook.datasets.dataset import Dataset
from radiobook.handed import described
from radiobook.methods.martingale import martingale_residuals
from radiobook.tidy.depth import normalise
from radiobook.validation.cut_down import is_cut_down
from radiobook.wording import listing


def may_be_chosen(y: np.ndarray, data: Sequence[Dataset[Any]]) -> list[str]:
    """The names of the user's gene lists, and of their tables that look cut down, given `y`.

    A list that a chain handed on is known to come from an earlier chapter's samples.
    """
    target = martingale_residuals(*y.T) if y.ndim == 2 else y.astype(float)
    names = []
    for one in (one for one in data if one.origin == "own"):
        if isinstance(one.data, pd.DataFrame):
            table = one.data
            if table.isna().any(axis=None):
                table = table.fillna(table.median()).dropna(axis=1)
            doubted = is_cut_down(table.to_numpy(), target, normalise(table, False).measured)
        else:
            doubted = not any(described(Path(file)) for file in one.files)
        names += [one.name] * doubted
    return names


def doubt_text(names: Sequence[str]) -> str:
    """Plain text on why a result is not validated; nothing if there are no `names`."""
    if not names:
        return ""
    return (
        f"The genes of {listing(names)} are a list, or look cut down from a whole assay, so they "
        "may have been chosen on these very samples. If they were not, set chosen_elsewhere."
    )
