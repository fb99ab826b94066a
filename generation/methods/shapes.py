"""Drawing a passage, and the shape of a poem: every method draws from the same stanzas."""

from typing import NamedTuple

import numpy as np

from generation.languages import SENTENCE_ENDS
from generation.methods.request import Request, Taken
from generation.model.learnt import Model
from generation.model.passages import Passages, line_digests
from generation.settings import MAX_LENGTH, MAX_LINES, SettingError, Settings
from generation.typesetting import width

USUAL_LINES = 4
LEEWAY = 0.1  # how far a poem that must end with a sentence may be from its length
_ENOUGH = 40  # passages; with fewer, a corpus is not made of such stanzas
_QUICK_DRAWS = 50


class Shape(NamedTuple):
    lines: tuple[int, ...]  # the tokens in each
    widths: tuple[int, ...]  # the letters and spaces in each, which is what the eye compares
    last_mark: str | None  # None where the corpus has no punctuation

    @property
    def length(self) -> int:
        return sum(self.lines)


def leeway(length: int) -> int:
    return max(1, round(LEEWAY * length))


def fitting_passages(model: Model, settings: Settings) -> Passages:
    """Those of the lines and length asked for, or else of what is usual in the corpus."""
    name = f"fitting-passages-{settings.lines}-{settings.length}"
    return model.part(name, lambda: _fitting(model, settings))


def require_passages(model: Model, settings: Settings) -> None:
    if not len(fitting_passages(model, settings)):
        key = "length" if settings.length else "lines" if settings.lines else "method"
        wanted = f" of {settings.lines} lines" if settings.lines else ""
        wanted += f" near {settings.length} tokens" if settings.length else ""
        raise SettingError(
            key,
            f"{settings.method!r} needs passages{wanted} that start and end with a sentence, and "
            "the corpus has none. Change `lines` or `length`, or use a larger corpus.",
        )


def draw_passage(request: Request) -> tuple[int, list[list[str]]]:
    """A passage's first line in the corpus, and its tokens. Every author is as likely."""
    model, taken, rng = request.model, request.taken, request.rng
    passages = fitting_passages(model, request.settings)

    def is_clear(number: int, *avoided: frozenset[str]) -> bool:
        digests = line_digests(passages.lines(number, model.text))
        return all(lines.isdisjoint(digests) for lines in avoided)

    for _ in range(_QUICK_DRAWS):
        number = passages.draw(rng)
        if is_clear(number, taken.barred_lines, taken.worn_lines):
            break
    else:
        left = [n for n in range(len(passages)) if is_clear(n, taken.barred_lines)]
        if not left:
            raise _run_out(request, len(passages))
        number = int(rng.choice([n for n in left if is_clear(n, taken.worn_lines)] or left))
    return int(passages.first_lines[number]), passages.lines(number, model.text)


def prepare_shapes(model: Model, settings: Settings) -> None:
    _ = model.breaks
    if not settings.length:
        fitting_passages(model, settings)


def draw_shape(request: Request) -> Shape:
    model, settings, rng = request.model, request.settings, request.rng
    text = model.text
    if not settings.length and len(fitting_passages(model, settings)):
        _, lines = draw_passage(Request(model, settings, request.number, rng, Taken()))
        mark, widths = lines[-1][-1], tuple(sum(map(width, line)) for line in lines)
        return Shape(tuple(map(len, lines)), widths, mark if mark in SENTENCE_ENDS else None)
    count = _line_count(model, settings)
    length = settings.length or min(max(round(count * text.tokens_per_line), 2 * count), MAX_LENGTH)
    evenly = np.diff(np.linspace(0, length, count + 1).round().astype(int))
    last_mark = None
    if text.punctuated:
        marks = np.flatnonzero(text.is_end)
        chances = text.counts[marks] / text.counts[marks].sum()
        last_mark = text.vocabulary[rng.choice(marks, p=chances)]
    return Shape(tuple(evenly.tolist()), (1,) * count, last_mark)


def _line_count(model: Model, settings: Settings) -> int:
    if settings.lines or not settings.length:
        return settings.lines or USUAL_LINES
    return min(max(round(settings.length / max(model.text.tokens_per_line, 2)), 1), MAX_LINES)


def _fitting(model: Model, settings: Settings) -> Passages:
    def of_length(passages: Passages) -> Passages:
        fits = passages.lengths <= MAX_LENGTH
        if settings.length:
            fits &= abs(passages.lengths - settings.length) <= leeway(settings.length)
        return passages[fits]

    count = _line_count(model, settings)
    usual = of_length(model.passages(count, count))
    if settings.lines or len(usual) >= _ENOUGH:
        return usual
    others = of_length(model.passages(1, MAX_LINES))
    if settings.length or not len(others):
        return others
    tally = np.bincount(others.line_counts, minlength=MAX_LINES + 1)
    # The number of lines nearest to the usual, among those that the corpus has plenty of.
    plentiful = np.flatnonzero(tally >= min(_ENOUGH, tally.max() / 2))
    return others[others.line_counts == plentiful[abs(plentiful - count - 0.1).argmin()]]


def _run_out(request: Request, total: int) -> SettingError:
    return SettingError(
        "count",
        f"the corpus has too few passages: after {request.number:,} poems, each of its {total:,} "
        "overlaps one that the study shows as a human poem. Ask for fewer poems, change `lines`, "
        "or use a larger corpus.",
    )
