"""`versejury links`: the addresses to give to participants, a panel or a colleague."""

import sys
from argparse import ArgumentParser, Namespace

from studyapp.hosting.addresses import public_url
from studyapp.models import Study
from studyapp.participation import links
from studyapp.studies import find_study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", help="its name, as `versejury status` lists it")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--new", type=int, metavar="N", help="make N more single-use links")
    which.add_argument("--preview", action="store_true", help="the link for trying it yourself")
    which.add_argument("--pilot", action="store_true", help="the link for pilot participants")


def run(args: Namespace) -> None:
    study = find_study(args.study)
    recruiting, note = study.protocol.recruiting, ""
    if args.preview or args.pilot:
        paths = [links.preview_link(study) if args.preview else links.pilot_link(study)]
    elif args.new is not None:
        paths = links.add_single_use_links(study, args.new)
    elif recruiting.route == "links":
        made = links.single_use_links(study)
        paths = [path for path, used in made.items() if not used]
        note = (
            f"{len(paths):,} of {len(made):,} single-use links are unused. "
            f"To make more: versejury links {study.name} --new {study.target}"
        )
    else:
        paths = [links.panel_link(study)]
        if recruiting.route == "panel":
            note = f"Have the panel add each person's id to it, as ?{recruiting.parameter}=ID."
    site = public_url("/").removesuffix("/")
    sys.stdout.writelines(f"{site}{path}\n" for path in paths)
    if study.state == Study.State.DRAFT and not (args.preview or args.pilot):
        note += f"\nNobody can join until you run: versejury open {study.name}"
    if note:
        print(note.strip(), file=sys.stderr)
