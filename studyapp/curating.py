"""Poems that a researcher cuts from a Markov stream, for a curated condition."""

from generation.corpus import CorpusSpec
from generation.curated import Stream
from studyapp.files import corpus_spec
from studyapp.locking import editing
from studyapp.log import record
from studyapp.models import Poem, Researcher, Study
from studyapp.poems import CUT_IN_WORKBENCH, add_poem
from studyapp.protocol import ConditionSpec
from studyapp.protocol.conditions import CURATED
from studyapp.uploads import named_files
from studyapp.writing import NewPoem, check_text, curated_provenance, stream_of
from userfiles.errors import UserError


def condition_stream(study: Study, condition_name: str, seed: int) -> Stream:
    return stream_of(*_curated_condition(study, condition_name), seed)


def add_curated(
    study: Study, condition_name: str, seed: int, text: str, by: Researcher | None
) -> Poem:
    text = "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
    check_text(text)
    spec, corpus = _curated_condition(study, condition_name)
    provenance = curated_provenance(text, corpus, stream_of(spec, corpus, seed).text, seed)
    with editing(study):
        condition = study.conditions.get(name=condition_name)
        if sent_before := condition.poems.filter(provenance__text=text, struck=False).first():
            return sent_before
        poem = add_poem(
            study, condition, NewPoem(provenance | {CUT_IN_WORKBENCH: True}, corpus.language)
        )
        record(study, "curated a poem", f"{poem.label} of {condition_name}", by)
    return poem


def _curated_condition(study: Study, name: str) -> tuple[ConditionSpec, CorpusSpec]:
    protocol = study.protocol
    if name not in [spec.name for spec in protocol.conditions if spec.method == CURATED]:
        raise UserError(f"The study has no curated condition {name!r}. Add one first.")
    spec = protocol.condition(name)
    return spec, corpus_spec(protocol, spec, named_files(study))
