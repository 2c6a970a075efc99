"""The page that a notebook writes to."""

import os
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, cast

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from markdown_it import MarkdownIt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from radiobook import datasets
from radiobook.bibliography import reference_list
from radiobook.chapters import ChapterSource
from radiobook.cores import use_one_thread
from radiobook.datasets.audit_study import heading_of
from radiobook.datasets.dataset import Dataset
from radiobook.errors import InputError
from radiobook.handed import GENES_FILE
from radiobook.parameters import checked
from radiobook.records import download_link, file_record
from radiobook.report import markup, style
from radiobook.report.badge import badge_html, badge_text
from radiobook.report.claim_book import ClaimBook
from radiobook.report.claims import Protocol, claim_row, data_kind
from radiobook.report.earlier_choice import doubt_text, may_be_chosen
from radiobook.report.explorer import explorer
from radiobook.report.figure_files import show_figure
from radiobook.report.figure_numbers import FigureNumbers
from radiobook.report.ledger import Row, ledger_table
from radiobook.report.markup import plain
from radiobook.report.panel import Panel
from radiobook.report.paper_settings import changed_settings, changes_note
from radiobook.report.protocol_report import holds_text, plot_protocols, protocols_text
from radiobook.report.real_results import real_results_text
from radiobook.report.refusals import show_refusals_as_messages
from radiobook.spreadsheets import to_csv
from radiobook.validation.intervals import Estimate
from radiobook.validation.protocols import Protocols

Datasets = Sequence[Dataset[Any]] | Dataset[Any] | None

MOST_ROWS_SHOWN = 500
MOST_COLUMNS_SHOWN = 20


@dataclass
class _Run:
    """What a page has gathered under one set of parameters. It outlives a rerun of any cell."""

    values: dict[str, Any]
    claims: ClaimBook
    figures: FigureNumbers = field(default_factory=FigureNumbers)
    changes: dict[str, str] = field(default_factory=dict)
    data: Sequence[Dataset[Any]] | None = None
    doubted: Sequence[str] = ()


class Chapter:
    """Shows a chapter's results, and records them for `claims.csv` and `provenance.json`.

    Args:
        name: PART/CHAPTER.
        namespace: The notebook's `globals()`. Its parameters are checked, and converted in place,
            because papermill passes `false` and `[3,4]` as text.
    """

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        self._name, self._part = name, name.partition("/")[0]
        self._namespace = namespace
        self._parameters = ChapterSource(name).parameters
        self._values = {}
        for key, parameter in self._parameters.items():
            value = namespace[key]
            if not isinstance(value, pd.DataFrame | pd.Series):
                value = os.fspath(value) if isinstance(value, os.PathLike) else value
                self._values[key] = namespace[key] = checked(parameter, value)
        # Until new data have loaded, the results in memory are still those of the earlier page.
        self._has_loaded = False
        earlier = namespace.get("page")
        self._run: _Run = _Run(self._values, ClaimBook(name))
        if isinstance(earlier, Chapter) and earlier._name == name:
            self._run = earlier._run
        style.apply()
        use_one_thread()
        show_refusals_as_messages()
        markup.show("", "", kind="parameters", values=self._values)
        if note := changes_note(changed_settings(self._parameters, namespace)):
            self.say(f"""**{plain(note)}** What this page calls *as published* is the paper's order
                of steps with your settings, so it does not test the paper.""")

    @property
    def as_published(self) -> str:
        """The words "as published" for prose, unless one of the paper's settings was changed."""
        return "with your settings" if self._changes_note() else "as published"

    def badge(self, *data: Dataset[Any]) -> None:
        """Say what was read. Later figures and claims are taken to come from these datasets."""
        if self._run.values != self._values:
            self._run = _Run(self._values, ClaimBook(self._name))
        if not self._has_loaded:
            self._run.changes.clear()
        self._has_loaded, self._run.data = True, data
        self._changes_note()
        described = [
            {"name": d.name, "origin": d.origin, "files": d.files, "notes": list(d.notes)}
            for d in data
        ]
        markup.show(badge_html(self._part, data), badge_text(data), kind="data", data=described)

    def panel(
        self,
        expression: Any,
        response: Any,
        response_column: str | None = None,
        *,
        sheet: str | None = None,
        scale: Any = None,
        level: Any = "gene",
        sf2: bool = True,
        minimum: int = 12,
        also: Sequence[Dataset[Any]] = (),
    ) -> Panel:
        """Read cell lines and their response, fill gaps, match at least `minimum`, and badge them.

        `also` are other datasets for the same badge, such as a list of genes.
        """
        matrix = datasets.expression(expression, level, scale=scale, sheet=sheet)
        outcome = datasets.response(response, response_column, sf2, sheet=sheet)
        both = {"expression": matrix, "response": outcome}
        datasets.check_not_half_simulated(both, same_names_suffice=True)
        aligned = datasets.align(datasets.complete(matrix), outcome, minimum=minimum)
        self.badge(*aligned, *also)
        return self.testing(Panel(*aligned))

    def testing(self, panel: Panel, *also: Dataset[Any]) -> Panel:
        """Name a panel's replicates, and `question` its expression and any other block or list."""
        if panel.replicates:
            self.say(f"{plain(panel.replicates.note)} Each source stays within one fold.")
        self.question(panel.y, panel.expression, *also)
        return panel

    def question(self, y: np.ndarray, *data: Dataset[Any]) -> None:
        """Let nothing hold that rests on one of these tables or lists, if it may have seen `y`.

        The chapter's parameter `chosen_elsewhere` vouches for them.
        """
        self._run.doubted = () if self._values.get("chosen_elsewhere") else may_be_chosen(y, data)

    def doubt(self, data: Datasets = None) -> str:
        """Plain text on why a result from these datasets is not validated. Empty if it can be."""
        names = {dataset.name for dataset in self._sources(data)}
        return doubt_text([name for name in dict.fromkeys(self._run.doubted) if name in names])

    def named_columns(self, parameter: str, *tables: Dataset[pd.DataFrame]) -> list[str]:
        """The columns that a parameter lists. One that the user named must be in some table."""
        names = self._namespace[parameter]
        if names == self._parameters[parameter].default:
            return list(names)
        headings = []
        for name in names:
            found, refusals = [], []
            for table in tables:
                try:
                    found.append(heading_of(name, table.data, table))
                except InputError as refusal:
                    refusals.append(refusal)
            if not found:
                raise InputError(f"`{parameter}` names what no cohort has. {refusals[0]}")
            headings += found
        return list(dict.fromkeys(headings))

    def simulated(self, data: Datasets = None) -> bool:
        """Whether any of these datasets, or of the last badge's, is a simulation."""
        return any(dataset.origin == "simulated" for dataset in self._sources(data))

    def real_results(self, *claims: str | tuple[str, str], data: Datasets = None) -> None:
        """On simulated data, say what real data gave for these ids, or (id, variant) pairs."""
        if self.simulated(data):
            self.say(real_results_text(claims))

    def say(self, text: str) -> None:
        """Show computed prose: Markdown emphasis, code, lists and headings."""
        text = textwrap.dedent(text).strip()
        markup.show(f'<div class="rb-say">{markup.markdown(text)}</div>', text, kind="text")

    def figure(
        self, figure: Figure | Axes, caption: str, alt: str, data: Datasets = None, live: str = ""
    ) -> None:
        """Show a figure with its caption and alt text, and offer it as SVG and PDF.

        One drawn from a simulation is stamped. `live` is what `explorer` puts in its place.
        """
        figure = cast(Figure, figure.figure)
        number = self._run.figures.number(f"{caption} {alt}")
        text = f"<b>Figure {number}.</b> {self._caption(caption, data)}"
        html = f'{live}<p class="rb-caption" data-alt="{escape(alt)}">{text}</p>'
        show_figure(figure, self.simulated(data), number, html, caption, alt)
        plt.close(figure)

    def explorer(
        self,
        table: pd.DataFrame,
        start: Mapping[str, Any],
        x: str,
        ylabel: str,
        caption: str,
        alt: str,
        log: bool = False,
        data: Datasets = None,
    ) -> None:
        """Show lines that the site's reader can move: see `report.explorer`. Elsewhere, a still."""
        still, live = explorer(table, start, x, ylabel, log)
        self.figure(still, caption, alt, data, live)

    def table(
        self,
        frame: pd.DataFrame,
        name: str,
        caption: str,
        show: int = MOST_ROWS_SHOWN,
        data: Datasets = None,
    ) -> None:
        """Show the first `show` rows and the first columns, and save them all as `name`.csv.

        An index of bare row numbers is left out.
        """
        frame = pd.DataFrame(frame)
        index = any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)
        shown = frame.iloc[:show, :MOST_COLUMNS_SHOWN]
        if index:
            names = [level or "" for level in frame.index.names]
            shown = shown.reset_index(names=names, allow_duplicates=True)
        extent = f"The first {show:,} of {len(frame):,} rows. " if len(frame) > show else ""
        if frame.shape[1] > MOST_COLUMNS_SHOWN:
            extent += f"The first {MOST_COLUMNS_SHOWN} of {frame.shape[1]:,} columns. "
        content = to_csv(frame, index).encode()
        link = download_link(f"{name}.csv", content)
        caption = self._caption(caption, data)
        if show:
            html = markup.frame_table(shown, caption, extent + link)
        else:
            html = f'<p class="rb-footer">{caption} {link}</p>'
        markup.show(
            html, frame.head(10).to_string(max_cols=10), **file_record(f"{name}.csv", content)
        )

    def file(self, name: str, content: bytes | str) -> None:
        """Offer a file for download. The runner also saves it beside the notebook."""
        content = content.encode() if isinstance(content, str) else content
        link = download_link(name, content)
        markup.show(f'<p class="rb-footer">{link}</p>', name, **file_record(name, content))

    def genes(self, genes: Iterable[str]) -> None:
        """Offer the selected genes as a file, ready for the next chapter's `genes`."""
        self.file(GENES_FILE, "".join(f"{gene}\n" for gene in dict.fromkeys(genes)))

    def claim(
        self,
        id: str,
        value: Any,
        protocol: Protocol = "as_published",
        variant: str = "",
        holds: bool | None = None,
        comparable: bool = True,
        note: str = "",
        data: Datasets = None,
        text: str = "",
        *,
        no_information: float = 0,
        confounder: str = "",
        settings: Collection[str] | None = None,
    ) -> None:
        """Record our result for a claim.

        Args:
            id: From `data/published_claims.csv`, or a new one together with `text`.
            value: A number or an `Estimate`; None, with a `note`, if it cannot be had.
            protocol: How it was estimated.
            variant: Names a baseline or an alternative; empty for the main row.
            holds: Whether the prediction beats its baseline on unseen samples. Once given, it
                also goes on this claim's nested row. A simulation gets none.
            comparable: False for a study of quite another size or design; say why in `note`.
            note: A reason or a caveat.
            data: The datasets behind it, if not those of the last badge.
            text: What a claim with no published number measures.
            no_information: For an error, that of guessing the mean. It widens `reproduced`.
            confounder: What explains the prediction away, such as "tissue". It then does not hold.
            settings: The paper's settings on which this result depends, if not all of them.
        """
        if holds is None and protocol == "nested":
            holds = self._run.claims.holds(id, variant)
        if confounder:
            holds, note = False, f"Confounded with {confounder}. {note}".strip()
        if holds and protocol != "baseline" and (doubt := self.doubt(data)):
            holds, note = None, f"Not validated. {doubt} {note}".strip()
        claim, sources = self._run.claims.described(id, text), self._sources(data)
        changes = "" if protocol == "baseline" else self._changes_note(settings)
        judged = holds, comparable, note, sources, no_information, changes
        row = claim_row(claim, value, protocol, variant, *judged)
        self._run.claims.add(row, comparable and self._tests_the_paper(data, settings))

    def untested(self, *ids: str, note: str, data: Datasets = None) -> None:
        """Record why these claims have no value."""
        for id in ids:
            self.claim(id, None, note=note, data=data)

    def claims(self, id: str, result: Protocols, baselines: bool = True, **options: Any) -> None:
        """Record a row for each protocol. `options` are those of `claim`, for the main row."""
        on_every_row = options.keys() & {"data", "text", "settings"}
        shared: dict[str, Any] = {name: options[name] for name in on_every_row}
        outcome: dict[str, Any] = {"holds": result.holds, "confounder": result.confounder}
        variant = options.get("variant", "")
        guess = result.no_information.value(result.metric)
        self.claim(id, result.published_score, no_information=guess, **outcome, **options)
        if len(result.shuffled):
            self.claim(id, Estimate.of_draws(result.shuffled_scores), "shuffled", variant, **shared)
        note = "" if result.nested else "The data are too few to hold samples out."
        self.claim(id, result.nested_score, "nested", variant, note=note, **outcome, **shared)
        for name, rival in result.rivals.items():
            self.claim(id, rival.score(result.metric), "nested", name, **shared)
        for name, score in result.baseline_scores.items() if baselines else ():
            self.claim(id, score, "baseline", name, **shared)
        shared["text"] = f"Permutation p, nested: {self._run.claims.described(id, '')['claim']}"
        for how, p in result.permutation.items():
            self.claim(f"{id}_p", p, "nested", how, **shared)

    def protocols(
        self, id: str, result: Protocols, model: str = "the model", **options: Any
    ) -> None:
        """Draw a model under each protocol, say whether it holds, and record its `claims`."""
        data = options.get("data")
        published = self._run.claims.described(id, options.get("text", ""))["published"]
        is_test = published and self._tests_the_paper(data, options.get("settings"))
        paper = float(published) if is_test else None
        self.figure(
            plot_protocols(result, self.as_published, paper),
            f"The score of {model} under each protocol. Bars are 95% intervals over samples; for "
            "a shuffled outcome, the middle 95% of shuffles. The dashes mark guessing.",
            f"The score of {model} {self.as_published}, shuffled and nested, beside the baselines.",
            data,
        )
        text = protocols_text(result, model, paper, self.simulated(data), self.doubt(data))
        self.say(text + self._columns(data))
        self.claims(id, result, **options)
        for name, run in result.rungs.items():
            aside: dict[str, Any] = {"comparable": False, "note": "Not in the paper.", "data": data}
            self.claim(id, run.score(result.metric), variant=name, **aside)

    def outcome(self, holds: bool | None, confounder: str = "", data: Datasets = None) -> str:
        """The sentence on whether a prediction holds, worded for a simulation if this is one."""
        beats = True if confounder else holds
        text = holds_text(beats, confounder, self.simulated(data), self.doubt(data))
        return text + self._columns(data)

    def ledger(
        self, caption: str = "This chapter's claims.", rows: Sequence[Row] | None = None
    ) -> None:
        """Show every claim recorded so far, or the given rows of a `claims.csv`."""
        rows = self._run.claims.rows if rows is None else rows
        text = "\n".join(f"{r['id']} {r['protocol']} {r['variant']}: {r['value']}" for r in rows)
        markup.show(ledger_table(rows, markup.markdown(caption, inline=True)), text, kind="text")

    def references(self, *keys: str) -> None:
        """List these works of `data/references.bib`."""
        text = reference_list(keys)
        markup.show(MarkdownIt().render(text), text, kind="text")

    def _columns(self, data: Datasets) -> str:
        """The columns of the user's tables that a verdict rests on."""
        used = (datasets.columns_used(one) for one in self._sources(data) if one.origin == "own")
        return "".join(f" {plain(text)}" for text in dict.fromkeys(used) if text)

    def _changes_note(self, among: Collection[str] | None = None) -> str:
        # In Jupyter a parameter can change at any time, and what it changed stays in memory.
        self._run.changes |= changed_settings(self._parameters, self._namespace)
        return changes_note(self._run.changes, among)

    def _tests_the_paper(self, data: Datasets, settings: Collection[str] | None = None) -> bool:
        is_public = data_kind(self._part, self._sources(data)) in ("original", "substitute")
        return is_public and not self._changes_note(settings)

    def _sources(self, data: Datasets) -> Sequence[Dataset[Any]]:
        if data is not None:
            return [data] if isinstance(data, Dataset) else data
        if self._run.data is None:
            raise InputError("No data have loaded. Run the cell that reads them, then this one.")
        return self._run.data

    def _caption(self, caption: str, data: Datasets) -> str:
        label = " <b>Simulated data.</b>" if self.simulated(data) else ""
        return markup.markdown(caption, inline=True) + label
