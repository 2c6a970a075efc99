"""One call that asks of any gene signature or pipeline: does it predict samples it has not seen?"""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from radiobook.errors import InputError
from radiobook.methods.scaling import standardised
from radiobook.tidy.gene_lists import GeneList
from radiobook.validation.audit_covariates import design_of
from radiobook.validation.audit_data import prepare
from radiobook.validation.audit_models import GivenWeights, Model, RidgeRecipe
from radiobook.validation.audit_result import Audit
from radiobook.validation.audit_shuffles import ShuffleTest
from radiobook.validation.crossvalidation import seeded_copy
from radiobook.validation.folds import make_folds
from radiobook.validation.nulls import shuffle_groups

__all__ = ["audit", "shuffle_groups"]


def audit(
    X: Any,
    y: Any,
    estimator: Any = None,
    *,
    genes: Iterable[Any] | None = None,
    chosen_elsewhere: bool = False,
    covariates: Any = None,
    groups: Any = None,
    samples: Any = None,
    size: int = 50,
    n_splits: int = 5,
    repeats: int = 10,
    shuffles: int = 99,
    random_signatures: int = 1000,
    seed: int = 0,
) -> Audit:
    """Cross-validate a model, and set it against shuffled outcomes, random genes and baselines.

    Args:
        X: Expression, samples x genes. Frames and series with sample names are matched by name.
            Counts, logged or not, are normalised, and their depth is a nuisance.
        y: Numbers, two classes, or the two columns time and event.
        estimator: Any scikit-learn pipeline, holding every step that sees the outcome. On survival,
            a regressor is fitted to martingale residuals; any other estimator gets (time, event)
            and must predict risk. None is the built-in recipe: the `size` genes most correlated
            with the outcome, then a tuned ridge.
        genes: A fixed list of columns. The model gets these alone. For the built-in recipe, a
            table of no more than `size` genes counts as such a list. Weights are used as given:
            pass a mapping or series from gene to weight, or the list that `datasets.genes` read.
        chosen_elsewhere: Vouch that these samples had no part in choosing `genes`, or the
            genes of a cut-down table. Without it, neither can hold: no fold can repeat the choice.
        covariates: A table of what is already known, such as age. The model must survive it.
        groups: A label for each sample, such as its patient. A group is never split, and counts
            once if it has one outcome. None finds the replicates from the data.
        samples: Any other columns about the samples. Replicates are looked for in them, and one
            that marks a batch, plate, site, cohort or tissue is treated as a covariate.
        size: The number of genes in the recipe and in a random signature, if there is no list.
        n_splits: Folds in each round of cross-validation.
        repeats: Rounds of cross-validation.
        shuffles: Reruns of all rounds on a shuffled outcome.
        random_signatures: Random gene sets of the signature's size.
        seed: Fixes the folds, the shuffles and the random signatures.
    """
    counts = {"size": size, "repeats": repeats, "shuffles": shuffles}
    for name, count in (counts | {"random_signatures": random_signatures}).items():
        if count < 1:
            raise InputError(f"`{name}` must be at least 1, not {count}.")
    data = prepare(X, y, covariates, groups, samples, allow_missing=estimator is not None)
    if data.replicates.reasons and data.replicates.sources < n_splits:
        raise InputError(
            f"{data.replicates.note} That is too few for {n_splits} folds. Add sources, or use "
            "fewer folds. If these are not replicates, say which are with `groups`."
        )
    outcome, names, varying = data.outcome, data.expression.columns, data.varying
    if genes is None and estimator is None and len(varying) <= size:
        genes = names  # The folds have nothing to choose, so the table is itself a fixed list.
    wanted, weights = (None, None) if genes is None else _read_genes(genes)
    listed, missing = (None, []) if wanted is None else _find_genes(wanted, names, varying)
    size = min(size, len(varying)) if listed is None else listed.shape[1]

    recipe = RidgeRecipe(data.expression.to_numpy(), outcome, size)
    model: Model = recipe
    if weights is not None:
        if estimator is not None:
            raise InputError(
                "Give weights or a pipeline, not both. For the genes alone: list(genes)."
            )
        weights, in_units = weights.drop(missing), outcome.kind == "continuous"
        if not weights.any():
            raise InputError("Every listed gene that was measured has a weight of 0.")
        model = GivenWeights(standardised(data.expression), weights.to_numpy(), outcome, in_units)
    elif estimator is not None:
        from radiobook.validation.audit_pipeline import UserPipeline  # It loads scikit-learn.

        whole = listed is None or data.as_given.shape[1] == len(names)
        table = data.as_given if whole else data.as_given[names]
        table = table if isinstance(X, pd.DataFrame) else table.to_numpy()
        model = UserPipeline(seeded_copy(estimator), table, outcome, data.groups)

    # Folds ignore the outcome, so that the real outcome and each shuffle are treated alike.
    folds = make_folds(outcome.values, n_splits, repeats, data.groups, seed=seed)
    test = partial(ShuffleTest, model, listed, outcome, folds, shuffles, seed)
    adjusted = test(design_of(data.covariates)) if data.covariates else None
    result = Audit(
        data, test(), recipe, random_signatures, adjusted, missing, weights, chosen_elsewhere
    )
    if estimator is not None:
        # A pipeline is fitted now, where the caller's joblib settings apply and its errors belong.
        _ = result.scores, result.verdict
    return result


def _read_genes(genes: Any) -> tuple[list[Any], pd.Series | None]:
    """The genes, each once, and their weights if they have any."""
    if isinstance(genes, str):
        raise InputError("`genes` must be a list of column names. `datasets.genes` reads a file.")
    if isinstance(genes, pd.DataFrame) and {"gene", "weight"} <= set(genes):
        genes = genes.set_index("gene")["weight"]
    if isinstance(genes, GeneList) and genes.weights:
        genes = {gene: genes.weights.get(gene) for gene in genes}
    if isinstance(genes, Mapping) or (isinstance(genes, pd.Series) and _is_weights(genes)):
        weights = pd.to_numeric(pd.Series(genes), errors="coerce").astype(float)
        if not np.isfinite(weights).all():
            raise InputError("Every gene's weight must be a number.")
        weights = weights.groupby(level=0, sort=False).sum()
        return list(weights.index), weights
    return list(dict.fromkeys(genes)), None


def _find_genes(
    wanted: list[Any], names: pd.Index, varying: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """The usable listed genes' columns, as a single row, and the names of the others."""
    column = dict(zip(names[varying], varying, strict=True))
    found = [column[gene] for gene in wanted if gene in column]
    if not found:
        raise InputError(
            f"None of the {len(wanted)} listed genes is measured and varies in the expression "
            f"table, whose genes have names such as '{names[0]}'."
        )
    return np.array([found]), [gene for gene in wanted if gene not in column]


def _is_weights(genes: pd.Series) -> bool:
    """Whether a series maps genes to numbers. Whole numbers down a plain index are the genes."""
    return genes.dtype.kind == "f" or (genes.dtype.kind == "i" and genes.index.dtype.kind != "i")
