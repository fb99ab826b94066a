"""Templates: what each position of a poem allows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from generation.languages import OPENING_MARKS, is_word, tokenize
from generation.methods.request import require_english
from generation.methods.words import known_tokens
from generation.model.learnt import Model
from generation.model.tags import TAGS
from generation.settings import MAX_LENGTH, SettingError, Settings
from userfiles.errors import suggest

_CONTENT = "X"
_SLOT = re.compile(r"(?<![\w'’])(X|[A-Z]{2,4}\$?)(?![\w'’])")


class Position(NamedTuple):
    """A fixed word or mark, a part of speech, or with neither, any content word."""

    word: str | None = None
    pos: str | None = None

    def record(self) -> dict[str, str]:
        return {key: value for key, value in self._asdict().items() if value}


Template = list[list[Position]]  # by line


def passage_template(lines: Sequence[Sequence[str]], model: Model, settings: Settings) -> Template:
    def position(token: str) -> Position:
        number = model.text.numbers[token]
        if not is_word(token):
            return Position(word=token)
        if settings.method != "pos" and model.idf[number] <= settings.idf_threshold:
            return Position(word=token)
        return Position() if settings.method == "idf" else Position(pos=str(model.tags[number]))

    return [[position(token) for token in line] for line in lines]


def own_template(source: str, model: Model) -> Template:
    """As in "the X of NN , / and VB ." Capitals are slots, and all else is fixed."""
    lines = [_own_line(line, model) for line in re.split(r"[/\n]", re.sub("</?[Ss]>", "", source))]
    positions = [position for line in lines for position in line]
    if all(position.word for position in positions):
        raise SettingError("template", "it has no slot to fill. Add X, or a tag such as NN.")
    if len(positions) > MAX_LENGTH:
        raise SettingError("template", f"give at most {MAX_LENGTH} words, slots and marks.")
    known_tokens(model.text, [word for word, _ in positions if word], "template")
    return [line for line in lines if line]


def notation(template: Sequence[dict[str, str]]) -> str:
    """A poem's template as a researcher would type it."""
    return " ".join(entry.get("word") or entry.get("pos") or _CONTENT for entry in template)


def _own_line(line: str, model: Model) -> list[Position]:
    positions = []
    for place, part in enumerate(_SLOT.split(line)):
        if place % 2:
            positions.append(_own_slot(part, model))
        else:  # The tokeniser keeps a mark only after a word, so one stands in for the slot.
            tokens = tokenize(f"x {part}" if place else part, model.spec.language)[bool(place) :]
            positions += [Position(word=token) for token in tokens]
    return [position for position in positions if position.word not in OPENING_MARKS]


def _own_slot(name: str, model: Model) -> Position:
    if name == _CONTENT:
        return Position()
    if name not in TAGS:
        raise SettingError(
            "template", f"{name} is not a tag. {suggest(name, TAGS)} Write words in lower case."
        )
    require_english(model, "a template with tags", "a part-of-speech tagger")
    return Position(pos=name)
