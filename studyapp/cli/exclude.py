"""`versejury exclude`: who is left out of the analysis, and the researcher's overrules."""

from argparse import ArgumentParser, Namespace

from studyapp.models import Study
from studyapp.participation.exclusions import describe_rules, find_participant, overrule
from studyapp.participation.places import RECORDED
from studyapp.studies import find_study
from userfiles.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", help="its name, as `versejury status` lists it")
    parser.add_argument(
        "participant", nargs="?", help="an id such as p0012, or the panel's; leave out to list"
    )
    parser.add_argument("--reason", default="", help="why; it is logged, and stated in the report")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--include", action="store_true", help="include them despite the rules")
    instead.add_argument("--undo", action="store_true", help="let the rules decide again")


def run(args: Namespace) -> None:
    study = find_study(args.study)
    if args.participant is None:
        if args.reason or args.include or args.undo:
            raise UserError(f"name the participant: versejury exclude {study.name} p0012 ...")
        print("\n".join(_listing(study)) or f"Nobody is excluded from {study.name}.")
        return
    participant = find_participant(study, args.participant)
    if not args.reason.strip():
        raise UserError('say why, with --reason "...". The report states it.')
    overrule(participant, None if args.undo else args.include, args.reason, None)
    print(f"{participant.label} is now {'excluded' if participant.excluded else 'included'}.")


def _listing(study: Study) -> list[str]:
    rules, lines = describe_rules(study.protocol), []
    noted = study.participants.filter(RECORDED).exclude(broken_rules="", overruled=None)
    for participant in noted.defer("steps").order_by("number"):
        why = [rules[rule] for rule in participant.broken_rules.split()]
        if participant.overruled is not None:
            why.append(f"overruled: {participant.overrule_reason}")
        verdict = "excluded" if participant.excluded else "included"
        lines.append(f"{participant.label}  {verdict}  {'; '.join(why)}")
    return lines
