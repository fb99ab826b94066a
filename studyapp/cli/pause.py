"""`versejury pause`: stop admitting participants for now."""

from argparse import ArgumentParser, Namespace

from studyapp.studies import find_study, pause_study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", help="its name, as `versejury status` lists it")


def run(args: Namespace) -> None:
    study = find_study(args.study)
    pause_study(study)
    print(f"{study.name} is paused. Those who have started can finish; `open` resumes it.")
