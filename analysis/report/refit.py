"""A short R script that fits the main model again from ratings.csv."""

import re

from analysis.plan import OVERALL
from analysis.report.report import Report
from analysis.results import CriterionResult

_RESERVED = frozenset({"if", "else", "repeat", "while", "function", "for", "in", "next", "break"})
_READ = """\
suppressPackageStartupMessages({ library(lmerTest); library(emmeans) })
emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf)

ratings <- read.csv("ratings.csv", colClasses = "character", na.strings = character(),
                    check.names = FALSE, encoding = "UTF-8")
names(ratings)[1] <- "participant"  # without the byte-order mark
# A name that a spreadsheet would run as a formula was written with a ' before it.
unguard <- function(text) sub("^'('*[-=+@])", "\\\\1", text)
ratings[] <- lapply(ratings, unguard)
names(ratings) <- unguard(names(ratings))
ratings <- ratings[tolower(ratings$excluded) != "true" & ratings$score != "", ]
ratings$score <- as.numeric(ratings$score)
ratings$poem <- paste(ratings$condition, ratings$poem)
# The F test's denominator degrees of freedom depend on the order of the levels.
in_order <- function(text) factor(text, sort(unique(text), method = "radix"))"""
_OVERALL = """\
# Overall: a participant's mean for a poem, where they gave every criterion.
trial <- paste(ratings$participant, ratings$poem, sep = "\\n")
overall <- transform(ratings, criterion = "overall", score = ave(score, trial))
complete <- ave(ratings$score, trial, FUN = length) == length(unique(ratings$criterion))
ratings <- rbind(ratings, setNames(overall, names(ratings))[complete & !duplicated(trial), ])"""
_REFIT = """\
refit <- function(criterion, formula, factors, fitter = lmer) {
  cat("\\n====", criterion, "====\\n")
  rows <- droplevels(ratings[ratings$criterion == criterion, ])
  fit <- do.call(fitter, list(formula, rows))
  print(if (inherits(fit, "lm")) joint_tests(fit) else anova(fit))
  for (name in factors) {
    means <- emmeans(fit, name, data = rows, level = LEVEL)
    print(means)
    print(pairs(means, adjust = "holm"))PLANNED
  }
  fit
}"""
_PLANNED = """
    if (name != FACTOR) next
    weigh <- function(side) levels(rows[[name]]) %in% side / length(side)
    known <- Filter(function(sides) all(unlist(sides) %in% rows[[name]]), planned)
    weights <- lapply(known, function(sides) weigh(sides[[1]]) - weigh(sides[[2]]))
    names(weights) <- sapply(known, function(two) paste(sapply(two, toString), collapse = " - "))
    if (length(weights)) print(contrast(means, weights, adjust = "holm"))"""


def r_script(report: Report) -> str:
    analysis = report.analysis
    fitted = [result for result in analysis.criteria.values() if result.tests]
    head = [
        "# Fits the main model again. In this folder, run: Rscript refit.R",
        '# It needs install.packages(c("lmerTest", "emmeans")).',
        *([f"# {report.marks.line()}"] if report.marks.line() else []),
    ]
    if not fitted:
        return "\n".join([*head, 'message("These ratings allowed no model to be fitted.")\n'])
    # A factor may be called anything, and a formula cannot spell every name.
    names = {"condition": "condition"} | {
        name: name if re.fullmatch("[a-z][a-z0-9_]*", name) and name not in _RESERVED else f"F{at}"
        for at, name in enumerate(analysis.plan.factors, 1)
    }
    columns = [f"ratings${r} <- in_order(ratings[[{_string(own)}]])" for own, r in names.items()]
    if any("prompt" in result.random for result in fitted):
        columns.append(
            'ratings$prompt <- ifelse(ratings$prompt == "", ratings$poem, ratings$prompt)'
        )
    planned, factor = _planned(report, fitted[0])
    refit = _REFIT.replace("LEVEL", f"{1 - analysis.plan.alpha:g}").replace(
        "PLANNED", _PLANNED.replace("FACTOR", _string(names[factor])) if planned else ""
    )
    calls = ",\n".join(f"  {_call(result, names)}" for result in fitted)
    blocks = [
        "\n".join(head),
        "\n".join([_READ, *columns]),
        _OVERALL if OVERALL in analysis.criteria and OVERALL not in report.asked else "",
        planned,
        refit,
        f"fits <- list(\n{calls}\n)\n",
    ]
    return "\n\n".join(filter(None, blocks))


def _call(result: CriterionResult, names: dict[str, str]) -> str:
    formula = re.sub(
        r"`([^`]*)`|[^\s~+*:|()]+",
        lambda word: names.get(word[1] or word[0], word[0]),
        result.formula,
    )
    factors = [names[test.factor] for test in result.tests if test.factor in names]
    fitter = "" if result.random else ", lm"
    return f"refit({_string(result.criterion)}, {formula}, {_strings(factors)}{fitter})"


def _planned(report: Report, result: CriterionResult) -> tuple[str, str]:
    """The plan's comparisons as a list, where they are between the levels of one factor."""
    factor = result.contrasts[0].factor if result.contrasts else ""
    levels = [mean.condition for mean in result.means if mean.factor == factor]
    if not levels:
        return "", "condition"
    contrasts = report.analysis.plan.planned(levels)
    sides = ",\n".join(f"  list({_strings(c.a)}, {_strings(c.b)})" for c in contrasts)
    return f"planned <- list(\n{sides}\n)", factor


def _strings(texts: tuple[str, ...] | list[str]) -> str:
    return _string(texts[0]) if len(texts) == 1 else f"c({', '.join(map(_string, texts))})"


def _string(text: str) -> str:
    """In ASCII, so that it reads the same in every locale."""
    escaped = re.sub(r'[^ -~]|["\\]', lambda found: f"\\U{{{ord(found[0]):x}}}", text)
    return f'"{escaped}"'
