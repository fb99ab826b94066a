"""The protocol's corpora and conditions: where each condition's poems come from."""

from dataclasses import fields
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from generation.languages import check_language
from generation.settings import SettingError, Settings, method_names
from studyapp.protocol.problems import BadKey
from studyapp.protocol.section import Line, Name, Paths, Section
from userfiles.errors import UserError, suggest

CURATED = "curated"
MAX_POEMS_PER_CONDITION = 5_000
SETTING_KEYS = [setting.name for setting in fields(Settings) if setting.name != "method"]


def _check_language(code: str | None) -> None:
    try:
        if code is not None:
            check_language(code)
    except UserError as error:
        raise BadKey("language", str(error)) from error


class CorpusSection(Section):
    paths: Paths = Field(
        default=[],
        max_length=1000,
        description="Files, folders, zip files or gutenberg:ID. With none, the starter corpus.",
    )
    language: Name = Field(default="en", description="The corpus's language, such as en or uk.")
    encoding: Name | None = Field(default=None, description="Overrides the detected encoding.")
    size: int | None = Field(default=None, ge=1, description="Use a seeded sample of this size.")
    size_unit: Literal["entries", "words"] = Field(
        default="entries", description="What the size counts. An entry is a poem or a stanza."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_language(self.language)
        return self


class ConditionSpec(Section):
    """Its other keys are the method's settings, which `generation.settings` defines."""

    model_config = ConfigDict(extra="allow")

    name: Name = Field(description="The name in tables. Participants never see it.")
    method: Name | None = Field(default=None, description="The generator that writes its poems.")
    poems: Paths = Field(
        default=[], max_length=1000, description="Files of poems that were made elsewhere."
    )
    count: int | None = Field(
        default=None,
        ge=1,
        le=MAX_POEMS_PER_CONDITION,
        description="How many poems the method writes, in place of the design's number.",
    )
    corpus: CorpusSection | None = Field(
        default=None, description="Its own corpus settings. The rest come from the study's."
    )
    language: Name | None = Field(
        default=None, description="The language of poems made elsewhere, if not the corpus's."
    )
    encoding: Name | None = Field(default=None, description="The encoding of those poems' files.")
    factors: dict[Name, Name] = Field(
        default={}, max_length=4, description="Its level of each factor, in a factorial design."
    )
    human: bool | None = Field(
        default=None, description='Whether people wrote its poems, for "human or machine?".'
    )
    description: Line = Field(default="", description="A sentence for the methods paragraph.")
    publish: bool = Field(
        default=True, description="Off for poems in copyright: exports leave their texts out."
    )

    @classmethod
    def known_keys(cls) -> list[str]:
        return [*cls.model_fields, *SETTING_KEYS]

    @property
    def is_generated(self) -> bool:
        return self.method not in (None, CURATED)

    @property
    def is_human(self) -> bool:
        return self.method == "human" if self.human is None else self.human

    @property
    def settings(self) -> Settings:
        """For a curated condition, those of the chain that makes its streams."""
        method = self.method if self.method and self.is_generated else "markov"
        return Settings(method=method, **(self.model_extra or {}))

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_language(self.language)
        if self.method is None:
            if not self.poems:
                raise BadKey("method", "give a `method`, or `poems` for a file of your own.")
            for key in [*(self.model_extra or ()), *(["count"] if self.count else [])]:
                raise BadKey(key, "this is for a method; a file's poems are all used. Remove it.")
            return self
        methods = [*method_names(), CURATED]
        if self.method not in methods:
            raise BadKey(
                "method", f"unknown method {self.method!r}. {suggest(self.method, methods)}"
            )
        if self.poems and self.is_generated:
            raise BadKey("poems", "a condition has either a `method` or `poems`. Remove one.")
        try:
            _ = self.settings
        except SettingError as error:
            raise BadKey(error.key, error.problem) from error
        return self
