"""Lines as tokens, in any language that puts spaces between its words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import chain

import regex

from userfiles.errors import UserError

# A run of marks becomes the one that comes first here.
_MARKS = "?؟!॥।۔։።….;؛:,،—"
SENTENCE_ENDS = frozenset("?؟!॥।۔։።….")
OPENING_MARKS = frozenset("¿¡")
PUNCTUATION = frozenset(_MARKS) | OPENING_MARKS
LINE_END = "\n"
# Their full stop ends no sentence.
ABBREVIATIONS = frozenset(["mr.", "mrs.", "ms.", "dr.", "st.", "capt.", "sr.", "sra.", "srta."])

_NAMES = {"english": "en", "spanish": "es", "hindi": "hi", "ukrainian": "uk"}
_MISTAKEN_CODES = {"eng": "en", "spa": "es", "hin": "hi", "ukr": "uk", "ua": "uk"}
_RIGHT_TO_LEFT = {"ar", "arc", "ckb", "dv", "fa", "he", "ps", "sd", "syr", "ug", "ur", "yi"}
_UNSPACED = {"bo", "dz", "ja", "km", "lo", "my", "th", "yue", "zh"}

# At the edge of a word an apostrophe looks like a quotation mark, so elisions are listed.
_ENGLISH_HEAD = re.compile(
    "t|tis|tisn't|twas|twasn't|twere|twill|twould|twixt|tween|neath|mid|midst|mong|mongst|gainst"
    "|em|bove|gan|gins?|scaped?|scapes|stead|s"
)
_ENGLISH_TAIL = re.compile("(?:al)?tho|thro|th|[aiot]|wi|an|ha|fa|ca|fu|ev|.{2,}(?:s|in)")
_NEVER_ELIDING = {"es", "hi", "uk"}
_SHORT_HEAD, _SHORT_TAIL = re.compile(".{1,2}"), re.compile(".{1,4}")  # Dutch 't, Italian po'

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*"
_WORD = regex.compile(rf"({_LETTERS}(?:['\-·]{_LETTERS})*)")
_SPACE_BEFORE_MARK = re.compile(rf" (?=[ \"'“”«»()\[\]_*]{{0,4}}(?:[{_MARKS}–―|]|-(?!\w)))")
_CYRILLIC = re.compile("[а-я]")
# Ways of typing that would make two words of one, or two spellings of one word.
_MENDS = {
    "en": [(re.compile(r" '(?<=\w ')(?=(?:s|d|m|ll|re|ve)(?![\w']))"), "'")],
    "hi": [(re.compile("[\u200c\u200d]"), "")],
    "uk": [(re.compile('["”](?<=[бпвмфр].)(?=[яюєї])'), "'"), (re.compile("\u0301"), "")],
}
_CLOSERS = "\"'’”»“‘)]_* —–-"


def check_language(language: str) -> str:
    """The code in its usual spelling, such as `en` or `pt-BR`."""
    first, *rest = language.strip().replace("_", "-").split("-")
    first = first.lower()
    first = _NAMES.get(first) or _MISTAKEN_CODES.get(first, first)
    code = "-".join([first, *(part.upper() if len(part) == 2 else part.title() for part in rest)])
    if not re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}", code):
        raise UserError(
            f"language: {language!r} is not a language code. Give one such as en, es, hi or uk."
        )
    if first in _UNSPACED:
        raise UserError(
            f"language: {language!r} puts no spaces between words, so its text cannot be split "
            "into them. Segment the corpus with spaces first, and give the language as 'und'."
        )
    return code


def base_language(language: str) -> str:
    """`en` for `en-GB`."""
    return language.partition("-")[0].lower()


def direction(language: str) -> str:
    """The value for HTML's `dir`."""
    return "rtl" if base_language(language) in _RIGHT_TO_LEFT else "ltr"


def is_word(token: str) -> bool:
    return token not in PUNCTUATION and token != LINE_END


def ends_sentence(line: str) -> bool:
    """Whether a line of text ends with a sentence, closing quotes and dashes aside."""
    return line.rstrip(_CLOSERS)[-1:].replace("|", "।") in SENTENCE_ENDS


def tokenize(line: str, language: str = "en") -> list[str]:
    """Lower-case words and punctuation marks.

    Quotation marks and brackets go, a run of marks becomes its strongest, and a mark that opens
    a line goes too (¿ and ¡ apart), so no two closing marks ever meet.
    """
    return [token for token in token_stream([line], language) if token != LINE_END]


def words(text: str, language: str = "en") -> list[str]:
    return [token for token in token_stream([text], language) if is_word(token)]


def token_stream(lines: Iterable[str], language: str = "en") -> list[str]:
    """The tokens of many lines in one list, with `LINE_END` after each line."""
    text = LINE_END.join(chain(lines, [""]))
    base = base_language(language)
    if base in {"tr", "az"}:
        text = text.replace("İ", "i").replace("I", "ı")
    text = unicodedata.normalize("NFC", text.lower())
    for apostrophe in "’‘ʼ`´":
        text = text.replace(apostrophe, "'")
    text = text.replace("\u00ad", "").replace("\u2060", "")
    for space in "\t\r\u00a0\u202f\u2009":
        text = text.replace(space, " ")
    for pattern, mended in _MENDS.get(base, ()):
        text = pattern.sub(mended, text)
    # Once marks cling to the word before them, what stands between two spaces can be split
    # alone, and only once however often it occurs.
    text = _SPACE_BEFORE_MARK.sub("", text).replace(LINE_END, f" {LINE_END} ")
    return list(chain.from_iterable(map(_Splits(base).__getitem__, text.split(" "))))


class _Splits(dict[str, tuple[str, ...]]):
    """The tokens of each stretch of text between two spaces."""

    def __init__(self, language: str) -> None:
        super().__init__({"": (), LINE_END: (LINE_END,)})
        self.language = language

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        text = chunk
        if self.language == "uk" and (chunk == "i" or _CYRILLIC.search(chunk)):
            text = chunk.replace("i", "і")  # Typists often put the Latin letter for it.
        if text.isalpha():
            tokens: tuple[str, ...] = (text,)
        elif text in ABBREVIATIONS:
            tokens = (text[:-1],)
        elif text[-1] in _MARKS and text[:-1].isalpha():
            tokens = (text[:-1], text[-1])
        else:
            tokens = self._split(text)
        self[chunk] = tokens
        return tokens

    def _split(self, chunk: str) -> tuple[str, ...]:
        parts = _WORD.split(chunk)
        tokens = [mark for mark in _marks(parts[0]) if mark in OPENING_MARKS]
        for before, word, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            if before[-1:] == "'" and self._elides(word, _ENGLISH_HEAD, _SHORT_HEAD):
                word = f"'{word}"
            elif after[:1] == "'" and "'" not in before:
                word += "'" if self._elides(word, _ENGLISH_TAIL, _SHORT_TAIL) else ""
            tokens += [word, *_marks(after)]
        return tuple(tokens)

    def _elides(self, word: str, english: re.Pattern[str], other: re.Pattern[str]) -> bool:
        pattern = english if self.language == "en" else other
        return self.language not in _NEVER_ELIDING and pattern.fullmatch(word) is not None


@cache
def _marks(run: str) -> tuple[str, ...]:
    """At most one closing mark, and then at most one opening mark."""
    run = run.replace("|", "।").replace("।।", "॥").replace("..", "…")
    run = run.replace("-", "—").replace("–", "—").replace("―", "—")
    closing = [mark for mark in _MARKS if mark in run]
    return (*closing[:1], *[mark for mark in "¿¡" if mark in run][:1])
