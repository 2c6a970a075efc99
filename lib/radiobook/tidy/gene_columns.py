"""Find the identifiers of genes among a table's labels, and translate them."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from radiobook.datasets.gene_ids import current_symbols
from radiobook.wording import listing

MONTHS = {"mar": 3, "mrz": 3, "mär": 3, "sep": 9, "sept": 9, "dec": 12, "dez": 12}
FAMILY_OF_MONTH = {3: "MARCH", 9: "SEPT", 12: "DEC"}
EXCEL_EPOCH = date(1899, 12, 30)
_REPEAT = re.compile(r"(.+?)(\.{3}|[._]| ?\()(\d+)(\)?)")
# Quick tests that most identifiers fail, ahead of the slower ones.
_MARK, _MAY_BE_DATE = re.compile(r"[._(]\d"), re.compile(r"^\d|[-. ]\d")


def gene_likeness(labels: Sequence[str]) -> float:
    """From 0 to 1, how surely these labels name genes.

    Numbers and short names like S1 count for less: they can be Entrez ids and aliases by accident.
    """
    some = list(labels[:: 1 + len(labels) // 500])
    if counts_rows(labels):
        return 0.0
    weights = [
        0.6 if label.isdigit() else 1.0 if len(label) > 3 or label.upper() == symbol else 0.2
        for label, symbol in zip(some, current_symbols(some), strict=True)
        if symbol
    ]
    return sum(weights) / len(some)


def counts_rows(labels: Sequence[str]) -> bool:
    """Whether the labels are row numbers, perhaps shuffled or with a few gaps."""
    return all(map(str.isdecimal, labels)) and max(map(int, labels)) <= 1.5 * len(labels)


def translate(ids: Sequence[str], *spares: Sequence[str]) -> tuple[list[str | None], list[str]]:
    """The current symbol of each id. `spares` are other columns, tried where `ids` fails."""
    symbols, notes = current_symbols(ids), []
    _name_repeats(ids, symbols)
    for spare in spares:
        unknown = [at for at, symbol in enumerate(symbols) if symbol is None]
        for at, symbol in zip(unknown, current_symbols(spare[at] for at in unknown), strict=True):
            symbols[at] = symbol
    among_symbols = 2 * sum(map(str.isdigit, ids)) < len(ids)
    dates = {
        at: original
        for at, symbol in enumerate(symbols)
        if symbol is None and (original := _undo_date(ids[at], among_symbols))
    }
    # MARC1 and MARCH1 both become 1-Mar, so two such rows cannot be told apart.
    times = Counter(dates.values())
    for at, original in dates.items():
        if times[original] == 1 or original not in ("MARCH1", "MARCH2"):
            symbols[at] = current_symbols([original])[0]
    if repaired := [f"{ids[at]} to {symbols[at]}" for at in dates if symbols[at]]:
        notes.append(f"Repaired symbols that Excel turned into dates: {listing(repaired, 30)}.")
        if times["MARCH1"] == 1 or times["MARCH2"] == 1:
            notes.append("1-Mar and 2-Mar could also have been MTARC1 and MTARC2.")
    if lost := [ids[at] for at in dates if not symbols[at]]:
        notes.append(
            f"Excel turned symbols into dates that fit no single gene: {listing(lost, 30)}."
        )
    return symbols, notes


def _name_repeats(ids: Sequence[str], symbols: list[str | None]) -> None:
    """R and pandas call a second TP53 "TP53.1"; in "TP53 (2)" beside TP53, 2 is no Entrez id."""
    first = dict(zip(ids, symbols, strict=True))
    for at, text in enumerate(ids):
        if not _MARK.search(text) or not (repeat := _REPEAT.fullmatch(text)):
            continue
        gene, mark, number, bracket = repeat.groups()
        # Repeats count up, so a lone CAND1.11 is a name of its own. After "..." comes a position.
        counted_up = int(number) <= 2 or f"{gene}{mark}{int(number) - 1}{bracket}" in first
        if first.get(gene) and (counted_up or mark == "...") and (bracket or not symbols[at]):
            symbols[at] = first[gene]


def _undo_date(text: str, serial_numbers: bool) -> str | None:
    """The symbol behind "2-Sep", "Sep-02", "2024-09-02", "9/2/2024" or the serial number 45537."""
    if not _MAY_BE_DATE.search(text):
        return None
    text = text.lower()
    if match := re.fullmatch(r"(\d\d?)[-. ]+([^\W\d]+)(?:[-. ]\d+)?", text):
        readings = [(MONTHS.get(match[2], 0), int(match[1]))]
    elif match := re.fullmatch(r"([^\W\d]+)[-. ]+(\d\d?)", text):
        readings = [(MONTHS.get(match[1], 0), int(match[2]))]
    elif match := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)(?:[ t]00:00:00)?", text):
        readings = [(int(match[2]), int(match[3]))]
    elif match := re.fullmatch(r"(\d\d?)[/.](\d\d?)[/.]\d{2,4}", text):
        readings = [(int(match[1]), int(match[2])), (int(match[2]), int(match[1]))]
    elif serial_numbers and re.fullmatch(r"[34]\d{4}", text):
        day = EXCEL_EPOCH + timedelta(days=int(text))
        readings = [(day.month, day.day)]
    else:
        return None
    symbols = {
        "SELENOF" if (month, day) == (9, 15) else f"{FAMILY_OF_MONTH[month]}{day}"
        for month, day in readings
        if month in FAMILY_OF_MONTH
    }
    return symbols.pop() if len(symbols) == 1 else None
