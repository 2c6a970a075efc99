"""Reference pages that are written from the notebooks, the registry and the benchmarks."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from radiobook.bibliography import reference_list, works
from radiobook.chapters import all_chapters
from radiobook.datasets.registry import entries
from radiobook.paths import DATA


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    escaped = ([cell.replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in escaped)


def _parameters() -> str:
    sections = []
    for chapter in all_chapters():
        rows = [
            (f"`{p.name}`", f"{p.meaning}<br>`{p.annotation}`, by default `{p.default!r}`")
            for p in chapter.parameters.values()
        ]
        link = f"[{chapter.title}](../../notebooks/{chapter.name}.ipynb)"
        table = _table(["Name", "Meaning, type and default"], rows)
        sections.append(f"## {chapter.name}\n\n{link}\n\n{table}")
    return "\n\n".join(sections)


def _datasets() -> str:
    headings = ["Shipped with the book", "Downloaded for `public`", "For `original`", "Simulated"]

    def section(name: str) -> int:
        entry = entries()[name]
        editions = ["offline", "public", "original"]
        return 3 if entry.origin == "simulated" else editions.index(entry.edition)

    lines = []
    for number, names in groupby(sorted(entries(), key=section), key=section):
        lines.append(f"\n## {headings[number]}")
        for entry in (entries()[name] for name in names):
            facts = {
                "Study": entry.study,
                "Size": entry.size,
                "Source": entry.source,
                "Terms": entry.terms,
                "Beside the paper's own": entry.differs,
                "Use it as": ", ".join(f"`{role}`" for role in entry.roles),
            }
            lines.append(f"\n**`{entry.name}`: {entry.title}**\n")
            lines += [f"- {label}: {fact}" for label, fact in facts.items() if fact]
    return "\n".join(lines)


def _benchmarks() -> str:
    with (DATA / "results" / "benchmarks.csv").open(encoding="utf-8", newline="") as stream:
        rows = [
            (
                f"`{row['job']}`: {row['input']}<br>Peer: {row['peer']} {row['version']}",
                f"**{float(row['ratio']):.1f}×**<br>goal&nbsp;{row['target']}×",
                f"Peer {float(row['peer_seconds']):.3g} s, ours {float(row['seconds']):.3g} s."
                + (f" Growth {row['growth']}." if row["growth"] else "")
                + f"<br>{row['agreement']}",
            )
            for row in csv.DictReader(stream)
        ]
    return _table(["Job, input and peer", "Ratio", "Time, growth and agreement"], rows)


def _tenfold() -> str:
    def cost(row: dict[str, str], size: str) -> str:
        parts = zip((row[f"{size}_seconds"], row[f"{size}_gb"]), ("s", "GB"), strict=True)
        return ", ".join(f"{value}&nbsp;{unit}" for value, unit in parts if value) or "–"

    with (DATA / "results" / "tenfold.csv").open(encoding="utf-8", newline="") as stream:
        rows = [
            [f"`{_short(row['name'])}`", *(cost(row, s) for s in ("usual", "samples", "genes"))]
            for row in csv.DictReader(stream)
        ]
    return _table(["Command or chapter", "Usual", "10× samples", "10× genes"], rows)


def _short(name: str) -> str:
    return re.sub(r"(?<=/\d\d)_.*", "", name)


def _bibliography() -> str:
    return reference_list(works())


GENERATED: dict[str, Callable[[], str]] = {
    "book/reference/parameters": _parameters,
    "book/reference/bibliography": _bibliography,
    "book/reference/data": _datasets,
    "book/reference/performance": _benchmarks,
    "book/reference/growth": _tenfold,
}
