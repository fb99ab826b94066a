"""`versejury migrate`."""

import argparse

from studyapp.database import database_name, upgrade_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`serve` and `demo` do the same when they start. Stop every server first."


def run(args: argparse.Namespace) -> None:
    upgrade_database()
    print(f"Up to date: {database_name()}")
