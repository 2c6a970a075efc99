"""Each real file in users' formats loads, or is refused for a true reason."""

import pandas as pd
import pytest

from radiobook import datasets
from radiobook.errors import InputError
from radiobook.tidy.clinical import tidy_clinical
from radiobook.tidy.matrix import tidy_matrix
from radiobook.tidy.sample_names import match_names, name_of_file
from radiobook.tidy.samples import tidy_samples


@pytest.mark.parametrize(
    ("file", "level", "shape"),
    [
        ("geo/GSE51280_family.soft.gz", "probe", (24, 123)),
        ("geo/GSE51280_series_matrix.txt.gz", "probe", (24, 123)),
        ("gct/all_aml_train.gct", "probe", (38, 7129)),
        ("cbioportal/data_expression_median.txt", "gene", (526, 6)),
    ],
)
def test_matrices(samples, file, level, shape):
    frame, _ = tidy_matrix(samples / file, level=level)
    assert frame.shape == shape
    assert frame.max(axis=None) < 20


def test_cellminer_reads_the_same_as_workbook_and_text(samples):
    workbook, text = (
        datasets.expression(samples / f"cellminer/Protein__Lysate_Array_log2.{end}").data
        for end in ("xls", "txt")
    )
    assert workbook.shape == (60, 94)
    pd.testing.assert_frame_equal(workbook, text)


@pytest.mark.parametrize(
    ("file", "patients", "deaths"),
    [
        ("geo-phenotypes/GSE17260_full_pdata.csv", 110, 46),
        ("geo-phenotypes/GSE17537_full_pdata.csv", 55, 20),
        ("geo-phenotypes/GSE9891_SuppTable.csv", 278, 113),
        ("cbioportal/data_clinical_patients.txt", 808, 87),
    ],
)
def test_clinical_tables(samples, file, patients, deaths):
    frame, _ = tidy_clinical(samples / file)
    assert (len(frame), frame["event"].sum()) == (patients, deaths)
    assert 10 < frame["time"].median() < 60


def test_sample_tables_find_their_partners(samples):
    subtypes, _ = tidy_samples(samples / "cbioportal/data_clinical_samples.txt")
    patients, _ = tidy_samples(samples / "cbioportal/data_clinical_patients.txt")
    pairs = match_names(list(subtypes.index), list(patients.index))
    assert len(pairs) > 800
    assert all(subtypes.loc[sample, "PATIENT_ID"] == patient for sample, patient in pairs.items())
    arrays, _ = tidy_samples(samples / "geo-phenotypes/GSE9891_full_pdata.csv")
    supplement, _ = tidy_samples(samples / "geo-phenotypes/GSE9891_SuppTable.csv")
    assert len(match_names(list(arrays["title"]), list(supplement.index))) > 280


@pytest.mark.parametrize(
    ("reader", "file", "reason"),
    [
        (tidy_matrix, "geo/GSE99709_series_matrix.txt.gz", "table of values is empty"),
        (tidy_matrix, "geo/GSE51280_series_matrix.txt.gz", "probes of GPL17590"),
        (tidy_matrix, "geo/GPL97.annot.gz", "platform's annotation"),
        (tidy_clinical, "geo-phenotypes/GSE9891_full_pdata.csv", "no follow-up time"),
    ],
)
def test_refusals(samples, reader, file, reason):
    with pytest.raises(InputError, match=reason):
        reader(samples / file)


def test_a_folder_named_for_a_step_does_not_name_the_sample():
    assert name_of_file("results/S1/salmon/quant.genes.sf") == "S1"
    assert name_of_file("results/salmon/S1/quant.genes.sf") == "S1"
