import json
from collections import Counter
from functools import cache
from itertools import combinations

import psutil
import pytest

from generation.batches import Batch, BatchError, replace_poem, write_batches, write_poems
from generation.corpus import CorpusSpec
from generation.languages import SENTENCE_ENDS, tokenize
from generation.settings import BUILT_IN, Settings
from tests.generation.made_up import quatrains, runs, spec_of, stanzas
from userfiles.files import UserFile

KEYWORDS = [["sea", "river"], ["night", "star"], ["garden"]]


def batch(method, count=6, corpus=None, name=None):
    options = {"keywords": KEYWORDS} if method in ("topic", "hybrid") else {}
    return Batch(name or method, corpus or quatrains(), Settings(method, **options), count)


@cache
def study():
    return {w.name: w for w in write_batches(list(map(batch, BUILT_IN)), seed=7, workers=1)}


def records(written):
    return json.loads(json.dumps([poem.record() for w in written for poem in w.poems]))


def test_several_cores_give_what_one_gives():
    assert write_batches(list(map(batch, BUILT_IN)), seed=7, workers=2) == list(study().values())


def test_a_poems_seed_and_settings_make_it_again_whatever_the_count():
    for method in ("unconstrained", "markov", "human"):
        poems = study()[method].poems
        assert write_poems(quatrains(), Settings(method), 4, seed=poems[0].seed) == poems[:4]


def test_another_seed_or_name_gives_other_poems():
    batches = [batch("markov", name=name) for name in ("a", "b")]
    written = [*write_batches(batches, seed=1), *write_batches(batches, seed=-1)]
    assert len({poem.text for w in written for poem in w.poems}) == 24


@pytest.mark.parametrize("method", [method for method in BUILT_IN if method != "human"])
def test_generated_poems_copy_neither_the_corpus_nor_each_other(method):
    poems = study()[method].poems
    corpus = runs(" ".join(stanzas(400)), 7)
    assert not any(runs(poem.text, 7) & corpus for poem in poems)
    assert not any(runs(a.text, 5) & runs(b.text, 5) for a, b in combinations(poems, 2))


@pytest.mark.parametrize("method", BUILT_IN)
def test_every_method_has_the_same_shape_and_typography(method):
    for poem in study()[method].poems:
        lines = poem.text.splitlines()
        assert len(lines) == 4
        assert all(line[0].isupper() and line == " ".join(line.split()) for line in lines)
        assert poem.text[-1] in SENTENCE_ENDS
        assert tuple(tokenize(poem.text)) == poem.tokens
        assert " i " not in poem.text
        assert "marion" not in poem.text


def test_no_template_is_a_stanza_that_is_shown_as_human():
    corpus = quatrains(30)
    batches = [
        batch("pos", 12, corpus),
        batch("human", 12, corpus),
        batch("human", 12, corpus, "b"),
    ]
    templated, *human = write_batches(batches, seed=1, workers=1)
    shown = [line for written in human for poem in written.poems for line in poem.passage]
    assert len(shown) == len(set(shown)) == 96
    used = {line for poem in templated.poems for line in poem.passage}
    assert len(used) == 24  # the six stanzas that are left, each at least once
    assert used.isdisjoint(shown)


def test_a_reprinted_stanza_counts_once():
    originals = stanzas(5)
    reprints = [stanza.replace(",", ";").replace("the ", "The ") for stanza in originals]
    corpus = spec_of(*originals, *reprints)
    assert len(write_poems(corpus, Settings("human"), 5)) == 5
    with pytest.raises(BatchError, match="too few passages") as refusal:
        write_batches([batch("human", 6, corpus)], seed=0)
    assert (refusal.value.batch, refusal.value.key) == ("human", "count")


def test_human_poems_are_whole_stanzas_drawn_evenly_by_author():
    texts = stanzas(900)
    corpus = spec_of(*texts, authors=["Prolific"] * 800 + ["Sparing"] * 100)
    poems = write_poems(corpus, Settings("human"), 60)
    assert Counter(poem.author for poem in poems)["Sparing"] >= 18  # by passage, 7 are expected
    assert all(poem.text == texts[int(poem.title.split()[1])] for poem in poems)


def test_a_corpus_of_couplets_gives_couplets():
    corpus = spec_of(*stanzas(300, lines=2))
    for written in write_batches([batch(m, 2, corpus) for m in ("human", "markov", "idf")], seed=0):
        assert [len(poem.text.splitlines()) for poem in written.poems] == [2, 2]


def test_the_share_of_rejected_draws_is_reported():
    strict = Batch("strict", quatrains(), Settings("markov", max_copied_words=5), 10)
    (written,) = write_batches([strict], seed=0)
    draws = sum(poem.draw[1] + 1 for poem in written.poems)
    assert written.rejected_share == pytest.approx(1 - 10 / draws)
    assert written.rejected_share > 0.3
    assert study()["human"].rejected_share == 0


@pytest.mark.parametrize("method", ["hybrid", "markov", "human"])
def test_a_replacement_is_new_keeps_the_guards_and_the_keywords(method):
    others = records(study().values())
    struck = records([study()[method]])[1]
    others.remove(struck)
    others.append({"text": "a poem that the researcher brought"})
    for _ in range(3):
        poem = replace_poem(batch(method), struck, others, seed=7)
        others.append(struck)
        assert list(poem.keywords) == struck["keywords"]
        own = [other for other in others if other.get("method") == method]
        assert method == "human" or not any(runs(poem.text, 5) & runs(o["text"], 5) for o in own)
        barred = [o for o in others if "human" in (method, o.get("method"))]
        assert not any(set(poem.passage) & set(o.get("passage", ())) for o in barred)
        struck = json.loads(json.dumps(poem.record()))


def test_progress_reaches_the_total_and_never_goes_back():
    seen = []
    write_batches(
        [batch("human"), batch("topic")], seed=0, workers=1, progress=lambda *p: seen.append(p)
    )
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == ((0, 12), (12, 12))


def test_an_error_in_the_progress_callback_cancels_and_leaves_no_worker():
    workers = []

    def cancel(done, total):
        if done:
            workers.extend(
                p for p in psutil.Process().children() if "LokyProcess" in str(p.cmdline())
            )
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_batches([batch("unconstrained", 500)], seed=0, workers=2, progress=cancel)
    assert len(workers) == 2
    assert not any(worker.is_running() for worker in workers)


def test_a_corpus_that_a_worker_cannot_read_is_blamed_on_its_batch():
    empty = CorpusSpec([UserFile("empty.txt", b"")])
    batches = [batch("markov", 1, spec_of(*stanzas(50, 99))), batch("human", 1, empty)]
    with pytest.raises(BatchError, match=r"empty\.txt") as refusal:
        write_batches(batches, seed=0, workers=2)
    assert (refusal.value.batch, refusal.value.key) == ("human", "corpus")
