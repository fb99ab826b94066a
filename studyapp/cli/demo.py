"""`versejury demo`: build the seven-condition study, and serve it."""

import sys
from argparse import ArgumentParser, Namespace

from studyapp.cli.progress import progress_bar
from studyapp.cli.serve import add_port_argument
from studyapp.database import upgrade_database
from studyapp.demo import demo_exists, ensure_demo
from studyapp.hosting.addresses import DEFAULT_HOST
from studyapp.hosting.server import free_address, serve
from studyapp.workbench.accounts import signin_link
from studyapp.workbench.reports import request_report


def add_arguments(parser: ArgumentParser) -> None:
    add_port_argument(parser)


def run(args: Namespace) -> None:
    host, port = free_address(DEFAULT_HOST, args.port)
    upgrade_database()
    if not demo_exists():
        print("Reading the starter corpus and writing poems. This is done once.", file=sys.stderr)
    with progress_bar("Writing poems") as progress:
        live, simulated = ensure_demo(progress)
    request_report(simulated)

    def announce(base_url: str) -> None:
        print(
            f"Participants' link:  {base_url}{live.link}\n"
            f"Researcher sign-in:  {base_url}{signin_link(live.owner)}\n"
            "The sign-in link works once; `versejury signin` prints another. Ctrl+C quits.",
            flush=True,
        )

    serve(host, port, 1, announce)
