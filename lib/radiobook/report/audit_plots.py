"""The figures of an audit."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from radiobook.report import plots, style
from radiobook.validation.audit_result import Audit

KINDS = {
    "as_published": "has seen the test samples",
    "nested": "cross-validated",
    "baseline": "baseline",
    "shuffled": "shuffled outcome",
}


def plot_scores(result: Audit) -> Figure:
    """Every score of the audit on one axis."""
    scores = result.scores
    figure, ax = plt.subplots(figsize=(8, 1.4 + 0.36 * len(scores)))
    plots.intervals(
        ax,
        {name.capitalize(): row for name, row in scores.iterrows()},
        f"{_axis_name(result)} (higher is better)",
        [style.PROTOCOL[protocol] for protocol in scores["protocol"]],
        reference=result.outcome.chance,
    )
    key = [Patch(color=style.PROTOCOL[kind], label=label) for kind, label in KINDS.items()]
    figure.legend(handles=key, loc="outside lower center", ncols=4)
    return figure


def plot_nulls(result: Audit) -> Figure:
    """The held-out score among shuffled outcomes, and among random signatures."""
    nulls = {"Shuffled outcome": result.shuffled, "Random signatures": result.random}
    nulls = {label: null for label, null in nulls.items() if len(null)}
    figure, axes = plt.subplots(1, len(nulls), figsize=(8, 3.2), squeeze=False)
    for ax, (label, null) in zip(axes[0], nulls.items(), strict=True):
        plots.null_histogram(
            ax, null, result.performance.value, _axis_name(result), label, "This model"
        )
    return figure


def plot_predictions(result: Audit) -> tuple[Figure, str]:
    """Held-out predictions against the outcome, in the form that suits it, and a caption.

    No form shows a single sample, because the figure goes into the report.
    """
    held_out = result.data.by_row(result.held_out).averaged()
    y, predicted = held_out.y, held_out.predictions[0]
    if result.outcome.kind == "survival":
        # Imported here so that other outcomes do not load lifelines.
        from radiobook.methods.risk_score import above_median
        from radiobook.report.survival_plots import plot_kaplan_meier

        patients = pd.DataFrame(y, columns=["time", "event"])
        figure = plot_kaplan_meier({"": (patients, above_median(predicted))}, tested=False)
        return figure, "Survival above and below the median held-out risk."
    figure, ax = plt.subplots(figsize=(4.4, 4.2))
    if result.outcome.kind == "continuous":
        fifth = pd.qcut(pd.Series(predicted).rank(method="first"), 5, labels=False)
        fifths = pd.DataFrame({"y": y, "predicted": predicted}).groupby(fifth)
        means = fifths.mean()
        ax.errorbar(means["predicted"], means["y"], fifths["y"].std(), fmt="o", color=style.BLUE)
        ax.axline((y.mean(), y.mean()), slope=1, color=style.GREY, linestyle="--", linewidth=1)
        ax.set(xlabel="Held-out prediction", ylabel="Measured response")
        return figure, (
            "The samples in fifths, by their held-out prediction: the mean and standard deviation "
            "of what was measured. Perfect predictions lie on the line."
        )
    ax.plot([0, 1], [0, 1], color=style.GREY, linestyle="--", linewidth=1)
    cuts = np.append(np.inf, np.unique(predicted)[::-1])
    ax.plot(
        *((predicted[y == kind] >= cuts[:, None]).mean(axis=1) for kind in (0, 1)), color=style.BLUE
    )
    negative, positive = map(plots.literal, result.outcome.classes)
    ax.set(xlabel=f"False positives: share of class {negative} above the cut-off", aspect=1)
    ax.set(ylabel=f"True positives: share of class {positive} above it")
    return figure, (
        "The ROC curve of the held-out scores, averaged over rounds. Each point on it is one "
        "cut-off for the score. The diagonal is chance."
    )


def _axis_name(result: Audit) -> str:
    measure = result.outcome.measure
    return measure[0].upper() + measure[1:]
