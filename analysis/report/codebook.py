"""What each file of an export is, and what each column means."""

from collections.abc import Iterable, Mapping

from analysis.report.data import data_frames
from analysis.report.formats.markdown import document, escape, grid
from analysis.report.report import Report
from analysis.report.tables.table import Table

_FILES = {
    "report.html": "The whole report, in one file that needs no network.",
    "findings.md": "The findings, in plain sentences.",
    "methods.md, methods.tex": "A methods section to adapt.",
    "datasheet.md": "A Human Evaluation Datasheet.",
    "tables.xlsx, tables.md, tables.tex": "All the tables together.",
    "tables/": "Each table as CSV, Markdown and LaTeX. Only CSV and xlsx are unrounded.",
    "plots/": "Each plot as SVG and PDF.",
    "analysis.json": "Every number of the analysis.",
    "plan.json": "The plan and the study's facts, which `versejury analyze` reads back.",
    "refit.R": "Fits the main model again in R.",
}
_ROWS = {
    "ratings": "A row for each participant, poem and criterion.",
    "judgements": "A row for each answer to “human or machine?”.",
    "choices": "A row for each choice between two poems.",
    "poems": "A row for each poem.",
}
_DATA = {
    "participant": "The participant's id.",
    "poem": "The poem's id.",
    "condition": "The source of the poem.",
    "criterion": "The quality that was asked about.",
    "score": "The point chosen on the criterion's scale.",
    "position": "The trial's place in that participant's order.",
    "seconds": "The time spent on the trial. Empty if unknown.",
    "excluded": "Whether the analysis leaves the row out.",
    "prompt": "What the poem was written to, where conditions share prompts.",
    "read_before": "Whether the participant said that they had read the poem before.",
    "is_human": "Whether a person wrote the poem.",
    "judged_human": "Whether the participant said that a person wrote it.",
    "poem_a": "The poem shown first.",
    "poem_b": "The poem shown second.",
    "condition_a": "The condition of the poem shown first.",
    "condition_b": "The condition of the poem shown second.",
    "chosen": "The poem preferred: a or b.",
    "text": "The poem. Empty where it is withheld.",
}
_MARKS = {
    "plan": "The hash of the study's frozen plan.",
    "simulated": "No person gave these answers.",
    "interim": "The study was still open.",
    "exploratory": "The result is outside a frozen plan.",
}
_RESULTS = {
    "factor": "What is compared: condition, a factor, or an interaction, written a:b.",
    "n, n_poems, n_participants": "How many answers, poems and participants.",
    "mean, sd": "Of the raw scores.",
    "estimate, se, df": "The model's estimate, its standard error and its degrees of freedom.",
    "ci_low, ci_high": "The confidence interval, not corrected for multiple comparisons.",
    "letters": "Those that share a letter were not shown to differ.",
    "a, b": "The two sides of a comparison, whose estimate is a minus b.",
    "t, F, df1, df2, chi2": "Test statistics, and the degrees of freedom of F.",
    "p": "Not corrected.",
    "p_holm": "Corrected by Holm's method, within the criterion and factor.",
    "p_across_criteria": "Corrected over the secondary criteria. The primary one keeps its p.",
    "p_permutation, permutations": "The permutation test's p, and how many it tried.",
    "p_ordinal, log_likelihood": "Of the cumulative-logit mixed model.",
    "effect_size": "The difference over the square root of all the model's variances.",
    "margin, equivalent": "The equivalence margin, and whether both one-sided tests passed.",
    "alpha_ordinal, alpha_interval": "Krippendorff's α.",
    "icc_agreement, icc_consistency": "The intraclass correlation of one rating, with and without "
    "the variance between participants.",
    "ratings_per_poem, reliability": "Their harmonic mean, and the reliability of a poem's mean.",
    "source, variance, share": "A random term or the residual, and its part of the variance.",
    "judged_human_observed, accuracy_observed": "Shares of the answers. The other columns that "
    "begin alike are the model's, tested against one half.",
    "log_odds": "Of being judged human.",
    "wins, chance": "Choices won, and the model's chance that a is chosen over b.",
    "sample, differences": "The ratings used, and how many comparisons differed in them.",
}


def codebook(report: Report, tables: Mapping[str, Table]) -> str:
    plan = report.analysis.plan
    meanings = (
        dict.fromkeys(plan.factors, "A factor: the level that the poem's condition has.")
        | dict.fromkeys(plan.group_by, "The participant's answer to this background question.")
        | dict(report.facts.columns)
        | _DATA
    )
    blocks = [
        "CSV files are UTF-8. An empty cell is a value that is missing or cannot be had. Text that "
        "a spreadsheet would run as a formula has a `'` put before it, which is not part of it.",
        "## Files",
        grid(["File", "Holds"], ([f"`{name}`", text] for name, text in _FILES.items())),
    ]
    frames = data_frames(report)
    for name, frame in frames.items():
        columns = {str(c): meanings.get(str(c), "From the researcher's file.") for c in frame}
        blocks += [f"## {name}.csv", _ROWS[name], _columns(columns)]
    described = {column for frame in frames.values() for column in frame}
    if others := {c: text for c, text in report.facts.columns.items() if c not in described}:
        blocks += ["## Columns of other files", _columns(others)]
    if report.asked:
        blocks += [
            "## Criteria",
            grid(["Criterion", "Question", "Definition", "Scale"], _criteria(report)),
        ]
    fields = {field for table in tables.values() for field in table.fields}
    listing = ([f"`{name}`", escape(table.title)] for name, table in tables.items())
    blocks += [
        "## Tables",
        grid(["Table", "Shows"], listing),
        _columns(
            {names: text for names, text in _RESULTS.items() if fields & {*names.split(", ")}}
        ),
        "In `summary`, each criterion has an estimate, se and letters. In `answers`, `score_3` "
        "counts the ratings of 3. In `participant_scores`, `mean_NAME` is a condition's mean.",
        "## Marks",
        "A CSV file or sheet ends with those of these columns that apply to it.",
        _columns(_MARKS),
    ]
    return document(f"Codebook: {report.title}", report.marks, blocks)


def _columns(meanings: Mapping[str, str]) -> str:
    return grid(["Column", "Meaning"], (list(map(escape, row)) for row in meanings.items()))


def _criteria(report: Report) -> Iterable[list[str]]:
    for name in report.asked:
        facts = report.criterion(name)
        labels = enumerate(facts.labels, facts.lowest)
        scale = "; ".join(f"{score} = {label}" for score, label in labels if label)
        low, high = report.scale(name)
        cells = (name, facts.question, facts.definition, scale or f"{low:g} to {high:g}")
        yield list(map(escape, cells))
