"""The audited model in a form that can be kept, with that very form's held-out score."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from radiobook.cores import spread
from radiobook.errors import InputError
from radiobook.methods.locked_model import LockedModel, normal_scores
from radiobook.methods.ridge_stacks import ridge_weights
from radiobook.methods.sample_prints import SamplePrints
from radiobook.tidy.patient_records import patient_records
from radiobook.validation.audit_result import Audit
from radiobook.validation.crossvalidation import HeldOut, in_sample_order
from radiobook.validation.intervals import Estimate

MOST_REFERENCES = 2000


@dataclass(frozen=True)
class Locked:
    """A model fitted to all the samples, and how its recipe did on samples left out."""

    model: LockedModel
    performance: Estimate


def lock(result: Audit, samples: pd.Index | None = None, predicts: str = "") -> Locked:
    """Refit the audited genes, or their given weights, on ranks within each sample.

    Args:
        result: An audit of the built-in recipe, a list or a table of weights.
        samples: The names of the audited samples, so that `validate` can recognise them.
        predicts: What a higher score means.
    """
    if result.test.model is not result.recipe and result.weights is None:
        raise InputError("A pipeline of your own cannot be locked. Audit its genes as a list.")
    data, folds = result.data, result.test.folds
    values, names = data.expression.to_numpy(), data.expression.columns
    # The references are spread evenly over the range of abundance. The outcome has no say.
    by_level = data.varying[np.argsort(values.mean(axis=0)[data.varying], kind="stable")]
    references = by_level[:: 1 + (len(by_level) - 1) // MOST_REFERENCES]
    everyone = np.arange(len(values))
    trainings = [*(train for train, _ in folds), everyone]
    chosen = spread(partial(_genes, result), trainings)
    used = np.unique(np.concatenate([references, *chosen]))
    z = np.array([normal_scores(row[used], row[references]) for row in values])

    def fit(train: np.ndarray, genes: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        known, target = z[np.ix_(train, used.searchsorted(genes))], data.outcome.target(train)
        return known.mean(axis=0), _weights(result, known, target), float(target.mean())

    by_fold = []
    for (train, test), genes in zip(folds, chosen, strict=False):
        centre, weight, mean = fit(train, genes)
        by_fold.append(mean + (z[np.ix_(test, used.searchsorted(genes))] - centre) @ weight)
    held_out = HeldOut(data.outcome.values, in_sample_order(by_fold, folds), folds)
    performance = held_out.score(data.outcome.metric)

    centre, weight, mean = fit(everyone, chosen[-1])
    usual = z[:, used.searchsorted(references)]
    about: dict[str, Any] = {
        "predicts": predicts or data.outcome.kind,
        "samples": len(values),
        "verdict": result.verdict,
        "measure": data.outcome.measure,
        "held_out": [round(x, 3) for x in (performance.value, performance.low, performance.high)],
    }
    records = [] if samples is None else patient_records(samples, result.outcome.values)
    model = LockedModel(
        pd.DataFrame({"centre": centre, "weight": weight}, names[chosen[-1]]),
        pd.Series(usual.mean(axis=0), names[references]).round(3),
        mean,
        about,
        # The share of the spread that lies between genes, whose root is the usual correlation.
        round(float(np.sqrt(usual.mean(axis=0).var() / (usual.var() or 1))), 3),
        SamplePrints.of(data.expression, records),
    )
    return Locked(model, performance)


def _genes(result: Audit, train: np.ndarray) -> np.ndarray:
    if result.test.genes is not None:
        return result.test.genes[0]
    return result.recipe.choose(train, result.test.orders[:1])[0]


def _weights(result: Audit, z: np.ndarray, target: np.ndarray) -> np.ndarray:
    # A gene whose rank is nearly fixed here may move on the next platform, so bound its weight.
    scale = z.std(axis=0)
    scale = scale.clip(np.median(scale) / 2 or 1.0)
    scaled, centred = (z - z.mean(axis=0)) / scale, target - target.mean()
    if result.weights is None:
        return ridge_weights(scaled, centred) / scale
    # Given weights are only brought to the outcome's units. They are never turned round.
    given = result.weights.to_numpy()
    total = scaled @ given
    return given / scale * (abs(total @ centred) / (total @ total or 1.0) or 1.0)
