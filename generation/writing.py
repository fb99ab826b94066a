"""Writing one poem: a method drafts it, and it is typeset, measured and signed."""

import json
from types import ModuleType
from typing import NamedTuple

import numpy as np

from generation.measures import MEASURING_ORDER, measure_tokens
from generation.methods import astar, human, markov, plug_in, verse
from generation.methods.request import Request, Taken
from generation.model.learnt import Model
from generation.poems import Poem
from generation.settings import ASTAR, SettingError, Settings, plug_ins
from generation.typesetting import typeset
from userfiles.version import VERSION

_METHODS = {**dict.fromkeys(ASTAR, astar), "markov": markov, "human": human, "verse": verse}


class Order(NamedTuple):
    """All that decides a poem, beside its corpus."""

    settings: Settings
    seed: int
    number: int
    taken: Taken
    top: int = 1


def prepare(model: Model, settings: Settings) -> None:
    """Refuses what the corpus cannot meet, and fills the cache so that no worker need fit."""
    _method(settings).prepare(model, settings)
    _ = model.capitals, model.word_index, model.word_keys, model.ngrams(MEASURING_ORDER)
    if settings.max_copied_words and settings.method != "human":
        model.runs(settings.max_copied_words + 1)


def write(model: Model, order: Order) -> list[Poem]:
    """One poem, or a search's `top` best."""
    settings, seed, number, taken, top = order
    request = Request(model, settings, number, random_generator(seed, number), taken, top)
    poems = []
    for draft in _method(settings).write(request):
        tokens = tuple(token for line in draft.lines for token in line)
        poems.append(
            Poem(
                text=typeset(draft.lines, model.spec.language, model.capitals),
                method=settings.method,
                seed=seed,
                draw=(number, draft.rejected),
                signature=signature(model, settings, seed),
                tokens=tokens,
                **vars(measure_tokens(tokens, model)),
                **draft.details,
            )
        )
    return poems


def random_generator(seed: int, *stream: int) -> np.random.Generator:
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer):
        raise SettingError("seed", f"give a whole number, not {seed!r}.")
    return np.random.default_rng([int(seed < 0), abs(int(seed)), *stream])


def signature(model: Model, settings: Settings, seed: int) -> str:
    spec = model.spec
    parts = {"versejury": VERSION, "corpus": model.text.digest[:16], "language": spec.language}
    if spec.size:
        parts["size"] = f"{spec.size} {spec.size_unit} by seed {spec.seed}"
    for key, value in settings.in_force().items():
        compact = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        parts[key] = value if isinstance(value, str) and key != "template" else compact
    if (point := plug_ins().get(settings.method)) and point.dist:
        parts["plug-in"] = f"{point.dist.name} {point.dist.version}"
    return "|".join(f"{key}:{value}" for key, value in {**parts, "seed": seed}.items())


def _method(settings: Settings) -> ModuleType:
    return _METHODS.get(settings.method, plug_in)
