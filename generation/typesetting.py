"""The one typesetter, so that case, spacing and line breaks never tell where a poem came from."""

import re
from collections.abc import Container, Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np

from generation.languages import OPENING_MARKS, SENTENCE_ENDS, base_language, is_word, tokenize
from generation.model.habits import ENGLISH_CAPITALS, Capitals
from generation.model.learnt import Model

Lines = Sequence[Sequence[str]]

_OPENERS = {"?": "¿", "!": "¡"}
_UNEVENNESS = 25.0  # in nats: the cost of a line that is off by the whole of its length
_MARKDOWN = re.compile(r"^ *(?:#+ |[>*•+-] +|```.*)|</?[a-zA-Z]+ ?/?>|&nbsp;|[*`~_]", re.MULTILINE)
_CAPITALISED_MID_LINE = re.compile(r"(?<=[\w,;] )[^\W\d_][\w'’-]*")


def typeset(lines: Lines, language: str, capitals: Capitals) -> str:
    """Lines of tokens as text. A line with no tokens is a break between stanzas."""
    base = base_language(language)
    tokens = [token for line in lines for token in line]
    forms = _forms(tokens, capitals)
    if base == "es":
        forms = _paired_openers(tokens, forms)
    spaced_dash = base != "en"
    written, capital, place = [], True, 0
    for line in lines:
        text, joined = "", True
        capital = capital or capitals.line_starts
        for token in line:
            form, place = forms[place], place + 1
            if is_word(token):
                text += ("" if joined else " ") + (_capitalise(form, base) if capital else form)
                capital = joined = False
            elif token in OPENING_MARKS:
                if form:
                    text, joined = text + ("" if joined else " ") + form, True
            else:
                text += " —" if token == "—" and spaced_dash else form
                joined = token == "—" and not spaced_dash
                capital = token in capitals.after
        written.append(text)
        capital = capital or (bool(line) and line[-1] in SENTENCE_ENDS)
    return "\n".join(written)


def width(token: str) -> int:
    return len(token) + is_word(token)  # A word brings its space.


def break_lines(tokens: Sequence[str], shape: Sequence[int], model: Model) -> list[list[str]]:
    """Lines near the shape's proportions, broken between tokens where the corpus would break.

    No line starts with a closing mark or ends with an opening one.
    """
    numbers = model.text.encode(tokens)
    after, before = model.breaks
    closing = [not is_word(token) and token not in OPENING_MARKS for token in tokens]
    inner = [
        p for p in range(1, len(tokens)) if not closing[p] and tokens[p - 1] not in OPENING_MARKS
    ]
    places = np.array([0, *inner, len(tokens)])
    merits = np.r_[0, after[numbers[places[1:-1] - 1]] + before[numbers[places[1:-1]]], 0]
    wanted = np.array(shape[: len(places) - 1], float)
    offsets = np.cumsum([0, *map(width, tokens)])[places]
    wanted *= offsets[-1] / wanted.sum()

    lengths = offsets - offsets[:, None]
    best = np.where(places == 0, 0, -np.inf)
    choices = []
    for length in wanted:
        costs = np.where(lengths > 0, _UNEVENNESS * (lengths / length - 1) ** 2, np.inf)
        scores = best[:, None] - costs
        choices.append(scores.argmax(axis=0))
        best = scores.max(axis=0) + merits
    cuts = accumulate(reversed(choices), lambda end, choice: choice[end], initial=len(places) - 1)
    return [list(tokens[start:end]) for start, end in pairwise(places[list(cuts)][::-1])]


def normalise(text: str, language: str = "en") -> str:
    """Any poem in one plain typography, with its words, lines and stanzas as they were.

    Markdown, quotation marks, brackets and indents go, a run of marks becomes one, and capitals
    are for names and the starts of lines and sentences.
    """
    plain = _MARKDOWN.sub("", re.sub(r"<br ?/?>\n?", "\n", "\n".join(text.splitlines())))
    lines = [tokenize(line, language) for line in plain.split("\n")]
    page = typeset(lines, language, Capitals(_names(plain, language)))
    return re.sub(r"\n{3,}", "\n\n", page).strip("\n")


def _names(text: str, language: str) -> Mapping[str, str]:
    """Words with a capital in mid-line, unless English has them as ordinary words."""
    ordinary: Container[str] = ()
    fixed = {}
    if base_language(language) == "en":
        from textblob.en import lexicon  # It imports nltk, which takes a second.

        ordinary, fixed = lexicon, ENGLISH_CAPITALS | {"god": "God", "god's": "God's"}
    forms = (form.replace("’", "'").strip("'-") for form in _CAPITALISED_MID_LINE.findall(text))
    return fixed | {
        form.lower(): form
        for form in forms
        if form[0].isupper()
        and not form.isupper()
        and form.lower().removesuffix("'s") not in ordinary
    }


def _forms(tokens: Sequence[str], capitals: Capitals) -> list[str]:
    forms = [capitals.names.get(token, token) for token in tokens]
    for place, pair in enumerate(pairwise(tokens)):
        if pair in capitals.name_pairs:
            forms[place : place + 2] = (capitals.names.get(t, t.capitalize()) for t in pair)
    return forms


def _paired_openers(tokens: Sequence[str], forms: list[str]) -> list[str]:
    """Each Spanish question or cry with its one opening mark, and no such mark anywhere else."""
    paired = ["" if form in OPENING_MARKS else form for form in forms]
    start, opener = 0, None
    for place, token in enumerate(tokens):
        if token in OPENING_MARKS and opener is None:
            opener = place
        elif token in SENTENCE_ENDS:
            if token in _OPENERS:
                at = start if opener is None else opener
                paired[at] = _OPENERS[token] + paired[at]
            start, opener = place + 1, None
    return paired


def _capitalise(form: str, language: str) -> str:
    """Its first letter, which may follow a mark: 'Tis, ¿Qué."""
    rest = form.lstrip("'¿¡")
    first = "İ" if rest[:1] == "i" and language in {"tr", "az"} else rest[:1].title()
    return form[: len(form) - len(rest)] + first + rest[1:]
