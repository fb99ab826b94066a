"""A form over some of a protocol's keys, with each problem shown beside the field it blames."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from urllib.parse import quote

from django import forms
from django.core.exceptions import ValidationError

from studyapp.protocol import Problem, Protocol, ProtocolError, validate_protocol
from studyapp.protocol.problems import Key
from studyapp.workbench.drafts import Table, editable_table, follow_renames
from studyapp.workbench.feedback import sentence
from studyapp.workbench.forms.base import Form
from studyapp.workbench.forms.keys import Ask, field_for, schema_at
from studyapp.workbench.jobs import job_key

BLANKS: tuple[object, ...] = (None, "", [])
FILE = "file"  # among a field's methods: poems that were made elsewhere


@dataclass(frozen=True)
class Group:
    """Fields that are shown together, and the table of the protocol that they fill."""

    legend: str
    key: Key
    asks: Sequence[Ask]
    intro: str = ""
    folded: bool = False
    removable: bool = False  # an item of a list
    optional: bool = False  # a new item, which is added only if it is filled in


class DesignForm(Form):
    """After `is_valid()`, `changed` is the protocol with what was typed."""

    version = forms.CharField(widget=forms.HiddenInput, required=False)
    changed: Protocol

    def __init__(self, protocol: Protocol, data: Mapping[str, Any] | None, *keys: str) -> None:
        super().__init__(data)
        self.table = editable_table(protocol)
        self.initial["version"] = job_key([self.table.get(key) for key in keys])
        self.blamed: dict[Key, str] = {}  # the field for each key

    def fill(self, table: Table) -> None:
        raise NotImplementedError

    def clean(self) -> None:
        if self.cleaned_data.get("version") != self.initial["version"]:
            raise ValidationError(
                "This part of the design has been changed since you opened the page, so nothing "
                "was saved. Copy what you want to keep, then open the page again."
            )
        if self.errors:
            return
        table = deepcopy(self.table)
        self.fill(table)
        if self.errors:
            return
        try:
            self.changed = validate_protocol(table)
        except ProtocolError as error:
            for problem in error.problems:
                self.refuse(problem.key, problem.message)

    def refuse(self, key: Key, message: str) -> None:
        for filled, name in self.blamed.items():
            shared = min(len(filled), len(key))
            if shared and filled[:shared] == key[:shared]:
                self.add_error(name, sentence(message))
                return
        self.add_error(None, f"This does not fit the rest of the design. {Problem(key, message)}")


class ProtocolForm(DesignForm):
    def __init__(
        self, protocol: Protocol, data: Mapping[str, Any] | None, groups: Sequence[Group]
    ) -> None:
        keys = {str((*group.key, *ask.path)[0]) for group in groups for ask in group.asks}
        super().__init__(protocol, data, *sorted(keys))
        self.groups = groups
        for group in groups:
            for ask in group.asks:
                key = (*group.key, *ask.path)
                field = self.fields[_name(key)] = field_for(ask, schema_at(key))
                field.methods = ask.methods  # type: ignore[attr-defined]
                written = _find(self.table, key)
                shown = _default(ask, key) if written in BLANKS else written
                self.initial[_name(key)] = shown
            if group.removable:
                self.fields[_name(group.key)] = forms.BooleanField(
                    label="Remove this when I save", required=False
                )

    def sections(self) -> Iterator[tuple[Group, list[forms.BoundField], bool]]:
        """Each group with its fields, and whether it holds something that must be seen."""
        for group in self.groups:
            fields = [self[_name((*group.key, *ask.path))] for ask in group.asks]
            shown = any(field.errors for field in fields) or (
                self.is_bound and group.optional and not self._is_dropped(group)
            )
            yield group, fields + ([self[_name(group.key)]] if group.removable else []), shown

    def fill(self, table: Table) -> None:
        dropped = [group.key for group in self.groups if self._is_dropped(group)]
        for group in self.groups:
            if group.key not in dropped:
                self._fill_group(table, group, _moved_up(group.key, dropped))
        follow_renames(self.table, table, dropped)
        for key in reversed(dropped):
            if _find(self.table, key) is not None:
                del _find(table, key[:-1])[key[-1]]

    def _fill_group(self, table: Table, group: Group, final_key: Key) -> None:
        # Our wording of an item comes as a whole, so once part is changed the rest is written out.
        worded = [_name((*group.key, *a.path)) for a in group.asks if a.ours or a.key == "name"]
        reworded = group.removable and any(self.cleaned_data[n] != self.initial[n] for n in worded)
        for ask in group.asks:
            key = (*group.key, *ask.path)
            self.blamed[(*final_key, *ask.path)] = _name(key)
            value, written = self.cleaned_data[_name(key)], _find(self.table, key)
            implied = value == _default(ask, key) and not (reworded and ask.ours)
            if schema_at(key).get("needed"):
                _put(table, key, value)
            elif value in BLANKS or not self._bears(ask, group) or (implied and written is None):
                _drop(table, key)
            elif value != written:
                _put(table, key, value)

    def _bears(self, ask: Ask, group: Group) -> bool:
        if not ask.methods:
            return True
        return (self.cleaned_data[_name((*group.key, "method"))] or FILE) in ask.methods

    def _is_dropped(self, group: Group) -> bool:
        if group.optional:
            names = (_name((*group.key, *ask.path)) for ask in group.asks)
            typed = (name for name in names if self[name].widget_type != "checkbox")
            return not any(self[name].data for name in typed)
        return group.removable and bool(self[_name(group.key)].data)


def _name(key: Key) -> str:
    return "-".join(quote(str(part), safe="") for part in key)


def _default(ask: Ask, key: Key) -> Any:
    return ask.ours or (None if ask.inherited else schema_at(key).get("default"))


def _moved_up(key: Key, dropped: Sequence[Key]) -> Key:
    """Where an item will be once those before it have been removed."""
    if not key or not isinstance(at := key[-1], int):
        return key
    earlier = sum((*key[:-1], before) in dropped for before in range(at))
    return (*key[:-1], at - earlier)


def _find(table: Any, key: Key) -> Any:
    for part in key:
        try:
            table = table[part]
        except LookupError:
            return None
    return table


def _put(table: Any, key: Key, value: Any) -> None:
    for part, following in pairwise(key):
        if not isinstance(part, int):
            table.setdefault(part, [] if isinstance(following, int) else {})
        elif part == len(table):
            table.append({})
        table = table[part]
    table[key[-1]] = value


def _drop(table: Table, key: Key) -> None:
    """Tables that this empties go too: even an empty one gives a condition its own corpus."""
    while key and isinstance(key[-1], str) and isinstance(parent := _find(table, key[:-1]), dict):
        parent.pop(key[-1], None)
        if parent:
            return
        key = key[:-1]
