"""`versejury power`: how many participants and poems a protocol's study needs."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from analysis.power import PowerDesign, Variances
from userfiles.errors import UserError
from userfiles.output import replace_file

_PLOTS = ("svg", "pdf", "png")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("protocol", metavar="PROTOCOL", type=Path)
    add("--difference", metavar="D", type=float, help="in points (default: 0.5 on a 1-5 scale)")
    add("--target", metavar="POWER", type=float, default=0.8, help="the power wanted (0.8)")
    add("--pilot", metavar="FILE|DIR", type=Path, help="ratings on the same scale, or an export")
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


def _of_pilot(path: Path, design: PowerDesign) -> Variances:
    from analysis.power.variances import pilot_variances
    from analysis.reading import read_dataset

    dataset = read_dataset(path)
    for note in dataset.facts.reading_notes:
        print(f"versejury: {note}", file=sys.stderr)
    try:
        report = dataset.replanned(primary=design.plan.primary).report()
        variances = pilot_variances(report.analysis)
        scores = report.scores[report.analysis.primary or ""]["score"]
        if scores.max() - scores.min() > design.scale_range:
            raise UserError(
                "its scale is longer than the protocol's. Give a pilot on the same one."
            )
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    return variances
