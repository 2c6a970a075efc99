# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Can evolution find the predictors?
#
# Wang and colleagues now had 41 candidate probe sets, and wanted the 20 that best tell sensitive
# cell lines from resistant ones. There are 269 billion ways to choose, so they let a **genetic
# algorithm** breed good choices. The winner classified over 87% of the NCI-60 lines correctly, and
# beat random choices with $p = 0.0014$.
#
# We run the same search on the same probe sets. Then we ask what the 87% should be compared with.

# %% [markdown] tags=["aims"]
# **You will learn** how a genetic algorithm selects predictors for a support vector machine, how to
# judge accuracy when one class is much the larger, and why a null must repeat the whole search.
#
# **You need** the two foundation chapters. **Time:** 50 minutes.

# %%
from dataclasses import replace
from itertools import combinations, product
from typing import Optional

import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import clone

from radiobook import counted, datasets, listing, require, spread, validation
from radiobook.methods import GeneticSVC, StepwiseAIC, SubsetSVM, stratified_folds
from radiobook.papers.wang2016 import load_candidates, random_subsets, wang_probes
from radiobook.parameters import Count, Data, FoldCount, Fraction, Positive, Scale, Seed
from radiobook.report import Chapter, check, close_to, gain_words, plain, plots
from radiobook.validation import Estimate, HeldOut, Protocols, accuracy, auc, permutation_p

# %% tags=["parameters"]
# Expression of the cell lines.
expression: Data = "nci60-u133a"
# Their surviving fraction at 2 Gy.
response: Data = "nci60-sf2"
# The column that holds SF2, if the file leaves it in doubt.
response_column: Optional[str] = None
# The sheet to read, if a workbook leaves it in doubt. Join several names with commas.
sheet: Optional[str] = None
# The scale of the expression values, if the file leaves it in doubt.
scale: Optional[Scale] = None
# True vouches that these samples had no part in choosing the genes of your files.
chosen_elsewhere: bool = False
# The pool of candidates: genes or probe sets. None takes the 41 of Table 1 (the paper's).
genes: Optional[Data] = None
# A line is sensitive if its SF2 is below this (the paper's).
threshold: Fraction = 0.4
# The number of predictors to choose (the paper's).
n_predictors: Count = 20
# Subsets in each generation (the paper's).
population: Count = 100
# Generations to breed (the paper's).
generations: Count = 100
# Folds of each cross-validation (the paper's).
n_folds: FoldCount = 5
# The cost parameter of the support vector machine (ours).
cost: Positive = 1.0
# Random subsets in the permutation test (the paper's).
subsets: Count = 100_000
# Other numbers of predictors to try (ours).
sizes: list[Count] = [2, 5, 10, 15, 25, 30]
# Repeats of the nested cross-validation, and of the search at each size (ours).
repeats: Count = 3
# Times to repeat the whole search on shuffled labels (ours).
shuffles: Count = 39
# Seed of every random draw.
seed: Seed = 0

# %% [markdown]
# ## The lines and the pool
#
# The paper turns SF2, the surviving fraction at 2 Gy, into two classes: a line is **sensitive** if
# less than 0.4 of its cells survive 2 Gy, and **resistant** otherwise. The **pool** of candidates
# is the members of the paper's gene-lncRNA pairs.

# %%
page = Chapter("wang2016/03_genetic_search", globals())
read = {"sheet": sheet, "scale": scale}
candidates = load_candidates(genes, wang_probes(), expression, response, response_column, **read)
page.badge(*candidates.sources)
page.real_results("wang_accuracy")

panel, pool = page.testing(candidates.panel, *candidates.lists), candidates.pool
X, y = panel.X, (panel.y < threshold).astype(int)  # 1 is sensitive
majority_rate, smaller = max(y.mean(), 1 - y.mean()), np.bincount(y, minlength=2).min()
size, splits = min(n_predictors, len(pool)), int(np.clip(smaller, 2, n_folds))

# %% tags=["hide-input"]
span = f"the range of SF2, {panel.y.min():g} to {panel.y.max():g}"
require(smaller, f"All lines are in one class. Set `threshold` within {span}.")
if candidates.by_gene:
    page.say("Where these data lack a probe set, we use its gene.")
if len(candidates.missing):
    page.say(f"Not measured, and left out of the pool: {plain(listing(candidates.missing, 20))}.")
if splits < n_folds:
    page.say(f"""**The smaller class has {counted(smaller, "line")},
        fewer than the {n_folds} folds.** We use {splits}. Every estimate below rests on very
        little.""")
if size == len(pool):
    page.say(f"""**You asked for {n_predictors} predictors, and the pool has {len(pool)}.** We use
        them all, so the search has nothing to choose. Lower `n_predictors` to see a real one.""")
page.say(f"""The pool has {counted(len(pool), "candidate")}, with
    {counted(pool["lncrna"].sum(), "lncRNA")}. The sensitive class holds {y.sum()} of the {len(y)}
    lines. So a rule that ignores the genes and always names the larger class is right
    **{majority_rate:.0%}** of the time. Keep that number in mind.""")

# %% [markdown]
# ## Scoring one subset
#
# A **support vector machine** (SVM) classifies a line by how much it resembles each training line.
# For $k$ standardised predictors, its score is
#
# $$f(x) = \sum_i w_i \exp\left(-\frac{\|x - x_i\|^2}{k}\right) + b.$$
#
# Here $x$ holds the line's predictors, $x_i$ those of training line $i$, and $b$ is a constant.
# The weight $w_i$ is positive for a sensitive training line and negative for a resistant one, and
# no larger in size than the *cost*, which limits how far one line can bend the rule. A line is
# called sensitive if $f(x) > 0$. The paper gives no settings, so we use the defaults of R's SVM
# package, e1071.
#
# A subset's **fitness** is its SVM's accuracy in five-fold cross-validation. We spread each class
# evenly over the folds and keep them fixed, so that a subset always gets the same score.
#
# ## The search
#
# 1. Start with a **population** of random subsets.
# 2. Copy the fittest, the **elite**, unchanged into the next generation.
# 3. Draw parents by **roulette**: subset $s$ has the chance $f_s / \sum_t f_t$, for fitness $f$.
# 4. Make each child by **crossover**. It gets the predictors that its parents share, and a random
#    half of the others. This is our reading of the paper's "random exchange".
# 5. Repeat from step 2. The paper describes no mutation, so a predictor that dies out is gone.

# %%
fitness_of = SubsetSVM(X, y, stratified_folds(y, splits, seed), cost).accuracy
dice = np.random.default_rng(seed)


def child(mother, father):
    shared, others = np.intersect1d(mother, father), np.setxor1d(mother, father)
    return np.r_[shared, dice.choice(others, size - len(shared), replace=False)]


herd = random_subsets(len(pool), size, 30, dice)
for _ in range(10):
    fitness = fitness_of(herd)
    couples = dice.choice(herd, (len(herd) - 1, 2), p=fitness / fitness.sum())
    herd = np.array([herd[fitness.argmax()], *(child(*couple) for couple in couples)])
page.say(f"After ten generations of 30 subsets, the fittest scores {fitness_of(herd).max():.1%}.")

# %% [markdown]
# `GeneticSVC` does the same at the paper's size, and then trains an SVM on the winner. It is a
# scikit-learn estimator, so we can later put the whole search inside a fold. The winner goes to
# `genes.txt`, which the next chapter can take in place of the paper's twenty.

# %%
searcher = GeneticSVC(size, population, generations, splits, cost, seed)
search = clone(searcher).fit(X, y)
chosen = np.isin(np.arange(len(pool)), search.selected_)
page.genes(pool.index[chosen])

# %% tags=["hide-input"]
best, mean = search.history_.max(axis=1), search.history_.mean(axis=1)
stable_from = int(best.argmax()) + 1
mean_stable_from = np.flatnonzero(np.abs(mean - mean[-1]) > 1 / len(y)).max(initial=-1) + 2
history = pd.DataFrame({"Fittest subset": best, "Population mean": mean}, range(1, len(best) + 1))
ax = sns.lineplot(history, ax=plots.axes(xlabel="Generation", ylabel="Cross-validated accuracy"))
plots.guide(ax, y=majority_rate)
alt = f"The best accuracy goes from {best[0]:.0%} to {best[-1]:.0%} over the generations."
page.figure(ax, "Accuracy by generation. The grey dashes mark the larger class's share.", alt)
page.say(f"""The fittest subset scores {best[0]:.1%} in the first generation and
    **{search.fitness_:.1%}** from generation {stable_from} on. The population's mean stays within
    one cell line of its final value from generation {mean_stable_from}. The paper reports that
    accuracy was stable after 70 generations, without saying which of the two curves it means.""")

published, table2 = np.flatnonzero(pool["published"]), {}
if len(published):
    theirs = X.iloc[:, published]
    as_given = GeneticSVC(len(published), 1, 1, splits, cost, seed).fit(theirs, y)
    table2["cross-validated"] = fitness_of(published)[0]
    table2["on its training data"] = as_given.score(theirs, y)
    page.say(f"""Our winner shares {counted(chosen[published].sum(), "predictor")} with the
        {len(published)} of the paper's Table 2; a random subset would share
        {len(published) * chosen.mean():.1f}. The paper's own predictors score
        {" and ".join(f"{value:.1%} {how}" for how, value in table2.items())}.""")

# %% [markdown]
# The paper chose twenty predictors because smaller subsets did poorly and unstably. We repeat the
# search at other sizes, several times each, with new folds and a new first generation.


# %%
def winning_fitness(run):
    return clone(searcher).set_params(n_predictors=run[0], seed=run[1]).fit(X, y).fitness_


tried = sorted({k for k in sizes if k <= len(pool)} | {size})
plans = list(product(tried, range(seed, seed + repeats)))
by_size = pd.DataFrame(plans, columns=["size", "seed"]).assign(
    fitness=spread(winning_fitness, plans)
)

# %% tags=["hide-input"]
ax = plots.axes(xlabel="Number of predictors", ylabel="Fitness of the winner")
sns.lineplot(by_size, x="size", y="fitness", marker="o", errorbar=("pi", 100), ax=ax)
plots.guide(ax, y=majority_rate)
peak = counted(by_size.groupby("size")["fitness"].mean().idxmax(), "predictor")
caption = f"The mean and range of the winners' fitness. The mean is highest with {peak}."
page.figure(ax, caption, alt="Fitness against subset size, above the larger class's share.")

# %% [markdown]
# ## The paper's permutation test
#
# Could a random subset do as well? The paper scores 100,000 random subsets, and takes the share
# that match the winner as its p-value. It also compares random subsets with and without lncRNAs.

# %%
rng = np.random.default_rng(seed)
drawn = random_subsets(len(pool), size, subsets, rng)
random_fitness = fitness_of(drawn)
paper_p = permutation_p(search.fitness_, random_fitness)

coding = np.flatnonzero(~pool["lncrna"])
has_lncrna = pool["lncrna"].to_numpy()[drawn].any(axis=1)
if can_compare := has_lncrna.any() and len(coding) >= size:
    with_lncrna = random_fitness[has_lncrna].mean()
    without_lncrna = fitness_of(coding[random_subsets(len(coding), size, subsets, rng)]).mean()

# %% tags=["hide-input"]
correct = np.round(np.r_[random_fitness, search.fitness_] * len(y))
ax, bins = plots.axes(), np.arange(correct.min() - 0.5, correct.max() + 1) / len(y)
labels = "Cross-validated accuracy", "Random subsets", "Winner"
plots.null_histogram(ax, random_fitness, search.fitness_, *labels, bins)
alt = f"Histogram of accuracy around {random_fitness.mean():.0%}, with a line at the winner's."
page.figure(ax, f"The accuracy of {subsets:,} random subsets. Each step is one cell line.", alt)
page.say(f"""Random subsets average {random_fitness.mean():.1%}, and the winner is matched by
    {(random_fitness >= search.fitness_).sum():,} of {subsets:,}: **p = {paper_p:.2g}**.""")
lncrna_note = "The pool has no lncRNA, or too few other genes, for the comparison."
if can_compare:
    lncrna_note = f"Subsets with lncRNAs average {with_lncrna:.2%}, which is "
    lncrna_note += "more" if with_lncrna > without_lncrna else "no more"
    lncrna_note += f" than genes alone ({without_lncrna:.2%}). One line is worth {1 / len(y):.1%}."
page.say(lncrna_note)

# %% [markdown]
# ## Does it hold?
#
# ### A fair null
#
# That test sets the *best* of up to 10,000 subsets against *single* subsets. It shows that the
# search can search. It cannot show that the genes know anything about radiation, because the best
# of many also beats the average when the labels mean nothing.
#
# A fair null gives chance the same number of tries. We shuffle the labels among the donors, and
# repeat the whole search. We also put each shuffled winner through the paper's test, against up to
# 1,000 subsets.


# %%
def search_and_test(labels):
    winner = clone(searcher).fit(X, labels)
    rivals = winner.scorer_.accuracy(drawn[:1000])
    return winner.fitness_, permutation_p(winner.fitness_, rivals)


winners = validation.shuffled_null(search_and_test, y, shuffles, seed, groups=panel.donor)
shuffled_fitness, shuffled_p = winners.T
fair_p = permutation_p(search.fitness_, shuffled_fitness)

# %% tags=["hide-input"]
page.say(f"""On shuffled labels the winner scores a median of {np.median(shuffled_fitness):.1%}, and
    the paper's test calls it significant in **{(shuffled_p < 0.05).sum()} of {shuffles}** searches.
    Against these winners, the real one has **p = {fair_p:.2g}**: it is
    {"better" if fair_p <= 0.05 else "not clearly better"} than a search on meaningless labels.
    The smallest p that {shuffles} shuffles can give is {1 / (shuffles + 1):.2g}.""")

# %% [markdown]
# Beating this null would show that the pool holds *some* information about the classes. It would
# not say how much, or of what kind. Shuffling also breaks the link between sensitivity and tissue,
# so genes that merely recognise a leukaemia could beat it.
#
# ### Accuracy on lines that the search never saw
#
# The fitness is cross-validated, but the search has tried thousands of subsets on those same folds
# and kept the luckiest. The paper describes no further test on cell lines, so we infer that its 87%
# is this fitness. For an honest estimate we **nest**: hold some lines out, run the whole search on
# the rest, and only then classify them. Lines from one donor are held out together.
#
# The paper also tried **stepwise selection**, and found it unstable. It adds or drops one predictor
# at a time in a logistic regression, while that lowers Akaike's information criterion,
# $\text{AIC} = -2 \log L + 2k$, which rewards fit (the likelihood $L$) and charges for each of the
# $k$ coefficients. We nest that too.


# %%
def nested(model, table):
    return validation.cross_validate(
        model, table, y, outer, "decision_function", keep=lambda fit: fit.selected_
    )


outer = panel.folds(splits, repeats, seed, classes=y if smaller > 1 else None)
scores = {}
if can_nest := all(np.bincount(y[train], minlength=2).min() >= 2 for train, _ in outer):
    scores = {"genetic search": nested(searcher, X), "stepwise AIC": nested(StepwiseAIC(), X)}
    if can_compare:
        scores["search without lncRNAs"] = nested(searcher, X.iloc[:, coding])

# %% [markdown]
# Beside them go two rules that use no genes. One always names the larger class. The other calls a
# line sensitive if it is a leukaemia; we chose that rule with hindsight.
#
# Accuracy flatters a model that neglects the small class, so we add two measures for which
# guessing scores 0.5. **Balanced accuracy** is the mean of the accuracies within each class.
# **AUC** (area under the curve) is the chance that a sensitive line gets a higher score
# than a resistant one.

# %%
rules = {"majority": HeldOut(y, np.full((1, len(y)), y.mean() - 0.5), outer)}
leukaemia = validation.is_leukaemia(pd.Series(panel.tissue, X.index))
if leukaemia.any():
    rules["leukaemia rule"] = HeldOut(y, leukaemia[None] - 0.5, outer)
calls = {n: replace(run, predictions=run.predictions > 0) for n, run in (scores | rules).items()}

result = Protocols(
    published=search.fitness_,
    shuffled=shuffled_fitness,
    nested=calls.get("genetic search"),
    baselines={name: calls[name] for name in rules},
    metric=accuracy,
    nuisance=panel.nuisance,
    rivals={name: calls[name] for name in scores if name != "genetic search"},
)
fitness_note = "The winner's fitness: cross-validated, but chosen on the same folds."
page.protocols("wang_accuracy", result, "the search", comparable=can_nest, note=fitness_note)

# %% tags=["hide-input"]
measures = pd.DataFrame(
    {
        "Accuracy": {n: run.score(accuracy) for n, run in calls.items()},
        "Balanced accuracy": {
            n: run.score(validation.balanced_accuracy) for n, run in calls.items()
        },
        "AUC": {n: run.score(auc) for n, run in (scores | rules).items()},
    }
).rename_axis("model")
page.table(measures.map("{:.2f}".format), "nested", "Held-out results, with 95% intervals.")
if panel.response.origin == "own":
    page.say(plain(datasets.columns_used(panel.response)))
above_chance = {}
if can_nest:
    runs = {"Balanced accuracy": result.nested, "AUC": scores["genetic search"]}
    for measure, run in runs.items():
        ours = measures.at["genetic search", measure]
        cause = validation.confounder(run, panel.nuisance) if ours.low > 0.5 else ""
        above_chance[f"wang_{measure.lower().replace(' ', '_')}"] = measure, ours, cause
        page.say(f"**{measure}.** {page.outcome(ours.low > 0.5, cause)}")
    called, solid = result.nested.predictions, (y == 1) & ~leukaemia
    text = f"On unseen lines, the search finds {called[:, y == 1].mean():.0%} of the sensitive ones"
    if leukaemia.any() and solid.any():
        text += f", and {called[:, solid].mean():.0%} of the {solid.sum()} that are not leukaemias"
    page.say(text + ("." if np.ptp(1 * called) else ". **It puts every line in one class.**"))
else:
    page.say("""**The smaller class is too small to hold lines out and still search the rest.** Move
        `threshold`, or add lines.""")
if can_nest and can_compare:
    lncrna_gain = result.nested.gain_over(calls["search without lncRNAs"], accuracy)
    helps = lncrna_gain.low > 0
    gain_note = f"Adding the lncRNAs changes nested accuracy by {lncrna_gain:+.1%}: "
    page.say(gain_note := f"{gain_note}{gain_words(lncrna_gain)}.")

# %% [markdown]
# ### Are the same predictors chosen each time?
#
# Each outer fold made its own choice from mostly the same lines. If the choice reflects biology,
# the folds should agree. We measure agreement as the share of one fold's predictors that another
# fold also chose.

# %% tags=["hide-input"]
choices = pool.rename(columns={"published": "in Table 2"}).assign(**{"in our winner": chosen})
for name in ("genetic search", "stepwise AIC") if can_nest else ():
    picked = np.array([np.isin(np.arange(len(pool)), kept) for kept in scores[name].kept])
    choices[f"{name[0].upper()}{name[1:]}: share of folds"] = picked.mean(axis=0)
    if usual := picked.sum(axis=1).mean():
        shared = np.mean([(a & b).sum() for a, b in combinations(picked, 2)])
        page.say(f"""The {name} chooses {usual:.3g} of the {len(pool)} on average. Two folds share
            {shared / usual:.0%} of them; random choices would share {usual / len(pool):.0%}.""")
choices = choices.sort_values("in our winner", ascending=False, kind="stable")
page.table(choices.rename_axis("candidate"), "predictors", "The pool, and who chose what.")

# %% [markdown]
# ### The Y-chromosome question
#
# Four of the paper's twenty predictors, *DDX3Y*, *EIF1AY*, *RPS4Y1* and *USP9Y*, lie on the Y
# chromosome. They are silent in lines from women, and in lines from men that have lost the
# chromosome. Do they carry information about radiation, or are they passengers? We check whether
# their mean level tells the classes apart, and whether subsets with more of them score better.

# %%
y_genes = ["DDX3Y", "EIF1AY", "KDM5D", "RPS4Y1", "TTTY15", "USP9Y", "UTY", "ZFY"]
on_y = pool["gene"].isin(y_genes).to_numpy()
if on_y.any():
    y_auc = HeldOut(y, X.loc[:, on_y].mean(axis=1).to_numpy()[None], outer).score(auc)
    by_y_count = pd.Series(random_fitness).groupby(on_y[drawn].sum(axis=1)).mean()
    page.say(f"""The Y genes' mean level has an AUC of {y_auc:.2f} for sensitivity. Our winner holds
        {on_y[chosen].sum()} of them, and a random subset {on_y.mean() * size:.1f}. Random subsets
        average {by_y_count.iloc[0]:.1%} with {by_y_count.index[0]} of them, and
        {by_y_count.iloc[-1]:.1%} with {by_y_count.index[-1]}.""")
    if 0 < len(others := published[~on_y[published]]) < len(published):
        page.say(f"""The paper's predictors score {table2["cross-validated"]:.1%} with their Y
            genes, and {fitness_of(others)[0]:.1%} without them.""")
else:
    page.say("None of these Y-chromosome genes is in the pool.")

# %% [markdown]
# Whatever their use here, a classifier that contains these genes is partly reading the patient's
# sex. That matters as soon as it is carried to patients, as it is in the next chapter.
#
# ## Published beside reproduced

# %% tags=["hide-input"]
for how, value in table2.items():
    page.claim("wang_accuracy", value, variant=f"Table 2, {how}", comparable=can_nest)
for id, (measure, ours, cause) in above_chance.items():
    text = f"{measure} of the genetic search"
    page.claim(id, ours, "nested", holds=ours.low > 0.5, confounder=cause, text=text)

note = "The last generation in which the best accuracy rose."
page.claim("wang_generations", stable_from, comparable=can_nest, note=note)
page.claim("wang_generations", mean_stable_from, variant="population mean", comparable=can_nest)

note = f"The winner against {subsets:,} single random subsets."
page.claim("wang_permutation_p", paper_p, comparable=can_nest, note=note)
note = f"It is below 0.05 for {(shuffled_p < 0.05).sum()} of {shuffles} winners on shuffled labels."
page.claim("wang_permutation_p", Estimate.of_draws(shuffled_p), "shuffled", note=note)
note = f"The winner against {shuffles} whole searches on shuffled labels."
page.claim("wang_permutation_p", fair_p, "shuffled", "fair null", note=note)

gained = with_lncrna > without_lncrna if can_compare else None
about = {"comparable": can_nest, "note": lncrna_note}
if can_nest and can_compare:
    cause = validation.confounder(result.nested, panel.nuisance) if helps else ""
    about |= {"holds": helps, "confounder": cause}
page.claim("wang_lncrna_gain", gained, **about)
if "holds" in about:
    page.claim("wang_lncrna_gain", helps, "nested", note=gain_note)
page.ledger()

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - Before admiring an accuracy, find the share of the larger class.
# - A score that a search has maximised is no longer a test, even if it is cross-validated. Hold
#   samples out from the whole search.
# - A null must repeat everything that was done to the real data. The best of many beats a random
#   one whether or not there is a signal.
# - Being selected does not make a gene important. Ask how often chance would select it.

# %% [markdown]
# ## Exercises
#
# ### 1. How hard does roulette push?
#
# One subset has a fitness of 0.88, and the other 99 have 0.80. Set `answer_1` to the number of
# times that you expect the good one to be drawn, among the 198 parents of the next generation.
# What does that say about the speed of this search?

# %% tags=["starter"]
answer_1 = None

# %% tags=["solution"]
answer_1 = 198 * 0.88 / (0.88 + 99 * 0.80)
page.say(f"It is drawn {answer_1:.2f} times, against {198 / 100:.2f} under blind choice.")

# %% [markdown] tags=["solution"]
# Accuracies differ little in *ratio*, so roulette barely favours the fit. Much of the change in
# the population is random drift, and the elite does the work of remembering. Drawing parents by
# their rank would push harder.

# %% tags=["check"]
chance = 0.88 / (0.88 + 99 * 0.80)
mistakes = {
    "That is its chance in one draw.": chance,
    "There are 198 draws, not 100.": 100 * chance,
}
check(
    answer_1,
    close_to(198 * chance, 0.03, mistakes),
    "Divide its fitness by the total of all 100, and multiply by the number of draws.",
)

# %% [markdown]
# ### 2. Search pure noise
#
# The starter makes 41 predictors of noise, and two classes of equal size. Predict the winner's
# fitness. Then fit a default `GeneticSVC` to the first 60 rows, and set `answer_2` to its
# `fitness_` and its `score` on the other rows.

# %% tags=["starter"]
noise, classes = np.random.default_rng(0).normal(size=(1060, 41)), np.arange(1060) % 2
answer_2 = None

# %% tags=["solution"]
noise, classes = np.random.default_rng(0).normal(size=(1060, 41)), np.arange(1060) % 2
fooled = GeneticSVC().fit(noise[:60], classes[:60])
answer_2 = fooled.fitness_, fooled.score(noise[60:], classes[60:])
page.say(f"The fitness is {answer_2[0]:.0%}. On new samples the accuracy is {answer_2[1]:.0%}.")

# %% [markdown] tags=["solution"]
# Among thousands of subsets, some fit the accidents of these sixty samples. Cross-validation cannot
# see that, because every fold took part in the choice. New samples bring new accidents.

# %% tags=["check"]
winner = GeneticSVC().fit(noise[:60], classes[:60])
check(
    answer_2,
    close_to([winner.fitness_, winner.score(noise[60:], classes[60:])]),
    "Fit on `noise[:60]` and `classes[:60]`. Give `fitness_`, and the score on the other rows.",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("akaike1974", "ambroise2002", "cortes1995", "holland1975", "wang2016")
