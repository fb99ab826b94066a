"""Read corpora, fit n-gram models and write poems.

    from generation import CorpusSpec, Settings, write_poems

    corpus = CorpusSpec(["poems/"], language="en")  # CorpusSpec() is the starter corpus
    settings = Settings("hybrid", keywords=["love", "tears"])
    for poem in write_poems(corpus, settings, count=3, seed=7):
        print(poem.text, poem.log_p)

Each name is imported when first used, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

_NAMES = {
    "batches": ("Batch", "top_poems", "write_batches", "write_poems"),
    "corpus": ("CorpusSpec", "read_corpus", "read_poems"),
    "curated": ("check_curated", "make_stream"),
    "descriptions": ("describe",),
    "measures": ("copied_runs", "measure", "measure_all"),
    "methods.plug_in": ("Commission",),
    "poems": ("Poem",),
    "settings": ("SettingError", "Settings"),
    "typesetting": ("normalise",),
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
