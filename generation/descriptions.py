"""A method and its settings in words, for a paper's methods paragraph."""

from generation.settings import ASTAR, BUILT_IN, ECHO, SEARCHED, SHARED_RUN, TEMPLATED, Settings


def describe(settings: Settings) -> str:
    """The method and every choice behind it, in a few sentences."""
    clauses = [phrase(settings), *rules(settings)]
    return " ".join(f"{clause[0].upper()}{clause[1:]}." for clause in clauses)


def phrase(settings: Settings) -> str:
    """What sets the method apart from the others."""
    size = _size(settings)
    if settings.method == "human":
        return f"corpus passages{size} that start and end with a sentence, drawn evenly by author"
    if settings.method in SEARCHED:
        return f"the likeliest poem{size} from {_pool(settings)}, {_constraint(settings)}"
    if settings.method not in BUILT_IN:
        return f"poems{size} by the plug-in method {settings.method}"
    start = "a sampled sentence start"
    if settings.seed_words:
        start = f"the words “{' '.join(settings.seed_words)}”"
    return (
        f"a Markov chain{size} on raw {_gram(settings)} counts, beginning with {start} and "
        f"{_ending(settings)}"
    )


def rules(settings: Settings) -> list[str]:
    """Clauses that several methods of a study often share, and that a paper gives once."""
    if settings.method == "human":
        return []
    clauses = _search(settings) if settings.method in SEARCHED else []
    copying = "copying from the corpus was not limited"
    if settings.max_copied_words:
        copying = (
            f"no poem shares more than {settings.max_copied_words} words running with the corpus"
        )
    return [*clauses, f"{copying}, and no two of a condition share {SHARED_RUN} words running"]


def _search(settings: Settings) -> list[str]:
    unit = "token" if settings.method in ASTAR else "syllable"
    clauses = [
        f"each poem had its own sample of {settings.sample_ratio} tokens per {unit}, each to be "
        f"used at most once, and was found by A* search under a {_gram(settings)} model with "
        "modified Kneser-Ney smoothing that also scores the ends of sentences",
        f"the search kept at most {settings.search_width:,} partial poems at each position"
        + ("" if settings.method in TEMPLATED else f", and let no run of {ECHO} words recur"),
    ]
    if settings.method in ("idf", "hybrid") and not settings.template:
        clauses.append(
            f"a stopword is a word of IDF at most {settings.idf_threshold:g}, and none could take "
            "a content word's place"
        )
    if sets := settings.keywords:
        turns = ", in turn," if len(sets) > 1 else ""
        clauses.append(f"the keywords{turns} were {'; '.join(map(', '.join, sets))}")
    if settings.rarity_bonus:
        clauses.append(f"each word earned {settings.rarity_bonus:g} times its unigram surprisal")
    return clauses


def _pool(settings: Settings) -> str:
    return (
        "the words of sentences that hold a keyword" if settings.keywords else "the corpus's words"
    )


def _constraint(settings: Settings) -> str:
    if settings.method == "verse":
        form = settings.verse_form()
        named = settings.form or "common metre"
        name = "a set pattern" if settings.metre or settings.rhyme else f"the form {named}"
        syllables = "-".join(str(len(line)) for line in form.beats)
        return f"in {name}, {syllables} and {form.rhymes}, by the CMU Pronouncing Dictionary"
    if settings.method not in TEMPLATED:
        return f"with no template, {_ending(settings)}"
    if settings.template:
        return f"in the template “{settings.template}”"
    kept = {
        "idf": "stopwords and punctuation",
        "pos": "parts of speech and punctuation",
        "hybrid": "stopwords, punctuation and other words' parts of speech",
    }
    return f"keeping a passage's {kept[settings.method]}"


def _size(settings: Settings) -> str:
    sizes = [f"{settings.lines} lines"] if settings.lines else []
    if settings.length:
        exact = settings.ending == "cut" or settings.method in ("unconstrained", "topic")
        sizes.append(f"{'' if exact else 'about '}{settings.length} tokens")
    return f" of {' and '.join(sizes)}" if sizes else ""


def _gram(settings: Settings) -> str:
    return {2: "bigram", 3: "trigram"}.get(settings.order, f"{settings.order}-gram")


def _ending(settings: Settings) -> str:
    return "cut off at its length" if settings.ending == "cut" else "ending with a sentence"
