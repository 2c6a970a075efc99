"""An audit's verdict in plain words."""

import numpy as np

from radiobook.report.markup import plain
from radiobook.tidy.depth import WHOLE_ASSAY
from radiobook.validation.audit_power import SHARES
from radiobook.validation.audit_result import Audit
from radiobook.validation.audit_shuffles import LEVEL
from radiobook.wording import counted

HEADLINES = {
    "holds": "The model predicts samples that it has not seen.",
    "weak": "The model beats shuffled outcomes, which is a hint of a signal, but it fails another "
    "check below.",
    "confounded": "The model beats shuffled outcomes, but not once we allow for {causes}, which "
    "both the outcome and the predictions follow.",
    "no evidence": "These data do not show that the model predicts new samples.",
    "not validated": "These genes may have been chosen on these samples, which then cannot test "
    "them.",
    "undecided": "There were too few shuffles to test anything.",
}
NEXT_STEPS = {
    "holds": "Change nothing more in the model, and test it on cohorts from another source, with "
    "`radiobook validate`. Folds of one dataset share every bias that its table does not record.",
    "weak": "Do not rely on the predictions. More samples would settle it.",
    "confounded": "Do not credit the genes with this score. Test them on samples that are alike in "
    "{causes}, but differ in outcome.",
    "no evidence": "Do not quote the apparent score. A small study can miss a real signal, so read "
    "the interval as the range of what is still possible.",
    "not validated": "Audit all measured genes without a list, or test these genes on samples that "
    "had no part in choosing them. If these are such samples, say so with "
    "`-p chosen_elsewhere true`.",
    "undecided": f"Set `shuffles` to at least {round(1 / LEVEL) - 1}.",
}
CLINICAL_MODELS = {"continuous": "linear", "binary": "logistic", "survival": "Cox"}
MEANINGS = {
    "apparent": "The model, tested on the samples that it was fitted to. Too good.",
    "genes chosen on all samples": "Genes picked once, and only their weights cross-validated. "
    "Too good.",
    "genes chosen on all samples, outcome shuffled": "The same with nothing to find: what that "
    "leak alone gives.",
    "held out": "The model under audit, on samples left out of its fitting.",
    "genes chosen anew in each fold": "In place of the list, as many genes picked without the test "
    "samples.",
    "with covariates": "The model's score and the covariates together.",
    "covariates alone": "What was known without any genes, in an ordinary regression.",
    "random signatures": "As many genes, drawn at random.",
    "no information": "The same guess for every sample.",
    "outcome shuffled": "The model under audit, with the outcomes dealt to the samples at random.",
}


def verdict_text(result: Audit) -> str:
    """Markdown: the verdict, a line for each piece of evidence, and what to do next."""
    findings = [
        _origin(result),
        _performance(result),
        _shuffles(result),
        _adjustment(result),
        _power(result),
        _random_genes(result),
        _covariates(result),
        _coverage(result),
    ]
    causes = _names(result.confounders)
    headline, step = (
        text[result.verdict].format(causes=causes) for text in (HEADLINES, NEXT_STEPS)
    )
    return "\n\n".join(
        [
            f"**Verdict: {result.verdict}.** {headline}{_reservation(result)}",
            "\n".join(f"- {finding}" for finding in findings if finding),
            f"**What to do next.** {step}",
        ]
    )


def design_text(result: Audit) -> str:
    """Markdown: the outcome, the model, the replicates and the covariates, as they were used."""
    data, folds = result.data, result.test.folds
    model = f"a ridge regression on the {counted(result.size, 'gene')} "
    model += "of a fixed list" if result.listed else "most correlated with the outcome"
    if result.weights is not None:
        model = (
            f"the sum of {counted(result.size, 'standardised gene')} with the list's own weights. "
            "A higher sum stands for a higher outcome, or a higher risk"
        )
    elif result.test.model is not result.recipe:
        model = "your pipeline"
    replicates = plain(data.replicates.note)
    if data.replicates.sources < len(data.row_of):
        replicates += (
            " A source stays whole in every fold, shuffle and interval. If its samples have one "
            "outcome, their profiles are averaged, so that it counts once."
        )
    coded = "; ".join(
        f"{plain(c.name)} as {c.coding}{'' if c.given else ' (found by the audit)'}"
        for c in data.covariates
    )
    lines = [
        f"**Outcome.** {_outcome(result)}",
        f"**Expression.** {counted(result.measured, 'gene')} were measured. {data.note}",
        f"**Model.** It is {model}. In each of {counted(len(folds.assignment), 'round')}, the "
        f"samples are split into {folds.n_splits} folds, and each is predicted from the others.",
        f"**Replicates.** {replicates} To overrule this, name a column with `--groups`, or give "
        "`--groups none`.",
        f"**Covariates.** {f'Coded: {coded}.' if coded else 'None was given or found.'}",
    ]
    return "\n".join(f"- {line}" for line in lines)


def detectable_text(result: Audit) -> str:
    """For a verdict of no, a sentence on the effect that the data could have shown."""
    if result.holds is not False:
        return ""
    beyond = " beyond the covariates" * (result.test.passes and result.adjusted is not None)
    variance = "that they leave" if beyond else "in the outcome"
    if np.isnan(result.detectable):
        return (
            f"These samples could miss a signal{beyond} even if it explained {SHARES[-1]:.0%} of "
            f"the variance {variance}."
        )
    return (
        f"These samples would show a signal{beyond} four times in five if it explained about "
        f"{result.detectable:.0%} of the variance {variance}. "
        "A weaker one is often missed."
    )


def _names(columns: list[str]) -> str:
    return " and ".join(map(plain, columns))


def _outcome(result: Audit) -> str:
    outcome = result.data.outcome
    if outcome.kind == "survival":
        return (
            f"Survival, with {outcome.values[:, 1].sum():.0f} events. Concordance is the chance "
            "that the earlier event had the higher score; chance gives 0.5."
        )
    if outcome.kind == "binary":
        return (
            f"Two classes, with {outcome.values.sum():.0f} in class {plain(outcome.classes[1])}. "
            "The AUC is the chance that one of those scores above a sample of the other class; "
            "chance gives 0.5."
        )
    return (
        "A number. R² is the share of its variance that is explained; guessing the mean gives "
        "about 0, and anything worse is negative."
    )


def _reservation(result: Audit) -> str:
    if not result.holds:
        return ""
    unbeaten = ["a plain guess"] * (not result.gain.low > 0)
    unbeaten += ["random genes"] * (result.random_p > LEVEL)
    if result.added_value is not None and not result.added_value.low > 0:
        unbeaten.append("the covariates alone")
    if not unbeaten:
        return ""
    return f" The signal is shown, but not that its score improves on {' or on '.join(unbeaten)}."


def _performance(result: Audit) -> str:
    measure, gain = result.outcome.measure, result.gain
    side = "lies above" if gain.low > 0 else "lies below" if gain.high < 0 else "includes"
    return (
        f"**Performance.** The {measure} is {result.apparent:.2f} on the samples that the model "
        f"was fitted to, and {result.performance:.2f} on held-out samples, which it had not "
        f"seen. The gain over using no information is {gain:.2f}. Brackets hold 95% intervals, and "
        f"this one {side} zero."
    )


def _shuffles(result: Audit) -> str:
    runs = len(result.shuffled)
    return (
        f"**Chance.** With the outcome shuffled, {round(result.p * (runs + 1)) - 1} of {runs:,} "
        f"reruns did as well (p = {result.p:.2g}; the level is {LEVEL:g})."
    )


def _adjustment(result: Audit) -> str:
    if result.adjusted is None:
        return ""
    return (
        f"**Beyond what is known.** With {_names([c.name for c in result.data.covariates])} taken "
        f"out, predictions and outcome have a correlation of {result.adjusted.value:z.2f}. Against "
        f"shuffles among like samples, that gives p = {result.adjusted.p:.2g}."
    )


def _power(result: Audit) -> str:
    text = detectable_text(result)
    return text and f"**What could have been found.** {text}"


def _origin(result: Audit) -> str:
    if not result.listed and not result.data.cut_down:
        return ""
    if result.chosen_elsewhere:
        return (
            "**Where the genes came from.** The analyst states that these samples had no part in "
            "choosing them. The verdict rests on that statement, which the audit cannot check."
        )
    if not result.listed or not len(result.random):
        sign = "too few for a whole assay"
        if result.measured >= WHOLE_ASSAY:
            sign = "whose correlations with the outcome are those of a selection"
        return (
            f"**Where the genes came from.** The table holds {counted(result.measured, 'gene')}, "
            f"{sign}. If this outcome helped to pick them, every figure here is too good."
        )
    anew = result.scores.loc["genes chosen anew in each fold", "value"]
    return (
        "**Where the list came from.** No fold could repeat its choice. If it was "
        "chosen on these samples, every figure for it is too good. Lists picked here to fit a "
        f"*shuffled* outcome typically reach {np.median(result.chosen_outside[1:]):.2f} in this "
        f"test; choosing the genes anew in each fold gives {anew:.2f}."
    )


def _random_genes(result: Audit) -> str:
    if not len(result.random):
        return (
            "**Random genes.** Not tested: the table holds no genes beyond the signature's. "
            "Give all measured genes to compare."
        )
    if result.random_p <= LEVEL:
        reading = _unless_leaked(result, "These genes do better than most")
    else:
        reading = "These particular genes are not shown to be special."
    return (
        f"**Random genes.** Random lists of the same size typically "
        f"reach {np.median(result.random):.2f}. Against {len(result.random):,} of them, "
        f"the model has p = {result.random_p:.2g}. {reading}"
    )


def _covariates(result: Audit) -> str:
    if result.added_value is None:
        return (
            "**Covariates.** None was given or found, so the genes may only repeat what is known."
        )
    added = result.added_value
    reading = f"No gain is shown, though one of up to {max(added.high, 0):.2f} is possible."
    if added.low > 0:
        reading = _unless_leaked(result, "The genes add to them")
    return (
        f"**Covariates.** A {CLINICAL_MODELS[result.outcome.kind]} model of "
        f"{_names([c.name for c in result.baseline_covariates])} alone reaches "
        f"{result.scores.loc['covariates alone', 'value']:.2f}. "
        f"Adding the model's score changes that by {added:+.2f}. {reading}"
    )


def _unless_leaked(result: Audit, praise: str) -> str:
    if result.may_have_leaked:
        return "Genes chosen on these samples could do that by leakage alone."
    return f"{praise}."


def _coverage(result: Audit) -> str:
    if not result.listed:
        return ""
    found, total = len(result.genes), len(result.genes) + len(result.missing_genes)
    warning = " The result speaks for that fragment, not for the list." * (2 * found < total)
    listed = counted(total, "listed gene")
    return f"**Gene coverage.** {found:,} of the {listed} could be used.{warning}"
