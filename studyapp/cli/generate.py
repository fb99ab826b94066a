"""`versejury generate`: poems on standard output."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from generation.settings import OPTIONS, SettingError, Settings, method_names
from studyapp.cli.progress import progress_bar
from userfiles.errors import UserError

if TYPE_CHECKING:
    from generation.corpus import CorpusSpec
    from generation.poems import Poem


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument("--method", required=True, help=f"one of: {', '.join(method_names())}")
    parser.add_argument("--count", type=int, default=1, metavar="N", help="poems (default: 1)")
    parser.add_argument(
        "--top", type=int, metavar="K", help="show each search's K best poems, with their log p"
    )
    parser.add_argument("--format", choices=("text", "csv", "jsonl"), default="text")
    parser.add_argument("--workers", type=int, metavar="N", help="processes (default: all cores)")
    add_setting_arguments(parser, [key for key in OPTIONS if key != "method"])


def run(args: Namespace) -> None:
    try:
        settings = settings_from(args, args.method)
        from generation.batches import top_poems, write_poems

        corpus = corpus_from(args)
        if args.top is not None:
            poems = top_poems(corpus, settings, args.top, args.count, seed=args.seed)
        else:
            with progress_bar("Writing poems") as progress:
                poems = write_poems(
                    corpus,
                    settings,
                    args.count,
                    seed=args.seed,
                    workers=args.workers,
                    progress=progress,
                )
    except SettingError as error:
        raise as_option_error(error) from error
    if args.format == "csv":
        sys.stdout.buffer.write(_csv(poems))
    elif args.format == "jsonl":
        print(*(json.dumps(poem.record(), ensure_ascii=False) for poem in poems), sep="\n")
    else:
        print(*(_scored(poem) if args.top else poem.text for poem in poems), sep="\n\n")


def add_corpus_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, folders, zip files or gutenberg:ID (default: the starter corpus)",
    )
    parser.add_argument("--language", default="en", metavar="L", help="such as es (default: en)")
    parser.add_argument("--encoding", help="overrides the detected encoding")
    parser.add_argument("--size", type=int, metavar="N", help="use a sample of the corpus")
    parser.add_argument("--size-unit", choices=("entries", "words"), default="entries")
    parser.add_argument(
        "--size-seed", type=int, default=0, metavar="S", help="that sample's seed (default: 0)"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="another gives other text (default: 0)"
    )


def corpus_from(args: Namespace) -> "CorpusSpec":
    from generation.corpus import CorpusSpec

    return CorpusSpec(
        tuple(args.paths), args.language, args.encoding, args.size, args.size_unit, args.size_seed
    )


def add_setting_arguments(parser: ArgumentParser, keys: Iterable[str]) -> None:
    group = parser.add_argument_group("the method's settings")
    for key in keys:
        option = OPTIONS[key]
        about = option.metadata["help"]
        if choices := option.metadata.get("choices"):
            about += f": {', '.join(choices)}"
        if option.default and isinstance(option.default, int | float | str):
            about += f" (default: {option.default})"
        reading: dict[str, Any] = {"type": option.metadata.get("kind", str)}
        if key == "keywords":
            about += "; repeat the option for each set"
            reading = {"type": str.split, "action": "append", "metavar": "A,B"}
        elif key == "options":
            reading = {"type": json.loads, "metavar": "JSON"}
        group.add_argument(_flag(key), help=about, **reading)


def settings_from(args: Namespace, method: str) -> Settings:
    options = OPTIONS.keys() - {"method"}
    given = {key: v for key, v in vars(args).items() if key in options and v is not None}
    return Settings(method, **given)


def as_option_error(error: SettingError) -> UserError:
    return UserError(f"{error.key} ({_flag(error.key)}): {error.problem}")


def _flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def _scored(poem: "Poem") -> str:
    proof = "proved" if poem.optimal else f"within {poem.gap:.2f} of the bound"
    return f"{poem.text}\nlog p = {poem.log_p:.4f} ({proof})"


def _csv(poems: Sequence["Poem"]) -> bytes:
    from generation.methods.templates import notation
    from userfiles.tables import csv_bytes

    records = [poem.record() for poem in poems]
    for record in records:
        record["template"] = notation(record["template"] or ())
    rows = (
        [" ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in record.values()]
        for record in records
    )
    return csv_bytes(list(records[0]), rows)
