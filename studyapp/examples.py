"""The example protocols that ship with the package."""

from pathlib import Path

from studyapp.files import Files
from studyapp.protocol import Protocol, load_protocol
from userfiles.errors import UserError, suggest
from userfiles.files import UserFile

DEFAULT_EXAMPLE = "seven-methods"
EXAMPLES = {
    "seven-methods": "Five A* methods, a Markov chain and real poets.",
    "astar-paper": "What each refinement of A* adds, with planned comparisons.",
    "languages": "Four languages by three corpus sizes. Needs your own corpora.",
    "curated": "Poems that you cut from a Markov stream, against raw ones and real poets.",
    "own-poems": "Poems made elsewhere, written to shared titles.",
}
_PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout, beside it.
FOLDER = _PACKAGE / "fixtures" if (_PACKAGE / "fixtures").is_dir() else _PACKAGE.parent / "fixtures"


def example_path(name: str) -> Path:
    if name not in EXAMPLES:
        raise UserError(f"there is no example {name!r}. {suggest(name, EXAMPLES)}")
    return FOLDER / f"{name}.toml"


def example_protocol(name: str) -> Protocol:
    return load_protocol(example_path(name))


def example_files(name: str) -> Files:
    """Those of its files that ship with it. The researcher brings the rest."""
    paths = [path for path in example_protocol(name).paths() if (FOLDER / path).is_file()]
    return {path: [UserFile(path, (FOLDER / path).read_bytes())] for path in paths}
