"""Numbers, dates, labels and missing cells."""

from datetime import UTC, datetime

import pytest

from engine.tables import AmbiguityError, case_variants, merge_case, propose, read_pasted


def column(*cells, **options):
    return read_pasted("n\tv\n" + "".join(f"{row}\t{cell}\n" for row, cell in enumerate(cells)), **options)


def seconds(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["2.000", "1.234.567"], [2000, 1234567]),
        (["1 234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["−1", "+2", ".5", "3.", "1E3", "(4)", "5-"], [-1, 2, 0.5, 3, 1000, -4, -5]),
        (["１２．５", "3"], [12.5, 3]),
        (["a\u00a0b", "a b", "e\u0301", "é"], ["a b", "a b", "é", "é"]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["12,5 %", "3%"], [12.5, 3]),
        (["1", "NA", "?", "", "-", "n/a", "None", "#DIV/0!"], [1] + [None] * 7),
        (["1", "2", "inf", "4"], [1, 2, None, 4]),
        (["None", "Mild", "Severe"], ["None", "Mild", "Severe"]),
        (["+", "-", "NA", ""], ["+", "-", None, None]),
        (["EU", "NA", "AS"], ["EU", "NA", "AS"]),
        ([" a", "a ", "a\u00a0"], ["a"] * 3),
        (["1_000", "0x1F", "1.2.3"], ["1_000", "0x1F", "1.2.3"]),
        (["1.50"] * 30 + ["a", "b", "c", "d"] * 20, ["1.50"] * 30 + ["a", "b", "c", "d"] * 20),
        (["1.234"] * 200 + ["1.234,5"], [1234] * 200 + [1234.5]),
    ],
)
def test_spellings(cells, values, plain):
    assert plain(column(*cells))["v"] == values


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-25",
        "2024/3/25",
        "25/03/2024",
        "3/25/24",
        "25.3.2024",
        "25.03.24",
        "25-Mar-24",
        "25 March 2024",
        "March 25th, 2024",
        "Mon, 25 Mar 2024 00:00:00 GMT",
        "25. März 2024",
        "2024-03-25T01:00:00+01:00",
        "3/25/2024 12:00 AM",
        "25MAR2024",
    ],
)
def test_dates(text):
    table = column(text, text)
    assert table.kinds["v"] == "date"
    assert table.columns["v"][0] == seconds(2024, 3, 25)


def test_one_clear_date_settles_the_others():
    table = column("01/02/2024 1:30 pm", "13/02/1950")
    assert table.columns["v"].tolist() == [seconds(2024, 2, 1, 13, 30), seconds(1950, 2, 13)]
    assert table.day_first is True


@pytest.mark.parametrize(
    ("text", "value", "answers"),
    [
        ("v,n\n01/02/2024,1\n03/04/2024,2", "01/02/2024", [seconds(2024, 2, 1), seconds(2024, 1, 2)]),
        ('v,n\n"1,234",1\n"2,345",2', "1,234", [1234, 1.234]),
        ("v;n\n1.234;1\n2.345;2", "1.234", [1.234, 1234]),
        ("v;n\n1,234;1\n1.5;2\n1,5;3", "1,234", [1234, 1.234]),
    ],
)
def test_ambiguity_is_a_question_whose_choices_work(text, value, answers):
    with pytest.raises(AmbiguityError, match=f"“v”.*“{value}”.*Choose") as caught:
        read_pasted(text)
    assert (caught.value.column, caught.value.value) == ("v", value)
    assert [read_pasted(text, **choice.options).columns["v"][0] for choice in caught.value.choices] == answers


def test_other_columns_settle_the_decimal_mark():
    assert read_pasted("a;b\n1.234;1,5").columns["a"][0] == 1234
    assert read_pasted('a,b\n"1,234",1.5').columns["a"][0] == 1234


def test_stray_words_are_counted_and_named():
    table = column(*range(20), "broken", "<5")
    assert table.kinds["v"] == "number"
    assert "2 cells could not be read as a number and will count as missing: “broken” and “<5”" in table.notes[0]


def test_numbers_among_labels_stay_labels_and_say_so():
    cells = ["2", "4", "more"] * 10
    assert column(*cells).columns["v"].tolist() == cells
    assert "20 cells could be numbers, but 10 could not" in column(*cells).notes[0]
    assert column(*cells, kinds={"v": "number"}).missing("v").sum() == 10


def test_digits_that_are_lost_are_noted():
    assert "leading zeros" in column("007", "12").notes[0]
    assert "16 digits" in column("12345678901234567891").notes[0]


def test_different_units_are_not_mixed():
    table = column("5 kg", "300 g")
    assert table.kinds["v"] == "text"
    assert "different units" in table.notes[0]


def test_a_chosen_kind():
    assert column("007", "1.50", kinds={"v": "text"}).columns["v"].tolist() == ["007", "1.50"]
    assert column("20240325", kinds={"v": "date"}).columns["v"][0] == seconds(2024, 3, 25)


def test_a_spreadsheet_day_number_can_be_made_a_date():
    assert column("45376.5", kinds={"v": "date"}).columns["v"][0] == seconds(2024, 3, 25, 12)


def test_case_variants_are_found_and_merged_only_on_request():
    table = column("Yes", "yes", "yes", "no", "", "YES")
    assert case_variants(table) == {"v": [("yes", "Yes", "YES")]}
    merged = merge_case(table, "v")
    assert merged.columns["v"].tolist() == ["yes", "yes", "yes", "no", None, "yes"]
    assert "2 cells" in merged.notes[-1]
    assert table.columns["v"][0] == "Yes"


def test_percentages_beside_fractions_are_not_guessed_at():
    mixed = column("12%", "0.5", "30%", "45%")
    assert mixed.kinds["v"] == "text" and "plain fractions" in " ".join(mixed.notes)
    assert column("12%", "0", "30%", "45").columns["v"].tolist() == [12, 0, 30, 45]


@pytest.mark.parametrize("rows", [5, 5000])
def test_subtotals_are_not_examples(rows):
    part = "".join(f"north,{i},{i % 7}\n" for i in range(rows))
    table = read_pasted(f"area,a,b\n{part}Subtotal,10,10\n{part * 20}")
    assert len(table) == 21 * rows and "1 row of subtotals" in " ".join(table.notes)


def test_years_are_not_row_numbers():
    table = read_pasted("year,level\n" + "".join(f"{1990 + i},{i**0.5:.2f}\n" for i in range(30)))
    assert list(propose(table).inputs) == ["year"]


def test_a_dos_end_mark_is_ignored(read_bytes):
    assert len(read_bytes(b"a,b\r\n1,2\r\n3,4\r\n\x1a")) == 2
