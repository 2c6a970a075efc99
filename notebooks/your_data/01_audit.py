# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Audit your own signature
#
# You have expression data, an outcome, and perhaps a list of genes that seems to predict it. Would
# it predict the next sample? This chapter puts your data through the tests that the four papers
# went through, and gives a verdict in plain words. With no outcome of yours, it audits the
# prediction of SF2 in the NCI-60 cell lines.
#
# ```
# radiobook audit --expression expression.csv --response response.csv --out my_audit
# ```
#
# That command runs this chapter, and leaves `my_audit/report.html` to send to a colleague. It
# names no sample. For survival, give `--clinical` in place of `--response`.

# %% [markdown] tags=["aims"]
# **You will learn** to tell apparent from held-out performance, how depth, replicates and batches
# make noise look like a signal, and why genes cannot be validated on the data that they came from.
#
# **You need** the chapter on validation. **Time:** 30 minutes.

# %%
from typing import Optional

import numpy as np
import pandas as pd

from radiobook import datasets, methods, report
from radiobook.parameters import Count, Data, FoldCount, Scale, Seed, TimeUnit
from radiobook.report import MEANINGS, Chapter, check, close_to, plain
from radiobook.validation import Estimate, lock
from radiobook.validation.audit import audit

# %% tags=["parameters"]
# Expression of all measured genes, not only the signature's.
expression: Data = "nci60-u133a"
# An outcome of numbers or of two classes. With no outcome at all, the NCI-60's SF2 is used.
response: Optional[Data] = None
# A survival outcome: a time and an event for each patient.
clinical: Optional[Data] = None
# The column of `response` that holds the outcome, if it is not clear.
response_column: Optional[str] = None
# The column of `clinical` that holds the time, if it is not clear.
time_column: Optional[str] = None
# The column of `clinical` that holds the event, if it is not clear.
event_column: Optional[str] = None
# The sheet to read, if a workbook leaves it in doubt. Join several names with commas.
sheet: Optional[str] = None
# The scale of the expression values, if the file leaves it in doubt.
scale: Optional[Scale] = None
# The unit of time in `clinical`, if its header does not give it.
time_unit: Optional[TimeUnit] = None
# A fixed list of genes, with or without weights. None chooses genes inside each fold.
genes: Optional[Data] = None
# True vouches that these samples had no part in choosing that list, or a cut-down table.
chosen_elsewhere: bool = False
# Columns of the outcome table that the genes must add to, besides any batch, site or tissue.
covariates: list[str] = []
# The column that marks replicates, or `none`. If None, they are found from the data.
groups: Optional[str] = None
# How many genes to choose, when there is no list.
size: Count = 50
# Folds in a round of cross-validation.
n_folds: FoldCount = 5
# Rounds of cross-validation.
repeats: Count = 10
# Reruns of the whole analysis on a shuffled outcome. A verdict needs at least 19.
shuffles: Count = 99
# Random signatures to compare with.
random_signatures: Count = 1000
# For the NCI-60 example: a list that was chosen on those lines. None chooses one by SAM.
example_list: Optional[Data] = None
# Seed of every random draw.
seed: Seed = 0

# %% [markdown]
# ## The model under test
#
# Without a list, the audit uses the recipe behind many published signatures: keep the genes most
# correlated with the outcome, then give each a weight. The weights come from **ridge regression**,
# which pulls them towards zero so that many genes can be fitted to few samples:
#
# $$\hat w = \arg\min_w \sum_i (y_i - \bar y - z_i^\top w)^2 + \lambda \sum_g w_g^2 .$$
#
# Here $z_i$ holds sample $i$'s standardised genes. Choosing the genes, scaling them and tuning the
# penalty $\lambda$ all happen afresh in each fold, on the training samples alone. A list that
# comes with weights keeps them, and nothing is fitted but the scale.
#
# | Outcome | $y_i$ is | Scored by | No information gives |
# |---|---|---|---|
# | Numbers | the number | **R²**, the share of variance explained | 0 |
# | Two classes | 0 or 1 | **AUC**, the chance that a 1 scores above a 0 | 0.5 |
# | Survival | events seen minus events expected | **concordance** | 0.5 |
#
# Events seen minus events expected is the **martingale residual**: near 1 for an early death, and
# negative for a long survivor. Concordance is the chance that, of two patients, the one who died
# first had the higher score.

# %% [markdown]
# ## The data

# %%
page = Chapter("your_data/01_audit", globals())
is_example = response is None and clinical is None
study = datasets.load_study(
    expression,
    "nci60-sf2" if is_example else response,
    clinical,
    covariates,
    groups,
    response_column=response_column,
    time_column=time_column,
    event_column=event_column,
    time_unit=time_unit,
    sheet=sheet,
    scale=scale,
)
listed = None if genes is None else datasets.genes(genes, sheet=sheet)
sources = [study.expression, study.table, *([listed] if listed else [])]
page.badge(*sources)
X, y = study.expression.data, study.y

# %% [markdown]
# ## Three traps
#
# Cross-validation shows that genes predict the outcome. It does not show why, and three dull
# reasons are common.
#
# - **Depth.** If one class was sequenced deeper, all its counts are higher. So counts are
#   normalised. Low counts still betray the depth, so it also becomes a covariate.
# - **Replicates.** If two biopsies of one patient fall in different folds, the model scores by
#   recognising the patient. So samples that are far more alike than other pairs stay together.
# - **Batches.** If the outcome differs between batches, sites or tissues, any gene that marks
#   them predicts it. So a column that names one becomes a covariate.
#
# **Covariates** are what you knew without the genes, such as age. One call runs every test.

# %%
settings = {
    "covariates": study.covariates,
    "groups": study.groups,
    "samples": study.samples,
    "size": size,
    "n_splits": n_folds,
    "repeats": repeats,
    "shuffles": shuffles,
    "random_signatures": random_signatures,
    "seed": seed,
}
fixed = listed.data if listed else None
result = audit(X, y, genes=fixed, chosen_elsewhere=chosen_elsewhere, **settings)
scores, measure = result.scores, result.outcome.measure

# %% [markdown]
# ## The verdict
#
# A model **holds** if it beats shuffled outcomes at $p \le 0.05$, twice. The first test takes the
# data as they are. For the second, each fold regresses the covariates out of the genes and the
# outcome, and outcomes are shuffled only among samples that the covariates make alike. A model
# that passes the first test alone is **confounded**.

# %% tags=["hide-input"]
if page.simulated():
    page.say("**Simulated data.** This verdict says nothing about real samples.")
subject = f"the genes of {plain(listed.name)}" if listed else "gene expression"
target = "survival" if clinical is not None else "the outcome"
page.say(f"""**The question:** can {subject} predict {target} in {plain(study.table.name)}, for
    samples like these {len(X):,}? {plain(datasets.columns_used(study.table))}""")
page.say(report.verdict_text(result))

# %% [markdown]
# ## What was audited

# %% tags=["hide-input"]
page.say(report.design_text(result))
if study.left_out:
    page.say(f"Samples left out, for want of an outcome or of values: {study.left_out:,}.")

# %% [markdown]
# ## Apparent and held-out performance
#
# The **apparent** score tests the model on the samples that it was fitted to. It
# flatters. A common half-measure is to choose the genes on all samples, and cross-validate only
# their weights. That still leaks, and the way to see it is to do the same to a shuffled outcome,
# where there is nothing to find. Only the **held-out** score keeps the test samples out of every
# step.

# %% tags=["hide-input"]
page.figure(
    report.plot_scores(result),
    """The same data, scored in several ways. *Held out* is the model under audit. The table
    explains each row. Bars are 95% intervals
    over samples, or the central 95% of the shuffles and of the random signatures.""",
    alt=f"Interval plot of {measure}: {result.apparent:.2f} apparent, "
    f"{result.performance.value:.2f} held out.",
)
explained = scores.drop(columns="protocol").assign(meaning=scores.index.map(MEANINGS))
page.table(explained, "scores", f"The {measure} of each analysis, and the ends of its bar.")

# %% [markdown]
# One number can hide a lot, so look at the predictions themselves.

# %% tags=["hide-input"]
figure, caption = report.plot_predictions(result)
page.figure(figure, caption, alt=f"Held-out predictions against the {result.outcome.kind} outcome.")

# %% tags=["hide-input", "per-sample"]
predictions = y.assign(
    prediction=result.held_out.averaged().predictions[0], source=result.data.replicates.groups + 1
)
caption = "Each sample's held-out prediction. Replicates share the number of their source."
page.table(predictions, "predictions", caption, show=5)

# %% [markdown]
# ## Against chance, and against random genes
#
# These two comparisons answer different questions. **Shuffling** the outcome asks whether there is
# any signal. If $b$ of $B$ reruns do as well as the real one, then
#
# $$p = \frac{b + 1}{B + 1}.$$
#
# **Random signatures** keep the real outcome, and ask whether *these* genes are special. Thousands
# of genes move together with broad programmes such as proliferation. Where the outcome follows such
# a programme, almost any genes predict it, and their names teach us nothing about mechanism.

# %% tags=["hide-input"]
page.figure(
    report.plot_nulls(result),
    f"""The held-out {measure} (line), and what chance gives (bars). The fewer runs lie to the right
    of the line, the stronger the evidence.""",
    alt=f"Histograms of {measure} by chance; the shuffled outcomes give p = {result.p:.2g}.",
)

# %% [markdown]
# ## The genes
#
# A listed gene cannot be used if the platform does not measure it, if it has too few reads, or if
# it is the same in every sample. Old symbols are translated first.

# %% tags=["hide-input"]
if result.listed:
    used = pd.Series("yes", result.genes).reindex([*result.missing_genes, *result.genes])
    caption = f"Gene coverage: {used.count():,} of {len(used):,} were used. Unused genes first."
    page.table(used.fillna("no").rename_axis("gene").to_frame("used"), "genes", caption, show=10)
else:
    caption = """The genes that the recipe keeps when given all samples. Each fold chose its own,
        so the verdict is on the recipe, and this list has not been tested."""
    strength = np.corrcoef(result.data.target, result.data.expression[result.genes].T)[0, 1:]
    kept = pd.DataFrame({"gene": result.genes, "correlation": strength})
    page.table(kept.sort_values("correlation", key=abs, ascending=False), "genes", caption, show=10)

# %% [markdown]
# ## The locked model
#
# The next test is another cohort, and for that the model must be **locked**: its genes and weights
# are written down, and never fitted again. To survive a change of platform, the locked model reads
# each gene as its rank within the sample. That is a slightly different model, so it gets its own
# held-out score, on the same folds.

# %%
target_name = "risk" if clinical is not None else study.table.headings.get("response", "response")
locked = lock(result, X.index, f"{target_name} in {study.table.name}")

# %% tags=["hide-input"]
page.say(f"""The model in `model.json` has a held-out {measure} of **{locked.performance:.2f}**.
    Apply it with `radiobook score --model`, and test it with `radiobook validate`.""")
page.file("model.json", locked.model.to_json())

# %% [markdown]
# ## A list cannot vouch for itself
#
# With a fixed list, the choice of genes is already made, and no fold can undo it. If the list came
# from these samples, each held-out sample has already voted for genes that fit it. Shuffling does
# not reveal this: the list was picked for the real outcome, and not for the shuffled ones.
#
# The audit cannot know where a list came from, so it never says that one holds unless you vouch for
# it with `chosen_elsewhere`. The same goes for a table that was cut down. When run
# on its NCI-60 example, this chapter shows why: it audits a second list, which was chosen on those
# very lines by Zhang and colleagues' method.

# %%
if is_example and listed is None:
    published = None if example_list is None else datasets.genes(example_list)
    if published:
        suspects = published.data
    else:
        suspects = list(X.columns[methods.SAMSelector(seed=seed).fit(X, y["response"]).selected_])
    second = audit(X, y, genes=suspects, **settings)

# %% tags=["hide-input"]
if is_example and listed is None:
    name = plain(published.title) if published else "our refit of Zhang's list, by SAM"
    page.say(f"A second audit, of a fixed list: {name}.\n\n{report.verdict_text(second)}")
    page.claim(
        "audit_performance",
        second.performance,
        variant="list chosen on these lines",
        holds=second.holds,
        text="R², AUC or concordance of the audited model",
        note=f"R². Verdict: {second.verdict}. The choice of genes has seen every line.",
        data=[*sources, *([published] if published else [])],
    )

# %% [markdown]
# Every score above also goes to `claims.csv`, under the name `audit_performance`. The held-out
# score is its main `nested` row.

# %% tags=["hide-input"]
remarks = [
    f"{measure}. Verdict: {result.verdict} (p = {result.p:.2g}).",
    report.detectable_text(result),
    "The choice of the list's genes is not nested." * result.listed,
]
page.claim(
    "audit_performance",
    result.performance,
    protocol="nested",
    holds=result.holds,
    confounder=" and ".join(result.confounders),
    text="R², AUC or concordance of the audited model",
    note=" ".join(filter(None, remarks)),
)
for analysis, row in scores.drop("held out").iterrows():
    estimate = Estimate(row["value"], row["low"], row["high"])
    variant = "" if analysis in ("apparent", "outcome shuffled") else analysis
    holds = result.holds if analysis == "apparent" else None
    note = f"{measure}. {MEANINGS[analysis]}"
    page.claim("audit_performance", estimate, row["protocol"], variant, holds, note=note)
note = f"{measure}. The model in model.json."
page.claim("audit_performance", locked.performance, "nested", "locked model", note=note)

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - Quote the held-out score with its interval. The apparent score measures memory.
# - Shuffles ask whether there is a signal. Random signatures ask whether your genes are special.
#   Covariates ask whether the signal is new. A model can pass one and fail the others.
# - Depth, replicates and batches all survive cross-validation. Record them, so that they can be
#   allowed for.
# - A fixed list can be validated only on samples that had no part in choosing it.
# - An audit sees only what you show it. If you tried ten outcomes and audit the best, that choice
#   has leaked too.

# %% [markdown]
# ## Exercises
#
# **1. Audit a pipeline of your own.** `audit(X, y, estimator)` takes any scikit-learn pipeline.
# Build one that keeps three principal components and then fits a linear regression. Audit it on
# `some_genes` with the `quick` settings, and give the result.

# %% tags=["starter"]
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

quick = {
    "groups": result.data.replicates.groups,
    "n_splits": 2,
    "repeats": 1,
    "shuffles": 19,
    "random_signatures": 20,
}
some_genes = X.loc[:, X.var().nlargest(500).index]  # the most variable, to keep this fast
answer_1 = None

# %% tags=["solution"]
model = make_pipeline(PCA(min(3, some_genes.shape[1])), LinearRegression())
answer_1 = audit(some_genes, y, model, chosen_elsewhere=True, **quick)
page.say(f"Verdict: {answer_1.verdict}. Held-out {measure}: {answer_1.performance:.2f}.")

# %% [markdown] tags=["solution"]
# The components are part of the pipeline, so each fold finds its own. Keeping the most variable
# genes beforehand is harmless, because that step never looks at the outcome. The audit cannot know
# that, so we vouch for the cut-down table.

# %% tags=["check"]
three = make_pipeline(PCA(min(3, some_genes.shape[1])), LinearRegression())
as_asked = close_to(audit(some_genes, y, three, **quick).performance.value, 0.001)
check(
    answer_1,
    lambda answer: as_asked(answer.performance),
    "Give the whole result of `audit` on `some_genes`. Its third argument is a pipeline of PCA(3) "
    "and a linear regression, and `**quick` follows.",
)

# %% [markdown]
# **2. Make a signature from noise.** `noise` holds random numbers. Audit it with the `quick`
# settings and no list. Then audit it again, with the `.genes` of that first result as a fixed list,
# and give the second result. Before you run it, predict both held-out scores and both verdicts.

# %% tags=["starter"]
noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(len(X), 2000)), X.index)
answer_2 = None

# %% tags=["solution"]
honest = audit(noise, y, **quick)
answer_2 = audit(noise, y, genes=honest.genes, **quick)
page.say(f"""Chosen in each fold: {honest.performance.value:.2f} ({honest.verdict}). As a fixed
    list: {answer_2.performance.value:.2f} ({answer_2.verdict}).""")

# %% [markdown] tags=["solution"]
# The numbers mean nothing, so whatever the list gains over the first audit is leakage. From the
# outside, this list looks just like a real one. That is why the audit asks where a list came from.

# %% tags=["check"]
from_noise = set(audit(noise, y, **quick).genes)
check(
    answer_2,
    lambda answer: answer.listed and answer.may_have_leaked and set(answer.genes) == from_noise,
    "Give the second audit all the first one's `.genes`, as `genes=`. They were chosen on these "
    "samples, so do not vouch for them.",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("ambroise2002", "ojala2010", "therneau1990", "venet2011")
