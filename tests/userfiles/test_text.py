import pytest

from userfiles.errors import UserError
from userfiles.files import UserFile
from userfiles.text import decode

SPANISH = "La niña soñó con el río,\ny el río cantó después.\n"
UKRAINIAN = "Вечір тихо сів на ґанок,\nі її пісня стала довшою.\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SPANISH, "utf-8-sig"),
        (SPANISH, "cp1252"),
        (UKRAINIAN, "cp1251"),
        (UKRAINIAN, "utf-16"),
        ("plain\n" * 100_000 + SPANISH, "utf-8"),
    ],
    ids=range(5),
)
def test_text_is_read_as_windows_saves_it(text, encoding):
    assert decode(UserFile("a.txt", text.replace("\n", "\r\n").encode(encoding))) == text


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (SPANISH.encode("cp1252"), "utf-8", "line 1: the text is not valid utf-8"),
        (b"verse", "klingon", "unknown encoding"),
        (bytes(range(256)) * 4, None, "not a text file"),
    ],
)
def test_what_cannot_be_read_is_refused(data, encoding, message):
    with pytest.raises(UserError, match=message):
        decode(UserFile("a.txt", data), encoding)
