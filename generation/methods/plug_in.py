"""Methods that other packages add. Their poems meet the same guards and the same typesetter."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from generation.languages import is_word, tokenize
from generation.methods.request import Draft, Request, holds, refusal
from generation.methods.shapes import draw_shape, prepare_shapes
from generation.model.learnt import Model
from generation.model.runs import word_keys
from generation.settings import SettingError, Settings, plug_ins

MAX_DRAWS = 100  # fewer than for `markov`, since each may cost a call to a language model


@dataclass(frozen=True, eq=False)
class Commission:
    """What a plug-in's function is given. It returns the poem as text."""

    model: Model  # `model.corpus` is the cleaned corpus; `model.ngrams(order)` scores tokens
    order: int
    line_lengths: tuple[int, ...]  # in tokens, as in a stanza of the corpus
    keywords: tuple[str, ...]
    options: Mapping[str, Any]
    rng: np.random.Generator  # all its randomness, if a seed is to give the same poem again


def prepare(model: Model, settings: Settings) -> None:
    _function(settings.method)
    prepare_shapes(model, settings)


def write(request: Request) -> list[Draft]:
    model, settings = request.model, request.settings
    function = _function(settings.method)
    repeated = False
    for draw in range(MAX_DRAWS):
        shape = draw_shape(request)
        text = function(
            Commission(
                model, settings.order, shape.lines, request.keywords, settings.options, request.rng
            )
        )
        rows = text.strip().splitlines() if isinstance(text, str) else []
        lines = [tokenize(row, model.spec.language) for row in rows]
        keys = word_keys(token for line in lines for token in line if is_word(token))
        if not len(keys):
            raise SettingError(
                "method", f"the plug-in {settings.method!r} returned {text!r}, not a poem's text."
            )
        if not holds(keys[None], np.array([len(keys)]), request.copying):
            if not holds(keys[None], np.array([len(keys)]), request.repeating):
                return [Draft(lines, draw, {"keywords": request.keywords})]
            repeated = True
    raise refusal(request, MAX_DRAWS, repeated)


def _function(method: str) -> Callable[[Commission], object]:
    point = plug_ins()[method]
    try:
        return point.load()
    except (ImportError, AttributeError) as error:
        raise SettingError(
            "method", f"the plug-in {point.value} cannot be loaded ({error}). Install it again."
        ) from error
