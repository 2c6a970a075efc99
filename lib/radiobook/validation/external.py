"""The whole test of a fixed score in other cohorts, and its verdict."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import combine_pvalues

from radiobook.methods.gene_weights import weighted_score
from radiobook.methods.martingale import martingale_residuals
from radiobook.methods.meta_analysis import Pooled
from radiobook.methods.survival_models import NotEstimable, fit_cox
from radiobook.tidy.depth import STEADY
from radiobook.validation.audit_covariates import explains
from radiobook.validation.audit_result import Verdict
from radiobook.validation.audit_shuffles import LEVEL
from radiobook.validation.cohort_effects import Cohorts, HazardRatios, coded, hazard_ratios
from radiobook.validation.nuisances import find_nuisances
from radiobook.validation.nulls import permutation_p

# With fewer of a programme's genes, their mean does not stand for it.
FEWEST_MARKERS = 10


@dataclass(frozen=True, repr=False)
class Validation:
    """Whether a higher score goes with an earlier event. Each part is fitted when first asked for.

    Attributes:
        cohorts: For each name, a row for each patient: `time`, `event`, `score` and other columns.
        covariates: Columns that the score must add to, besides any batch, site or read depth.
    """

    cohorts: Cohorts
    covariates: Sequence[str] = ()

    @cached_property
    def unadjusted(self) -> HazardRatios:
        """The score alone."""
        return hazard_ratios(self.cohorts)

    @cached_property
    def adjusted(self) -> HazardRatios:
        """The score beyond everything that is `known`."""
        return hazard_ratios(self._tables, adjust=self.known) if self.known else self.unadjusted

    @cached_property
    def known(self) -> list[str]:
        """The covariates and nuisances that vary in some cohort."""
        names = (c.name for t in self._tables.values() for c in coded(t, t.columns[3:]))
        return list(dict.fromkeys(names))

    @cached_property
    def verdict(self) -> Verdict:
        """The first of these that applies.

        - `undecided`: no cohort gives a hazard ratio.
        - `no evidence`: the pooled ratio is not above 1, even by the ordinary normal interval.
        - `holds`: it passes, both as it stands and adjusted. See `HazardRatios.passes`.
        - `confounded`: adjustment removes it, and `confounders` names the cause.
        - `weak`: none of these.
        """
        if not self.unadjusted.pooled.studies:
            return "undecided"
        if not self.unadjusted.is_suggestive:
            return "no evidence"
        if self.unadjusted.passes and self.adjusted.passes:
            return "holds"
        return "confounded" if self.confounders else "weak"

    @property
    def holds(self) -> bool | None:
        """Whether the claim of prediction survives, or None where these data cannot tell."""
        return None if self.verdict == "undecided" else self.verdict == "holds"

    @cached_property
    def confounders(self) -> list[str]:
        """The columns that both score and survival follow, if adjustment removes the effect."""
        if not self.unadjusted.is_suggestive or self.adjusted.is_suggestive:
            return []
        found: dict[str, list[list[float]]] = {}
        for table in self._tables.values():
            both = table["score"].to_numpy(), martingale_residuals(table["time"], table["event"])
            for known in coded(table, self.known):
                found.setdefault(known.name, []).append([explains(known, each) for each in both])
        links = {
            name: combine_pvalues(np.clip(p, 1e-300, 1)).pvalue.max() for name, p in found.items()
        }
        return sorted((name for name in links if links[name] <= LEVEL), key=links.__getitem__)

    @cached_property
    def proportional_p(self) -> pd.Series:
        """For each cohort, a p-value that is small if the hazard ratio drifts with time."""
        found = {}
        for name, table in self._tables.items():
            with suppress(NotEstimable):
                found[name] = fit_cox(table, ["score"]).table.at["score", "proportional_p"]
        return pd.Series(found, dtype=float)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each cohort, and one called `pooled`."""
        pooled, adjusted = self.unadjusted.pooled, self.adjusted.table[["hr", "low", "high", "p"]]
        table = self.unadjusted.table.join(self.unadjusted.fits["concordance"])
        table["proportional_p"] = self.proportional_p
        table = table.join(adjusted.add_prefix("adjusted_")) if self.known else table
        spread = [pooled.i2, np.exp(pooled.next_low), np.exp(pooled.next_high)]
        table.loc[table.index[-1], ["i2", "next_low", "next_high"]] = spread
        return table

    def p_against(self, random: Pooled) -> float:
        """The share of `random_signatures` whose pooled hazard ratio is as high."""
        return permutation_p(self.unadjusted.pooled.effect, random.effect)

    def against(
        self, expression: Mapping[str, pd.DataFrame], markers: Sequence[str]
    ) -> Rival | None:
        """Set the score against the mean of some standardised genes, where enough are measured."""
        weights = pd.Series(1.0, sorted(markers))
        tables = {
            name: table.assign(rival=weighted_score(expression[name], weights))
            for name, table in self.cohorts.items()
            if weights.index.isin(expression[name].columns).sum() >= FEWEST_MARKERS
        }
        if not tables:
            return None
        correlation = pd.Series({name: t["score"].corr(t["rival"]) for name, t in tables.items()})
        beyond = hazard_ratios(tables, adjust=["rival"])
        return Rival(hazard_ratios(tables, "rival"), beyond, correlation)

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        tables = {}
        for name, table in self.cohorts.items():
            wanted = ["time", "event", "score", *self.covariates, *find_nuisances(table), *STEADY]
            tables[name] = table.filter(dict.fromkeys(wanted)).dropna(subset=wanted[:3])
        return tables

    def __repr__(self) -> str:
        return f"Validation({self.verdict}: pooled hazard ratio {self.unadjusted.estimate:.2f})"


@dataclass(frozen=True)
class Rival:
    """A broad programme, such as proliferation, that the score may only be repeating.

    Attributes:
        alone: Its own hazard ratios.
        beyond: The score's, adjusted for it.
        correlation: Between the two, in each cohort.
    """

    alone: HazardRatios
    beyond: HazardRatios
    correlation: pd.Series
