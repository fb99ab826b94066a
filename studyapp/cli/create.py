"""`versejury create`: make a study and its poems from a protocol."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from studyapp.audit import audit_study
from studyapp.cli.open import opened_message
from studyapp.cli.progress import progress_bar
from studyapp.files import gather_named_files
from studyapp.models import Study
from studyapp.protocol import load_protocol
from studyapp.studies import create_study, obstacles


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("protocol", type=Path, help="a TOML file, such as `versejury init` writes")
    parser.add_argument("--open", action="store_true", help="also open it to participants")
    parser.add_argument("--json", action="store_true", help="print its name and link as JSON")


def run(args: Namespace) -> None:
    protocol, source = load_protocol(args.protocol), str(args.protocol)
    files = gather_named_files(protocol, args.protocol.parent, source)
    with progress_bar("Writing poems") as progress:
        study = create_study(protocol, files, source=source, opening=args.open, progress=progress)
    print(_audit_message(study), file=sys.stderr)
    if args.json:
        print(json.dumps({"study": study.name, "link": study.link}))
        return
    poems, conditions = study.poems.count(), len(protocol.conditions)
    print(f"Created {study.name}: {poems} poems in {conditions} condition{'s'[: conditions - 1]}.")
    if args.open:
        print(opened_message(study))
    elif reasons := obstacles(study):
        print("It is a draft, and cannot open yet.", *reasons)
    else:
        print(f"It is a draft. Read its poems: versejury poems {study.name}")
        print(f"Then let participants in:      versejury open {study.name}")


def _audit_message(study: Study) -> str:
    if not (giveaways := audit_study(study)):
        return "Blinding audit: it finds no surface trait that sets a condition apart."
    lines = ["Blinding audit: these could tell participants where a poem is from."]
    lines += [f"  {giveaway.sentence}" for giveaway in giveaways]
    if mended := [giveaway.trait for giveaway in giveaways if giveaway.mended_by_normalise]:
        lines.append(
            f"`normalise = true` at the top of the protocol evens out: {', '.join(mended)}."
        )
    return "\n".join(lines)
