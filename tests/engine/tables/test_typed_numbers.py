import math

import numpy as np
import pytest

from engine.core.kinds import Real, Several, Whole
from engine.core.settings import Setting
from engine.data.columns import Column
from engine.tables.typed_numbers import AmbiguousNumberError, read_typed_number, write_number

CLEAR = {
    "2,300.50": 2300.5, "2.300,50": 2300.5, "0,5": 0.5, "0,001": 0.001, "1 000": 1000, "1\u202f000,5": 1000.5,
    "1/3": 1 / 3, "-1 / 4": -0.25, "−2": -2, "1e-3": 0.001, "1,5E3": 1500, "1.200": 1.2, "1,234,567": 1234567,
    "1234,567": 1234.567, "12,50": 12.5, " .5 ": 0.5, "+3.": 3, "007": 7, "∞": math.inf, "-Inf": -math.inf,
}  # fmt: skip


@pytest.mark.parametrize(("text", "value"), CLEAR.items())
def test_what_has_one_reading_is_read(text, value):
    assert read_typed_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "1,2,3", "1 2", "1/0", "1/2/3", "1 1/2", "5 kg", "20%", "5-", "(5)", "-"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(ValueError, match=r"not a number|no value"):
        read_typed_number(text)


@pytest.mark.parametrize("read", [Setting(Real(-1e9, 1e9), "C", "").read, Column("x", np.zeros(1)).read])
@pytest.mark.parametrize(("text", "ways"), [("1,000", "1000 if .* 1 if"), ("-1,200", "-1200 if .* -1.2 if")])
def test_two_readings_are_both_named(read, text, ways):
    with pytest.raises(AmbiguousNumberError, match=f"“{text}”.*Type {ways}"):
        read(text)


def test_a_count_has_no_decimals():
    read = Setting(Whole(1, 10**6), "Epochs", "").read
    assert [read(text) for text in ("1,000", "1 000", "1e3", "1000.0")] == [1000] * 4
    with pytest.raises(AmbiguousNumberError):
        read("1.000")
    with pytest.raises(ValueError, match="whole number"):
        read("1,5")


def test_what_is_written_reads_back():
    chance = np.random.default_rng(0)
    for value in (chance.normal(size=300).round(3) * 10.0 ** chance.integers(-20, 20, 300)).tolist():
        assert read_typed_number(write_number(value)) == pytest.approx(value, rel=1e-11, abs=0)


def test_lists():
    numbers, counts = Several(Real(-1e9, 1e9), 9).read, Several(Whole(0, 10**6), 9).read
    assert numbers("0,5; -1,5") == numbers("0,5 -1,5") == numbers("1/2, −1.5") == numbers("0.5,-1.5") == (0.5, -1.5)
    assert numbers("1 000 2 000") == numbers("1 000; 2,000.0") == (1000, 2000)
    assert numbers("1,10,100") == numbers("1 10 100") == counts("1,10,100") == (1, 10, 100)
    assert counts("100,100") == counts("100 100") == (100, 100)
    assert counts("100, 1,000") == counts("100 1,000") == counts("100; 1 000") == (100, 1000)
    with pytest.raises(AmbiguousNumberError):
        numbers("10 1,000")
