"""Quick studies, from small made-up poem files."""

from studyapp.protocol import validate_protocol
from studyapp.studies import create_study
from userfiles.files import UserFile
from userfiles.tables import csv_bytes

NAMES = ["zqalpha", "zqbeta", "zqgamma", "zqdelta", "zqepsilon", "zqzeta", "zqeta"]
THINGS = ["river", "lantern", "orchard", "harbour", "meadow", "window", "sparrow"]


def poem_text(condition, number):
    """No word of it is in its condition's name, so that a leak of the name can be searched for."""
    return f"The {THINGS[condition]} counts to {number + 1},\n  and then begins again."


def poems_file(condition, poems, prompts=False):
    rows = [(poem_text(condition, n), f"Title {n + 1}" if prompts else "") for n in range(poems)]
    return UserFile(f"{NAMES[condition]}.csv", csv_bytes(["text", "prompt"], rows))


def make_study(opening=True, conditions=3, poems=4, owner=None, prompts=False, **keys):
    """`conditions` is a number, or a list of each one's further keys. `keys` are the protocol's."""
    extras = [{}] * conditions if isinstance(conditions, int) else conditions
    files = {f"{NAMES[at]}.csv": [poems_file(at, poems, prompts)] for at in range(len(extras))}
    table = {
        "title": "A made-up study",
        "conditions": [
            {"name": NAMES[at], "poems": f"{NAMES[at]}.csv", **extra}
            for at, extra in enumerate(extras)
        ],
        **keys,
    }
    table["design"] = {"participants": 6, **keys.get("design", {})}
    study = create_study(validate_protocol(table), files, opening=opening)
    if owner:
        study.owner = owner
        study.save()
    return study
