"""One model under the book's four protocols."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from radiobook.validation.confounding import confounder
from radiobook.validation.crossvalidation import HeldOut
from radiobook.validation.intervals import Estimate
from radiobook.validation.metrics import Metric, higher_is_better
from radiobook.validation.nulls import permutation_p, shuffled_null


@dataclass(frozen=True, kw_only=True)
class Protocols:
    """The results of one model as published, shuffled and nested, beside its baselines.

    Attributes:
        published: Predictions by the paper's procedure, or just its score.
        shuffled: The same for each shuffled outcome.
        nested: Predictions with every step inside the folds. None if the data are too few.
        baselines: Rules that use no genes, by name. The first must use no information at all.
        metric: How predictions are scored.
        nuisance: Labels of the samples, such as tissue and batch, that the model must add to.
        rungs: Runs with only some steps inside the folds, by name.
        rivals: Other nested models, by name.
        permutation: p-values of the nested model, from `nested_permutation_test`.
    """

    published: HeldOut | float
    shuffled: Sequence[HeldOut | float] | np.ndarray = ()
    nested: HeldOut | None
    baselines: Mapping[str, HeldOut]
    metric: Metric
    nuisance: pd.DataFrame | None = None
    rungs: Mapping[str, HeldOut] = field(default_factory=dict)
    rivals: Mapping[str, HeldOut] = field(default_factory=dict)
    permutation: Mapping[str, float] = field(default_factory=dict)

    def scored_by(self, metric: Metric) -> Protocols:
        """The same predictions under another metric."""
        if not all(isinstance(run, HeldOut) for run in (self.published, *self.shuffled)):
            raise TypeError("A bare score cannot be scored again. Give predictions, as HeldOut.")
        return replace(self, metric=metric, permutation={})

    @cached_property
    def published_score(self) -> Estimate | float:
        run = self.published
        return run.score(self.metric) if isinstance(run, HeldOut) else run

    @cached_property
    def shuffled_scores(self) -> np.ndarray:
        runs = self.shuffled
        return np.array([r.value(self.metric) if isinstance(r, HeldOut) else r for r in runs])

    @cached_property
    def nested_score(self) -> Estimate | None:
        return self.nested.score(self.metric) if self.nested else None

    @cached_property
    def baseline_scores(self) -> dict[str, Estimate]:
        return {name: guess.score(self.metric) for name, guess in self.baselines.items()}

    @property
    def no_information(self) -> HeldOut:
        return next(iter(self.baselines.values()))

    @cached_property
    def gains(self) -> dict[str, Estimate]:
        """The nested model's gain over each baseline. Positive is better."""
        if self.nested is None:
            return {}
        return {name: self.nested.gain_over(b, self.metric) for name, b in self.baselines.items()}

    @cached_property
    def beats_guessing(self) -> bool | None:
        """Whether the gain over the first baseline is above zero, by its 95% interval."""
        if self.nested is None:
            return None
        return self.nested.gain_over(self.no_information, self.metric).low > 0

    @cached_property
    def confounder(self) -> str:
        """The nuisance that explains such a gain away, if one does."""
        return confounder(self.nested, self.nuisance) if self.nested and self.beats_guessing else ""

    @property
    def holds(self) -> bool | None:
        """Whether the nested model beats guessing and survives the nuisance."""
        return self.beats_guessing and not self.confounder


def nested_permutation_test(
    nested: Callable[[np.ndarray], HeldOut],
    y: np.ndarray,
    metric: Metric,
    shuffles: int,
    tissue: pd.Series | None = None,
    seed: int = 0,
) -> dict[str, float]:
    """The p-value of a nested model with outcomes shuffled "freely", and "within tissue".

    `nested` cross-validates the whole pipeline for an outcome. The groups of its folds, such as
    donors, trade their outcomes whole.
    """
    true = nested(y)
    strata: dict[str, pd.Series | None] = {"freely": None}
    if tissue is not None and tissue.nunique() > 1:
        strata["within tissue"] = tissue
    p_values = {}
    for name, within in strata.items():
        runs = shuffled_null(nested, y, shuffles, seed, groups=true.folds.groups, within=within)
        null = [run.value(metric) for run in runs]
        p_values[name] = permutation_p(true.value(metric), null, higher_is_better(metric, y))
    return p_values
