"""The linear-quadratic survival curve, fitted to the colony counts of one cell line."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import logsumexp, softmax, xlogy

MAX_STEPS, LAST_STEP, ROUNDING = 100, 1e-9, 1e-12
# Below this p, experiments are taken to differ in their curves and not only in their plating.
EXPERIMENTS_DIFFER = 0.05
QUANTITIES = ("plating_efficiency", "alpha", "beta", "sf2", "auc")

Interval = tuple[float, float, float]
UNKNOWN = (np.nan, np.nan, np.nan)


@dataclass(frozen=True)
class PoissonFit:
    """log(expected count) = log(exposure) + design @ coef, by maximum likelihood."""

    coef: np.ndarray
    covariance: np.ndarray
    pearson: float
    deviance: float
    df: int

    @classmethod
    def of(cls, design: np.ndarray, counts: np.ndarray, exposure: np.ndarray) -> PoissonFit:
        """Newton's method from a flat curve, halving any step that lowers the likelihood."""

        def misfit(coef: np.ndarray) -> float:
            with np.errstate(over="ignore"):
                return exposure @ np.exp(design @ coef) - counts @ design @ coef

        flat = np.full(len(counts), np.log(counts.sum() / exposure.sum()))
        coef = np.linalg.lstsq(design, flat)[0]
        for _ in range(MAX_STEPS):
            mean = np.maximum(exposure * np.exp(design @ coef), np.finfo(float).eps)
            step = np.linalg.solve(design.T * mean @ design, design.T @ (counts - mean))
            while misfit(coef + step) > misfit(coef) + ROUNDING * counts.sum():
                step /= 2
            if np.abs(step).max() < LAST_STEP:
                break
            coef += step
        return cls(
            coef,
            np.linalg.inv(design.T * mean @ design),
            np.sum((counts - mean) ** 2 / mean),
            2 * np.sum(xlogy(counts, counts / mean) - counts + mean),
            len(counts) - len(coef),
        )


@dataclass(frozen=True)
class SurvivalCurve:
    """A fitted curve. Each result is a value with its 95% limits, or NaN if the counts cannot say.

    Attributes:
        plating: Each experiment's plating efficiency.
        dispersion: How many times more the counts vary than Poisson counts would.
        top_dose: The highest dose that was given.
        notes: Why a result is missing, or what it rests on.
    """

    plating: pd.Series
    dispersion: float
    top_dose: float
    notes: list[str]
    _fit: PoissonFit = field(repr=False)
    _reach: float = field(repr=False)
    _controlled: np.ndarray = field(repr=False)

    @property
    def has_shape(self) -> bool:
        """Whether α and β could be told apart."""
        return len(self._fit.coef) == len(self.plating) + 2

    @property
    def plating_efficiency(self) -> Interval:
        """The geometric mean over the experiments that have a control."""
        slopes = np.zeros(len(self._fit.coef) - len(self.plating))
        return _exp(self._linear(*self._controlled / self._controlled.sum(), *slopes))

    @property
    def alpha(self) -> Interval:
        return self._linear(1, 0) if self.has_shape else UNKNOWN

    @property
    def beta(self) -> Interval:
        return self._linear(0, 1) if self.has_shape else UNKNOWN

    @property
    def sf2(self) -> Interval:
        if self.has_shape:
            return self.survival(2)
        has_slope = len(self._fit.coef) > len(self.plating)
        return _exp(self._linear(-2)) if has_slope else UNKNOWN

    def survival(self, dose: float) -> Interval:
        """The surviving fraction at a dose."""
        return _exp(self._linear(-dose, -(dose**2))) if self.has_shape else UNKNOWN

    def auc(self, up_to: float) -> Interval:
        """The area under the surviving fraction from 0 Gy, in Gy. It is never extrapolated."""
        if not self.has_shape or up_to > self.top_dose:
            return UNKNOWN
        nodes, weights = np.polynomial.legendre.leggauss(64)
        terms = -(((nodes[:, None] + 1) * up_to / 2) ** [1, 2])
        log_slices = np.log(weights * up_to / 2) + terms @ self._fit.coef[-2:]
        # The delta method, on the logarithm of the area.
        linear = np.array(self._linear(*softmax(log_slices) @ terms))
        return _exp(logsumexp(log_slices) + linear - linear[0])

    def summary(self, auc_dose: float) -> pd.Series:
        """Every quantity, followed by its `_low` and `_high` limit."""
        values = self.plating_efficiency, self.alpha, self.beta, self.sf2, self.auc(auc_dose)
        names = [name + end for name in QUANTITIES for end in ("", "_low", "_high")]
        return pd.Series([*np.ravel(values), self.dispersion], [*names, "dispersion"])

    def _linear(self, *last_weights: float) -> Interval:
        weights = np.zeros(len(self._fit.coef))
        weights[-len(last_weights) :] = last_weights
        value = weights @ self._fit.coef
        half = self._reach * np.sqrt(weights @ self._fit.covariance @ weights)
        return value, value - half, value + half


def fit_survival_curve(
    dose: ArrayLike, cells: ArrayLike, colonies: ArrayLike, experiment: ArrayLike | None = None
) -> SurvivalCurve:
    """Fit colonies ~ cells × plating efficiency × exp(-αD - βD²) to the dishes of one line.

    Each experiment has its own plating efficiency. Intervals are quasi-Poisson, with Student's t,
    and never narrower than Poisson's. If the experiments disagree about α, the dispersion is that
    between them. Neither α nor β is forced to be positive.
    """
    given = {"dose": dose, "cells": cells, "colonies": colonies}
    dishes = pd.DataFrame({name: np.asarray(column, float) for name, column in given.items()})
    dishes["experiment"] = "" if experiment is None else np.asarray(experiment)
    top_dose = dishes["dose"].max()
    if not (dishes["dose"] == 0).any():
        raise ValueError("Survival is measured against a control at 0 Gy, and there is none.")
    dishes, powers, notes = _estimable(dishes)
    return _fit_dishes(dishes, powers, top_dose, notes)


def fit_survival_curves(
    dishes: pd.DataFrame,
) -> tuple[dict[str, SurvivalCurve], dict[str, list[str]]]:
    """The curve of each `line` that can have one, and the lines to which each remark applies."""
    curves, remarks = {}, defaultdict(list)
    for line, own in dishes.groupby("line", sort=False):
        try:
            curves[line] = fit_survival_curve(
                own["dose"], own["cells"], own["colonies"], own["experiment"]
            )
            notes = curves[line].notes
        except ValueError as error:
            notes = [f"Left out. {error}"]
        for note in notes:
            remarks[note].append(line)
    if not curves:
        raise ValueError(f"No line can be fitted. {' '.join(remarks).replace('Left out. ', '')}")
    return curves, dict(remarks)


def _fit_dishes(
    dishes: pd.DataFrame, powers: list[int], top_dose: float, notes: list[str]
) -> SurvivalCurve:
    design = _design(dishes, powers)
    dose, cells, colonies = dishes[["dose", "cells", "colonies"]].to_numpy().T
    fit, names = PoissonFit.of(design, colonies, cells), dishes["experiment"].unique()

    dispersion, df = fit.pearson / fit.df if fit.df else np.nan, fit.df
    # The same model with an α for each experiment.
    apart = np.column_stack([design, design[:, 1 : len(names)] * dose[:, None]])
    if len(names) > 1 and len(apart) > apart.shape[1] and _has_optimum(apart, colonies):
        freer, extra = PoissonFit.of(apart, colonies, cells), len(names) - 1
        between = (fit.deviance - freer.deviance) / extra
        within = max(1, freer.pearson / freer.df)
        if stats.f.sf(between / within, extra, freer.df) < EXPERIMENTS_DIFFER:
            dispersion, df = between, extra
            notes.append("The experiments differ in their curves, which widens the intervals.")
    if not df:
        notes.append("With no spare dish, the intervals allow for counting error alone.")
    reach = np.fmax(stats.norm.ppf(0.975), stats.t.ppf(0.975, df) * np.sqrt(dispersion))

    controlled = design[dose == 0, : len(names)].sum(axis=0) > 0
    if not controlled.all():
        notes.append("An experiment without a control informs only the shape of the curve.")
    if len(powers) == 2 and fit.coef[-1] < 0:
        notes.append("β is negative: do not use the curve beyond the doses given.")
    if len(powers) == 2 and top_dose < 2:
        notes.append("SF2 lies beyond the doses given.")
    plating = pd.Series(np.exp(fit.coef[: len(names)]), names)
    return SurvivalCurve(plating, dispersion, top_dose, notes, fit, reach, controlled)


def _estimable(dishes: pd.DataFrame) -> tuple[pd.DataFrame, list[int], list[str]]:
    """The fullest model that the counts can bear: its dishes, its powers of dose, and why."""
    few = "α and β need colonies at 0 Gy and at two higher doses."
    for doses, powers, notes in (
        (dishes["dose"], [1, 2], []),
        ([0, 2], [1], [f"{few} SF2 is from the dishes at 2 Gy."]),
        ([0], [], [f"{few} SF2 needs that, or colonies at 2 Gy."]),
    ):
        kept = dishes[dishes["dose"].isin(doses)]
        # An experiment in which nothing grew says nothing about dose.
        kept = kept[kept.groupby("experiment")["colonies"].transform("sum") > 0]
        grown = kept[kept["colonies"] > 0]
        anchored = grown["experiment"].isin(grown.loc[grown["dose"] == 0, "experiment"])
        is_anchored = grown.loc[anchored, "dose"].nunique() > min(len(powers), 1)
        if is_anchored and _has_optimum(_design(kept, powers), kept["colonies"].to_numpy()):
            return kept, powers, notes
    raise ValueError("Survival is measured against a control at 0 Gy, and no colony grew there.")


def _design(dishes: pd.DataFrame, powers: list[int]) -> np.ndarray:
    codes, names = pd.factorize(dishes["experiment"])
    return np.hstack([np.eye(len(names))[codes], -(dishes[["dose"]].to_numpy() ** powers)])


def _has_optimum(design: np.ndarray, colonies: np.ndarray) -> bool:
    """Empty dishes alone would push a coefficient to infinity, so the others must fix them all."""
    return np.linalg.matrix_rank(design[colonies > 0]) == design.shape[1]


def _exp(logarithms: ArrayLike) -> Interval:
    # With almost no information, an upper limit is infinite.
    with np.errstate(over="ignore"):
        return tuple(np.exp(logarithms))
