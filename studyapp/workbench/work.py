"""What each kind of job does. Only the worker imports this, with the libraries that it needs."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from analysis.power import study_power
from analysis.report import inline_svg, power_plot, report_fragment
from generation.batches import BatchError, write_batches
from generation.corpus import load_corpus, read_poems
from generation.measures import MARKED_RUN, find_copied_runs
from generation.model.learnt import Model
from generation.poems import CopiedRun
from studyapp.audit import audit_study
from studyapp.curating import add_curated, condition_stream
from studyapp.exports import export_files, study_report
from studyapp.files import Files, corpus_spec
from studyapp.models import Job
from studyapp.poems import make_poems, strike_poem
from studyapp.protocol import ConditionSpec, Protocol, validate_protocol
from studyapp.results import study_power_design
from studyapp.uploads import named_files, stored_files
from studyapp.workbench.downloads import zipped
from studyapp.workbench.jobs import Outcome, Progress
from studyapp.writing import batch_of
from userfiles.errors import UserError

ALL_FILES = "export.zip"
FILES_LISTED = 50
EXCERPTS = 3
EXCERPT_LINES = 8


def _poems(job: Job, progress: Progress) -> Outcome:
    make_poems(job.study, job.researcher, progress)
    return Outcome()


def _strike(job: Job, progress: Progress) -> Outcome:
    poem = job.study.poems.filter(pk=job.arguments["poem"]).first()
    if poem is None:
        raise UserError("That poem is gone: the study's poems have been made again.")
    strike_poem(poem, job.researcher)
    return Outcome()


def _stream(job: Job, progress: Progress) -> Outcome:
    stream = condition_stream(job.study, job.arguments["condition"], job.arguments["seed"])
    return Outcome({"text": stream.text, "pieces": _marked(stream.text, stream.quotations)})


def _curate(job: Job, progress: Progress) -> Outcome:
    asked = job.arguments
    add_curated(job.study, asked["condition"], asked["seed"], asked["text"], job.researcher)
    return Outcome()


def _sample(job: Job, progress: Progress) -> Outcome:
    protocol = validate_protocol(job.arguments["protocol"])
    files = {**stored_files(job.study, protocol.paths()), **named_files(job.study)}
    batch = batch_of(protocol, protocol.conditions[0], files)
    try:
        (written,) = write_batches([batch], seed=protocol.seed, progress=progress)
    except BatchError as error:
        raise UserError(error.problem) from error
    model = Model(batch.corpus)
    poems = []
    for poem in written.poems:
        runs = [] if poem.method == "human" else find_copied_runs(poem.text, model, MARKED_RUN)
        poems.append(poem.record() | {"pieces": _marked(poem.text, runs)})
    return Outcome({"poems": poems, "language": batch.corpus.language})


def _reading(job: Job, progress: Progress) -> Outcome:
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


def _power(job: Job, progress: Progress) -> Outcome:
    found = study_power(study_power_design(job.study))
    return Outcome(
        {
            "size": asdict(found.current),
            "currency": found.design.currency,
            "difference": found.difference,
            "smallest_difference": found.smallest_difference,
            "enough": bool(found.power >= found.target),
            "sentences": found.sentences,
            "plot": inline_svg(power_plot(found, "svg"), "Power by the number of participants"),
        }
    )


def _audit(job: Job, progress: Progress) -> Outcome:
    found = audit_study(job.study)
    mendable = not job.study.protocol.normalise and any(one.mended_by_normalise for one in found)
    return Outcome({"giveaways": [asdict(one) for one in found], "mendable": mendable})


def _report(job: Job, progress: Progress) -> Outcome:
    progress(0, 3)
    report = study_report(job.study)
    progress(1, 3)
    html = report_fragment(report)
    progress(2, 3)
    files = export_files(job.study)
    return Outcome({"html": html, "files": list(files)}, files | {ALL_FILES: zipped(files)})


def _export(job: Job, progress: Progress) -> Outcome:
    return Outcome(files={ALL_FILES: zipped(export_files(job.study, **job.arguments))})


def _marked(text: str, runs: Sequence[CopiedRun]) -> list[tuple[str, str | None]]:
    """The text in pieces, each with its source if it is copied."""
    pieces: list[tuple[str, str | None]] = []
    at = 0
    for run in runs:
        pieces += [(text[at : run.start], None), (text[run.start : run.end], run.source)]
        at = run.end
    return [*pieces, (text[at:], None)]


WORK: dict[str, Callable[[Job, Progress], Outcome]] = {
    Job.Kind.POEMS: _poems,
    Job.Kind.STRIKE: _strike,
    Job.Kind.CURATE: _curate,
    Job.Kind.READING: _reading,
    Job.Kind.SAMPLE: _sample,
    Job.Kind.STREAM: _stream,
    Job.Kind.POWER: _power,
    Job.Kind.AUDIT: _audit,
    Job.Kind.REPORT: _report,
    Job.Kind.EXPORT: _export,
}
