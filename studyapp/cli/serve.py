"""`versejury serve`."""

import argparse

from studyapp.database import upgrade_database
from studyapp.hosting.addresses import DEFAULT_HOST, DEFAULT_PORT
from studyapp.hosting.server import free_address, serve
from studyapp.models import Study
from studyapp.workbench.accounts import first_signin_link

MAX_WORKERS = 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default=DEFAULT_HOST,
        help="the address to listen on; 0.0.0.0 lets other machines in (default: %(default)s)",
    )
    add_port_argument(parser)
    parser.add_argument(
        "--workers",
        type=lambda text: _whole_number(text, 1, MAX_WORKERS),
        default=1,
        metavar="N",
        help="processes that serve pages (default: %(default)s)",
    )


def add_port_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=lambda text: _whole_number(text, 0, 65535),
        default=DEFAULT_PORT,
        help="the port to listen on; 0 takes any free one (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> None:
    # The port may be held by an older version, whose database must not be upgraded under it.
    host, port = free_address(args.host, args.port)
    upgrade_database()
    serve(host, port, args.workers, _announce)


def _announce(base_url: str) -> None:
    lines = [f"Serving at {base_url}/ (Ctrl+C stops it)"]
    if link := first_signin_link():
        lines.append(f"Sign in with this one-time link: {base_url}{link}")
    for study in Study.objects.filter(state=Study.State.OPEN).only("name", "link_key"):
        lines.append(f"Participants' link for {study.name}: {base_url}{study.link}")
    print("\n".join(lines))


def _whole_number(text: str, least: int, most: int) -> int:
    if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
        raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}")
    return int(text)
