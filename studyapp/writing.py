"""From a protocol and its files to each condition's poems, not yet stored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from generation.batches import Batch, BatchError, Written, write_batches
from generation.corpus import CorpusSpec, OwnPoem
from generation.curated import Stream, check_curated, make_stream
from generation.measures import measure
from studyapp.files import Files, blaming, corpus_spec, own_poems
from studyapp.participation.schedule import check_schedule
from studyapp.plans import planned_candidates, poem_count
from studyapp.protocol import ConditionSpec, Problem, Protocol, ProtocolError
from studyapp.protocol.conditions import CURATED, MAX_POEMS_PER_CONDITION, SETTING_KEYS
from userfiles.errors import UserError

Progress = Callable[[int, int], None]
MAX_POEM_CHARACTERS = 50_000


@dataclass(frozen=True)
class NewPoem:
    provenance: Mapping[str, Any]  # with its `text`, and any `translation`, as they came
    language: str
    title: str = ""
    author: str = ""
    prompt: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class NewPoems:
    poems: Sequence[NewPoem]
    rejected_share: float | None = None


def write_conditions(
    protocol: Protocol, files: Files, source: str, progress: Progress | None = None
) -> dict[str, NewPoems]:
    own = own_poems(protocol, files, source)
    candidates = planned_candidates(protocol, own)
    if len({candidate.condition for candidate in candidates}) == len(protocol.conditions):
        with blaming(source):  # Before the slow part: a design that cannot work is refused at once.
            check_schedule(protocol, candidates)
    made, batches = {}, []
    for at, condition in enumerate(protocol.conditions):
        with blaming(
            source, ("conditions", at, "poems") if condition.poems else ("conditions", at)
        ):
            if condition.is_generated:
                batches.append(batch_of(protocol, condition, files))
            else:
                made[condition.name] = _brought(protocol, condition, files, own)
    for batch, written in zip(batches, _write(protocol, batches, source, progress), strict=True):
        poems = [generated(poem.record(), batch.corpus.language) for poem in written.poems]
        made[batch.name] = NewPoems(poems, written.rejected_share)
    return made


def batch_of(protocol: Protocol, condition: ConditionSpec, files: Files) -> Batch:
    corpus = corpus_spec(protocol, condition, files)
    return Batch(condition.name, corpus, condition.settings, poem_count(protocol, condition))


def generated(record: Mapping[str, Any], language: str) -> NewPoem:
    return NewPoem(record, language, record["title"], record["author"])


def curated_provenance(
    text: str, corpus: CorpusSpec, stream_text: str, seed: int | None
) -> dict[str, Any]:
    if breaches := check_curated(text, stream_text, corpus.language):
        raise UserError(" ".join(breach.message for breach in breaches))
    record = {"text": text, "method": CURATED, "seed": seed, "stream": stream_text}
    return record | measure(text, corpus).record()


def stream_of(condition: ConditionSpec, corpus: CorpusSpec, seed: int) -> Stream:
    return make_stream(corpus, condition.settings, seed=seed)


def _write(
    protocol: Protocol, batches: list[Batch], source: str, progress: Progress | None
) -> Sequence[Written]:
    try:
        return write_batches(batches, seed=protocol.seed, progress=progress) if batches else []
    except BatchError as error:
        at = [condition.name for condition in protocol.conditions].index(error.batch)
        if error.key in {*SETTING_KEYS, "method", "count"}:
            problem = Problem(("conditions", at, error.key), error.problem)
        else:
            own_corpus = protocol.conditions[at].corpus is not None
            problem = Problem(
                ("conditions", at, "corpus") if own_corpus else ("corpus",), error.problem
            )
        raise ProtocolError(source, [problem]) from error


def _brought(
    protocol: Protocol, condition: ConditionSpec, files: Files, own: Mapping[str, list[OwnPoem]]
) -> NewPoems:
    given = own.get(condition.name, [])
    if len(given) > MAX_POEMS_PER_CONDITION:
        raise UserError(
            f"there are {len(given):,} poems, over the limit of {MAX_POEMS_PER_CONDITION:,} "
            "for a condition. Give a sample of them."
        )
    poems = []
    for number, poem in enumerate(given, 1):
        try:
            check_text(poem.text, poem.translation, poem.prompt, poem.title, poem.author)
            check_text(*poem.columns, *poem.columns.values())
            columns, provenance = dict(poem.columns), {"text": poem.text, "source": poem.source}
            if condition.method == CURATED:
                corpus = corpus_spec(protocol, condition, files)
                provenance |= _cut_from_stream(condition, corpus, poem.text, columns)
        except UserError as error:
            raise UserError(f"{poem.source}, poem {number}: {error}") from error
        language = poem.language or condition.language or protocol.corpus_of(condition).language
        provenance["translation"] = poem.translation
        poems.append(NewPoem(provenance, language, poem.title, poem.author, poem.prompt, columns))
    return NewPoems(poems)


def check_text(*texts: str) -> None:
    if any(len(text) > MAX_POEM_CHARACTERS for text in texts):
        raise UserError(
            f"a text is over the limit of {MAX_POEM_CHARACTERS:,} characters. Shorten it, "
            "or give each poem a row of its own."
        )
    if any("\0" in text for text in texts):  # PostgreSQL cannot store it.
        raise UserError("a text holds a NUL character. Save the file again as UTF-8.")


def _cut_from_stream(
    condition: ConditionSpec, corpus: CorpusSpec, text: str, columns: dict[str, str]
) -> dict[str, Any]:
    name = next((name for name in columns if name.casefold() == "stream"), "")
    stream = columns.pop(name, "").strip()
    if not stream:
        raise UserError("give its `stream` in a column: the stream's seed, or its whole text.")
    if not stream.isdecimal():
        return curated_provenance(text, corpus, stream, None)
    return curated_provenance(
        text, corpus, stream_of(condition, corpus, int(stream)).text, int(stream)
    )
