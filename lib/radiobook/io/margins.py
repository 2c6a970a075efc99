"""Lines among and below a table's rows that are not data: remarks, totals, repeated headers."""

import re
from collections.abc import Iterator

from radiobook.wording import counted, listing

type Line = tuple[int, str]
REMARK = (
    r"(?:[*†‡#]+ ?\w+ \w|(?:note|source|abbreviation|legend|footnote)s?: )"
    r'(?!.*[,;\t|]"?-?\d)'  # with a cell of numbers, it is a row
)
TOTAL = r"(?:grand )?total|sum|mean|average|avg|median|mittelwert|summe|moyenne"
# These also name genes and categories, so they count only next to a total, and MAX never first.
SPREAD = (
    r"sd|sem?|st(?:d|andard)?\.? ?dev(?:iation)?|std|min(?:imum)?|maximum|(?P<gene>max)|count|n"
)
MARGIN = re.compile(
    r'(?i)[\s",;|]*+(?![a-z]*+\d)'  # most rows fail here, which saves time
    rf'(?:(?P<remark>{REMARK})|(?:(?P<total>{TOTAL})|{SPREAD})[ ":]*[,;\t|])'
)
# With fewer rows above it, a row called "mean" may be the data.
FEWEST_SUMMED_ROWS = 3


def without_margins(
    lines: Iterator[Line], header: str, notes: list[str], remarks: list[str]
) -> Iterator[Line]:
    """The lines that hold data. The text of each remark is added to `remarks`."""
    held: list[Line] = []
    totals: list[str] = []
    rows, repeats = 0, 0
    for line in lines:
        if line[1] == header:
            repeats += 1
        elif not (margin := MARGIN.match(line[1])):
            if held:
                yield from held
                held, totals = [], []
            rows += 1
            yield line
        elif margin["remark"]:
            skip_remark(line, notes, remarks)
        elif not held and margin["gene"]:
            yield line
        else:
            held.append(line)
            totals += filter(None, [margin["total"]])
    if totals and rows >= FEWEST_SUMMED_ROWS:
        notes.append(f"Skipped the summary ({listing(totals)}) from line {held[0][0]:,} on.")
    else:
        yield from held
    if repeats:
        notes.append(f"Skipped {counted(repeats, 'repeat')} of the header.")


def skip_remark(line: Line, notes: list[str], remarks: list[str]) -> None:
    notes.append(f"Skipped the remark on line {line[0]:,}.")
    remarks.append(line[1])
