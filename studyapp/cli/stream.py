"""`versejury stream`: a Markov stream to cut a poem from, or the check of a poem against it."""

import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from generation.settings import SettingError
from studyapp.cli.generate import (
    add_corpus_arguments,
    add_setting_arguments,
    as_option_error,
    corpus_from,
    settings_from,
)
from userfiles.errors import UserError
from userfiles.files import read_file

if TYPE_CHECKING:
    from generation.curated import Stream


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument("--words", type=int, metavar="N", help="its length (default: 500)")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument(
        "--check", metavar="FILE", help="check the poem in this file against the stream"
    )
    add_setting_arguments(parser, ["order", "seed_words", "max_copied_words"])


def run(args: Namespace) -> None:
    from generation.curated import STREAM_WORDS, check_curated, make_stream

    try:
        corpus, settings = corpus_from(args), settings_from(args, "markov")
        words = STREAM_WORDS if args.words is None else args.words
        stream = make_stream(corpus, settings, seed=args.seed, words=words)
    except SettingError as error:
        raise as_option_error(error) from error
    if args.check:
        from userfiles.text import decode

        poem = decode(read_file(args.check))
        limit = settings.max_copied_words
        breaches = check_curated(poem, stream.text, corpus=corpus, max_copied_words=limit)
        for warning in (breach for breach in breaches if breach.is_warning):
            print(f"warning: {warning.message}", file=sys.stderr)
        if faults := [breach.message for breach in breaches if not breach.is_warning]:
            raise UserError("\n  ".join([f"{args.check} breaks the rules:", *faults]))
        print(f"{args.check} keeps the rules of stream {stream.seed}.")
    elif args.format == "json":
        print(json.dumps(asdict(stream), ensure_ascii=False))
    else:
        print(textwrap.fill(_marked(stream), 80, break_on_hyphens=False, break_long_words=False))
        sys.stdout.flush()
        print(f"\nThis is stream {stream.seed}.", file=sys.stderr)
        if stream.quotations:
            print("What stands in [brackets] is quoted from the corpus:", file=sys.stderr)
        for run in stream.quotations:
            opening = textwrap.shorten(stream.text[run.start : run.end], 32, placeholder="…")
            print(f"  {opening:<32}  {run.source}", file=sys.stderr)


def _marked(stream: "Stream") -> str:
    pieces, reached = [], 0
    for run in stream.quotations:
        pieces += [stream.text[reached : run.start], f"[{stream.text[run.start : run.end]}]"]
        reached = run.end
    return "".join([*pieces, stream.text[reached:]])
