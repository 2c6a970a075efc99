"""The `radiobook` command. Each command imports its own work, so that `--help` answers at once."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from radiobook import __version__
from radiobook.errors import OUT_OF_MEMORY, InputError, RunFailed
from radiobook.runner import commands

# With JupyterLab installed, jsonschema and jupytext would spend a second loading these extras.
UNUSED_EXTRAS = ("rfc3987_syntax", "jupyter_server")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit 0 on success, 1 when a run fails, 2 on bad input and 130 when interrupted."""
    arguments = _parser().parse_args(argv)
    gc.set_threshold(50_000)  # Imports make many objects, and little garbage.
    sys.modules.update({name: None for name in UNUSED_EXTRAS if name not in sys.modules})  # type: ignore[misc]
    for stop in (signal.SIGINT, signal.SIGTERM):  # A script's background job ignores the first.
        signal.signal(stop, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows a pipe cannot carry Greek letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments.command(arguments)
    except BrokenPipeError:  # As in `radiobook list | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, RunFailed, OSError) as error:
        print(f"radiobook: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        print(f"radiobook: {OUT_OF_MEMORY}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("radiobook: interrupted. Finished work is kept; run again to go on.", file=sys.stderr)
        return 130
    gc.freeze()  # Or the interpreter looks through every object again before it exits.
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="radiobook",
        description="Re-run four papers on response to radiotherapy, or audit your own data.",
    )
    parser.add_argument("--version", action="version", version=f"radiobook {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        subparser = subparsers.add_parser(
            name, help=summary, description=summary.capitalize() + "."
        )
        subparser.set_defaults(command=getattr(commands, f"{name}_command"))
        return subparser

    build = command("build", "run every chapter and render the book")
    run = command("run", "run one part or chapter with your parameters")
    sweep = command("sweep", "run a part or chapter over a grid of parameters")
    listing = command("list", "list the chapters, or the parameters of a part or chapter")
    fetch = command("fetch", "download an edition's data, to work offline")
    audit = command("audit", "test whether expression predicts your outcome")
    score = command("score", "score each sample of an expression file")
    validate = command("validate", "test a fixed model in other cohorts")
    course = command("course", "write student and instructor notebooks")

    for each in (run, sweep):
        each.add_argument("selection", metavar="PART[/CHAPTER]")
    run.add_argument(
        "--chain",
        action="store_true",
        help="each chapter takes the genes that the last selected",
    )
    build.set_defaults(chain=False, file=None, parameters=[])
    for each in (audit, validate):
        each.set_defaults(chain=False, edition="offline", scheduler=None)
    listing.add_argument("selection", metavar="PART[/CHAPTER]", nargs="?")
    sweep.add_argument("grid", metavar="GRID.yml", type=Path, help="lines of `name: [values]`")
    score.add_argument("expression", metavar="EXPRESSION", help="a file, dataset name or accession")
    score.add_argument("--model", metavar="FILE", help="an audit's model.json, to add its score")
    score.add_argument("--dose", metavar="GY", type=float, help="the total dose, to add GARD")
    score.add_argument("--fractions", metavar="N", type=_positive, help="the number of fractions")
    score.add_argument("--out", metavar="FILE.csv", type=Path, required=True)

    audit.add_argument("--expression", metavar="F", required=True, help="genes by samples")
    outcome = audit.add_mutually_exclusive_group(required=True)
    outcome.add_argument("--response", metavar="F", help="a continuous or two-class outcome")
    outcome.add_argument("--clinical", metavar="F", help="survival times and events")
    audit.add_argument("--genes", metavar="F", help="a gene list to audit, with or without weights")
    audit.add_argument("--groups", metavar="COLUMN", help="marks replicates; or `none`")
    audit.add_argument("--response-column", metavar="COLUMN", help="the response, if in doubt")

    validate.add_argument(
        "--model", required=True, help="a model.json, a built-in score, or a table of gene, weight"
    )
    validate.add_argument(
        "--cohorts", required=True, help="a table of cohort, expression, clinical; or dataset names"
    )
    validate.add_argument("--treatment", metavar="COLUMN", help="to test for an interaction")

    for each in (audit, validate):
        each.add_argument("--covariates", metavar="A,B", help="outcome-file columns to adjust for")
        for name in ("time", "event"):
            each.add_argument(f"--{name}-column", metavar="COLUMN", help=f"the {name}, if in doubt")
    for each in (audit, score, validate):
        each.add_argument("--scale", help="log2, log10, ln, linear or counts, if it is in doubt")
        each.add_argument("--sheet", metavar="NAME", help="the workbook's sheet, if it is in doubt")
    for each in (run, sweep, audit, validate):
        each.add_argument(
            "-p",
            dest="parameters",
            nargs=2,
            action="append",
            default=[],
            metavar=("NAME", "VALUE"),
            help="set a parameter; see `radiobook list PART/CHAPTER`",
        )
        each.add_argument("-f", dest="file", metavar="FILE.yml", type=Path, help="parameter file")
    for each in (build, run, sweep, fetch):
        each.add_argument(
            "--edition",
            default="public" if each is fetch else "offline",
            help="offline, public, original or a YAML file (default: %(default)s)",
        )
    build.add_argument("--out", metavar="DIR", type=Path, default=Path("_build"))
    for each in (run, sweep, audit, validate, course):
        each.add_argument("--out", metavar="DIR", type=Path, required=True)
    for each in (build, run, sweep, audit, validate):
        each.add_argument("--jobs", metavar="N", type=_positive, help="cores to use (default: all)")
    for each in (build, run, sweep):
        each.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask scheduler")
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of at least 1")
    return int(text)
