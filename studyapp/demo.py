"""The demo's two studies: one to take part in, and one with simulated ratings to read."""

from django.db import transaction

from studyapp.examples import DEFAULT_EXAMPLE, example_protocol
from studyapp.models import Study
from studyapp.poems import store_poems
from studyapp.studies import DEMO_NAMES, close_study, create_draft, open_study
from studyapp.writing import Progress, write_conditions

# Made up, to give the sample report something to find. They say nothing about the methods.
SIMULATED_MEANS = {
    "unconstrained": 2.2,
    "idf": 2.7,
    "pos": 2.6,
    "topic": 2.4,
    "hybrid": 3.0,
    "markov": 2.6,
    "human": 3.9,
}


def demo_exists() -> bool:
    return Study.objects.filter(name__in=DEMO_NAMES).count() == len(DEMO_NAMES)


def ensure_demo(progress: Progress | None = None) -> tuple[Study, Study]:
    """The live study and the simulated one, made only where they are missing."""
    live_name, simulated_name = DEMO_NAMES
    if not demo_exists():
        protocol = example_protocol(DEFAULT_EXAMPLE)
        made = write_conditions(protocol, {}, DEFAULT_EXAMPLE, progress)
        titles = {live_name: protocol.title, simulated_name: f"{protocol.title} (simulated)"}
        with transaction.atomic():
            for name, title in titles.items():
                if Study.objects.filter(name=name).exists():
                    continue
                study = create_draft(protocol.model_copy(update={"name": name, "title": title}), {})
                store_poems(study, made)
                open_study(study)
                if name == simulated_name:
                    _simulate(study)
    return Study.objects.get(name=live_name), Study.objects.get(name=simulated_name)


def _simulate(study: Study) -> None:
    # Imported here, so that a later start does not wait for pandas.
    from numpy.random import default_rng

    from studyapp.participation.simulated import add_simulated_participants

    add_simulated_participants(study, SIMULATED_MEANS, default_rng(study.protocol.seed))
    close_study(study)
