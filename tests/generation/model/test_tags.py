from generation.model.tags import tag_words


def test_old_forms_are_tagged_as_their_modern_ones():
    words = ["thou", "thy", "hath", "o'er", "look'd", "speaketh", "heav'n", "i", "o"]
    assert tag_words(words, {}) == ["PRP", "PRP$", "VBZ", "IN", "VBD", "VBZ", "NN", "PRP", "UH"]


def test_names_possessives_and_contractions_fill_only_their_own_slots():
    tags = tag_words(["nokomis", "sailor's", "there's", "sailor"], {"nokomis": "Nokomis"})
    assert tags == ["NNP", "POS", "PRP+VB", "NN"]
