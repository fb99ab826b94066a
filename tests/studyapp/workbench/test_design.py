import io
import tomllib
from zipfile import ZipFile

import pytest

from generation.settings import OPTIONS
from studyapp.examples import EXAMPLES, example_files, example_protocol
from studyapp.files import gather_named_files
from studyapp.models import Study
from studyapp.protocol import Protocol, load_protocol
from studyapp.studies import create_draft, create_study, open_study
from studyapp.workbench.forms.conditions import ConditionForm
from studyapp.workbench.forms.parts import PARTS
from tests.studyapp.studies import make_study
from tests.studyapp.workbench.desk import Desk, address

FORMS = [name for name, part in PARTS.items() if part.groups]
ELABORATE = {
    "criteria": [{"name": "wit", "question": "Witty?", "labels": ["No", "", "Yes"]}],
    "questions": [{"name": "reads", "text": "Often?", "options": ["no", "yes"], "accept": ["yes"]}],
    "instructions": {"practice": ["  One,\n\ntwo.", "Three."], "show": False},
    "consent": {"text": "# Hello\n\nDo you *agree*?"},
    "recruiting": {"route": "prolific", "completion_code": "C1", "bonus": 0.5},
    "analysis": {
        "primary": "wit",
        "reference": "zqalpha",
        "group_by": ["reads"],
        "contrasts": [["zqbeta", "zqalpha"], {"a": ["zqbeta", "zqgamma"], "b": "zqalpha"}],
    },
}


def table(study):
    study.refresh_from_db()
    return study.protocol_table


def save(desk, study, part, fields):
    return desk.visit("design", study, part).press("Save", fields)


@pytest.mark.parametrize("name", [*EXAMPLES, "elaborate"])
def test_saving_every_form_untouched_changes_nothing(desk, name):
    if name == "elaborate":
        study = make_study(opening=False, **ELABORATE)
    else:
        study = create_draft(example_protocol(name), example_files(name))
    before = study.protocol
    for part in FORMS:
        assert "Saved." in save(desk, study, part, {}).text, part
    for at in range(len(before.conditions)):
        assert "Saved." in desk.visit("condition", study, at).press("Save").text
    desk.visit("factors", study).press("Save")
    study.refresh_from_db()
    assert study.protocol.in_full() == before.in_full()


def test_every_key_of_the_protocol_has_a_field(owner):
    protocol = make_study(opening=False, **ELABORATE).protocol
    groups = [group for name in FORMS for group in PARTS[name].groups(protocol, [])]
    groups += ConditionForm(protocol, None, 0, []).groups
    asked = {part for group in groups for ask in group.asks for part in (*group.key, *ask.path)}
    schema = Protocol.model_json_schema()
    keys = {key for model in (schema, *schema["$defs"].values()) for key in model["properties"]}
    assert (keys | set(OPTIONS)) - asked == {"factors"}  # They have a page of their own.


@pytest.mark.parametrize(
    ("part", "fields", "blamed", "fault"),
    [
        ("basics", {"title": " "}, "title", "cannot be empty"),
        ("size", {"design-participants": "0"}, "design-participants", "or equal to 1"),
        ("size", {"design-participants": "many"}, "design-participants", "whole number"),
        ("size", {"design-seconds_per_poem": "nan"}, "design-seconds_per_poem", "a number"),
        ("corpus", {"corpus-language": "Klingon"}, "corpus-language", "not a language code"),
        ("recruiting", {"recruiting-route": "sona"}, "recruiting-return_url", "SONA needs one"),
        ("criteria", {"criteria-1-labels": "One"}, "criteria-1-labels", "at least two points"),
        ("criteria", {"criteria-3-question": "Why?"}, "criteria-3-name", "cannot be empty"),
        ("criteria", {"criteria-3-name": "Emotion"}, "criteria-3-name", "its own name"),
        ("criteria", {"criteria-0": "on", "criteria-2-points": "99"}, "criteria-2-points", "11"),
        (
            "questions",
            {"questions-0-name": "score", "questions-0-text": "?"},
            "questions-0-name",
            "Rename it",
        ),
        ("analysis", {"analysis-contrasts-0-a": "zqbeta"}, "analysis-contrasts-0-b", "at least 1"),
    ],
)
def test_a_mistake_is_shown_beside_its_field_and_saves_nothing(
    desk, draft, part, fields, blamed, fault
):
    before = table(draft)
    assert list(save(desk, draft, part, fields).errors) == [blamed]
    assert fault in desk.errors[blamed]
    assert not desk.page.xpath("//details[not(@open)]//*[contains(@class, 'invalid')]")
    assert table(draft) == before


def test_only_what_differs_from_the_defaults_is_written(desk, draft):
    save(desk, draft, "checks", {"trials-attention_checks": "2", "exclusions-unfinished": None})
    save(desk, draft, "consent", {"instructions-practice": "A,\r\n  b.\r\n---\r\nC."})
    written = table(draft)
    assert written["trials"] == {"attention_checks": 2}
    assert written["exclusions"] == {"unfinished": False}
    assert written["instructions"] == {"practice": ["A,\n  b.", "C."]}
    assert "consent" not in written


def test_a_reworded_criterion_keeps_the_rest_of_what_was_shown(desk, draft):
    save(desk, draft, "criteria", {"criteria-0-question": "Does it flow?"})
    first, second, _ = table(draft)["criteria"]
    assert first["labels"][0] == "Very badly"
    assert second == {"name": "content"}


def test_every_scale_can_be_lengthened_at_once(desk, draft):
    save(desk, draft, "criteria", {f"criteria-{at}-points": "7" for at in range(3)})
    draft.refresh_from_db()
    assert [len(criterion.scale) for criterion in draft.protocol.criteria] == [7, 7, 7]


def test_the_plan_follows_what_is_renamed_or_removed(desk):
    study = make_study(opening=False, **ELABORATE)
    save(desk, study, "criteria", {"criteria-0-name": "humour"})
    save(desk, study, "questions", {"questions-0": "on"})
    desk.visit("condition", study, 0).press("Save", {"conditions-0-name": "first"})
    desk.press("Remove zqbeta")
    assert table(study)["analysis"] == {
        "primary": "humour",
        "reference": "first",
        "group_by": [],
        "contrasts": [{"a": ["zqgamma"], "b": ["first"]}],
    }


def test_a_condition_keeps_only_the_settings_of_its_method(desk, draft):
    desk.visit("new_condition", draft)
    assert (
        "Tick a file" in desk.press("Save", {"conditions-3-name": "n"}).errors["conditions-3-poems"]
    )
    fields = {"method": "hybrid", "keywords": "sea, sky\nlove", "order": "9"}
    desk.press("Save", {f"conditions-3-{key}": value for key, value in fields.items()})
    assert list(desk.errors) == ["conditions-3-order"]
    desk.press("Save", {"conditions-3-order": "2", "conditions-3-human": "False"})
    assert table(draft)["conditions"][3] == {
        **{"name": "n", "method": "hybrid", "order": 2, "human": False},
        "keywords": [["sea", "sky"], ["love"]],
    }
    desk.visit("condition", draft, 3).press("Save", {"conditions-3-method": "human"})
    assert table(draft)["conditions"][3] == {"name": "n", "method": "human", "human": False}


def test_factors_are_set_for_all_conditions_together(desk, draft):
    levels = {"levels-0": "en, big", "levels-1": "en, small", "levels-2": "es"}
    desk.visit("factors", draft).press("Save", {"factors": "tongue, size", **levels})
    assert list(desk.errors) == ["levels-2"]
    assert (
        "levels of 'zqalpha' too" in desk.press("Save", {"levels-2": "en,big"}).errors["levels-2"]
    )
    desk.press("Save", {"levels-2": "es, big"})
    assert table(draft)["conditions"][2]["factors"] == {"tongue": "es", "size": "big"}


def test_a_stale_page_does_not_overwrite_anothers_change(desk, draft, owner):
    desk.visit("design", draft, "criteria")
    elsewhere = Desk(owner).visit("design", draft, "size")
    save(Desk(owner), draft, "criteria", {"criteria-0": "on"})
    assert "has been changed since" in desk.press("Save", {"criteria-1": "on"}).text
    assert "Saved." in elsewhere.press("Save", {"design-participants": "9"}).text
    assert [criterion["name"] for criterion in table(draft)["criteria"]] == ["content", "emotion"]


def test_an_open_study_takes_no_change(desk, draft):
    desk.visit("design", draft, "size")
    open_study(draft)
    before = table(draft)
    desk.press("Save", {"design-participants": "9"})
    assert not desk.page.xpath("//button[.='Save']")
    assert table(draft) == before


def test_power_length_and_cost_show_before_opening(desk, draft):
    save(desk, draft, "recruiting", {"recruiting-pay_per_hour": "60", "recruiting-currency": "EUR"})
    # By hand: 12 poems at 25 s and 90 s before them are 6.5 minutes, for 6 people at 1 a minute.
    assert "Pay in all, EUR39" in desk.visit("overview", draft).wait().text
    assert "Power for" in desk.text


def test_the_downloaded_protocol_makes_the_same_study(desk, generated, tmp_path):
    save(desk, generated, "basics", {"seed": "5"})
    desk.visit("overview", generated).press("Make the poems").wait()
    toml = desk.download(address("protocol_file", generated))
    assert tomllib.loads(toml.decode()) == table(generated)
    ZipFile(io.BytesIO(desk.download(address("protocol_folder", generated)))).extractall(tmp_path)
    protocol = load_protocol(tmp_path / "protocol.toml")
    again = create_study(protocol, gather_named_files(protocol, tmp_path, "protocol"), opening=True)
    open_study(generated)
    assert again.plan_hash == generated.plan_hash


def test_a_copy_is_a_draft_of_ones_own_with_poems_on_the_way(desk):
    study = make_study()
    desk.visit("settings", study).press("Make a copy").wait()
    copy = Study.objects.exclude(pk=study.pk).get()
    assert (copy.state, copy.poems.count()) == ("draft", 12)
