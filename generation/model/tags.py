"""Parts of speech for English, from the lexicon of TextBlob's PatternTagger.

That tagger gives a word the same tag wherever it stands, so each word is tagged once.
"""

import re
from collections.abc import Container, Mapping, Sequence

# The Penn Treebank's.
TAGS = (
    *("CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "MD", "NN", "NNP", "NNPS", "NNS"),
    *("PDT", "POS", "PRP", "PRP$", "RB", "RBR", "RBS", "RP", "TO", "UH", "VB", "VBD", "VBG"),
    *("VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB"),
)

# Old and poetic forms, each with a modern word that behaves as it does.
_MODERN = {
    "you": "thou thee ye",
    "your": "thy thine mine",
    "yourself": "thyself",
    "I": "i",
    "it": "'t",
    "has": "hath hast",
    "does": "doth dost",
    "did": "didst",
    "had": "hadst",
    "was": "wast wert 'twas 'twere",
    "is": "art 'tis",
    "would": "shalt wilt canst couldst wouldst shouldst mayst may'st 'twill 'twould cannot",
    "over": "o'er ere 'neath 'mid 'midst 'mong 'gainst 'twixt betwixt thro' thro tho' tho unto",
    "never": "ne'er e'er e'en oft anon thence whence hither thither perchance",
    "oh": "o ah lo alas hark nay yea",
    "said": "quoth spake",
    "this": "yon yonder th'",
}
_AS_MODERN = {old: modern for modern, olds in _MODERN.items() for old in olds.split()}
_PRONOUN_AND_VERB = re.compile(r"(i|you|he|she|it|we|they|thou|that|there|who|what|let)'\w+")
CONTRACTION = "PRP+VB"  # Such a word fills no slot but another's of its kind.
POSSESSIVE = "POS"


def spellings(word: str) -> list[str]:
    """The word, and then the ways in which its elisions might be written out today."""
    stem = word.removesuffix("'d")
    return [word, f"{stem}ed", f"{stem[:-1]}ied", *(word.replace("'", v) for v in "eiov"), stem]


def tag_words(words: Sequence[str], names: Mapping[str, str]) -> list[str]:
    """`names` holds the words that the corpus writes with a capital."""
    from textblob.en import lexicon, parser  # It imports nltk, which takes a second.

    tagged = parser.find_tags([_modern(word, names, lexicon) for word in words])
    return [
        _own_tag(word) or tag.split("|")[0] for word, (_, tag) in zip(words, tagged, strict=True)
    ]


def _own_tag(word: str) -> str | None:
    if _PRONOUN_AND_VERB.fullmatch(word):
        return CONTRACTION
    return POSSESSIVE if word.endswith(("'s", "s'")) else None


def _modern(word: str, names: Mapping[str, str], lexicon: Container[str]) -> str:
    if word in _AS_MODERN:
        return _AS_MODERN[word]
    if word in names:
        return names[word]
    forms = spellings(word) if "'" in word else [word]
    if verb := re.fullmatch(r"(.{2,}?)(?:eth|'st)", word):
        forms += [f"{verb[1]}es", f"{verb[1]}s"]
    forms.append(word.rpartition("-")[2])
    return next((form for form in forms if form in lexicon), word.replace("'d", "ed"))
