"""`versejury export`: a study's data, tables and report, in a folder."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from studyapp.exports import export_study
from studyapp.studies import find_study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", help="its name, as `versejury status` lists it")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder to fill")
    parser.add_argument(
        "--private",
        action="store_true",
        help="add comments, clock times, background answers, recruiting ids and codes",
    )
    parser.add_argument(
        "--withhold",
        metavar="CONDITION",
        action="append",
        default=[],
        help="leave out this condition's texts, as for poems in copyright; may be repeated",
    )


def run(args: Namespace) -> None:
    names = export_study(
        find_study(args.study), args.out, private=args.private, withhold=args.withhold
    )
    print(f"Wrote {len(names)} files to {args.out}. Start with {args.out / 'report.html'}.")
    if args.private:
        print("The folder holds personal data and completion codes: do not publish it.")
