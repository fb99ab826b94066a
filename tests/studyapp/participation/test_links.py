import pytest

from studyapp.cli import main
from studyapp.participation import links
from studyapp.protocol import ProtocolError
from studyapp.protocol.flow import Recruiting
from tests.studyapp.studies import make_study

SONA = "https://school.example/webstudy_credit.aspx?experiment_id=1&credit_token=t"


@pytest.mark.parametrize(
    "pasted",
    ["", "&survey_code=", "&survey_code=XXXX", "&survey_code=${e://Field/id}", "&survey_code={id}"],
)
def test_sonas_credit_link_gets_the_persons_code_however_it_was_pasted(pasted):
    recruiting = Recruiting(route="sona", return_url=SONA + pasted)
    assert links.completion_address(recruiting, "4711", "X") == f"{SONA}&survey_code=4711"
    assert links.screen_out_address(recruiting, "4711") == ""


def test_what_is_filled_into_an_address_stays_one_value():
    recruiting = Recruiting(route="panel", id_parameter="i", return_url="https://a.b/{id}?c={code}")
    assert links.completion_address(recruiting, "a/b+", "c&d") == "https://a.b/a%2Fb%2B?c=c%26d"


def test_prolifics_outcomes_each_have_their_own_address():
    recruiting = Recruiting(route="prolific", completion_code="A", screen_out_code="B")
    complete = "https://app.prolific.com/submissions/complete?cc="
    assert links.completion_address(recruiting, "x", "A") == f"{complete}A"
    assert links.screen_out_address(recruiting, "x") == f"{complete}B"
    assert links.no_consent_address(recruiting) == ""


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("recruiting", "key"),
    [
        ({"return_url": "javascript:alert(1)"}, "return_url"),
        ({"screen_out_url": "https://"}, "screen_out_url"),
        ({"route": "prolific"}, "completion_code"),
        ({"route": "sona"}, "return_url"),
        ({"route": "panel"}, "id_parameter"),
        ({"route": "panel", "id_parameter": "Preview"}, "id_parameter"),
        ({"id_parameter": "workerId"}, "id_parameter"),
    ],
)
def test_recruiting_that_could_not_work_is_refused(recruiting, key):
    with pytest.raises(ProtocolError, match=f"recruiting.{key}: "):
        make_study(recruiting=recruiting)


@pytest.mark.django_db
def test_the_command_prints_the_link_to_paste_at_the_public_address(settings, capsys):
    settings.PUBLIC_URL = "https://poems.example"
    study = make_study(recruiting={"route": "prolific", "completion_code": "A"})
    assert main(["links", study.name]) == 0
    assert capsys.readouterr().out == (
        f"https://poems.example{study.link}?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}"
        "&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}\n"
    )
    assert main(["links", study.name, "--new", "3"]) == 2
    assert 'route = "links"' in capsys.readouterr().err


@pytest.mark.django_db
def test_the_command_makes_single_use_links_and_lists_them_again(capsys):
    study = make_study(recruiting={"route": "links"})
    assert main(["links", study.name, "--new", "3"]) == 0
    made = capsys.readouterr().out
    assert len(set(made.split())) == 3
    for count in ("0", "-1", "100000"):
        assert main(["links", study.name, "--new", count]) == 2
    assert main(["links", study.name]) == 0
    assert capsys.readouterr().out == made
