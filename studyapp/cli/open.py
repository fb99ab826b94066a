"""`versejury open`: freeze a draft and admit participants, or resume a paused study."""

from argparse import ArgumentParser, Namespace

from studyapp.hosting.addresses import public_url
from studyapp.models import Study
from studyapp.studies import find_study, open_study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", help="its name, as `versejury status` lists it")


def run(args: Namespace) -> None:
    study = find_study(args.study)
    open_study(study)
    print(opened_message(study))


def opened_message(study: Study) -> str:
    return f"{study.name} is open, under the plan {study.plan_hash[:12]}.\n{link_message(study)}"


def link_message(study: Study) -> str:
    if study.protocol.recruiting.route != "open":
        return f"Get the links to hand out: versejury links {study.name}"
    return f"Participants' link, while `versejury serve` runs: {public_url(study.link)}"
