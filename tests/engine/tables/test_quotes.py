"""Stray quotation marks, real line breaks in cells, and single quotes."""

import csv
import io

import pytest

from engine.errors import InputError
from engine.tables import AmbiguityError, read_pasted

FILMS = 'stars\ttitle\n4\t"Big fish\n2\tPlain\n5\tOther\n3\tpipe 5"\n1\tLast\n'
TITLES = ['"Big fish', "Plain", "Other", 'pipe 5"', "Last"]


@pytest.mark.parametrize("before", [0, 150, 40_000])
def test_stray_marks_between_tabs_are_text(before):
    table = read_pasted(FILMS.replace("\n", "\n" + "1\tFiller\n" * before, 1))
    assert table.columns["title"][before:].tolist() == TITLES
    assert table.written("stars")["stars"][before:].tolist() == list("42531")
    assert any(f"stray quotation mark as part of the text in 1 row (line {before + 2:,})" in n for n in table.notes)


@pytest.mark.parametrize("separator", ",;|")
def test_elsewhere_they_are_asked_about(separator):
    text = FILMS.replace("\t", separator)
    with pytest.raises(AmbiguityError, match=r"Line 2 opens .* closes on line 5") as caught:
        read_pasted(text)
    apart, joined = (read_pasted(text, **choice.options) for choice in caught.value.choices)
    assert (apart.columns["title"].tolist(), len(joined)) == (TITLES, 2)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ('title\tstars\n"Big fish\t4\nPlain\t2', ['"Big fish', "Plain"]),
        ('title\tstars\n"Big fish\t4\n"Plain\t2\n"Odd\t1', ['"Big fish', '"Plain', '"Odd']),
        ('title\tstars\n"Big fish\t4\npipe 5"\t2', ['"Big fish', 'pipe 5"']),
        ('title\tnote\tstars\n"Big\ta\t4\nb\t5"\t2', ['"Big', "b"]),
        ('title\tby\n"Big fish\tAl\nPlain\tBo\nx"\tCy', ['"Big fish', "Plain", 'x"']),
        ('title\tnote\tstars\n"Big\t5"\t4\nb\tc\t2', ['"Big', "b"]),
        ('title,stars\n"Big" fish,4\nPlain,2', ['"Big" fish', "Plain"]),
        ('title,stars\n"The "Big" fish",4\nPlain,2', ['The "Big" fish', "Plain"]),
        ('title,stars\n"say \\"hi\\", Al",4\nPlain,2', ['say "hi", Al', "Plain"]),
        ('title,stars\n"a, b" ,4\n"c\nd" ,2', ["a, b", "c\nd"]),
        ("title,stars\n'Big',4\n'Plain',2", ["Big", "Plain"]),
        ("'title','stars'\n'Big, red','4'\n'O'Brien','2'\n'it''s','1'\n'?','1'", ["Big, red", "O'Brien", "it's", None]),
        ("title,stars\n'Big fish',4\nPlain,2", ["Big fish", "Plain"]),
        ("title stars\n'Big' 4\n'Plain' 2", ["Big", "Plain"]),
        ("title,stars\nb'Big',4\nb'Plain',2", ["Big", "Plain"]),
        ("title,stars\n'90s,4\nthe dogs',2\n'Tis,1", ["'90s", "the dogs'", "'Tis"]),
    ],
)
def test_quotes(text, titles):
    assert read_pasted(text).columns["title"].tolist() == titles


def test_an_unclosed_mark_does_not_hide_a_comma():
    with pytest.raises(InputError, match="Line 2 opens a quotation"):
        read_pasted('title,stars\n"Big fish,4\nPlain,2')


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("other", ["7", "Al"])
@pytest.mark.parametrize("cell", ["one\ntwo", "12 Main St\nParis, France", "Hi, Al\n\nso, no\nyes; well", 'a "b"\nc'])
def test_real_line_breaks(separator, place, other, cell):
    rows = [["text", "other"], [cell, other], ["plain", other], [cell, other]]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(row[::-1] if place else row for row in rows)
    assert read_pasted(file.getvalue()).columns["text"].tolist() == [cell, "plain", cell]


def test_a_long_file_in_single_quotes():
    labels = ["a, b", "c"] * 30_000 + ["O'Brien"]
    table = read_pasted("x,y\n" + "".join(f"1.5,'{label}'\n" for label in labels))
    assert table.columns["y"].tolist() == labels
