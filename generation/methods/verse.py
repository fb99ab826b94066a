"""`verse`: the same search, with a stage for each syllable and rhyming words at the lines' ends."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import numpy as np

from generation.methods.pronunciations import Pronunciation, pronounce
from generation.methods.request import Draft, Request, require_english
from generation.methods.searching import Plan, best_poems, prepare_search
from generation.methods.words import check_sample_size, known_words, pool, sample
from generation.model.arrays import Ints
from generation.model.learnt import Model
from generation.search.problem import Slot
from generation.settings import SettingError, Settings
from generation.verse_forms import UNRHYMED, VerseForm

_RHYME_WORDS = 8  # offered to each line
_CAESURA = 4  # A comma may fall this many syllables into a line, if as many follow.

Sounds = Mapping[int, Pronunciation]


def prepare(model: Model, settings: Settings) -> None:
    require_english(model, "'verse'", "pronunciations")
    for keywords in settings.keywords:
        known_words(model.text, keywords, "keywords")
    check_sample_size(settings.sample_ratio * sum(map(len, settings.verse_form().beats)))
    _sounds(model)
    _ = model.breaks
    prepare_search(model, settings)


def write(request: Request) -> list[Draft]:
    settings = request.settings
    counts = pool(request.model, request.keywords)
    source = "the sentences that hold these words have" if settings.keywords else "the corpus has"
    hopeless = SettingError(
        "keywords" if settings.keywords else "metre" if settings.metre else "form",
        f"{source} too few words that fit the metre and rhyme. Choose a looser form, commoner "
        "`keywords` or a higher `sample_ratio`, or use a larger corpus.",
    )
    return best_poems(request, lambda: _draw_plan(request, counts), hopeless)


def _sounds(model: Model) -> Sounds:
    return model.part("pronunciations", lambda: pronounce(model.text.vocabulary))


def _draw_plan(request: Request, counts: Ints) -> Plan | None:
    model, settings, rng = request.model, request.settings, request.rng
    text, sounds, form = model.text, _sounds(model), settings.verse_form()
    rhymes = _draw_rhymes(form, counts, model, rng)
    if rhymes is None or not counts.any():
        return None
    stock = sample(counts, settings.sample_ratio * sum(map(len, form.beats)), rng)
    sampled = [token for token in np.flatnonzero(stock).tolist() if token in sounds]
    marks = np.flatnonzero((stock > 0) & ~text.is_word)
    commas = marks[text.among(",")[marks]]
    for words in rhymes.values():
        stock[list(words)] = 1  # A rhyme word is heard once.

    @cache
    def fitting(words: tuple[int, ...], beats: str) -> Ints:
        return np.array(
            [w for w in words if len(sounds[w].beats) == len(beats) and sounds[w].fits(beats)], int
        )

    inner, last = tuple(sampled), tuple(word for word in sampled if sounds[word].can_end)
    longest = max((len(sounds[word].beats) for word in sampled), default=1)
    # A syllable that may follow a mark has two stages: before the mark, and after it.
    syllables = [(line, at) for line, beats in enumerate(form.beats) for at in range(len(beats))]
    pauses = [
        marks
        if line and not at
        else commas
        if at == _CAESURA <= len(form.beats[line]) - at
        else marks[:0]
        for line, at in syllables
    ]
    firsts = np.cumsum([0, *(1 + bool(len(pause)) for pause in pauses)]).tolist()
    stages: list[list[Slot]] = []
    lines: list[int] = []
    for number, ((line, at), pause) in enumerate(zip(syllables, pauses, strict=True)):
        rest = form.beats[line][at:]
        slots = [
            Slot(fitting(inner, rest[:size]), firsts[number + size])
            for size in range(1, min(longest + 1, len(rest)))
        ]
        slots.append(Slot(fitting(rhymes.get(line, last), rest), firsts[number + len(rest)]))
        slots = [slot for slot in slots if len(slot.tokens)]
        if len(pause):
            stages.append([*slots, Slot(pause, firsts[number] + 1)])
            lines.append(line)
        stages.append(slots)
        lines.append(line)
    if text.punctuated:
        stages.append([Slot(np.flatnonzero(text.is_end), len(stages) + 1, free=False)])
        lines.append(lines[-1])

    def lineate(tokens: list[str], placed: Ints) -> list[list[str]]:
        poem: list[list[str]] = [[] for _ in form.beats]
        line = 0
        for token, stage in zip(tokens, placed, strict=True):
            line = lines[stage] if text.is_word[text.numbers[token]] else line
            poem[line].append(token)
        return poem

    return Plan(stages, stock, lineate, {"keywords": request.keywords})


def _draw_rhymes(
    form: VerseForm, counts: Ints, model: Model, rng: np.random.Generator
) -> dict[int, tuple[int, ...]] | None:
    """For each rhymed line, words that rhyme with its partners' and repeat none of their sounds."""
    sounds = _sounds(model)
    # Common words, and more so those that the corpus likes to end a line with.
    weights = np.sqrt(counts) * np.exp(model.breaks[0].clip(-1, 0))
    families: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for word in np.argsort(-weights, kind="stable")[: min(np.count_nonzero(counts), 4000)].tolist():
        if word in sounds and sounds[word].rhyme:
            families[sounds[word].rhyme][sounds[word].onset].append(word)

    def ends(word: int, line: int) -> bool:
        return sounds[word].fits(form.beats[line][-len(sounds[word].beats) :])

    chosen: dict[int, tuple[int, ...]] = {}
    for letter in sorted(set(form.rhymes) - {UNRHYMED}):
        lines = [line for line, own in enumerate(form.rhymes) if own == letter]
        names = [name for name, onsets in families.items() if len(onsets) >= len(lines)]
        # A family is only as good as its words after the commonest.
        worth = [sum(weights[words[0]] for words in list(families[n].values())[1:]) for n in names]
        lots = rng.exponential(size=len(names)) / np.array(worth) ** 2
        for name in (names[lot] for lot in np.argsort(lots, kind="stable")):
            groups, turns = list(families[name].values()), rng.permutation(lines).tolist()
            dealt = {
                line: [w for group in groups[turn :: len(lines)] for w in group if ends(w, line)]
                for turn, line in enumerate(turns)
            }
            if all(dealt.values()):
                for line, words in dealt.items():
                    words.sort(key=lambda word: -weights[word])
                    chosen[line] = tuple(sorted(words[:_RHYME_WORDS]))
                del families[name]
                break
        else:
            return None
    return chosen
