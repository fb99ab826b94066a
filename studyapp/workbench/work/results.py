"""Jobs that analyse a study's answers and pack its files."""

from analysis.report import report_fragment
from studyapp.exports import export_files, study_report
from studyapp.models import Job
from studyapp.workbench.downloads import zipped
from studyapp.workbench.jobs import Outcome, Progress

ALL_FILES = "export.zip"


def report(job: Job, progress: Progress) -> Outcome:
    progress(0, 3)
    report = study_report(job.study)
    progress(1, 3)
    html = report_fragment(report)
    progress(2, 3)
    files = export_files(job.study)
    return Outcome({"html": html, "files": list(files)}, files | {ALL_FILES: zipped(files)})


def export(job: Job, progress: Progress) -> Outcome:
    return Outcome(files={ALL_FILES: zipped(export_files(job.study, **job.arguments))})
