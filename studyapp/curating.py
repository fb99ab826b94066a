"""Poems that a researcher cuts from a Markov stream, for a curated condition."""

from generation.curated import Stream

from studyapp.files import corpus_spec
from studyapp.locking import editing
from studyapp.log import record
from studyapp.models import Poem, Researcher, Study
from studyapp.poems import CUT_IN_WORKBENCH, add_poem
from studyapp.protocol.conditions import CURATED
from studyapp.uploads import named_files
from studyapp.writing import NewPoem, check_text, curated_provenance, stream_of
from userfiles.errors import UserError


def condition_stream(study: Study, condition_name: str, seed: int) -> Stream:
    protocol = study.protocol
    if condition_name not in [c.name for c in protocol.conditions if c.method == CURATED]:
        raise UserError(f"The study has no curated condition {condition_name!r}. Add one first.")
    condition = protocol.condition(condition_name)
    return stream_of(condition, corpus_spec(protocol, condition, named_files(study)), seed)


def add_curated(
    study: Study, condition_name: str, seed: int, text: str, by: Researcher | None
) -> Poem:
    text = "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
    check_text(text)
    provenance = curated_provenance(text, condition_stream(study, condition_name, seed).text, seed)
    protocol = study.protocol
    language = protocol.corpus_of(protocol.condition(condition_name)).language
    with editing(study):
        condition = study.conditions.get(name=condition_name)
        if sent_before := condition.poems.filter(provenance__text=text, struck=False).first():
            return sent_before
        poem = add_poem(study, condition, NewPoem(provenance | {CUT_IN_WORKBENCH: True}, language))
        record(study, "curated a poem", f"{poem.label} of {condition_name}", by)
    return poem
