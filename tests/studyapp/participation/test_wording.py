import gettext
import re
import shutil
import subprocess

import pytest
from django.core.management import call_command

from studyapp.participation import wording
from studyapp.protocol import validate_protocol
from tests.programs import program
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study

TRANSLATED = ["es", "hi", "uk"]


def protocol_of(**keys):
    return validate_protocol({"title": "t", "conditions": [{"name": "a", "poems": "a"}], **keys})


@pytest.mark.parametrize("language", ["en", *TRANSLATED])
def test_every_point_of_the_default_scales_has_a_label_of_its_own(language):
    criteria = wording.criteria_wording(protocol_of(language=language))
    assert [len(set(filter(None, criterion.labels))) for criterion in criteria] == [5, 5, 5]
    assert all(criterion.question and criterion.definition for criterion in criteria)


def test_our_labels_and_definition_do_not_follow_a_researchers_own_question():
    criteria = [{"name": "emotion", "question": "Is it sad?"}, {"name": "content", "points": 4}]
    protocol = protocol_of(criteria=criteria, analysis={"primary": "emotion"})
    own, shorter = wording.criteria_wording(protocol)
    assert (own.definition, own.labels[0]) == ("", "Very low")
    assert shorter.labels == ["Very unclear", "", "", "Very clear"]


def test_the_default_consent_promises_only_what_the_study_does():
    assert "withdraw" in wording.consent_text(protocol_of())
    assert "withdraw" not in wording.consent_text(protocol_of(debrief={"withdrawal": False}))


def test_the_consents_version_follows_its_text():
    versions = [wording.consent_version(protocol_of(consent={"text": text})) for text in "aab"]
    assert versions[0] == versions[1] != versions[2]


def test_the_estimate_of_length_counts_every_part():
    design = {"seconds_per_poem": 30, "judgements_per_participant": 5}
    protocol = protocol_of(design=design, trials={"attention_checks": 3})
    # By hand: 20 poems at 30 s, 5 at 24 s, 3 checks at 10 s, and two pages to read at 45 s.
    assert wording.minutes_needed(protocol, 20) == 14


@pytest.mark.django_db
@pytest.mark.parametrize("language", TRANSLATED)
def test_the_pages_are_in_the_studys_language_and_each_poem_in_its_own(language):
    study = make_study(language=language, design={"poems_per_participant": 2})
    visitor = Visitor(study).submit().submit()
    assert visitor.page.get("lang") == language
    assert visitor.page.xpath("//*[@class='poem']/@lang") == ["en"]
    study.poems.update(translation="переклад")
    assert visitor.submit().page.xpath("//*[@class='poem']/@lang") == [language]
    assert visitor.poem == "переклад"
    visitor.finish()
    for response in visitor.responses:
        assert not re.search(r"\b(you|Next|Poem|poem\?)\b", response.text)


def test_the_catalogues_hold_every_message_and_are_compiled(tmp_path, monkeypatch):
    msgfmt = program("msgfmt")
    shutil.copytree(wording.LOCALE, tmp_path / "locale")
    shutil.copytree(wording.LOCALE.parent / "participation", tmp_path / "participation")
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=TRANSLATED, no_obsolete=True, verbosity=0)
    for language in TRANSLATED:
        folder = tmp_path / "locale" / language / "LC_MESSAGES"
        command = [msgfmt, "--check-format", "--statistics", "django.po", "-o", "django.mo"]
        result = subprocess.run(command, cwd=folder, env={}, capture_output=True, text=True)
        assert re.fullmatch(r"\d+ translated messages.\n", result.stderr)
        fresh, shipped = (
            gettext.translation("django", locale, [language])._catalog | {"": ""}
            for locale in (tmp_path / "locale", wording.LOCALE)
        )
        assert fresh == shipped
