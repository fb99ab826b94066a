"""The analysis as JSON, with what the report adds to it."""

import json

from analysis.report.report import Report
from analysis.report.sentences import findings


def results_json(report: Report) -> str:
    marks = report.marks
    results = report.analysis.to_dict() | {
        "simulated": marks.simulated,
        "interim": marks.interim,
        "plan_hash": marks.plan or None,
        "findings": findings(report),
        "reading_notes": report.facts.reading_notes,
    }
    return json.dumps(results, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
