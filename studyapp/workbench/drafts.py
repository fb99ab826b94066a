"""Changes to a draft's protocol that take more than setting a key."""

from collections.abc import Collection, Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from studyapp.locking import editing
from studyapp.models import Researcher, Study
from studyapp.protocol import Protocol, validate_protocol
from studyapp.protocol.problems import Key
from studyapp.studies import update_draft
from studyapp.uploads import remove_upload, store_upload
from userfiles.errors import UserError
from userfiles.files import UserFile

Table = dict[str, Any]
MAX_NAME = 90  # leaves room for the number that tells two conditions apart


def blank_protocol(title: str) -> Protocol:
    conditions = [{"name": method, "method": method} for method in ("markov", "human")]
    return validate_protocol({"title": title, "conditions": conditions})


def uploaded_paths(study: Study) -> list[str]:
    return list(dict.fromkeys(study.uploads.values_list("path", flat=True)))


def editable_table(protocol: Protocol) -> Table:
    """As written, but with the default criteria listed, so that one of them can be changed."""
    table = protocol.as_written()
    table.setdefault("criteria", [{"name": criterion.name} for criterion in protocol.criteria])
    return table


def follow_renames(before: Table, after: Table, removed: Collection[Key]) -> None:
    """Keep the plan pointing at what it named. Removed items are still in their places."""

    def followed(key: str, names: Sequence[str]) -> list[str]:
        now = {
            item["name"]: None if (key, at) in removed else after[key][at]["name"]
            for at, item in enumerate(before.get(key, []))
        }
        return [new for name in names if (new := now.get(name, name))]

    plan = after.get("analysis", {})
    for setting, key in (("primary", "criteria"), ("reference", "conditions")):
        if setting in plan:
            for name in followed(key, [plan.pop(setting)]):
                plan[setting] = name
    if "group_by" in plan:
        plan["group_by"] = followed("questions", plan["group_by"])
    for contrast in plan.get("contrasts", []):
        for side in "ab":
            contrast[side] = followed("conditions", contrast[side])


def remove_condition(study: Study, name: str, by: Researcher) -> None:
    with editing(study):
        before, table = study.protocol.as_written(), study.protocol.as_written()
        names = [condition["name"] for condition in table["conditions"]]
        if name not in names:
            return
        if len(names) == 1:
            raise UserError("A study needs a condition. Add another before you remove this one.")
        follow_renames(before, table, [("conditions", names.index(name))])
        del table["conditions"][names.index(name)]
        if contrasts := table.get("analysis", {}).get("contrasts"):
            contrasts[:] = [contrast for contrast in contrasts if contrast["a"] and contrast["b"]]
        _save(study, table, by)


def add_condition(study: Study, condition: Table, by: Researcher) -> str:
    """Returns its name, which gets a number if it is taken."""
    with editing(study):
        protocol = study.protocol
        taken = {spec.name.casefold() for spec in protocol.conditions}
        stem = condition["name"][:MAX_NAME].strip() or "poems"
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        levels = {"factors": dict.fromkeys(protocol.factors, name)} if protocol.factors else {}
        table = protocol.as_written()
        table["conditions"].append(condition | {"name": name} | levels)
        _save(study, table, by)
    return name


def add_own_poems(study: Study, files: Sequence[UserFile], name: str, by: Researcher) -> str:
    """The files become a condition, unless they only replace those of one. Returns its name."""
    with editing(study):
        paths = list(dict.fromkeys(store_upload(study, file, by) for file in files))
        for spec in study.protocol.conditions:
            if set(paths) <= set(spec.poems) and name in ("", spec.name):
                return spec.name
        condition = {"name": name or PurePosixPath(paths[0]).stem, "poems": paths}
        return add_condition(study, condition, by)


def add_to_corpus(
    study: Study, files: Sequence[UserFile], books: Sequence[str], language: str, by: Researcher
) -> None:
    with editing(study):
        protocol = study.protocol
        paths = [*protocol.corpus.paths, *(store_upload(study, file, by) for file in files), *books]
        table = protocol.as_written()
        table.setdefault("corpus", {}).update(paths=list(dict.fromkeys(paths)), language=language)
        _save(study, table, by)


def remove_file(study: Study, path: str, by: Researcher) -> None:
    """A list of paths that it would leave empty keeps it, as a file that is missing.

    Otherwise a condition would be left with no poems, or fall back unseen on another corpus.
    """
    with editing(study):
        table = study.protocol.as_written()
        for condition in table["conditions"]:
            for paths in (condition.get("poems"), condition.get("corpus", {}).get("paths")):
                if paths and path in paths and len(paths) > 1:
                    paths.remove(path)
        if path in (paths := table.get("corpus", {}).get("paths", [])):
            paths.remove(path)
        remove_upload(study, path, by)
        _save(study, table, by)


def turn_on_normalise(study: Study, by: Researcher) -> None:
    with editing(study):
        _save(study, study.protocol.as_written() | {"normalise": True}, by)


def _save(study: Study, table: Table, by: Researcher) -> None:
    update_draft(study, validate_protocol(table, "The design"), by)
