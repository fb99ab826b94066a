"""One set of ratings, saved in the ways that people save them."""

import json

import pandas as pd
import pytest

from analysis.reading import ReadingWarning, read_dataset, read_ratings
from tests.analysis.report.studies import rated
from tests.shared import SHARED, needs_shared
from userfiles.errors import UserError
from userfiles.files import UserFile

COLUMNS = ["participant", "poem", "condition", "criterion", "score"]
LONG = rated({"idf": 2.5, "human": 3.5}, participants=8, poems=4)[1][COLUMNS]
WIDE = LONG.pivot(index=COLUMNS[:3], columns="criterion", values="score").reset_index()
WORDS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def rows(table):
    return sorted(table[COLUMNS].astype({"score": float}).itertuples(index=False, name=None))


def csv(table, name="ratings.csv", above="", encoding="utf-8", **options):
    return UserFile(name, (above + table.to_csv(index=False, **options)).encode(encoding))


def scored(how):
    return LONG.assign(score=LONG["score"].map(how))


SAVED = {
    "plain": csv(LONG),
    "wide": csv(WIDE),
    "tabs in UTF-16": csv(LONG, "ratings.txt", encoding="utf-16", sep="\t"),
    "decimal commas": csv(scored(float), sep=";", decimal=","),
    "a title above": csv(LONG, above="Spring study\n\n", lineterminator="\r\n"),
    "other names": csv(LONG.set_axis(["Rater ID", "Item", "System", "Aspect", "Rating"], axis=1)),
    "numbered labels": csv(scored(lambda score: f"{score} - {WORDS[score - 1]}")),
    "words": csv(scored(lambda score: WORDS[score - 1])),
    "JSON Lines": UserFile("r.jsonl", LONG.to_json(orient="records", lines=True).encode()),
    "a frame": WIDE,
    "a column a person": csv(
        LONG.pivot(index=COLUMNS[1:4], columns="participant", values="score").reset_index()
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_ratings(way):
    assert rows(read_dataset(SAVED[way]).ratings) == rows(LONG)


def test_a_workbook(tmp_path):
    WIDE.to_excel(tmp_path / "ratings.xlsx", index=False, startrow=2)
    assert rows(read_ratings(tmp_path / "ratings.xlsx")) == rows(LONG)


def test_columns_can_be_named():
    table = csv(LONG.set_axis(list("vwxyz"), axis=1))
    assert rows(read_ratings(table, **dict(zip(COLUMNS, "vwxyz", strict=True)))) == rows(LONG)
    with pytest.raises(UserError, match="--participant"):
        read_ratings(table)


@pytest.mark.parametrize(
    ("cell", "says"), [("x", "unreadable"), ("44", "off the scale"), ("", "missing")]
)
def test_a_cell_that_is_left_out_is_reported_with_its_row(cell, says):
    table = scored(str)
    table.loc[3, "score"] = cell
    with pytest.warns(ReadingWarning, match=f"row 5: .*{says}"):
        assert rows(read_ratings(csv(table))) == rows(LONG.drop(3))


@pytest.mark.parametrize(("rule", "kept"), [(None, 1), ("last", 4), ("mean", 2.5)])
def test_a_repeated_rating_is_reported_with_its_row(rule, kept):
    table = pd.concat([LONG[:1].assign(score=1), LONG[1:], LONG[:1].assign(score=4)])
    with pytest.warns(ReadingWarning, match=r"row \d+: 1 repeated"):
        found = read_ratings(csv(table), repeats=rule)
    assert rows(found) == rows(pd.concat([LONG[:1].assign(score=kept), LONG[1:]]))


def test_unknown_words_are_refused_until_they_are_listed():
    words = ["dire", "weak", "fine", "strong", "superb"]
    table = csv(scored(lambda score: words[score - 1]))
    with pytest.raises(UserError, match="--labels"):
        read_ratings(table)
    assert rows(read_ratings(table, labels=words)) == rows(LONG)


def test_ids_that_recur_across_conditions_are_different_poems():
    table = LONG.assign(poem=LONG["poem"].str[-3:].astype(int) % 4)
    assert read_dataset(csv(table)).ratings["poem"].nunique() == 8


def test_a_google_form_with_grids_and_a_key():
    form = WIDE.pivot(index="participant", columns="poem", values=["content", "emotion"])
    form.columns = [f"{poem} [{criterion}]" for criterion, poem in form.columns]
    form.insert(0, "Timestamp", "2022/06/22 11:07:29 AM AST")
    key = LONG[["poem", "condition"]].drop_duplicates().rename(columns={"poem": "column"})
    found = read_dataset(csv(form), key=csv(key, "key.csv")).ratings
    found["participant"] = found["participant"].str.replace("response ", "p00")
    assert rows(found) == rows(LONG)


def test_a_qualtrics_preview_is_left_out_and_an_unfinished_response_excluded():
    names = ["Status", "Finished", "ResponseId", "Q1", "Q2"]
    lines = [
        ["Response Type", "Finished", "Response ID", "The first", "The second"],
        [json.dumps({"ImportId": name}) for name in names],
        ["Survey Preview", "True", "R_0", "1", "1"],
        ["IP Address", "True", "R_1", "2", "4"],
        ["IP Address", "False", "R_2", "3", ""],
    ]
    key = UserFile("key.csv", b"column,condition\nQ1,idf\nQ2,human\n")
    found = read_dataset(csv(pd.DataFrame(lines, columns=names)), key=key).ratings
    assert found[["participant", "condition", "score", "excluded"]].to_numpy().tolist() == [
        ["R_1", "idf", 2, False],
        ["R_1", "human", 4, False],
        ["R_2", "idf", 3, True],
    ]


@pytest.mark.parametrize("data", [b"", b"participant,poem,condition,score\n", bytes(range(256))])
def test_a_file_without_ratings_is_refused_by_name(data):
    with pytest.raises(UserError, match=r"bad\.csv"):
        read_ratings(UserFile("bad.csv", data))


@needs_shared
@pytest.mark.parametrize(
    ("name", "raw", "key"),
    [
        ("reprohum", "reprohum_qualtrics.csv", "reprohum_qualtrics_key.csv"),
        ("rankme", "rankme_crowdflower.csv", None),
    ],
)
def test_a_real_export_gives_the_authors_own_table(name, raw, key):
    folder = SHARED / "ratings"
    found = read_dataset(folder / "raw" / raw, key=key and folder / "raw" / key).ratings
    expected = pd.read_csv(folder / f"{name}.csv")
    assert sorted(
        found[~found["excluded"]][["participant", "condition", "score"]].to_numpy().tolist()
    ) == sorted(expected[["rater", "method", "score"]].to_numpy().tolist())
