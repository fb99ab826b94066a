import pytest

from generation.batches import write_poems
from generation.corpus import CorpusSpec
from generation.model import cache, learnt
from generation.settings import Settings
from tests.generation.made_up import quatrains, spec_of, stanzas


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("VERSEJURY_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "cache" / "models"


def test_a_cached_corpus_is_not_read_again_and_gives_the_same_poems(monkeypatch):
    first = write_poems(quatrains(), Settings("idf"), 2)
    monkeypatch.setattr(learnt, "load_corpus", pytest.fail)
    assert write_poems(quatrains(), Settings("idf"), 2) == first


def test_a_changed_file_is_read_again(tmp_path):
    path = tmp_path / "verse.txt"
    poems = []
    for seed in (1, 2):
        path.write_text("\n\n".join(stanzas(30, seed)))
        poems += write_poems(CorpusSpec([path]), Settings("human"))
        assert poems[-1].text.splitlines()[0] in path.read_text()


def test_a_cut_off_file_is_rebuilt(models):
    first = write_poems(quatrains(), Settings("markov"))
    for path in models.glob("*/*"):
        path.write_bytes(path.read_bytes()[:100])
    assert write_poems(quatrains(), Settings("markov")) == first


def test_the_cache_keeps_a_bounded_number_of_corpora_and_can_forget_one(models, monkeypatch):
    monkeypatch.setattr(cache, "KEPT_CORPORA", 2)
    for seed in range(4):
        write_poems(spec := spec_of(*stanzas(5, seed)), Settings("human"))
    assert len(list(models.iterdir())) == 2
    cache.forget(spec.fingerprint())
    assert len(list(models.iterdir())) == 1
