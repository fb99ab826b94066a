"""The job that sizes a design."""

from dataclasses import asdict

from analysis.power import study_power
from analysis.power.sentences import power_sentences
from analysis.report import inline_svg, power_plot
from studyapp.models import Job
from studyapp.results import study_power_design
from studyapp.workbench.jobs import Outcome, Progress


def estimate(job: Job, progress: Progress) -> Outcome:
    found = study_power(study_power_design(job.study))
    return Outcome(
        {
            "size": asdict(found.current),
            "currency": found.design.currency,
            "difference": found.difference,
            "smallest_difference": found.smallest_difference,
            "enough": bool(found.power >= found.target),
            "sentences": power_sentences(found),
            "plot": inline_svg(power_plot(found, "svg"), "Power by the number of participants"),
        }
    )
