"""Corpora for the generators' tests, made up from a few word lists."""

import json
import random
from functools import cache

from generation.corpus import CorpusSpec
from generation.languages import words
from generation.model.learnt import Model
from userfiles.files import UserFile

# Enough of each kind that none is common enough to count as a stopword.
_NOUNS = (
    "night light sea tree rain plain day bay eye stone bone hill mill star car moon noon river "
    "garden shadow window meadow ocean island evening sorrow lantern harbour mountain door shore "
    "wall hall field shield bell well ship bird road song fire snow gate lake dream stream cloud "
    "flower tower hour wave cave grave stair chair hand land king ring wing spring boat coat "
    "throat horse heart cart wheel heel sail gale tale vale wood hood book brook rook lamp camp "
    "ridge bridge hedge ledge path roof barn farm arm storm worm thorn horn lamb owl crow wren "
    "orchard valley candle mirror ladder letter sister brother mother father stranger soldier "
    "sailor village temple forest desert morning winter summer apple willow pillow feather"
)
_WORDS = {
    "N": " ".join(f"{noun} {noun}s" for noun in _NOUNS.split()),
    "A": "old cold bright white green dark pale deep slow silent golden gentle empty distant weary "
    "quiet narrow bitter open little sweet wild long soft blue proud thin warm red black brown "
    "young new high low wide sad glad poor rich strong weak brave calm clear dim dull dry wet hot "
    "cool fair false free fresh grim harsh keen loud mild plump rough sharp shy smooth steep stern "
    "strange swift tall tame vast wise ancient angry careful cruel eager famous foolish happy "
    "heavy holy humble hungry lonely lovely mighty noble patient restless sacred secret simple "
    "solemn steady sudden tender tiny ugly useless wicked wooden",
    "V": "saw heard knew took gave found kept lost left held broke drew sang threw wore followed "
    "carried watched crossed touched bought brought caught taught sought sold told met made built "
    "chose drove hid shook stole struck tore woke won wrote blew bore ate drank forgot forgave "
    "loved feared praised blamed called asked answered climbed counted covered filled gathered "
    "guarded lifted mended named opened painted passed pulled pushed raised reached remembered "
    "saved served wanted washed",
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
