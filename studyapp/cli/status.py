"""`versejury status`: how far a study has come, or a list of the studies."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from django.db.models import Count, Q
from rich.console import Console
from rich.table import Table

from studyapp.cli.open import link_message
from studyapp.models import Participant, Study
from studyapp.participation.progress import StudyProgress, study_progress
from studyapp.studies import find_study, obstacles


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", nargs="?", help="left out, every study is listed")
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def run(args: Namespace) -> None:
    if args.study is None:
        _list_studies(args.json)
        return
    study = find_study(args.study)
    progress = study_progress(study)
    if args.json:
        counts = {key: value for key, value in asdict(progress).items() if key != "readings"}
        print(json.dumps(_summary(study) | counts, ensure_ascii=False))
        return
    print(f"{study.name}: {study.title}")
    print(f"State: {_state(study)}" + (f", plan {study.plan_hash[:12]}" if study.plan_hash else ""))
    if study.state == Study.State.DRAFT:
        print(*obstacles(study) or [f"It is ready: versejury open {study.name}"], sep="\n")
    else:
        print(*_participants(progress), sep="\n")
    if study.state == Study.State.OPEN:
        print(link_message(study))
    print()
    _print_table(
        ["condition", "poems", "readings of a poem: fewest", "mean", "most"],
        [[c.condition, c.poems, c.fewest, f"{c.mean:.1f}", c.most] for c in progress.coverage],
    )


def _participants(progress: StudyProgress) -> list[str]:
    others = {
        "under way": progress.active,
        "dropped out": progress.dropped_out,
        "finished but excluded": progress.excluded,
        "screened out": progress.screened_out,
        "withdrew": progress.withdrawn,
    }
    counts = [f"{progress.included:,} of {progress.target:,} finished and included"]
    counts += [f"{count:,} {label}" for label, count in others.items() if count]
    lines = [f"Participants: {'; '.join(counts)}"]
    if progress.median_minutes is not None:
        lines.append(f"Median time: {progress.median_minutes:.1f} minutes")
    if progress.places_to_add:
        lines.append(f"Places to add at the panel, for those left out: {progress.places_to_add:,}")
    return lines


def _list_studies(as_json: bool) -> None:
    done = Q(participants__role=Participant.Role.REAL, participants__status="finished")
    studies = Study.objects.annotate(finished=Count("participants", filter=done)).order_by("id")
    if as_json:
        rows = [_summary(study) | {"finished": study.finished} for study in studies]
        print(json.dumps(rows, ensure_ascii=False))
    elif studies:
        _print_table(
            ["study", "state", "finished", "title"],
            [[s.name, _state(s), f"{s.finished:,} of {s.target:,}", s.title] for s in studies],
        )
    else:
        print("There are no studies yet. Try `versejury demo`, or `versejury init`.")


def _summary(study: Study) -> dict[str, object]:
    return {
        "study": study.name,
        "title": study.title,
        "state": study.state,
        "simulated": study.simulated,
        "link": study.link,
        "plan": study.plan_hash,
        "target": study.target,
    }


def _state(study: Study) -> str:
    return f"{study.state}, simulated" if study.simulated else study.state


def _print_table(header: list[str], rows: list[list[object]]) -> None:
    table = Table(*header, box=None, pad_edge=False)
    table.columns[0].no_wrap = True  # A name is there to be copied.
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False, highlight=False).print(table)
