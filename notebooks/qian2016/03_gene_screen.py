# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Screening genes in a small cohort
#
# After radiotherapy, a glioblastoma often looks worse on MRI. In some patients the tumour really is
# growing: *true tumour progression* (TTP). In others the change is a reaction to treatment that
# later fades: *pseudoprogression* (PsP). The two need opposite decisions, and follow-up scans take
# months to tell them apart.
#
# Qian et al. (2016) asked whether the tissue removed at the first operation already has the
# answer. They compared 22,011 genes between 5 patients with PsP and 12 with TTP, and found 119 that
# differed. A classifier built on those genes made no mistakes.
#
# **How much of that would we see if the labels meant nothing?**

# %% [markdown] tags=["aims"]
# **You will learn** how an exact rank test works, how many genes pass it by chance, and why a heat
# map and a classifier cannot confirm the genes that they were built from.
#
# **You need** p-values, and the chapter on validation. **Time:** 40 minutes.

# %%
from dataclasses import replace
from math import comb
from typing import Optional

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from radiobook import counted, datasets, require, spread
from radiobook.methods import (
    WilcoxonSelector,
    benjamini_hochberg,
    chance_rate,
    rank_sum_distribution,
    rank_sum_p,
)
from radiobook.papers.qian2016 import group_labels, match_patients, plot_clustered
from radiobook.parameters import Count, Data, FoldCount, Fraction, Scale, Seed
from radiobook.report import RANDOM_LABELS, Chapter, check, close_to, plain, plots, style
from radiobook.validation import (
    Estimate,
    Protocols,
    accuracy,
    auc,
    cross_validate,
    make_folds,
    permutation_p,
    shuffled_null,
)

# %% tags=["parameters"]
# Tumour expression. Several samples of one patient are averaged.
expression: Data = "simulated-progression"
# A table of the same samples, with two values in its `group` column, and any patient or batch.
labels: Data = "simulated-progression"
# The column of `labels` that has the groups, if it is not called `group`.
response_column: Optional[str] = None
# The group that means pseudoprogression.
group: str = "PsP"
# The sheet to read, if a workbook leaves it in doubt. Join several names with commas.
sheet: Optional[str] = None
# The scale of the expression values, if the file leaves it in doubt.
scale: Optional[Scale] = None
# True vouches that these samples had no part in choosing the genes of your files.
chosen_elsewhere: bool = False
# A gene passes the screen if its p-value is below this (the paper's).
p_threshold: Fraction = 0.005
# Folds of the cross-validation; at most one for each patient of the smaller group (the paper's).
n_folds: FoldCount = 5
# Repeats of the nested cross-validation (ours).
repeats: Count = 10
# Real expression of 17 samples or more, to which random labels are given.
real_expression: Data = "nci60-u133a"
# How many sets of shuffled or random labels to try (ours).
shuffles: Count = 39
# Fixes the folds and the labels.
seed: Seed = 0

# %% [markdown]
# ## The data
#
# The paper's 17 patients are not public. By default we use a simulated cohort of the same size, in
# which we planted genes that differ between the groups. How many, and how strongly, was our
# choice, so any likeness to the paper's numbers confirms nothing. What a simulation can do is mark
# the method's answers against a known truth. Real expression joins it further down.

# %%
page = Chapter("qian2016/03_gene_screen", globals())
patients = match_patients(
    group,
    expression=datasets.expression(expression, scale=scale, sheet=sheet),
    labels=group_labels(labels, response_column, sheet),
)
values, is_psp, cohort = patients.values, patients.is_psp, patients.sources
n_psp, n_ttp = is_psp.sum(), (~is_psp).sum()
require(min(n_psp, n_ttp) >= 3, f"The groups have {n_psp} and {n_ttp} patients. Each needs 3.")
page.badge(*cohort)
page.question(is_psp, patients.measured)
page.real_results("qian_svm_accuracy", ("qian_svm_accuracy", RANDOM_LABELS))

# %% [markdown]
# ## Step 1: test every gene
#
# The *Wilcoxon rank-sum test* sorts the patients by one gene's expression and looks only at the
# order. Its statistic $U$ counts the pairs, one patient from each group, in which the PsP patient
# has the higher value. With groups of $m$ and $n$ patients, $U$ runs from $0$ to $mn$, and either
# end means that the groups do not overlap.
#
# If the gene has nothing to do with the groups, all $\binom{m+n}{m}$ ways of placing the PsP
# patients in the order are equally likely. Counting them gives an *exact* p-value:
#
# $$p = 2 \min\{P(U \le u),\ P(U \ge u)\}.$$
#
# Tied values share their mean rank. Above 50 patients the library uses a normal approximation.

# %%
p = pd.Series(rank_sum_p(values, is_psp), index=values.columns)
screened = p.index[p < p_threshold]

# %% [markdown]
# Every test is another chance of a false alarm. To see how many to expect, add up the probabilities
# of all the values of $U$ that would pass, and multiply by the number of genes.

# %%
expected = chance_rate(n_psp, n_ttp, p_threshold) * len(p)
expected_in_paper = chance_rate(5, 12, 0.005) * 22_011

chances = rank_sum_distribution(5, 12)
passing = 2 * np.minimum(chances.cumsum(), chances[::-1].cumsum()[::-1]) < 0.005
cuts = np.geomspace(max(p.min(), 1e-8) * 1.001, 1, 60)
by_chance = [chance_rate(n_psp, n_ttp, cut) * len(p) for cut in cuts]

# %% tags=["hide-input"]
null_gene, curves = plots.side_by_side(
    {"title": "A null gene, 5 against 12", "xlabel": "U", "ylabel": "Probability (log scale)"},
    {"title": "This cohort", "xlabel": "p-value threshold", "ylabel": "Genes that pass"},
)
null_gene.bar(range(61), chances, color=np.where(passing, style.RED, style.GREY), log=True)
curves.loglog(cuts, [(p < cut).sum() for cut in cuts], label="Found")
curves.loglog(cuts, by_chance, ":", color="black", label="Expected by chance")
plots.guide(curves, x=p_threshold, label="Threshold")
curves.legend(loc="lower right")
page.figure(
    curves,
    "Left: the exact distribution of U at the paper's sizes; the coloured tails pass at p < 0.005."
    " Right: only the gap between the two curves can be real signal.",
    alt="A symmetric bar chart with both tails marked, and curves of found and expected genes.",
    data=cohort,
)
page.say(f"""
    The screen at p < {p_threshold:g} keeps **{len(screened):,}** of {len(p):,} genes, with
    {n_psp} patients against {n_ttp}. If no gene differed, we would expect **{expected:,.0f}**.
    {"" if expected else "Groups this small cannot pass without ties: **raise `p_threshold`.**"}

    This sum needs no expression values, so it also applies to the paper's own study. There,
    **{expected_in_paper:.0f}** genes would pass by chance, beside the 119 reported.
""")

# %% [markdown]
# The ratio of those two counts estimates the *false discovery rate* (FDR): the share of a list that
# is there by chance. The Benjamini-Hochberg method gives each gene the lowest FDR of any list that
# includes it.

# %%
difference = values[is_psp].median() - values[~is_psp].median()
genes = pd.DataFrame({"difference (log2)": difference, "p": p, "fdr": benjamini_hochberg(p)})
if planted := patients.measured.truth.get("genes"):
    genes["planted"] = genes.index.isin(planted)
best_first = genes.loc[screened].sort_values("p", kind="stable").rename_axis("gene")

# %% tags=["hide-input"]
page.say(f"""An FDR of 5% leaves {counted((genes["fdr"] < 0.05).sum(), "gene")}; the lowest FDR of
    any gene is {genes["fdr"].min():.2g}.""")
if planted:
    page.say(f"""Here we can check. The screen found {best_first["planted"].sum()} of the
        {len(planted)} planted genes, and {counted(sum(~best_first["planted"]), "noise gene")}.""")
caption = "The genes that pass. The difference in medians is PsP minus TTP."
page.table(best_first, "screened_genes", caption, data=cohort)
page.genes(best_first.index)

# %% [markdown]
# ## Step 2: draw the heat map
#
# The paper's Figure 3 shows the screened genes after *hierarchical clustering*, which repeatedly
# joins the two closest clusters of genes. The distance between two genes is $1 - r$, with $r$ their
# Pearson correlation. The distance between two clusters is the average over their pairs of genes
# (*average linkage*).

# %% tags=["hide-input"]
if len(screened) >= 2:
    page.figure(
        plot_clustered(values[best_first.index[:1000]], patients.groups),
        "The screened genes (the best 1,000 at most), in the form of the paper's Figure 3.",
        alt="A heat map of genes by patients with a gene tree, and the two groups side by side.",
        data=cohort,
    )
else:
    page.say("Fewer than two genes pass, so there is nothing to cluster.")

# %% [markdown]
# ## Step 3: classify the patients
#
# A *support vector machine* (SVM) finds the boundary that leaves the widest margin between two
# groups. The paper tests one on the screened genes by five-fold cross-validation, and reports its
# accuracy and its *AUC*: the chance that a PsP patient scores above a TTP patient.
#
# The paper gives no settings, so ours are plain: standardised genes, a linear kernel and $C = 1$.
# When fewer than five genes pass, we keep the best five. The paper speaks of classifying with "119
# differentially expressed genes", from which we infer that the screen ran once, on all patients,
# before the folds were made.

# %%
screen = WilcoxonSelector(p_threshold, at_least=5)
svm = make_pipeline(StandardScaler(), SVC(kernel="linear", C=1))


def folds_for(y, repeats):
    """Folds that each have patients of both groups."""
    return make_folds(y, min(n_folds, *np.bincount(y)), repeats, stratify=True, seed=seed)


def as_published(X, y):
    """Screen on every patient, then cross-validate the SVM alone."""
    chosen = screen.fit_transform(X, y)
    return cross_validate(svm, chosen, y, folds_for(y, 1), method="decision_function")


def called(scores):
    """Call PsP where the SVM's score is positive."""
    return replace(scores, predictions=(scores.predictions > 0).astype(int))


X, y = values.to_numpy(), is_psp.astype(int)
published = as_published(X, y)

# %% [markdown]
# ## The same, on shuffled labels
#
# Hand the labels to the wrong patients, and run the screen and the SVM again. If the table of
# labels names batches, labels move only within a batch.


# %%
def findings(X, y):
    """What a paper would report: genes, accuracy and AUC."""
    scores = as_published(X, y)
    return (rank_sum_p(X, y) < p_threshold).sum(), called(scores).value(accuracy), scores.value(auc)


runs = shuffled_null(lambda y: findings(X, y), y, shuffles, seed, within=patients.strata())
shuffled = pd.DataFrame(runs, columns=["genes", "accuracy", "auc"])
excess_p = permutation_p(len(screened), shuffled["genes"])

# %% tags=["hide-input"]
page.say(f"""
    Run {page.as_published}, the SVM classifies **{called(published).value(accuracy):.0%}** of the
    patients correctly, and a median of **{shuffled["accuracy"].median():.0%}** with shuffled
    labels. Those pass {Estimate.of_draws(shuffled["genes"]):.0f} genes (median and central 95%),
    against {len(screened):,} with the true labels: permutation p = {excess_p:.2g}.
""")
if min(n_psp, n_ttp) < n_folds:
    page.say(f"The smaller group is small, so we use {published.folds.n_splits} folds.")

# %% [markdown]
# ## Does it hold?
#
# So far, every held-out patient had already helped to choose the genes. In a *nested*
# cross-validation each fold screens afresh, on its training patients only. The result has to beat a
# baseline that always names the larger group.


# %%
def nested(X, y, repeats):
    """Cross-validate the screen and the SVM together."""
    folds = folds_for(y, repeats)
    return cross_validate(make_pipeline(screen, svm), X, y, folds, method="decision_function")


held_out = nested(X, y, repeats)
larger = DummyClassifier(strategy="constant", constant=int(n_psp > n_ttp))
by_order = Protocols(
    published=published,
    shuffled=shuffled["auc"].to_numpy(),
    nested=held_out,
    baselines={"larger group": cross_validate(larger, X, y, held_out.folds)},
    metric=auc,
    nuisance=patients.nuisance,
)
by_class = replace(
    by_order,
    published=called(published),
    shuffled=shuffled["accuracy"].to_numpy(),
    nested=called(held_out),
    metric=accuracy,
)
page.say(plain(patients.design))
page.protocols("qian_svm_accuracy", by_class, "the SVM", data=cohort)

# %% [markdown]
# With no mistake to resample, an interval shrinks to a point, which is not certainty. Accuracy also
# needs the boundary to lie in the right place. The AUC asks less: only whether the scores put the
# patients in the right order.

# %% tags=["hide-input"]
page.say(f"""Nested, the AUC is **{by_order.nested_score:.2f}**, where guessing gives 0.5.
    {page.outcome(by_order.holds, by_order.confounder, data=cohort)}""")
page.claims("qian_svm_auc", by_order, data=cohort)
on_screen = {"id": "qian_screened_genes", "data": cohort, "settings": ["p_threshold"]}
page.claim(value=len(screened), note="We planted some of them." if planted else "", **on_screen)
page.claim(value=Estimate.of_draws(shuffled["genes"]), protocol="shuffled", **on_screen)
note = f"The paper's own design expects {expected_in_paper:.0f} by chance."
page.claim(
    "qian_screened_genes", expected, "baseline", "expected by chance", note=note, data=cohort
)

# %% [markdown]
# ## Give real expression random labels
#
# Now take real expression, draw 17 samples, and call 5 of them "PsP" at random. These labels mean
# nothing, so whatever the procedure finds is an artefact. Real genes rise and fall together, which
# simulated noise does not, so this is the fairer picture of chance.

# %%
real = datasets.complete(datasets.expression(real_expression, scale=scale, sheet=sheet))
require(len(real.data) >= 17, f"real_expression has {len(real.data)} samples, and 17 are needed.")
require(real.origin != "simulated", f"real_expression must be measured. {real.name} is simulated.")
page.badge(real)

pool, fake = real.data.to_numpy(), np.repeat([1, 0], [5, 12])
random = np.random.default_rng(seed)
draws = [random.choice(len(pool), len(fake), replace=False) for _ in range(shuffles)]
trials = pd.DataFrame(
    spread(lambda rows: findings(pool[rows], fake), draws), columns=shuffled.columns
)
trials["nested accuracy"] = spread(
    lambda rows: called(nested(pool[rows], fake, 1)).value(accuracy), draws
)
trials["genes per 22,011"] = counts = trials["genes"] * 22_011 / pool.shape[1]

typical = real.data.iloc[draws[counts.argsort(kind="stable")[shuffles // 2]]]
lucky = screen.fit(typical, fake).get_feature_names_out()

# %% tags=["hide-input"]
sides = pd.Series(pd.Categorical.from_codes(1 - fake, ["random 5", "other 12"]), typical.index)
page.figure(
    plot_clustered(typical[lucky[:1000]], sides),
    "The same heat map for the random labels with the median number of genes. The genes were"
    " chosen to differ between these columns, so the two blocks appear whatever the labels mean.",
    alt="A heat map of real expression whose two random groups form contrasting blocks.",
    data=real,
)
left, right = plots.side_by_side({}, {"xlabel": "Accuracy (share of samples)", "ylabel": "Runs"})
plots.null_histogram(left, counts, 119, "Genes per 22,011 tested", "Random labels", "The paper")
steps = (np.arange(19) - 0.5) / 17
right.hist(trials["accuracy"], steps, color=style.ORANGE, label=page.as_published.capitalize())
right.hist(trials["nested accuracy"], steps, color=style.BLUE, alpha=0.85, label="Nested")
plots.guide(right, x=12 / 17, label="Larger group")
right.legend(loc="upper left")
page.figure(
    right,
    f"{counted(shuffles, 'set')} of random labels on real expression.",
    alt="Histograms of genes passing, and of accuracy as published and nested, for random labels.",
    data=real,
)
page.table(trials.rename_axis("run"), "random_labels", "Every such run.", show=5, data=real)
page.say(f"""
    With meaningless labels, a median of **{counts.median():.0f}** genes per 22,011 pass, and
    {(counts >= 119).sum()} of {shuffles} runs reach the paper's 119. Run {page.as_published}, the
    SVM classifies every sample correctly in **{(trials["accuracy"] == 1).sum()} of {shuffles}**
    runs. Nested, the median accuracy is {trials["nested accuracy"].median():.0%}, against
    {12 / 17:.0%} for naming the larger group.
""")

# %% [markdown]
# In fairness to the authors: the order of their steps is our inference, and the classifier is an
# aside in their discussion. Their case rests on two genes that they went on to test in other
# patients. Random labels show that a perfect score cannot tell a real difference from none. They do
# not show that there is none.
#
# ## Published beside reproduced

# %% tags=["hide-input"]
meaningless = "These labels mean nothing, and these are not the paper's patients."
for claim, protocol, column, note in (
    ("qian_screened_genes", "shuffled", "genes per 22,011", "Scaled to 22,011 genes."),
    ("qian_svm_accuracy", "shuffled", "accuracy", meaningless),
    ("qian_svm_accuracy", "nested", "nested accuracy", meaningless),
    ("qian_svm_auc", "shuffled", "auc", meaningless),
):
    typically = Estimate.of_draws(trials[column])
    page.claim(claim, typically, protocol, RANDOM_LABELS, note=note, data=real)
page.claim("qian_svm_accuracy", 12 / 17, "baseline", RANDOM_LABELS, data=real)
page.ledger()

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - Before reading a gene list, work out how many genes would pass by chance. It takes only the
#   group sizes, the threshold and the number of genes.
# - A heat map of genes chosen for differing between groups will show that they differ. It is a
#   picture of the selection, not evidence for it.
# - Cross-validation protects only the steps inside it. Choose the genes within each fold.
# - A result that random labels also give is not thereby false. It is untested, and needs new
#   patients.

# %% [markdown]
# ## Exercises
#
# **1. The best that a small study can do.** Set `answer_1` to the smallest two-sided p-value that
# any gene can reach with 5 patients against 12. Work it out by counting. Could it survive a
# Bonferroni correction, which divides 0.05 by the number of genes?

# %% tags=["starter"]
answer_1 = None

# %% tags=["solution"]
answer_1 = 2 / comb(17, 5)
page.say(f"The smallest p is {answer_1:.2g}; Bonferroni asks for {0.05 / 22_011:.2g}.")

# %% [markdown] tags=["solution"]
# Only two placements separate the groups completely: PsP lowest, and PsP highest. A larger effect
# cannot lower the p-value any further, because ranks ignore the size of the gap. Only more patients
# can.

# %% tags=["check"]
smallest = rank_sum_p(np.arange(17), fake)[0]
mistakes = {"That is one tail: PsP may be lowest or highest.": smallest / 2}
check(
    answer_1,
    close_to(smallest, 0, mistakes, rtol=0.08),
    "Count the ways to choose 5 places among 17, in any order. How many separate the groups?",
)

# %% [markdown]
# **2. Chance depends on the pool of genes.** Predict first: with random labels, will the published
# procedure look better or worse if it may screen only 200 genes? Then run `findings` on the first
# 200 columns of `pool`, for the first ten `draws`. Set `answer_2` to the list of accuracies.

# %% tags=["starter"]
answer_2 = None

# %% tags=["solution"]
answer_2 = [findings(pool[rows, :200], fake)[1] for rows in draws[:10]]
page.say(f"""Mean accuracy is {np.mean(answer_2):.0%} with 200 genes to choose from, and
    {trials["accuracy"][:10].mean():.0%} with all {pool.shape[1]:,}.""")

# %% [markdown] tags=["solution"]
# A smaller pool has fewer genes that match the labels by luck, so there is less to leak. The
# optimism of this procedure grows with the number of genes measured.

# %% tags=["check"]
narrow = [as_published(pool[rows, :200], fake) for rows in draws[:10]]
mistakes = {"Those are AUCs. The accuracy comes second.": [run.value(auc) for run in narrow]}
check(
    answer_2,
    close_to([called(run).value(accuracy) for run in narrow], 0.006, mistakes),
    "Give `findings` each draw's rows and the first 200 columns, and keep its second value.",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("ambroise2002", "benjamini1995", "qian2016", "wilcoxon1945")
