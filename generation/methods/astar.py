"""The five A* methods. Each is a pool to sample the vocabulary from, and a template or none."""

from collections import Counter
from itertools import islice

import numpy as np

from generation.methods.request import Draft, Request, require_english
from generation.methods.searching import Plan, best_poems, prepare_search
from generation.methods.shapes import draw_passage, draw_shape, prepare_shapes, require_passages
from generation.methods.templates import Position, own_template, passage_template
from generation.methods.words import check_sample_size, known_words, pool, sample
from generation.model.arrays import Ints
from generation.model.learnt import Model
from generation.model.passages import line_digests
from generation.search.problem import Slot
from generation.settings import TEMPLATED, SettingError, Settings
from generation.typesetting import break_lines


def prepare(model: Model, settings: Settings) -> None:
    method = settings.method
    if method in ("pos", "hybrid"):
        require_english(model, repr(method), "a part-of-speech tagger")
    if method in ("topic", "hybrid") and not settings.keywords:
        raise SettingError("keywords", f"{method!r} needs some, such as love and tears.")
    for keywords in settings.keywords:
        known_words(model.text, keywords, "keywords")
    if method not in TEMPLATED:
        prepare_shapes(model, settings)
    elif settings.template:
        own_template(settings.template, model)
    else:
        require_passages(model, settings)
    if method in TEMPLATED:
        _ = model.idf, method == "idf" or model.tags
    prepare_search(model, settings)


def write(request: Request) -> list[Draft]:
    counts = pool(request.model, request.keywords)
    return best_poems(request, lambda: draw_plan(request, counts), _hopeless(request.settings))


def draw_plan(request: Request, counts: Ints) -> Plan | None:
    """None if a slot has no word to fill it."""
    planner = _with_template if request.settings.method in TEMPLATED else _without_template
    return planner(request, counts)


def _without_template(request: Request, counts: Ints) -> Plan | None:
    model, settings = request.model, request.settings
    shape = draw_shape(request)
    check_sample_size(size := settings.sample_ratio * shape.length)
    if not counts.any():
        return None
    stock = sample(counts, size, request.rng)
    choices = np.flatnonzero(stock)
    stages = [[Slot(choices, position + 1)] for position in range(shape.length)]
    finished = settings.ending == "sentence"
    if finished and shape.last_mark:
        stages[-1] = [Slot(model.text.encode([shape.last_mark]), shape.length, free=False)]
    return Plan(
        stages,
        stock,
        lambda tokens, _: break_lines(tokens, shape.widths, model),
        {"keywords": request.keywords},
        finished,
    )


def _with_template(request: Request, counts: Ints) -> Plan | None:
    model, settings = request.model, request.settings
    text = model.text
    passage: list[list[str]] = []
    if settings.template:
        template = own_template(settings.template, model)
    else:
        _, passage = draw_passage(request)
        template = passage_template(passage, model, settings)
    positions = [position for line in template for position in line]
    check_sample_size(settings.sample_ratio * len(positions))
    is_content = text.is_word & (model.idf > settings.idf_threshold)
    words = counts * (text.is_word if settings.method == "pos" else is_content)

    stock = np.zeros(len(counts), int)
    choices = {}
    for kind, slots in Counter(p for p in positions if not p.word).items():
        if kind.pos:
            source, size = words * (model.tags == kind.pos), slots
        else:  # As without a template, but what is not a content word goes unused.
            source, size = counts, len(positions)
        if not source.any():
            return None
        drawn = sample(source, settings.sample_ratio * size, request.rng)
        drawn *= kind.pos is not None or is_content
        stock += drawn
        choices[kind] = np.flatnonzero(drawn)
    if not choices or not all(map(len, choices.values())):
        return None

    def slot(position: Position, target: int) -> Slot:
        if position.word:
            return Slot(text.encode([position.word]), target, free=False)
        return Slot(choices[position], target)

    def lineate(tokens: list[str], _: Ints) -> list[list[str]]:
        rest = iter(tokens)
        return [list(islice(rest, len(line))) for line in template]

    details = {
        "keywords": request.keywords,
        "template": tuple(position.record() for position in positions),
        "passage": line_digests(passage),
    }
    return Plan([[slot(p, n)] for n, p in enumerate(positions, 1)], stock, lineate, details)


def _hopeless(settings: Settings) -> SettingError:
    if settings.template:
        return SettingError(
            "template",
            "the corpus has too few words for its slots. Change its tags, lower `idf_threshold`, "
            "or give more `keywords`.",
        )
    if settings.method == "hybrid":
        return SettingError(
            "keywords",
            "their sentences have too few words to fill a template. Give more or commoner ones, "
            "lower `idf_threshold`, or use a larger corpus.",
        )
    if settings.method == "idf":
        return SettingError(
            "idf_threshold",
            f"too few of the corpus's words have an IDF above {settings.idf_threshold:g} to fill "
            "a template. Lower it, or use a larger corpus.",
        )
    return SettingError("sample_ratio", "the sampled words cannot make a poem. Raise it.")
