"""`versejury signin`: a way in for the first researcher, or for one who forgot a password."""

import sys
from argparse import ArgumentParser, Namespace

from studyapp.hosting.addresses import public_url
from studyapp.studies import first_researcher
from studyapp.workbench.accounts import LINK_LIFETIME, find_researcher, invite, signin_link
from userfiles.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="a username; left out, the first researcher")
    parser.add_argument("--new", action="store_true", help="make an account of that name first")


def run(args: Namespace) -> None:
    if args.name:
        researcher = invite(args.name) if args.new else find_researcher(args.name)
    elif args.new:
        raise UserError("--new needs the new researcher's username. Give it after `signin`.")
    else:
        researcher = first_researcher()
    print(
        f"This link signs {researcher.username} in once, within {LINK_LIFETIME.days} days, "
        "while `versejury serve` is running:",
        file=sys.stderr,
    )
    print(public_url(signin_link(researcher)))
