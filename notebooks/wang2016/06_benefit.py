# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does any score predict benefit?
#
# Every paper in this book rests on one hope: that a tumour's genes can tell who will gain from
# radiotherapy. Predicting survival is not enough. A score must separate the irradiated *more* than
# it separates the others. We test that for Wang's classifier, for a model of our own, and for the
# two best-known scores in the field, RSI and GARD.
#
# The six tests were fixed in the book's plan before they were run, and anything else is marked
# *exploratory*. None of these patients was randomised, so we first see what that does to the data.

# %% [markdown] tags=["aims"]
# **You will learn** to recognise confounding by indication and immortal time in real records, to
# test an interaction over several cohorts, and to say what a negative result rules out.
#
# **You need** Cox models and interactions, from the chapter on glioblastoma. To test a score in
# your own patients, use the chapter on validation. **Time:** 50 minutes.

# %%
import numpy as np
import pandas as pd
import seaborn as sns

from radiobook import methods, report
from radiobook.methods import (
    TunedRidge,
    TunedSVC,
    from_landmark,
    power,
    standardised,
    weighted_score,
)
from radiobook.papers import wang2016 as wang
from radiobook.parameters import Data, Positive, Seed
from radiobook.report import Chapter, check, close_to, plots, style
from radiobook.validation import Estimate, interaction

# %% tags=["parameters"]
# The book's cohort in which Wang's classifier is tested.
glioblastomas: Data = "simulated-glioblastoma"
# The book's cohorts in which our ridge is tested.
cancers: Data = "tcga-brca"
# Expression of the book's cell lines on which the ridge is trained.
ridge_lines: Data = "nci60-u133a"
# Their radiation response: the area under the survival curve if they have it, and else SF2.
ridge_response: Data = "nci60-sf2"
# The book's table of patients with RSI and GARD.
gard_patients: Data = "simulated-gard"
# The ridge's test starts after this many months (ours).
landmark_months: Positive = 6.0
# Fixes the SVM's folds and the sham treatment.
seed: Seed = 0

# %%
page = Chapter("wang2016/06_benefit", globals())
data = wang.load_benefit_data(glioblastomas, cancers, ridge_lines, ridge_response, gard_patients)
page.badge(*data.sources)
page.real_results(*[("wang_benefit", name) for name in wang.BENEFIT_TESTS])
if page.simulated():
    page.say("For these tests, *does not hold* means not shown. Read each interval too.")
cohorts = data.cancer_cohorts

# %% [markdown]
# ## Who gets radiotherapy?
#
# Doctors give radiotherapy for a reason, its *indication*, and the reason often foretells the
# outcome. Where it is kept for advanced tumours, the irradiated do worse even if it helps them.
# Where it is withheld from the frail, they do better even if it does not. This is **confounding by
# indication**. In each cohort of The Cancer Genome Atlas (TCGA), we compare the arms as they stand,
# and then among patients of like age, grade and stage. Glioma is split in two, by grade.

# %%
known = ["age", "grade", "stage"]
later = {name: from_landmark(table, landmark_months) for name, table in cohorts.items()}
crude = {name: wang.treatment_ratio(table) for name, table in later.items()}
like_for_like = {name: wang.treatment_ratio(table, known) for name, table in later.items()}

# %% tags=["hide-input"]
caption = "The two arms. *Advanced* is stage III or IV, or else grade 3 or above."
page.table(wang.describe_arms(cohorts), "arms", caption, data=data.cancers)
ratios = {}
for name in cohorts:
    ratios |= {name: crude[name], f"{name}, adjusted": like_for_like[name]}
colours = [style.GREY, style.BLUE] * len(cohorts)
page.figure(
    report.plot_hazard_ratios(ratios, "Hazard ratio, irradiated against not", colours),
    f"Death from month {landmark_months:g} on, with 95% intervals. Exploratory, and **not** the "
    "effect of radiotherapy: adjustment removes only the reasons that were written down.",
    alt="Forest plot of radiotherapy's hazard ratio in each cohort, crude and adjusted.",
    data=data.cancers,
)
worse, better = (sum(r.low > 1 for r in crude.values()), sum(r.high < 1 for r in crude.values()))
page.say(f"""Taken at face value, radiotherapy shortens life in {worse} of these cohorts, lengthens
    it in {better}, and makes no clear difference in {len(cohorts) - worse - better}.""")

# %% [markdown]
# ## Immortal time
#
# TCGA's clock starts at diagnosis, and radiotherapy comes after surgery and often chemotherapy. A
# patient recorded as irradiated cannot have died during that wait. The shipped breast cohort
# records how long it was.
#
# To see what the wait alone can do, we invent a **sham treatment** for the real patients above. A
# coin picks half of them, and each is given a starting day from the breast cohort. Those still
# followed on that day count as treated. Nothing is done to anyone, so the true hazard ratio is 1.
# We compare the arms from diagnosis, and from a **landmark**, with only those who reached it.

# %%
waits = data.breast.data["first_fraction_day"].dropna() * 12 / 365.25
everyone = pd.concat(cohorts.values())[["time", "event"]]
rng, shape = np.random.default_rng(seed), (len(everyone), 200)  # 200 sham studies
start = np.where(rng.random(shape) < 0.5, rng.choice(waits, shape), np.inf)
treated = start < everyone[["time"]].to_numpy()
reached = (everyone["time"] > landmark_months).to_numpy()


def sham_ratio(arms, rows=slice(None)):
    fits = methods.cox_screen(arms[rows], everyone["time"].iloc[rows], everyone["event"].iloc[rows])
    return Estimate.of_draws(np.exp(fits["coef"]))


shams = {
    "from diagnosis": sham_ratio(treated),
    "from the landmark, ever treated": sham_ratio(treated, reached),
    "from the landmark, treated by then": sham_ratio(start <= landmark_months, reached),
}

# %% tags=["hide-input"]
real = {"title": "Real waits", "xlabel": "Months to radiotherapy", "ylabel": "Patients"}
left, right = plots.side_by_side(real, {"title": "Simulated treatment"})
plots.guide(sns.histplot(waits.clip(upper=18), binwidth=1, ax=left), x=landmark_months)
labels = {name.replace(", ", ",\n"): ratio for name, ratio in shams.items()}
plots.intervals(right, labels, "Hazard ratio of the sham", reference=1)
page.figure(
    left,
    "Left: real waits in breast cancer, cut at 18 months, and the landmark. Right: the invented "
    "treatment, with the middle 95% of its 200 runs. Exploratory.",
    alt="A histogram of waiting times, and the sham's hazard ratio under three analyses.",
    data=[data.breast, *data.cancers],
)
naive, ever, by_then = (ratio.value for ratio in shams.values())
page.say(f"""The median wait of {len(waits)} patients is {waits.median():.1f} months. From
    diagnosis, a treatment that does nothing has a hazard ratio of **{naive:.2f}**. The landmark
    brings that to {ever:.2f}. Counting as treated only those who had started by then gives
    {by_then:.2f}. Our tables of the other cancers do not say when treatment began, so below we must
    use the second analysis. Their waits may well be shorter than in breast cancer.""")

# %% [markdown]
# ## Four scores
#
# No score is fitted to these patients' outcomes, and each is turned so that **higher means more
# resistant**.
#
# **Wang's classifier** is the SVM of the glioblastoma chapter. Its test is in the cohort of Ducray
# and colleagues, where the other arm had chemotherapy first and may have been irradiated later.
# The plan standardises genes within each cohort, and we use the SVM's score, not its class.
#
# **Our ridge** learns radiation response from cell lines, on the genes that they share with TCGA.

# %%
lines, tumours = data.wang_predictors
is_sensitive, donor = data.nci60.panel.y < 0.4, data.nci60.panel.donor
svm = TunedSVC(seed=seed).fit(standardised(lines), is_sensitive, donor)
ducray = data.glioblastomas.clinical.assign(score=-svm.decision_function(standardised(tumours)))

profiles, panel = data.cancers[0].data, data.ridge_panel
shared = panel.X.columns.intersection(profiles.columns)
weights = pd.Series(TunedRidge().fit(panel.X[shared], panel.y).weights_, shared)
scored = {
    name: table.assign(score=weighted_score(profiles.loc[table.index], weights))
    for name, table in cohorts.items()
}

# %% [markdown]
# **RSI**, the radiosensitivity index, is a formula on ten genes that stands in for SF2. **GARD**,
# the genomic-adjusted radiation dose, joins it to the patient's $n$ fractions of $d$ Gy:
#
# $$\text{GARD} = n d\,(\alpha + \beta d),$$
#
# $$\alpha = -\tfrac{1}{2} \ln \text{RSI} - 2\beta, \quad \beta = 0.05.$$
#
# Scott and colleagues (2021) published both for 1,615 patients, with the outcomes, which is what
# makes this check possible. An unirradiated patient's GARD uses a notional, standard dose.
#
# ## Six tests
#
# Each cohort and arm has its own baseline hazard, so patients are compared only with others of the
# same cancer and treatment. With the score $z$ in standard deviations, and RT 1 for the irradiated,
#
# $$h(t) = h_{\text{cohort, arm}}(t)\; e^{\beta_1 z + \beta_2 z\,\text{RT}}.$$
#
# If resistant tumours gain less from radiotherapy, the **interaction** $e^{\beta_2}$ is above 1.
# Six tests give chance six tries, so we use **Holm's correction**: multiply the smallest p-value by
# six, the next by five, and so on, and let none fall below the one before.

# %%
studies = {"Wang's classifier": {"glioblastoma": ducray}, "our ridge": scored}
scott = data.scott.data.assign(RSI=lambda rows: rows["rsi"], GARD=lambda rows: -rows["gard"])
for score in ("RSI", "GARD"):
    for endpoint, rows in scott.assign(score=scott[score]).groupby("endpoint"):
        studies[f"{score}, {endpoint}"] = dict(list(rows.groupby("cohort")))
starts = {"our ridge": landmark_months}
tests = {
    name: interaction(tables, "radiotherapy", landmark=starts.get(name))
    for name, tables in studies.items()
}

p = pd.Series({name: test.p for name, test in tests.items()}).sort_values()
holm = (p * np.arange(len(p), 0, -1)).cummax().clip(upper=1)
supported = [name for name in tests if holm[name] <= 0.05 and tests[name].estimate.value > 1]

# %% tags=["hide-input"]
page.say(f"""The SVM has {lines.shape[1]} of Wang's 20 predictors. The ridge has {len(shared):,}
    genes, and was trained on {len(panel.y)} lines.""")
page.figure(
    report.plot_hazard_ratios(
        {name: test.estimate for name, test in tests.items()}, "Interaction (expected: above 1)"
    ),
    "The six interactions for one standard deviation, with uncorrected 95% intervals.",
    alt="Forest plot of the interaction of each score with radiotherapy.",
)
by_arm = pd.concat({name: test.table for name, test in tests.items()}, names=["score"])
caption = "Each score's hazard ratio within each arm. The interaction is the second over the first."
page.table(by_arm.drop(columns="se"), "by_arm", caption)

# %% [markdown]
# ### What could have been found?
#
# An interaction is a difference between two noisy slopes, and the smaller arm sets its precision.
# We give the smallest one that each test would find four times in five. Under Holm's correction
# the first finding must pass a threshold of 0.05 / 6, which asks for more.

# %%
se = pd.Series({name: test.table.at["interaction", "se"] for name, test in tests.items()})
reach = pd.DataFrame({"p": p, "Holm's p": holm}).loc[se.index]
reach["detectable alone"] = np.exp(power.standard_errors_needed() * se)
reach["detectable among six"] = np.exp(power.standard_errors_needed(alpha=0.05 / 6) * se)
page.table(reach.rename_axis("score"), "power", "The six tests, and their power.")

# %% [markdown]
# ### Other ways to ask
#
# The plan also adjusts for age, grade and stage, which Scott's table lacks, and drops the landmark.
# We add two exploratory analyses. One classifies each glioblastoma alone, by ranks within its own
# sample, as the glioblastoma chapter does.
#
# The other is owed to Scott and colleagues, whose analysis is not ours. They keep GARD in its own
# units, use every cohort, and stratify by cohort. They report a hazard ratio among the irradiated
# of 0.98 a unit for recurrence and 0.97 for death, and an interaction for death with p = 0.011. We
# have not seen their code, so we fit the interaction in two ways. With a baseline for each cohort,
# radiotherapy must have one effect in all of them. If it does not, and the cohorts differ in GARD,
# the product term takes up the misfit. A baseline for each cohort and arm avoids that.

# %%
line_ranks, tumour_ranks = data.wang_ranks
alone = -TunedSVC(seed=seed).fit(line_ranks, is_sensitive, donor).decision_function(tumour_ranks)
variants = {
    f"{name}, adjusted": interaction(
        studies[name], "radiotherapy", "score", known, starts.get(name)
    )
    for name in ("Wang's classifier", "our ridge")
}
variants["our ridge, no landmark"] = interaction(scored, "radiotherapy")
one_by_one = "Wang's classifier, each patient alone"
variants[one_by_one] = interaction({"glioblastoma": ducray.assign(score=alone)}, "radiotherapy")

theirs = {}
product = scott["gard"] * scott["radiotherapy"]
arm = scott["cohort"] + scott["radiotherapy"].astype(str)
for endpoint, rows in scott.assign(product=product, arm=arm).groupby("endpoint"):
    for name, (patients, terms, stratum) in {
        "among the irradiated": (rows.query("radiotherapy == 1"), ["gard"], "cohort"),
        "interaction, by cohort": (rows, ["gard", "radiotherapy", "product"], "cohort"),
        "interaction, by cohort and arm": (rows, ["gard", "product"], "arm"),
    }.items():
        model = methods.fit_cox(patients, terms, stratum=stratum)
        theirs[f"{endpoint}, {name}"] = model.table.loc[terms[-1]]

# %% tags=["hide-input"]
others = pd.DataFrame({name: test.table.loc["interaction"] for name, test in variants.items()}).T
in_arms = pd.DataFrame({name: test.table["hr"].iloc[:2] for name, test in variants.items()}).T
others = in_arms.join(others[["hr", "low", "high", "p"]]).rename(columns={"hr": "interaction"})
caption = "The ratio in each arm, and the interaction with its interval and uncorrected p."
page.table(others.rename_axis("analysis"), "variants", caption)
authors = pd.DataFrame(theirs).T[["hazard_ratio", "low", "high", "p"]].rename_axis("analysis")
caption = "Exploratory: ratios for one unit of GARD. Here the expected direction is *below* 1."
page.table(authors, "gard_in_units", caption, data=data.scott)
shared_base, own_base = (theirs[f"survival, interaction, by cohort{x}"] for x in ("", " and arm"))
if (shared_base["hazard_ratio"] > 1) != (own_base["hazard_ratio"] > 1):
    page.say(f"""For death, the interaction changes direction with the baseline: it is
        {shared_base["hazard_ratio"]:.3f} ({report.p_text(shared_base["p"])}) by cohort, and
        {own_base["hazard_ratio"]:.3f} ({report.p_text(own_base["p"])}) by cohort and arm. So these
        patients do not settle it either way.""")

# %% [markdown]
# ## Does it hold?
#
# A test that finds nothing rules out only what lies outside its interval. And one that finds
# something has not proved benefit: if doctors chose the arms by something that the score also
# tracks, an interaction can appear with no help from radiation. A randomised trial settles that.

# %% tags=["hide-input"]
planned = data.as_planned and landmark_months == 6
page.say(wang.benefit_text(tests, holm, supported, data, planned))
wang.record_benefit(page, data, tests, variants, holm, supported, planned, {one_by_one})
for name, row in theirs.items():
    text, note = "Hazard ratio for a unit of GARD, over all cohorts", "Exploratory. "
    about = {"text": text, "note": note + report.p_text(row["p"]), "data": data.scott}
    page.claim("wang_benefit_gard", report.hazard_ratio(row), variant=name, **about)
page.ledger()

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - In routine records, the gap between the arms mixes what a treatment does with why it was given
#   and how long one had to live to get it.
# - A landmark removes immortal time only for treatment that had begun by then.
# - A score that predicts survival among the irradiated may be merely prognostic. Benefit is an
#   interaction, and needs many events in *both* arms.
# - "Not shown" is not "shown to be absent". Give the interval, and what could have been found.

# %% [markdown]
# ## Exercises
#
# ### 1. A helpful treatment that looks harmful
#
# In the starter, treatment cuts everyone's hazard to 0.7, but it goes mostly to advanced tumours.
# Use `wang.treatment_ratio` on `clinic`, alone and then with `["advanced"]`. Set `answer_1` to the
# two estimates' `.value`, in that order.

# %% tags=["starter"]
draw = np.random.default_rng(0)
clinic = pd.DataFrame({"advanced": draw.integers(2, size=600), "event": 1})
clinic["radiotherapy"] = draw.binomial(1, 0.15 + 0.7 * clinic["advanced"])
clinic["time"] = draw.exponential(60 / 4 ** clinic["advanced"] / 0.7 ** clinic["radiotherapy"])
answer_1 = None

# %% tags=["solution"]
draw = np.random.default_rng(0)
clinic = pd.DataFrame({"advanced": draw.integers(2, size=600), "event": 1})
clinic["radiotherapy"] = draw.binomial(1, 0.15 + 0.7 * clinic["advanced"])
clinic["time"] = draw.exponential(60 / 4 ** clinic["advanced"] / 0.7 ** clinic["radiotherapy"])
answer_1 = [wang.treatment_ratio(clinic, adjust).value for adjust in ([], ["advanced"])]
page.say(f"As the arms stand, HR {answer_1[0]:.2f}. Like for like, HR {answer_1[1]:.2f}.")

# %% [markdown] tags=["solution"]
# Adjustment works here because the one reason for treating was recorded exactly. In a clinic there
# are many, such as a close surgical margin or a frail patient, and most never reach the table.

# %% tags=["check"]
crude_and_adjusted = [wang.treatment_ratio(clinic, by).value for by in ([], ["advanced"])]
mistakes = {"Give the ratios, not their logarithms.": np.log(crude_and_adjusted)}
check(
    answer_1,
    close_to(crude_and_adjusted, 0.006, mistakes),
    "Call `wang.treatment_ratio` on `clinic` twice: alone, and adjusted for `advanced`.",
)

# %% [markdown]
# ### 2. How large a study?
#
# If a share $s$ of patients is irradiated, the interaction of a standardised score has the variance
# term $s(1 - s)$. Use `power.events_needed(hazard_ratio, variance)` to find the deaths needed to
# detect an interaction of 1.2, with half irradiated and with nine in ten. Set `answer_2` to both.

# %% tags=["starter"]
answer_2 = None

# %% tags=["solution"]
answer_2 = [power.events_needed(1.2, share * (1 - share)) for share in (0.5, 0.9)]
page.say(f"""With equal arms, {answer_2[0]:,} deaths. With nine in ten, {answer_2[1]:,}. A
    prognostic effect of that size needs only {power.events_needed(1.2)}.""")

# %% [markdown] tags=["solution"]
# At best an interaction needs four times the events of a main effect. Compare these numbers with
# the events in the table of arms above.

# %% tags=["check"]
mistakes = {"Give s(1 - s), not s.": [power.events_needed(1.2, share) for share in (0.5, 0.9)]}
check(
    answer_2,
    close_to([power.events_needed(1.2, term) for term in (0.25, 0.09)], 1, mistakes, rtol=0.005),
    "The variance terms are 0.5 × 0.5 and 0.9 × 0.1.",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("anderson1983", "ballman2015", "holm1979", "scott2017", "scott2021", "wang2016")
