"""A key of the protocol as a form's field. Its type, bounds and default come from the schema."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django import forms

from generation.settings import OPTIONS
from studyapp.protocol import Protocol
from studyapp.protocol.problems import Key
from studyapp.workbench.feedback import sentence

Choices = Sequence[tuple[str, str]]
Schema = Mapping[str, Any]
LONG_TEXT = 1_000  # characters: a key that takes more gets a box of several lines
JSON_TYPES = {int: "integer", float: "number", str: "string"}


@dataclass(frozen=True)
class Ask:
    """How a form asks for one key."""

    key: str  # within its group, such as "name" or "corpus.size"
    label: str
    help: str | None = None  # in place of the key's own description
    choices: Choices | None = None
    entry: str | None = None  # of a key whose own keys are the researcher's to name
    ours: Any = None  # what versejury uses while the key is left out, shown to be edited
    inherited: bool = False  # left out, it follows the study's value and not its own default
    methods: Sequence[str] = ()  # the sources of poems that it bears on; none means all
    field: type[forms.Field] | None = None

    @property
    def path(self) -> Key:
        return (*self.key.split("."), *([] if self.entry is None else [self.entry]))


class TextField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        # A browser sends line ends as CRLF, which would make unchanged text look edited.
        return super().to_python(value and value.replace("\r\n", "\n"))


class LinesField(TextField):
    """A list, an item to a line."""

    widget = forms.Textarea(attrs={"rows": 5})
    separator = "\n"

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).split("\n") if line.strip()]


class LabelsField(LinesField):
    """A dash stands for an unlabelled point, since an empty line is too easily lost."""

    def prepare_value(self, value: Any) -> Any:
        labels = [label or "-" for label in value] if isinstance(value, list) else value
        return super().prepare_value(labels)

    def clean(self, value: Any) -> list[str]:
        return ["" if label == "-" else label for label in super().clean(value)]


class PoemsField(LinesField):
    separator = "\n---\n"

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, **options)  # A first line may be indented.

    def clean(self, value: Any) -> list[str]:
        poems = re.split(r"(?m)^ *---+ *$", TextField.clean(self, value))
        return [poem.strip("\n") for poem in poems if poem.strip()]


class WordsField(TextField):
    def prepare_value(self, value: Any) -> Any:
        return " ".join(value) if isinstance(value, list) else value


class WordSetsField(LinesField):
    widget = forms.Textarea(attrs={"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        sets = value if any(isinstance(words, list) for words in value) else [value]
        return "\n".join(words if isinstance(words, str) else ", ".join(words) for words in sets)

    def clean(self, value: Any) -> list[Any]:
        return [line.replace(",", " ").split() for line in super().clean(value)]


def schema_at(key: Key) -> Schema:
    if key[0] == "conditions" and key[-1] in OPTIONS and key[-1] != "method" and len(key) == 3:
        return _setting_schema(str(key[-1]))
    schema: Schema = _protocol_schema()
    for part in key:
        if isinstance(part, int):
            inner = schema["items"]
        elif "properties" in schema:
            needed = part in schema.get("required", ())
            inner = {**schema["properties"][part], "needed": needed}
        else:
            (inner,) = schema["patternProperties"].values()
        schema = _unwrapped(inner)
    return schema


def field_for(ask: Ask, schema: Schema) -> forms.Field:
    """It only converts what was typed. Whether that is allowed is for the protocol to say."""
    kind = schema["type"]
    described = sentence(schema.get("description", "")).replace("`", "")
    common: dict[str, Any] = {
        "label": ask.label,
        "help_text": described if ask.help is None else ask.help,
        "required": False,
    }
    choices = ask.choices
    if choices is None and "enum" in schema:
        choices = [(choice, sentence(choice)) for choice in schema["enum"]]
    if ask.field:
        return ask.field(**common)
    if choices is not None and kind == "array":
        return forms.MultipleChoiceField(
            choices=choices, widget=forms.CheckboxSelectMultiple, **common
        )
    if choices is not None and kind == "boolean":
        return forms.NullBooleanField(widget=forms.Select(choices=choices), **common)
    if choices is not None:
        return forms.ChoiceField(choices=choices, **common)
    if kind in ("integer", "number"):
        bounds = {name: schema[f"{name}imum"] for name in ("min", "max") if f"{name}imum" in schema}
        number = forms.IntegerField if kind == "integer" else forms.FloatField
        return number(widget=forms.NumberInput(attrs=bounds), **common)
    if kind == "string" and schema.get("maxLength", 0) > LONG_TEXT:
        rows = 14 if ask.ours else 4
        return TextField(widget=forms.Textarea(attrs={"rows": rows}), **common)
    return {"boolean": forms.BooleanField, "array": LinesField, "string": TextField}[kind](**common)


@cache
def _protocol_schema() -> Schema:
    return Protocol.model_json_schema()


def _unwrapped(schema: Schema) -> Schema:
    """Without the "or nothing" of an optional key, and with any reference followed."""
    merged = {**schema.get("anyOf", [{}])[0], **schema}
    if name := merged.get("$ref", "").rpartition("/")[2]:
        return {**_protocol_schema()["$defs"][name], **merged}
    return merged


def _setting_schema(name: str) -> Schema:
    option = OPTIONS[name]
    rules = option.metadata
    schema = {
        "type": JSON_TYPES[rules.get("kind", str)],
        "description": f"{rules['help']}.",
        "default": None if option.default == () else option.default,
    }
    if "bounds" in rules:
        schema["minimum"], schema["maximum"] = rules["bounds"]
    if "choices" in rules:
        schema["enum"] = ["", *rules["choices"]] if option.default is None else rules["choices"]
    return schema
