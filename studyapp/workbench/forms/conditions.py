"""Forms for a condition: its source of poems, its method's settings, its corpus, its levels."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from generation.settings import OPTIONS, applies, method_names
from studyapp.protocol import Protocol, validate_protocol
from studyapp.protocol.conditions import CURATED
from studyapp.workbench.drafts import Table
from studyapp.workbench.forms.keys import Ask, Choices, WordSetsField, WordsField
from studyapp.workbench.forms.protocol import FILE, DesignForm, Group, ProtocolForm

SOURCES = {
    "": "Poems that you bring in a file",
    "human": "Passages from the corpus",
    "markov": "Markov chain",
    CURATED: "Poems that you cut from a Markov stream",
    "verse": "Rhyme and metre",
    "unconstrained": "A* search alone",
    "idf": "A* with fixed common words",
    "pos": "A* with fixed parts of speech",
    "topic": "A* on a topic",
    "hybrid": "A* with template and topic",
}
MAIN_SETTINGS = ("keywords", "form", "metre", "rhyme")
SETTING_LABELS = {
    "form": "Verse form",
    "order": "Order of the model",
    "idf_threshold": "IDF threshold",
    "rhyme": "Rhyme scheme",
    "seed_words": "First words",
    "max_copied_words": "Most words copied in a row",
}
SETTING_FIELDS = {"keywords": WordSetsField, "seed_words": WordsField}
SETTING_HELP = {"keywords": "Words for the poems' subject. Sets on separate lines take turns."}
AUTHORSHIP = [("", "As its source implies"), ("True", "People"), ("False", "A machine")]
SAMPLE_SIZES = (3, 6, 12)


def source_name(method: str | None) -> str:
    return SOURCES.get(method or "", method or "")


def corpus_asks(
    chosen: Sequence[str], uploads: Sequence[str], methods: Sequence[str] = ()
) -> list[Ask]:
    """With `methods`, they are a condition's, and what is left empty follows the study's."""
    own: dict[str, Any] = {"methods": methods, "inherited": bool(methods)}
    otherwise = "the study's corpus" if methods else "the starter corpus of 19th-century poetry"
    units = [("", "As the study's")] * bool(methods) + [("entries", "Entries"), ("words", "Words")]
    return [
        Ask(
            "corpus.paths",
            "Files",
            f"With none ticked, it is {otherwise}. Add files on the Files page.",
            choices=_path_choices(chosen, uploads),
            **own,
        ),
        Ask("corpus.language", "Language", "A code such as en, es, hi or uk.", **own),
        Ask("corpus.size", "Size of a sample", "Left empty, all of the corpus is used.", **own),
        Ask("corpus.size_unit", "Counted in", choices=units, **own),
        Ask("corpus.encoding", "Encoding", "Only if letters come out wrong: cp1251, say.", **own),
    ]


class ConditionForm(ProtocolForm):
    """`at` may be one past the last condition, for a new one."""

    def __init__(
        self, protocol: Protocol, data: Mapping[str, Any] | None, at: int, uploads: Sequence[str]
    ) -> None:
        spec = protocol.conditions[at] if at < len(protocol.conditions) else None
        self.key = key = ("conditions", at)
        methods, brought = method_names(), (FILE, CURATED)
        main = [
            Ask("name", "Name"),
            Ask("method", "Source of its poems", "", choices=_sources(["", *methods, CURATED])),
            Ask(
                "poems",
                "Files of poems",
                "Add files on the Files page. A curated condition needs none.",
                choices=_path_choices(spec.poems if spec else [], uploads),
                methods=brought,
            ),
            Ask(
                "count", "Number of poems", "Left empty, as under Size and power.", methods=methods
            ),
            *_setting_asks(main=True),
            *(Ask("factors", f"Level of {name}", "", entry=name) for name in protocol.factors),
        ]
        reporting = [
            Ask("description", "Description"),
            Ask("human", "Written by", "The right answer to “human or machine?”.", AUTHORSHIP),
            Ask("publish", "Exports may hold its texts", "Untick this for poems in copyright."),
            Ask("language", "Language of the poems", methods=brought),
            Ask("encoding", "Encoding", methods=brought),
        ]
        own_paths = spec.corpus.paths if spec and spec.corpus else []
        corpus = corpus_asks(own_paths, uploads, (*methods, CURATED))
        groups = [
            Group("", key, main),
            Group(
                "Length, and other settings of the method",
                key,
                _setting_asks(main=False),
                folded=True,
            ),
            Group("A corpus of its own", key, corpus, folded=True),
            Group("In the report and exports", key, reporting, folded=True),
        ]
        super().__init__(protocol, data, groups)

    def fill(self, table: Table) -> None:
        super().fill(table)
        condition = table["conditions"][self.key[1]]
        method = condition.get("method")
        if not method and not condition.get("poems"):
            self.refuse((*self.key, "poems"), "Tick a file, or choose another source.")
        if not (method and applies("options", method)) or method == CURATED:
            condition.pop("options", None)  # A plug-in's own options have no field.


class SampleForm(ProtocolForm):
    """It fills in a protocol of one condition, which is tried and never stored."""

    def __init__(self, scratch: Protocol, data: Mapping[str, Any] | None, uploads: Sequence[str]):
        key, methods = ("conditions", 0), method_names()
        main = [
            Ask("method", "Method", "", choices=_sources(methods)),
            *_setting_asks(main=True),
            Ask("count", "Poems", "", choices=[(str(size), str(size)) for size in SAMPLE_SIZES]),
        ]
        own = scratch.conditions[0].corpus
        groups = [
            Group("", key, main),
            Group("", (), [Ask("seed", "Seed", "Change it for other poems.")]),
            Group("Length and other settings", key, _setting_asks(main=False), folded=True),
            Group(
                "Another corpus", key, corpus_asks(own.paths if own else [], uploads, methods),
                folded=True,
            ),
        ]  # fmt: skip
        super().__init__(scratch, data, groups)
        for name in ("conditions-0-method", "conditions-0-count"):
            self.fields[name].required = True

    @staticmethod
    def scratch_protocol(protocol: Protocol, condition: Table | None, seed: int) -> Protocol:
        tried = condition or {"name": "sample", "method": "markov", "count": SAMPLE_SIZES[1]}
        kept = protocol.model_dump(include={"title", "corpus"}, exclude_none=True)
        return validate_protocol(kept | {"seed": seed, "conditions": [tried]})


class FactorsForm(DesignForm):
    """All conditions at once, since each must have a level of every factor."""

    factors = forms.CharField(
        required=False, help_text="Their names, with commas between: language, size"
    )

    def __init__(self, protocol: Protocol, data: Mapping[str, Any] | None) -> None:
        super().__init__(protocol, data, "conditions")
        self.initial["factors"] = ", ".join(protocol.factors)
        for at, condition in enumerate(protocol.conditions):
            name = self.blamed["conditions", at] = f"levels-{at}"
            self.fields[name] = forms.CharField(label=f"Levels of {condition.name}", required=False)
            self.initial[name] = ", ".join(condition.factors[f] for f in protocol.factors)

    def fill(self, table: Table) -> None:
        factors = _listed(self.cleaned_data["factors"])
        if len(set(factors)) < len(factors):
            self.add_error("factors", "Give each factor its own name.")
        for at, condition in enumerate(table["conditions"]):
            condition.pop("factors", None)
            levels = _listed(self.cleaned_data[f"levels-{at}"])
            if factors and len(levels) != len(factors):
                self.refuse(
                    ("conditions", at), f"Give one level for each of: {', '.join(factors)}."
                )
            elif factors:
                condition["factors"] = dict(zip(factors, levels, strict=True))


def _setting_asks(*, main: bool) -> list[Ask]:
    others = [name for name in OPTIONS if name not in (*MAIN_SETTINGS, "method", "options")]
    return [
        Ask(
            name,
            SETTING_LABELS.get(name, name.replace("_", " ").capitalize()),
            SETTING_HELP.get(name),
            methods=[method for method in method_names() if applies(name, method)]
            + [CURATED] * (name in ("order", "seed_words", "max_copied_words")),
            field=SETTING_FIELDS.get(name),
        )
        for name in (MAIN_SETTINGS if main else others)
    ]


def _sources(methods: Sequence[str]) -> Choices:
    ordered = [m for m in SOURCES if m in methods] + [m for m in methods if m not in SOURCES]
    return [(m, f"{SOURCES[m]} ({m})" if m and m in SOURCES else source_name(m)) for m in ordered]


def _path_choices(chosen: Sequence[str], uploads: Sequence[str]) -> Choices:
    """The chosen come first, since boxes are sent in the page's order and order decides poems."""
    return [(path, path) for path in dict.fromkeys([*chosen, *uploads])]


def _listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
