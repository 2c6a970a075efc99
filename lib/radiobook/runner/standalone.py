"""Pages that are one file, with nothing to fetch: the audit report and the sweep page."""

import base64
import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from radiobook.paths import CONTENT
from radiobook.records import KEY, download_link
from radiobook.runner.results import output_html, run_provenance

STATIC = CONTENT / "book" / "_static"
ORIGINS = {"real": "public data", "simulated": "simulated data", "own": "the analyst's own data"}


def page(title: str, sections: Iterable[str]) -> str:
    """A whole HTML document around sections that are HTML already."""
    css, script = ((STATIC / f"radiobook.{kind}").read_text("utf-8") for kind in ("css", "js"))
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{css}</style><script>{script}</script></head>"
        f'<body class="rb-standalone"><h1>{escape(title)}</h1>{"".join(sections)}</body></html>'
    )


def image(base64_png: str, alt: str, width: int | str = "100%") -> str:
    source = f"data:image/png;base64,{base64_png.strip()}"
    return f'<img alt="{escape(alt)}" width="{width}" src="{source}">'


def _shown(record: Mapping[str, Any], output: Mapping[str, Any]) -> str:
    if record["kind"] == "data":
        # A reader's notes name the samples that it dropped, so the badge itself stays behind.
        names = (
            f"<code>{escape(d['name'])}</code> ({ORIGINS[d['origin']]})" for d in record["data"]
        )
        return f"<p>Read: {', '.join(names)}.</p>"
    if record["kind"] == "file":
        if record["name"].startswith("figure_"):
            return ""
        link = download_link(record["name"], base64.b64decode(record["base64"]))
        return output_html(output).replace(link, "")
    if record["kind"] == "text":
        return output_html(output)
    width = output["metadata"]["image/png"]["width"]
    return image("".join(output["data"]["image/png"]), record["alt"], width)


def notebook_report(notebook: Mapping[str, Any], chapter: str, title: str) -> str:
    """What a chapter computed, under its headings, without its code, lessons or exercises.

    It is made to be sent on, so it holds no file, and nothing from a cell tagged `per-sample`.
    """
    sections, heading = [], ""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            for found in re.findall(r"^## (.+)", "".join(cell["source"]), flags=re.MULTILINE):
                heading = found
        if heading == "Exercises":
            break
        if "per-sample" in cell["metadata"].get("tags", []):
            continue
        for output in cell.get("outputs", []):
            record = output.get("metadata", {}).get(KEY, {})
            if record.get("kind") in ("data", "text", "file", "figure"):
                sections += [f"<h2>{escape(heading)}</h2>"] * bool(heading)
                heading = ""
                sections.append(_shown(record, output))
    version = notebook["metadata"][KEY]["versions"]["radiobook"]
    day = notebook["metadata"]["papermill"]["end_time"][:10]
    seed = run_provenance(notebook)["seed"]
    sections.append(
        f'<p class="rb-footer">Made on {day} with radiobook {version} and the seed {seed}. This '
        f"report holds no table of samples: those are in the folder {chapter}.</p>"
    )
    return page(title, sections)
