"""Text, tables and downloads as HTML in which users' text stays text."""

import re
from html import escape
from numbers import Real
from typing import Any

import pandas as pd
from IPython.display import display
from markdown_it import MarkdownIt

from radiobook.records import BLANK, KEY

SEARCHABLE_ROWS = 15
_MARKDOWN = MarkdownIt("zero").enable(["emphasis", "backticks", "escape", "list", "heading"])


def show(html: str, text: str, **record: Any) -> None:
    """Display HTML, with plain text for a terminal and a record for the runner."""
    # Both classes keep MathJax away from a dollar sign in a user's text.
    wrapped = f'<div class="rb-output tex2jax_ignore mathjax_ignore">{html}</div>'
    # The site gives the section around a claim an anchor.
    claim = f' data-claim="{escape(record["row"]["id"])}"' if "row" in record else ""
    bundle = {
        "text/html": wrapped if html else BLANK.replace(">", f"{claim}>", 1),
        "text/plain": text,
    }
    display(bundle, raw=True, metadata={KEY: record} if record else {})


def plain(text: object) -> str:
    """Escape a name from a user's file, so that `Chapter.say` shows it as typed."""
    return re.sub(r"([\\*_`#+.)-])", r"\\\1", " ".join(str(text).split()))


def markdown(text: str, inline: bool = False) -> str:
    """Emphasis, code, lists and headings. HTML and links come out as text."""
    return str(_MARKDOWN.renderInline(text) if inline else _MARKDOWN.render(text))


def number(value: Any) -> str:
    """A table cell: three significant digits, whole numbers in full, a dash for nothing."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "–"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if not isinstance(value, Real):
        return format(value)
    amount = float(value)
    if amount.is_integer() or abs(amount) >= 999.5:
        return f"{amount:,.0f}" if 9999.5 <= abs(amount) < 1e12 else f"{amount:z.4g}"
    return f"{amount:.3g}"


def table(headers: list[str], rows: list[list[str]], caption: str, footer: str = "") -> str:
    """A scrolling table of cells that are HTML already. The site adds search to a long one."""
    # Without spaces between the cells, the site's search would take a row for one word.
    head = " ".join(f'<th scope="col">{cell}</th>' for cell in headers)
    body = "".join(f"<tr>{' '.join(f'<td>{cell}</td>' for cell in row)}</tr> " for row in rows)
    kind = "rb-table rb-long" if len(rows) > SEARCHABLE_ROWS else "rb-table"
    return (
        f'<div class="{kind}"><p class="rb-caption">{caption}</p>'
        '<div class="rb-scroll" tabindex="0" style="max-height:26em;overflow:auto">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        f'<p class="rb-footer">{footer}</p></div>'
    )


def frame_table(frame: pd.DataFrame, caption: str, footer: str = "") -> str:
    """A frame's columns, without its index, as a table."""
    labels = [" ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in frame.columns]
    rows = [[_cell(value) for value in row] for row in frame.itertuples(index=False)]
    return table([escape(label) for label in labels], rows, caption, footer)


def _cell(value: Any) -> str:
    text = escape(number(value))
    # A short name or a number such as 4e-16 must not wrap; A_LONG_GENE_SET_NAME must.
    if len(text) < 24:
        return f'<span class="rb-whole">{text}</span>' if "-" in text else text
    text = text.replace("_", "_<wbr>")
    return f'<span class="rb-clamped">{text}</span>' if len(text) > 150 else text
