"""`versejury corpus`: what was read from a corpus, what was dropped, and why."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from textwrap import shorten
from typing import TYPE_CHECKING

from studyapp.cli.generate import add_corpus_arguments, corpus_from

if TYPE_CHECKING:
    from generation.corpus import Corpus, FileReport

_MOST_FILES = 40  # A folder with a file to each poem is summed up, not listed.


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--text", action="store_true", help="print only the verse that was kept")
    output.add_argument("--json", action="store_true", help="print every file's report as JSON")


def run(args: Namespace) -> None:
    from generation.corpus import load_corpus

    corpus = load_corpus(corpus_from(args))
    if args.text:
        print("\n".join(corpus.lines))
    elif args.json:
        files = [asdict(file) for file in corpus.report]
        print(json.dumps({**_totals(corpus), "files": files}, ensure_ascii=False, indent=2))
    else:
        print("\n".join(_report(corpus, sampled=args.size is not None)))


def _totals(corpus: "Corpus") -> dict[str, int | str]:
    return {
        "language": corpus.language,
        "digest": corpus.digest,
        "entries": len(corpus.entries),
        "lines": len(corpus.lines),
        "words": sum(entry.word_count for entry in corpus.entries),
        "passages": len(corpus.passages()),
    }


def _report(corpus: "Corpus", sampled: bool) -> Iterator[str]:
    from generation.reading.entries import merge_reports

    files = corpus.report
    for file in [merge_reports(files)] if len(files) > _MOST_FILES else files:
        yield from _file(file)
    totals = _totals(corpus)
    yield (
        "{what}: {entries:,} entries, {lines:,} lines, {words:,} words, read as {language!r}.\n"
        "Passages of four lines that can be shown as a person's poem: {passages:,}."
    ).format(what="The sample" if sampled else "In all", **totals)


def _file(file: "FileReport") -> Iterator[str]:
    kind = " (with prose)" if file.prose else ""
    yield file.name
    yield f"  kept     {file.lines:>7,} lines, {file.words:,} words, {file.entries:,} entries{kind}"
    for drop in file.dropped:
        example = shorten(drop.examples[0], 45, placeholder="…") if drop.examples else ""
        yield f"  dropped  {drop.count:>7,} {drop.reason:<27} {example}".rstrip()
    yield ""
