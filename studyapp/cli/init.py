"""`versejury init`: write an example protocol, and the files that ship with it."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from studyapp.examples import DEFAULT_EXAMPLE, EXAMPLES, example_files, example_path
from userfiles.errors import UserError
from userfiles.output import replace_file

DEFAULT_FILE = "study.toml"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, default=DEFAULT_FILE, help="default: %(default)s"
    )
    parser.add_argument(
        "--example",
        metavar="NAME",
        default=DEFAULT_EXAMPLE,
        help=f"one of {', '.join(EXAMPLES)}; default: %(default)s",
    )


def run(args: Namespace) -> None:
    target = args.file / DEFAULT_FILE if args.file.is_dir() else args.file
    files = {target.parent / path: f[0].data for path, f in example_files(args.example).items()}
    files[target] = example_path(args.example).read_bytes()
    for path in reversed(files):
        if path.exists():
            raise UserError(f"{path}: it exists already. Move it, or give a FILE somewhere else.")
    with suppress(OSError):  # Writing the file then fails, and says why.
        target.parent.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        replace_file(path, data)
    print(f"Wrote {', '.join(map(str, reversed(files)))}.")
    print(f"Edit it, then run: versejury create {target}")
