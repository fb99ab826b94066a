"""Every table of a report, whatever format it is then written in."""

from itertools import chain

from analysis.report.report import Report
from analysis.report.tables.models import model_tables
from analysis.report.tables.people import people_tables
from analysis.report.tables.scores import score_tables
from analysis.report.tables.table import Table
from analysis.report.tables.trials import trial_tables


def result_tables(report: Report) -> dict[str, Table]:
    """Those that come from the analysis, and that have anything to show."""
    analysis = report.analysis
    tables = chain(model_tables(analysis), trial_tables(analysis), people_tables(report))
    return {table.name: table for table in tables if table.records}


def all_tables(report: Report) -> dict[str, Table]:
    return result_tables(report) | {t.name: t for t in score_tables(report) if t.records}
