"""Cells as they were written, and new rows that are read like an earlier table."""

import json

import numpy as np
import pytest

from engine.errors import InputError
from engine.tables import AmbiguityError, Table, read_pasted


def like(text):
    return json.loads(json.dumps(read_pasted(text).spellings))


def answers(text, **options):
    with pytest.raises(AmbiguityError) as caught:
        read_pasted(text, **options)
    return [read_pasted(text, **options | choice.options).columns["x"][0] for choice in caught.value.choices]


@pytest.mark.parametrize("repeats", [1, 9000])
def test_cells_come_back_as_written(repeats):
    rows = [
        ["1234567890123456781", "02134", "1.50", "1"],
        ["2", "10001", "1011b", ""],
        ["3", "NA", "1e3", "2"],
    ] * repeats
    table = read_pasted("id,zip,n,y\n" + "".join(",".join(row) + "\n" for row in rows) + "# the end\nTotal,,,3\n")
    for names in (["id"], ["n", "zip"], ["id", "zip", "n", "y"]):
        written = {name: cells.tolist() for name, cells in table.written(*names).items()}
        assert written == {name: [row[list(table.columns).index(name)] for row in rows] for name in names}


def test_a_table_that_was_not_read_spells_its_values():
    table = Table({"x": np.array([1.0, np.nan]), "t": np.array([None, "a"])}, {"x": "number", "t": "text"})
    assert [cells.tolist() for cells in table.written("x", "t").values()] == [["1", ""], ["", "a"]]


def test_dressed_columns():
    assert read_pasted("a,b,c,d,e\n1,007,9007199254740993,x,5%\n,1,1,y,6%").formatted == {"b", "c", "e"}


def test_spellings():
    assert like("a;b;c;d;e\n1,5;20%;25/03/2024;1:02:03;x\n2;30%;01/04/2024;0:59:00;y") == {
        "a": {"kind": "number", "decimal": ",", "unit": ""},
        "b": {"kind": "number", "decimal": ",", "unit": "%"},
        "c": {"kind": "date", "day_first": True},
        "d": {"kind": "number", "decimal": ",", "unit": "h:mm:ss"},
        "e": {"kind": "text"},
    }


@pytest.mark.parametrize(
    ("trained", "new", "value"),
    [
        ("1,5", "2.500", 2500),
        ("1.5", "2.500", 2.5),
        ("1.5", "2,500", 2500),
        ("1,5", "2.5", 2.5),
        ("20%", "35", 35),
        ("70 kg", "80", 80),
        ("70 lb", "80 lbs", 80),
        ("a", "007", "007"),
        ("03/25/1970", "01/02/1970", 86_400),
        ("1:00:00", "59:30", 3570),
    ],
)
def test_new_rows_are_read_like_the_training_table(trained, new, value):
    earlier = like(f"x\ty\n{trained}\t1\n{trained}\t2")
    assert read_pasted(f"y\tX\n1\t{new}", like=earlier).columns["X"][0] == value
    assert read_pasted(f"{new}\t1", like=earlier, header=False, separator="\t").columns["Column 1"][0] == value


@pytest.mark.parametrize(
    ("trained", "new", "values"),
    [
        ("20%", "0.2", [20, 0.2]),
        ("0.2", "20%", [0.2, 20]),
        ("70 kg", "154 lb", [69.853225, 154]),
        ("1,5", "2.500\t1\n1.5", [2.5, 2500]),
        ("25/03/1970", "01/02/1970\t1\n03/25/1970", [31 * 86_400, 86_400]),
        ("3:10", "1:00:00", [3600, 60]),
    ],
)
def test_a_conflict_is_asked(trained, new, values):
    earlier = like(f"x\ty\n{trained}\t1\n{trained}\t2")
    assert answers(f"x\ty\n{new}\t1", like=earlier) == pytest.approx(values)


def test_units_that_do_not_convert_are_refused():
    with pytest.raises(InputError, match=r"“€5”, but in the training table it was in \$"):
        read_pasted("x,y\n€5,1", like=like("x,y\n$4,1\n$5,2"))
