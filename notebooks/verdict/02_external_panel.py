# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # A larger, independent panel
#
# Sixty cell lines are too few to settle much. Yard and colleagues irradiated over five hundred, and
# another project measured the genes of most of them. That allows three questions. Does a model
# trained on the NCI-60 work on new lines? With several times the data, does it matter *which* genes
# a model uses, or only how many? And how many lines would a useful model need?

# %% [markdown] tags=["aims"]
# **You will learn** to test a model on data from another laboratory, to choose among models inside
# the folds, to compare two models fairly, and to read a learning curve.
#
# **You need** the chapter on validation, and the leaderboard. **Time:** 40 minutes.

# %% tags=["hide-input"]
from collections import Counter
from typing import Optional

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from radiobook import datasets, require, spread
from radiobook.methods import (
    PLS,
    RSI_GENES,
    SAMSelector,
    TunedRidge,
    TunedSVR,
    cross_validate_subsets,
    kernels,
    random_subsets,
    standardised,
)
from radiobook.methods.rsi import rsi
from radiobook.papers import verdict
from radiobook.parameters import Count, Data, FoldCount, Fraction, Scale, Seed
from radiobook.report import Chapter, check, close_to, gain_words, plain
from radiobook.validation import (
    Estimate,
    Folds,
    HeldOut,
    bootstrap,
    confounder,
    cross_validate,
    in_sample_order,
    make_folds,
    mean_baseline,
    permutation_p,
    r2,
    spearman,
)

# %% tags=["parameters"]
# Expression of the external panel.
expression: Data = "simulated-panel"
# Its response to radiation, where higher is more resistant, and each line's tissue.
response: Data = "simulated-panel"
# The column of `response` that holds the outcome, if it is not clear.
response_column: Optional[str] = None
# The sheet to read, if a workbook leaves it in doubt. Join several names with commas.
sheet: Optional[str] = None
# The scale of the expression values, if the file leaves it in doubt.
scale: Optional[Scale] = None
# Expression of the panel on which the papers' models were trained.
training_expression: Data = "nci60-u133a"
# SF2 of that panel.
training_response: Data = "nci60-sf2"
# As `response_column`, for that panel.
training_response_column: Optional[str] = None
# As `scale`, for that panel.
training_scale: Optional[Scale] = None
# A table of lines with two columns of numbers: one response, measured by two assays.
two_assays: Optional[Data] = None
# Published gene lists, beside those in the papers' tables. If empty, Zhang's is refitted by SAM.
gene_lists: list[Data] = []
# True vouches that the external panel had no part in choosing the genes of your files.
chosen_elsewhere: bool = False
# Gene sets for the pathway model. Those with 15 to 100 measured genes are used.
pathways: Data = "go-bp"
# Folds in a round of cross-validation.
n_folds: FoldCount = 10
# Rounds of cross-validation.
repeats: Count = 10
# Folds of the inner cross-validation that chooses among our candidates.
inner_folds: FoldCount = 5
# Random signatures to compare with.
random_signatures: Count = 1000
# Random lists of each size, in each round, for the curve of R² against the number of genes.
lists_per_round: Count = 2
# A tissue is examined on its own if it has at least this many lines.
tissue_lines: Count = 15
# The R² that we would call useful.
useful_r2: Fraction = 0.3
# Seed of every random draw.
seed: Seed = 0

# %% [markdown]
# ## Two panels
#
# Yard's assay counts living cells some days after irradiation; the NCI-60's counts colonies. Yard's
# outcome is the area under the survival curve over all doses. The two panels thus measure related
# things on different scales.

# %%
page = Chapter("verdict/02_external_panel", globals())
given, gene_sets = (
    verdict.GeneLists(gene_lists, chosen_elsewhere, sheet),
    datasets.gene_sets(pathways),
)
training = training_expression, training_response, training_response_column
assays = [] if two_assays is None else [datasets.samples(two_assays, sheet=sheet)]
old = page.panel(*training, sheet=sheet, scale=training_scale, minimum=10, also=assays)
reading = {"sheet": sheet, "scale": scale, "also": [*given.sources.values(), gene_sets]}
new = page.panel(expression, response, response_column, sf2=False, minimum=40, **reading)
against_random = "external_r2_paired", "Ours against 1,000 random genes"
page.real_results("external_r2_book", "external_r2_best_published", against_random)
given.warn(page)
X, y, splits = new.X, new.y, new.folds(n_folds, repeats, seed)
has_tissues = new.tissue is not None and new.tissue.nunique() > 1
require(has_tissues, f"{new.response.name} needs a column 'tissue' with at least two tissues.")

# %% [markdown]
# The published models cannot be rerun as they stand, because the new panel lacks many of their
# genes. So each gets the same second chance: we keep its **gene list**, and fit new weights by
# ridge regression.

# %%
lists = {name: source.data for name, source in given.sources.items()}
if not lists:
    refit = SAMSelector(seed=seed).fit(old.X, old.y)
    lists["Zhang's genes, our refit"] = old.X.columns[refit.selected_]
for name, table in [("Wang's predictors", "wang2016_table2"), ("He's hub genes", "he2020_table2")]:
    lists[name] = datasets.genes(list(datasets.paper_table(table)["gene"])).data
lists["RSI's ten genes"] = RSI_GENES

measured = {name: X.columns.intersection(genes) for name, genes in lists.items()}
published = {name: genes for name, genes in measured.items() if len(genes) >= 3}

# %% tags=["hide-input"]
require(published, f"{new.expression.name} has under 3 genes of every list. Name genes by symbol.")
counts = {name: {"genes": len(lists[name]), "measured": len(measured[name])} for name in lists}
caption = f"Each list's genes in the panel of {len(y)} lines. With under three, it is left out."
page.table(pd.DataFrame(counts).T.rename_axis("list"), "gene_coverage", caption)

# %% [markdown]
# ## How well do two measurements agree?
#
# Before we ask a model to match an assay, ask whether another assay can. The scales differ, so we
# ask only whether the lines come out in the same order, by **rank correlation**: 1 is perfect, and
# 0 is chance. A model that reproduced one measurement exactly would agree with the other only this
# well, so take it as a rough **ceiling** for carrying a model between them.

# %%
all_sf2 = datasets.response(training_response, training_response_column, sheet=sheet)
shared = verdict.shared_lines(new.response.data, all_sf2.data)
verdict.show_agreement(page, shared, [all_sf2, new.response], *assays)

# %% [markdown]
# ## From the NCI-60 to new lines
#
# Now the hardest test: fit on the NCI-60, freeze the model, and predict the other panel, leaving
# out the lines that both hold. We standardise each gene within its own panel, which uses no
# outcome. Each list gets a ridge regression, and Zhang's also gets the paper's PLS and SVR.

# %%
unseen, common = ~X.index.isin(shared.index), X.columns.intersection(old.X.columns)
require(unseen.sum() >= 10 and len(common), "The panels need genes in common, and 10 new lines.")
source, target = standardised(old.X[common]), standardised(X[common])[unseen]
usable = {name: common.isin(genes) for name, genes in published.items() if common.isin(genes).any()}


def transfer(model, columns):
    return model.fit(source[:, columns], old.y).predict(target[:, columns])


carried = {name: transfer(TunedRidge(), columns) for name, columns in usable.items()}
carried["All shared genes"] = transfer(TunedRidge(), slice(None))
for name in [name for name in usable if name.startswith("Zhang's")]:
    carried["Zhang's PLS and SVR"] = transfer(make_pipeline(PLS(17), TunedSVR()), usable[name])
if (index := rsi(datasets.rsi_inputs(new.expression))).notna().all():
    carried["RSI, the formula"] = index.to_numpy()[unseen]

# %% [markdown]
# A correlation above zero is not enough. It may only reflect the tissue or a batch, which is then
# its **confounder**. And any genes might do as well, so we carry random lists across too.

# %%
donors = make_folds(y[unseen], 2, groups=splits.groups[unseen])  # Intervals count a donor once.
frozen = {name: HeldOut(y[unseen], scores[None], donors) for name, scores in carried.items()}
agreement = {name: run.score(spearman) for name, run in frozen.items()}
above_zero = [name for name in frozen if agreement[name].low > 0]
confounders = {name: confounder(frozen[name], new.nuisance[unseen]) for name in above_zero}

p_values = {}
for name, columns in usable.items():
    drawn = random_subsets(len(common), columns.sum(), random_signatures, seed)
    chance = [spearman(y[unseen], row) for row in verdict.carry(source, old.y, target, drawn)]
    p_values[name] = permutation_p(agreement[name].value, chance)
verdict.show_transfers(page, agreement, confounders, p_values, given, old, new, unseen.sum())

# %% [markdown]
# ## The book's own model
#
# Now we train inside the large panel. It is tempting to try model after model until one looks good,
# but that search would overfit as surely as choosing genes does. So each fold chooses among three
# candidates, on its own training lines.
#
# **This analysis is exploratory.** We chose the candidates after a first look at Yard's panel, in
# which ridge regression on all genes did well. No fold can undo that look, so only another panel
# can confirm the result.
#
# All three are ridge regressions, written with a **kernel** $K_{ij}$, a measure of how alike lines
# $i$ and $j$ are. A new line's prediction is a weighted sum of its likeness to the training lines:
#
# $$\begin{aligned}
# \hat y &= \bar y + K_\text{new, train}\,a, \\
# a &= (K_\text{train} + \lambda I)^{-1}(y - \bar y).
# \end{aligned}$$
#
# Here $\bar y$ is the mean response in training. The penalty $\lambda$ pulls predictions towards
# it, and is tuned on the training lines. The candidates differ only in what "alike" means:
#
# - **All genes:** $K_{ij}$ is the mean product of the two lines' standardised genes.
# - **Pathways:** the same, after summing the genes of each biological process into one score.
# - **Nonlinear:** $K_{ij} = \exp(-d_{ij}^2/m)$, where $d_{ij}$ is the distance between the lines
#   over all genes, and $m$ is the median of $d^2$. This one can learn curves and interactions.

# %%
values = np.asfortranarray(X.to_numpy())
in_pathway = kernels.membership(gene_sets.data, X.columns, smallest=15, largest=100)


def linear(columns, train):
    return kernels.linear_kernel(kernels.standardised(columns, train))


def candidates(train):
    Z = kernels.standardised(values, train)
    alike = {"All genes": kernels.linear_kernel(Z)}
    if in_pathway.shape[0]:
        alike["Pathways"] = linear(Z @ in_pathway.T, train)
    return alike | {"Nonlinear": kernels.gaussian_kernel(alike["All genes"], train)}


def choose(alike, train):
    inner = make_folds(train, inner_folds, groups=splits.groups[train], seed=seed)
    return kernels.best_kernel(alike, y, ((train[fit], train[test]) for fit, test in inner))


# %% [markdown]
# Tissue alone predicts some of the response, and genes can recognise a tissue. To be fair to both
# sides, we run every model twice: without being told the tissue, and with it. Telling it means
# adding a second kernel of equal weight, which is 1 for two lines of the same tissue. Each model
# is scored by its held-out **R²**, the share of the response's variance that it predicts.

# %%
tissue, BOOK = new.tissue.to_numpy(), verdict.BOOK
list_values = {name: X[genes].to_numpy() for name, genes in published.items()}


def one_fold(split):
    """Each model's predictions, with and without the tissue, and the one chosen without it."""
    train, test = split
    ours, predicted, winners = candidates(train), {}, {}
    untold = ours | {name: linear(columns, train) for name, columns in list_values.items()}
    with_tissue = {name: kernels.with_labels(K, tissue, train) for name, K in untold.items()}
    for told, alike in {False: untold, True: with_tissue}.items():
        for name, K in alike.items():
            predicted[name, told] = kernels.kernel_predict(K, y, train, test)
        winners[told] = choose({name: alike[name] for name in ours}, train)
        predicted[BOOK, told] = predicted[winners[told], told]
    return predicted, winners[False]


by_fold, chosen = zip(*spread(one_fold, splits), strict=True)
choices = Counter(chosen)
held_out = {
    key: HeldOut(y, in_sample_order([fold[key] for fold in by_fold], splits), splits)
    for key in by_fold[0]
}

# %% [markdown]
# The baselines use no genes. One predicts the training mean. The other is the same ridge with the
# tissue kernel alone: each tissue's mean, pulled towards the overall mean where it has few lines.

# %%
mean_only, no_genes = mean_baseline(y, splits), np.zeros((len(y), len(y)))
from_tissue = [
    kernels.kernel_predict(kernels.with_labels(no_genes, tissue, train), y, train, test)
    for train, test in splits
]
tissue_only = HeldOut(y, in_sample_order(from_tissue, splits), splits)

# %% [markdown]
# The published side is represented by its best list, picked after seeing the results. That favours
# the published side, as does keeping the NCI-60 lines on which some lists were chosen.

# %%
best = {
    told: max(published, key=lambda name: held_out[name, told].value(r2)) for told in (False, True)
}
book = {told: held_out[BOOK, told] for told in best}
listed = {told: held_out[best[told], told] for told in best}

# %% tags=["hide-input"]
score = {key: result.score(r2) for key, result in held_out.items()}
baselines = {"Tissue alone": tissue_only.score(r2), "The mean": mean_only.score(r2)}
verdict.show_scores(page, score, list(published), baselines)
picks = ", ".join(f"*{name}* in {count}" for name, count in choices.most_common())
page.say(f"Without tissue, the {len(splits)} folds chose: {picks}.")

# %% [markdown]
# ## Which genes, or how many?
#
# Our model has every gene, and a list has perhaps a hundred. So a gap between them may measure only
# the number of genes. To find out, we give the same ridge random lists of growing size.

# %%
each_round = [Folds(assignment[None], splits.groups) for assignment in splits.assignment]


def random_genes(size, rounds):
    """Held-out predictions from a new random list in each of `rounds`."""
    drawn = random_subsets(X.shape[1], size, len(rounds), seed)
    pairs = zip(rounds, drawn, strict=True)
    predicted = [cross_validate_subsets(values, y, folds, [genes])[0] for folds, genes in pairs]
    return HeldOut(y, np.array(predicted), splits)


list_size, many = len(published[best[False]]), min(1000, X.shape[1])
gene_counts = {n for n in (3, 10, 30, 100, 300, 3000) if n < X.shape[1]} | {list_size, many}
by_size = {size: random_genes(size, each_round * lists_per_round) for size in sorted(gene_counts)}
like_best = random_subsets(X.shape[1], list_size, random_signatures, seed)
random_r2 = [r2(y, row) for row in cross_validate_subsets(values, y, each_round[0], like_best)]
list_p = permutation_p(r2(y, listed[False].predictions[0]), random_r2)

# %% tags=["hide-input"]
sized = {name: (len(genes), score[name, False].value) for name, genes in published.items()}
verdict.show_gene_counts(page, by_size, sized | {BOOK: (X.shape[1], score[BOOK, False].value)})

# %% [markdown]
# ## Does it hold?
#
# Whether two intervals overlap does not settle a comparison. Every model was tested on the
# same lines, and a line that is hard for one is hard for all. A **paired difference** resamples the
# lines and compares the two models on each resample, so that shared luck cancels. A model
# must beat the mean and have no confounder. If it was told the tissue, it must beat tissue alone.
#
# After that first look we aimed for twice the R² of the best list. **We withdraw the aim**: it was
# set with the result in view, and on Yard's panel random genes in bulk do as well as our model.

# %%
gains = {
    "Ours against the best list": book[False].gain_over(listed[False], r2),
    "The same, both with tissue": book[True].gain_over(listed[True], r2),
    f"Ours against {many:,} random genes": book[False].gain_over(by_size[many], r2),
    "The best list against as many random genes": listed[False].gain_over(by_size[list_size], r2),
    "Ours with tissue against tissue alone": book[True].gain_over(tissue_only, r2),
    "The best list with tissue against tissue alone": listed[True].gain_over(tissue_only, r2),
}


def judged(result, told=False):
    if result.gain_over(mean_only, r2).low <= 0:
        return {"holds": False}
    if told and result.gain_over(tissue_only, r2).low <= 0:
        return {"holds": True, "confounder": "tissue"}
    labels = new.nuisance.drop(columns="tissue" if told else [], errors="ignore")
    return {"holds": True, "confounder": confounder(result, labels)}


# %% tags=["hide-input"]
verdict.show_gains(page, gains, list_p)
page.say(f"""The book's model reaches an R² of **{score[BOOK, False]:.3f}**.
    {page.outcome(**judged(book[False]))} The best list, *{plain(best[False])}*, reaches
    {score[best[False], False]:.3f}, and tissue alone {baselines["Tissue alone"]:.3f}.""")

# %% [markdown]
# ### Within a tissue
#
# A doctor already knows the tissue, and needs to tell two lung cancers apart. So we look at each
# large tissue in two ways. First, does the model that learnt from the whole panel put this tissue's
# lines in order? Second, can a ridge on all genes be learnt from this tissue's lines alone?


# %%
from_panel = held_out[BOOK, False].averaged().predictions[0]


def within(rows):
    own = make_folds(rows, 5, repeats, splits.groups[rows], seed=seed)
    alone = cross_validate(TunedRidge(), values[rows], y[rows], own)
    order = HeldOut(y[rows], from_panel[None, rows], own).score(spearman)
    return order, alone.gain_over(mean_baseline(y[rows], own), r2)


by_tissue = {}
for name, count in new.tissue.value_counts().items():
    rows = np.flatnonzero(tissue == name)
    if count >= tissue_lines and len(set(splits.groups[rows])) >= 5:
        by_tissue[f"{name} ({count})"] = within(rows)
verdict.show_tissues(page, by_tissue)

# %% [markdown]
# ## How many lines would it take?
#
# A **learning curve** repeats the whole procedure on fewer and fewer training lines. If it is still
# rising at the right-hand end, more lines would help.

# %%
rng = np.random.default_rng(seed)
rounds = Folds(splits.assignment[:3], splits.groups)
most = min(len(train) for train, _ in splits)


def with_only(size):
    predicted = []
    for train, test in rounds:
        few = rng.choice(train, size, replace=False)
        alike = candidates(few)
        predicted.append(kernels.kernel_predict(alike[choose(alike, few)], y, few, test))
    return HeldOut(y, in_sample_order(predicted, rounds), rounds)


fewer = np.geomspace(most / 8, most, 4).astype(int)[:-1]
curve = {size: with_only(size) for size in fewer if size >= 2 * inner_folds}
curve[most] = held_out[BOOK, False]

# %% [markdown]
# We extend the curve by a straight line in the logarithm of the number of lines, and see where it
# meets `useful_r2`. Real curves flatten in the end, because the measurements are noisy, so the
# answer is likely to be too low. Resampling the test lines (`rows`) gives it an interval.

# %%
errors = np.array([((result.predictions - y) ** 2).mean(axis=0) for result in curve.values()])


def trend(rows):
    """Slope and intercept of R² against log2(lines)."""
    return np.polyfit(np.log2(list(curve)), 1 - errors[:, rows].mean(axis=1) / y[rows].var(), 1)


def doublings_needed(rows):
    slope, intercept = trend(rows)
    return min((useful_r2 - intercept) / slope, 30) if slope > 0 else 30  # 2³⁰ stands for never


# %% tags=["hide-input"]
if len(curve) > 1:
    points = {size: result.score(r2) for size, result in curve.items()}
    line, needed = trend(np.arange(len(y))), bootstrap(doublings_needed, len(y), seed=seed)
    verdict.show_learning_curve(page, points, line, needed, useful_r2, tissue_only.value(r2))
else:
    page.say("The panel is too small for a learning curve.")

# %% tags=["hide-input"]
panel_only = {"protocol": "nested", "data": [new.expression, new.response]}
for told, variant in {False: "", True: "with tissue"}.items():
    text = "Held-out R² of the book's model in the external panel"
    about = {"variant": variant, "note": "Exploratory.", "text": text}
    page.claim(
        "external_r2_book", score[BOOK, told], **panel_only, **about, **judged(book[told], told)
    )
    about["text"] = "Held-out R² of the best published gene list in the external panel"
    about["note"] = f"{best[told]}, refitted; the best of {len(published)} in hindsight."
    about |= {} if best[told] in given.unvouched else judged(listed[told], told)
    page.claim("external_r2_best_published", score[best[told], told], "nested", **about)
about = {"text": "Held-out R² of tissue alone in the external panel", "note": "Uses no genes."}
about["holds"] = judged(tissue_only)["holds"]
page.claim("external_r2_tissue", baselines["Tissue alone"], **panel_only, **about)
page.claim(
    "external_lines", len(y), **panel_only, text="Lines in the external panel", note="A count."
)
page.ledger("This chapter's results. No paper published a number for them.")

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - An external test changes the laboratory, the assay and the samples at once. A fixed list
#   needs one, since it cannot be validated on the samples that it came from.
# - Choosing a model is a step that sees the outcome, so it belongs inside the folds.
# - Compare models on the same folds, with the same side information, by their paired difference.
# - Compare a list with random genes of the same number, or you may be measuring its length.
# - Draw a learning curve before designing a cleverer model. The limit may be the number of samples.

# %% [markdown]
# ## Exercises
#
# **1. Could averaging have done better than choosing?** Average the held-out predictions of the
# candidates in `kinds`, without tissue, and give the paired gain in R² over the book's model. If
# the gain is positive, may we report the average as our model?

# %% tags=["starter"]
kinds = list(candidates(np.arange(len(y))))
each = [held_out[name, False].predictions for name in kinds]
answer_1 = None

# %% tags=["solution"]
average = HeldOut(y, np.mean(each, axis=0), splits)
answer_1 = average.gain_over(held_out[BOOK, False], r2)
page.say(f"Averaging gains {answer_1:+.3f}: {gain_words(answer_1)}.")

# %% [markdown] tags=["solution"]
# Not on this evidence. The idea came after we had seen these lines' results, so picking it for its
# score would be selection outside the folds. It can be a candidate for the next panel.

# %% tags=["check"]
of_average = np.mean([r2(y, row) for row in sum(each) / len(each)])
mistakes = {"That is the average's own R². Give its gain over the book's model.": of_average}
check(
    answer_1,
    close_to(of_average - book[False].value(r2), 0.001, mistakes),
    "Wrap the averaged predictions in `HeldOut(y, ..., splits)`, and call its `gain_over`.",
)

# %% [markdown]
# **2. What does a small panel see?** Draw 60 of these lines at random, with replacement, 500 times.
# Each time, compute the R² of `predicted` on them. Give the 500 values. Before you look, guess how
# far apart the lowest and the highest will be.

# %% tags=["starter"]
predicted = held_out[BOOK, False].predictions[0]
answer_2 = None

# %% tags=["solution"]
draws = np.random.default_rng(seed).integers(len(y), size=(500, 60))
answer_2 = [r2(y[rows], predicted[rows]) for rows in draws]
page.say(f"The median and the central 95% are {Estimate.of_draws(answer_2):.2f}.")

# %% [markdown] tags=["solution"]
# The model is the same in every draw, so the whole spread is the luck of the test lines. Two
# studies of sixty lines can disagree by that much without either being wrong.

# %% tags=["check"]
many_draws = np.random.default_rng(1).integers(len(y), size=(5000, 60))
quartiles = np.percentile([r2(y[rows], predicted[rows]) for rows in many_draws], [25, 75])
near = close_to(quartiles, np.ptp(quartiles) / 4)
check(
    answer_2,
    lambda answer: len(answer) == 500 and near(np.percentile(answer, [25, 75])),
    "Draw 60 row numbers each time, and use the same rows of `y` and of `predicted`.",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("cawley2010", "iorio2016", "oconnor2022", "yard2016")
