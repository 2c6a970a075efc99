"""A figure as files: PNG for the page, and SVG and PDF with editable text for a journal."""

import io
import operator
from collections.abc import Sequence
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import Image, display
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from radiobook.records import KEY, download_link, file_record
from radiobook.report import markup, style

FIGURE_DPI = 160
# More marks than this become one picture within a vector file, which would otherwise be huge.
MOST_VECTOR_MARKS = 3000
_EDITABLE: Any = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "radiobook"}
# Without a date, the same figure gives the same bytes.
_UNDATED = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_files(
    figure: Figure, simulated: bool, formats: Sequence[str] = ("png", "svg", "pdf")
) -> dict[str, bytes]:
    """The figure in each format. The stamp of a simulation is drawn in, so it survives copying."""
    for marks in figure.findobj(Collection):
        if max(np.size(marks.get_offsets()) // 2, len(marks.get_paths())) > MOST_VECTOR_MARKS:
            marks.set_rasterized(True)
    # Lay the figure out once, and not again for each format.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    box = figure.get_tightbbox()
    if simulated:
        look = {"color": style.RED, "weight": "bold", "size": 9, "ha": "right", "va": "bottom"}
        top = max(1, box.y1 / figure.get_figheight())
        stamp = figure.text(1, top + 0.01, "SIMULATED DATA", fontdict=look)
        inches = stamp.get_window_extent().transformed(figure.dpi_scale_trans.inverted())
        box = Bbox.union([box, inches])
    box = box.padded(0.1)
    files = {}
    _drop_layout_tables()
    # After each save, Matplotlib gives a figure with no layout the style's.
    with mpl.rc_context(_EDITABLE | {"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)  # With even an idle one, each format is drawn twice.
        for kind in formats:
            file = io.BytesIO()
            figure.savefig(
                file, format=kind, dpi=FIGURE_DPI, bbox_inches=box, metadata=_UNDATED[kind]
            )
            files[kind] = file.getvalue()
    return files


def show_figure(
    figure: Figure, simulated: bool, number: int, html: str, caption: str, alt: str
) -> None:
    """Display the figure, then `html`, then links to its files."""

    def show() -> None:
        files = figure_files(figure, simulated)
        image = Image(files.pop("png"), width=round(100 * figure.get_figwidth()), alt=alt)
        display(image, metadata={KEY: {"kind": "figure", "alt": alt}})
        markup.show(html, caption, kind="text")
        named = {f"figure_{number}.{kind}": content for kind, content in files.items()}
        links = " · ".join(download_link(*file) for file in named.items())
        for name, content in named.items():
            footer = links and f'<p class="rb-footer">{links}</p>'
            markup.show(footer, "", **file_record(name, content))
            links = ""

    # The runner's shell can have it drawn on a spare core.
    getattr(get_ipython(), "show_meanwhile", operator.call)(show)


def png_of(figure: Figure, simulated: bool) -> bytes:
    return figure_files(figure, simulated, ["png"])["png"]


@cache
def _drop_layout_tables() -> None:
    """A PDF has no use for these tables of a font, and cutting them down takes most of its time."""
    from fontTools.subset import Options

    getattr(Options, "_drop_tables_default", []).extend(["GDEF", "GPOS", "GSUB", "MATH", "kern"])
