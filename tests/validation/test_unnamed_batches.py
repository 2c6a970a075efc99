import numpy as np
import pandas as pd
import pytest

from radiobook.validation.audit import audit
from tools.calibrate_audit import KINDS, simulate

QUICK = {"repeats": 1, "shuffles": 19, "random_signatures": 5}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_a_batch_gets_the_same_verdict_under_any_heading(kind, seed):
    given = simulate("batch", kind, 0, seed)
    named = audit(**given, **QUICK)
    given["samples"] = pd.DataFrame({"Lieferung": np.array(list("xyz"))[np.arange(60) % 3]})
    result = audit(**given, **QUICK)
    assert [covariate.name for covariate in result.data.covariates] == ["Lieferung"]
    assert result.verdict == named.verdict


def test_what_follows_from_the_outcome_is_no_batch():
    X, y = simulate("none", "continuous", 0.7, 0, 80).values()
    noisy = y + np.random.default_rng(0).normal(size=80) / 2
    columns = {"group": y > 0, "TRG": pd.qcut(noisy, 4, labels=False), "sex": np.arange(80) % 2}
    result = audit(X, y, samples=pd.DataFrame(columns), **QUICK)
    assert not result.data.covariates and result.verdict == "holds"


def test_a_source_with_many_samples_is_no_batch():
    X, y = simulate("none", "continuous", 0.7, 0, 20).values()
    rng, rows = np.random.default_rng(0), np.arange(20).repeat(5)
    X, y = X[rows] + rng.normal(size=(100, 2000)) / 3, y[rows] + rng.normal(size=100) / 10
    result = audit(X, y, samples=pd.DataFrame({"who": rows}), **QUICK)
    assert result.data.replicates.sources == 20 and not result.data.covariates
