"""A draft's poems out as CSV, and back with the translations that participants will read."""

from studyapp.locking import editing
from studyapp.log import record
from studyapp.models import Poem, Researcher, Study
from studyapp.poems import live_poems, typeset
from studyapp.writing import check_text
from userfiles.errors import UserError
from userfiles.files import UserFile
from userfiles.tables import Table, csv_bytes, name_key, read_table

COLUMNS = ("poem", "condition", "language", "prompt", "text", "translation")


def draft_csv(study: Study) -> bytes:
    rows = (
        (poem.label, poem.condition.name, poem.language, poem.prompt, poem.text, poem.translation)
        for poem in live_poems(study)
    )
    return csv_bytes(COLUMNS, rows)


def add_translations(study: Study, file: UserFile, by: Researcher | None) -> int:
    """Store them all or none. An empty cell leaves its poem as it was."""
    table = read_table(file, wanted=COLUMNS)
    with editing(study):
        protocol, translated = study.protocol, _match(table, list(study.poems.all()))
        for poem, translation in translated.items():
            poem.provenance["translation"] = translation
            typeset(poem, protocol)
        Poem.objects.bulk_update(translated, ["provenance", "translation"], batch_size=200)
        record(study, "added translations", f"{len(translated)} poems", by)
    return len(translated)


def _match(table: Table, poems: list[Poem]) -> dict[Poem, str]:
    label_at, text_at, translation_at = map(table.find, ("poem", "text", "translation"))
    if label_at is None or translation_at is None:
        raise UserError(
            f"{table.name}: it needs the columns `poem` and `translation`. "
            "Start from the study's own CSV of poems."
        )
    by_label = {name_key(poem.label): poem for poem in poems}
    translated: dict[Poem, str] = {}
    for index, row in enumerate(table.rows):
        place, translation = table.place(index), row[translation_at].strip("\n").rstrip()
        if not translation:
            continue
        if (poem := by_label.get(name_key(row[label_at]))) is None:
            raise UserError(f"{place}: the study has no poem {row[label_at]!r}. Check the row.")
        # Making the poems again renumbers them, and a translation must not land on another.
        if text_at is not None and _letters(row[text_at]) not in ("", _letters(poem.text)):
            raise UserError(
                f"{place}: the study's {poem.label} has another text. Its poems may have been "
                "made again: start from a new CSV of them."
            )
        if translated.setdefault(poem, translation) != translation:
            raise UserError(f"{place}: {poem.label} has two different translations. Keep one.")
        try:
            check_text(translation)
        except UserError as error:
            raise UserError(f"{place}: {error}") from error
    if not translated:
        raise UserError(f"{table.name}: the column `translation` is empty. Fill it in.")
    return translated


def _letters(text: str) -> str:
    """All of a text that a trip through a spreadsheet leaves alone."""
    return "".join(filter(str.isalnum, text.casefold()))
