# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Linking genes to a series of scans
#
# A screen of a small cohort leaves a list that is too long to study and partly noise. Qian et al.
# (2016) shorten theirs with a second kind of evidence. Pseudoprogression (PsP) and true tumour
# progression (TTP) unfold differently on MRI, so a gene that matters should track the tumour's
# shape from scan to scan. Relating images to genes in this way is called *radiogenomics*.
#
# They regress 119 genes on 225 shape features at four time points, and keep the 33 genes that
# receive large weights under most settings of the model.
#
# **Does the printed algorithm solve the model, and do large weights single out the right genes?**

# %% [markdown] tags=["aims"]
# **You will learn** how penalties make a regression with too few patients solvable, how to know
# that an optimiser has finished, and why a list can be stable without being right.
#
# **You need** the last two chapters; matrix products and singular values. **Time:** 60 minutes.

# %%
from typing import Optional

import numpy as np
import pandas as pd

from radiobook import counted, datasets, require, spread
from radiobook.imaging import CLINICAL_FEATURES
from radiobook.methods import (
    LongitudinalRegression,
    algorithm_1,
    in_top,
    objective,
    overall_weights,
    random_start,
    rank_sum_p,
    standardised,
)
from radiobook.methods.coverage import coverage
from radiobook.papers import qian2016
from radiobook.parameters import (
    Count,
    Data,
    Fraction,
    Positive,
    Positives,
    Scale,
    Seed,
    WeightSummary,
)
from radiobook.report import Chapter, check, close_to, plain
from radiobook.validation import Estimate, permutation_p, shuffled_null

# %% tags=["parameters"]
# A table of scans or masks by patient and time point, as in the chapter on morphology.
cohort: Data = "simulated-cohort"
# What the masks' numbers mean: "radiobook", "brats", or such as "necrosis=1,enhancing=4".
label_map: Optional[str] = None
# Tumour expression of the same patients.
expression: Data = "simulated-progression"
# A table of the patients with a `group` column. None takes the cohort's own, if it has one.
labels: Optional[Data] = None
# The column of `labels` that has the groups, if it is not called `group`.
response_column: Optional[str] = None
# The group that means pseudoprogression.
group: str = "PsP"
# The sheet to read, if a workbook leaves it in doubt. Join several names with commas.
sheet: Optional[str] = None
# The scale of the expression values, if the file leaves it in doubt.
scale: Optional[Scale] = None
# With labels, a gene enters the model if its Wilcoxon p-value is below this (the paper's).
p_threshold: Fraction = 0.005
# Without labels, this many of the most variable genes enter (ours).
variable_genes: Count = 119
# The genes to enter in place of either rule, such as the last chapter's genes.txt.
genes: Optional[Data] = None
# The penalties to try, with θ1 = θ2 (the paper's).
thetas: Positives = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50]
# The numbers of iterations to try in the printed algorithm (the paper's).
iterations: list[Count] = [800, 1000, 1200]
# The one penalty used for the weight maps and the tests (ours).
theta: Positive = 10
# How a gene's weights are added up: "signed" is equation 7 (the paper's).
summary: WeightSummary = "signed"
# The length of each setting's list of top genes (the paper's).
top: Count = 50
# Shuffles of the patients, and of the features' signs, at one penalty (ours).
shuffles: Count = 99
# Shuffles of the patients for which the whole grid is run (ours).
grid_shuffles: Count = 5
# Fixes the random starts and the shuffles.
seed: Seed = 0

# %% [markdown]
# ## The data
#
# The paper's cohort is private, and the default here is simulated. Its scans go through the steps
# of the earlier chapters. Within a group, some planted genes rise with the tumour's size and as
# many fall; others differ only between the groups. A count like the paper's confirms nothing.

# %%
page = Chapter("qian2016/04_longitudinal_model", globals())
require(iterations, "The parameter iterations needs at least one value.")
imaging = qian2016.cohort_features(cohort, label_map, sheet)
given = qian2016.group_labels(labels, response_column, sheet) if labels else None
patients = qian2016.match_patients(
    group,
    imaging,
    expression=datasets.expression(expression, scale=scale, sheet=sheet),
    labels=given or qian2016.cohort_labels(imaging),
)
listed = datasets.genes(genes, sheet=sheet) if genes else None
page.badge(*filter(None, [patients.scans, patients.measured, given and patients.labels, listed]))
page.real_results("qian_candidates_80")

# %% [markdown]
# ## Step 1: choose and scale the inputs
#
# The genes are those that pass the Wilcoxon screen, or without labels the most variable ones.
#
# A weight depends on units: measure an area in cm² instead of mm², and its weight grows a
# hundredfold. The paper does not say how it scaled its data. We give every gene, and every feature
# at every time point, mean 0 and standard deviation 1 over the patients.

# %%
values, truth = patients.values, patients.measured.truth
p = pd.Series(rank_sum_p(values, patients.is_psp), values.columns) if patients.labels else None
if listed:
    entered, rule = values.columns.intersection(listed.data), "from your list"
elif patients.labels:
    entered, rule = p.index[p < p_threshold], f"by the Wilcoxon screen at p < {p_threshold:g}"
else:
    entered = values.var().nlargest(variable_genes).index
    rule = "**without labels**, as the most variable, so they say nothing about pseudoprogression"
advice = "Change p_threshold or variable_genes, or give a list of measured genes in genes."
require(2 <= len(entered) <= 2000, f"2 to 2,000 genes can enter, not {len(entered):,}. {advice}")

time_points, features = imaging.data.time_points, imaging.data.features.columns
X = standardised(patients.scans.data).reshape(len(values), len(time_points), len(features))
Y = standardised(values[entered])

# %% tags=["hide-input"]
page.say(f"""{len(entered):,} genes enter, chosen {rule}. The model has
    **{X[0].size * len(entered):,} weights** to learn from {len(X)} patients.
    {"**Lower `top`**: as it is, every gene is on every list." if len(entered) <= top else ""}""")
if len(time_points) == 1:
    page.say("""This cohort has **one time point**, so weights cannot drift, and the printed
        algorithm stays near its random start. Read only the converged solver's genes.""")

# %% [markdown]
# ## Step 2: the model
#
# Let $X_t$ (patients × features) be the scans at time $t$, and $Y$ (patients × genes) the
# expression. The weights $W_t$ (features × genes) should make $X_t W_t$ close to $Y$. With more
# features than patients, countless weights fit perfectly, even to noise. Two *penalties* say which
# to prefer. The paper's equation 3 minimises this *objective*:
#
# $$\begin{aligned} & \textstyle\sum_t \lVert X_t W_t - Y \rVert^2 \\
# {}+{} & \theta_1 \textstyle\sum_k \sqrt{\sum_t \lVert W_t^k - \bar W^k \rVert^2} \\
# {}+{} & \theta_2 \lVert [W_1 \cdots W_T] \rVert_* \end{aligned}$$
#
# 1. The **misfit**. The paper prints it without the square, which its equation 5 implies.
# 2. The **drift**: how far the weights $W_t^k$ of feature $k$ stray from their mean over time,
#    $\bar W^k$. It favours features that mean the same at every visit.
# 3. The **trace norm**, the sum of a matrix's *singular values*. Any matrix is a sum of simple
#    patterns, and these are their strengths. It favours a few patterns that many genes share.
#
# The problem is *convex*: it has no false valleys, so every correct solver reaches the same least
# value. Ours is the *alternating direction method of multipliers* (ADMM). It repeats three easy
# steps, one for each term: fit by least squares, shrink each feature's drift, and shrink the
# singular values. It also works out a lower bound, which proves how near the answer is.

# %%
model = LongitudinalRegression(theta1=theta, theta2=theta).fit(X, Y)
page.say(f"""At θ = {theta:g} the solver {"converged" if model.converged_ else "**stopped short**"}
    in {model.n_iter_} steps, within {max(model.gap_, 0):.4%} of the least possible objective.""")

# %% [markdown]
# ## Step 3: the algorithm as printed
#
# With $W = [W_1 \cdots W_T]$ and a diagonal $D$, the paper's Algorithm 1 repeats
#
# $$\begin{aligned} D_{kk} &= 1 \big/ \textstyle\sum_t \lVert W_t^k - \bar W^k \rVert^2 \\
# A &= \theta_1 D + \tfrac{\theta_2}{2} (W W^\top)^{-1/2} \\
# B_t &= X_t^\top Y + \theta_1 D \bar W \\
# W_t &\leftarrow (X_t^\top X_t + A)^{-1} B_t \end{aligned}$$
#
# Differentiating the drift gives $1 / (2\sqrt{\cdots})$ for $D_{kk}$, so the printed $D$ lacks a
# square root and a half. That may be a slip of typesetting: we have the paper, not the authors'
# code. The first two lines can also divide by zero, so we add $10^{-8}$ inside each. The paper
# names no start, so we draw normal weights, twice, to see whether the start matters.

# %%
checkpoints = np.geomspace(1, max(iterations), 15).round().astype(int).tolist()
starts = [random_start(X, Y, [seed, number]) for number in (0, 1)]
paths = [algorithm_1(X, Y, theta, theta, start, checkpoints) for start in starts]
heights = [{step: objective(X, Y, W, theta, theta) for step, W in path.items()} for path in paths]
restarted = LongitudinalRegression(theta, theta).fit(X, Y, start=starts[1])


def shared(first, second, kind=summary):
    """How many top genes two sets of weights have in common."""
    return (in_top(first, kind, top) & in_top(second, kind, top)).sum()


# %% tags=["hide-input"]
last, length = max(iterations), min(top, len(entered))
page.figure(
    qian2016.plot_descent(heights, [model.history_, restarted.history_]),
    f"The two algorithms at θ = {theta:g}. A flat curve has stopped, but may not have arrived.",
    alt="The objective against iterations for Algorithm 1 and for ADMM, each from two starts.",
)
page.say(f"""After {last:,} iterations the printed algorithm stands at
    **{heights[0][last] / model.objective_:.3g} times** the optimum. Its two starts share
    **{shared(paths[0][last], paths[1][last])}** of their top {length} genes, and ADMM's two share
    **{shared(model.coef_, restarted.coef_)}**.""")

# %% [markdown]
# ## Step 4: one weight for each gene
#
# A gene has a weight for every feature. The paper's equation 7 adds them up,
#
# $$W'_{t,j} = \sum_k W_t(k, j),$$
#
# and ranks the genes by the mean of that sum over time. The sum keeps its signs. Opposite weights
# cancel, and a gene that falls as the tumour grows can come last, however closely it follows the
# scans. The parameter `summary` also offers the *magnitude*, $\sqrt{\sum_k W_t(k, j)^2}$.

# %%
weight_map = pd.DataFrame(overall_weights(model.coef_, summary), time_points, entered)
leading = weight_map.T.assign(mean=weight_map.mean()).nlargest(top, "mean").rename_axis("gene")

# %% tags=["hide-input"]
page.figure(
    qian2016.plot_weight_map(weight_map, truth.get("follow_scans", [])),
    f"The converged {summary} weights at θ = {theta:g}, after the paper's Figure 4. The drift"
    " penalty pulls the time points together, so their likeness is no evidence."
    + (" Green, hatched bars are genes planted to follow the scans." if truth else ""),
    alt="A heat map of weights by gene and time point, above bar charts of the leading genes.",
)
page.table(leading, "top_genes", "The top genes, with their weight at each time point.")

# %% [markdown]
# ## Step 5: the grid and the coverage
#
# Nothing says which penalty is right, so the paper tries nine, each with three numbers of
# iterations. A gene's *coverage* is the share of those 27 settings that put it in the top 50. The
# *candidates* have a coverage of 0.8 or more: 22 settings, though the paper also writes "more than
# 22". A converged solver needs no number of iterations, so it has one setting for each penalty. We
# run both. The printed algorithm keeps one start throughout, which is kinder to its stability.


# %%
def converged_grid(X, Y):
    """The optimal weights at each penalty."""
    return spread(lambda value: LongitudinalRegression(value, value).fit(X, Y).coef_, thetas)


converged = converged_grid(X, Y)
printed = spread(lambda value: algorithm_1(X, Y, value, value, starts[0], iterations), thetas)

table = pd.DataFrame(index=entered.rename("gene"))
table["as printed"] = coverage((W for run in printed for W in run.values()), summary, top)
table["converged"] = coverage(converged, summary, top)
is_candidate = table["converged"].to_numpy() >= 0.8

paper = datasets.paper_table("qian2016_table1")["coverage_at_least"]
counts = pd.DataFrame({level: (table >= level).sum() for level in (0.8, 0.9, 1.0)}).T
counts.insert(0, "the paper", [(paper >= level).sum() for level in counts.index])

grid = pd.DataFrame(
    [
        (value, *(objective(X, Y, W, value, value) for W in (best, end)), shared(best, end))
        for value, best, end in zip(thetas, converged, (run[last] for run in printed), strict=True)
    ],
    columns=["θ", "objective, converged", "objective, as printed", "top genes shared"],
)

# %% tags=["hide-input"]
page.table(grid, "grid", "The two algorithms at each penalty. A lower objective is better.")
page.table(counts.rename_axis("coverage at least"), "coverage_counts", "The number of candidates.")
by_coverage = table.sort_values(["converged", "as printed"], ascending=False)
page.table(by_coverage, "coverage", "Every gene's coverage under the two algorithms.")
page.file("candidates.txt", "".join(f"{gene}\n" for gene in entered[is_candidate]))
page.genes(entered[is_candidate])

# %% [markdown]
# ## Does it hold?
#
# From here on we use the converged solver, so that what we test is the model and not its optimiser.
#
# ### Give each patient someone else's genes
#
# If scans and genes are related, the true pairing should have a lower objective than a random one.
# Much of that objective is the price of fitting noise, which can hide a real link. So we also take
# the strongest pattern that scans and genes share: the largest singular value of their
# correlations.
#
# Both tests have a catch. The genes were chosen for differing between the groups, and the scans
# differ between the groups too, so even a noise gene will seem related to the scans. Shuffling
# patients only *within* their group keeps that link, and asks whether there is anything more.
# For that test we take each group's mean out of the genes, or the groups' own pattern would drown
# the rest. Patients also stay within any batch that `labels` names.


# %%
def cost(order):
    """The least objective when patient i is given the genes of patient order[i]."""
    return LongitudinalRegression(theta, theta).fit(X, Y[order]).objective_


def strength(order, Y=Y):
    """The largest singular value of the correlations, features × (time points × genes)."""
    correlations = X.transpose(2, 1, 0) @ Y[order] / len(Y)
    return np.linalg.norm(correlations.reshape(len(features), -1), 2)


def against_chance(statistic, within):
    return statistic(rows), shuffled_null(statistic, rows, shuffles, seed, within=within)


rows = np.arange(len(Y))
tests = {
    "Objective": against_chance(cost, patients.strata()),
    "Shared pattern": against_chance(strength, patients.strata()),
}
if patients.labels:
    beyond = Y - pd.DataFrame(Y).groupby(patients.is_psp).transform("mean").to_numpy()
    tests["Pattern, within groups"] = against_chance(
        lambda order: strength(order, beyond), patients.strata(by_group=True)
    )
null_p = {name: permutation_p(*test, greater=name != "Objective") for name, test in tests.items()}

# %% tags=["hide-input"]
page.figure(
    qian2016.plot_pairings(tests),
    f"{counted(shuffles, 'shuffle')}. A link shows as a low objective or a strong pattern.",
    alt="Histograms of each statistic with patients shuffled, and a line at the true pairing.",
)
caveat = ""
if patients.labels or listed:
    caveat = "Only a shuffle within groups allows for genes that were chosen by these groups."
page.say("\n".join(f"- {name}: p = {value:.2g}." for name, value in null_p.items()))
page.say(f"""{caveat} {plain(patients.design) or "Give `labels` to shuffle within groups."}
    {"We planted a link, so these p-values say nothing about real patients." if truth else ""}""")

# %% [markdown]
# ### Is a high coverage evidence?
#
# Coverage asks whether the list changes with the settings. Every setting sees the same patients,
# though, so whatever is lucky in the data is lucky in all of them. Try a random pairing.

# %%
chance_coverage = shuffled_null(
    lambda order: coverage(converged_grid(X, Y[order]), summary, top), rows, grid_shuffles, seed
)
by_chance = {level: (chance_coverage >= level).sum(axis=1) for level in counts.index}
page.say(f"""The true pairing gives **{is_candidate.sum()}** candidates. With no link at all between
    scans and genes, there are **{by_chance[0.8].min()} to {by_chance[0.8].max()}**.""")

# %% [markdown]
# ### The sign-flip test
#
# Whether a feature is "roundness" or "lack of roundness" is an arbitrary choice. Multiply a feature
# by $-1$ and its weights change sign, while the fit and both penalties stay the same. So a ranking
# should not care. We turn a random half of the features, and refit once to confirm the objective.

# %%
flips = np.random.default_rng(seed).choice([-1, 1], (shuffles, len(features)))
flipped = LongitudinalRegression(theta, theta).fit(X * flips[0], Y)
survivors = {
    kind: Estimate.of_draws([shared(model.coef_, model.coef_ * signs, kind) for signs in flips])
    for kind in ("signed", "magnitude")
}
page.say(f"""The objective is {model.objective_:,.1f} before and {flipped.objective_:,.1f} after. Of
    its top {length} genes, the signed sum keeps **{survivors["signed"]:.0f}** (median and central
    95%), and the magnitude keeps {survivors["magnitude"].value:.0f}. Two blind draws would share
    {length**2 / len(entered):.0f}.""")

# %% [markdown]
# ### Other ways to choose
#
# The paper also fits 20 or 50 features of the kind measured in the clinic, and ranks the genes by
# the labels alone. Its subsets are in a supplement that we do not have, so these are ours.

# %%
lists = pd.DataFrame({f"All {len(features)} features": is_candidate}, entered)
for size in (50, 20):
    subset = X[:, :, features.get_indexer(CLINICAL_FEATURES[:size])]
    lists[f"{size} clinical features"] = coverage(converged_grid(subset, Y), summary, top) >= 0.8
other = "magnitude" if summary == "signed" else "signed"
lists[f"All features, {other} weights"] = coverage(converged, other, top) >= 0.8
lists["All features, upside down"] = coverage((-W for W in converged), summary, top) >= 0.8
lists["All features, as printed"] = table["as printed"] >= 0.8
if patients.labels:
    lists["Labels only (smallest p)"] = p[entered].rank(method="first") <= is_candidate.sum()

comparison = lists.sum().to_frame("candidates").rename_axis("method")
comparison["also in the first row"] = lists[is_candidate].sum()
if patients.labels:
    up_in_psp = Y[patients.is_psp].mean(axis=0) > 0
    comparison["higher in PsP"] = lists[up_in_psp].sum()
page.table(comparison, "comparisons", "The candidates under other choices.")

# %% [markdown]
# ### Do large weights find the planted genes?
#
# Only a simulation can answer this. We count rising and falling genes apart, because a total would
# hide a ranking that finds one kind and misses the other. We also split them by group. The
# simulated PsP tumours end up smaller, so a sum of our features counts against most genes that are
# higher in PsP. The paper's two biomarkers are higher there, so its features may point the other
# way.
# To be fair to it, we also turn all of ours *upside down*.
#
# A magnitude has a weakness too. Under a light penalty the model fits every gene almost perfectly.
# A gene that follows the scans' main pattern is easy to fit, with small weights. A noise gene has
# to be pieced together from faint patterns, which takes large ones. So we add a penalty beyond the
# paper's grid, at a quarter of the value at which all weights vanish.

# %%
planted = {way: entered.isin(truth.get(way, [])) for way in ("rising", "falling")}
if truth and patients.labels:
    heavy = len(Y) * strength(rows) / 2
    shrunk = LongitudinalRegression(heavy, heavy).fit(X, Y).coef_
    chosen = pd.DataFrame({"entered": 1, "blind draw": length / len(entered)}, entered)
    chosen["signed"] = in_top(model.coef_, "signed", top)
    chosen["upside down"] = in_top(-model.coef_, "signed", top)
    chosen["magnitude"] = in_top(model.coef_, "magnitude", top)
    chosen[f"magnitude, θ = {heavy:.0f}"] = in_top(shrunk, "magnitude", top)
    ways = np.select(list(planted.values()), list(planted), "neither")
    found = chosen.groupby([ways, np.where(up_in_psp, "PsP", "TTP")]).sum().round(1)
    caption = f"Genes that each ranking puts in its top {length}, at θ = {theta:g} unless stated."
    page.table(found.rename_axis(["with size", "higher in"]), "planted", caption)
    for way, members in planted.items():
        page.say(f"""Of the {members.sum()} {way} genes that entered, the signed sum finds
            **{chosen["signed"][members].sum()}**, and the magnitude
            **{chosen["magnitude"][members].sum()}**.""")
else:
    page.say("This step needs planted genes and labels, so it is left out.")

# %% [markdown]
# In fairness to the authors: the features and their scaling are our reconstruction, and their code
# may differ from the printed algorithm and from equation 7. These checks concern the method as
# printed. They cannot say whether the paper's 33 genes are right.
#
# ## Published beside reproduced

# %% tags=["hide-input"]
note = "With one time point this reflects the random start." if len(time_points) == 1 else ""
for level, chance in by_chance.items():
    claim = f"qian_candidates_{level * 100:.0f}"
    page.claim(claim, counts.loc[level, "as printed"], note=note)
    page.claim(claim, counts.loc[level, "converged"], variant="converged solver")
    page.claim(claim, Estimate.of_draws(chance), "shuffled", "converged solver")
link = {"text": "Permutation p-value for the link between scans and genes", "note": caveat}
for name, value in null_p.items():
    page.claim("qian_association_p", value, "shuffled", name.lower(), **link)
text = "Top genes that stay when the features' signs are flipped"
for kind, kept in survivors.items():
    page.claim("qian_sign_flip", kept, variant=kind, note=f"Of {length}.", text=text)
for way, members in planted.items() if truth else ():
    counted_as = {"text": "Candidates planted to follow size", "note": f"Of {members.sum()}."}
    page.claim("qian_planted_found", is_candidate[members].sum(), variant=way, **counted_as)
page.ledger()

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - A model and the algorithm that fits it are different things. Compute the objective, start from
#   two places, and compare with a bound or another solver.
# - Agreement across settings is stability on the same patients. Evidence needs a shuffle, or new
#   patients.
# - A permutation has to keep what earlier steps built in. After a screen, shuffle within groups.
# - A large weight does not mean a strong association. Before trusting a ranking, try it on planted
#   truth, and change something that should not matter.

# %% [markdown]
# ## Exercises
#
# **1. Turn every feature upside down.** Refit at `theta` with $-X$ in place of $X$. Predict first:
# how many of the `top` genes by the signed sum will stay? Set `answer_1` to the new top genes.

# %% tags=["starter"]
answer_1 = None

# %% tags=["solution"]
mirrored = LongitudinalRegression(theta, theta).fit(-X, Y).coef_
answer_1 = entered[in_top(mirrored, "signed", top)]
page.say(f"The two lists share {counted(shared(mirrored, model.coef_, 'signed'), 'gene')}.")

# %% [markdown] tags=["solution"]
# Every sum changes sign, so the ranking is reversed: the new top is the old bottom. A signed sum
# can find the genes at one end only, and the features' definitions decide which end.

# %% tags=["check"]
check(
    answer_1,
    lambda answer: set(answer) == set(entered[in_top(-model.coef_, "signed", top)]),
    "Fit on -X, pass the weights to in_top, and give the names that it picks from `entered`.",
)

# %% [markdown]
# **2. Write one step of the solver.** ADMM handles the trace norm by lowering every singular value
# of a matrix by a fixed amount, and stopping at zero. Write that function, using `np.linalg.svd`.
# Why does it give a matrix of lower rank?


# %% tags=["starter"]
def answer_2(matrix, amount):
    return None


# %% tags=["solution"]
def answer_2(matrix, amount):
    left, singular_values, right = np.linalg.svd(matrix, full_matrices=False)
    return left * np.maximum(singular_values - amount, 0) @ right


# %% [markdown] tags=["solution"]
# The rank is the number of singular values above zero. Those smaller than the amount become exactly
# zero, so faint patterns are removed and not merely weakened.

# %% tags=["check"]
strong, faint = np.outer([3, 4], [2, 2, 1]) / 15, np.outer([-4, 3], [1, -2, 2]) / 15
mistakes = {
    "A singular value went below zero. Stop it there.": 5 * strong - faint,
    "The large singular values must be lowered too.": 7 * strong,
}
check(
    answer_2(7 * strong + faint, 2),
    close_to(5 * strong, 1e-6, mistakes),
    "Decompose, subtract the amount from each singular value, clip at zero, and multiply back.",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("boyd2011", "cai2010", "qian2016")
