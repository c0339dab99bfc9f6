"""ARFF, Orange's headers and LIBSVM's format."""

import io
import os
from pathlib import Path

import numpy as np
import pytest

from engine.errors import InputError
from engine.tables import Declared, read_pasted, read_table, to_datetime

ARFF = r"""% Made up, with "quotes
@RELATION 'a b'

@attribute 'leaf size' REAL % in cm
@attribute grade{1, 2,
   3}
@attribute note string
@attribute seen date "dd/MM/yyyy HH:mm"
@attribute Class {NA,'big, red',"?", Total}
@attribute last integer [0,9]
@DATA
% the rows
1.234, 2, 'it\'s 5\% \u00e9\nso', "01/02/1970 00:01", NA, 1
?,?,?,?,'big, red',2 % a remark
-.5	1	"a"	'02/01/1970 00:00'	'?'	3, {0.5}
{0 7, 4 Total}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_arff(read_bytes, plain, encoding, end):
    table = read_bytes(ARFF.replace("\n", end).encode(encoding))
    assert plain(table) == {
        "leaf size": [1.234, None, -0.5, 7],
        "grade": ["2", None, "1", "1"],
        "note": ["it's 5% é\nso", None, "a", None],
        "seen": [31 * 86_400 + 60, None, 86_400, 0],
        "Class": ["NA", "big, red", "'?'", "Total"],
        "last": [1, 2, 3, 0],
    }
    assert (table.format, table.declared.target, list(table.declared.left_out)) == ("ARFF", "Class", ["note"])
    assert any("weights of 1 row (line 15)" in note for note in table.notes)
    assert table.written("leaf size")["leaf size"].tolist() == ["1.234", "?", "-.5", "7"]


HEAD = "@relation r\n@attribute x numeric\n@attribute y {0,1}\n"


def test_a_long_arff_file_agrees_with_scipy():
    from scipy.io import arff

    rng = np.random.default_rng(0)
    text = HEAD + "@data\n" + "".join(f"{x},{int(x > 0)}\n" for x in rng.normal(size=30_000)) + "?,1\n"
    table, (expected, _) = read_pasted(text), arff.loadarff(io.StringIO(text))
    np.testing.assert_array_equal(table.columns["x"], expected["x"])
    assert table.columns["y"].tolist() == expected["y"].astype(str).tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD, "ends before its @data"),
        (HEAD + "@data\n", "no rows"),
        (HEAD + "1,0\n", "Line 4 of the ARFF header"),
        (HEAD + "@data\n1,0\n1,0,1\n", "Line 6 has 3 values"),
        (HEAD + "@data\n1\n", "Line 5 has 1 value"),
        (HEAD + "@data\n{1000000000 1}\n", r"Line 5 .* \(0 to 1\)"),
        (HEAD + "@attribute bag relational\n", "“bag” is a relational"),
        (HEAD + "@attribute z complex\n", "Line 4 should give"),
        (HEAD + "@attribute d date yyyy\n@data\n1,0,soon\n", "“soon”, which is not a date"),
        (HEAD + "@attribute z real\n" * 2000, "2,000 columns"),
        ("1 1:1\n-1 1000000000:1\n", "Line 2 .* 2,000 columns"),
        ("1 1:1\n-1 " + "9" * 5000 + ":1\n", "2,000 columns"),
        ("1 1999:1\n" * 20_000, "25,000,000 cells"),
        ("1 1:1\n1 2:1\n-1 1:x\n", "Line 3 should be a label"),
        ("1,2 1:1\n3 2:1\n", "several labels"),
        ("1 1:1 1:2\n", "twice"),
    ],
    ids=lambda value: value[-30:],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read_pasted(text)


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_orange_three_rows(plain, separator):
    rows = ["id|x|code|size|day|w|y", "s|continuous|d|very\\ big NA|t|c|discrete", "|unit=cm|||ignore|weight|class"]
    rows += ["a|1.5|1|very big|1970-01-02|1|0", "b|?|~|NA||2|1"]
    table = read_pasted("\n".join(rows).replace("|", separator))
    assert plain(table) == {
        "id": ["a", "b"],
        "x": [1.5, None],
        "code": ["1", None],
        "size": ["very big", "NA"],
        "day": [86_400, None],
        "w": [1, 2],
        "y": ["0", "1"],
    }
    assert (table.format, table.declared.target, list(table.declared.left_out)) == ("Orange", "y", ["id", "day", "w"])


@pytest.mark.parametrize("flags", ["", "\t", "\tc"])
def test_orange_needs_no_flags(plain, flags):
    assert plain(read_pasted(f"x\ty\nc\td\n{flags}\n1\t2\n3\t4\n")) == {"x": [1, 3], "y": ["2", "4"]}


@pytest.mark.parametrize(
    "header",
    [
        "Results\n\nx,y\nc,d\n,class",
        "x,y\nc,d\n\n,class",
        "x,y\nfloat,d\nodd,class",
        "Results\nC#x,cD#y",
        "x,y\n,d\n,class",
    ],
)
def test_orange_after_editing(plain, header):
    table = read_pasted(header + "\n1,2\n3,4\n")
    assert (plain(table), table.declared.target) == ({"x": [1, 3], "y": ["2", "4"]}, "y")


def test_orange_needs_no_types(plain):
    table = read_pasted("x,y\n,\nclass,\n1,2\n3,4\n")
    assert (plain(table), table.declared.target) == ({"x": [1, 3], "y": [2, 4]}, "x")


def test_orange_one_row(plain):
    table = read_pasted("cD#y\tmS#name\tC#x\tz\ti#n\n1\tAl\t2\t3\t4\n")
    assert plain(table) == {"y": ["1"], "name": ["Al"], "x": [2], "z": [3], "n": [4]}
    assert (table.declared.target, list(table.declared.left_out)) == ("y", ["name", "n"])


@pytest.mark.parametrize(
    "text", ["a,b\nc,d\nc,m\nd,c\n", "a,b\nNew York,Al Li\n\nRome,Bo\n", "C#,C#7\n1,2\n", "1 3:10\n2 3:25\n"]
)
def test_lookalikes_are_plain_tables(text):
    table = read_pasted(text)
    assert (table.format, table.declared) == (None, Declared())


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_agrees_with_scikit_learn(read_bytes, zero_based):
    from sklearn.datasets import dump_svmlight_file

    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(300, 6)).round(3) * (rng.random((300, 6)) < 0.3), rng.integers(-1, 2, 300)
    file = io.BytesIO()
    dump_svmlight_file(x, y, file, zero_based=zero_based, comment="made up", query_id=np.arange(300))
    table = read_bytes(file.getvalue())
    np.testing.assert_allclose(np.column_stack(list(table.columns.values())), np.column_stack([x, y]), rtol=1e-15)
    assert (table.format, table.declared.target) == ("LIBSVM", "label")


def test_new_libsvm_rows_have_the_training_columns(plain):
    new = read_pasted("+1 2:0.5\n", like=read_pasted("+1 1:1 3:2\n-1 2:1\n").spellings)
    assert plain(new) == {"Feature 1": [0], "Feature 2": [0.5], "Feature 3": [0], "label": [1]}


@pytest.mark.parametrize(
    ("name", "shape", "target", "distinct", "missing"),
    [
        ("vote.arff", (435, 17), "Class", 2, 392),
        ("glass.arff", (214, 10), "Type", 6, 0),
        ("weather.nominal.arff", (14, 5), "play", 2, 0),
        ("airline.arff", (144, 2), "passenger_numbers", 118, 0),
        ("ReutersCorn-test.arff", (604, 2), "class-att", 2, 0),
        ("iris.tab", (150, 5), "iris", 3, 0),
        ("titanic.tab", (2201, 4), "survived", 2, 0),
        ("heart_scale", (270, 14), "label", 2, 0),
    ],
)
def test_course_files(name, shape, target, distinct, missing):
    path = Path(os.environ.get("FITSCOPE_TEST_DATA", "absent"), "courses", name)
    if not path.exists():
        pytest.skip("FITSCOPE_TEST_DATA does not name a folder with this file")
    table = read_table(path)
    assert ((len(table), len(table.columns)), table.declared.target) == (shape, target)
    assert len(set(table.columns[target])) == distinct
    assert sum(table.missing(column).sum() for column in table.columns) == missing
    if "Date" in table.columns:
        assert to_datetime(table.columns["Date"][-1]).date().isoformat() == "1960-12-01"


def test_an_arff_date_with_a_zone():
    table = read_pasted("@relation r\n@attribute d date 'yy-MM-dd HH:mm z'\n@data\n'70-01-01 05:00 +0430'\n")
    assert table.columns["d"].tolist() == [1800]
