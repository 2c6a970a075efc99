# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The leaderboard
#
# Each paper scored its own model, in its own way, so their numbers cannot be compared. Here every
# method meets the same cell lines, the same folds and the same measure of error. Beside them we
# enter some rivals that cost nothing: the mean, the tissue of origin, and genes drawn from a hat.
#
# Does any method predict SF2 better than these? And can a panel of this size tell the methods
# apart?

# %% [markdown] tags=["aims"]
# **You will learn** how to compare models fairly, why a paired interval is sharper than two
# separate ones, and why a gene list cannot be tested on the panel that produced it.
#
# **You need** the chapter on validation, and the three chapters that build Zhang's, Wang's and He's
# models. **Time:** 40 minutes.

# %% tags=["hide-input"]
from functools import cache
from typing import Optional

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.pipeline import make_pipeline

from radiobook import counted, datasets
from radiobook.methods import (
    PLS,
    GeneticSVC,
    LeastSquares,
    SAMSelector,
    TunedRidge,
    TunedSVR,
    UVESelector,
    cross_validate_subsets,
    random_subsets,
)
from radiobook.methods.rsi import rsi
from radiobook.papers.he2020 import nested_method, omics_blocks, preprocess
from radiobook.papers.verdict import Board, GeneLists, load_contest
from radiobook.papers.wang2016 import wang_probes
from radiobook.parameters import Count, Data, FoldCount, Fraction, Scale, Seed
from radiobook.report import Chapter, check, close_to, gain_words, plain
from radiobook.validation import (
    Estimate,
    Folds,
    auc,
    confounder,
    cross_validate,
    mae,
    permutation_p,
    rmse,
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
# Copy number of the same lines. Without it, He's pipeline runs on expression alone.
copy_number: Optional[Data] = None
# Expression by Affymetrix probe set, for Wang's pipeline and RSI. None uses `expression`.
probe_expression: Optional[Data] = None
# The scale of `probe_expression`, if the file leaves it in doubt.
probe_scale: Optional[Scale] = None
# Published gene lists to enter, beside those in the papers' tables.
gene_lists: list[Data] = []
# Which of those lists were chosen on the NCI-60, by name or file name.
chosen_on_nci60: list[str] = ["zhang-129", "kim-31", "amundson"]
# True vouches that these lines had no part in choosing the genes of your lists or tables.
chosen_elsewhere: bool = False
# A line with SF2 below this is sensitive.
threshold: Fraction = 0.4
# Permutations behind the false discovery rate in Zhang's pipeline.
permutations: Count = 1000
# Generations of the search in Wang's pipeline.
generations: Count = 100
# Folds in a round of cross-validation.
n_folds: FoldCount = 6
# Rounds of cross-validation.
repeats: Count = 3
# Random signatures of each size.
random_signatures: Count = 1000
# Fixes the folds, the searches and the random signatures.
seed: Seed = 0

# %%
page = Chapter("verdict/01_leaderboard", globals())
outcome = datasets.response(response, response_column, sheet=sheet)
sources = omics_blocks(expression, copy_number, response=outcome, sheet=sheet, scale=scale)
arrays, held = (expression, scale) if probe_expression is None else (probe_expression, probe_scale)
given = GeneLists(gene_lists, chosen_elsewhere, sheet)
contest = load_contest(page, sources, arrays, given, sheet=sheet, scale=held)
page.real_results(*[("leaderboard_rmse", n) for n in ("Zhang's pipeline", "He's pipeline, PLS")])
given.warn(page)

# %% [markdown]
# ## One set of folds
#
# We keep the lines that every method can use, and split them once. Lines from one donor stay in one
# fold. Every entry below is fitted on the same training lines, and judged on the same test lines.

# %%
panel = contest.panel
X, y, folds = panel.X, panel.y, panel.folds(n_folds, repeats, seed)

# %% [markdown]
# The **baselines** use no genes. One predicts the mean SF2 of the training lines, and one the mean
# of those from the same tissue. If the panel has leukaemias there is a third, the **leukaemia
# rule**: one mean for them, and one for all other lines. It was thought of after looking at the
# NCI-60, so it has a head start there.

# %%
baselines = panel.baselines(folds)


def run(estimator, inputs, keep=None):
    return cross_validate(estimator, np.asarray(inputs), y, folds, keep=keep)


# %% [markdown]
# ## The pipelines
#
# A **pipeline** is a whole recipe, including the choice of genes. We can test it honestly, because
# each fold can follow the recipe from the start. The settings are those of the earlier chapters.
#
# **Zhang:** SAM chooses genes, PLS compresses them, and a support vector regression (SVR) predicts.
# We note how many genes each fold keeps, for use below.

# %%
zhang = make_pipeline(
    SAMSelector(permutations=permutations, seed=seed), PLS(17), TunedSVR(seed=seed)
)
pipelines = {"Zhang's pipeline": run(zhang, X, keep=lambda fitted: len(fitted[0].selected_))}
sizes = {"Zhang's pipeline": np.median(pipelines["Zhang's pipeline"].kept)}

# %% tags=["hide-input"]
of_zhang = pipelines["Zhang's pipeline"]
alone, together = of_zhang.value(rmse), of_zhang.averaged().value(rmse)
page.say(f"""Zhang's pipeline has an RMSE of {alone:.3f} here, which need not match its own chapter.
    That follows the paper: ten rounds of three folds, with each line's ten predictions *averaged*
    before they are scored. Averaging calms an erratic model. Here every entry is scored one round
    at a time, as a single fitted model would be. Averaged over this page's
    {counted(repeats, "round")} of {n_folds} folds, the RMSE would be {together:.3f}.""")

# %% [markdown]
# **He:** fuse expression with copy number, eliminate variables, and predict with PLS or with an
# SVR.

# %%
filtered = preprocess(contest.blocks, min_correlation=0.5)
he = nested_method(filtered, y, folds, UVESelector(seed=seed), TunedSVR([100], [None], 0.01))
for name, entry in {"He's pipeline, PLS": he["MGPLS"], "He's pipeline, SVR": he["SVR"]}.items():
    pipelines[name], sizes[name] = entry, np.median(np.sum(entry.kept, axis=1))

# %% [markdown]
# **Wang:** a genetic search picks 20 predictors from a pool of radiation-responsive probe sets, for
# a classifier of sensitive against resistant. The pool came from other cells, so it does not leak.
#
# A classifier gives a score and not an SF2. To enter it, we add a straight line from score to SF2,
# fitted on the training lines. It was not built for this task, so we will also score every entry on
# Wang's own: telling sensitive lines from resistant ones.


# %%
class WangsPipeline(RegressorMixin, BaseEstimator):
    def fit(self, inputs, sf2):
        search = GeneticSVC(min(20, inputs.shape[1]), generations=generations, seed=seed)
        self.search_ = search.fit(inputs, sf2 < threshold)
        self.line_ = np.polyfit(self.search_.decision_function(inputs), sf2, deg=1)
        return self

    def predict(self, inputs):
        return np.polyval(self.line_, self.search_.decision_function(inputs))


def wangs_columns(table):
    by_probe = contest.probes.filter(items=table.index)
    return by_probe if by_probe.size else X.filter(items=table["gene"].unique())


# %% [markdown]
# We look Wang's probe sets up by name, or failing that by gene. The search needs a few lines of
# each class in every training set.

# %%
pool, sensitive = wangs_columns(wang_probes()), y < threshold
smaller_class = min(np.bincount(sensitive[train], minlength=2).min() for train, _ in folds)
if pool.size and smaller_class >= 5:
    pipelines["Wang's pipeline"] = run(WangsPipeline(), pool)
    sizes["Wang's pipeline"] = min(20, pool.shape[1])

# %% [markdown]
# **No selection at all:** **ridge regression** keeps every gene, and shrinks all the weights toward
# zero. It chooses how much to shrink from its training lines.

# %%
pipelines["Ridge on all genes"] = run(TunedRidge(), X)

# %% [markdown]
# ## The fixed lists
#
# A published **gene list** is the output of a recipe, run once. We give each list the same model,
# ridge regression, refitted in every fold. The radiosensitivity index (RSI) is a finished formula,
# so it gets only a straight line.
#
# Beside the lists of this book's papers, the `public` edition enters five more. Kim's and
# Amundson's come from the NCI-60, Tewari's from cervical tumours, and Hall's from head and neck
# cell lines. Venet's is a control: its genes follow cell division, and were not chosen for
# radiation at all.
#
# There is a catch. Several lists were chosen *because* they followed SF2 in the NCI-60.
# No fold can undo that choice, so their errors on it are too low by an unknown amount. We mark them
# with a dagger, †, and keep them out of the ranking.

# %%
dagger = " †" if contest.is_nci60 else ""
hubs = datasets.genes(list(datasets.paper_table("he2020_table2")["gene"])).data
inputs = {
    f"Wang's 20 predictors{dagger}": wangs_columns(wang_probes().query("published")),
    f"He's 24 hubs{dagger}": X.filter(items=hubs),
}
for title, source in given.sources.items():
    mark = " †" if title in given.unvouched else dagger * (source.name in chosen_on_nci60)
    inputs[title + mark] = X.filter(items=source.data)

lists = {name: run(TunedRidge(), genes) for name, genes in inputs.items() if genes.size}
sizes |= {name: inputs[name].shape[1] for name in lists}

index = rsi(contest.rsi_inputs).to_frame()
if index["rsi"].notna().all():
    lists[f"RSI{dagger}"], sizes[f"RSI{dagger}"] = run(LeastSquares(), index), 10

# %% tags=["hide-input"]
entries = pipelines | lists | {name.capitalize(): guess for name, guess in baselines.items()}
rounds_run = counted(repeats, "round")
remarks = [f"The comparison uses **{len(y)} lines** and {rounds_run} of {n_folds} folds."]
if not dagger:
    remarks.append("None of them has the name of an NCI-60 line, so no published list is marked.")
if len(contest.blocks) == 1:
    remarks.append("No copy number was given, so He's pipeline runs on expression alone.")
if not gene_lists:
    remarks.append(
        "The published lists of Zhang, Kim, Amundson, Tewari and Hall, and Venet's control, need a "
        "download: run with `--edition public`, or name them in `gene_lists`."
    )
if "Wang's pipeline" not in entries:
    remarks.append(
        "Wang's pipeline is left out: it needs genes of its pool, and five lines on each side of "
        "the threshold in every training set."
    )
if absent := [name for name in [*inputs, f"RSI{dagger}"] if name not in lists]:
    remarks.append(f"Left out because genes are not measured: {plain(', '.join(absent))}.")
page.say(" ".join(remarks))

# %% [markdown]
# ## The result
#
# We score each entry by its root mean squared error (RMSE) on the test lines. With so few lines,
# every RMSE has a wide interval, mostly because some lines are hard for *every* method.
#
# A **paired** comparison removes that shared luck. Resample the lines, score two entries on the
# same resample, and take the difference:
#
# $$\begin{aligned}
# \text{gain} = {} & \text{RMSE}_{\text{baseline}} \\
# & - \text{RMSE}_{\text{entry}}.
# \end{aligned}$$
#
# A positive gain is good. It is convincing if its 95% interval excludes zero.

# %%
errors = {name: entry.score(rmse) for name, entry in entries.items()}
gains = {
    rival: {name: entry.gain_over(baselines[rival], rmse) for name, entry in entries.items()}
    for rival in baselines
}

# %% tags=["hide-input"]
board = Board(page, entries, errors, gains)
board.show_errors()

# %% [markdown]
# ## Against genes from a hat
#
# Thousands of genes differ between tissues, so almost any list carries some news about SF2. A
# signature should do better than a random list of its size. We fit ridge regression to many such
# lists, on the same folds, and ask what share do at least as well. That share works as a p-value.


# %%
@cache
def random_errors(size):
    subsets = random_subsets(X.shape[1], min(size, X.shape[1]), random_signatures, seed)
    rounds = (Folds(assignment[None], folds.groups) for assignment in folds.assignment)
    predictions = np.array([cross_validate_subsets(X, y, splits, subsets) for splits in rounds])
    return np.sqrt(((predictions - y) ** 2).mean(axis=2)).mean(axis=0)


chance = {name: random_errors(round(size)) for name, size in sizes.items()}
p_values = {name: permutation_p(errors[name].value, chance[name], greater=False) for name in chance}

# %% tags=["hide-input"]
board.show_chance(chance, sizes)

# %% [markdown]
# The table adds two other measures. $R^2$ is the share of SF2's variance that is predicted; it is
# negative for an entry that does worse than the panel's mean. **AUC** is the chance that a
# sensitive line gets a lower prediction than a resistant one, where 0.5 is a coin toss. The mean
# baseline falls below both marks, because holding out a high value lowers the mean of the
# rest.


# %%
def sensitivity_auc(sf2, predicted):
    return auc(sf2 < threshold, -predicted)


aucs = {name: entry.score(sensitivity_auc) for name, entry in entries.items()}
board.show_tables(aucs, chance, p_values)

# %% [markdown]
# ## Does any of it hold?
#
# An entry must clearly beat the mean. It must then survive what was known without any genes: in a
# regression of SF2 on the tissue, any batch and the prediction, the prediction must still count.
# If not, the label that explains it away is its **confounder**.
#
# Read what follows with one caution. We make many comparisons, each at the 95% level, so a lone
# narrow win may be luck. And the best entry of any contest looks a little better than it is.

# %%
winners = [name for name in board.named("nested") if gains["mean"][name].low > 0]
confounders = {name: confounder(entries[name], panel.nuisance) for name in winners}
board.say_findings(confounders, aucs, p_values)

# %% [markdown]
# None of this says that gene expression is unrelated to radiosensitivity. An interval that includes
# zero means that these lines are too few to tell. The next chapter turns to a larger panel, most of
# whose lines are new to every list.

# %% tags=["hide-input"]
board.record(confounders)
typical = round(np.median(list(sizes.values())))
page.claim(
    "leaderboard_rmse",
    Estimate.of_draws(random_errors(typical)),
    "baseline",
    variant="Random signatures",
    note=f"Median and middle 95% of random lists of {typical} genes.",
)

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - Compare methods on the same samples, the same folds and the same measure, and pair the
#   intervals.
# - A recipe can be nested. A finished list cannot: only new samples can test it.
# - Beating the mean is the least that a model must do. It should also beat what is known without
#   any assay, such as the tissue, and random genes.
# - A ranking is not a finding unless the intervals separate the ranks.

# %% [markdown]
# ## Exercises
#
# **1. Change.** RMSE punishes a few large misses. Rank the `pipelines` by mean absolute error,
# `mae`, instead. Set `answer_1` to the name of the best. Does the winner depend on the measure?

# %% tags=["starter"]
answer_1 = None

# %% tags=["solution"]
answer_1 = min(pipelines, key=lambda name: pipelines[name].value(mae))
by_rmse = min(pipelines, key=lambda name: errors[name].value)
lead = pipelines[answer_1].gain_over(baselines["mean"], mae)
page.say(
    f"By MAE the best is {answer_1}, and by RMSE it is {by_rmse}. Its gain in MAE over the mean is "
    f"{lead:z.3f}: {gain_words(lead)}."
)

# %% [markdown] tags=["solution"]
# Whichever won, the measure must be fixed before the results are seen. Choosing it afterwards is
# one more search.

# %% tags=["check"]
by_mae = {name.casefold(): entry.value(mae) for name, entry in pipelines.items()}
check(
    answer_1,
    lambda name: by_mae.get(name.strip().casefold()) == min(by_mae.values()),
    "Give one of the keys of `pipelines`. Each entry has `.value(mae)`, and lower is better.",
)

# %% [markdown]
# **2. Predict, then try.** Earn a dagger. Choose 50 genes on *all* the lines with
# `SAMSelector(fdr=None, min_genes=50)`, and enter them as a fixed list with
# `run(TunedRidge(), ...)`. Where will it rank? Set `answer_2` to its RMSE.

# %% tags=["starter"]
answer_2 = None

# %% tags=["solution"]
top_50 = SAMSelector(fdr=None, min_genes=50)
answer_2 = run(TunedRidge(), top_50.fit_transform(X, y)).value(rmse)
as_recipe = run(make_pipeline(top_50, TunedRidge()), X).value(rmse)
page.say(f"As a fixed list the RMSE is {answer_2:.3f}. As a nested recipe it is {as_recipe:.3f}.")

# %% [markdown] tags=["solution"]
# The method is the same in both. Any difference comes from whether the test lines helped to choose
# the genes.

# %% tags=["check"]
fifty = X.iloc[:, SAMSelector(fdr=None, min_genes=50).fit(X, y).selected_]
check(
    answer_2,
    close_to(run(TunedRidge(), fifty).value(rmse), 0.001),
    "Call fit_transform(X, y) on the selector, outside `run`. Then give `run` its 50 columns.",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references(
    "amundson2008", "eschrich2009network", "hall2014", "kim2012", "oconnor2022", "venet2011"
)
