"""The gene of each probe of an array, from the probes' own names or from the platform's table."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from radiobook.datasets.gene_ids import current_symbols
from radiobook.errors import InputError
from radiobook.io.headings import words
from radiobook.wording import listing

JUDGED_ROWS = 2000
# The share of values that must be known genes, or name the same gene as another column.
NEARLY_ALL = 0.9
# Most small numbers are some gene's Entrez id, so it takes this many to rule out chance.
FEWEST_NUMBERS = 100
FEWEST_BRAINARRAY = 20
GENE_HEADING = re.compile(r".*symbol.*|(ilmn )?gene( ?(name|id|assignment))?|orf|ensembl.*")
ENTREZ_HEADING = re.compile(r".*(entrez|locus ?link).*")
OTHER_GENE_HEADING = re.compile(r"near|closest|neighbo|flank|stream|\btargets\b|target gene")
# Brainarray names a probe set by its gene. R puts an X before a name that starts with a digit.
BRAINARRAY = re.compile(r"(?i)X?(\d+|ENSG[\d.]+)_at")
WHAT_TO_GIVE = (
    "Give the expression as a table whose rows are gene symbols, Entrez ids or Ensembl gene ids: "
    "the series' supplementary files may hold one, or the maker's annotation of the array names "
    "each probe. The accession still serves as the clinical file."
)


@dataclass
class _Column:
    """A column of a platform's table, judged on some of its rows."""

    at: int
    heading: str
    cells: list[str]

    def __post_init__(self) -> None:
        filled = [cell for cell in self.cells if cell.strip(" -")]
        self.numeric = 2 * sum(bool(_numbers(cell)) for cell in filled) > len(filled)
        self.ids = [self.read(cell) for cell in self.cells]
        self.genes = current_symbols(self.ids)

    def read(self, cell: str) -> str:
        return _numbers(cell) if self.numeric else _names(cell)

    def agreement(self, other: _Column) -> float:
        """The share of rows in which both name the same gene, of those in which both name one."""
        same = [a == b for a, b in zip(self.genes, other.genes, strict=True) if a and b]
        return sum(same) / len(same) if same else math.nan


def genes_in_names(probes: Sequence[str]) -> dict[str, str]:
    """The gene of each probe, if the probes are named by symbol, Ensembl id or Brainarray id."""
    real = [probe for probe in probes if not probe.upper().startswith("AFFX")]
    names = [_names(probe) for probe in real]
    judged = names[:: 1 + len(names) // JUDGED_ROWS]
    if 2 * len(_sure_genes(judged)) > len(set(judged) - {""}) + judged.count(""):
        return dict.fromkeys(probes, "") | dict(zip(real, names, strict=True))
    # Affymetrix's own numbers mean nothing, and some of its names end in _s_at or _g_at.
    numbers = {match[0]: match[1] for match in map(BRAINARRAY.fullmatch, real) if match}
    if len(numbers) >= max(FEWEST_BRAINARRAY, NEARLY_ALL * len(real)) and _are_entrez(
        numbers.values()
    ):
        return dict.fromkeys(probes, "") | numbers
    return {}


def genes_on_platform(
    platform: str, lines: Sequence[str], probes: Sequence[str], notes: list[str]
) -> dict[str, str]:
    """The gene of each probe, or "", from the lines of the platform's table, headings first."""
    headings, *judged = (
        line.split("\t")
        for line in [*lines[:1], *lines[1 :: 1 + len(lines) // JUDGED_ROWS]] or [""]
    )
    columns = [
        _Column(at, heading, [_cell(row, at) for row in judged])
        for at, heading in enumerate(headings)
    ]
    used = _gene_columns(platform, columns)
    exact = {line.partition("\t")[0].strip(): line for line in lines[1:]}
    any_case = {probe.lower(): line for probe, line in exact.items()}
    rows = (exact.get(probe) or any_case.get(probe.lower(), "") for probe in probes)
    ids = [
        [column.read(_cell(cells, column.at)) for column in used]
        for cells in (row.split("\t") for row in rows)
    ]
    symbols = zip(*map(current_symbols, zip(*ids, strict=True)), strict=True)
    # An unknown name is passed on, since it may be a symbol that Excel made a date of.
    genes = [
        next(filter(None, known), _names(" /// ".join(given)))
        for given, known in zip(ids, symbols, strict=True)
    ]
    if not any(genes):
        raise InputError(
            f"The table of {platform} names no gene for the probes {listing(probes, 3)}. Its own "
            f"are {listing(exact, 3)}. {WHAT_TO_GIVE}"
        )
    notes.append(f"Named the probes by {listing(one.heading for one in used)} of {platform}.")
    return dict(zip(probes, genes, strict=True))


def _gene_columns(platform: str, columns: list[_Column]) -> list[_Column]:
    """The columns that name the probes' genes, in the order to try them: Entrez ids age best."""
    probes, *others = columns
    others = [one for one in others if not OTHER_GENE_HEADING.search(words(one.heading))]
    named = [one for one in others if _holds_names(one)]
    numbered = [one for one in others if _holds_entrez_ids(one, probes)]
    fitting = _headed(named, GENE_HEADING) or _headed(numbered, ENTREZ_HEADING) or named or numbered
    if not fitting:
        raise InputError(
            f"No column of the platform {platform} names human genes: it has "
            f"{listing((one.heading for one in columns), 12)}. {WHAT_TO_GIVE}"
        )
    best = max(fitting, key=lambda one: len(set(one.genes)))
    if rivals := [one for one in fitting if one.agreement(best) < 0.5]:
        raise InputError(
            f"The columns {listing(one.heading for one in [best, *rivals])} of the platform "
            f"{platform} name different genes for the same probes. {WHAT_TO_GIVE}"
        )
    agreeing = [one for one in others if one is not best and one.agreement(best) >= NEARLY_ALL]
    stable = [one for one in agreeing if one.numeric]
    return [*stable, best, *(one for one in agreeing if one in fitting and not one.numeric)]


def _headed(columns: list[_Column], pattern: re.Pattern[str]) -> list[_Column]:
    return [one for one in columns if pattern.fullmatch(words(one.heading))]


def _holds_names(column: _Column) -> bool:
    """Wells such as C3, and classes such as SET, are symbols by accident, and few."""
    sure = 0 if column.numeric else len(_sure_genes(column.ids))
    return sure > max(0.25 * len(set(column.ids) - {""}), 0.01 * len(column.ids))


def _holds_entrez_ids(column: _Column, probes: _Column) -> bool:
    """The less that the heading says, the more the values have to."""
    numbers = [ids.partition(" ")[0] for ids in column.ids if ids and column.numeric]
    heading = words(column.heading)
    if ENTREZ_HEADING.fullmatch(heading):
        return _are_entrez(numbers, 0.5)
    if column.cells == probes.cells:
        return False
    enough = len(set(numbers)) >= FEWEST_NUMBERS or GENE_HEADING.fullmatch(heading)
    return bool(enough) and _are_entrez(numbers)


def _are_entrez(numbers: Iterable[str], share: float = NEARLY_ALL) -> bool:
    distinct = {int(number) for number in numbers if number.isdecimal()}
    if not distinct or max(distinct) - min(distinct) < 1.05 * len(distinct):  # a running number
        return False
    return sum(map(bool, current_symbols(distinct))) >= share * len(distinct)


def _sure_genes(names: Sequence[str]) -> set[str]:
    """The genes named by current symbol or Ensembl id: not by alias, nor as a mouse's Egfr."""
    firsts = [name.partition(" ")[0] for name in names]
    return {
        name
        for name, gene in zip(firsts, current_symbols(firsts), strict=True)
        if gene and (name in (gene, gene.upper(), gene.lower()) or name.upper().startswith("ENSG"))
    }


def _cell(row: list[str], at: int) -> str:
    return row[at].strip() if at < len(row) else ""


def _numbers(cell: str) -> str:
    parts = [part.strip().removesuffix(".0") for part in re.split(r"///|[;,|]", cell)]
    return " /// ".join(parts) if all(map(str.isdecimal, parts)) else ""


def _names(cell: str) -> str:
    """The names in a cell, joined by "///". A number is no name: POS_A(128) is not gene 128."""
    # RefSeq describes a transcript as "Homo sapiens tumor protein p53 (TP53), mRNA".
    if described := re.findall(r"Homo sapiens [^/]*?\(([\w.-]+)\), ", cell):
        parts = described
    elif " // " in cell:  # Affymetrix assigns genes as "NM_000546 // TP53 // ... /// ...".
        parts = [part.split(" // ")[1] for part in cell.split("///") if " // " in part]
    else:
        parts = re.split(r"///|[;,|]", cell)
    bare = (re.sub(r"(?i)\(.*|(?<=^ENSG\d{11})[\d.]*_at$", "", part).strip() for part in parts)
    kept = (name for name in bare if re.fullmatch(r"(?i)\S*[a-z]\S*(?<!_at)", name))
    return " /// ".join(dict.fromkeys(kept))
