import csv
import io
from random import Random

import pytest

from studyapp.curating import add_curated, condition_stream
from studyapp.poems import live_poems, make_poems, poems_are_current, strike_poem
from studyapp.protocol import ProtocolError, validate_protocol
from studyapp.studies import create_study, obstacles, update_draft
from studyapp.translations import add_translations, draft_csv
from tests.studyapp.studies import make_study, poem_text
from userfiles.errors import UserError
from userfiles.files import UserFile
from userfiles.tables import csv_bytes

pytestmark = pytest.mark.django_db

WORDS = "the a cold river bird sings falls under over light stone and dark sea wind"


def corpus():
    rng = Random(1)
    lines = [" ".join(rng.choices(WORDS.split(), k=6)).capitalize() for _ in range(1200)]
    stanzas = [",\n".join(lines[at : at + 4]) + "." for at in range(0, len(lines), 4)]
    return UserFile("corpus.txt", "\n\n".join(stanzas).encode())


def generated_study(*conditions, **files):
    table = {
        "title": "Chains",
        "corpus": {"paths": "corpus.txt"},
        "design": {"poems_per_condition": 3},
        "conditions": [{"name": "chain", "method": "markov"}, *conditions],
    }
    named = {name: [file] for name, file in files.items()}
    return create_study(validate_protocol(table), {"corpus.txt": [corpus()], **named})


def redesign(study, **keys):
    update_draft(study, validate_protocol(study.protocol.as_written() | keys), None)
    make_poems(study)


def texts(study):
    return [poem.text for poem in live_poems(study)]


def test_poems_made_elsewhere_are_kept_exactly_as_given_until_normalised():
    study = make_study(opening=False, conditions=1, poems=1)
    assert texts(study) == [poem_text(0, 0)]
    redesign(study, normalise=True)
    assert texts(study) == ["The river counts to 1,\nAnd then begins again."]
    redesign(study, normalise=False)
    assert texts(study) == [poem_text(0, 0)]


def test_a_struck_poem_is_replaced_once_and_never_drawn_again():
    study = generated_study()
    seen = texts(study)
    poem = live_poems(study).first()
    for _ in range(3):
        replacement = strike_poem(poem, None)
        assert strike_poem(poem, None) is None
        assert replacement.text not in seen
        seen.append(replacement.text)
        poem = replacement
    assert (len(texts(study)), study.poems.filter(struck=True).count()) == (3, 3)


def test_strikes_outlast_a_change_that_leaves_their_condition_alone():
    study = generated_study()
    strike_poem(live_poems(study).first(), None)
    before = texts(study)
    renamed = {"name": "renamed", "method": "markov"}
    redesign(study, conditions=[*study.protocol.as_written()["conditions"], renamed])
    assert texts(study)[:3] == before
    assert [poem.number for poem in study.poems.all()] == list(range(1, 8))
    redesign(study, seed=99)
    assert not set(texts(study)) & set(before)


def test_only_a_change_that_bears_on_the_poems_outdates_them():
    study = generated_study()
    for keys, current in [({"title": "New"}, True), ({"seed": 5}, False)]:
        update_draft(study, validate_protocol(study.protocol.as_written() | keys), None)
        assert poems_are_current(study) is current


def test_a_setting_that_the_corpus_cannot_meet_is_laid_at_its_key():
    with pytest.raises(ProtocolError, match=r"conditions\[2\]\.keywords: .*river"):
        generated_study({"name": "topic", "method": "topic", "keywords": ["rivr"]})


def cut(stream_text):
    words = stream_text.split()
    return f"{' '.join(words[2:7])},\n{' '.join(words[20:25])}."


def test_a_curated_poem_keeps_its_stream_and_outlasts_new_seeds_and_names():
    study = generated_study({"name": "cut", "method": "curated"})
    assert "'cut' has no poems" in obstacles(study)[0]
    stream = condition_stream(study, "cut", 4).text
    poem = add_curated(study, "cut", 4, cut(stream), None)
    assert add_curated(study, "cut", 4, cut(stream), None) == poem
    with pytest.raises(UserError, match=r"(?i)line 3"):
        add_curated(study, "cut", 4, f"{cut(stream)}\nnot from the stream", None)
    conditions = [{"name": "chain", "method": "markov"}, {"name": "picked", "method": "curated"}]
    redesign(study, seed=2, conditions=conditions)
    kept = live_poems(study).get(condition__name="picked")
    assert (kept.text, kept.provenance["stream"]) == (cut(stream), stream)


def test_a_file_of_curated_poems_is_checked_against_its_streams():
    text = cut(condition_stream(generated_study({"name": "c", "method": "curated"}), "c", 4).text)
    condition = {"name": "cut", "method": "curated", "poems": "cuts"}
    good, bad = (UserFile("cuts.csv", csv_bytes(["text", "Stream"], [(text, n)])) for n in (4, 5))
    assert texts(generated_study(condition, cuts=good))[-1] == text
    with pytest.raises(ProtocolError, match=r"conditions\[2\]\.poems: cuts.csv, poem 1: "):
        generated_study(condition, cuts=bad)


def translated(study, change=lambda rows: rows, separator=","):
    rows = list(csv.DictReader(io.StringIO(draft_csv(study).decode("utf-8-sig"))))
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(change([row | {"translation": f"Río {row['poem']}"} for row in rows]))
    return UserFile("poems.csv", out.getvalue().encode("cp1252"))


def test_translations_find_their_poems_after_a_spreadsheet_has_sorted_them():
    study = make_study(opening=False)
    assert add_translations(study, translated(study, reversed, ";"), None) == 12
    redesign(study, seed=3)
    assert [p.shown_text for p in live_poems(study)] == [f"Río poem{n:03}" for n in range(1, 13)]


def test_a_translation_of_another_text_is_refused_and_none_is_stored():
    study = make_study(opening=False)
    file = translated(study, lambda rows: [*rows[:5], rows[5] | {"text": "Something else"}])
    with pytest.raises(UserError, match="row 7: the study's poem006 has another text"):
        add_translations(study, file, None)
    assert not study.poems.exclude(translation="").exists()


def test_a_half_translated_study_cannot_open():
    study = make_study(opening=False)
    add_translations(study, translated(study, lambda rows: rows[:-1]), None)
    assert "but not poem012" in obstacles(study)[0]
