# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Can genes predict SF2?
#
# Zhang et al. (2014) report that they predict SF2 with a root mean squared error of **0.011**,
# where the best earlier model had 0.20. SF2 is found by counting colonies in a dish, and two
# laboratories seldom agree on it to two decimals. A model that close to the measurements deserves a
# careful look.
#
# We build the paper's model, run it as published, and then ask what it would do for a cell line
# that it has never met.

# %% [markdown] tags=["aims"]
# **You will learn** what partial least squares and support vector regression do, how to run one
# model under the book's four protocols, and how to find the step at which an estimate goes wrong.
#
# **You need** the foundation chapters and the previous one. **Time:** 60 minutes.

# %%
from typing import Optional

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from radiobook import counted, datasets, require
from radiobook.methods import PLS, LeastSquares, SAMSelector, TunedSVR
from radiobook.methods.rsi import rsi
from radiobook.parameters import Count, Data, FoldCount, Fraction, Positive, Positives, Scale, Seed
from radiobook.report import Chapter, check, close_to, plain, plots, style
from radiobook.validation import (
    Protocols,
    cross_validate,
    cross_validate_signatures,
    make_folds,
    nested_permutation_test,
    rmse,
    shuffled_null,
    within_ten_percent,
)

# %% tags=["parameters"]
# Gene expression of the cell lines.
expression: Data = "nci60-u133a"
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
# The genes of the published run; "zhang-129" is the paper's. None selects them by SAM.
genes: Optional[Data] = None
# The false discovery rate at which SAM calls genes (the paper's).
fdr: Fraction = 0.01
# Genes to keep when SAM calls fewer, as it may in a training fold (ours).
min_genes: Count = 20
# Permutations of SF2 behind each false discovery rate (ours).
permutations: Count = 1000
# PLS latent variables, or as many as the data allow (the paper's).
n_components: Count = 17
# Costs C that the SVR chooses from (ours).
costs: Positives = [1.0, 16.0, 256.0]
# Kernel parameters γ that the SVR chooses from (ours).
gammas: Positives = [0.0001, 0.001, 0.01]
# Errors that the SVR ignores, in standard deviations of SF2 (ours).
epsilon: Positive = 0.005
# Folds of cross-validation (the paper's).
n_folds: FoldCount = 3
# Rounds of cross-validation, over which predictions are averaged (the paper's).
rounds: Count = 10
# Rounds of the nested protocol (ours).
repeats: Count = 10
# Times that the published procedure is rerun on shuffled SF2 (ours).
shuffles: Count = 39
# Genes in the Torres-Roca-style linear model (ours).
comparator_genes: Count = 10
# Fixes the permutations and the folds.
seed: Seed = 0

# %%
page = Chapter("zhang2014/02_predict_sf2", globals())
lists = [] if genes is None else [datasets.genes(genes, sheet=sheet)]
panel = page.panel(expression, response, response_column, sheet=sheet, scale=scale, also=lists)
page.real_results("zhang_svr_rmse")
X, y = panel.X.to_numpy(), panel.y

# %% [markdown]
# ## Step 1: choose genes
#
# This is the previous chapter in one line: SAM keeps the genes that follow SF2. If it calls fewer
# than `min_genes`, we take that many from the top of its ranking, so that there is always a model
# to fit. A list given as `genes`, such as the paper's own, takes SAM's place in the published run.

# %%
select = SAMSelector(fdr, min_genes, permutations, seed)
by_sam = select.fit_transform(X, y)
signature = X[:, panel.X.columns.isin(lists[0].data)] if lists else by_sam
require(signature.size, "The expression table measures no gene of `genes`. Give another list.")

# %% [markdown]
# ## Step 2: compress them
#
# There may still be more genes than cell lines, and many of them say the same thing. **Partial
# least squares** (PLS) replaces them with a few weighted sums, called **latent variables**. With
# the standardised genes as the columns of $X$, the first is
#
# $$t_1 = X w_1, \qquad w_1 \propto X^\top y.$$
#
# *Standardised* means shifted to a mean of 0 and scaled to a standard deviation of 1, and $y$ is
# SF2. So each gene is weighted by its correlation with SF2. PLS then removes from $X$ whatever
# $t_1$ explains, and builds $t_2$ from the rest in the same way. So the latent variables are
# uncorrelated, and each one chases the part of SF2 that the earlier ones missed.
#
# Look at the formula again: $y$ is in it. Unlike principal components, latent variables are *made
# from the outcome*.

# %%
compress = PLS(n_components)
latent = compress.fit_transform(signature, y)

# %% tags=["hide-input"]
page.say(
    f"SAM calls {select.n_called_:,} of {X.shape[1]:,} genes. PLS turns the {signature.shape[1]:,} "
    + (f"measured genes of {plain(lists[0].name)}" if lists else "that we keep")
    + f" into {counted(latent.shape[1], 'latent variable')}."
)
counts = np.arange(1, latent.shape[1] + 1)
fits = [rmse(y, PLS(count).fit(signature, y).predict(signature)) for count in counts]
first, path = plots.side_by_side(
    {"title": "The first latent variable", "xlabel": "Latent variable 1", "ylabel": "SF2"},
    {"title": "Adding more", "xlabel": "Latent variables", "ylabel": "RMSE on the same lines"},
)
first.scatter(latent[:, 0], y, s=20)
path.plot(counts, fits, marker="o")
path.set_ylim(bottom=0)
path.locator_params("x", integer=True)
page.figure(
    first,
    "How much of SF2 the latent variables hold, before any regression model has been trained. "
    "The sign of a latent variable is arbitrary.",
    alt="SF2 against the first latent variable, and the error left as more variables are added.",
)

# %% [markdown]
# ## Step 3: fit a curve
#
# **Support vector regression** (SVR) predicts a line's SF2 from its similarity to the training
# lines:
#
# $$\hat y(t) = b + \sum_i a_i \exp\left(-\gamma \lVert t - t_i \rVert^2\right).$$
#
# Here $t$ holds the new line's latent variables and $t_i$ those of training line $i$. Training
# finds the weights $a_i$ and the constant $b$. The exponential is the *radial kernel*: 1 for two
# identical lines, and near 0 for very different ones. A large $\gamma$ lets the curve bend sharply,
# and a small one makes it nearly straight. Training ignores errors below $\varepsilon$, and charges
# a cost $C$ for each unit beyond. The paper's settings are in a supplement that we do not have, so
# ours are chosen from a small grid, by a 3-fold search within the training lines.
#
# **We chose that grid knowing that it comes near the paper's error.** So a match shows that the
# paper's number *can* arise in this way, and not that it did. We also run the usual defaults.

# %%
# LeastSquares is ordinary linear regression.
models = {"svr": TunedSVR(costs, gammas, epsilon, seed=seed), "linear": LeastSquares()}

# %% [markdown]
# ## As published
#
# The paper runs ten rounds of 3-fold cross-validation, and averages each line's ten predictions. It
# does not say where SAM and PLS stood relative to the folds. It does report *one* list of 129 genes
# and *one* set of 17 latent variables, as the inputs to the SVR. So we **infer** that both were
# made once, from all the lines, and we will see whether that reading gives the paper's number.

# %%
paper_folds = make_folds(y, n_folds, rounds, seed=seed)


def as_published(inputs, outcome):
    return {
        name: cross_validate(model, inputs, outcome, paper_folds).averaged()
        for name, model in models.items()
    }


on_latent = as_published(latent, y)
plain_svr = TunedSVR(costs=[1], gammas=[1 / latent.shape[1]], epsilon=0.1)
readings = {"default SVR settings": cross_validate(plain_svr, latent, y, paper_folds).averaged()}
if lists:
    readings["our SAM genes"] = as_published(PLS(n_components).fit_transform(by_sam, y), y)["svr"]

# %% [markdown]
# The paper sets its model beside a linear regression, which we take to have had the same inputs,
# and beside the earlier model of Torres-Roca et al. (2005): a few SAM genes in a linear regression,
# tested by leaving one line out. We run a model of that kind on our lines.
#
# We add the best-known signature in the field, the **radiosensitivity index** (RSI): a fixed
# formula on the ranks of ten genes. A straight line, fitted within the folds, puts it on the scale
# of SF2. RSI was itself derived from NCI-60 lines, so this panel is no independent test of it.

# %%
few_genes = SAMSelector(fdr=None, min_genes=comparator_genes)
leave_one_out = make_folds(y, n_splits=None)


def comparator(outcome):
    inputs = few_genes.fit_transform(X, outcome)
    return cross_validate(LeastSquares(), inputs, outcome, leave_one_out)


index = rsi(datasets.rsi_inputs(panel.expression)).to_frame()
published = on_latent | {"comparator": comparator(y)}
if index["rsi"].notna().all():
    published["rsi"] = cross_validate(LeastSquares(), index, y, paper_folds).averaged()

# %% tags=["hide-input"]
titles = {"svr": "SVR", "linear": "Linear", "comparator": "Torres-Roca style", "rsi": "RSI"}
panels = plots.side_by_side(*[{}] * len(published), width=8.5, height=3, sharex=True, sharey=True)
for axes, (name, run) in zip(panels, published.items(), strict=True):
    title = f"{titles[name]}\nRMSE {run.value(rmse):.3f}"
    plots.measured_against_predicted(axes, y, run.predictions[0], title, style.ORANGE)
    axes.label_outer()
page.figure(
    axes,
    "Cross-validated predictions, with genes and latent variables made from all the lines.",
    alt="Predicted against measured SF2 for each model under the published protocol.",
)
svr, linear = published["svr"].value(rmse), published["linear"].value(rmse)
page.say(
    f"Run {page.as_published}, the SVR has an RMSE of **{svr:.3f}**, and puts "
    f"{published['svr'].value(within_ten_percent):.0%} of the lines within ±10% of their SF2. "
    "The paper has 0.011 and 91%. "
    + " ".join(f"With {name} the RMSE is {run.value(rmse):.3f}." for name, run in readings.items())
    + f"\n\nLinear regression has an RMSE of {linear:.2g}. The paper found it over ten times worse "
    "than the SVR, and credited the kernel. "
    + ("Here too the SVR is far ahead." if linear > 2 * svr else "On this reading it is not worse.")
    + ("" if "rsi" in published else " RSI has no value, because it needs all ten of its genes.")
)

# %% [markdown]
# ## The same, on shuffled SF2
#
# Now hand the SF2 values to the wrong lines, and repeat all three steps. At a 1% FDR, SAM should
# call almost nothing on a shuffled outcome. So we keep as many top genes as the real run did. This
# tests the *error estimate*, and not the gene list: the list can carry real signal while the
# estimate does not.


# %%
def rerun(outcome):
    top = SAMSelector(fdr=None, min_genes=signature.shape[1])
    runs = as_published(make_pipeline(top, PLS(n_components)).fit_transform(X, outcome), outcome)
    return runs | {"comparator": comparator(outcome)}


shuffled = shuffled_null(rerun, y, shuffles, seed + 1)
null_rmse = np.array([runs["svr"].value(rmse) for runs in shuffled])

# %% tags=["hide-input"]
page.say(
    f"On shuffled SF2, the SVR's median RMSE is **{np.median(null_rmse):.3f}**. "
    f"It does at least as well as on true SF2 in {np.sum(null_rmse <= svr)} of "
    f"{counted(shuffles, 'shuffle')}."
    + (
        " **The procedure finds an excellent model where there is nothing to find**, so its low "
        "error is no evidence that genes predict SF2."
        if np.median(null_rmse) < y.std() / 2
        else ""
    )
)

# %% [markdown]
# ## Nested
#
# Next we put all three steps in one pipeline, so that each fold chooses its own genes and builds
# its own latent variables. A given list plays no part, since it may have been chosen on these very
# lines, as the paper's was. Lines from one donor stay in one fold. As before, each line's
# predictions are averaged over the rounds.

# %%
folds = panel.folds(n_folds, repeats, seed)
pipeline = make_pipeline(select, compress, models["svr"])
whole = cross_validate(pipeline, X, y, folds, keep=lambda fitted: fitted[0])

# SAM is the slow step, so the linear model reuses the genes that each fold chose.
fold_genes = [selector.selected_ for selector in whole.kept]
after_sam = make_pipeline(compress, models["linear"])
nested = {
    "svr": whole,
    "linear": cross_validate_signatures(after_sam, X, y, folds, fold_genes),
    "comparator": cross_validate(make_pipeline(few_genes, LeastSquares()), X, y, folds),
}

# %% [markdown]
# The baselines get the same folds. To see which step leaks, we also try a halfway house: SAM on
# all the lines, with PLS and the SVR inside the fold.

# %%
baselines = {name: guess.averaged() for name, guess in panel.baselines(folds).items()}
sam_outside = cross_validate(pipeline[1:], signature, y, folds).averaged()
linear_halfway = cross_validate(after_sam, signature, y, paper_folds).averaged()

# %% tags=["hide-input"]
if short := sum(selector.n_called_ < min_genes for selector in whole.kept):
    page.say(f"""In {short} of the {len(folds)} training sets SAM calls fewer than {min_genes}
        genes, so the top of its ranking is used.""")
by_line = pd.DataFrame({"Measured": y}, panel.X.index)
by_line[page.as_published.capitalize()] = published["svr"].predictions[0]
by_line["Nested"] = whole.averaged().predictions[0]
axes = plots.axes(8.5, 4.2)
plots.line_by_line(axes, by_line)
page.figure(
    axes,
    "Measured and predicted SF2 for every line, after the paper's Figure 2.",
    alt="Bars of measured SF2 in rising order, with two sets of predictions as points.",
)
predictions = by_line.sort_values("Measured").rename(columns=str.lower)
page.table(predictions, "predictions", "The SVR's predictions for every line.")

# %% [markdown]
# On the book's site you can move each step into the folds yourself, and shuffle the outcome. The
# figure uses the top 129 genes, and a linear regression as the last step.

# %% tags=["hide-input"]
top_genes, one_round = SAMSelector(fdr=None, min_genes=129), panel.folds(n_folds, 1, seed)
states = []
for name, outcome in {"true": y, "shuffled": np.random.default_rng(seed).permutation(y)}.items():
    chosen = top_genes.fit_transform(X, outcome)
    by_fold = [top_genes.fit(X[train], outcome[train]).selected_ for train, _ in one_round]
    for count in (1, 2, 3, 5, 8, 12, 17, 25):
        leaked = PLS(count).fit_transform(chosen, outcome)
        runs = {
            "the regression": cross_validate(LeastSquares(), leaked, outcome, one_round),
            "PLS too": cross_validate(PLS(count), chosen, outcome, one_round),
            "SAM too": cross_validate_signatures(PLS(count), X, outcome, one_round, by_fold),
        }
        states += [(inside, name, count, run.value(rmse)) for inside, run in runs.items()]
page.explorer(
    pd.DataFrame(states, columns=["In the folds", "SF2", "Latent variables", "Model"]).assign(
        Guessing=y.std()
    ),
    {"In the folds": "the regression", "SF2": "true"},
    "Latent variables",
    "Cross-validated RMSE",
    "The leak. An error that falls just as far on shuffled SF2 is no prediction.",
    alt="Cross-validated error falling towards zero as latent variables are added.",
)

# %% [markdown]
# ## Does it hold?
#
# Model and baseline are scored on the same lines, so we can compare them line by line. The **gain**
# is the baseline's RMSE minus the model's: positive is better. The prediction holds if the nested
# model beats the mean, with an interval that excludes zero, and still says something once the
# tissue is known.
#
# On sixty lines that rule misses many real signals, so we add a more sensitive one: the **nested
# permutation test** reruns the nested model on shuffled SF2. Shuffling *within* each tissue keeps
# the differences between tissues, so it asks whether the genes know more than the tissue. To save
# time, this test keeps the top 129 genes of each fold, and runs two rounds.

# %%
quick = make_pipeline(SAMSelector(fdr=None, min_genes=129), compress, models["svr"])
two_rounds = panel.folds(n_folds, 2, seed)


def nested_svr(outcome):
    return cross_validate(quick, X, outcome, two_rounds).averaged()


permutation = nested_permutation_test(nested_svr, y, rmse, shuffles, panel.tissue, seed)
results = {
    name: Protocols(
        published=published[name],
        shuffled=[runs[name] for runs in shuffled],
        nested=nested[name].averaged(),
        baselines=baselines,
        metric=rmse,
        nuisance=panel.nuisance,
        rungs={"only SAM on all lines": sam_outside} if name == "svr" else {},
        permutation=permutation if name == "svr" else {},
    )
    for name in nested
}
page.protocols("zhang_svr_rmse", results["svr"], "the SVR")

# %% tags=["hide-input"]
page.claims("zhang_svr_accuracy", results["svr"].scored_by(within_ten_percent))
lines = [panel.expression, panel.response]
earlier = {"note": "A model of that kind, on our lines.", "settings": [], "data": lines}
for name, options in {"linear": {}, "comparator": earlier}.items():
    for measure, metric in {"rmse": rmse, "accuracy": within_ten_percent}.items():
        result = results[name].scored_by(metric)
        page.claims(f"zhang_{name}_{measure}", result, baselines=False, **options)
variants = {("zhang_svr_rmse", name): run for name, run in readings.items()}
variants["zhang_linear_rmse", "PLS inside the folds"] = linear_halfway
if "rsi" in published:
    variants["zhang_comparator_rmse", "RSI"] = published["rsi"]
for (claim, name), run in variants.items():
    page.claim(claim, run.score(rmse), variant=name, comparable=False, note="Our variant.")
page.say(f"""With PLS inside the folds, linear regression has an RMSE of
    {linear_halfway.value(rmse):.2f}. The paper has 0.16, so we cannot be sure that its two models
    were scored in the same way. The chapter on other readings tries each way.""")
page.ledger()

# %% [markdown]
# In fairness to the authors: the order of their steps is our inference, the arrays and the SVR's
# settings may not be theirs, and this order of steps was common when they wrote. A result that does
# not hold here is also no proof that expression says nothing about SF2. A small panel can only
# detect a strong signal, which is why the book later turns to a larger one.

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - PLS is a regression, even when it is called "feature extraction". With enough components it
#   stores the outcome in its latent variables.
# - Cross-validating only the last step tests whether that step can read the outcome back out.
# - If shuffled outcomes score as well as true ones, the score measures the procedure, not the
#   biology.
# - Moving the steps inside the fold one at a time shows which of them leaks most.

# %% [markdown]
# ## Exercises
#
# **1. Predict, then change.** Give the published procedure no biology at all. `noise` has 129
# columns of random numbers. Compress them to 17 latent variables against the true SF2, and
# cross-validate a linear regression on `paper_folds`. Guess, then set `answer_1` to the RMSE.

# %% tags=["starter"]
noise = np.random.default_rng(seed).normal(size=(len(y), 129))
answer_1 = None

# %% tags=["solution"]
stored = PLS(17).fit_transform(noise, y)
answer_1 = cross_validate(LeastSquares(), stored, y, paper_folds).value(rmse)
page.say(f"Random numbers give an RMSE of {answer_1:.2g}.")

# %% [markdown] tags=["solution"]
# With more columns than lines, some weighted sum of the columns equals SF2 exactly, and PLS closes
# in on it. No selection is needed. Independent columns even do it faster than real genes, which
# repeat one another.

# %% tags=["check"]
of_noise = PLS(17).fit_transform(noise, y)
leaky = cross_validate(LeastSquares(), of_noise, y, paper_folds)
inside = cross_validate(PLS(17), noise, y, paper_folds)
on_all = LeastSquares().fit(of_noise, y).predict(of_noise)
mistakes = {
    "That is the training error. Cross-validate the regression.": rmse(y, on_all),
    "PLS is inside your folds. The paper fits it first, on all the lines.": inside.value(rmse),
}
check(
    answer_1,
    close_to(leaky.value(rmse), 0, mistakes, rtol=0.05, also=[leaky.averaged().value(rmse)]),
    "Fit PLS(17) on all the lines first, and pass only its output to cross_validate.",
)

# %% [markdown]
# **2. Implement.** Perhaps the paper's model is simply too flexible. Build a *nested* pipeline of
# the top 50 SAM genes (`fdr=None`), one latent variable and a linear regression. Set `answer_2` to
# the pipeline, and compare its RMSE on `folds` with the baselines.

# %% tags=["starter"]
answer_2 = None

# %% tags=["solution"]
answer_2 = make_pipeline(SAMSelector(fdr=None, min_genes=50), PLS(1), LeastSquares())
simple = cross_validate(answer_2, X, y, folds).averaged()
page.say(f"Its RMSE is {simple.score(rmse):.3f}.")

# %% [markdown] tags=["solution"]
# On few samples, a simple model often does as well as an elaborate one. But beware: if you try many
# pipelines on these folds and report the best, your choice is one more step outside the fold.

# %% tags=["check"]
check(
    answer_2,
    lambda steps: np.allclose(
        cross_validate(steps, X, y, one_round).predictions,
        cross_validate(make_pipeline(SAMSelector(None, 50), PLS(1)), X, y, one_round).predictions,
    ),
    "Give make_pipeline a SAMSelector with fdr=None and 50 genes, PLS(1) and a linear regression.",
)

# %% [markdown]
# **3. Interpret.** Which leaks more here, SAM or PLS? Set `answer_3` to two numbers: how much the
# SVR's RMSE rises when PLS moves inside the fold, and how much more when SAM follows it.

# %% tags=["starter"]
answer_3 = None

# %% tags=["solution"]
ladder = published["svr"], sam_outside, whole.averaged()
answer_3 = np.diff([run.value(rmse) for run in ladder])
page.say(f"Moving PLS adds {answer_3[0]:.3f}, and moving SAM adds {answer_3[1]:.3f}.")

# %% [markdown] tags=["solution"]
# SAM only decides which genes get in. PLS tunes a weight for every gene in every component, which
# gives it far more room to store the answers.

# %% tags=["check"]
rungs = np.array([svr, sam_outside.value(rmse), results["svr"].nested_score.value])
mistakes = {"Measure the second rise from the middle step.": rungs[1:] - svr}
check(
    answer_3,
    close_to(np.diff(rungs), 0.006, mistakes),
    "Subtract three values of RMSE: published['svr'], sam_outside and whole.averaged().",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("eschrich2009model", "smola2004", "torresroca2005", "wold2001", "zhang2014")
