"""What a chapter found travels inside its notebook, in the metadata of its outputs.

So a chapter writes no file, wherever it runs, and the runner needs only the executed notebook.
"""

import base64
import codecs
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from radiobook.spreadsheets import rows_to_csv

KEY = "radiobook"
# The HTML of an output that carries a record and shows nothing.
BLANK = '<span class="rb-record"></span>'

CLAIM_COLUMNS = [
    "id",
    "paper",
    "claim",
    "published",
    "value",
    "low",
    "high",
    "protocol",
    "variant",
    "dataset",
    "data_kind",
    "verdict",
    "holds",
    "note",
    "chapter",
    "excluded",
]
# The columns that 0.1.0 wrote. Later ones only follow them.
FIRST_CLAIM_COLUMNS = CLAIM_COLUMNS[: CLAIM_COLUMNS.index("note") + 1]


def recorded_outputs(notebook: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], Any]]:
    """Each record of an executed notebook with the output that carries it, in order."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if record := output.get("metadata", {}).get(KEY):
                yield record, output


def records(notebook: Mapping[str, Any], kind: str) -> list[dict[str, Any]]:
    """The records of one kind: parameters, data, text, figure, file, claim or check."""
    return [record for record, _ in recorded_outputs(notebook) if record["kind"] == kind]


def datasets_of(notebook: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The name, origin, files and notes of each dataset on the notebook's badges."""
    return [dataset for record in records(notebook, "data") for dataset in record["data"]]


def inputs_of(notebook: Mapping[str, Any]) -> dict[str, str]:
    """The SHA-256 of each file that an executed notebook read."""
    return dict(file for dataset in datasets_of(notebook) for file in dataset["files"].items())


def file_record(name: str, content: bytes) -> dict[str, str]:
    """The record of a file that a chapter offers."""
    return {"kind": "file", "name": name, "base64": base64.b64encode(content).decode()}


def download_link(name: str, content: bytes) -> str:
    """A link that holds the file itself, so it works in a notebook, a site and an e-mail."""
    if name.endswith(".csv") and not content.isascii():
        content = codecs.BOM_UTF8 + content  # Or Excel would misread α.
    address = f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    return f'<a download="{escape(name)}" href="{address}">Download {escape(name)}</a>'


def files_of(notebook: Mapping[str, Any]) -> dict[str, bytes]:
    """The content of each file that an executed notebook offers, by name."""
    return {file["name"]: base64.b64decode(file["base64"]) for file in records(notebook, "file")}


def claim_rows(notebook: Mapping[str, Any]) -> list[dict[str, Any]]:
    """One row for each claim, protocol and variant. A later record replaces an earlier one."""
    blank = dict.fromkeys(CLAIM_COLUMNS, "")
    rows = (blank | record["row"] for record in records(notebook, "claim"))
    return list({(row["id"], row["protocol"], row["variant"]): row for row in rows}.values())


def claims_csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """The content of a claims.csv."""
    return rows_to_csv(rows, CLAIM_COLUMNS).encode()
