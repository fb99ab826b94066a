"""The report: findings, tables, plots and the files that go with a paper.

Each name is imported when it is first used, since pandas and matplotlib are slow to load.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.report.data import data_csv as data_csv
    from analysis.report.datasheet_keys import DATASHEET_KEYS as DATASHEET_KEYS
    from analysis.report.facts import StudyFacts as StudyFacts
    from analysis.report.files import file_names as file_names
    from analysis.report.files import report_file as report_file
    from analysis.report.files import report_files as report_files
    from analysis.report.page import report_fragment as report_fragment
    from analysis.report.plots.power import power_plot as power_plot
    from analysis.report.plots.svg import inline_svg as inline_svg
    from analysis.report.report import Report as Report
    from analysis.report.report import stamp as stamp
    from analysis.report.sentences import findings as findings

STATIC_FOLDER = Path(__file__).with_name("static")

_MODULES = {
    "DATASHEET_KEYS": "datasheet_keys",
    "Report": "report",
    "StudyFacts": "facts",
    "data_csv": "data",
    "file_names": "files",
    "findings": "sentences",
    "inline_svg": "plots.svg",
    "power_plot": "plots.power",
    "report_file": "files",
    "report_files": "files",
    "report_fragment": "page",
    "stamp": "report",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
