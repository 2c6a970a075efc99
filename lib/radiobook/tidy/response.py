"""A table of outcomes, such as the surviving fraction at 2 Gy, by sample."""

import re

import pandas as pd

from radiobook.errors import InputError, OtherKindOfTable
from radiobook.io.headings import SAMPLE_LABEL, words
from radiobook.io.sheets import Source
from radiobook.tidy.codes import (
    describe_classes,
    labels,
    missing_codes,
    named_classes,
    split_coding,
)
from radiobook.tidy.covariates import COVARIATES
from radiobook.tidy.dates import holds_dates
from radiobook.tidy.patient_rows import SAMPLE_TYPE, normal_tissue, without_normal_tissue
from radiobook.tidy.sample_names import tissue_of
from radiobook.tidy.sample_tables import OTHER_NAME, PATIENT, SampleTable, read_sample_table, said
from radiobook.wording import listing

SF2 = r".*\b(sf ?(at )?2( ?gy)?|surviv\w+ fraction|surviv\w+ (\w+ )?2 ?gy)\b.*"
OUTCOME = r".*\b((best)?response|outcome|radiosensitivity|responder|p ?cr|recist)\b.*"
# What is said about an outcome, and is not the outcome.
NOT_THE_OUTCOME = (
    r"\b(sd|se|sem|std|error|ci|low|lower|high|upper|predicted|n|date|time|days|weeks|months"
    r"|duration|method|source|reference|notes?|comments?|prior|previous|batch|plate)\b"
)
OTHER_DOSE = r"(?<![\d.])(?!2 ?gy)\d+ ?gy"
POSITIVE_CLASS = r"yes|y|true|(radio)?resistant|responder|positive|high|case|\+"
NEGATIVE_CLASS = r"no\b.*|non.*|n|false|negative|low|control|-"
TISSUE = r"tissue.*|.*\b(histology|lineage|origin|panel|primary site|(cancer|tumou?r) type)"
# Columns that describe a sample. Only the user can make one of them the response.
DESCRIPTION = "|".join(
    [
        *(pattern for pattern, _ in COVARIATES.values()),
        *(SAMPLE_LABEL.pattern, OTHER_NAME, PATIENT, SAMPLE_TYPE, TISSUE),
        r"column 1|unnamed \d+|no|index|row|title|description|dose( gy)?",
        r".*\b(age|batch|plate|run|lane|passage|replicate|site|centre|center|year|rin)\b.*",
    ]
)
# What a paper's table prints after a value: its spread, or a footnote's mark.
AFTER_THE_VALUE = r"(?<=[\d%])\s*(?:(?:±|\+/?-)\s*[\d.,]+\s*%?[*†‡]*|\([\d.,–\s-]+\)|[*†‡]+)$"
# Plating error lets a measured surviving fraction pass 1, but not by this much.
LARGEST_SF2 = 1.5


def tidy_response(
    source: Source, column: str | None = None, sf2: bool = True, keep_others: bool = True
) -> tuple[pd.DataFrame, list[str]]:
    """Columns `response`, and `tissue` and `donor` where known.

    With `sf2`, the response must be a surviving fraction. Without, it may be any numbers, or two
    classes, which become 0 and 1. `column` may say which classes count as 1, as in "RECIST=CR,PR".
    With `keep_others`, the table's other columns follow: they may mark batches or replicates.
    """
    topic = r"\b(sf ?2(?!\d)|surviving|response|outcome)"
    named = re.escape(words((column or "").partition("=")[0]))
    table = read_sample_table(source, rf"{topic}|^{named}$" if named else topic)
    heading, coding = split_coding(table, column) if column else (_outcome_column(table, sf2), "")
    # Normal tissue stays where it is all that was measured, or is one of the two classes.
    if (
        not sf2
        and not re.fullmatch(SF2, words(heading))
        and table.text(heading)[~normal_tissue(table)].nunique() > 1
    ):
        table = without_normal_tissue(table)
    table.notes.append(f"The response is the column '{heading}'.")
    table.headings["response"] = heading
    bare = table.cells[heading].str.replace(AFTER_THE_VALUE, "", regex=True)
    if not bare.equals(table.cells[heading]):
        table.notes.append("Left out the spreads and footnote marks that follow its values.")
        table.cells[heading] = bare
    if coding and not sf2:
        known = {"response": _noted(table, heading, named_classes(table, heading, coding))}
    elif sf2 or (re.fullmatch(SF2, words(heading)) and _is_percent(table, heading)):
        known = {"response": _surviving_fraction(table, heading)}
    elif table.holds_numbers(heading):
        known = {"response": _numbers(table, heading)}
    else:
        known = {"response": _noted(table, heading, _two_classes(table, heading))}
    tissues = [other for other in table.find(TISSUE, unless=r"\b(id|source)\b") if other != heading]
    if tissue := table.only("tissue", tissues, SampleTable.text):
        known["tissue"] = table.text(tissue)
    if donor := table.patient_column("donor"):
        known["donor"] = table.text(donor)
    by_prefix = table.cells.index.to_series().map(tissue_of)
    if "tissue" not in known and by_prefix.ne("").all():
        known["tissue"] = by_prefix
        table.notes.append("Took the tissue from the prefix of each sample's name.")
    frame = table.finish(known, [heading]) if keep_others else pd.DataFrame(known)
    frame = table.drop_without(frame, ["response"], "a response")
    if frame["response"].nunique() == 1:
        raise InputError(
            f"{table.name}, column '{heading}': the outcome is constant, so there is nothing to "
            "predict. Give an outcome that differs between samples."
        )
    return table.account(frame)


def _outcome_column(table: SampleTable, sf2: bool) -> str:
    """The one column that is called the outcome, or else the only one that could be."""
    exact = table.find(r"sf ?2( \d)?")
    fractions = exact or table.find(SF2, unless=f"{NOT_THE_OUTCOME}|{OTHER_DOSE}")
    responses = table.find(r"response( \d)?")
    others = [h for h in table.find(OUTCOME, unless=NOT_THE_OUTCOME) if not holds_dates(table, h)]
    if sf2:
        found = fractions or responses or list(filter(table.holds_numbers, others))
    else:
        found = list(dict.fromkeys((exact + responses if responses else fractions) + others))
    found = found or [heading for heading in table.cells if _could_be(table, heading, sf2)]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{table.name}: any of {listing(found, 12)} could be the outcome. Name the right one "
            "with `response_column`."
        )
    raise OtherKindOfTable(
        f"{table.name}: no column holds an outcome (its columns: "
        f"{listing(table.cells, 12) or 'only names'}). If one does, name it with `response_column`."
    )


def _could_be(table: SampleTable, heading: str, sf2: bool) -> bool:
    text = said(heading)
    if re.fullmatch(DESCRIPTION, text) or re.search(r"\b(sd|sem?|date|notes?|comments?)\b", text):
        return False
    return table.holds_numbers(heading) or (not sf2 and 2 <= labels(table, heading).nunique() <= 5)


def _numbers(table: SampleTable, heading: str) -> pd.Series:
    values = table.numbers(heading)
    codes = missing_codes(values)
    if codes.any():
        cells = labels(table, heading)
        real = sorted(cells[~codes].dropna().unique())
        fix = f", or set `response_column` to '{heading}={real[-1]} vs {real[0]}'"
        raise InputError(
            f"{table.name}, column '{heading}': {listing(cells[codes].unique())} may be codes for "
            f"missing. Empty the cells that hold them{fix if len(real) == 2 else ''}."
        )
    if set(values.dropna()) == {1, 2}:
        raise InputError(
            f"{table.name}, column '{heading}': tables differ in whether 1 or 2 is the response. "
            f"Say which: set `response_column` to '{heading}=1' or '{heading}=2'."
        )
    return values


def _is_percent(table: SampleTable, heading: str) -> bool:
    if not table.holds_numbers(heading):
        return False
    values = table.numbers(heading)
    stated = "%" in heading or re.search(r"\b(percent|pct)", words(heading))
    return values.median() > LARGEST_SF2 and bool(stated or values.max() > 15)


def _surviving_fraction(table: SampleTable, heading: str) -> pd.Series:
    values = table.numbers(heading)
    fraction_among_percents = False
    if _is_percent(table, heading):
        fraction_among_percents = values.between(0, 1, inclusive="neither")
        values = values / 100
        table.notes.append("The response is in percent: divided it by 100.")
    table.refuse(
        (values < 0) | (values > LARGEST_SF2) | fraction_among_percents,
        heading,
        "is not a surviving fraction on the column's scale. Give all values from 0 to 1, or all in "
        "percent; for another kind of outcome, use `radiobook audit`.",
    )
    return values


def _two_classes(table: SampleTable, heading: str) -> pd.Series:
    cells = labels(table, heading)
    folded = cells.str.casefold()
    classes = sorted(
        folded.dropna().unique(),
        key=lambda label: (
            bool(re.fullmatch(POSITIVE_CLASS, label)),
            not re.fullmatch(NEGATIVE_CLASS, label),
            label,
        ),
    )
    if len(classes) > 2 or "none" in classes:
        raise InputError(
            f"{table.name}, column '{heading}': found {len(classes)} classes "
            f"({listing(cells[~folded.duplicated()].dropna())}). Say which count as a response, "
            f"as in `response_column` '{heading}=A,B'; with '{heading}=A vs C', other values are "
            "missing."
        )
    return folded.map({label: code for code, label in enumerate(classes)}).astype(float)


def _noted(table: SampleTable, heading: str, coded: pd.Series) -> pd.Series:
    ones, zeros = map(str.casefold, describe_classes(table, heading, coded))
    table.coding["response"] = f"{ones} against {zeros}"
    table.notes.append(f"Coded {zeros} as 0 and {ones} as 1.")
    return coded
