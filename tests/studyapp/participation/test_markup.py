import pytest
from lxml import html

from studyapp.participation.markup import direction, markdown_html, verse_html


def test_lines_stanzas_and_indents_survive_and_markup_stays_text():
    poem = html.fromstring(
        verse_html("  <b>one</b> &amp;\r\n\ttwo  \r\n \r\n\r\n  three\n", "en-GB")
    )
    stanzas = [[line.text for line in stanza] for stanza in poem]
    assert stanzas == [["  <b>one</b> &amp;", "\ttwo"], ["  three"]]
    assert dict(poem.attrib) == {"class": "poem", "lang": "en", "dir": "ltr"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("שלום עולם", "rtl"),
        ("I. سلام على الدنيا", "rtl"),
        ("ох, नदी", "ltr"),
        ("א is first", "ltr"),
    ],
)
def test_a_poems_direction_is_that_of_most_of_its_letters(text, expected):
    assert direction(text) == expected


def test_markdown_cannot_run_script_or_load_from_elsewhere():
    text = "<script>x</script> [a](javascript:x) ![b](https://example.org/b.png) **c**"
    page = html.fromstring(markdown_html(text))
    assert {element.tag for element in page.iter()} == {"p", "a", "strong"}
    assert page.xpath("//a/@href") == ["https://example.org/b.png"]


def test_headings_start_below_the_pages_own_and_skip_no_level():
    page = html.fromstring(markdown_html("### a\n# b\n#### c\n#### d\n## e\n\n    indented"))
    assert [element.tag for element in page] == ["h2", "h2", "h3", "h3", "h3", "p"]
