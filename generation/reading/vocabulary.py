"""The words by which editors label what is not verse. Layout does most of the work; these help."""

import re


def _any_of(*words: str, before: str = r"[\W_]*", after: str = "") -> re.Pattern[str]:
    return re.compile(rf"{before}(?:{'|'.join(words)}){after}", re.IGNORECASE)


_ALONE = r"[\W_]*$"
_AND_MORE = r"(?:[\W_]*$|\s+(?:to|on|of|by|for|and|de|del|al|a|до)\b.{0,70}$)"

CONTENTS = _any_of(
    r"(?:table of |list of )?contents|(?:list of )?illustrations|(?:alphabetical )?index",
    r"[ií]ndice|contenido|sumario|table des matières|inhalt|зміст|содержание|अनुक्रम\w*|विषय.सूची",
    after=_AND_MORE,
)
LISTS = _any_of(
    r"glossary|vocabulary|errat(?:a|um)|corrigenda|bibliography|abbreviations(?: used)?",
    r"dramatis person(?:ae|æ)|(?:the )?persons(?: represented)?|characters|chronolog(?:y|ical \w+)",
    r"by the same author|glosario|fe de erratas|personajes|словник|дійові особи|शब्दार्थ",
    after=_AND_MORE,
)
NOTES = _any_of(
    r"(?:foot|end|line|side)?notes?|(?:transcriber|editor|author|publisher)['’]?s['’]? notes?",
    r"(?:explanatory|textual) notes?|variants?|notas?|anmerkungen|примітк[аи]|примечани[ея]|टिप्पणी",
    after=_AND_MORE,
)
PREFACES = _any_of(
    r"(?:\S+ )?preface|foreword|introduction|(?:introductory|prefatory|biographical) \w+|memoir",
    r"advertisement|appendix|afterword|pr[óo]logo|prefacio|introducci[óo]n|передмова|भूमिका",
    after=_AND_MORE,
)
CREDIT = _any_of(
    r"project gutenberg|(?:produced|prepared|transcribed|scanned|digiti[sz]ed) (?:by|from the)",
    r"proofread(?:ers|ing)|\be-?texts?\b|https?://|www\.|\w@\w+\.|all rights reserved|©",
    before="",
)
NOTE_OPENING = _any_of(
    r"(?:foot|side|line)?notes?(?: \w{1,4})?:|(?:ll?|pp?|vv?)\. ?\d",
    r"(?:page|lines?|stanza) \d|cf\. ",
    r"transcriber['’]s note|[\[{(]\d{1,4}[\]})] |\[\w{1,4}(?::\w+)?\] ",
    r"_\d+\b|[*†‡]{1,9}(?: \w|\w[^*]*$)",
    before=r"[\s\[]*",
)
BRACKETED_NOTE = _any_of(
    r"(?:foot|side|line)?note|illustration|picture|image|ilustraci[óo]n|nota|transcriber|variant",
    r"published|composed|greek|decoration|pg|page|editor",
    before=r"\s*[\[{]_?",
    after=r"\b",
)
DIRECTION = re.compile(
    r"[\s\[(_]*(?:(?:Re-e|E)nter (?:(?:the|an?|two) )?[A-Z_]|(?:Exit|Exeunt|EXIT|EXEUNT|ENTER)\b)"
)
DIVISION = _any_of(
    r"canto|book|part|chapter|act|scene|sonnet|fytte|stanza|volume|cap[ií]tulo|parte|libro|розділ",
    after=r"\s+(?:\d+|(?-i:[IVXLC]+)|(?:the )?(?:first|second|third|fourth|fifth|last))(?:\W*$|\.)",
)
