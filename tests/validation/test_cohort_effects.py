import json

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter

from radiobook.methods import NotEstimable, weighted_score
from radiobook.validation import (
    gene_coverage,
    hazard_ratios,
    interaction,
    permutation_p,
    pool_scores,
    random_signatures,
)
from tools.reference.make_meta_analysis import STORED, trial


@pytest.fixture
def cohorts():
    return {f"c{name}": table for name, table in trial().groupby("cohort")}


def test_adjusted_ratios_agree_with_lifelines(cohorts):
    table = cohorts["c1"].assign(batch=lambda t: np.arange(len(t)) % 3)
    ours = hazard_ratios({"one": table}, adjust=["age", "batch", "absent"]).table
    frame = table[["time", "event", "age", "batch"]].assign(z=table.score / table.score.std())
    theirs = CoxPHFitter().fit(frame, "time", "event", strata="batch").summary.loc["z"]
    expected = theirs[["exp(coef)", "exp(coef) lower 95%", "p"]].to_list()
    for row in ("one", "pooled"):
        assert ours.loc[row, ["hr", "low", "p"]].to_list() == pytest.approx(expected, rel=1e-3)


def test_a_constant_score_is_named_and_not_pooled(cohorts):
    result = hazard_ratios(cohorts | {"c0": cohorts["c0"].assign(score=1.0)})
    assert result.notes[0].startswith("c0: The score is constant")
    assert result.table.at["pooled", "patients"] == 400 - len(cohorts["c0"])


def test_many_scores_at_once_equal_one_at_a_time(cohorts):
    many = pool_scores(cohorts, {n: t[["age", "score"]].to_numpy() for n, t in cohorts.items()})
    assert many.low[1] == pytest.approx(hazard_ratios(cohorts).pooled.low)


@pytest.mark.parametrize(("key", "landmark"), [("interaction", None), ("landmark", 6)])
def test_the_interaction_agrees_with_r(cohorts, key, landmark):
    one_arm = {"treated only": cohorts["c0"].assign(treated=1)}
    result = interaction(cohorts | one_arm, "treated", adjust=["age"], landmark=landmark)
    ours = result.table.loc["interaction", ["hr", "se", "p"]].to_list()
    assert ours == pytest.approx(json.loads(STORED.read_text())[key], rel=1e-4)
    untreated, treated, ratio = result.table["hr"]
    assert treated / untreated == pytest.approx(ratio)
    assert "treated only" in result.notes[-1]
    with pytest.raises(NotEstimable, match="both"):
        interaction(one_arm, "treated")


@pytest.mark.parametrize("followers", [10, 400])
def test_a_signature_beats_random_ones_unless_any_genes_would_do(cohorts, followers):
    rng, genes = np.random.default_rng(0), [f"G{at}" for at in range(400)]
    expression = {}
    for name, table in cohorts.items():
        values = rng.normal(size=(len(table), 400))
        values[:, :followers] += (table[["score"]] / table["score"].std()).to_numpy()
        values *= rng.uniform(0.5, 2, 400)
        expression[name] = pd.DataFrame(values, table.index, genes)
    expression["c0"] = expression["c0"].drop(columns="G0").assign(G1=1.0)
    weights = pd.Series(1.0, genes[:10])
    assert gene_coverage(expression["c0"], weights) == 0.8
    scored = {n: t.assign(score=weighted_score(expression[n], weights)) for n, t in cohorts.items()}
    random = random_signatures(cohorts, expression, weights, 199)
    p = permutation_p(hazard_ratios(scored).pooled.effect, random.effect)
    assert (p <= 0.05) == (followers == 10)
