"""The folds on which an estimator tunes itself. Samples of one group share a fold."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def group_codes(groups: ArrayLike | None, n_samples: int) -> np.ndarray:
    """0, 1, ... for each sample's group. A sample without a label is a group of its own."""
    if groups is None:
        return np.arange(n_samples)
    codes = pd.factorize(np.asarray(groups))[0]
    if len(codes) != n_samples:
        raise ValueError(f"There are {len(codes)} group labels for {n_samples} samples.")
    unlabelled = codes < 0
    codes[unlabelled] = codes.max() + 1 + np.arange(unlabelled.sum())
    return codes


def random_fold_labels(
    n_samples: int,
    n_splits: int,
    repeats: int,
    seed: int,
    groups: ArrayLike | None = None,
    classes: ArrayLike | None = None,
) -> np.ndarray:
    """The fold of each sample, repeats × samples: the groups are shuffled, and dealt like cards.

    With `classes`, one class is dealt after another, which spreads each evenly. With fewer groups
    than `n_splits`, each group is a fold.
    """
    if not 2 <= n_splits <= n_samples:
        raise ValueError(f"{n_samples} samples cannot be split into {n_splits} folds.")
    codes = first = np.arange(n_samples)
    if groups is not None:
        codes = pd.factorize(group_codes(groups, n_samples))[0]
        first = np.unique(codes, return_index=True)[1]
    if len(first) < 2:
        raise ValueError("All the samples are in one group, so none can be held out.")
    random = np.random.default_rng(seed)
    if classes is None:
        places = random.permuted(np.tile(np.arange(len(first)), (repeats, 1)), axis=1)
    else:
        labels, draws = np.asarray(classes)[first], random.random((repeats, len(first)))
        places = np.array([np.lexsort((draw, labels)).argsort() for draw in draws])
    return places.take(codes, axis=1) % n_splits
