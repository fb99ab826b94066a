"""The report's files, opened by the programs that a researcher would open them with."""

import io
import json
import re
import subprocess
from functools import cache

import lxml.etree
import lxml.html
import openpyxl
import pytest
from pytest import approx

from analysis.reading import read_dataset
from analysis.report import report_files
from tests.analysis.report import studies
from tests.programs import program
from userfiles.output import replace_folder

STUDIES = {
    "full": studies.full_study,
    "awkward": studies.awkward_study,
    "factorial": studies.factorial_study,
}


@cache
def made(name):
    report = STUDIES[name]().report()
    return report, report_files(report)


def run(folder, name, *command):
    replace_folder(folder, made(name)[1])
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if "no package called" in done.stderr:
        pytest.skip("R's lmerTest or emmeans is not installed")
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


@pytest.mark.parametrize("name", STUDIES)
def test_the_latex_compiles(name, tmp_path):
    log = run(tmp_path, name, program("pdflatex"), "-interaction=nonstopmode", "tables.tex")
    assert "Output written on tables.pdf" in log


@pytest.mark.parametrize("name", STUDIES)
def test_the_r_script_gives_the_same_tests(name, tmp_path):
    script = (
        'invisible(capture.output(source("refit.R"))); '
        'for (fit in fits) cat(t(anova(fit)[c("F value", "DenDF")]), "")'
    )
    theirs = [float(n) for n in run(tmp_path, name, program("Rscript"), "-e", script).split()]
    results = made(name)[0].analysis.criteria.values()
    ours = [n for result in results for test in result.tests for n in (test.F, test.df2)]
    assert ours == approx(theirs, rel=0.01)


@pytest.mark.parametrize("name", STUDIES)
def test_the_folder_read_back_gives_the_same_analysis(name, tmp_path):
    report, files = made(name)
    replace_folder(tmp_path, files)
    again = read_dataset(tmp_path).report().analysis
    assert (again.signature, again.criteria) == (
        report.analysis.signature,
        report.analysis.criteria,
    )
    assert (again.judgements, again.choices) == (
        report.analysis.judgements,
        report.analysis.choices,
    )


def test_names_stay_text_in_the_workbook_and_the_csv_files():
    files = made("awkward")[1]
    book = openpyxl.load_workbook(io.BytesIO(files["tables.xlsx"]))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" for cell in cells)
    assert set(studies.AWKWARD) <= {cell.value for cell in cells}
    for name in filter(lambda name: name.endswith(".csv"), files):
        assert not re.search(r'(?m)(^|,)"?=', files[name].decode("utf-8-sig")), name


def test_names_stay_text_in_the_page_and_the_plots():
    files = made("awkward")[1]
    page = lxml.html.fromstring(files["report.html"])
    assert not page.xpath("//script | //b[not(normalize-space())]")
    assert "<script>alert(1)</script>" in page.text_content()
    assert all(name in page.text_content() for name in studies.AWKWARD)
    for name in filter(lambda name: name.endswith(".svg"), files):
        assert not lxml.etree.fromstring(files[name]).xpath("//*[local-name() = 'b']")


def test_the_page_loads_nothing_else_and_meets_axe(page, axe, tmp_path):
    (tmp_path / "report.html").write_bytes(made("full")[1]["report.html"])
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "report.html").as_uri())
    assert len([url for url in asked if not url.startswith("data:")]) == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    axe(page)


def test_the_json_has_the_keys_that_scripts_rely_on():
    found = json.loads(made("full")[1]["analysis.json"])
    assert found["signature"].startswith("versejury")
    assert list(found["criteria"]) == ["overall", "content", "emotion"]
    content = found["criteria"]["content"]
    assert content["random"] == ["participant", "poem", "participant:condition"]
    promised = {
        "means": "factor condition n mean sd estimate se ci_low ci_high",
        "tests": "factor F df1 df2 p",
        "pairs": "factor a b estimate se df ci_low ci_high p p_holm",
    }
    for part, keys in promised.items():
        assert set(keys.split()) <= content[part][0].keys()
    assert {"log_likelihood", "chi2", "df", "p"} <= content["ordinal"].keys()
    assert {"alpha_ordinal", "alpha_interval"} <= content["agreement"].keys()
    assert found["criteria"]["overall"]["ordinal"] is None


def test_background_answers_are_not_published():
    assert b"weekly" not in made("full")[1]["ratings.csv"]


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.assign(score=3),
        lambda table: table[table["condition"] == "a"],
        lambda table: table[table["participant"] == "p001"],
        lambda table: table[:1],
    ],
    ids=["constant", "one condition", "one participant", "one rating"],
)
def test_a_report_on_too_little_has_no_nan(change):
    ratings = change(studies.rated({"a": 2, "b": 4})[1])
    for name, data in report_files(studies.plain_study(ratings).report()).items():
        if name.endswith((".md", ".tex", ".csv", ".json")):
            assert not re.search(r"\b(nan|NaN|None|inf)\b", data.decode()), name
