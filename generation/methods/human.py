"""`human`: a passage of the corpus, whole."""

import numpy as np

from generation.methods.request import Draft, Request
from generation.methods.shapes import draw_passage, require_passages
from generation.model.learnt import Model
from generation.model.passages import line_digests
from generation.settings import Settings


def prepare(model: Model, settings: Settings) -> None:
    require_passages(model, settings)


def write(request: Request) -> list[Draft]:
    first_line, lines = draw_passage(request)
    text = request.model.text
    credit = text.credits[int(text.entry_of(np.array(first_line)))]
    return [Draft(lines, details={**credit._asdict(), "passage": line_digests(lines)})]
