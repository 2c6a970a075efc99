"""The table that sets each published number beside ours."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd

from radiobook.records import claims_csv, download_link
from radiobook.report import markup
from radiobook.report.claims import is_stock_note
from radiobook.report.paper_settings import CHANGED

Row = Mapping[str, Any]

_COLUMNS = {
    "as_published": "Ours, as published",
    "shuffled": "Shuffled",
    "nested": "Nested",
    "baseline": "Baseline",
}
_KEY = (
    "<b>Verdict</b>: does the paper's procedure give the paper's number? <b>Holds</b>: does the "
    "prediction beat its no-information baseline on unseen samples, with a 95% interval, and "
    "without being confounded? A dash means that it is no claim of prediction, or could not be "
    "tested. <b>Excluded</b>: does the paper's number lie outside our nested interval? "
    "<b>Reproduced</b>: a count within 25%, an error within 25% or within a tenth of the error of "
    "guessing, an accuracy within five points, a hazard ratio inside our interval, or a p-value "
    "on the same side of 0.05. <b>Substitute data</b> are real, but not the paper's own. "
    "Small figures are 95% intervals."
)


def ledger_table(rows: Sequence[Row], caption: str) -> str:
    """HTML with a line for each claim and variant, and a column for each protocol in use."""
    lines: dict[str, dict[str, dict[str, Row]]] = {}
    for row in rows:
        lines.setdefault(row["id"], {}).setdefault(row["variant"], {})[row["protocol"]] = row
    used = {protocol for claim in lines.values() for line in claim.values() for protocol in line}
    protocols = [protocol for protocol in _COLUMNS if protocol in used]
    names = dict(_COLUMNS)
    changed = {CHANGED in row["note"] for row in rows if row["protocol"] == "as_published"}
    if all(pd.isna(row["published"]) for row in rows) or len(changed) > 1:
        names["as_published"] = "Ours"
    elif any(changed):
        names["as_published"] = "Ours, settings changed"
    body = []
    for claim in lines.values():
        for position, variant in enumerate(sorted(claim, key=bool)):
            line = claim[variant]
            lead = next(line[protocol] for protocol in protocols if protocol in line)
            values = [_value(line[p]) if p in line else "" for p in protocols]
            published = "" if position else markup.number(lead["published"])
            body.append([_label(line, lead, position), published, *values, _judgement(line, lead)])
    headers = ["Claim", "Paper", *(names[protocol] for protocol in protocols), "Verdict"]
    link = download_link("claims.csv", claims_csv(rows))
    table = markup.table(headers, body, caption, f"{_KEY} {link}")
    return f'<div class="rb-ledger">{table}</div>'


def evidence_link(row: Row, text: str = "") -> str:
    """A claim as a link to its chapter, which the site points at the section that tests it."""
    words = escape(text or row["claim"])
    if not row["chapter"]:
        return words
    address = f'href="../{escape(row["chapter"])}.ipynb" data-claim="{escape(row["id"])}"'
    return f"<a {address}>{words}</a>"


def _label(line: Mapping[str, Row], lead: Row, position: int) -> str:
    name = "" if position else f"<b>{evidence_link(lead)}</b> "
    variant = f"↳ {escape(lead['variant'])}" if lead["variant"] else ""
    told = " ".join(row["note"] for row in line.values() if not is_stock_note(row["note"]))
    notes = dict.fromkeys(re.split(r"(?<=\.) ", told))
    return f"{name}{variant}<br><small>{escape(' '.join(notes))}</small>"


def _value(row: Row) -> str:
    if pd.isna(row["low"]) or row["low"] == row["high"]:
        return markup.number(row["value"])
    interval = f"{markup.number(row['low'])} to {markup.number(row['high'])}"
    return f"{markup.number(row['value'])}<br><small>{interval}</small>"


def _judgement(line: Mapping[str, Row], lead: Row) -> str:
    holds = escape(next((row["holds"] for row in line.values() if row["holds"]), "–"))
    is_rerun = lead["protocol"] == "as_published" and pd.notna(lead["published"])
    parts = [f"<b>{escape(lead['verdict'])}</b>"] if is_rerun else []
    if lead["data_kind"] != "simulated" and (is_rerun or holds != "–"):
        parts.append(f"holds: <b>{holds}</b>")
    if lead["excluded"]:
        parts.append(f"excluded: <b>{escape(lead['excluded'])}</b>")
    return "<br>".join([*parts, f"<small>{escape(lead['data_kind'])} data</small>"])
