import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studyapp.examples import EXAMPLES, example_protocol
from studyapp.protocol import ProtocolError, parse_protocol, validate_protocol
from userfiles.errors import UserError
from userfiles.files import UserFile

MINIMAL = 'title = "Poèmes"\n[[conditions]]\nname = "a"\nmethod = "markov"\n'


def parse(text, encoding="utf-8"):
    return parse_protocol(UserFile("study.toml", text.encode(encoding)))


def test_only_a_title_and_conditions_are_required():
    protocol = parse(MINIMAL)
    assert [(c.name, list(c.scale)) for c in protocol.criteria] == [
        (name, [1, 2, 3, 4, 5]) for name in ("readability", "content", "emotion")
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_protocol_saved_on_windows_is_the_same_protocol(encoding):
    assert parse(MINIMAL.replace("\n", "\r\n"), encoding) == parse(MINIMAL)


@pytest.mark.parametrize(
    ("text", "key", "remedy"),
    [
        ("sead = 3\n" + MINIMAL, "sead", "Did you mean 'seed'?"),
        (MINIMAL + "[design]\nparticipant = 3", "design.participant", "'participants'?"),
        (MINIMAL + "[design]\nparticipants = 0", "design.participants", "equal to 1"),
        (MINIMAL + "[design]\nparticipants = true", "design.participants", "number"),
        (MINIMAL.replace("markov", "markof"), "conditions[1].method", "Did you mean 'markov'?"),
        (MINIMAL + "lenght = 30", "conditions[1].lenght", "Did you mean 'length'?"),
        (MINIMAL + "order = 9", "conditions[1].order", "from 2 to 5"),
        (MINIMAL + 'keywords = ["sea"]', "conditions[1].keywords", "topic, hybrid"),
        (MINIMAL + 'poems = "a.csv"', "conditions[1].poems", "Remove one."),
        (MINIMAL + "seed = 3", "conditions[1].seed", "above the first [table]"),
        (
            MINIMAL + '[[conditions]]\nname = "A"\nmethod = "idf"',
            "conditions[2].name",
            "its own name",
        ),
        (MINIMAL + '[analysis]\nreference = "b"', "analysis.reference", "Choose from: a."),
        (MINIMAL + '[analysis]\nprimary = "emotions"', "analysis.primary", "'emotion'?"),
        (MINIMAL + 'factors = { score = "x" }', "conditions[1].factors", "Rename it."),
        (MINIMAL + '[datasheet]\nethicks = "x"', "datasheet.ethicks", "unknown key"),
        (
            MINIMAL + '[[criteria]]\nname = "overall"\n[[criteria]]\nname = "wit"',
            "criteria[1].name",
            "Rename",
        ),
        ('title = "t"', "conditions", "required"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_remedy(text, key, remedy):
    with pytest.raises(ProtocolError) as refusal:
        parse(text)
    assert str(refusal.value).startswith(f"study.toml: {key}: ")
    assert remedy in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = “Curly”", "straight quotation marks"),
        ("a = " + "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("#" * 1_000_001, "at most 1 MB"),
    ],
    ids=["quotes", "nesting", "size"],
)
def test_a_file_that_is_no_protocol_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        parse(text)


def test_a_condition_takes_from_the_study_what_its_own_corpus_leaves_out():
    protocol = parse(MINIMAL + 'corpus = { size = 200 }\n[corpus]\npaths = "uk/"\nlanguage = "uk"')
    corpus = protocol.corpus_of(protocol.conditions[0])
    assert (corpus.paths, corpus.language, corpus.size) == (["uk/"], "uk", 200)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_protocol_means_the_same_after_a_trip_through_toml(name):
    protocol = example_protocol(name)
    assert validate_protocol(tomllib.loads(protocol.to_toml())) == protocol
    assert validate_protocol(protocol.in_full()).in_full() == protocol.in_full()


VALUES = st.recursive(
    st.one_of(st.booleans(), st.integers(), st.floats(), st.text(max_size=8), st.dates()),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=5,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(data=st.data(), value=VALUES)
def test_any_value_at_any_key_is_accepted_or_explained(data, value):
    table = example_protocol("seven-methods").in_full()
    condition = table["conditions"][4]
    sections = [table, condition, *(v for v in table.values() if isinstance(v, dict) and v)]
    section = data.draw(st.sampled_from(sections))
    known = example_protocol("seven-methods").conditions[0].known_keys()
    section[data.draw(st.sampled_from(known if section is condition else list(section)))] = value
    try:
        protocol = validate_protocol(table)
    except ProtocolError as error:
        assert all(problem.key and problem.message for problem in error.problems)
    else:
        assert validate_protocol(tomllib.loads(protocol.to_toml())).in_full() == protocol.in_full()
