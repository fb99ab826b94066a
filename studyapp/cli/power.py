"""`versejury power`: how many participants and poems a protocol's study needs."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.power import PowerDesign, Variances
from studyapp.cli.sources import names_a_table, read_table_of_ratings, study_in_place_of_table
from userfiles.errors import UserError
from userfiles.output import replace_file

if TYPE_CHECKING:
    from analysis.reading import Dataset

_PLOTS = ("svg", "pdf", "png")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("protocol", metavar="PROTOCOL", type=Path)
    add("--difference", metavar="D", type=float, help="in points (default: 0.5 on a 1-5 scale)")
    add("--target", metavar="POWER", type=float, default=0.8, help="the power wanted (0.8)")
    add("--pilot", metavar="STUDY|FILE", help="take the variances from its ratings")
    add("--plot", metavar="FILE", type=Path, help="draw the curves, as .svg, .pdf or .png")
    add("--format", choices=["text", "json"], default="text")


def run(args: Namespace) -> None:
    from analysis.power import study_power
    from analysis.power.sentences import power_sentences
    from studyapp.plans import design_from_file

    if args.plot and args.plot.suffix[1:].lower() not in _PLOTS:
        raise UserError(f"{args.plot}: end the plot's name with .svg, .pdf or .png.")
    design = design_from_file(args.protocol)
    variances = _of_pilot(args.pilot, design) if args.pilot else None
    try:
        result = study_power(design, args.difference, variances, target=args.target)
    except UserError as error:
        raise UserError(f"{args.protocol}: {error}") from error
    if args.plot:
        from analysis.report import power_plot

        replace_file(args.plot, power_plot(result, args.plot.suffix[1:].lower()))
    if args.format == "json":
        print(json.dumps({"power": result.power, **asdict(result)}, indent=2, ensure_ascii=False))
    else:
        print("\n".join(power_sentences(result)))


def _of_pilot(source: str, design: PowerDesign) -> Variances:
    from analysis.power.variances import pilot_variances

    dataset = _pilot_ratings(source)
    try:
        report = dataset.replanned(primary=design.plan.primary).report()
        variances = pilot_variances(report.analysis)
        scores = report.scores[report.analysis.primary or ""]["score"]
        if scores.max() - scores.min() > design.scale_range:
            raise UserError("its scale is longer than the protocol's. Give a pilot on that scale.")
    except UserError as error:
        raise UserError(f"{source}: {error}") from error
    return variances


def _pilot_ratings(source: str) -> "Dataset":
    if names_a_table(source):
        return read_table_of_ratings(source)
    study = study_in_place_of_table(source)
    from studyapp.results import pilot_dataset

    return pilot_dataset(study)
