"""What each command does with its arguments. Imports are local to keep the start quick."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from radiobook.chapters import AUDIT, VALIDATE, ChapterSource, all_chapters, find_chapters


def build_command(arguments: Namespace) -> None:
    _build(all_chapters(), arguments, {})


def run_command(arguments: Namespace) -> None:
    _build(find_chapters(arguments.selection), arguments, {})


def audit_command(arguments: Namespace) -> None:
    names = ["expression", "response", "clinical", "genes", "groups", "response_column"]
    _report(AUDIT, arguments, names)


def validate_command(arguments: Namespace) -> None:
    if Path(arguments.cohorts).is_file():  # A comma in its path does not make it a list.
        arguments.cohorts = [arguments.cohorts]
    _report(VALIDATE, arguments, ["model", "cohorts", "treatment"])


def sweep_command(arguments: Namespace) -> None:
    from radiobook.runner.sweep import grid_points, sweep

    chapters = find_chapters(arguments.selection)
    points = grid_points(chapters, arguments.grid, arguments.edition, _overrides(arguments))
    sweep(points, arguments.out, arguments.jobs, arguments.scheduler)


def list_command(arguments: Namespace) -> None:
    if not arguments.selection:
        for chapter in all_chapters():
            print(f"{chapter.name:36}{chapter.title}")
        print("\nFor parameters, defaults and meanings: radiobook list PART[/CHAPTER]")
        return
    for chapter in find_chapters(arguments.selection):
        print(f"{chapter.name}: {chapter.title}")
        for p in chapter.parameters.values():
            print(f"  {p.name}: {p.annotation} = {p.default!r}\n      {p.meaning}")
        print()


def fetch_command(arguments: Namespace) -> None:
    from radiobook.datasets.registry import fetch
    from radiobook.runner.settings import plan, sources_of

    for source in sources_of(plan(all_chapters(), arguments.edition)):
        if files := fetch(source):
            megabytes = sum(file.stat().st_size for file in files) / 1e6
            print(f"{source:24}{megabytes:7.1f} MB  checked", flush=True)
    print(f"The edition '{arguments.edition}' now builds without a network.")


def score_command(arguments: Namespace) -> None:
    from radiobook import datasets
    from radiobook.report.scores import RESEARCH_ONLY, require_scores, score_samples
    from radiobook.runner.output import write_single_file
    from radiobook.spreadsheets import to_csv
    from radiobook.wording import counted

    own = datasets.model(arguments.model).data if arguments.model else None
    expression = datasets.expression(
        arguments.expression, scale=arguments.scale, sheet=arguments.sheet, each_alone=True
    )
    for note in expression.notes:
        print(note, file=sys.stderr)
    scores = score_samples(expression, own, arguments.dose, arguments.fractions)
    require_scores(scores, expression.name, own)
    write_single_file(arguments.out, to_csv(scores).encode())
    print(f"Wrote {counted(len(scores), 'sample')} to {arguments.out}")
    if noted := int((scores["note"] != "").sum()):
        print(f"Some score is missing for {noted:,} of them: the column `note` says why.")
    print(RESEARCH_ONLY)


def course_command(arguments: Namespace) -> None:
    from radiobook.runner.course import write_course

    write_course(arguments.out)


def _report(chapter: str, arguments: Namespace, names: list[str]) -> None:
    names = [*names, "covariates", "time_column", "event_column", "sheet", "scale"]
    given = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    _build(find_chapters(chapter), arguments, given)
    print(f"The report, in one file, is at {arguments.out / 'report.html'}")


def _overrides(arguments: Namespace) -> list[dict[str, Any]]:
    from radiobook.runner.settings import read_mapping

    return [read_mapping(arguments.file) if arguments.file else {}, dict(arguments.parameters)]


def _build(chapters: Sequence[ChapterSource], arguments: Namespace, given: dict[str, Any]) -> None:
    from radiobook.runner.kernel import Kernels

    with closing(Kernels(arguments.jobs)) as kernels:
        kernels.start_one()
        from radiobook.runner.book import build
        from radiobook.runner.cluster import connect
        from radiobook.runner.settings import plan

        jobs = plan(chapters, arguments.edition, *_overrides(arguments), given)
        if arguments.scheduler:
            connect(arguments.scheduler).close()  # Fail now, and not in every kernel.
        build(jobs, arguments.out, kernels, arguments.scheduler, arguments.chain)
