"""The page that shows how each result moves over a sweep."""

import base64
import textwrap
from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from radiobook.records import download_link
from radiobook.report import markup, plots, style
from radiobook.report.chapter import MOST_ROWS_SHOWN
from radiobook.report.figure_files import png_of
from radiobook.runner import standalone
from radiobook.runner.notices import edition_notice
from radiobook.runner.settings import Job
from radiobook.spreadsheets import to_csv


def sweep_page(
    claims: pd.DataFrame, parameters: Sequence[str], failures: Sequence[str], jobs: Sequence[Job]
) -> str:
    """One figure for each claim, with a panel for each parameter, and then the whole table.

    `jobs` are those of any one point.
    """
    style.apply()
    varying = [name for name in parameters if claims[name].nunique() > 1] or list(parameters[:1])
    sections = [
        f"<p>{edition_notice(jobs[0].edition, changed=True)}</p>",
        *(_fixed_settings(job, parameters) for job in jobs),
        "<p>Faint dots are single runs. Bold dots, joined by lines, are the medians over the other "
        "parameters. Choosing the best point of a sweep is a step outside the folds: read it as a "
        "check of robustness.</p>",
    ]
    sections += [f"<p><b>Failed:</b> {escape(failure)}</p>" for failure in failures]
    if claims.empty:
        sections.append("<p>These chapters record no claims, so there is nothing to plot.</p>")
    for _, rows in claims.dropna(subset="value").groupby("id", sort=False):
        main = rows[(rows["variant"] == "") | (rows["protocol"] == "baseline")]
        sections.append(_claim_section(main if (main["variant"] == "").any() else rows, varying))
    link = download_link("claims.csv", to_csv(claims, index=False).encode())
    shown = claims[[*parameters, "claim", "protocol", "variant", "value", "verdict", "holds"]]
    caption = f"The first {min(len(shown), MOST_ROWS_SHOWN):,} of {len(shown):,} results."
    sections.append(markup.frame_table(shown.head(MOST_ROWS_SHOWN), caption, link))
    return standalone.page(f"A sweep over {', '.join(parameters)}", sections)


def _fixed_settings(job: Job, swept: Sequence[str]) -> str:
    values = {name: p.default for name, p in job.chapter.parameters.items()} | job.parameters
    fixed = (f"{name} = {value}" for name, value in values.items() if name not in swept)
    return (
        f"<p><b>{escape(job.chapter.title)}</b> (<code>{job.chapter.name}</code>), with these "
        f"settings fixed: <small>{escape('; '.join(fixed))}.</small></p>"
    )


def _claim_section(rows: pd.DataFrame, parameters: Sequence[str]) -> str:
    claim = rows.iloc[0]
    figure = Figure(figsize=(3 + 3 * len(parameters), 3))
    panels = figure.subplots(1, len(parameters), sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, parameters, strict=True):
        _draw(axes, rows, name)
    panels[0].set_ylabel(textwrap.fill(plots.literal(claim["claim"]), 34), size=9)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")
    for axes in panels:
        axes.get_legend().remove()
    png = png_of(figure, simulated=(rows["data_kind"] == "simulated").any())
    alt = f"{claim['claim']}, against {' and '.join(parameters)}."
    data = f"Data: {', '.join(rows['dataset'].unique())} ({', '.join(rows['data_kind'].unique())})."
    return (
        f"<h2>{escape(claim['claim'])}</h2>{standalone.image(base64.b64encode(png).decode(), alt)}"
        f'<p class="rb-caption">{escape(data)}</p>'
    )


def _draw(axes: Axes, rows: pd.DataFrame, parameter: str) -> None:
    numeric = pd.api.types.is_any_real_numeric_dtype(rows[parameter])
    codes, levels = pd.factorize(rows[parameter], sort=numeric)
    # Even spacing suits grids of 0.001, 0.01, 0.1 as well as grids of names.
    ticks = np.unique(np.linspace(0, len(levels) - 1, 8).round().astype(int))
    axes.set_xticks(ticks, [plots.literal(level) for level in levels[ticks]])
    axes.tick_params(axis="x", labelrotation=0 if numeric else 20)
    names = rows["variant"].mask(rows["variant"] == "", rows["protocol"].str.replace("_", " "))
    lines = pd.DataFrame({"x": codes, "y": rows["value"], "line": names.map(plots.literal)})
    colours = dict(zip(lines["line"], rows["protocol"].map(style.PROTOCOL), strict=True))
    look = {"x": "x", "y": "y", "hue": "line", "style": "line", "palette": colours, "ax": axes}
    sns.lineplot(lines, estimator="median", errorbar=None, markers=True, dashes=False, **look)
    sns.scatterplot(lines, s=14, alpha=0.4, legend=False, **look)
    axes.set(xlabel=parameter, ylabel="")
    if pd.notna(published := rows["published"].iloc[0]):
        axes.axhline(published, color="black", linestyle="--", linewidth=1, label="paper")
