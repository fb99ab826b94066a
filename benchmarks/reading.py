"""How well and how fast corpora are read: `python -m benchmarks.reading [FOLDER]`.

FOLDER holds real corpora and `cleaning.json`, model-labelled lines that must stay or go.
"""

import json
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any, NamedTuple

import psutil

from generation.corpus import read_corpus

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"


class Score(NamedTuple):
    keep: int
    lost: list[str]
    drop: int
    leaked: list[str]


def score_file(folder: Path, labels: dict[str, Any]) -> Score:
    def plain(line: str) -> str:
        return " ".join(line.split()).rstrip("।॥ ")  # A couplet may keep its closing danda.

    lines = read_corpus(folder / labels["file"]).lines
    kept, text = set(map(plain, lines)), " ".join(lines)
    keep = labels["keep"] + [line["clean"] for line in labels.get("wrapped", ())]
    lost = [line for line in keep if plain(line) not in kept]
    leaked = [part for part in labels["drop"] if plain(part) in text]
    return Score(len(keep), lost, len(labels["drop"]), leaked)


def report_cleaning(folder: Path) -> None:
    scores = []
    for labels in json.loads((folder / "cleaning.json").read_bytes()):
        scores.append(score := score_file(folder, labels))
        for line in score.lost + score.leaked:
            print(f"  {labels['file']}: {'lost' if line in score.lost else 'kept'} {line!r}")
    keep, drop = sum(score.keep for score in scores), sum(score.drop for score in scores)
    kept = keep - sum(len(score.lost) for score in scores)
    gone = drop - sum(len(score.leaked) for score in scores)
    print(f"verse that stays: {kept} of {keep}, {kept / keep:.1%} (target: 98%)")
    print(f"other text that goes: {gone} of {drop}, {gone / drop:.1%} (target: 95%)")


def write_copies(books: Path, folder: Path) -> None:
    """Each copy spells with another letter for w, or its stanzas would be dropped as reprints."""
    for letter in b"wbfgjkqvxz":
        for book in books.iterdir():
            data = book.read_bytes().replace(b"w", bytes([letter]))
            (folder / f"{letter}-{book.name}").write_bytes(data)


def measure(folder: Path) -> tuple[int, float, int]:
    """Words kept, seconds of CPU, and the peak of memory in bytes."""
    process, done, peak = psutil.Process(), Event(), [0]

    def watch() -> None:
        while not done.wait(0.05):
            peak[0] = max(peak[0], process.memory_info().rss)

    Thread(target=watch, daemon=True).start()
    start = time.process_time()
    corpus = read_corpus(folder)
    seconds = time.process_time() - start
    done.set()
    return sum(file.words for file in corpus.report), seconds, peak[0]


def report_scale(books: Path) -> None:
    results = []
    with TemporaryDirectory() as large:
        write_copies(books, Path(large))
        for folder in (books, Path(large)):
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                results.append(fresh.submit(measure, folder).result())
            words, seconds, peak = results[-1]
            print(f"{words:>10,} words kept: {seconds:5.1f} s of CPU, {peak / 1e6:.0f} MB")
    small, big = results
    print(
        f"{big[0] / small[0]:.1f} times the words take {big[1] / small[1]:.1f} times the time "
        f"(target: 12) and {big[2] / 1e9:.2f} GB (target: 2)"
    )


def main(folder: Path | str = CORPORA) -> None:
    report_cleaning(Path(folder))
    report_scale(Path(folder) / "en")


if __name__ == "__main__":
    main(*sys.argv[1:])
