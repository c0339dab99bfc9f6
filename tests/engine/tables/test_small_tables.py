"""Tables from books: a column that names the rows, a target of ±1, and fractions."""

import pytest

from engine.tables import AmbiguityError, read_pasted
from engine.tables.proposal import propose


@pytest.mark.parametrize("prefix", ["D", ""])
def test_a_column_that_names_the_rows_is_left_out(prefix):
    rows = [f"{prefix}{day},{'sunny' if day % 3 else 'rain'},{'yes' if day % 2 else 'no'}" for day in range(1, 15)]
    assert propose(read_pasted("\n".join(["Day,Outlook,Play", *rows])), as_given=True).inputs == ("Outlook",)


def test_an_x_that_counts_up_is_kept():
    table = read_pasted("x1,x2,y\n1,5,2\n2,3,3\n3,5,5\n4,1,4\n5,2,9")
    assert propose(table, as_given=True).inputs == ("x1", "x2")


def test_two_rows_of_plus_and_minus_one_are_classes():
    assert propose(read_pasted("x1,x2,y\n1,2,1\n3,1,-1"), as_given=True).task == "classification"


def test_fractions_beside_numbers_or_with_a_sign_are_numbers():
    table = read_pasted("a,b,y\n1/3,-1/2,1\n2,1/4,0\n0.5,3/4,1")
    assert table.columns["a"].tolist() == [1 / 3, 2, 0.5] and table.columns["b"].tolist() == [-0.5, 0.25, 0.75]


def test_fractions_that_could_be_labels_are_asked_about():
    text = "a,y\n1/3,1\n2/3,0\n1/2,1"
    with pytest.raises(AmbiguityError, match="a fraction") as caught:
        read_pasted(text)
    numbers, labels = (read_pasted(text, **each.options).columns["a"].tolist() for each in caught.value.choices)
    assert numbers == [1 / 3, 2 / 3, 1 / 2] and labels == ["1/3", "2/3", "1/2"]
