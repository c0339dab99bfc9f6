"""A header that is one name short, durations, and dates with two parts."""

import pytest

from engine.tables import AmbiguityError, read_pasted, to_datetime


def both(text):
    with pytest.raises(AmbiguityError) as caught:
        read_pasted(text)
    return [read_pasted(text, **choice.options) for choice in caught.value.choices]


def column(*cells):
    return "x\ty\n" + "".join(f"{cell}\t{row}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    "ages", [[25, 38, 25], [2.5, 3.8, 4.1], ["a", "b", "a"], [*range(1, 300), 7], [1, "", 3]], ids=lambda a: str(a[-3:])
)
def test_what_cannot_be_row_names_keeps_the_first_name(ages):
    table = read_pasted("age,job\n" + "".join(f"{age},clerk,low\n" for age in ages))
    assert list(table.columns) == ["age", "job", "Column 3"]


@pytest.mark.parametrize("names", ["123", "012", "abc"])
def test_row_names(names):
    table = read_pasted("age,job\n" + "".join(f"{name},25,clerk\n" for name in names))
    assert list(table.columns) == ["Column 1", "age", "job"]


def test_whole_numbers_that_differ_may_be_either():
    tables = both("age,job\n25,clerk,low\n38,nurse,high\n31,cook,low")
    assert [list(table.columns) for table in tables] == [["Column 1", "age", "job"], ["age", "job", "Column 3"]]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["3:10:05", "102:00:00.5", "-0:01:00"], [11_405, 367_200.5, -60]),
        (["3:10", "59:59,5"], [190, 3599.5]),
        (["1:00:00", "59:30"], [3600, 3570]),
        (["1 day, 2:00:00", "0 days 00:00:05", "-1 days +23:00:00"], [93_600, 5, -3600]),
        (["1h 30m", "45m", "2h", "PT1M5S"], [5400, 2700, 7200, 65]),
        (["12:05 AM", "3:10 pm"], [300, 54_600]),
        (["45m", "3m"], [45, 3]),
    ],
)
def test_durations_are_numbers(cells, values):
    assert read_pasted(column(*cells)).columns["x"].tolist() == values


def test_two_parts_among_three_are_asked_about():
    assert [table.columns["x"][1] for table in both(column("1:00:00", "12:30"))] == [750, 45_000]


def test_times_beside_plain_numbers_are_text():
    assert read_pasted(column("3:10", "45", "2:20")).kinds["x"] == "text"


def test_times_as_names_and_as_a_first_row():
    assert list(read_pasted("Jan-15,Feb-15,08:00\n1,2,3\n4,5,6").columns) == ["Jan-15", "Feb-15", "08:00"]
    assert len(read_pasted("3:10:05,a\n3:11:00,b\n2:59:00,c")) == 3


def days(table):
    return [to_datetime(value).date().isoformat() for value in table.columns["x"]]


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["Jan-15", "Feb-15"], ["2015-01-01", "2015-02-01"]),
        (["Jan-15", "Mar-16"], ["2015-01-01", "2016-03-01"]),
        (["Jan-15", "Jan-99"], ["2015-01-01", "1999-01-01"]),
        (["Okt '15", "Okt '16"], ["2015-10-01", "2016-10-01"]),
        (["15-Jan", "29-Feb"], ["2000-01-15", "2000-02-29"]),
        (["Jan 5", "Mar 12"], ["2000-01-05", "2000-03-12"]),
    ],
)
def test_a_month_and_a_number(cells, dates):
    assert days(read_pasted(column(*cells))) == dates


def test_a_year_or_a_day_is_asked_and_remembered():
    years, of_month = both(column("Jan-15", "Jan-16"))
    assert (days(years), days(of_month)) == (["2015-01-01", "2016-01-01"], ["2000-01-15", "2000-01-16"])
    assert days(read_pasted(column("Mar-20"), like=of_month.spellings)) == ["2000-03-20"]
