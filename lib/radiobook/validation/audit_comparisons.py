"""What an audited model is compared with, besides shuffles. Each is computed when first read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from radiobook.cores import spread
from radiobook.methods.ridge_stacks import random_subsets
from radiobook.validation.audit_covariates import Covariate, clinical_prediction, design_of
from radiobook.validation.audit_data import AuditData
from radiobook.validation.audit_models import RidgeRecipe
from radiobook.validation.audit_shuffles import ShuffleTest, out_of_fold
from radiobook.validation.baselines import mean_baseline
from radiobook.validation.crossvalidation import HeldOut, in_sample_order
from radiobook.validation.folds import Folds, make_folds
from radiobook.validation.nulls import permutation_p


@dataclass(frozen=True, repr=False)
class Comparisons:
    """A model's predictions and those of its rivals, on the same folds.

    Attributes:
        data: The samples as they were analysed.
        test: The model, with its folds and its shuffles.
        recipe: The built-in recipe, which may be that model.
        random_signatures: How many to draw.
    """

    data: AuditData
    test: ShuffleTest
    recipe: RidgeRecipe
    random_signatures: int

    @cached_property
    def apparent(self) -> float:
        """The score on the very samples that the model was fitted to."""
        everyone, outcome = self._real[0], self.data.outcome
        fitted = self.test.model.predict(everyone, everyone, self._real, self.test.genes)[0]
        return outcome.metric(outcome.values, fitted)

    @cached_property
    def held_out(self) -> HeldOut:
        """The model's out-of-fold predictions."""
        return self._for_samples(self.test.predictions)

    @cached_property
    def baseline(self) -> HeldOut:
        """Predictions without information."""
        if self.data.outcome.kind == "continuous":
            return self.data.by_sample(mean_baseline(self.data.outcome.values, self.test.folds))
        return self._for_samples(np.zeros(self._real.shape))

    @cached_property
    def random(self) -> np.ndarray:
        """The score of each random signature. Empty if there are too few genes to draw from."""
        varying, size, test = self.data.varying, self.recipe.size, self.test
        count = self.random_signatures if size < len(varying) else 0
        draws = random_subsets(len(varying), size, count, test.seed)
        scores, repeats = np.empty(count), len(test.folds.assignment)
        model = self.recipe if test.genes is None else test.model

        def in_round(turn: int) -> np.ndarray:
            tried = out_of_fold(model, self._round(turn), self._real, varying[draws[turn::repeats]])
            return test.scores(self._real, tried)[:, 0]

        for turn, scored in enumerate(spread(in_round, range(min(repeats, count)))):
            scores[turn::repeats] = scored
        return scores

    @cached_property
    def random_p(self) -> float:
        """The share of random signatures that do as well as the model does in the same round."""
        own = self.test.scores(self._real, self.test.predictions[None])[0]
        lead = self.random - np.resize(own, len(self.random))
        return permutation_p(0.0, lead) if len(lead) else np.nan

    @cached_property
    def rechosen(self) -> HeldOut | None:
        """With a list: as many genes, chosen anew in each fold by the built-in recipe."""
        if self.test.genes is None:
            return None
        return self._for_samples(out_of_fold(self.recipe, self.test.folds, self._real, None)[0])

    @cached_property
    def chosen_outside(self) -> np.ndarray:
        """The score when the recipe's genes are chosen on all samples: real, then each shuffle."""
        orders = self.test.orders
        picked = self.recipe.choose(self._real[0], orders)
        leaky = out_of_fold(self.recipe, self._round(0), orders, picked)
        return self.test.scores(orders, leaky)[:, 0]

    @property
    def baseline_covariates(self) -> list[Covariate]:
        """What the clinical model holds: the covariates given, or else the nuisances found."""
        return [c for c in self.data.covariates if c.given] or self.data.covariates

    @cached_property
    def covariates(self) -> HeldOut | None:
        """Predictions of a linear, logistic or Cox model of the covariates, if there are any."""
        return self._clinical(with_score=False)

    @cached_property
    def combined(self) -> HeldOut | None:
        """The same, with the model's score as one more covariate."""
        return self._clinical(with_score=True)

    def _clinical(self, with_score: bool) -> HeldOut | None:
        if not self.data.covariates:
            return None
        design, folds, by_fold = design_of(self.baseline_covariates), self.test.folds, []
        for number, (train, test) in enumerate(folds):
            score = [self._prevalidated(number, train)] if with_score else []
            table = np.column_stack([design, *score])
            by_fold.append(clinical_prediction(table, self.data.outcome, train)[test])
        return self._for_samples(in_sample_order(by_fold, folds))

    def _prevalidated(self, number: int, train: np.ndarray) -> np.ndarray:
        """Each sample's score. A training sample's comes from an inner fold that left it out.

        Its fitted score would look too good, and crowd the covariates out (Tibshirani and Efron
        2002).
        """
        test = self.test
        score = test.predictions[number // test.folds.n_splits].copy()
        groups = test.folds.groups[train]
        inner = make_folds(train, min(5, max(2, len(set(groups)))), groups=groups, seed=number)
        for fit, out in inner:
            score[train[out]] = test.model.predict(train[fit], train[out], self._real, test.genes)[
                0
            ]
        return score

    @property
    def _real(self) -> np.ndarray:
        return self.test.orders[:1]

    def _round(self, number: int) -> Folds:
        return Folds(self.test.folds.assignment[[number]], self.test.folds.groups)

    def _for_samples(self, predictions: np.ndarray) -> HeldOut:
        return self.data.by_sample(HeldOut(self.data.outcome.values, predictions, self.test.folds))
