"""`versejury close`: stop admitting participants for good."""

from argparse import ArgumentParser, Namespace

from studyapp.studies import close_study, find_study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", help="its name, as `versejury status` lists it")


def run(args: Namespace) -> None:
    study = find_study(args.study)
    close_study(study)
    print(f"{study.name} is closed. Those who have started can still finish.")
