"""Cohorts made ready to test a fixed model: each patient scored, new to it, and counted once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from radiobook.datasets.audit_study import heading_of
from radiobook.datasets.cohort_list import list_cohorts
from radiobook.datasets.dataset import Dataset
from radiobook.datasets.models import Scorer
from radiobook.datasets.patients import (
    FEWEST_EVENTS,
    FEWEST_PATIENTS,
    Cohort,
    load_cohort,
    shared_patients,
)
from radiobook.datasets.roles import expression
from radiobook.errors import InputError, require
from radiobook.methods.gene_weights import weighted_score
from radiobook.tidy.arms import code_arms
from radiobook.tidy.depth import holds_counts, normalise
from radiobook.validation.weighted_genes import LEAST_COVERAGE, gene_coverage
from radiobook.wording import counted

# The names that this module gives to columns. A user's column of such a name makes way.
SCORE, TREATED = "score", "treated"


@dataclass
class ScoredCohorts:
    """What `score_cohorts` read. Each mapping is by the cohort's name.

    Attributes:
        patients: Those who count: their clinical columns, `score`, any read depth, and `treated`.
        expression: Their normalised expression, in the same order.
        coverage: The share of the model's genes that is measured, also where that was too little.
        left_out: Why a whole cohort is not in `patients`.
        dropped: Why single patients were left out, by their names.
        columns_used: A sentence on the time and event columns of a user's table.
        covariates: The headings of the covariates that were named.
        arms: What a `treated` of 0 and of 1 stand for.
        sources: Every dataset that was read, for the badge.
    """

    patients: dict[str, pd.DataFrame] = field(default_factory=dict)
    expression: dict[str, pd.DataFrame] = field(default_factory=dict)
    coverage: dict[str, float] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    dropped: dict[str, pd.Series] = field(default_factory=dict)
    columns_used: dict[str, str] = field(default_factory=dict)
    covariates: list[str] = field(default_factory=list)
    arms: tuple[str, str] = ("untreated", "treated")
    sources: list[Dataset[Any]] = field(default_factory=list)

    @property
    def by_patient(self) -> pd.DataFrame:
        """Every patient's outcome and score, or why they were left out."""
        kept = pd.concat({name: t[["time", "event", SCORE]] for name, t in self.patients.items()})
        table = kept.join(pd.concat(self.dropped).rename("left out"), how="outer", sort=False)
        return table.rename_axis(["cohort", "patient"])


def score_cohorts(
    model: Scorer,
    cohorts: str | Path | Sequence[str | Path] | Mapping[str, dict[str, Any]],
    covariates: Sequence[str] = (),
    treatment: str | None = None,
    reverse: bool = False,
    **options: Any,
) -> ScoredCohorts:
    """Read the cohorts, and score their patients. One who is in two counts in the first.

    Args:
        model: From `datasets.model`.
        cohorts: A table of `cohort`, `expression` and `clinical`; registry names; or each name's
            `expression` and `clinical`, which may be frames.
        covariates: Clinical columns. Each must be in at least one cohort.
        treatment: A clinical column with two values, or `COLUMN=VALUE` to name the treated.
        reverse: Change the score's sign, for a model whose higher score means a better outcome.
        options: `time_column`, `event_column`, `time_unit`, `sheet` and `scale`, for every cohort
            whose row gives none.
    """
    sheet = options.get("sheet")
    listed, tables = (cohorts, []) if isinstance(cohorts, Mapping) else list_cohorts(cohorts, sheet)
    result, kept = ScoredCohorts(sources=tables), dict[str, Cohort]()
    for name, row in listed.items():
        try:
            # A landmark is a fixed month, so with a treatment the unit of time must be known.
            raw, cohort = _read(guess_unit=not treatment, **options | row)
        except InputError as error:
            raise InputError(f"The cohort '{name}': {error}") from None
        result.sources += cohort.sources
        result.columns_used[name] = cohort.columns_used
        if problem := _add(result, name, model, raw, cohort, kept):
            result.left_out[name] = problem
        else:
            result.patients[name][SCORE] *= -1 if reverse else 1
            kept[name] = cohort
    reasons = " ".join(f"'{name}': {why}" for name, why in result.left_out.items())
    require(bool(kept), f"No cohort is left in which to test {model.name}. {reasons}")

    for wanted in covariates:
        columns = _columns(wanted, kept)
        first = str(next(iter(columns.values())).name)
        heading = f"clinical {first}" if first in (SCORE, TREATED) else first
        result.covariates.append(heading)
        for name, column in columns.items():
            result.patients[name] = result.patients[name].assign(**{heading: column})
    if treatment:
        wanted, _, value = map(str.strip, treatment.partition("="))
        arms, result.arms = code_arms(_columns(wanted, kept), wanted, value)
        for name, arm in arms.items():
            result.patients[name][TREATED] = arm
    return result


def _read(**given: Any) -> tuple[Dataset[pd.DataFrame], Cohort]:
    raw = expression(
        given.pop("expression"), scale=given.pop("scale", None), sheet=given.get("sheet")
    )
    return raw, load_cohort(raw, given.pop("clinical", None), **given)


def _add(
    result: ScoredCohorts,
    name: str,
    model: Scorer,
    raw: Dataset[pd.DataFrame],
    cohort: Cohort,
    earlier: dict[str, Cohort],
) -> str:
    """Score a cohort into `result`, or say why it cannot be used."""
    names = cohort.clinical.index
    normalised = normalise(cohort.expression, holds_counts(cohort.expression))
    if model.rule == "weights":
        score, coverage = None, gene_coverage(normalised.data, model.weights)
        enough, why = coverage >= LEAST_COVERAGE, f"it needs {LEAST_COVERAGE:.0%}."
    else:
        # A stored model ranks each sample's genes as they were read, just as `score` does.
        applied = model.apply(raw).loc[names]
        score, coverage = applied["score"], float(applied["coverage"].median())
        enough, why = score.notna().any(), applied["reason"].iloc[0]
    result.coverage[name] = coverage
    if not enough:
        return f"It measures {coverage:.0%} of the model's genes, and gets no score: {why}"

    reason = pd.Series("", names)
    if score is not None:
        reason[score.isna()] = "no score"
    for other, seen in reversed(earlier.items()):
        reason[shared_patients(seen, cohort)] = f"counted in {other}"
    reason[model.trained_on(raw.data.loc[names], cohort.y)] = "trained the model"
    result.dropped[name] = reason[reason != ""]
    patients = cohort.clinical[reason == ""].drop(columns=[SCORE, TREATED], errors="ignore")
    if len(patients) < FEWEST_PATIENTS or patients["event"].sum() < FEWEST_EVENTS:
        causes = "; ".join(f"{n:,} {why}" for why, n in result.dropped[name].value_counts().items())
        return (
            f"Of its {len(names):,} patients ({causes}), too few are left: {len(patients)}, with "
            f"{counted(int(patients['event'].sum()), 'event')}."
        )
    genes = result.expression[name] = normalised.data.loc[patients.index]
    score = weighted_score(genes, model.weights) if score is None else score
    result.patients[name] = patients.assign(**normalised.depth, **{SCORE: score})
    return ""


def _columns(wanted: str, cohorts: dict[str, Cohort]) -> dict[str, pd.Series]:
    """A clinical column, from each cohort that has it."""
    found, refusals = {}, []
    for name, cohort in cohorts.items():
        others = cohort.clinical.drop(columns=["time", "event"])
        try:
            found[name] = others[heading_of(wanted, others, cohort.sources[1])]
        except InputError as refusal:
            refusals.append(refusal)
    if not found:
        raise InputError(f"No cohort that can be used has the column '{wanted}'. {refusals[0]}")
    return found
