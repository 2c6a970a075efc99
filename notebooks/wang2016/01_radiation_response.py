# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Which genes respond to radiation?
#
# A microarray, or **array**, measures over twenty thousand transcripts, and only sixty cell lines
# have a known radiosensitivity. Wang and colleagues narrowed the field first. They reasoned that a
# gene which *reacts* to radiation is a good candidate for *predicting* who is sensitive to it.
#
# They took 1,086 arrays of B cells (white blood cells, grown from many donors), made before
# irradiation and 2 and 6 hours after it, and reported 1,244 probe sets that change. A few measure
# **long non-coding RNAs** (lncRNAs): transcripts of over 200 bases that make no protein. This
# chapter repeats that screen.

# %% [markdown] tags=["aims"]
# **You will learn** how quantile normalisation makes arrays comparable, how ANOVA and Tukey's test
# find changes over time, why a fold change is added, and how many hits chance alone would give.
#
# **You need** the t-test, p-values and logarithms. **Time:** 35 minutes.

# %%
from typing import Optional

import numpy as np
import pandas as pd
import seaborn as sns

from radiobook import counted, datasets
from radiobook.methods import (
    anova_tukey,
    over_representation,
    quantile_normalise,
    upstream_regulators,
)
from radiobook.papers.wang2016 import annotate, load_time_course, scarcity_warning, wang_probes
from radiobook.parameters import Count, Data, Fraction, Level, Positive, Scale, Seed
from radiobook.report import Chapter, check, close_to, plain, plot_enrichment, plots, style
from radiobook.validation import Estimate, permutation_p, shuffled_null

# %% tags=["parameters"]
# Expression before and after irradiation.
expression: Data = "simulated-irradiation"
# A table of samples with a column "hours". None takes it from the same dataset.
design: Optional[Data] = None
# The sheet to read, if a workbook leaves it in doubt. Join several names with commas.
sheet: Optional[str] = None
# The scale of the expression values, if the file leaves it in doubt.
scale: Optional[Scale] = None
# Test each probe set, or each gene. Use "gene" for an array other than HG-U133A.
level: Level = "probe"
# The times to compare, in hours. The earliest is the baseline (the paper's).
hours: list[float] = [0, 2, 6]
# The ANOVA and Tukey's test must both give a p-value below this (the paper's).
alpha: Fraction = 0.0001
# The smallest fold change, up or down, that counts (the paper's).
fold_change: Positive = 1.3
# Collections of pathways: go-bp, reactome, hallmark or GMT files. The first gives the main result.
pathways: list[Data] = ["go-bp"]
# Regulators and their known targets, such as dorothea.
regulons: Optional[Data] = None
# Times to repeat the screen with the hours shuffled (ours).
shuffles: Count = 39
# Seed of the shuffles.
seed: Seed = 0

# %% [markdown]
# ## The arrays
#
# A **probe set** is a group of spots on the array that together measure one transcript. A gene may
# have several. Values are log2 intensities, so a difference of 1 is a doubling.

# %%
page = Chapter("wang2016/01_radiation_response", globals())
arrays, times = load_time_course(expression, design, hours, level, sheet=sheet, scale=scale)
collections = [datasets.gene_sets(source) for source in pathways]
targets = [] if regulons is None else [datasets.regulons(regulons, sheet=sheet)]
page.badge(*collections, *targets)
page.badge(arrays, times)
page.real_results("wang_probes_union", "wang_p53_pathway_rank")

hour_of = times.data["hours"]
baseline, *later = sorted(set(hours))
compared = hour_of.isin(hours)

# %% tags=["hide-input"]
unit = "probe set" if level == "probe" else "gene"
replicates = hour_of[compared].value_counts().sort_index()
sizes = ", ".join(f"{counted(n, 'array')} at {hour:g} h" for hour, n in replicates.items())
page.say(f"We compare {counted(arrays.data.shape[1], unit)} on {sizes}.")
if not compared.all():
    page.say(f"""The series has {len(hour_of)} arrays at {hour_of.nunique()} times in all. We
        normalise and draw them all, but only those {compared.sum()} enter the tests.""")
if warning := scarcity_warning(hour_of[compared]):
    page.say(warning)
if arrays.name == "irradiation-molt4":
    page.say("""These are not the paper's arrays. They follow one leukaemia line, MOLT-4, after
        5 Gy (Barenco et al. 2006). The paper's come from hundreds of people.""")

# %% [markdown]
# ## Quantile normalisation
#
# One array may be brighter than another for dull reasons: more RNA, a shorter wash. That
# shifts every gene at once. **Quantile normalisation** assumes that most genes do not change, and
# gives all arrays the same distribution. Sort each of the $n$ arrays, and replace its $r$-th
# smallest value by the average $r$-th smallest value:
#
# $$x'_{(r)} = \frac{1}{n} \sum_{s=1}^{n} x_{s,(r)}.$$
#
# Within an array, the order of the genes stays as it was.

# %%
normalised = quantile_normalise(arrays.data)

# %% tags=["hide-input"]
some = np.unique(np.linspace(0, len(normalised) - 1, 21).astype(int))
panels = plots.side_by_side({"title": "Before"}, {"title": "After"}, height=3, sharey=True)
for ax, table in zip(panels, [arrays.data, normalised], strict=True):
    look = {"patch_artist": True, "boxprops": {"fc": style.SKY}, "medianprops": {"c": "black"}}
    ax.boxplot(table.iloc[some].to_numpy().T, whis=(5, 95), showfliers=False, widths=0.8, **look)
    ax.set(xlabel="Arrays", ylabel="Expression (log2)", xticks=[])
page.figure(
    ax,
    f"{len(some)} of the {len(normalised):,} arrays, before and after normalisation. Whiskers span "
    "the 5th to 95th percentile.",
    alt="Box plots of expression in each array. After normalisation the boxes line up.",
)
if normalised.shape[1] < 1000:
    page.say(f"""**With only {counted(normalised.shape[1], unit)}, take care.** If they were picked
        for responding, most may change, and normalisation will then hide or invent changes.""")

# %% [markdown]
# ## Three hurdles
#
# **Did anything change?** The analysis of variance (ANOVA) compares the spread *between* the $k$
# time points with the spread *within* them. With $n_t$ of the $N$ arrays at time $t$, their
# mean $\bar x_t$ and the overall mean $\bar x$,
#
# $$F = \frac{\sum_t n_t (\bar x_t - \bar x)^2 / (k - 1)}{s^2}, \qquad
# s^2 = \frac{\sum_t \sum_i (x_{ti} - \bar x_t)^2}{N - k}.$$
#
# **When did it change?** A t-test for each pair of times would give chance several tries.
# **Tukey's honest significant difference** allows for that. It judges each difference against the
# *largest* gap that chance would open among $k$ means:
#
# $$q = \frac{|\bar x_a - \bar x_b|}{\sqrt{s^2 (1/n_a + 1/n_b) / 2}}.$$
#
# **Is the change large enough to matter?** With hundreds of arrays even a trivial change is
# significant. So the paper also asks for a **fold change**, the ratio of the two levels, of 1.3:
# $|\bar x_a - \bar x_b| \ge \log_2 1.3$.
#
# The paper's abstract gives the threshold as $P < 0.001$, and its methods as $P < 0.0001$. The
# default follows the methods. The `public` edition has only three arrays at each time, and takes
# the abstract's value.

# %%
tested = normalised if compared.all() else normalised[compared]
tests = anova_tukey(tested, hour_of[compared])
changed = tests.changed(alpha, fold_change)  # probe sets by later times: True or False
responders = changed.index[changed.any(axis=1)]

# %% tags=["hide-input"]
change = tests.difference.xs(baseline, axis=1, level="earlier")
tukey_p = tests.tukey_p.xs(baseline, axis=1, level="earlier")
if tests.df:
    height = -np.log10(tukey_p.clip(lower=1e-300))
    look = {"palette": {False: style.GREY, True: style.RED}, "s": 6, "lw": 0, "legend": False}
    titles = [{"title": f"{hour:g} h: {changed[hour].sum():,} changed"} for hour in later]
    panels = plots.side_by_side(*titles, width=max(8, 2 * len(later)), sharex=True, sharey=True)
    for ax, hour in zip(panels, later, strict=True):
        sns.scatterplot(x=change[hour], y=height[hour], hue=changed[hour], ax=ax, **look)
        ax.set(xlabel=f"Change from {baseline:g} h (log2)", ylabel="−log₁₀ p (Tukey)")
        plots.guide(ax, x=np.log2(fold_change), y=-np.log10(max(alpha, 1e-300)))
        plots.guide(ax, x=-np.log2(fold_change))
    page.figure(
        ax,
        f"Volcano plots: each dot is a {unit}, and higher is more significant. Those in the upper "
        f"corners, beyond p = {alpha:g} and a {fold_change:g}-fold change, are red if they also "
        "pass the ANOVA." + (" Heights stop at 300." if tukey_p.min(axis=None) < 1e-300 else ""),
        alt=f"Significance against size of change, with {len(responders):,} responders in red.",
    )
    significant = tests.changed(alpha, 1).any(axis=1).sum()
    page.say(f"""The ANOVA passes {counted((tests.p < alpha).sum(), unit)}. Tukey's test against
        {baseline:g} h keeps {significant:,}, and the fold change keeps **{len(responders):,}**. We
        call these the responders.""")
else:
    largest = change.abs().max(axis=1).sort_values(ascending=False, kind="stable")
    page.say(f"""Without replicates only the third hurdle can be tried. A change of
        {fold_change:g}-fold or more is seen in
        {counted((largest >= abs(np.log2(fold_change))).sum(), unit)}, and any may be noise.""")
    untested = change.loc[largest.index].rename(columns="log2 change {:g} h".format)
    page.table(untested.rename_axis(level), "changes", "Untested changes, largest first.", show=20)

# %% [markdown]
# ## Genes and lncRNAs
#
# The array was designed for protein-coding genes, but some probe sets turned out to match lncRNAs.
# The paper took its list from another study. We count a probe set as a lncRNA if it is one of the
# seven that the paper names, or if HGNC, the registry of human gene names, types its gene as one.

# %%
annotation = annotate(normalised.columns)
lncrna_changed = changed[annotation["lncrna"]].sum()

# %% tags=["hide-input"]
results = annotation.assign(**{"ANOVA p": tests.p})
for hour in later:
    results[f"log2 change {hour:g} h"], results[f"Tukey p {hour:g} h"] = change[hour], tukey_p[hour]
strongest = tests.f[responders].sort_values(ascending=False, kind="stable").index
caption = "The responders, largest F first."
if (tests.p[responders] == 0).any():
    caption += " A p-value of 0 is one too small for the computer to hold."
page.table(results.loc[strongest].rename_axis(level), "responders", caption, show=12)
page.genes(strongest)

if len(responders):
    titles = [{"title": plots.literal(annotation["gene"][p] or p)} for p in strongest[:4]]
    panels = plots.side_by_side(*titles, width=8.5, height=2.6)
    for ax, probe in zip(panels, strongest, strict=False):
        course = {"x": hour_of, "y": normalised[probe], "ax": ax}
        sns.scatterplot(**course, color=style.GREY, s=10, alpha=0.5, lw=0)
        sns.lineplot(**course, color=style.RED, errorbar=None)
        ax.set(xlabel="Time (h)", ylabel="Expression (log2)" if ax is panels[0] else "")
    page.figure(
        ax,
        f"The responders with the largest F, in all {len(hour_of):,} arrays. Each dot is an array, "
        "and the line joins the means.",
        alt="Expression against time after irradiation for the strongest responders.",
    )

paper_lncrnas = wang_probes().query("lncrna")
named = results.index.isin(paper_lncrnas.index) | (
    results["gene"].isin(set(paper_lncrnas["gene"]) - {""}) & results["lncrna"]
)
theirs = paper_lncrnas.index.intersection(results.index)
sisters = results.index[named].difference(theirs)
lncrnas = annotation.index[annotation["lncrna"]]
groups = {
    f"lncRNA {unit}s": lncrnas,
    "the probe sets that the paper names": theirs,
    f"other {unit}s for the paper's lncRNAs": sisters,
}
tally = [
    f"- Of {name}: {members.isin(responders).sum()} of {len(members):,}."
    for name, members in groups.items()
    if len(members)
]
page.say("How many pass the screen?\n\n" + "\n".join(tally) if tally else "No lncRNA is measured.")
if named.any():
    shown = results[named].drop(columns="lncrna").rename_axis(level)
    page.table(shown, "paper_lncrnas", "The paper's lncRNAs in these arrays.")

# %% [markdown]
# ## What do the responders do?
#
# Radiation breaks DNA. The break activates the protein p53 (its gene is *TP53*), which switches on
# genes that halt division, repair the damage or kill the cell. In cells with working p53 a sound
# screen should find this pathway, and the paper ranks it first.
#
# The authors used Ingenuity, a commercial service. We test **over-representation** in open gene
# sets: do the responders hold more of a set than a random list of measured genes would? Like the
# paper, we leave the lncRNAs out of this step. Many sets are tested, so each gets a **false
# discovery rate** (FDR): the share of chance findings to expect if we accept that set and all that
# rank above it.

# %%
gene_of = annotation.query("not lncrna and gene != ''")["gene"]
measured, responding = set(gene_of), set(gene_of[gene_of.index.isin(responders)])

enriched = [
    (over_representation(responding, sets.data, measured), sets)
    for sets in collections
    if responding
]


# %% tags=["hide-input"]
def show_ranking(table, source, stem, pattern, subject):
    """Show an enrichment table, and return the rank of its first term that matches."""
    used = [arrays, times, source]
    table = table.assign(term=table["term"].str.replace("_", " "))
    page.figure(
        plot_enrichment(table, top=10),
        f"Enrichment of the responders in {plain(source.title)}.",
        alt=f"Bar chart of the ten smallest enrichment p-values in {source.name}.",
        data=used,
    )
    caption = (
        "The leading sets. *Overlap* counts their responders; *fold* is overlap over expected."
    )
    page.table(table, stem, caption, show=5, data=used)
    found = table[table["term"].str.contains(pattern, case=False) & (table["overlap"] > 0)]
    if found.empty:
        page.say(f"No responder belongs to {subject} in {plain(source.name)}.")
        return None
    rank, best = found.index[0] + 1, found.iloc[0]
    page.say(f"""The set "{plain(best["term"])}" ranks **{rank}** of {len(table):,}, with a false
        discovery rate of {best["fdr"]:.2g}.""")
    return rank


pathway_ranks = [
    show_ranking(table, sets, f"pathways_{number}", "p53", "a p53 pathway")
    for number, (table, sets) in enumerate(enriched, 1)
]
if not responding:
    page.say("No responder is a known gene, so there are no pathways or regulators to rank.")
elif "pathway" in arrays.truth:
    page.say(f"""The simulation planted responders in "{arrays.truth["pathway"]}". Finding it
        checks the method, and says nothing about cells.""")

# %% [markdown]
# ### Upstream regulators
#
# p53 is activated as a protein, so its own transcript need not rise. We can still see its
# footprint, by testing the known *targets* of each regulator as a gene set. The score $z$ is
# positive if the targets moved the way an active regulator would push them.

# %%
if targets and responding:
    effect = change.where(changed).mean(axis=1).dropna().groupby(gene_of).mean()
    regulators = upstream_regulators(responding, targets[0].data, measured, effect)

# %% tags=["hide-input"]
regulator_rank = None
if targets and responding:
    regulator_rank = show_ranking(regulators, targets[0], "regulators", "^TP53$", "TP53's targets")
elif not targets:
    page.say("No regulons were given, so this step is left out. `--edition public` adds DoRothEA.")

# %% [markdown]
# ## Does it hold?
#
# Tukey's test corrects for the pairs of times, but not for the thousands of probe sets. To see how
# many responders chance gives, we shuffle the hours among the arrays and run the screen again.


# %%
def count_responders(shuffled_hours):
    hits = anova_tukey(tested, shuffled_hours).changed(alpha, fold_change)
    return hits.any(axis=1).sum()


by_chance = shuffled_null(count_responders, hour_of[compared], shuffles, seed)

# %% tags=["hide-input"]
p = permutation_p(len(responders), by_chance)
if tests.df:
    page.say(f"""Over {counted(shuffles, "shuffle")} of the hours, the median number of responders
        is {np.median(by_chance):,g}, and the largest is {by_chance.max():,}. The real hours give
        {len(responders):,}, which is **{"more" if p <= 0.05 else "not clearly more"} than chance**
        (p = {p:.2g}; this many shuffles cannot give less than {1 / (shuffles + 1):.2g}).""")
else:
    page.say("Without replicates there is no screen to repeat.")
if "change" in arrays.truth and level == "probe":
    planted = arrays.truth["change"].reindex(columns=later).abs().max(axis=1)
    large = planted.index[planted >= abs(np.log2(fold_change))]
    page.say(f"""The simulation lets us mark the answer. The screen found
        {large.isin(responders).sum():,} of the {len(large):,} probe sets with a planted change of
        at least {fold_change:g}-fold. Responders with no planted change at all:
        {(~responders.isin(planted.index)).sum()}.""")

# %% [markdown]
# The ANOVA treats the arrays as independent. When the same cell lines are measured at every time,
# a paired test would be more powerful; we follow the paper, which describes no pairing.
#
# A deeper question remains. This screen finds genes that respond *on average*. The paper goes on
# to use their levels in *unirradiated* cells to tell sensitive from resistant. One does not imply
# the other, and the next chapters have to earn that step.
#
# ## Published beside reproduced
#
# The length of such a list depends on the number of arrays as much as on biology. We give a
# verdict only for a study of about the paper's size.

# %% tags=["hide-input"]
similar = 543 <= compared.sum() <= 2172 and [baseline, *later] == [0, 2, 6]
study = f"{compared.sum():,} arrays and P < {alpha:g}; the paper has 1,086 and P < 0.0001."
found = {"wang_probes_union": len(responders)}
for hour in later:
    found[f"wang_probes_{hour:g}h"] = changed[hour].sum()
    found[f"wang_lncrna_{hour:g}h"] = lncrna_changed[hour]
for name in ("probes_2h", "lncrna_2h", "probes_6h", "lncrna_6h", "probes_union"):
    if tests.df and f"wang_{name}" in found:
        page.claim(f"wang_{name}", found[f"wang_{name}"], comparable=similar, note=study)
    else:
        why = "This time was not compared." if tests.df else "No time has replicates."
        page.untested(f"wang_{name}", note=why)
if tests.df:
    page.claim("wang_probes_union", Estimate.of_draws(by_chance), "shuffled")

for number, (rank, (_, sets)) in enumerate(zip(pathway_ranks, enriched, strict=True)):
    note = f"The best set named for p53 in {sets.name}, in place of Ingenuity's pathways."
    note = note if rank else f"No responder is in a set named for p53 in {sets.name}."
    about = {"comparable": similar, "note": note, "data": [arrays, times, sets]}
    page.claim("wang_p53_pathway_rank", rank, variant=sets.name if number else "", **about)
if not enriched:
    note = "No pathways were given." if responding else "No known gene responded."
    page.untested("wang_p53_pathway_rank", note=note)
if regulator_rank:
    note = f"Targets from {targets[0].name}, in place of Ingenuity's."
    about = {"comparable": similar, "note": note, "data": [arrays, times, *targets]}
    page.claim("wang_tp53_regulator_rank", regulator_rank, **about)
else:
    note = "No target of TP53 responded." if targets else "Needs regulons: use the public edition."
    page.untested("wang_tp53_regulator_rank", note=note)
page.ledger()

# %% [markdown] tags=["takeaways"]
# ## Takeaways
#
# - The ANOVA asks whether a gene changes, Tukey's test asks when, and the fold change asks how
#   much.
# - In a large study the fold change tends to decide the list. In a small one the p-value does.
# - Shuffle the labels to learn how long a list chance would give.
# - A gene that responds to radiation need not predict who is sensitive to it.

# %% [markdown]
# ## Exercises
#
# ### 1. Which hurdle matters?
#
# Predict which lengthens the list more: a ten times looser `alpha`, or no fold-change filter (a
# fold change of 1). Then use `tests.changed` to count the probe sets that change at any time under
# each, and set `answer_1` to the two counts, in that order.

# %% tags=["starter"]
answer_1 = None

# %% tags=["solution"]
answer_1 = [
    tests.changed(10 * alpha, fold_change).any(axis=1).sum(),
    tests.changed(alpha, 1).any(axis=1).sum(),
]
page.say(
    f"From {len(responders):,}: a looser alpha gives {answer_1[0]:,}; no filter, {answer_1[1]:,}."
)

# %% [markdown] tags=["solution"]
# The standard error shrinks as $1/\sqrt{n}$. With hundreds of arrays, any 1.3-fold change is
# already significant, so `alpha` hardly matters. With three, only large changes reach significance,
# so the filter hardly matters.

# %% tags=["check"]
loosened = [tests.changed(10 * alpha, fold_change), tests.changed(alpha, 1)]
mistakes = {"Count a probe set once, however often it changes.": np.sum(loosened, axis=(1, 2))}
check(
    answer_1,
    close_to([each.any(axis=1).sum() for each in loosened], 0, mistakes),
    "Loosen one hurdle at a time: `10 * alpha` with `fold_change`, then `alpha` with 1.",
)

# %% [markdown]
# ### 2. When normalisation lies
#
# Suppose that a treatment halves 60 of 100 genes and leaves the other 40 alone. Normalise the two
# arrays of the starter, and set `answer_2` to the mean change, treated less control, of the 40
# untouched genes. What would you conclude if you did not know the truth?

# %% tags=["starter"]
control = np.random.default_rng(0).normal(8, 2, 100)
two_arrays = pd.DataFrame([control, control - (np.arange(100) < 60)], ["control", "treated"])
answer_2 = None

# %% tags=["solution"]
control = np.random.default_rng(0).normal(8, 2, 100)
two_arrays = pd.DataFrame([control, control - (np.arange(100) < 60)], ["control", "treated"])
answer_2 = quantile_normalise(two_arrays).diff().iloc[1, 60:].mean()
page.say(f"The untouched genes seem to change by {answer_2:+.2f}, or {2**answer_2:.2f}-fold.")

# %% [markdown] tags=["solution"]
# Normalisation forces the average change to zero, so genes that stood still appear to rise. It is
# safe only if most genes do not change, or if as many rise as fall.

# %% tags=["check"]
seeming = quantile_normalise(two_arrays).diff().to_numpy()[1]
mistakes = {
    "Those are the genes that were halved.": seeming[:60].mean(),
    "That is the true change, or the mean of all 100. Normalise, and keep the last 40.": 0,
}
check(
    answer_2,
    close_to(seeming[60:].mean(), 0.006, mistakes),
    "Normalise first, then subtract the rows. The untouched genes are the last 40 columns.",
)

# %% [markdown]
# ## References

# %% tags=["hide-input"]
page.references("barenco2006", "bolstad2003", "kramer1956", "wang2016")
