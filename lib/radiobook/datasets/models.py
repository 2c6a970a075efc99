"""Whatever can score samples: a built-in score, a locked model, or a table of weights."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from radiobook.datasets.dataset import Dataset, Loaded
from radiobook.datasets.loading import checked, resolve
from radiobook.errors import InputError
from radiobook.io.files import check_size
from radiobook.methods import locked_model, rank_model
from radiobook.methods.gene_weights import weighted_score
from radiobook.methods.locked_model import LockedModel
from radiobook.methods.rank_model import MINIMUM_COVERAGE, RankModel
from radiobook.methods.rsi import RSI_GENES, RSI_WEIGHTS, rsi
from radiobook.paths import DATA
from radiobook.tidy.gene_lists import tidy_genes
from radiobook.tidy.patient_records import patient_records
from radiobook.tidy.sheet_choice import from_one_sheet

FORMATS: dict[int, Any] = {
    rank_model.FORMAT_VERSION: RankModel,
    locked_model.FORMAT_VERSION: LockedModel,
}
LARGEST_MODEL_BYTES = 100_000_000
UNORDERED = (
    "the genes are not in the usual order of abundance. Ratios and per-gene z-scores cannot be "
    "scored."
)


@dataclass(frozen=True)
class Scorer:
    """A fixed rule that turns expression into a score.

    Attributes:
        name: The heading of its scores.
        weights: The weight of each of its genes.
        rule: A stored model, "rsi", or "weights" for a sum of genes standardised in the cohort.
    """

    name: str
    weights: pd.Series
    rule: RankModel | LockedModel | str

    def apply(self, expression: Dataset[pd.DataFrame]) -> pd.DataFrame:
        """Each sample's `score`, the `coverage` of the genes, and the `reason` if it has none."""
        # Rounding error in reading a file depends on its layout, and must not break a tie of ranks.
        table = expression.data.astype("float32")
        genes = table.reindex(columns=self.weights.index)
        coverage = genes.notna().mean(axis=1)
        if not isinstance(self.rule, str):
            result = self.rule.apply(table)
            reason = np.select(
                [coverage < MINIMUM_COVERAGE, result["likeness"].isna(), result["score"].isna()],
                [
                    f"it needs {MINIMUM_COVERAGE:.0%} of its genes.",
                    "too few of the genes that it ranks are measured, or differ.",
                    UNORDERED,
                ],
                "",
            )
            return result[["score", "coverage"]].assign(reason=reason)
        if self.rule == "weights":
            known = expression.data.reindex(columns=self.weights.index).dropna(axis=1)
            score = weighted_score(known, self.weights)
            return pd.DataFrame({"score": score, "coverage": coverage, "reason": ""}, table.index)
        reasons = pd.Series([_rsi_reason(sample) for _, sample in genes.iterrows()], table.index)
        # Ten genes cannot show that the order is lost, but a stored model's thousands can.
        lost = model("nci60_sf2").data.apply(expression)["reason"] == UNORDERED
        centred = (table < 0).sum(axis=1) > table.count(axis=1) / 4
        reasons = reasons.mask(lost & centred & (reasons == ""), UNORDERED)
        score = rsi(rsi_inputs(expression)).mask(reasons != "")
        return pd.DataFrame({"score": score, "coverage": coverage, "reason": reasons})

    def trained_on(self, expression: pd.DataFrame, outcome: np.ndarray) -> np.ndarray:
        """Which samples helped to fit a locked model, by their profile or by name and outcome."""
        if not isinstance(self.rule, LockedModel):
            return np.zeros(len(expression), dtype=bool)
        prints = self.rule.training
        named = prints.has_record(patient_records(expression.index, outcome))
        return named | prints.has_profile(expression)


def model(source: str | Path | pd.DataFrame, *, sheet: str | None = None) -> Dataset[Scorer]:
    """A `model.json`, a built-in score's name, or a table of `gene` and `weight`."""
    raw = resolve(source, "model")
    return checked(raw, partial(_read, name=raw.name.rsplit(".", 1)[0], sheet=sheet))


def rsi_inputs(expression: Dataset[pd.DataFrame]) -> pd.DataFrame:
    """RSI's ten genes, each by its published probe set if the source had all ten."""
    genes = expression.data.reindex(columns=RSI_GENES)
    if expression.rsi_offsets is None:
        return genes.astype("float32")
    return (
        (genes + expression.rsi_offsets.reindex(genes.index).fillna(0)).round(9).astype("float32")
    )


def rsi_formula() -> Loaded:
    """The registry's loader for `rsi`."""
    return Loaded(Scorer("rsi", pd.Series(RSI_WEIGHTS, RSI_GENES), "rsi"))


def stored_models() -> dict[str, RankModel]:
    """The book's models, by the name of their score's column."""
    return {file.stem: _stored(file) for file in sorted((DATA / "models").glob("*.json"))}


def _read(source: Any, name: str, sheet: str | None) -> tuple[Scorer, list[str]]:
    if isinstance(source, Scorer):
        return source, []
    if isinstance(source, Path) and source.suffix.lower() == ".json":
        stored = _stored(source)
        notes = [f"Read a model of {len(stored.genes):,} genes."]
        return Scorer(name, stored.genes["weight"], stored), notes
    genes, said = from_one_sheet(source, "genes", tidy_genes, sheet)
    if not genes.weights:
        raise InputError(
            f"{name} lists genes without weights, so it gives no score. Add a column 'weight', or "
            "let `radiobook audit --genes` fit the weights and write a model.json."
        )
    return Scorer(name, pd.Series(genes.weights, dtype=float), "weights"), list(said)


def _stored(path: Path) -> Any:
    check_size(path.name, path.stat().st_size, LARGEST_MODEL_BYTES, "bytes")
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = json.loads(text)["format_version"]
        stored = FORMATS[version].from_json(text) if version in FORMATS else None
        sound = stored is None or (
            stored.genes.index.is_unique and np.isfinite(stored.genes.to_numpy(float)).all()
        )
    except ValueError, KeyError, TypeError, OSError:
        sound = False
    if not sound:
        raise InputError(
            f"{path.name} is not a model, or is damaged. Give the model.json of an audit's folder."
        )
    if stored is None:
        raise InputError(
            f"{path.name} has format version {version}, and this radiobook reads up to version "
            f"{max(FORMATS)}. Upgrade radiobook."
        )
    return stored


def _rsi_reason(sample: pd.Series) -> str:
    if sample.hasnans:
        return f"it needs all ten genes, and lacks {', '.join(sample.index[sample.isna()])}."
    return "its ten genes all have the same value." if sample.nunique() == 1 else ""
