"""`versejury payments`: whom to approve, or to pay a bonus, in the form that Prolific takes."""

import sys
from argparse import ArgumentParser, Namespace

from studyapp.participation.payments import approval_list, bonus_file, to_review
from studyapp.studies import find_study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", help="its name, as `versejury status` lists it")
    parser.add_argument(
        "--bonus",
        nargs="?",
        type=float,
        default=False,
        metavar="AMOUNT",
        help="print the bonus file, with this amount for each or else the protocol's",
    )


def run(args: Namespace) -> None:
    study = find_study(args.study)
    text = approval_list(study) if args.bonus is False else bonus_file(study, args.bonus)
    sys.stdout.write(text)
    if doubtful := to_review(study):
        print("Left off the list, for you to review:", file=sys.stderr)
        for submission in doubtful:
            print(f"  {submission.recruiting_id} {submission.grounds}", file=sys.stderr)
    elif not text:
        print(f"Nobody has finished {study.name} yet.", file=sys.stderr)
