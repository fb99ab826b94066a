"""`versejury restore`."""

import argparse
from pathlib import Path

from studyapp.hosting.backups import restore_backup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="what `versejury backup` wrote")
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace the studies and accounts that are there now, after backing them up",
    )
    parser.epilog = "Stop every server first."


def run(args: argparse.Namespace) -> None:
    kept = restore_backup(args.file, force=args.force)
    print(f"Restored {args.file}.")
    if kept:
        print(f"What it replaced is in {kept}")
