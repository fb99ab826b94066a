import csv
import io
import json
import zipfile

import pytest
from numpy.random import default_rng

import analysis
from analysis.report import report_file
from studyapp.cli import main
from studyapp.exports import export_files, export_study, study_report
from studyapp.participation.exclusions import overrule
from studyapp.participation.simulated import add_simulated_participants
from studyapp.poems import live_poems, strike_poem
from studyapp.protocol import validate_protocol
from studyapp.results import stored_analysis, study_analysis
from studyapp.studies import close_study, create_study, open_study, raise_target
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study, poems_file
from userfiles.errors import UserError
from userfiles.files import UserFile

pytestmark = pytest.mark.django_db
MEANS = {"zqalpha": 2.0, "zqbeta": 3.0, "zqgamma": 4.0}
ONE_CRITERION = [{"name": "wit"}]


def all_text(files):
    """Workbooks unpacked, and without the PDFs, whose text is that of the SVGs."""
    texts = {}
    for name, data in files.items():
        if name.endswith(".xlsx"):
            book = zipfile.ZipFile(io.BytesIO(data))
            data = b"".join(map(book.read, book.namelist()))
        if not name.endswith(".pdf"):
            texts[name] = data.decode()
    return texts


def holding(files, text):
    return sorted(name for name, content in all_text(files).items() if text in content)


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_only_a_private_export_holds_what_could_name_someone_or_earn_pay():
    study = make_study(
        criteria=ONE_CRITERION,
        design={"poems_per_participant": 3},
        questions=[{"name": "town", "text": "Where do you live?"}],
        trials={"comments": True},
        recruiting={"route": "prolific", "completion_code": "SECRETCODE"},
    )
    visitor = Visitor(study, "PROLIFIC_PID=secretperson").submit()
    visitor.submit(**{visitor.page.xpath("//input[not(@type)]")[0].name: "Secretville"})
    visitor.submit().submit(comment="secret remark").finish()
    overrule(visitor.participant, True, "secret reason", None)
    public, private = export_files(study), export_files(study, private=True)
    today = f"{visitor.participant.joined_at:%Y-%m-%d %H:%M}"
    for secret in (
        "SECRETCODE",
        "secretperson",
        "Secretville",
        "secret remark",
        "secret reason",
        today,
    ):
        assert holding(private, secret), secret
        assert holding(public, secret) == []
    for secret in (visitor.token, study.link_key):
        assert holding(private, secret) == []


def test_an_export_tells_nothing_of_the_researchers_folders():
    path = "/home/someone/poems/mine.csv"
    protocol = validate_protocol({"title": "T", "conditions": [{"name": "a", "poems": path}]})
    study = create_study(protocol, {path: [UserFile(path, poems_file(0, 2).data)]}, opening=True)
    files = export_files(study)
    assert holding(files, "someone") == []
    assert holding(files, "mine.csv") == ["poems.csv", "protocol.toml"]


def test_texts_in_copyright_are_left_out_of_every_file():
    study = make_study(conditions=[{"publish": False}, {}, {}], criteria=ONE_CRITERION)
    add_simulated_participants(study, MEANS, default_rng(1))
    files = export_files(study, withhold=["zqbeta"])
    assert holding(files, "river counts") == holding(files, "lantern counts") == []
    assert {"poems.csv", "report.html"} <= set(holding(files, "orchard counts"))
    with pytest.raises(UserError, match="Did you mean 'zqbeta'"):
        export_files(study, withhold=["zqbet"])


def test_a_files_other_columns_reach_the_export_and_displace_none_of_ours():
    data = b'text,model,temperature,condition\n"One line,\n  two",gpt,0.70,warm\n'
    protocol = validate_protocol({"title": "T", "conditions": [{"name": "a", "poems": "a.csv"}]})
    study = create_study(protocol, {"a.csv": [UserFile("a.csv", data)]}, opening=True)
    (row,) = rows(export_files(study)["poems.csv"])
    wanted = ("text", "model", "temperature", "condition", "file_condition")
    assert [row[key] for key in wanted] == ["One line,\n  two", "gpt", "0.70", "a", "warm"]


def test_every_file_of_a_simulated_study_says_so_and_analyze_repeats_its_numbers(tmp_path, capsys):
    study = make_study(opening=False, poems=5, analysis={"reference": "zqalpha"})
    strike_poem(live_poems(study).first(), None)
    open_study(study)
    add_simulated_participants(study, MEANS, default_rng(1))
    close_study(study)
    names = export_study(study, tmp_path)
    texts = all_text({name: (tmp_path / name).read_bytes() for name in names})
    assert [name for name, text in texts.items() if "simulated" not in text.lower()] == []
    assert [name for name, text in texts.items() if study.plan_hash[:12] not in text] == []
    assert "struck out 1 poem of “zqalpha”" in texts["methods.md"]

    assert main(["analyze", str(tmp_path), "--format", "json"]) == 0
    again = json.loads(capsys.readouterr().out)["criteria"]
    assert again == json.loads(study_analysis(study).to_json())["criteria"]


def test_the_report_states_a_raised_target():
    study = make_study(criteria=ONE_CRITERION)
    raise_target(study, 9)
    Visitor(study).join().finish()
    assert "from 6 to 9" in report_file(study_report(study), "methods.md").decode()


def test_results_are_fitted_once_for_each_state_of_the_data(monkeypatch):
    fits, analyze = [], analysis.analyze
    monkeypatch.setattr(analysis, "analyze", lambda *a, **k: fits.append(1) or analyze(*a, **k))
    study = make_study(criteria=ONE_CRITERION)
    Visitor(study).join().finish()
    assert study_analysis(study) == study_analysis(study)
    assert (len(fits), study_analysis(study).interim) == (1, True)
    Visitor(study).join().finish()
    assert stored_analysis(study) is None
    close_study(study)
    final = study_analysis(study)
    assert (len(fits), final.interim, final.n_participants) == (2, False, 2)
