"""Corpora for the generators' tests, made up from a few word lists."""

import json
import random
from functools import cache

from generation.corpus import CorpusSpec
from generation.languages import words
from generation.model.learnt import Model
from userfiles.files import UserFile

_WORDS = {
    "N": "night light sea tree rain plain day bay sky eye stone bone hill mill star car moon noon "
    "river garden shadow window meadow ocean island evening sorrow lantern harbour mountain door "
    "shore wall hall field shield bell well ship bird road song fire snow gate lake dream stream",
    "A": "old cold bright white green dark pale deep slow silent golden gentle empty distant weary "
    "quiet narrow bitter open little sweet wild long soft blue proud thin warm",
    "V": "saw heard knew took gave found kept lost left held broke drew sang threw wore followed "
    "carried watched crossed touched",
    "P": "in on by from with under over near",
    "S": "I we she he they Marion",
}
_LINES = (
    "the A N P the N",
    "S V the A N",
    "and S V her N P the N",
    "P the A N, S V my N",
    "but the N V their A N",
    "when S V the N of the N",
)


def spec_of(*poems, language="en", authors=None):
    records = [
        {"title": f"Poem {n}", "author": authors[n] if authors else "Anon", "text": text}
        for n, text in enumerate(poems)
    ]
    return CorpusSpec([UserFile("poems.json", json.dumps(records).encode())], language)


def stanzas(count, seed=0, lines=4):
    rng = random.Random(seed)

    def line(end):
        parts = rng.choice(_LINES).replace(",", " ,").split()
        text = " ".join(rng.choice(_WORDS[p].split()) if p in _WORDS else p for p in parts)
        return text[0].upper() + text[1:].replace(" ,", ",") + end

    def stanza():
        ends = [*rng.choices([",", ";", "", "."], [4, 1, 3, 1], k=lines - 1), rng.choice("...!?")]
        return "\n".join(map(line, ends))

    return [stanza() for _ in range(count)]


@cache
def quatrains(count=400):
    return spec_of(*stanzas(count))


def model_of(*poems, language="en"):
    return Model(spec_of(*poems, language=language))


def runs(text, length, language="en"):
    found = words(text, language)
    return {tuple(found[start : start + length]) for start in range(len(found) - length + 1)}
