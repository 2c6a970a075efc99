"""Executed notebooks to HTML, through jupyter-book with warnings as errors."""

import json
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

import yaml

from radiobook.chapters import all_chapters
from radiobook.errors import RunFailed
from radiobook.paths import CONTENT
from radiobook.records import records
from radiobook.runner.renderer import Renderer

Changed = Mapping[str, Sequence[str]]

_PARTIAL_INDEX = """# Your radiobook run

These chapters were run into this folder. Beside this site lie
<a href="../claims.csv">claims.csv</a>,
<a href="../provenance.json">provenance.json</a>, and each chapter's executed notebook, tables and
figures. `radiobook build` makes the whole book, with its guide.

```{tableofcontents}
```
"""


def render(
    notebooks: Mapping[str, Any], notices: Mapping[str, str], changed: Changed, renderer: Renderer
) -> dict[str, bytes]:
    """The files of the site. Without every chapter it is a small site of just those given.

    `notices` heads the pages: see `notices.site_notices`. A small site's index shows the
    parameters that were `changed` in each chapter.
    """
    with tempfile.TemporaryDirectory(prefix="radiobook-", ignore_cleanup_errors=True) as temporary:
        source = Path(temporary)
        _stage(source, notebooks, notices, changed)
        errors = renderer.render(source)
        if errors is None or "MemoryError" in errors:
            raise RunFailed("The site did not build. It was stopped, or it ran out of memory.")
        if errors:
            lines = re.sub(r"\x1b\[[\d;]*m", "", errors).replace(f"{source}/", "")
            causes = re.findall(r".*(?:WARNING|ERROR|CRITICAL).*", lines) or lines.splitlines()
            raise RunFailed("\n".join(["The site did not build.", *causes[-30:]]))
        html = source / "_build" / "html"
        files = (file for file in sorted(html.rglob("*")) if file.is_file())
        return {file.relative_to(html).as_posix(): file.read_bytes() for file in files}


def _stage(
    source: Path, notebooks: Mapping[str, Any], notices: Mapping[str, str], changed: Changed
) -> None:
    config = yaml.safe_load((CONTENT / "_config.yml").read_bytes())
    config["execute"]["execute_notebooks"] = "off"
    config["sphinx"]["config"]["edition_notices"] = dict(notices)
    contents = yaml.safe_load((CONTENT / "_toc.yml").read_bytes())
    shutil.copytree(CONTENT / "book", source / "book")
    pages = {f"notebooks/{name}.ipynb": notebook for name, notebook in notebooks.items()}
    if not {chapter.name for chapter in all_chapters()} <= notebooks.keys():
        for part in contents["parts"]:
            part["chapters"] = [entry for entry in part["chapters"] if entry["file"] in pages]
        contents["parts"] = [part for part in contents["parts"] if part["chapters"]]
        contents["root"] = "index"
        index = _PARTIAL_INDEX + _changes(notebooks, changed)
        (source / "index.md").write_text(index, encoding="utf-8")
    for name, notebook in pages.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(json.dumps(notebook), encoding="utf-8")
    (source / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    (source / "_toc.yml").write_text(yaml.safe_dump(contents), encoding="utf-8")


def _changes(notebooks: Mapping[str, Any], changed: Changed) -> str:
    """As one line of HTML, in which a user's value stays text."""
    items = []
    for name, notebook in notebooks.items():
        values = next(iter(records(notebook, "parameters")), {}).get("values", {})
        if given := [f"{key} = {values[key]}" for key in changed.get(name, ()) if key in values]:
            text = escape(" ".join("; ".join(given).split()))
            items.append(f"<li>{name}: <code>{text}</code></li>")
    return f"\n## Changed parameters\n\n<ul>{''.join(items)}</ul>\n" if items else ""
