import pytest
from openpyxl import Workbook

from engine import InputError
from engine.exercises.sheets.students import read_students


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada Lovelace\nAlan Turing\n\n李雷\n", ["Ada Lovelace", "Alan Turing", "李雷"]),
        ("Ada", ["Ada"]),
        ("Ada\nNaam\nBo", ["Ada", "Naam", "Bo"]),
        ("Name\nAda\nNA\nAda\nTotal\n", ["Ada", "NA", "Ada", "Total"]),
        ("Student 1\nStudent 2\n", ["Student 1", "Student 2"]),
        (
            "Cher\nLovelace, Ada\nTuring, Alan\nKing, Martin, Jr\n",
            ["Cher", "Lovelace, Ada", "Turing, Alan", "King, Martin, Jr"],
        ),
        ("Ada Lovelace\nAlan Turing\nKing, Martin\n", ["Ada Lovelace", "Alan Turing", "King, Martin"]),
        ("#1 Fan\n% Bo\nAda\n", ["#1 Fan", "% Bo", "Ada"]),
        ("Ada\n#1 Fan\nBo\n", ["Ada", "#1 Fan", "Bo"]),
        ("Name\n------\nAda\n-\nBo\n", ["Ada", "Bo"]),
        ("First name,Last name\n-,-\nAda,Lovelace\n", ["Ada Lovelace"]),
        ("0071\n0072\n", ["0071", "0072"]),
        ("email\na@example.org\n", ["a@example.org"]),
        (
            '"First name","Last name","ID number",Joined\nAda,Lovelace,007,01/02/2026\nAlan,Turing,,03/04/2026\n',
            ["Ada Lovelace (007)", "Alan Turing"],
        ),
        ("Kurs 12\nNachname;Vorname;Note\nGauß;Carl;1,3\nNoether;Emmy;1,0\n", ["Gauß Carl", "Noether Emmy"]),
    ],
)
def test_every_student_is_kept_as_written(tmp_path, text, names):
    (tmp_path / "class.csv").write_text(text, "utf-8-sig")
    assert list(read_students(tmp_path / "class.csv")) == names


def test_a_workbook_is_read(tmp_path):
    book = Workbook()
    for row in (("Student ID", "Full name"), (41, "Ada"), (42, "Alan")):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert read_students(tmp_path / "class.xlsx") == ("Ada (41)", "Alan (42)")


@pytest.mark.parametrize(("text", "cause"), [("Name\n", "no students"), ("Ada\n" * 1001, "1,000"), ("a" * 121, "120")])
def test_a_list_past_a_limit_is_refused(tmp_path, text, cause):
    (tmp_path / "class.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_students(tmp_path / "class.csv")
