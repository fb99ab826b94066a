"""`versejury analyze`: the comparisons, for a study, an exported folder or any table of ratings."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.plan import Contrast
from studyapp.cli.sources import names_a_table, read_table_of_ratings, study_in_place_of_table
from userfiles.errors import UserError
from userfiles.output import replace_folder

if TYPE_CHECKING:
    from analysis.reading import Dataset
    from analysis.report import Report

_COLUMNS = {
    "participant": "who rated",
    "poem": "what was rated",
    "condition": "the source of the poem",
    "criterion": "the quality asked about, in a long table",
    "score": "the score, in a long table",
    "prompt": "what the poem was written to, where conditions share prompts",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="STUDY|FILE", help="a study's name, a table, or an exported folder")
    add("--format", choices=["text", "json"], default="text", help="of what is printed")
    add("--out", metavar="DIR", type=Path, help="write the report, tables and plots there")
    add("--private", action="store_true", help="keep ids and background answers in DIR")
    add("--withhold", metavar="CONDITION", action="append", default=[], help="leave its texts out")

    add = parser.add_argument_group("what to test (any of these makes it exploratory)").add_argument
    add("--factors", metavar="A,B", type=_names, default=(), help="columns of a factorial design")
    add("--primary", metavar="CRITERION", help="the criterion that decides (default: overall)")
    add("--reference", metavar="CONDITION", help="compare each other condition with this one")
    add("--contrast", metavar=("A", "B"), nargs=2, action="append", default=[],
        help="compare just these; a side may list several conditions; may be repeated")  # fmt: skip
    add("--margin", metavar="POINTS", type=float, help="test for equivalence within this margin")
    add("--alpha", metavar="LEVEL", type=float, help="the level of the tests (default: 0.05)")
    add(
        "--group-by", metavar="A,B", type=_names, default=(), help="columns that group participants"
    )

    add = parser.add_argument_group("how to read a table (usual layouts need none)").add_argument
    for role, meaning in _COLUMNS.items():
        add(f"--{role}", metavar="COLUMN", help=meaning)
    add("--criteria", metavar="A,B", type=_names, default=(), help="the criteria to read")
    add("--participants", metavar="A,B", type=_names, default=(), help="if each has a column")
    add("--key", metavar="FILE", help="a table of each column's, or each poem's, condition")
    add("--scale", metavar="1-5", type=_scale, help="the lowest and highest score")
    add("--labels", metavar="A,B", type=_names, default=(), help="worded answers, lowest first")
    add("--repeats", choices=["first", "last", "mean"], help="which of repeated ratings to keep")
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--encoding", metavar="NAME", help="of a text file, if it is misread")


def run(args: Namespace) -> None:
    from analysis.reading import Layout
    from analysis.report.results_json import results_json

    reading = {field.name: getattr(args, field.name) for field in fields(Layout)}
    if names_a_table(args.source):
        report, written = _of_table(args, reading), None
    else:
        report, written = _of_study(args, reading)
    if args.out and written is None:
        from analysis.report import report_files

        written = report_files(report)
    if written:
        replace_folder(args.out, written)
        start = args.out / "report.html"
        print(f"Wrote {len(written)} files to {args.out}. Start with {start}.", file=sys.stderr)
    if args.format == "json":
        sys.stdout.write(results_json(report))
    else:
        _print_text(report)


def _of_table(args: Namespace, reading: dict[str, Any]) -> "Report":
    from analysis.reading.exported import exported_folder

    source = Path(args.source).resolve()
    if args.out and args.out.resolve() in (source, exported_folder(source)):
        raise UserError(f"{args.out}: the ratings are read from this folder. Choose another --out.")
    dataset = read_table_of_ratings(args.source, **reading)
    if dataset.plan.interim and source.is_dir():  # It may have the name of its study.
        print(f"versejury: {source} was exported while its study was open.", file=sys.stderr)
    dataset = dataset.withholding(args.withhold)
    return _report(_replanned(dataset if args.private else dataset.pseudonymised(), args), args)


def _of_study(args: Namespace, reading: dict[str, Any]) -> "tuple[Report, dict[str, bytes] | None]":
    """With the study's own plan, --out is its export."""
    study = study_in_place_of_table(args.source)
    from analysis.reading import Dataset
    from studyapp.exports import export_files, study_report

    for option in reading.keys() - {"factors", "group_by"}:
        if reading[option]:
            raise UserError(f"--{option} is for reading a table, and {study.name} is a study.")
    report = study_report(study, withhold=args.withhold)
    dataset = Dataset.of(report)
    if (changed := _replanned(dataset, args)) is not dataset:
        return _report(changed, args), None
    return report, args.out and export_files(study, private=args.private, withhold=args.withhold)


def _replanned(dataset: "Dataset", args: Namespace) -> "Dataset":
    known = set(dataset.ratings["condition"].unique())

    def side(text: str) -> tuple[str, ...]:
        return (text,) if text in known else _names(text)  # A name may have a comma of its own.

    return dataset.replanned(
        factors=args.factors,
        group_by=args.group_by,
        primary=args.primary,
        reference=args.reference,
        contrasts=tuple(Contrast(side(a), side(b)) for a, b in args.contrast),
        equivalence_margin=args.margin,
        alpha=args.alpha,
    )


def _report(dataset: "Dataset", args: Namespace) -> "Report":
    try:
        return replace(dataset.report(), private=args.private)
    except UserError as error:
        raise UserError(f"{args.source}: {error}") from error


def _print_text(report: "Report") -> None:
    from rich.console import Console

    from analysis.report.terminal import print_report

    # In a pipe or a file there is no edge to fold a table at.
    print_report(report, Console(width=None if sys.stdout.isatty() else 250, highlight=False))


def _names(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (name.strip() for name in text.split(","))))


def _scale(text: str) -> tuple[float, float]:
    number = r"\s*(-?\d+(?:\.\d+)?)\s*"
    found = re.fullmatch(rf"{number}(?:-|–|,|:|\.\.|to){number}", text)
    if not found or float(found[1]) >= float(found[2]):
        raise ArgumentTypeError("give the lowest score and the highest, as in 1-5 or --scale=-3,3")
    return float(found[1]), float(found[2])
