"""`versejury poems`: a study's poems as CSV, and their translations back."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from studyapp.studies import find_study
from studyapp.translations import add_translations, draft_csv
from userfiles.files import read_file


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", help="its name, as `versejury status` lists it")
    parser.add_argument(
        "--translations",
        metavar="FILE",
        type=Path,
        help="that CSV with its `translation` column filled in; participants read those instead",
    )


def run(args: Namespace) -> None:
    study = find_study(args.study)
    if args.translations:
        count = add_translations(study, read_file(args.translations), None)
        print(f"Stored translations for {count} of the poems of {study.name}.")
    else:
        sys.stdout.buffer.write(draft_csv(study))
