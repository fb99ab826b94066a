"""`versejury backup`."""

import argparse
import sys
from pathlib import Path

from studyapp.database import database_name, ensure_database
from studyapp.hosting.backups import holds_work, write_backup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the backup to write")
    parser.epilog = (
        "It is safe while the server runs. The file holds personal data: keep it private."
    )


def run(args: argparse.Namespace) -> None:
    ensure_database(allow_older=True)
    write_backup(args.file)
    if not holds_work():
        print(f"Warning: {database_name()} has no studies.", file=sys.stderr)
    print(f"Backed up to {args.file} ({args.file.stat().st_size / 1e6:.1f} MB).")
