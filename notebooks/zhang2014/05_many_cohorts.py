# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # One signature, many cohorts
#
# Zhang and colleagues tested each risk score in one cohort. One test can be lucky, or unlucky. Here
# the glioma score is built once, frozen, and carried to cohorts that the paper never saw. Does it
# still foretell survival? We wrote the test down before running it (*Plan for the new data*, in
# the book's reference part), and mark everything that was not in that plan as exploratory.

# %% [markdown] tags=["aims"]
# **You will learn** to
#
# - freeze a signature, and apply it on another platform;
# - pool hazard ratios over cohorts, and read a forest plot;
# - say what a study could have found, as well as what it did.
#
# **You need** the chapter on patients' survival. **Time:** 35 minutes.

# %%
from typing import Optional

import numpy as np
import pandas as pd

from radiobook import counted, datasets, listing, report, require, validation
from radiobook.methods import (
    SAMSelector,
    cox_screen,
    events_needed,
    random_effects,
    signature_scores,
    standardised,
    weighted_score,
)
from radiobook.papers import zhang2014
from radiobook.papers.zhang2014 import cohorts_page as show
from radiobook.parameters import Count, Data, Fraction, Seed
from radiobook.report import Chapter, check, close_to, plain
from radiobook.validation import Validation, hazard_ratios

# %% tags=["parameters"]
# A list of genes that was chosen without these patients. None selects it by SAM in NCI-60.
signature: Optional[Data] = None
# The glioma cohort in which the genes are refined and weighted.
glioma_train: Data = "simulated-glioma-train"
# The glioma cohorts in which that score is tested: names or accessions.
glioma_cohorts: list[Data] = ["simulated-glioma-a", "simulated-glioma-b", "simulated-glioma-c"]
# The colon cancer cohort in which the genes are refined and weighted.
colon_train: Data = "simulated-colon-test"
# The colon cancer cohorts in which that score is tested.
colon_cohorts: list[Data] = ["simulated-colon-a", "simulated-colon-b"]
# A gene stays in the refined signature if its Cox p-value is below this (the paper's).
alpha: Fraction = 0.05
# Clinical columns to adjust the glioma score for, where a cohort has them (ours).
covariates: list[str] = ["age", "grade"]
# Genes that mark proliferation. None takes a GO process of cell division.
proliferation: Optional[Data] = None
# Random lists to compare with (ours).
n_random: Count = 1000
# Seed of every random draw.
seed: Seed = 0

# %% [markdown]
# ## The cohorts
#
# In the `public` edition there are six new glioma cohorts. They were measured on several platforms,
# and their patients differ. Ducray, Joo and TCGA have only glioblastoma, the highest grade. Nutt
# and Vital mix grades, as the paper's cohorts do. Paugh's patients are children. Each patient
# counts once, by their first tumour.

# %%
page = Chapter("zhang2014/05_many_cohorts", globals())
markers = datasets.proliferation_genes(proliferation)
study = zhang2014.load_transfer_study(
    page,
    {"glioma": (glioma_train, glioma_cohorts), "colon": (colon_train, colon_cohorts)},
    signature,
    also=[markers],
)
glioma, colon = study.transfers
main, relaxed = "zhang_cohorts_glioma_hr", ("zhang_cohorts_colon_hr", show.ANY_COVERAGE)
page.real_results(main, (main, "adjusted"), "zhang_cohorts_random_p", relaxed)

# %% [markdown]
# ## Step 1: freeze the score
#
# This is the paper's procedure. Each gene of the signature gets its own Cox model in the training
# cohort, and those with a p-value below `alpha` keep their coefficient $\beta_g$ as a weight.
# **Frozen** means that neither genes nor weights change from here on.

# %%
listed = study.genes
if listed is None:
    sam = SAMSelector(fdr=0.01, seed=seed).fit(study.lines.X, study.lines.y)
    listed = list(study.lines.X.columns[sam.selected_])


def freeze(train):
    measured = train.measured(listed)
    require(measured, f"{train.name} measures none of the signature: {listing(listed, 3)}.")
    screen = cox_screen(train.expression[measured], *train.y.T)
    return screen.loc[screen["p"] < alpha, "coef"].rename("weight").rename_axis("gene")


weights = freeze(glioma.train)
require(len(weights), f"No gene passes the screen in {glioma.train.name}. Raise `alpha`.")
caption = f"The frozen glioma score: {counted(len(weights), 'gene')} of {len(listed)}."
page.table(weights, "glioma_weights", caption, show=5, data=glioma.data([]))

# %% [markdown]
# ## Step 2: score each cohort
#
# Platforms measure on different scales, so each gene is **standardised** within its cohort, to mean
# 0 and standard deviation (SD) 1. Patient $i$ then scores $\sum_g \beta_g z_{ig}$. This uses the
# other patients' expression, but nobody's survival. A gene that a platform lacks adds nothing, and
# a cohort with under half of the genes is left out.


# %%
def scored(transfer, weights, least=validation.LEAST_COVERAGE):
    """For each cohort with enough of the genes: its clinical table, with the score."""
    return {
        name: cohort.clinical.assign(score=weighted_score(cohort.expression, weights))
        for name, cohort in transfer.tests.items()
        if len(weights) and validation.gene_coverage(cohort.expression, weights) >= least
    }


patients = scored(glioma, weights)
require(patients, "No glioma cohort measures half of the refined genes. Give other cohorts.")
show.coverage(page, glioma, weights, patients)

# %% [markdown]
# ## Step 3: one hazard ratio for each cohort, then one for all
#
# A median split wastes information, so we fit the score itself. In cohort $k$ a Cox model gives
# $b_k$, the log hazard ratio for one SD of the score, with its standard error $s_k$. (The halves of
# a normal score lie 1.6 SD apart, so the paper's ratio of 1.8 between halves is about 1.45 here.)
#
# Patients from different studies should not be thrown into one table: a study with longer survival
# and lower scores would look like an effect. We pool the *estimates*. A **random-effects** model
# lets the true effect vary between cohorts, with a variance $\tau^2$ that it estimates:
#
# $$\hat b = \frac{\sum_k v_k b_k}{\sum_k v_k}, \qquad v_k = \frac{1}{s_k^2 + \tau^2}.$$
#
# A few cohorts say little about $\tau^2$, and Hartung and Knapp's interval allows for that. (Where
# cohorts agree by luck it can shrink too far, so we never let it be narrower than the ordinary
# one.) **The plan counts it as support if the pooled interval lies above 1.**

# %%
alone = hazard_ratios(patients)
trust = 1 / (alone.fits["se"] ** 2 + alone.pooled.tau2)
show.forest(page, glioma, alone, share=trust / trust.sum())

# %% [markdown]
# ## Does it add to age and grade?
#
# Both foretell survival, and both are known without any array. So each cohort is fitted again with
# whichever of the two it records, and pooled again. We also pool without TCGA, the largest cohort,
# because we had seen its result before we wrote the plan. The paper does not standardise genes, so
# in fairness to it an exploratory check scores them as they were measured.

# %%
adjusted = hazard_ratios(patients, adjust=covariates)
checks = {"adjusted": adjusted}
unseen = {name: table for name, table in patients.items() if not name.startswith("tcga")}
if 0 < len(unseen) < len(patients):
    checks["without TCGA"] = hazard_ratios(unseen)
expression = {name: glioma.tests[name].expression for name in patients}
as_measured = {
    name: table.assign(
        score=expression[name].reindex(columns=weights.index, fill_value=0) @ weights
    )
    for name, table in patients.items()
}
checks[show.AS_MEASURED] = hazard_ratios(as_measured)
show.adjustment(page, glioma, alone, checks)

# %% [markdown]
# ## Would random genes do as well?
#
# Each random list goes through all that the signature did: it is screened and weighted in the
# training cohort, frozen, and pooled over the same cohorts. It is drawn **once** for all of them.
# Drawn afresh for each, its luck would average out, and it would be too easy to beat. Each gene is
# replaced by one that the same platforms measure. A second, exploratory set of lists is also
# matched for variance, since SAM favours genes that vary a lot.


# %%
def random_lists(by_variance):
    """The pooled log hazard ratio of each random list."""
    pairs = {name: glioma.pair(name) for name in patients}
    lists = zhang2014.matched_lists(list(pairs.values()), listed, n_random, seed, by_variance)
    scores = {}
    for name, pair in pairs.items():
        X, z = pair.train.expression[pair.genes], standardised(pair.test.expression[pair.genes])
        scores[name] = signature_scores(X, pair.train.y, z, lists[pair], alpha)
    return validation.pool_scores(patients, scores)


random = {"": random_lists(False), "matched for variance": random_lists(True)}
show.random_lists(page, glioma, alone, random)

# %% [markdown]
# ## Is it only proliferation?
#
# In many cancers a signature foretells survival because it follows how fast the tumour's cells
# divide (Venet et al. 2011). We measure that by the mean of standardised marker genes, and ask
# whether the score adds anything to it.

# %%
growth = Validation(patients).against(expression, markers.data)
label = "**Simulated data.** " * page.simulated()
page.say(
    f"{label}{report.rival_text(growth, 'proliferation')} Its markers: {plain(markers.title)}."
)

# %% [markdown]
# ## Colon cancer
#
# The same steps give a colon score. The `public` edition lacks the paper's training cohort, so the
# plan freezes the score in its test cohort, GSE17536. The two new cohorts record **disease-free
# survival**, which ends at a relapse or at death. With only two, the pooled interval rests on one
# degree of freedom and can be very wide: read each cohort's own interval too.
#
# If the rule on coverage leaves a cohort out, we keep to the rule. What that cohort would have
# shown is given as well, as exploratory.

# %%
colon_weights = freeze(colon.train)
colon_patients = scored(colon, colon_weights)
show.coverage(page, colon, colon_weights, colon_patients)
in_colon = {"": hazard_ratios(colon_patients)} if colon_patients else {}
if len(everyone := scored(colon, colon_weights, least=0)) > len(colon_patients):
    in_colon[show.ANY_COVERAGE] = hazard_ratios(everyone)
for variant, ratios in in_colon.items():
    show.forest(page, colon, ratios, variant=variant)

# %% [markdown]
# ## The paper's three cancers together
#
# The paper's claim is that *one* list of genes serves in glioma, colon and ovarian cancer.
# The chapter on survival takes each random list through all three, and compares
# the mean concordance. Here is what it stored for the `public` edition. We had seen a first
# version of this result before we wrote the plan, so it is no fresh test.

# %% tags=["hide-input"]
show.three_cancers(page)

# %% [markdown]
# ## The claims
#
# The paper has no number for these cohorts, so every row is ours.

# %% tags=["hide-input"]
show.record_glioma(page, glioma, alone, checks, random, growth, markers)
show.record_ratios(page, colon, in_colon)
page.ledger()

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - Freeze the genes, the weights and the test before you look, and then report every cohort.
# - Small cohorts disagree by chance alone. Pool their estimates: do not count how many are
#   significant.
# - An interval that includes 1 does not show that there is no effect. Read its upper end, and the
#   effect that the study could have found.
# - All of this is about prognosis. It does not show who gains from radiotherapy.

# %% [markdown]
# ## Exercises
#
# **1. Pool by hand.** A **fixed-effect** model assumes that all cohorts share one true effect, so
# that $\tau^2 = 0$. From the columns `coef` and `se` of `alone.fits`, compute its pooled hazard
# ratio, and set `answer_1` to it. Which cohort gains weight?

# %% tags=["starter"]
answer_1 = None

# %% tags=["solution"]
precision = alone.fits["se"] ** -2
answer_1 = np.exp((precision * alone.fits["coef"]).sum() / precision.sum())
page.say(f"Fixed effect: {answer_1:.2f}. Random effects: {alone.estimate.value:.2f}.")

# %% [markdown] tags=["solution"]
# The cohort with the smallest standard error gains, because $\tau^2$ adds the same amount to every
# variance and so evens out the weights. If $\tau^2$ was estimated as 0, the two models agree.

# %% tags=["check"]
fitted = alone.fits.dropna(subset="coef")
fixed = np.average(fitted["coef"], weights=fitted["se"] ** -2)
mistakes = {
    "That is the logarithm. Take its exponential.": fixed,
    "That is the random-effects ratio, whose weights include τ².": alone.estimate.value,
}
check(
    answer_1,
    close_to(np.exp(fixed), 0.006, mistakes),
    "Weight each log hazard ratio by 1 / se², and take the exponential of their mean.",
)

# %% [markdown]
# **2. Does one cohort carry the result?** Pool the glioma cohorts again with each left out in turn:
# `random_effects(coef, se).effect` is the pooled log hazard ratio. Set `answer_2` to the lowest
# hazard ratio that you get.

# %% tags=["starter"]
answer_2 = None

# %% tags=["solution"]
rest = {name: alone.fits.drop(name) for name in patients}
without = pd.Series({n: np.exp(random_effects(f["coef"], f["se"]).effect) for n, f in rest.items()})
answer_2 = without.min()
page.say(f"It falls furthest, to {answer_2:.2f}, without {plain(without.idxmin())}.")

# %% [markdown] tags=["solution"]
# This shows how much rests on one study. It is no licence to drop one: a cohort that is left out
# after its result is known biases the pooled ratio, whichever way it pointed.

# %% tags=["check"]
others = [{name: patients[name] for name in patients if name != out} for out in patients]
left_out = [hazard_ratios(kept).estimate.value for kept in others]
mistakes = {
    "That is the logarithm. Take its exponential.": np.log(min(left_out)),
    "That is the highest of them.": max(left_out),
}
check(
    answer_2,
    close_to(min(left_out), 0.006, mistakes),
    "Drop one row of `alone.fits` at a time, pool the rest, and take the lowest ratio.",
)

# %% [markdown]
# **3. How large a study?** With $d$ deaths, the log hazard ratio for one SD has a standard error of
# about $1/\sqrt d$. To be found four times in five, an effect must lie 2.8 standard errors from
# zero. How many deaths does one cohort need for a hazard ratio of 1.2? Set `answer_3`.

# %% tags=["starter"]
answer_3 = None

# %% tags=["solution"]
answer_3 = (2.8 / np.log(1.2)) ** 2
page.say(f"About {answer_3:.0f}. Our largest glioma cohort has {alone.fits['events'].max()}.")

# %% [markdown] tags=["solution"]
# A cohort with 40 deaths would find that effect about one time in five. So if it were real, most
# such cohorts would still "fail to replicate" it.

# %% tags=["check"]
mistakes = {
    "That is √d.": 2.8 / np.log(1.2),
    "Use the natural logarithm.": (2.8 / np.log10(1.2)) ** 2,
}
check(answer_3, close_to(events_needed(1.2), 3, mistakes), "Solve log(1.2) = 2.8 / √d for d.")

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("hartung2001", "venet2011", "zhang2014")
