"""`verse`: the same search, with a stage for each syllable and rhyming words at the lines' ends."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import accumulate

import numpy as np

from generation.languages import is_word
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
_RHYME_CANDIDATES = 4_000  # the likeliest words; rarer ones would only make weak lines
_CAESURA = 4  # A comma may fall this many syllables into a line, if as many follow.

Sounds = Mapping[int, Pronunciation]
Rhymes = dict[int, tuple[int, ...]]  # the words that may end each rhymed line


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
    form = settings.verse_form()
    rhymes = _draw_rhymes(form, counts, model, rng)
    if rhymes is None or not counts.any():
        return None
    stock = sample(counts, settings.sample_ratio * sum(map(len, form.beats)), rng)
    stages, lines = _stages(form, np.flatnonzero(stock), rhymes, model)
    for words in rhymes.values():
        stock[list(words)] = 1  # A rhyme word is heard once.

    def lineate(tokens: list[str], placed: Ints) -> list[list[str]]:
        poem: list[list[str]] = [[] for _ in form.beats]
        line = 0
        for token, stage in zip(tokens, placed, strict=True):
            line = lines[stage] if is_word(token) else line
            poem[line].append(token)
        return poem

    return Plan(stages, stock, lineate, {"keywords": request.keywords})


def _stages(
    form: VerseForm, sampled: Ints, rhymes: Rhymes, model: Model
) -> tuple[list[list[Slot]], list[int]]:
    """With each one's line. A syllable that can follow a mark has a stage before it and after."""
    text, sounds = model.text, _sounds(model)
    inner = tuple(word for word in sampled.tolist() if word in sounds)
    last = tuple(word for word in inner if sounds[word].can_end)
    marks = sampled[~text.is_word[sampled]] if text.punctuated else sampled[:0]

    @cache
    def fitting(words: tuple[int, ...], beats: str) -> Ints:
        fit = (w for w in words if len(sounds[w].beats) == len(beats) and sounds[w].fits(beats))
        return np.fromiter(fit, int)

    def marks_before(line: int, at: int) -> Ints:
        if at == _CAESURA <= len(form.beats[line]) - at:
            return marks[text.among(",")[marks]]
        return marks if line and not at else marks[:0]

    syllables = [(line, at) for line, beats in enumerate(form.beats) for at in range(len(beats))]
    pauses = [marks_before(*syllable) for syllable in syllables]
    firsts = list(accumulate((1 + bool(len(pause)) for pause in pauses), initial=0))
    stages: list[list[Slot]] = []
    lines: list[int] = []
    for number, ((line, at), pause) in enumerate(zip(syllables, pauses, strict=True)):
        rest = form.beats[line][at:]
        ending = rhymes.get(line, last)
        slots = [
            Slot(tokens, firsts[number + size])
            for size in range(1, len(rest) + 1)
            if len(tokens := fitting(inner if size < len(rest) else ending, rest[:size]))
        ]
        if len(pause):
            # A mark costs a token's probability, so unless every second line must end with one,
            # the likeliest poem is a single breathless sentence.
            skipping = slots if at or line % 2 else []
            stages.append([*skipping, Slot(pause, firsts[number] + 1, free=False)])
        stages.append(slots)
        lines += [line] * (len(stages) - len(lines))
    if text.punctuated:
        stages.append([Slot(np.flatnonzero(text.is_end), len(stages) + 1, free=False)])
    return stages, lines


def _draw_rhymes(
    form: VerseForm, counts: Ints, model: Model, rng: np.random.Generator
) -> Rhymes | None:
    """For each rhymed line, words that rhyme with its partners' and repeat none of their sounds."""
    sounds = _sounds(model)
    # Common words, and more so those that the corpus likes to end a line with.
    weights = np.sqrt(counts) * np.exp(model.breaks[0].clip(-1, 0))
    families: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for word in np.argsort(-weights, kind="stable")[
        : min(np.count_nonzero(counts), _RHYME_CANDIDATES)
    ].tolist():
        if word in sounds and sounds[word].rhyme:
            families[sounds[word].rhyme][sounds[word].onset].append(word)

    def ends(word: int, line: int) -> bool:
        return sounds[word].fits(form.beats[line][-len(sounds[word].beats) :])

    chosen: Rhymes = {}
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
