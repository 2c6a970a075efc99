# What students answer: for each chapter, a block for each exercise, and a line for each answer.
# After the answer, in Python, come words that the reply must have. "Correct." marks a right answer
# written another way. Every exercise needs at least two wrong ones.
foundations/01_radiosensitivity:
- |
  4.2  # Correct.
  survival(8, 0.3, 0.03) / survival(2, 0.3, 0.03) ** 4  # other way up
  4 * survival(2, 0.3, 0.03) / survival(8, 0.3, 0.03)  # to a power
  1.44  # logarithm
- |
  lambda v: [np.mean(np.delete(v, i)) for i in range(len(v))]  # Correct.
  lambda v: v * 0 + v.mean()  # its own mean
  lambda v: (v.sum() - v) / len(v)  # n - 1
foundations/02_validation:
- |
  "Steps D and B"  # Correct.
  ["b", "d"]  # Correct.
  "b"  # shuffled
  "bcd"  # shuffled
  "a and d"  # shuffled
- |
  [cross_validate(LinearRegression(), X[:, t], y, folds).score(r2) for t in strongest]  # Correct.
  [cross_validate(LinearRegression(), X[:, t], y, folds).value(r2) for t in strongest[::-1]]  # opposite order
  [LinearRegression().fit(X[:, t], y).score(X[:, t], y) for t in strongest]  # training R²
  [0.1, 0.2]  # Not yet
foundations/03_measurements:
- |
  np.sort(toy).mean(axis=0)[toy.argsort()]  # takes two
  np.sort(toy).mean(axis=0)  # Now put
  np.sort(toy, 0).mean(axis=1)[toy.argsort(0).argsort(0)]  # not a column
- |
  0.42  # Correct.
  1  # shares of the total
  2.4  # after by before
  -1.26  # logarithm
- |
  log_changes(lopsided).iloc[: len(truth) // 2].median()  # doubled
  log_changes(lopsided).median()  # second half
  0  # second half
zhang2014/01_select_genes:
- |
  (table["q"] > 0.1).sum()  # left out
  (table["q"] <= 0.01).sum()  # column q
- |
  lambda x, y, s0: np.sum(x * y) / np.sum(y**2) / (x.std() / y.std() / (len(y) - 2) ** 0.5 + s0)  # Centre
  lambda x, y, s0: (r := np.corrcoef(x, y)[0, 1]) * np.sqrt((len(y) - 2) / (1 - r**2))  # add s0
zhang2014/02_predict_sf2:
- |
  leaky.averaged().score(rmse)  # Correct.
  0.011  # Fit PLS
  cross_validate(PLS(17), noise, y, paper_folds).value(rmse)  # inside your folds
  rmse(y, PLS(17).fit(noise, y).predict(noise))  # training error
- |
  make_pipeline(SAMSelector(fdr=None, min_genes=50), PLS(2), LeastSquares())  # PLS(1)
  make_pipeline(PLS(1), LeastSquares())  # SAMSelector
- |
  rungs[1:] - rungs[0]  # middle step
  -np.diff(rungs)  # sign
  rungs  # 2 due, 3 given
zhang2014/03_survival:
- |
  0.42  # Correct.
  5 / 6 * 4 / 5 * 3 / 4  # not known to be alive
  2 / 6  # did not die
  1 / 4  # as long as
  41.7  # percentage
- |
  0.5  # same patients
  concordance(survival, noise.sum(axis=1))  # Fit on
  concordance(survival, -CoxRiskScore().fit(noise, survival).predict(noise))  # reverse
zhang2014/04_gene_function:
- |
  [fisher_exact([[8, 92], [392, n - 492]]).pvalue for n in (8000, 20000)]  # two-sided
  [fisher_exact([[8, 100], [400, n]], alternative="greater").pvalue for n in (8000, 20000)]  # twice
- |
  len(coexpression_links(followers, 0.5))  # Those are the links
  0  # Make the links
  25  # Make the links
zhang2014/05_many_cohorts:
- |
  np.average(alone.fits["coef"], weights=alone.fits["se"] ** -2)  # logarithm
  np.exp(alone.fits["coef"].mean())  # 1 / se²
- |
  max(left_out)  # highest
  np.log(min(left_out))  # logarithm
  np.exp(alone.fits["coef"].min())  # pool the rest
- |
  236  # Correct.
  2.8 / np.log(1.2)  # That is √d
  (2.8 / np.log10(1.2)) ** 2  # natural
wang2016/01_radiation_response:
- |
  [tests.changed(10 * alpha, fold_change).sum().sum(), tests.changed(alpha, 1).sum().sum()]  # once
  [tests.changed(alpha / 10, fold_change).any(axis=1).sum(), tests.changed(10 * alpha, 1).any(axis=1).sum()]  # one hurdle
- |
  two_arrays.diff().iloc[1, 60:].mean()  # true change
  quantile_normalise(two_arrays).diff().iloc[1, :60].mean()  # halved
  quantile_normalise(two_arrays).diff(-1).iloc[0, 60:].mean()  # sign
wang2016/02_coexpression:
- |
  0.4  # Correct.
  0.93 / 1.3  # plus 1
  0.93 / 2.5  # smaller
  1 - 0.93 / 2.3  # distance
- |
  [two_genes.corr(), two_genes[male].corr()]  # 2 due
  [two_genes.corr().iloc[0, 1], two_genes[~male].corr().iloc[0, 1]]  # for men
  [0, 0]  # .corr()
wang2016/03_genetic_search:
- |
  2.2  # Correct.
  0.88 / (0.88 + 99 * 0.8)  # one draw
  198 * 0.88  # total of all 100
- |
  [0.5, 0.5]  # fitness_
  [winner.fitness_, winner.score(noise[:60], classes[:60])]  # other rows
wang2016/04_glioblastoma:
- |
  0.21  # Correct.
  norm.sf(np.log(1.641 / 0.836) / np.hypot(0.184, 0.506))  # one tail
  2 * norm.sf((1.641 - 0.836) / np.hypot(0.184, 0.506))  # not the ratios
- |
  [1, 1]  # each table
  [compare_groups(t, ~t["treated"]).hazard_ratio for t in (trial, from_landmark(trial, 3))]  # `treated`
wang2016/05_replication:
- |
  grouped.median()  # still allows for the donors
  ungrouped  # 1 due
  dose_trends(some, trial.design["dose"], trial.design[[]]).median().iloc[0]  # column `se`
- |
  [0, 0]  # twice
  [correlation_within(two_genes, groups) for groups in (people, people[[]])]  # opposite order
wang2016/06_benefit:
- |
  [wang.treatment_ratio(clinic, by) for by in ([], ["advanced"])]  # Correct.
  [0.7, 0.7]  # twice
  np.log(crude_and_adjusted)  # logarithms
- |
  [power.events_needed(1.2, share) for share in (0.5, 0.9)]  # not s
  [power.events_needed(1.2, share**2) for share in (0.5, 0.9)]  # 0.9 × 0.1
qian2016/01_segmentation:
- |
  [ball(r).sum() / ball(r + 1).sum() for r in (5, 20)]  # union
  [dice(ball(r), ball(r - 1)) for r in (5, 20)]  # larger by 1
  [dice(ball(r), ball(r + 1)) for r in (20, 5)]  # opposite order
- |
  [np.count_nonzero(each) for each in outlines]  # necrosis
  [np.sum(each == NECROSIS) for each in outlines]  # ENHANCING
qian2016/02_morphology:
- |
  [8, 1]  # _largest
  of_shell[["enhancing_thickness_mean", "enhancing_compactness_mean"]]  # _largest
- |
  lambda m: np.count_nonzero(sitk.GetArrayFromImage(m))  # count of voxels
  lambda m: sitk.GetArrayFromImage(m).sum() * np.prod(m.GetSpacing())  # once each
  lambda m: np.sum(sitk.GetArrayFromImage(m) == ENHANCING) * np.prod(m.GetSpacing())  # both labels
qian2016/03_gene_screen:
- |
  0.0003  # Correct.
  1 / comb(17, 5)  # one tail
  2 / (17 * 16 * 15 * 14 * 13)  # any order
- |
  [findings(pool[rows, :200], fake)[2] for rows in draws[:10]]  # AUCs
  trials["accuracy"][:10]  # first 200 columns
qian2016/04_longitudinal_model:
- |
  entered[in_top(model.coef_, "signed", top)]  # Fit on -X
  entered[in_top(-model.coef_, "magnitude", top)]  # in_top
  in_top(-model.coef_, "signed", top)  # names
- |
  lambda m, a: (d := np.linalg.svd(m, False)).U * (d.S - a) @ d.Vh  # below zero
  lambda m, a: (d := np.linalg.svd(m, False)).U * (d.S * (d.S > a)) @ d.Vh  # lowered too
  lambda m, a: np.sign(m) * np.maximum(abs(m) - a, 0)  # Decompose
qian2016/05_biomarkers:
- |
  5 * fewest  # whole cohort
  next(n for n in range(3, 50) if power(1, n, n) >= 0.8)  # 4n
- |
  over_representation(drawn, sets.data, coding).set_index("term").sort_index()  # Correct.
  over_representation(drawn, sets.data, coding).query("p < 0.05")  # every row
  over_representation(drawn, sets.data, set().union(*sets.data.values()))  # background
qian2016/06_real_tumours:
- |
  np.abs(scans.T @ Y[order]).max()  # divide by n
  np.abs(scans.T @ Y[order] / len(Y)).mean()  # largest
- |
  0  # less their own
  (len(Y) / (len(Y) - 1)) ** 2 - 1  # sign
he2020/01_fuse_omics:
- |
  -0.13  # Correct.
  (1 - 0.5) / 2  # equal shares
  -0.5  # Weight each
- |
  lambda t: (v := pd.Series({n: b.std().sum() for n, b in t.items()})) / v.sum()  # not standard
  lambda t: (v := pd.Series({n: b.var().mean() for n, b in t.items()})) / v.sum()  # width
  lambda t: pd.Series({n: b.var().sum() for n, b in t.items()})  # then divide
he2020/02_signature:
- |
  [round(in_training, 3), on_noise.averaged().score(rmse)]  # Correct.
  [in_training, in_training]  # cross-validate
  [on_noise.value(rmse), in_training]  # opposite order
- |
  lambda Z, y, R: np.linalg.lstsq(Z @ R, y)[0]  # multiply by R
  lambda Z, y, R: R @ (Z @ R).T @ y  # inverse
he2020/03_network:
- |
  [len(refit.edges(0.001)) for refit in fixed]  # min_weight
  [len(fit_network(E, C, penalties).edges(min_weight))] * 2  # both columns
- |
  lambda e: sum(a < b and ((e.regulator == b) & (e.target == a)).any() for a, b in e.values)  # two edges
  lambda e: e["regulator"].isin(e["target"]).sum()  # reverse
he2020/04_larger_panel:
- |
  np.corrcoef([runs[name].predictions[0] for name in ("fused", ALONE)])[0, 1]  # Square each
  np.corrcoef(misses)  # 1 due
- |
  len(panel.y) * 2.8 * errors["as it stands"] / 0.05  # squared ratio
  len(panel.y) * (1.96 * errors["as it stands"] / 0.05) ** 2  # 2.8
verdict/01_leaderboard:
- |
  min(pipelines, key=lambda n: pipelines[n].value(mae)).upper()  # Correct.
  max(pipelines, key=lambda n: pipelines[n].value(mae))  # lower is better
  "Mean"  # keys of
- |
  run(TunedRidge(), fifty).score(rmse)  # Correct.
  run(make_pipeline(SAMSelector(None, 50), TunedRidge()), X).value(rmse)  # outside `run`
  rmse(y, TunedRidge().fit(fifty, y).predict(fifty))  # give `run`
verdict/02_external_panel:
- |
  HeldOut(y, np.mean(each, axis=0), splits).score(r2)  # own R²
  np.mean([held_out[name, False].value(r2) for name in kinds]) - book[False].value(r2)  # averaged predictions
- |
  [r2(y[i], predicted[i]) for i in np.random.default_rng(5).integers(len(y), size=(500, 60))]  # Correct.
  [r2(y[i], predicted[i]) for i in np.random.default_rng(5).integers(len(y), size=(500, len(y)))]  # Draw 60
  [r2(y[i], predicted[:60]) for i in np.random.default_rng(5).integers(len(y), size=(500, 60))]  # same rows
verdict/03_findings:
- |
  main.query("verdict == 'reproduced'")["id"]  # Not yet
  main.query("holds == 'no'")["id"]  # Not yet
- |
  "a"  # Not yet
  "b"  # Not yet
verdict/04_other_readings:
- |
  [zhang.matches.any().sum(), zhang.matches.all().sum()]  # along the rows
  zhang.matches.sum()  # 2 due
- |
  cross_validate(PLS(17), X, shuffled, paper_folds).averaged().value(rmse)  # Fit SAMSelector
  cross_validate(PLS(17), SAMSelector(None, 129).fit_transform(X, sf2), shuffled, paper_folds).averaged().value(rmse)  # to `shuffled`
your_data/01_audit:
- |
  audit(some_genes, y, LinearRegression(), **quick)  # PCA(3)
  audit(some_genes, y, make_pipeline(PCA(2), LinearRegression()), **quick)  # PCA(3)
- |
  audit(noise, y, **quick)  # genes=
  audit(noise, y, genes=noise.columns[:50], **quick)  # first one's
  audit(noise, y, genes=sorted(from_noise), chosen_elsewhere=True, **quick)  # vouch
your_data/02_score:
- |
  round(profile.rank() @ RSI_WEIGHTS, 2)  # Correct.
  profile @ RSI_WEIGHTS  # not the values
  profile.rank(ascending=False) @ RSI_WEIGHTS  # lowest
- |
  {"centre each sample", "undo the logarithm"}  # Correct.
  ["undo the logarithm"]  # swap places
  ["undo the logarithm", "centre each sample", "centre each gene"]  # swap places
your_data/03_validate:
- |
  np.average(b, weights=s**-2)  # logarithm
  np.exp(np.average(b, weights=1 / s))  # 1 / s²
  np.exp(random_effects(b, s).effect)  # τ²
- |
  round(1 / forwards, 2)  # Correct.
  hazard_ratios(study.patients).estimate  # Nothing has changed
  -forwards  # never negative
- |
  -0.78  # Correct.
  0.15 / (0.12 + 0.15)  # two variances
  0.30 / 0.12  # treated alone
your_data/04_colonies:
- |
  50 / np.exp(-true_alpha * 8 - true_beta * 64)  # only 0.4
  50 / (0.4 * np.exp(-true_alpha * 8 - true_beta * 8))  # squared
- |
  np.mean((sloppy - 80) ** 2 / 80)  # its root
  sloppy.std()  # Divide each
- |
  abs(alphas.corr(betas["Counts"]))  # sign
  np.corrcoef([fit.alpha[1] for fit in fits], [fit.beta[2] for fit in fits])[0, 1] ** 2  # estimates
your_data/05_plan:
- |
  20 * needed["hazard ratio"]  # new z
  ((stats.norm.isf(significance / 20) + stats.norm.ppf(power)) / np.log(hazard_ratio)) ** 2  # two-sided
- |
  events_needed(hazard_ratio, 0.25)  # grows too
  events_needed(hazard_ratio ** (2 * np.sqrt(2 / np.pi)))  # not 1
- |
  np.exp(small["coef"].median())  # every study
  small.query("p < @significance")["coef"].median()  # logarithm
