"""`markov`: walks along the corpus's raw counts, many at once, until one meets the guards."""

from collections.abc import Sequence

import numpy as np

from generation.languages import OPENING_MARKS, words
from generation.methods.request import Draft, Request, holds, refusal
from generation.methods.shapes import draw_shape, leeway, prepare_shapes
from generation.methods.words import known_words
from generation.model.arrays import Ints, Keys
from generation.model.learnt import Model
from generation.model.text import BOUNDARY, Text
from generation.settings import SettingError, Settings
from generation.typesetting import break_lines

MAX_DRAWS = 10_000  # A draw is a walk that ends in the right place.
_MAX_WALKS = 200_000
_FIRST_WALKS, _MOST_WALKS = 48, 4096  # at once
_SHAPE_WALKS = 10_000  # A length that so many walks cannot meet is given up for another.


def prepare(model: Model, settings: Settings) -> None:
    prepare_shapes(model, settings)
    model.chain(settings.order)
    _opening(model, settings)


def write(request: Request) -> list[Draft]:
    model, settings, rng = request.model, request.settings, request.rng
    chain = model.chain(settings.order)
    opening, places = _opening(model, settings)
    shape = draw_shape(request)
    walks, draws, repeated, at_once = 0, 0, False, _FIRST_WALKS
    while draws < MAX_DRAWS and walks < _MAX_WALKS:
        steps = round(1.3 * shape.length) + 4  # Sentence boundaries take steps too.
        rows = chain.walk(rng.choice(places, at_once), steps, rng)
        rows = np.hstack([np.tile(opening, (at_once, 1)), rows])
        rows, stops = _ended(rows, shape.length, settings.ending == "cut", model.text)
        keys, sizes = _words(rows, stops, model)
        original = ~holds(keys, sizes, request.copying)
        clear = original & ~holds(keys, sizes, request.repeating)
        repeated |= bool(original.any())
        if clear.any():
            row = int(clear.argmax())
            tokens = model.text.decode(rows[row, : stops[row]])
            return [Draft(break_lines(tokens, shape.widths, model), rejected=draws + row)]
        walks, draws = walks + at_once, draws + len(rows)
        at_once = min(4 * at_once, _MOST_WALKS)
        if not draws and walks > _SHAPE_WALKS:
            shape = draw_shape(request)
    if not draws:
        raise SettingError(
            "ending",
            f"no walk through the corpus ended a sentence near {shape.length} tokens. "
            "Change `length`, or set `ending` to cut.",
        )
    raise refusal(request, draws, repeated)


def _ended(rows: Ints, length: int, cut: bool, text: Text) -> tuple[Ints, Ints]:
    """The walks that can end near the length, each with the place to stop before."""
    shown = rows != BOUNDARY
    if cut:
        can_end, allowed = shown & ~text.among(OPENING_MARKS)[rows], 0
    else:
        can_end, allowed = text.is_end[rows] if text.punctuated else ~shown, leeway(length)
    misses = np.where(can_end, abs(shown.cumsum(axis=1) - length), allowed + 1)
    fits = misses.min(axis=1) <= allowed
    return rows[fits], misses[fits].argmin(axis=1) + 1


def _words(rows: Ints, stops: Ints, model: Model) -> tuple[Keys, Ints]:
    """Each walk's words moved to the front of its row, and how many it has."""
    counted = model.text.is_word[rows] & (np.arange(rows.shape[1]) < stops[:, None])
    packed = np.take_along_axis(rows, np.argsort(~counted, axis=1, kind="stable"), axis=1)
    return model.word_keys[packed], counted.sum(axis=1)


def _opening(model: Model, settings: Settings) -> tuple[Ints, Ints]:
    """The poem's first tokens, and the places in the corpus from which a walk may go on."""
    text = model.text
    if not settings.seed_words:
        return np.zeros(0, int), text.sentence_starts[:1]
    opening = known_words(text, settings.seed_words, "seed_words")
    return opening, seed_places(text.tokens, text, settings)


def seed_places(tokens: Ints, text: Text, settings: Settings) -> Ints:
    """Where the seed words end among the tokens: as many of them as make a context, or two."""
    context = known_words(text, settings.seed_words, "seed_words")[-max(settings.order - 1, 2) :]
    places = np.flatnonzero(tokens == context[0])
    for matched, word in enumerate(context[1:], 1):
        following = tokens.take(places + 1, mode="wrap")
        if word not in following:
            raise _never_together(text, text.decode(context[:matched]), following, settings)
        places = (places[following == word] + 1) % len(tokens)
    return places


def _never_together(
    text: Text, start: Sequence[str], following: Ints, settings: Settings
) -> SettingError:
    counts = np.bincount(following[text.is_word[following]])
    commonest = np.argsort(-counts, kind="stable")[: min(3, np.count_nonzero(counts))]
    near = ", ".join(repr(" ".join([*start, word])) for word in text.decode(commonest))
    given = " ".join(words(" ".join(settings.seed_words), text.language))
    remedy = f"These do: {near}." if near else "Choose other words."
    return SettingError("seed_words", f"{given!r} never stand together in the corpus. {remedy}")
