"""A method and its options: the one list behind protocol keys, command options and signatures."""

import json
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from generation.verse_forms import FORMS, VerseForm, VerseFormError, verse_form
from userfiles.errors import UserError, suggest

PLUG_IN_GROUP = "versejury.methods"
PLUG_IN = "plug-in"  # stands for every plug-in method in an option's list of methods

ASTAR = ("unconstrained", "idf", "pos", "topic", "hybrid")
TEMPLATED = ("idf", "pos", "hybrid")
SEARCHED = (*ASTAR, "verse")
BUILT_IN = (*ASTAR, "markov", "human", "verse")

MAX_LENGTH = 200
MAX_LINES = 20
TEMPLATE_MEMORY, FREE_MEMORY = 2_000, 300  # A template leaves fewer choices, so more is cheap.
SHARED_RUN = 5  # No two poems of a batch share so many words running.
# Left to itself, the likeliest text is "and by and by and by". So no poem without a template holds
# the same run of so many words twice.
ECHO = 3
MAX_SEED_WORDS = 4  # With five, any two poems would share a run of five words.


class SettingError(UserError):
    """A setting that is wrong, or that this corpus cannot meet. `key` names it."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem

    def __str__(self) -> str:
        return f"`{self.key}`: {self.problem}"


@cache
def plug_ins() -> dict[str, EntryPoint]:
    found = sorted(entry_points(group=PLUG_IN_GROUP), key=lambda point: point.name)
    return {point.name: point for point in found if point.name not in BUILT_IN}


def method_names() -> tuple[str, ...]:
    return (*BUILT_IN, *plug_ins())


def _about(text: str, *methods: str, **rules: Any) -> dict[str, Any]:
    return {"help": text, "methods": methods, **rules}


@dataclass(frozen=True)
class Settings:
    """A field's metadata has `help` and `methods`; also `kind` with `bounds`, or `choices`."""

    method: str = field(metadata=_about("the way of writing poems", *BUILT_IN, PLUG_IN))
    keywords: tuple[tuple[str, ...], ...] = field(
        default=(),
        metadata=_about(
            "subjects: a set of words, or several sets that take turns",
            *("topic", "hybrid", "verse", PLUG_IN),
        ),
    )
    length: int | None = field(
        default=None,
        metadata=_about(
            "tokens in a poem, punctuation included; left out, as in the corpus's stanzas",
            *(*ASTAR, "markov", "human", PLUG_IN),
            kind=int,
            bounds=(2, MAX_LENGTH),
        ),
    )
    lines: int | None = field(
        default=None,
        metadata=_about(
            "lines in a poem or template; left out, four, or what suits the corpus or the length",
            *(*ASTAR, "markov", "human", PLUG_IN),
            kind=int,
            bounds=(1, MAX_LINES),
        ),
    )
    order: int = field(
        default=3,
        metadata=_about(
            "tokens in an n-gram: 3 is a trigram model",
            *(*SEARCHED, "markov", PLUG_IN),
            kind=int,
            bounds=(2, 5),
        ),
    )
    idf_threshold: float = field(
        default=4.0,
        metadata=_about(
            "words of a higher IDF are content words; lower, a template fixes fewer words",
            *("idf", "hybrid"),
            kind=float,
            bounds=(0, 20),
        ),
    )
    sample_ratio: int = field(
        default=30,
        metadata=_about(
            "tokens sampled as vocabulary for each token of the poem",
            *SEARCHED,
            kind=int,
            bounds=(1, 200),
        ),
    )
    memory_bound: int | None = field(
        default=None,
        metadata=_about(
            f"partial poems kept at each position; left out, {TEMPLATE_MEMORY:,} with a template, "
            f"else {FREE_MEMORY}",
            *SEARCHED,
            kind=int,
            bounds=(1, 20_000),
        ),
    )
    template: str | None = field(
        default=None,
        metadata=_about(
            "your own template: words, tags, X for a content word, and / between lines",
            *TEMPLATED,
            kind=str,
        ),
    )
    seed_words: tuple[str, ...] = field(
        default=(),
        metadata=_about("the poem's first words; left out, a sampled sentence start", "markov"),
    )
    ending: Literal["sentence", "cut"] = field(
        default="sentence",
        metadata=_about(
            "end with a sentence, or cut the poem off at its length",
            *("unconstrained", "topic", "markov"),
            choices=("sentence", "cut"),
        ),
    )
    max_copied_words: int = field(
        default=6,
        metadata=_about(
            "the longest run of words that a poem may share with the corpus; 0 is no limit",
            *(*SEARCHED, "markov", PLUG_IN),
            kind=int,
            bounds=(0, 50),
        ),
    )
    rarity_bonus: float = field(
        default=0.0,
        metadata=_about(
            "how far the search favours rare words; 0.5 is a good start",
            *SEARCHED,
            kind=float,
            bounds=(0, 1),
        ),
    )
    form: str | None = field(
        default=None,
        metadata=_about(
            "a named verse form; left out, common metre", "verse", choices=tuple(FORMS)
        ),
    )
    metre: str | None = field(
        default=None,
        metadata=_about(
            "iambic syllables by line (8 6 8 6), or 1 strong, 0 weak, x either (1010101 10101)",
            "verse",
            kind=str,
        ),
    )
    rhyme: str | None = field(
        default=None,
        metadata=_about("a letter for each line (ABAB); X rhymes with nothing", "verse", kind=str),
    )
    options: Mapping[str, Any] = field(
        default_factory=dict, hash=False, metadata=_about("a plug-in method's own options", PLUG_IN)
    )

    def __post_init__(self) -> None:
        if self.method not in BUILT_IN and self.method not in method_names():
            raise SettingError(
                "method",
                f"there is no method {self.method!r}. {suggest(str(self.method), method_names())}",
            )
        for option in fields(self)[1:]:
            value = _checked(option, getattr(self, option.name))
            object.__setattr__(self, option.name, value)
            if value not in (option.default, {}) and not applies(option.name, self.method):
                raise SettingError(
                    option.name,
                    f"the method {self.method!r} has no use for it. Leave it out, or use one of: "
                    f"{', '.join(option.metadata['methods'])}.",
                )
        self._check_together()

    def _check_together(self) -> None:
        for key in ("length", "lines"):
            if self.template is not None and getattr(self, key) is not None:
                raise SettingError(key, "a `template` already settles it. Leave one of them out.")
        if self.length and self.lines and self.length < 2 * self.lines:
            raise SettingError(
                "lines", f"{self.length} tokens cannot fill {self.lines} lines. Raise `length`."
            )
        if len(self.seed_words) > MAX_SEED_WORDS:
            raise SettingError("seed_words", f"give at most {MAX_SEED_WORDS} words.")
        if self.length and len(self.seed_words) >= self.length:
            raise SettingError("seed_words", "they fill the whole poem. Raise `length`.")
        if self.method == "verse":
            self.verse_form()

    def verse_form(self) -> VerseForm:
        try:
            return verse_form(self.form, self.metre, self.rhyme)
        except VerseFormError as error:
            raise SettingError(*error.args) from None

    @property
    def search_width(self) -> int:
        return self.memory_bound or (TEMPLATE_MEMORY if self.method in TEMPLATED else FREE_MEMORY)

    def in_force(self) -> dict[str, Any]:
        """Every option that bears on this method, with its value."""
        names = (option.name for option in fields(self))
        return {name: getattr(self, name) for name in names if applies(name, self.method)}


OPTIONS = {option.name: option for option in fields(Settings)}


def applies(key: str, method: str) -> bool:
    return (method if method in BUILT_IN else PLUG_IN) in OPTIONS[key].metadata["methods"]


def _checked(option: Field[Any], value: Any) -> Any:
    """The value in its one canonical form, so that equal settings have equal signatures."""
    key, rules = option.name, option.metadata
    if value is None and option.default is None:
        return None
    if "bounds" in rules:
        return _number(key, value, rules["kind"], *rules["bounds"])
    if "choices" in rules:
        choice = " ".join(str(value).lower().replace("-", " ").replace("_", " ").split())
        choice = choice.replace("meter", "metre")
        if choice not in rules["choices"]:
            raise SettingError(key, f"{value!r} is unknown. {suggest(choice, rules['choices'])}")
        return choice
    if key == "keywords":
        nested = isinstance(value, list | tuple) and any(isinstance(v, list | tuple) for v in value)
        sets = tuple(_words(key, words) for words in (value if nested else [value]))
        return tuple(words for words in sets if words)
    if key == "seed_words":
        return _words(key, value)
    if key == "options":
        try:
            return json.loads(json.dumps(dict(value), sort_keys=True))
        except (TypeError, ValueError):
            raise SettingError(key, "give a table of texts, numbers and lists.") from None
    if not isinstance(value, str) or not value.strip():
        raise SettingError(key, f"give it as text, not {value!r}.")
    return value.strip()


def _number(key: str, value: Any, kind: type, low: int, high: int) -> Any:
    is_number = isinstance(value, kind | int) and not isinstance(value, bool)
    if not is_number or not low <= value <= high:
        noun = "whole number" if kind is int else "number"
        raise SettingError(key, f"give a {noun} from {low} to {high:,}, not {value!r}.")
    return kind(value)


def _words(key: str, value: Any) -> tuple[str, ...]:
    parts = [value] if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or not all(isinstance(part, str) for part in parts):
        raise SettingError(key, f"give a list of words, not {value!r}.")
    return tuple(" ".join(parts).replace(",", " ").lower().split())
