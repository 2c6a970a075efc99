"""A file, read once: a text file or a Parquet file is one sheet, and a workbook is several."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit

from radiobook.errors import InputError
from radiobook.io.delimited import Unterminated, filled_lines, join
from radiobook.io.files import unpack
from radiobook.io.frames import cell_text, read_parquet
from radiobook.io.margins import Line

FRAME_NAME = "The data frame"
GEO_START = re.compile(r'"?!(Series|Sample)_|\^(DATABASE|SERIES|PLATFORM|SAMPLE|Annotation)')


@dataclass
class Sheet:
    """One table, not yet interpreted.

    Attributes:
        name: The file's name, for messages.
        text: Its lines. A workbook's cells are joined by tabs.
        frame: In place of `text`, a table that arrived typed.
        title: The sheet's name in its workbook.
        path: Where the file lies.
    """

    name: str
    text: list[str] = field(default_factory=list)
    frame: pd.DataFrame | None = None
    title: str = ""
    path: Path | None = None

    @property
    def delimiter(self) -> str | None:
        return "\t" if self.title else None

    @property
    def first_line(self) -> str:
        return next((line for line in self.text if line.strip()), "")

    @property
    def is_geo(self) -> bool:
        return GEO_START.match(self.first_line) is not None

    def lines(self) -> Iterator[Line]:
        """The numbered lines that hold something. GEO does not escape its quotes."""
        if self.is_geo:
            return ((number, line) for number, line in enumerate(self.text, 1) if line.strip())
        return filled_lines(self.name, self.text)


type Source = Path | pd.DataFrame | Sheet


def open_sheets(source: Source) -> list[Sheet]:
    """Every visible sheet that holds something."""
    if isinstance(source, Sheet):
        return [source]
    if not isinstance(source, Path):
        return [Sheet(FRAME_NAME, frame=pd.DataFrame(source))]
    content, kind = unpack(source)
    if kind == "parquet":
        return [Sheet(source.name, frame=read_parquet(source.name, content), path=source)]
    if kind == "workbook":
        return _workbook(source, content) or [Sheet(source.name)]
    if not content:
        return [Sheet(source.name)]
    encodings = ["utf-8", "windows-1252", "latin-1"]
    text = UnicodeDammit(content, user_encodings=encodings).unicode_markup or ""
    del content
    return [Sheet(source.name, _split_lines(text), path=source)]


def open_sheet(source: Source) -> Sheet:
    """The one sheet of a source."""
    sheet, *others = open_sheets(source)
    if others:
        raise InputError(f"{sheet.name} has several sheets. Save the right one as a file.")
    return sheet


def _split_lines(text: str) -> list[str]:
    if "\r" in text:
        # GEO ends its lines with LF, and lets submitters' carriage returns stand within cells.
        lone = " " if GEO_START.match(text) and "\n" in text else "\n"
        text = text.replace("\r\n", "\n").replace("\r", lone)
    # On long lines, find is several times faster than split.
    lines, start = [], 0
    while (end := text.find("\n", start)) >= 0:
        lines.append(text[start:end])
        start = end + 1
    return [*lines, Unterminated(text[start:])]


def _workbook(path: Path, content: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(about.name, load_merged_cells=False)
                text = [join(map(cell_text, row)) for row in cells.to_python(skip_empty_area=False)]
                sheets.append(Sheet(path.name, text, title=about.name, path=path))
    except CalamineError as error:
        raise InputError(
            f"{path.name} cannot be opened as a workbook ({error}). Save it again, without a "
            "password, as .xlsx or CSV."
        ) from None
    return [sheet for sheet in sheets if sheet.first_line]
