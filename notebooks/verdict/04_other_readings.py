# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Would another reading of the papers change the verdict?
#
# No paper prints every detail, and we lack the supplements. So each chapter had to infer something,
# and an author could fairly reply: *that is not what we did*. Here we run the other things that
# Zhang, Wang and He might have done. Qian's patients are private, so we leave that paper out.
#
# We ask two questions of each **reading**. Does it give all the paper's printed scores at once? And
# does its model predict lines that it has never seen?

# %% [markdown] tags=["aims"]
# **You will learn** how to test a conclusion against the choices behind it, why several numbers
# say more about a method than one, and why a match is not a validation.
#
# **You need** the chapters in which the three papers predict SF2. **Time:** 40 minutes.

# %% [markdown]
# ## The readings
#
# A **multiverse analysis** runs every combination of the defensible choices. These are ours:
#
# | Paper | Whose genes | The SVM's settings | What is inside the folds |
# |---|---|---|---|
# | Zhang | Ours; the printed 129 | Ours; defaults; usual search | The model; PLS too; every step |
# | Wang | Ours; the printed 20 | A cost of 1, 10 or 100 | Nothing; the model; every step |
# | He | Ours; ours, cut to 113 | Ours; defaults; usual search | Nothing; the model; every step |
#
# "Nothing" is a score on the training lines, which Zhang's text rules out. Zhang and He each report
# a linear model too, and it need not have been scored in the same way as the SVM.
#
# **This is exploratory.** We wrote the grid down before running it, and have added nothing since.
# But we had seen several of its cells in earlier chapters, and our own SVR settings were chosen
# knowing the papers' errors. Our first run nested Wang and He for one round, which was a little
# kinder to both; we then took the three rounds of their own chapters. Set `repeats` to 1 to see it.
#
# A score **matches** by the book's rule for *reproduced*. An error must be within 25%, or within a
# tenth of the error of guessing; an accuracy within five points; and a p-value on the same side of
# 0.05. Counts of genes and generations are left to the papers' own chapters.
#
# **A printed list cannot be nested**, because these very lines chose it. What stands in for it is
# the paper's way of choosing, rerun in each fold for a list of the same size.

# %% tags=["hide-input"]
from itertools import product
from typing import Optional

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

from radiobook import datasets, methods, require, validation
from radiobook.methods import (
    PLS,
    GeneticSVC,
    LeastSquares,
    SAMSelector,
    SubsetSVM,
    TunedSVR,
    UVESelector,
)
from radiobook.papers import he2020, wang2016
from radiobook.papers.verdict import Readings, readings_summary
from radiobook.parameters import Count, Data, Fraction, Scale, Seed
from radiobook.report import Chapter, check, close_to
from radiobook.validation import HeldOut, cross_validate, cross_validate_signatures, mae, rmse

# %% tags=["parameters"]
# Gene expression of the cell lines. The default brings protein for He's method to fuse.
expression: Data = "nci60-omics"
# SF2 for each line, with its tissue and donor if known.
response: Data = "nci60-sf2"
# The column that holds SF2, if the file leaves it in doubt.
response_column: Optional[str] = None
# The sheet to read, if a workbook leaves it in doubt. Join several names with commas.
sheet: Optional[str] = None
# The scale of the expression values, if the file leaves it in doubt.
scale: Optional[Scale] = None
# True vouches that these samples had no part in choosing the genes of your files.
chosen_elsewhere: bool = False
# Zhang's printed list, "zhang-129". None leaves its readings out.
zhang_genes: Optional[Data] = None
# Expression by Affymetrix probe set, for Wang's readings. None uses `expression`.
probe_expression: Optional[Data] = None
# The scale of `probe_expression`, if the file leaves it in doubt.
probe_scale: Optional[Scale] = None
# Wang's pool of candidates. None takes the 41 of Table 1 (the paper's).
genes: Optional[Data] = None
# For Wang, a line is sensitive if its SF2 is below this (the paper's).
threshold: Fraction = 0.4
# Expression for He's readings. None uses `expression`.
he_expression: Optional[Data] = None
# The scale of `he_expression`, if the file leaves it in doubt.
he_scale: Optional[Scale] = None
# Copy number of the same lines, for He's readings.
copy_number: Optional[Data] = None
# Permutations behind each of SAM's false discovery rates (ours).
permutations: Count = 200
# Generations of Wang's search (the paper's).
generations: Count = 100
# Random subsets in Wang's permutation test; the paper drew 100,000 (ours).
subsets: Count = 1000
# Rounds of nested cross-validation for He, and for Wang at the default cost (ours).
repeats: Count = 3
# Fixes the folds, the permutations and the searches.
seed: Seed = 0

# %% tags=["hide-input"]
page = Chapter("verdict/04_other_readings", globals())
lists = [] if zhang_genes is None else [datasets.genes(zhang_genes, sheet=sheet)]
lines = page.panel(expression, response, response_column, sheet=sheet, scale=scale, also=lists)
page.real_results("zhang_svr_rmse", "wang_accuracy", "he_svr_rmse")
listed = lines.X.columns.isin(lists[0].data if lists else [])
require(listed.any() or not lists, "No gene of `zhang_genes` is measured. Give another list.")

arrays, held = (expression, scale) if probe_expression is None else (probe_expression, probe_scale)
candidates = wang2016.load_candidates(
    genes, wang2016.wang_probes(), arrays, response, response_column, sheet=sheet, scale=held
)
sensitive = (candidates.panel.y < threshold).astype(int)
smaller = np.bincount(sensitive, minlength=2).min()
require(smaller >= 4, "Wang's search needs four lines on each side of `threshold`. Move it.")

arrays, held = (expression, scale) if he_expression is None else (he_expression, he_scale)
outcome = datasets.response(response, response_column, sheet=sheet)
omics = he2020.omics_blocks(arrays, copy_number, response=outcome, sheet=sheet, scale=held)

# %% [markdown]
# ## Zhang
#
# The paper prints an RMSE and an accuracy for its SVR (0.011 and 91%), and for a linear regression
# (0.16 and 31%). All use ten rounds of 3-fold cross-validation here. The defaults are those of R's
# e1071. The usual search tunes the cost and the kernel's width, but leaves ε at its default.
#
# SAM is the slow step, so it runs once in each fold, and every model shares the result. In all the
# nested runs of this chapter, lines from one donor stay together.

# %%
usual_search = TunedSVR([1, 16, 256], [1e-4, 1e-3, 1e-2, 1e-1], epsilon=0.1, seed=seed)
zhang_svrs = {
    "our settings": TunedSVR(seed=seed),
    "defaults": TunedSVR([1], [None], epsilon=0.1),
    "usual search": usual_search,
}
X, sf2 = lines.X.to_numpy(), lines.y
paper_folds, donor_folds = validation.make_folds(sf2, 3, 10, seed=seed), lines.folds(3, 10, seed)


def in_each_fold(selector, inputs, y, folds):
    return [validation.fit_grouped(selector, inputs[t], y[t], folds.groups[t]) for t, _ in folds]


def zhang_runs(columns, stand_in):
    by_fold = [sam.selected_ for sam in in_each_fold(stand_in, X, sf2, donor_folds)]
    latent, runs = PLS(17).fit_transform(X[:, columns], sf2), {}
    for name, model in (zhang_svrs | {"linear": LeastSquares()}).items():
        both = make_pipeline(PLS(17), model)
        runs[name, "the model"] = cross_validate(model, latent, sf2, paper_folds)
        runs[name, "PLS too"] = cross_validate(both, X[:, columns], sf2, paper_folds)
        runs[name, "every step"] = cross_validate_signatures(both, X, sf2, donor_folds, by_fold)
    return {key: run.averaged() for key, run in runs.items()}


sam = SAMSelector(0.01, 20, permutations, seed)
by_list = {"ours": zhang_runs(clone(sam).fit(X, sf2).selected_, sam)}
if lists:
    by_list["printed"] = zhang_runs(listed, SAMSelector(None, listed.sum()))

# %% [markdown]
# A reading takes one list, one SVR, and one way of scoring each of the two models.


# %%
def zhang_readings():
    for (whose, runs), settings in product(by_list.items(), zhang_svrs):
        steps = ["the model", "PLS too"] + ["every step"] * (whose == "ours")
        for for_svr, for_linear in product(steps, steps):
            row = {"genes": whose, "SVR": settings}
            row |= {"in the SVR's folds": for_svr, "in the linear model's": for_linear}
            pair = {"svr": runs[settings, for_svr], "linear": runs["linear", for_linear]}
            for model, run in pair.items():
                row[f"zhang_{model}_rmse"] = run.value(rmse)
                row[f"zhang_{model}_accuracy"] = run.value(validation.within_ten_percent)
            yield row | {"nested": runs[settings, "every step"].value(rmse)}


# %% tags=["hide-input"]
def nested_runs(by_list, names, *view):
    whose = {"ours": "our genes", "printed": "stand-in", "printed size": "printed size"}
    return {f"{n}, {whose[w]}": by_list[w][n, "every step", *view] for w in by_list for n in names}


zhang = Readings(
    "Zhang",
    list(zhang_readings()),
    {
        "zhang_svr_rmse": nested_runs(by_list, zhang_svrs),
        "zhang_linear_rmse": nested_runs(by_list, ["linear"]),
    },
    validation.mean_baseline(sf2, donor_folds).averaged(),
    rmse,
    lines.nuisance,
    [lines.expression, lines.response, *lists],
)
if not lists:
    page.say("The printed 129 genes are not shipped. The `public` edition adds their readings.")
zhang.show(page)

# %% [markdown]
# If only readings that score the two models differently match, the paper's contrast between them
# may come from the scoring, and need not come from the kernel.
#
# ## Wang
#
# The paper prints an accuracy of over 87%, and p = 0.0014 against random subsets of its pool. Each
# cost gets its own genetic search, on all the lines and again in each of five folds. Random subsets
# are scored as the reading scores its winner. They need no search, so for them "every step" is
# plain cross-validation.

# %% tags=["hide-input"]
page.badge(*candidates.sources)
page.question(sensitive, candidates.panel.expression, *candidates.lists)

# %%
pool, splits = candidates.panel.X.to_numpy(), min(5, smaller)
size, table2 = min(20, pool.shape[1]), np.flatnonzero(candidates.pool["published"])
outer = candidates.panel.folds(splits, repeats, seed, classes=sensitive)
drawn = methods.random_subsets(pool.shape[1], size, subsets, np.random.default_rng(seed))
# To predict one copy of the lines from another is to score them on the training data.
two_copies = np.vstack([pool, pool]), np.tile(sensitive, 2), np.repeat([0, 1], len(pool))

wang_rows, wang_nested = [], {}
for cost in (1, 10, 100):
    searcher = GeneticSVC(size, 100, generations, splits, cost, seed)
    search = clone(searcher).fit(pool, sensitive)
    folds = outer if cost == 1 else candidates.panel.folds(splits, 1, seed, classes=sensitive)
    unseen = cross_validate(searcher, pool, sensitive, folds, keep=lambda fit: fit.selected_)
    wang_nested[f"cost {cost}"], honest = unseen, unseen.value(validation.accuracy)

    scorers = {"nothing": SubsetSVM(*two_copies, cost), "the model": search.scorer_}
    null = {inside: scorer.accuracy(drawn) for inside, scorer in scorers.items()}
    subset = {"ours": search.selected_} | ({"printed": table2} if len(table2) else {})
    scores = {(w, i): scorers[i].accuracy(subset[w])[0] for w, i in product(subset, scorers)}
    for (whose, inside), score in (scores | {("ours", "every step"): honest}).items():
        p = validation.permutation_p(score, null.get(inside, null["the model"]))
        row = {"genes": whose, "cost": str(cost), "in the folds": inside, "nested": honest}
        wang_rows.append(row | {"wang_accuracy": score, "wang_permutation_p": p})

# %% [markdown]
# Our search knows only the radial kernel, with equal weight on every line. So the method gets one
# more nested try. Each fold takes its winner at the default cost of 1, and then chooses between a
# linear and a radial kernel, four costs, and equal or balanced class weights.

# %%
tuned, winners = methods.TunedSVC(repeats=1, seed=seed), wang_nested["cost 1"].kept
retuned = cross_validate_signatures(tuned, pool, sensitive, outer, winners)

# %% tags=["hide-input"]
same_task = threshold == 0.4 and generations == 100 and genes is None
wang = Readings(
    "Wang",
    wang_rows,
    {"wang_accuracy": wang_nested | {"tuned in each fold": retuned}},
    HeldOut(sensitive, np.full((1, len(pool)), sensitive.mean() > 0.5), outer),
    validation.accuracy,
    candidates.panel.nuisance,
    candidates.sources,
    "" if same_task else "The pool or the settings are not the paper's.",
)
wang.show(page, settings=["genes", "threshold", "generations"])

# %% [markdown]
# The rule is lenient here: five points is three lines in sixty, and any p below 0.05 counts. So a
# reading can match without reaching 87%, and one line more or less can decide whether it does.
#
# ## He
#
# The paper prints the RMSE of its linear model, MGPLS, and of its SVR, each on three views of the
# signature: fused, expression alone and copy number alone. With MGPLS's mean error, that is seven
# scores. It names only 29 of its 113 genes outside the supplement, so we cannot run its list. The
# nearest thing is our elimination, stopped at the step closest to 113 variables. The defaults are
# those of LIBSVM, which the paper used. An SVR's error on its training lines follows its ε, so a
# match there shows only that the paper's number is *possible* in that way.

# %% tags=["hide-input"]
page.badge(*omics.values())

# %%
he_lines = he2020.panel_of(page, omics)
fused = methods.fusion.fuse(he2020.preprocess(he2020.tables_of(omics)))
Z, y = fused.to_numpy(), he_lines.y
inner, held_out = validation.make_folds(y, 6, 10, seed=seed), he_lines.folds(6, repeats, seed)
on_all = UVESelector(seed=seed).fit(Z, y)
by_fold = in_each_fold(on_all, Z, y, held_out)

he_svrs = {
    "our settings": TunedSVR([100], [None], epsilon=0.01),
    "defaults": SVR(gamma="auto"),
    "usual search": usual_search,
}
views = {"": None, "_ge": "expression"} | (
    {"_cnv": "copy number"} if "copy number" in omics else {}
)


def signature(elimination, whose, block):
    step = elimination.best_step_ if whose == "ours" else np.abs(elimination.sizes_ - 113).argmin()
    kept = elimination.last_step_ >= step
    its_genes = fused.columns.isin(fused.columns[kept].unique("gene"), level="gene")
    return its_genes & fused.columns.isin([block], level="block") if block else kept


def he_runs(whose):
    runs = {}
    for view, block in views.items():
        inputs = Z[:, signature(on_all, whose, block)]
        chosen = [signature(elimination, whose, block) for elimination in by_fold]
        for name, model in (he_svrs | {"MGPLS": PLS(3)}).items():
            fitted = clone(model).fit(inputs, y).predict(inputs)
            runs[name, "nothing", view] = HeldOut(y, fitted[None], inner)
            runs[name, "the model", view] = cross_validate(model, inputs, y, inner).averaged()
            runs[name, "every step", view] = cross_validate_signatures(
                model, Z, y, held_out, chosen
            )
    return runs


by_size = {whose: he_runs(whose) for whose in ("ours", "printed size")}


# %% tags=["hide-input"]
def he_readings():
    steps = ["nothing", "the model", "every step"]
    for (whose, runs), settings, for_svr, for_pls in product(
        by_size.items(), he_svrs, steps, steps
    ):
        row = {
            "genes": whose,
            "SVR": settings,
            "in the SVR's folds": for_svr,
            "in MGPLS's": for_pls,
        }
        row |= {f"he_svr_rmse{view}": runs[settings, for_svr, view].value(rmse) for view in views}
        row |= {f"he_pls_rmse{view}": runs["MGPLS", for_pls, view].value(rmse) for view in views}
        row["he_pls_mae"] = runs["MGPLS", for_pls, ""].value(mae)
        yield row | {"nested": runs[settings, "every step", ""].value(rmse)}


he = Readings(
    "He",
    list(he_readings()),
    {
        "he_svr_rmse": nested_runs(by_size, he_svrs, ""),
        "he_pls_rmse": nested_runs(by_size, ["MGPLS"], ""),
    },
    validation.mean_baseline(y, held_out),
    rmse,
    he_lines.nuisance,
    list(omics.values()),
    "" if "_cnv" in views else "These data lack copy number, which the `public` edition has.",
)
he.show(page)

# %% [markdown]
# ## Does the verdict change?

# %% tags=["hide-input"]
papers = [zhang, wang, he]
everything = list({one.name: one for paper in papers for one in paper.data}.values())
summary = readings_summary(papers)
caption = "The readings, counted. Where these data cannot test a paper, a count is left out."
page.table(summary, "summary", caption, data=everything)
page.say(f"""Nested runs that clearly beat the guess: {summary["that beat the guess"].sum()} of
    {summary["nested runs"].sum()}. Those that also say something once labels such as tissue are
    known: **{summary["and are not confounded"].sum()}**. The runs are not independent.\n
    To keep the page quick, SAM used {permutations:,} permutations, Wang's test {subsets:,} subsets,
    and Wang's higher costs one nested round. So a close call can fall differently elsewhere.""")
page.ledger()

# %% [markdown]
# In fairness to the authors: a match shows that the printed scores *can* arise in that way, and not
# that they did. A miss may be due to our data, which are not exactly theirs, or to a choice outside
# the grid, such as He's number of latent variables. And sixty lines can miss a weak signal. The
# authors' own code would settle what was done, and only new lines can test their printed lists.

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - When you must infer a method, write down every fair reading, run them all and report them all.
# - One number is easy to match by accident. Ask for all of a paper's numbers at once.
# - Two models can be compared only if they were scored in the same way.
# - Matching says how a number may have arisen. Only held-out samples say whether a model predicts.

# %% [markdown]
# ## Exercises
#
# **1. Count.** `zhang.matches` has a row for each reading and a column for each printed score. Set
# `answer_1` to two counts: the readings that match at least one score, and those that match all.

# %% tags=["starter"]
answer_1 = None

# %% tags=["solution"]
answer_1 = zhang.matches.any(axis=1).sum(), zhang.matches.all(axis=1).sum()
page.say(f"At least one score: {answer_1[0]}. All four: {answer_1[1]}.")

# %% [markdown] tags=["solution"]
# Someone who is free to choose both the reading and the score can nearly always report a match.

# %% tags=["check"]
matched = zhang.matches.sum(axis=1)
check(
    answer_1,
    close_to([np.sum(matched > 0), np.sum(matched == 4)], 0),
    "Use `any` and `all` along the rows, and then count.",
)

# %% [markdown]
# **2. Predict, then try.** With PLS inside the folds, only the choice of genes can leak. Is that
# harmless? Choose the top 129 genes for `shuffled` on all the lines. Then cross-validate `PLS(17)`
# on `paper_folds`, and set `answer_2` to the RMSE of the averaged predictions.

# %%
shuffled = np.random.default_rng(seed).permutation(sf2)

# %% tags=["starter"]
answer_2 = None

# %% tags=["solution"]
top = SAMSelector(fdr=None, min_genes=129).fit_transform(X, shuffled)
answer_2 = cross_validate(PLS(17), top, shuffled, paper_folds).averaged().value(rmse)
page.say(f"The RMSE is {answer_2:.3f}, where guessing gives {shuffled.std():.3f}.")

# %% [markdown] tags=["solution"]
# There is nothing to predict, so any gain over guessing is the leak. Among thousands of genes, some
# follow any outcome by chance, even in the held-out lines. A printed list has the same advantage.

# %% tags=["check"]
leaked = X[:, SAMSelector(None, 129).fit(X, shuffled).selected_]
check(
    answer_2,
    close_to(cross_validate(PLS(17), leaked, shuffled, paper_folds).averaged().value(rmse), 0.001),
    "Fit SAMSelector(fdr=None, min_genes=129) to `shuffled` first, and call `averaged()` last.",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("ambroise2002", "he2020", "steegen2016", "wang2016", "zhang2014")
