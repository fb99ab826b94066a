"""A method and its settings in words, for a paper's methods paragraph."""

from generation.methods.request import SHARED_RUN
from generation.settings import ASTAR, BUILT_IN, SEARCHED, TEMPLATED, Settings


def description(settings: Settings) -> str:
    if settings.method == "human":
        return (
            f"Passages of the corpus{_size(settings)} that start and end with a sentence were "
            "drawn evenly by author, and set in the same typography as the generated poems."
        )
    if settings.method in SEARCHED:
        sentences = _search(settings)
    elif settings.method in BUILT_IN:
        start = "a sampled sentence start"
        if settings.seed_words:
            start = f'the words "{" ".join(settings.seed_words)}"'
        sentences = [
            f"Poems{_size(settings)} were sampled from the corpus's raw {_gram(settings)} counts, "
            f"beginning with {start} and {_ending(settings)}."
        ]
    else:
        sentences = [f"Poems were written by the plug-in method {settings.method}."]
    copying = "Copying from the corpus was not limited"
    if settings.max_copied_words:
        copying = (
            f"No poem shares more than {settings.max_copied_words} words running with the corpus"
        )
    return " ".join([*sentences, f"{copying}, and no two poems share {SHARED_RUN} words running."])


def _search(settings: Settings) -> list[str]:
    pool = "the corpus"
    if sets := settings.keywords:
        pool = f"the sentences that hold a keyword ({'; '.join(', '.join(words) for words in sets)}"
        pool += "; the sets took turns)" if len(sets) > 1 else ")"
    by_tag = ", part of speech by part of speech" if settings.method in ("pos", "hybrid") else ""
    unit = "token" if settings.method in ASTAR else "syllable"
    sentences = [
        f"For each poem{_size(settings)}, a vocabulary of {settings.sample_ratio} tokens per "
        f"{unit} was sampled from {pool}{by_tag}.",
        f"A* search, bounded to {settings.search_width:,} partial poems at each position, sought "
        "the likeliest poem that uses each sampled token at most once, under a "
        f"{_gram(settings)} model with modified Kneser-Ney smoothing that also scores the ends of "
        "sentences.",
        _constraint(settings),
    ]
    if settings.rarity_bonus:
        sentences.append(
            f"Each word earned a bonus of {settings.rarity_bonus:g} times its unigram surprisal."
        )
    return sentences


def _constraint(settings: Settings) -> str:
    if settings.method == "verse":
        form = settings.verse_form()
        named = settings.form or "common metre"
        name = "a set pattern" if settings.metre or settings.rhyme else f"the form {named}"
        return (
            f"Poems kept to {name} (syllables {'-'.join(str(len(line)) for line in form.beats)}, "
            f"rhyme {form.rhymes}), by the CMU Pronouncing Dictionary."
        )
    if settings.method not in TEMPLATED:
        return f"There was no template, each poem {_ending(settings)}."
    if settings.template:
        return f'Poems filled the template "{settings.template}".'
    stopwords = f"its stopwords (IDF at most {settings.idf_threshold:g}) and punctuation were kept"
    rule = {
        "idf": f"{stopwords}, and its other words were replaced by words that are not stopwords",
        "pos": "its punctuation was kept, and each word was replaced by one of its part of speech",
        "hybrid": f"{stopwords}, and each other word was replaced by one of its part of speech "
        "that is not a stopword",
    }
    return f"A passage of the corpus was the template: {rule[settings.method]}."


def _size(settings: Settings) -> str:
    sizes = [f"{settings.lines} lines"] if settings.lines else []
    if settings.length:
        exact = settings.ending == "cut" or settings.method in ("unconstrained", "topic")
        sizes.append(f"{'' if exact else 'about '}{settings.length} tokens")
    return f" of {' and '.join(sizes)}" if sizes else ""


def _gram(settings: Settings) -> str:
    return {2: "bigram", 3: "trigram"}.get(settings.order, f"{settings.order}-gram")


def _ending(settings: Settings) -> str:
    return "cut off at that length" if settings.ending == "cut" else "ending with a sentence"
