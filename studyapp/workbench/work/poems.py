"""Jobs that write, change or compare poems."""

from collections.abc import Sequence
from dataclasses import asdict

from generation.batches import BatchError, write_batches
from generation.measures import MARKED_RUN, find_copied_runs
from generation.model.learnt import Model
from generation.poems import CopiedRun
from studyapp.audit import audit_study
from studyapp.curating import add_curated, condition_stream
from studyapp.files import corpus_spec
from studyapp.models import Job
from studyapp.poems import make_poems, strike_poem
from studyapp.protocol import validate_protocol
from studyapp.uploads import named_files, stored_files
from studyapp.workbench.jobs import Outcome, Progress
from studyapp.writing import batch_of
from userfiles.errors import UserError


def make(job: Job, progress: Progress) -> Outcome:
    make_poems(job.study, job.researcher, progress)
    return Outcome()


def strike(job: Job, progress: Progress) -> Outcome:
    poem = job.study.poems.filter(pk=job.arguments["poem"]).first()
    if poem is None:
        raise UserError("That poem is gone: the study's poems have been made again.")
    strike_poem(poem, job.researcher)
    return Outcome()


def stream(job: Job, progress: Progress) -> Outcome:
    study, protocol = job.study, job.study.protocol
    made = condition_stream(study, job.arguments["condition"], job.arguments["seed"])
    condition = protocol.condition(job.arguments["condition"])
    model = Model(corpus_spec(protocol, condition, named_files(study)))
    # Every stretch that is just too long, so that the page can check a line without the corpus.
    words, size = made.text.split(), condition.settings.max_copied_words + 1
    runs = [" ".join(words[at : at + size]) for at in range(len(words) - size + 1) if size > 1]
    quoted = [(run, found.source) for run in runs for found in find_copied_runs(run, model, size)]
    pieces = _marked(made.text, made.quotations)
    return Outcome({"text": made.text, "pieces": pieces, "quoted": quoted})


def curate(job: Job, progress: Progress) -> Outcome:
    asked = job.arguments
    add_curated(job.study, asked["condition"], asked["seed"], asked["text"], job.researcher)
    return Outcome()


def sample(job: Job, progress: Progress) -> Outcome:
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


def audit(job: Job, progress: Progress) -> Outcome:
    found = audit_study(job.study)
    mendable = not job.study.protocol.normalise and any(one.mended_by_normalise for one in found)
    return Outcome({"giveaways": [asdict(one) for one in found], "mendable": mendable})


def _marked(text: str, runs: Sequence[CopiedRun]) -> list[tuple[str, str | None]]:
    """The text in pieces, each with its source if it is copied."""
    pieces: list[tuple[str, str | None]] = []
    at = 0
    for run in runs:
        pieces += [(text[at : run.start], None), (text[run.start : run.end], run.source)]
        at = run.end
    return [*pieces, (text[at:], None)]
