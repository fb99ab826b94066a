import io
import stat
from zipfile import ZipFile, ZipInfo

import pytest

from studyapp.files import gather_named_files
from studyapp.models import Study
from studyapp.protocol import load_protocol
from studyapp.workbench.downloads import zipped
from tests.studyapp.workbench.desk import address, corpus_text, upload

SECRET = "The zqsecret lies on the server's disk"
POEMS = 'text,model\n"One line,\nand two.",m\n"Three,\nand four.",m\n'


@pytest.fixture
def server_file(tmp_path):
    (tmp_path / "secret.txt").write_text(f"{SECRET}\n{SECRET} too\n\n" * 40)
    return tmp_path / "secret.txt"


def start_from(desk, toml, *files):
    fields = {"protocol": upload("protocol.toml", toml), "named": list(files)}
    desk.get("/new/upload/").press("Start the study", fields)
    return Study.objects.last()


def test_a_corpus_shows_what_was_kept_and_dropped(desk, draft):
    book = (
        "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n"
        f"{corpus_text(30)}\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\n\nSmall print here.\n"
    )
    fields = {"corpus-uploads": upload("books.zip", zipped({"a/book.txt": book.encode()}))}
    desk.visit("files", draft).press("Upload the corpus", fields).wait()
    assert f"Kept: {len(corpus_text(30).split())} words" in desk.text
    assert "120 lines kept" in desk.text
    assert "Licence and credits3" in desk.page.find(".//table").text_content()
    draft.refresh_from_db()
    assert draft.protocol.corpus.paths == ["books.zip"]


def test_poems_become_a_condition_and_a_second_upload_replaces_them(desk, draft):
    for content in (POEMS + '"Five.",m\n', POEMS):
        desk.visit("files", draft).press(
            "Upload the poems", {"poems-uploads": upload("mine.csv", content)}
        )
    assert "2 poems. These columns go through to the export: model." in desk.wait().text
    assert [condition.name for condition in draft.conditions.all()][3:] == ["mine"]


def test_a_file_that_cannot_be_read_is_named_beside_those_that_can(desk, draft):
    fields = {"corpus-uploads": upload("photo.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" * 9)}
    desk.visit("files", draft).press("Upload the corpus", fields).wait()
    assert "photo.txt" in desk.page.find_class("error")[0].text_content()
    assert "The poems of zqalpha 4 poems" in desk.text
    desk.press("Remove photo.txt").wait()
    assert not desk.page.find_class("error")


@pytest.mark.parametrize(
    ("fields", "blamed"),
    [
        ({}, "corpus-uploads"),
        ({"corpus-uploads": upload("empty.txt", "")}, "corpus-uploads"),
        ({"corpus-books": "Leaves of Grass"}, "corpus-books"),
        ({"corpus-uploads": upload("a.txt", "a"), "corpus-language": "zh"}, "corpus-language"),
    ],
)
def test_a_refused_upload_stores_nothing(desk, draft, fields, blamed):
    assert list(desk.visit("files", draft).press("Upload the corpus", fields).errors) == [blamed]
    assert draft.uploads.count() == 3


def test_a_conditions_only_file_is_missed_once_removed(desk, draft):
    desk.visit("files", draft).press("Remove zqbeta.csv")
    assert "Still to be uploaded" in desk.text
    desk.press("Upload zqbeta.csv", {"file": upload("other.csv", POEMS)})
    assert "The poems of zqbeta 2 poems" in desk.wait().text


def test_an_uploaded_protocol_finds_its_files_by_name(desk):
    toml = 'title = "T"\n[[conditions]]\nname = "a"\npoems = "data/a.csv"\n'
    study = start_from(desk, toml, upload("a.csv", POEMS), upload("b.csv", POEMS))
    assert "ends in b.csv, so that was not kept" in desk.text
    desk.wait()
    assert [poem.text for poem in study.poems.all()] == ["One line,\nand two.", "Three,\nand four."]


def test_a_bad_protocol_names_its_key_and_makes_no_study(desk):
    assert start_from(desk, 'title = "T"\n[[conditions]]\nname = "a"\nmethod = "markof"\n') is None
    assert "conditions[1].method" in desk.errors["protocol"]


def test_an_uploaded_protocol_cannot_name_a_file_on_the_server(desk, server_file, monkeypatch):
    monkeypatch.chdir(server_file.parent)
    paths = [server_file.as_posix(), "secret.txt", ".", f"../{server_file.parent.name}/secret.txt"]
    study = start_from(
        desk,
        f'title = "T"\n[corpus]\npaths = {paths}\n[[conditions]]\nname = "a"\npoems = {paths}\n'
        '[[conditions]]\nname = "b"\nmethod = "human"\n',
    )
    desk.client.post(address("make_poems", study))
    desk.visit("sample", study).press("Write poems", {"conditions-0-method": "human"}).wait()
    assert "has no such file" in desk.text
    for view in ("overview", "files", "poems"):
        assert "zqsecret" not in desk.visit(view, study).wait().text
    assert not study.poems.exists()
    assert not study.uploads.exists()
    assert ZipFile(io.BytesIO(desk.download(address("protocol_folder", study)))).namelist() == [
        "protocol.toml"
    ]


def test_an_uploaded_zip_neither_reads_nor_writes_on_the_server(desk, draft, server_file):
    content, link = io.BytesIO(), ZipInfo("link.txt")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with ZipFile(content, "w") as archive:
        archive.writestr(link, str(server_file))
        archive.writestr(str(server_file), "Written over,\nif unpacked.")
    fields = {"poems-uploads": upload("poems.zip", content.getvalue())}
    desk.visit("files", draft).press("Upload the poems", fields).wait()
    assert "Written over" in desk.text
    assert "zqsecret" not in desk.text
    assert server_file.read_text().startswith(SECRET)


def test_the_protocols_zip_stays_inside_its_folder(desk, tmp_path):
    paths = ["../up.csv", "/root.csv", "C:drive.csv", "plain.csv"]
    names = ["up.csv", "root.csv", "C:drive.csv", "plain.csv"]
    toml = f'title = "T"\n[[conditions]]\nname = "a"\npoems = {paths}\n'
    study = start_from(desk, toml, *(upload(name, f"text\n{name}\n") for name in names))
    archive = ZipFile(io.BytesIO(desk.download(address("protocol_folder", study))))
    assert all(name.startswith(("files/", "p")) and ".." not in name for name in archive.namelist())
    archive.extractall(tmp_path)
    files = gather_named_files(load_protocol(tmp_path / "protocol.toml"), tmp_path, "protocol")
    assert sorted(file.data.split()[1].decode() for (file,) in files.values()) == sorted(names)
