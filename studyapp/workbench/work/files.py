"""The job that says what a study's files hold."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from generation.corpus import load_corpus, read_poems
from studyapp.files import Files, corpus_spec
from studyapp.models import Job
from studyapp.protocol import ConditionSpec, Protocol
from studyapp.uploads import named_files
from studyapp.workbench.jobs import Outcome, Progress
from userfiles.errors import UserError

FILES_LISTED = 50
EXCERPTS = 3
EXCERPT_LINES = 8


def read(job: Job, progress: Progress) -> Outcome:
    protocol, files = job.study.protocol, named_files(job.study)
    corpora, brought = [], []
    if protocol.corpus.paths:
        corpora.append(_caught(_corpus_read, protocol, None, files))
    for condition in protocol.conditions:
        named = {"condition": condition.name}
        if condition.corpus and condition.corpus.paths:
            corpora.append(named | _caught(_corpus_read, protocol, condition, files))
        if condition.poems:
            brought.append(named | _caught(_poems_read, condition, files))
    return Outcome({"corpora": corpora, "poems": brought})


def _caught(read: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
    """One file that cannot be read must not hide what the others hold."""
    try:
        return read(*arguments)
    except UserError as error:
        return {"error": str(error)}


def _corpus_read(protocol: Protocol, owner: ConditionSpec | None, files: Files) -> dict[str, Any]:
    corpus = load_corpus(corpus_spec(protocol, owner, files))
    step = max(1, len(corpus.entries) // EXCERPTS)
    return {
        "language": corpus.language,
        "entries": len(corpus.entries),
        "words": sum(entry.word_count for entry in corpus.entries),
        "files": [asdict(report) for report in corpus.report[:FILES_LISTED]],
        "more_files": len(corpus.report[FILES_LISTED:]),
        "excerpts": [_excerpt(entry.lines) for entry in corpus.entries[::step][:EXCERPTS]],
    }


def _poems_read(condition: ConditionSpec, files: Files) -> dict[str, Any]:
    named = [file for path in condition.poems for file in files.get(path, ())]
    poems = read_poems(named, condition.encoding) if named else []
    return {
        "count": len(poems),
        "prompts": len({poem.prompt for poem in poems if poem.prompt}),
        "columns": list(dict.fromkeys(name for poem in poems for name in poem.columns)),
        "excerpts": [_excerpt(poem.text.splitlines()) for poem in poems[:EXCERPTS]],
    }


def _excerpt(lines: Sequence[str]) -> str:
    shown = [line[:200] for line in lines[:EXCERPT_LINES]] + ["…"] * bool(lines[EXCERPT_LINES:])
    return "\n".join(shown).replace("\0", "")
