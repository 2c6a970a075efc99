"""A table of measurements, in any layout, as samples by genes on a known scale."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from radiobook.choices import Level
from radiobook.errors import InputError
from radiobook.io.headings import GENE_LABEL, SAMPLE_LABEL, words
from radiobook.io.matrices import Table
from radiobook.io.numbers import is_missing, is_number
from radiobook.io.sheets import Source, open_sheet
from radiobook.io.tables import no_sample_names, read_table
from radiobook.methods.rsi import RSI_GENES, RSI_PROBES
from radiobook.tidy import scales
from radiobook.tidy.folders import read_folder, sample_of
from radiobook.tidy.gene_columns import counts_rows, gene_likeness, translate
from radiobook.tidy.measures import UNNAMED, one_column_a_sample
from radiobook.tidy.odd_columns import are_entrez_ids, unlike_samples
from radiobook.tidy.sample_names import check_unique, name_of_file
from radiobook.wording import counted, listing

Kind = Literal["expression", "copy_number", "methylation"]
Annotation = Mapping[str, str] | None
CONVERSIONS = {
    "expression": scales.to_log2_expression,
    "copy_number": scales.to_log2_ratio,
    "methylation": scales.to_beta,
}
# With fewer known identifiers than this share, the features are not human genes.
FEWEST_KNOWN = 0.2
# Outcomes and covariates kept beside the genes. Some, like SF2 and AGE, are also genes' aliases.
SAMPLE_FACT = re.compile(
    r"(?i)sf[ _]?2(\W.*)?|age|sex|gender|grade|stage|batch|group|class|label|response|outcome|event"
    r"|dose|replicate|passage|status"
    r"|(os|time|survival)([ _.(]+(days|weeks|months|years|time|status|event)\)?)?"
)
_PROBE_ENDING = re.compile(r"(?i)_at")


def tidy_matrix(
    source: Source,
    kind: Kind = "expression",
    level: Level = "gene",
    annotation: Annotation | Callable[[Table], Annotation] = None,
    scale: str | None = None,
    each_alone: bool = False,
) -> tuple[pd.DataFrame, list[str]]:
    """Samples by genes, and a note for each thing that was converted or dropped.

    Args:
        source: A file or a frame, with genes in rows or in columns, or a folder of samples.
        kind: Expression comes back as log2, copy number as log2 ratios, methylation as fractions.
        level: `gene` translates identifiers to HGNC symbols; `probe` keeps them.
        annotation: The gene of each probe, for a platform that is not shipped, or a function
            that finds it for the table once that is read.
        scale: The scale of the source, if known; otherwise it is recognised from the values.
        each_alone: Let each sample's own values decide its scale. A logarithm keeps the order of
            a sample's values, but not the order of the averages of a gene's duplicates.
    """
    scale = scales.named(scale)
    table, counts = _read(source, prefer_counts=scale != "linear")
    scale = scale or ("counts" if counts else None)
    name, notes, platform = table.name, table.notes, table.platform
    if callable(annotation):
        annotation = annotation(table) if level == "gene" else None
    annotation = annotation or {}
    values, samples, id_columns = _orient(table, level, annotation)
    del table
    values, id_columns = _without_facts(name, values, id_columns, notes)
    ids = id_columns[0]
    if level == "gene" and platform and not annotation and all(map(str.isdigit, ids)):
        raise InputError(
            f"{name} numbers its rows by the probes of {platform}, and does not say which genes "
            "they measure. Give the series' accession or its family SOFT file, which do."
        )
    features = _symbols(id_columns, annotation, notes) if level == "gene" else list(ids)

    values, samples, kept = _without_blanks(name, values, samples, ids, features, notes)
    if None in kept:
        values, ids = values[:, [bool(gene) for gene in kept]], list(compress(ids, kept))
    frame = pd.DataFrame(np.require(values, requirements="W"), samples, ids, copy=False)
    if each_alone and not scale:
        scale, said = scales.each_to_log2(name, frame)
    else:
        scale, said = CONVERSIONS[kind](name, frame, scale)
    notes += said
    values, genes = _collapse(frame.to_numpy(), list(filter(None, kept)), notes)
    if gaps := int(np.count_nonzero(np.isnan(values))):
        notes.append(f"Found {counted(gaps, 'missing value')}.")
    noun = "gene" if level == "gene" else "probe"
    notes.insert(0, f"Read {counted(len(samples), 'sample')} and {counted(len(genes), noun)}.")
    probes, frame = frame, pd.DataFrame(values, pd.Index(samples, name="sample"), genes, copy=False)
    if level == "gene" and (offsets := _rsi_offsets(probes, frame)) is not None:
        frame.attrs["rsi_offsets"] = offsets
    frame.attrs["scale"] = scale if kind == "expression" else ""
    return frame, notes


def _rsi_offsets(probes: pd.DataFrame, genes: pd.DataFrame) -> pd.DataFrame | None:
    """How far each of RSI's ten probe sets lies from its gene's average, if all are here."""
    if not _PROBE_ENDING.search("\n".join(probes.columns)):
        return None
    # R rewrites a column's name with an X and with dots.
    written = probes.columns.str.lower().str.replace(r"^x(?=\d)|\W", "", regex=True)
    wanted = [re.sub(r"\W", "", probe.lower()) for probe in RSI_PROBES]
    if not set(wanted) <= set(written):
        return None
    own = probes.iloc[:, [list(written).index(probe) for probe in wanted]].to_numpy()
    return own - genes.reindex(columns=RSI_GENES)


def _read(source: Source, prefer_counts: bool) -> tuple[Table, bool]:
    if isinstance(source, Path) and source.is_dir():
        return read_folder(source, prefer_counts)
    sheet = open_sheet(source)
    table, counts = one_column_a_sample(read_table(sheet), prefer_counts)
    if sheet.path and list(table.numbers.columns) == [UNNAMED]:
        table.numbers.columns = [sample_of(sheet.path)]
    return table, counts


def _orient(
    table: Table, level: Level, annotation: Mapping[str, str]
) -> tuple[np.ndarray, list[str], list[list[str]]]:
    """Values with samples as rows, the samples, and the columns of gene ids, the best first."""

    def on_platform(labels: Sequence[str]) -> float:
        return sum(label in annotation for label in labels) / len(labels)

    def likeness(labels: Sequence[str]) -> float:
        return max(gene_likeness(labels), on_platform(labels))

    header, headings = list(table.numbers.columns), list(table.text.columns)
    columns = [list(cells) for _, cells in table.text.items()]
    scores = [likeness(cells) for cells in columns]
    by_sample = [bool(SAMPLE_LABEL.fullmatch(words(heading))) for heading in headings]
    by_gene = [bool(GENE_LABEL.fullmatch(words(heading))) for heading in headings]
    lead = max(scores) - likeness(header)
    if abs(lead) > 0.25:
        genes_in_rows = lead > 0
    elif any(by_gene) or any(by_sample):
        genes_in_rows = any(by_gene)
    else:
        genes_in_rows = len(table.numbers) >= len(header)
    named = [at for at, cells in enumerate(columns) if not counts_rows(cells)] or [0]
    values = table.numbers.to_numpy()

    if genes_in_rows:
        best = max(named, key=lambda at: (scores[at] > 0.3, by_gene[at], scores[at] // 0.25))
        probes = next((at for at, cells in enumerate(columns) if on_platform(cells)), best)
        used = [named[0] if level == "probe" else probes]
        used += [at for at in named if by_gene[at] and at not in used and scores[at] > 0.25]
        if gene_likeness(headings[:1]) == 1 and not by_gene[0] and all(map(is_number, header)):
            raise no_sample_names(table.name)
        values, samples = _sample_columns(table, values.T, header, columns[used[0]])
        id_columns = [columns[at] for at in used]
        places = [f"column {at + 1:,} of the values" for at in range(len(samples))]
    else:
        unique = [at for at in named if len(set(columns[at])) == len(columns[at])]
        used = [next((at for at in unique if by_sample[at]), named[0])]
        samples, id_columns = columns[used[0]], [header]
        places = [f"row {at + 1:,} of the values" for at in range(len(samples))]
    check_unique(table.name, samples, places)
    table.notes.append(f"Genes are in the {'rows' if genes_in_rows else 'columns'}.")
    if aside := [heading for at, heading in enumerate(headings) if at not in used]:
        table.notes.append(f"Set aside as annotation: {listing(aside, 20)}.")
    return values, samples, id_columns


def _sample_columns(
    table: Table, values: np.ndarray, headings: list[str], ids: list[str]
) -> tuple[np.ndarray, list[str]]:
    """Set aside what describes the genes, and call each sample of a pipeline by its file's name."""
    odd = are_entrez_ids(values, ids)
    odd[~odd] = unlike_samples(table.name, values[~odd] if odd.any() else values, headings)
    if odd.any():
        aside = listing(compress(headings, odd), 20)
        table.notes.append(f"Set aside, as their numbers are unlike the samples': {aside}.")
        values, headings = values[~odd], list(compress(headings, ~odd))
    names = [
        name_of_file(heading) if re.search(r"[/\\]", heading) else heading for heading in headings
    ]
    return values, names if len(set(names)) == len(names) else headings


def _symbols(
    id_columns: list[list[str]], annotation: Mapping[str, str], notes: list[str]
) -> list[str | None]:
    ids, *spares = id_columns
    if annotation:
        # A probe's number must never be taken for an Entrez id.
        ids = [annotation.get(probe, "" if probe.isdigit() else probe) for probe in ids]
    elif counts_rows(ids):
        notes.append("The genes are only numbered, so they keep their numbers.")
        return list(ids)
    symbols, date_notes = translate(ids, *spares)
    notes += date_notes
    if not annotation and gene_likeness(ids) < FEWEST_KNOWN:
        notes.append(
            f"Most identifiers ({listing(ids[:3])}, ...) name no known human gene, and keep their "
            "names. Steps that need gene symbols cannot use them."
        )
        symbols = [
            None
            if is_missing(own)
            else own
            if re.fullmatch(r"[A-Za-z]*\d+", own)
            else symbol or own
            for own, symbol in zip(ids, symbols, strict=True)
        ]
    pairs = zip(id_columns[0], symbols, strict=True)
    if changed := [f"{own} to {symbol}" for own, symbol in pairs if symbol and symbol != own]:
        translated = counted(len(changed), "identifier")
        notes.append(f"Translated {translated} to current HGNC symbols: {listing(changed, 3)}.")
    return symbols


def _without_facts(
    name: str, values: np.ndarray, id_columns: list[list[str]], notes: list[str]
) -> tuple[np.ndarray, list[list[str]]]:
    facts = dict.fromkeys(filter(SAMPLE_FACT.fullmatch, id_columns[0]))
    if not facts:
        return values, id_columns
    genes = [at for at, label in enumerate(id_columns[0]) if label not in facts]
    if not genes:
        raise InputError(f"{name} holds {listing(facts)} but no genes. Check which file is which.")
    notes.append(f"Set aside, as facts about the samples: {listing(facts)}.")
    return values[:, genes], [[column[at] for at in genes] for column in id_columns]


def _without_blanks(
    name: str,
    values: np.ndarray,
    samples: list[str],
    ids: list[str],
    features: Sequence[str | None],
    notes: list[str],
) -> tuple[np.ndarray, list[str], list[str | None]]:
    """Drop the samples with no values, and take the name from each feature with none."""
    present = ~np.isnan(values)
    has_values, has_genes = present.any(axis=0), present.any(axis=1)
    if not has_genes.any():
        raise InputError(f"{name} holds no values: every cell is missing. Save it again.")
    if not has_genes.all():
        empty = [sample for sample, filled in zip(samples, has_genes, strict=True) if not filled]
        notes.append(f"Dropped {counted(len(empty), 'sample')} with no values: {listing(empty)}.")
        values, samples = values[has_genes], [sample for sample in samples if sample not in empty]
    if blank := [ids[at] for at in np.flatnonzero(~has_values) if ids[at]]:
        notes.append(
            f"Dropped {counted(len(blank), 'identifier')} with no values: {listing(blank)}."
        )
    if unknown := [ids[at] for at in np.flatnonzero(has_values).tolist() if not features[at]]:
        dropped = counted(len(unknown), "identifier")
        notes.append(f"Dropped {dropped} naming no known gene: {listing(unknown)}.")
    kept = [
        feature if filled else None for feature, filled in zip(features, has_values, strict=True)
    ]
    if not any(kept):
        raise InputError(f"{name} has no row with both a gene's name and values. Name the genes.")
    return values, samples, kept


def _collapse(
    values: np.ndarray, features: list[str], notes: list[str]
) -> tuple[np.ndarray, list[str]]:
    """One column for each feature: in each sample, the mean of its values that are present."""
    columns: dict[str, list[int]] = {}
    for at, feature in enumerate(features):
        columns.setdefault(feature, []).append(at)
    if len(columns) == len(features):
        return values, list(columns)
    collapsed = values[:, [group[0] for group in columns.values()]]
    for at, group in enumerate(columns.values()):
        if len(group) > 1:
            block = values[:, group]
            with np.errstate(invalid="ignore"):
                collapsed[:, at] = np.nansum(block, axis=1) / np.isfinite(block).sum(axis=1)
    if repeated := [feature for feature, group in columns.items() if len(group) > 1]:
        genes = counted(len(repeated), "gene")
        notes.append(
            f"Averaged, in each sample, the duplicates of {genes}: {listing(repeated, 3)}."
        )
    return collapsed, list(columns)
