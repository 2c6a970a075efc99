"""Turns plain notebooks into book pages, in `radiobook build` and in bare `jupyter-book build`.

The notebooks hold no directives, so they read cleanly in Jupyter. Their cell tags say what the
site should box or fold.
"""

import html
import json
import re
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from radiobook.records import BLANK
from radiobook.runner import links
from radiobook.runner.notices import OTHER_PAGES, edition_notice
from radiobook.runner.output import OutputFolder
from radiobook.runner.reference_pages import GENERATED

_GLOSSARY = "book/reference/glossary"
_EVIDENCE = re.compile(r'<a href="\.\./([^"]*)\.ipynb" data-claim="([^"]*)">(.*?)</a>')
_SAFE_IN_PARALLEL = {
    "sphinx_multitoc_numbering",
    "sphinx-mathjax-offline",
    "sphinx_jupyterbook_latex",
}
_BOXES = {
    "aims": "{admonition} In this chapter\n:class: note",
    "takeaways": "{admonition} Remember\n:class: tip",
    "solution": "{dropdown} Show the explanation",
}
_PROMPTS = {
    "solution": ("hide-cell", "the solution"),
    "parameters": ("hide-input", "the parameters and their defaults"),
    "imports": ("hide-input", "the imports"),
    "hide-input": ("hide-input", "the code"),
}


def setup(app: Sphinx) -> dict[str, Any]:
    # A bare `jupyter-book build` runs each chapter on its defaults.
    app.add_config_value("edition_notices", {OTHER_PAGES: edition_notice("offline")}, "html")
    app.add_config_value("adopt_output", True, "")
    app.connect("env-before-read-docs", _allow_parallel_reading)
    app.connect("config-inited", _link_repository)
    app.connect("builder-inited", _adopt_output_when_done)
    app.connect("autodoc-process-docstring", _keep_bars)
    app.connect("source-read", _prepare_source)
    app.connect("doctree-read", _anchor_claims)
    app.connect("html-page-context", _serve_plotly)
    app.connect("doctree-resolved", _finish_outputs)
    app.connect("html-page-context", _drop_thebe)
    app.connect("html-page-context", _name_edition)
    return {"parallel_read_safe": True}


def _allow_parallel_reading(app: Sphinx, *_: Any) -> None:
    """Some extensions do not say that they are safe, but keep nothing from reading an HTML page."""
    for name in _SAFE_IN_PARALLEL & app.extensions.keys():
        app.extensions[name].parallel_read_safe = True


def _link_repository(app: Sphinx, config: Config) -> None:
    """With `repository.url` set, pages get a link to it and a Binder button."""
    options = config.html_theme_options
    if options.get("repository_url"):
        options["use_repository_button"] = True
        options["launch_buttons"]["binderhub_url"] = "https://mybinder.org"


def _adopt_output_when_done(app: Sphinx) -> None:
    """Let a later `radiobook build` replace what this build writes, and nothing else."""
    site = Path(app.outdir)

    def stamps() -> set[tuple[Path, int]]:
        return {(path, path.stat().st_ctime_ns) for path in site.rglob("*") if path.is_file()}

    def adopt(*_: Any) -> None:
        folder = OutputFolder(site.parent, "book")
        with folder.locked():
            folder.adopt(path for path, _ in stamps() - before)

    if app.config.adopt_output:
        before = stamps()
        app.connect("build-finished", adopt, priority=999)


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """jupyter-book always adds Thebe's scripts, twice, and the second copy is an error."""
    scripts = context["script_files"]
    scripts[:] = [js for js in scripts if "thebe" not in f"{js.filename}{js.attributes}"]


def _name_edition(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: Any) -> None:
    notices = app.config.edition_notices
    context["theme_announcement"] = notices.get(page, notices[OTHER_PAGES])


def _keep_bars(app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]) -> None:
    """reStructuredText would read the absolute value |x| in a docstring as a substitution."""
    lines[:] = [re.sub(r"(?<!\\)\|", "∣", line) for line in lines]


def _prepare_source(app: Sphinx, name: str, source: list[str]) -> None:
    if name in GENERATED:
        before, _, after = source[0].partition("<!-- generated -->")
        source[0] = f"{before}\n{GENERATED[name]()}\n{after}"
    elif name == _GLOSSARY:
        source[0] = re.sub(r"(?m)^(\S.*)\n:", lambda m: f"({links.slug(m[1])})=\n{m[0]}", source[0])
    elif name.startswith("notebooks/"):
        notebook = json.loads(source[0])
        _link(notebook["cells"], name.removeprefix("notebooks/"), app.env.found_docs)
        for cell in notebook["cells"]:
            (_box if cell["cell_type"] == "markdown" else _fold)(cell)
        source[0] = json.dumps(notebook)


def _link(cells: list[dict[str, Any]], name: str, pages: set[str]) -> None:
    """Link to the pages that this site has, and tell its search what a chapter teaches."""
    links.add_links(
        cells,
        name,
        lambda chapter: f"../{chapter}.ipynb" if f"notebooks/{chapter}" in pages else None,
        lambda term: f"#{links.slug(term)}" if _GLOSSARY in pages else None,
    )
    taught = [term for term, chapter in links.terms_taught().items() if chapter == name]
    opening = next(cell for cell in cells if cell["cell_type"] == "markdown")
    for entry in (part for term in taught for part in re.split(r" \(|\)", term) if part):
        opening["source"] += f"\n\n```{{index}} ! {entry}\n```"


def _anchor_claims(app: Sphinx, doctree: nodes.document) -> None:
    """Give the section in which a claim is first recorded the anchor `claim-ID`."""
    anchors = app.env.metadata[app.env.docname].setdefault("claims", [])
    for node in doctree.findall(nodes.raw):
        found = re.fullmatch(r'<span class="rb-record" data-claim="([^"]*)"></span>', node.astext())
        if found and found[1] not in anchors:
            section = node.parent
            while section.parent and not isinstance(section, nodes.section):
                section = section.parent
            section["ids"].append(f"claim-{found[1]}")
            anchors.append(found[1])


def _serve_plotly(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: Any) -> None:
    if "rb-explorer" in context.get("body", ""):
        (static := Path(app.outdir, "_static")).mkdir(parents=True, exist_ok=True)
        shutil.copy(str(files("plotly") / "package_data" / "plotly.min.js"), static)


def _box(cell: dict[str, Any]) -> None:
    tag = next((tag for tag in cell["metadata"].get("tags", []) if tag in _BOXES), None)
    if tag:
        heading, body = re.findall(r"(?s)\A(#+ [^\n]*\n)?(.*)\Z", "".join(cell["source"]))[0]
        kept = heading if tag == "takeaways" else ""
        cell["source"] = f"{kept}`````{_BOXES[tag]}\n\n{body}\n`````"


def _fold(cell: dict[str, Any]) -> None:
    tags = cell["metadata"].setdefault("tags", [])
    if "check" in tags:  # On a page it would only mark the folded solution as correct.
        tags.append("remove-cell")
    if re.match(r"(import|from) \w", "".join(cell["source"])) and not tags:
        tags.append("imports")
    for tag, (folding, what) in _PROMPTS.items():
        if tag in tags:
            prompts = {"code_prompt_show": f"Show {what}", "code_prompt_hide": f"Hide {what}"}
            cell["metadata"] |= {"tags": sorted({*tags, folding}), "mystnb": prompts}
            return


def _finish_outputs(app: Sphinx, doctree: nodes.document, name: str) -> None:
    """Give each figure its caption's alt text, point claims at their evidence, and drop blanks."""

    def evidence(link: re.Match[str]) -> str:
        chapter, claim, words = link.groups()
        if (page := f"notebooks/{chapter}") not in app.env.found_docs:
            return words
        anchor = f"#claim-{claim}" if claim in app.env.metadata[page].get("claims", ()) else ""
        return f'<a class="rb-evidence" href="../{chapter}.html{anchor}">{words}</a>'

    image = None
    for node in list(doctree.findall(lambda node: isinstance(node, nodes.image | nodes.raw))):
        if isinstance(node, nodes.image):
            image = node
        elif node.astext().startswith(BLANK.partition(">")[0]):
            box = node.parent
            box.remove(node)
            if not box.children:
                box.parent.remove(box)
        elif "data-claim" in node.astext():
            node.children = [nodes.Text(_EVIDENCE.sub(evidence, node.astext()))]
        elif image is not None and (alt := re.search(r' data-alt="([^"]*)"', node.astext())):
            image["alt"] = html.unescape(alt[1])
