"""A linear model of genes' ranks within a sample, which can score one sample on its own."""

import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from radiobook.methods.ranks import midranks

FORMAT_VERSION = 1
# Below this share of the model's genes, a sample gets no score.
MINIMUM_COVERAGE = 0.7
# Genes keep much the same order in any tissue; ratios and per-gene z-scores lose it. A sample with
# many negative values may be of that kind, and must show more of the order.
MINIMUM_LIKENESS, MINIMUM_LIKENESS_IF_CENTRED = 0.15, 0.35


def within_sample_ranks(expression: pd.DataFrame) -> pd.DataFrame:
    """(rank - 1/2) / number of genes measured in that sample. Ties share a rank; gaps stay."""
    ranks = np.array(expression, dtype=float, order="C")
    for sample in ranks:
        measured = ~np.isnan(sample)
        sample[measured] = (midranks(sample[measured]) - 0.5) / max(measured.sum(), 1)
    return pd.DataFrame(ranks, expression.index, expression.columns, copy=False)


def field_a_line(stored: dict[str, Any]) -> str:
    """JSON in which a person can find each field."""
    fields = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


@dataclass(frozen=True)
class RankModel:
    """score = intercept + Σ weight_g (rank_g - centre_g), over the genes that the sample has.

    Attributes:
        genes: `centre` (the mean training rank) and `weight`, by gene symbol.
        intercept: The mean training outcome.
        about: What the model predicts, what it was trained on, and how well it did.
    """

    genes: pd.DataFrame
    intercept: float
    about: dict[str, Any]

    @classmethod
    def fit(cls, expression: pd.DataFrame, y: pd.Series, about: dict[str, Any]) -> Self:
        """Fit a tuned ridge to the ranks of complete expression.

        Ranks are not standardised. That would give huge weights to genes whose rank is nearly fixed
        on the training platform, and those move on the next one.
        """
        from radiobook.methods.ridge_stacks import kernel_weights  # Scoring needs no SciPy.

        ranks = within_sample_ranks(expression).to_numpy()
        centre, mean = ranks.mean(axis=0), float(y.mean())
        centred = ranks - centre
        weight = centred.T @ kernel_weights(centred @ centred.T, y.to_numpy() - mean)
        genes = pd.DataFrame({"centre": centre, "weight": weight}, expression.columns)
        return cls(genes, mean, about)

    def apply(self, expression: pd.DataFrame) -> pd.DataFrame:
        """Each sample's `score`, gene `coverage`, and `likeness` to the mean training profile.

        The score is NaN where coverage or likeness (a correlation of ranks) is too low.
        """
        values = expression.reindex(columns=self.genes.index).astype(float)
        centred = (values < 0).sum(axis=1) > values.count(axis=1) / 4
        needed = np.where(centred, MINIMUM_LIKENESS_IF_CENTRED, MINIMUM_LIKENESS)
        centre, weight = (self.genes[name].to_numpy() for name in ("centre", "weight"))
        rows = []
        # One sample at a time, so that not even rounding depends on the others.
        for sample, least in zip(within_sample_ranks(values).to_numpy(), needed, strict=True):
            has = ~np.isnan(sample)
            coverage = has.mean()
            likeness = score = np.nan
            if coverage >= MINIMUM_COVERAGE and np.ptp(sample[has]):
                likeness = np.corrcoef(sample[has], centre[has])[0, 1]
            if likeness >= least:
                score = self.intercept + np.sum(weight[has] * (sample[has] - centre[has]))
            rows.append((score, coverage, likeness))
        return pd.DataFrame(rows, expression.index, ["score", "coverage", "likeness"])

    def to_json(self) -> str:
        """Plain JSON, with six significant digits."""
        stored = {
            "format_version": FORMAT_VERSION,
            "about": self.about,
            "intercept": self.intercept,
            "genes": list(self.genes.index),
            **{name: [float(f"{x:.6g}") for x in self.genes[name]] for name in self.genes},
        }
        return field_a_line(stored)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Read what `to_json` wrote."""
        stored = json.loads(text)
        if (version := stored.get("format_version")) != FORMAT_VERSION:
            raise ValueError(
                f"This model has format version {version}, and this radiobook reads version "
                f"{FORMAT_VERSION}. Upgrade radiobook."
            )
        genes = pd.DataFrame({name: stored[name] for name in ("centre", "weight")}, stored["genes"])
        return cls(genes, stored["intercept"], stored["about"])
