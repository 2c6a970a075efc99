import pandas as pd

from radiobook import datasets
from radiobook.methods import weighted_score
from radiobook.validation import hazard_ratios


def test_the_breast_cancers_behave_as_biology_says():
    cohort = datasets.load_cohort("tcga-brca")
    genes, patients = cohort.expression, cohort.clinical
    assert len(patients) > 760 and patients["radiotherapy"].sum() > 400
    assert genes["ESR1"].corr(genes["GATA3"]) > 0.6 > -0.4 > genes["ESR1"].corr(genes["FOXC1"])
    assert genes["ERBB2"].corr(genes["GRB7"]) > 0.8
    markers = pd.Series(1.0, datasets.proliferation_genes().data).drop("MKI67", errors="ignore")
    assert weighted_score(genes, markers).corr(genes["MKI67"]) > 0.8
    for known in ("age", "stage"):
        assert hazard_ratios({"breast": patients}, known).passes
