"""The proposal on made-up tables with the shapes and column names that courses use."""

import json

import numpy as np
import pytest

from engine.tables import propose, read_pasted, read_table, write_csv

ROWS = 120
C, R = "classification", "regression"


def made_up(layout, header=True):
    """Columns are `name:kind`. A kind is a list of values such as `a|b`, or one of the words below; the default is
    a measurement. `*3` repeats a column, and a leading `^` sorts it."""
    chance, columns = np.random.default_rng(1), {}
    kinds = {
        "": lambda: chance.normal(50, 9, ROWS).round(2),
        "int": lambda: chance.integers(20, 90, ROWS),
        "row": lambda: np.arange(1, ROWS + 1),
        "name": lambda: [f"n{i}x" for i in range(ROWS)],
        "long": lambda: (10 ** chance.uniform(4, 9, ROWS)).astype(int),
        "gaps": lambda: np.cumsum(chance.integers(1, 60, ROWS)),
    }
    for part in layout.split():
        column, _, copies = part.partition("*")
        name, _, kind = column.partition(":")
        for copy in range(int(copies or 1)):
            plain = kind.lstrip("^")
            values = kinds[plain]() if plain in kinds else chance.permutation(np.resize(plain.split("|"), ROWS))
            values = np.sort(values) if kind.startswith("^") else np.array(values)
            columns[name + (f"_{copy}" if copies else "")] = [str(value) for value in values]
    lines = [",".join(columns)] * header + [",".join(cells) for cells in zip(*columns.values(), strict=True)]
    return read_pasted("\n".join(lines), header=header)


@pytest.mark.parametrize(
    ("layout", "target", "task"),
    [
        ("PassengerId:row Survived:0|1 Pclass:1|2|3 Name:name Sex:m|f Age Fare Embarked:S|C|Q", "Survived", C),
        ("survived:0|1 pclass:1|2|3 age class:First|Third who:man|woman alone:True|False", "survived", C),
        ("id:long diagnosis:M|B radius*5", "diagnosis", C),
        ("carat cut:a|b|c depth table price:int x y z", "price", R),
        ("x y colour:red|blue", "colour", C),
        ("y x", "y", R),
        ("y x1 x2 x3", "y", R),
        ("X:1|2|3 Y:2|3|4|5 month:jan|feb temp wind area", "area", R),
        ("age:int job:a|b default:yes|no balance poutcome:a|b y:yes|no", "y", C),
        ("default:No|Yes student:No|Yes balance income", "default", C),
        ("age:int workclass:a|b marital-status:a|b sex:m|f income:low|high", "income", C),
        ("Sales CompPrice:int Income:int Price:int ShelveLoc:a|b|c Urban:Yes|No US:Yes|No", "Sales", R),
        ("Income Limit:int Rating:int Student:Yes|No Balance:int", "Balance", R),
        ("AtBat:int Hits:int League:A|N Salary NewLeague:A|N", "Salary", R),
        ("longitude median_income median_house_value ocean_proximity:a|b|c", "median_house_value", R),
        ("model:name mpg cyl:4|6|8 disp vs:0|1 am:0|1 gear:3|4|5 carb:1|2|3|4|6|8", "mpg", R),
        ("Id:row MSSubClass:20|60|70 LotArea:int SaleType:a|b SalePrice:long", "SalePrice", R),
        ("id:long price bedrooms:1|2|3 grade:5|6|7|8 sqft_lot15:int", "price", R),
        ("type:^red|white acidity sugar alcohol quality:3|4|5|6|7|8", "quality", R),
        ("name:name jitter shimmer HNR status:0|1 RPDE DFA PPE", "status", C),
        ("Ozone:int Solar.R:int Wind Temp:int Month:5|6|7 Day:int", "Ozone", R),
        ("lcavol lweight svi:0|1 lpsa train:T|F", "lpsa", R),
        ("label:0|1|2|3|4|5|6|7|8|9 pixel:int*9", "label", C),
        ("age:int sex:m|f bmi children:0|1|2 smoker:y|n region:a|b charges", "charges", R),
        ("gender:m|f heart_disease:0|1 work_type:a|b bmi stroke:0|1", "stroke", C),
        ("Age:int Attrition:Yes|No JobSatisfaction:1|2|3|4 MonthlyIncome:int Years:int", "Attrition", C),
        ("Purchase:CH|MM PriceCH PriceMM SalePriceMM STORE:0|1|2", "Purchase", C),
        ("battery:int price_range:0|1|2|3 ram:int", "price_range", C),
        ("age sex:1|2 bmi bp s*6 target:int", "target", R),
        ("RI Na Mg Type:1|2|3|5|6|7", "Type", C),
        ("a b c class:3|5|8", "class", C),
        ("sales_tax wind_direction:N|S rain:yes|no", "rain", C),
        ("height weight sex:m|f", "sex", C),
        ("area age:int children:0|1|2|3", "children", R),
    ],
)
def test_names_and_values_tell_the_target(layout, target, task):
    found = propose(made_up(layout))
    assert (found.target, found.task, found.candidates[0]) == (target, task, target)


@pytest.mark.parametrize(
    ("layout", "place", "task", "left_out"),
    [
        ("a:^1|2|3 b*11 c:int", 1, C, []),
        ("a:long b:M|B c*10", 2, C, [1]),
        ("a:long b:int*8 c:2|4", 10, C, [1]),
        ("a:row b*9 c:^1|2|3|5|6|7", 11, C, [1]),
        ("a:gaps b*3 c:p|q", 5, C, [1]),
        ("a:M|F|I b*7 c:int", 9, R, []),
        ("a:A|B|C|D|E b:int*16", 1, C, []),
        ("a:left|right b:y|n*16", 1, C, []),
        ("a:L|B|R b:1|2|3|4|5*4", 1, C, []),
        ("a:x|o|b*9 b:won|lost", 10, C, []),
        ("a b:int c:1|2|3 d:name", 1, R, [4]),
        ("a*3 b:0|1 c*9", 13, R, []),
    ],
)
def test_values_alone_tell_the_target(layout, place, task, left_out):
    found = propose(made_up(layout, header=False))
    assert (found.target, found.task) == (f"Column {place}", task)
    assert list(found.left_out) == [f"Column {each}" for each in left_out]


@pytest.mark.parametrize("column", ["id:gaps", "patient:gaps", "ref:long", "CustomerID:long", "X:row", "No:row"])
def test_ids_are_left_out(column):
    assert propose(made_up(f"{column} b c")).inputs == ("b",)


@pytest.mark.parametrize("column", ["x:row", "hours:row", "area:gaps", "population:long", "views:long", "acid:gaps"])
def test_sorted_or_large_inputs_are_kept(column):
    assert propose(made_up(f"{column} b c")).inputs == (column.partition(":")[0], "b")


def test_an_id_is_known_by_its_name_anywhere_and_in_few_rows():
    found = propose(read_pasted("x,z,y,user_id\n1,4,2.5,17\n2,1,3.5,903\n3,9,4.1,44\n4,2,7.7,5"))
    assert (found.target, found.inputs) == ("y", ("x", "z"))


def test_ids_too_long_for_a_float_are_left_out():
    rows = "".join(f"{i % 7}.5,{1234567890123456700 + 7 * i},{i % 5}.1\n" for i in range(60))
    assert propose(read_pasted("a,tweet,b\n" + rows)).inputs == ("a",)


def test_the_answers_in_a_table_exported_twice_are_left_out():
    sides, labels = [None, "training", "test", "training"], ["a", "b", "a", "b"]
    columns = {"x": [1.5, 2, 3, 5], "split": sides, "predicted k": labels, "P(a)": [0.9, 0.1, 0.8, 0.3]}
    columns |= {"k": [None, *labels[1:]], "split (2)": sides, "predicted k (2)": labels}
    found = propose(read_pasted(write_csv(columns)))
    assert (found.target, found.inputs) == ("k", ("x",))


def test_real_files(outside_data):
    for name, facts in json.loads((outside_data / "tables" / "expected.json").read_text(encoding="utf-8")).items():
        table = read_table(outside_data / "tables" / name)
        assert propose(table).target == list(table.columns)[facts["target_index"]], name
    for name, target in {"titanic.csv": "Survived", "wine.data": "Column 1"}.items():
        found = propose(read_table(outside_data / "courses" / name))
        assert (found.target, found.task) == (target, C)
