"""Verse forms: the syllables, stresses and rhymes of each line."""

import re
from typing import NamedTuple

STRONG, WEAK, EITHER = "1", "0", "x"
UNRHYMED = "X"
MAX_LINE_SYLLABLES = 16
MAX_SYLLABLES = 200

# Metre and rhyme, as a user would give them.
FORMS = {
    "ballad": ("8 6 8 6", "ABCB"),
    "common metre": ("8 6 8 6", "ABAB"),
    "heroic couplets": ("10", "AABB"),
    "sonnet": ("10", "ABAB CDCD EFEF GG"),
    "haiku": ("xxxxx xxxxxxx xxxxx", None),
}


class VerseFormError(ValueError):
    """Its arguments are the setting at fault and the problem."""


class VerseForm(NamedTuple):
    beats: tuple[str, ...]  # for each line, STRONG, WEAK or EITHER for each syllable
    rhymes: str  # a letter for each line; UNRHYMED where no other line shares it


def verse_form(form: str | None, metre: str | None, rhyme: str | None) -> VerseForm:
    """`metre` and `rhyme` override the named form's. A short metre repeats to fill the rhyme."""
    named_metre, named_rhyme = FORMS[form or "common metre"]
    beats = [_line(part) for part in re.split(r"[\s,./|-]+", metre or named_metre) if part]
    if not beats:
        raise VerseFormError("metre", "give the syllables of each line, as in 8 6 8 6.")
    if rhyme is None and (form or not metre):
        rhyme = named_rhyme
    letters = re.sub(r"[\s,./|-]", "", rhyme).upper() if rhyme else UNRHYMED * len(beats)
    if not re.fullmatch("[A-Z]+", letters):
        raise VerseFormError("rhyme", f"give a letter for each line, as in ABAB, not {rhyme!r}.")
    if metre is None and form is None:
        beats = (beats * len(letters))[: len(letters)]
    if len(letters) % len(beats):
        raise VerseFormError(
            "rhyme", f"it has {len(letters)} lines and the metre has {len(beats)}. Make them agree."
        )
    beats *= len(letters) // len(beats)
    if sum(map(len, beats)) > MAX_SYLLABLES:
        raise VerseFormError("metre", f"a poem has at most {MAX_SYLLABLES} syllables.")
    paired = (letter if letters.count(letter) > 1 else UNRHYMED for letter in letters)
    return VerseForm(tuple(beats), "".join(paired))


def _line(part: str) -> str:
    # 1, 10 and 11 could be patterns too, but are far likelier to be counts.
    if re.fullmatch("[1-9][0-9]?", part) and int(part) <= MAX_LINE_SYLLABLES:
        return ((WEAK + STRONG) * MAX_LINE_SYLLABLES)[: int(part)]
    if re.fullmatch(f"[01x]{{1,{MAX_LINE_SYLLABLES}}}", part.lower()):
        return part.lower()
    raise VerseFormError(
        "metre",
        f"{part!r} is not a line. Give up to {MAX_LINE_SYLLABLES} syllables as a count (8), or "
        "as 1 for strong, 0 for weak and x for either (01010101).",
    )
